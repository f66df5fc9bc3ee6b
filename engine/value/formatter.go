package value

import (
	"math"
	"strconv"
	"sync"
	"time"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value/dateformat"
	"spoon/engine/value/locale"
	"spoon/engine/value/numberformat"
)

// Formatter writes a field's values as text, like Kettle's getString but with no padding. It is safe for concurrent use.
type Formatter struct {
	trim     Trim
	truth    [2]string
	date     *dateformat.Format
	number   *numberformat.Format
	encoding Encoding

	// A default mask gives way to one with more decimals where it would show a number as zero.
	tiny      *numberformat.Format
	tinyBelow float64
}

// Formatter compiles m's mask, or its type's default, and its symbols.
func (e *Env) Formatter(m Meta) (*Formatter, error) {
	f := &Formatter{trim: m.Trim, truth: [2]string{"N", "Y"}}
	var err error
	switch mask := e.Mask(m); {
	case m.Type == Boolean && m.Length >= 3:
		f.truth = [2]string{"false", "true"}
	case m.Type == Binary:
		f.encoding, err = e.encodingOf(m)
	case m.Type.IsTime():
		f.date, err = e.DateFormat(mask, m)
	case m.Type.IsNumeric():
		if f.number, err = e.NumberFormat(mask, m); err == nil && mask == defaultMasks[m.Type] {
			tiny := *f.number
			tiny.MaxFraction = numberformat.Unlimited
			f.tiny, f.tinyBelow = &tiny, math.Pow10(-f.number.MaxFraction)/2
		}
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Format is v as text. Null gives "".
func (f *Formatter) Format(v Value) string {
	var buf [64]byte
	switch v.typ {
	case String:
		return f.trim.Apply(v.text)
	case Binary:
		return f.decode(v.text)
	case Boolean:
		return f.truth[v.bits]
	case Integer, Number, BigNumber:
		if f.number != nil {
			return string(f.appendNumber(buf[:0], v))
		}
	case Date, Timestamp:
		if f.date != nil {
			return string(f.date.Append(buf[:0], v.bits, v.nanos))
		}
	default:
		return v.text
	}
	return Display(v)
}

// Append adds the text of c's value i to dst. Null adds nothing.
func (f *Formatter) Append(dst []byte, c *Column, i int) []byte {
	switch {
	case c.IsNull(i):
		return dst
	case c.Type == String:
		return append(dst, f.trim.Apply(c.Strings[i])...)
	case c.Type == Integer && f.number != nil:
		return f.number.AppendInt(dst, c.Ints[i])
	case c.Type == Number && f.number != nil:
		return f.floatFormat(c.Floats[i]).AppendFloat(dst, c.Floats[i])
	case c.Type == BigNumber && f.number != nil:
		return f.appendBig(dst, c.Decimals[i])
	case c.Type == Date && f.date != nil:
		return f.date.Append(dst, c.Ints[i], 0)
	case c.Type == Timestamp && f.date != nil:
		return f.date.Append(dst, c.Ints[i], c.Nanos[i])
	}
	return append(dst, f.Format(c.Value(i))...)
}

// Appender is Append for one column's values that are not null. It settles once what Append does for each.
func (f *Formatter) Appender(c *Column) func(dst []byte, i int) []byte {
	ints, floats, number, date := c.Ints, c.Floats, f.number, f.date
	switch {
	case c.Type == Integer && number != nil && number.IsBare():
		return func(dst []byte, i int) []byte {
			if n := uint64(ints[i]); n < numberformat.BareLimit {
				return numberformat.AppendBare(dst, n)
			}
			return number.AppendInt(dst, ints[i])
		}
	case c.Type == Number && number != nil:
		return func(dst []byte, i int) []byte { return f.floatFormat(floats[i]).AppendFloat(dst, floats[i]) }
	case c.Type == Date && date != nil:
		return func(dst []byte, i int) []byte { return date.Append(dst, ints[i], 0) }
	case c.Type == BigNumber && number != nil:
		return func(dst []byte, i int) []byte { return f.appendBig(dst, c.Decimals[i]) }
	case c.Type == Boolean && len(f.truth[0]) == 1:
		return func(dst []byte, i int) []byte { return append(dst, f.truth[ints[i]][0]) }
	}
	return func(dst []byte, i int) []byte { return f.Append(dst, c, i) }
}

// FormatColumn gives a column's texts, which share one block of memory. Null stays null.
func (f *Formatter) FormatColumn(c *Column) *Column {
	const usualSize = 12
	buf, ends := make([]byte, 0, usualSize*c.Len()), make([]int, c.Len())
	appendValue := f.Appender(c)
	for i := range ends {
		if !c.IsNull(i) {
			buf = appendValue(buf, i)
		}
		ends[i] = len(buf)
	}
	out, all, start := NewColumn(String, c.Len()), string(buf), 0
	for i, end := range ends {
		out.Strings[i], start = all[start:end], end
	}
	out.Nulls = c.CopyNulls()
	return out
}

func (f *Formatter) appendNumber(dst []byte, v Value) []byte {
	switch v.typ {
	case Integer:
		return f.number.AppendInt(dst, v.bits)
	case Number:
		return f.floatFormat(v.Float()).AppendFloat(dst, v.Float())
	}
	return f.appendBig(dst, v.Big())
}

func (f *Formatter) floatFormat(x float64) *numberformat.Format {
	if math.Abs(x) < f.tinyBelow {
		return f.tiny
	}
	return f.number
}

func (f *Formatter) appendBig(dst []byte, d *apd.Decimal) []byte {
	if f.tiny != nil && -int(d.Exponent) > f.number.MaxFraction {
		if rounded, _ := numberformat.Round(d, f.number.MaxFraction, numberformat.HalfEven); rounded.IsZero() {
			return f.tiny.AppendBig(dst, d)
		}
	}
	return f.number.AppendBig(dst, d)
}

// decode leaves bytes that are not text in the encoding as they are.
func (f *Formatter) decode(data string) string {
	if f.encoding != nil {
		if text, err := f.encoding.Decode([]byte(data)); err == nil {
			return text
		}
	}
	return data
}

var displayDates = sync.OnceValue(func() *dateformat.Format {
	format, _ := dateformat.Compile(defaultMasks[Timestamp], dateformat.Options{Locale: locale.Named("en"), Zone: time.Local, Nanos: true})
	return format
})

// Display is a value as unambiguous text, for messages.
func Display(v Value) string {
	switch v.typ {
	case None:
		return "null"
	case String, Binary:
		return quoted(v.text)
	case Boolean:
		return strconv.FormatBool(v.Bool())
	case Integer:
		return strconv.FormatInt(v.bits, 10)
	case Number:
		return numberformat.DoubleString(v.Float())
	case BigNumber:
		return numberformat.BigString(v.Big())
	case Date, Timestamp:
		text := displayDates().Append(nil, v.bits, v.nanos)
		if v.nanos == 0 {
			text = text[:len(text)-len("000000")]
		}
		return string(text)
	}
	return v.text
}

// quoted cuts a long text short, so that one value cannot flood a log.
func quoted(text string) string {
	const most = 200
	count := 0
	for i := range text {
		if count++; count > most {
			return strconv.Quote(text[:i]) + "…"
		}
	}
	return strconv.Quote(text)
}
