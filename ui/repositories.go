package ui

import (
	"context"
	"encoding/hex"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/delegates"
	"spoon/engine/execution"
	"spoon/engine/host"
	"spoon/engine/vars"
	"spoon/graph"
	"spoon/repository"
	"spoon/ui/language"
	dialogs "spoon/ui/repository"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

func init() { commandTables = append(commandTables, repositoryCommands) }

func repositoryCommands(w *Window) []Command {
	connected, submenu := func() bool { return w.repository != nil }, lang.L("Repository")
	return []Command{
		{Label: lang.L("Connect to a repository…"), Menu: FileMenu, Submenu: submenu, Group: 4, Enabled: func() bool { return !connected() }, Run: func() { w.connect(w.explore) }},
		{Label: lang.L("Explore the repository…"), Menu: FileMenu, Submenu: submenu, Group: 4, Keys: keys(ctrl, fyne.KeyE), Icon: fynetheme.StorageIcon(), Toolbar: 14, Run: w.explore},
		{Label: lang.L("Save in the repository…"), Menu: FileMenu, Submenu: submenu, Group: 4, Enabled: w.when((*Editor).mayStore), Run: func() { w.Editor().saveInRepository(nil) }},
		{Label: lang.L("Save as a file…"), Menu: FileMenu, Submenu: submenu, Group: 4, Enabled: w.when(func(*Editor) bool { return connected() }), Run: w.editing((*Editor).saveOutside)},
		{Label: lang.L("Revisions…"), Menu: FileMenu, Submenu: submenu, Group: 4, Keys: keys(0, fyne.KeyF1), Enabled: w.when((*Editor).hasRevisions), Run: func() {
			place, _ := w.stored(w.Editor().Doc.Filename())
			w.repositoryTools().Revisions(place)
		}},
		{Label: lang.L("Disconnect"), Menu: FileMenu, Submenu: submenu, Group: 4, Enabled: connected, Run: w.disconnect},
	}
}

// stored gives the path of a document of the connected repository.
func (w *Window) stored(filename string) (place string, ok bool) {
	if w.repository == nil {
		return "", false
	}
	return w.repository.Path(filename)
}

func (e *Editor) isStored() bool { _, ok := e.Window.stored(e.Doc.Filename()); return ok }
func (e *Editor) mayStore() bool {
	return e.Window.repository != nil && !e.Window.repository.ReadOnly()
}
func (e *Editor) hasRevisions() bool { return e.isStored() && e.Window.repository.KeepsHistory() }

func (w *Window) connect(then func()) {
	dialogs.Connect(w.Canvas(), func(r *repository.Repository) {
		w.repository, w.Repository = r, r
		w.surroundingsChanged()
		w.restoreStored()
		then()
	})
}

// needsLogin reports whether a document is in a repository, while none is connected.
func (w *Window) needsLogin(filename string) bool {
	_, inRepository := host.RepositoryPath(filename)
	return inRepository && w.repository == nil
}

// disconnect first closes the repository's documents.
func (w *Window) disconnect() {
	if slices.ContainsFunc(w.Editors(), (*Editor).running) {
		w.Fail(errors.New(lang.L("Stop the run first.")))
		return
	}
	tabs := slices.DeleteFunc(slices.Clone(w.tabs), func(tab *Tab) bool { return tab.editor == nil || !tab.editor.isStored() })
	w.settle(tabs, w.remove, func() {
		r := w.repository
		w.repository, w.Repository = nil, nil
		w.surroundingsChanged()
		w.Background(func(context.Context) (func(), error) { return nil, r.Close() })
	})
}

func (w *Window) explore() {
	folder := "/"
	if w.repository == nil {
		w.connect(w.explore)
		return
	} else if e := w.Editor(); e != nil && e.isStored() {
		place, _ := w.stored(e.Doc.Filename())
		folder = path.Dir(place)
	}
	w.repositoryTools().Explore(folder)
}

func (w *Window) repositoryTools() *dialogs.Tools {
	r := w.repository
	blank := delegates.ScopeIn(vars.New(maps.Clone(w.system)), graph.New(graph.Transformation, ""), execution.Configuration{Repository: r, Variables: w.variables})
	return &dialogs.Tools{
		Canvas: w.Canvas(), Repository: r, Databases: w.databases(blank), Moved: w.followMove,
		Open:     func(place string) { w.Open(r.Filename(place), nil) },
		OpenCopy: func(doc *graph.Document) { w.Edit(doc) },
		Replaced: func(places ...string) {
			for _, place := range places {
				if e := w.editorOf(r.Filename(place)); e != nil {
					e.reload()
				}
			}
		},
	}
}

// followMove gives the open documents at or below a path their new place.
func (w *Window) followMove(from, to string) {
	for _, e := range w.Editors() {
		if place, ok := w.stored(e.Doc.Filename()); ok && strings.HasPrefix(place+"/", from+"/") {
			place = to + place[len(from):]
			if e.Doc.SetFilename(w.repository.Filename(place)); e.Doc.Dirty() || e.running() {
				repository.Place(e.Doc, place)
			} else {
				e.reload()
			}
		}
	}
}

// reader gives the function that reads documents, off the UI goroutine, from the repository or from files.
func (w *Window) reader() func(filename string) (*graph.Document, workspace.Version, error) {
	r := w.repository
	return func(filename string) (*graph.Document, workspace.Version, error) {
		place, err := placeIn(r, filename)
		if err != nil {
			return nil, "", err
		} else if place == "" {
			return workspace.Open(filename)
		}
		doc, version, err := r.Open(place)
		return doc, workspace.Version(hex.EncodeToString(version[:])), err
	}
}

// placeIn gives a document's path in r, which may be nil, or a blank one for a file.
func placeIn(r *repository.Repository, filename string) (string, error) {
	if r != nil {
		if place, ok := r.Path(filename); ok {
			return place, nil
		}
	}
	if _, elsewhere := host.RepositoryPath(filename); elsewhere {
		return "", errors.New(lang.L("{{.Name}} is in a repository that is not connected.", named(filename)))
	}
	return "", nil
}

// write stores a document in the repository r, which may be nil, or in a file.
// With care, it leaves alone anything but the version that it is to go over.
func write(r *repository.Repository, filename string, data []byte, over workspace.Version, careful bool, comment string) (string, workspace.Version, error) {
	place, err := placeIn(r, filename)
	if err != nil {
		return "", "", err
	} else if place == "" {
		name, err := workspace.Store(filename, data, over)
		return name, workspace.VersionOf(data), err
	}
	change := repository.Change{Comment: comment, Overwrite: !careful}
	base, _ := hex.DecodeString(string(over)) // a damaged one matches nothing
	copy(change.Base[:], base)
	version, err := r.Save(place, data, change)
	return filename, workspace.Version(hex.EncodeToString(version[:])), err
}

// saveRevision asks for a comment, and saves the document where it is.
func (e *Editor) saveRevision(saved func()) {
	widgets.AskText(e.Window.Canvas(), lang.L("Comment on this revision of {{.Name}}", named(e.Doc.Name())), "", func(comment string) error {
		e.file.comment = comment
		e.store(e.Doc.Filename(), true, saved)
		return nil
	})
}

func (e *Editor) saveInRepository(saved func()) {
	r := e.Window.repository
	dialogs.AskPlace(e.Window.Canvas(), r, e.Doc, func(place, comment string) {
		if e.isFree(r.Filename(place)) {
			repository.Place(e.Doc, place)
			e.file.comment = comment
			e.store(r.Filename(place), true, saved)
		}
	})
}

// saveOutside gives the document the shared connections that it needs, and saves it as a file.
func (e *Editor) saveOutside() {
	r := e.Window.repository
	e.Window.Background(func(context.Context) (func(), error) {
		shared, err := r.Connections()
		if err != nil {
			return nil, err
		}
		return func() {
			e.pickFile(func(filename string) {
				repository.Embed(e.Doc, shared)
				e.storeAs(filename, nil)
			})
		}, nil
	})
}

func (e *Editor) askToReplace(conflict *repository.ConflictError, filename string, saved func()) {
	widgets.Ask(e.Window.Canvas(), lang.L("Save"), lang.L("{{.Name}}.", named(language.Error(conflict))),
		widgets.Answer{Label: lang.L("Save as…"), Action: func() { e.saveInRepository(saved) }},
		widgets.Answer{Label: lang.L("Overwrite"), Action: func() { e.store(filename, false, saved) }})
}
