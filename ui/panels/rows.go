package panels

import (
	"slices"
	"sort"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/row"
	"spoon/engine/value"
	"spoon/ui/probe"
	"spoon/ui/theme"
	"spoon/ui/widgets"
)

// Sample is some rows to show.
type Sample struct {
	Title string
	Rows  []*row.Batch
	Input []*row.Batch // what the step got, for marking the columns that it changed
	Env   *value.Env
	// MarkLast makes the last row stand out, and scrolls to it.
	MarkLast bool
	// Empty is shown in place of no rows.
	Empty string
}

// Omits reports whether the run left out some of the values.
func (s Sample) Omits() bool { return slices.ContainsFunc(s.Rows, (*row.Batch).Omits) }

// Rows shows a sample of any size, or what each of its columns holds.
type Rows struct {
	View  fyne.CanvasObject
	Table *widgets.Table
	// OnField is called when a column's heading is clicked.
	OnField func(name string)

	*grid
	caption *widget.Label
	actions *fyne.Container
	body    *fyne.Container
	columns *List[columnProfile]
}

// grid is a sample made ready for reading by row and column.
type grid struct {
	Sample
	fields     []value.Meta
	formatters []*value.Formatter
	ends       []int // of each batch
	changed    []bool
	order      []int // of the rows as they are shown; nil as they came
}

type columnProfile struct {
	probe.Profile
	field       value.Meta
	least, most string
	changed     bool
	unknown     bool // every value was omitted
}

// NewRows makes a panel with no rows.
func NewRows() *Rows {
	r := &Rows{grid: new(grid), caption: &widget.Label{Truncation: fyne.TextTruncateEllipsis}, actions: container.NewHBox(), columns: newProfiles()}
	r.Table = widgets.NewTable(func(row, column int) widgets.Cell { return r.cell(row, column) })
	r.Table.OnHeading = func(column int) { r.trace(r.fields[column].Name) }
	r.Table.Menu = r.sortMenu
	r.columns.OnOpen = func(c columnProfile) { r.trace(c.field.Name) }
	r.body = container.NewStack(r.Table)
	statistics := widgets.NewCheck(lang.L("Column statistics"), false, func(on bool) {
		widgets.Swap(r.body, map[bool]fyne.CanvasObject{false: r.Table, true: r.columns.Table}[on])
	})
	r.View = withBar(r.body, r.caption, r.actions, statistics)
	return r
}

func (r *Rows) trace(field string) {
	if r.OnField != nil {
		r.OnField(field)
	}
}

func (r *Rows) sortMenu() []*fyne.MenuItem {
	at, column := r.Table.Current()
	if at < 0 {
		return nil
	}
	field := map[string]string{"Name": r.fields[column].Name}
	return []*fyne.MenuItem{
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem(lang.L("Sort by {{.Name}}", field), func() { r.sort(column, false) }),
		fyne.NewMenuItem(lang.L("Sort by {{.Name}}, descending", field), func() { r.sort(column, true) }),
		{Label: lang.L("Show in the original order"), Disabled: r.order == nil, Action: func() { r.order = nil; r.Table.Refresh() }},
	}
}

func (r *Rows) sort(column int, descending bool) {
	g := r.grid
	if column >= len(g.fields) {
		return // other rows have come while the menu was open
	}
	go func() {
		order := probe.Order(g.Env, g.Rows, column, descending)
		fyne.Do(func() { g.order = order; r.Table.Select(0, min(column, len(r.fields)-1)) })
	}()
}

func newProfiles() *List[columnProfile] {
	type c = columnProfile
	return NewList("",
		Column[c]{widgets.Heading{Title: lang.L("Field")}, func(c c) widgets.Cell { return widgets.Cell{Text: c.field.Name, Fill: changeFill(c.changed)} }},
		TextColumn(lang.L("Type"), 0, func(c c) string { return lang.L(c.field.Type.String()) }),
		ifKnown(countColumn(lang.L("Nulls"), 0, theme.Warning, func(c c) int64 { return int64(c.Nulls) })),
		ifKnown(countColumn(lang.L("Distinct"), 0, "", func(c c) int64 { return int64(c.Distinct) })),
		TextColumn(lang.L("Minimum"), 0, func(c c) string { return c.least }),
		TextColumn(lang.L("Maximum"), 0, func(c c) string { return c.most }),
		Column[c]{widgets.Heading{}, func(c c) widgets.Cell { return widgets.Cell{Text: c.remark(), Color: theme.Muted} }},
	)
}

func ifKnown(column Column[columnProfile]) Column[columnProfile] {
	return Column[columnProfile]{column.Heading, func(p columnProfile) widgets.Cell {
		if p.unknown {
			return widgets.Cell{}
		}
		return column.Cell(p)
	}}
}

