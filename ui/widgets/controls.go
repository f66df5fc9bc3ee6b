package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"
)

// Border is container.NewBorder with Tab going in reading order, where Fyne's starts in the middle.
func Border(top, bottom, left, right fyne.CanvasObject, middle ...fyne.CanvasObject) *fyne.Container {
	parts := slices.Concat([]fyne.CanvasObject{top, left}, middle, []fyne.CanvasObject{right, bottom})
	return container.New(layout.NewBorderLayout(top, bottom, left, right), slices.DeleteFunc(parts, func(o fyne.CanvasObject) bool { return o == nil })...)
}

// Button is a button with a tooltip, which passes on the keys it does not use.
type Button struct {
	widget.Button
	Tip string
}

// NewButton makes a button with a label.
func NewButton(label string, tapped func()) *Button {
	b := &Button{Button: widget.Button{Text: label, OnTapped: tapped}}
	b.ExtendBaseWidget(b)
	return b
}

// NewIconButton makes a flat button for a toolbar.
func NewIconButton(icon fyne.Resource, tip string, tapped func()) *Button {
	b := NewButton("", tapped)
	b.Icon, b.Tip, b.Importance = icon, tip, widget.LowImportance
	return b
}

func (b *Button) MinSize() fyne.Size {
	if b.Text == "" {
		return b.Button.MinSize()
	}
	return b.Button.MinSize().AddWidthHeight(8, 0).Max(fyne.NewSize(76, 0))
}

func (b *Button) Tapped(e *fyne.PointEvent) { HideTip(); b.Button.Tapped(e) }
func (b *Button) MouseOut()                 { HideTip(); b.Button.MouseOut() }

func (b *Button) MouseIn(e *desktop.MouseEvent) {
	b.Button.MouseIn(e)
	ShowTip(b, b.Tip, e.AbsolutePosition)
}

func (b *Button) TypedKey(e *fyne.KeyEvent) {
	if e.Name == fyne.KeySpace || isEnter(e.Name) {
		b.Tapped(nil)
	} else {
		PassKey(b, e)
	}
}

// Check is a check box with a tooltip, which passes on the keys it does not use.
type Check struct {
	widget.Check
	Tip string
}

// NewCheck makes a check box.
func NewCheck(label string, checked bool, changed func(bool)) *Check {
	c := &Check{Check: widget.Check{Text: label, Checked: checked, OnChanged: changed}}
	c.ExtendBaseWidget(c)
	return c
}

// MinSize is lower than Fyne's, so that a run of check boxes stays compact.
func (c *Check) MinSize() fyne.Size { return c.Check.MinSize().SubtractWidthHeight(0, 7) }

func (c *Check) TypedKey(e *fyne.KeyEvent) { PassKey(c, e) }
func (c *Check) MouseOut()                 { HideTip(); c.Check.MouseOut() }

func (c *Check) MouseIn(e *desktop.MouseEvent) {
	c.Check.MouseIn(e)
	ShowTip(c, c.Tip, e.AbsolutePosition)
}
