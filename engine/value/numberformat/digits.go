package numberformat

import (
	"bytes"
	"cmp"
	"math"
	"strconv"

	"github.com/cockroachdb/apd/v3"
)

// Rounding is one of Java's rounding modes, with the numbers of BigDecimal's constants.
type Rounding int

const (
	Up Rounding = iota
	Down
	Ceiling
	Floor
	HalfUp
	HalfDown
	HalfEven
	Unnecessary // rounds like Down; Round tells the caller whether anything was lost
)

// away decides whether a number that loses digits moves away from zero. The lost part is below,
// at or above a half as half is negative, zero or positive.
func (r Rounding) away(negative, odd bool, half int) bool {
	switch r {
	case Up:
		return true
	case Ceiling:
		return !negative
	case Floor:
		return negative
	case HalfUp:
		return half >= 0
	case HalfDown:
		return half > 0
	case HalfEven:
		return half > 0 || half == 0 && odd
	}
	return false
}

// Round gives d with exactly the given decimal places, like BigDecimal.setScale, and whether it kept its value.
func Round(d *apd.Decimal, places int, mode Rounding) (rounded *apd.Decimal, exact bool) {
	rounded = &apd.Decimal{Exponent: int32(-places)}
	drop := -int64(d.Exponent) - int64(places)
	if drop >= 0 && drop < directDigits && d.Coeff.IsUint64() {
		kept, lost := d.Coeff.Uint64()/tens[drop], d.Coeff.Uint64()%tens[drop]
		if lost != 0 && mode.away(d.Negative, kept&1 == 1, cmp.Compare(2*lost, tens[drop])) {
			kept++
		}
		rounded.Coeff.SetUint64(kept)
		rounded.Negative = d.Negative && kept != 0
		return rounded, lost == 0
	}
	var unit, lost apd.BigInt
	PowerOfTen(&unit, max(drop, -drop))
	if drop <= 0 {
		rounded.Coeff.Mul(&d.Coeff, &unit)
	} else {
		rounded.Coeff.QuoRem(&d.Coeff, &unit, &lost)
	}
	exact = lost.Sign() == 0
	if !exact && mode.away(d.Negative, rounded.Coeff.Bit(0) == 1, lost.Add(&lost, &lost).Cmp(&unit)) {
		rounded.Coeff.Add(&rounded.Coeff, unit.SetInt64(1))
	}
	rounded.Negative = d.Negative && rounded.Coeff.Sign() != 0
	return rounded, exact
}

// Nearest rounds x to some decimal places, and reports whether x is so far from a half that its digits would round the same way.
func Nearest(x float64, places int) (rounded float64, sure bool) {
	if places < 0 || places > 15 {
		return 0, false
	}
	unit := math.Pow10(places)
	scaled := float64(x * unit)
	whole := float64(int64(math.Round(scaled))) // through an integer, so that there is no -0
	return whole / unit, math.Abs(scaled) < 1e13 && math.Abs(scaled-whole) < 0.49
}

// Tens is 10 to the n, which is from 0 to 19.
func Tens(n int) uint64 { return tens[n] }

// PowerOfTen sets z to 10 to the n, which is not negative, and returns it.
func PowerOfTen(z *apd.BigInt, n int64) *apd.BigInt {
	if n < int64(len(tens)) {
		return z.SetUint64(tens[n])
	}
	return z.Exp(apd.NewBigInt(10), apd.NewBigInt(n), nil)
}

var tens = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// digits is the number 0.text times 10 to the point. Its text has no zero at either end, so zero has none.
type digits struct {
	text     []byte
	point    int
	negative bool
	binary   float64 // the magnitude that the digits approximate, or 0 if they are exact
}

// wholeDigits takes the text of a whole number, to be multiplied by 10 to the exponent.
func wholeDigits(text []byte, exponent int, negative bool) digits {
	d := digits{text: bytes.TrimRight(text, "0"), point: len(text) + exponent, negative: negative}
	if len(d.text) == 0 {
		d.point = 0
	}
	return d
}

// floatDigits gives the digits that Java 8 does: the shortest that identify x, but nearly all of a long whole number.
func floatDigits(buf []byte, x float64) digits {
	size := math.Abs(x)
	if size >= 1<<53 && size < 1<<63 {
		_, bits := math.Frexp(size)
		unit := tens[max(bits-56, 0)/3]
		return wholeDigits(strconv.AppendUint(buf, (uint64(size)+unit/2)/unit*unit, 10), 0, x < 0)
	}
	text, exponent := scientific(buf, size, -1)
	d := wholeDigits(text, exponent+1-len(text), math.Signbit(x))
	d.binary = size
	return d
}

