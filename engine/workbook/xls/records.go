// Package xls reads and writes the workbooks of Excel 97 to 2003 ([MS-XLS]), and reads those of Excel 95.
package xls

import (
	"encoding/binary"
	"errors"
	"iter"
	"unicode/utf16"

	"spoon/engine/workbook"
)

// Size is the most that a sheet holds.
var Size = workbook.Size{Format: "xls", Rows: 1 << 16, Columns: 1 << 8}

const (
	idFormula       = 0x006
	idEOF           = 0x00A
	idProtect       = 0x012
	idPassword      = 0x013
	idDate1904      = 0x022
	idFilePass      = 0x02F
	idFont          = 0x031
	idContinue      = 0x03C
	idWindow1       = 0x03D
	idCodePage      = 0x042
	idDefColWidth   = 0x055
	idUncalced      = 0x05E
	idColInfo       = 0x07D
	idBoundSheet    = 0x085
	idMulRK         = 0x0BD
	idMulBlank      = 0x0BE
	idRichLabel     = 0x0D6
	idDBCell        = 0x0D7
	idXF            = 0x0E0
	idMergeCells    = 0x0E5
	idDrawing       = 0x0EC
	idSST           = 0x0FC
	idLabelSST      = 0x0FD
	idExtSST        = 0x0FF
	idTabIDs        = 0x13D
	idValidations   = 0x1B2
	idHyperlink     = 0x1B8
	idDimensions    = 0x200
	idBlank         = 0x201
	idNumber        = 0x203
	idLabel         = 0x204
	idBoolErr       = 0x205
	idString        = 0x207
	idRow           = 0x208
	idIndex         = 0x20B
	idArray         = 0x221
	idTable         = 0x236
	idWindow2       = 0x23E
	idRK            = 0x27E
	idStyle         = 0x293
	idFormat        = 0x41E
	idSharedFormula = 0x4BC
	idBOF           = 0x809
	idSheetExt      = 0x862
	idFeatureHeader = 0x867

	biff5, biff8 = 0x500, 0x600
	maxRecord    = 8224
)

var (
	le         = binary.LittleEndian
	errDamaged = errors.New("it is damaged or cut short")
)

type record struct {
	id   uint16
	data []byte
}

// words makes a record of 16-bit numbers.
func words(id uint16, numbers ...uint16) record {
	r := record{id: id}
	for _, n := range numbers {
		r.data = le.AppendUint16(r.data, n)
	}
	return r
}

// word is the 16-bit number at an offset, or 0 beyond the record's end.
func (r record) word(at int) int {
	if at+2 > len(r.data) {
		return 0
	}
	return int(le.Uint16(r.data[at:]))
}

func (r record) from(at int) []byte { return r.data[min(at, len(r.data)):] }

func (r record) appendTo(stream []byte) []byte {
	return append(le.AppendUint16(le.AppendUint16(stream, r.id), uint16(len(r.data))), r.data...)
}

func is(ids ...uint16) func(record) bool {
	return func(r record) bool {
		for _, id := range ids {
			if r.id == id {
				return true
			}
		}
		return false
	}
}

// substream is the records from a BOF to its EOF, with those of any charts inside.
func substream(stream []byte, at int) (records []record, err error) {
	for depth := 0; at >= 0 && at+4 <= len(stream); {
		end := at + 4 + int(le.Uint16(stream[at+2:]))
		if end > len(stream) {
			break
		}
		r := record{le.Uint16(stream[at:]), stream[at+4 : end : end]}
		if r.id == idBOF {
			depth++
		} else if depth == 0 {
			break
		}
		if records, at = append(records, r), end; r.id == idEOF {
			if depth--; depth == 0 {
				return records, nil
			}
		}
	}
	return nil, errDamaged
}

// outer tells for each of a sheet's records whether it is the sheet's own, and not a chart's.
func outer(records []record) iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		depth := 0
		for i, r := range records {
			if r.id == idBOF {
				depth++
			}
			if !yield(i, depth == 1) {
				return
			}
			if r.id == idEOF {
				depth--
			}
		}
	}
}

// cursor reads data that may go on in Continue records.
type cursor struct {
	data   []byte
	later  []record
	failed bool
}

func (c *cursor) advance() bool {
	if len(c.later) == 0 || c.later[0].id != idContinue {
		c.failed = true
		return false
	}
	c.data, c.later = c.later[0].data, c.later[1:]
	return true
}

// number reads n bytes, of which the first eight count.
func (c *cursor) number(n int) (x int) {
	for i := range n {
		for len(c.data) == 0 {
			if !c.advance() {
				return 0
			}
		}
		x, c.data = x|int(c.data[0])<<(8*i), c.data[1:]
	}
	return x
}

// text reads a string whose length takes lengthSize bytes. Its narrow form is Latin-1, whatever the code page.
func (c *cursor) text(lengthSize int) string {
	const wide, extended, rich = 1, 4, 8
	length := c.number(lengthSize)
	if length == 0 && len(c.data) == 0 { // some writers give an empty string no flags
		return ""
	}
	flags, trailer := c.number(1), 0
	if flags&rich != 0 {
		trailer = 4 * c.number(2)
	}
	if flags&extended != 0 {
		trailer += c.number(4)
	}
	units := make([]uint16, 0, min(length, 256))
	for len(units) < length && !c.failed {
		if len(c.data) == 0 {
			flags = c.number(1) // each record says anew how wide the characters are
		} else {
			units = append(units, uint16(c.number(1+flags&wide)))
		}
	}
	c.number(trailer)
	return string(utf16.Decode(units))
}

// appendText adds a string, in its wide form, that fits its record.
func appendText(dst []byte, lengthSize int, text string) []byte {
	units := utf16.Encode([]rune(text))
	dst = append(le.AppendUint16(dst, uint16(len(units)))[:len(dst)+lengthSize], 1)
	for _, unit := range units {
		dst = le.AppendUint16(dst, unit)
	}
	return dst
}

// cellRecords calls do for each cell of a record, in the form of a record that holds one cell. It reports whether there are any.
func cellRecords(r record, do func(record)) bool {
	id, size := uint16(idRK), 6
	switch r.id {
	case idBlank, idNumber, idRK, idLabelSST, idLabel, idRichLabel, idBoolErr, idFormula:
		do(r)
		return true
	case idMulBlank:
		id, size = idBlank, 2
	case idMulRK:
	default:
		return false
	}
	for at, column := 4, r.word(2); at+size+2 <= len(r.data); at, column = at+size, column+1 {
		one := words(id, uint16(r.word(0)), uint16(column))
		do(record{id, append(one.data, r.data[at:at+size]...)})
	}
	return true
}
