package scene

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/fyne-io/oksvg"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/srwiley/rasterx"
	"golang.org/x/image/vector"

	"spoon/graph"
)

// MaxPixels bounds a picture; a larger drawing is scaled down to fit.
const MaxPixels = 32_000_000

// WritePNG draws a document with scale pixels to one of Kettle's.
func WritePNG(w io.Writer, doc *graph.Document, look Look, scale float32) error {
	return png.Encode(w, Image(doc, look, scale))
}

// Image is the picture that WritePNG writes.
func Image(doc *graph.Document, look Look, scale float32) *image.RGBA {
	p := &rasterPainter{icons: map[string]image.Image{}}
	s := New(doc, look, p.fonts.measure)
	area, palette := s.Bounds().Grow(margin), Paper()
	p.origin, p.scale = area.Min, min(scale, float32(math.Sqrt(MaxPixels/float64(area.Size().X*area.Size().Y))))
	size := area.Size().Times(p.scale).Point()
	p.image = image.NewRGBA(image.Rect(0, 0, max(size.X, 1), max(size.Y, 1)))
	draw.Draw(p.image, p.image.Rect, image.NewUniform(palette.Background), image.Point{}, draw.Src)
	s.Paint(View{Painter: p, Palette: palette, Area: area})
	return p.image
}

// IconImage draws a node's icon or a badge in a square of size pixels.
func IconImage(name string, size int) image.Image {
	size = max(size, 1)
	picture := image.NewRGBA(image.Rect(0, 0, size, size))
	icon, err := oksvg.ReadIconStream(strings.NewReader(iconSVG(name)))
	if err != nil {
		return picture
	}
	icon.SetTarget(0, 0, float64(size), float64(size))
	for i := range icon.SVGPaths {
		icon.SVGPaths[i].LineWidth *= float64(size) / icon.ViewBox.W // oksvg scales the path but not the pen
	}
	icon.Draw(rasterx.NewDasher(size, size, rasterx.NewScannerGV(size, size, picture, picture.Rect)), 1)
	return picture
}

type rasterPainter struct {
	image  *image.RGBA
	origin Vec
	scale  float32
	fonts  fonts
	icons  map[string]image.Image
	path   vector.Rasterizer
}

func (p *rasterPainter) pixel(v Vec) Vec { return v.Sub(p.origin).Times(p.scale) }

// fill rasterises only the pixels round bounds. trace is given the map from the scene to the path's plane.
func (p *rasterPainter) fill(bounds Rect, ink color.NRGBA, trace func(to func(Vec) (x, y float32))) {
	low, high := p.pixel(bounds.Min).Point(), p.pixel(bounds.Max).Point()
	area := image.Rect(low.X-1, low.Y-1, high.X+1, high.Y+1).Intersect(p.image.Rect)
	if area.Empty() || ink.A == 0 {
		return
	}
	p.path.Reset(area.Dx(), area.Dy())
	trace(func(v Vec) (x, y float32) {
		v = p.pixel(v)
		return v.X - float32(area.Min.X), v.Y - float32(area.Min.Y)
	})
	p.path.ClosePath()
	p.path.Draw(p.image, area, image.NewUniform(ink), image.Point{})
}

// polygons fills the first outline, less any later one that runs the other way.
func (p *rasterPainter) polygons(ink color.NRGBA, outlines ...[]Vec) {
	bounds := Span(outlines[0][0], outlines[0][1])
	for _, corner := range outlines[0] {
		bounds = bounds.Union(Around(corner, 1, 1))
	}
	p.fill(bounds, ink, func(to func(Vec) (x, y float32)) {
		for _, outline := range outlines {
			p.path.MoveTo(to(outline[len(outline)-1]))
			for _, corner := range outline {
				p.path.LineTo(to(corner))
			}
		}
	})
}

func rounded(r Rect, radius float32) []Vec {
	const steps = 8
	inner := r.Grow(-radius)
	var outline []Vec
	for quarter, center := range []Vec{inner.Max, {inner.Min.X, inner.Max.Y}, inner.Min, {inner.Max.X, inner.Min.Y}} {
		for i := range steps + 1 {
			sin, cos := math.Sincos((float64(quarter) + float64(i)/steps) * math.Pi / 2)
			outline = append(outline, center.Add(Vec{float32(cos), float32(sin)}.Times(radius)))
		}
	}
	return outline
}

func (p *rasterPainter) Box(r Rect, radius float32, fill, border color.NRGBA, width float32) {
	hole := rounded(r.Grow(-width), max(radius-width, 0))
	slices.Reverse(hole)
	p.polygons(fill, rounded(r, radius))
	p.polygons(border, rounded(r, radius), hole)
}

// Line goes in short pieces, since filling costs the area of a shape's bounds.
func (p *rasterPainter) Line(a, b Vec, ink color.NRGBA, width float32) {
	aside := b.Sub(a).unit().normal().Times(width / 2)
	pieces := float32(int(b.Sub(a).Length()*p.scale/200) + 1)
	for i := float32(0); i < pieces; i++ {
		from, to := between(a, b, i/pieces), between(a, b, min((i+1.002)/pieces, 1))
		p.polygons(ink, []Vec{from.Add(aside), to.Add(aside), to.Sub(aside), from.Sub(aside)})
	}
}

func (p *rasterPainter) Arrowhead(center, direction Vec, radius float32, ink color.NRGBA) {
	p.polygons(ink, triangle(center, direction, radius))
}

func (p *rasterPainter) Text(text string, at Vec, centered bool, style Font, ink color.NRGBA) {
	if at.Y += style.baseline(); centered {
		at.X -= p.fonts.measure(text, style) / 2
	}
	for _, r := range text {
		face, id, scale := p.fonts.glyph(r, style)
		if outline, ok := face.GlyphData(id).(font.GlyphOutline); ok {
			p.fill(Around(at, 3*style.Size, 3*style.Size), ink, func(to func(Vec) (x, y float32)) {
				p.traceGlyph(outline, func(q font.SegmentPoint) (x, y float32) { return to(at.Add(Vec{q.X, -q.Y}.Times(scale))) })
			})
		}
		at.X += face.HorizontalAdvance(id) * scale
	}
}

func (p *rasterPainter) traceGlyph(outline font.GlyphOutline, to func(font.SegmentPoint) (x, y float32)) {
	for _, segment := range outline.Segments {
		ax, ay := to(segment.Args[0])
		bx, by := to(segment.Args[1])
		cx, cy := to(segment.Args[2])
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			p.path.ClosePath()
			p.path.MoveTo(ax, ay)
		case opentype.SegmentOpLineTo:
			p.path.LineTo(ax, ay)
		case opentype.SegmentOpQuadTo:
			p.path.QuadTo(ax, ay, bx, by)
		case opentype.SegmentOpCubeTo:
			p.path.CubeTo(ax, ay, bx, by, cx, cy)
		}
	}
}

func (p *rasterPainter) Icon(name string, r Rect) {
	if p.icons[name] == nil {
		p.icons[name] = IconImage(name, r.Size().Times(p.scale).Point().X)
	}
	icon, at := p.icons[name], p.pixel(r.Min).Point()
	draw.Draw(p.image, icon.Bounds().Add(image.Pt(at.X, at.Y)), icon, image.Point{}, draw.Over)
}
