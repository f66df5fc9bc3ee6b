package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spoon/ui/theme"
)

// frame covers the window, and draws and places a dialog's panel in it.
type frame struct {
	widget.BaseWidget
	dialog  *Dialog
	painter painter
	icon    *widget.Icon
	close   *entryIcon
	handles []*handle // the title bar, the right edge, the bottom edge and the corner

	wanted    fyne.Size
	shift     fyne.Position // from the centre
	maximised bool
	size      fyne.Size // as laid out
}

const (
	titleHeight = 38
	framePad    = 12
)

func newFrame(d *Dialog) *frame {
	f := &frame{dialog: d, wanted: d.options.Size, maximised: d.options.Maximised, icon: widget.NewIcon(d.options.Icon)}
	f.close = newEntryIcon(fynetheme.WindowCloseIcon(), "", d.Cancel)
	f.handles = []*handle{
		{cursor: desktop.DefaultCursor, dragged: f.move, doubled: func() { f.maximised = !f.maximised; f.Refresh() }},
		{cursor: desktop.HResizeCursor, dragged: func(by fyne.Delta) { f.grow(by.DX, 0) }},
		{cursor: desktop.VResizeCursor, dragged: func(by fyne.Delta) { f.grow(0, by.DY) }},
		{cursor: desktop.CrosshairCursor, dragged: func(by fyne.Delta) { f.grow(by.DX, by.DY) }},
	}
	for _, h := range f.handles {
		h.ExtendBaseWidget(h)
	}
	f.ExtendBaseWidget(f)
	return f
}

func (f *frame) move(by fyne.Delta) {
	f.shift = f.shift.Add(by)
	f.Refresh()
}

func (f *frame) grow(dx, dy float32) {
	f.wanted, f.maximised = f.size.AddWidthHeight(dx, dy-f.statusHeight()), false
	f.refit()
}

// refit takes the panel's new size, and keeps its top left corner in place.
func (f *frame) refit() {
	size := f.panelSize()
	f.move(fyne.NewDelta((size.Width-f.size.Width)/2, (size.Height-f.size.Height)/2))
}

func (f *frame) statusHeight() float32 {
	if f.dialog.status.Hidden {
		return 0
	}
	return f.dialog.status.MinSize().Height + fynetheme.Padding()
}

func (f *frame) panelSize() fyne.Size {
	room := f.Size().SubtractWidthHeight(16, 16)
	if f.maximised {
		return room
	}
	return f.wanted.AddWidthHeight(0, f.statusHeight()).Max(f.dialog.body.MinSize().AddWidthHeight(2*framePad, titleHeight+2*framePad)).Min(room)
}

func (f *frame) CreateRenderer() fyne.WidgetRenderer { return frameRenderer{f} }

type frameRenderer struct{ f *frame }

func (r frameRenderer) Destroy()           {}
func (r frameRenderer) MinSize() fyne.Size { return fyne.Size{} }
func (r frameRenderer) Refresh()           { r.Layout(r.f.Size()); canvas.Refresh(&r.f.painter.layer) }

func (r frameRenderer) Objects() []fyne.CanvasObject {
	f := r.f
	return []fyne.CanvasObject{&f.painter.layer, f.dialog.body, f.icon, f.handles[0], f.handles[1], f.handles[2], f.handles[3], f.close}
}

func (r frameRenderer) Layout(room fyne.Size) {
	f, p := r.f, &r.f.painter
	if room.IsZero() {
		return
	}
	f.size = f.panelSize()
	w, h := round(f.size.Width), round(f.size.Height)
	freeX, freeY := (room.Width-w)/2, (room.Height-h)/2
	f.shift = fyne.NewPos(max(-freeX, min(f.shift.X, freeX)), max(-freeY, min(f.shift.Y, freeY)))
	x, y := round(freeX+f.shift.X), round(freeY+f.shift.Y)
	put := func(o fyne.CanvasObject, left, top, width, height float32) {
		o.Move(fyne.NewPos(x+left, y+top))
		o.Resize(fyne.NewSize(width, height))
	}

	p.begin()
	p.fill(0, 0, room.Width, room.Height, fynetheme.ColorNameShadow)
	p.fill(x-2, y, w+4, h+4, fynetheme.ColorNameShadow).CornerRadius = 10
	p.fill(x, y, w, h, fynetheme.ColorNameOverlayBackground).CornerRadius = 8
	p.fill(x, y+titleHeight, w, 1, theme.Line)
	p.outline(x, y, w, h, fynetheme.ColorNameInputBorder).CornerRadius = 8
	p.line(x+w-11, y+h-4, x+w-4, y+h-11, fynetheme.ColorNameInputBorder)
	indent := float32(framePad + 2)
	if f.icon.Resource != nil {
		put(f.icon, framePad, 8, 22, 22)
		indent += 28
	}
	title, _ := fit(f.dialog.options.Title, w-indent-40, bold)
	p.text(x+indent, y, titleHeight, title, theme.Text, bold)

	put(f.close, w-34, 6, 26, 26)
	put(f.handles[0], 0, 0, w, titleHeight)
	put(f.handles[1], w-4, 0, 8, h)
	put(f.handles[2], 0, h-4, w, 8)
	put(f.handles[3], w-12, h-12, 16, 16)
	body := f.dialog.body
	put(body, framePad, titleHeight+framePad, w-2*framePad, h-titleHeight-2*framePad)
	body.Layout.Layout(body.Objects, body.Size()) // the status may have come or gone
}

// handle is an invisible strip to drag.
type handle struct {
	widget.BaseWidget
	cursor  desktop.Cursor
	dragged func(fyne.Delta)
	doubled func()
}

func (h *handle) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(new(fyne.Container))
}
func (h *handle) Cursor() desktop.Cursor    { return h.cursor }
func (h *handle) Dragged(e *fyne.DragEvent) { h.dragged(e.Dragged) }
func (h *handle) DragEnd()                  {}

func (h *handle) DoubleTapped(*fyne.PointEvent) {
	if h.doubled != nil {
		h.doubled()
	}
}
