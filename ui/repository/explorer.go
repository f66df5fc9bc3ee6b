package repository

import (
	"context"
	"errors"
	"path"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"

	"spoon/engine/database"
	"spoon/engine/sharing"
	"spoon/graph"
	"spoon/repository"
	databases "spoon/ui/database"
	"spoon/ui/panels"
	"spoon/ui/widgets"
)

// Tools opens the dialogs of a connected repository.
type Tools struct {
	Canvas     fyne.Canvas
	Repository *repository.Repository
	// Databases is for the shared connections. Its document is a blank one.
	Databases *databases.Tools

	Open     func(path string)
	OpenCopy func(*graph.Document) // of an old revision
	Replaced func(paths ...string) // documents were restored or imported
	Moved    func(from, to string) // a document or folder was
}

// page is one of the explorer's. load runs off the UI goroutine, and gives the function that shows what it read.
type page struct {
	title string
	view  fyne.CanvasObject
	load  func() (func(), error)
}

type explorer struct {
	*Tools
	window  *widgets.Dialog
	browser *browser
	refresh func()
}

func (x *explorer) dialog() *widgets.Dialog { return x.window }

// Explore opens the explorer at a folder.
func (t *Tools) Explore(folder string) *widgets.Dialog {
	x := &explorer{Tools: t, browser: newBrowser(t.Repository, folder)}
	all := []page{x.documentsPage(), x.connectionsPage()}
	if t.Repository.KeepsHistory() {
		all = append(all, x.runsPage(), x.deletedPage(), x.usersPage())
	}
	var titles []string
	var views []fyne.CanvasObject
	for _, p := range all {
		titles, views = append(titles, p.title), append(views, p.view)
	}
	pages := widgets.NewPages(titles, views...)
	x.refresh = func() {
		load := all[pages.Current].load
		x.window.Run("", func(context.Context) (func(), error) { return load() })
	}
	pages.OnShown = func() { x.window.SetError(nil); x.refresh() }
	x.window = widgets.ShowDialog(t.Canvas, widgets.DialogOptions{
		Title: lang.L("Repository explorer: {{.Name}}", named(t.Repository.Definition().Name)), Icon: icon("folder-list"),
		Content: pages.View, Size: fyne.NewSize(940, 600), Focus: x.browser.box,
		OnConfirm: func() error {
			e, ok := x.browser.documents.Current()
			if !ok || pages.Current > 0 {
				return errors.New(lang.L("Choose a job or transformation first."))
			}
			t.Open(e.Path)
			return nil
		},
		Confirm: lang.L("Open"),
	})
	x.refresh()
	return x.window
}

// change does something to the repository, calls then, which may be nil, and shows the page anew.
func (x *explorer) change(do func() error, then func()) {
	x.window.SetError(nil)
	x.window.Run("", func(context.Context) (func(), error) {
		if err := do(); err != nil {
			return nil, err
		}
		return func() {
			if x.refresh(); then != nil {
				then()
			}
		}, nil
	})
}

func (x *explorer) confirm(question string, remove func() error) {
	widgets.Ask(x.Canvas, lang.L("Delete"), question, widgets.Answer{Label: lang.L("Delete"), Action: func() { x.change(remove, nil) }})
}

// onCurrent makes a button that acts on the line with the cursor.
func onCurrent[T any](dialog func() *widgets.Dialog, label string, list *panels.List[T], do func(T)) *widgets.Button {
	return widgets.NewButton(label, func() {
		if item, ok := list.Current(); ok {
			dialog().SetError(nil)
			do(item)
		} else {
			dialog().SetError(errors.New(lang.L("Choose a line first.")))
		}
	})
}

func disableIf(disabled bool, buttons ...*widgets.Button) {
	for _, button := range buttons {
		if disabled {
			button.Disable()
		}
	}
}

func withButtons(view fyne.CanvasObject, buttons ...fyne.CanvasObject) fyne.CanvasObject {
	if len(buttons) == 0 {
		return view
	}
	return widgets.Flush(widgets.Inset(6, 0, container.NewHBox(buttons...)), nil, view)
}

func listPage[T any](title string, list *panels.List[T], read func() ([]T, error), buttons ...fyne.CanvasObject) page {
	list.Table.NoNumbers = true
	return page{title, withButtons(list.Table, buttons...), func() (func(), error) {
		items, err := read()
		return func() { list.Show(nil); list.Show(items) }, err
	}}
}

