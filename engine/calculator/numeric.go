package calculator

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value"
	"spoon/engine/value/decimal"
	"spoon/engine/value/numberformat"
)

var errOverflow = errors.New("the result is too large for an Integer; make field A a BigNumber")

type big = *apd.Decimal

func bigs(c *value.Column) []big { return c.Decimals }

// arithmetic is one function in each of the numeric types. The first operand's type is the one used.
type arithmetic struct {
	ints   func(a, b, c int64) (int64, error)
	floats func(a, b, c float64) (float64, error)
	bigs   func(p decimal.Precision, a, b, c big) (big, error)
}

func (op arithmetic) plan(call *Call) (plan, error) { return op.in(call.Operands[0].Type, call) }

func (op arithmetic) in(t value.Type, call *Call) (plan, error) {
	switch t {
	case value.Integer:
		return typed(ints, t, ints, op.ints, call.all(t)...), nil
	case value.Number:
		return typed(floats, t, floats, op.floats, call.all(t)...), nil
	case value.BigNumber:
		precision, err := divisionPrecision(call)
		return typed(bigs, t, bigs, func(a, b, c big) (big, error) {
			return op.bigs(precision, a, b, c)
		}, call.all(t)...), err
	}
	return notNumeric(call, t), nil
}

func notNumeric(call *Call, t value.Type) plan {
	return failing(call, fmt.Errorf("it needs an Integer, Number or BigNumber, not the type %s", t))
}

func divisionPrecision(call *Call) (decimal.Precision, error) {
	const variable = "KETTLE_BIGDECIMAL_DIVISION_PRECISION"
	text := call.Vars.Get(variable)
	if text == "" {
		return decimal.Precision{}, nil
	}
	digits, err := strconv.ParseInt(text, 10, 16)
	if err != nil {
		return decimal.Precision{}, fmt.Errorf("%s must be a count of digits, not %q", variable, text)
	}
	modes := []string{"UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY"}
	mode := numberformat.Rounding(slices.Index(modes, call.Vars.Get("KETTLE_BIGDECIMAL_DIVISION_ROUNDING_MODE")))
	if mode < 0 {
		mode = numberformat.HalfEven
	}
	return decimal.Precision{Digits: int(digits), Mode: mode}, nil
}

func addInts(a, b int64) (int64, error) {
	if sum := a + b; (sum > a) == (b > 0) {
		return sum, nil
	}
	return 0, errOverflow
}

func subtractInts(a, b int64) (int64, error) {
	if difference := a - b; (difference < a) == (b > 0) {
		return difference, nil
	}
	return 0, errOverflow
}

func multiplyInts(a, b int64) (int64, error) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	if int64(high)-a>>63&b-b>>63&a != int64(low)>>63 {
		return 0, errOverflow
	}
	return int64(low), nil
}

func divideInts(a, b int64) (int64, error) {
	switch b {
	case 0:
		return 0, decimal.ErrDivisionByZero
	case -1:
		return subtractInts(0, a)
	}
	return a / b, nil
}

func tidy(d big, err error) (big, error) {
	if err != nil {
		return nil, err
	}
	return decimal.Tidy(d), nil
}

func multiplyBigs(a, b big) (big, error) { return tidy(decimal.Multiply(a, b)) }

// then hands a result to the next operation as its second operand, unless it failed.
func then[T any](op func(a, b T) (T, error), a T) func(T, error) (T, error) {
	return func(b T, err error) (T, error) {
		if err != nil {
			return b, err
		}
		return op(a, b)
	}
}

// scaleInts is a * b / c.
func scaleInts(a, b, c int64) (int64, error) {
	product, err := multiplyInts(a, b)
	if err != nil {
		return 0, err
	}
	return divideInts(product, c)
}

func scaleBigs(p decimal.Precision, a, b, c big) (big, error) {
	product, err := multiplyBigs(a, b)
	if err != nil {
		return nil, err
	}
	return tidy(decimal.Divide(product, c, p))
}
