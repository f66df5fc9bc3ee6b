package value

import (
	"errors"
	"math"
	"math/big"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value/numberformat"
)

// RoundToInt is Java's Math.round, which rounds a half upwards. It reports whether the result fits.
func RoundToInt(x float64) (int64, bool) {
	whole := math.Floor(x)
	if x-whole >= 0.5 {
		whole++
	}
	return int64(whole), whole >= -(1<<63) && whole < 1<<63
}

// BigToInt drops d's fraction, and reports whether the rest fits.
func BigToInt(d *apd.Decimal) (int64, bool) {
	whole, _ := numberformat.Round(d, 0, numberformat.Down)
	if whole.Negative {
		whole.Coeff.Neg(&whole.Coeff)
	}
	return whole.Coeff.Int64(), whole.Coeff.IsInt64()
}

// BigToFloat is the float64 nearest to d.
func BigToFloat(d *apd.Decimal) float64 {
	var x float64
	if d.Coeff.BitLen() <= 53 && d.Exponent <= 0 && d.Exponent >= -22 {
		x = float64(d.Coeff.Int64()) / math.Pow10(int(-d.Exponent))
	} else {
		x, _ = strconv.ParseFloat(d.Coeff.String()+"e"+strconv.Itoa(int(d.Exponent)), 64)
	}
	if d.Sign() < 0 {
		return -x
	}
	return x
}

// castNumber converts among Integer, Number and BigNumber.
func castNumber(v Value, to Type) (Value, error) {
	var n int64
	var fits bool
	switch {
	case v.typ == to:
		return v, nil
	case v.typ == Integer && to == Number:
		return OfFloat(float64(v.bits)), nil
	case v.typ == Integer:
		return OfBig(apd.New(v.bits, 0)), nil
	case v.typ == BigNumber && to == Number:
		if x := BigToFloat(v.Big()); !math.IsInf(x, 0) {
			return OfFloat(x), nil
		}
	case v.typ == BigNumber:
		n, fits = BigToInt(v.Big())
	case math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0):
		return Null, errors.New("it is not a finite number")
	case to == BigNumber:
		return OfBig(numberformat.BigOfFloat(v.Float())), nil
	default:
		n, fits = RoundToInt(v.Float())
	}
	if !fits {
		return Null, errTooLarge
	}
	return OfInt(n), nil
}

// truncated is a number without its fraction.
func truncated(v Value) (int64, error) {
	if v.typ == Number {
		v = OfFloat(math.Trunc(v.Float()))
	}
	v, err := castNumber(v, Integer)
	return v.bits, err
}

func isZero(v Value) bool {
	switch v.typ {
	case Number:
		return v.Float() == 0
	case BigNumber:
		return v.Big().IsZero()
	}
	return v.bits == 0
}

func inetToNumber(v Value, to Type) (Value, error) {
	raw := inetBytes(v.text)
	return castNumber(OfBig(apd.NewWithBigInt(new(apd.BigInt).SetBytes(raw[:]), 0)), to)
}

func numberToInet(v Value) (Value, error) {
	v, err := castNumber(v, BigNumber)
	if err != nil {
		return Null, err
	}
	whole, _ := numberformat.Round(v.Big(), 0, numberformat.Down)
	return inetOfNumber(new(big.Int).Mul(whole.Coeff.MathBigInt(), big.NewInt(int64(whole.Sign()))))
}
