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

// zeroBytes sets the high bit of each byte that is zero, and no other.
func zeroBytes(word uint64) uint64 { return ^(word&lowBits + lowBits | word) & highBits }

// bitsOf gathers the high bits of a word's bytes into its lowest byte.
func bitsOf(flags uint64) uint64 { return flags >> 7 * 0x0102040810204080 >> 56 }

// placesOf has a bit for each place where c is in the 64 bytes of text from a place on. The text is at least 8 bytes long.
func placesOf(text []byte, from int, c byte) (places uint64) {
	pattern, end := uint64(c)*ones, min(len(text), from+64)
	at := from
	for ; at+8 <= end; at += 8 {
		places |= bitsOf(zeroBytes(binary.LittleEndian.Uint64(text[at:at+8])^pattern)) << ((at - from) & 63)
	}
	if at < end {
		places |= bitsOf(zeroBytes(binary.LittleEndian.Uint64(text[end-8:end])^pattern)) >> ((8 - (end - at)) & 7) << ((at - from) & 63)
	}
	return places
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
