package pivots

import (
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[Flattener](spec.About{
		ID: "Flattener", Aliases: []string{"Flatterner"}, Name: "Row flattener", Category: "Transform", Icon: "transform/columns",
		Help: "Makes one row of every so many, with one field's values side by side in the target fields. " +
			"The other fields are those of the last row. When the rows run out, the remaining targets are null.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// Flattener puts the values of neighbouring rows side by side.
type Flattener struct {
	step.KeepsOrder
	Field   string       `path:"field_name" label:"The field to flatten" is:"field,required"`
	Targets []FlatTarget `path:"fields/field" label:"Target fields" is:"required"`
}

// FlatTarget takes the value of one row.
type FlatTarget struct {
	Name string `path:"name" label:"Target field" is:"newfield"`
}

func (s *Flattener) Layout(d *step.Design) (*row.Layout, error) {
	at, err := d.In.Find(s.Field)
	if err != nil {
		return nil, err
	}
	out := d.In.Select(d.In.Others(s.Field))
	for _, target := range s.Targets {
		out = out.Add(d.In.Fields[at].Renamed(target.Name))
	}
	return out, nil
}

func (s *Flattener) Open(c *step.Context) (step.Work, error) {
	return step.Gather(c, func(in, out *row.Layout) (step.Gatherer, error) {
		return &flattening{c: c, out: out, field: in.Index(s.Field), kept: in.Others(s.Field), width: len(s.Targets), rows: row.NewBuilder(in)}, nil
	}), nil
}

type flattening struct {
	c            *step.Context
	out          *row.Layout
	field, width int
	kept         []int
	rows         *row.Builder
}

func (f *flattening) Add(b *row.Batch) error {
	if f.rows.AddBatch(b); f.rows.Len() < f.width {
		return nil
	}
	all := f.rows.Batch()
	whole := all.Len - all.Len%f.width
	f.rows.AddBatch(all.Slice(whole, all.Len))
	return f.send(all.Slice(0, whole))
}

func (f *flattening) End() error { return f.send(f.rows.Batch()) }

func (f *flattening) send(b *row.Batch) error {
	places := make([]int32, (b.Len+f.width-1)/f.width)
	for i := range places {
		places[i] = int32(min((i+1)*f.width, b.Len) - 1)
	}
	out := (&row.Batch{Layout: f.out, Columns: b.Select(f.kept)}).Take(places)
	for target := range f.width {
		for i := range places {
			if places[i] = int32(i*f.width + target); int(places[i]) >= b.Len {
				places[i] = -1
			}
		}
		out.Columns = append(out.Columns, b.Columns[f.field].Take(places))
	}
	return f.c.Send(out)
}
