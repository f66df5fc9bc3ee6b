package step

import (
	"cmp"
	"errors"
	"time"

	"spoon/engine/row"
	"spoon/engine/value"
)

// longestHold is how long a RowWriter collects rows, so that a slow step's rows do not wait for a full batch.
const longestHold = 50 * time.Millisecond

// RowWriter sends rows that are made one at a time. The step calls Flush, or Finish, before it returns.
type RowWriter struct {
	Target string // the one step to send to; blank for the ordinary hops

	c       *Context
	rows    *row.Builder
	flushed time.Time
}

// NewRowWriter makes a writer that also flushes whenever the step is about to wait.
func NewRowWriter(c *Context, layout *row.Layout) *RowWriter {
	w := &RowWriter{c: c, rows: row.NewBuilder(layout), flushed: time.Now()}
	c.BeforeWait(w.Flush)
	return w
}

// Add sends a row. Fields beyond the values given are null.
func (w *RowWriter) Add(values ...value.Value) error {
	w.rows.Add(values...)
	// Once rows come fast, the clock is read for only some of them.
	n := w.rows.Len()
	if n >= w.c.BatchSize || (n < 32 || n%32 == 0) && time.Since(w.flushed) > longestHold {
		return w.Flush()
	}
	return nil
}

// Flush sends the rows collected.
func (w *RowWriter) Flush() error {
	if w.rows.Len() == 0 {
		return nil
	}
	defer func() { w.flushed = time.Now() }()
	if w.Target != "" {
		return w.c.SendTo(w.Target, w.rows.Batch())
	}
	return w.c.Send(w.rows.Batch())
}

// Finish flushes, so that the rows before a failure are sent on too, and gives err or else the flush's error.
func (w *RowWriter) Finish(err error) error { return cmp.Or(err, w.Flush()) }

// RowFunc handles one row. It may append to values, but not keep them. An error from BadRow rejects the row;
// any other fails the step.
type RowFunc func(values []value.Value, out *RowWriter) error

// EachRow is the work of a step whose speed does not rest on the engine's. It calls bind when the first row arrives.
func EachRow(c *Context, bind func(in, out *row.Layout) (RowFunc, error)) Work {
	var handle RowFunc
	var writer *RowWriter
	var values []value.Value
	return func() error {
		return c.Each(func(b *row.Batch) error {
			if handle == nil {
				out, bound, err := Bind(c, b.Layout, bind)
				if err != nil {
					return err
				}
				handle, writer, values = bound, NewRowWriter(c, out), make([]value.Value, 0, out.Len())
			}
			for i := range b.Len {
				if c.Ctx.Err() != nil {
					return ErrStopped
				}
				if err := c.RejectIfBad(b, i, handle(b.Row(values[:0], i), writer)); err != nil {
					return writer.Finish(err)
				}
			}
			return writer.Flush()
		})
	}
}

type badRowError struct{ fault value.Fault }

func (e *badRowError) Error() string { return e.fault.Err.Error() }
func (e *badRowError) Unwrap() error { return e.fault.Err }

// BadRow marks err as the fault of one row, with what the error hop's fields and codes columns should say.
func BadRow(field, code string, err error) error {
	return &badRowError{value.Fault{Field: field, Code: code, Err: err}}
}

// RejectIfBad rejects row i of b when err is from BadRow, and otherwise returns err.
func (c *Context) RejectIfBad(b *row.Batch, i int, err error) error {
	if err == nil {
		return nil
	}
	bad, ok := errors.AsType[*badRowError](err)
	if !ok {
		return err
	}
	fault := bad.fault
	fault.Row = i
	return c.Reject(b, []value.Fault{fault})
}
