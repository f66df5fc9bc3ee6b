package jdk

import (
	"math/big"

	"spoon/engine/value/numberformat"
)

type numberMaskKey struct {
	mask    string
	symbols numberformat.Symbols
}

var numberMasks cache[numberMaskKey, *numberformat.Format]

// NumberMask compiles a mask of DecimalFormat. The caller must not change the result.
func NumberMask(mask string, symbols numberformat.Symbols) *numberformat.Format {
	return numberMasks.get(numberMaskKey{mask, symbols}, func() *numberformat.Format { return Legal(numberformat.Compile(mask, symbols)) })
}

// FormatNumber writes any Number.
func FormatNumber(f *numberformat.Format, v any) string {
	var room [32]byte
	switch v.(type) {
	case float64, float32:
		return string(f.AppendFloat(room[:0], DoubleOf(v)))
	case decimal, *big.Int:
		return string(f.AppendBig(room[:0], DecimalOf(v)))
	}
	if !IsNumber(v) {
		Throw("IllegalArgumentException", "%s is not a number", ToString(v))
	}
	return string(f.AppendInt(room[:0], LongOf(v)))
}

// DecimalFormat is java.text.DecimalFormat.
type DecimalFormat struct {
	numberformat.Format
	mask     string
	symbols  numberformat.Symbols
	parseBig bool
}

func newDecimalFormat(mask string, symbols *numberformat.Symbols) *DecimalFormat {
	return &DecimalFormat{Format: *NumberMask(mask, *symbols), mask: mask, symbols: *symbols}
}

func (*DecimalFormat) JavaClass() *Class { return Lookup("java.text.DecimalFormat") }

func (f *DecimalFormat) parse(text string) Number {
	n, ok := f.Parse(text)
	if !ok {
		Throw("ParseException", "Unparseable number: \"%s\"", text)
	}
	if d, ok := n.Big(); ok && f.parseBig {
		return d
	}
	if i, whole, fits := n.Int(); whole && fits {
		return i
	}
	return n.Float()
}

func symbolsOf(l *Locale) *numberformat.Symbols { return new(numberformat.SymbolsOf(l.Data())) }

func numberFormatMembers() Members {
	type F = *DecimalFormat
	makers := func(mask func(*Locale) string, integerOnly bool) Overloads {
		in := func(l *Locale) F {
			f := newDecimalFormat(mask(l), symbolsOf(l))
			f.IntegerOnly = integerOnly
			return f
		}
		return Overloads{in, func(env *Env) F { return in(env.Locale) }}
	}
	return Members{
		Static: Funcs{
			"getInstance getNumberInstance": makers(func(*Locale) string { return numberformat.General }, false),
			"getIntegerInstance":            makers(func(*Locale) string { return "#,##0" }, true),
			"getCurrencyInstance":           makers((*Locale).MoneyMask, false),
			"getPercentInstance":            makers(func(l *Locale) string { return l.style(percentStyle) }, false),
		},
		Methods: Funcs{
			"format":                   Quick2(func(f F, v any) string { return FormatNumber(&f.Format, v) }),
			"parse parseObject":        F.parse,
			"toPattern":                func(f F) string { return f.mask },
			"applyPattern":             func(f F, mask string) { f.reapply(mask, f.symbols) },
			"getDecimalFormatSymbols":  func(f F) *numberformat.Symbols { return new(f.symbols) },
			"setDecimalFormatSymbols":  F.setSymbols,
			"setMaximumFractionDigits": func(f F, n int) { f.MaxFraction, f.MinFraction = max(n, 0), min(f.MinFraction, max(n, 0)) },
			"setMinimumFractionDigits": func(f F, n int) { f.MinFraction, f.MaxFraction = CheckSize(n), max(f.MaxFraction, n) },
			"setMaximumIntegerDigits":  func(f F, n int) { f.MaxInteger, f.MinInteger = max(n, 0), min(f.MinInteger, max(n, 0)) },
			"setMinimumIntegerDigits":  func(f F, n int) { f.MinInteger, f.MaxInteger = CheckSize(n), max(f.MaxInteger, n) },
			"getMaximumFractionDigits": func(f F) int { return f.MaxFraction },
			"getMinimumFractionDigits": func(f F) int { return f.MinFraction },
			"setGroupingSize":          func(f F, n int) { f.GroupSize = max(n, 0) },
			"setGroupingUsed": func(f F, used bool) {
				if !used {
					f.GroupSize = 0
				} else if f.GroupSize == 0 {
					f.GroupSize = NumberMask(f.mask, f.symbols).GroupSize
				}
			},
			"setRoundingMode":                func(f F, mode roundingMode) { f.Rounding = rounding(mode) },
			"setParseBigDecimal":             func(f F, on bool) { f.parseBig = on },
			"setParseIntegerOnly":            func(f F, on bool) { f.IntegerOnly = on },
			"setDecimalSeparatorAlwaysShown": func(f F, on bool) { f.AlwaysDecimal = on },
			"setPositivePrefix":              func(f F, s string) { f.Prefix = s },
			"setPositiveSuffix":              func(f F, s string) { f.Suffix = s },
			"setNegativePrefix":              func(f F, s string) { f.NegativePrefix = s },
			"setNegativeSuffix":              func(f F, s string) { f.NegativeSuffix = s },
		},
	}
}

func (f *DecimalFormat) reapply(mask string, symbols numberformat.Symbols) {
	mode := f.Rounding
	f.Format, f.mask, f.symbols = *NumberMask(mask, symbols), mask, symbols
	f.Rounding = mode
}

func (f *DecimalFormat) setSymbols(symbols *numberformat.Symbols) {
	with := NumberMask(f.mask, *symbols)
	f.symbols, f.Decimal, f.Group = *symbols, with.Decimal, with.Group
	f.Prefix, f.Suffix, f.NegativePrefix, f.NegativeSuffix = with.Prefix, with.Suffix, with.NegativePrefix, with.NegativeSuffix
}

func numberSymbolsMembers() Members {
	type S = *numberformat.Symbols
	makers := Overloads{symbolsOf, func(env *Env) S { return symbolsOf(env.Locale) }}
	return Members{New: makers, Static: Funcs{"getInstance": makers}, Methods: Funcs{
		"getDecimalSeparator":                             func(s S) Char { return Char(s.Decimal) },
		"setDecimalSeparator setMonetaryDecimalSeparator": func(s S, c Char) { s.Decimal = rune(c) },
		"getGroupingSeparator":                            func(s S) Char { return Char(s.Group) },
		"setGroupingSeparator":                            func(s S, c Char) { s.Group = rune(c) },
		"getCurrencySymbol":                               func(s S) string { return s.Currency },
		"setCurrencySymbol":                               func(s S, symbol string) { s.Currency = symbol },
	}}
}

func init() {
	Declare(Decl{Name: "java.text.NumberFormat", Go: []any{(*DecimalFormat)(nil)}, Members: numberFormatMembers})
	Declare(Decl{Name: "java.text.DecimalFormatSymbols", Go: []any{(*numberformat.Symbols)(nil)}, Members: numberSymbolsMembers})
	Declare(Decl{Name: "java.text.DecimalFormat", Extends: []string{"java.text.NumberFormat"}, Members: func() Members {
		local := func(env *Env, mask string) *DecimalFormat { return newDecimalFormat(mask, symbolsOf(env.Locale)) }
		return Members{New: Overloads{newDecimalFormat, local, func(env *Env) *DecimalFormat { return local(env, numberformat.General) }}}
	}})
}
