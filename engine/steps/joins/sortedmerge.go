package joins

import (
	"bytes"
	"fmt"
	"slices"

	"spoon/engine/analysis"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[SortedMerge](spec.About{
		ID: "SortedMerge", Name: "Sorted merge", Category: "Joins", Icon: "joins/merge",
		Help:        "Merges streams that are sorted in the same way into one sorted stream. Use it after several copies of Sort rows.",
		Differences: []string{"A field that is set to descending is merged descending; Kettle does so only after a Sort rows step."},
	}, step.Traits{Reads: step.ReadsNamed})
}

// SortedMerge merges sorted streams.
type SortedMerge struct {
	Fields []MergeField `path:"fields/field" label:"Fields" fill:"input"`
}

// MergeField is one key that the inputs are sorted by.
type MergeField struct {
	Name      string `path:"name" label:"Fieldname" is:"field,required" inject:"FIELD_NAME"`
	Ascending bool   `path:"ascending" label:"Ascending" new:"Y" inject:"ASCENDING"`
}

func (s *SortedMerge) names() []string {
	return step.NamesOf(s.Fields, func(f MergeField) string { return f.Name })
}

func (s *SortedMerge) SortedInputs() []step.SortedInput {
	return []step.SortedInput{{Fields: s.names()}}
}

func (s *SortedMerge) SortedBy(func(string) []string) []string { return s.names() }

// direct also believes a sort that has marked the field as descending, as Kettle does.
func (s *SortedMerge) direct(key int, m *value.Meta) {
	m.Order.Descending = m.Order.Descending || !s.Fields[key].Ascending
}

func (s *SortedMerge) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for key, field := range s.Fields {
		if at := out.Index(field.Name); at >= 0 {
			out = out.With(at, out.Fields[at])
			s.direct(key, &out.Fields[at])
		}
	}
	return out, nil
}

func (s *SortedMerge) Open(c *step.Context) (step.Work, error) {
	return func() error {
		var sides []*side
		for _, stream := range c.Inputs() {
			sides = append(sides, &side{stream: stream, fields: s.names()})
		}
		if err := startSides(c, sides, s.direct); err != nil {
			return err
		}
		if sides = slices.DeleteFunc(sides, func(s *side) bool { return s.empty }); len(sides) == 0 {
			return nil
		}
		out, err := c.Layout(sides[0].rows.Layout)
		if err != nil {
			return err
		}
		for _, other := range sides {
			if theirs := other.rows.Layout; !linesUp(out, theirs) {
				return fmt.Errorf("all inputs need the same fields, but %q sends %v and %q sends %v", sides[0].stream.Step(), out, other.stream.Step(), theirs)
			}
		}
		return mergeSorted(c, sides, out)
	}, nil
}

// linesUp lets names differ, unless one stands at two places.
func linesUp(a, b *row.Layout) bool {
	sameTypes := slices.EqualFunc(a.Fields, b.Fields, func(x, y value.Meta) bool { return x.Type == y.Type })
	return sameTypes && len(analysis.MixedFields(a, b)) == 0
}

func mergeSorted(c *step.Context, sides []*side, out *row.Layout) error {
	w := new(weaver)
	w.picks = newPicks(c, len(sides), func() error {
		return c.Send(&row.Batch{Layout: out, Len: w.count, Columns: w.woven(out)})
	})
	var queue []int
	for i := range slices.Backward(sides) {
		queue = append(queue, i)
	}
	slices.SortStableFunc(queue, func(a, b int) int { return bytes.Compare(sides[a].key(), sides[b].key()) })
	for len(queue) > 0 {
		input, s := queue[0], sides[queue[0]]
		err := w.pick(input, s)
		if err == nil {
			err = w.added(1)
		}
		if err == nil {
			err = s.advance()
		}
		if err != nil {
			return err
		}
		if s.rows == nil {
			queue = queue[1:]
			continue
		}
		queue[copy(queue, queue[1:1+placeAmong(sides, queue[1:], s.key())])] = input
	}
	return w.flush()
}

// placeAmong stops at the first equal key that it meets, which gives ties the order they have in Kettle.
func placeAmong(sides []*side, queue []int, key []byte) int {
	low, high := 0, len(queue)-1
	for low <= high {
		middle := (low + high) / 2
		switch order := bytes.Compare(sides[queue[middle]].key(), key); {
		case order == 0:
			return middle
		case order < 0:
			low = middle + 1
		default:
			high = middle - 1
		}
	}
	return low
}
