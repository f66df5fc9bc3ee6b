package steptest

import (
	"errors"
	"strings"

	"spoon/engine/row"
	"spoon/engine/step"
)

// Func is a step for one test. It sends on the fields that it is given, unless it says otherwise.
type Func struct {
	layout *row.Layout
	work   func(c *step.Context) error
}

// Do makes a step whose work is the function.
func Do(work func(c *step.Context) error) *Func { return &Func{work: work} }

// Pass makes a step that sends on its rows.
func Pass() *Func { return Do(func(c *step.Context) error { return c.Each(c.Send) }) }

// Rows makes a step that sends the batches, of which there is at least one.
func Rows(batches ...*row.Batch) *Func {
	return &Func{layout: batches[0].Layout, work: func(c *step.Context) error {
		for _, b := range batches {
			if err := c.Send(b); err != nil {
				return err
			}
		}
		return nil
	}}
}

// endless sends a batch and then waits to be stopped.
func endless(b *row.Batch) *Func {
	return &Func{layout: b.Layout, work: func(c *step.Context) error {
		if err := c.Send(b); err != nil {
			return err
		}
		<-c.Ctx.Done()
		return step.ErrStopped
	}}
}

func (f *Func) Layout(d *step.Design) (*row.Layout, error) {
	if f.layout != nil {
		return f.layout, nil
	}
	return d.In, nil
}

func (f *Func) Open(c *step.Context) (step.Work, error) {
	return func() error { return f.work(c) }, nil
}

// bugIn finds a panic, or a batch that does not fit its layout, in a run's log.
func bugIn(log string) error {
	if strings.Contains(log, "internal error: ") && !strings.Contains(log, OnPurpose) {
		return errors.New("a step has a bug")
	}
	return nil
}

// OnPurpose is what a test's step panics with when the panic is the test.
const OnPurpose = "on purpose"
