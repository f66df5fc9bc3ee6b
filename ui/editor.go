package ui

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"github.com/beevik/etree"

	"spoon/delegates"
	"spoon/engine/analysis"
	"spoon/engine/analysis/check"
	"spoon/engine/catalog"
	"spoon/engine/host"
	"spoon/engine/sharing"
	"spoon/engine/vars"
	"spoon/graph"
	"spoon/graph/scene"
	"spoon/ui/canvas"
	"spoon/ui/forms"
	"spoon/ui/panels"
	"spoon/ui/probe"
	"spoon/ui/theme"
	"spoon/ui/widgets"
	"spoon/ui/workspace"
)

// Editor is an open transformation or job.
type Editor struct {
	Window *Window
	Doc    *graph.Document
	Canvas *canvas.Graph

	ctx     context.Context // ends when the editor closes
	tab     *Tab
	results *results
	form    *forms.Form  // of the step or entry that was last opened
	menuAt  *graph.Point // where the context menu was, while its command runs

	file       fileState
	fileBanner banner
	revision   int // counts the changes
	settling   *time.Timer
	checks     int // counts those begun, of which only the last is shown
	learned    learned
	problems   []check.Problem
	verified   []*graph.Node // those whose problems are listed; nil for all

	connections, servers, shared []sharing.Stored          // as last found, for the View tree and the run options
	sharedCopies                 map[*etree.Element]string // the graph.SharedPart of the document's copy of each of shared, as last seen

	options      runOptions
	run          *run
	runBanner    banner
	breakpoints  map[*graph.Node]probe.Breakpoint
	debugEffects bool
	shownRows    shownRows
	shownStep    *graph.Node     // the step that sent them
	lastPreview  []panels.Sample // one for each step; it outlasts later runs
}

// Edit opens a document in a new tab.
func (w *Window) Edit(doc *graph.Document) *Editor {
	e := w.newEditor(doc)
	w.Add(e.tab)
	return e
}

func (w *Window) newEditor(doc *graph.Document) *Editor {
	e := &Editor{Window: w, Doc: doc, Canvas: canvas.New(doc, catalog.Look()), breakpoints: map[*graph.Node]probe.Breakpoint{}}
	e.file.draftID, e.fileBanner, e.runBanner = workspace.NewID(), newBanner(e), newBanner(e)
	doc.OnRetarget(analysis.Retarget)
	e.Canvas.OnOpen, e.Canvas.OnMenu, e.Canvas.OnSelect, e.Canvas.OnConnect = e.open, e.showMenu, e.selected, e.connect
	// Until it has been painted the canvas cannot find its window, and a fast typist gets there first.
	e.Canvas.OnKey = func(key *fyne.KeyEvent) { w.Canvas().OnTypedKey()(key) }
	e.Canvas.OnShortcut = w.commands.typedShortcut
	e.Canvas.OnAltClick = func(node *graph.Node) {
		if catalog.Traits(node).ErrorHop {
			e.editErrorHandling(node)
		}
	}
	e.Canvas.ClickToggles = func() bool { return w.state.ClickToggles }
	e.Canvas.OnDescribe, e.Canvas.OnCopied, e.Canvas.OnPasted = e.editDescription, e.noteCopy, e.pasteConnections
	e.Canvas.OnZoom = func(float32) { w.status.update() }
	e.Canvas.CanSplit = func(node *graph.Node) bool { return !catalog.Traits(node).NoInput }
	e.Canvas.AskToSplit, e.Canvas.Hint, e.Canvas.OnInject = e.askToSplit, e.hint, e.showInjection
	e.Canvas.Injectable = func(node *graph.Node) bool { return len(injectable(node)) > 0 }
	e.Canvas.ShowMinimap(!w.state.HideMinimap)
	e.results = newResults(e, e.Canvas)

	ctx, cancel := context.WithCancel(w.ctx)
	stop := doc.OnChange(e.changed)
	e.ctx, e.tab = ctx, &Tab{Content: widgets.Flush(e.fileBanner.view, nil, widgets.Flush(e.runBanner.view, nil, e.results.dock.View)), editor: e, OnClosed: func() {
		cancel()
		stop()
		e.Canvas.Close()
	}}
	return e
}

