package ui

import (
	"context"
	"errors"
	"maps"
	"slices"

	"fyne.io/fyne/v2/lang"

	"spoon/engine/analysis"
	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
)

// learned has, by step, the fields that only a database or a file could tell, as a run or a verification last found them.
// They let the checks go on below a query, for as long as the step's settings stay. It is replaced, never changed.
type learned map[string]lesson

type lesson struct {
	settings spec.Record
	fields   *row.Layout
}

// sourceSettings are those of a step that no hop leads to, with their variables filled in.
func sourceSettings(scope *host.Scope, node *graph.Node) (spec.Record, bool) {
	_, record, err := analysis.Read(node)
	if err != nil || slices.ContainsFunc(scope.Doc.HopsTo(node), (*graph.Hop).Enabled) {
		return record, false
	}
	return record.Expanded(scope.Vars.Expand), true
}

// learn asks fieldsOf, which may give nil, about the sources whose fields the document alone does not tell.
func learn(ctx context.Context, scope *host.Scope, fieldsOf func(source *graph.Node) *row.Layout) learned {
	found, declared := learned{}, analysis.NewLayouts(ctx, scope)
	for _, node := range scope.Doc.Nodes() {
		settings, isSource := sourceSettings(scope, node)
		if !isSource {
			continue
		}
		if _, err := declared.Output(node); errors.Is(err, step.ErrUnknownLayout) {
			if fields := fieldsOf(node); fields != nil {
				found[node.Name()] = lesson{settings, fields}
			}
		}
	}
	return found
}

// known is for analysis.Layouts.
func (l learned) known(scope *host.Scope) func(from, to *graph.Node) *row.Layout {
	return func(from, to *graph.Node) *row.Layout {
		last, ok := l[from.Name()]
		if hop := scope.Doc.Hop(from, to); !ok || hop == nil || hop.IsError() {
			return nil
		}
		if settings, isSource := sourceSettings(scope, from); !isSource || settings.Schema != last.settings.Schema || !settings.Equal(last.settings) {
			return nil
		}
		return last.fields
	}
}

// learnFrom takes the fields of the rows that the sources of a run sent.
func (e *Editor) learnFrom(r *run) {
	e.Window.Background(func(context.Context) (func(), error) {
		found := learn(e.ctx, r.scope, func(source *graph.Node) *row.Layout {
			if rows := r.rowsOf(source); len(rows) > 0 {
				return rows[0].Layout
			}
			return nil
		})
		return func() {
			if len(found) > 0 && e.ctx.Err() == nil {
				all := learned{}
				maps.Copy(all, e.learned)
				maps.Copy(all, found)
				e.learned = all
				e.check()
			}
		}, nil
	})
}

// forgetLearned is for when a table has changed under its query.
func (w *Window) forgetLearned() {
	for _, e := range w.Editors() {
		e.learned = nil
	}
	w.surroundingsChanged()
	w.Notify(lang.L("The queries' fields are forgotten. Ctrl+F11 asks for them again."))
}
