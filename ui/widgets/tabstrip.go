package widgets

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/ui/theme"
)

// Tab is one heading of a TabStrip.
type Tab struct {
	Title, Tip string
	Icon       fyne.Resource
	Badge      string // a count after the title
	BadgeColor fyne.ThemeColorName
	Dirty      bool
}

// TabStrip is a row of headings. Its owner keeps their pages.
type TabStrip struct {
	viewport
	OnSelect func(index int)
	OnClose  func(index int) // when set, the tabs look like documents and can be closed
	Menu     func(index int) []*fyne.MenuItem

	tabs                      []Tab
	current, hovered, pressed int
	icons                     iconPool
}

const (
	tabPad   = 12
	tabIcon  = 23
	tabCross = 20

	longestTitle = 220
)

// NewTabStrip makes a strip with no tabs.
func NewTabStrip() *TabStrip {
	s := &TabStrip{hovered: -1, pressed: -1}
	s.init(s, fyne.NewSize(60, 32))
	return s
}

// SetTabs replaces the tabs.
func (s *TabStrip) SetTabs(tabs []Tab, current int) {
	if current != s.current || !slices.Equal(tabs, s.tabs) {
		s.tabs, s.current = tabs, current
		s.Refresh()
	}
}

func (s *TabStrip) extent() (width, height float64) { return 0, 0 }

// trimmings is a tab's width without its title.
func (s *TabStrip) trimmings(tab Tab) float32 {
	width := float32(2 * tabPad)
	if tab.Icon != nil {
		width += tabIcon
	}
	if tab.Badge != "" {
		width += measure(tab.Badge, bold).Width + 6
	}
	if s.OnClose != nil {
		width += tabCross - 4
	}
	return width
}

// edges are the left of each tab and the right of the last. When room is short, the widest of the others give way to the current one.
func (s *TabStrip) edges() []float32 {
	widths := make([]float32, len(s.tabs))
	var others []float32
	room := s.Size().Width
	for i, tab := range s.tabs {
		if widths[i] = round(s.trimmings(tab) + min(longestTitle, measure(tab.Title, plain).Width) + 1); i == s.current {
			room -= widths[i]
		} else {
			others = append(others, widths[i])
		}
	}
	slices.Sort(others)
	for len(others) > 1 && others[0]*float32(len(others)) < room {
		room, others = room-others[0], others[1:]
	}
	edges := []float32{0}
	for i, width := range widths {
		if i != s.current {
			width = min(width, max(0, room)/float32(len(others)))
		}
		edges = append(edges, edges[i]+width)
	}
	return edges
}

func (s *TabStrip) draw(p *painter) {
	s.icons.begin()
	size, edges := s.Size(), s.edges()
	p.fill(0, 0, size.Width, size.Height, fynetheme.ColorNameBackground)
	p.fill(0, size.Height-1, size.Width, 1, theme.Line)
	for i, tab := range s.tabs {
		x, w, ink := edges[i], edges[i+1]-edges[i], theme.Muted
		switch {
		case i == s.current && s.OnClose != nil:
			p.fill(x, 0, w, size.Height, theme.Canvas)
			p.fill(x, 0, w, 2, theme.Accent)
		case i == s.current:
			p.fill(x+tabPad/2, size.Height-2, w-tabPad, 2, theme.Accent)
		}
		if i == s.current || i == s.hovered {
			ink = theme.Text
		}
		if s.OnClose != nil {
			p.fill(x+w-1, 0, 1, size.Height, theme.Line)
			s.drawCross(p, i, x+w-tabCross/2-5, size.Height/2, w)
		}
		indent, room := float32(tabPad), w-s.trimmings(tab)
		if room < min(longestTitle, measure(tab.Title, plain).Width) {
			tab, indent, room = s.squeezed(i, w)
		}
		s.drawTitle(p, tab, round(x+indent), room, ink)
	}
}

// squeezed gives a title that is cut short the room of the padding, of a cross that is not drawn, and at last of the icon.
func (s *TabStrip) squeezed(i int, width float32) (tab Tab, indent, room float32) {
	const narrow = 100
	if tab = s.tabs[i]; width < narrow {
		tab.Icon = nil
	}
	room = width - s.trimmings(tab) + tabPad + 2
	if s.OnClose != nil && !tab.Dirty && (i != s.hovered || !s.closable(i, width)) {
		room += tabCross - 4
	}
	return tab, tabPad / 2, room
}

func (s *TabStrip) drawTitle(p *painter, tab Tab, x, room float32, ink fyne.ThemeColorName) {
	h := s.Size().Height
	if tab.Icon != nil {
		s.icons.draw(p, tab.Icon, x, 0, h, 16)
		x += tabIcon
	}
	if room > min(8, measure(tab.Title, plain).Width) {
		title, _ := fit(tab.Title, room, plain)
		p.text(x, 0, h, title, ink, plain)
		p.text(x+measure(title, plain).Width+6, 0, h, tab.Badge, cmp.Or(tab.BadgeColor, theme.Muted), bold)
	}
}

func (s *TabStrip) closable(i int, width float32) bool {
	return s.OnClose != nil && width >= s.trimmings(s.tabs[i])
}

func (s *TabStrip) drawCross(p *painter, i int, x, y, width float32) {
	switch {
	case s.tabs[i].Dirty && i != s.hovered:
		p.fill(x-4, y-4, 8, 8, theme.Muted).CornerRadius = 4
	case s.closable(i, width) && (i == s.hovered || i == s.current):
		p.line(x-4, y-4, x+4, y+4, theme.Muted)
		p.line(x-4, y+4, x+4, y-4, theme.Muted)
	}
}

func (s *TabStrip) tabAt(at fyne.Position) (index int, onCross bool) {
	edges := s.edges()
	for i := range s.tabs {
		if at.X >= edges[i] && at.X < edges[i+1] {
			return i, s.closable(i, edges[i+1]-edges[i]) && at.X >= edges[i+1]-tabCross-5
		}
	}
	return -1, false
}

// MouseUp acts, not MouseDown, after which Fyne takes the focus from whatever the new page gave it to.
func (s *TabStrip) MouseUp(e *desktop.MouseEvent) {
	HideTip()
	switch i, onCross := s.tabAt(e.Position); {
	case i < 0 || i != s.pressed:
	case e.Button == desktop.MouseButtonSecondary:
		if s.Menu != nil {
			showMenu(s, e.AbsolutePosition, s.Menu(i))
		}
	case s.OnClose != nil && (onCross || e.Button == desktop.MouseButtonTertiary):
		s.OnClose(i)
	default:
		s.OnSelect(i)
	}
	s.pressed = -1
}

func (s *TabStrip) MouseDown(e *desktop.MouseEvent) { s.pressed, _ = s.tabAt(e.Position) }
func (s *TabStrip) MouseIn(e *desktop.MouseEvent)   { s.MouseMoved(e) }

func (s *TabStrip) MouseMoved(e *desktop.MouseEvent) {
	if i, _ := s.tabAt(e.Position); i != s.hovered {
		if HideTip(); i >= 0 {
			ShowTip(s, s.tabs[i].Tip, e.AbsolutePosition)
		}
		s.hovered = i
		s.Refresh()
	}
}

func (s *TabStrip) MouseOut() {
	HideTip()
	s.hovered = -1
	s.Refresh()
}
