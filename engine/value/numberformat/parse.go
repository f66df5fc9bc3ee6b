package numberformat

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
)

// Number is what Parse read.
type Number struct {
	End int // the bytes of text that it took
	// OddGroup tells that the last grouping symbol was not followed by a whole group, as in 1,5. Java skips it.
	OddGroup bool

	negative bool
	digits   string // without leading zeros
	exponent int
	shift    int
	special  float64 // not a number or infinity, or else 0
}

// Parse reads the number at the start of text, as DecimalFormat does, and reports whether there is one.
func (f *Format) Parse(text string) (Number, bool) {
	if strings.HasPrefix(text, notANumber) {
		return Number{End: len(notANumber), special: math.NaN()}, true
	}
	positive, negative, start := longer(text, true, f.Prefix, true, f.NegativePrefix)
	n := Number{End: start, shift: f.Shift}
	if strings.HasPrefix(text[start:], infinity) {
		n.End, n.special = start+len(infinity), math.Inf(1)
	} else if !f.scan(text, &n) {
		return Number{}, false
	}
	positive, negative, length := longer(text[n.End:], positive, f.Suffix, negative, f.NegativeSuffix)
	n.End, n.negative = n.End+length, negative
	return n, positive != negative
}

// longer tells which of the candidates a and b start the text. If both do, the longer wins.
func longer(text string, tryA bool, a string, tryB bool, b string) (isA, isB bool, length int) {
	isA, isB = tryA && strings.HasPrefix(text, a), tryB && strings.HasPrefix(text, b)
	switch {
	case isA && (!isB || len(a) > len(b)):
		return true, false, len(a)
	case isB:
		return isA && len(a) == len(b), true, len(b)
	}
	return false, false, 0
}

// Digit is the value of a decimal digit of any script, or -1.
func Digit(r rune) int {
	if r >= '0' && r <= '9' {
		return int(r - '0')
	}
	if r < utf8.RuneSelf || r > math.MaxUint16 || !unicode.IsDigit(r) {
		return -1
	}
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return int(r-zero) % 10
}

// scan reads digits, symbols and an exponent from n.End on.
func (f *Format) scan(text string, n *Number) bool {
	var buf [32]byte
	kept, seen, inFraction, inGroup := buf[:0], false, false, -1
	start, lastGroup := n.End, -1
scanning:
	for i, r := range text[start:] {
		switch digit := Digit(r); {
		case digit >= 0:
			if digit > 0 || len(kept) > 0 {
				kept = append(kept, byte('0'+digit))
			}
			if inFraction {
				n.exponent--
			} else if inGroup >= 0 {
				inGroup++
			}
			seen = true
		case r == f.Decimal && !inFraction && !f.IntegerOnly:
			inFraction = true
		case r == f.Group && r != f.Decimal && f.GroupSize > 0 && !inFraction:
			inGroup = 0
			continue // it counts only if something follows
		default:
			break scanning
		}
		n.End, lastGroup = start+i+utf8.RuneLen(r), inGroup
	}
	n.digits, n.OddGroup = string(kept), lastGroup >= 0 && lastGroup != 3 && lastGroup != f.GroupSize
	n.scanExponent(text)
	return seen
}

func (n *Number) scanExponent(text string) {
	rest, ok := strings.CutPrefix(text[n.End:], "E")
	if !ok {
		return
	}
	rest, negative := strings.CutPrefix(rest, "-")
	after := strings.TrimLeft(rest, "0123456789")
	if len(after) == len(rest) {
		return
	}
	exponent, _ := strconv.ParseInt(rest[:len(rest)-len(after)], 10, 30) // saturates, far beyond any type's range
	if negative {
		exponent = -exponent
	}
	n.exponent += int(exponent)
	n.End = len(text) - len(after)
}

// Finite is false for infinity and for the symbol of "not a number".
func (n Number) Finite() bool { return n.special == 0 }

// Float is the nearest float64, which is infinite for too large a number.
func (n Number) Float() float64 {
	x := n.special
	if whole, ok := Bare.Read(n.digits); ok && n.exponent <= 0 && -n.exponent < len(tens) {
		x = Plain{Size: whole.Size, Places: -n.exponent}.Float()
	} else if n.Finite() && n.digits != "" {
		x, _ = strconv.ParseFloat(n.digits+"e"+strconv.Itoa(n.exponent), 64)
	}
	if x /= float64(tens[n.shift]); n.negative {
		return -x
	}
	return x
}

// Int drops the fraction, and tells whether there was none. A number that does not fit gives the nearest that does.
func (n Number) Int() (i int64, whole, fits bool) {
	if !n.Finite() {
		return saturated(n.negative), true, false
	}
	d := digits{text: []byte(strings.TrimRight(n.digits, "0")), point: len(n.digits) + n.exponent - n.shift}
	if len(d.text) == 0 {
		return 0, true, true
	}
	var size uint64
	for place := range min(d.point, directDigits) {
		size = size*10 + uint64(d.at(place)-'0')
	}
	whole = len(d.text) <= d.point
	switch {
	case d.point > directDigits || size > 1<<63 || size == 1<<63 && !n.negative:
		return saturated(n.negative), whole, false
	case n.negative:
		return -int64(size), whole, true
	}
	return int64(size), whole, true
}

func saturated(negative bool) int64 {
	if negative {
		return math.MinInt64
	}
	return math.MaxInt64
}

// Big is the exact number, with the decimal places that its text had, if it is finite and within apd's range.
func (n Number) Big() (*apd.Decimal, bool) {
	text, exponent := n.digits, n.exponent-n.shift
	for exponent < n.exponent && (text == "" || text[len(text)-1] == '0') {
		text, exponent = strings.TrimSuffix(text, "0"), exponent+1
	}
	if !n.Finite() || exponent < apd.MinExponent || exponent+len(text) > apd.MaxExponent {
		return nil, false
	}
	d := &apd.Decimal{Exponent: int32(exponent), Negative: n.negative && text != ""}
	if text != "" {
		d.Coeff.SetString(text, 10)
	}
	return d, true
}
