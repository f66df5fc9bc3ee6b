package calculator

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value"
	"spoon/engine/value/numberformat"
)

// halfCeiling is Kettle's own mode: a half goes towards plus infinity.
const halfCeiling numberformat.Rounding = -1

// mostPlaces bounds the memory that one row's count of decimals can ask for.
const mostPlaces = 10_000

// rounding has a fixed mode. A second operand gives the decimal places.
func rounding(mode numberformat.Rounding) planner {
	return func(call *Call) (plan, error) {
		hasPlaces := len(call.Operands) > 1
		return roundingPlan(call, func(b, _ value.Value) (int64, numberformat.Rounding) {
			if hasPlaces {
				return b.Int(), mode
			}
			return 0, mode
		}), nil
	}
}

func roundToPlaces(call *Call) (plan, error) {
	if strings.EqualFold(call.Vars.Get("ROUND_2_MODE"), "ROUND_HALF_EVEN") {
		return rounding(numberformat.HalfEven)(call)
	}
	return rounding(halfCeiling)(call)
}

// roundCustom takes the mode from its last operand.
func roundCustom(call *Call) (plan, error) {
	hasPlaces := len(call.Operands) > 2
	return roundingPlan(call, func(b, c value.Value) (int64, numberformat.Rounding) {
		if hasPlaces {
			return b.Int(), numberformat.Rounding(c.Int())
		}
		return 0, numberformat.Rounding(b.Int())
	}), nil
}

func roundingPlan(call *Call, how func(b, c value.Value) (places int64, mode numberformat.Rounding)) plan {
	t := call.Operands[0].Type
	if !t.IsNumeric() {
		return notNumeric(call, t)
	}
	takes := call.all(value.Integer)
	takes[0] = t
	return byValue(t, func(a, b, c value.Value) (value.Value, error) {
		places, mode := how(b, c)
		switch {
		case a.IsNull() || b.IsNull() || c.IsNull():
			return value.Null, nil
		case mode < halfCeiling || mode > numberformat.Unnecessary:
			return value.Null, fmt.Errorf("there is no rounding mode %d; the modes are -1 to 7", mode)
		case places > mostPlaces || places < -mostPlaces:
			return value.Null, fmt.Errorf("%d decimal places are more than the limit of %d", places, mostPlaces)
		}
		return round(a, int(places), mode)
	}, takes...)
}

func round(v value.Value, places int, mode numberformat.Rounding) (value.Value, error) {
	switch v.Type() {
	case value.Integer:
		if places >= 0 {
			return v, nil
		}
		d, err := roundBig(apd.New(v.Int(), 0), places, mode)
		n, fits := value.BigToInt(d)
		if !fits {
			err = errOverflow
		}
		return value.OfInt(n), err
	case value.Number:
		if x, ok := roundFloat(v.Float(), places, mode); ok {
			return value.OfFloat(x), nil
		}
		d, err := roundBig(numberformat.BigOfFloat(v.Float()), places, mode)
		return value.OfFloat(value.BigToFloat(d)), err
	}
	d, err := roundBig(v.Big(), places, mode)
	return value.OfBig(d), err
}

// roundFloat answers where the number's decimal digits, which Kettle rounds, cannot make a difference.
func roundFloat(x float64, places int, mode numberformat.Rounding) (float64, bool) {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return x, true
	case places == 0 && mode == numberformat.Ceiling:
		return math.Ceil(x), true
	case places == 0 && mode == numberformat.Floor:
		return math.Floor(x), true
	case mode != halfCeiling && (mode < numberformat.HalfUp || mode > numberformat.HalfEven):
		return 0, false
	}
	return numberformat.Nearest(x, places)
}

func roundBig(d big, places int, mode numberformat.Rounding) (big, error) {
	if mode == halfCeiling {
		if mode = numberformat.HalfUp; d.Negative {
			mode = numberformat.HalfDown
		}
	}
	rounded, exact := numberformat.Round(d, places, mode)
	if !exact && mode == numberformat.Unnecessary {
		return rounded, errors.New("the mode 7 says that no rounding is needed, but it is")
	}
	return rounded, nil
}
