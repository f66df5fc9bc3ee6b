package trans

import (
	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/step"
)

// WholeRows is about how many rows keep all their fields, so that those of a short run, and the first of a long one, can be looked at.
const WholeRows = 100_000

// KeepAllFields is the variable that keeps every field of every row.
const KeepAllFields = "SPOON_KEEP_ALL_FIELDS"

// isLong reports that a copy which has handled so many rows may omit fields.
func (c *stepCopy) isLong(rows int64) bool {
	after := c.t.options.OmitAfter
	return after > 0 && rows >= after && !c.ctx.Log.Enabled(logs.Rowlevel) && !c.t.scope.Vars.IsOn(KeepAllFields)
}

func (c *stepCopy) Unneeded(layout *row.Layout) []bool {
	if !c.isLong(c.ctx.Counts.Written.Load()) {
		return nil
	}
	if marks := c.t.needs().after(c).lacking(layout); marks != nil {
		return marks
	}
	return make([]bool, layout.Len())
}

// omitter omits the same fields from each batch of a stream.
type omitter struct {
	layout *row.Layout
	marks  []bool
}

func (o *omitter) omit(b *row.Batch, mark func(*row.Layout) []bool) *row.Batch {
	if b.Layout != o.layout {
		o.layout, o.marks = b.Layout, mark(b.Layout)
	}
	return b.Omit(o.marks)
}

// omitFromInput leaves a step only the fields that it and the later steps need.
func (s *stream) omitFromInput(b *row.Batch, read int64) *row.Batch {
	c := s.c
	c.omitting = c.omitting || c.isLong(read) || b.Omits()
	if !c.omitting {
		return b
	}
	return s.omitter.omit(b, c.t.needs().given[c.node].lacking)
}

// omitFromOutput marks those fields again, since a step that holds rows gives them back as plain nulls.
func (c *stepCopy) omitFromOutput(b *row.Batch) *row.Batch {
	if !c.omitting || c.need != step.NeedsPassed {
		return b
	}
	return c.omitter.omit(b, func(layout *row.Layout) []bool {
		marks := c.t.needs().given[c.node].lacking(layout)
		for i := range marks {
			marks[i] = marks[i] && layout.Fields[i].Origin != c.name
		}
		return marks
	})
}
