package value

import (
	"strconv"

	"spoon/engine/value/numberformat"
)

// PlainDateMask is how PlainText writes a Date.
const PlainDateMask = "yyyy/MM/dd HH:mm:ss.SSS"

// PlainText gives a column's values as text that, for Integer, Number and Date, no mask affects.
// Kettle matches values against the user's text in this form. Null gives "".
func (e *Env) PlainText(m Meta) (func(c *Column, i int) string, error) {
	if m.Type == Date {
		m.Mask = PlainDateMask
	}
	formatter, err := e.Formatter(m)
	return func(c *Column, i int) string {
		switch {
		case c.Type == String && (m.Trim == "" || m.Trim == TrimNone):
			return c.Strings[i]
		case c.IsNull(i):
			return ""
		case c.Type == Integer:
			return strconv.FormatInt(c.Ints[i], 10)
		case c.Type == Number:
			return numberformat.DoubleString(c.Floats[i])
		}
		return formatter.Format(c.Value(i))
	}, err
}

// FromText casts a text from a step's settings to a type, with the mask and symbols of format. Blank text is null.
func (e *Env) FromText(text string, format Meta, to Type) (Value, error) {
	if text == "" {
		return Null, nil
	}
	format.Type = String
	converter, err := e.Converter(format, NewMeta(format.Name, to))
	if err != nil {
		return Null, err
	}
	return converter.Convert(OfString(text))
}
