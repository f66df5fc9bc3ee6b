// Package decimal is exact arithmetic on BigNumbers, with the decimal places that Java's BigDecimal gives.
// No function but AddInto changes its arguments.
package decimal

import (
	"cmp"
	"errors"
	"math/bits"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value/numberformat"
)

// ErrDivisionByZero is what Divide and Remainder give for a divisor of 0.
var ErrDivisionByZero = errors.New("division by zero")

// Precision says how a quotient is rounded. With no Digits it is exact, or has 34 digits if it never ends.
type Precision struct {
	Digits int
	Mode   numberformat.Rounding
}

func signed(d *apd.Decimal, err error) (*apd.Decimal, error) {
	d.Negative = d.Sign() < 0 // Java has no -0
	return d, err
}

// Add is a + b.
func Add(a, b *apd.Decimal) (*apd.Decimal, error) { return AddInto(new(apd.Decimal), a, b) }

// AddInto sets d, which may be a or b, to a + b.
func AddInto(d, a, b *apd.Decimal) (*apd.Decimal, error) {
	if x, y, exponent, ok := aligned(a, b); ok {
		return setSmall(d, x+y, exponent), nil
	}
	_, err := apd.BaseContext.Add(d, a, b)
	return signed(d, err)
}

// Subtract is a - b.
func Subtract(a, b *apd.Decimal) (*apd.Decimal, error) {
	d := new(apd.Decimal)
	if x, y, exponent, ok := aligned(a, b); ok {
		return setSmall(d, x-y, exponent), nil
	}
	_, err := apd.BaseContext.Sub(d, a, b)
	return signed(d, err)
}

// Multiply is a * b.
func Multiply(a, b *apd.Decimal) (*apd.Decimal, error) {
	d := new(apd.Decimal)
	if isSmall(a) && isSmall(b) {
		if high, low := bits.Mul64(a.Coeff.Uint64(), b.Coeff.Uint64()); high == 0 {
			d.Coeff.SetUint64(low)
			d.Exponent, d.Negative = a.Exponent+b.Exponent, a.Negative != b.Negative && low != 0
			return d, nil
		}
	}
	_, err := apd.BaseContext.Mul(d, a, b)
	return signed(d, err)
}

// Compare is negative, zero or positive as a is below, equal to or above b.
func Compare(a, b *apd.Decimal) int {
	if x, y, _, ok := aligned(a, b); ok {
		return cmp.Compare(x, y)
	}
	return a.Cmp(b)
}

// Divide is a / b.
func Divide(a, b *apd.Decimal, precision Precision) (*apd.Decimal, error) {
	if b.IsZero() {
		return nil, ErrDivisionByZero
	}
	if precision.Digits > 0 {
		d, exact := quotient(a, b, precision)
		if exact || precision.Mode != numberformat.Unnecessary {
			return d, nil
		}
	} else if d, exact := quotient(a, b, Precision{Digits: int(a.NumDigits() + 4*b.NumDigits())}); exact {
		return d, nil // a quotient that ends at all has ended by then
	}
	d, _ := quotient(a, b, Precision{34, numberformat.HalfEven})
	return d, nil
}

func quotient(a, b *apd.Decimal, precision Precision) (d *apd.Decimal, exact bool) {
	shift := max(int64(precision.Digits)+1+b.NumDigits()-a.NumDigits(), 0)
	preferred := a.Exponent - b.Exponent
	d = &apd.Decimal{Exponent: preferred - int32(shift) - 1, Negative: a.Negative != b.Negative}
	var scaled, rest apd.BigInt
	scaled.Mul(&a.Coeff, numberformat.PowerOfTen(&rest, shift))
	d.Coeff.QuoRem(&scaled, &b.Coeff, &rest)
	// One more digit, 1 or 0, tells the rounding whether anything is left.
	d.Coeff.Add(scaled.Mul(&d.Coeff, apd.NewBigInt(10)), apd.NewBigInt(int64(rest.Sign())))
	d, exact = numberformat.Round(d, precision.Digits-int(d.NumDigits())-int(d.Exponent), precision.Mode)
	if exact {
		d = shortened(d, preferred)
	} else if int(d.NumDigits()) > precision.Digits { // 99 was rounded to 100
		d = shortened(d, d.Exponent+1)
	}
	return d, exact
}

// shortened drops zeros from the end, as far as an exponent.
func shortened(d *apd.Decimal, exponent int32) *apd.Decimal {
	if d.IsZero() {
		return apd.New(0, exponent)
	}
	reduced, _ := new(apd.Decimal).Reduce(d)
	d, _ = numberformat.Round(reduced, -int(max(d.Exponent, min(reduced.Exponent, exponent))), numberformat.Down)
	return d
}

// Remainder is what is left of a after taking b from it a whole number of times. It has a's sign.
func Remainder(a, b *apd.Decimal) (*apd.Decimal, error) {
	if b.IsZero() {
		return nil, ErrDivisionByZero
	}
	places := -int(min(a.Exponent, b.Exponent))
	d, _ := numberformat.Round(a, places, numberformat.Down)
	divisor, _ := numberformat.Round(b, places, numberformat.Down)
	d.Coeff.Rem(&d.Coeff, &divisor.Coeff)
	return signed(d, nil)
}

// Sqrt is the square root, to at least 34 digits.
func Sqrt(a *apd.Decimal) (*apd.Decimal, error) {
	d := new(apd.Decimal)
	_, err := apd.BaseContext.WithPrecision(uint32(max(34, a.NumDigits()))).Sqrt(d, a)
	return shortened(d, a.Exponent/2), err
}

// Tidy gives a whole number no decimal places, as Kettle does with products and quotients.
func Tidy(d *apd.Decimal) *apd.Decimal {
	if d.Exponent == 0 {
		return d
	}
	if isSmall(d) && d.Exponent < 0 && d.Coeff.Uint64()%10 != 0 {
		return d
	}
	if whole, exact := numberformat.Round(d, 0, numberformat.Down); exact {
		return whole
	}
	return d
}