func (p columnProfile) remark() string {
	switch {
	case p.unknown:
		return lang.L("<not needed later>")
	case p.Omitted > 0:
		return lang.L("without {{.Count}} values not needed later", map[string]string{"Count": Count(p.Omitted)})
	}
	return ""
}

func changeFill(changed bool) fyne.ThemeColorName {
	if changed {
		return theme.Changed
	}
	return ""
}

// Caption is the line over the rows.
func (r *Rows) Caption() string { return r.caption.Text }

// Show replaces the rows, and the buttons beside their title.
func (r *Rows) Show(sample Sample, actions ...fyne.CanvasObject) {
	g := newGrid(sample)
	headings := make([]widgets.Heading, len(g.fields))
	for i, field := range g.fields {
		headings[i] = widgets.Heading{Title: field.Name, Right: field.Type.IsNumeric(), Tip: lang.L(field.Type.String())}
	}
	count := row.Count(g.Rows)
	r.grid, r.Table.Placeholder, r.actions.Objects = g, sample.Empty, actions
	r.Table.SetColumns(headings, count)
	r.columns.Show(nil)
	if r.caption.Text = sample.Title; count > 0 {
		r.caption.Text += "  ·  " + RowCount(count)
	}
	if sample.Omits() {
		r.caption.Text += "  ·  " + lang.L("a long run drops unneeded fields; Preview shows them all")
	} else if slices.Contains(g.changed, true) {
		r.caption.Text += "  ·  " + lang.L("new and changed columns are tinted")
	}
	if r.View.Refresh(); count == 0 {
		return
	}
	if sample.MarkLast {
		r.Table.Select(count-1, 0)
	}
	go func() {
		profiles := g.profiles()
		fyne.Do(func() {
			if r.grid == g {
				r.showProfiles(profiles, headings)
			}
		})
	}()
}

// RowCount says how many rows there are.
func RowCount(n int) string {
	if n == 1 {
		return lang.L("1 row")
	}
	return lang.L("{{.Count}} rows", map[string]string{"Count": Count(n)})
}

func (r *Rows) showProfiles(profiles []columnProfile, headings []widgets.Heading) {
	r.columns.Show(profiles)
	for i, p := range profiles {
		if p.Omitted > 0 {
			headings[i].Tip += "\n" + p.remark()
		}
		if p.unknown {
			continue
		}
		headings[i].Tip += "\n" + lang.L("Nulls") + ": " + Count(p.Nulls) + "\n" + lang.L("Distinct") + ": " + Count(p.Distinct) +
			"\n" + lang.L("Minimum") + ": " + p.least + "\n" + lang.L("Maximum") + ": " + p.most
	}
}

// newGrid keeps the rows that have the first one's fields, as a step may send each target others.
func newGrid(sample Sample) *grid {
	g := &grid{Sample: sample}
	if g.Rows, g.Input = alike(g.Rows), alike(g.Input); len(g.Rows) == 0 {
		return g
	}
	g.fields, g.changed = g.Rows[0].Layout.Fields, probe.Changed(g.Env, g.Input, g.Rows)
	for _, field := range g.fields {
		formatter, _ := g.Env.Formatter(field) // values with a faulty mask are shown without it
		g.formatters = append(g.formatters, formatter)
	}
	end := 0
	for _, b := range g.Rows {
		end += b.Len
		g.ends = append(g.ends, end)
	}
	return g
}

func alike(rows []*row.Batch) []*row.Batch {
	return slices.DeleteFunc(slices.Clone(rows), func(b *row.Batch) bool { return b.Len == 0 || !b.Layout.SameShape(rows[0].Layout) })
}

func (g *grid) text(column int, v value.Value) string {
	switch {
	case v.IsNull():
		return ""
	case g.formatters[column] == nil:
		return value.Display(v)
	}
	return g.formatters[column].Format(v)
}

func (g *grid) isChanged(column int) bool { return g.changed != nil && g.changed[column] }

func (g *grid) cell(at, column int) widgets.Cell {
	if g.order != nil {
		at = g.order[at]
	}
	n := sort.SearchInts(g.ends, at+1)
	values := g.Rows[n].Columns[column]
	v := values.Value(at - g.ends[n] + g.Rows[n].Len)
	cell := widgets.Cell{Text: g.text(column, v), Fill: changeFill(g.isChanged(column))}
	if values.Omitted {
		cell.Text, cell.Color = lang.L("<not needed later>"), theme.Muted
	} else if v.IsNull() {
		cell.Text, cell.Color = "<null>", theme.Muted
	}
	if g.MarkLast && at == g.ends[len(g.ends)-1]-1 {
		cell.Fill = theme.Match
	}
	return cell
}

func (g *grid) profiles() []columnProfile {
	var all []columnProfile
	for i, p := range probe.Profiles(g.Env, g.Rows) {
		all = append(all, columnProfile{p, g.fields[i], g.text(i, p.Least), g.text(i, p.Most), g.isChanged(i), p.Omitted == row.Count(g.Rows)})
	}
	return all
}
