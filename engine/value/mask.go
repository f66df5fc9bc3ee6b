package value

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"spoon/engine/value/dateformat"
	"spoon/engine/value/locale"
	"spoon/engine/value/numberformat"
)

var defaultMasks = [Inet + 1]string{
	Integer:   "####0;-####0",
	Number:    "####0.0#########;-####0.0#########",
	BigNumber: "######0.0###################;-######0.0###################",
	Date:      "yyyy/MM/dd HH:mm:ss.SSS",
	Timestamp: "yyyy/MM/dd HH:mm:ss.SSSSSSSSS",
}

// TypeDefaults describes a field as Kettle makes a fresh one of the type. A numeric one has
// its type's mask, so a length given later does not pad it with zeros as it would with no mask.
func TypeDefaults(name string, t Type) Meta {
	m := NewMeta(name, t)
	if t.IsNumeric() {
		m.Mask = defaultMasks[t]
	}
	if t == BigNumber {
		m.Decimal = "."
	}
	return m
}

func (e *Env) defaultMask(t Type) string { return cmp.Or(e.masks[t], defaultMasks[t]) }

// Mask is the mask that m's values are written with: its own, one made from its length, or its type's.
func (e *Env) Mask(m Meta) string {
	switch {
	case m.Type.IsTime() && strings.ContainsFunc(m.Mask, isASCIILetter):
		return m.Mask
	case !m.Type.IsNumeric():
	case m.Mask == "" && m.Length > 0:
		digits := paddedDigits(m)
		return " " + digits + ";-" + digits
	case strings.ContainsAny(m.Mask, "#0") && m.Mask != defaultMasks[m.Type]:
		return m.Mask
	}
	// A mask that is left over from another type has no place for the value.
	return e.defaultMask(m.Type)
}

func isASCIILetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }

func paddedDigits(m Meta) string {
	const mostDigits = 1000 // databases report huge lengths for numbers that have no limit
	length := min(m.Length, mostDigits)
	switch {
	case m.Type == Integer:
		return strings.Repeat("0", length)
	case m.Precision < 0:
		return strings.Repeat("0", length) + ".00"
	case m.Precision > length:
		return strings.Repeat("0", length+1)
	}
	return strings.Repeat("0", length-m.Precision) + "." + strings.Repeat("0", m.Precision)
}

// NumberFormat compiles a mask with m's symbols.
func (e *Env) NumberFormat(mask string, m Meta) (*numberformat.Format, error) {
	symbols := numberformat.SymbolsOf(e.Locale)
	if m.Decimal != "" {
		symbols.Decimal, _ = utf8.DecodeRuneInString(m.Decimal)
	}
	if m.Group != "" {
		symbols.Group, _ = utf8.DecodeRuneInString(m.Group)
	}
	symbols.Currency = cmp.Or(m.Currency, symbols.Currency)
	return numberformat.Compile(mask, symbols)
}

// DateFormat compiles a mask with m's locale, zone and lenience.
func (e *Env) DateFormat(mask string, m Meta) (*dateformat.Format, error) {
	options, err := e.dateOptions(m)
	if err != nil {
		return nil, err
	}
	return dateformat.Compile(mask, options)
}

func (e *Env) dateOptions(m Meta) (options dateformat.Options, err error) {
	options = dateformat.Options{Locale: e.Locale, Zone: e.Zone, Lenient: m.LenientDate, Nanos: m.Type == Timestamp}
	if m.Locale != "" {
		options.Locale = locale.Named(m.Locale)
	}
	if m.Zone == "" {
		return options, e.badZone
	}
	options.Zone, err = locale.Zone(m.Zone)
	return options, err
}
