package xls

import (
	"cmp"
	"errors"
	"slices"

	"spoon/engine/workbook"
)

// plainXF is the style of a cell that has none. Those before it are Excel's own.
const plainXF = 15

const xfSize = 20

func xfOf(id workbook.StyleID) uint16 { return uint16(cmp.Or(id, plainXF)) }

func plainStyles() []record {
	const builtinNormal = 0x8000
	return slices.Concat(
		slices.Repeat([]record{fontRecord(workbook.Font{Name: "Arial", Size: 10})}, 4),
		slices.Repeat([]record{words(idXF, 0, 0, 0xFFF5, 0x20, 0, 0, 0, 0, 0, 0x20C0)}, plainXF),
		[]record{words(idXF, 0, 0, 1, 0x20, 0, 0, 0, 0, 0, 0x20C0), words(idStyle, builtinNormal, 0xFF00)},
	)
}

func fontRecord(font workbook.Font) record {
	const automatic = 0x7FFF
	flags, weight := uint16(0), uint16(400)
	if font.Italic {
		flags = 2
	}
	if font.Bold {
		weight = 700
	}
	underline := map[string]uint16{"single": 1, "double": 2, "singleAccounting": 0x21, "doubleAccounting": 0x22}[font.Underline]
	r := words(idFont, uint16(font.Size*20), flags, cmp.Or(uint16(font.Color), automatic), weight, 0, underline, 0)
	return record{idFont, appendText(r.data, 1, font.Name)}
}

// placeOf finds a record among its kind, and adds it when it is new.
func (e *Editor) placeOf(r record) int {
	known := e.all(r.id)
	if at := slices.IndexFunc(known, func(k record) bool { return slices.Equal(k.data, r.data) }); at >= 0 {
		return at
	}
	e.add(r, r.id)
	return len(known)
}

// skippedFont is the number that no font has.
const skippedFont = 4

func (e *Editor) fontID(font record) uint16 {
	at := e.placeOf(font)
	if at >= skippedFont {
		at++
	}
	return uint16(at)
}

func (e *Editor) formatID(code string) uint16 {
	next := workbook.FirstOwnFormat
	for _, r := range e.all(idFormat) {
		if (&cursor{data: r.from(2)}).text(2) == code {
			return uint16(r.word(0))
		}
		next = max(next, r.word(0)+1)
	}
	e.add(record{idFormat, appendText(le.AppendUint16(nil, uint16(next)), 2, code)}, idFormat, idFont)
	return uint16(next)
}

func (e *Editor) Derive(base workbook.StyleID, change workbook.Style) (workbook.StyleID, error) {
	const longestFormat = 255
	styles := e.all(idXF)
	if int(xfOf(base)) >= len(styles) || len(styles[xfOf(base)].data) != xfSize {
		return 0, errDamaged
	} else if workbook.Length(change.Format) > longestFormat {
		return 0, errors.New("a format may have 255 characters at most")
	}
	old := styles[xfOf(base)]
	xf := slices.Clone(old.data)
	if change.Font.Name != "" {
		le.PutUint16(xf, e.fontID(fontRecord(change.Font)))
	}
	if change.Format != "" && (!change.Fallback || old.word(2) == 0) {
		le.PutUint16(xf[2:], e.formatID(change.Format))
	}
	if at := slices.Index([]workbook.Alignment{"general", "left", "center", "right", "fill", "justify"}, change.Align); at >= 0 {
		xf[6] = xf[6]&^7 | byte(at)
	}
	xf[7] = cmp.Or(byte(change.Rotation), xf[7])
	if change.Fill != 0 {
		const solid = 1 << 2
		xf[17], xf[18] = xf[17]&1|solid, xf[18]&0x80|byte(change.Fill)
	}
	if slices.Equal(xf, old.data) {
		return base, nil
	}
	return e.own(xf), nil
}

// own adds a style that is a changed copy of another.
func (e *Editor) own(xf []byte) workbook.StyleID {
	const ownsAllParts, hasExtension = 0xFC, 2
	xf[9], xf[17] = ownsAllParts, xf[17]&^hasExtension
	return workbook.StyleID(e.placeOf(record{idXF, xf}))
}
