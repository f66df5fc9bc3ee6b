package canvas

import (
	"cmp"
	"image/color"
	"math"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	fynecanvas "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"

	"spoon/graph"
	"spoon/graph/scene"
	"spoon/ui/language"
	"spoon/ui/theme"
)

// overviewZoom is where names become too small to read.
const overviewZoom = 0.55

const frameTime = time.Second / 60

var messageFont = scene.Font{Size: 12}

type renderer struct {
	g       *Graph
	painter painter
	layer   *fyne.Container
	clip    *container.Clip

	catchingUp bool // a frame with more of the texts at their new size is due
}

func (g *Graph) CreateRenderer() fyne.WidgetRenderer {
	r := &renderer{g: g, layer: container.NewWithoutLayout()}
	r.painter.icons = map[iconKey][]fyne.CanvasObject{}
	r.clip = container.NewClip(r.layer)
	return r
}

func (r *renderer) Destroy() {}

func (r *renderer) MinSize() fyne.Size { return fyne.NewSize(120, 80) }

func (r *renderer) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{r.clip} }

func (r *renderer) Layout(size fyne.Size) {
	r.clip.Resize(size)
	r.g.frame()
	r.Refresh()
}

func themed(name fyne.ThemeColorName) color.NRGBA {
	return color.NRGBAModel.Convert(theme.Color(name)).(color.NRGBA)
}

func currentPalette() scene.Palette {
	return scene.Palette{
		Background: themed(theme.Canvas), Text: themed(theme.Text), Muted: themed(theme.Muted),
		Accent: themed(theme.Accent), Highlight: themed(theme.Warning),
		Hop: themed(theme.Hop), Disabled: themed(theme.HopDisabled), Info: themed(theme.HopInfo),
		Success: themed(theme.Success), Failure: themed(theme.Failure),
		Note: themed(theme.Note), NoteBorder: themed(theme.NoteBorder),
	}
}

// Refresh paints what is in view, and nothing else.
func (r *renderer) Refresh() {
	g, p, palette := r.g, &r.painter, currentPalette()
	p.reset()
	p.scale = 1
	if window := g.window(); window != nil {
		pixels, _ := window.PixelCoordinateForPosition(fyne.NewPos(1000, 0))
		p.scale = max(float32(pixels)/1000, 0.5)
	}
	p.viewport = g.viewport
	view := scene.View{Painter: p, Palette: palette, Area: g.visible(), Overview: g.zoom < overviewZoom}
	p.Box(view.Area.Grow(2/g.zoom), 0, palette.Background, color.NRGBA{}, 0)
	r.paintGrid(view.Area)
	p.lettering.begin(g.zoom)
	g.scene.Paint(view)
	if p.lettering.end() && !r.catchingUp {
		r.catchingUp = true
		time.AfterFunc(frameTime, func() { fyne.Do(func() { r.catchingUp = false; r.Refresh() }) })
	}
	if o, ok := g.gesture.(overlay); ok {
		o.paint(&view)
	} else if _, pushed := g.gesture.(pushing); g.gesture == nil || pushed {
		for _, h := range g.handles() {
			p.Icon(string(h.Badge()), g.handleOf.HandleBox(h))
		}
	}
	p.viewport = viewport{zoom: 1}
	g.paintMinimap(p, palette)
	r.paintMessages(palette)
	r.layer.Objects = p.objects
	fynecanvas.Refresh(g)
}

func (r *renderer) paintGrid(area scene.Rect) {
	step := float32(4 * graph.Grid)
	for step*r.g.zoom < 48 {
		step *= 2
	}
	ink := scene.Faded(themed(theme.CanvasGrid), 110)
	first := func(from float32) float32 { return float32(math.Ceil(float64(from/step))) * step }
	thin := 1 / r.g.zoom
	for i := range int(area.Size().X/step) + 1 {
		x := first(area.Min.X) + float32(i)*step
		r.painter.Box(scene.Span(scene.Vec{X: x, Y: area.Min.Y}, scene.Vec{X: x + thin, Y: area.Max.Y}), 0, ink, color.NRGBA{}, 0)
	}
	for i := range int(area.Size().Y/step) + 1 {
		y := first(area.Min.Y) + float32(i)*step
		r.painter.Box(scene.Span(scene.Vec{X: area.Min.X, Y: y}, scene.Vec{X: area.Max.X, Y: y + thin}), 0, ink, color.NRGBA{}, 0)
	}
}

func (r *renderer) paintMessages(palette scene.Palette) {
	g := r.g
	if len(g.scene.Nodes)+len(g.scene.Notes) == 0 && g.gesture == nil {
		hint := lang.L("Drag steps here from the Design tab, or drop a data file. Shift-drag from one step to another joins them.")
		if g.doc.Kind() == graph.Job {
			hint = lang.L("Drag job entries here from the palette.")
		}
		r.painter.Text(hint, g.extent().Times(0.5), true, scene.Font{Size: 15}, palette.Muted)
	}
	pointer := scene.Vec{X: g.position.X, Y: g.position.Y + 26}
	if c, ok := g.gesture.(*connecting); ok && c.refusal != nil {
		r.paintBubble(language.Error(c.refusal), pointer, palette.Failure, palette.Background)
	} else if g.notice != "" {
		r.paintBubble(language.Message(g.notice), scene.Vec{X: g.extent().X / 2, Y: 12}, palette.Failure, palette.Background)
	} else if g.gesture == nil {
		if n := g.hover.Node; n != nil {
			below := g.toWidget(scene.Vec{X: n.Box().Center().X, Y: n.Bounds().Max.Y})
			pointer = scene.Vec{X: below.X, Y: below.Y + 6}
		}
		r.paintBubble(cmp.Or(g.handleMeaning(), g.tooltip(g.hover)), pointer, palette.Text, palette.Background)
	}
}

// paintBubble hangs a text below a point, as far as the widget's edges allow.
func (r *renderer) paintBubble(text string, top scene.Vec, fill, ink color.NRGBA) {
	const padding, width, mostLines = 7, 420, 12
	var lines []string
	for line := range strings.Lines(text) {
		if len(lines) < mostLines {
			lines = append(lines, scene.Wrap(line, messageFont, width, mostLines-len(lines), measure)...)
		}
	}
	if len(lines) == 0 {
		return
	}
	size := scene.Vec{Y: float32(len(lines)) * messageFont.LineHeight()}
	for _, line := range lines {
		size.X = max(size.X, measure(line, messageFont))
	}
	room := r.g.extent().Sub(size).Sub(scene.Vec{X: 2 * padding, Y: 2 * padding})
	at := scene.Vec{X: max(min(top.X-size.X/2, room.X), 2*padding), Y: top.Y + padding}
	if at.Y > room.Y {
		at.Y = max(r.g.position.Y-size.Y-scene.IconSize-padding, padding)
	}
	r.painter.Box(scene.Span(at, at.Add(size)).Grow(padding), 5, fill, color.NRGBA{}, 0)
	for _, line := range lines {
		r.painter.Text(line, at, false, messageFont, ink)
		at.Y += messageFont.LineHeight()
	}
}
