// Package canvas is the widget in which a transformation or job is drawn and
// edited. It knows no step type. Call its methods on the UI goroutine.
package canvas

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"spoon/graph"
	"spoon/graph/scene"
)

// Target is what the user pointed at: a node, a hop, a note, or with all three nil the background.
type Target struct {
	Node *graph.Node
	Hop  *graph.Hop
	Note *graph.Note
	// Part is scene.CopiesLabel, scene.PartitionLabel or scene.HopBadge when one of those was hit.
	Part scene.Part
	// At is the place in the document, and Window the same place in the window, for a menu.
	At     graph.Point
	Window fyne.Position
}

// Graph shows a document and follows its edits. Each callback may be nil.
type Graph struct {
	widget.BaseWidget

	// OnOpen is called for a double click, for Enter on a node or note, and for
	// one click on the copies label or an error hop's badge.
	OnOpen func(Target)
	// OnAltClick is called for a click on a node with Alt held.
	OnAltClick func(*graph.Node)
	// OnDescribe is called for a double click of the middle button on a node, after it was selected.
	OnDescribe func()
	// OnMenu is called for a right click, after the target was selected.
	OnMenu func(Target)
	// OnSelect is called when the selection has changed.
	OnSelect func()
	// OnConnect, if set, is called instead of adding the hop that the user drew,
	// so that it can ask for the hop's role. to.Node is its end.
	OnConnect func(from *graph.Node, to Target)
	// OnHopAdded is called inside the edit that adds a hop when OnConnect is nil.
	OnHopAdded func(*graph.Hop)
	// CanSplit says whether a dropped node may go into a hop; nil allows all.
	CanSplit func(*graph.Node) bool
	// AskToSplit is called for a node that was dropped on a hop. When it gives true, splitting the hop is left to it.
	AskToSplit func(*graph.Hop, *graph.Node) bool
	// ClickToggles says whether a click on a hop enables or disables it, beside selecting it.
	ClickToggles func() bool
	// Hint adds to a node's tooltip.
	Hint func(*graph.Node) string
	// Injectable says whether a node gets the handle for metadata injection, whose click calls OnInject.
	Injectable func(*graph.Node) bool
	OnInject   func(*graph.Node)
	// OnCopied is given the XML that the selection has put on the clipboard. OnPasted is given what was pasted, inside the edit that did it.
	OnCopied, OnPasted func(xml string)
	// OnZoom is called when the zoom has changed.
	OnZoom func(zoom float32)
	// OnKey and OnShortcut get the keys that mean nothing to the canvas, such as F9.
	// When they are nil, the window's OnTypedKey and shortcuts get them.
	OnKey      func(*fyne.KeyEvent)
	OnShortcut func(fyne.Shortcut)

	doc       *graph.Document
	look      scene.Look
	scene     *scene.Scene
	outdated  bool // whether Reload waits for a gesture to end
	stop      func()
	selection graph.Selection
	marks     marks
	viewport
	pointer
	minimap minimap
	notice  string // why the last gesture was refused; shown until the next
}

// New shows doc. Call Close when the widget is no longer needed.
func New(doc *graph.Document, look scene.Look) *Graph {
	g := &Graph{doc: doc, look: look, viewport: viewport{zoom: 1}}
	g.ExtendBaseWidget(g)
	g.rebuild()
	g.stop = doc.OnChange(g.rebuild)
	return g
}

// Close stops following the document.
func (g *Graph) Close() { g.stop() }

func (g *Graph) Document() *graph.Document { return g.doc }

// Reload lays the document out again. Edits do that by themselves; call it when the Look's answers change.
// A drag in progress is finished first.
func (g *Graph) Reload() {
	if g.outdated = true; g.gesture == nil {
		g.rebuild()
	}
}

func (g *Graph) rebuild() {
	g.outdated = false
	g.scene = scene.New(g.doc, g.look, measure)
	g.gesture, g.hover, g.handleOf = nil, scene.Hit{}, nil
	g.minimap.stale = true
	g.applyMarks()
	g.Select(g.selection)
}

func measure(text string, font scene.Font) float32 {
	return fyne.MeasureText(text, font.Size, fyne.TextStyle{Bold: font.Bold, Italic: font.Italic}).Width
}

// report shows an error on the canvas.
func (g *Graph) report(err error) {
	if err != nil {
		g.notice = err.Error()
		g.Refresh()
	}
}

// window is nil until the widget is shown.
func (g *Graph) window() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(g) }

// Focus sends the keys to the canvas.
func (g *Graph) Focus() {
	if window := g.window(); window != nil {
		window.Focus(g)
	}
}

var (
	_ desktop.Mouseable  = (*Graph)(nil)
	_ desktop.Hoverable  = (*Graph)(nil)
	_ desktop.Cursorable = (*Graph)(nil)
	_ desktop.Keyable    = (*Graph)(nil)
	_ fyne.Draggable     = (*Graph)(nil)
	_ fyne.Scrollable    = (*Graph)(nil)
	_ fyne.Shortcutable  = (*Graph)(nil)
)
