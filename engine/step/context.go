package step

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"time"

	"spoon/engine/host"
	"spoon/engine/row"
)

// Context is one copy of a step in a run. Only the step's own goroutine may read or send rows.
type Context struct {
	*host.Scope
	Hops
	Ctx    context.Context // ends when the copy must stop
	Run    Run
	Counts Counters // the engine counts Read, Written and Rejected; the step counts the rest

	Name      string
	Copy      int // from 0
	Copies    int
	Partition string // its id, when the step is partitioned
	BatchSize int    // how many rows a batch should hold
	Settings  Settings

	closers []func(Outcome) error
	idlers  []func() error
}

// Next reads the main input. It gives no empty batch, and io.EOF at the end. A failure upstream is another error.
func (c *Context) Next() (*row.Batch, error) { return c.Main().Next() }

// Each calls do for every batch of the main input.
func (c *Context) Each(do func(*row.Batch) error) error { return Each(c.Main(), do) }

// Each calls do for every batch of a stream.
func Each(s Stream, do func(*row.Batch) error) error {
	for {
		b, err := s.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := do(b); err != nil {
			return err
		}
	}
}

// Design is what the step's Layout is given in this run, for a main input with the layout in. Nil means none.
func (c *Context) Design(in *row.Layout) *Design {
	if in == nil {
		in = row.NewLayout()
	}
	d := &Design{Scope: c.Scope, Ctx: c.Ctx, Name: c.Name, In: in, Live: true}
	for _, input := range c.Inputs() {
		if !slices.Contains(d.Inputs, input.Step()) {
			d.Inputs = append(d.Inputs, input.Step())
		}
	}
	d.From = func(step string) (*row.Layout, error) {
		s, err := c.From(step)
		if err != nil {
			return nil, err
		}
		return s.Layout()
	}
	return d
}

// Layout is the step's declared output for a main input with the layout in. Nil means none.
func (c *Context) Layout(in *row.Layout) (*row.Layout, error) {
	return c.Design(in).Layout(c.Settings, "")
}

// Outcome is how a step copy ended.
type Outcome uint8

const (
	Finished Outcome = iota // its work returned no error
	Aborted                 // an Abort step ended the run: keep what was written
	Failed                  // it failed, was stopped, or never started
)

// OnClose adds something to do when the copy ends, also after a failed Open. The last added runs first,
// and all run before later steps see the end of their input.
func (c *Context) OnClose(do func(Outcome) error) { c.closers = append(c.closers, do) }

// Closing closes something when the copy ends, whatever the outcome.
func (c *Context) Closing(closer io.Closer) {
	c.OnClose(func(Outcome) error { return closer.Close() })
}

// Close is the engine's call to run what OnClose added. After an error, the rest see Failed.
func (c *Context) Close(outcome Outcome) error {
	var faults []error
	for _, closer := range slices.Backward(c.closers) {
		if err := Guard(func() error { return closer(outcome) }); err != nil {
			faults, outcome = append(faults, err), Failed
		}
	}
	c.closers = nil
	return errors.Join(faults...)
}

// BeforeWait adds something to do whenever the copy is about to wait for input, such as sending on what it holds.
func (c *Context) BeforeWait(do func() error) { c.idlers = append(c.idlers, do) }

// Idle runs what BeforeWait added.
func (c *Context) Idle() error {
	for _, do := range c.idlers {
		if err := do(); err != nil {
			return err
		}
	}
	return nil
}

// Sleep waits, unless the copy is stopped first.
func (c *Context) Sleep(d time.Duration) error {
	if err := c.Idle(); err != nil {
		return err
	}
	select {
	case <-time.After(d):
		return nil
	case <-c.Ctx.Done():
		return ErrStopped
	}
}

// PanicError is a bug in a step, caught so that only the step fails.
type PanicError struct{ Cause, Stack string }

func (e *PanicError) Error() string { return "internal error: " + e.Cause + "\n" + e.Stack }

// Recover turns a panic into *err. It must be deferred.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = &PanicError{Cause: fmt.Sprint(cause), Stack: string(debug.Stack())}
	}
}

// Guard calls do, and turns a panic into its error. Every goroutine that a step starts needs it.
func Guard(do func() error) (err error) {
	defer Recover(&err)
	return do()
}
