package grouping

import (
	"spoon/engine/keys"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[AnalyticQuery](spec.About{
		ID: "AnalyticQuery", Name: "Analytic query", Category: "Statistics", Icon: "statistics/chart",
		Help: "Adds values from earlier or later rows of the same group, like SQL's LAG and LEAD. " +
			"Where the group has no such row, the value is null. Sort the input by the group's fields first.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// AnalyticQuery looks ahead and back within runs of rows.
type AnalyticQuery struct {
	step.KeepsOrder
	Group     []PartitionField `path:"group/field" label:"The fields that make up the group" fill:"input"`
	Functions []Neighbour      `path:"fields/field" label:"Analytic functions" fill:"input"`
}

// PartitionField is one field of a group's key.
type PartitionField struct {
	Name string `path:"name" label:"Group field" is:"field,required" inject:"GROUP_FIELDS"`
}

// Neighbour is a value from another row.
type Neighbour struct {
	Name      string `path:"aggregate" label:"New field name" is:"newfield" inject:"OUTPUT.AGGREGATE_FIELD"`
	Subject   string `path:"subject" label:"Subject" is:"field,required" inject:"OUTPUT.SUBJECT_FIELD"`
	Direction string `path:"type" label:"Type" default:"LEAD" is:"loose" choices:"LEAD=N rows forward (LEAD)|LAG=N rows back (LAG)" inject:"OUTPUT.AGGREGATE_TYPE"`
	Rows      int    `path:"valuefield" label:"N" new:"1" inject:"OUTPUT.VALUE_FIELD"`
}

func (s *AnalyticQuery) keyNames() []string {
	return step.NamesOf(s.Group, func(f PartitionField) string { return f.Name })
}

func (s *AnalyticQuery) SortedInputs() []step.SortedInput {
	return []step.SortedInput{{Fields: s.keyNames(), Grouped: true}}
}

func (*AnalyticQuery) Needs() step.Need { return step.NeedsPassed }

func (s *AnalyticQuery) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, f := range s.Functions {
		at, err := d.In.Find(f.Subject)
		if err != nil {
			return nil, err
		}
		out = out.Add(d.In.Fields[at].Renamed(f.Name))
	}
	return out, nil
}

func (s *AnalyticQuery) Open(c *step.Context) (step.Work, error) {
	return step.Gather(c, func(in, out *row.Layout) (step.Gatherer, error) {
		key, err := keys.Named(c.Values, in, s.keyNames())
		w := &window{c: c, out: out, runs: keys.NewRuns(key), rows: row.Empty(in)}
		for _, f := range s.Functions {
			offset := f.Rows
			if f.Direction == "LAG" {
				offset = -offset
			}
			w.subjects, w.offsets = append(w.subjects, in.Index(f.Subject)), append(w.offsets, offset)
			w.back, w.ahead = max(w.back, -offset), max(w.ahead, offset)
		}
		return w, err
	}), nil
}

// window holds the rows that wait for later ones, after those that they may look back to.
type window struct {
	c                 *step.Context
	out               *row.Layout
	runs              *keys.Runs
	subjects, offsets []int
	back, ahead       int

	rows   *row.Batch
	groups []int // a number for each row
	group  int
	sent   int
}

func (w *window) Add(b *row.Batch) error {
	// Appending writes only past the rows that were sent.
	for i, column := range b.Columns {
		w.rows.Columns[i].AppendColumn(column)
	}
	w.rows.Len += b.Len
	starts := w.runs.Starts(b)
	for i := range b.Len {
		if len(starts) > 0 && int(starts[0]) == i {
			w.group, starts = w.group+1, starts[1:]
		}
		w.groups = append(w.groups, w.group)
	}
	return w.sendUpTo(w.rows.Len - w.ahead)
}

func (w *window) End() error { return w.sendUpTo(w.rows.Len) }

func (w *window) sendUpTo(end int) error {
	if end <= w.sent {
		return nil
	}
	out := &row.Batch{Layout: w.out, Len: end - w.sent}
	for _, column := range w.rows.Columns {
		out.Columns = append(out.Columns, column.Slice(w.sent, end))
	}
	places := make([]int32, out.Len)
	for f, offset := range w.offsets {
		for i := w.sent; i < end; i++ {
			places[i-w.sent] = -1
			if at := i + offset; at >= 0 && at < w.rows.Len && w.groups[at] == w.groups[i] {
				places[i-w.sent] = int32(at)
			}
		}
		out.Columns = append(out.Columns, w.rows.Columns[w.subjects[f]].Take(places))
	}
	done := max(end-w.back, 0)
	w.rows, w.groups, w.sent = w.rows.Slice(done, w.rows.Len), w.groups[done:], end-done
	return w.c.Send(out)
}
