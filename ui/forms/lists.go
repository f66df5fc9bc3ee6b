package forms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"spoon/engine/spec"
	"spoon/ui/language"
	"spoon/ui/widgets"
)

type (
	itemGrid   = widgets.Grid[spec.Record]
	itemColumn = widgets.Column[spec.Record]
)

func (sh *sheet) newGrid(s *spec.Setting, columns []itemColumn) *itemGrid {
	grid := widgets.NewGrid(columns, sh.record.Items(s), func() spec.Record { return sh.record.NewItem(s) })
	grid.SetMinSize(fyne.NewSize(160, 112))
	grid.OnChanged = func() { sh.setItems(s, grid.Rows()) }
	grid.OnError = func(err error) { sh.form.report(err) }
	return grid
}

// report shows an error in the frontmost dialog, which may be that of a list's item.
func (f *Form) report(err error) {
	if d := widgets.TopDialog(f.canvas); d != nil {
		d.SetError(err)
	}
}

func (sh *sheet) listControl(s *spec.Setting) *control {
	var columns []itemColumn
	for _, setting := range s.Item.Settings {
		if setting.Label != "" {
			columns = append(columns, sh.column(s, setting))
		}
	}
	grid := sh.newGrid(s, columns)
	tools, enables := []fyne.CanvasObject{grid.Toolbar()}, []fyne.Disableable{grid}
	for _, button := range sh.listButtons(s, grid) {
		tools, enables = append(tools, button), append(enables, button)
	}
	c := titled(s.Label, helpOf(s), grid, tools...)
	c.input, c.enables, c.commit, c.review, c.width = grid, enables, grid.Commit, grid.Refresh, max(grid.FittedWidth()+16, 720)
	c.room = roomFor(len(grid.Rows()))
	c.load = func() { grid.SetRows(sh.record.Items(s)); grid.FitColumns() }
	return c
}

func fillLabel(list *spec.Setting) string {
	return cmp.Or(Translate(list.Button), lang.L("Get fields"))
}

// leastWidth leaves room for what a column usually holds, even while it is empty.
func leastWidth(s *spec.Setting) float32 {
	var width float32
	for _, label := range choiceLabels(s) {
		width = max(width, min(textWidth(label), 90))
	}
	switch s.Role {
	case spec.Field, spec.NewField, spec.DBColumn, spec.Variable, spec.Mask:
		return 110
	case spec.Pattern, spec.InfoStep, spec.TargetStep, spec.OtherStep:
		return 130
	case spec.File, spec.Folder, spec.Formula, spec.Java:
		return 260
	}
	if s.Suggested || s.Name == "Value" && s.Kind == spec.Text {
		return 110
	}
	return width
}

func (sh *sheet) column(list, s *spec.Setting) itemColumn {
	f := sh.form
	column := itemColumn{
		Heading: widgets.Heading{Title: Translate(s.Label), Tip: helpOf(s), Least: leastWidth(s)},
		Applies: func(item spec.Record) bool { return item.Applies(s) },
	}
	if s.Kind == spec.List {
		column.Get = func(item spec.Record) string { return summary(item, s) }
		column.Open = func(item spec.Record, done func(spec.Record)) { f.editPart(item, s, done) }
		return column
	}
	column.Check = s.Kind == spec.Flag
	column.Get = func(item spec.Record) string { return shownText(item, s) }
	column.Set = func(item spec.Record, shown string) (spec.Record, error) {
		text, err := storedText(s, shown)
		if err != nil {
			return item, err
		}
		item = item.Clone()
		return item, item.SetText(s, text)
	}
	column.Secret = func(item spec.Record) bool { return item.Role(s) == spec.Secret && isHidden(s, item.Text(s)) }
	column.Problem = func(item spec.Record) string {
		if s.Required && item.Text(s) == "" {
			return language.Error(&spec.SettingError{Setting: s, Problem: "is not set"})
		}
		return f.valueProblem(item, s)
	}
	if _, isCode := languages[s.Role]; isCode {
		column.Open = func(item spec.Record, done func(spec.Record)) { f.editPart(item, s, done) }
	} else if !column.Check {
		column.Assist = func(item spec.Record) widgets.Assist {
			return f.suggesting(f.assist(item, s), sh.record, list, item, s)
		}
	}
	return column
}

