package aggregate

import (
	"errors"
	"fmt"
	"math/big"
	"math/bits"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value"
	"spoon/engine/value/decimal"
)

var errOverflow = errors.New("the sum is too large for an Integer; make the field a BigNumber first")

func newSum(t value.Type, average bool) (state, error) {
	switch t {
	case value.Integer:
		return &integerSum{average: average}, nil
	case value.Number:
		return &numberSum{average: average}, nil
	case value.BigNumber:
		return &bigSum{average: average}, nil
	}
	return nil, fmt.Errorf("values of the type %s cannot be added", t)
}

func zeroOf(t value.Type) value.Value {
	switch t {
	case value.Integer:
		return value.OfInt(0)
	case value.Number:
		return value.OfFloat(0)
	case value.BigNumber:
		return value.OfBig(new(apd.Decimal))
	case value.String:
		return value.OfString("")
	}
	return value.Null
}

type integerSum struct {
	average bool
	groups  []integerTotal
}

// integerTotal has 128 bits, so that only a result can overflow, whatever the order of the rows.
type integerTotal struct {
	low         uint64
	high, count int64
}

func (t *integerTotal) add(n int64) {
	var carry uint64
	t.low, carry = bits.Add64(t.low, uint64(n), 0)
	t.high += n>>63 + int64(carry)
	t.count++
}

func (t *integerTotal) fits() bool { return t.high == int64(t.low)>>63 }

func (t *integerTotal) mean() int64 {
	if t.fits() {
		return int64(t.low) / t.count
	}
	sum := big.NewInt(t.high)
	sum.Lsh(sum, 64).Add(sum, new(big.Int).SetUint64(t.low))
	return sum.Quo(sum, big.NewInt(t.count)).Int64()
}

func (s *integerSum) grow(groups int) { s.groups = extend(s.groups, groups) }
func (s *integerSum) reset()          { s.groups = s.groups[:0] }
func (s *integerSum) size() int       { return 24 * cap(s.groups) }

func (s *integerSum) add(groups []int32, values *value.Column) error {
	for i, g := range groups {
		if !values.IsNull(i) {
			s.groups[g].add(values.Ints[i])
		}
	}
	return nil
}

func (s *integerSum) take(from, to int) (*value.Column, error) {
	out := value.NewColumn(value.Integer, to-from)
	for i, total := range s.groups[from:to] {
		switch {
		case total.count == 0:
			out.SetNull(i)
		case s.average:
			out.Ints[i] = total.mean()
		case !total.fits():
			return out.Slice(0, i), errOverflow
		default:
			out.Ints[i] = int64(total.low)
		}
	}
	return out, nil
}

type numberSum struct {
	average bool
	groups  []numberTotal
}

type numberTotal struct{ sum, count float64 }

func (s *numberSum) grow(groups int) { s.groups = extend(s.groups, groups) }
func (s *numberSum) reset()          { s.groups = s.groups[:0] }
func (s *numberSum) size() int       { return 16 * cap(s.groups) }

func (s *numberSum) add(groups []int32, values *value.Column) error {
	for i, g := range groups {
		if !values.IsNull(i) {
			s.groups[g].sum += values.Floats[i]
			s.groups[g].count++
		}
	}
	return nil
}

func (s *numberSum) take(from, to int) (*value.Column, error) {
	out := value.NewColumn(value.Number, to-from)
	for i, total := range s.groups[from:to] {
		switch {
		case total.count == 0:
			out.SetNull(i)
		case s.average:
			out.Floats[i] = total.sum / total.count
		default:
			out.Floats[i] = total.sum
		}
	}
	return out, nil
}

type bigSum struct {
	average bool
	groups  []bigTotal
}

type bigTotal struct {
	sum   apd.Decimal
	count int64
}

func (t *bigTotal) add(d *apd.Decimal) error {
	if t.count++; t.count == 1 {
		t.sum.Set(d)
		return nil
	}
	_, err := apd.BaseContext.Add(&t.sum, &t.sum, d)
	return err
}

func (t *bigTotal) result(average bool) (*apd.Decimal, error) {
	if !average {
		return new(apd.Decimal).Set(&t.sum), nil
	}
	mean, err := decimal.Divide(&t.sum, apd.New(t.count, 0), decimal.Precision{})
	if err != nil {
		return nil, err
	}
	return decimal.Tidy(mean), nil
}

func (s *bigSum) grow(groups int) { s.groups = extend(s.groups, groups) }
func (s *bigSum) reset()          { s.groups = s.groups[:0] }
func (s *bigSum) size() int       { return 40 * cap(s.groups) }

func (s *bigSum) add(groups []int32, values *value.Column) error {
	for i, g := range groups {
		if values.IsNull(i) {
			continue
		}
		if err := s.groups[g].add(values.Decimals[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *bigSum) take(from, to int) (_ *value.Column, err error) {
	out := value.NewColumn(value.BigNumber, to-from)
	for i := range out.Decimals {
		if total := &s.groups[from+i]; total.count == 0 {
			out.SetNull(i)
		} else if out.Decimals[i], err = total.result(s.average); err != nil {
			return out.Slice(0, i), err
		}
	}
	return out, nil
}
