package xls

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"spoon/engine/workbook"
)

// Editor changes a workbook record by record, so that what it does not touch, or know, is kept.
type Editor struct {
	*grid   // the selected sheet
	globals []record
	names   []string
	sheets  [][]record
	epoch   workbook.Epoch
	texts   sharedTexts

	selected, active int
}

func beginning(kind uint16) record { return words(idBOF, biff8, kind, 0x0DBB, 0x07CC, 0, 0, 6, 0) }

// New starts a workbook of one empty sheet.
func New(sheet string) (*Editor, error) {
	const globals, utf16Page = 5, 1200
	e := &Editor{globals: slices.Concat(
		[]record{beginning(globals), words(idCodePage, utf16Page), words(idWindow1, 360, 270, 18000, 12000, 0x38, 0, 0, 1, 600)},
		plainStyles(), []record{words(idSST, 0, 0, 0, 0), {id: idEOF}},
	)}
	return e, e.NewSheet(sheet, -1)
}

// Edit opens a workbook to change it.
func Edit(file *Compound) (*Editor, error) {
	if file.Encrypted || file.extras {
		return nil, errors.New("it has a password, macros, pivot tables or embedded objects, which would be lost; save it as xlsx or xlsm with no password")
	}
	b, err := Open(file, "")
	if err != nil {
		return nil, err
	} else if b.old {
		return nil, errors.New("it is of Excel 95, which can only be read; save it in a newer format")
	}
	// Indexes hold offsets that change, and readers do without them.
	e := &Editor{globals: slices.DeleteFunc(b.globals, is(idExtSST, idTabIDs)), names: b.names, epoch: b.epoch, texts: sharedTexts{count: len(b.texts)}}
	for _, offset := range b.offsets {
		records, err := substream(b.stream, offset)
		if err != nil {
			return nil, err
		}
		e.sheets = append(e.sheets, slices.DeleteFunc(records, is(idIndex, idDBCell)))
	}
	if at := slices.IndexFunc(e.globals, is(idWindow1)); at >= 0 {
		e.active = e.globals[at].word(10)
	}
	if !slices.ContainsFunc(e.globals, is(idSST)) {
		e.globals = slices.Insert(e.globals, len(e.globals)-1, words(idSST, 0, 0, 0, 0))
	}
	return e, nil
}

func (e *Editor) Epoch() workbook.Epoch { return e.epoch }
func (e *Editor) Sheets() []string      { return e.names }

func (e *Editor) Select(sheet int) (err error) {
	if e.grid != nil {
		e.sheets[e.selected] = e.records()
	}
	e.selected = sheet
	e.grid, err = newGrid(e.sheets[sheet])
	return err
}

// add puts a record after the last of some kinds.
func (e *Editor) add(r record, after ...uint16) {
	at := len(e.globals) - 1
	for at > 0 && !slices.Contains(after, e.globals[at].id) {
		at--
	}
	e.globals = slices.Insert(e.globals, at+1, r)
}

func (e *Editor) all(id uint16) (records []record) {
	for _, r := range e.globals {
		if r.id == id {
			records = append(records, r)
		}
	}
	return records
}

const visibilityAt = 4 // in a BoundSheet

func (e *Editor) NewSheet(name string, model int) error {
	const worksheet = 0x10
	records := []record{beginning(worksheet), {id: idDimensions}, words(idWindow2, 0xB6, 0, 0, 64, 0, 0, 0, 0, 0), {id: idEOF}}
	if model >= 0 {
		if slices.ContainsFunc(e.sheets[model], is(idDrawing)) {
			return fmt.Errorf("the sheet %q has pictures, charts or notes, and so cannot be copied in an xls file; write to that sheet itself", e.names[model])
		}
		records = slices.Clone(e.sheets[model])
	}
	at := workbook.FindSheet(e.names, name)
	if at < 0 {
		at, e.names, e.sheets = len(e.names), append(e.names, name), append(e.sheets, nil)
		e.add(record{idBoundSheet, appendText(make([]byte, 6), 1, name)}, idBoundSheet, idStyle, idXF)
	} else if at == e.selected {
		e.grid = nil
	}
	clear(e.all(idBoundSheet)[at].data[visibilityAt:6])
	e.sheets[at] = records
	return e.Select(at)
}

