package widgets

import (
	"cmp"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/ui/theme"
)

// Heading describes a table's column.
type Heading struct {
	Title string
	Tip   string
	Width float32 // 0 fits the title and the first rows
	Least float32 // the narrowest that fitting makes it
	Right bool    // aligned as numbers are
}

// Cell is what a table shows at one place.
type Cell struct {
	Text  string
	Color fyne.ThemeColorName // of the text; blank for the usual
	Fill  fyne.ThemeColorName // blank for none
	Tip   string
	Rank  int64 // sorts it, before its text does

	mark mark
}

// mark is a control that a grid's cell shows.
type mark uint8

const (
	noMark mark = iota
	unchecked
	checked
	chevron
)

// Table shows rows that it asks for as they come into view, so their number does not matter.
type Table struct {
	viewport
	NoNumbers   bool   // hides the row numbers
	Stretch     bool   // widens the columns to fill the table
	Placeholder string // shown when there are no rows
	OnSelected  func(row, column int)
	OnActivated func(row, column int) // a double click, or Enter
	OnHeading   func(column int)
	Menu        func() []*fyne.MenuItem // more items for the context menu

	cell     func(row, column int) Cell
	headings []Heading
	widths   []float32 // nil until fitted
	dragged  bool      // the user has set a width
	rows     int
	spare    int // rows at the end that have no number
	selection
	mouse
	afterDraw func()
}

const cellPad = 6

// NewTable makes a table with no columns or rows yet.
func NewTable(cell func(row, column int) Cell) *Table {
	t := new(Table)
	t.setUp(t, cell)
	return t
}

func (t *Table) setUp(self scene, cell func(row, column int) Cell) {
	t.cell, t.selection = cell, noSelection
	t.init(self, fyne.NewSize(160, 80))
}

// SetColumns replaces the columns, and goes back to the top with nothing selected.
func (t *Table) SetColumns(headings []Heading, rows int) {
	t.headings, t.widths, t.dragged, t.rows = headings, nil, false, rows
	t.offset, t.selection = [2]float64{}, noSelection
	t.Refresh()
}

// SetRowCount changes the number of rows and draws them again, keeping the place and the selection.
func (t *Table) SetRowCount(rows int) {
	if t.rows <= t.spare && !t.dragged {
		t.widths = nil
	}
	if t.rows = rows; max(t.cursor.row, t.anchor.row) >= rows {
		t.selection = noSelection
	}
	t.Refresh()
}

// RowCount is the number of rows.
func (t *Table) RowCount() int { return t.rows }

// CellAt is what the table shows at a place.
func (t *Table) CellAt(row, column int) Cell { return t.cell(row, column) }

// FitColumns sizes the columns to their titles and the rows from the first in view.
func (t *Table) FitColumns() {
	t.widths, t.dragged = nil, false
	t.Refresh()
}

// FittedWidth is the width at which all the columns can be read without scrolling.
func (t *Table) FittedWidth() float32 {
	width := t.gutter()
	for column, heading := range t.headings {
		width += cmp.Or(heading.Width, t.fitted(column))
	}
	return width
}

// MakeRoom fits the columns again if one has become too narrow for its values.
func (t *Table) MakeRoom() {
	for column := range t.headings {
		t.makeRoom(column)
	}
}

// makeRoom widens a column that has become too narrow for its values.
func (t *Table) makeRoom(column int) {
	if _, size := t.box(place{0, column}); !t.dragged && t.headings[column].Width == 0 && t.fitted(column) > size.Width {
		t.FitColumns()
	}
}

func (t *Table) fitted(column int) float32 {
	const sample, widest = 40, 360
	width := max(44, t.headings[column].Least, measure(t.headings[column].Title, bold).Width)
	first := t.rowAt(0, rowHeight())
	for row := first; row < min(t.rows, first+sample); row++ {
		cell := t.cell(row, column)
		text, _ := fit(cell.Text, widest, plain)
		if cell.mark == chevron {
			text += "MM"
		}
		width = max(width, measure(text, plain).Width)
	}
	return round(width + 2*cellPad + 4)
}

// edges are the left of each column and the right of the last, before scrolling.
func (t *Table) edges() []float32 {
	if t.widths == nil {
		for i, heading := range t.headings {
			if t.widths = append(t.widths, heading.Width); heading.Width == 0 {
				t.widths[i] = t.fitted(i)
			}
		}
	}
	var total float32
	for _, w := range t.widths {
		total += w
	}
	edges, scale := []float32{t.gutter()}, float32(1)
	if t.Stretch && !t.dragged && total > 0 {
		scale = max(1, (t.Size().Width-edges[0]-0.5)/total)
	}
	for i, w := range t.widths {
		edges = append(edges, edges[i]+w*scale)
	}
	return edges
}

func (t *Table) gutter() float32 {
	if t.NoNumbers {
		return 0
	}
	return round(float32(max(2, len(strconv.Itoa(t.rows))))*measure("0", plain).Width) + 2*cellPad + 2
}

