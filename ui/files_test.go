package ui

import (
	"bytes"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spoon/engine/catalog"
	"spoon/graph"
	"spoon/ui/uitest"
	"spoon/ui/widgets"
)

func TestTheWelcomePageOpensASample(t *testing.T) {
	d := newDesigner(t)
	d.equal("title", d.Title(), "Spoon")
	for _, card := range uitest.Find[*widgets.Card](d.UI) {
		if card.Item.Label == "Report on sales" {
			card.Tapped(nil)
		}
	}
	d.Until(func() bool { return d.Title() == "sales-report - Spoon" })
}

func TestAFaultyFileIsReported(t *testing.T) {
	d := newDesigner(t, "customers.csv", "sales-report.ktr")
	d.equal("dialog", d.dialog().Title(), "Error")
	d.equal("title", d.Title(), "sales-report - Spoon")
}

func TestClosingAsksAboutUnsavedWork(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr", "clean-customers.ktr")
	for _, e := range d.w.Editors() {
		e.Doc.AddNote("remember me", graph.Point{})
	}
	d.command("Close all")
	d.Press(fyne.KeyEscape)
	d.equal("tabs after Esc", len(d.w.Editors()), 2)
	d.command("Close all")
	d.click("Save")
	d.Until(func() bool { return len(d.w.Editors()) == 1 })
	d.click("Don't save")
	d.equal("saved", strings.Contains(d.read("sales-report.ktr"), "remember me"), true)
	d.equal("not saved", strings.Contains(d.read("clean-customers.ktr"), "remember me"), false)
	d.equal("tab left", d.w.current.Title, "Welcome")
}

func TestANewDocumentTakesItsFilesName(t *testing.T) {
	d := newDesigner(t)
	d.command("New job")
	d.command("Save")
	d.Type(d.path("nightly"))
	d.Press(fyne.KeyReturn)
	d.Until(func() bool { return d.e().Doc.Filename() != "" })
	d.equal("title", d.Title(), "nightly - Spoon")
	d.equal("file", strings.Contains(d.read("nightly.kjb"), "<name>nightly</name>"), true)
}

func TestAnotherProgramsChangeIsNeverOverwrittenUnasked(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	theirs := strings.ReplaceAll(d.read("sales-report.ktr"), "Best first", "Theirs")
	d.must(os.WriteFile(d.path("sales-report.ktr"), []byte(theirs), 0o600))
	d.command("Save")
	d.Until(func() bool { return d.dialog() != nil })
	d.Press(fyne.KeyEscape)
	d.equal("file", d.read("sales-report.ktr"), theirs)
	d.click("Reload")
	d.Until(func() bool { return d.e().Doc.Node("Theirs") != nil })
	d.equal("tabs", len(d.w.tabs), 1)
}

func TestTabsAndUnsavedWorkComeBack(t *testing.T) {
	d := newDesigner(t, "daily-load.kjb", "sales-report.ktr")
	d.must(d.e().Doc.Rename(d.pick("Add up"), "Unsaved"))
	d.command("New transformation")
	d.e().Doc.AddNote("never saved", graph.Point{})
	d.w.Select(d.w.tabs[0])
	d.w.noteState()
	d.restart()
	d.equal("title", d.Title(), "daily-load - Spoon")
	d.equal("tabs", len(d.w.tabs), 3)
	d.equal("unsaved", len(d.w.dirty()), 2)
	d.w.Select(d.w.editorOf(d.path("sales-report.ktr")).tab)
	d.pick("Unsaved")
	d.click("Save")
	d.Until(func() bool { return !d.e().Doc.Dirty() })
	d.command("Quit")
	d.click("Don't save")
	d.restart()
	d.equal("unsaved after quitting", len(d.w.dirty()), 0)
}

func TestExport(t *testing.T) {
	d := newDesigner(t, "daily-load.kjb")
	for label, c := range map[string][2]string{
		"As a PNG picture…": {"daily-load.png", "PNG"}, "As an SVG drawing…": {"daily-load.svg", "Give up"},
		"With all linked documents, as ZIP…": {"daily-load.zip", ".ktr"},
	} {
		d.command(label)
		d.Type(d.path(c[0]))
		d.Press(fyne.KeyReturn)
		d.Until(func() bool { return d.w.status.notice == "Saved "+d.path(c[0]) })
		d.equal(c[0], strings.Contains(d.read(c[0]), c[1]), true)
	}
}

func TestTheCanvasIsCopiedAsAPicture(t *testing.T) {
	d := newDesigner(t, "daily-load.kjb")
	d.Shortcut(Key{ctrl | alt, fyne.KeyI}.shortcut())
	d.Until(func() bool { return d.w.status.notice == "The picture is on the clipboard." })
	size, err := png.DecodeConfig(bytes.NewReader(copiedPicture.Load().([]byte)))
	d.must(err)
	d.equal("wide enough for the job", size.Width > 1000, true)
}

func TestADroppedFileBecomesAnInputStep(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	at := d.e().Canvas.WindowPosition(graph.Point{X: 400, Y: 336})
	d.w.take(d.path("products.csv"), &at)
	d.Until(func() bool { return d.e().run != nil })
	d.finish()
	d.equal("file", d.setting("products.csv", "filename"), "${Internal.Entry.Current.Directory}/products.csv")
	d.equal("place", d.e().Node().Position(), graph.Point{X: 384, Y: 320})
	d.equal("first row", d.previewRow(0, 3), "1|Espresso beans|Coffee")
}

func TestTheProjectIsListedAndSearched(t *testing.T) {
	d := newDesigner(t, ".")
	list := d.w.sidebar.lists[projectPage]
	d.Until(func() bool { return len(list.Items()) == 8 })
	d.command("Search the project…")
	d.Type("drop dupl")
	d.Until(func() bool { return labels(list.Items())[0] == "clean-customers.ktr" })
	list.Items()[len(list.Items())-1].Activate()
	d.Until(func() bool { return d.e() != nil })
	d.equal("selected", d.e().Node().Name(), "Drop duplicates")
}

func TestAnUnsavedDocumentsPickerStartsInTheFolderLastUsed(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	d.command("New transformation")
	item, _ := catalog.Find(graph.Transformation, "ParquetInput")
	d.e().EditNode(item.Add(d.e().Doc, graph.Point{}))
	d.click("Browse…")
	d.Until(func() bool {
		return slices.ContainsFunc(uitest.Find[*widgets.Entry](d.UI), func(e *widgets.Entry) bool { return e.Text == d.folder })
	})
}
