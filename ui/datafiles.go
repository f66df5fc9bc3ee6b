package ui

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"spoon/engine/catalog"
	"spoon/engine/host"
	"spoon/graph"
	"spoon/ui/forms"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

func init() {
	commandTables = append(commandTables, func(w *Window) []Command {
		return []Command{{Label: lang.L("Read a data file…"), Menu: EditMenu, On: OnBackground, Group: 25, Enabled: w.when((*Editor).isTrans), Run: w.pickDataFile}}
	})
}

func (w *Window) pickDataFile() {
	widgets.PickFile(w.Canvas(), widgets.PickOptions{Title: lang.L("Read a data file"), Start: w.folder()}, func(path string) { w.take(path, nil) })
}

// dropped takes what the desktop drops on the window.
func (w *Window) dropped(at fyne.Position, uris []fyne.URI) {
	for i, uri := range uris {
		path, at := filepath.FromSlash(uri.Path()), at.AddXY(0, float32(i)*5*graph.Grid)
		w.Background(func(context.Context) (func(), error) {
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				return func() { w.sidebar.project.open(path) }, nil
			}
			return func() { w.take(path, &at) }, nil
		})
	}
}

// take opens a document, or adds the step that reads a data file: at a place in the window, or with nil anywhere.
func (w *Window) take(path string, at *fyne.Position) {
	if _, isDocument := workspace.KindOf(path); isDocument {
		w.Open(path, nil)
		return
	}
	reader, ok := catalog.ReaderOf(path)
	if !ok {
		w.Fail(errors.New(lang.L("No step is known to read {{.Name}}. Choose one from the Input category.", named(filepath.Base(path)))))
		return
	}
	if w.Editor() == nil || w.Editor().isJob() {
		w.create(graph.Transformation)
	}
	e := w.Editor()
	filename := forms.Portable(e.Doc, path)
	e.Background(func(ctx context.Context, scope *host.Scope) (func(), error) {
		item, err := reader.Reading(ctx, scope, filename)
		return func() {
			if at == nil || e.Canvas.Drop(*at, func(at graph.Point) *graph.Node { return item.Add(e.Doc, at) }) == nil {
				e.Canvas.Select(graph.Selection{})
				e.add(item)
			}
			if err != nil {
				e.EditNode(e.Node()).SetError(err)
			} else if !e.running() {
				e.preview(sampleRows, false)
			}
		}, nil
	})
}
