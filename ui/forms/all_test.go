package forms

import (
	"bytes"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/beevik/etree"

	_ "spoon/engine/all"
	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
	"spoon/graph/corpustest"
	"spoon/ui/uitest"
	"spoon/ui/widgets"
)

func addNode(doc *graph.Document, id, name string, settings any) *graph.Node {
	return doc.AddNode(id, name, graph.Point{}, func(el *etree.Element) { spec.Of(settings).WriteAll(el) })
}

// confirmsUnchanged opens a node's dialog, lets look at it, and presses OK.
func confirmsUnchanged(t *testing.T, ui *uitest.UI, node *graph.Node, look func()) {
	t.Helper()
	doc := node.Document()
	before, _ := doc.Bytes()
	undo := doc.UndoLabel()
	f := EditNode(ui.Canvas(), node, Options{})
	look()
	f.Confirm()
	if after, _ := doc.Bytes(); !f.Closed() || !bytes.Equal(before, after) || doc.UndoLabel() != undo {
		t.Errorf("%s, %s (%s): OK changed the document or was refused: %s", doc.Filename(), node.Name(), node.Type(), f.Status())
		f.Close()
	}
}

// tour takes the focus through every control on every tab, and checks that no page is wider than a dialog gets.
func tour(t *testing.T, ui *uitest.UI) {
	visit := func() {
		for _, control := range uitest.Find[fyne.Focusable](ui) {
			ui.Canvas().Focus(control)
		}
		for _, scroll := range uitest.Find[*container.Scroll](ui) {
			if _, isPage := scroll.Content.(*fyne.Container); isPage && scroll.Size().Width > widestDialog {
				t.Errorf("a page is %v wide", scroll.Size().Width)
			}
		}
	}
	visit()
	for _, tabs := range uitest.Find[*container.AppTabs](ui) {
		for i := 1; i < len(tabs.Items); i++ {
			tabs.SelectIndex(i)
			visit()
		}
	}
}

func TestEveryTypeOpensAndConfirmsUnchanged(t *testing.T) {
	check := func(kind graph.Kind, about spec.About, settings any) {
		t.Run(about.ID, func(t *testing.T) {
			ui, record := uitest.New(t), spec.Of(settings)
			for _, s := range record.Schema.Settings {
				if s.Kind == spec.List && len(record.Items(s)) == 0 {
					record.SetItems(s, []spec.Record{record.NewItem(s)})
				}
			}
			confirmsUnchanged(t, ui, addNode(graph.New(kind, "test"), about.ID, about.Name, settings), func() { tour(t, ui) })
		})
	}
	for _, each := range step.Types.All() {
		check(graph.Transformation, each.About, each.New())
	}
	for _, each := range entry.Types.All() {
		check(graph.Job, each.About, each.New())
	}
}

func TestCorpusDialogsConfirmUnchanged(t *testing.T) {
	ui, dialogs := uitest.New(t), 0
	corpustest.Sample(t, func(doc *graph.Document) {
		for _, node := range doc.Nodes() {
			confirmsUnchanged(t, ui, node, func() { dialogs++ })
		}
		ui.Settle()
	})
	t.Logf("%d dialogs", dialogs)
}

func TestUnknownTypeCanBeRenamed(t *testing.T) {
	ui, node := uitest.New(t), graph.New(graph.Transformation, "test").AddNode("NoSuchPlugin", "old", graph.Point{}, nil)
	EditNode(ui.Canvas(), node, Options{})
	wantStatus(t, ui, "NoSuchPlugin")
	ui.Type("new")
	if ui.Press(fyne.KeyReturn); node.Name() != "new" || widgets.TopDialog(ui.Canvas()) != nil {
		t.Errorf("the name is %q", node.Name())
	}
}