// shown is called when the editor's tab comes to the front.
func (e *Editor) shown() {
	e.results.dock.Arrange()
	e.Window.focusEditor()
	e.check()
}

func (e *Editor) heading() widgets.Tab {
	tab := widgets.Tab{Title: e.Doc.Name(), Tip: e.Doc.Filename(), Icon: iconOf(e.Doc.Kind()), Dirty: e.unsaved()}
	// A copied file keeps its document's name.
	if tab.Tip != "" && slices.ContainsFunc(e.Window.Editors(), func(other *Editor) bool { return other != e && other.Doc.Name() == tab.Title }) {
		tab.Title = filepath.Base(tab.Tip)
	}
	if e.running() {
		tab.Badge, tab.BadgeColor = "•", theme.Accent
	}
	return tab
}

func (e *Editor) changed() {
	e.revision++
	e.saveSharedEdits()
	e.Window.Update()
	if e.settling != nil {
		e.settling.Stop()
	}
	e.settling = time.AfterFunc(250*time.Millisecond, func() { e.do(e.settled) })
}

// settled does what need not follow each of several quick edits.
func (e *Editor) settled() {
	e.check()
	e.Window.sidebar.update()
}

// do hands f to the UI goroutine, unless the editor has closed.
func (e *Editor) do(f func()) {
	e.Window.do(func() {
		if e.ctx.Err() == nil {
			f()
		}
	})
}

// Background is Window.Background for work on a copy of the document as it is now. Closing the editor ends it.
func (e *Editor) Background(work func(ctx context.Context, scope *host.Scope) (then func(), err error)) {
	scope := e.scopeOf(e.Doc.Clone())
	e.Window.Background(func(context.Context) (func(), error) {
		then, err := work(e.ctx, scope)
		return func() {
			if then != nil && e.ctx.Err() == nil {
				then()
			}
		}, err
	})
}

// Scope is the variables and surroundings that the document would run with.
func (e *Editor) Scope() *host.Scope { return e.scopeOf(e.Doc) }

func (e *Editor) scopeOf(doc *graph.Document) *host.Scope {
	return delegates.ScopeIn(vars.New(maps.Clone(e.Window.system)), doc, e.configuration())
}

// own finds the node that one in a copy of the document stands for, or gives nil.
func (e *Editor) own(copied *graph.Node) *graph.Node {
	if copied == nil {
		return nil
	}
	return e.Doc.NodeCopy(copied.Name(), copied.Nr())
}

// Node is the one selected step or entry, or nil.
func (e *Editor) Node() *graph.Node { return only(e.Canvas.Selection().Nodes) }

func (e *Editor) hop() *graph.Hop   { return only(e.Canvas.Selection().Hops) }
func (e *Editor) note() *graph.Note { return only(e.Canvas.Selection().Notes) }

func only[T any](all []*T) *T {
	if len(all) != 1 {
		return nil
	}
	return all[0]
}

// reveal selects a node, if there is one, and scrolls to it.
func (e *Editor) reveal(node *graph.Node) {
	if node != nil {
		e.Canvas.Reveal(node)
	}
}

func (e *Editor) isTrans() bool  { return e.Doc.Kind() == graph.Transformation }
func (e *Editor) isJob() bool    { return e.Doc.Kind() == graph.Job }
func (e *Editor) hasNode() bool  { return e.Node() != nil }
func (e *Editor) hasNodes() bool { return len(e.Canvas.Selection().Nodes) > 0 }
func (e *Editor) hasHop() bool   { return e.hop() != nil }
func (e *Editor) hasNote() bool  { return e.note() != nil }

