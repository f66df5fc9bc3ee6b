package scene

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"io"
	"strings"

	"spoon/graph"
)

const margin = 24

// WriteSVG draws a document as SVG.
func WriteSVG(w io.Writer, doc *graph.Document, look Look) error {
	s := New(doc, look, new(fonts).measure)
	area, palette := s.Bounds().Grow(margin), Paper()
	p := &svgPainter{icons: map[string]int{}}
	fmt.Fprintf(p, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%.0f" height="%.0f" viewBox="%.0f %.0f %.0[1]f %.0[2]f"`+
		` font-family="Helvetica, Arial, sans-serif">`+"\n<title>%[5]s</title>\n", area.Size().X, area.Size().Y, area.Min.X, area.Min.Y, escaped(doc.Name()))
	p.Box(area.Grow(1), 0, palette.Background, color.NRGBA{}, 0)
	s.Paint(View{Painter: p, Palette: palette, Area: area})
	p.WriteString("</svg>\n")
	_, err := p.WriteTo(w)
	return err
}

type svgPainter struct {
	bytes.Buffer
	icons map[string]int
}

func escaped(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder does not fail
	return b.String()
}

func paint(attribute string, c color.NRGBA) string {
	text := fmt.Sprintf(`%s="#%02x%02x%02x"`, attribute, c.R, c.G, c.B)
	if c.A < 255 {
		text += fmt.Sprintf(` %s-opacity="%.2f"`, attribute, float32(c.A)/255)
	}
	return text
}

func (p *svgPainter) Box(r Rect, radius float32, fill, border color.NRGBA, width float32) {
	r = r.Grow(-width / 2)
	fmt.Fprintf(p, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="%g" %s %s stroke-width="%g"/>`+"\n",
		r.Min.X, r.Min.Y, r.Size().X, r.Size().Y, radius, paint("fill", fill), paint("stroke", border), width)
}

func (p *svgPainter) Line(a, b Vec, ink color.NRGBA, width float32) {
	fmt.Fprintf(p, `<path d="M%.1f %.1fL%.1f %.1f" %s stroke-width="%g"/>`+"\n", a.X, a.Y, b.X, b.Y, paint("stroke", ink), width)
}

func (p *svgPainter) Arrowhead(center, direction Vec, radius float32, ink color.NRGBA) {
	t := triangle(center, direction, radius)
	fmt.Fprintf(p, `<path d="M%.1f %.1fL%.1f %.1fL%.1f %.1fZ" %s/>`+"\n", t[0].X, t[0].Y, t[1].X, t[1].Y, t[2].X, t[2].Y, paint("fill", ink))
}

func (p *svgPainter) Text(text string, at Vec, centered bool, font Font, ink color.NRGBA) {
	fmt.Fprintf(p, `<text x="%.1f" y="%.1f" font-size="%.1f" %s xml:space="preserve"`, at.X, at.Y+font.baseline(), font.Size, paint("fill", ink))
	if centered {
		p.WriteString(` text-anchor="middle"`)
	}
	if font.Bold {
		p.WriteString(` font-weight="bold"`)
	}
	if font.Italic {
		p.WriteString(` font-style="italic"`)
	}
	fmt.Fprintf(p, ">%s</text>\n", escaped(text))
}

func (p *svgPainter) Icon(name string, r Rect) {
	id, defined := p.icons[name]
	if !defined {
		id = len(p.icons)
		p.icons[name] = id
		_, rest, _ := strings.Cut(iconSVG(name), "viewBox")
		fmt.Fprintf(p, `<symbol id="icon%d" viewBox%s</symbol>`+"\n", id, strings.TrimSuffix(rest, "</svg>"))
	}
	fmt.Fprintf(p, `<use xlink:href="#icon%d" x="%.1f" y="%.1f" width="%.0f" height="%.0f"/>`+"\n", id, r.Min.X, r.Min.Y, r.Size().X, r.Size().Y)
}
