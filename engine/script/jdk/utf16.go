package jdk

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Java counts UTF-16 units, and a script may take a pair of them apart and join it again.
// Until then each half is kept in the three bytes that UTF-8 would give its number.

const halfStart = 0xed

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func startsWithHalf(s string) bool { return len(s) >= 3 && s[0] == halfStart && s[1] >= 0xa0 }

// Units gives a String's chars.
func Units(s string) []Char { return appendUnits(make([]Char, 0, len(s)), s) }

func appendUnits(units []Char, s string) []Char {
	for s != "" {
		r, n := utf8.DecodeRuneInString(s)
		if startsWithHalf(s) {
			r, n = 0xd000|rune(s[1]&0x3f)<<6|rune(s[2]&0x3f), 3
		}
		if r > 0xffff {
			high, low := utf16.EncodeRune(r)
			units, r = append(units, Char(high)), low
		}
		units, s = append(units, Char(r)), s[n:]
	}
	return units
}

// FromUnits is the String of some chars.
func FromUnits(units []Char) string {
	out := make([]byte, 0, len(units))
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		switch {
		case !utf16.IsSurrogate(r):
			out = utf8.AppendRune(out, r)
		case i+1 < len(units) && utf16.DecodeRune(r, rune(units[i+1])) != utf8.RuneError:
			i++
			out = utf8.AppendRune(out, utf16.DecodeRune(r, rune(units[i])))
		default:
			out = append(out, halfStart, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
		}
	}
	return string(out)
}

// Concat is a + b.
func Concat(a, b string) string {
	if startsWithHalf(b) {
		return FromUnits(appendUnits(Units(a), b))
	}
	return a + b
}

// Whole replaces halves of characters by ?, as Java does when it writes a String out.
func Whole(s string) string {
	if strings.IndexByte(s, halfStart) < 0 {
		return s
	}
	return strings.ToValidUTF8(s, "?")
}

// Length is String.length.
func Length(s string) int {
	n := len(s)
	for i := range len(s) {
		if s[i]&0xc0 == 0x80 {
			n--
		} else if s[i] >= 0xf0 {
			n++
		}
	}
	return n
}

func checkRange(from, to, length int) {
	if from < 0 || from > to || to > length {
		Throw("StringIndexOutOfBoundsException", "%d to %d is not within a text of %d characters", from, to, length)
	}
}

// Substring is String.substring.
func Substring(s string, from, to int) string {
	if 0 <= from && from <= to && to <= len(s) && isASCII(s[:to]) {
		return s[from:to]
	}
	units := Units(s)
	checkRange(from, to, len(units))
	return FromUnits(units[from:to])
}

func charAt(s string, i int) Char {
	if 0 <= i && i < len(s) && isASCII(s[:i+1]) {
		return Char(s[i])
	}
	units := Units(s)
	checkRange(i, i+1, len(units))
	return units[i]
}

// IndexOf is String.indexOf.
func IndexOf(s, part string, from int) int {
	if from > 0 {
		n := Length(s)
		from = min(from, n)
		s = Substring(s, from, n)
	}
	at := strings.Index(s, part)
	if at < 0 {
		return -1
	}
	return max(from, 0) + Length(s[:at])
}

func lastIndexOf(s, part string, from int) int {
	if from < 0 {
		return -1
	}
	n := Length(s)
	s = Substring(s, 0, min(min(from, n)+Length(part), n))
	at := strings.LastIndex(s, part)
	if at < 0 {
		return -1
	}
	return Length(s[:at])
}

// CompareStrings is String.compareTo.
func CompareStrings(a, b string) int {
	if isASCII(a) && isASCII(b) {
		return difference([]byte(a), []byte(b))
	}
	return difference(Units(a), Units(b))
}

func difference[T byte | Char](a, b []T) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return int(a[i]) - int(b[i])
		}
	}
	return len(a) - len(b)
}

// CompareFolded is String.compareToIgnoreCase.
func CompareFolded(a, b string) int {
	return CompareStrings(strings.ToLower(strings.ToUpper(a)), strings.ToLower(strings.ToUpper(b)))
}

// Trim is String.trim.
func Trim(s string) string { return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' }) }

func reversed(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

// maxLength limits the texts and arrays whose size a script gives as a number.
const maxLength = 1 << 28

// CheckSize refuses a size that is negative or would exhaust memory.
func CheckSize(n int) int {
	if n < 0 {
		Throw("NegativeArraySizeException", "%d", n)
	} else if n > maxLength {
		Throw("OutOfMemoryError", "a size of %d is above the limit of %d", n, maxLength)
	}
	return n
}

// Padding is the filler, repeated and cut, that brings s to a length.
func Padding(s, filler string, length int) string {
	missing, each := length-Length(s), Length(filler)
	if missing <= 0 || each == 0 {
		return ""
	}
	return Substring(strings.Repeat(filler, CheckSize(missing+each-1)/each), 0, missing)
}
