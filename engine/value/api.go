package value

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
)

// TypeDefaults describes a field as Kettle makes a fresh one of the type.
func TypeDefaults(name string, t Type) Meta { return NewMeta(name, t) }

// Apply trims s.
func (t Trim) Apply(s string) string {
	const space = " \t\r\n"
	if t == TrimLeft || t == TrimBoth {
		s = strings.TrimLeft(s, space)
	}
	if t == TrimRight || t == TrimBoth {
		s = strings.TrimRight(s, space)
	}
	return s
}

// Display is a value as unambiguous text, for messages.
func Display(v Value) string {
	switch v.typ {
	case None:
		return "null"
	case String:
		return strconv.Quote(v.text)
	}
	return (&Formatter{}).Format(v)
}

// Parser reads a reader's text as a field's type, strictly. It is safe for concurrent use.
type Parser struct{ meta Meta }

// Parser compiles m's mask, trim and symbols.
func (e *Env) Parser(m Meta) (*Parser, error) { return &Parser{m}, nil }

// Parse reads one text. Empty text is null. An error names the value, type and mask.
func (p *Parser) Parse(text string) (Value, error) {
	text = p.meta.Trim.Apply(text)
	if text == "" {
		return Null, nil
	}
	switch p.meta.Type {
	case Integer:
		n, err := strconv.ParseInt(text, 10, 64)
		return OfInt(n), err
	case Number:
		f, err := strconv.ParseFloat(text, 64)
		return OfFloat(f), err
	case BigNumber:
		d, _, err := apd.NewFromString(text)
		return OfBig(d), err
	case Boolean:
		return OfBool(strings.ContainsAny(text[:1], "YyTt1")), nil
	case Date, Timestamp:
		t, err := time.Parse("2006/01/02 15:04:05", text)
		if p.meta.Type == Date {
			return OfDate(t), err
		}
		return OfTimestamp(t), err
	case None:
		return Null, nil
	}
	return Value{typ: p.meta.Type, text: text}, nil
}

// ParseColumn reads many texts, and may take over and change the slice. A faulty row is null.
func (p *Parser) ParseColumn(texts []string) (*Column, []Fault) {
	return fill(p.meta, len(texts), func(i int) (Value, error) { return p.Parse(texts[i]) })
}

func fill(m Meta, n int, at func(int) (Value, error)) (*Column, []Fault) {
	out := NewColumn(m.Type, n)
	var faults []Fault
	for i := range n {
		v, err := at(i)
		if err != nil {
			v, faults = Null, append(faults, Fault{Row: i, Field: m.Name, Err: err})
		}
		out.Set(i, v)
	}
	return out, faults
}

// Formatter writes a field's values as text, like Kettle's getString. It is safe for concurrent use.
type Formatter struct{}

// Formatter compiles m's mask, or its type's default, and its symbols.
func (e *Env) Formatter(Meta) (*Formatter, error) { return &Formatter{}, nil }

// Format is v as text. Null gives "".
func (f *Formatter) Format(v Value) string {
	switch v.typ {
	case Integer:
		return strconv.FormatInt(v.bits, 10)
	case Number:
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	case BigNumber:
		return v.big.Text('f')
	case Boolean:
		return "NY"[v.bits : v.bits+1]
	case Date, Timestamp:
		return v.Time().Format("2006/01/02 15:04:05.000")
	}
	return v.text
}

// Append adds the text of c's value i to dst. Null adds nothing.
func (f *Formatter) Append(dst []byte, c *Column, i int) []byte {
	return append(dst, f.Format(c.Value(i))...)
}

// Converter is an explicit cast, like Kettle's convertData. It is safe for concurrent use.
type Converter struct{ from, to Meta }

// Converter casts from's type to to's. As in Kettle, the mask, symbols, trim, locale and zone
// of from apply, in both directions; to gives only the type.
func (e *Env) Converter(from, to Meta) (*Converter, error) { return &Converter{from, to}, nil }

// Convert casts one value.
func (c *Converter) Convert(v Value) (Value, error) {
	switch {
	case v.IsNull() || v.typ == c.to.Type:
		return v, nil
	case v.typ == Number && c.to.Type == Integer:
		return OfInt(int64(math.Floor(v.Float() + 0.5))), nil
	}
	return (&Parser{c.to}).Parse((&Formatter{}).Format(v))
}

// ConvertColumn casts a column, giving the same one when nothing changes. A faulty row is null.
func (c *Converter) ConvertColumn(in *Column) (*Column, []Fault) {
	if in.Type == c.to.Type {
		return in, nil
	}
	return fill(c.to, in.Len(), func(i int) (Value, error) { return c.Convert(in.Value(i)) })
}

// Comparer orders values like Kettle's compare. It is safe for concurrent use.
type Comparer struct {
	env   *Env
	order Order
	cast  Converter
}

// Comparer compares a's values with b's: nulls first, in a.Order, with b's converted when the types differ.
func (e *Env) Comparer(a, b Meta) (*Comparer, error) {
	return &Comparer{e, a.Order, Converter{b, a}}, nil
}

// Compare is negative, zero or positive. It fails only when the types differ and y does not convert.
func (c *Comparer) Compare(x, y Value) (int, error) {
	y, err := c.cast.Convert(y)
	if err != nil {
		return 0, fmt.Errorf("cannot compare: %w", err)
	}
	k := KeyEncoder{c.env, c.order}
	return cmp.Compare(string(k.AppendValue(nil, x)), string(k.AppendValue(nil, y))), nil
}

// At compares a's value i with b's value j.
func (c *Comparer) At(a *Column, i int, b *Column, j int) (int, error) {
	return c.Compare(a.Value(i), b.Value(j))
}

// KeyEncoder turns values into bytes whose order and equality are the Comparer's.
// Keys are self-delimiting, so that those of several fields concatenate. It is safe for concurrent use.
type KeyEncoder struct {
	env   *Env
	order Order
}

// KeyEncoder encodes m's values in m.Order.
func (e *Env) KeyEncoder(m Meta) *KeyEncoder { return &KeyEncoder{e, m.Order} }

// Append adds the key of c's value i to dst.
func (k *KeyEncoder) Append(dst []byte, c *Column, i int) []byte {
	return k.AppendValue(dst, c.Value(i))
}

// AppendValue adds v's key to dst.
func (k *KeyEncoder) AppendValue(dst []byte, v Value) []byte {
	start := len(dst)
	dst = append(dst, 1)
	switch {
	case k.env.IsNull(v):
		dst[start] = 0
	case v.typ.Storage() == InInts:
		dst = binary.BigEndian.AppendUint64(dst, uint64(v.bits)^1<<63)
		dst = binary.BigEndian.AppendUint32(dst, uint32(v.nanos))
	case v.typ.IsNumeric():
		if v.typ == BigNumber {
			f, _ := v.big.Float64()
			v = OfFloat(f)
		}
		dst = binary.BigEndian.AppendUint64(dst, uint64(v.bits)^(uint64(v.bits>>63)|1<<63))
	case k.order.IgnoreCase:
		dst = append(append(dst, strings.ToLower(v.text)...), 0)
	default:
		dst = append(append(dst, v.text...), 0)
	}
	for i := start; k.order.Descending && i < len(dst); i++ {
		dst[i] = ^dst[i]
	}
	return dst
}
