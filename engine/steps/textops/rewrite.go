// Package textops holds the steps that change, map, split and match text.
package textops

import (
	"errors"
	"fmt"
	"slices"

	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
)

// InOut is a String field, and the new field for its result. With no new field the result replaces it.
type InOut struct {
	In  string `path:"in_stream_name" label:"In stream field" is:"field,required" inject:"FIELD_IN_STREAM"`
	Out string `path:"out_stream_name" label:"Out stream field" is:"newfield,vars" inject:"FIELD_OUT_STREAM"`
}

func (f InOut) addTo(layout *row.Layout, length int) *row.Layout {
	if f.Out == "" {
		return layout
	}
	m := value.NewMeta(f.Out, value.String)
	m.Length = length
	return layout.Add(m)
}

func findString(in *row.Layout, name string) (int, error) {
	at, err := in.Find(name)
	if err == nil && in.Fields[at].Type != value.String {
		err = fmt.Errorf("the field %q must be a String, not %s", name, in.Fields[at].Type)
	}
	return at, err
}

// edit gives the new text for that in row i, which is not null. The columns are the batch's so far.
type edit func(a *arena, text string, columns []*value.Column, i int) (string, error)

// errNull is how an edit gives null.
var errNull = errors.New("null")

// rewriter applies edits to String fields.
type rewriter struct {
	code    string // for an error hop
	chained bool   // an edit sees what earlier ones made of its field
	edits   []boundEdit
}

type boundEdit struct {
	at     int
	trim   value.Trim
	toNew  bool
	change edit
}

// rule is a line of a step's list.
type rule interface {
	fields() InOut
	bind(c *step.Context, in *row.Layout) (edit, error)
}

func (f InOut) fields() InOut { return f }

func rewrite[R rule](c *step.Context, r *rewriter, rules []R) step.Work {
	return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
		for _, rule := range rules {
			at, err := findString(in, rule.fields().In)
			if err != nil {
				return nil, err
			}
			change, err := rule.bind(c, in)
			if err != nil {
				return nil, err
			}
			r.edits = append(r.edits, boundEdit{at, in.Fields[at].Trim, rule.fields().Out != "", change})
		}
		return r.apply, nil
	})
}

func (r *rewriter) apply(b *row.Batch) (columns []*value.Column, faults []value.Fault) {
	columns = slices.Clone(b.Columns)
	a := new(arena)
	for _, e := range r.edits {
		trims := e.trim.Trims()
		from, to := b.Columns[e.at], value.NewColumn(value.String, b.Len)
		if r.chained {
			from = columns[e.at]
		}
		for i, text := range from.Strings {
			if from.IsNull(i) {
				to.SetNull(i)
				continue
			}
			if trims {
				text = e.trim.Apply(text)
			}
			switch text, err := e.change(a, text, columns, i); {
			case err == nil:
				to.Strings[i] = text
			case errors.Is(err, errNull):
				to.SetNull(i)
			default:
				faults = append(faults, value.Fault{Row: i, Code: r.code, Err: err})
			}
		}
		if e.toNew {
			columns = append(columns, to)
		} else {
			columns[e.at] = to
		}
	}
	return columns, faults
}
