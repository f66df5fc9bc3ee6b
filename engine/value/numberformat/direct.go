package numberformat

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// The direct paths read and write the common masks in machine integers.
const (
	directDigits = 19
	asciiZeros   = 0x3030303030303030
	exactInFloat = 1e15 // every whole number below this survives the trip through a float64 and a power of ten
)

func (f *Format) isDirect() bool {
	return f.MinExponent == 0 && f.MaxInteger == Unlimited && f.Decimal < utf8.RuneSelf && !f.AlwaysDecimal
}

// scale gives a magnitude as a whole number of some decimal place, where that is sure to round as its digits would.
func (f *Format) scale(size float64) (scaled uint64, places int, ok bool) {
	places = min(f.MaxFraction, 2)
	for {
		product := size * float64(int64(tens[places]))
		if !(product < exactInFloat) {
			return 0, 0, false
		}
		whole := int64(product + 0.5)
		if places == f.MaxFraction && f.Rounding >= HalfUp && f.Rounding <= HalfEven {
			doubt := min(product*0x1p-50, 0.1) // more than the product and the digits can be off by
			return uint64(whole), places, math.Abs(product-float64(whole)) < 0.5-doubt
		}
		if float64(whole)/float64(int64(tens[places])) == size {
			return uint64(whole), places, true
		}
		most := min(f.MaxFraction, 15-digitCount(uint64(size)))
		if most <= places {
			return 0, 0, false
		}
		places = most
	}
}

// digitCount is 0 for 0.
func digitCount(n uint64) int {
	count := bits.Len64(n) * 1233 >> 12
	_, below := bits.Sub64(n, tens[count], 0)
	return count + 1 - int(below)
}

const digitPairs = "00010203040506070809101112131415161718192021222324252627282930313233343536373839" +
	"404142434445464748495051525354555657585960616263646566676869707172737475767778798081828384858687888990919293949596979899"

// fillDigits writes n's last digits over all of out, and returns the rest of n.
func fillDigits(out []byte, n uint64) uint64 {
	i := len(out)
	for ; i >= 8; i -= 8 {
		binary.LittleEndian.PutUint64(out[i-8:i], eightDigits(n%1e8)|asciiZeros)
		n /= 1e8
	}
	for ; i >= 2; i -= 2 {
		pair := n % 100 * 2
		out[i-2], out[i-1] = digitPairs[pair], digitPairs[pair+1]
		n /= 100
	}
	if i == 1 {
		out[0] = byte('0' + n%10)
		n /= 10
	}
	return n
}

// eightDigits puts each digit of a number below 1e8 into a byte, the first lowest, with no branch to mispredict.
func eightDigits(n uint64) uint64 {
	high := n / 1e4
	fours := high | (n-high*1e4)<<32
	high = fours * 10486 >> 20 & 0x7f_0000007f
	pairs := high | (fours-high*100)<<16
	high = pairs * 103 >> 10 & 0x000f_000f_000f_000f
	return high | (pairs-high*10)<<8
}

// appendLast adds count digits, from so many before the end of eightDigits' word. Zeros follow that end.
func appendLast(dst []byte, digits uint64, last, count int) []byte {
	return binary.LittleEndian.AppendUint64(dst, digits>>uint(64-8*last)|asciiZeros)[:len(dst)+count]
}

// appendScaled writes scaled divided by 10 to the places, which are no more than the mask shows.
func (f *Format) appendScaled(dst []byte, negative bool, scaled uint64, places int) []byte {
	prefix, suffix := f.affixes(negative)
	if prefix != "" {
		dst = append(dst, prefix...)
	}
	start, whole := len(dst), max(digitCount(scaled)-places, f.MinInteger)
	if scaled >= 1e8 || f.MinInteger+max(places, f.MinFraction) >= 8 {
		dst = f.appendLong(dst, scaled, whole, places)
	} else {
		digits := eightDigits(scaled)
		if shown := max(places-bits.LeadingZeros64(digits)/8, f.MinFraction); shown > 0 {
			dst = appendLast(append(appendLast(dst, digits, whole+places, whole), byte(f.Decimal)), digits, places, shown)
		} else {
			dst = appendLast(dst, digits, max(whole, 1)+places, max(whole, 1))
		}
	}
	if f.GroupSize > 0 && whole > f.GroupSize {
		dst = f.grouped(dst, start, whole)
	}
	if suffix != "" {
		dst = append(dst, suffix...)
	}
	return dst
}

func (f *Format) appendLong(dst []byte, scaled uint64, whole, places int) []byte {
	for places > f.MinFraction && scaled%10 == 0 {
		scaled, places = scaled/10, places-1
	}
	start := len(dst)
	if places == 0 && f.MinFraction == 0 {
		whole = max(whole, 1)
		dst = slices.Grow(dst, whole)[:start+whole]
		fillDigits(dst[start:], scaled)
	} else {
		dst = slices.Grow(dst, whole+1+places)[:start+whole+1+places]
		fillDigits(dst[start:start+whole], fillDigits(dst[start+whole+1:], scaled))
		dst[start+whole] = byte(f.Decimal)
		for range f.MinFraction - places {
			dst = append(dst, '0')
		}
	}
	return dst
}

// IsBare reports whether whole numbers that are not negative are written as AppendBare does.
func (f *Format) IsBare() bool {
	return f.isDirect() && f.Prefix+f.Suffix == "" && f.Shift|f.MinFraction|f.GroupSize == 0 && f.MinInteger <= 1
}

// BareLimit is the first number that is too large for AppendBare.
const BareLimit = 1e8

// AppendBare adds the digits of n.
func AppendBare(dst []byte, n uint64) []byte {
	count := digitCount(n | 1)
	return appendLast(dst, eightDigits(n), count, count)
}
