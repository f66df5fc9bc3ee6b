package step

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"spoon/engine/row"
)

// Sending hands on the results of a piece of work. It runs on the step's goroutine, in the order of the input.
type Sending func() error

// Handler works out what a batch leads to, and reads or sends no rows itself.
type Handler func(in *row.Batch) Sending

// Piece is a part of a batch's work.
type Piece func() Sending

// Divider cuts a batch's work into pieces. It runs on the step's goroutine.
type Divider func(in *row.Batch) iter.Seq[Piece]

// Parallel is the work of a step whose Handler is safe for concurrent use. It uses spare cores, and keeps the rows in order.
// It calls bind when the first batch arrives.
func Parallel(c *Context, bind func(in, out *row.Layout) (Handler, error)) Work {
	return eachPiece(c, true, undivided(bind))
}

// InTurn is Parallel for a Handler that must have one batch after another.
func InTurn(c *Context, bind func(in, out *row.Layout) (Handler, error)) Work {
	return eachPiece(c, false, undivided(bind))
}

// ParallelPieces is Parallel for a step that makes too many rows from a batch to hold them all at once.
func ParallelPieces(c *Context, bind func(in, out *row.Layout) (Divider, error)) Work {
	return eachPiece(c, true, bind)
}

// Slices is a Divider that hands on a batch's rows at most size at a time. It is for a Handler that rejects none.
func (h Handler) Slices(size int) Divider {
	return inParts(size, func(part, _ *row.Batch) Sending { return h(part) })
}

// inParts gives handle each part of a batch, and the rest of the batch from that part on.
// Faults are rejected from the rest, since an error hop counts the rows read back from the end of the batch.
func inParts(size int, handle func(part, rest *row.Batch) Sending) Divider {
	return func(b *row.Batch) iter.Seq[Piece] {
		return func(yield func(Piece) bool) {
			for from := 0; from < b.Len; from += size {
				if !yield(func() Sending {
					rest := b.Slice(from, b.Len)
					return handle(rest.Slice(0, min(size, rest.Len)), rest)
				}) {
					return
				}
			}
		}
	}
}

func undivided(bind func(in, out *row.Layout) (Handler, error)) func(in, out *row.Layout) (Divider, error) {
	return func(in, out *row.Layout) (Divider, error) {
		handle, err := bind(in, out)
		return handle.Slices(math.MaxInt32), err
	}
}

func eachPiece(c *Context, parallel bool, bind func(in, out *row.Layout) (Divider, error)) Work {
	ordered := NewOrdered(c, func(send Sending) error { return send() })
	do := func(piece Piece) error { return piece()() }
	if parallel && c.MayReadAhead() {
		do = func(piece Piece) error { return ordered.Go(func() (Sending, error) { return piece(), nil }) }
	}
	var divide Divider
	return func() error {
		return ordered.Finish(c.Each(func(b *row.Batch) (err error) {
			if divide == nil {
				if _, divide, err = Bind(c, b.Layout, bind); err != nil {
					return err
				}
			}
			for piece := range divide(b) {
				if err := do(piece); err != nil {
					return err
				}
			}
			return nil
		}))
	}
}

// Split is the Sending of a filter. With no target, the rows at yes go to the ordinary hops and the rest are dropped.
// failure is what ended the batch early, if anything did.
func (c *Context) Split(b *row.Batch, yes, no []int32, onTrue, onFalse string, failure error) Sending {
	if onTrue != "" || onFalse != "" {
		return c.Routing(b, []Share{{Target: onTrue, Places: yes}, {Target: onFalse, Places: no}}, failure)
	}
	return c.Sending(b.Keep(yes), failure)
}

// Routing is the Sending that routes b, and then fails with failure if that is not nil.
func (c *Context) Routing(b *row.Batch, shares []Share, failure error) Sending {
	shares = slices.DeleteFunc(shares, func(s Share) bool { return s.Target == "" })
	for i := range shares {
		shares[i].Rows = b.Keep(shares[i].Places)
	}
	return func() error { return cmp.Or(failure, c.Route(b, shares)) }
}

// Sending is the Sending that sends b, and then fails with failure if that is not nil.
func (c *Context) Sending(b *row.Batch, failure error) Sending {
	return func() error { return cmp.Or(failure, c.Send(b)) }
}
