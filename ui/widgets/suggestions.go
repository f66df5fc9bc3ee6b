package widgets

import (
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"spoon/ui/theme"
)

// Suggestion is a text that completion offers, with a hint beside it such as a field's type.
type Suggestion struct{ Text, Detail string }

// Source supplies suggestions by calling offer on the UI goroutine, at once or later.
// asked is false while the user merely types, when a source should not go to a database for them.
type Source func(asked bool, offer func([]Suggestion))

// Offer is a source of fixed texts.
func Offer(texts ...string) Source {
	return func(_ bool, offer func([]Suggestion)) {
		all := make([]Suggestion, len(texts))
		for i, text := range texts {
			all[i].Text = text
		}
		offer(all)
	}
}

// matching keeps the suggestions that hold typed: an equal one first, then those that start with it.
func matching(all []Suggestion, typed string) []Suggestion {
	var equal, starting, holding []Suggestion
	typed = strings.ToLower(typed)
	for _, s := range all {
		switch text := strings.ToLower(s.Text); {
		case text == typed:
			equal = append(equal, s)
		case strings.HasPrefix(text, typed):
			starting = append(starting, s)
		case strings.Contains(text, typed):
			holding = append(holding, s)
		}
	}
	return slices.Concat(equal, starting, holding)
}

func variableSuggestions(variables map[string]string) []Suggestion {
	var all []Suggestion
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		all = append(all, Suggestion{Text: "${" + name + "}", Detail: variables[name]})
	}
	return all
}

// openVariable is where the unfinished ${name that ends text begins, or -1.
func openVariable(text []rune) int {
	for i := len(text) - 1; i > 0 && text[i] != '}'; i-- {
		if text[i] == '{' && text[i-1] == '$' {
			return i - 1
		}
	}
	return -1
}

// typist is a widget that goes on receiving what is typed while its suggestions show.
type typist interface {
	fyne.Widget
	fyne.Focusable
	fyne.Shortcutable
}

// dropDown is the list of suggestions under an entry or caret.
type dropDown struct {
	viewport
	owner   typist
	canvas  fyne.Canvas
	overlay *backdrop

	items  []Suggestion
	chosen int // -1 for none
	pick   func(Suggestion)
}

func newDropDown(owner typist) *dropDown {
	d := &dropDown{owner: owner}
	d.init(d, fyne.Size{})
	d.framed = true
	d.overlay = &backdrop{content: container.NewWithoutLayout(d), tapped: d.close}
	d.overlay.ExtendBaseWidget(d.overlay)
	return d
}

func (d *dropDown) isOpen() bool { return d != nil && d.canvas != nil }

// open shows the items under the box at the given place on the canvas, or over it when there is no room.
func (d *dropDown) open(items []Suggestion, chosen int, at fyne.Position, box fyne.Size, pick func(Suggestion)) {
	c := canvasOf(d.owner)
	if len(items) == 0 || c == nil {
		d.close()
		return
	}
	d.items, d.pick, d.offset = items, pick, [2]float64{}
	size := fyne.NewSize(max(box.Width, 160), rowHeight()*float32(min(len(items), 12)))
	for _, item := range items[:min(len(items), 200)] {
		size.Width = max(size.Width, min(620, measure(item.Text+item.Detail, plain).Width+50))
	}
	y := at.Y + box.Height
	if y+size.Height > c.Size().Height {
		y = max(0, at.Y-size.Height)
	}
	d.Move(fyne.NewPos(max(0, min(at.X, c.Size().Width-size.Width)), y))
	d.Resize(size)
	d.choose(chosen)
	if !d.isOpen() {
		HideTip()
		d.canvas = c
		d.overlay.Resize(c.Size())
		c.Overlays().Add(d.overlay)
		c.Focus(d)
	}
}

func (d *dropDown) close() {
	if d.isOpen() {
		d.canvas.Overlays().Remove(d.overlay)
		d.canvas = nil
	}
}

func (d *dropDown) choose(i int) {
	if d.chosen = min(i, len(d.items)-1); i >= 0 {
		h := float64(rowHeight())
		d.reveal(down, float64(d.chosen)*h, float64(d.chosen+1)*h-barWidth, 0)
	}
	d.Refresh()
}

func (d *dropDown) accept() {
	d.close()
	if d.chosen >= 0 {
		d.pick(d.items[d.chosen])
	}
}

func (d *dropDown) extent() (width, height float64) {
	return 0, float64(len(d.items)) * float64(rowHeight())
}

func (d *dropDown) draw(p *painter) {
	h, w := rowHeight(), d.Size().Width
	first, end := d.rowsInView(len(d.items), h, 0)
	for i := first; i < end; i++ {
		y := d.rowTop(i, h)
		if i == d.chosen {
			p.fill(0, y, w, h, theme.Selection)
		}
		text, _ := fit(d.items[i].Text, w-24, plain)
		p.text(8, y, h, text, theme.Text, plain)
		if room := w - measure(text, plain).Width - 40; room > 30 {
			detail, _ := fit(d.items[i].Detail, room, plain)
			p.text(w-14-measure(detail, plain).Width, y, h, detail, theme.Muted, plain)
		}
	}
}

func (d *dropDown) TypedKey(e *fyne.KeyEvent) {
	steps := map[fyne.KeyName]int{fyne.KeyDown: 1, fyne.KeyUp: -1, fyne.KeyPageDown: 11, fyne.KeyPageUp: -11}
	switch {
	case steps[e.Name] != 0:
		d.choose(max(0, d.chosen+steps[e.Name]))
	case e.Name == fyne.KeyEscape:
		d.close()
	case e.Name == fyne.KeyTab:
		d.accept()
		if entry, ok := d.owner.(interface{ tab() }); ok {
			entry.tab()
		}
	case isEnter(e.Name) && d.chosen >= 0:
		d.accept()
	case isEnter(e.Name), e.Name == fyne.KeyLeft, e.Name == fyne.KeyRight, e.Name == fyne.KeyHome, e.Name == fyne.KeyEnd:
		d.close()
		fallthrough
	default:
		d.owner.TypedKey(e)
	}
}

func (d *dropDown) TypedRune(r rune)              { d.owner.TypedRune(r) }
func (d *dropDown) TypedShortcut(s fyne.Shortcut) { d.close(); d.owner.TypedShortcut(s) }
func (d *dropDown) AcceptsTab() bool              { return true }
func (d *dropDown) KeyDown(*fyne.KeyEvent)        {}

// KeyUp keeps an entry from taking Shift to be held for ever.
func (d *dropDown) KeyUp(e *fyne.KeyEvent) {
	if keyable, ok := d.owner.(desktop.Keyable); ok {
		keyable.KeyUp(e)
	}
}

func (d *dropDown) Tapped(e *fyne.PointEvent) {
	d.choose(d.rowAt(e.Position.Y, rowHeight()))
	d.accept()
}

func (d *dropDown) MouseIn(*desktop.MouseEvent) {}
func (d *dropDown) MouseOut()                   {}

func (d *dropDown) MouseMoved(e *desktop.MouseEvent) {
	d.chosen = min(d.rowAt(e.Position.Y, rowHeight()), len(d.items)-1)
	d.Refresh()
}

// backdrop is an overlay that hears of clicks beside its content.
type backdrop struct {
	widget.BaseWidget
	content fyne.CanvasObject
	tapped  func()
}

func (b *backdrop) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(b.content) }
func (b *backdrop) Tapped(*fyne.PointEvent)             { b.tapped() }
func (b *backdrop) TappedSecondary(*fyne.PointEvent)    { b.tapped() }
