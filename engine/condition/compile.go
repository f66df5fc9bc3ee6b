package condition

import (
	"fmt"
	"strings"

	"spoon/engine/row"
	"spoon/engine/value"
)

// Test tells whether row i of a batch meets a condition. It is safe for concurrent use.
type Test func(b *row.Batch, i int) (bool, error)

// Compile binds the condition to a layout. One that is empty holds for no row.
func (c *Condition) Compile(env *value.Env, layout *row.Layout) (Test, error) {
	compile := c.compileSimple
	if len(c.Parts) > 0 {
		compile = c.compileParts
	}
	test, err := compile(env, layout)
	if err != nil || !c.Negated || c.IsEmpty() {
		return test, err
	}
	return not(test), nil
}

// Split lists the rows that meet the condition and those that do not. After an error they cover the rows before it.
func (t Test) Split(b *row.Batch) (yes, no []int32, err error) {
	yes, no = make([]int32, 0, b.Len), make([]int32, 0, b.Len)
	for i := range b.Len {
		switch holds, err := t(b, i); {
		case err != nil:
			return yes, no, fmt.Errorf("the condition fails on the row %s: %w", b.Describe(i), err)
		case holds:
			yes = append(yes, int32(i))
		default:
			no = append(no, int32(i))
		}
	}
	return yes, no, nil
}

func not(test Test) Test {
	return func(b *row.Batch, i int) (bool, error) {
		holds, err := test(b, i)
		return !holds, err
	}
}

func always(holds bool) Test { return func(*row.Batch, int) (bool, error) { return holds, nil } }

func (c *Condition) compileParts(env *value.Env, layout *row.Layout) (Test, error) {
	var joined Test
	for i := range c.Parts {
		next, err := c.Parts[i].Compile(env, layout)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			joined = next
		} else {
			joined = join(joined, c.Parts[i].Operator, next)
		}
	}
	return joined, nil
}

func join(first Test, op Operator, second Test) Test {
	switch op {
	case OrNot:
		return join(first, Or, not(second))
	case AndNot:
		return join(first, And, not(second))
	case Or, And:
		settledBy := op == Or
		return func(b *row.Batch, i int) (bool, error) {
			if holds, err := first(b, i); err != nil || holds == settledBy {
				return holds, err
			}
			return second(b, i)
		}
	case Xor:
		return join(join(first, AndNot, second), Or, join(not(first), And, second))
	}
	return first
}

// operand is a side of a simple condition: a field, or a constant.
type operand struct {
	meta     value.Meta
	at       int
	constant *value.Column
}

func (o *operand) in(b *row.Batch, i int) (*value.Column, int) {
	if o.constant != nil {
		return o.constant, 0
	}
	return b.Columns[o.at], i
}

func fieldOperand(layout *row.Layout, name string) (*operand, error) {
	at, err := layout.Find(name)
	if err != nil {
		return nil, err
	}
	o := &operand{meta: layout.Fields[at], at: at}
	o.meta.Order.Descending = false
	return o, nil
}

func (c *Condition) compileSimple(env *value.Env, layout *row.Layout) (Test, error) {
	if c.Function == True || c.Left == "" {
		return always(c.Function == True), nil
	}
	left, err := fieldOperand(layout, c.Left)
	if err != nil {
		return nil, err
	}
	if !c.Function.HasRight() {
		wantNull := c.Function == IsNull
		return func(b *row.Batch, i int) (bool, error) { return env.IsNullAt(b.Columns[left.at], i) == wantNull, nil }, nil
	}
	var right *operand
	if c.usesField() {
		right, err = fieldOperand(layout, c.Right)
	} else {
		right, err = c.constant().operand(env, left.meta.Type)
	}
	if err != nil {
		return nil, err
	}
	if outcomes, ok := orderings[c.Function]; ok {
		return ordering(env, left, right, outcomes)
	}
	return textTest(env, c.Function, left, right)
}

// orderings holds, for each comparison, its result when the left side is less, equal and greater.
var orderings = map[Function][3]bool{
	Equal: {false, true, false}, NotEqual: {true, false, true}, Less: {true, false, false},
	LessEqual: {true, true, false}, Greater: {false, false, true}, GreaterEqual: {false, true, true},
}

func ordering(env *value.Env, left, right *operand, outcomes [3]bool) (Test, error) {
	comparer, err := env.Comparer(left.meta, right.meta)
	if right.constant != nil && err == nil {
		if ready, ok := comparer.Ready(left.meta.Type, right.constant.Value(0)); ok {
			return ordering(env, left, &operand{meta: left.meta, constant: value.Repeat(left.meta.Type, ready, 1)}, outcomes)
		}
	}
	// Null sorts first, yet Kettle never finds it less than something.
	failsOnNull := outcomes[0] && !outcomes[2]
	return func(b *row.Batch, i int) (bool, error) {
		column := b.Columns[left.at]
		if failsOnNull && env.IsNullAt(column, i) {
			return false, nil
		}
		other, j := right.in(b, i)
		order, err := comparer.At(column, i, other, j)
		return outcomes[1+min(max(order, -1), 1)], err
	}, err
}

func (k Constant) operand(env *value.Env, leftType value.Type) (*operand, error) {
	meta := value.NewMeta("constant", k.Type)
	meta.Length, meta.Precision, meta.Mask = k.Length, k.Precision, k.Mask
	v, err := k.value(env)
	if v.IsNull() {
		meta.Type = leftType
	}
	return &operand{meta: meta, constant: value.Repeat(meta.Type, v, 1)}, err
}

// Check says why the constant's text is not of its type.
func (k Constant) Check(env *value.Env) error {
	_, err := k.value(env)
	return err
}

func (k Constant) value(env *value.Env) (value.Value, error) {
	switch {
	case k.Null || k.Type == value.None || k.Text == "":
		return value.Null, nil
	case k.Type == value.String:
		return value.OfString(k.Text), nil
	}
	text := value.NewMeta("constant", value.String)
	text.Decimal, text.Group = ".", ","
	usual := ""
	if k.Type == value.Date {
		usual = value.PlainDateMask
	}
	var failure error
	for _, text.Mask = range []string{usual, k.Mask} {
		v, err := env.FromText(strings.TrimSpace(k.Text), text, k.Type)
		if err == nil {
			return v, nil
		}
		failure = err
	}
	return value.Null, fmt.Errorf("a constant in the condition: %w", failure)
}
