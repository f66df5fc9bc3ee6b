package xls

import (
	"errors"
	"slices"
	"strings"
)

// The class ids of a hyperlink and of its URL ([MS-OSHARED] 2.3.7).
const (
	linkClass = "\xD0\xC9\xEA\x79\xF9\xBA\xCE\x11\x8C\x82\x00\xAA\x00\x4B\xA9\x0B"
	urlClass  = "\xE0\xC9\xEA\x79\xF9\xBA\xCE\x11\x8C\x82\x00\xAA\x00\x4B\xA9\x0B"
)

func (e *Editor) Link(row, column int, target string, restyle bool) error {
	const version, absoluteURL, location = 2, 0x03, 0x08
	link := words(idHyperlink, uint16(row), uint16(row), uint16(column), uint16(column))
	link.data = append(link.data, linkClass...)
	text := appendText(nil, 0, target+"\x00")[1:]
	if strings.HasPrefix(target, "'") {
		link.data = appendLongs(link.data, version, location, uint32(len(text)/2))
	} else {
		link.data = appendLongs(append(appendLongs(link.data, version, absoluteURL), urlClass...), uint32(len(text)))
	}
	if link.data = append(link.data, text...); len(link.data) > maxRecord {
		return errors.New("a link is too long for an xls file")
	}
	e.tail = slices.DeleteFunc(e.tail, func(r record) bool {
		return r.id == idHyperlink && slices.Equal(r.data[:min(8, len(r.data))], link.data[:8])
	})
	if e.links = append(e.links, link); !restyle {
		return nil
	}
	cell, _ := e.cell(row, column)
	return e.underline(cell)
}

func (e *Editor) underline(cell *gridCell) error {
	const blue, colorAt, underlineAt = 12, 4, 10
	styles, fonts := e.all(idXF), e.all(idFont)
	if cell.word(4) >= len(styles) || len(styles[cell.word(4)].data) != xfSize || len(fonts) == 0 {
		return errDamaged
	}
	style := record{idXF, slices.Clone(styles[cell.word(4)].data)}
	number := style.word(0)
	if number > skippedFont {
		number--
	}
	font := record{idFont, slices.Clone(fonts[min(number, len(fonts)-1)].data)}
	copy(font.from(colorAt), []byte{blue, 0})
	copy(font.from(underlineAt), []byte{1})
	copy(style.data, le.AppendUint16(nil, e.fontID(font)))
	le.PutUint16(cell.data[4:], uint16(e.own(style.data)))
	return nil
}

// linksPlace is where in the tail hyperlinks stand: after the merged cells and conditional formats, before the validations.
func (g *grid) linksPlace() int {
	from := 0
	for i, r := range g.tail {
		if r.id == idWindow2 || r.id == idEOF && i < len(g.tail)-1 {
			from = i + 1
		}
	}
	return from + max(slices.IndexFunc(g.tail[from:], is(idHyperlink, idValidations, idSheetExt, idFeatureHeader, idEOF)), 0)
}
