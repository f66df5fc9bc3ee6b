package widgets

import (
	"runtime"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spoon/ui/theme"
)

// Menu is an open menu with its open submenus. Fyne's own is tall, and its keys can hardly be read.
type Menu struct {
	widget.BaseWidget
	canvas  fyne.Canvas
	painter painter
	levels  []*menuLevel
	bar     *MenuBar // that it hangs from, or nil
}

type menuLevel struct {
	items  []*fyne.MenuItem
	at     fyne.Position
	size   fyne.Size
	tops   []float32 // of each item, and the bottom of the last
	active int
}

const (
	menuPad    = 4
	menuIndent = 24
)

// ShowMenu opens a menu at a place in the window.
func ShowMenu(c fyne.Canvas, at fyne.Position, items []*fyne.MenuItem) *Menu {
	HideTip()
	m := &Menu{canvas: c}
	m.ExtendBaseWidget(m)
	m.open(items, at, at.X)
	c.Overlays().Add(m)
	m.Resize(c.Size())
	c.Focus(m)
	return m
}

// Items are those of the first level.
func (m *Menu) Items() []*fyne.MenuItem { return m.levels[0].items }

// open adds a level to the right of at or, without room there, to the left of flipAt.
func (m *Menu) open(items []*fyne.MenuItem, at fyne.Position, flipAt float32) {
	l, room := &menuLevel{items: items, tops: []float32{menuPad}, active: -1}, m.canvas.Size()
	height := min(lineHeight(), round((room.Height-2*menuPad)/float32(max(1, len(items)))))
	for i, item := range items {
		if item.IsSeparator {
			l.tops = append(l.tops, l.tops[i]+7)
		} else {
			l.tops = append(l.tops, l.tops[i]+height)
		}
		l.size.Width = max(l.size.Width, 170, round(measure(item.Label+KeyText(item.Shortcut), plain).Width)+3*menuIndent)
	}
	if l.size.Height = l.tops[len(items)] + menuPad; at.X+l.size.Width > room.Width {
		at.X = flipAt - l.size.Width
	}
	l.at = fyne.NewPos(round(max(0, at.X)), round(max(0, min(at.Y, room.Height-l.size.Height))))
	m.levels = append(m.levels, l)
}

// Close removes the menu.
func (m *Menu) Close() {
	if m.canvas.Overlays().Remove(m); m.bar != nil {
		m.bar.setOpen(-1)
	}
}

// Choose does what a click on an item does.
func (m *Menu) Choose(item *fyne.MenuItem) {
	if item.Action != nil && !item.Disabled {
		m.Close()
		item.Action()
	}
}

// point makes an item the active one of its level, and opens its submenu.
func (m *Menu) point(level, index int) {
	l := m.levels[level]
	if index >= 0 && (l.items[index].IsSeparator || l.items[index].Disabled) {
		index = -1
	}
	if l.active == index {
		return
	}
	if m.levels, l.active = m.levels[:level+1], index; index >= 0 && l.items[index].ChildMenu != nil {
		m.open(l.items[index].ChildMenu.Items, l.at.AddXY(l.size.Width-2, l.tops[index]-menuPad), l.at.X+2)
	}
	m.Refresh()
}

func (m *Menu) itemAt(at fyne.Position) (level, index int) {
	for level, l := range slices.Backward(m.levels) {
		if in := at.Subtract(l.at); in.X >= 0 && in.X < l.size.Width && in.Y >= 0 && in.Y < l.size.Height {
			return level, max(-1, slices.IndexFunc(l.tops, func(top float32) bool { return top > in.Y })-1)
		}
	}
	return -1, -1
}

func (m *Menu) MouseIn(*desktop.MouseEvent) {}
func (m *Menu) MouseOut()                   {}

func (m *Menu) MouseMoved(e *desktop.MouseEvent) {
	if level, index := m.itemAt(e.AbsolutePosition); level >= 0 {
		m.point(level, index)
	} else if m.bar != nil {
		m.bar.switchTo(m, m.bar.titleAt(e.AbsolutePosition.Subtract(originOf(m.bar))))
	}
}

func (m *Menu) Tapped(e *fyne.PointEvent) {
	if level, index := m.itemAt(e.AbsolutePosition); level < 0 {
		m.Close()
	} else if index >= 0 {
		m.point(level, index)
		m.Choose(m.levels[level].items[index])
	}
}

func (m *Menu) TappedSecondary(e *fyne.PointEvent) { m.Tapped(e) }
func (m *Menu) FocusGained()                       {}
func (m *Menu) FocusLost()                         {}
func (m *Menu) TypedRune(rune)                     {}
func (m *Menu) TypedShortcut(fyne.Shortcut)        {}

// Step moves the cursor of the level that has the keys to the next item that can be chosen.
func (m *Menu) Step(by int) { m.step(m.keyed(), by) }

