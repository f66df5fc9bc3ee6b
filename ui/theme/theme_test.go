package theme

import (
	"image/color"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func grey(name fyne.ThemeColorName) int {
	return int(color.GrayModel.Convert(Color(name)).(color.Gray).Y)
}

func TestTextStandsOutInBothModes(t *testing.T) {
	app := test.NewTempApp(t)
	for mode, sign := range map[Mode]int{Light: 1, Dark: -1} {
		app.Settings().SetTheme(New(mode))
		for _, name := range []fyne.ThemeColorName{Text, Muted, Hop, Failure, Success, CodeKeyword, CodeString, CodeNumber, CodeComment} {
			if contrast := sign * (grey(Surface) - grey(name)); contrast < 90 {
				t.Errorf("mode %d: %s differs from its background by %d", mode, name, contrast)
			}
		}
	}
}
