package numberformat

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
)

// Plain is a number of up to 19 digits: Size divided by 10 to the Places.
type Plain struct {
	Size     uint64
	Places   int
	Negative bool
}

// PlainReader reads the usual spellings of a Format's numbers, as Parse does but many times as fast.
type PlainReader struct {
	decimal, group     byte // the same where there is no grouping
	positive, negative affixes
	bare               bool // a minus sign is all that goes with the digits
}

type affixes struct{ prefix, suffix string }

// Bare reads digits with a point, after a minus sign at most.
var Bare = &PlainReader{decimal: '.', group: '.', bare: true}

// PlainReader is nil for a format that has no usual spellings.
func (f *Format) PlainReader() *PlainReader {
	r := &PlainReader{
		decimal: byte(f.Decimal), group: byte(f.Decimal),
		positive: affixes{f.Prefix, f.Suffix}, negative: affixes{f.NegativePrefix, f.NegativeSuffix},
	}
	if f.Shift != 0 || f.IntegerOnly || f.Decimal >= utf8.RuneSelf || f.Prefix == f.NegativePrefix ||
		f.goesOnWith(f.Suffix) || f.goesOnWith(f.NegativeSuffix) || strings.Contains(f.Prefix+f.NegativePrefix, notANumber) {
		return nil
	}
	if f.GroupSize > 0 && f.Group < utf8.RuneSelf {
		r.group = byte(f.Group)
	}
	r.bare = r.positive == affixes{} && r.negative == affixes{prefix: "-"}
	return r
}

// goesOnWith reports a suffix whose start Parse could take for a part of the number.
func (f *Format) goesOnWith(suffix string) bool {
	first, _ := utf8.DecodeRuneInString(suffix)
	return suffix != "" && (Digit(first) >= 0 || first == 'E' || first == f.Decimal || first == f.Group)
}

// Read takes a whole text, and reports whether it is spelt in the usual way.
func (r *PlainReader) Read(text string) (n Plain, ok bool) {
	if !r.bare {
		if text, n.Negative, ok = r.unwrap(text); !ok {
			return n, false
		}
	} else if n.Negative = text != "" && text[0] == '-'; n.Negative {
		text = text[1:]
	}
	if uint(len(text)-1) >= 8 {
		return r.readLong(text, n.Negative)
	}
	// Lengths vary, so a loop over the digits would end with a mispredicted branch.
	digits := (wordOf(text) ^ asciiZeros) << (uint(64-8*len(text)) & 63)
	if others := ((digits + 0x7676767676767676) | digits) & 0x8080808080808080; others != 0 {
		at := uint(bits.TrailingZeros64(others)-7) & 63
		if others&(others-1) != 0 || byte(digits>>at)^'0' != r.decimal || at == 56 {
			return r.readLong(text, n.Negative)
		}
		digits, n.Places = digits>>at>>8<<8<<at|digits&(1<<at-1)<<8, int(7-at/8)
	}
	pairs := (digits*10 + digits>>8) & 0x00ff00ff00ff00ff
	fours := (pairs*100 + pairs>>16) & 0x0000ffff0000ffff
	n.Size = (fours*10000 + fours>>32) & 0xffffffff
	return n, true
}

// wordOf holds a text of one to eight bytes, the first lowest.
func wordOf(text string) uint64 {
	n := uint(len(text))
	if n < 4 {
		return uint64(text[0]) | uint64(text[n/2])<<(n/2*8) | uint64(text[n-1])<<((n-1)*8&63)
	}
	return uint64(binary.LittleEndian.Uint32([]byte(text))) | uint64(binary.LittleEndian.Uint32([]byte(text[n-4:])))<<((n-4)*8&63)
}

func (r *PlainReader) readLong(text string, negative bool) (n Plain, ok bool) {
	size, at := readDigits(0, text, 0)
	count, places := at, 0
	for at < len(text) && text[at] != r.decimal {
		start := at + 1
		if size, at = readDigits(size, text, start); text[start-1] != r.group || at-start != 3 || count == 0 {
			return n, false
		}
		count += 3
	}
	if at < len(text) {
		places = len(text) - at - 1
		if size, at = readDigits(size, text, at+1); at < len(text) || places == 0 {
			return n, false
		}
	}
	if uint(count+places-1) >= directDigits {
		return n, false
	}
	return Plain{size, places, negative}, true
}

func readDigits(size uint64, text string, at int) (uint64, int) {
	for ; uint(at) < uint(len(text)) && text[at]-'0' <= 9; at++ {
		size = size*10 + uint64(text[at]-'0')
	}
	return size, at
}

func (r *PlainReader) unwrap(text string) (digits string, negative, ok bool) {
	positive, negative, start := longer(text, true, r.positive.prefix, true, r.negative.prefix)
	suffix := r.positive.suffix
	if negative {
		suffix = r.negative.suffix
	}
	digits, ok = strings.CutSuffix(text[start:], suffix)
	return digits, negative, ok && positive != negative
}

// Int is the number, if it has no decimal places and fits.
func (n Plain) Int() (int64, bool) {
	i := int64(n.Size)
	if n.Negative {
		i = -i
	}
	return i, n.Places == 0 && n.Size <= math.MaxInt64
}

// Float is the nearest float64.
func (n Plain) Float() (x float64) {
	if unit := tens[n.Places]; n.Size < 1<<53 {
		x = float64(int64(n.Size)) / float64(unit)
	} else {
		// The quotient has over 60 bits, so its lowest can tell the rounding that something remains.
		up, down := bits.LeadingZeros64(n.Size), bits.LeadingZeros64(unit)
		quotient, rest := bits.Div64(n.Size<<up>>1, n.Size<<up<<63, unit<<down)
		x = float64(quotient|min(rest, 1)) * math.Float64frombits(uint64(1023+down-up-63)<<52)
	}
	if n.Negative {
		return -x
	}
	return x
}

// Big sets d to the number, and returns it.
func (n Plain) Big(d *apd.Decimal) *apd.Decimal {
	d.Coeff.SetUint64(n.Size)
	d.Exponent, d.Negative = int32(-n.Places), n.Negative && n.Size != 0
	return d
}
