package aggregate

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value"
	"spoon/engine/value/decimal"
)

var errOverflow = errors.New("the sum is too large for an Integer; make the field a BigNumber first")

func newSum(t value.Type, average bool) (state, error) {
	switch t {
	case value.Integer:
		return &integerSum{tally: tally{counting: average}, wraps: map[int32]int64{}}, nil
	case value.Number:
		return &numberSum{tally: tally{counting: average}}, nil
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

// integerSum gives an average when its tally is counting.
type integerSum struct {
	tally tally
	sums  []int64
	wraps map[int32]int64 // the multiples of 2^64 that a sum lacks, so that only a result can overflow, whatever the order of the rows
}

func (s *integerSum) grow(groups int) { s.sums = extend(s.sums, groups); s.tally.grow(groups) }
func (s *integerSum) reset()          { s.sums = s.sums[:0]; s.tally.reset(); clear(s.wraps) }
func (s *integerSum) size() int       { return 8*cap(s.sums) + 32*len(s.wraps) + s.tally.size() }

func (s *integerSum) add(groups []int32, values *value.Column) error {
	groups, values = s.tally.add(groups, values)
	sums := s.sums
	for i, n := range values.Ints {
		g := groups[i]
		if wrapsAround(sums[g], n) {
			s.wraps[g] += n>>63 | 1
		}
		sums[g] += n
	}
	return nil
}

func wrapsAround(a, b int64) bool { return (a^(a+b))&(b^(a+b)) < 0 }

func (s *integerSum) take(from, to int) (*value.Column, error) {
	out := value.NewColumn(value.Integer, to-from)
	for i, sum := range s.sums[from:to] {
		switch wraps := s.wraps[int32(from+i)]; {
		case !s.tally.has(from + i):
			out.SetNull(i)
		case s.tally.counting:
			out.Ints[i] = mean(wraps, sum, s.tally.counts[from+i])
		case wraps != 0:
			return out.Slice(0, i), errOverflow
		default:
			out.Ints[i] = sum
		}
	}
	return out, nil
}

func mean(wraps, sum, count int64) int64 {
	if wraps == 0 {
		return sum / count
	}
	whole := big.NewInt(wraps)
	whole.Lsh(whole, 64).Add(whole, big.NewInt(sum))
	return whole.Quo(whole, big.NewInt(count)).Int64()
}

// numberSum gives an average when its tally is counting.
type numberSum struct {
	tally tally
	sums  []float64
}

func (s *numberSum) grow(groups int) { s.sums = extend(s.sums, groups); s.tally.grow(groups) }
func (s *numberSum) reset()          { s.sums = s.sums[:0]; s.tally.reset() }
func (s *numberSum) size() int       { return 8*cap(s.sums) + s.tally.size() }

func (s *numberSum) add(groups []int32, values *value.Column) error {
	groups, values = s.tally.add(groups, values)
	sums := s.sums
	for i, x := range values.Floats {
		sums[groups[i]] += x
	}
	return nil
}

func (s *numberSum) take(from, to int) (*value.Column, error) {
	out := value.NewColumn(value.Number, to-from)
	for i, sum := range s.sums[from:to] {
		switch {
		case !s.tally.has(from + i):
			out.SetNull(i)
		case s.tally.counting:
			out.Floats[i] = sum / float64(s.tally.counts[from+i])
		default:
			out.Floats[i] = sum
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
	_, err := decimal.AddInto(&t.sum, &t.sum, d)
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
