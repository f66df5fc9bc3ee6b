package value

import (
	"bytes"
	"encoding/binary"
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value/collation"
	"spoon/engine/value/numberformat"
)

// KeyEncoder turns values into bytes whose order and equality are the Comparer's.
// Keys are self-delimiting, so that those of several fields concatenate. It is safe for concurrent use.
type KeyEncoder struct {
	env      *Env
	order    Order
	trim     Trim
	trims    bool
	collator *collation.Collator
}

// The first byte of a key.
const (
	nullKey  = 0
	valueKey = 1
)

// KeyEncoder encodes m's values in m.Order. As in Kettle, a String's trim applies first.
func (e *Env) KeyEncoder(m Meta) *KeyEncoder {
	k := &KeyEncoder{env: e, order: m.Order, trim: m.Trim, trims: m.Trim.Trims()}
	if m.Order.Collated && m.Type == String {
		k.collator = collation.For(e.Locale.Language)
	}
	return k
}

// Append adds the key of c's value i to dst.
func (k *KeyEncoder) Append(dst []byte, c *Column, i int) []byte {
	start := len(dst)
	switch {
	case k.env.IsNullAt(c, i):
		dst = append(dst, nullKey)
	case c.Type == String:
		dst = k.appendText(append(dst, valueKey), c.Strings[i])
	case c.Type == Integer || c.Type == Date:
		dst = AppendWholeKey(dst, c.Ints[i])
	case c.Type == Boolean:
		dst = append(dst, valueKey, byte(c.Ints[i]))
	case c.Type == Number:
		dst = binary.BigEndian.AppendUint64(append(dst, valueKey), FloatRank(c.Floats[i]))
	case c.Type == BigNumber:
		dst = appendBigKey(append(dst, valueKey), c.Decimals[i])
	default:
		dst = k.appendAscending(dst, c.Value(i))
	}
	if k.order.Descending {
		invert(dst[start:])
	}
	return dst
}

// IsWhole reports that all c's keys are those of AppendWholeKey, which is small enough to be inlined.
func (k *KeyEncoder) IsWhole(c *Column) bool {
	return (c.Type == Integer || c.Type == Date) && c.Nulls == nil && !k.order.Descending
}

// AppendWholeKey adds the ascending key of an Integer or Date.
func AppendWholeKey(dst []byte, n int64) []byte { return appendIntKey(append(dst, valueKey), n) }

// AppendValue adds v's key to dst.
func (k *KeyEncoder) AppendValue(dst []byte, v Value) []byte {
	start := len(dst)
	if dst = k.appendAscending(dst, v); k.order.Descending {
		invert(dst[start:])
	}
	return dst
}

func invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}

func (k *KeyEncoder) appendAscending(dst []byte, v Value) []byte {
	if k.env.IsNull(v) {
		return append(dst, nullKey)
	}
	dst = append(dst, valueKey)
	switch v.typ {
	case String:
		return k.appendText(dst, v.text)
	case Boolean:
		return append(dst, byte(v.bits))
	case Timestamp:
		return binary.BigEndian.AppendUint32(appendIntKey(dst, v.bits), uint32(v.nanos))
	case Number:
		return binary.BigEndian.AppendUint64(dst, FloatRank(v.Float()))
	case BigNumber:
		return appendBigKey(dst, v.Big())
	case Inet:
		raw := inetBytes(v.text)
		return append(dst, raw[:]...)
	case Binary: // by length, then by signed bytes
		dst = binary.BigEndian.AppendUint32(dst, uint32(len(v.text)))
		for i := range len(v.text) {
			dst = append(dst, v.text[i]^0x80)
		}
		return dst
	}
	return appendIntKey(dst, v.bits)
}

func appendIntKey(dst []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(dst, uint64(n)^1<<63)
}

// appendBigKey gives the sign, the place of the first digit, and the digits without the zeros that end them.
func appendBigKey(dst []byte, d *apd.Decimal) []byte {
	if dst = append(dst, byte(1+d.Sign())); d.IsZero() {
		return dst
	}
	var buf [48]byte
	start, digits := len(dst), numberformat.AppendCoefficient(buf[:0], d)
	dst = binary.BigEndian.AppendUint32(dst, uint32(int32(len(digits))+d.Exponent)^1<<31)
	if dst = append(append(dst, bytes.TrimRight(digits, "0")...), 0); d.Negative {
		invert(dst[start:])
	}
	return dst
}

func (k *KeyEncoder) appendText(dst []byte, text string) []byte {
	if k.trims {
		text = k.trim.Apply(text)
	}
	start := len(dst)
	switch {
	case k.collator != nil:
		return k.collator.AppendKey(dst, text, k.order.Strength)
	case k.order.IgnoreCase:
		dst = appendFolded(dst, text)
	case isOrdinary(text):
		return append(append(dst, text...), 0)
	default:
		dst = append(dst, text...)
	}
	for i, c := range dst[start:] {
		if c-2 >= firstMovedByte-2 {
			return appendEscaped(dst[:start+i], string(dst[start+i:]))
		}
	}
	return append(dst, 0)
}

// isOrdinary is a quick test, for a text of some length, that it has no byte which a key escapes.
func isOrdinary(text string) bool {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	var found uint64
	for at := 0; at < len(text) && len(text) >= 8; at += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[min(at, len(text)-8):]))
		found |= (word-2*ones)&^word | (word&^highBits+(0x100-firstMovedByte)*ones)&word
	}
	return len(text) >= 8 && found&highBits == 0
}

// appendEscaped keeps the byte 0 for the end of the text.
func appendEscaped(dst []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < 2 {
			dst = append(dst, 1, c+1)
		} else {
			dst = append(dst, utf16Rank(c))
		}
	}
	return append(dst, 0)
}

// appendFolded folds case as Java's compareToIgnoreCase does.
func appendFolded(dst []byte, text string) []byte {
	for i, r := range text {
		switch {
		case r >= 'A' && r <= 'Z':
			dst = append(dst, byte(r)|0x20)
		case r < utf8.RuneSelf || r == utf8.RuneError && text[i:min(i+3, len(text))] != "\uFFFD":
			dst = append(dst, text[i])
		case r > math.MaxUint16 || r >= 0x2e00 && r < 0xa640 || r >= 0xac00 && r < 0xff00 || r >= 0xdf && r < 0x100:
			// East Asian scripts have no case, and the last of Latin-1 is lower case. Looking that up would be slow.
			dst = utf8.AppendRune(dst, r)
		default:
			dst = utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return dst
}
