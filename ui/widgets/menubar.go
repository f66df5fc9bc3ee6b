package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/ui/theme"
)

// MenuBar is a row of menus, which are filled as they open and so are never out of date.
type MenuBar struct {
	viewport
	titles           []string
	items            func(index int) []*fyne.MenuItem
	current, hovered int
}

// NewMenuBar makes a bar.
func NewMenuBar(titles []string, items func(index int) []*fyne.MenuItem) *MenuBar {
	b := &MenuBar{titles: titles, items: items, current: -1, hovered: -1}
	b.init(b, fyne.NewSize(60, 27))
	return b
}

func (b *MenuBar) extent() (width, height float64) { return 0, 0 }

const menuTitlePad = 9

func (b *MenuBar) edges() []float32 {
	edges := []float32{menuPad}
	for i, title := range b.titles {
		edges = append(edges, edges[i]+round(measure(title, plain).Width)+2*menuTitlePad)
	}
	return edges
}

func (b *MenuBar) draw(p *painter) {
	size, edges := b.Size(), b.edges()
	p.fill(0, 0, size.Width, size.Height, fynetheme.ColorNameBackground)
	for i, title := range b.titles {
		if i == b.current || i == b.hovered {
			p.fill(edges[i], 3, edges[i+1]-edges[i], size.Height-3, fynetheme.ColorNamePressed).CornerRadius = 4
		}
		p.text(edges[i]+menuTitlePad, 3, size.Height-3, title, theme.Text, plain)
	}
}

func (b *MenuBar) titleAt(at fyne.Position) int {
	if at.Y < 0 || at.Y > b.Size().Height {
		return -1
	}
	return max(-1, slices.IndexFunc(b.edges(), func(edge float32) bool { return edge > at.X })-1)
}

func (b *MenuBar) below(index int) fyne.Position {
	return originOf(b).AddXY(b.edges()[index], b.Size().Height)
}

// Open drops a menu down on the canvas that the bar is on.
func (b *MenuBar) Open(c fyne.Canvas, index int) *Menu {
	m := ShowMenu(c, b.below(index), b.items(index))
	m.bar = b
	b.setOpen(index)
	return m
}

func (b *MenuBar) switchTo(m *Menu, index int) {
	if index >= 0 && index != b.current {
		m.levels = nil
		m.open(b.items(index), b.below(index), m.Size().Width)
		b.setOpen(index)
		m.Refresh()
	}
}

func (b *MenuBar) setOpen(index int) {
	b.current, b.hovered = index, -1
	b.Refresh()
}

func (b *MenuBar) MouseUp(e *desktop.MouseEvent) {
	if index := b.titleAt(e.Position); index >= 0 {
		b.Open(canvasOf(b), index)
	}
}

func (b *MenuBar) MouseDown(*desktop.MouseEvent)    {}
func (b *MenuBar) MouseIn(e *desktop.MouseEvent)    { b.MouseMoved(e) }
func (b *MenuBar) MouseMoved(e *desktop.MouseEvent) { b.hover(b.titleAt(e.Position)) }
func (b *MenuBar) MouseOut()                        { b.hover(-1) }

func (b *MenuBar) hover(index int) {
	if index != b.hovered {
		b.hovered = index
		b.Refresh()
	}
}
