package ui

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/engine/catalog"
	"spoon/graph"
	"spoon/repository"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

func init() { commandTables = append(commandTables, fileCommands) }

func fileCommands(w *Window) []Command {
	return []Command{
		{Label: lang.L("New transformation"), Menu: FileMenu, Group: 1, Keys: keys(ctrl, fyne.KeyN), Icon: fynetheme.FileIcon(), Toolbar: 11, Run: func() { w.create(graph.Transformation) }},
		{Label: lang.L("New job"), Menu: FileMenu, Group: 1, Keys: keys(ctrl|alt, fyne.KeyN), Run: func() { w.create(graph.Job) }},
		{Label: lang.L("New database connection…"), Menu: FileMenu, Again: true, Group: 1, Enabled: w.when(), Run: w.editing((*Editor).addConnection)},
		{Label: lang.L("Open…"), Menu: FileMenu, Group: 2, Keys: keys(ctrl, fyne.KeyO, Key{ctrl, fyne.KeyI}), Icon: fynetheme.FolderOpenIcon(), Toolbar: 12, Run: w.pickAndOpen},
		{Label: lang.L("Open URL…"), Menu: FileMenu, Group: 2, Run: w.openURL},
		{Label: lang.L("Open folder…"), Menu: FileMenu, Group: 2, Keys: keys(ctrl|shift, fyne.KeyO), Run: w.pickProject},
		{Label: lang.L("Open recent"), Menu: FileMenu, Group: 2, Enabled: func() bool { return len(w.state.Recent) > 0 }, Items: w.recentItems},
		{Label: lang.L("Save"), Menu: FileMenu, Group: 3, Keys: keys(ctrl, fyne.KeyS), Icon: fynetheme.DocumentSaveIcon(), Toolbar: 13, Enabled: w.when(), Run: func() { w.Editor().Save(nil) }},
		{Label: lang.L("Save as…"), Menu: FileMenu, Group: 3, Keys: keys(ctrl|shift, fyne.KeyS), Enabled: w.when(), Run: func() { w.Editor().saveAs(nil) }},
		{Label: lang.L("Save to URL…"), Menu: FileMenu, Group: 3, Enabled: w.when(), Run: w.editing((*Editor).saveToURL)},
		{Label: lang.L("Save all"), Menu: FileMenu, Group: 3, Enabled: func() bool { return len(w.dirty()) > 0 }, Run: w.saveAll},
		{Label: lang.L("Reload"), Menu: FileMenu, Group: 8, Enabled: w.when(func(e *Editor) bool { return e.Doc.Filename() != "" }), Run: w.editing((*Editor).reload)},
		{Label: lang.L("Close"), Menu: FileMenu, Group: 8, Keys: keys(ctrl, fyne.KeyW, Key{ctrl, fyne.KeyF4}), Run: func() { w.closeTabs([]*Tab{w.current}) }},
		{Label: lang.L("Close all"), Menu: FileMenu, Group: 8, Keys: keys(ctrl|shift, fyne.KeyW), Run: func() { w.closeTabs(w.tabs) }},
		{Label: lang.L("Quit"), Menu: FileMenu, Group: 1000, Keys: keys(ctrl, fyne.KeyQ), Run: w.quit},
	}
}

func (w *Window) create(kind graph.Kind) {
	stem := lang.L("Transformation")
	if kind == graph.Job {
		stem = lang.L("Job")
	}
	for n := 1; ; n++ {
		if name := stem + " " + strconv.Itoa(n); !slices.ContainsFunc(w.Editors(), func(e *Editor) bool { return e.Doc.Name() == name }) {
			e := w.Edit(catalog.New(kind, name))
			e.Canvas.Select(graph.Selection{Nodes: e.Doc.Nodes()}) // a job's start, which the first entry then follows
			w.sidebar.show(designPage)
			return
		}
	}
}

// folder is where a file picker starts.
func (w *Window) folder() string {
	names := w.state.Recent
	if e := w.Editor(); e != nil {
		names = append([]string{e.Doc.Filename()}, names...)
	}
	for _, name := range names {
		if filepath.IsAbs(name) {
			return filepath.Dir(name)
		}
	}
	return w.state.Project
}