func (x *explorer) documentsPage() page {
	r, b := x.Repository, x.browser
	b.documents.OnOpen = func(repository.Entry) { x.window.Confirm() }
	b.menu = func(folder string) []*fyne.MenuItem {
		items := []*fyne.MenuItem{
			fyne.NewMenuItem(lang.L("New folder…"), func() { b.addFolder(x.Canvas, x.window, r) }),
			fyne.NewMenuItem(lang.L("Rename or move…"), func() { x.move(repository.Entry{Path: folder, Folder: true}) }),
			fyne.NewMenuItem(lang.L("Delete"), func() { x.change(func() error { return r.Delete(folder) }, nil) }),
		}
		for i, item := range items {
			item.Disabled = r.ReadOnly() || i > 0 && folder == "/"
		}
		return items
	}
	folder := widgets.NewButton(lang.L("New folder…"), func() { b.addFolder(x.Canvas, x.window, r) })
	move := onCurrent(x.dialog, lang.L("Rename or move…"), b.documents, x.move)
	remove := onCurrent(x.dialog, lang.L("Delete"), b.documents, func(e repository.Entry) {
		x.confirm(lang.L("Delete {{.Name}}?", named(e.Path)), func() error { return r.Delete(e.Path) })
	})
	revisions := onCurrent(x.dialog, lang.L("Revisions…"), b.documents, func(e repository.Entry) { x.revisions(e.Path, x.refresh, x.window.Close) })
	bring := widgets.NewButton(lang.L("Import…"), x.pickImport)
	disableIf(r.ReadOnly(), folder, move, remove, bring)
	disableIf(!r.KeepsHistory(), revisions)
	view := withButtons(b.view, folder, move, remove, revisions, bring, widgets.NewButton(lang.L("Export…"), x.export))
	return page{lang.L("Documents"), view, func() (func(), error) { return b.load(r) }}
}

func (x *explorer) move(e repository.Entry) {
	widgets.AskText(x.Canvas, lang.L("New name or path"), path.Join(path.Dir(e.Path), e.Name()), func(typed string) error {
		if err := repository.CheckName(path.Base(typed)); err != nil {
			return err
		} else if !path.IsAbs(typed) {
			typed = path.Join(path.Dir(e.Path), typed)
		}
		to := repository.Clean(typed)
		if !e.Folder {
			to = repository.PathOf("/", typed, e.Kind)
		}
		x.change(func() error { return x.Repository.Move(e.Path, to) }, func() {
			if x.browser.folder = to; !e.Folder {
				x.browser.folder = path.Dir(to)
			}
			x.Moved(e.Path, to)
		})
		return nil
	})
}

func (x *explorer) connectionsPage() page {
	tools := *x.Databases
	tools.OnShared = func() { x.refresh(); x.Databases.OnShared() }
	text := func(title string, of func(*database.Connection) string) panels.Column[sharing.Stored] {
		return panels.TextColumn(title, 0, func(s sharing.Stored) string { return of(database.ReadConnection(s.Element)) })
	}
	list := panels.NewList(lang.L("No connection is shared yet."),
		text(lang.L("Name"), func(c *database.Connection) string { return c.Name }),
		text(lang.L("Type"), func(c *database.Connection) string { return c.Type }),
		text(lang.L("Host name"), func(c *database.Connection) string { return c.Server }),
		text(lang.L("Database name"), func(c *database.Connection) string { return c.Database }))
	list.OnOpen = func(s sharing.Stored) { tools.Edit(s.Name(), nil) }
	add := widgets.NewButton(lang.L("Add…"), func() { tools.Add(sharing.InLibrary, database.NewConnection("").Element(), nil) })
	remove := onCurrent(x.dialog, lang.L("Delete"), list, tools.Delete)
	disableIf(x.Repository.ReadOnly(), add, remove)
	return listPage(lang.L("Connections"), list, func() (all []sharing.Stored, err error) {
		elements, err := x.Repository.Connections()
		for _, el := range elements {
			all = append(all, sharing.Stored{Element: el, Origin: sharing.InLibrary})
		}
		return all, err
	}, add, onCurrent(x.dialog, lang.L("Edit…"), list, list.OnOpen),
		onCurrent(x.dialog, lang.L("Explore…"), list, func(s sharing.Stored) { tools.Explore(s.Name()) }), remove)
}
