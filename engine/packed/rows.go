package packed

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/row"
	"spoon/engine/value"
)

// A packed row is its values in turn. Null is one zero byte, which begins no other value.
// A number or time may follow this byte and the text that it was read from.
const asRead = 0xff

// AppendRow adds row i of the columns to dst.
func AppendRow(dst []byte, columns []*value.Column, i int) []byte {
	for _, c := range columns {
		if c.IsNull(i) {
			dst = append(dst, 0)
			continue
		}
		if c.AsRead != nil {
			dst = appendText(append(dst, asRead), c.AsRead[i])
		}
		switch c.Type {
		case value.Integer, value.Boolean, value.Date:
			dst = appendInt(dst, c.Ints[i])
		case value.Timestamp:
			dst = appendInt(appendInt(dst, c.Ints[i]), int64(c.Nanos[i]))
		case value.Number:
			dst = binary.LittleEndian.AppendUint64(append(dst, 1), math.Float64bits(c.Floats[i]))
		case value.BigNumber:
			dst = appendDecimal(dst, c.Decimals[i])
		default:
			dst = appendText(dst, c.Strings[i])
		}
	}
	return dst
}

// appendInt writes a size and only the bytes that matter, with no loop to mispredict.
func appendInt(dst []byte, n int64) []byte {
	zigzag := uint64(n<<1 ^ n>>63)
	size := (bits.Len64(zigzag) + 7) / 8
	return binary.LittleEndian.AppendUint64(append(dst, byte(size+1)), zigzag)[:len(dst)+1+size]
}

func readInt(data []byte, at int) (n int64, next int) {
	size := int(data[at]) - 1
	var zigzag uint64
	if at++; at+8 <= len(data) {
		zigzag = binary.LittleEndian.Uint64(data[at:]) & (1<<(8*uint(size)) - 1)
	} else {
		var word [8]byte
		copy(word[:], data[at:at+size])
		zigzag = binary.LittleEndian.Uint64(word[:])
	}
	return int64(zigzag>>1) ^ -int64(zigzag&1), at + size
}

func appendText(dst []byte, s string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s)+1)), s...)
}

func readText(data []byte, at int) (s string, next int) {
	size, skip := uint64(data[at]), 1
	if size >= 0x80 {
		size, skip = binary.Uvarint(data[at:])
	}
	text := data[at+skip : at+skip+int(size)-1]
	return unsafe.String(unsafe.SliceData(text), len(text)), at + skip + len(text)
}

const (
	decimalPresent = 1 << iota
	decimalNegative
	decimalLong
)

func appendDecimal(dst []byte, d *apd.Decimal) []byte {
	flags := byte(decimalPresent)
	if d.Negative {
		flags |= decimalNegative
	}
	if d.Coeff.IsInt64() {
		return appendInt(appendInt(append(dst, flags), int64(d.Exponent)), d.Coeff.Int64())
	}
	return appendText(appendInt(append(dst, flags|decimalLong), int64(d.Exponent)), string(d.Coeff.Bytes()))
}

func readDecimal(d *apd.Decimal, data []byte, at int) (next int) {
	flags := data[at]
	exponent, at := readInt(data, at+1)
	d.Exponent, d.Negative = int32(exponent), flags&decimalNegative != 0
	if flags&decimalLong != 0 {
		digits, next := readText(data, at)
		d.Coeff.SetBytes([]byte(digits))
		return next
	}
	digits, next := readInt(data, at)
	d.Coeff.SetInt64(digits)
	return next
}

// Unpack reads the rows that begin at the given places in data, and uses up places.
// Their strings keep data, which must not change afterwards.
func Unpack(layout *row.Layout, data []byte, places []int) *row.Batch {
	b := &row.Batch{Layout: layout, Columns: make([]*value.Column, layout.Len()), Len: len(places)}
	for f := range b.Columns {
		b.Columns[f] = unpackColumn(layout.Fields[f].Type, data, places)
	}
	return b
}

// Rows unpacks the strings from i up to j. The list must not be Reset afterwards.
func (l *List) Rows(layout *row.Layout, i, j int) *row.Batch {
	places := make([]int, j-i)
	for n := range places {
		places[n] = l.Start(i + n)
	}
	return Unpack(layout, l.Data, places)
}

// unpackColumn reads one value at each place, and moves the place past it.
func unpackColumn(t value.Type, data []byte, places []int) *value.Column {
	c := value.NewColumn(t, len(places))
	decimals := make([]apd.Decimal, len(c.Decimals))
	for i, at := range places {
		if data[at] == 0 {
			c.SetNull(i)
			places[i]++
			continue
		}
		if data[at] == asRead && c.Strings == nil {
			if c.AsRead == nil {
				c.AsRead = make([]string, len(places))
			}
			c.AsRead[i], at = readText(data, at+1)
		}
		switch t {
		case value.Integer, value.Boolean, value.Date:
			c.Ints[i], places[i] = readInt(data, at)
		case value.Timestamp:
			var nanos int64
			c.Ints[i], at = readInt(data, at)
			nanos, places[i] = readInt(data, at)
			c.Nanos[i] = int32(nanos)
		case value.Number:
			c.Floats[i], places[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[at+1:])), at+9
		case value.BigNumber:
			c.Decimals[i], places[i] = &decimals[i], readDecimal(&decimals[i], data, at)
		default:
			c.Strings[i], places[i] = readText(data, at)
		}
	}
	return c
}