func (m *Menu) step(level, by int) {
	l := m.levels[level]
	at := l.active
	if at < 0 && by < 0 {
		at = 0
	}
	for range l.items {
		if at = (at + by + len(l.items)) % len(l.items); !l.items[at].IsSeparator && !l.items[at].Disabled {
			m.point(level, at)
			return
		}
	}
}

// keyed is the deepest level with an active item. A submenu shows before the keys enter it.
func (m *Menu) keyed() int {
	level := len(m.levels) - 1
	if level > 0 && m.levels[level].active < 0 {
		level--
	}
	return level
}

func (m *Menu) TypedKey(e *fyne.KeyEvent) {
	level := m.keyed()
	l, enter := m.levels[level], isEnter(e.Name) || e.Name == fyne.KeySpace
	switch {
	case e.Name == fyne.KeyEscape:
		m.Close()
	case e.Name == fyne.KeyDown:
		m.Step(1)
	case e.Name == fyne.KeyUp:
		m.Step(-1)
	case (enter || e.Name == fyne.KeyRight) && level < len(m.levels)-1:
		m.step(level+1, 1)
	case enter && l.active >= 0:
		m.Choose(l.items[l.active])
	case e.Name == fyne.KeyLeft && level > 0:
		m.point(level, -1)
	case e.Name == fyne.KeyLeft && m.bar != nil:
		m.bar.switchTo(m, (m.bar.current+len(m.bar.titles)-1)%len(m.bar.titles))
	case e.Name == fyne.KeyRight && m.bar != nil:
		m.bar.switchTo(m, (m.bar.current+1)%len(m.bar.titles))
	}
}

func (m *Menu) CreateRenderer() fyne.WidgetRenderer {
	return menuRenderer{widget.NewSimpleRenderer(&m.painter.layer), m}
}

type menuRenderer struct {
	fyne.WidgetRenderer
	menu *Menu
}

func (r menuRenderer) MinSize() fyne.Size { return fyne.Size{} }
func (r menuRenderer) Refresh()           { r.Layout(r.menu.Size()); canvas.Refresh(r.menu) }

func (r menuRenderer) Layout(size fyne.Size) {
	p := &r.menu.painter
	p.begin()
	p.layer.Resize(size)
	for _, l := range r.menu.levels {
		x, y, w := l.at.X, l.at.Y, l.size.Width
		p.fill(x-1, y+1, w+2, l.size.Height+2, fynetheme.ColorNameShadow).CornerRadius = 7
		p.fill(x, y, w, l.size.Height, fynetheme.ColorNameMenuBackground).CornerRadius = 6
		p.outline(x, y, w, l.size.Height, theme.Line).CornerRadius = 6
		for i, item := range l.items {
			if i == l.active {
				p.fill(x+menuPad, y+l.tops[i], w-2*menuPad, l.tops[i+1]-l.tops[i], theme.Selection).CornerRadius = 4
			}
			drawMenuItem(p, item, x, y+l.tops[i], w, l.tops[i+1]-l.tops[i])
		}
	}
}

func drawMenuItem(p *painter, item *fyne.MenuItem, x, y, w, h float32) {
	ink, hint, middle, key := theme.Text, theme.Muted, round(y+h/2), KeyText(item.Shortcut)
	if item.Disabled {
		ink, hint = fynetheme.ColorNameDisabled, fynetheme.ColorNameDisabled
	}
	switch {
	case item.IsSeparator:
		p.fill(x+1, y+3, w-2, 1, theme.Line)
	case item.ChildMenu != nil:
		p.line(x+w-18, middle-4, x+w-14, middle, hint)
		p.line(x+w-14, middle, x+w-18, middle+4, hint)
	case item.Checked:
		p.line(x+9, middle, x+12, middle+3, ink)
		p.line(x+12, middle+3, x+18, middle-4, ink)
	}
	p.text(x+menuIndent, y, h, item.Label, ink, plain)
	p.text(x+w-12-measure(key, plain).Width, y, h, key, hint, plain)
}

var keyNames = map[fyne.KeyName]string{
	fyne.KeyPageUp: "PgUp", fyne.KeyPageDown: "PgDn", fyne.KeyReturn: "Enter", fyne.KeyEscape: "Esc", fyne.KeyDelete: "Del",
}

// KeyText spells the keys of a shortcut, which may be nil.
func KeyText(shortcut fyne.Shortcut) (text string) {
	keys, ok := shortcut.(fyne.KeyboardShortcut)
	if !ok {
		return ""
	}
	if text = keyNames[keys.Key()]; text == "" {
		text = string(keys.Key())
	}
	super := "Super+"
	if runtime.GOOS == "darwin" {
		super = "Cmd+"
	}
	names := []string{"Shift+", "Alt+", "Ctrl+", super}
	for i, modifier := range []fyne.KeyModifier{fyne.KeyModifierShift, fyne.KeyModifierAlt, fyne.KeyModifierControl, fyne.KeyModifierSuper} {
		if keys.Mod()&modifier != 0 {
			text = names[i] + text
		}
	}
	return text
}
