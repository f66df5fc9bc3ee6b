// Package theme is the designer's look: a compact light and dark Fyne theme,
// with colour names of its own for the canvas, grids and code.
package theme

import (
	"image/color"
	"strings"
	"sync"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/assets"
)

// Mode chooses between the light and the dark colours.
type Mode int

// The modes. System follows the desktop's setting.
const (
	System Mode = iota
	Light
	Dark
)

type spoonTheme struct {
	fyne.Theme
	mode Mode
}

// New returns the theme, for fyne.Settings.SetTheme.
func New(mode Mode) fyne.Theme { return spoonTheme{fynetheme.DefaultTheme(), mode} }

func (t spoonTheme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	switch t.mode {
	case Light:
		variant = fynetheme.VariantLight
	case Dark:
		variant = fynetheme.VariantDark
	}
	pair, ok := palette[name]
	if !ok {
		return t.Theme.Color(name, variant)
	}
	rgba := pair.light
	if variant == fynetheme.VariantDark {
		rgba = pair.dark
	}
	return color.NRGBA{R: uint8(rgba >> 24), G: uint8(rgba >> 16), B: uint8(rgba >> 8), A: uint8(rgba)}
}

var sizes = map[fyne.ThemeSizeName]float32{
	fynetheme.SizeNameText:            13,
	fynetheme.SizeNameCaptionText:     11,
	fynetheme.SizeNameSubHeadingText:  15,
	fynetheme.SizeNameHeadingText:     20,
	fynetheme.SizeNamePadding:         3,
	fynetheme.SizeNameInnerPadding:    6,
	fynetheme.SizeNameLineSpacing:     3,
	fynetheme.SizeNameInlineIcon:      17,
	fynetheme.SizeNameInputBorder:     1,
	fynetheme.SizeNameInputRadius:     4,
	fynetheme.SizeNameSelectionRadius: 3,
	fynetheme.SizeNameScrollBar:       10,
	fynetheme.SizeNameScrollBarSmall:  5,
}

func (t spoonTheme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return t.Theme.Size(name)
}

// emptyCheck keeps its grey, where Fyne's takes the colour of borders and is fainter than a disabled one.
var emptyCheck = fyne.NewStaticResource("spoon-check.svg", []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24" viewBox="0 0 24 24">
<path d="M6 4h12l2 2v12l-2 2H6l-2-2V6z" fill="none" stroke="#8a919c" stroke-width="1.6" stroke-linejoin="round"/></svg>`))

func (t spoonTheme) Icon(name fyne.ThemeIconName) fyne.Resource {
	if name == fynetheme.IconNameCheckButton {
		return emptyCheck
	}
	return t.Theme.Icon(name)
}

// Color returns a colour of the running application's theme: one of Fyne's names or of this package's.
// Under another theme, as in tests, it gives this theme's colour all the same.
func Color(name fyne.ThemeColorName) color.Color {
	settings := fyne.CurrentApp().Settings()
	current, ok := settings.Theme().(spoonTheme)
	if !ok {
		return New(System).Color(name, settings.ThemeVariant())
	}
	return current.Color(name, settings.ThemeVariant())
}

var icons sync.Map // icon name to fyne.Resource

// Icon returns a step's or job entry's icon, named as for assets.Icon.
func Icon(name string) fyne.Resource {
	icon, ok := icons.Load(name)
	if !ok {
		// Fyne caches a drawn SVG by the name of its resource.
		file := "spoon-" + strings.ReplaceAll(name, "/", "-") + ".svg"
		icon, _ = icons.LoadOrStore(name, fyne.NewStaticResource(file, assets.Icon(name)))
	}
	return icon.(fyne.Resource)
}

// AppIcon returns the application's icon.
func AppIcon() fyne.Resource { return fyne.NewStaticResource("spoon.svg", assets.AppIcon()) }
