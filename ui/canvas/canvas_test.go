package canvas

import (
	"fmt"
	"testing"

	"fyne.io/fyne/v2"
	fynecanvas "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"

	"spoon/graph"
	"spoon/graph/scene"
	"spoon/ui/uitest"
)

const primary = desktop.MouseButtonPrimary

func show(t testing.TB, d *graph.Document) *Graph {
	g, ui := New(d, scene.Look{}), uitest.New(t)
	ui.Show(g)
	ui.Resize(fyne.NewSize(1280, 800))
	return g
}

// sample has a hop from a, whose middle is at 112,112, to b at 400,112; c at 112,304 has none.
func sample(t *testing.T, kind graph.Kind) (g *Graph, a, b, c *graph.Node) {
	d := graph.New(kind, "test")
	a = d.AddNode("Dummy", "a", graph.Point{X: 96, Y: 96}, nil)
	b = d.AddNode("Dummy", "b", graph.Point{X: 384, Y: 96}, nil)
	c = d.AddNode("Dummy", "c", graph.Point{X: 96, Y: 288}, nil)
	if _, err := d.AddHop(a, b); err != nil {
		t.Fatal(err)
	}
	return show(t, d), a, b, c
}

func mouse(x, y float32, button desktop.MouseButton, modifier fyne.KeyModifier) *desktop.MouseEvent {
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x, y)}, Button: button, Modifier: modifier}
}

func drag(g *Graph, from *desktop.MouseEvent, x, y float32) {
	to := mouse(x, y, from.Button, from.Modifier)
	g.MouseMoved(from)
	g.MouseDown(from)
	g.Dragged(&fyne.DragEvent{PointEvent: to.PointEvent})
	g.MouseUp(to)
	g.DragEnd()
}

func click(g *Graph, e *desktop.MouseEvent) { drag(g, e, e.Position.X, e.Position.Y) }

func TestBandSelectsAndDragMovesInOneEdit(t *testing.T) {
	g, a, b, c := sample(t, graph.Transformation)
	drag(g, mouse(20, 20, primary, 0), 200, 400)
	drag(g, mouse(112, 112, primary, 0), 147, 114)
	if a.Position().X != 128 || c.Position() != (graph.Point{X: 128, Y: 288}) || b.Position().X != 384 {
		t.Errorf("moved to %v %v %v", a.Position(), b.Position(), c.Position())
	}
	if g.TypedShortcut(&fyne.ShortcutUndo{}); a.Position().X != 96 || c.Position().X != 96 {
		t.Error("one undo did not move both back")
	}
	click(g, mouse(112, 112, primary, fyne.KeyModifierControl))
	if g.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDelete}); g.doc.Node("c") != nil || g.doc.Node("a") == nil {
		t.Error("Delete should remove c alone")
	}
}

func TestEscapeCancelsADrag(t *testing.T) {
	g, a, _, _ := sample(t, graph.Transformation)
	g.MouseDown(mouse(112, 112, primary, 0))
	g.MouseMoved(mouse(300, 300, primary, 0))
	g.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	if g.MouseUp(mouse(300, 300, primary, 0)); a.Position().X != 96 || g.scene.Node(a).At.X != 96 {
		t.Error("the node moved")
	}
}

func TestReloadDoesNotInterruptADrag(t *testing.T) {
	g, a, _, _ := sample(t, graph.Transformation)
	g.MouseDown(mouse(112, 112, primary, 0))
	g.Reload()
	if g.MouseUp(mouse(176, 112, primary, 0)); a.Position().X != 160 {
		t.Errorf("the node is at %v", a.Position())
	}
}

