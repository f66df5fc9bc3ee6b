package java

import (
	"slices"

	"spoon/engine/script/jdk"
)

// exit is where a statement jumps to. Nil goes on with the next statement.
type exit *struct{ _ byte }

func newExit() exit { return &struct{ _ byte }{} }

var returned = newExit()

type statement func(*frame) exit

// jumpTarget is a loop, a switch or a labelled statement.
type jumpTarget struct {
	label       string
	leave, next exit // next is nil unless it is a loop
	plain       bool // only a break with its label leaves it
}

func (t *thread) checkStop() {
	if err := t.env.Ctx.Err(); err != nil {
		panic(jdk.Halt{Err: err})
	}
}

func (c *compiler) scoped(n node) statement {
	defer func(n int) { c.locals = c.locals[:n] }(len(c.locals))
	return c.statement(n, "")
}

func (c *compiler) statements(nodes []node) []statement {
	defer func(n int) { c.locals = c.locals[:n] }(len(c.locals))
	list := make([]statement, len(nodes))
	for i, n := range nodes {
		list[i] = c.statement(n, "")
	}
	return list
}

func run(list []statement, f *frame) exit {
	for _, s := range list {
		if e := s(f); e != nil {
			return e
		}
	}
	return nil
}

func simple(at position, do func(*frame)) statement {
	return func(f *frame) exit { f.line = at; do(f); return nil }
}

func (c *compiler) statement(n node, label string) statement {
	switch n := n.(type) {
	case *block:
		list := c.statements(n.list)
		return func(f *frame) exit { return run(list, f) }
	case *variables:
		return c.variables(n)
	case *ifStatement:
		test, yes, no := c.test(n.test), c.scoped(n.yes), c.scoped(n.no)
		return func(f *frame) exit {
			if f.line = n.position; test(f) {
				return yes(f)
			}
			return no(f)
		}
	case *loop:
		return c.breakable(&jumpTarget{label: label, next: newExit()}, func(next exit) statement { return c.loop(n, next) })
	case *forEach:
		return c.breakable(&jumpTarget{label: label, next: newExit()}, func(next exit) statement { return c.forEach(n, next) })
	case *switchStatement:
		return c.breakable(&jumpTarget{}, func(exit) statement { return c.switchStatement(n) })
	case *labeled:
		return c.breakable(&jumpTarget{label: n.label, plain: true}, func(exit) statement { return c.statement(n.body, n.label) })
	case *jump:
		return c.jump(n)
	case *try:
		return c.try(n)
	}
	return simple(n.pos(), c.expression(n).asEffect())
}

func (c *compiler) variables(n *variables) statement {
	var steps []func(*frame)
	for _, v := range n.list {
		class := c.resolve(v.class)
		if p := c.declare(v.id, class); v.init != nil {
			steps = append(steps, p.write(c.assignable(v.init, class)))
		}
	}
	return simple(n.position, sequence(steps...))
}

func (c *compiler) breakable(target *jumpTarget, compile func(next exit) statement) statement {
	target.leave, c.jumps = newExit(), append(c.jumps, target)
	locals := len(c.locals)
	body := compile(target.next)
	c.jumps, c.locals = c.jumps[:len(c.jumps)-1], c.locals[:locals]
	return func(f *frame) exit {
		if e := body(f); e != target.leave {
			return e
		}
		return nil
	}
}

func (c *compiler) loop(n *loop, next exit) statement {
	var start []statement
	if n.init != nil {
		start = append(start, c.statement(n.init, ""))
	}
	test, update, body := c.test(n.test), c.statements(n.update), c.scoped(n.body)
	return func(f *frame) exit {
		run(start, f)
		for first := n.bodyFirst; first || test(f); first = false {
			f.checkStop()
			if e := body(f); e != nil && e != next {
				return e
			}
			run(update, f)
		}
		return nil
	}
}

func (c *compiler) forEach(n *forEach, next exit) statement {
	of, elem := c.value(n.of), jdk.Object
	if of.class.Elem != nil {
		elem = of.class.Elem
	} else if distance(of.class, jdk.Lookup("java.util.Collection")) < 0 {
		n.fail("a for loop cannot walk a %s", of.class)
	}
	class, all := c.resolve(n.item.class), of.asObject()
	item := explicitly(n.position, ofObject(elem, func(f *frame) any { return f.result.object }), class)
	assign, body := c.declare(n.item.id, class).write(item), c.scoped(n.body)
	return func(f *frame) exit {
		f.line = n.position
		for _, v := range jdk.ItemsOf(all(f)) {
			f.checkStop()
			held := f.result
			f.result.object = v
			assign(f)
			f.result = held
			if e := body(f); e != nil && e != next {
				return e
			}
		}
		return nil
	}
}

