package ui

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/engine/analysis"
	"spoon/engine/catalog"
	"spoon/ui/language"
	"spoon/ui/theme"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

// project is the side bar's tree of a folder's documents and data files.
type project struct {
	w      *Window
	list   *widgets.Outline
	root   string
	paths  []string
	query  string
	cancel context.CancelFunc // of the search under way
}

func (w *Window) pickProject() {
	widgets.PickFile(w.Canvas(), widgets.PickOptions{Title: lang.L("Open folder"), Mode: widgets.PickFolder, Start: w.folder()}, w.sidebar.project.open)
}

func (p *project) open(folder string) {
	if full, err := filepath.Abs(folder); err == nil {
		p.w.state.Project = full
		p.w.sidebar.show(projectPage)
	}
}

// folder is that of the document in front, until one is chosen.
func (p *project) folder() string { return cmp.Or(p.w.state.Project, p.w.folder()) }

// refresh reads the folder again if it is in view.
func (p *project) refresh() {
	root := p.folder()
	if p.w.sidebar == nil || p.w.sidebar.page != projectPage || root == "" {
		return
	}
	p.w.Background(func(ctx context.Context) (func(), error) {
		paths, all, err := workspace.Files(ctx, root, func(name string) bool {
			_, isDocument := workspace.KindOf(name)
			return isDocument || catalog.IsData(name)
		})
		return func() {
			if err != nil {
				p.w.Notify(language.Error(err))
			} else if !all {
				p.w.Notify(lang.L("The folder is too large to list in full."))
			}
			p.root, p.paths = root, paths
			p.search(p.query)
		}, nil
	})
}

func (p *project) search(query string) {
	if p.cancel != nil {
		p.cancel()
	}
	if p.query = query; query == "" || p.root == "" {
		p.list.SetItems(p.tree())
		return
	}
	ctx, cancel := context.WithCancel(p.w.ctx)
	paths := p.paths
	p.cancel, p.list.Placeholder = cancel, lang.L("Searching…")
	p.w.Background(func(context.Context) (func(), error) {
		select {
		case <-ctx.Done():
		case <-time.After(150 * time.Millisecond): // for the next key
		}
		found := workspace.Search(ctx, paths, query)
		return func() {
			if ctx.Err() == nil {
				p.list.Placeholder = lang.L("Nothing matches.")
				p.list.SetItems(mapped(found, p.foundItem))
			}
		}, nil
	})
}

func (p *project) foundItem(found workspace.Found) *widgets.Item {
	item := p.fileItem(found.Path)
	item.Open, item.Children = true, mapped(found.Hits, func(hit analysis.Hit) *widgets.Item {
		return hitItem(hit, func() { p.w.Open(found.Path, func(e *Editor) { e.reveal(e.own(hit.Node)) }) })
	})
	return item
}

func (p *project) tree() []*widgets.Item {
	choose := &widgets.Item{Label: lang.L("Open folder…"), Icon: fynetheme.FolderOpenIcon(), Select: p.w.pickProject}
	if p.root == "" {
		return []*widgets.Item{choose}
	}
	top := &widgets.Item{Label: filepath.Base(p.root), Tip: p.root, Icon: fynetheme.FolderIcon(), Open: true, Menu: func() []*fyne.MenuItem {
		return []*fyne.MenuItem{fyne.NewMenuItem(lang.L("Refresh"), p.refresh), fyne.NewMenuItem(choose.Label, choose.Select)}
	}}
	folders := map[string]*widgets.Item{filepath.Clean(p.root): top}
	var folder func(path string) *widgets.Item
	folder = func(path string) *widgets.Item {
		if folders[path] == nil {
			folders[path] = &widgets.Item{Label: filepath.Base(path), Icon: fynetheme.FolderIcon()}
			parent := folder(filepath.Dir(path))
			parent.Children = append(parent.Children, folders[path])
		}
		return folders[path]
	}
	for _, path := range p.paths {
		parent := folder(filepath.Dir(path))
		parent.Children = append(parent.Children, p.fileItem(path))
	}
	for _, item := range folders {
		slices.SortStableFunc(item.Children, func(a, b *widgets.Item) int {
			return cmp.Or(cmp.Compare(min(len(b.Children), 1), min(len(a.Children), 1)), cmp.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label)))
		})
	}
	return []*widgets.Item{top}
}

func (p *project) fileItem(path string) *widgets.Item {
	item := &widgets.Item{Label: filepath.Base(path), Tip: path, Activate: func() { p.w.take(path, nil) }}
	if kind, isDocument := workspace.KindOf(path); isDocument {
		item.Icon = iconOf(kind)
		return item
	}
	const icon = "utility/file-text"
	item.Icon, item.Drag = theme.Icon(icon), func(at fyne.Position, dropped bool) {
		if e := p.w.Editor(); e != nil && e.isTrans() && e.Canvas.DragOver(at, icon) && dropped {
			p.w.take(path, &at)
		}
	}
	return item
}
