package widgets

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/ui/theme"
)

// Item is a line of an Outline. Every part but the label is optional.
type Item struct {
	Label  string
	Detail string // follows the label, muted
	Aside  string // on the right, muted
	Tip    string
	Alias  string // another label, by which it is found too
	Icon   fyne.Resource

	Children []*Item
	Open     bool // at first; after that the user's choice lasts, by the labels that lead here

	Select   func() // a click
	Activate func() // a double click, or Enter
	Menu     func() []*fyne.MenuItem
	// Drag follows the pointer, by its place in the window, until the item is dropped.
	Drag func(at fyne.Position, dropped bool)
}

// Outline is a tree or list of any length.
type Outline struct {
	viewport
	Placeholder string
	OneClick    bool // a click activates

	items    []*Item
	lines    []outlineLine
	toggled  map[string]bool
	indent   float32 // of the top level, which has room for arrows only in a tree
	cursor   int
	hovered  int
	icons    iconPool
	clicks   clicks
	held     *Item
	dragging *fyne.Position
}

type outlineLine struct {
	*Item
	path  string
	depth int
	open  bool
}

const outlineStep = 16

// NewOutline makes an empty outline.
func NewOutline() *Outline {
	o := &Outline{toggled: map[string]bool{}, cursor: -1, hovered: -1}
	o.init(o, fyne.NewSize(120, 60))
	return o
}

func lineHeight() float32 { return rowHeight() + 2 }

// SetItems replaces the items, and keeps the place in them.
func (o *Outline) SetItems(items []*Item) {
	var current string
	if o.cursor >= 0 {
		current = o.lines[o.cursor].path
	}
	o.items, o.lines, o.indent = items, nil, 8
	if slices.ContainsFunc(items, func(item *Item) bool { return len(item.Children) > 0 }) {
		o.indent += outlineStep
	}
	o.flatten(items, "", 0)
	o.cursor = slices.IndexFunc(o.lines, func(line outlineLine) bool { return line.path == current })
	o.Refresh()
}

func (o *Outline) flatten(items []*Item, parent string, depth int) {
	for _, item := range items {
		path := parent + "\n" + item.Label + "\t" + item.Detail
		open := len(item.Children) > 0 && item.Open != o.toggled[path]
		if o.lines = append(o.lines, outlineLine{item, path, depth, open}); open {
			o.flatten(item.Children, path, depth+1)
		}
	}
}

// Items are those in view or scrolled out of it, from the top.
func (o *Outline) Items() []*Item {
	items := make([]*Item, len(o.lines))
	for i, line := range o.lines {
		items[i] = line.Item
	}
	return items
}

// MoveTo puts the cursor on a line and scrolls to it.
func (o *Outline) MoveTo(line int) {
	if o.cursor = -1; len(o.lines) > 0 {
		o.cursor = clamp(line, 0, len(o.lines)-1)
		o.reveal(down, float64(o.cursor)*float64(lineHeight()), float64(o.cursor+1)*float64(lineHeight()), 0)
	}
	o.Refresh()
}

func (o *Outline) extent() (width, height float64) {
	return 0, float64(len(o.lines)) * float64(lineHeight())
}

func (o *Outline) labelAt(line outlineLine) float32 {
	return o.indent + float32(line.depth)*outlineStep*0.75
}

func (o *Outline) draw(p *painter) {
	o.icons.begin()
	h, width := lineHeight(), o.Size().Width
	first, end := o.rowsInView(len(o.lines), h, 0)
	for i := first; i < end; i++ {
		switch y := o.rowTop(i, h); i {
		case o.cursor:
			p.fill(3, y+1, width-6, h-2, theme.Selection).CornerRadius = 4
		case o.hovered:
			p.fill(3, y+1, width-6, h-2, fynetheme.ColorNameHover).CornerRadius = 4
		}
		o.drawLine(p, o.lines[i], o.rowTop(i, h), h, width-barWidth)
	}
	if len(o.lines) == 0 {
		lines := wrap(o.Placeholder, width-24, 6)
		for i, text := range lines {
			y := min(o.Size().Height/2, 90) + h*(float32(i)-float32(len(lines))/2)
			p.text((width-measure(text, plain).Width)/2, y, h, text, theme.Muted, plain)
		}
	}
}

