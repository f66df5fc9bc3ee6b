package ui

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/host"
	"spoon/ui/language"
	"spoon/ui/theme"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

// restore gives each name a tab at once and reads them all side by side, so that a slow disk or server holds up only its own tab.
func (w *Window) restore(names []string) {
	given := len(names) > 0
	if !given {
		names = w.state.Tabs
	}
	recovered := w.recoverDrafts()
	var front *Tab
	for _, name := range names {
		kind, _ := workspace.KindOf(name)
		tab := &Tab{Title: filepath.Base(name), Icon: iconOf(kind), Content: container.NewCenter(widgets.NewCaption(lang.L("Opening…"), theme.Muted)), awaits: name}
		if !given || !isURL(name) { // one from the command line may hold a password
			tab.unread = name
		}
		if w.tabs = append(w.tabs, tab); given || front == nil || name == w.state.Current {
			front = tab
		}
		w.Background(func(ctx context.Context) (func(), error) {
			then, err := w.readInto(tab, name)
			select {
			case <-recovered: // a file's unsaved work goes before the file
			case <-ctx.Done():
			}
			switch {
			case given:
				return then, err
			case err != nil && isURL(name) && !errors.Is(err, fs.ErrNotExist):
				return func() { w.offerRetry(tab, err) }, nil
			}
			return then, nil // a file that fails has gone since last time
		})
	}
	if front == nil {
		w.showWelcome()
	} else {
		w.Select(front)
	}
}

// readInto works off the UI goroutine, and gives the function that ends a tab's waiting.
func (w *Window) readInto(tab *Tab, name string) (func(), error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return func() { w.remove(tab); w.sidebar.project.open(name) }, nil
	}
	doc, version, err := workspace.Open(name)
	if err != nil {
		return func() { w.remove(tab) }, err
	}
	return func() {
		if !slices.Contains(w.tabs, tab) {
			return
		}
		w.state.Remember(doc.Filename())
		e := w.editorOf(doc.Filename())
		if e == nil {
			e = w.newEditor(doc)
			e.file.version = version
		}
		w.replace(tab, e.tab)
	}, nil
}

func isURL(name string) bool {
	_, stored := host.RepositoryPath(name)
	return !stored && strings.Contains(name, "://")
}

// offerRetry keeps the tab of a URL whose server is away, or wants the password that is stored nowhere.
func (w *Window) offerRetry(tab *Tab, cause error) {
	name := tab.unread
	if !slices.Contains(w.tabs, tab) || w.editorOf(name) != nil {
		w.remove(tab)
		return
	}
	why := &widget.Label{Text: language.Error(cause), Wrapping: fyne.TextWrapWord}
	password := widgets.NewEntry("", widgets.Assist{})
	retry := func() {
		typed := withPassword(name, password.Text)
		why.SetText(lang.L("Opening…"))
		w.Background(func(context.Context) (func(), error) {
			then, err := w.readInto(tab, typed)
			if err != nil {
				return func() { why.SetText(language.Error(err)) }, nil
			}
			return then, nil
		})
	}
	password.Password, password.PlaceHolder, password.OnSubmitted = true, lang.L("Password"), func(string) { retry() }
	password.Hidden = withPassword(name, "?") == name
	form := container.NewVBox(why, widgets.Border(nil, nil, nil, widgets.NewButton(lang.L("Open"), retry), password))
	tab.awaits = ""
	tab.Content = container.NewCenter(container.NewGridWrap(fyne.NewSize(560, 180), form))
	if w.current == tab {
		w.Select(tab)
	}
}

// withPassword leaves a URL that names no user as it is.
func withPassword(name, password string) string {
	scheme, rest, _ := strings.Cut(name, "://")
	authority, _, _ := strings.Cut(rest, "/")
	at := strings.LastIndexByte(authority, '@')
	if at < 0 || password == "" {
		return name
	}
	escaped := strings.ReplaceAll(url.QueryEscape(password), "+", "%20")
	return scheme + "://" + rest[:at] + ":" + escaped + rest[at:]
}

// restoreStored brings back, behind the tab in front, those that the repository had last time. They wait for the login.
func (w *Window) restoreStored() {
	r, names, read := w.repository, w.state.StoredTabs, w.reader()
	w.Background(func(context.Context) (func(), error) {
		for _, name := range names {
			doc, version, err := read(name)
			if err != nil {
				continue // it has gone since, or is another repository's
			}
			w.do(func() {
				if w.repository == r && w.editorOf(doc.Filename()) == nil {
					e := w.newEditor(doc)
					e.file.version, w.tabs = version, append(w.tabs, e.tab)
					w.Update()
				}
			})
		}
		return nil, nil
	})
}

// replace puts a tab, which may be open already, in the place of another.
func (w *Window) replace(old, fresh *Tab) {
	w.tabs = slices.DeleteFunc(slices.Clone(w.tabs), func(tab *Tab) bool { return tab == fresh })
	if w.tabs[slices.Index(w.tabs, old)] = fresh; old.OnClosed != nil {
		old.OnClosed()
	}
	if w.current == old {
		w.Select(fresh)
	} else {
		w.Update()
	}
}
