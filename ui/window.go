// Package ui is the designer's window: its tabs, menus, side bar, and the editor of a transformation or job.
// Everything here runs on the UI goroutine, and hands what waits to Window.Background.
package ui

import (
	"context"
	"errors"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/engine/execution"
	"spoon/engine/step"
	"spoon/engine/vars"
	"spoon/repository"
	"spoon/ui/language"
	"spoon/ui/theme"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

// Window is the designer.
type Window struct {
	fyne.Window
	// Repository, when set, is asked for the documents that others refer to.
	Repository execution.Repository
	repository *repository.Repository // the one that the user has connected to, or nil

	ctx     context.Context // ends when the window closes
	cancel  context.CancelFunc
	working sync.WaitGroup // what must end before the program does

	sharedSaved chan struct{} // closed when the changes made so far are in shared.xml

	state     workspace.State
	keeper    keeper
	system    map[string]string // the variables of the system and kettle.properties
	variables map[string]string // those set for this sitting

	copied     copied
	toldOfHops bool // that a click does not disable them

	tabs     []*Tab
	current  *Tab
	strip    *widgets.TabStrip
	page     *fyne.Container
	dock     *widgets.Dock
	sidebar  *sidebar
	status   *statusBar
	commands *commandSet
}

// Tab is a page of the window: an editor, or anything else.
type Tab struct {
	Title    string
	Icon     fyne.Resource
	Content  fyne.CanvasObject
	OnClosed func()
	editor   *Editor
	awaits   string // the file that is being read for it
	unread   string // what is remembered of it until that is read
}

// New fills a window that is not shown yet, and opens the files and folders named or, without any, those of last time.
// Call Shutdown when the window has closed.
func New(window fyne.Window, names ...string) *Window {
	w := &Window{Window: window, variables: map[string]string{}, page: container.NewStack(), strip: widgets.NewTabStrip()}
	w.ctx, w.cancel = context.WithCancel(context.Background())
	w.sharedSaved = make(chan struct{})
	close(w.sharedSaved)
	w.state, _ = workspace.Load() // a damaged state starts afresh
	languageErr := language.Use(w.state.Language)
	var variablesErr error
	w.system, variablesErr = systemVariables()
	w.setTheme(w.state.Theme)

	w.strip.OnSelect = func(i int) { w.Select(w.tabs[i]) }
	w.strip.OnClose = func(i int) { w.closeTabs(w.tabs[i : i+1]) }
	w.strip.Menu = w.tabMenu
	w.sidebar, w.status, w.commands = newSidebar(w), newStatusBar(w), newCommandSet(w)
	w.dock = widgets.NewDock(widgets.Flush(widgets.Border(nil, nil, nil, w.tabList(), w.strip), nil, w.page), w.sidebar.view, false, &w.state.Sidebar)
	w.SetPadded(false)
	w.SetIcon(theme.AppIcon())
	w.SetContent(widgets.WithTips(widgets.Flush(w.commands.toolbar(), w.status.view, w.dock.View)))
	w.Resize(fyne.NewSize(w.state.Width, w.state.Height))
	w.SetCloseIntercept(w.quit)
	w.SetOnDropped(w.dropped)

	w.restore(names)
	w.Fail(errors.Join(languageErr, variablesErr))
	return w
}

func systemVariables() (map[string]string, error) {
	space, err := vars.System()
	if err != nil {
		return nil, err
	}
	return space.All(), nil
}

// Background does work off the UI goroutine. Back on it, it calls the function that work returned, if any, and shows the error.
func (w *Window) Background(work func(context.Context) (then func(), err error)) {
	go func() {
		var then func()
		err := step.Guard(func() (err error) { then, err = work(w.ctx); return err })
		w.do(func() {
			if then != nil {
				then()
			}
			w.Fail(err)
		})
	}()
}

// do hands f to the UI goroutine, unless the window has closed.
func (w *Window) do(f func()) {
	if w.ctx.Err() == nil {
		fyne.Do(func() {
			if w.ctx.Err() == nil {
				f()
			}
		})
	}
}

// Fail shows an error, unless it is nil.
func (w *Window) Fail(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		widgets.ShowError(w.Canvas(), err)
	}
}

// Add opens a tab and shows it.
func (w *Window) Add(tab *Tab) {
	w.tabs = append(w.tabs, tab)
	w.Select(tab)
}

