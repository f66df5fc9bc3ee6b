package nested

import (
	"bytes"
	"time"

	"spoon/engine/row"
	"spoon/engine/step"
)

// grouping cuts a step's input into groups: of a size, else of one key, else of a time, else one group of all.
type grouping struct {
	size  int64
	field string
	time  time.Duration
	// both lets the time end a group that has not reached its size.
	both bool
}

// each calls do with every group, as soon as it is known to be whole.
func (g grouping) each(c *step.Context, do func([]*row.Batch) error) error {
	var group []*row.Batch
	var rows int64
	began := time.Now()
	flush := func() error {
		whole := group
		if group, rows, began = nil, 0, time.Now(); whole == nil {
			return nil
		}
		return do(whole)
	}
	startsGroup := g.keyChanges(c)
	err := c.Each(func(b *row.Batch) error {
		if g.time > 0 && (g.both || g.size < 0 && g.field == "") && time.Since(began) >= g.time {
			if err := flush(); err != nil {
				return err
			}
		}
		start := 0
		cut := func(end int) error {
			if start < end {
				group, start = append(group, b.Slice(start, end)), end
			}
			return flush()
		}
		for i := range b.Len {
			starts, err := startsGroup(b, i)
			if starts {
				err = cut(i)
			}
			if rows++; err == nil && rows == g.size {
				err = cut(i + 1)
			}
			if err != nil {
				return err
			}
		}
		if start < b.Len {
			group = append(group, b.Slice(start, b.Len))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

// keyChanges gives a test, to be called for every row in turn, of whether the row's key differs from the last.
func (g grouping) keyChanges(c *step.Context) func(b *row.Batch, i int) (bool, error) {
	if g.size >= 0 || g.field == "" {
		return func(*row.Batch, int) (bool, error) { return false, nil }
	}
	var last, key []byte
	var encode func(b *row.Batch, i int) []byte
	return func(b *row.Batch, i int) (bool, error) {
		if encode == nil {
			at, err := b.Layout.Find(g.field)
			if err != nil {
				return false, err
			}
			encoder := c.Values.KeyEncoder(b.Layout.Fields[at])
			encode = func(b *row.Batch, i int) []byte { return encoder.Append(last[:0], b.Columns[at], i) }
		}
		last, key = key, encode(b, i)
		return last != nil && !bytes.Equal(last, key), nil
	}
}
