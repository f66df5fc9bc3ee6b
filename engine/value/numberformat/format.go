package numberformat

import (
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
)

// Java 8's symbols for what is not a finite number.
const (
	notANumber = "\uFFFD"
	infinity   = "∞"
)

// AppendInt adds the text of n to dst.
func (f *Format) AppendInt(dst []byte, n int64) []byte {
	size := uint64(n)
	if n < 0 {
		size = -size
	}
	if f.Shift == 0 && f.isDirect() {
		return f.appendScaled(dst, n < 0, size, 0)
	}
	var buf [24]byte
	return f.appendDigits(dst, wholeDigits(strconv.AppendUint(buf[:0], size, 10), f.Shift, n < 0))
}

// AppendFloat adds the text of x to dst.
func (f *Format) AppendFloat(dst []byte, x float64) []byte {
	if f.Shift != 0 {
		x *= float64(tens[f.Shift])
	}
	scaled, places, ok := f.scale(math.Abs(x))
	switch {
	case !ok || f.MinExponent > 0:
		return f.appendAnyFloat(dst, x)
	case f.isDirect():
		return f.appendScaled(dst, math.Signbit(x), scaled, places)
	}
	var buf [24]byte
	return f.appendDigits(dst, wholeDigits(strconv.AppendUint(buf[:0], scaled, 10), -places, math.Signbit(x)))
}

func (f *Format) appendAnyFloat(dst []byte, x float64) []byte {
	switch {
	case math.IsNaN(x):
		return append(dst, notANumber...)
	case math.IsInf(x, 0):
		prefix, suffix := f.affixes(x < 0)
		return append(dst, prefix+infinity+suffix...)
	}
	var buf [32]byte
	return f.appendDigits(dst, floatDigits(buf[:0], x))
}

// AppendBig adds the text of d to dst.
func (f *Format) AppendBig(dst []byte, d *apd.Decimal) []byte {
	places := -int(d.Exponent) - f.Shift
	if places >= 0 && places <= min(f.MaxFraction, directDigits) && d.Coeff.IsUint64() && f.isDirect() {
		return f.appendScaled(dst, d.Sign() < 0, d.Coeff.Uint64(), places)
	}
	var buf [48]byte
	return f.appendDigits(dst, wholeDigits(AppendCoefficient(buf[:0], d), -places, d.Sign() < 0))
}

// AppendCoefficient adds d's digits, without sign or point.
func AppendCoefficient(dst []byte, d *apd.Decimal) []byte {
	switch {
	case !d.Coeff.IsUint64():
		return d.Coeff.Append(dst, 10)
	case d.Coeff.Uint64() < BareLimit:
		return AppendBare(dst, d.Coeff.Uint64())
	}
	return strconv.AppendUint(dst, d.Coeff.Uint64(), 10)
}

func (f *Format) affixes(negative bool) (prefix, suffix string) {
	if negative {
		return f.NegativePrefix, f.NegativeSuffix
	}
	return f.Prefix, f.Suffix
}

func (f *Format) appendDigits(dst []byte, d digits) []byte {
	prefix, suffix := f.affixes(d.negative)
	dst = append(dst, prefix...)
	if f.MinExponent > 0 {
		dst = f.appendScientific(dst, d.rounded(min(f.MaxInteger, Unlimited-f.MaxFraction)+f.MaxFraction, f.Rounding))
	} else {
		dst = f.appendFixed(dst, d.rounded(d.point+min(f.MaxFraction, Unlimited/2), f.Rounding))
	}
	return append(dst, suffix...)
}

func (f *Format) appendFixed(dst []byte, d digits) []byte {
	whole := min(max(d.point, f.MinInteger), f.MaxInteger)
	fraction := max(len(d.text)-d.point, f.MinFraction)
	if whole == 0 && fraction == 0 {
		dst = append(dst, '0')
	}
	start := len(dst)
	if dst = d.appendPlaces(dst, d.point-whole, d.point); f.GroupSize > 0 && whole > f.GroupSize {
		dst = f.grouped(dst, start, whole)
	}
	if fraction > 0 || f.AlwaysDecimal {
		dst = utf8.AppendRune(dst, f.Decimal)
	}
	return d.appendPlaces(dst, d.point, d.point+fraction)
}

// grouped puts the grouping symbol among the whole digits that begin at dst[start], and moves along what follows them.
func (f *Format) grouped(dst []byte, start, whole int) []byte {
	for at := start + whole - f.GroupSize; at > start; at -= f.GroupSize {
		end := len(dst)
		dst = utf8.AppendRune(dst, f.Group)
		copy(dst[at+len(dst)-end:], dst[at:end])
		utf8.EncodeRune(dst[at:], f.Group)
	}
	return dst
}

func (f *Format) appendScientific(dst []byte, d digits) []byte {
	whole := f.MinInteger
	if step := f.MaxInteger; step > 1 && step > f.MinInteger { // engineering notation
		if whole = 1; len(d.text) > 0 {
			whole += ((d.point-1)%step + step) % step
		}
	}
	count := max(len(d.text), f.MinInteger+f.MinFraction, whole)
	for i := range count {
		if i == whole {
			dst = utf8.AppendRune(dst, f.Decimal)
		}
		dst = append(dst, d.at(i))
	}
	if f.AlwaysDecimal && count == whole {
		dst = utf8.AppendRune(dst, f.Decimal)
	}
	dst = append(dst, 'E')
	exponent := d.point - whole
	if len(d.text) == 0 {
		exponent = 0
	} else if exponent < 0 {
		dst, exponent = append(dst, '-'), -exponent
	}
	text := strconv.Itoa(exponent)
	for range f.MinExponent - len(text) {
		dst = append(dst, '0')
	}
	return append(dst, text...)
}
