package formula

import (
	"errors"
	"fmt"

	"spoon/engine/row"
	"spoon/engine/script/jdk"
	"spoon/engine/script/kettle"
	"spoon/engine/value"
	"spoon/engine/value/dateformat"
	"spoon/engine/value/numberformat"
)

// evaluator is one goroutine's place in a batch.
type evaluator struct {
	env         *jdk.Env
	columns     []*value.Column
	row         int
	lists       [][]operand // those of this row
	stack       []operand
	args        []operand // those of the function that is running
	fault       operand   // the first of them that did not convert, if faulty
	faulty      bool
	dateFormats []*dateformat.Format
	lastFormat  *dateformat.Format
	lastMask    [3]string
}

type closure func(*evaluator) operand

// Bind compiles the formula for rows of a layout, and a result of the field to.
// The function that it gives is safe for concurrent use, and stops at the first faulty row.
func (f *Formula) Bind(env *jdk.Env, layout *row.Layout, to value.Meta) func(columns []*value.Column, n int) (*value.Column, []value.Fault) {
	root := f.root.compile(layout)
	return func(columns []*value.Column, n int) (*value.Column, []value.Fault) {
		e, out := &evaluator{env: env, columns: columns}, value.NewColumn(to.Type, n)
		if err := e.fill(out, root, kettle.NewField(env.Values, to)); err != nil {
			return out, []value.Fault{{Row: e.row, Field: to.Name, Err: fmt.Errorf("field %q, formula %s: %w", to.Name, f.text, err)}}
		}
		return out, nil
	}
}

func (e *evaluator) fill(out *value.Column, root closure, field *kettle.Field) (err error) {
	defer jdk.Recover(&err)
	for n := out.Len(); e.row < n; e.row++ {
		e.lists = e.lists[:0]
		switch v := root(e); {
		case v.kind == text && out.Type == value.String:
			out.Strings[e.row] = v.text
		case v.kind == number && out.Type == value.Number:
			out.Floats[e.row] = v.float()
		case v.kind == failure:
			return errors.New(v.text)
		case v.kind == list:
			return errors.New("the result is a list; use CSVTEXT")
		case v.kind == truth && out.Type != value.Boolean:
			return errors.New("the result is true or false, so the field must be a Boolean")
		default:
			out.Set(e.row, field.Take(e.result(v, out.Type)))
		}
	}
	return nil
}

// result is a value in the type that Kettle converts it from.
func (e *evaluator) result(v operand, to value.Type) value.Value {
	switch {
	case v.kind == missing:
		return value.Null
	case v.kind == text && to == value.Binary:
		return value.OfBytes([]byte(v.text))
	case v.kind == text:
		return value.OfString(v.text)
	case v.kind == truth:
		return value.OfBool(v.n != 0)
	case v.kind == date || v.form == serial && to.IsTime():
		return value.OfMillis(e.toDate(v).n)
	case v.form == fromNumber:
		return value.OfFloat(v.float())
	case v.form == fromInteger || to == value.Integer:
		if v = v.rounded(0, numberformat.Down); v.short() {
			return value.OfInt(v.n)
		}
	}
	return value.OfBig(v.big())
}

func (n *node) compile(layout *row.Layout) closure {
	switch {
	case n.field != "":
		return readField(layout, n.field)
	case n.function == nil:
		return func(*evaluator) operand { return n.constant }
	}
	args := make([]closure, len(n.args))
	for i, arg := range n.args {
		args[i] = arg.compile(layout)
	}
	if n.function.compile != nil {
		return n.function.compile(args)
	}
	return strict(n.function.do, args)
}

// strict gives the first argument that is null, a failure or of no use, and otherwise what do gives.
func strict(do func(*evaluator) operand, args []closure) closure {
	return func(e *evaluator) operand {
		base := len(e.stack)
		for _, arg := range args {
			v := arg(e)
			if v.bad() {
				e.stack = e.stack[:base]
				return v
			}
			e.stack = append(e.stack, v)
		}
		e.args, e.stack, e.faulty = e.stack[base:], e.stack[:base], false
		v := do(e)
		if e.faulty {
			return e.fault
		}
		return v
	}
}

// readField fails for a missing field only when it is read, so that a branch which is never taken does no harm.
func readField(layout *row.Layout, name string) closure {
	at, err := layout.Find(name)
	if err != nil {
		return func(*evaluator) operand { return failed("%v", err) }
	}
	t := layout.Fields[at].Type
	return func(e *evaluator) (v operand) {
		c := e.columns[at]
		if c.IsNull(e.row) {
			return v
		}
		switch t {
		case value.None:
		case value.Integer:
			v = whole(c.Ints[e.row])
			v.form = fromInteger
		case value.Number:
			v = ofFloat(c.Floats[e.row])
			v.form = fromNumber
		case value.BigNumber:
			v = ofDecimal(c.Decimals[e.row])
		case value.Boolean:
			v = ofTruth(c.Ints[e.row] != 0)
		case value.Date, value.Timestamp:
			v = ofDate(c.Ints[e.row], fromField)
		default:
			v = ofText(c.Strings[e.row])
		}
		return v
	}
}
