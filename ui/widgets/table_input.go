package widgets

import (
	"encoding/csv"
	"math"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

type place struct{ row, column int }

// selection is the block between the anchor and the cursor, and other rows picked with Ctrl.
type selection struct {
	anchor, cursor place
	wholeRows      bool
	picked         []int
}

var noSelection = selection{anchor: place{-1, 0}, cursor: place{-1, 0}}

func between(v, a, b int) bool { return v >= min(a, b) && v <= max(a, b) }

func (s *selection) holdsRow(row int) bool {
	return between(row, s.anchor.row, s.cursor.row) || slices.Contains(s.picked, row)
}

func (s *selection) holdsColumn(column int) bool {
	return s.wholeRows || between(column, s.anchor.column, s.cursor.column)
}

func (s *selection) holds(at place) bool { return s.holdsRow(at.row) && s.holdsColumn(at.column) }

// mouse is the state of a table's current gesture.
type mouse struct {
	clicks     clicks
	resizing   int // one more than the column whose edge is held
	overEdge   bool
	onHeadings bool
}

// Current is the cell with the cursor. Its row is -1 when there is none.
func (t *Table) Current() (row, column int) { return t.cursor.row, t.cursor.column }

// SelectedRows lists the rows that hold a selected cell, in order.
func (t *Table) SelectedRows() []int {
	var rows []int
	for row := range t.rows - t.spare {
		if t.holdsRow(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

// Select puts the cursor on a cell and scrolls to it.
func (t *Table) Select(row, column int) { t.moveTo(place{row, column}, false) }

func (t *Table) moveTo(at place, extend bool) {
	if t.rows == 0 || len(t.headings) == 0 {
		return
	}
	t.cursor = place{clamp(at.row, 0, t.rows-1), clamp(at.column, 0, len(t.headings)-1)}
	if !extend || t.anchor.row < 0 {
		t.selection = selection{anchor: t.cursor, cursor: t.cursor}
	}
	edges, h := t.edges(), float64(rowHeight())
	t.reveal(down, float64(t.cursor.row+1)*h, float64(t.cursor.row+2)*h, h)
	t.reveal(across, float64(edges[t.cursor.column]), float64(edges[t.cursor.column+1]), float64(edges[0]))
	t.Refresh()
	if t.OnSelected != nil {
		t.OnSelected(t.cursor.row, t.cursor.column)
	}
}

// placeAt has the row -1 on the headings and the column -1 on the row numbers.
func (t *Table) placeAt(at fyne.Position) place {
	h := rowHeight()
	found := place{t.rowAt(at.Y, h) - 1, -1}
	if at.Y < h {
		found.row = -1
	}
	if at.X >= t.gutter() {
		found.column, _ = slices.BinarySearch(t.edges()[1:], at.X+float32(t.offset[across]))
	}
	return found
}

// edgeAt is one more than the column whose heading ends at a position, or 0.
func (t *Table) edgeAt(at fyne.Position) int {
	if at.Y >= rowHeight() {
		return 0
	}
	x := float64(at.X) + t.offset[across]
	return 1 + slices.IndexFunc(t.edges()[1:], func(edge float32) bool { return math.Abs(float64(edge)-x) <= 4 })
}

func (t *Table) MouseDown(e *desktop.MouseEvent) {
	HideTip()
	focus(t.scene)
	at, count := t.placeAt(e.Position), t.clicks.add(e.Position)
	t.resizing, t.onHeadings = t.edgeAt(e.Position), at.row < 0
	switch {
	case t.resizing > 0 && count == 2:
		t.widths[t.resizing-1] = t.fitted(t.resizing - 1)
	case t.resizing > 0, e.Button == desktop.MouseButtonSecondary && (t.onHeadings || t.holdsRow(at.row) && (t.wholeRows || t.anchor != t.cursor)):
	case t.onHeadings && at.column < 0:
		t.selectAll()
	case t.onHeadings:
		if t.OnHeading != nil && at.column < len(t.headings) {
			t.OnHeading(at.column)
		}
	case at.row >= t.rows && t.spare == 0:
	case e.Modifier&fyne.KeyModifierShortcutDefault != 0:
		t.togglePicked(at)
	default:
		t.moveTo(at, e.Modifier&fyne.KeyModifierShift != 0)
		t.wholeRows = t.wholeRows || at.column < 0
		if count == 2 && e.Button == desktop.MouseButtonPrimary && t.OnActivated != nil {
			t.OnActivated(t.Current())
		}
	}
	t.Refresh()
}

func (t *Table) togglePicked(at place) {
	rows := t.SelectedRows()
	if i := slices.Index(rows, at.row); i >= 0 && len(rows) > 1 {
		rows = slices.Delete(rows, i, i+1)
		at.row = rows[0]
	}
	t.moveTo(at, false)
	t.picked, t.wholeRows = rows, true
}

func (t *Table) Dragged(e *fyne.DragEvent) {
	switch {
	case t.resizing > 0:
		edges := t.edges()
		for i := range t.widths {
			t.widths[i] = edges[i+1] - edges[i]
		}
		t.dragged = true
		t.widths[t.resizing-1] = max(28, e.Position.X+float32(t.offset[across])-edges[t.resizing-1])
		t.Refresh()
	case !t.onHeadings:
		t.moveTo(place{t.rowAt(e.Position.Y, rowHeight()) - 1, t.placeAt(e.Position).column}, true)
	}
}

func (t *Table) MouseMoved(e *desktop.MouseEvent) {
	t.overEdge = t.edgeAt(e.Position) > 0
	ShowTip(t.scene, t.tipAt(t.placeAt(e.Position)), e.AbsolutePosition)
}

func (t *Table) tipAt(at place) string {
	if at.column < 0 || at.column >= len(t.headings) || at.row >= t.rows {
		return ""
	}
	cell, style := Cell{Text: t.headings[at.column].Title, Tip: t.headings[at.column].Tip}, bold
	if at.row >= 0 {
		cell, style = t.cell(at.row, at.column), plain
	}
	_, size := t.box(at)
	if _, cut := fit(cell.Text, size.Width-2*cellPad, style); cut && cell.Tip == "" {
		return cell.Text
	}
	return cell.Tip
}

func (t *Table) Cursor() desktop.Cursor {
	if t.overEdge {
		return desktop.HResizeCursor
	}
	return desktop.DefaultCursor
}

func (t *Table) MouseIn(*desktop.MouseEvent) {}
func (t *Table) MouseOut()                   { HideTip() }
func (t *Table) MouseUp(*desktop.MouseEvent) {}
func (t *Table) DragEnd()                    {}
func (t *Table) TypedRune(rune)              {}

func (t *Table) TappedSecondary(e *fyne.PointEvent) {
	items := []*fyne.MenuItem{shortcutItem("Copy", t, &fyne.ShortcutCopy{}), shortcutItem("Select all", t, &fyne.ShortcutSelectAll{})}
	if t.Menu != nil {
		items = append(items, t.Menu()...)
	}
	showMenu(t.scene, e.AbsolutePosition, items)
}

func (t *Table) TypedKey(e *fyne.KeyEvent) {
	page, all := t.pageRows(rowHeight()), len(t.headings)
	step, moves := map[fyne.KeyName]place{
		fyne.KeyUp: {-1, 0}, fyne.KeyDown: {1, 0}, fyne.KeyLeft: {0, -1}, fyne.KeyRight: {0, 1},
		fyne.KeyPageUp: {-page, 0}, fyne.KeyPageDown: {page, 0}, fyne.KeyHome: {0, -all}, fyne.KeyEnd: {0, all},
	}[e.Name]
	switch {
	case moves:
		t.moveTo(place{t.cursor.row + step.row, t.cursor.column + step.column}, shiftHeld())
	case isEnter(e.Name) && t.OnActivated != nil && t.cursor.row >= 0:
		t.OnActivated(t.Current())
	default:
		PassKey(t.scene, e)
	}
}

func (t *Table) TypedShortcut(s fyne.Shortcut) {
	switch s.(type) {
	case *fyne.ShortcutCopy:
		if text := t.selectedText(); text != "" {
			clipboard().SetContent(text)
		}
	case *fyne.ShortcutSelectAll:
		t.selectAll()
	default:
		switch controlKey(s) {
		case fyne.KeyHome:
			t.moveTo(place{0, t.cursor.column}, shiftHeld())
		case fyne.KeyEnd:
			t.moveTo(place{t.rows, t.cursor.column}, shiftHeld())
		default:
			PassShortcut(t.scene, s)
		}
	}
}

func (t *Table) selectAll() {
	if t.rows > t.spare && len(t.headings) > 0 {
		t.selection = selection{anchor: place{t.rows - t.spare - 1, 0}, wholeRows: true}
		t.Refresh()
	}
}

func (t *Table) titles() []string {
	titles := make([]string, len(t.headings))
	for i, heading := range t.headings {
		titles[i] = heading.Title
	}
	return titles
}

// selectedText is the selection as spreadsheets exchange it. As in Spoon, whole rows come under their titles.
func (t *Table) selectedText() string {
	var out strings.Builder
	w := csv.NewWriter(&out)
	w.Comma = '\t'
	rows := t.SelectedRows()
	if len(rows) == 1 && t.anchor == t.cursor && !t.wholeRows {
		return t.cell(t.cursor.row, t.cursor.column).Text
	}
	if t.wholeRows {
		_ = w.Write(t.titles()) // a strings.Builder does not fail
	}
	var texts []string
	for _, row := range rows {
		texts = texts[:0]
		for column := range t.headings {
			if t.holdsColumn(column) {
				texts = append(texts, t.cell(row, column).Text)
			}
		}
		_ = w.Write(texts)
	}
	w.Flush()
	return out.String()
}
