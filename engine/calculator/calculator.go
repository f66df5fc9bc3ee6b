// Package calculator holds the Calculator step's functions. Each works on whole columns.
package calculator

import (
	"context"
	"slices"

	"spoon/engine/host"
	"spoon/engine/value"
)

// Function is one kind of calculation.
type Function struct {
	Code     string // as documents spell it
	Label    string
	Result   value.Type // where the user picks none
	Operands int
	plan     planner
}

// Call is a function's use in one step.
type Call struct {
	*host.Scope
	Ctx          context.Context
	Operands     []value.Meta
	Constant     string
	Target       value.Meta
	FailIfNoFile bool
}

// Evaluator computes n rows from the operands' columns. It is safe for concurrent use.
type Evaluator func(operands []*value.Column, n int) (*value.Column, []value.Fault)

// plan is how a function is computed for the types of one call.
type plan struct {
	takes  []value.Type // what each operand is converted to first; the rest come as they are
	result value.Type
	run    func(*frame) *value.Column
}

type planner func(*Call) (plan, error)

// frame is one batch's operands, and the faults found so far.
type frame struct {
	given  []*value.Column
	in     []*value.Column // converted
	n      int
	faults []value.Fault
}

// Bind prepares the function for a call. The evaluator's columns have the target's type.
func (fn *Function) Bind(call *Call) (Evaluator, error) {
	p, err := fn.plan(call)
	if err != nil {
		return nil, err
	}
	casts := make([]*value.Converter, len(p.takes))
	for i, t := range p.takes {
		if casts[i], err = call.Values.Converter(call.Operands[i], value.NewMeta("", t)); err != nil {
			return nil, err
		}
	}
	result := call.Target
	result.Type, result.Length, result.Precision = p.result, -1, -1
	finish, err := call.Values.Converter(result, call.Target)
	return func(operands []*value.Column, n int) (*value.Column, []value.Fault) {
		f := &frame{given: operands, in: slices.Clone(operands), n: n}
		for i, cast := range casts {
			var faults []value.Fault
			f.in[i], faults = cast.ConvertColumn(operands[i])
			f.faults = append(f.faults, slices.DeleteFunc(faults, f.givenNull)...)
		}
		out, faults := finish.ConvertColumn(p.run(f))
		return out, append(f.faults, faults...)
	}, err
}

// givenNull tells a row whose result is null anyway, so that it does not matter if another operand is faulty.
func (f *frame) givenNull(fault value.Fault) bool {
	return slices.ContainsFunc(f.given, func(c *value.Column) bool { return c.IsNull(fault.Row) })
}

// newColumn makes the result, null wherever an operand is.
func (f *frame) newColumn(t value.Type) *value.Column {
	out := value.NewColumn(t, f.n)
	for _, c := range f.in {
		if out.Nulls == nil {
			out.Nulls = c.CopyNulls()
			continue
		}
		for i, null := range c.Nulls {
			out.Nulls[i] = out.Nulls[i] || null
		}
	}
	return out
}

func (f *frame) fail(out *value.Column, row int, err error) {
	out.SetNull(row)
	f.faults = append(f.faults, value.Fault{Row: row, Err: err})
}

// operand repeats the last one for a function that has fewer.
func (f *frame) operand(i int) *value.Column { return f.in[min(i, len(f.in)-1)] }

// storage is a type's place in a column.
type storage[T any] func(*value.Column) []T

func ints(c *value.Column) []int64     { return c.Ints }
func floats(c *value.Column) []float64 { return c.Floats }
func texts(c *value.Column) []string   { return c.Strings }

// typed applies op to every row without a null. All the operands are kept in one kind of slice.
func typed[T, R any](in storage[T], result value.Type, into storage[R], op func(a, b, c T) (R, error), takes ...value.Type) plan {
	return plan{takes, result, func(f *frame) *value.Column {
		out := f.newColumn(result)
		a, b, c, results := in(f.operand(0)), in(f.operand(1)), in(f.operand(2)), into(out)
		for i := range results {
			if out.IsNull(i) {
				continue
			}
			if r, err := op(a[i], b[i], c[i]); err == nil {
				results[i] = r
			} else {
				f.fail(out, i, err)
			}
		}
		return out
	}}
}

// byValue applies op to every row, nulls included.
func byValue(result value.Type, op func(a, b, c value.Value) (value.Value, error), takes ...value.Type) plan {
	return plan{takes, result, func(f *frame) *value.Column {
		out := value.NewColumn(result, f.n)
		a, b, c := f.operand(0), f.operand(1), f.operand(2)
		for i := range f.n {
			if v, err := op(a.Value(i), b.Value(i), c.Value(i)); err == nil {
				out.Set(i, v)
			} else {
				f.fail(out, i, err)
			}
		}
		return out
	}}
}

// failing is the plan for operands that a function cannot take. As in Kettle, rows with a null still pass.
func failing(call *Call, err error) plan {
	return plan{result: call.Target.Type, run: func(f *frame) *value.Column {
		out := f.newColumn(call.Target.Type)
		for i := range f.n {
			if !out.IsNull(i) {
				f.fail(out, i, err)
			}
		}
		return out
	}}
}

// all has every operand converted to one type.
func (c *Call) all(t value.Type) []value.Type { return slices.Repeat([]value.Type{t}, len(c.Operands)) }

func nothing(call *Call) (plan, error) {
	return plan{result: call.Target.Type, run: func(f *frame) *value.Column {
		return value.Repeat(call.Target.Type, value.Null, f.n)
	}}, nil
}

func constant(call *Call) (plan, error) {
	v, err := call.Values.FromText(call.Constant, call.Target, call.Target.Type)
	return plan{result: call.Target.Type, run: func(f *frame) *value.Column {
		return value.Repeat(call.Target.Type, v, f.n)
	}}, err
}

func copyOf(call *Call) (plan, error) {
	return plan{result: call.Operands[0].Type, run: func(f *frame) *value.Column { return f.in[0] }}, nil
}

func nvl(call *Call) (plan, error) {
	first := call.Operands[0]
	cast, err := call.Values.Converter(call.Operands[1], first)
	return byValue(first.Type, func(a, b, _ value.Value) (value.Value, error) {
		if a.IsNull() {
			return cast.Convert(b)
		}
		return a, nil
	}, first.Type), err
}