func scientific(buf []byte, size float64, precision int) (text []byte, exponent int) {
	text = strconv.AppendFloat(buf, size, 'e', precision, 64)
	e := bytes.LastIndexByte(text, 'e')
	for _, c := range text[e+2:] {
		exponent = exponent*10 + int(c-'0')
	}
	if text[e+1] == '-' {
		exponent = -exponent
	}
	if e == 1 {
		return text[:1], exponent
	}
	text[1] = text[0]
	return text[1:e], exponent
}

// at is the digit at a place of the text, or 0 beyond its ends.
func (d *digits) at(i int) byte {
	if i < 0 || i >= len(d.text) {
		return '0'
	}
	return d.text[i]
}

// appendPlaces adds the digits from one place up to another.
func (d *digits) appendPlaces(dst []byte, from, to int) []byte {
	for ; from < min(to, 0); from++ {
		dst = append(dst, '0')
	}
	if end := min(to, len(d.text)); from < end {
		dst, from = append(dst, d.text[from:end]...), end
	}
	for ; from < to; from++ {
		dst = append(dst, '0')
	}
	return dst
}

// rounded keeps the first digits.
func (d digits) rounded(keep int, mode Rounding) digits {
	if keep >= len(d.text) || len(d.text) == 0 {
		return d
	}
	if !mode.away(d.negative, d.at(keep-1)&1 == 1, d.half(keep)) {
		if d.text = bytes.TrimRight(d.text[:max(keep, 0)], "0"); len(d.text) == 0 {
			d.point = 0
		}
		return d
	}
	kept := bytes.TrimRight(d.text[:max(keep, 0)], "9")
	if len(kept) == 0 {
		d.text, d.point = d.text[:1], d.point+1-min(keep, 0)
		d.text[0] = '1'
		return d
	}
	kept[len(kept)-1]++
	d.text = kept
	return d
}

// half compares the digits from a place on with a half. What looks like a tie is settled by the binary value.
func (d *digits) half(from int) int {
	switch {
	case d.at(from) != '5':
		return cmp.Compare(d.at(from), '5')
	case from+1 < len(d.text):
		return 1
	case d.binary == 0:
		return 0
	}
	var buf [80]byte
	exact, _ := scientific(buf[:0], d.binary, 60)
	return bytes.Compare(bytes.TrimRight(exact, "0"), d.text)
}

// DoubleString is Java's Double.toString: 1.0, 0.001, 1.0E-4, 1.0E7.
func DoubleString(x float64) string {
	var buf [32]byte
	return string(AppendDouble(buf[:0], x))
}

var (
	fixedDouble      = Format{Decimal: '.', NegativePrefix: "-", MinInteger: 1, MaxInteger: Unlimited, MinFraction: 1, MaxFraction: 30}
	scientificDouble = Format{Decimal: '.', NegativePrefix: "-", MinInteger: 1, MaxInteger: 1, MinFraction: 1, MaxFraction: 30, MinExponent: 1}
)

// AppendDouble adds DoubleString to dst.
func AppendDouble(dst []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case size == 0 || size >= 1e-3 && size < 1e7:
		return fixedDouble.AppendFloat(dst, x)
	case math.IsNaN(x):
		return append(dst, "NaN"...)
	case math.IsInf(x, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(x, -1):
		return append(dst, "-Infinity"...)
	}
	return scientificDouble.AppendFloat(dst, x)
}

// BigOfFloat is Java's BigDecimal.valueOf, for a finite x: the number that DoubleString shows.
func BigOfFloat(x float64) *apd.Decimal {
	var buf [32]byte
	d := floatDigits(buf[:0], x)
	count := max(len(d.text), 2)
	if size := math.Abs(x); size == 0 || size >= 1e-3 && size < 1e7 {
		count = max(len(d.text), d.point+1)
	}
	var coefficient uint64
	for i := range count {
		coefficient = coefficient*10 + uint64(d.at(i)-'0')
	}
	big := &apd.Decimal{Exponent: int32(d.point - count), Negative: x < 0}
	big.Coeff.SetUint64(coefficient)
	return big
}

// BigString is Java's BigDecimal.toString, which has an exponent only for a negative scale or a very small number.
func BigString(d *apd.Decimal) string { return string(AppendBigString(nil, d)) }

// AppendBigString adds BigString to dst.
func AppendBigString(dst []byte, d *apd.Decimal) []byte {
	if d.Exponent <= 0 && (d.Exponent > -6 || int64(d.Exponent)+d.NumDigits() > -6) {
		return d.Append(dst, 'f')
	}
	return d.Append(dst, 'E')
}
