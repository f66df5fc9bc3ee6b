package value

import (
	"slices"
	"sync"

	"github.com/cockroachdb/apd/v3"
)

const mostShared = 8192

var sharedNulls = sync.OnceValue(func() *Column {
	return &Column{
		Nulls: slices.Repeat([]bool{true}, mostShared), Ints: make([]int64, mostShared), Nanos: make([]int32, mostShared),
		Floats: make([]float64, mostShared), Strings: make([]string, mostShared), Decimals: make([]*apd.Decimal, mostShared),
	}
})

// Omit makes a column that stands for n values which nobody needs. It reads as nulls, and costs no memory to make or reshape.
func Omit(t Type, n int) *Column {
	if n > mostShared {
		c := Repeat(t, Null, n)
		c.Omitted = true
		return c
	}
	all := sharedNulls()
	c := &Column{Type: t, Omitted: true, Nulls: all.Nulls[:n:n]}
	switch t.Storage() {
	case InInts:
		if c.Ints = all.Ints[:n:n]; t == Timestamp {
			c.Nanos = all.Nanos[:n:n]
		}
	case InFloats:
		c.Floats = all.Floats[:n:n]
	case InDecimals:
		c.Decimals = all.Decimals[:n:n]
	case InStrings:
		c.Strings = all.Strings[:n:n]
	}
	return c
}

// own gives an omitted column memory of its own, before it is changed.
func (c *Column) own() {
	if c.Omitted {
		*c = *c.Clone()
	}
}
