package value

import (
	"fmt"
	"slices"

	"github.com/cockroachdb/apd/v3"
)

// Column holds one field of many rows, in the slice that Type.Storage names.
// A null's place there holds the zero value. Once sent on, a column is never changed.
type Column struct {
	Type     Type
	Omitted  bool      // it is from Omit
	Nulls    []bool    // nil when no value is null
	Ints     []int64   // Integer; Boolean as 0 or 1; Date and Timestamp as milliseconds since 1970
	Nanos    []int32   // Timestamp only: nanoseconds within the millisecond
	Floats   []float64 // Number
	Strings  []string  // String, Binary and Internet Address
	Decimals []*apd.Decimal

	// AsRead is nil but for a field that Meta.KeepsText: each value's text in its file, or "".
	AsRead []string
}

// Fault is what went wrong with one row of a column or batch.
type Fault struct {
	Row   int
	Field string // for an error hop's fields column
	Code  string // for an error hop's codes column
	Count int    // for an error hop's count column; 0 means 1
	Apart bool   // an error hop gets the row once more for it, where it otherwise joins a row's faults
	Err   error
}

// NewColumn makes a column of n zero values, to be filled by index.
func NewColumn(t Type, n int) *Column { return makeColumn(t, n, n) }

// EmptyColumn makes a column with no values and room for some, to be filled by Append.
func EmptyColumn(t Type, room int) *Column { return makeColumn(t, 0, room) }

func makeColumn(t Type, n, room int) *Column {
	c := &Column{Type: t}
	switch t.Storage() {
	case InInts:
		c.Ints = make([]int64, n, room)
		if t == Timestamp {
			c.Nanos = make([]int32, n, room)
		}
	case InFloats:
		c.Floats = make([]float64, n, room)
	case InDecimals:
		c.Decimals = make([]*apd.Decimal, n, room)
	case InStrings:
		c.Strings = make([]string, n, room)
	}
	return c
}

// Repeat makes a column that holds v n times.
func Repeat(t Type, v Value, n int) *Column {
	one := NewColumn(t, 1)
	one.Set(0, v)
	return &Column{
		Type: t, Nulls: repeat(one.Nulls, n), Ints: repeat(one.Ints, n), Nanos: repeat(one.Nanos, n),
		Floats: repeat(one.Floats, n), Strings: repeat(one.Strings, n), Decimals: repeat(one.Decimals, n),
	}
}

func repeat[T any](s []T, n int) []T {
	if s == nil {
		return nil
	}
	return slices.Repeat(s, n)
}

// Len is the number of values.
func (c *Column) Len() int { return len(c.Ints) + len(c.Floats) + len(c.Strings) + len(c.Decimals) }

// IsNull reports a true null. Env.IsNullAt also knows when an empty String counts as one.
func (c *Column) IsNull(i int) bool { return c.Nulls != nil && c.Nulls[i] }

// SetNull marks value i, which must still be zero, as null.
func (c *Column) SetNull(i int) {
	if c.own(); c.Nulls == nil {
		c.Nulls = make([]bool, c.Len())
	}
	c.Nulls[i] = true
}

// Value is the value at i.
func (c *Column) Value(i int) Value {
	if c.IsNull(i) || c.Type == None {
		return Null
	}
	switch c.Type.Storage() {
	case InInts:
		if c.Type == Timestamp {
			return Value{typ: Timestamp, bits: c.Ints[i], nanos: c.Nanos[i]}
		}
		return Value{typ: c.Type, bits: c.Ints[i]}
	case InFloats:
		return OfFloat(c.Floats[i])
	case InDecimals:
		return OfBig(c.Decimals[i])
	default:
		return Value{typ: c.Type, text: c.Strings[i]}
	}
}

// Set stores v at i. A value of another type is a bug in the caller, and panics rather than be misread.
func (c *Column) Set(i int, v Value) {
	if c.own(); c.AsRead != nil {
		c.AsRead[i] = ""
	}
	switch {
	case v.IsNull():
		c.SetNull(i)
	case v.typ != c.Type:
		panic(fmt.Sprintf("a %s value was put in a %s column", v.typ, c.Type))
	case c.Nulls != nil:
		c.Nulls[i] = false
	}
	switch c.Type.Storage() {
	case InInts:
		c.Ints[i] = v.bits
		if c.Type == Timestamp {
			c.Nanos[i] = v.nanos
		}
	case InFloats:
		c.Floats[i] = v.Float()
	case InDecimals:
		c.Decimals[i] = v.Big()
	case InStrings:
		c.Strings[i] = v.text
	}
}

// Append adds v at the end.
func (c *Column) Append(v Value) {
	switch c.Type.Storage() {
	case InInts:
		c.Ints = append(c.Ints, 0)
		if c.Type == Timestamp {
			c.Nanos = append(c.Nanos, 0)
		}
	case InFloats:
		c.Floats = append(c.Floats, 0)
	case InDecimals:
		c.Decimals = append(c.Decimals, nil)
	case InStrings:
		c.Strings = append(c.Strings, "")
	}
	if c.Nulls != nil {
		c.Nulls = append(c.Nulls, false)
	}
	if c.AsRead != nil {
		c.AsRead = append(c.AsRead, "")
	}
	c.Set(c.Len()-1, v)
}
