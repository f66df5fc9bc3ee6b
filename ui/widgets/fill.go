package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"spoon/ui/theme"
)

// Fill is a patch of one of the theme's colours, which follows the theme.
type Fill struct {
	widget.BaseWidget
	Color  fyne.ThemeColorName
	Radius float32
	Border fyne.ThemeColorName // blank for none
	shape  canvas.Rectangle
}

// NewFill makes a patch that is at least one unit wide and high.
func NewFill(color fyne.ThemeColorName) *Fill {
	f := &Fill{Color: color}
	f.ExtendBaseWidget(f)
	return f
}

// NewRule makes a thin line.
func NewRule() fyne.CanvasObject { return NewFill(theme.Line) }

func (f *Fill) CreateRenderer() fyne.WidgetRenderer {
	f.paint()
	return fillRenderer{widget.NewSimpleRenderer(&f.shape), f}
}

func (f *Fill) paint() {
	if f.shape.FillColor, f.shape.CornerRadius = theme.Color(f.Color), f.Radius; f.Border != "" {
		f.shape.StrokeColor, f.shape.StrokeWidth = theme.Color(f.Border), 1
	}
}

type fillRenderer struct {
	fyne.WidgetRenderer
	fill *Fill
}

func (r fillRenderer) Refresh() { r.fill.paint(); r.WidgetRenderer.Refresh() }
