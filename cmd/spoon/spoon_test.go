package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spoon/engine/execution"
	"spoon/graph"
	"spoon/ui/workspace"
)

// Places in a window of the first size.
var (
	firstMatch  = point{110, 150}
	firstCell   = point{310, 600}
	emptyCanvas = point{1100, 160}
)

func onCanvas(column int) point { return point{400 + 160*column, 260} }

// saved gives a test of what a document's file holds.
func (d *desktop) saved(name string, holds func(*graph.Document) bool) func() bool {
	return func() bool {
		doc, err := graph.Open(d.path(name))
		return err == nil && holds(doc)
	}
}

func (d *desktop) create(key, name string) {
	d.press(key, "ctrl+s")
	d.enter(d.path(name))
	d.until(name+" is saved", func() bool { return d.title() == name[:len(name)-len(".ktr")]+" - Spoon" })
}

// add drags a step or entry from the palette.
func (d *desktop) add(file, name string, column int) {
	d.try("add "+name, func() {
		d.press("ctrl+1")
		d.xdotool("type", name)
		d.drag(firstMatch, onCanvas(column))
		d.press("ctrl+s")
	}, d.saved(file, func(doc *graph.Document) bool { return doc.Node(name) != nil }))
}

func (d *desktop) join(file string, from, to point, hops int) {
	d.try("draw a hop", func() {
		d.xdotool("keydown", "shift")
		d.drag(from, to)
		d.xdotool("keyup", "shift")
		d.press("ctrl+s")
	}, d.saved(file, func(doc *graph.Document) bool { return len(doc.Hops()) == hops }))
}

// fill types into the setting that lies some tabs after the name in a node's dialog.
func (d *desktop) fill(column, tabs int, text string) {
	d.click(onCanvas(column))
	d.press("Return")
	d.press(slices.Repeat([]string{"Tab"}, tabs)...)
	d.press("ctrl+a")
	d.enter(text)
	d.press("ctrl+s")
}

// expectRows copies the Preview data panel into a note, which is the way to see it from outside.
func (d *desktop) expectRows(file, first, last string) {
	d.t.Helper()
	d.try("see the rows from "+first, func() {
		d.click(firstCell)
		d.press("ctrl+a", "ctrl+c", "ctrl+k")
		d.enter("new note")
		d.press("ctrl+v", "ctrl+Return", "ctrl+s")
	}, d.saved(file, func(doc *graph.Document) bool {
		return slices.ContainsFunc(doc.Notes(), func(note *graph.Note) bool {
			rows := strings.Fields(note.Text())
			return len(rows) >= 1000 && rows[len(rows)-1000] == first && rows[len(rows)-1] == last
		})
	}))
	d.press("ctrl+z", "ctrl+s")
}

func (d *desktop) ended(file string, status execution.Status) func() bool {
	return func() bool {
		runs, _ := workspace.History(d.path(file))
		return len(runs) > 0 && runs[0].Status == status
	}
}

func TestBuildPreviewDebugRunAndStop(t *testing.T) {
	d := newDesktop(t)
	d.launch()

	const numbers = "numbers.ktr"
	d.create("ctrl+n", numbers)
	for column, name := range []string{"Generate rows", "Add sequence", "Text file output"} {
		d.add(numbers, name, column)
	}
	d.join(numbers, onCanvas(0), onCanvas(1), 1)
	d.join(numbers, onCanvas(1), onCanvas(2), 2)
	d.fill(0, 1, "3000")
	d.fill(2, 1, d.path("numbers.txt"))

	d.click(onCanvas(1))
	d.press("F10")
	d.expectRows(numbers, "1", "1000")
	d.click(onCanvas(1))
	d.press("shift+F10", "Return")
	d.expectRows(numbers, "1", "1000")
	d.press("F9")
	d.expectRows(numbers, "1001", "2000")
	d.press("shift+F9")
	if _, err := os.Stat(d.path("numbers.txt")); err == nil {
		t.Error("previewing or debugging wrote the file")
	}

	const nightly = "nightly.kjb"
	d.create("ctrl+alt+n", nightly)
	d.add(nightly, "Transformation", 1)
	d.join(nightly, point{347, 241}, onCanvas(1), 1)
	d.fill(1, 2, d.path(numbers))
	d.press("F9", "Return")
	d.until("the job has run", d.ended(nightly, execution.Finished))
	if data, err := os.ReadFile(d.path("numbers.txt")); len(strings.Fields(string(data))) != 3001 {
		t.Errorf("the job wrote %d bytes: %v", len(data), err)
	}

	const endless = "endless.ktr"
	d.create("ctrl+n", endless)
	d.add(endless, "Generate rows", 0)
	d.fill(0, 1, "900000000000000000")
	d.press("F9", "Return")
	d.try("stop the run", func() { d.press("shift+F9") }, d.ended(endless, execution.Stopped))

	d.click(emptyCanvas)
	d.command("dummy")
	d.awaitDraft("Dummy")
	d.click(onCanvas(0))
	d.press("Return", "Tab", "ctrl+a")
	d.xdotool("type", "24680")
	d.awaitDraft("24680") // with the dialog still open
	d.kill()
	d.launch(d.path(endless))
	d.try("save the recovered work", func() { d.press("ctrl+s") }, d.saved(endless, func(doc *graph.Document) bool {
		return len(doc.Nodes()) == 2 && doc.Node("Generate rows").Element().SelectElement("limit").Text() == "24680"
	}))
	d.press("ctrl+q")
	if err := d.spoon.Wait(); err != nil {
		t.Errorf("quitting: %v", err)
	}
}

func (d *desktop) awaitDraft(text string) {
	d.until("the unsaved work is kept", func() bool {
		drafts, _ := filepath.Glob(filepath.Join(workspace.Folder(), "drafts", "*", "*.json"))
		return slices.ContainsFunc(drafts, func(path string) bool {
			var draft workspace.Draft
			stored, _ := os.ReadFile(path)
			return json.Unmarshal(stored, &draft) == nil && strings.Contains(string(draft.Data), text)
		})
	})
}
