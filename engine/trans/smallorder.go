package trans

import (
	"slices"
	"time"
)

// Kettle promises no order for a union, but that of a few rows that are ready at once is the same in every run,
// and users' files have come to rely on it. So small unions get that order here too.
const (
	smallUnion = 500                    // the rows that Kettle takes from one input before it turns to the next
	patience   = 250 * time.Millisecond // how long, in all, ready rows wait for a slower input's turn
)

// smallOrder reads each input to its end and then, as Kettle does, passes over one. Trans.mu guards it.
type smallOrder struct {
	left     []*rowSet
	at       int
	deadline time.Time
	over     bool
}

// next is the row set whose turn it is, or nil once rows are to be taken as they come.
func (o *smallOrder) next(sets []*rowSet) *rowSet {
	if o.over = o.over || len(sets) < 2; o.over {
		return nil
	}
	if o.left == nil {
		o.left = slices.Clone(sets)
	}
	o.over = slices.ContainsFunc(sets, func(s *rowSet) bool {
		return s.sent > smallUnion || s.closed && !s.whole || s.rows >= s.limit
	})
	if o.deadline.IsZero() && slices.ContainsFunc(sets, func(s *rowSet) bool { return s.sent > 0 }) {
		o.deadline = time.Now().Add(patience)
	}
	for !o.over {
		switch set := o.left[o.at]; {
		case len(set.queue) > 0:
			return set
		case !set.closed:
			if o.deadline.IsZero() || time.Now().Before(o.deadline) {
				return set
			}
			o.over = true
		case len(o.left) == 1:
			o.over = true
		default:
			o.left = slices.Delete(o.left, o.at, o.at+1)
			if o.at++; o.at >= len(o.left) {
				o.at = 0
			}
		}
	}
	return nil
}

// await sleeps until something changes for the copy, or its patience ends.
func (o *smallOrder) await(c *stepCopy) {
	timer := time.AfterFunc(time.Until(o.deadline), func() {
		c.t.mu.Lock()
		defer c.t.mu.Unlock()
		c.wake()
	})
	defer timer.Stop()
	c.woken.Wait()
}
