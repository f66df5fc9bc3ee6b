package widgets

import (
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/lang"
	fynetheme "fyne.io/fyne/v2/theme"

	"spoon/ui/theme"
)

// Column is one column of a Grid whose rows are values of T.
// Rows are never changed in place, which is what lets the grid undo.
type Column[T any] struct {
	Heading
	Get func(T) string
	Set func(T, string) (T, error) // gives the changed row; nil for a column that cannot be typed in

	Check   bool                      // a check box, whose text is Y or N
	Secret  func(T) bool              // hides the text
	Assist  func(T) Assist            // completion while editing
	Open    func(row T, done func(T)) // an editor of its own, in place of typing
	Applies func(T) bool              // false greys the cell out
	Problem func(T) string            // marks the cell, and is its tooltip
}

// Grid is an editable table. Typing in its last, empty line adds a row.
type Grid[T any] struct {
	Table
	OnChanged func()
	OnError   func(error) // a value was refused

	columns    []Column[T]
	items      []T
	newRow     func() T
	undo, redo [][]T
	editor     *Entry
	editing    place
	reclicked  bool
	disabled   bool
	buttons    []*entryIcon // of its toolbar
}

// NewGrid makes a grid. With a nil newRow, the user can change the rows but not add, move or delete any.
func NewGrid[T any](columns []Column[T], rows []T, newRow func() T) *Grid[T] {
	g := &Grid[T]{items: rows, newRow: newRow}
	g.setUp(g, g.cellAt)
	g.framed, g.Stretch, g.afterDraw = true, true, g.placeEditor
	if newRow != nil {
		g.spare = 1
	}
	g.Load(columns, rows)
	return g
}

// TextColumn is the column at an index of rows that are lists of texts.
func TextColumn(title string, index int) Column[[]string] {
	return Column[[]string]{
		Heading: Heading{Title: title},
		Get:     func(row []string) string { return row[index] },
		Set: func(row []string, text string) ([]string, error) {
			row = slices.Clone(row)
			row[index] = text
			return row, nil
		},
	}
}

// Load replaces the columns and rows, and forgets what could be undone.
func (g *Grid[T]) Load(columns []Column[T], rows []T) {
	g.closeEditor()
	g.columns, g.items, g.undo, g.redo = columns, rows, nil, nil
	headings := make([]Heading, len(columns))
	for i, column := range columns {
		headings[i] = column.Heading
	}
	g.SetColumns(headings, len(rows)+g.spare)
}

// Rows are the rows, without a cell that is still being typed: see Commit. The caller must not change them.
func (g *Grid[T]) Rows() []T { return g.items }

// SetRows replaces the rows, as an edit that can be undone.
func (g *Grid[T]) SetRows(rows []T) {
	g.undo, g.redo = append(g.undo, g.items), nil
	g.show(rows)
}

func (g *Grid[T]) show(rows []T) {
	g.closeEditor()
	g.items = rows
	last := len(rows) + g.spare - 1
	g.cursor.row, g.anchor.row = min(g.cursor.row, last), min(g.anchor.row, last)
	g.SetRowCount(last + 1)
	if g.OnChanged != nil {
		g.OnChanged()
	}
}

func (g *Grid[T]) Disabled() bool { return g.disabled }
func (g *Grid[T]) Enable()        { g.setDisabled(false) }
func (g *Grid[T]) Disable()       { g.closeEditor(); g.setDisabled(true) }

func (g *Grid[T]) setDisabled(disabled bool) {
	g.disabled = disabled
	for _, button := range g.buttons {
		button.dim(disabled)
	}
	g.Refresh()
}

// item is a row, or a new one for the empty line.
func (g *Grid[T]) item(row int) T {
	if row < len(g.items) {
		return g.items[row]
	}
	return g.newRow()
}

func (c *Column[T]) applies(row T) bool { return c.Applies == nil || c.Applies(row) }

func (g *Grid[T]) cellAt(row, index int) Cell {
	column := &g.columns[index]
	var cell Cell
	if column.Assist != nil && g.cursor == (place{row, index}) && column.Assist(g.item(row)).Suggest != nil {
		cell.mark = chevron
	}
	if row >= len(g.items) {
		return cell
	}
	item := g.items[row]
	switch cell.Text = column.Get(item); {
	case column.Check && cell.Text == "Y":
		cell.mark = checked
	case column.Check:
		cell.mark = unchecked
	case column.Secret != nil && column.Secret(item) && cell.Text != "":
		cell.Text = hiddenText
	case column.Set == nil && column.Open != nil:
		cell.Color = fynetheme.ColorNameHyperlink
	}
	if g.disabled || !column.applies(item) {
		cell.Color = fynetheme.ColorNameDisabled
	} else if column.Problem != nil {
		if cell.Tip = column.Problem(item); cell.Tip != "" {
			cell.Fill = theme.Match
		}
	}
	return cell
}

const hiddenText = "••••••"

// SetCell sets a cell as if text had been typed in it.
func (g *Grid[T]) SetCell(row, column int, text string) error {
	item, err := g.columns[column].Set(g.item(row), text)
	if err == nil {
		g.setItem(row, item)
		g.makeRoom(column)
	}
	return err
}

func (g *Grid[T]) setItem(row int, item T) {
	g.SetRows(slices.Concat(g.items[:row], []T{item}, g.items[min(row+1, len(g.items)):]))
}

func (g *Grid[T]) report(err error) bool {
	if err != nil && g.OnError != nil {
		g.OnError(err)
	}
	return err == nil
}

