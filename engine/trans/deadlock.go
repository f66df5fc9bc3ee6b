package trans

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// waiter is what a step copy is waiting for. Trans.mu guards it.
type waiter struct {
	woken    *sync.Cond
	waitsFor []*stepCopy // any one of them can end the wait; nil while the copy can run
	full     *rowSet     // the row set that it waits to send to, if that is the wait
	watchers []*stepCopy // they wait for this copy to end
}

func (w *waiter) wake() {
	w.waitsFor, w.full = nil, nil
	w.woken.Signal()
}

// wait sleeps until something changes for the copy. When that would leave every copy it depends on
// waiting too, as where a split stream rejoins, one of their full row sets grows.
func (c *stepCopy) wait(full *rowSet, others ...*stepCopy) error {
	c.waitsFor, c.full = others, full
	if stuck := c.stuckWith(); stuck != nil && !growOne(stuck) {
		c.wake()
		names := make([]string, len(stuck))
		for i, other := range stuck {
			names[i] = other.name
		}
		return fmt.Errorf("these steps wait for each other for ever: %s", strings.Join(names, ", "))
	}
	for c.waitsFor != nil {
		c.woken.Wait()
	}
	return nil
}

// stuckWith lists c and all that it waits for, directly or not. It gives nil when one of them can run.
func (c *stepCopy) stuckWith() []*stepCopy {
	if slices.ContainsFunc(c.waitsFor, func(other *stepCopy) bool { return other.waitsFor == nil }) {
		return nil
	}
	stuck, seen := []*stepCopy{c}, map[*stepCopy]bool{c: true}
	for i := 0; i < len(stuck); i++ {
		for _, other := range stuck[i].waitsFor {
			if other.waitsFor == nil {
				return nil
			}
			if !seen[other] {
				seen[other], stuck = true, append(stuck, other)
			}
		}
	}
	return stuck
}

// growOne picks the last row set in a chain of full ones, whose receiver waits for something else.
func growOne(stuck []*stepCopy) bool {
	for _, c := range stuck {
		if set := c.full; set != nil && set.to.full == nil {
			set.limit = set.rows + set.usualLimit
			c.wake()
			return true
		}
	}
	return false
}