func (w *Window) pickAndOpen() {
	extensions := []string{graph.Transformation.Extension(), graph.Job.Extension(), ".xml"}
	widgets.PickFile(w.Canvas(), widgets.PickOptions{Title: lang.L("Open"), Start: w.folder(), Extensions: extensions}, func(path string) { w.Open(path, nil) })
}

func (w *Window) openURL() {
	widgets.AskText(w.Canvas(), lang.L("Open URL"), "", func(url string) error { w.Open(url, nil); return nil })
}

func (w *Window) recentItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, name := range w.state.Recent {
		items = append(items, fyne.NewMenuItem(name, func() { w.Open(name, nil) }))
	}
	return items
}

// Open shows the document at a path or URL, and then calls opened, which may be nil.
func (w *Window) Open(filename string, opened func(*Editor)) {
	if w.needsLogin(filename) {
		w.connect(func() { w.Open(filename, opened) })
		return
	}
	read := w.reader()
	w.Background(func(context.Context) (func(), error) {
		doc, version, err := read(filename)
		if err != nil {
			return nil, err
		}
		return func() {
			if e := w.showFile(doc, version); opened != nil {
				opened(e)
			}
		}, nil
	})
}

// showFile goes to the file's tab when it has one.
func (w *Window) showFile(doc *graph.Document, version workspace.Version) *Editor {
	w.state.Remember(doc.Filename())
	e := w.editorOf(doc.Filename())
	if e == nil {
		e = w.Edit(doc)
		e.file.version = version
	} else {
		w.Select(e.tab)
	}
	return e
}

// Save writes the document, asking for a name if it has none, and then calls saved, which may be nil.
func (e *Editor) Save(saved func()) {
	switch {
	case e.Doc.Filename() == "":
		e.saveAs(saved)
	case e.Window.needsLogin(e.Doc.Filename()):
		e.Window.connect(func() { e.Save(saved) })
	case e.hasRevisions():
		e.saveRevision(saved)
	default:
		e.store(e.Doc.Filename(), true, saved)
	}
}

func (e *Editor) saveAs(saved func()) {
	if e.mayStore() && (e.Doc.Filename() == "" || e.isStored()) {
		e.saveInRepository(saved)
	} else {
		e.pickFile(func(path string) { e.storeAs(path, saved) })
	}
}

func (e *Editor) pickFile(picked func(path string)) {
	extension := e.Doc.Kind().Extension()
	start := e.Doc.Filename()
	if !filepath.IsAbs(start) {
		start = filepath.Join(e.Window.folder(), e.Doc.Name()+extension)
	}
	options := widgets.PickOptions{Title: lang.L("Save as"), Mode: widgets.PickToSave, Start: start, Extensions: []string{extension}}
	widgets.PickFile(e.Window.Canvas(), options, picked)
}

func (e *Editor) saveToURL() {
	widgets.AskText(e.Window.Canvas(), lang.L("Save to URL"), e.Doc.Filename(), func(url string) error {
		e.Window.Background(func(context.Context) (func(), error) {
			if version, err := workspace.Current(url); err != nil || version == "" {
				return func() { e.storeAs(url, nil) }, nil // storing reports what is wrong
			}
			return func() {
				widgets.Ask(e.Window.Canvas(), lang.L("Save to URL"), lang.L("The file exists. Replace it?"),
					widgets.Answer{Label: lang.L("Replace"), Action: func() { e.storeAs(url, nil) }})
			}, nil
		})
		return nil
	})
}

// isFree says so when another tab has the file.
func (e *Editor) isFree(filename string) bool {
	if other := e.Window.editorOf(filename); other != nil && other != e {
		e.Window.Fail(errors.New(lang.L("{{.Name}} is open in another tab. Close that one first.", named(filepath.Base(filename)))))
		return false
	}
	return true
}

// storeAs names the document after its new file, as Spoon does.
func (e *Editor) storeAs(filename string, saved func()) {
	if !e.isFree(filename) {
		return
	}
	if filename != e.Doc.Filename() {
		e.Doc.SetSetting("name", strings.TrimSuffix(filepath.Base(filename), filepath.Ext(filename)))
	}
	e.store(filename, false, saved)
}

