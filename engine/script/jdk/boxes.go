package jdk

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
	"unicode"

	"github.com/cockroachdb/apd/v3"
)

type (
	boxedByte  any
	boxedShort any
	boxedChar  any
	boxedFloat any
)

// LongOf is Number.longValue.
func LongOf(v any) int64 {
	switch v := v.(type) {
	case int:
		return int64(v)
	case Char:
		return int64(v)
	case int16:
		return int64(v)
	case int8:
		return int64(v)
	case float64:
		return Truncate(v, math.MaxInt64)
	case float32:
		return Truncate(float64(v), math.MaxInt64)
	case *apd.Decimal:
		return LongOf(bigInteger(v))
	case *big.Int:
		return int64(new(big.Int).And(v, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
	}
	return as[int64](v)
}

// DoubleOf is Number.doubleValue.
func DoubleOf(v any) float64 {
	switch v := v.(type) {
	case float64:
		return v
	case float32:
		return float64(v)
	case *apd.Decimal:
		x, _ := v.Float64()
		return x
	case *big.Int:
		x, _ := v.Float64()
		return x
	}
	return float64(LongOf(v))
}

// Truncate is Java's cast of x to the whole type whose largest value is given.
func Truncate(x float64, largest int64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= float64(largest):
		return largest
	case x <= -float64(largest)-1:
		return -largest - 1
	}
	return int64(x)
}

// Narrow wraps n into a whole primitive type.
func Narrow(n int64, to *Class) int64 {
	switch to {
	case Int:
		return int64(int32(n))
	case Letter:
		return int64(uint16(n))
	case Short:
		return int64(int16(n))
	case Byte:
		return int64(int8(n))
	}
	return n
}

// BoxWhole is n as a value of a whole primitive type.
func BoxWhole(n int64, t *Class) any {
	switch t {
	case Int:
		return int(int32(n))
	case Letter:
		return Char(n)
	case Short:
		return int16(n)
	case Byte:
		return int8(n)
	}
	return n
}

// CastNumber is Java's cast of a number to a numeric primitive type.
func CastNumber(v any, to *Class) any {
	x, isDouble := v.(float64)
	switch {
	case to == Double:
		return DoubleOf(v)
	case to == Float:
		return float32(DoubleOf(v))
	case isDouble && to != Long:
		return BoxWhole(Truncate(x, math.MaxInt32), to)
	}
	return BoxWhole(LongOf(v), to)
}

// IsNumber reports whether v is a java.lang.Number.
func IsNumber(v any) bool {
	switch v.(type) {
	case int, int64, float64, float32, int16, int8, *apd.Decimal, *big.Int:
		return true
	}
	return false
}

func notANumber(text any) { Throw("NumberFormatException", "For input string: \"%s\"", ToString(text)) }

func parseWhole(text Text, radix, size int) int64 {
	n, err := strconv.ParseInt(ToString(text), max(radix, 1), size)
	if err != nil || text == nil {
		notANumber(text)
	}
	return n
}

// ParseDouble is Double.parseDouble.
func ParseDouble(text string) float64 {
	digits := Trim(text)
	if n := len(digits) - 1; n > 0 && strings.Contains("dDfF", digits[n:]) {
		digits = digits[:n]
	}
	x, err := strconv.ParseFloat(digits, 64)
	word := strings.TrimLeft(digits, "+-")
	if err != nil && !errors.Is(err, strconv.ErrRange) || strings.ContainsAny(word, "nN_") && word != "NaN" && word != "Infinity" {
		notANumber(text)
	}
	return x
}

// wholeMembers are those of Integer, Long and their like, where P is the primitive type and B its box.
func wholeMembers[P int | int64 | int16 | int8, B any](name string, size int) Members {
	parse := func(text Text, radix int) P { return P(parseWhole(text, radix, size)) }
	box := func(n P) B { return any(n).(B) }
	unsigned := func(n P) uint64 { return uint64(n) << (64 - size) >> (64 - size) }
	inBase := func(base int) func(P) string {
		return func(n P) string { return strconv.FormatUint(unsigned(n), base) }
	}
	makers := Overloads{Quick1(box), Quick1(func(text Text) B { return box(parse(text, 10)) })}
	return Members{
		New:       makers,
		Constants: map[string]any{"MAX_VALUE": ^(P(-1) << (size - 1)), "MIN_VALUE": P(-1) << (size - 1), "TYPE": ClassOf(P(0)).Primitive()},
		Static: Funcs{
			"parse" + name: Overloads{parse, Quick1(func(text Text) P { return parse(text, 10) })},
			"valueOf":      Overloads{makers, func(text Text, radix int) B { return box(parse(text, radix)) }},
			"decode": func(text string) B {
				n, err := strconv.ParseInt(strings.Replace(text, "#", "0x", 1), 0, size)
				if err != nil {
					notANumber(text)
				}
				return box(P(n))
			},
			"toString": Overloads{func(n P) string { return ToString(n) }, func(n P, radix int) string {
				if radix < 2 || radix > 36 {
					radix = 10
				}
				return strconv.FormatInt(int64(n), radix)
			}},
			"toHexString": inBase(16), "toOctalString": inBase(8), "toBinaryString": inBase(2),
			"compare":  cmp.Compare[P],
			"signum":   func(n P) int { return cmp.Compare(n, 0) },
			"bitCount": func(n P) int { return bits.OnesCount64(unsigned(n)) },
			"max":      func(a, b P) P { return max(a, b) },
			"min":      func(a, b P) P { return min(a, b) },
		},
	}
}

func realMembers[P float64 | float32, B any](name string, largest, smallest P) Members {
	parse := func(text string) P { return P(ParseDouble(text)) }
	box := func(x P) B { return any(x).(B) }
	makers := Overloads{Quick1(box), func(text string) B { return box(parse(text)) }}
	tests := Funcs{
		"isNaN":      func(x P) bool { return math.IsNaN(float64(x)) },
		"isInfinite": func(x P) bool { return math.IsInf(float64(x), 0) },
	}
	return Members{
		New: append(makers, func(x float64) B { return box(P(x)) }),
		Constants: map[string]any{
			"MAX_VALUE": largest, "MIN_VALUE": smallest, "NaN": P(math.NaN()),
			"POSITIVE_INFINITY": P(math.Inf(1)), "NEGATIVE_INFINITY": P(math.Inf(-1)),
		},
		Methods: tests,
		Static: Funcs{
			"parse" + name: Quick1(parse), "valueOf": makers, "isNaN": tests["isNaN"], "isInfinite": tests["isInfinite"],
			"isFinite": func(x P) bool { return math.Abs(float64(x)) <= float64(largest) },
			"toString": func(x P) string { return ToString(x) },
			"compare":  func(a, b P) int { return CompareDoubles(float64(a), float64(b)) },
			"max":      func(a, b P) P { return max(a, b) },
			"min":      func(a, b P) P { return min(a, b) },
		},
	}
}

func numberMembers() Members {
	return Members{Methods: Funcs{
		"longValue": Quick1(LongOf), "doubleValue": Quick1(DoubleOf),
		"intValue":   Quick1(func(v any) int { return CastNumber(v, Int).(int) }),
		"shortValue": func(v any) int16 { return CastNumber(v, Short).(int16) },
		"byteValue":  func(v any) int8 { return CastNumber(v, Byte).(int8) },
		"floatValue": func(v any) float32 { return float32(DoubleOf(v)) },
	}}
}

func booleanMembers() Members {
	parse := func(text Text) bool { return strings.EqualFold(ToString(text), "true") }
	makers := Overloads{func(b bool) BoxedBoolean { return b }, func(text Text) BoxedBoolean { return parse(text) }}
	return Members{
		New:       makers,
		Constants: map[string]any{"TRUE": true, "FALSE": false},
		Static: Funcs{
			"parseBoolean": parse, "valueOf": makers,
			"toString": func(b bool) string { return ToString(b) },
			"compare":  func(a, b bool) int { return Compare(a, b) },
		},
		Methods: Funcs{"booleanValue": Quick1(func(b bool) bool { return b })},
	}
}

// IsWhitespace is Character.isWhitespace.
func IsWhitespace(r rune) bool {
	return 0x1c <= r && r <= 0x1f || unicode.IsSpace(r) && !strings.ContainsRune("\u0085\u00a0\u2007\u202f", r)
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func characterMembers() Members {
	test := func(is func(rune) bool) Overloads {
		return Overloads{Quick1(func(c Char) bool { return is(rune(c)) }), func(r int) bool { return is(rune(r)) }}
	}
	digit := func(c Char, radix int) int {
		n, err := strconv.ParseInt(ToString(c), max(radix, 1), 8)
		if err != nil {
			return -1
		}
		return int(n)
	}
	box := func(c Char) boxedChar { return c }
	return Members{
		New:       Overloads{box},
		Constants: map[string]any{"MAX_VALUE": Char(math.MaxUint16), "MIN_VALUE": Char(0)},
		Methods:   Funcs{"charValue": func(c Char) Char { return c }},
		Static: Funcs{
			"isDigit": test(unicode.IsDigit), "isLetter isAlphabetic": test(unicode.IsLetter), "isLetterOrDigit": test(isLetterOrDigit),
			"isUpperCase": test(unicode.IsUpper), "isLowerCase": test(unicode.IsLower), "isWhitespace": test(IsWhitespace),
			"isISOControl": test(unicode.IsControl), "isSpaceChar": test(func(r rune) bool { return unicode.Is(unicode.Z, r) }),
			"toUpperCase toTitleCase": func(c Char) Char { return Char(unicode.ToUpper(rune(c))) },
			"toLowerCase":             func(c Char) Char { return Char(unicode.ToLower(rune(c))) },
			"valueOf":                 box,
			"digit":                   digit,
			"forDigit":                func(n, _ int) Char { return Char("0123456789abcdefghijklmnopqrstuvwxyz"[n]) },
			"getNumericValue":         func(c Char) int { return digit(c, 36) },
			"toString":                func(c Char) string { return ToString(c) },
			"toChars":                 func(r int) []Char { return Units(codePoint(r)) },
		},
	}
}

func init() {
	number := []string{"java.lang.Number", "java.lang.Comparable"}
	box := func(primitive *Class, extends []string, standIn any, members func() Members) {
		Declare(Decl{Name: primitive.Box.Name, Extends: extends, Go: []any{standIn}, Members: members})
	}
	Declare(Decl{Name: "java.lang.Number", Go: []any{(*Number)(nil)}, Members: numberMembers})
	box(Int, number, (*BoxedInt)(nil), func() Members { return wholeMembers[int, BoxedInt]("Int", 32) })
	box(Long, number, (*BoxedLong)(nil), func() Members { return wholeMembers[int64, BoxedLong]("Long", 64) })
	box(Short, number, (*boxedShort)(nil), func() Members { return wholeMembers[int16, boxedShort]("Short", 16) })
	box(Byte, number, (*boxedByte)(nil), func() Members { return wholeMembers[int8, boxedByte]("Byte", 8) })
	box(Double, number, (*BoxedDouble)(nil), func() Members {
		return realMembers[float64, BoxedDouble]("Double", math.MaxFloat64, math.SmallestNonzeroFloat64)
	})
	box(Float, number, (*boxedFloat)(nil), func() Members {
		return realMembers[float32, boxedFloat]("Float", math.MaxFloat32, math.SmallestNonzeroFloat32)
	})
	box(Boolean, comparableClass, (*BoxedBoolean)(nil), booleanMembers)
	box(Letter, comparableClass, (*boxedChar)(nil), characterMembers)
}
