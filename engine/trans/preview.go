package trans

import (
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
)

// passThrough stands in for a step with side effects in a preview. The fields that the step would add are null.
func passThrough(c *step.Context) step.Work {
	c.Log.Basicf("A preview changes nothing, so this step only passes its rows on")
	return step.Map(c, func(in, out *row.Layout) (step.Mapper, error) {
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			columns := make([]*value.Column, out.Len())
			for i, field := range out.Fields {
				if at := in.Index(field.Name); at >= 0 && in.Fields[at].Type == field.Type {
					columns[i] = b.Columns[at]
				} else {
					columns[i] = value.Repeat(field.Type, value.Null, b.Len)
				}
			}
			return columns, nil
		}, nil
	})
}