// store writes in the background, one save after the other. With care, it asks before it overwrites another program's change.
func (e *Editor) store(filename string, careful bool, saved func()) {
	if e.file.saving {
		e.file.next = func() { e.store(filename, careful, saved) }
		return
	}
	data, stored, err := e.Doc.PrepareSave()
	if err != nil {
		e.Window.Fail(err)
		return
	}
	var over workspace.Version
	if e.file.saving = true; careful && filename == e.Doc.Filename() {
		over = e.file.version
	}
	r, comment := e.Window.repository, e.file.comment
	e.Window.working.Add(1)
	e.Window.Background(func(context.Context) (func(), error) {
		defer e.Window.working.Done()
		name, version, err := write(r, filename, data, over, careful, comment)
		return func() {
			next := e.file.next
			e.file.saving, e.file.next = false, nil
			switch conflict, refused := errors.AsType[*repository.ConflictError](err); {
			case refused:
				e.askToReplace(conflict, filename, saved)
			case errors.Is(err, workspace.ErrChanged):
				e.askToOverwrite(saved)
			case err != nil:
				e.Window.Fail(err)
			default:
				e.file.version, e.file.comment, e.file.gone, e.file.warned = version, "", false, false
				e.Window.state.Remember(name)
				stored(name)
				e.saved(saved, next)
			}
		}, nil
	})
}

func (e *Editor) saved(then ...func()) {
	e.fileBanner.hide()
	e.Window.Notify(lang.L("Saved {{.Name}}", named(e.Doc.Filename())))
	e.Window.sidebar.project.refresh()
	for _, next := range then {
		if next != nil {
			next()
		}
	}
}

func (e *Editor) askToOverwrite(saved func()) {
	widgets.Ask(e.Window.Canvas(), lang.L("Save"), lang.L("Another program has changed {{.Name}} since it was opened here.", named(filepath.Base(e.Doc.Filename()))),
		widgets.Answer{Label: lang.L("Save as…"), Action: func() { e.saveAs(saved) }},
		widgets.Answer{Label: lang.L("Overwrite"), Action: func() { e.store(e.Doc.Filename(), false, saved) }})
}

func (w *Window) dirty() []*Editor {
	return slices.DeleteFunc(w.Editors(), func(e *Editor) bool { return !e.unsaved() })
}

func (w *Window) saveAll() {
	if dirty := w.dirty(); len(dirty) > 0 {
		if dirty[0].Doc.Filename() == "" {
			w.Select(dirty[0].tab)
		}
		dirty[0].Save(w.saveAll)
	}
}

// settle asks about the unsaved work and the run of each tab in turn, and calls each for those that may go, then done.
// Cancelling a question ends it.
func (w *Window) settle(tabs []*Tab, each func(*Tab), done func()) {
	if len(tabs) == 0 {
		done()
		return
	}
	e, next := tabs[0].editor, func() { each(tabs[0]); w.settle(tabs[1:], each, done) }
	if e == nil || !e.unsaved() && !e.running() {
		next()
		return
	}
	w.Select(e.tab)
	askToSave := func() {
		if !e.unsaved() {
			next()
			return
		}
		widgets.Ask(w.Canvas(), lang.L("Unsaved changes"), lang.L("Save the changes to {{.Name}}?", named(e.Doc.Name())),
			widgets.Answer{Label: lang.L("Save"), Action: func() { e.Save(next) }}, widgets.Answer{Label: lang.L("Don't save"), Action: next})
	}
	if !e.running() {
		askToSave()
		return
	}
	answers := []widgets.Answer{{Label: lang.L("Stop and close"), Action: askToSave}}
	if e.onCluster() {
		answers = append(answers, widgets.Answer{Label: lang.L("Leave the run to the cluster"), Action: func() { e.leaveRun(); askToSave() }})
	}
	widgets.Ask(w.Canvas(), lang.L("Still running"), lang.L("{{.Name}} is still running. Closing it stops the run.", named(e.Doc.Name())), answers...)
}

func (w *Window) closeTabs(tabs []*Tab) { w.settle(slices.Clone(tabs), w.remove, func() {}) }

func (w *Window) quit() {
	if widgets.TopDialog(w.Canvas()) != nil {
		w.Notify(lang.L("Close the dialog first."))
		return
	}
	w.settle(slices.Clone(w.tabs), func(*Tab) {}, func() {
		w.keeper.settled = true
		w.noteState()
		w.Close()
	})
}
