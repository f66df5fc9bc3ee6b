package repository

import (
	"context"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"

	"spoon/graph"
	"spoon/repository"
	"spoon/ui/panels"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

// browser shows a repository's folders beside the documents of one, or those of all that match a search.
type browser struct {
	view      fyne.CanvasObject
	folder    string
	tree      []repository.Entry
	folders   *widgets.Outline
	box       *widgets.Entry
	documents *panels.List[repository.Entry]
	menu      func(folder string) []*fyne.MenuItem // may be nil
}

func newBrowser(r *repository.Repository, folder string) *browser {
	b := &browser{folder: folder, folders: widgets.NewOutline()}
	columns := []panels.Column[repository.Entry]{
		panels.TextColumn(lang.L("Name"), 200, func(e repository.Entry) string {
			if b.box.Text != "" {
				return path.Join(path.Dir(e.Path), e.Name())
			}
			return e.Name()
		}),
		panels.TextColumn(lang.L("Type"), 0, func(e repository.Entry) string { return kindName(e.Kind) }),
		panels.TextColumn(lang.L("Saved"), 0, func(e repository.Entry) string { return when(e.Modified) }),
	}
	if r.KeepsHistory() {
		columns = append(columns, panels.TextColumn(lang.L("By"), 0, func(e repository.Entry) string { return e.User }),
			panels.TextColumn(lang.L("Revision"), 0, func(e repository.Entry) string { return strconv.Itoa(e.Revision) }))
	}
	b.documents = panels.NewList("", columns...)
	b.documents.Table.NoNumbers = true
	b.box = widgets.NewSearchBox(lang.L("Search all folders"), nil, func(string) { b.showDocuments() })
	width := float32(230)
	b.view = widgets.NewDock(widgets.Flush(widgets.Inset(4, 4, b.box), nil, b.documents.Table), b.folders, false, &width).View
	return b
}

func kindName(kind graph.Kind) string {
	if kind == graph.Job {
		return lang.L("Job")
	}
	return lang.L("Transformation")
}

func when(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format("2006/01/02 15:04:05")
}

// load reads the repository, and gives the function that shows it.
func (b *browser) load(r *repository.Repository) (func(), error) {
	tree, err := r.Tree("/")
	return func() { b.show(tree) }, err
}

func (b *browser) show(tree []repository.Entry) {
	b.tree = tree
	items := map[string]*widgets.Item{"/": b.item("/")}
	for _, e := range tree {
		if e.Folder {
			parent := items[path.Dir(e.Path)]
			items[e.Path] = b.item(e.Path)
			parent.Children = append(parent.Children, items[e.Path])
		}
	}
	for items[b.folder] == nil {
		b.folder = path.Dir(b.folder)
	}
	b.folders.SetItems([]*widgets.Item{items["/"]})
	b.folders.MoveTo(slices.Index(b.folders.Items(), items[b.folder]))
	b.showDocuments()
}

func (b *browser) item(folder string) *widgets.Item {
	open := func() {
		b.folder = folder
		b.box.Replace("")
		b.showDocuments()
	}
	item := &widgets.Item{Label: path.Base(folder), Icon: theme.Icon("files/folder"), Select: open, Activate: open}
	if item.Open = folder == "/" || strings.HasPrefix(b.folder+"/", folder+"/"); b.menu != nil {
		item.Menu = func() []*fyne.MenuItem { open(); return b.menu(folder) }
	}
	return item
}

func (b *browser) showDocuments() {
	query := strings.ToLower(b.box.Text)
	found := slices.DeleteFunc(slices.Clone(b.tree), func(e repository.Entry) bool {
		return e.Folder || query == "" && path.Dir(e.Path) != b.folder || !strings.Contains(strings.ToLower(e.Path), query)
	})
	if b.documents.Table.Placeholder = lang.L("This folder holds no jobs or transformations."); query != "" {
		b.documents.Table.Placeholder = lang.L("Nothing matches.")
	}
	b.documents.Show(nil)
	if b.documents.Show(found); query != "" && len(found) > 0 {
		b.documents.Table.Select(0, 0)
	}
}

// addFolder asks for a name, and makes that folder in the current one.
func (b *browser) addFolder(c fyne.Canvas, dialog *widgets.Dialog, r *repository.Repository) {
	widgets.AskText(c, lang.L("New folder in {{.Name}}", named(b.folder)), "", func(name string) error {
		if err := repository.CheckName(name); err != nil {
			return err
		}
		folder := path.Join(b.folder, name)
		dialog.Run("", func(context.Context) (func(), error) {
			if err := r.MakeFolder(folder); err != nil {
				return nil, err
			}
			show, err := b.load(r)
			return func() { b.folder = folder; show() }, err
		})
		return nil
	})
}

// AskPlace asks where in the repository to save a document, and for a comment where those are kept.
func AskPlace(c fyne.Canvas, r *repository.Repository, doc *graph.Document, chosen func(path, comment string)) *widgets.Dialog {
	start, inside := r.Path(doc.Filename())
	if !inside {
		start = repository.PathOf(doc.Setting("directory"), "new", doc.Kind())
	}
	b, name, comment := newBrowser(r, path.Dir(start)), widgets.NewEntry(doc.Name(), widgets.Assist{}), widgets.NewEntry("", widgets.Assist{})
	b.documents.OnSelect = func(e repository.Entry) {
		b.folder = path.Dir(e.Path)
		name.Replace(e.Name())
	}
	parts := []any{lang.L("Name"), name}
	if r.KeepsHistory() {
		parts = append(parts, lang.L("Comment"), comment)
	}
	var dialog *widgets.Dialog
	dialog = widgets.ShowDialog(c, widgets.DialogOptions{
		Title: lang.L("Save in {{.Name}}", named(r.Definition().Name)), Icon: icon("upload"), Size: fyne.NewSize(860, 540), Confirm: lang.L("Save"), Focus: name,
		Content: widgets.Border(nil, container.NewVBox(labelled(parts...)), nil, nil, b.view),
		Buttons: []fyne.CanvasObject{widgets.NewButton(lang.L("New folder…"), func() { b.addFolder(c, dialog, r) })},
		OnConfirm: func() error {
			if repository.CheckName(name.Text) != nil {
				return errors.New(lang.L("Give it a name without slashes."))
			}
			chosen(repository.PathOf(b.folder, strings.TrimSpace(name.Text), doc.Kind()), comment.Text)
			return nil
		},
	})
	name.SelectAll()
	dialog.Run("", func(context.Context) (func(), error) { return b.load(r) })
	return dialog
}
