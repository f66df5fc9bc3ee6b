package calculator

import (
	"fmt"
	"math"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value"
	"spoon/engine/value/decimal"
)

func add(call *Call) (plan, error) {
	three := len(call.Operands) == 3
	switch t := call.Operands[0].Type; {
	case t == value.String:
		return plan{call.all(t), t, concatenate}, nil
	case t == value.Boolean:
		return typed(ints, t, ints, func(a, b, c int64) (int64, error) { return a | b | c, nil }, call.all(t)...), nil
	case three:
		return arithmetic{
			func(a, b, c int64) (int64, error) { return then(addInts, c)(addInts(a, b)) },
			func(a, b, c float64) (float64, error) { return a + b + c, nil },
			func(_ decimal.Precision, a, b, c big) (big, error) { return then(decimal.Add, c)(decimal.Add(a, b)) },
		}.plan(call)
	}
	p, err := arithmetic{
		func(a, b, _ int64) (int64, error) { return addInts(a, b) },
		func(a, b, _ float64) (float64, error) { return a + b, nil },
		func(_ decimal.Precision, a, b, _ big) (big, error) { return decimal.Add(a, b) },
	}.plan(call)
	if call.Operands[1].Type == value.String && p.takes != nil {
		p.run = addingNothingForBlanks(p.run)
	}
	return p, err
}

// addingNothingForBlanks makes A plus an empty text A.
func addingNothingForBlanks(run func(*frame) *value.Column) func(*frame) *value.Column {
	return func(f *frame) *value.Column {
		out := run(f)
		for i, text := range f.given[1].Strings {
			if text == "" && !f.given[1].IsNull(i) {
				out.Set(i, f.in[0].Value(i))
			}
		}
		return out
	}
}

// concatenate builds all of a batch's texts in one block of memory.
func concatenate(f *frame) *value.Column {
	out, size := f.newColumn(value.String), 0
	for _, c := range f.in {
		for _, text := range c.Strings {
			size += len(text)
		}
	}
	var all strings.Builder
	all.Grow(size)
	for i := range out.Strings {
		if !out.IsNull(i) {
			start := all.Len()
			for _, c := range f.in {
				all.WriteString(c.Strings[i])
			}
			out.Strings[i] = all.String()[start:]
		}
	}
	return out
}

// subtract takes anything that is not a number, such as a Date, as an Integer.
func subtract(call *Call) (plan, error) {
	t := call.Operands[0].Type
	if !t.IsNumeric() {
		t = value.Integer
	}
	return arithmetic{
		func(a, b, _ int64) (int64, error) { return subtractInts(a, b) },
		func(a, b, _ float64) (float64, error) { return a - b, nil },
		func(_ decimal.Precision, a, b, _ big) (big, error) { return decimal.Subtract(a, b) },
	}.in(t, call)
}

// multiply repeats a String. With one operand it squares.
func multiply(call *Call) (plan, error) {
	switch a, b := call.Operands[0].Type, call.Operands[len(call.Operands)-1].Type; {
	case a == value.String && b.IsNumeric():
		return byValue(value.String, repeat, value.String, value.Integer), nil
	case a.IsNumeric() && b == value.String:
		swapped := func(count, text, _ value.Value) (value.Value, error) { return repeat(text, count, count) }
		return byValue(value.String, swapped, value.Integer, value.String), nil
	}
	return arithmetic{
		func(a, b, _ int64) (int64, error) { return multiplyInts(a, b) },
		func(a, b, _ float64) (float64, error) { return a * b, nil },
		func(_ decimal.Precision, a, b, _ big) (big, error) { return multiplyBigs(a, b) },
	}.plan(call)
}

func repeat(text, count, _ value.Value) (value.Value, error) {
	const mostBytes = 1 << 26
	switch {
	case text.IsNull() || count.IsNull():
		return value.Null, nil
	case count.Int() < 0 || text.Text() == "":
		return text, nil
	case count.Int() > mostBytes/int64(len(text.Text())):
		return value.Null, fmt.Errorf("repeating the text %d times would take more than 64 MiB", count.Int())
	}
	return value.OfString(strings.Repeat(text.Text(), int(count.Int()))), nil
}

func divide(call *Call) (plan, error) {
	return arithmetic{
		func(a, b, _ int64) (int64, error) { return divideInts(a, b) },
		func(a, b, _ float64) (float64, error) { return a / b, nil },
		func(p decimal.Precision, a, b, _ big) (big, error) { return tidy(decimal.Divide(a, b, p)) },
	}.plan(call)
}

// remainder works in the result's type.
func remainder(call *Call) (plan, error) {
	return arithmetic{
		func(a, b, _ int64) (int64, error) {
			if b == 0 {
				return 0, decimal.ErrDivisionByZero
			}
			return a % b, nil
		},
		func(a, b, _ float64) (float64, error) { return math.Mod(a, b), nil },
		func(_ decimal.Precision, a, b, _ big) (big, error) { return tidy(decimal.Remainder(a, b)) },
	}.in(call.Target.Type, call)
}

func absolute(call *Call) (plan, error) {
	return arithmetic{
		func(a, _, _ int64) (int64, error) { return multiplyInts(a, a>>63|1) },
		func(a, _, _ float64) (float64, error) { return math.Abs(a), nil },
		func(_ decimal.Precision, a, _, _ big) (big, error) { return new(apd.Decimal).Abs(a), nil },
	}.plan(call)
}
