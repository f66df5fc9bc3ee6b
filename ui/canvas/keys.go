package canvas

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"spoon/graph"
	"spoon/graph/scene"
)

func (g *Graph) FocusGained() {}

func (g *Graph) FocusLost() { g.space = false }

func (g *Graph) KeyDown(e *fyne.KeyEvent) { g.space = g.space || e.Name == fyne.KeySpace }

func (g *Graph) KeyUp(e *fyne.KeyEvent) { g.space = g.space && e.Name != fyne.KeySpace }

// Hovered is the node under the pointer, or nil.
func (g *Graph) Hovered() *graph.Node { return g.target(g.hover, scene.Vec{}).Node }

func (g *Graph) TypedRune(r rune) {
	switch r {
	case '+', '=':
		g.ZoomIn()
	case '-':
		g.ZoomOut()
	case 'f':
		g.Fit()
	case 'A':
		g.AutoLayout()
	}
}

var arrows = map[fyne.KeyName]graph.Point{
	fyne.KeyLeft: {X: -graph.Grid}, fyne.KeyRight: {X: graph.Grid}, fyne.KeyUp: {Y: -graph.Grid}, fyne.KeyDown: {Y: graph.Grid},
}

func (g *Graph) TypedKey(e *fyne.KeyEvent) {
	g.notice = ""
	switch e.Name {
	case fyne.KeyDelete, fyne.KeyBackspace:
		g.DeleteSelection()
	case fyne.KeyEscape:
		if g.gesture == nil {
			g.Select(graph.Selection{})
		}
		g.cancel()
	case fyne.KeyPageUp:
		g.ZoomIn()
	case fyne.KeyPageDown:
		g.ZoomOut()
	case fyne.KeyHome:
		g.SetZoom(1)
	case fyne.KeyReturn, fyne.KeyEnter:
		g.openSelection()
	case fyne.KeyLeft, fyne.KeyRight, fyne.KeyUp, fyne.KeyDown:
		if len(g.selection.Nodes)+len(g.selection.Notes) > 0 {
			g.doc.Move(g.selection, arrows[e.Name])
		} else {
			g.origin = g.origin.Add(scene.VecOf(arrows[e.Name]).Times(3 / g.zoom))
			g.Refresh()
		}
	default:
		if g.OnKey != nil {
			g.OnKey(e)
		} else if window := g.window(); window != nil && window.OnTypedKey() != nil {
			window.OnTypedKey()(e)
		}
	}
}

func (g *Graph) openSelection() {
	switch s := g.selection; {
	case g.OnOpen == nil || len(s.Nodes)+len(s.Notes) != 1:
	case len(s.Nodes) == 1:
		g.OnOpen(Target{Node: s.Nodes[0]})
	default:
		g.OnOpen(Target{Note: s.Notes[0]})
	}
}

const control = fyne.KeyModifierShortcutDefault

var arrangements = map[desktop.CustomShortcut]graph.Arrangement{
	{KeyName: fyne.KeyLeft, Modifier: control}:              graph.AlignLeft,
	{KeyName: fyne.KeyRight, Modifier: control}:             graph.AlignRight,
	{KeyName: fyne.KeyUp, Modifier: control}:                graph.AlignTop,
	{KeyName: fyne.KeyDown, Modifier: control}:              graph.AlignBottom,
	{KeyName: fyne.KeyRight, Modifier: fyne.KeyModifierAlt}: graph.DistributeHorizontally,
	{KeyName: fyne.KeyUp, Modifier: fyne.KeyModifierAlt}:    graph.DistributeVertically,
	{KeyName: fyne.KeyHome, Modifier: fyne.KeyModifierAlt}:  graph.SnapToGrid,
}

func (g *Graph) TypedShortcut(shortcut fyne.Shortcut) {
	switch s := shortcut.(type) {
	case *fyne.ShortcutCopy:
		g.Copy()
	case *fyne.ShortcutCut:
		g.Cut()
	case *fyne.ShortcutPaste:
		g.Paste()
	case *fyne.ShortcutSelectAll:
		g.SelectAll()
	case *fyne.ShortcutUndo:
		g.doc.Undo()
	case *fyne.ShortcutRedo:
		g.doc.Redo()
	case *desktop.CustomShortcut:
		how, arranges := arrangements[*s]
		switch {
		case arranges:
			g.doc.Arrange(g.selection.Nodes, how)
		case s.KeyName == fyne.KeyD && s.Modifier == control:
			g.Duplicate()
		case s.KeyName == fyne.KeyZ && s.Modifier == control|fyne.KeyModifierShift:
			g.doc.Redo()
		case g.OnShortcut != nil:
			g.OnShortcut(s)
		default:
			if window, ok := g.window().(fyne.Shortcutable); ok {
				window.TypedShortcut(s)
			}
		}
	}
}