// summary stands for a list in one cell.
func summary(record spec.Record, list *spec.Setting) string {
	items := record.Items(list)
	if len(items) == 0 {
		return lang.L("Edit…")
	}
	var names []string
	for _, item := range items[:min(len(items), 10)] {
		names = append(names, itemName(item))
	}
	return fmt.Sprintf("(%d) %s", len(items), strings.Join(names, ", "))
}

// namingSetting is the one that tells a list's items apart: a field's name, or else the first line of text.
func namingSetting(item *spec.Schema) *spec.Setting {
	for _, fits := range []func(*spec.Setting) bool{
		func(s *spec.Setting) bool { return s.Name == "Name" || s.Name == "Title" },
		func(s *spec.Setting) bool { return s.Role == spec.Field || s.Role == spec.NewField },
		func(s *spec.Setting) bool { return s.Role != spec.Secret && !isClosed(s) },
	} {
		for _, s := range item.Settings {
			if _, isCode := languages[s.Role]; s.Kind == spec.Text && s.Label != "" && !isCode && fits(s) {
				return s
			}
		}
	}
	return nil
}

func itemName(item spec.Record) string {
	if s := namingSetting(item.Schema); s != nil {
		return item.Text(s)
	}
	return ""
}

// editPart opens a dialog for one setting of an item that does not fit in a cell.
func (f *Form) editPart(item spec.Record, s *spec.Setting, done func(spec.Record)) {
	sh := &sheet{form: f, record: item.Clone(), changed: func() {}}
	c := sh.controlFor(s)
	title := Translate(s.Label)
	if name := itemName(item); name != "" {
		title += ": " + name
	}
	var dialog *widgets.Dialog
	dialog = widgets.ShowDialog(f.canvas, widgets.DialogOptions{
		Title: title, Content: c.object, Focus: c.input, Size: dialogSize(max(c.width, 560), 320),
		OnEscape: func() bool { return sh.record.Equal(item) || dialog.AskToDiscard() },
		OnConfirm: func() error {
			if c.commit != nil {
				if err := c.commit(); err != nil {
					return err
				}
			}
			if !sh.record.Equal(item) {
				done(sh.record)
			}
			return nil
		},
	})
}

func (f *Form) getFields(list *spec.Setting) {
	f.Do(Action{Label: fillLabel(list), Run: func(ctx context.Context, draft Draft) (func(*Form), error) {
		after := spec.Of(draft.Settings)
		before := after.Clone()
		if err := f.options.Fill(ctx, draft, list); err != nil {
			return nil, err
		}
		if len(after.Items(list)) == 0 {
			return nil, errors.New(lang.L("No fields were found."))
		}
		return func(f *Form) { f.offerFields(list, before, after) }, nil
	}})
}

// offerFields asks, as Spoon does, what should become of the rows that a list already has.
func (f *Form) offerFields(list *spec.Setting, before, after spec.Record) {
	had, found := f.sheet.record.Items(list), after.Items(list)
	take := func(items []spec.Record) func() {
		return func() {
			before.SetItems(list, had)
			after.SetItems(list, items)
			f.sheet.merge(before, after)
		}
	}
	if len(had) == 0 {
		take(found)()
		return
	}
	fresh := slices.DeleteFunc(slices.Clone(found), func(item spec.Record) bool {
		return slices.ContainsFunc(had, func(old spec.Record) bool { return strings.EqualFold(itemName(old), itemName(item)) })
	})
	if slices.EqualFunc(had, found, spec.Record.Equal) {
		take(had)()
		f.SetStatus(lang.L("The list has all the fields already."), widget.MediumImportance)
		return
	}
	counts := map[string]int{"Had": len(had), "Found": len(found), "Fresh": len(fresh)}
	widgets.Ask(f.canvas, fillLabel(list), lang.L("Rows in the list: {{.Had}}. Fields found: {{.Found}}, of which new: {{.Fresh}}.", counts),
		widgets.Answer{Label: lang.L("Add new"), Action: take(slices.Concat(had, fresh))},
		widgets.Answer{Label: lang.L("Add all"), Action: take(slices.Concat(had, found))},
		widgets.Answer{Label: lang.L("Clear and add all"), Action: take(found)})
}
