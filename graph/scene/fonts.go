package scene

import (
	"bytes"
	"io"
	"log"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/goregular"
)

// fonts are those of exported pictures: Go's own, and the system's for what they lack.
type fonts struct {
	faces  map[Font]*font.Face
	system *fontscan.FontMap
}

func (f *fonts) builtIn(style Font) *font.Face {
	style.Size = 0
	if f.faces == nil {
		f.faces = map[Font]*font.Face{}
	}
	if f.faces[style] == nil {
		file := map[Font][]byte{{}: goregular.TTF, {Bold: true}: gobold.TTF, {Italic: true}: goitalic.TTF, {Bold: true, Italic: true}: gobolditalic.TTF}[style]
		f.faces[style], _ = font.ParseTTF(bytes.NewReader(file)) // compiled in, so it parses
	}
	return f.faces[style]
}

// glyph also gives the factor from the face's units to the font's size.
func (f *fonts) glyph(r rune, style Font) (face *font.Face, id font.GID, scale float32) {
	face = f.builtIn(style)
	id, found := face.NominalGlyph(r)
	if !found {
		if f.system == nil {
			f.system = fontscan.NewFontMap(log.New(io.Discard, "", 0))
			_ = f.system.UseSystemFonts("") // without them, the missing-glyph box is drawn
			f.system.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
		}
		if other := f.system.ResolveFace(r); other != nil {
			face = other
			id, _ = face.NominalGlyph(r)
		}
	}
	return face, id, style.Size / float32(face.Upem())
}

func (f *fonts) measure(text string, style Font) float32 {
	var width float32
	for _, r := range text {
		face, id, scale := f.glyph(r, style)
		width += face.HorizontalAdvance(id) * scale
	}
	return width
}

// baseline is how far below the top of a line its letters stand.
func (f Font) baseline() float32 { return f.Size }
