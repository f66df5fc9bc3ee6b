package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spoon/engine/catalog"
	"spoon/engine/spec"
	"spoon/graph"
	"spoon/ui/workspace"
)

func (d *designer) add(id string) *graph.Node {
	d.t.Helper()
	item, ok := catalog.Find(d.e().Doc.Kind(), id)
	if !ok {
		d.t.Fatalf("there is no type %q", id)
	}
	d.e().add(item)
	return d.e().Node()
}

func TestADeletedFileCountsAsUnsaved(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	path, text, e := d.path("sales-report.ktr"), d.read("sales-report.ktr"), d.e()
	await := func(gone bool) {
		e.watchFile()
		d.Until(func() bool { return e.file.gone == gone })
		d.equal("banner", e.fileBanner.view.Visible(), gone)
	}
	d.must(os.Remove(path))
	await(true)
	d.must(os.WriteFile(path, []byte(text), 0o600))
	await(false)
	d.must(os.Remove(path))
	await(true)
	d.command("Close")
	d.click("Save")
	d.Until(func() bool { return d.e() == nil })
	d.equal("file", d.read("sales-report.ktr"), text)
}

func TestWorkInAnOpenDialogComesBackWithoutItsPassword(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	node := d.add("Rest")
	d.command("Save")
	d.Until(func() bool { return !d.e().unsaved() })
	d.e().EditNode(node).Change(func(settings any) {
		record := spec.Of(settings)
		d.must(record.SetText(record.Schema.Named("URL"), "http://typed.invalid"))
		d.must(record.SetText(record.Schema.WithRole(spec.Secret), "s3cret"))
	})
	d.restart()
	data, err := d.e().Doc.Bytes()
	d.must(err)
	d.equal("unsaved", d.e().unsaved(), true)
	d.equal("URL", strings.Contains(string(data), "typed.invalid"), true)
	d.equal("password", strings.Contains(string(data), "s3cret"), false)
}

func TestAFailedAutosaveIsTriedAgain(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	drafts := filepath.Join(workspace.Folder(), "drafts")
	d.must(os.Rename(drafts, drafts+".away"))
	d.must(os.WriteFile(drafts, nil, 0o600))
	d.e().Doc.AddNote("keep me", graph.Point{})
	d.Until(func() bool { return strings.HasPrefix(d.w.status.notice, "Autosave failed") })
	d.must(os.Remove(drafts))
	d.must(os.Rename(drafts+".away", drafts))
	d.restart()
	d.equal("unsaved", d.e().unsaved(), true)
}

func TestEscapeAsksBeforeItLosesATypedText(t *testing.T) {
	d := newDesigner(t, "sales-report.ktr")
	for _, command := range []string{"New note…", "Edit kettle.properties…"} {
		d.command(command)
		d.Until(func() bool { return d.dialog() != nil })
		typedIn := d.dialog()
		d.Type("a=b")
		d.Press(fyne.KeyEscape)
		d.equal(command+" closed", typedIn.Closed(), false)
		d.click("Discard")
		d.equal(command+" discarded", typedIn.Closed(), true)
	}
}
