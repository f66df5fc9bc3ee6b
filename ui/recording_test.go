package ui

import (
	"path/filepath"
	"slices"
	"testing"

	"spoon/engine/catalog"
	"spoon/engine/pinned"
	"spoon/graph"
	"spoon/ui/uitest"
	"spoon/ui/widgets"
)

func TestRecordingATest(t *testing.T) {
	t.Setenv("KETTLE_HOME", t.TempDir())
	ui := uitest.New(t)
	w := New(ui.Window)
	t.Cleanup(func() { _ = w.Shutdown() })
	doc := catalog.New(graph.Transformation, "t")
	rows, _ := catalog.Find(graph.Transformation, "RowGenerator")
	rows.Add(doc, graph.Point{})
	if err := doc.SaveAs(filepath.Join(t.TempDir(), "t.ktr")); err != nil {
		t.Fatal(err)
	}
	w.Edit(doc).askToRecord()
	ui.Until(func() bool {
		return slices.ContainsFunc(uitest.Find[*widgets.Entry](ui), func(e *widgets.Entry) bool { return e.Text == "t"+pinned.Ending })
	})
	widgets.TopDialog(ui.Canvas()).Confirm()
	var test *pinned.Test
	ui.Until(func() bool { test, _ = pinned.Read(pinned.Beside(doc.Filename())); return test != nil })
	if test.Transformation != "t.ktr" || len(test.Expected[0].Rows) != 10 {
		t.Errorf("got %+v", test)
	}
}
