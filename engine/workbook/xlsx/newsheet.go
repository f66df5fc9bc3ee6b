package xlsx

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/beevik/etree"
	"github.com/xuri/excelize/v2"

	"spoon/engine/workbook"
)

// draft names a new sheet until the one that it replaces is gone.
const draft = "~ new sheet ~"

func (e *Editor) NewSheet(name string, model int) error {
	active := e.file.GetActiveSheetIndex()
	part, err := e.addDraft()
	if e.end = 0; err == nil && model >= 0 {
		err = e.copyToDraft(model, part)
	}
	// Excelize's MoveSheet would leave print areas and other names with the wrong sheets.
	if at := workbook.FindSheet(e.Sheets(), name); err == nil && at >= 0 {
		sheets := e.file.WorkBook.Sheets.Sheet
		sheets[at], sheets[len(sheets)-1] = sheets[len(sheets)-1], sheets[at]
		err = e.file.DeleteSheet(sheets[len(sheets)-1].Name)
	}
	e.sheet = name
	e.file.SetActiveSheet(active)
	return errors.Join(err, e.file.SetSheetName(draft, name))
}

// addDraft adds an empty sheet. Excelize names its part by the next id, even if another sheet has that part,
// so a stand-in raises the ids to where none has.
func (e *Editor) addDraft() (part string, err error) {
	list := &e.file.WorkBook.Sheets
	standIn := list.Sheet[0]
	for _, sheet := range list.Sheet {
		standIn.SheetID = max(standIn.SheetID, sheet.SheetID)
	}
	for {
		if part = fmt.Sprintf("xl/worksheets/sheet%d.xml", standIn.SheetID+1); e.original.archive.Part(part) == nil {
			break
		}
		standIn.SheetID++
	}
	at := len(list.Sheet)
	list.Sheet = append(list.Sheet, standIn)
	_, err = e.file.NewSheet(draft)
	list.Sheet = slices.Delete(list.Sheet, at, at+1)
	return part, err
}

// copyToDraft copies cells, styles, links, pictures, notes and the page layout, but no charts or tables.
func (e *Editor) copyToDraft(model int, part string) error {
	if err := e.Select(model); err != nil {
		return err
	}
	e.file.SetActiveSheet(e.file.GetActiveSheetIndex()) // this gives each sheet the view that CopySheet expects
	if err := e.file.CopySheet(model, len(e.Sheets())-1); err != nil {
		return err
	}
	if err := e.detach(part, e.original.parts[model]); err != nil {
		return err
	}
	layout, layoutErr := e.file.GetPageLayout(e.sheet)
	comments, commentsErr := e.file.GetComments(e.sheet)
	cells, err := e.file.GetPictureCells(e.sheet)
	err = errors.Join(err, layoutErr, commentsErr, e.file.SetPageLayout(draft, &layout))
	for _, comment := range comments {
		err = errors.Join(err, e.file.AddComment(draft, comment))
	}
	for _, cell := range cells {
		pictures, readErr := e.file.GetPictures(e.sheet, cell)
		err = errors.Join(err, readErr)
		for _, picture := range pictures {
			picture.InsertType = excelize.PictureInsertTypePlaceOverCells
			err = errors.Join(err, e.file.AddPictureFromBytes(draft, cell, &picture))
		}
	}
	return err
}

// detach leaves a copy only its model's hyperlinks, because two sheets must not share other parts.
func (e *Editor) detach(part, model string) error {
	if sheet, ok := e.file.Sheet.Load(part); ok {
		for _, field := range []string{"LegacyDrawing", "LegacyDrawingHF", "DrawingHF", "Picture", "OleObjects", "Controls", "CustomProperties"} {
			reflect.ValueOf(sheet).Elem().FieldByName(field).SetZero()
		}
	}
	e.file.Pkg.Delete(relationsPart(part))
	original, ok := e.file.Pkg.Load(relationsPart(strings.TrimPrefix(model, "/")))
	if !ok {
		return nil
	}
	relations := etree.NewDocument()
	if err := relations.ReadFromBytes(original.([]byte)); err != nil {
		return err
	}
	for _, relation := range relations.FindElements("//Relationship") {
		if path.Base(relation.SelectAttrValue("Type", "")) != "hyperlink" {
			relation.Parent().RemoveChild(relation)
		}
	}
	links, err := relations.WriteToBytes()
	e.file.Pkg.Store(relationsPart(part), links)
	return err
}
