package value

import (
	"math"
	"time"
	"unsafe"

	"github.com/cockroachdb/apd/v3"
)

// Value is one value of any type, for code that works a row at a time. The zero Value is null.
// Its accessors do not convert: each is for the types it names, and an Env converts between types.
type Value struct {
	// Go keeps a struct in registers only up to four fields and four words. A fifth makes all work on values much slower,
	// so a BigNumber has none of its own: text is then its apd.Decimal's memory.
	typ   Type
	nanos int32
	bits  int64
	text  string
}

// Null is the null of every type.
var Null Value

// OfString makes a String.
func OfString(s string) Value { return Value{typ: String, text: s} }

// OfInt makes an Integer.
func OfInt(n int64) Value { return Value{typ: Integer, bits: n} }

// OfFloat makes a Number.
func OfFloat(f float64) Value { return Value{typ: Number, bits: int64(math.Float64bits(f))} }

// OfBig makes a BigNumber. The caller must not change d afterwards.
func OfBig(d *apd.Decimal) Value {
	if d == nil {
		return Null
	}
	return Value{typ: BigNumber, text: unsafe.String((*byte)(unsafe.Pointer(d)), unsafe.Sizeof(*d))}
}

// OfBool makes a Boolean.
func OfBool(b bool) Value {
	if b {
		return Value{typ: Boolean, bits: 1}
	}
	return Value{typ: Boolean}
}

// OfMillis makes a Date from milliseconds since 1970 UTC.
func OfMillis(ms int64) Value { return Value{typ: Date, bits: ms} }

// OfDate makes a Date, dropping what is finer than a millisecond.
func OfDate(t time.Time) Value { return OfMillis(t.UnixMilli()) }

// OfTimestamp makes a Timestamp.
func OfTimestamp(t time.Time) Value {
	return Value{typ: Timestamp, bits: t.UnixMilli(), nanos: int32(t.Nanosecond() % 1e6)}
}

// OfBytes makes a Binary from a copy of b.
func OfBytes(b []byte) Value { return Value{typ: Binary, text: string(b)} }

// OfInet makes an Internet Address from its canonical text.
func OfInet(address string) Value { return Value{typ: Inet, text: address} }

// Type is the value's type, or None for null.
func (v Value) Type() Type { return v.typ }

// IsNull reports a true null. Env.IsNull also knows when an empty String counts as one.
func (v Value) IsNull() bool { return v.typ == None }

// Text is a String, the bytes of a Binary, or an Internet Address.
func (v Value) Text() string {
	if v.typ == BigNumber {
		return ""
	}
	return v.text
}

// Int is an Integer, or the milliseconds since 1970 of a Date or Timestamp.
func (v Value) Int() int64 { return v.bits }

// Float is a Number.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v.bits)) }

// Big is a BigNumber, which the caller must not change.
func (v Value) Big() *apd.Decimal {
	if v.typ != BigNumber {
		return nil
	}
	return (*apd.Decimal)(unsafe.Pointer(unsafe.StringData(v.text)))
}

// Bool is a Boolean.
func (v Value) Bool() bool { return v.bits != 0 }

// Time is a Date or Timestamp, in UTC.
func (v Value) Time() time.Time { return time.UnixMilli(v.bits).Add(time.Duration(v.nanos)).UTC() }