func TestWaysToDrawAHop(t *testing.T) {
	for name, draw := range map[string]func(g *Graph){
		"shift":        func(g *Graph) { drag(g, mouse(112, 304, primary, fyne.KeyModifierShift), 400, 112) },
		"middle":       func(g *Graph) { drag(g, mouse(112, 304, desktop.MouseButtonTertiary, 0), 400, 112) },
		"handle":       func(g *Graph) { g.MouseIn(mouse(112, 304, 0, 0)); drag(g, mouse(141, 304, primary, 0), 400, 112) },
		"input handle": func(g *Graph) { g.MouseIn(mouse(400, 112, 0, 0)); drag(g, mouse(371, 112, primary, 0), 112, 304) },
		"menu":         func(g *Graph) { g.StartHop(g.doc.Node("c")); click(g, mouse(400, 112, primary, 0)) },
	} {
		g, _, b, c := sample(t, graph.Transformation)
		if draw(g); g.doc.Hop(c, b) == nil {
			t.Errorf("%s drew no hop", name)
		}
	}
	g, _, _, _ := sample(t, graph.Transformation)
	if drag(g, mouse(400, 112, primary, fyne.KeyModifierShift), 112, 112); g.notice != graph.ErrLoop.Error() {
		t.Errorf("a loop gave the notice %q", g.notice)
	}
}

func TestDroppingOnAHopSplitsIt(t *testing.T) {
	g, a, b, c := sample(t, graph.Transformation)
	if drag(g, mouse(112, 304, primary, 0), 256, 114); g.doc.Hop(a, c) == nil || g.doc.Hop(c, b) == nil || g.doc.Hop(a, b) != nil {
		t.Error("the dragged step did not split the hop")
	}
	g.doc.Undo()
	add := func(at graph.Point) *graph.Node { return g.doc.AddNode("Dummy", "new", at, nil) }
	if g.Drop(fyne.NewPos(-5, 100), add) != nil {
		t.Error("a drop outside the canvas added a step")
	}
	if n := g.Drop(fyne.NewPos(256, 114), add); n == nil || g.doc.Hop(a, n) == nil || g.Selection().Nodes[0] != n {
		t.Error("the step from the palette did not split the hop")
	}
}

func TestClicks(t *testing.T) {
	g, a, b, _ := sample(t, graph.Job)
	var opened, menus []Target
	g.OnOpen = func(t Target) { opened = append(opened, t) }
	g.OnMenu = func(t Target) { menus = append(menus, t) }
	click(g, mouse(400, 112, primary, 0))
	click(g, mouse(112, 112, primary, 0))
	g.press.when = g.press.when.Add(doubleClickTime * 100) // however slow the machine
	click(g, mouse(112, 112, primary, 0))
	click(g, mouse(180, 112, desktop.MouseButtonSecondary, 0))
	if len(opened) != 1 || opened[0].Node != a || len(menus) != 1 || menus[0].Hop != g.doc.Hop(a, b) {
		t.Errorf("opened %v, menus %v", opened, menus)
	}
	if click(g, mouse(254, 112, primary, 0)); g.doc.Hop(a, b).Condition() != graph.OnFailure {
		t.Error("the badge did not change the condition")
	}
}

func TestTheHandlesOpenTheDialogAndTheMenu(t *testing.T) {
	g, a, _, _ := sample(t, graph.Transformation)
	var did []string
	g.OnOpen = func(t Target) { did = append(did, "open "+t.Node.Name()) }
	g.OnMenu = func(t Target) { did = append(did, "menu "+t.Node.Name()) }
	g.OnDescribe = func() { did = append(did, "describe "+g.Selection().Nodes[0].Name()) }
	for _, handle := range []scene.Handle{scene.EditHandle, scene.MenuHandle} {
		at := g.scene.Node(a).HandleBox(handle).Center()
		g.MouseMoved(mouse(112, 112, 0, 0))
		click(g, mouse(at.X, at.Y, primary, 0))
	}
	click(g, mouse(400, 112, desktop.MouseButtonTertiary, 0))
	g.press.when = g.press.when.Add(doubleClickTime * 100)
	if click(g, mouse(400, 112, desktop.MouseButtonTertiary, 0)); fmt.Sprint(did) != "[open a menu a describe b]" {
		t.Error(did)
	}
}

func TestAZoomResizesEveryNameWithinSomeFrames(t *testing.T) {
	g, ui := New(chain(t, 100), scene.Look{}), uitest.New(t)
	ui.Show(g)
	g.SetZoom(0.25)
	g.Fit()
	g.SetZoom(0.5625)
	resized := func() (count int) {
		for _, text := range uitest.Find[*fynecanvas.Text](ui) {
			if text.TextSize == 12*g.Zoom() {
				count++
			}
		}
		return count
	}
	if resized() != textsAFrame {
		t.Errorf("the first frame has %d names at their new size", resized())
	}
	ui.Until(func() bool { return resized() == 100 })
}

