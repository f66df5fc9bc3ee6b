package theme

import (
	"bytes"
	"io"
	"log"
	"testing"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
)

func TestHanIsDrawnInChineseShapes(t *testing.T) {
	chinese, found := findChinese(font.WeightNormal, font.WeightNormal)
	if !found {
		t.Skip("no Chinese font is installed")
	}
	face, err := font.ParseTTF(bytes.NewReader(chineseRegular().Content()))
	if err != nil {
		t.Fatal(err)
	}
	if family := font.NormalizeFamily(face.Describe().Family); family != chinese.Family {
		t.Errorf("the window's font is %s, not %s", family, chinese.Family)
	}

	preferChinese()
	fallback := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	if err := fallback.UseSystemFonts(""); err != nil {
		t.Fatal(err)
	}
	for _, generic := range []string{fontscan.SansSerif, fontscan.Monospace} {
		fallback.SetQuery(fontscan.Query{Families: []string{generic}})
		if family, _ := fallback.FontMetadata(fallback.ResolveFace('直').Font); family != chinese.Family {
			t.Errorf("%s falls back on %s, not %s", generic, family, chinese.Family)
		}
	}
}
