package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Flush is Border with no gaps between its parts, for those that have edges of their own. Each edge may be nil.
func Flush(top, bottom, middle fyne.CanvasObject) *fyne.Container {
	c := &fyne.Container{Layout: flushLayout{top, bottom, middle}}
	for _, part := range []fyne.CanvasObject{top, middle, bottom} {
		if part != nil {
			c.Objects = append(c.Objects, part)
		}
	}
	return c
}

type flushLayout struct{ top, bottom, middle fyne.CanvasObject }

func heightOf(o fyne.CanvasObject) float32 {
	if o == nil || !o.Visible() {
		return 0
	}
	return round(o.MinSize().Height)
}

func (l flushLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	return l.middle.MinSize().AddWidthHeight(0, heightOf(l.top)+heightOf(l.bottom))
}

func (l flushLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	edges := []float32{0, heightOf(l.top), max(heightOf(l.top), size.Height-heightOf(l.bottom)), size.Height}
	for i, part := range []fyne.CanvasObject{l.top, l.middle, l.bottom} {
		if part != nil {
			part.Move(fyne.NewPos(0, edges[i]))
			part.Resize(fyne.NewSize(size.Width, max(0, edges[i+1]-edges[i])))
		}
	}
}

// Swap makes page the one object of a stack, and draws it in today's theme.
func Swap(stack *fyne.Container, page fyne.CanvasObject) {
	if len(stack.Objects) != 1 || stack.Objects[0] != page {
		stack.Objects = []fyne.CanvasObject{page}
		stack.Refresh()
	}
}

// Inset puts a margin round an object.
func Inset(vertical, horizontal float32, o fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), o)
}
