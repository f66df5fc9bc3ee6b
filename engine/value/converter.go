package value

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"
)

// Converter is an explicit cast, like Kettle's convertData. It is safe for concurrent use.
type Converter struct {
	env       *Env
	from      Meta
	to        Type
	parser    *Parser    // from String
	formatter *Formatter // to String
}

// Converter casts from's type to to's. As in Kettle, the mask, symbols, trim, locale and zone
// of from apply, in both directions; to gives only the type, and a Timestamp's mask where from has none.
func (e *Env) Converter(from, to Meta) (*Converter, error) {
	c := &Converter{env: e, from: from, to: cmp.Or(to.Type, String)}
	var err error
	switch {
	case c.to == String:
		c.formatter, err = e.Formatter(from)
	case from.Type == String:
		if from.Type = to.Type; to.Type == Timestamp {
			from.Mask = cmp.Or(from.Mask, to.Mask)
		}
		if to.Type == Binary {
			from.Trim = TrimNone
		}
		if c.parser, err = e.Parser(from); err == nil && to.Type == Binary {
			c.parser.encoding, err = e.encodingOf(from)
		}
		if err == nil {
			c.parser.cast = true
		}
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Converter) pads() bool {
	return c.from.Padded && c.from.Length > 0 && c.from.Type != Timestamp
}

// Convert casts one value.
func (c *Converter) Convert(v Value) (Value, error) {
	switch {
	case v.IsNull():
		return v, nil
	case c.to == String && c.pads():
		return OfString(fit(c.formatter.Format(v), c.from.Length)), nil
	case c.to == String:
		return OfString(c.formatter.Format(v)), nil
	case v.typ == c.to:
		return v, nil
	case v.typ == String && c.parser != nil:
		return c.parser.Parse(v.text)
	}
	out, err := c.cast(v)
	if err != nil {
		return Null, fmt.Errorf("the %s %s cannot be converted to %s: %w", v.typ, Display(v), c.to.withArticle(), err)
	}
	return out, nil
}

// fit pads or cuts a text to a number of characters.
func fit(text string, length int) string {
	const mostPadding = 1 << 16 // a database's unlimited text reports a huge length
	count := utf8.RuneCountInString(text)
	if count > length {
		return string([]rune(text)[:length])
	} else if length > mostPadding {
		return text
	}
	return text + strings.Repeat(" ", length-count)
}

func (c *Converter) cast(v Value) (Value, error) {
	switch from, to := v.typ, c.to; {
	case from.IsNumeric() && to.IsNumeric():
		return castNumber(v, to)
	case from.IsTime() && to.IsTime():
		return Value{typ: to, bits: v.bits}, nil
	case from == Timestamp && to.IsNumeric() && c.env.nanosAsNumbers:
		if v.bits < math.MinInt64/nanosInMilli || v.bits >= math.MaxInt64/nanosInMilli {
			return Null, errTooLarge
		}
		return castNumber(OfInt(v.bits*nanosInMilli+int64(v.nanos)), to)
	case (from.IsTime() || from == Boolean) && to.IsNumeric():
		return castNumber(OfInt(v.bits), to)
	case from == Inet && to.IsNumeric():
		return inetToNumber(v, to)
	case !from.IsNumeric():
	case to == Boolean:
		return OfBool(!isZero(v)), nil
	case to == Inet:
		return numberToInet(v)
	case to.IsTime():
		n, err := truncated(v)
		if to == Timestamp && c.env.nanosAsNumbers {
			return OfTimestamp(time.Unix(0, n)), err
		}
		return Value{typ: to, bits: n}, err
	}
	return Null, errors.New("there is no such conversion")
}

// ConvertColumn casts a column, giving the same one when nothing changes. A faulty row is null.
func (c *Converter) ConvertColumn(in *Column) (*Column, []Fault) {
	switch {
	case in.Type == None:
		return Repeat(c.to, Null, in.Len()), nil
	case c.to == String && c.pads():
	case in.Type == c.to && (c.to != String || !c.from.Trim.Trims()):
		return in, nil
	case c.to == String:
		return c.formatter.FormatColumn(in), nil
	case in.Type == String && c.parser != nil:
		return c.parser.ParseColumn(in.Strings)
	case in.Type == Integer && c.to == Number:
		out := &Column{Type: Number, Nulls: in.CopyNulls(), Floats: make([]float64, len(in.Ints))}
		for i, n := range in.Ints {
			out.Floats[i] = float64(n)
		}
		return out, nil
	}
	out := NewColumn(c.to, in.Len())
	var faults []Fault
	for i := range in.Len() {
		v, err := c.Convert(in.Value(i))
		if err != nil {
			faults = append(faults, Fault{Row: i, Field: c.from.Name, Err: err})
		}
		out.Set(i, v)
	}
	return out, faults
}
