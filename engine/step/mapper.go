package step

import (
	"math"

	"spoon/engine/row"
	"spoon/engine/value"
)

// Mapper gives all the output columns for a batch, each as long as the batch, and the rows that are faulty.
type Mapper func(in *row.Batch) ([]*value.Column, []value.Fault)

// Map is the work of a step that makes one row from each row. It calls bind when the first batch arrives.
func Map(c *Context, bind func(in, out *row.Layout) (Mapper, error)) Work {
	return eachPiece(c, false, delivering(c, math.MaxInt32, bind))
}

// MapParallel is Map for a Mapper that keeps nothing between batches and is safe for concurrent use.
// It uses spare cores, and keeps the rows in order.
func MapParallel(c *Context, bind func(in, out *row.Layout) (Mapper, error)) Work {
	return eachPiece(c, true, delivering(c, math.MaxInt32, bind))
}

// MapSingly is Map for a Mapper that waits for a server at each row. It sends each row on as soon as it is done.
func MapSingly(c *Context, bind func(in, out *row.Layout) (Mapper, error)) Work {
	return eachPiece(c, false, delivering(c, 1, bind))
}

func delivering(c *Context, size int, bind func(in, out *row.Layout) (Mapper, error)) func(in, out *row.Layout) (Divider, error) {
	return func(in, out *row.Layout) (Divider, error) {
		mapper, err := bind(in, out)
		return inParts(size, func(part, rest *row.Batch) Sending {
			columns, faults := mapper(part)
			return func() error { return c.Deliver(rest, &row.Batch{Layout: out, Columns: columns, Len: part.Len}, faults) }
		}), err
	}
}

// Bind works out the step's output for the input's layout, and hands both to bind.
func Bind[T any](c *Context, in *row.Layout, bind func(in, out *row.Layout) (T, error)) (out *row.Layout, bound T, err error) {
	if out, err = c.Layout(in); err == nil {
		bound, err = bind(in, out)
	}
	return out, bound, err
}

// FieldReader gives one field of a batch, and the rows whose values did not convert.
type FieldReader func(b *row.Batch) (*value.Column, []value.Fault)

// ReadAs binds a field that the step needs as the type t. Its faults carry the code, for an error hop.
func ReadAs(c *Context, in *row.Layout, name string, t value.Type, code string) (FieldReader, error) {
	at, err := in.Find(name)
	if err != nil {
		return nil, err
	}
	converter, err := c.Values.Converter(in.Fields[at], value.NewMeta(name, t))
	return func(b *row.Batch) (*value.Column, []value.Fault) {
		column, faults := converter.ConvertColumn(b.Columns[at])
		for i := range faults {
			faults[i].Code = code
		}
		return column, faults
	}, err
}
