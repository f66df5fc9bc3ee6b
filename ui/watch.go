package ui

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2/lang"

	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

// unsaved reports whether closing the editor would lose something.
func (e *Editor) unsaved() bool { return e.Doc.Dirty() || e.file.gone }

// watchFile looks whether another program has changed or removed the file. A disk that hangs holds up nothing but this file's next look.
func (e *Editor) watchFile() {
	filename, known := e.Doc.Filename(), e.file
	if known.looking || known.saving || !filepath.IsAbs(filename) {
		return
	}
	e.file.looking = true
	go func() {
		var now workspace.Version
		info, err := os.Stat(filename)
		gone := errors.Is(err, fs.ErrNotExist)
		touched := err == nil && (known.gone || !info.ModTime().Equal(known.seen))
		if touched {
			now, err = workspace.Current(filename)
		}
		e.do(func() {
			switch e.file.looking = false; {
			case e.file.saving || e.file.version != known.version || e.Doc.Filename() != filename:
			case gone && !known.gone:
				e.showGone()
			case touched && err == nil:
				e.file.seen = info.ModTime()
				e.showVersion(now)
			}
		})
	}()
}

func (e *Editor) showGone() {
	e.file.gone, e.file.warned = true, true
	e.fileBanner.show(lang.L("This file has been deleted or moved."),
		widgets.NewButton(lang.L("Save"), func() { e.Save(nil) }), widgets.NewButton(lang.L("Save as…"), func() { e.saveAs(nil) }))
	e.Window.Update()
}

// showVersion warns of a file that is not the one opened, and takes the warning back when that one returns.
func (e *Editor) showVersion(now workspace.Version) {
	if now != e.file.version {
		e.fileBanner.show(lang.L("Another program has changed this file."), widgets.NewButton(lang.L("Reload"), e.reload),
			widgets.NewButton(lang.L("Keep mine"), func() { e.file.version = now; e.Doc.MarkDirty(); e.fileBanner.hide() }))
	} else if e.file.warned {
		e.fileBanner.hide()
	}
	e.file.gone, e.file.warned = false, now != e.file.version
	e.Window.Update()
}

// reload replaces the editor with one of the file as it is now.
func (e *Editor) reload() {
	w, filename := e.Window, e.Doc.Filename()
	load := func() {
		read := w.reader()
		w.Background(func(context.Context) (func(), error) {
			doc, version, err := read(filename)
			return func() {
				if slices.Contains(w.tabs, e.tab) && err == nil {
					fresh := w.newEditor(doc)
					fresh.file.version, fresh.options = version, e.options
					w.replace(e.tab, fresh.tab)
					w.Select(fresh.tab)
				}
			}, err
		})
	}
	switch {
	case e.running():
		w.Fail(errors.New(lang.L("Stop the run first.")))
	case e.Doc.Dirty():
		widgets.Ask(w.Canvas(), lang.L("Reload"), lang.L("Discard your changes?"), widgets.Answer{Label: lang.L("Discard"), Action: load})
	default:
		load()
	}
}
