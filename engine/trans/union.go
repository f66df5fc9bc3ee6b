package trans

import (
	"fmt"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/row"
	"spoon/engine/value"
)

// union gives all the batches of a stream the layout of the first, by position, as Kettle does.
type union struct {
	layout   *row.Layout
	first    string                 // the step that sent it
	accepted map[string]*row.Layout // the last other layout from each step, so that it is checked once
}

func (u *union) fit(c *stepCopy, sender string, b *row.Batch) (*row.Batch, error) {
	if u.layout == nil {
		u.layout, u.first, u.accepted = b.Layout, sender, map[string]*row.Layout{}
	}
	if b.Layout == u.layout {
		return b, nil
	}
	if u.accepted[sender] != b.Layout {
		if err := u.check(c, sender, b.Layout); err != nil {
			return nil, err
		}
		u.accepted[sender] = b.Layout
	}
	out := &row.Batch{Layout: u.layout, Columns: make([]*value.Column, u.layout.Len()), Len: b.Len}
	for i, field := range u.layout.Fields {
		if i < len(b.Columns) && b.Columns[i].Type == field.Type {
			out.Columns[i] = b.Columns[i]
		} else {
			out.Columns[i] = value.Repeat(field.Type, value.Null, b.Len)
		}
	}
	return out, nil
}

func (u *union) check(c *stepCopy, sender string, other *row.Layout) error {
	if u.layout.SameShape(other) {
		return nil
	}
	differ := fmt.Sprintf("%q sends %s, but %q sends %s", u.first, u.layout, sender, other)
	if c.t.options.SafeMode {
		return fmt.Errorf("safe mode needs the same fields on every hop: %s", differ)
	}
	if mixed := analysis.MixedFields(u.layout, other); len(mixed) > 0 {
		if reader := analysis.Reader(c.node, mixed); reader != nil {
			return fmt.Errorf("the rows would mix up %s, which %q reads: %s. Put the fields in one order and type with Select values",
				strings.Join(mixed, ", "), reader.Name(), differ)
		}
	}
	return nil
}