// Select shows a tab.
func (w *Window) Select(tab *Tab) {
	w.current = tab
	widgets.Swap(w.page, tab.Content)
	if w.Canvas().Overlays().Top() == nil {
		w.Canvas().Unfocus()
	}
	if e := tab.editor; e != nil {
		e.shown()
	}
	w.sidebar.update()
	w.Update()
}

// Editor is that of the tab in front, or nil.
func (w *Window) Editor() *Editor {
	if w.current == nil {
		return nil
	}
	return w.current.editor
}

// Editors are those of all the open documents.
func (w *Window) Editors() []*Editor {
	var editors []*Editor
	for _, tab := range w.tabs {
		if tab.editor != nil {
			editors = append(editors, tab.editor)
		}
	}
	return editors
}

// editorsFrom puts one editor, which may be nil, before the others.
func (w *Window) editorsFrom(first *Editor) []*Editor {
	if first == nil {
		return w.Editors()
	}
	return append([]*Editor{first}, slices.DeleteFunc(w.Editors(), func(e *Editor) bool { return e == first })...)
}

func (w *Window) editorOf(filename string) *Editor {
	for _, e := range w.Editors() {
		if filename != "" && e.Doc.Filename() == filename {
			return e
		}
	}
	return nil
}

// remove closes a tab without asking.
func (w *Window) remove(tab *Tab) {
	at := slices.Index(w.tabs, tab)
	if at < 0 {
		return
	}
	if w.tabs = slices.Delete(slices.Clone(w.tabs), at, at+1); tab.OnClosed != nil {
		tab.OnClosed()
	}
	switch {
	case len(w.tabs) == 0:
		w.showWelcome()
	case tab == w.current:
		w.Select(w.tabs[min(at, len(w.tabs)-1)])
	default:
		w.Update()
	}
}

func (w *Window) cycle(by int) {
	w.Select(w.tabs[(slices.Index(w.tabs, w.current)+by+len(w.tabs))%len(w.tabs)])
}

// tabList is the button that lists the tabs by their full titles, which a crowded strip cuts short.
func (w *Window) tabList() fyne.CanvasObject {
	var button *widgets.Button
	button = widgets.NewIconButton(fynetheme.MenuDropDownIcon(), lang.L("List the tabs"), func() {
		items := mapped(w.tabs, func(tab *Tab) *fyne.MenuItem {
			return &fyne.MenuItem{Label: tab.heading().Title, Checked: tab == w.current, Action: func() { w.Select(tab) }}
		})
		widgets.ShowMenu(w.Canvas(), fyne.CurrentApp().Driver().AbsolutePositionForObject(button).AddXY(0, button.Size().Height), items)
	})
	return widgets.Flush(nil, widgets.NewRule(), button)
}

func (tab *Tab) heading() widgets.Tab {
	if tab.editor != nil {
		return tab.editor.heading()
	}
	return widgets.Tab{Title: tab.Title, Icon: tab.Icon}
}

func (w *Window) tabMenu(i int) []*fyne.MenuItem {
	tab := w.tabs[i]
	items := []*fyne.MenuItem{
		fyne.NewMenuItem(lang.L("Close"), func() { w.closeTabs([]*Tab{tab}) }),
		fyne.NewMenuItem(lang.L("Close others"), func() { w.closeTabs(slices.Delete(slices.Clone(w.tabs), i, i+1)) }),
		fyne.NewMenuItem(lang.L("Close all"), func() { w.closeTabs(w.tabs) }),
	}
	if e := tab.editor; e != nil && e.Doc.Filename() != "" {
		items = append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem(lang.L("Copy the path"), func() { setClipboard(e.Doc.Filename()) }))
	}
	return items
}

// Update brings the title, the tabs, the status bar and the commands' states up to date.
func (w *Window) Update() {
	w.strip.SetTabs(mapped(w.tabs, (*Tab).heading), slices.Index(w.tabs, w.current))
	title := "Spoon"
	if e := w.Editor(); e != nil {
		title = e.Doc.Name() + " - Spoon"
	}
	if w.repository != nil {
		title += " [" + w.repository.Definition().Name + "]"
	}
	if title != w.Title() {
		w.SetTitle(title)
	}
	w.status.update()
	w.commands.update()
}

func (w *Window) setTheme(mode theme.Mode) {
	w.state.Theme = mode
	if settings := fyne.CurrentApp().Settings(); settings.Theme() != theme.New(mode) {
		settings.SetTheme(theme.New(mode))
	}
}

func setClipboard(text string) { fyne.CurrentApp().Clipboard().SetContent(text) }

// named fills the {{.Name}} of a text for lang.L.
func named(name string) map[string]string { return map[string]string{"Name": name} }
