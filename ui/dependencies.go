package ui

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/engine/analysis"
	"spoon/engine/catalog"
	"spoon/graph"
	"spoon/repository"
	"spoon/ui/language"
	"spoon/ui/theme"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

// dependent is a document that uses a connection, or one that could not be read.
type dependent struct {
	title    string
	nodes    []*graph.Node
	settings bool
	kind     graph.Kind
	err      error
	open     func(then func(*Editor))
}

// showUsers lists what names a connection: in the open documents as they stand, and in the repository or else the project folder.
func (e *Editor) showUsers(connection string) {
	w, list := e.Window, widgets.NewOutline()
	var found []dependent
	look := func(title string, doc *graph.Document, open func(func(*Editor))) {
		if nodes, settings := analysis.ConnectionUsers(doc, connection); settings || nodes != nil {
			found = append(found, dependent{title: title, nodes: nodes, settings: settings, kind: doc.Kind(), open: open})
		}
	}
	opened := map[string]bool{}
	for _, other := range w.editorsFrom(e) {
		opened[other.Doc.Filename()] = true
		look(other.heading().Title, other.Doc, func(then func(*Editor)) {
			if other.ctx.Err() == nil {
				w.Select(other.tab)
				then(other)
			} else if other.Doc.Filename() != "" {
				w.Open(other.Doc.Filename(), then)
			}
		})
	}
	r, folder, read := w.repository, w.sidebar.project.folder(), w.reader()
	list.Placeholder = lang.L("Searching…")
	e.ShowPanel(lang.L("Dependencies"), list, nil)
	w.Background(func(context.Context) (func(), error) {
		all, complete, err := documentsIn(e.ctx, r, folder)
		for _, one := range slices.DeleteFunc(all, func(one listed) bool { return opened[one.filename] }) {
			if e.ctx.Err() != nil {
				return nil, nil
			}
			if doc, _, err := read(one.filename); err != nil {
				found = append(found, dependent{title: one.title, err: err})
			} else {
				look(one.title, doc, func(then func(*Editor)) { w.Open(one.filename, then) })
			}
		}
		return func() {
			if list.Placeholder = lang.L("Nothing uses {{.Name}}.", named(connection)); !complete {
				w.Notify(lang.L("The folder is too large to list in full."))
			}
			list.SetItems(mapped(found, dependent.item))
		}, err
	})
}

type listed struct{ title, filename string }

// documentsIn lists those of a repository or, when that is nil, of a folder, which may be blank.
func documentsIn(ctx context.Context, r *repository.Repository, folder string) (all []listed, complete bool, err error) {
	if r != nil {
		entries, err := r.Tree("/")
		for _, entry := range entries {
			if !entry.Folder {
				all = append(all, listed{entry.Path, r.Filename(entry.Path)})
			}
		}
		return all, true, err
	}
	if folder == "" {
		return nil, true, nil
	}
	paths, complete, err := workspace.Files(ctx, folder, func(name string) bool { _, is := workspace.KindOf(name); return is })
	return mapped(paths, func(path string) listed {
		below, _ := filepath.Rel(folder, path) // it is in the folder
		return listed{cmp.Or(below, path), path}
	}), complete, err
}

func (d dependent) item() *widgets.Item {
	if d.err != nil {
		return &widgets.Item{Label: d.title, Detail: language.Error(d.err), Icon: fynetheme.NewWarningThemedResource(fynetheme.WarningIcon())}
	}
	item := &widgets.Item{Label: d.title, Icon: iconOf(d.kind), Open: true, Children: mapped(d.nodes, func(node *graph.Node) *widgets.Item {
		return &widgets.Item{Label: node.Name(), Icon: theme.Icon(catalog.About(node).Icon), Activate: func() { d.open(func(e *Editor) { e.reveal(e.own(node)) }) }}
	})}
	if d.settings {
		item.Children = append(item.Children, &widgets.Item{Label: lang.L("Settings…"), Icon: fynetheme.SettingsIcon(), Activate: func() { d.open((*Editor).editSettings) }})
	}
	return item
}