func (o *Outline) drawLine(p *painter, line outlineLine, y, h, right float32) {
	x := o.labelAt(line)
	if midX, midY := x-10, round(y+h/2); line.open {
		p.line(midX-4, midY-2, midX, midY+2, theme.Muted)
		p.line(midX, midY+2, midX+4, midY-2, theme.Muted)
	} else if len(line.Children) > 0 {
		p.line(midX-2, midY-4, midX+2, midY, theme.Muted)
		p.line(midX+2, midY, midX-2, midY+4, theme.Muted)
	}
	if line.Icon != nil {
		o.icons.draw(p, line.Icon, x, y, h, 18)
		x += 25
	}
	if aside, _ := fit(line.Aside, right/3, plain); aside != "" {
		right -= measure(aside, plain).Width
		p.text(right, y, h, aside, theme.Muted, plain)
		right -= 10
	}
	label, _ := fit(line.Label, right-x, plain)
	p.text(x, y, h, label, theme.Text, plain)
	if x += measure(label, plain).Width + 10; right-x > 30 {
		detail, _ := fit(line.Detail, right-x, plain)
		p.text(x, y, h, detail, theme.Muted, plain)
	}
}

func (o *Outline) lineAt(at fyne.Position) int {
	if i := o.rowAt(at.Y, lineHeight()); at.Y >= 0 && i < len(o.lines) {
		return i
	}
	return -1
}

func (o *Outline) toggle(line outlineLine) {
	o.toggled[line.path] = !o.toggled[line.path]
	o.SetItems(o.items)
}

func (o *Outline) activate(line outlineLine) {
	if line.Activate != nil {
		line.Activate()
	} else if len(line.Children) > 0 {
		o.toggle(line)
	} else if line.Select != nil {
		line.Select()
	}
}

func (o *Outline) MouseDown(e *desktop.MouseEvent) {
	HideTip()
	if o.held, o.cursor = nil, o.lineAt(e.Position); !o.OneClick {
		focus(o)
	}
	if o.Refresh(); o.cursor < 0 || e.Button != desktop.MouseButtonPrimary {
		return
	}
	switch line, double := o.lines[o.cursor], o.clicks.add(e.AbsolutePosition) == 2; {
	case len(line.Children) > 0 && (line.Activate == nil || e.Position.X < o.labelAt(line)):
		o.toggle(line)
	case double || o.OneClick:
		o.activate(line)
	default:
		if o.held = line.Item; line.Select != nil {
			line.Select()
		}
	}
}

func (o *Outline) MouseUp(*desktop.MouseEvent) {}

// Tapped keeps Fyne from taking the focus away after a click.
func (o *Outline) Tapped(*fyne.PointEvent) {}

func (o *Outline) TappedSecondary(e *fyne.PointEvent) {
	if i := o.lineAt(e.Position); i >= 0 && o.lines[i].Menu != nil {
		showMenu(o, e.AbsolutePosition, o.lines[i].Menu())
	}
}

func (o *Outline) Dragged(e *fyne.DragEvent) {
	if o.held != nil && o.held.Drag != nil {
		HideTip()
		o.dragging = &e.AbsolutePosition
		o.held.Drag(*o.dragging, false)
	}
}

func (o *Outline) DragEnd() {
	if at := o.dragging; at != nil && o.held != nil {
		o.dragging = nil
		o.held.Drag(*at, true)
	}
}

func (o *Outline) MouseIn(e *desktop.MouseEvent) { o.MouseMoved(e) }

func (o *Outline) MouseMoved(e *desktop.MouseEvent) {
	i := o.lineAt(e.Position)
	if i == o.hovered || o.dragging != nil {
		return
	}
	if HideTip(); i >= 0 {
		line, cut := o.lines[i], ""
		if text := line.Label + "  " + line.Detail; measure(text, plain).Width > o.Size().Width-o.labelAt(line)-40 {
			cut = text
		}
		ShowTip(o, cmp.Or(line.Tip, cut), e.AbsolutePosition)
	}
	o.hovered = i
	o.Refresh()
}

func (o *Outline) MouseOut() {
	HideTip()
	o.hovered = -1
	o.Refresh()
}

// Navigate does what Up, Down, Page Up, Page Down and Enter do, so that a search box can pass them on. It reports whether the key was one.
func (o *Outline) Navigate(e *fyne.KeyEvent) bool {
	page := o.pageRows(lineHeight())
	switch by := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page}[e.Name]; {
	case by != 0:
		if o.MoveTo(o.cursor + by); o.cursor >= 0 && o.lines[o.cursor].Select != nil {
			o.lines[o.cursor].Select()
		}
	case isEnter(e.Name) && o.cursor >= 0:
		o.activate(o.lines[o.cursor])
	default:
		return false
	}
	return true
}

func (o *Outline) TypedKey(e *fyne.KeyEvent) {
	if o.cursor >= 0 && (e.Name == fyne.KeyLeft || e.Name == fyne.KeyRight) {
		if line := o.lines[o.cursor]; line.open == (e.Name == fyne.KeyLeft) {
			o.toggle(line)
		}
	} else if !o.Navigate(e) {
		PassKey(o, e)
	}
}

func (o *Outline) TypedRune(rune)                {}
func (o *Outline) TypedShortcut(s fyne.Shortcut) { PassShortcut(o, s) }
