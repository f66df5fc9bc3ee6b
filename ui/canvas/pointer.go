package canvas

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"spoon/graph"
	"spoon/graph/scene"
)

const (
	dragThreshold   = 4 // how far the pointer may stray in a click
	hopReach        = 6
	doubleClickTime = 400 * time.Millisecond
)

type pointer struct {
	position fyne.Position
	inside   bool
	hover    scene.Hit
	handleOf *scene.Node  // the node whose handles are shown
	handle   scene.Handle // the one under the pointer
	gesture  gesture
	press    press
	toggled  bool // whether the last click enabled or disabled a hop
	space    bool // held, to pan
}

type press struct {
	button   desktop.MouseButton // 0 once released
	modifier fyne.KeyModifier
	position fyne.Position
	when     time.Time
	hit      scene.Hit
	double   bool
	dragged  bool
}

func near(a, b fyne.Position) bool {
	return scene.Vec{X: a.X - b.X, Y: a.Y - b.Y}.Length() < dragThreshold
}

func (g *Graph) hitAt(p scene.Vec) scene.Hit { return g.scene.At(p, hopReach/g.zoom) }

func (g *Graph) target(hit scene.Hit, at scene.Vec) Target {
	t := Target{Part: hit.Part, At: at.Point(), Window: g.WindowPosition(at.Point())}
	switch {
	case hit.Node != nil:
		t.Node = hit.Node.Model
	case hit.Hop != nil:
		t.Hop = hit.Hop.Model
	case hit.Note != nil:
		t.Note = hit.Note.Model
	}
	return t
}

// handles are those shown. A node that takes no input has none for that.
func (g *Graph) handles() []scene.Handle {
	if g.handleOf == nil {
		return nil
	}
	all := []scene.Handle{scene.InputHandle, scene.OutputHandle, scene.EditHandle, scene.MenuHandle}
	if g.Injectable != nil && g.Injectable(g.handleOf.Model) {
		all = append(all, scene.InjectHandle)
	}
	if !g.takesInput(g.handleOf.Model) {
		return all[1:]
	}
	return all
}

func (g *Graph) handleAt(p scene.Vec) scene.Handle {
	for _, h := range g.handles() {
		if g.handleOf.HandleBox(h).Contains(p) {
			return h
		}
	}
	return scene.NoHandle
}

// withinHandles reports whether the pointer may be on its way to one.
func (g *Graph) withinHandles(p scene.Vec) bool {
	area := g.handleOf.Box()
	for _, h := range g.handles() {
		area = area.Union(g.handleOf.HandleBox(h))
	}
	return area.Grow(4).Contains(p)
}

func (p press) toggles() bool { return p.modifier&(fyne.KeyModifierControl|fyne.KeyModifierSuper) != 0 }

// MouseDown selects at once. Fyne's taps are not used: they come late when a double tap is possible.
func (g *Graph) MouseDown(e *desktop.MouseEvent) {
	g.Focus()
	at, last := g.toScene(e.Position), g.press
	g.position, g.notice = e.Position, ""
	g.press = press{button: e.Button, modifier: e.Modifier, position: e.Position, when: time.Now(), hit: g.hitAt(at)}
	g.press.double = !last.double && !last.dragged && near(last.position, e.Position) && time.Since(last.when) < doubleClickTime
	g.toggled = g.toggled && g.press.double
	switch _, connecting := g.gesture.(*connecting); {
	case e.Button == desktop.MouseButtonSecondary:
		g.cancel()
		g.press.when = time.Time{}
		g.keepOrSelect(g.press.hit)
	case connecting:
		g.press.dragged = true // the click that ends a hop
	default:
		g.gesture = g.begin(at)
	}
	g.Refresh()
}

func (g *Graph) keepOrSelect(hit scene.Hit) {
	if selected := selectedFlag(hit); selected == nil || !*selected {
		g.selectOnly(hit)
	}
}

// begin chooses what a press starts.
func (g *Graph) begin(at scene.Vec) gesture {
	hit, middle, handle := g.press.hit, g.press.button == desktop.MouseButtonTertiary, g.handleAt(at)
	switch {
	case g.minimap.contains(g.position):
		g.steer()
		return steering{}
	case handle == scene.OutputHandle || handle == scene.InputHandle:
		return &connecting{from: g.handleOf, sticky: true, backwards: handle == scene.InputHandle}
	case handle != scene.NoHandle:
		return pushing{g.handleOf, handle}
	case hit.Node != nil && middle && g.press.double:
		return pushing{hit.Node, scene.NoHandle}
	case hit.Node != nil && (middle || g.press.modifier&fyne.KeyModifierShift != 0):
		return &connecting{from: hit.Node}
	case middle || g.space || g.press.modifier&fyne.KeyModifierAlt != 0 && selectedFlag(hit) == nil:
		return panning{at}
	}
	if selected := selectedFlag(hit); !g.press.toggles() {
		g.keepOrSelect(hit)
	} else if selected != nil {
		*selected = !*selected
		g.adoptSelection()
	}
	if hit.Node != nil || hit.Note != nil {
		return &moving{start: at, lead: hit}
	}
	return &banding{start: at, end: at, kept: g.selection}
}

