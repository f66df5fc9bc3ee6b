package database

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"fyne.io/fyne/v2/lang"

	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/compute"
	steps "spoon/engine/steps/database"
	"spoon/graph"
	"spoon/ui/forms"
)

// mapSelection names the fields of Select values after the columns of the table that the next step writes.
func (t *Tools) mapSelection(ctx context.Context, draft forms.Draft) (func(*forms.Form), error) {
	next := nextTableUser(draft.Node)
	if next == nil {
		return nil, errors.New(lang.L("One hop must lead from this step to a step that writes to a table."))
	}
	chosen, err := targetOf(forms.Draft{Settings: next, Scope: draft.Scope})
	if err != nil {
		return nil, err
	}
	var lines []pair
	for i, line := range draft.Settings.(*compute.SelectValues).Selected {
		lines = append(lines, pair{column: cmp.Or(line.Rename, line.Name), field: line.Name, item: i})
	}
	return t.mapTo(ctx, draft, chosen, lines, applySelection)
}

// nextTableUser is the settings of the one step after a node, if that writes to a table, and else nil.
func nextTableUser(node *graph.Node) steps.TableUser {
	hops := slices.DeleteFunc(slices.Clone(node.Document().HopsFrom(node)), func(h *graph.Hop) bool { return !h.Enabled() || h.IsError() })
	if len(hops) != 1 {
		return nil
	}
	_, settings, _ := step.Read(hops[0].To()) // a type that we lack writes to no table that we know
	next, _ := settings.(steps.TableUser)
	return next
}

// applySelection selects the paired fields. A line keeps its length and precision.
func applySelection(settings any, pairs []pair) {
	s, record := settings.(*compute.SelectValues), spec.Of(settings)
	var selected []compute.SelectedField
	for _, p := range pairs {
		if p.field == "" {
			continue
		}
		line := *record.NewItem(record.Schema.Named("Selected")).Settings().(*compute.SelectedField)
		if p.item >= 0 {
			line = s.Selected[p.item]
		}
		if line.Name, line.Rename = p.field, p.column; p.column == p.field {
			line.Rename = ""
		}
		selected = append(selected, line)
	}
	s.Selected = selected
}
