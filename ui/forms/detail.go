package forms

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/spec"
	"spoon/ui/widgets"
)

// wantsDetail reports whether a list's items are too much for a row each: whole scripts, lists, or settings in tabs or groups.
func wantsDetail(list *spec.Setting) bool {
	item := list.Item
	return slices.ContainsFunc(item.Settings, func(s *spec.Setting) bool {
		isScript := (s.Role == spec.JavaScript || s.Role == spec.Java) && item.WithRole(spec.DataType) == nil
		return s.Label != "" && (isScript || s.Kind == spec.List && list.Fill == "" || s.Tab != "" || s.Group != "")
	})
}

// detail lists items by name, and shows the current one's settings beside them.
type detail struct {
	owner *sheet
	list  *spec.Setting
	grid  *itemGrid
	pane  *fyne.Container
	item  *sheet // nil when no item is current
	row   int
}

func (sh *sheet) detailControl(s *spec.Setting) *control {
	d := &detail{owner: sh, list: s, pane: container.NewStack()}
	column := itemColumn{Heading: widgets.Heading{Title: lang.L("Name")}, Get: itemName}
	if name := namingSetting(s.Item); name != nil {
		column = sh.column(s, name)
	}
	column.Width = 100
	d.grid = sh.newGrid(s, []itemColumn{column})
	d.grid.OnChanged = func() { sh.setItems(s, d.grid.Rows()); d.follow() }
	d.grid.OnSelected = func(int, int) { d.follow() }
	d.grid.Select(0, 0)

	split := container.NewHSplit(titled(s.Label, helpOf(s), d.grid, d.grid.Toolbar()).object, container.NewPadded(d.pane))
	split.Offset = 0.2
	var width float32 = 1050
	if s.Item.WithRole(spec.Java) != nil {
		width = widestDialog // its lines are long
	}
	room := container.NewGridWrap(fyne.NewSize(0, 300), container.NewStack())
	return &control{
		object: container.NewStack(room, split), input: d.grid, enables: []fyne.Disableable{d.grid}, grows: true, room: 3 * roomToGrow, width: width,
		load: func() { d.grid.SetRows(sh.record.Items(s)) }, commit: d.commit, review: d.review,
	}
}

// follow shows the grid's current item, unless that is what the pane holds.
func (d *detail) follow() {
	row, _ := d.grid.Current()
	rows := d.grid.Rows()
	switch {
	case row < 0 || row >= len(rows):
		d.item, d.pane.Objects = nil, []fyne.CanvasObject{container.NewCenter(&widget.Label{
			Text: lang.L("Choose a row, or add one."), Importance: widget.LowImportance,
		})}
	case d.item != nil && d.row == row && d.item.record.Equal(rows[row]):
		return
	default:
		d.row, d.item = row, newSheet(d.owner.form, rows[row].Clone(), d.store)
		content, _ := d.item.arrange(nil, nil)
		d.pane.Objects = []fyne.CanvasObject{content}
		d.review()
	}
	d.pane.Refresh()
}

func (d *detail) store() {
	rows := slices.Clone(d.grid.Rows())
	rows[d.row] = d.item.record.Clone()
	d.grid.SetRows(rows)
}

func (d *detail) review() {
	if d.item != nil {
		d.item.review()
	}
}

func (d *detail) commit() error {
	if err := d.grid.Commit(); err != nil || d.item == nil {
		return err
	}
	return d.item.commit()
}
