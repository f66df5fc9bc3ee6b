package xlsx

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"testing"

	"github.com/xuri/excelize/v2"

	"spoon/engine/workbook"
	"spoon/engine/workbook/booktest"
)

func edited(t *testing.T, original *excelize.File, change func(*Editor) error) (*excelize.File, string) {
	t.Helper()
	data, err := original.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	e, err := Edit(data.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	var saved bytes.Buffer
	if err := cmp.Or(change(e), e.SetRow(4, 0, []workbook.Cell{workbook.Truth(true)}, []workbook.StyleID{0}), e.Save(&saved, false)); err != nil {
		t.Fatal(err)
	}
	book, openErr := openBytes(saved.Bytes())
	file, err := excelize.OpenReader(&saved)
	if err = cmp.Or(openErr, err); err != nil {
		t.Fatal(err)
	}
	cells, err := booktest.Cells(book)
	return file, fmt.Sprint(book.Sheets(), " ", cells, " ", err)
}

// threeSheets has ids that are lower than the numbers of its parts, as files from POI may.
func threeSheets(t *testing.T) *excelize.File {
	f := excelize.NewFile()
	for _, name := range []string{"a", "b", "c"} {
		_, err := f.NewSheet(name)
		if err = cmp.Or(err, f.SetCellStr(name, "A1", name)); err != nil {
			t.Fatal(err)
		}
	}
	var logo bytes.Buffer
	if err := cmp.Or(
		png.Encode(&logo, image.NewGray(image.Rect(0, 0, 2, 2))), f.DeleteSheet("Sheet1"),
		f.SetDefinedName(&excelize.DefinedName{Name: "mine", RefersTo: "b!$A$1", Scope: "b"}),
		f.AddPictureFromBytes("c", "B1", &excelize.Picture{Extension: ".png", File: logo.Bytes()}),
		f.AddComment("c", excelize.Comment{Cell: "A1", Text: "note"}), f.SetCellHyperLink("c", "A1", "https://example.com", "External"),
		f.SetPageLayout("c", &excelize.PageLayoutOptions{Orientation: new("landscape")}),
	); err != nil {
		t.Fatal(err)
	}
	for i := range f.WorkBook.Sheets.Sheet {
		f.WorkBook.Sheets.Sheet[i].SheetID = i + 1
	}
	return f
}

func TestReplacingASheetLeavesTheOthers(t *testing.T) {
	file, cells := edited(t, threeSheets(t), func(e *Editor) error { return e.NewSheet("a", -1) })
	if names := file.GetDefinedName(); cells != `[a b c] A5=true A1="b" A1="c" <nil>` || len(names) != 1 || names[0].Scope != "b" {
		t.Errorf("got %s with the names %v", cells, names)
	}
}

func TestACopiedSheetLooksLikeItsModel(t *testing.T) {
	file, cells := edited(t, threeSheets(t), func(e *Editor) error { return cmp.Or(e.NewSheet("d", 2), e.Hide(2)) })
	pictures, _ := file.GetPictures("d", "B1")
	comments, _ := file.GetComments("d")
	layout, _ := file.GetPageLayout("d")
	_, link, _ := file.GetCellHyperLink("d", "A1")
	visible, _ := file.GetSheetVisible("c")
	got := fmt.Sprint(cells, " ", len(pictures), len(comments), " ", *layout.Orientation, " ", link, " ", visible)
	if got != `[a b c d] A1="a" A1="b" A1="c" A1="c" A5=true <nil> 1 1 landscape https://example.com false` {
		t.Errorf("got %s", got)
	}
}
