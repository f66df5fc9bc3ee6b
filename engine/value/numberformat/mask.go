// Package numberformat reads and writes numbers with the masks of Java's DecimalFormat.
package numberformat

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"spoon/engine/value/locale"
)

// General is the mask of Java's NumberFormat.getInstance.
const General = "#,##0.###"

// Unlimited is the MaxInteger or MaxFraction that cuts nothing.
const Unlimited = math.MaxInt32

// Symbols are what a mask's '.', ',', '¤' and '¤¤' stand for.
type Symbols struct {
	Decimal, Group         rune
	Currency, CurrencyCode string
}

// SymbolsOf gives a locale's symbols.
func SymbolsOf(l *locale.Locale) Symbols {
	return Symbols{l.Decimal, l.Group, l.Currency, l.CurrencyCode}
}

// Format is a compiled mask. Its fields may be changed, as with DecimalFormat's setters;
// while they are not, it is safe for concurrent use.
type Format struct {
	Decimal, Group rune

	Prefix, Suffix                 string
	NegativePrefix, NegativeSuffix string

	MinInteger, MaxInteger   int
	MinFraction, MaxFraction int
	GroupSize                int // 0 for no grouping
	MinExponent              int // 0 for no exponent
	Shift                    int // places that the point moves right: 2 for percent, 3 for per mille
	AlwaysDecimal            bool
	IntegerOnly              bool // parsing stops at the decimal symbol
	Rounding                 Rounding
}

// Compile reads a mask such as #,##0.00;(#,##0.00).
func Compile(mask string, symbols Symbols) (*Format, error) {
	f := &Format{Decimal: symbols.Decimal, Group: symbols.Group, MaxInteger: Unlimited, Rounding: HalfEven}
	positive := section{symbols: symbols}
	rest, err := positive.read([]rune(mask))
	if err == nil {
		err = positive.shape(f)
	}
	negative := positive
	if err == nil && len(rest) > 0 {
		negative = section{symbols: symbols}
		if rest, err = negative.read(rest); err == nil && len(rest) > 0 {
			err = errors.New("it has more than two parts")
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the number mask %q is not valid: %w", mask, err)
	}
	if mask == "" {
		f.MaxFraction = Unlimited
	}
	f.Prefix, f.Suffix, f.Shift = positive.prefix, positive.suffix, positive.shift
	f.NegativePrefix, f.NegativeSuffix = negative.prefix, negative.suffix
	if f.NegativePrefix == f.Prefix && f.NegativeSuffix == f.Suffix {
		f.NegativePrefix = "-" + f.Prefix
	}
	return f, nil
}

// section is the positive or the negative part of a mask.
type section struct {
	symbols        Symbols
	prefix, suffix string
	number         string // every unquoted # 0 , and . in order
	exponent       int
	shift          int
}

func (s *section) addText(text string) {
	if s.number == "" {
		s.prefix += text
	} else {
		s.suffix += text
	}
}

// read takes the mask up to a semicolon, and returns what follows that.
func (s *section) read(mask []rune) ([]rune, error) {
	quoted, inNumber := false, false
	for i := 0; i < len(mask); i++ {
		r, afterNumber := mask[i], inNumber
		doubled := i+1 < len(mask) && mask[i+1] == r
		inNumber = false
		switch {
		case r == '\'' && doubled:
			s.addText("'")
			i++
		case r == '\'':
			quoted = !quoted
		case quoted:
			s.addText(string(r))
		case strings.ContainsRune("#0,.", r):
			s.number, inNumber = s.number+string(r), true
		case r == 'E' && afterNumber:
			for ; i+1 < len(mask) && mask[i+1] == '0'; i++ {
				s.exponent++
			}
			if s.exponent == 0 {
				return nil, errors.New("E needs a 0 after it")
			}
		case r == ';' && s.number == "":
			return nil, errors.New("there are no digits before the semicolon")
		case r == ';':
			return mask[i+1:], nil
		case r == '¤' && doubled:
			s.addText(s.symbols.CurrencyCode)
			i++
		default:
			if err := s.addSymbol(r); err != nil {
				return nil, err
			}
		}
	}
	if quoted {
		return nil, errors.New("a quote is not closed")
	}
	return nil, nil
}

func (s *section) addSymbol(r rune) error {
	if r == '¤' {
		s.addText(s.symbols.Currency)
		return nil
	}
	s.addText(string(r))
	if r != '%' && r != '‰' {
		return nil
	}
	if s.shift != 0 {
		return errors.New("it has more than one percent or per mille sign")
	}
	if s.shift = 2; r == '‰' {
		s.shift = 3
	}
	return nil
}

// shape sets f's counts of digits.
func (s *section) shape(f *Format) error {
	whole, fraction, point := strings.Cut(s.number, ".")
	if comma := strings.LastIndexByte(whole, ','); strings.Contains(fraction, ",") || comma >= 0 && comma == len(whole)-1 {
		return errors.New("a comma must have digits after it and stand before the point; set other symbols in the Decimal and Group columns")
	} else if comma >= 0 {
		f.GroupSize = len(whole) - comma - 1
	}
	whole = strings.ReplaceAll(whole, ",", "")
	f.MinInteger, f.MinFraction, f.MaxFraction = strings.Count(whole, "0"), strings.Count(fraction, "0"), len(fraction)
	switch {
	case strings.Contains(fraction, "."):
		return errors.New("it has more than one point; set other symbols in the Decimal and Group columns")
	case strings.Contains(whole, "0#") || strings.Contains(fraction, "#0"):
		return errors.New("a # stands between a 0 and the point")
	case s.exponent > 0 && whole+fraction == "":
		return errors.New("there are no digits before E")
	case !point || f.MinInteger+f.MinFraction > 0:
	case whole != "":
		f.MinInteger = 1
	case fraction != "":
		f.MinFraction = 1
	}
	f.AlwaysDecimal = point && (whole == "" || fraction == "")
	if f.MinExponent = s.exponent; s.exponent > 0 {
		f.MaxInteger = len(whole)
	}
	return nil
}
