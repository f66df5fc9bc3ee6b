// Package cube is Kettle's binary form of rows: their layout and then their values, as Java's DataOutput writes them.
package cube

import (
	"encoding/binary"
	"math"
	"net/netip"
	"slices"

	"spoon/engine/row"
	"spoon/engine/value"
	"spoon/engine/value/numberformat"
)

// How a field's values are stored. Only the first is written here.
const (
	storedPlain = iota
	storedAsText
	storedAsIndex
)

var trims = []value.Trim{value.TrimNone, value.TrimLeft, value.TrimRight, value.TrimBoth}

func appendInt(dst []byte, n int) []byte    { return binary.BigEndian.AppendUint32(dst, uint32(n)) }
func appendLong(dst []byte, n int64) []byte { return binary.BigEndian.AppendUint64(dst, uint64(n)) }
func appendText(dst []byte, s string) []byte {
	return append(appendInt(dst, len(s)), s...)
}

func appendFlags(dst []byte, flags ...bool) []byte {
	for _, flag := range flags {
		if dst = append(dst, 0); flag {
			dst[len(dst)-1] = 1
		}
	}
	return dst
}

// appendSettings writes a blank setting as null.
func appendSettings(dst []byte, settings ...string) []byte {
	for _, setting := range settings {
		if setting == "" {
			dst = appendInt(dst, -1)
		} else {
			dst = appendText(dst, setting)
		}
	}
	return dst
}

// AppendLayout adds what starts a file.
func AppendLayout(dst []byte, layout *row.Layout) []byte {
	dst = appendInt(dst, layout.Len())
	for _, m := range layout.Fields {
		dst = appendInt(appendInt(dst, int(m.Type)), storedPlain)
		dst = appendInt(appendInt(appendSettings(dst, m.Name), m.Length), m.Precision)
		dst = appendSettings(dst, m.Origin, m.Comments, m.Mask, m.Decimal, m.Group, m.Currency)
		dst = appendFlags(appendInt(dst, max(slices.Index(trims, m.Trim), 0)), m.Order.IgnoreCase)
		dst = appendInt(appendFlags(appendText(dst, "en-US"), !m.Order.Collated), m.Order.Strength)
		dst = appendFlags(dst, m.Order.Descending, m.Padded, m.LenientDate)
		dst = appendFlags(appendSettings(dst, m.Locale, m.Zone), m.LenientNumber)
	}
	return dst
}

// AppendRows adds the rows of a batch.
func AppendRows(dst []byte, b *row.Batch) []byte {
	for i := range b.Len {
		if len(b.Columns) == 0 {
			dst = appendFlags(dst, true)
		}
		for _, column := range b.Columns {
			dst = appendValue(dst, column.Value(i))
		}
	}
	return dst
}

func appendValue(dst []byte, v value.Value) []byte {
	switch dst = appendFlags(dst, v.IsNull()); v.Type() {
	case value.None:
		return dst
	case value.Integer, value.Date:
		return appendLong(dst, v.Int())
	case value.Timestamp:
		return appendInt(appendLong(dst, v.Int()), v.Time().Nanosecond())
	case value.Number:
		return appendLong(dst, int64(math.Float64bits(v.Float())))
	case value.BigNumber:
		return appendText(dst, numberformat.BigString(v.Big()))
	case value.Boolean:
		return appendFlags(dst, v.Bool())
	case value.Inet:
		address, _ := netip.ParseAddr(v.Text())
		return appendText(dst, string(address.AsSlice()))
	default:
		return appendText(dst, v.Text())
	}
}
