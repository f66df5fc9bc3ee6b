package jdk

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value/numberformat"
)

type (
	decimal      = *apd.Decimal
	roundingMode any
)

// MathContext is java.math.MathContext.
type MathContext struct {
	digits int
	mode   numberformat.Rounding
}

var roundingNames = []string{"UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY"}

func rounding(mode roundingMode) numberformat.Rounding { return numberformat.Rounding(Ordinal(mode)) }

// Exact applies one of apd's operations with no limit on the digits.
func Exact(op func(c *apd.Context, d, x, y decimal) (apd.Condition, error), x, y decimal) decimal {
	d := new(apd.Decimal)
	_, err := op(&apd.BaseContext, d, x, y)
	Check("ArithmeticException", err)
	return unsignedZero(d)
}

func unsignedZero(d decimal) decimal {
	if d.Negative && d.IsZero() {
		return new(apd.Decimal).Abs(d)
	}
	return d
}

func checkScale(scale int) int32 {
	if absolute(scale) > apd.MaxExponent {
		Throw("ArithmeticException", "a scale of %d is beyond the limit of %d", scale, apd.MaxExponent)
	}
	return int32(scale)
}

// ParseDecimal is new BigDecimal(text).
func ParseDecimal(text string) decimal {
	d, _, err := apd.NewFromString(text)
	if err != nil || d.Form != apd.Finite {
		notANumber(text)
	}
	return unsignedZero(d)
}

// DecimalOf is BigDecimal.valueOf, for any Number.
func DecimalOf(v any) decimal {
	switch v := v.(type) {
	case decimal:
		return v
	case *big.Int:
		return scaled(v, 0)
	case float64, float32:
		return ParseDecimal(ToString(v))
	}
	return apd.New(LongOf(v), 0)
}

func scaled(n *big.Int, scale int) decimal {
	return apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(n), -checkScale(scale))
}

func unscaled(d decimal) *big.Int {
	n := d.Coeff.MathBigInt()
	if d.Negative {
		return new(big.Int).Neg(n)
	}
	return n
}

func bigInteger(d decimal) *big.Int { return unscaled(SetScale(d, 0, numberformat.Down)) }

// exactly is new BigDecimal(x), which keeps every binary digit.
func exactly(x float64) decimal {
	const mostPlaces = 1074
	text := strconv.FormatFloat(x, 'f', mostPlaces, 64)
	return ParseDecimal(strings.TrimSuffix(strings.TrimRight(text, "0"), "."))
}

// SetScale is BigDecimal.setScale.
func SetScale(d decimal, scale int, mode numberformat.Rounding) decimal {
	rounded, exact := numberformat.Round(d, int(checkScale(scale)), mode)
	if !exact && mode == numberformat.Unnecessary {
		Throw("ArithmeticException", "rounding is necessary")
	}
	return unsignedZero(rounded)
}

// Divide is BigDecimal.divide with a scale.
func Divide(x, y decimal, scale int, mode numberformat.Rounding) decimal {
	if y.IsZero() {
		Throw("ArithmeticException", "/ by zero")
	}
	// One more digit than is wanted, and after it one that says whether anything remains, round like the whole quotient.
	shift := int64(checkScale(scale)+1) + int64(x.Exponent-y.Exponent)
	var top, bottom, rest apd.BigInt
	top.Mul(&x.Coeff, numberformat.PowerOfTen(&rest, max(shift, 0)))
	bottom.Mul(&y.Coeff, numberformat.PowerOfTen(&rest, max(-shift, 0)))
	q := &apd.Decimal{Negative: x.Negative != y.Negative, Exponent: int32(-scale - 2)}
	q.Coeff.QuoRem(&top, &bottom, &rest)
	q.Coeff.Add(q.Coeff.Mul(&q.Coeff, apd.NewBigInt(10)), apd.NewBigInt(int64(rest.Sign())))
	return SetScale(q, scale, mode)
}

// Stripped drops d's trailing zeros, but keeps a scale of at least least.
func Stripped(d decimal, least int) decimal {
	reduced, _ := new(apd.Decimal).Reduce(d)
	if scaleOf(reduced) < least {
		return SetScale(reduced, least, numberformat.Down)
	}
	return reduced
}

func scaleOf(d decimal) int { return -int(d.Exponent) }

func (c *MathContext) round(d decimal) decimal {
	for c.digits > 0 && int(d.NumDigits()) > c.digits {
		d = SetScale(d, scaleOf(d)+c.digits-int(d.NumDigits()), c.mode)
	}
	return d
}

func (c *MathContext) divide(x, y decimal) decimal {
	preferred := scaleOf(x) - scaleOf(y)
	// A quotient that ends does so within this many places: a digit of y holds at most four factors of two.
	places := preferred + 4*int(y.NumDigits()) + c.digits + 2
	q := Divide(x, y, places, numberformat.Down)
	if Exact((*apd.Context).Mul, q, y).Cmp(x) == 0 {
		return c.round(Stripped(q, preferred))
	}
	if c.digits == 0 {
		Throw("ArithmeticException", "the quotient has no end; give divide a scale")
	}
	return c.round(Divide(x, y, places+c.digits-int(q.NumDigits()), c.mode))
}

// Power is BigDecimal.pow.
func Power(x decimal, n int) decimal {
	if n < 0 || int64(n)*x.NumDigits() > apd.MaxExponent {
		Throw("ArithmeticException", "the power %d is out of range", n)
	}
	return scaled(new(big.Int).Exp(unscaled(x), big.NewInt(int64(n)), nil), scaleOf(x)*n)
}

