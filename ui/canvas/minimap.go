package canvas

import (
	"image"
	"image/color"
	"image/draw"
	"strings"

	"fyne.io/fyne/v2"
	fynecanvas "fyne.io/fyne/v2/canvas"

	"spoon/assets"
	"spoon/graph/scene"
)

const minimapWidth, minimapHeight = 176, 112

// minimap shows the whole document in a corner while some of it is out of view.
type minimap struct {
	off, stale bool
	box        scene.Rect // in the widget; zero while not shown
	world      scene.Rect // the part of the scene that box stands for
	palette    scene.Palette
	picture    *fynecanvas.Image
}

// ShowMinimap allows the minimap, as at first, or forbids it.
func (g *Graph) ShowMinimap(show bool) {
	g.minimap.off = !show
	g.Refresh()
}

func (m *minimap) contains(p fyne.Position) bool { return m.box.Contains(scene.Vec{X: p.X, Y: p.Y}) }

func (m *minimap) shrink(r scene.Rect) scene.Rect {
	scale := minimapWidth / m.world.Size().X
	return scene.Rect{Min: r.Min.Sub(m.world.Min).Times(scale), Max: r.Max.Sub(m.world.Min).Times(scale)}
}

// steer centres the view on the place that the pointer shows in the minimap.
func (g *Graph) steer() {
	m := &g.minimap
	offset := scene.Vec{X: g.position.X, Y: g.position.Y}.Sub(m.box.Min)
	g.centerOn(m.world.Min.Add(offset.Times(m.world.Size().X / minimapWidth)))
}

func (g *Graph) paintMinimap(p *painter, palette scene.Palette) {
	m, bounds, view := &g.minimap, g.scene.Bounds(), g.visible()
	if m.off || view.Union(bounds) == view || g.extent().X < 2*minimapWidth || g.extent().Y < 2*minimapHeight {
		m.box = scene.Rect{}
		return
	}
	corner := g.extent().Sub(scene.Vec{X: 12, Y: 12})
	m.box = scene.Span(corner, corner.Sub(scene.Vec{X: minimapWidth, Y: minimapHeight}))
	if m.stale || m.palette != palette {
		width := max(bounds.Size().X, bounds.Size().Y*minimapWidth/minimapHeight, 600) * 1.15
		m.world = scene.Around(bounds.Center(), width, width*minimapHeight/minimapWidth)
		m.stale, m.palette = false, palette
		m.picture = pixelImage(m.render(g.scene))
	}
	p.Box(m.box, 6, scene.Faded(palette.Background, 240), palette.Disabled, 1)
	p.place(m.picture, m.box)
	inner, seen := m.box.Grow(-2), m.shrink(view)
	clamp := func(v scene.Vec) scene.Vec {
		v = v.Add(m.box.Min)
		return scene.Vec{X: min(max(v.X, inner.Min.X), inner.Max.X), Y: min(max(v.Y, inner.Min.Y), inner.Max.Y)}
	}
	p.Box(scene.Span(clamp(seen.Min), clamp(seen.Max)), 3, scene.Faded(palette.Accent, 24), palette.Accent, 1)
}

func (m *minimap) render(s *scene.Scene) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, minimapWidth, minimapHeight))
	fill := func(r scene.Rect, c color.NRGBA) {
		at, size := m.shrink(r).Min.Point(), m.shrink(r).Size().Point()
		draw.Draw(picture, image.Rect(at.X, at.Y, at.X+max(size.X, 2), at.Y+max(size.Y, 2)), image.NewUniform(c), image.Point{}, draw.Src)
	}
	for _, note := range s.Notes {
		fill(note.Bounds(), m.palette.NoteBorder)
	}
	for _, n := range s.Nodes {
		category, _, _ := strings.Cut(n.IconName(), "/")
		fill(n.Box(), assets.CategoryColor(category))
	}
	return picture
}
