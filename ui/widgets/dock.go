package widgets

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// Dock puts a panel to the left of, or below, the main content, with an edge that can be dragged.
// Unlike Fyne's Split, the panel keeps its size when the window changes, and a drag redraws nothing that stays.
type Dock struct {
	// View is what goes in the window.
	View *fyne.Container
	// OnUnfold, if set, is called when the user drags a folded panel open.
	OnUnfold func()

	below  bool
	extent *float32
	folded float32 // the extent while folded; negative when it is not
}

// NewDock keeps the panel's width or height in extent, which several docks may share. While that is 0 it suits the window.
func NewDock(main, panel fyne.CanvasObject, below bool, extent *float32) *Dock {
	d := &Dock{below: below, extent: extent, folded: -1}
	edge := &dockEdge{dock: d}
	edge.ExtendBaseWidget(edge)
	d.View = &fyne.Container{Layout: dockLayout{d}, Objects: []fyne.CanvasObject{main, panel, NewRule(), edge}}
	return d
}

// Fold shrinks the panel to a size, which may be 0.
func (d *Dock) Fold(to float32) { d.folded = to; d.Arrange() }

// Unfold gives the panel its size back.
func (d *Dock) Unfold() { d.Fold(-1) }

// Folded reports whether the panel is folded.
func (d *Dock) Folded() bool { return d.folded >= 0 }

// Arrange lays the dock out again, as after another dock has changed the extent.
func (d *Dock) Arrange() {
	if d.folded == 0 {
		d.View.Objects[1].Hide()
	} else if !d.View.Objects[1].Visible() {
		d.View.Objects[1].Show()
	}
	d.View.Layout.Layout(d.View.Objects, d.View.Size())
	canvas.Refresh(d.View.Objects[2])
}

type dockLayout struct{ *Dock }

func (dockLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(320, 200) }

func (d dockLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const least, usual, grip = 120, 290, 3
	span := size.Width
	if d.below {
		span = size.Height
	}
	if span == 0 {
		return
	}
	extent := round(max(least, min(cmp.Or(*d.extent, min(usual, span/2)), span-least)))
	if d.Folded() {
		extent = d.folded
	}
	// Each part is a stretch from the panel's side of the dock.
	for i, part := range [][2]float32{{extent + 1, span}, {0, extent}, {extent, extent + 1}, {extent - grip, extent + grip}} {
		if d.below {
			objects[i].Move(fyne.NewPos(0, span-part[1]))
			objects[i].Resize(fyne.NewSize(size.Width, part[1]-part[0]))
		} else {
			objects[i].Move(fyne.NewPos(part[0], 0))
			objects[i].Resize(fyne.NewSize(part[1]-part[0], size.Height))
		}
	}
}

type dockEdge struct {
	widget.BaseWidget
	dock *Dock
}

func (e *dockEdge) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(new(fyne.Container))
}

func (e *dockEdge) Cursor() desktop.Cursor {
	if e.dock.below {
		return desktop.VResizeCursor
	}
	return desktop.HResizeCursor
}

func (e *dockEdge) Dragged(drag *fyne.DragEvent) {
	d := e.dock
	at := drag.AbsolutePosition.Subtract(originOf(d.View))
	if *d.extent = at.X; d.below {
		*d.extent = d.View.Size().Height - at.Y
	}
	folded := d.Folded()
	if d.Unfold(); folded && d.OnUnfold != nil {
		d.OnUnfold()
	}
}

func (e *dockEdge) DragEnd() {}
