package calculator

import (
	"errors"
	"math"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value"
	"spoon/engine/value/decimal"
	"spoon/engine/value/numberformat"
)

// Products are converted to float64 below so that no machine fuses them with the sum, which would round differently.

func percentOf(call *Call) (plan, error) {
	hundred := apd.New(100, 0)
	return arithmetic{
		func(a, b, _ int64) (int64, error) { return scaleInts(a, 100, b) },
		func(a, b, _ float64) (float64, error) { return 100 * a / b, nil },
		func(p decimal.Precision, a, b, _ big) (big, error) { return scaleBigs(p, a, hundred, b) },
	}.plan(call)
}

func lessPercent(call *Call) (plan, error) {
	hundred := apd.New(100, 0)
	return arithmetic{
		func(a, b, _ int64) (int64, error) { return then(subtractInts, a)(scaleInts(a, b, 100)) },
		func(a, b, _ float64) (float64, error) { return a - a*b/100, nil },
		func(p decimal.Precision, a, b, _ big) (big, error) {
			return then(decimal.Subtract, a)(scaleBigs(p, a, b, hundred))
		},
	}.plan(call)
}

func plusPercent(call *Call) (plan, error) {
	hundred := apd.New(100, 0)
	return arithmetic{
		func(a, b, _ int64) (int64, error) { return then(addInts, a)(scaleInts(a, b, 100)) },
		func(a, b, _ float64) (float64, error) { return a + a*b/100, nil },
		func(p decimal.Precision, a, b, _ big) (big, error) {
			return then(decimal.Add, a)(scaleBigs(p, a, b, hundred))
		},
	}.plan(call)
}

func plusProduct(call *Call) (plan, error) {
	return arithmetic{
		func(a, b, c int64) (int64, error) { return then(addInts, a)(multiplyInts(b, c)) },
		func(a, b, c float64) (float64, error) { return a + float64(b*c), nil },
		func(_ decimal.Precision, a, b, c big) (big, error) { return then(decimal.Add, a)(multiplyBigs(b, c)) },
	}.plan(call)
}

var errNegativeRoot = errors.New("a negative number has no square root")

func roundedInt(x float64) (int64, error) {
	if n, fits := value.RoundToInt(x); fits {
		return n, nil
	}
	return 0, errOverflow
}

// fitsNumber tells a BigNumber that a Number holds without loss. Kettle takes roots of Numbers.
func fitsNumber(d big) bool { return d.NumDigits() <= 15 && d.Exponent > -100 && d.Exponent < 100 }

func squareRoot(call *Call) (plan, error) {
	return arithmetic{
		func(a, _, _ int64) (int64, error) {
			if a < 0 {
				return 0, errNegativeRoot
			}
			return roundedInt(math.Sqrt(float64(a)))
		},
		func(a, _, _ float64) (float64, error) { return math.Sqrt(a), nil },
		func(_ decimal.Precision, a, _, _ big) (big, error) {
			if a.Sign() < 0 {
				return nil, errNegativeRoot
			} else if fitsNumber(a) {
				return numberformat.BigOfFloat(math.Sqrt(value.BigToFloat(a))), nil
			}
			return decimal.Sqrt(a)
		},
	}.plan(call)
}

func hypotenuse(call *Call) (plan, error) {
	length := func(a, b float64) float64 { return math.Sqrt(float64(a*a) + float64(b*b)) }
	return arithmetic{
		func(a, b, _ int64) (int64, error) { return roundedInt(length(float64(a), float64(b))) },
		func(a, b, _ float64) (float64, error) { return length(a, b), nil },
		func(_ decimal.Precision, a, b, _ big) (big, error) {
			if fitsNumber(a) && fitsNumber(b) {
				return numberformat.BigOfFloat(length(value.BigToFloat(a), value.BigToFloat(b))), nil
			}
			sum, err := decimal.Multiply(a, a)
			if err == nil {
				sum, err = then(decimal.Add, sum)(decimal.Multiply(b, b))
			}
			if err != nil {
				return nil, err
			}
			return decimal.Sqrt(sum)
		},
	}.plan(call)
}
