package delimited

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// These look at eight bytes at a time. Fields are short, so a call or a mispredicted branch for each would cost more than the search.

const (
	ones     = 0x0101010101010101
	highBits = 0x80 * ones
	lowBits  = 0x7f * ones
)

func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// matches has a bit for each of the first eight bytes of text that equals the pattern's.
func matches(text []byte, pattern uint64) uint64 {
	word := binary.LittleEndian.Uint64(text) ^ pattern
	return highBits &^ (word&lowBits + lowBits | word) * 0x0002040810204081 >> 56
}

// placesOf has a bit for each place where c is in the 64 bytes of text from a place on. The text is at least 8 bytes long.
func placesOf(text []byte, from int, c byte) (places uint64) {
	pattern := uint64(c) * ones
	if len(text) < 32 {
		for at := from; at < len(text); at += 8 {
			start := min(at, len(text)-8)
			places |= matches(text[start:], pattern) >> ((at - start) & 7) << ((at - from) & 63)
		}
		return places
	}
	// A half that would pass the end is moved back, which is quicker than finding out how much is left.
	first, second := min(from, len(text)-32), min(from+32, len(text)-32)
	a, b := (*[32]byte)(text[first:]), (*[32]byte)(text[second:])
	low := matches(a[:], pattern) | matches(a[8:], pattern)<<8 | matches(a[16:], pattern)<<16 | matches(a[24:], pattern)<<24
	high := matches(b[:], pattern) | matches(b[8:], pattern)<<8 | matches(b[16:], pattern)<<16 | matches(b[24:], pattern)<<24
	return low>>((from-first)&63) | high>>(min(from+32-second, 32)&63)<<32
}

// Telltales finds the texts that may need an enclosure: those with either of two bytes, or with a line end or lower control character.
type Telltales struct{ first, second uint64 }

// NewTelltales looks for the first bytes of the separator and the enclosure, neither of which is blank.
func NewTelltales(separator, enclosure string) Telltales {
	return Telltales{uint64(separator[0]) * ones, uint64(enclosure[0]) * ones}
}

func (t Telltales) in(word uint64) uint64 {
	a, b := word^t.first, word^t.second
	return (a-ones)&^a | (b-ones)&^b | (word-('\r'+1)*ones)&^word
}

// Append copies a text to dst, and reports whether it holds a telltale.
func (t Telltales) Append(dst []byte, text string) ([]byte, bool) {
	from, n := bytesOf(text), len(text)
	if cap(dst)-len(dst) < n {
		dst = slices.Grow(dst, n)
	}
	to := dst[len(dst) : len(dst)+n]
	var found uint64
	switch {
	case n >= 8:
		for at := 0; at < n-8; at += 8 {
			word := binary.LittleEndian.Uint64(from[at : at+8])
			binary.LittleEndian.PutUint64(to[at:at+8], word)
			found |= t.in(word)
		}
		word := binary.LittleEndian.Uint64(from[n-8:])
		binary.LittleEndian.PutUint64(to[n-8:], word)
		found |= t.in(word)
	case n >= 4:
		head, tail := binary.LittleEndian.Uint32(from), binary.LittleEndian.Uint32(from[n-4:])
		binary.LittleEndian.PutUint32(to, head)
		binary.LittleEndian.PutUint32(to[n-4:], tail)
		found = t.in(uint64(head) | uint64(tail)<<32)
	case n > 0:
		to[0], to[n/2], to[n-1] = from[0], from[n/2], from[n-1]
		found = t.in(uint64(from[0])*0x010101010101 | uint64(from[n/2])<<48 | uint64(from[n-1])<<56)
	}
	return dst[:len(dst)+n], found&highBits != 0
}
