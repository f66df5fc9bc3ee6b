package canvas

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"

	"spoon/graph"
	"spoon/graph/scene"
	"spoon/ui/widgets"
)

// zoomSteps are fixed so that text and icons, which are drawn once for each size, are used again.
var zoomSteps = []float32{0.1, 0.15, 0.2, 0.25, 0.33, 0.4, 0.5, 0.625, 0.75, 0.875, 1, 1.125, 1.25, 1.5, 1.75, 2, 2.5, 3, 4}

type viewport struct {
	zoom   float32
	origin scene.Vec // the place in the scene at the widget's top left corner
	framed bool      // whether the first view was chosen
	wheel  float32   // scrolling that has not yet made a zoom step
}

func (v *viewport) toScene(p fyne.Position) scene.Vec {
	return v.origin.Add(scene.Vec{X: p.X, Y: p.Y}.Times(1 / v.zoom))
}

// toWidget moves by whole pixels as the view pans, which keeps icons sharp.
func (v *viewport) toWidget(p scene.Vec) fyne.Position {
	p = p.Times(v.zoom).Sub(scene.VecOf(v.origin.Times(v.zoom).Point()))
	return fyne.NewPos(p.X, p.Y)
}

func (g *Graph) extent() scene.Vec { return scene.Vec{X: g.Size().Width, Y: g.Size().Height} }

func (g *Graph) visible() scene.Rect {
	return scene.Rect{Min: g.origin, Max: g.origin.Add(g.extent().Times(1 / g.zoom))}
}

func (g *Graph) centerOn(p scene.Vec) { g.origin = p.Sub(g.extent().Times(0.5 / g.zoom)) }

// bringIntoView scrolls no further than it must for a node to have some room around it.
func (g *Graph) bringIntoView(n *scene.Node) {
	view := g.visible()
	if view.Contains(n.Bounds().Min) && view.Contains(n.Bounds().Max) {
		return
	}
	along := func(origin, from, to, room float32) float32 {
		if from >= origin && to <= origin+room {
			return origin
		}
		margin := min(2*scene.IconSize, (room-(to-from))/2)
		return min(max(origin, to+margin-room), from-margin)
	}
	box, room := n.Bounds(), view.Size()
	g.origin = scene.Vec{X: along(g.origin.X, box.Min.X, box.Max.X, room.X), Y: along(g.origin.Y, box.Min.Y, box.Max.Y, room.Y)}
	g.hover, g.handleOf = scene.Hit{}, nil
}

// Resize keeps the selected node in view, as when the results open over it.
func (g *Graph) Resize(size fyne.Size) {
	var kept *scene.Node
	if nodes := g.selection.Nodes; len(nodes) == 1 && size.Height < g.Size().Height {
		if n := g.scene.Node(nodes[0]); n != nil && g.visible().Overlaps(n.Box()) {
			kept = n
		}
	}
	if g.BaseWidget.Resize(size); kept != nil {
		g.bringIntoView(kept)
		g.Refresh()
	}
}

func (g *Graph) windowOffset() fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(g)
}

// WindowPosition is where a point of the document is in the window.
func (g *Graph) WindowPosition(p graph.Point) fyne.Position {
	return g.toWidget(scene.VecOf(p)).Add(g.windowOffset())
}

// Zoom is 1 at Kettle's size.
func (g *Graph) Zoom() float32 { return g.zoom }

// SetZoom keeps the middle of the view in place, unless that hides a part of a drawing that would fit. It goes from 0.1 to 4.
func (g *Graph) SetZoom(zoom float32) {
	g.zoomAt(zoom, g.middle())
	defer g.zoomed()
	if bounds, room := g.scene.Bounds(), g.visible().Size(); bounds != (scene.Rect{}) {
		bounds = bounds.Grow(24)
		hold := func(origin, from, to, room float32) float32 {
			if to-from > room {
				return origin
			}
			return min(max(origin, to-room), from)
		}
		g.origin = scene.Vec{X: hold(g.origin.X, bounds.Min.X, bounds.Max.X, room.X), Y: hold(g.origin.Y, bounds.Min.Y, bounds.Max.Y, room.Y)}
	}
}

func (g *Graph) ZoomIn() { g.SetZoom(g.stepFromZoom(1)) }

func (g *Graph) ZoomOut() { g.SetZoom(g.stepFromZoom(-1)) }

func (g *Graph) middle() fyne.Position { return fyne.NewPos(g.Size().Width/2, g.Size().Height/2) }

func (g *Graph) stepFromZoom(steps int) float32 {
	i, exact := slices.BinarySearch(zoomSteps, g.zoom)
	if !exact && steps > 0 {
		i--
	}
	return zoomSteps[min(max(i+steps, 0), len(zoomSteps)-1)]
}

func (g *Graph) zoomAt(zoom float32, fixed fyne.Position) {
	before := g.toScene(fixed)
	g.zoom = min(max(zoom, zoomSteps[0]), zoomSteps[len(zoomSteps)-1])
	g.origin = g.origin.Add(before.Sub(g.toScene(fixed)))
}

func (g *Graph) zoomed() {
	g.Refresh()
	if g.OnZoom != nil {
		g.OnZoom(g.zoom)
	}
}

// Fit shows the whole document, at no more than its own size.
func (g *Graph) Fit() {
	bounds := g.scene.Bounds().Grow(scene.IconSize)
	fitting := min(g.extent().X/bounds.Size().X, g.extent().Y/bounds.Size().Y, 1)
	i, exact := slices.BinarySearch(zoomSteps, fitting)
	if !exact {
		i = max(i-1, 0)
	}
	g.centerOn(bounds.Center())
	g.SetZoom(zoomSteps[i])
}

// frame starts at Kettle's corner, unless that leaves out more of the document than need be.
func (g *Graph) frame() {
	if g.framed || g.Size().Width < 200 || g.Size().Height < 100 {
		return
	}
	g.framed = true
	if bounds, view := g.scene.Bounds(), g.visible(); bounds != (scene.Rect{}) {
		bounds = bounds.Grow(24)
		g.origin = scene.Vec{X: min(max(bounds.Max.X-view.Max.X, 0), bounds.Min.X), Y: min(max(bounds.Max.Y-view.Max.Y, 0), bounds.Min.Y)}
	}
}

// Scrolled pans, or with Ctrl zooms at the pointer.
func (g *Graph) Scrolled(e *fyne.ScrollEvent) {
	if widgets.HeldKeys()&(fyne.KeyModifierControl|fyne.KeyModifierSuper) != 0 {
		const notch = 10
		if g.wheel += e.Scrolled.DY; math.Abs(float64(g.wheel)) >= notch {
			steps := int(math.Copysign(1, float64(g.wheel)))
			g.wheel = 0
			g.zoomAt(g.stepFromZoom(steps), e.Position)
			g.zoomed()
		}
		return
	}
	g.origin = g.origin.Sub(scene.Vec{X: e.Scrolled.DX, Y: e.Scrolled.DY}.Times(2 / g.zoom))
	g.pointAt(e.Position)
	g.Refresh()
}
