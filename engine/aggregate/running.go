package aggregate

import (
	"fmt"

	"spoon/engine/value"
)

// Running gives each row the aggregate of its group's rows up to itself: a cumulative sum or average or,
// with CountRows, its number in the group.
type Running struct {
	spec      Spec
	converter *value.Converter
	group     int32
	integers  integerTotal
	numbers   numberTotal
	decimals  bigTotal
}

// NewRunning starts on group 0.
func NewRunning(env *value.Env, spec Spec) (r *Running, err error) {
	r = &Running{spec: spec}
	if spec.Kind != CountRows && !spec.Subject.Type.IsNumeric() {
		r.converter, err = env.Converter(spec.Subject, spec.Result)
	}
	return r, err
}

// Reset starts on group 0 again.
func (r *Running) Reset() { *r = Running{spec: r.spec, converter: r.converter} }

// Next gives the results of the next rows, whose groups stand together.
func (r *Running) Next(groups []int32, values *value.Column) (*value.Column, error) {
	if r.converter != nil {
		var faults []value.Fault
		if values, faults = r.converter.ConvertColumn(values); len(faults) > 0 {
			return nil, fmt.Errorf("%s: %w", r.spec.Result.Name, faults[0].Err)
		}
	}
	out := value.NewColumn(r.spec.Result.Type, len(groups))
	for i, g := range groups {
		if g != r.group {
			r.Reset()
			r.group = g
		}
		if r.spec.Kind == CountRows {
			r.integers.count++
			out.Ints[i] = r.integers.count
			continue
		}
		result, err := r.next(values, i)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.spec.Result.Name, err)
		}
		out.Set(i, result)
	}
	return out, nil
}

func (r *Running) next(values *value.Column, i int) (value.Value, error) {
	switch {
	case values.IsNull(i):
	case values.Type == value.Integer:
		r.integers.add(values.Ints[i])
	case values.Type == value.Number:
		r.numbers.sum += values.Floats[i]
		r.numbers.count++
	default:
		if err := r.decimals.add(values.Decimals[i]); err != nil {
			return value.Null, err
		}
	}
	switch average := r.spec.Kind == CumulativeAverage; {
	case !r.integers.fits():
		return value.Null, errOverflow
	case r.integers.count > 0 && average:
		return value.OfFloat(float64(int64(r.integers.low)) / float64(r.integers.count)), nil
	case r.integers.count > 0:
		return value.OfInt(int64(r.integers.low)), nil
	case r.numbers.count > 0 && average:
		return value.OfFloat(r.numbers.sum / r.numbers.count), nil
	case r.numbers.count > 0:
		return value.OfFloat(r.numbers.sum), nil
	case r.decimals.count > 0:
		result, err := r.decimals.result(average)
		return value.OfBig(result), err
	}
	return value.Null, nil
}