func (e *Editor) Hide(sheet int) error {
	if e.all(idBoundSheet)[sheet].data[visibilityAt] = 1; e.active == sheet {
		return e.Activate()
	}
	return nil
}

func (e *Editor) Activate() error {
	e.active, e.all(idBoundSheet)[e.selected].data[visibilityAt] = e.selected, 0
	return nil
}

func (e *Editor) hasFormulas() bool {
	return slices.ContainsFunc(e.sheets, func(records []record) bool { return slices.ContainsFunc(records, is(idFormula)) })
}

func (e *Editor) Insert(row, n int) error {
	if row >= len(e.rows) {
		return nil
	}
	if e.hasFormulas() || slices.ContainsFunc(e.tail, is(idMergeCells, idHyperlink, idDrawing)) {
		return errors.New("rows cannot be pushed down in an xls file that has formulas, merged cells, links or drawings; use xlsx")
	}
	e.rows = slices.Insert(e.rows, row, make([]gridRow, n)...)
	return Size.Check(e.End()-1, 0)
}

func (e *Editor) StyleAt(at workbook.Place) (workbook.StyleID, bool) {
	sheet := workbook.FindSheet(e.names, at.Sheet)
	if at.Sheet == "" || sheet == e.selected {
		return e.styleAt(at.Row, at.Column)
	} else if sheet < 0 {
		return 0, false
	}
	other, err := newGrid(e.sheets[sheet])
	if err != nil {
		return 0, false
	}
	return other.styleAt(at.Row, at.Column)
}

func (e *Editor) SetRow(row, column int, cells []workbook.Cell, styles []workbook.StyleID) error {
	if err := Size.Check(row, column+len(cells)-1); err != nil {
		return err
	}
	for i, cell := range cells {
		if err := e.set(row, column+i, cell, styles[i], &e.texts); err != nil {
			return fmt.Errorf("cell %s: %w", workbook.Address(row, column+i), err)
		}
	}
	return nil
}

// Save always leaves the formulas for Excel to work out when it opens the file.
func (e *Editor) Save(w io.Writer, _ bool) error {
	e.sheets[e.selected] = e.records()
	e.globals = e.texts.addTo(e.globals)
	for _, window := range e.all(idWindow1) {
		copy(window.from(10), words(0, uint16(e.active), 0, 1).data)
	}
	offset, stale := sizeOf(e.globals), e.hasFormulas()
	for i, bound := range e.all(idBoundSheet) {
		if stale && !slices.ContainsFunc(e.sheets[i], is(idUncalced)) {
			e.sheets[i] = slices.Insert(e.sheets[i], 1, words(idUncalced, 0))
		}
		markActive(e.sheets[i], i == e.active)
		le.PutUint32(bound.data, uint32(offset))
		offset += sizeOf(e.sheets[i])
	}
	stream := make([]byte, 0, offset)
	for _, records := range slices.Insert(e.sheets, 0, e.globals) {
		for _, r := range records {
			stream = r.appendTo(stream)
		}
	}
	return writeCompound(w, stream)
}

func sizeOf(records []record) (size int) {
	for _, r := range records {
		size += 4 + len(r.data)
	}
	return size
}

func markActive(sheet []record, active bool) {
	const selectedAndShown = 0x06
	for i, own := range outer(sheet) {
		if r := &sheet[i]; own && r.id == idWindow2 && len(r.data) >= 2 {
			r.data = slices.Clone(r.data) // a copied sheet shares it
			if r.data[1] &^= selectedAndShown; active {
				r.data[1] |= selectedAndShown
			}
		}
	}
}
