package ui

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spoon/graph"
	"spoon/repository"
	"spoon/ui/uitest"
	"spoon/ui/widgets"
)

// teamBench is a window that has connected to an SQLite repository, which a colleague uses too.
type teamBench struct {
	*uitest.UI
	t         *testing.T
	w         *Window
	colleague *repository.Repository
}

func newTeamBench(t *testing.T) *teamBench {
	t.Setenv("KETTLE_HOME", t.TempDir())
	b := &teamBench{UI: uitest.New(t), t: t}
	b.w = New(b.UI.Window)
	t.Cleanup(func() { _ = b.w.Shutdown() })
	file := filepath.Join(t.TempDir(), "team.db")
	b.w.explore()
	b.press("Add…")
	b.fill("team", "", file)
	b.await("The first administrator")
	b.fill("ann", "word", "word")
	b.await("Connect to")
	b.Until(func() bool { return len(uitest.Find[*widgets.Outline](b.UI)[0].Items()) == 1 })
	b.fill("ann", "wrong")
	b.Until(func() bool { return strings.Contains(b.top().Status(), "wrong") })
	b.fill("ann", "word")
	b.await("Repository explorer")
	b.top().Close()
	var err error
	if b.colleague, err = repository.Connect("team", "ann", "word"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.colleague.Close() })
	return b
}

func (b *teamBench) top() *widgets.Dialog { return widgets.TopDialog(b.Canvas()) }

func (b *teamBench) await(title string) {
	b.Until(func() bool { return b.top() != nil && strings.HasPrefix(b.top().Title(), title) })
}

func (b *teamBench) press(label string) {
	b.t.Helper()
	buttons := uitest.Find[*widgets.Button](b.UI)
	at := slices.IndexFunc(buttons, func(button *widgets.Button) bool { return button.Text == label })
	if at < 0 {
		b.t.Fatalf("there is no button %q", label)
	}
	buttons[at].OnTapped()
}

// fill types into the first entries of the dialog in front, search boxes aside, and confirms it.
func (b *teamBench) fill(texts ...string) {
	entries := slices.DeleteFunc(uitest.Find[*widgets.Entry](b.UI), func(e *widgets.Entry) bool { return e.OnKey != nil })
	for i, text := range texts {
		entries[i].Replace(text)
	}
	b.top().Confirm()
}

// chooseLine waits for the table in front to have so many lines, and selects one.
func (b *teamBench) chooseLine(line, of int) {
	table := uitest.Find[*widgets.Table](b.UI)[0]
	b.Until(func() bool { return table.RowCount() == of })
	table.Select(line, 0)
}

func (b *teamBench) stored(path string) string {
	doc, _, err := b.colleague.Open(path)
	if err != nil {
		return ""
	}
	return doc.Setting("description")
}

func (b *teamBench) saveBehindTheWindow(path, description string) {
	doc := graph.New(graph.Transformation, "theirs")
	doc.SetSetting("description", description)
	data, err := doc.Bytes()
	_, failure := b.colleague.Save(path, data, repository.Change{Overwrite: true})
	if err := errors.Join(err, failure); err != nil {
		b.t.Fatal(err)
	}
}

