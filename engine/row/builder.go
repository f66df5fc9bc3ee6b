package row

import "spoon/engine/value"

// Builder collects rows into a batch.
type Builder struct {
	batch *Batch
}

// NewBuilder makes a builder for rows of the layout.
func NewBuilder(layout *Layout) *Builder {
	b := new(Builder)
	b.reset(layout, 0)
	return b
}

func (b *Builder) reset(layout *Layout, room int) {
	b.batch = &Batch{Layout: layout, Columns: make([]*value.Column, layout.Len())}
	for i := range b.batch.Columns {
		b.batch.Columns[i] = value.EmptyColumn(layout.Fields[i].Type, room)
	}
}

// Len is the number of rows collected.
func (b *Builder) Len() int { return b.batch.Len }

// Add appends one row. Fields beyond the values given are null.
func (b *Builder) Add(values ...value.Value) {
	for i, column := range b.batch.Columns {
		if i < len(values) {
			column.Append(values[i])
		} else {
			column.Append(value.Null)
		}
	}
	b.batch.Len++
}

// AddBatch appends all rows of a batch with the same types.
func (b *Builder) AddBatch(rows *Batch) {
	for i, column := range b.batch.Columns {
		column.AppendColumn(rows.Columns[i])
	}
	b.batch.Len += rows.Len
}

// Batch hands over the rows collected and starts afresh.
func (b *Builder) Batch() *Batch {
	done := b.batch
	b.reset(done.Layout, min(done.Len, BatchSize))
	return done
}
