package ui

import (
	"testing"

	"spoon/graph"
	"spoon/graph/corpustest"
)

func TestCorpusFilesOpenAndTheirDialogsChangeNothing(t *testing.T) {
	corpustest.Paths(t)
	d := newDesigner(t)
	corpustest.Sample(t, func(doc *graph.Document) {
		e := d.w.Edit(doc)
		opens := []func(){e.editSettings}
		for _, node := range doc.Nodes() {
			opens = append(opens, func() { e.EditNode(node) })
		}
		for _, note := range doc.Notes() {
			opens = append(opens, func() { e.editNote(note) })
		}
		for _, open := range opens {
			open()
			dialog := d.dialog()
			if dialog.Confirm(); !dialog.Closed() || doc.Undo() {
				t.Errorf("%s, %s: closed %t, changed %t. %s", doc.Filename(), dialog.Title(), dialog.Closed(), doc.RedoLabel() != "", dialog.Status())
				dialog.Close()
			}
		}
		if d.Settle(); d.dialog() != nil {
			t.Fatalf("%s: %s", doc.Filename(), d.dialog().Title())
		}
		d.w.remove(e.tab)
	})
}
