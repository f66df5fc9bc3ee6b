package canvas

import (
	"slices"

	"fyne.io/fyne/v2"

	"spoon/graph"
	"spoon/graph/scene"
)

// Selection is in document order.
func (g *Graph) Selection() graph.Selection { return g.selection }

// Select replaces the selection with those of the parts that are drawn.
func (g *Graph) Select(s graph.Selection) {
	for _, n := range g.scene.Nodes {
		n.Selected = slices.Contains(s.Nodes, n.Model)
	}
	for _, h := range g.scene.Hops {
		h.Selected = slices.Contains(s.Hops, h.Model)
	}
	for _, note := range g.scene.Notes {
		note.Selected = slices.Contains(s.Notes, note.Model)
	}
	g.adoptSelection()
}

// adoptSelection makes what the scene shows as selected the selection.
func (g *Graph) adoptSelection() {
	var s graph.Selection
	for _, n := range g.scene.Nodes {
		if n.Selected {
			s.Nodes = append(s.Nodes, n.Model)
		}
	}
	for _, h := range g.scene.Hops {
		if h.Selected {
			s.Hops = append(s.Hops, h.Model)
		}
	}
	for _, note := range g.scene.Notes {
		if note.Selected {
			s.Notes = append(s.Notes, note.Model)
		}
	}
	old := g.selection
	g.selection = s
	g.Refresh()
	if g.OnSelect != nil && !(slices.Equal(old.Nodes, s.Nodes) && slices.Equal(old.Hops, s.Hops) && slices.Equal(old.Notes, s.Notes)) {
		g.OnSelect()
	}
}

// selectedFlag is nil for the background.
func selectedFlag(hit scene.Hit) *bool {
	switch {
	case hit.Node != nil:
		return &hit.Node.Selected
	case hit.Hop != nil:
		return &hit.Hop.Selected
	case hit.Note != nil:
		return &hit.Note.Selected
	}
	return nil
}

func (g *Graph) selectOnly(hit scene.Hit) {
	t := g.target(hit, scene.Vec{})
	g.Select(graph.Selection{Nodes: []*graph.Node{t.Node}, Hops: []*graph.Hop{t.Hop}, Notes: []*graph.Note{t.Note}})
}

func (g *Graph) SelectAll() { g.Select(graph.Selection{Nodes: g.doc.Nodes(), Notes: g.doc.Notes()}) }

// Reveal selects a node and scrolls it into view.
func (g *Graph) Reveal(node *graph.Node) {
	if n := g.scene.Node(node); n != nil {
		g.bringIntoView(n)
	}
	g.Select(graph.Selection{Nodes: []*graph.Node{node}})
}

func (g *Graph) DeleteSelection() { g.doc.Delete(g.selection) }

// Copy puts the selected nodes and notes on the clipboard, and is false when it did not.
func (g *Graph) Copy() bool {
	if len(g.selection.Nodes)+len(g.selection.Notes) == 0 {
		return false
	}
	xml, err := g.doc.Copy(g.selection)
	if g.report(err); err == nil {
		fyne.CurrentApp().Clipboard().SetContent(xml)
	}
	if err == nil && g.OnCopied != nil {
		g.OnCopied(xml)
	}
	return err == nil
}

func (g *Graph) Cut() {
	if g.Copy() {
		g.DeleteSelection()
	}
}

// Paste pastes at the pointer or, if that is elsewhere, at a free place.
func (g *Graph) Paste() {
	if g.inside && g.hover == (scene.Hit{}) {
		g.PasteAt(g.toScene(g.position).Point())
	} else {
		g.PasteAt(g.FreePlace())
	}
}

func (g *Graph) PasteAt(at graph.Point) {
	var added graph.Selection
	xml := fyne.CurrentApp().Clipboard().Content()
	err := g.doc.Edit("Paste", func() (err error) {
		if added, err = g.doc.Paste(xml, at.Snap()); err == nil && g.OnPasted != nil {
			g.OnPasted(xml)
		}
		return err
	})
	g.selectResult(added, err)
}

func (g *Graph) Duplicate() { g.selectResult(g.doc.Duplicate(g.selection)) }

func (g *Graph) selectResult(added graph.Selection, err error) {
	if g.report(err); err == nil {
		g.Select(added)
	}
}

// AutoLayout arranges the selected nodes, or all when fewer than two are selected.
func (g *Graph) AutoLayout() {
	if len(g.selection.Nodes) > 1 {
		g.doc.Place(scene.Layout(g.doc, g.selection.Nodes))
		return
	}
	var drawn []*graph.Node
	for _, n := range g.scene.Nodes {
		drawn = append(drawn, n.Model)
	}
	g.doc.Place(scene.Layout(g.doc, drawn))
	g.Fit()
}
