package widgets

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spoon/ui/theme"
)

// tipLayer draws tooltips over its content. A Fyne overlay would take the mouse and keyboard away.
type tipLayer struct {
	widget.BaseWidget
	content fyne.CanvasObject
	painter painter
}

// WithTips wraps a window's whole content, so that tooltips can show in it. Dialogs need no wrapping.
func WithTips(content fyne.CanvasObject) fyne.CanvasObject { return newTipLayer(content) }

func newTipLayer(content fyne.CanvasObject) *tipLayer {
	l := &tipLayer{content: content}
	l.ExtendBaseWidget(l)
	return l
}

func (l *tipLayer) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.New(firstOnly{}, l.content, &l.painter.layer))
}

// firstOnly gives all the room to the first object, and leaves the others where they are.
type firstOnly struct{}

func (firstOnly) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }
func (firstOnly) MinSize(objects []fyne.CanvasObject) fyne.Size      { return objects[0].MinSize() }

// tip is the one tooltip that is showing or about to.
var tip struct {
	timer *time.Timer
	layer *tipLayer
	text  string
}

// ShowTip shows text after a moment near a place on the canvas of over, until HideTip. Blank text hides it.
func ShowTip(over fyne.CanvasObject, text string, at fyne.Position) {
	if text == tip.text && tip.layer != nil {
		return
	}
	HideTip()
	if text == "" {
		return
	}
	tip.text = text
	tip.timer = time.AfterFunc(550*time.Millisecond, func() {
		fyne.Do(func() {
			if c := canvasOf(over); c != nil && tip.text == text {
				drawTip(c, at)
			}
		})
	})
}

// HideTip removes the tooltip.
func HideTip() {
	if tip.timer != nil {
		tip.timer.Stop()
	}
	if tip.layer != nil {
		tip.layer.painter.begin()
		canvas.Refresh(&tip.layer.painter.layer)
	}
	tip.timer, tip.layer, tip.text = nil, nil, ""
}

func drawTip(c fyne.Canvas, at fyne.Position) {
	layer, _ := c.Content().(*tipLayer)
	if d := TopDialog(c); d != nil {
		layer = d.tips
	}
	if tip.layer = layer; layer == nil {
		return
	}
	const pad = 7
	lines, height := wrap(tip.text, 460, 24), measure("M", plain).Height
	var w float32
	for _, line := range lines {
		w = max(w, measure(line, plain).Width+2*pad)
	}
	h := height*float32(len(lines)) + pad
	at = at.Subtract(originOf(layer))
	x, y := max(0, min(at.X+8, layer.Size().Width-w)), at.Y+20
	if y+h > layer.Size().Height {
		y = max(0, at.Y-h-6)
	}
	p := &layer.painter
	p.begin()
	p.fill(x, y, w, h, fynetheme.ColorNameMenuBackground).CornerRadius = 4
	p.outline(x, y, w, h, fynetheme.ColorNameInputBorder).CornerRadius = 4
	for i, line := range lines {
		p.text(x+pad, y+pad/2+float32(i)*height, height, line, theme.Text, plain)
	}
	canvas.Refresh(&p.layer)
}

// wrap breaks text into at most the given number of lines, at spaces where it can.
func wrap(text string, width float32, most int) []string {
	var lines []string
	for paragraph := range strings.Lines(strings.ToValidUTF8(text, "\ufffd")) {
		rest := strings.ReplaceAll(strings.TrimRight(paragraph, "\r\n"), "\t", "  ")
		for more := true; more; {
			if len(lines) == most {
				return append(lines, "…")
			}
			var line string
			if line, more = fit(rest, width, plain); more {
				line = strings.TrimSuffix(line, "…")
				if space := strings.LastIndexByte(line, ' '); space > 0 {
					line = line[:space+1]
				}
				rest = rest[min(len(line), len(rest)):]
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// tipArea lies over an object and watches the mouse for it.
type tipArea struct {
	widget.BaseWidget
	text string
}

// Tip gives a tooltip to an object that does not itself react to hovering, such as a label or icon.
func Tip(o fyne.CanvasObject, text string) fyne.CanvasObject {
	if text == "" {
		return o
	}
	area := &tipArea{text: text}
	area.ExtendBaseWidget(area)
	return container.NewStack(o, area)
}

func (a *tipArea) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(new(fyne.Container))
}
func (a *tipArea) MouseIn(e *desktop.MouseEvent)    { a.MouseMoved(e) }
func (a *tipArea) MouseMoved(e *desktop.MouseEvent) { ShowTip(a, a.text, e.AbsolutePosition) }
func (a *tipArea) MouseOut()                        { HideTip() }
