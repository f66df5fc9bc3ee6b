package fields

import (
	"cmp"
	"slices"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[NullIf](spec.About{
		ID: "NullIf", Name: "Null if", Category: "Utility", Icon: "utility/null",
		Help: "Turns a given value of a field into null.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// NullIf makes values null.
type NullIf struct {
	step.SameLayout
	Fields []NullValue `path:"fields/field" label:"Fields" fill:"input"`
}

// NullValue is a field's value that means null.
type NullValue struct {
	Name  string `path:"name" label:"Name" is:"field,required" inject:"FIELDNAME"`
	Value string `path:"value" label:"Value to turn to NULL" inject:"FIELDVALUE"`
}

func (*NullIf) Needs() step.Need { return step.NeedsPassed }

func (s *NullIf) Open(c *step.Context) (step.Work, error) {
	return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
		var edits []func(columns []*value.Column)
		for _, f := range s.Fields {
			r, err := FieldDefault{Name: f.Name, Value: f.Value}.bind(c.Values, in)
			if err := cmp.Or(err, r.err); err != nil {
				return nil, err
			}
			meta := in.Fields[r.at]
			comparer, err := c.Values.Comparer(meta, meta)
			if err != nil {
				return nil, err
			}
			meansNull := value.Repeat(meta.Type, r.value, 1)
			edits = append(edits, func(columns []*value.Column) {
				columns[r.at] = setWhere(columns[r.at], value.Null, func(column *value.Column, i int) bool {
					order, _ := comparer.At(column, i, meansNull, 0) // values of one type always compare
					return order == 0
				})
			})
		}
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			columns := slices.Clone(b.Columns)
			for _, edit := range edits {
				edit(columns)
			}
			return columns, nil
		}, nil
	}), nil
}
