package step

import (
	"cmp"
	"runtime"
)

// More pieces than this in flight cost memory, and seldom find a free core beside the other steps.
const mostInFlight = 16

// Ordered does pieces of work on all cores, and delivers their results in order on the step's goroutine.
type Ordered[T any] struct {
	deliver func(T) error
	pending []*piece[T]
	limit   int
	failure error
}

type piece[T any] struct {
	done  chan struct{}
	value T
	err   error
}

// NewOrdered makes a queue that empties itself before the step waits for input, and is waited for when the step ends.
func NewOrdered[T any](c *Context, deliver func(T) error) *Ordered[T] {
	o := &Ordered[T]{deliver: deliver, limit: min(runtime.GOMAXPROCS(0)+1, mostInFlight)}
	c.BeforeWait(o.Flush)
	c.OnClose(func(Outcome) error {
		for _, p := range o.pending {
			<-p.done
		}
		return nil
	})
	return o
}

// Go starts a piece of work. When enough are under way, it first delivers the oldest.
func (o *Ordered[T]) Go(work func() (T, error)) error {
	if err := o.drainTo(o.limit - 1); err != nil {
		return err
	}
	p := &piece[T]{done: make(chan struct{})}
	o.pending = append(o.pending, p)
	go func() {
		defer close(p.done)
		defer Recover(&p.err)
		p.value, p.err = work()
	}()
	return nil
}

// Flush delivers everything that was started.
func (o *Ordered[T]) Flush() error { return o.drainTo(0) }

// Finish flushes, so that the rows before a failure are sent on too, and gives the earliest error.
func (o *Ordered[T]) Finish(err error) error { return cmp.Or(o.Flush(), err) }

func (o *Ordered[T]) drainTo(n int) error {
	for len(o.pending) > n && o.failure == nil {
		p := o.pending[0]
		<-p.done
		o.pending[0], o.pending = nil, o.pending[1:]
		if o.failure = p.err; p.err == nil {
			o.failure = o.deliver(p.value)
		}
	}
	return o.failure
}
