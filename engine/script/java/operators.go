package java

import (
	"math"

	"spoon/engine/script/jdk"
)

func (c *compiler) unary(n *unary) operand {
	x := c.expression(n.x)
	switch {
	case n.op == "!" && isBoolean(x.class):
		truth := x.asTruth()
		return ofTruth(func(f *frame) bool { return !truth(f) })
	case n.op == "~" && isWhole(x.class):
		return operate(n.position, "^", x, constant(-1))
	case n.op == "-" && isNumeric(x.class):
		return operate(n.position, "*", x, constant(-1))
	case n.op == "+" && isNumeric(x.class):
		return x.as(promoted(x.class, jdk.Int))
	}
	n.fail("%s cannot be applied to a %s", n.op, x.class)
	return x
}

func operate(at position, op string, x, y operand) operand {
	var result operand
	switch {
	case x.class == jdk.Void || y.class == jdk.Void:
	case op == "+" && (x.class == jdk.String || y.class == jdk.String):
		a, b := x.shown(), y.shown()
		return ofText(func(f *frame) string { return jdk.Concat(a(f), b(f)) })
	case (op == "==" || op == "!=") && !x.class.IsPrimitive() && !y.class.IsPrimitive():
		return identity(op == "==", x, y)
	case isBoolean(x.class) && isBoolean(y.class):
		result = logic(op, x.asTruth(), y.asTruth())
	case isWhole(x.class) && isWhole(y.class):
		result = wholeOperation(op, x, y)
	case isNumeric(x.class) && isNumeric(y.class):
		result = realOperation(op, promoted(x.class, y.class), x, y)
	}
	if result.class == nil {
		at.fail("%s cannot be applied to a %s and a %s", op, x.class, y.class)
	}
	return result
}

func identity(same bool, x, y operand) operand {
	if x.class == jdk.Null {
		x, y = y, x
	}
	if y.class == jdk.Null && x.null != nil {
		return ofTruth(func(f *frame) bool { return x.null(f) == same })
	}
	a, b := x.asObject(), y.asObject()
	return ofTruth(func(f *frame) bool { return jdk.Same(a(f), b(f)) == same })
}

func logic(op string, a, b func(*frame) bool) operand {
	switch op {
	case "&&":
		return ofTruth(func(f *frame) bool { return a(f) && b(f) })
	case "||":
		return ofTruth(func(f *frame) bool { return a(f) || b(f) })
	case "&":
		return ofTruth(func(f *frame) bool { x, y := a(f), b(f); return x && y })
	case "|":
		return ofTruth(func(f *frame) bool { x, y := a(f), b(f); return x || y })
	case "==":
		return ofTruth(func(f *frame) bool { return a(f) == b(f) })
	case "!=", "^":
		return ofTruth(func(f *frame) bool { return a(f) != b(f) })
	}
	return operand{}
}

func comparison[T int64 | float64](op string, a, b func(*frame) T) operand {
	switch op {
	case "==":
		return ofTruth(func(f *frame) bool { return a(f) == b(f) })
	case "!=":
		return ofTruth(func(f *frame) bool { return a(f) != b(f) })
	case "<":
		return ofTruth(func(f *frame) bool { return a(f) < b(f) })
	case "<=":
		return ofTruth(func(f *frame) bool { return a(f) <= b(f) })
	case ">":
		return ofTruth(func(f *frame) bool { return a(f) > b(f) })
	case ">=":
		return ofTruth(func(f *frame) bool { return a(f) >= b(f) })
	}
	return operand{}
}

func arithmetic[T int64 | float64](op string, a, b func(*frame) T) func(*frame) T {
	switch op {
	case "+":
		return func(f *frame) T { return a(f) + b(f) }
	case "-":
		return func(f *frame) T { return a(f) - b(f) }
	case "*":
		return func(f *frame) T { return a(f) * b(f) }
	case "/":
		return func(f *frame) T { return a(f) / b(f) }
	}
	return nil
}

func realOperation(op string, class *jdk.Class, x, y operand) operand {
	a, b := x.as(class).asReal(), y.as(class).asReal()
	if op == "%" {
		return ofReal(class, func(f *frame) float64 { return math.Mod(a(f), b(f)) })
	}
	if do := arithmetic(op, a, b); do != nil {
		return ofReal(class, do)
	}
	return comparison(op, a, b)
}

func wholeOperation(op string, x, y operand) operand {
	class, a, b := promoted(x.class, y.class), x.asWhole(), y.asWhole()
	do := arithmetic(op, a, b)
	switch op {
	case "%":
		do = func(f *frame) int64 { return a(f) % b(f) }
	case "&":
		do = func(f *frame) int64 { return a(f) & b(f) }
	case "|":
		do = func(f *frame) int64 { return a(f) | b(f) }
	case "^":
		do = func(f *frame) int64 { return a(f) ^ b(f) }
	case "<<", ">>", ">>>":
		class = promoted(x.class, jdk.Int)
		do = shift(op, class, a, b)
	}
	switch {
	case do == nil:
		return comparison(op, a, b)
	case class == jdk.Int:
		return ofWhole(class, func(f *frame) int64 { return int64(int32(do(f))) })
	}
	return ofWhole(class, do)
}

func shift(op string, class *jdk.Class, a, b func(*frame) int64) func(*frame) int64 {
	places, bits := int64(63), uint64(math.MaxUint64)
	if class == jdk.Int {
		places, bits = 31, math.MaxUint32
	}
	switch op {
	case "<<":
		return func(f *frame) int64 { return a(f) << (b(f) & places) }
	case ">>":
		return func(f *frame) int64 { return a(f) >> (b(f) & places) }
	}
	return func(f *frame) int64 { return int64(uint64(a(f)) & bits >> (b(f) & places)) }
}

// common is the type of a conditional whose branches have these types.
func common(a, b *jdk.Class) *jdk.Class {
	switch {
	case a == b:
		return a
	case a.Primitive() == b.Primitive():
		return a.Primitive()
	case isNumeric(a) && isNumeric(b):
		return promoted(a, b)
	case a.Boxed().Is(b.Boxed()):
		return b.Boxed()
	case b.Boxed().Is(a.Boxed()):
		return a.Boxed()
	}
	for _, super := range a.Boxed().Supers {
		if b.Boxed().Is(super) {
			return super
		}
	}
	return jdk.Object
}

func (c *compiler) conditional(n *conditional) operand {
	test, yes, no := c.test(n.test), c.value(n.yes), c.value(n.no)
	class := common(yes.class, no.class)
	yes, no = yes.as(class), no.as(class)
	chosen := operand{
		class: class, whole: either(test, yes.whole, no.whole), real: either(test, yes.real, no.real),
		truth: either(test, yes.truth, no.truth), text: either(test, yes.text, no.text),
	}
	if !class.IsPrimitive() {
		chosen.object = either(test, yes.asObject(), no.asObject())
	}
	return chosen
}

func either[T any](test func(*frame) bool, yes, no func(*frame) T) func(*frame) T {
	if yes == nil || no == nil {
		return nil
	}
	return func(f *frame) T {
		if test(f) {
			return yes(f)
		}
		return no(f)
	}
}
