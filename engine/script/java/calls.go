package java

import (
	"slices"
	"strings"

	"spoon/engine/script/jdk"
)

func choose(at position, owner *jdk.Class, id string, methods []*jdk.Method, args []operand) (*jdk.Method, []operand) {
	m, spread := jdk.Choose(methods, len(args), func(i int, param *jdk.Class) int { return distance(args[i].class, param) })
	if m == nil {
		kinds := make([]string, len(args))
		for i, arg := range args {
			kinds[i] = arg.class.SimpleName()
		}
		at.fail("%s has no supported %s(%s)", owner.Name, id, strings.Join(kinds, ", "))
	}
	fitted := make([]operand, len(args))
	for i, arg := range args {
		fitted[i] = arg.as(m.ParamAt(i, spread))
	}
	if last := len(m.Params) - 1; spread {
		fitted = append(fitted[:last:last], gathered(m.Params[last], fitted[last:]))
	}
	return m, fitted
}

func onlyStatic(methods []*jdk.Method) []*jdk.Method {
	return slices.DeleteFunc(methods, func(m *jdk.Method) bool { return m.Instance })
}

func (c *compiler) call(n *call) operand {
	args := c.values(n.args)
	if n.x == nil {
		return c.unqualified(n, args)
	}
	if dotted(n.x) == "super" && c.class != nil && !c.static {
		return c.class.call(n, c.class.Class.Methods(n.id), func(f *frame) *instance { return f.this }, args)
	}
	if class := c.classNamed(n.x); class != nil {
		if own := c.byType[class]; own != nil {
			return own.call(n, own.named(n.id), nil, args)
		}
		return invoke(choose(n.position, class, n.id, onlyStatic(class.Methods(n.id)), args))
	}
	x := c.value(n.x)
	object := x.asObject()
	switch own := c.byType[x.class]; {
	case own != nil:
		return own.call(n, own.named(n.id), func(f *frame) *instance { return jdk.NotNull(object(f)).(*instance) }, args)
	case x.class.IsPrimitive():
		n.fail("a %s has no methods", x.class)
	case x.class.Elem != nil && n.id == "clone":
		return ofObject(x.class, func(f *frame) any { array := object(f); return jdk.CopyRange(array, 0, jdk.ArrayLen(array)) })
	}
	m, fitted := choose(n.position, x.class, n.id, x.class.Methods(n.id), args)
	switch {
	case !m.Instance:
		return invoke(m, fitted)
	case x.class.Unboxed != nil && strings.HasSuffix(n.id, "Value"):
		return x.as(m.Result)
	}
	return invoke(m, append([]operand{x}, fitted...))
}

func (c *compiler) unqualified(n *call, args []operand) operand {
	switch {
	case n.id == "super" && len(args) == 0:
		return operand{class: jdk.Void, effect: func(*frame) {}}
	case n.id == "this" && c.class != nil && !c.static:
		return c.class.call(n, c.class.constructors, func(f *frame) *instance { return f.this }, args)
	}
	for k, this := range c.enclosing {
		if methods := k.named(n.id); len(methods) > 0 {
			return k.call(n, methods, this, args)
		}
	}
	for _, owner := range c.staticImports(n.id) {
		if methods := onlyStatic(owner.Methods(n.id)); len(methods) > 0 {
			return invoke(choose(n.position, owner, n.id, methods, args))
		}
	}
	n.fail("the method %s is not supported", n.id)
	return operand{}
}

// invoke calls the library. The receiver, if any, is the first argument.
func invoke(m *jdk.Method, args []operand) operand {
	if direct := unboxed(m, args); direct.class != nil {
		return direct
	}
	values := objects(args)
	return ofObject(m.Result, func(f *frame) any {
		base := len(f.stack)
		for _, value := range values {
			v := value(f)
			f.stack = append(f.stack, v)
		}
		if m.Instance {
			jdk.NotNull(f.stack[base])
		}
		result := m.Call(f.env, f.stack[base:])
		f.stack = f.stack[:base]
		return result
	})
}

// unboxed calls the commonest functions of texts and numbers without boxing anything.
func unboxed(m *jdk.Method, args []operand) operand {
	if len(args) == 0 || len(args) > 3 {
		return operand{}
	}
	first, second, last := args[0], args[min(1, len(args)-1)], args[len(args)-1]
	s, t, u := first.asText(), second.asText(), last.asText()
	x, y, from, to := first.asReal(), second.asReal(), second.asWhole(), last.asWhole()
	switch do := m.Func.(type) {
	case func(string) string:
		return ofText(func(f *frame) string { return do(s(f)) })
	case func(string) int:
		return ofWhole(jdk.Int, func(f *frame) int64 { return int64(do(s(f))) })
	case func(string) bool:
		return ofTruth(func(f *frame) bool { return do(s(f)) })
	case func(string, string) bool:
		return ofTruth(func(f *frame) bool { return do(s(f), t(f)) })
	case func(string, string) int:
		return ofWhole(jdk.Int, func(f *frame) int64 { return int64(do(s(f), t(f))) })
	case func(string, int) string:
		return ofText(func(f *frame) string { return do(s(f), int(from(f))) })
	case func(string, int) jdk.Char:
		return ofWhole(jdk.Letter, func(f *frame) int64 { return int64(do(s(f), int(from(f)))) })
	case func(string, int, int) string:
		return ofText(func(f *frame) string { return do(s(f), int(from(f)), int(to(f))) })
	case func(string, string, string) string:
		return ofText(func(f *frame) string { return do(s(f), t(f), u(f)) })
	case func(float64) float64:
		return ofReal(jdk.Double, func(f *frame) float64 { return do(x(f)) })
	case func(float64, float64) float64:
		return ofReal(jdk.Double, func(f *frame) float64 { return do(x(f), y(f)) })
	case func(float64) int64:
		return ofWhole(jdk.Long, func(f *frame) int64 { return do(x(f)) })
	case func(string, jdk.Text) bool:
		if m.Name == "equals" && second.null != nil {
			return ofTruth(func(f *frame) bool { a := s(f); return !second.null(f) && a == t(f) })
		}
	}
	return operand{}
}

func (c *compiler) newObject(n *newObject) operand {
	args := c.values(n.args)
	var own *class
	if n.body != nil {
		own = c.anonymous(n.body)
	} else {
		class := c.resolve(n.class)
		if own = c.byType[class]; own == nil {
			return invoke(choose(n.position, class, "constructor", class.Constructors(), args))
		}
	}
	outer := func(*frame) *instance { return nil }
	for k, this := range c.enclosing {
		if k == own.outer && this != nil {
			outer = this
		} else if k == own.outer && !own.static {
			n.fail("static code cannot make a %s, which is not a static class", own.Class)
		}
	}
	m, fitted := choose(n.position, own.Class, "constructor", own.constructors, args)
	construct, values := m.Func.(*method), slots(fitted)
	return ofObject(own.Class, func(f *frame) any {
		made := &instance{class: own, thread: f.thread, outer: outer(f)}
		if own.sees != nil {
			made.captured = slices.Clone(f.slots)
		}
		made.initialize()
		construct.call(f, made, values)
		return made
	})
}

func slots(operands []operand) []func(*frame) slot {
	all := make([]func(*frame) slot, len(operands))
	for i, o := range operands {
		all[i] = o.asSlot()
	}
	return all
}