func (g *Graph) MouseUp(e *desktop.MouseEvent) {
	if g.press.button == desktop.MouseButtonSecondary && e.Button == g.press.button {
		if g.press.button = 0; g.OnMenu != nil {
			g.OnMenu(g.target(g.press.hit, g.toScene(g.press.position)))
		}
		return
	}
	if g.press.button != 0 {
		g.pointAt(e.Position)
		g.release()
	}
}

func (g *Graph) Dragged(e *fyne.DragEvent) { g.pointAt(e.Position) }

// DragEnd is all that comes when the button is released outside the canvas.
func (g *Graph) DragEnd() { g.release() }

func (g *Graph) release() {
	if g.press.button == 0 {
		return
	}
	button, gesture := g.press.button, g.gesture
	g.press.button = 0
	if c, ok := gesture.(*connecting); ok && c.sticky && !g.press.dragged {
		return // a click on the handle: the next click ends the hop
	}
	g.gesture = nil
	_, steered := gesture.(steering)
	_, pushed := gesture.(pushing)
	switch {
	case gesture == nil || steered:
	case g.press.dragged != pushed:
		gesture.finish(g)
	case button == desktop.MouseButtonPrimary && !g.press.toggles() && !pushed:
		g.clicked(g.press.hit)
	}
	if g.outdated {
		g.Reload()
	}
	g.Refresh()
}

func (g *Graph) clicked(hit scene.Hit) {
	g.selectOnly(hit)
	t := g.target(hit, g.toScene(g.position))
	direct := hit.Part == scene.CopiesLabel || hit.Badge == scene.BadgeError
	if g.toggled {
		g.doc.Undo() // the click was the first half of this
	}
	switch g.toggled = false; {
	case hit.Part == scene.HopBadge && hit.Badge != scene.BadgeParallel && g.doc.Kind() == graph.Job:
		if !t.Hop.From().IsStart() {
			t.Hop.SetCondition((t.Hop.Condition() + 1) % (graph.OnFailure + 1))
		}
	case hit.Hop != nil && !direct && !g.press.double && g.ClickToggles != nil && g.ClickToggles():
		err := g.doc.EnableHops(!t.Hop.Enabled(), t.Hop)
		g.toggled = err == nil
		g.report(err)
	case hit.Node != nil && g.press.modifier == fyne.KeyModifierAlt && g.OnAltClick != nil:
		g.OnAltClick(t.Node)
	case g.press.double != direct && g.OnOpen != nil:
		g.OnOpen(t)
	}
}

func (g *Graph) cancel() {
	if g.gesture != nil {
		g.rebuild()
	}
}

func (g *Graph) MouseIn(e *desktop.MouseEvent) { g.MouseMoved(e) }

func (g *Graph) MouseMoved(e *desktop.MouseEvent) {
	g.inside = true
	g.pointAt(e.Position)
}

func (g *Graph) MouseOut() {
	g.inside, g.hover, g.handleOf = false, scene.Hit{}, nil
	g.Refresh()
}

func (g *Graph) pointAt(position fyne.Position) {
	g.position = position
	if g.gesture != nil {
		if held := g.press.button != 0; held && !g.press.dragged && near(position, g.press.position) {
			return
		} else if held {
			g.press.dragged = true
			g.scrollAtEdge()
		}
		g.gesture.follow(g, g.toScene(position))
		g.Refresh()
		return
	}
	at := g.toScene(position)
	hover, handleOf, handle := g.hitAt(at), g.handleOf, g.handleAt(at)
	switch {
	case g.minimap.contains(position):
		hover, handleOf = scene.Hit{}, nil
	case handle != scene.NoHandle:
		hover = scene.Hit{}
	case hover.Node != nil:
		handleOf = hover.Node
	case handleOf != nil && !g.withinHandles(at):
		handleOf = nil
	}
	if hover != g.hover || handleOf != g.handleOf || handle != g.handle {
		g.hover, g.handleOf, g.handle = hover, handleOf, handle
		g.Refresh()
	}
}

// scrollAtEdge moves the view while something is dragged beyond it.
func (g *Graph) scrollAtEdge() {
	switch g.gesture.(type) {
	case panning, steering:
		return
	}
	beyond := func(at, size float32) float32 { return min(max(at-min(max(at, 0), size), -16), 16) / g.zoom }
	g.origin = g.origin.Add(scene.Vec{X: beyond(g.position.X, g.Size().Width), Y: beyond(g.position.Y, g.Size().Height)})
}

func (g *Graph) Cursor() desktop.Cursor {
	handle := g.handleAt(g.toScene(g.position))
	if _, ok := g.gesture.(*connecting); ok || handle == scene.OutputHandle || handle == scene.InputHandle {
		return desktop.CrosshairCursor
	}
	if g.space || handle != scene.NoHandle || g.hover.Part == scene.HopBadge || g.hover.Part == scene.CopiesLabel {
		return desktop.PointerCursor
	}
	return desktop.DefaultCursor
}
