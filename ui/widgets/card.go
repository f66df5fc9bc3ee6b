package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"spoon/ui/theme"
)

// Card is a large button with an item's icon, label and detail.
type Card struct {
	widget.BaseWidget
	Item *Item
	back *Fill
}

// NewCard makes a card that activates its item.
func NewCard(item *Item) fyne.CanvasObject {
	c := &Card{Item: item, back: NewFill(theme.Surface)}
	c.back.Radius, c.back.Border = 8, theme.Line
	c.ExtendBaseWidget(c)
	return c
}

func (c *Card) CreateRenderer() fyne.WidgetRenderer {
	icon := canvas.NewImageFromResource(c.Item.Icon)
	icon.SetMinSize(fyne.NewSquareSize(34))
	label, detail := NewCaption(c.Item.Label, ""), NewCaption(c.Item.Detail, theme.Muted)
	label.Bold, label.Shrinks, detail.Shrinks = true, true, true
	content := Border(nil, nil, container.NewCenter(icon), nil, Inset(0, 4, container.NewVBox(label, detail)))
	return widget.NewSimpleRenderer(Inset(3, 3, container.NewStack(c.back, Inset(11, 12, content))))
}

func (c *Card) Tapped(*fyne.PointEvent)        { c.MouseOut(); c.Item.Activate() }
func (c *Card) Cursor() desktop.Cursor         { return desktop.PointerCursor }
func (c *Card) MouseIn(*desktop.MouseEvent)    { c.back.Border = theme.Accent; c.back.Refresh() }
func (c *Card) MouseOut()                      { c.back.Border = theme.Line; c.back.Refresh() }
func (c *Card) MouseMoved(*desktop.MouseEvent) {}
