package value

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/cockroachdb/apd/v3"
)

// Slice is the values from i up to j. It shares c's memory.
func (c *Column) Slice(i, j int) *Column {
	return &Column{
		Type: c.Type, Omitted: c.Omitted, Nulls: cut(c.Nulls, i, j), Ints: cut(c.Ints, i, j), Nanos: cut(c.Nanos, i, j),
		Floats: cut(c.Floats, i, j), Strings: cut(c.Strings, i, j), Decimals: cut(c.Decimals, i, j), AsRead: cut(c.AsRead, i, j),
	}
}

func cut[T any](s []T, i, j int) []T {
	if s == nil {
		return nil
	}
	return s[i:j:j]
}

// Take gathers the values at the given places into a new column. A negative place gives null.
func (c *Column) Take(places []int32) *Column {
	if c.Omitted {
		return Omit(c.Type, len(places))
	}
	out := &Column{
		Type: c.Type, Nulls: gather(c.Nulls, places), Ints: gather(c.Ints, places), Nanos: gather(c.Nanos, places),
		Floats: gather(c.Floats, places), Strings: gather(c.Strings, places), Decimals: gather(c.Decimals, places),
		AsRead: gather(c.AsRead, places),
	}
	for i, place := range places {
		if place < 0 {
			out.SetNull(i)
		}
	}
	return out
}

func gather[T any](s []T, places []int32) []T {
	if s == nil {
		return nil
	}
	out := make([]T, len(places))
	for i, place := range places {
		if place >= 0 {
			out[i] = s[place]
		}
	}
	return out
}

// AppendColumn adds all of other's values, which have c's type, at the end.
func (c *Column) AppendColumn(other *Column) {
	c.own()
	c.Nulls = appendOptional(c.Nulls, c.Len(), other.Nulls, other.Len())
	c.AsRead = appendOptional(c.AsRead, c.Len(), other.AsRead, other.Len())
	c.Ints = append(c.Ints, other.Ints...)
	c.Nanos = append(c.Nanos, other.Nanos...)
	c.Floats = append(c.Floats, other.Floats...)
	c.Strings = append(c.Strings, other.Strings...)
	c.Decimals = append(c.Decimals, other.Decimals...)
}

// appendOptional joins two slices of the given lengths, where nil stands for all zeros.
func appendOptional[T any](a []T, lenA int, b []T, lenB int) []T {
	switch {
	case a == nil && b == nil:
		return nil
	case a == nil:
		a = make([]T, lenA)
	case b == nil:
		b = make([]T, lenB)
	}
	return append(a, b...)
}

// Clone is a copy whose values can be replaced without touching c. So it has no AsRead.
func (c *Column) Clone() *Column {
	return &Column{
		Type: c.Type, Nulls: slices.Clone(c.Nulls), Ints: slices.Clone(c.Ints), Nanos: slices.Clone(c.Nanos),
		Floats: slices.Clone(c.Floats), Strings: slices.Clone(c.Strings), Decimals: slices.Clone(c.Decimals),
	}
}

// Detach is a copy that keeps nothing else alive. Strings and BigNumbers are often cut from a reader's
// whole buffer, so a step that holds rows for long detaches them.
func (c *Column) Detach() *Column {
	if c.Omitted {
		return Omit(c.Type, c.Len())
	}
	out := c.Clone()
	out.AsRead = slices.Clone(c.AsRead)
	for _, texts := range [][]string{out.Strings, out.AsRead} {
		rest := strings.Clone(strings.Join(texts, ""))
		for i, s := range texts {
			texts[i], rest = rest[:len(s)], rest[len(s):]
		}
	}
	decimals := make([]apd.Decimal, len(out.Decimals))
	for i, d := range out.Decimals {
		if d != nil {
			out.Decimals[i] = decimals[i].Set(d)
		}
	}
	return out
}

// Size estimates the bytes of memory that the column holds.
func (c *Column) Size() int {
	if c.Omitted {
		return 0
	}
	const decimalSize = 64
	size := len(c.Nulls) + 8*len(c.Ints) + 4*len(c.Nanos) + 8*len(c.Floats) + decimalSize*len(c.Decimals)
	for _, texts := range [][]string{c.Strings, c.AsRead} {
		for _, s := range texts {
			size += int(unsafe.Sizeof(s)) + len(s)
		}
	}
	return size
}

// Detach is v with a copy of its text, so that keeping it keeps no reader's buffer alive.
func (v Value) Detach() Value {
	if v.typ == BigNumber {
		return OfBig(new(apd.Decimal).Set(v.Big()))
	}
	v.text = strings.Clone(v.text)
	return v
}

// CopyNulls is Nulls for a new column that is null where c is.
func (c *Column) CopyNulls() []bool { return slices.Clone(c.Nulls) }
