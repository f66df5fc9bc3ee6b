package formula

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/script/jdk"
	"spoon/engine/value"
	"spoon/engine/value/numberformat"
)

type kind uint8

const (
	missing kind = iota // a null, which the language takes for the error "not available"
	failure
	number
	text
	truth
	date
	list
)

// form is where a number or a date comes from, which decides how it is written.
type form uint8

const (
	computed form = iota
	asWritten
	fromInteger
	fromNumber
	fromField // a date
	serial    // days since 1900, from arithmetic on a date
	dayOnly
	timeOnly
)

// operand is a value, small enough to stay in registers. A number is n times ten to the exp; when its digits are too
// many for n, text holds them as bytes and n is the sign. A date is n milliseconds, and a list the evaluator's nth.
type operand struct {
	head
	n    int64
	text string // also a failure's message
}

type head struct {
	kind kind
	form form
	exp  int32
}

func scaled(n int64, exp int32) operand { return operand{head: head{kind: number, exp: exp}, n: n} }
func whole(n int64) operand             { return scaled(n, 0) }
func ofText(s string) operand           { return operand{head: head{kind: text}, text: s} }
func ofDate(ms int64, f form) operand   { return operand{head: head{kind: date, form: f}, n: ms} }

func failed(format string, args ...any) operand {
	return operand{head: head{kind: failure}, text: fmt.Sprintf(format, args...)}
}

func ofTruth(b bool) operand {
	v := operand{head: head{kind: truth}}
	if b {
		v.n = 1
	}
	return v
}

func (v operand) bad() bool   { return v.kind <= failure }
func (v operand) short() bool { return v.text == "" }
func (v operand) sign() int   { return cmp.Compare(v.n, 0) }

func ofDecimal(d *apd.Decimal) operand {
	if d.Coeff.IsInt64() {
		return scaled(d.Coeff.Int64()*int64(d.Sign()), d.Exponent)
	}
	v := scaled(int64(d.Sign()), d.Exponent)
	v.text = string(d.Coeff.Bytes())
	return v
}

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// ofFloat has the digits that Java prints for x.
func ofFloat(x float64) operand {
	if size := math.Abs(x); size < 1e7 && (size >= 1e-3 || size == 0) {
		for places := 1; places <= 7; places++ {
			scale := float64(powersOfTen[places])
			if n := math.RoundToEven(x * scale); n/scale == x {
				return scaled(int64(n), int32(-places))
			}
		}
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return failed("the result is not a number")
	}
	return ofDecimal(numberformat.BigOfFloat(x))
}

func (v operand) big() *apd.Decimal {
	d := apd.New(v.n, v.exp)
	if !v.short() {
		d.Coeff.SetBytes([]byte(v.text))
	}
	return d
}

func (v operand) float() float64 {
	if v.short() && v.n < 1<<53 && v.n > -1<<53 && v.exp <= 0 && int(-v.exp) < len(powersOfTen) {
		return float64(v.n) / float64(powersOfTen[-v.exp])
	}
	return value.BigToFloat(v.big())
}

func times(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	return a * b, high == 0 && low < 1<<62
}

// aligned gives two short numbers with one exponent, and room to add them.
func aligned(x, y operand) (a, b int64, exp int32, ok bool) {
	exp = min(x.exp, y.exp)
	if !x.short() || !y.short() || int(max(x.exp, y.exp)-exp) >= len(powersOfTen) {
		return 0, 0, 0, false
	}
	a, fitsA := times(x.n, powersOfTen[x.exp-exp])
	b, fitsB := times(y.n, powersOfTen[y.exp-exp])
	return a, b, exp, fitsA && fitsB
}

func add(x, y operand) operand {
	if a, b, exp, ok := aligned(x, y); ok {
		return scaled(a+b, exp)
	}
	return ofDecimal(jdk.Exact((*apd.Context).Add, x.big(), y.big()))
}

func subtract(x, y operand) operand { return add(x, multiply(y, whole(-1))) }

func multiply(x, y operand) operand {
	if n, ok := times(x.n, y.n); ok && x.short() && y.short() {
		return scaled(n, x.exp+y.exp)
	}
	return ofDecimal(jdk.Exact((*apd.Context).Mul, x.big(), y.big()))
}

func divide(x, y operand) operand {
	const places = 40
	if y.sign() == 0 {
		return failed("division by zero")
	}
	a, b, _, ok := aligned(x, y)
	for exp := int32(0); ok && exp > -8; exp-- {
		if a%b == 0 {
			return scaled(a/b, exp)
		}
		a, ok = times(a, 10)
	}
	return ofDecimal(jdk.Stripped(jdk.Divide(x.big(), y.big(), places, numberformat.HalfUp), 0))
}

func compareNumbers(x, y operand) int {
	if a, b, _, ok := aligned(x, y); ok {
		return cmp.Compare(a, b)
	}
	return x.big().Cmp(y.big())
}

func (v operand) rounded(places int, mode numberformat.Rounding) operand {
	if v.short() && places == 0 && v.exp <= 0 && int(-v.exp) < len(powersOfTen) && (mode == numberformat.Down || mode == numberformat.Floor && v.n >= 0) {
		return whole(v.n / powersOfTen[-v.exp])
	}
	return ofDecimal(jdk.SetScale(v.big(), places, mode))
}