func (c *compiler) switchStatement(n *switchStatement) statement {
	on := c.value(n.on)
	if isWhole(on.class) {
		on = on.as(on.class.Primitive())
	}
	keep, kept := c.kept(n.position, on)
	var tests []func(*frame) bool
	var starts []int
	otherwise := len(n.list)
	for _, branch := range n.cases {
		if branch.value == nil {
			otherwise = branch.at
			continue
		}
		var value operand
		if v := on.class.Constant(dotted(branch.value)); v != nil && !on.class.IsPrimitive() {
			value = constant(v)
		} else {
			value = c.value(branch.value)
		}
		tests, starts = append(tests, operate(n.position, "==", c.value(kept), value).truth), append(starts, branch.at)
	}
	list := c.statements(n.list)
	return func(f *frame) exit {
		f.line = n.position
		keep(f)
		if at := slices.IndexFunc(tests, func(test func(*frame) bool) bool { return test(f) }); at >= 0 {
			return run(list[starts[at]:], f)
		}
		return run(list[otherwise:], f)
	}
}

func throwable() *jdk.Class { return jdk.Lookup("java.lang.Throwable") }

func (c *compiler) jump(n *jump) statement {
	switch {
	case n.word == "throw":
		thrown := c.assignable(n.x, throwable()).asObject()
		return simple(n.position, func(f *frame) { panic(jdk.NotNull(thrown(f))) })
	case n.word == "return" && (n.x == nil) != (c.result == jdk.Void):
		n.fail("return must give a %s", c.result)
	case n.word == "return" && n.x == nil:
		return func(*frame) exit { return returned }
	case n.word == "return":
		result := c.assignable(n.x, c.result).asSlot()
		return func(f *frame) exit { f.line = n.position; f.result = result(f); return returned }
	}
	for _, target := range slices.Backward(c.jumps) {
		to := target.leave
		if n.word == "continue" {
			to = target.next
		}
		if to != nil && (n.label == "" && !target.plain || n.label != "" && n.label == target.label) {
			return func(*frame) exit { return to }
		}
	}
	n.fail("%s is not inside what it would leave", n.word)
	return nil
}

// attempt runs a statement, and catches its exception.
func attempt(s statement, f *frame) (e exit, thrown *jdk.Throwable) {
	stack, depth := len(f.stack), f.depth
	defer func() {
		if cause := recover(); cause != nil {
			thrown, f.stack, f.depth = jdk.Caught(cause), f.stack[:stack], depth
		}
	}()
	return s(f), nil
}

type handler struct {
	classes []*jdk.Class
	slot    int
	body    statement
}

func (c *compiler) handler(n catch) handler {
	h := handler{slot: c.slots}
	class := jdk.Null
	for _, t := range n.classes {
		caught := c.resolve(t)
		if !caught.Is(throwable()) {
			t.fail("a %s is not an exception", caught)
		}
		if h.classes = append(h.classes, caught); class == jdk.Null {
			class = caught
		} else {
			class = throwable()
		}
	}
	c.declare(n.id, class)
	h.body = c.scoped(n.body)
	c.locals = c.locals[:len(c.locals)-1]
	return h
}

func (c *compiler) try(n *try) statement {
	body := c.scoped(n.body)
	var handlers []handler
	for _, catch := range n.catches {
		handlers = append(handlers, c.handler(catch))
	}
	guarded := func(f *frame) exit {
		e, thrown := attempt(body, f)
		if thrown == nil {
			return e
		}
		for _, h := range handlers {
			if slices.ContainsFunc(h.classes, thrown.Class.Is) {
				f.slots[h.slot].object = thrown
				return h.body(f)
			}
		}
		panic(thrown)
	}
	if n.finally == nil {
		return guarded
	}
	finally := c.scoped(n.finally)
	return func(f *frame) exit {
		e, thrown := attempt(guarded, f)
		line := f.line
		if overriding := finally(f); overriding != nil {
			return overriding
		}
		if f.line = line; thrown != nil {
			panic(thrown)
		}
		return e
	}
}
