package widgets

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spoon/ui/theme"
)

// Caption is a line of text in any of the theme's colours and any size.
type Caption struct {
	widget.BaseWidget
	Text     string
	Color    fyne.ThemeColorName // blank for the usual
	TextSize float32             // 0 for the usual
	Bold     bool
	Shrinks  bool // it asks for no width, and is cut to what it gets
}

// NewCaption makes a caption.
func NewCaption(text string, color fyne.ThemeColorName) *Caption {
	c := &Caption{Text: text, Color: color}
	c.ExtendBaseWidget(c)
	return c
}

// Set changes the text and its colour.
func (c *Caption) Set(text string, color fyne.ThemeColorName) {
	if text != c.Text || color != c.Color {
		c.Text, c.Color = text, color
		c.Refresh()
	}
}

func (c *Caption) CreateRenderer() fyne.WidgetRenderer { return &captionRenderer{Caption: c} }

type captionRenderer struct {
	*Caption
	line canvas.Text
}

const captionPad = 4

func (r *captionRenderer) Destroy()                     {}
func (r *captionRenderer) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{&r.line} }
func (r *captionRenderer) Refresh()                     { r.Layout(r.Size()); canvas.Refresh(r.Caption) }

func (r *captionRenderer) textSize() float32 { return cmp.Or(r.TextSize, fynetheme.TextSize()) }

func (r *captionRenderer) MinSize() fyne.Size {
	size := fyne.MeasureText(cmp.Or(r.Text, " "), r.textSize(), fyne.TextStyle{Bold: r.Bold})
	if r.Shrinks {
		size.Width = 0
	}
	return size.AddWidthHeight(2*captionPad, 0)
}

func (r *captionRenderer) Layout(size fyne.Size) {
	r.line.Text, r.line.TextSize, r.line.TextStyle.Bold = r.Text, r.textSize(), r.Bold
	if r.line.Color = theme.Color(cmp.Or(r.Color, theme.Text)); r.Shrinks {
		r.line.Text, _ = fit(r.Text, (size.Width-2*captionPad)*fynetheme.TextSize()/r.textSize(), r.line.TextStyle)
	}
	r.line.Move(fyne.NewPos(captionPad, round((size.Height-r.MinSize().Height)/2)))
}
