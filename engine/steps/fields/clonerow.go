package fields

import (
	"fmt"
	"iter"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[CloneRow](spec.About{
		ID: "CloneRow", Name: "Clone row", Category: "Utility", Icon: "utility/clone",
		Help: "Sends each row, followed by a number of copies of it.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// CloneRow repeats rows.
type CloneRow struct {
	Count      spec.Number `path:"nrclones" label:"Nr clones" new:"0" when:"!FromField"`
	FromField  bool        `path:"nrcloneinfield" label:"Nr clones in field?"`
	CountField string      `path:"nrclonefield" label:"Nr clones field" is:"field,required,beside" when:"FromField"`
	AddFlag    bool        `path:"addcloneflag" label:"Add clone flag to output?" group:"Output fields"`
	FlagField  string      `path:"cloneflagfield" label:"Clone flag field" is:"newfield,vars,required,beside" when:"AddFlag"`
	AddNumber  bool        `path:"addclonenum" label:"Add clone num to output?"`
	NrField    string      `path:"clonenumfield" label:"Clone num field" is:"newfield,vars,required,beside" when:"AddNumber"`
}

func (*CloneRow) Needs() step.Need { return step.NeedsPassed }

func (s *CloneRow) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	if s.AddFlag {
		out = out.Add(value.NewMeta(s.FlagField, value.Boolean))
	}
	if s.AddNumber {
		out = out.Add(value.TypeDefaults(s.NrField, value.Integer))
	}
	return out, nil
}

func (s *CloneRow) Open(c *step.Context) (step.Work, error) {
	return step.ParallelPieces(c, func(in, out *row.Layout) (step.Divider, error) {
		read, err := s.counts(c, in)
		return func(b *row.Batch) iter.Seq[step.Piece] {
			counts, _ := read(b)
			return s.pieces(c, out, b, counts)
		}, err
	}), nil
}

func (s *CloneRow) counts(c *step.Context, in *row.Layout) (step.FieldReader, error) {
	if s.FromField {
		return step.ReadAs(c, in, s.CountField, value.Integer, "")
	}
	n, err := s.Count.Or(0)
	return func(b *row.Batch) (*value.Column, []value.Fault) {
		return value.Repeat(value.Integer, value.OfInt(n), b.Len), nil
	}, err
}

// pieces makes a batch's worth of clones at a time, since one row may have millions.
func (s *CloneRow) pieces(c *step.Context, out *row.Layout, b *row.Batch, counts *value.Column) iter.Seq[step.Piece] {
	piece := func(places []int32, numbers []int64, failure error) step.Piece {
		return func() step.Sending { return c.Sending(s.clones(out, b, places, numbers), failure) }
	}
	return func(yield func(step.Piece) bool) {
		var places []int32
		var numbers []int64
		for i := range b.Len {
			if counts.IsNull(i) {
				yield(piece(places, numbers, fmt.Errorf("the field %q holds no number of clones in the row %s", s.CountField, b.Describe(i))))
				return
			}
			for nr := range max(counts.Ints[i], 0) + 1 {
				if places, numbers = append(places, int32(i)), append(numbers, nr); len(places) < c.BatchSize {
					continue
				}
				if !yield(piece(places, numbers, nil)) {
					return
				}
				places, numbers = make([]int32, 0, c.BatchSize), make([]int64, 0, c.BatchSize)
			}
		}
		yield(piece(places, numbers, nil))
	}
}

func (s *CloneRow) clones(out *row.Layout, b *row.Batch, places []int32, numbers []int64) *row.Batch {
	rows := b.Take(places)
	if rows.Layout = out; s.AddFlag {
		flags := value.NewColumn(value.Boolean, rows.Len)
		for i, nr := range numbers {
			flags.Ints[i] = min(nr, 1)
		}
		rows.Columns = append(rows.Columns, flags)
	}
	if s.AddNumber {
		rows.Columns = append(rows.Columns, &value.Column{Type: value.Integer, Ints: numbers})
	}
	return rows
}
