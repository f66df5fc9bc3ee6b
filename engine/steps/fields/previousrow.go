package fields

import (
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[PreviousRow](spec.About{
		ID: "GetPreviousRowField", Name: "Get previous row fields", Category: "Deprecated", Icon: "transform/rows", Hidden: true,
		Help: "Adds the values that fields had in the row before. Analytic query does the same, and more.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// PreviousRow adds values from the row before.
type PreviousRow struct {
	Fields []PreviousField `path:"fields/field" label:"Fields" fill:"input"`
}

// PreviousField is one such value.
type PreviousField struct {
	Name   string `path:"in_stream_name" label:"In stream field" is:"field,required"`
	Result string `path:"out_stream_name" label:"Out stream field" is:"newfield,vars,required"`
}

func (s *PreviousRow) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, f := range s.Fields {
		at, err := d.In.Find(f.Name)
		if err != nil {
			return nil, err
		}
		from := d.In.Fields[at]
		m := value.NewMeta(f.Result, from.Type)
		m.Length, m.Precision, m.Mask = from.Length, from.Precision, from.Mask
		out = out.Add(m)
	}
	return out, nil
}

func (s *PreviousRow) Open(c *step.Context) (step.Work, error) {
	last := make([]value.Value, len(s.Fields))
	return step.Map(c, func(in, _ *row.Layout) (step.Mapper, error) {
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			added := make([]*value.Column, len(s.Fields))
			for i, f := range s.Fields {
				column := b.Columns[in.Index(f.Name)]
				added[i] = value.EmptyColumn(column.Type, b.Len)
				added[i].Append(last[i])
				added[i].AppendColumn(column.Slice(0, b.Len-1))
				last[i] = column.Value(b.Len - 1)
			}
			return b.Plus(added...), nil
		}, nil
	}), nil
}
