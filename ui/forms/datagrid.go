package forms

import (
	"slices"

	"fyne.io/fyne/v2"

	"spoon/engine/spec"
	"spoon/ui/widgets"
)

// dataEditor edits a list of lines, each a list of texts, in a grid with a column for each field that the step makes.
// When fields move, come or go, their values go with them.
type dataEditor struct {
	sheet   *sheet
	lines   *spec.Setting
	values  *spec.Setting // in a line
	fields  *spec.Setting
	grid    *itemGrid
	names   []string
	removed map[string][]string // the values of deleted fields, should they come back
}

func (sh *sheet) dataControl(s *spec.Setting) *control {
	e := &dataEditor{sheet: sh, lines: s, values: firstList(s.Item, s), fields: firstList(sh.record.Schema, s), removed: map[string][]string{}}
	e.names = e.fieldNames()
	e.grid = sh.newGrid(s, e.columns())
	c := titled(s.Label, helpOf(s), e.grid, e.grid.Toolbar())
	c.room = roomFor(len(sh.record.Items(s)))
	c.input, c.enables, c.commit, c.review = e.grid, []fyne.Disableable{e.grid}, e.grid.Commit, e.followFields
	c.load = func() { e.names = e.fieldNames(); e.grid.Load(e.columns(), sh.record.Items(s)) }
	return c
}

func firstList(schema *spec.Schema, except *spec.Setting) *spec.Setting {
	return schema.Settings[slices.IndexFunc(schema.Settings, func(s *spec.Setting) bool { return s.Kind == spec.List && s != except })]
}

func (e *dataEditor) fieldNames() []string {
	var names []string
	for _, field := range e.sheet.record.Items(e.fields) {
		names = append(names, itemName(field))
	}
	return names
}

// texts are a line's values, at least one for each field.
func (e *dataEditor) texts(line spec.Record) []string {
	items := line.Items(e.values)
	texts := make([]string, max(len(items), len(e.names)))
	for i, item := range items {
		texts[i] = item.Text(item.Schema.Settings[0])
	}
	return texts
}

func (e *dataEditor) withTexts(line spec.Record, texts []string) spec.Record {
	line = line.Clone()
	items := make([]spec.Record, len(texts))
	for i, text := range texts {
		items[i] = line.NewItem(e.values)
		_ = items[i].SetText(items[i].Schema.Settings[0], text) // any text will do
	}
	line.SetItems(e.values, items)
	return line
}

func (e *dataEditor) columns() []itemColumn {
	columns := make([]itemColumn, len(e.names))
	for i, name := range e.names {
		columns[i] = itemColumn{
			Heading: widgets.Heading{Title: name},
			Get:     func(line spec.Record) string { return e.texts(line)[i] },
			Set: func(line spec.Record, text string) (spec.Record, error) {
				texts := e.texts(line)
				texts[i] = text
				return e.withTexts(line, texts), nil
			},
		}
	}
	return columns
}

// origins tells, for each name, its place among the old ones, or -1. A name that took another's place is that one renamed.
func origins(old, names []string) []int {
	from := slices.Repeat([]int{-1}, len(names))
	for _, same := range []func(i, j int) bool{
		func(i, j int) bool { return i == j && old[j] == names[i] && len(old) == len(names) },
		func(i, j int) bool { return old[j] == names[i] },
		func(i, j int) bool { return i == j && len(old) <= len(names) },
	} {
		for i := range names {
			for j := 0; j < len(old) && from[i] < 0; j++ {
				if same(i, j) && !slices.Contains(from, j) {
					from[i] = j
				}
			}
		}
	}
	return from
}

func (e *dataEditor) followFields() {
	names := e.fieldNames()
	if slices.Equal(names, e.names) {
		return
	}
	from, lines := origins(e.names, names), slices.Clone(e.grid.Rows())
	gone := map[string][]string{}
	for row, line := range lines {
		old, texts := e.texts(line), make([]string, len(names))
		for j, name := range e.names {
			if !slices.Contains(from, j) {
				gone[name] = append(gone[name], old[j])
			}
		}
		for i, j := range from {
			if kept := e.removed[names[i]]; j >= 0 {
				texts[i] = old[j]
			} else if len(kept) == len(lines) {
				texts[i] = kept[row]
			}
		}
		lines[row] = e.withTexts(line, texts)
	}
	for name, texts := range gone {
		if name != "" {
			e.removed[name] = texts
		}
	}
	e.names = names
	e.sheet.record.SetItems(e.lines, lines)
	e.grid.Load(e.columns(), lines)
}
