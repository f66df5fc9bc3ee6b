package step

import (
	"cmp"
	"errors"

	"spoon/engine/row"
	"spoon/engine/value"
)

// RowMapper gives the row that a row becomes. It may append to values, but not keep them. Its errors are a RowFunc's.
type RowMapper func(values []value.Value) ([]value.Value, error)

// MapRows is MapParallel for long work on each row, such as parsing a document.
// It calls bind once for each core that it uses, so a RowMapper need not be safe for concurrent use.
func MapRows(c *Context, bind func(in, out *row.Layout) (RowMapper, error)) Work {
	const rowsAtOnce = 32
	return eachPiece(c, true, func(in, out *row.Layout) (Divider, error) {
		idle := make(chan RowMapper, mostInFlight)
		first, err := bind(in, out)
		idle <- first
		return inParts(rowsAtOnce, func(part, rest *row.Batch) Sending {
			var mapper RowMapper
			var err error
			select {
			case mapper = <-idle:
			default:
				if mapper, err = bind(in, out); err != nil {
					return func() error { return err }
				}
			}
			defer func() { idle <- mapper }()
			return mapper.mapAll(c, part, rest, out)
		}), err
	})
}

func (m RowMapper) mapAll(c *Context, b, rest *row.Batch, out *row.Layout) Sending {
	rows, values := row.NewBuilder(out), make([]value.Value, 0, out.Len())
	var faults []value.Fault
	var failure error
	for i := range b.Len {
		mapped, err := m(b.Row(values[:0], i))
		if c.Ctx.Err() != nil {
			err = ErrStopped
		}
		if bad, ok := errors.AsType[*badRowError](err); ok {
			bad.fault.Row = i
			faults = append(faults, bad.fault)
		} else if failure = err; err != nil {
			break
		}
		rows.Add(mapped...)
	}
	done := rows.Batch()
	return func() error { return cmp.Or(c.Deliver(rest, done, faults), failure) }
}
