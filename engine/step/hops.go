package step

import (
	"errors"

	"spoon/engine/row"
	"spoon/engine/value"
)

// ErrStopped comes from reading or sending once the run has been stopped, or a step upstream has failed.
// A step returns it like any other error; it is not counted or logged as the step's fault.
var ErrStopped = errors.New("the transformation was stopped")

// Stream is rows on their way to a step copy. All its batches have the same *row.Layout.
type Stream interface {
	// Step names the sender. It is blank for the main input.
	Step() string
	// Next gives no empty batch, and io.EOF at the end.
	Next() (*row.Batch, error)
	// Layout is that of the batches read or, when none has been, the one that the sender declares.
	Layout() (*row.Layout, error)
}

// Hops is a step copy's inputs and outputs.
type Hops interface {
	// Main is all inputs together, except those from the steps that the settings name as info steps.
	Main() Stream
	// HasInput reports whether any hop feeds Main.
	HasInput() bool
	// From is the rows from all copies of one step. It fails when no enabled hop comes from there.
	From(step string) (Stream, error)
	// Inputs is one stream for each sending step copy, info steps included, in hop order.
	Inputs() []Stream

	// Send hands rows to the ordinary hops, copied or in turn as the step is set. It waits while they are full.
	// An empty batch only tells later steps the layout, which is worth doing where it is costly to find.
	Send(b *row.Batch) error
	// SendTo hands rows to one step.
	SendTo(target string, b *row.Batch) error
	// Route hands each target its Rows. Unlike several calls of SendTo, it keeps b's order in previews and captures.
	Route(b *row.Batch, shares []Share) error
	// HasTarget reports whether an enabled hop, other than the error hop, leads to the step.
	HasTarget(step string) bool
	// Unneeded marks the fields that a reader may now send as value.Omit, and is nil until the run is long enough. From then on it stays the same.
	Unneeded(layout *row.Layout) []bool

	// HasErrorHop reports whether Reject has somewhere to send rows.
	HasErrorHop() bool
	// MayReadAhead reports whether rows may be read before those in hand are rejected.
	// They may not where the error hop limits the share of errors among the rows read.
	MayReadAhead() bool
	// Reject sends the rows of b that the faults name down the error hop. A row may have several faults.
	// With no error hop, or past its limits, it returns a *RowError.
	Reject(b *row.Batch, faults []value.Fault) error
}

// Share is the rows of a batch, by ascending place, that go to one step. With no target they are dropped.
type Share struct {
	Target string
	Places []int32
	Rows   *row.Batch // those rows, which Context.Routing fills in
}

// RowError is the fault that ends a step, and the row of the batch at which it does.
type RowError struct {
	Row int
	Err error
}

func (e *RowError) Error() string { return e.Err.Error() }
func (e *RowError) Unwrap() error { return e.Err }

// Deliver rejects the faulty rows of in, and sends the other rows of out, which stands for in or for its first rows.
// When a fault ends the step, the good rows before it are sent first.
func (c *Context) Deliver(in, out *row.Batch, faults []value.Fault) error {
	if len(faults) == 0 {
		return c.Send(out)
	}
	end := out.Len
	failure := c.Reject(in, faults)
	if fatal, ok := errors.AsType[*RowError](failure); ok {
		end = fatal.Row
	} else if failure != nil {
		return failure
	}
	faulty := make([]bool, out.Len)
	for _, fault := range faults {
		faulty[fault.Row] = true
	}
	good := make([]int32, 0, end)
	for i := range end {
		if !faulty[i] {
			good = append(good, int32(i))
		}
	}
	if err := c.Send(out.Keep(good)); failure == nil {
		return err
	}
	return failure
}
