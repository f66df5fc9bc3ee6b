package value

import (
	"bytes"
	"cmp"
	"fmt"
	"math"

	"spoon/engine/value/decimal"
)

// Comparer orders values like Kettle's compare. It is safe for concurrent use.
type Comparer struct {
	keys      KeyEncoder
	cast      *Converter
	plainText bool // Strings compare as they are
}

// Comparer compares a's values with b's: nulls first, in a.Order, with b's converted when the types differ.
// An Integer meets a Number or BigNumber in that type, so that no fraction is lost.
func (e *Env) Comparer(a, b Meta) (*Comparer, error) {
	c := &Comparer{keys: *e.KeyEncoder(a)}
	c.plainText = !c.keys.trims && !a.Order.IgnoreCase && !a.Order.Collated
	var err error
	if a.Type != b.Type && a.Type != None {
		c.cast, err = e.Converter(b, a)
	}
	return c, err
}

// Compare is negative, zero or positive. It fails only when the types differ and y does not convert.
func (c *Comparer) Compare(x, y Value) (int, error) {
	var err error
	switch {
	case x.typ == Integer && y.typ.IsNumeric():
		x, err = castNumber(x, y.typ)
	case x.IsNull() && y.typ.IsNumeric():
	case c.cast != nil:
		y, err = c.cast.Convert(y)
	}
	if err != nil {
		return 0, fmt.Errorf("cannot compare: %w", err)
	}
	return c.directed(c.ascending(x, y)), nil
}

func (c *Comparer) directed(order int) int {
	if c.keys.order.Descending {
		return -order
	}
	return order
}

func (c *Comparer) ascending(x, y Value) int {
	switch nullX, nullY := c.keys.env.IsNull(x), c.keys.env.IsNull(y); {
	case nullX && nullY:
		return 0
	case nullX:
		return -1
	case nullY:
		return 1
	case x.typ != y.typ:
		return cmp.Compare(x.typ, y.typ)
	case x.typ.Storage() == InInts:
		return cmp.Or(cmp.Compare(x.bits, y.bits), cmp.Compare(x.nanos, y.nanos))
	case x.typ == Number:
		return CompareFloats(x.Float(), y.Float())
	case x.typ == BigNumber:
		return decimal.Compare(x.Big(), y.Big())
	case x.typ == String && c.plainText:
		return CompareText(x.text, y.text)
	}
	var left, right [64]byte
	return bytes.Compare(c.keys.appendAscending(left[:0], x), c.keys.appendAscending(right[:0], y))
}

// Ready converts a value once, where Compare would convert it each time that it met a value of the type t.
func (c *Comparer) Ready(t Type, y Value) (Value, bool) {
	if c.cast == nil || t == Integer && y.typ.IsNumeric() {
		return y, false
	}
	ready, err := c.cast.Convert(y)
	return ready, err == nil && !c.keys.env.IsNull(ready)
}

// At compares a's value i with b's value j.
func (c *Comparer) At(a *Column, i int, b *Column, j int) (int, error) {
	if a.Type == b.Type && !a.IsNull(i) && !b.IsNull(j) {
		switch a.Type {
		case Integer, Date, Boolean:
			return c.directed(cmp.Compare(a.Ints[i], b.Ints[j])), nil
		case Number:
			return c.directed(CompareFloats(a.Floats[i], b.Floats[j])), nil
		case BigNumber:
			return c.directed(decimal.Compare(a.Decimals[i], b.Decimals[j])), nil
		case String:
			if c.plainText {
				return c.directed(CompareText(a.Strings[i], b.Strings[j])), nil
			}
		}
	}
	return c.Compare(a.Value(i), b.Value(j))
}

// CompareFloats is Java's Double.compare: -0 is below 0, and NaN is above everything.
func CompareFloats(x, y float64) int { return cmp.Compare(FloatRank(x), FloatRank(y)) }

// FloatRank is a whole number that orders as CompareFloats does.
func FloatRank(x float64) uint64 {
	if math.IsNaN(x) {
		return math.MaxUint64
	}
	bits := math.Float64bits(x)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// RankedFloat is the inverse of FloatRank.
func RankedFloat(rank uint64) float64 {
	return math.Float64frombits(rank ^ (uint64(int64(^rank)>>63) | 1<<63))
}

// CompareText orders texts by their UTF-16 code units, as Java does.
func CompareText(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(utf16Rank(a[i]), utf16Rank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

// UTF-16 puts the characters beyond U+FFFF, whose UTF-8 starts with F0 to F4, before those that start with EE or EF.
const firstMovedByte = 0xEE

func utf16Rank(c byte) byte {
	if c < firstMovedByte || c > 0xF4 {
		return c
	}
	return firstMovedByte + (c-firstMovedByte+5)%7
}