func TestSavingInARepository(t *testing.T) {
	b := newTeamBench(t)
	b.saveBehindTheWindow("/taken.ktr", "theirs")
	e := b.w.Edit(graph.New(graph.Transformation, "new"))
	e.Doc.SetSetting("description", "first")
	e.Save(nil)
	b.fill("taken", "begun")
	b.Until(func() bool { return b.top() != nil })
	b.press("Save as…")
	b.fill("load", "begun")
	b.Until(func() bool { return !e.Doc.Dirty() })
	if e.Doc.Name() != "load" || b.stored("/load.ktr") != "first" || b.stored("/taken.ktr") != "theirs" {
		t.Fatalf("saved %s as %s", e.Doc.Name(), e.Doc.Filename())
	}

	e.Doc.SetSetting("description", "second")
	e.Save(nil)
	b.fill("more")
	b.Until(func() bool { return !e.Doc.Dirty() })
	b.saveBehindTheWindow("/load.ktr", "theirs")
	e.Doc.SetSetting("description", "mine")
	e.Save(nil)
	b.fill("insisted")
	if b.await("Save"); b.stored("/load.ktr") != "theirs" {
		t.Fatal("a newer save was overwritten unasked")
	}
	b.press("Overwrite")
	b.Until(func() bool { return !e.Doc.Dirty() })
	if all, _ := b.colleague.Revisions("/load.ktr"); len(all) != 4 || all[0].Comment != "insisted" || all[3].Comment != "begun" {
		t.Fatalf("the revisions are %+v", all)
	}

	revisions := b.w.repositoryTools().Revisions("/load.ktr")
	b.chooseLine(0, 4)
	b.press("Compare…")
	shows := func(change string) {
		b.Until(func() bool { return strings.Contains(uitest.Find[*widgets.CodeEditor](b.UI)[0].Text(), change) })
	}
	shows(`description: "theirs" -> "mine"`)
	from := uitest.Find[*widgets.Select](b.UI)[0]
	from.Choose(3)
	shows(`description: "first" -> "mine"`)
	b.top().Close()
	b.chooseLine(3, 4)
	b.press("Restore")
	b.Until(func() bool { return b.w.Editor().Doc.Setting("description") == "first" })
	revisions.Close()

	b.w.explore()
	b.chooseLine(0, 2)
	b.press("Rename or move…")
	b.fill("/etl/moved")
	b.Until(func() bool { return b.w.Editor().Doc.Name() == "moved" })
	b.top().Close()

	filename := b.w.Editor().Doc.Filename()
	if b.w.disconnect(); len(b.w.Editors()) > 0 {
		t.Error("a document of the repository is still open")
	}
	b.w.Open(filename, nil)
	b.Until(func() bool { return len(uitest.Find[*widgets.Outline](b.UI)[0].Items()) == 1 })
	b.fill("ann", "word")
	b.Until(func() bool { return b.w.editorOf(filename) != nil })
	b.w.disconnect()
}

func TestExploringARepository(t *testing.T) {
	b := newTeamBench(t)
	defer b.w.disconnect()
	b.saveBehindTheWindow("/a.ktr", "exported")
	file := filepath.Join(t.TempDir(), "export.xml")
	pick := func(button string) {
		b.press(button)
		b.Type(file)
		b.Press(fyne.KeyReturn)
	}
	b.w.explore()
	pick("Export…")
	b.Until(func() bool { _, err := os.Stat(file); return err == nil })
	b.saveBehindTheWindow("/a.ktr", "changed")
	pick("Import…")
	b.Until(func() bool { return b.top().Title() == "Import" })
	if b.stored("/a.ktr") != "changed" {
		t.Fatal("an import replaced a document unasked")
	}
	b.press("Replace them")
	b.await("Import")
	b.top().Close()

	b.chooseLine(0, 1)
	b.press("Delete")
	b.top().Confirm()
	b.Until(func() bool { return b.stored("/a.ktr") == "" })
	tabs := uitest.Find[*widgets.TabStrip](b.UI)[0]
	tabs.OnSelect(3)
	b.chooseLine(0, 1)
	b.press("Restore")
	b.Until(func() bool { return b.stored("/a.ktr") == "exported" })

	tabs.OnSelect(4)
	b.press("Add…")
	b.fill("bob", "his word", "his word")
	b.await("Repository explorer")
	tabs.OnSelect(1)
	b.press("Add…")
	b.fill("dwh")
	b.await("Repository explorer")
	b.chooseLine(0, 1)
	users, _ := b.colleague.Users()
	if connections, _ := b.colleague.Connections(); len(connections) != 1 || users[1] != (repository.User{Name: "bob", Role: repository.Editor}) {
		t.Errorf("has %d connections, and the users %v", len(connections), users)
	}
}

func TestARepositorysTabsComeBackAfterTheLogin(t *testing.T) {
	b := newTeamBench(t)
	if _, err := b.colleague.Save("/copy.ktr", []byte(copyingPeople), repository.Change{}); err != nil {
		t.Fatal(err)
	}
	name := b.colleague.Filename("/copy.ktr")
	b.w.Open(name, nil)
	b.Until(func() bool { return b.w.editorOf(name) != nil })
	b.w.noteState()
	b.w.disconnect()
	b.w.explore()
	b.await("Connect to")
	b.Until(func() bool { return len(uitest.Find[*widgets.Outline](b.UI)[0].Items()) == 1 })
	b.fill("ann", "word")
	b.Until(func() bool { return b.w.editorOf(name) != nil })
}
