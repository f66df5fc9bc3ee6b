package widgets

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"
)

func (g *Grid[T]) rowsMayChange() bool {
	return g.newRow != nil && !g.disabled && g.report(g.Commit())
}

// InsertRow adds a row before or after the current one.
func (g *Grid[T]) InsertRow(after bool) {
	if !g.rowsMayChange() {
		return
	}
	at := g.cursor.row
	if at < 0 {
		at = len(g.items)
	} else if after {
		at = min(at+1, len(g.items))
	}
	g.SetRows(slices.Insert(slices.Clone(g.items), at, g.newRow()))
	g.Select(at, 0)
}

// DeleteRows removes the selected rows, or empties the selected cells of a grid whose rows are fixed.
func (g *Grid[T]) DeleteRows() {
	if g.newRow == nil {
		g.report(g.fillSelection(""))
		return
	}
	g.keep(func(row int) bool { return !g.holdsRow(row) })
}

func (g *Grid[T]) keep(wanted func(row int) bool) {
	if !g.rowsMayChange() {
		return
	}
	var kept []T
	for row, item := range g.items {
		if wanted(row) {
			kept = append(kept, item)
		}
	}
	if at := min(g.cursor.row, g.anchor.row); len(kept) < len(g.items) {
		g.SetRows(kept)
		g.Select(at, g.cursor.column)
	}
}

// MoveRows moves the selected rows one place up (-1) or down (1).
func (g *Grid[T]) MoveRows(by int) {
	rows := g.SelectedRows()
	if !g.rowsMayChange() || len(rows) == 0 || rows[0]+by < 0 || rows[len(rows)-1]+by >= len(g.items) {
		return
	}
	if by > 0 {
		slices.Reverse(rows)
	}
	items := slices.Clone(g.items)
	for _, row := range rows {
		items[row], items[row+by] = items[row+by], items[row]
	}
	for i := range g.picked {
		g.picked[i] += by
	}
	g.anchor.row += by
	g.SetRows(items)
	g.moveTo(place{g.cursor.row + by, g.cursor.column}, true)
}

func (g *Grid[T]) sortRows() {
	if !g.rowsMayChange() {
		return
	}
	text := func(item T) string { return strings.ToLower(g.columns[g.cursor.column].Get(item)) }
	g.SetRows(slices.SortedStableFunc(slices.Values(g.items), func(a, b T) int { return strings.Compare(text(a), text(b)) }))
}

// Undo takes back the last edit.
func (g *Grid[T]) Undo() { g.travel(&g.undo, &g.redo) }

// Redo makes again the edit that was last undone.
func (g *Grid[T]) Redo() { g.travel(&g.redo, &g.undo) }

func (g *Grid[T]) travel(from, to *[][]T) {
	if last := len(*from) - 1; last >= 0 {
		rows := (*from)[last]
		*from, *to = (*from)[:last], append(*to, g.items)
		g.show(rows)
	}
}

// put sets one cell of rows, if it can be typed in.
func (g *Grid[T]) put(rows []T, at place, text string) (err error) {
	column := &g.columns[at.column]
	if column.Set == nil || column.Secret != nil && text == hiddenText {
		return nil
	}
	if rows[at.row], err = column.Set(rows[at.row], text); err != nil {
		return fmt.Errorf("%s %d: %w", lang.L("Row"), at.row+1, err)
	}
	return nil
}

func (g *Grid[T]) fillSelection(text string) error { return g.fillCells(text, g.holds) }

func (g *Grid[T]) fillCells(text string, wanted func(place) bool) error {
	rows := slices.Clone(g.items)
	for row := range rows {
		for column := range g.columns {
			if at := (place{row, column}); wanted(at) {
				if err := g.put(rows, at, text); err != nil {
					return err
				}
			}
		}
	}
	g.SetRows(rows)
	return nil
}

func (g *Grid[T]) copyToAllRows() {
	if at := g.cursor; at.row >= 0 && at.row < len(g.items) {
		text := g.columns[at.column].Get(g.items[at.row])
		g.report(g.fillCells(text, func(other place) bool { return other.column == at.column }))
	}
}

// Paste takes cells from a spreadsheet, all or none. Lines under the grid's own titles are inserted as rows;
// other lines overwrite from the current cell on; and one value fills the selection.
func (g *Grid[T]) Paste(text string) error {
	if text == "" || len(g.columns) == 0 {
		return nil
	}
	lines, rows := splitCells(text), slices.Clone(g.items)
	start := place{max(0, min(g.cursor.row, g.anchor.row)), min(g.cursor.column, g.anchor.column)}
	if g.wholeRows {
		start.column = 0
	}
	switch titled := len(lines) > 1 && slices.EqualFunc(lines[0], g.titles(), strings.EqualFold); {
	case titled && g.newRow != nil:
		lines, start = lines[1:], place{min(max(g.cursor.row, g.anchor.row)+1, len(rows)), 0}
		rows = slices.Insert(rows, start.row, slices.Repeat([]T{g.newRow()}, len(lines))...)
	case titled:
		lines, start.column = lines[1:], 0
	case len(lines) == 1 && len(lines[0]) == 1 && g.anchor != g.cursor:
		return g.fillSelection(lines[0][0])
	}
	for i, line := range lines {
		if start.row+i == len(rows) && g.newRow != nil {
			rows = append(rows, g.newRow())
		}
		if start.row+i >= len(rows) || start.column+len(line) > len(g.columns) {
			return fmt.Errorf("%s %d: %s", lang.L("Row"), start.row+i+1, lang.L("the pasted cells do not fit in the grid"))
		}
		for j, cell := range line {
			if err := g.put(rows, place{start.row + i, start.column + j}, cell); err != nil {
				return err
			}
		}
	}
	g.SetRows(rows)
	g.FitColumns()
	return nil
}

var cellPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n)`)
})

// splitCells reads tab-separated text. encoding/csv would drop the blank cells of a single column.
func splitCells(text string) [][]string {
	var lines [][]string
	var line []string
	text = strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n"
	for _, cell := range cellPattern().FindAllStringSubmatch(text, -1) {
		if line = append(line, strings.ReplaceAll(cell[1], `""`, `"`)+cell[2]); cell[3] == "\n" {
			lines, line = append(lines, line), nil
		}
	}
	return lines
}

func (g *Grid[T]) TypedShortcut(s fyne.Shortcut) {
	if g.disabled {
		g.Table.TypedShortcut(s)
		return
	}
	switch s.(type) {
	case *fyne.ShortcutUndo:
		g.Undo()
	case *fyne.ShortcutRedo:
		g.Redo()
	case *fyne.ShortcutPaste:
		g.report(g.Paste(clipboard().Content()))
	case *fyne.ShortcutCut:
		if g.Table.TypedShortcut(&fyne.ShortcutCopy{}); g.wholeRows {
			g.DeleteRows()
		} else {
			g.report(g.fillSelection(""))
		}
	default:
		g.controlKey(s)
	}
}

func (g *Grid[T]) controlKey(s fyne.Shortcut) {
	switch controlKey(s) {
	case fyne.KeyUp:
		g.MoveRows(-1)
	case fyne.KeyDown:
		g.MoveRows(1)
	case fyne.KeyK:
		g.keep(g.holdsRow)
	case fyne.KeyZ:
		g.Redo()
	case fyne.KeySpace:
		if e := g.edit(); e != nil {
			e.TypedShortcut(s)
		}
	default:
		g.Table.TypedShortcut(s)
	}
}

func (g *Grid[T]) selectMatching(text string) error {
	var found []int
	for row, item := range g.items {
		if slices.ContainsFunc(g.columns, func(c Column[T]) bool { return strings.Contains(strings.ToLower(c.Get(item)), strings.ToLower(text)) }) {
			found = append(found, row)
		}
	}
	if found == nil {
		return errors.New(lang.L("No row contains that text."))
	}
	g.Select(found[0], 0)
	g.picked, g.wholeRows = found, true
	g.Refresh()
	return nil
}

func (g *Grid[T]) TappedSecondary(e *fyne.PointEvent) {
	if g.disabled || len(g.columns) == 0 {
		return
	}
	item := func(label string, action func()) *fyne.MenuItem { return fyne.NewMenuItem(lang.L(label), action) }
	var items []*fyne.MenuItem
	if g.newRow != nil {
		items = append(items,
			item("Insert before this row", func() { g.InsertRow(false) }),
			item("Insert after this row", func() { g.InsertRow(true) }),
			shortcutItem("Move up", g, control(fyne.KeyUp)),
			shortcutItem("Move down", g, control(fyne.KeyDown)),
			fyne.NewMenuItem(lang.L("Sort by {{.Name}}", map[string]string{"Name": g.columns[g.cursor.column].Title}), g.sortRows),
			item("Delete selected rows", g.DeleteRows),
			shortcutItem("Keep only selected rows", g, control(fyne.KeyK)),
			item("Clear all", func() { g.keep(func(int) bool { return false }) }),
			fyne.NewMenuItemSeparator())
	}
	showMenu(g, e.AbsolutePosition, append(items,
		shortcutItem("Cut", g, &fyne.ShortcutCut{}),
		shortcutItem("Copy", g, &fyne.ShortcutCopy{}),
		shortcutItem("Paste", g, &fyne.ShortcutPaste{}),
		item("Copy this value to all rows", g.copyToAllRows),
		fyne.NewMenuItemSeparator(),
		shortcutItem("Select all", g, &fyne.ShortcutSelectAll{}),
		item("Select matching rows…", func() { AskText(canvasOf(g), lang.L("Select the rows that contain"), "", g.selectMatching) }),
		item("Fit columns", g.FitColumns),
		fyne.NewMenuItemSeparator(),
		shortcutItem("Undo", g, &fyne.ShortcutUndo{}),
		shortcutItem("Redo", g, &fyne.ShortcutRedo{})))
}

// Toolbar makes the buttons that add, delete and move rows.
func (g *Grid[T]) Toolbar() fyne.CanvasObject {
	button := func(icon fyne.Resource, tip string, action func()) fyne.CanvasObject {
		b := newEntryIcon(icon, lang.L(tip), func() {
			if g.rowsMayChange() {
				action()
				focus(g)
			}
		})
		g.buttons = append(g.buttons, b)
		return b
	}
	return container.NewHBox(
		button(fynetheme.ContentAddIcon(), "Add a row (Insert)", func() { g.InsertRow(true) }),
		button(fynetheme.ContentRemoveIcon(), "Delete the selected rows (Delete)", g.DeleteRows),
		button(fynetheme.MoveUpIcon(), "Move up (Ctrl+Up)", func() { g.MoveRows(-1) }),
		button(fynetheme.MoveDownIcon(), "Move down (Ctrl+Down)", func() { g.MoveRows(1) }))
}