func (t *Table) extent() (width, height float64) {
	return float64(t.edges()[len(t.headings)]), float64(t.rows+1) * float64(rowHeight())
}

// box is where a cell lies in the widget.
func (t *Table) box(at place) (fyne.Position, fyne.Size) {
	edges, h := t.edges(), rowHeight()
	return fyne.NewPos(round(edges[at.column]-float32(t.offset[across])), round(t.rowTop(at.row, h)+h)),
		fyne.NewSize(round(edges[at.column+1]-edges[at.column]), h)
}

func (t *Table) draw(p *painter) {
	h, size, edges := rowHeight(), t.Size(), t.edges()
	first, end := t.rowsInView(t.rows, h, h)
	t.shadeIfDisabled(p)
	for row := first + 1 - first%2; row < end; row += 2 {
		p.fill(0, t.rowTop(row, h)+h, size.Width, h, theme.Stripe)
	}
	inView := func(each func(column int, x, w float32)) {
		for i := range t.headings {
			if x, w := edges[i]-float32(t.offset[across]), edges[i+1]-edges[i]; x+w > 0 && x < size.Width {
				each(i, x, w)
			}
		}
	}
	inView(func(column int, x, w float32) {
		for row := first; row < end; row++ {
			t.drawCell(p, place{row, column}, x, t.rowTop(row, h)+h, w, h)
		}
		p.fill(x+w-1, 0, 1, t.rowTop(end, h)+h, theme.Line)
	})
	p.fill(0, t.rowTop(end, h)+h, size.Width, 1, theme.Line)
	if t.focused && t.cursor.row >= first && t.cursor.row < end {
		at, box := t.box(t.cursor)
		p.outline(at.X, at.Y, box.Width, box.Height, theme.Accent)
	}
	t.drawNumbers(p, first, end)
	p.fill(0, 0, size.Width, h, theme.Header)
	inView(func(column int, x, w float32) {
		t.drawText(p, t.headings[column].Title, column, x, 0, w, theme.Text, bold)
		p.fill(x+w-1, 0, 1, h, theme.Line)
	})
	p.fill(0, 0, t.gutter(), h, theme.Header)
	p.fill(0, h-1, size.Width, 1, theme.Line)
	if t.rows == 0 {
		p.text((size.Width-measure(t.Placeholder, plain).Width)/2, h, size.Height-h, t.Placeholder, theme.Muted, plain)
	}
	if t.afterDraw != nil {
		t.afterDraw()
	}
}

func (t *Table) drawNumbers(p *painter, first, end int) {
	if t.NoNumbers {
		return
	}
	h, w := rowHeight(), t.gutter()
	p.fill(0, 0, w, t.rowTop(end, h)+h, theme.Header)
	for row := first; row < end; row++ {
		y, number := t.rowTop(row, h)+h, strconv.Itoa(row+1)
		if row >= t.rows-t.spare {
			number = "+"
		}
		if t.holdsRow(row) {
			p.fill(0, y, w, h, theme.Selection)
		}
		p.text(w-cellPad-measure(number, plain).Width, y, h, number, theme.Muted, plain)
	}
}

func (t *Table) drawCell(p *painter, at place, x, y, w, h float32) {
	cell := t.cell(at.row, at.column)
	if cell.Fill != "" {
		p.fill(x, y, w, h, cell.Fill)
	}
	if t.holds(at) || t.NoNumbers && t.holdsRow(at.row) {
		p.fill(x, y, w, h, theme.Selection)
	}
	midX, midY := round(x+cellPad+8), round(y+h/2)
	switch cell.mark {
	case unchecked:
		p.outline(midX-7, midY-7, 14, 14, cmp.Or(cell.Color, theme.Muted)).CornerRadius = 3
		return
	case checked:
		p.fill(midX-7, midY-7, 14, 14, cmp.Or(cell.Color, theme.Accent)).CornerRadius = 3
		p.line(midX-4, midY, midX-1, midY+3, fynetheme.ColorNameForegroundOnPrimary)
		p.line(midX-1, midY+3, midX+4, midY-3, fynetheme.ColorNameForegroundOnPrimary)
		return
	case chevron:
		if at == t.cursor {
			p.line(x+w-15, midY-2, x+w-11, midY+2, theme.Muted)
			p.line(x+w-11, midY+2, x+w-7, midY-2, theme.Muted)
			w -= 12
		}
	}
	if cell.Text != "" && strings.Trim(cell.Text, " ") == "" {
		cell.Text, cell.Color = strings.ReplaceAll(cell.Text, " ", "·"), theme.Muted
	}
	t.drawText(p, cell.Text, at.column, x, y, w, cmp.Or(cell.Color, theme.Text), plain)
}

func (t *Table) drawText(p *painter, text string, column int, x, y, w float32, color fyne.ThemeColorName, style fyne.TextStyle) {
	text, _ = fit(text, w-2*cellPad, style)
	if t.headings[column].Right {
		x += w - 2*cellPad - measure(text, style).Width
	}
	p.text(x+cellPad, y, rowHeight(), text, color, style)
}
