package xls

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"spoon/engine/charset"
	"spoon/engine/workbook"
)

// Book is a workbook open for reading. All of it is in memory.
type Book struct {
	stream     []byte
	globals    []record
	names      []string
	offsets    []int
	epoch      workbook.Epoch
	dateStyles []bool
	texts      []string

	old     bool // of Excel 95, whose texts are in a code page
	charset charset.Charset
	err     error
}

// Open reads a workbook's list of sheets, styles and texts. An encoding overrules the code page of an Excel 95 file.
func Open(file *Compound, encoding string) (*Book, error) { return openStream(file.workbook, encoding) }

func openStream(stream []byte, encoding string) (*Book, error) {
	globals, err := substream(stream, 0)
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(globals, is(idFilePass)):
		return nil, errors.New("it is an xls file with a password; save it without one, or as xlsx")
	case globals[0].word(0) != biff8 && globals[0].word(0) != biff5:
		return nil, errors.New("it is older than Excel 95; save it as xlsx")
	}
	b := &Book{stream: stream, globals: globals, old: globals[0].word(0) == biff5}
	if b.old {
		if b.charset, err = charset.Named(cmp.Or(encoding, codePage(globals))); err != nil {
			return nil, err
		}
	}
	b.readGlobals()
	return b, b.err
}

func codePage(globals []record) string {
	at := slices.IndexFunc(globals, is(idCodePage))
	if at < 0 {
		return "windows-1252"
	}
	switch page := globals[at].word(0); page {
	case 10000, 32768:
		return "MacRoman"
	case 367, 1200, 32769:
		return "windows-1252"
	case 437, 850, 852, 866:
		return fmt.Sprint("IBM", page)
	default:
		return fmt.Sprint("windows-", page)
	}
}

func (b *Book) readGlobals() {
	codes := map[int]string{}
	for i, r := range b.globals {
		switch r.id {
		case idBoundSheet:
			b.names = append(b.names, b.text(&cursor{data: r.from(6)}, 1))
			b.offsets = append(b.offsets, r.word(0)|r.word(2)<<16)
		case idDate1904:
			if r.word(0) == 1 {
				b.epoch = workbook.Epoch1904
			}
		case idFormat:
			lengthSize := 2
			if b.old {
				lengthSize = 1
			}
			codes[r.word(0)] = b.text(&cursor{data: r.from(2)}, lengthSize)
		case idXF:
			b.dateStyles = append(b.dateStyles, workbook.ShowsDate(r.word(2), codes[r.word(2)]))
		case idSST:
			// The count is not trusted: writers get it wrong.
			for c := (&cursor{data: r.from(8), later: b.globals[i+1:]}); !c.failed && (len(c.data) > 0 || c.advance()); {
				b.texts = append(b.texts, b.text(c, 2))
			}
		}
	}
}

func (b *Book) text(c *cursor, lengthSize int) (text string) {
	var err error
	if !b.old {
		text = c.text(lengthSize)
	} else if length := c.number(lengthSize); length <= len(c.data) {
		text, err = b.charset.DecodePart(c.data[:length])
	} else {
		c.failed = true
	}
	if c.failed {
		err = errDamaged
	}
	b.err = cmp.Or(b.err, err)
	return text
}

func (b *Book) Sheets() []string      { return b.names }
func (b *Book) Epoch() workbook.Epoch { return b.epoch }

type placedCell struct {
	row, column int32
	workbook.Cell
}

func (b *Book) Rows(sheet int, visit workbook.Visit) error {
	records, err := substream(b.stream, b.offsets[sheet])
	if err != nil {
		return err
	}
	const worksheet = 0x10
	var placed []placedCell
	for i, own := range outer(records) {
		if own && records[0].word(2) == worksheet {
			cellRecords(records[i], func(r record) {
				placed = append(placed, placedCell{int32(r.word(0)), int32(r.word(2)), b.cellOf(r, records[i+1:])})
			})
		}
	}
	if b.err != nil {
		return b.err
	}
	slices.SortStableFunc(placed, func(a, b placedCell) int { return int(a.row - b.row) })
	var cells []workbook.Cell
	for i, p := range placed {
		if cells = workbook.Put(cells, int(p.column), p.Cell); i+1 == len(placed) || placed[i+1].row != p.row {
			if err := visit(int(p.row), cells); err != nil {
				return err
			}
			cells = cells[:0]
		}
	}
	return nil
}

func (b *Book) cellOf(r record, later []record) (cell workbook.Cell) {
	c := &cursor{data: r.from(6), later: later}
	showsDate := r.word(4) < len(b.dateStyles) && b.dateStyles[r.word(4)]
	switch r.id {
	case idNumber:
		cell = workbook.Numeric(math.Float64frombits(uint64(c.number(8))), showsDate)
	case idRK:
		cell = workbook.Numeric(unpackNumber(uint32(c.number(4))), showsDate)
	case idLabel, idRichLabel:
		cell = workbook.Cell{Kind: workbook.Text, Text: b.text(c, 2)}
	case idLabelSST:
		if at := c.number(4); at < len(b.texts) {
			cell = workbook.Cell{Kind: workbook.Text, Text: b.texts[at]}
		} else {
			c.failed = true
		}
	case idBoolErr:
		if cell = workbook.Truth(c.number(1) != 0); c.number(1) != 0 {
			cell = workbook.Cell{Kind: workbook.Error}
		}
	case idFormula:
		cell = b.resultOf(uint64(c.number(8)), showsDate, later)
	}
	if c.failed || r.word(2) >= workbook.MaxColumns {
		b.err = fmt.Errorf("it is damaged: the value of cell %s cannot be read", workbook.Address(r.word(0), r.word(2)))
	}
	return cell
}

// resultOf reads a formula's saved result. A text follows in a record of its own.
func (b *Book) resultOf(bits uint64, showsDate bool, later []record) workbook.Cell {
	const text, boolean, failure = 0, 1, 2
	if bits>>48 != 0xFFFF {
		return workbook.Numeric(math.Float64frombits(bits), showsDate)
	}
	switch byte(bits) {
	case boolean:
		return workbook.Truth(byte(bits>>16) != 0)
	case failure:
		return workbook.Cell{Kind: workbook.Error}
	case text:
		for i, r := range later[:min(len(later), 2)] {
			if r.id == idString {
				return workbook.Cell{Kind: workbook.Text, Text: b.text(&cursor{data: r.data, later: later[i+1:]}, 2)}
			}
		}
	}
	return workbook.Cell{Kind: workbook.Text}
}

// unpackNumber reads an RK: 30 bits of an integer or of a float's start, perhaps in hundredths.
func unpackNumber(rk uint32) float64 {
	x := math.Float64frombits(uint64(rk&^3) << 32)
	if rk&2 != 0 {
		x = float64(int32(rk) >> 2)
	}
	if rk&1 != 0 {
		x /= 100
	}
	return x
}
