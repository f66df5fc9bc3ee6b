package assets

import (
	"bytes"
	"image"
	"testing"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
)

func countWhite(t *testing.T, svg []byte) int {
	t.Helper()
	const size = 68
	icon, err := oksvg.ReadIconStream(bytes.NewReader(svg), oksvg.StrictErrorMode)
	if err != nil {
		t.Fatal(err)
	}
	img := image.NewRGBA(image.Rect(0, 0, size, size))
	icon.SetTarget(0, 0, size, size)
	icon.Draw(rasterx.NewDasher(size, size, rasterx.NewScannerGV(size, size, img, img.Bounds())), 1)
	white := 0
	for i := range size * size {
		// Thin strokes blend with the badge, which is far darker.
		if pixel := img.RGBAAt(i%size, i/size); min(pixel.R, pixel.G, pixel.B) > 150 {
			white++
		}
	}
	return white
}

func TestEveryGlyphDraws(t *testing.T) {
	for _, glyph := range Glyphs() {
		t.Run(glyph, func(t *testing.T) {
			if n := countWhite(t, Icon("input/"+glyph)); n < 40 {
				t.Errorf("only %d white pixels", n)
			}
		})
	}
	if countWhite(t, AppIcon()) == 0 {
		t.Error("the application's icon has no spoon")
	}
}

func TestUnknownNamesGetThePlaceholder(t *testing.T) {
	for _, name := range []string{"", "nothing", "no/such", "no/../spoon"} {
		if HasIcon(name) || !bytes.Equal(Icon(name), Icon("/placeholder")) {
			t.Errorf("%q is not the placeholder", name)
		}
	}
	if !HasIcon("input/file-csv") {
		t.Error("input/file-csv is missing")
	}
}