func TestMarksOutliveEdits(t *testing.T) {
	g, a, b, _ := sample(t, graph.Transformation)
	g.ShowRun(map[*graph.Node]Status{a: {State: scene.Failed, Message: "broke"}}, map[*graph.Hop]Flow{g.doc.Hop(a, b): {999_700, 12_345}})
	b.SetDescription("changed")
	g.MouseMoved(mouse(112, 112, 0, 0))
	if tip, caption := g.tooltip(g.hover), g.scene.Hops[0].Caption; tip != "broke" || caption != [2]string{"1M", "12.3k/s"} {
		t.Errorf("tooltip %q, caption %q", tip, caption)
	}
}

func TestZoomKeepsThePointAndFitShowsAll(t *testing.T) {
	g, _, b, _ := sample(t, graph.Transformation)
	at := fyne.NewPos(400, 112)
	if g.zoomAt(2, at); g.hitAt(g.toScene(at)).Node != g.scene.Node(b) {
		t.Error("the step under the pointer moved away")
	}
	g.doc.Move(graph.Selection{Nodes: []*graph.Node{b}}, graph.Point{X: 3000})
	if g.minimap.box == (scene.Rect{}) {
		t.Error("no minimap with a step out of view")
	}
	if g.Fit(); g.visible().Union(g.scene.Bounds()) != g.visible() {
		t.Errorf("%v does not hold %v", g.visible(), g.scene.Bounds())
	}
}

func chain(t testing.TB, steps int) *graph.Document {
	d := graph.New(graph.Transformation, "large")
	for i := range steps {
		if n := d.AddNode("Dummy", fmt.Sprint("Step number ", i), graph.Point{X: i % 25 * 80, Y: i / 25 * 64}, nil); i > 0 {
			if _, err := d.AddHop(d.Nodes()[i-1], n); err != nil {
				t.Fatal(err)
			}
		}
	}
	return d
}

// BenchmarkFrame is the canvas's own work for a frame with 500 steps, before Fyne paints.
func BenchmarkFrame(b *testing.B) {
	d := chain(b, 500)
	g := show(b, d)
	run := func(name string, frame func(i int)) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				frame(i)
			}
		})
	}
	g.Fit()
	g.SetZoom(0.625)
	run("pan", func(i int) { g.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DX: float32(i%2*8 - 4)}}) })
	grip := g.toWidget(g.scene.Nodes[260].Box().Center())
	g.MouseDown(mouse(grip.X, grip.Y, primary, 0))
	run("drag", func(i int) { g.MouseMoved(mouse(float32(300+i%200), 300, primary, 0)) })
	g.DragEnd()
	run("edit", func(int) { d.Move(g.selection, graph.Point{X: 1}) })
	run("zoom", func(i int) { g.SetZoom(zoomSteps[5+i%6]) })
	run("zoom to a new size", func(i int) { g.SetZoom(0.6 + float32(i)/1e6) })
}

func TestAClickTogglesAHopWhenAskedTo(t *testing.T) {
	g, a, b, _ := sample(t, graph.Transformation)
	opened := 0
	g.ClickToggles, g.OnOpen = func() bool { return true }, func(Target) { opened++ }
	if click(g, mouse(200, 112, primary, 0)); g.doc.Hop(a, b).Enabled() {
		t.Error("a click left the hop enabled")
	}
	click(g, mouse(300, 112, primary, 0))
	if click(g, mouse(300, 112, primary, 0)); g.doc.Hop(a, b).Enabled() || opened != 1 {
		t.Errorf("a double click should only open the hop; it was opened %d times", opened)
	}
}

func TestTheSelectedNodeStaysInViewAndNothingMovesSideways(t *testing.T) {
	g, _, _, c := sample(t, graph.Transformation)
	g.Reveal(c)
	before := g.origin
	g.Resize(fyne.NewSize(1280, 200))
	if !g.visible().Contains(g.scene.Node(c).Bounds().Max) || g.origin.X != before.X {
		t.Errorf("the view went from %v to %v", before, g.visible())
	}
}