// edit starts on the current cell: it toggles a check box, opens an editor, or gives the entry that floats over it.
func (g *Grid[T]) edit() *Entry {
	at := g.cursor
	if g.disabled || at.row < 0 || g.editor != nil {
		return nil
	}
	column, item := &g.columns[at.column], g.item(at.row)
	switch {
	case !column.applies(item):
	case column.Open != nil:
		column.Open(item, func(changed T) { g.setItem(at.row, changed) })
	case column.Set == nil:
	case column.Check:
		g.report(g.SetCell(at.row, at.column, map[bool]string{true: "N", false: "Y"}[column.Get(item) == "Y"]))
	default:
		g.openEditor(column, item)
	}
	return g.editor
}

func (g *Grid[T]) openEditor(column *Column[T], item T) {
	var assist Assist
	if column.Assist != nil {
		assist = column.Assist(item)
	}
	e := NewEntry(column.Get(item), assist)
	e.Password = column.Secret != nil && column.Secret(item)
	e.OnBlur = func() { g.report(g.Commit()) }
	e.onPick, e.parent = e.OnBlur, g
	e.onTab = func() {
		if g.report(g.Commit()) {
			g.tab()
		}
	}
	e.onPasting = func(text string) bool {
		block := strings.ContainsAny(text, "\t\n")
		if block {
			g.closeEditor()
			g.report(g.Paste(text))
		}
		return block
	}
	e.OnKey = func(key *fyne.KeyEvent) bool {
		switch {
		case key.Name == fyne.KeyEscape:
			g.closeEditor()
		case isEnter(key.Name):
			g.report(g.Commit())
		case key.Name == fyne.KeyUp, key.Name == fyne.KeyDown && assist.Suggest == nil:
			if g.report(g.Commit()) {
				g.Table.TypedKey(key)
			}
		default:
			return false
		}
		return true
	}
	g.editor, g.floating, g.editing = e, e, g.cursor
	g.moveTo(g.cursor, false)
	if c := canvasOf(g); c != nil {
		c.Focus(e)
	}
	e.SelectAll()
}

func (g *Grid[T]) placeEditor() {
	if g.editor == nil {
		return
	}
	at, size := g.box(g.editing)
	grown := size.Max(fyne.NewSize(130, g.editor.MinSize().Height))
	g.editor.Move(fyne.NewPos(min(at.X, g.Size().Width-grown.Width), round(at.Y-(grown.Height-size.Height)/2)))
	g.editor.Resize(grown)
}

// Commit takes the text of the cell that is being edited. If that is refused, the cell stays open.
func (g *Grid[T]) Commit() error {
	if g.editor == nil {
		return nil
	}
	at, text := g.editing, g.editor.Text
	if text == g.columns[at.column].Get(g.item(at.row)) && (at.row < len(g.items) || text == "") {
		g.closeEditor()
		return nil
	}
	if g.editor.assist.Closed && text != "" {
		var best []Suggestion
		g.editor.assist.Suggest(false, func(all []Suggestion) { best = matching(all, text) })
		if best == nil {
			return errors.New(lang.L("{{.Text}} is not one of the choices", map[string]string{"Text": text}))
		}
		text = best[0].Text
	}
	return g.SetCell(at.row, at.column, text)
}

func (g *Grid[T]) closeEditor() {
	e := g.editor
	if e == nil {
		return
	}
	g.editor, e.OnBlur = nil, nil
	e.list.close()
	if e.hasFocus {
		focus(g)
	}
	g.floating = nil
	g.Refresh()
}

// tabTarget is the next cell in reading order, or with Shift the one before.
func (g *Grid[T]) tabTarget() (place, bool) {
	n, step := len(g.columns), 1
	if shiftHeld() {
		step = -1
	}
	next := g.cursor.row*n + g.cursor.column + step
	if g.cursor.row < 0 || next < 0 || next >= g.rows*n {
		return place{}, false
	}
	return place{next / n, next % n}, true
}

func (g *Grid[T]) AcceptsTab() bool {
	_, ok := g.tabTarget()
	return ok
}

func (g *Grid[T]) tab() {
	if next, ok := g.tabTarget(); ok {
		g.moveTo(next, false)
	}
}

func (g *Grid[T]) FocusGained() {
	if g.cursor.row < 0 && g.rows > 0 && len(g.columns) > 0 {
		g.selection = selection{}
	}
	g.Table.FocusGained()
}

func (g *Grid[T]) MouseDown(e *desktop.MouseEvent) {
	if g.reclicked = false; g.disabled || !g.report(g.Commit()) {
		return
	}
	was := g.selection
	g.Table.MouseDown(e)
	if at := g.placeAt(e.Position); at == g.cursor && at.row >= 0 && e.Modifier == 0 {
		column := g.columns[at.column]
		g.reclicked = was.cursor == at && !was.wholeRows || column.Check || column.Set == nil
	}
}

func (g *Grid[T]) Tapped(*fyne.PointEvent) {
	if !g.reclicked {
		return
	}
	if e := g.edit(); e != nil {
		e.suggest(e.assist.Closed || e.Text == "")
	}
}

func (g *Grid[T]) TypedRune(r rune) {
	if g.cursor.row < 0 || g.columns[g.cursor.column].Check && r != ' ' {
		return
	}
	switch e := g.edit(); {
	case e == nil:
	case r == ' ':
		e.ShowSuggestions()
	default:
		e.TypedRune(r)
	}
}

func (g *Grid[T]) TypedKey(e *fyne.KeyEvent) {
	switch e.Name {
	case fyne.KeyF2:
		g.edit()
	case fyne.KeyF3, fyne.KeyF4:
		g.FitColumns()
	case fyne.KeyTab:
		g.tab()
	case fyne.KeyInsert:
		g.InsertRow(false)
	case fyne.KeyDelete:
		g.DeleteRows()
	case fyne.KeyBackspace:
		g.report(g.fillSelection(""))
	default:
		g.Table.TypedKey(e)
	}
}
