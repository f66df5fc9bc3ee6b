package step

import "spoon/engine/row"

// Gatherer is the work of a step that holds rows back: it takes each batch, and then hears that there are no more.
type Gatherer interface {
	Add(b *row.Batch) error
	End() error
}

// Gather is the work of such a step. It calls bind when the first batch arrives, so with no rows it does nothing.
func Gather(c *Context, bind func(in, out *row.Layout) (Gatherer, error)) Work {
	return func() error {
		var g Gatherer
		err := c.Each(func(b *row.Batch) (err error) {
			if g == nil {
				if _, g, err = Bind(c, b.Layout, bind); err != nil {
					return err
				}
			}
			return g.Add(b)
		})
		if err != nil || g == nil {
			return err
		}
		return g.End()
	}
}
