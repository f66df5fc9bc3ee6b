package row

import (
	"slices"
	"strings"

	"spoon/engine/value"
)

// BatchSize is how many rows a batch usually holds: enough to spread the cost of a hop, few enough to stay in cache.
const BatchSize = 2048

// Batch is some rows, held as one column a field. Once sent on, it is never changed, so batches share columns freely.
type Batch struct {
	Layout  *Layout
	Columns []*value.Column
	Len     int // kept apart from the columns, because rows may have no fields
}

// Empty makes a batch of no rows.
func Empty(layout *Layout) *Batch { return Nulls(layout, 0) }

// Nulls makes a batch of n rows that hold only nulls.
func Nulls(layout *Layout, n int) *Batch {
	b := &Batch{Layout: layout, Columns: make([]*value.Column, layout.Len()), Len: n}
	for i := range b.Columns {
		b.Columns[i] = value.Repeat(layout.Fields[i].Type, value.Null, n)
	}
	return b
}

// Plus is b's columns followed by more, in a new slice.
func (b *Batch) Plus(more ...*value.Column) []*value.Column { return slices.Concat(b.Columns, more) }

// Select is the columns at the given places, in a new slice.
func (b *Batch) Select(places []int) []*value.Column {
	columns := make([]*value.Column, len(places))
	for i, place := range places {
		columns[i] = b.Columns[place]
	}
	return columns
}

// Pick is the same rows with only the fields at the given places.
func (b *Batch) Pick(places []int) *Batch {
	return &Batch{Layout: b.Layout.Select(places), Columns: b.Select(places), Len: b.Len}
}

// As is the same rows under another layout with the same types.
func (b *Batch) As(layout *Layout) *Batch {
	return &Batch{Layout: layout, Columns: b.Columns, Len: b.Len}
}

// Slice is the rows from i up to j. It shares b's memory.
func (b *Batch) Slice(i, j int) *Batch {
	if i == 0 && j == b.Len {
		return b
	}
	return b.mapped(j-i, func(c *value.Column) *value.Column { return c.Slice(i, j) })
}

// Take gathers the rows at the given places. A negative place gives a row of nulls.
func (b *Batch) Take(places []int32) *Batch {
	return b.mapped(len(places), func(c *value.Column) *value.Column { return c.Take(places) })
}

// Keep is Take for places that ascend without repeats; it copies nothing when all rows stay.
func (b *Batch) Keep(places []int32) *Batch {
	if len(places) == b.Len {
		return b
	}
	return b.Take(places)
}

// Omit is b with the marked columns omitted.
func (b *Batch) Omit(marks []bool) *Batch {
	if marks == nil || len(marks) != len(b.Columns) {
		return b
	}
	columns := slices.Clone(b.Columns)
	for i, column := range columns {
		if marks[i] && !column.Omitted {
			columns[i] = value.Omit(column.Type, b.Len)
		}
	}
	return &Batch{Layout: b.Layout, Columns: columns, Len: b.Len}
}

// Omits reports whether any column is omitted.
func (b *Batch) Omits() bool {
	return slices.ContainsFunc(b.Columns, func(c *value.Column) bool { return c.Omitted })
}

// Present lists the places of the columns that are not omitted.
func (b *Batch) Present() (places []int) {
	for at, column := range b.Columns {
		if !column.Omitted {
			places = append(places, at)
		}
	}
	return places
}

// WithoutOmitted takes out of batches with one layout each field that any of them omits.
func WithoutOmitted(batches []*Batch) (kept []*Batch) {
	var places []int
	for at := 0; len(batches) > 0 && at < batches[0].Layout.Len(); at++ {
		if !slices.ContainsFunc(batches, func(b *Batch) bool { return at >= len(b.Columns) || b.Columns[at].Omitted }) {
			places = append(places, at)
		}
	}
	for _, b := range batches {
		kept = append(kept, b.Pick(places))
	}
	return kept
}

// Detach is a copy that keeps no reader's buffer alive, for a step that holds rows for long.
func (b *Batch) Detach() *Batch { return b.mapped(b.Len, (*value.Column).Detach) }

func (b *Batch) mapped(n int, change func(*value.Column) *value.Column) *Batch {
	out := &Batch{Layout: b.Layout, Columns: make([]*value.Column, len(b.Columns)), Len: n}
	for i, column := range b.Columns {
		out.Columns[i] = change(column)
	}
	return out
}

// Row appends the values of row i to dst.
func (b *Batch) Row(dst []value.Value, i int) []value.Value {
	for _, column := range b.Columns {
		dst = append(dst, column.Value(i))
	}
	return dst
}

// Text is a field of row i in the field's own format. It compiles the format, so it is not for loops over many rows.
func (b *Batch) Text(env *value.Env, i int, field string) (string, error) {
	at, err := b.Layout.Find(field)
	if err != nil {
		return "", err
	}
	return b.TextAt(env, i, at)
}

// TextAt is Text for the field at a place.
func (b *Batch) TextAt(env *value.Env, i, at int) (string, error) {
	formatter, err := env.Formatter(b.Layout.Fields[at])
	if err != nil {
		return "", err
	}
	return formatter.Format(b.Columns[at].Value(i)), nil
}

// Describe is row i as text for the log.
func (b *Batch) Describe(i int) string {
	parts := make([]string, len(b.Columns))
	for f, column := range b.Columns {
		if parts[f] = "[…]"; !column.Omitted {
			parts[f] = "[" + value.Display(column.Value(i)) + "]"
		}
	}
	return strings.Join(parts, ", ")
}

// Size estimates the bytes of memory that the batch holds.
func (b *Batch) Size() int {
	size := 0
	for _, column := range b.Columns {
		size += column.Size()
	}
	return size
}

// Count is the number of rows in all the batches.
func Count(batches []*Batch) int {
	n := 0
	for _, b := range batches {
		n += b.Len
	}
	return n
}
