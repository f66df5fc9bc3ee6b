package jdk

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"spoon/engine/value/dateformat"
	"spoon/engine/value/numberformat"
)

var specifier = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%(\d+\$)?([-#+ 0,(<]*)(\d*)(\.\d+)?([tT]?.?)`)
})

// conversion is one % of a format.
type conversion struct {
	env              *Env
	locale           *Locale
	flags, letter    string
	width, precision int
}

// Format is String.format.
func Format(env *Env, l *Locale, format string, args []any) string {
	next, last := 0, -1
	return specifier().ReplaceAllStringFunc(format, func(written string) string {
		parts := specifier().FindStringSubmatch(written)
		c := conversion{env: env, locale: l, flags: parts[2], letter: parts[5], precision: -1}
		c.width, _ = strconv.Atoi(parts[3])
		if parts[4] != "" {
			c.precision, _ = strconv.Atoi(parts[4][1:])
		}
		switch {
		case c.letter == "%":
			return c.padded("%")
		case c.letter == "n":
			return lineSeparator()
		case parts[1] != "":
			last, _ = strconv.Atoi(strings.TrimSuffix(parts[1], "$"))
			last--
		case !c.has("<"):
			last, next = next, next+1
		}
		if last < 0 || last >= len(args) || c.letter == "" {
			Throw("IllegalFormatException", "there is no argument for %s", written)
		}
		text := c.apply(args[last])
		if first := c.letter[:1]; first != strings.ToLower(first) {
			text = strings.ToUpper(text)
		}
		return c.padded(text)
	})
}

func (c conversion) has(flag string) bool { return strings.Contains(c.flags, flag) }

func (c conversion) padded(text string) string {
	if c.has("-") {
		return text + Padding(text, " ", c.width)
	}
	return Padding(text, " ", c.width) + text
}

func (c conversion) apply(v any) string {
	letter := strings.ToLower(c.letter[:1])
	class := ClassOf(v).Primitive()
	_, isBig := v.(*big.Int)
	_, isDecimal := v.(decimal)
	isWhole := isBig || class == Int || class == Long || class == Short || class == Byte
	switch {
	case letter == "b":
		return ToString(v != nil && v != false)
	case letter == "s" || v == nil || letter == "c" && class == Letter:
		text := ToString(v)
		if c.precision >= 0 {
			return Substring(text, 0, min(c.precision, Length(text)))
		}
		return text
	case letter == "c" && isWhole:
		return codePoint(int(LongOf(v)))
	case letter == "d" && isWhole:
		return c.fixed(DecimalOf(v), 0)
	case (letter == "x" || letter == "o") && isWhole:
		return c.inBase(v, letter)
	case (letter == "f" || letter == "e") && (isDecimal || class == Double || class == Float):
		return c.real(v, letter)
	case letter == "t" && len(c.letter) == 2:
		return c.date(millisOf(v))
	}
	Throw("IllegalFormatException", "%%%s cannot show a %s", c.letter, ClassOf(v))
	return ""
}

func (c conversion) inBase(v any, letter string) string {
	switch n := v.(type) {
	case int:
		v = uint32(n)
	case int64:
		v = uint64(n)
	case int16:
		v = uint16(n)
	case int8:
		v = uint8(n)
	}
	prefix := ""
	if c.has("#") {
		prefix = strings.TrimSuffix("0"+letter, "o")
	}
	return c.zeroFilled(prefix, fmt.Sprintf("%"+letter, v), "")
}

func (c conversion) real(v any, letter string) string {
	if x := DoubleOf(v); ClassOf(v).Unboxed != nil && (math.IsNaN(x) || math.IsInf(x, 0)) {
		return ToString(x)
	}
	if c.precision < 0 {
		c.precision = 6
	}
	d := DecimalOf(v)
	if letter == "f" {
		return c.fixed(d, c.precision)
	}
	d = (&MathContext{c.precision + 1, numberformat.HalfUp}).round(d)
	exponent := int(d.NumDigits()) - 1 - scaleOf(d)
	if d.IsZero() {
		exponent = 0
	}
	suffix := fmt.Sprintf("e%+03d", exponent)
	c.width -= len(suffix)
	return c.fixed(movePoint(d, -exponent), c.precision) + suffix
}

func (c conversion) fixed(d decimal, places int) string {
	f := *NumberMask("#,##0", *symbolsOf(c.locale))
	f.MinFraction, f.MaxFraction, f.Rounding, f.NegativePrefix = CheckSize(places), places, numberformat.HalfUp, ""
	if !c.has(",") {
		f.GroupSize = 0
	}
	digits := string(f.AppendBig(nil, d))
	switch {
	case d.Negative && c.has("("):
		return c.zeroFilled("(", digits, ")")
	case d.Negative:
		return c.zeroFilled("-", digits, "")
	case c.has("+"):
		return c.zeroFilled("+", digits, "")
	case c.has(" "):
		return c.zeroFilled(" ", digits, "")
	}
	return c.zeroFilled("", digits, "")
}

func (c conversion) zeroFilled(prefix, digits, suffix string) string {
	if c.has("0") {
		digits = Padding(prefix+digits+suffix, "0", c.width) + digits
	}
	return prefix + digits + suffix
}

var dateConversions = map[byte]string{
	'Y': "yyyy", 'y': "yy", 'm': "MM", 'd': "dd", 'e': "d", 'j': "DDD", 'B': "MMMM", 'b': "MMM", 'h': "MMM", 'A': "EEEE", 'a': "EEE",
	'H': "HH", 'k': "H", 'I': "hh", 'l': "h", 'M': "mm", 'S': "ss", 'L': "SSS", 'z': "Z", 'Z': "z", 'R': "HH:mm", 'T': "HH:mm:ss",
	'r': "hh:mm:ss a", 'D': "MM/dd/yy", 'F': "yyyy-MM-dd", 'c': "EEE MMM dd HH:mm:ss z yyyy",
}

func (c conversion) date(ms int64) string {
	mask, ok := dateConversions[c.letter[1]]
	if !ok {
		Throw("IllegalFormatException", "%%%s is not supported", c.letter)
	}
	return dateMask(mask, dateformat.Options{Locale: c.locale.Data(), Zone: c.env.Values.Zone}).Format(ms)
}