// exactLong is d as a whole number of so many bits, which it must be.
func exactLong(d decimal, size int) int64 {
	n := unscaled(SetScale(d, 0, numberformat.Unnecessary))
	if bitLength(n) >= size {
		Throw("ArithmeticException", "overflow")
	}
	return n.Int64()
}

func movePoint(d decimal, right int) decimal {
	moved := scaled(unscaled(d), scaleOf(d)-right)
	return SetScale(moved, max(scaleOf(moved), 0), numberformat.Down)
}

func decimalMembers() Members {
	constants := map[string]any{"ZERO": apd.New(0, 0), "ONE": apd.New(1, 0), "TEN": apd.New(10, 0)}
	for i, name := range roundingNames {
		constants["ROUND_"+name] = i
	}
	ofLong := func(n int64) decimal { return apd.New(n, 0) }
	return Members{
		Constants: constants,
		New: Overloads{
			ParseDecimal, exactly, ofLong, scaled, func(n *big.Int) decimal { return scaled(n, 0) },
			func(text string, c *MathContext) decimal { return c.round(ParseDecimal(text)) },
			func(x float64, c *MathContext) decimal { return c.round(exactly(x)) },
		},
		Static: Funcs{"valueOf": Overloads{
			ofLong, func(x float64) decimal { return DecimalOf(x) },
			func(n int64, scale int) decimal { return apd.New(n, -checkScale(scale)) },
		}},
		Methods: decimalMethods(),
	}
}

func decimalMethods() Funcs {
	type R = numberformat.Rounding
	operation := func(op func(c *apd.Context, d, x, y decimal) (apd.Condition, error)) Overloads {
		return Overloads{
			Quick2(func(x, y decimal) decimal { return Exact(op, x, y) }),
			func(x, y decimal, c *MathContext) decimal { return c.round(Exact(op, x, y)) },
		}
	}
	quotient := func(x, y decimal) decimal { return Divide(x, y, 0, numberformat.Down) }
	pick := func(sign int) func(x, y decimal) decimal {
		return func(x, y decimal) decimal {
			if y.Cmp(x) == sign {
				return y
			}
			return x
		}
	}
	return Funcs{
		"add": operation((*apd.Context).Add), "subtract": operation((*apd.Context).Sub), "multiply": operation((*apd.Context).Mul),
		"divide": Overloads{
			new(MathContext).divide,
			func(x, y decimal, c *MathContext) decimal { return c.divide(x, y) },
			func(x, y decimal, mode int) decimal { return Divide(x, y, scaleOf(x), R(mode)) },
			func(x, y decimal, mode roundingMode) decimal { return Divide(x, y, scaleOf(x), rounding(mode)) },
			func(x, y decimal, scale, mode int) decimal { return Divide(x, y, scale, R(mode)) },
			func(x, y decimal, scale int, mode roundingMode) decimal { return Divide(x, y, scale, rounding(mode)) },
		},
		"setScale": Overloads{
			func(d decimal, scale int) decimal { return SetScale(d, scale, numberformat.Unnecessary) },
			func(d decimal, scale, mode int) decimal { return SetScale(d, scale, R(mode)) },
			Quick3(func(d decimal, scale int, mode roundingMode) decimal { return SetScale(d, scale, rounding(mode)) }),
		},
		"divideToIntegralValue": func(x, y decimal) decimal { return Stripped(quotient(x, y), scaleOf(x)-scaleOf(y)) },
		"remainder": func(x, y decimal) decimal {
			return Exact((*apd.Context).Sub, x, Exact((*apd.Context).Mul, quotient(x, y), y))
		},
		"pow": Power, "max": pick(1), "min": pick(-1), "scale": scaleOf, "unscaledValue": unscaled, "toBigInteger": bigInteger,
		"compareTo": Quick2(decimal.Cmp), "signum": Quick1(decimal.Sign), "movePointRight": movePoint,
		"movePointLeft":      func(d decimal, n int) decimal { return movePoint(d, -n) },
		"scaleByPowerOfTen":  func(d decimal, n int) decimal { return scaled(unscaled(d), scaleOf(d)-n) },
		"round":              func(d decimal, c *MathContext) decimal { return c.round(d) },
		"negate":             func(d decimal) decimal { return new(apd.Decimal).Neg(d) },
		"abs":                func(d decimal) decimal { return new(apd.Decimal).Abs(d) },
		"precision":          func(d decimal) int { return int(d.NumDigits()) },
		"stripTrailingZeros": func(d decimal) decimal { return Stripped(d, math.MinInt32) },
		"toPlainString":      func(d decimal) string { return d.Text('f') },
		"longValueExact":     func(d decimal) int64 { return exactLong(d, 64) },
		"intValueExact":      func(d decimal) int { return int(exactLong(d, 32)) },
	}
}

func init() {
	Declare(Decl{
		Name: "java.math.BigDecimal", Extends: []string{"java.lang.Number", "java.lang.Comparable"},
		Go: []any{(*apd.Decimal)(nil)}, Members: decimalMembers,
	})
	DeclareEnum("java.math.RoundingMode", (*roundingMode)(nil), nil, roundingNames...)
	Declare(Decl{Name: "java.math.MathContext", Go: []any{(*MathContext)(nil)}, Members: func() Members {
		even := numberformat.HalfEven
		return Members{
			New: Overloads{
				func(digits int) *MathContext { return &MathContext{digits, numberformat.HalfUp} },
				func(digits int, mode roundingMode) *MathContext { return &MathContext{digits, rounding(mode)} },
			},
			Constants: map[string]any{
				"UNLIMITED": &MathContext{}, "DECIMAL32": &MathContext{7, even},
				"DECIMAL64": &MathContext{16, even}, "DECIMAL128": &MathContext{34, even},
			},
		}
	}})
}