func (e *Editor) trans() *graph.TransMeta { return &graph.TransMeta{Document: e.Doc} }

func (e *Editor) selected() {
	if e.isTrans() {
		e.results.steps.Filter()
	}
	if e.hasHop() && !e.hasNodes() && !e.Window.state.ClickToggles && !e.Window.toldOfHops {
		e.Window.toldOfHops = true
		e.Window.Notify(lang.L("Ctrl+/ disables or enables the hop. Tools › Options lets a click do that."))
	}
	e.showSelectedRows()
	e.Window.Update()
}

func (e *Editor) open(t canvas.Target) {
	switch {
	case t.Node != nil && t.Part == scene.CopiesLabel:
		e.editCopies()
	case t.Node != nil && t.Part == scene.PartitionLabel:
		e.editPartitioning()
	case t.Node != nil:
		e.EditNode(t.Node)
	case t.Hop != nil && t.Hop.IsError():
		e.editErrorHandling(t.Hop.From())
	case t.Hop != nil:
		e.editHop(t.Hop)
	case t.Note != nil:
		e.editNote(t.Note)
	default:
		e.editSettings()
	}
}

func (e *Editor) showMenu(t canvas.Target) {
	on := OnBackground
	switch {
	case t.Node != nil && e.isTrans():
		on = OnStep
	case t.Node != nil:
		on = OnEntry
	case t.Hop != nil && e.isTrans():
		on = OnTransHop
	case t.Hop != nil:
		on = OnJobHop
	case t.Note != nil:
		on = OnNote
	}
	items := e.Window.commands.contextItems(on)
	for _, item := range items {
		if action := item.Action; action != nil {
			item.Action = func() { e.menuAt = &t.At; action(); e.menuAt = nil }
		}
	}
	widgets.ShowMenu(e.Window.Canvas(), t.Window, items)
}

// place is where a command puts what it adds: at its context menu, or else at a free place.
func (e *Editor) place() graph.Point {
	if e.menuAt != nil {
		return e.menuAt.Snap()
	}
	return e.Canvas.FreePlace()
}

// connect asks what a hop is for where there is a choice.
func (e *Editor) connect(from *graph.Node, to canvas.Target) {
	var items []*fyne.MenuItem
	for _, purpose := range catalog.Purposes(from, to.Node) {
		items = append(items, fyne.NewMenuItem(forms.Translate(purpose.Label), func() { e.Window.Fail(catalog.Connect(from, to.Node, purpose)) }))
	}
	if len(items) == 1 || catalog.Traits(to.Node).NoInput {
		items[0].Action()
		return
	}
	widgets.ShowMenu(e.Window.Canvas(), to.Window, items).Step(1)
}

// add puts a step or entry beside the selected one, and joins the two. With Shift held it opens the dialog too.
func (e *Editor) add(item catalog.Item) {
	from, at := e.Node(), e.Canvas.FreePlace()
	var node *graph.Node
	e.Window.Fail(e.Doc.Edit("Add", func() error {
		if node = item.Add(e.Doc, at); from == nil || catalog.Traits(node).NoInput || e.Doc.CheckHop(from, node) != nil {
			return nil
		}
		return catalog.Connect(from, node, catalog.Likeliest(from, node))
	}))
	e.reveal(node)
	if e.Window.focusEditor(); e.Node() != nil && widgets.HeldKeys()&shift != 0 {
		e.EditNode(node)
	}
}

// drag follows a palette item over the window, and adds it where it is dropped.
func (e *Editor) drag(item catalog.Item, at fyne.Position, dropped bool) {
	e.dragNode(item.Icon, at, dropped, func(at graph.Point) *graph.Node { return item.Add(e.Doc, at) })
}

func (e *Editor) dragNode(icon string, at fyne.Position, dropped bool, put func(graph.Point) *graph.Node) {
	if dropped {
		e.Canvas.Drop(at, put)
	} else {
		e.Canvas.DragOver(at, icon)
	}
}
