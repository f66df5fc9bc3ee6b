package java

import (
	"strconv"

	"spoon/engine/script/jdk"
)

func (c *compiler) expression(n node) operand {
	switch n := n.(type) {
	case *literal:
		return constant(n.value)
	case *call:
		return c.call(n)
	case *unary:
		return c.unary(n)
	case *binary:
		return operate(n.position, n.op, c.expression(n.x), c.expression(n.y))
	case *assignment:
		return c.assignment(n)
	case *conditional:
		return c.conditional(n)
	case *cast:
		return explicitly(n.position, c.value(n.x), c.resolve(n.to))
	case *instanceOf:
		object, class := c.value(n.x).asObject(), c.resolve(n.of)
		return ofTruth(func(f *frame) bool { v := object(f); return v != nil && jdk.ClassOf(v).Is(class) })
	case *newObject:
		return c.newObject(n)
	case *newArray:
		return c.newArray(n)
	}
	return c.place(n).operand
}

func (c *compiler) value(n node) operand {
	x := c.expression(n)
	if x.class == jdk.Void {
		n.pos().fail("the method gives no value")
	}
	return x
}

func (c *compiler) values(nodes []node) []operand {
	all := make([]operand, len(nodes))
	for i, n := range nodes {
		all[i] = c.value(n)
	}
	return all
}

func (c *compiler) test(n node) func(*frame) bool { return c.assignable(n, jdk.Boolean).asTruth() }

// assignable compiles a value for a variable of a type.
func (c *compiler) assignable(n node, to *jdk.Class) operand {
	if items, ok := n.(*arrayItems); ok {
		return c.arrayOf(items, to)
	}
	x := c.value(n)
	narrowed := x.class == jdk.Int && isWhole(to) && rank(to) < rank(jdk.Int) && isConstant(n)
	if distance(x.class, to) < 0 && !narrowed {
		n.pos().fail("a %s cannot be used as a %s", x.class, to)
	}
	return x.as(to)
}

func isConstant(n node) bool {
	switch n := n.(type) {
	case *unary:
		return isConstant(n.x)
	case *binary:
		return isConstant(n.x) && isConstant(n.y)
	}
	_, ok := n.(*literal)
	return ok
}

func explicitly(at position, x operand, to *jdk.Class) operand {
	numbers := to.IsPrimitive() && isNumeric(to) && isNumeric(x.class)
	if !numbers && distance(x.class, to) < 0 && !to.Boxed().Is(x.class) {
		at.fail("a %s cannot be cast to a %s", x.class, to)
	}
	return x.as(to)
}

// kept evaluates x once into a hidden variable. It gives what does so, and the variable's name.
func (c *compiler) kept(at position, x operand) (func(*frame), node) {
	id := strconv.Itoa(c.slots)
	return c.declare(id, x.class).write(x), &name{at, id}
}

func sequence(steps ...func(*frame)) func(*frame) {
	if len(steps) == 1 {
		return steps[0]
	}
	return func(f *frame) {
		for _, step := range steps {
			step(f)
		}
	}
}

func (c *compiler) assignment(n *assignment) operand {
	// The target is read again for the result, so what finds it must run only once.
	var steps []func(*frame)
	once := func(part node) node {
		if _, isLiteral := part.(*literal); isLiteral || dotted(part) != "" {
			return part
		}
		keep, kept := c.kept(n.position, c.value(part))
		steps = append(steps, keep)
		return kept
	}
	to := n.to
	switch target := to.(type) {
	case *index:
		to = &index{n.position, once(target.x), once(target.at)}
	case *selector:
		to = &selector{n.position, once(target.x), target.id}
	}
	p := c.place(to)
	if p.write == nil {
		n.fail("%s cannot be assigned", dotted(n.to))
	}
	if n.op == "" {
		return p.after(sequence(append(steps, p.write(c.assignable(n.from, p.class)))...))
	}
	combined := operate(n.position, n.op, p.operand, c.value(n.from))
	if isNumeric(p.class) && isNumeric(combined.class) {
		combined = combined.as(p.class.Primitive())
	}
	write := p.write(explicitly(n.position, combined, p.class))
	whole := p.after(sequence(append(steps[:len(steps):len(steps)], write)...))
	if !n.givesOld {
		return whole
	}
	keep, old := c.kept(n.position, p.operand)
	result := c.value(old).after(sequence(append(steps, keep, write)...))
	result.effect = whole.effect
	return result
}

func (c *compiler) newArray(n *newArray) operand {
	class := c.resolve(n.class)
	if n.items != nil {
		return c.arrayOf(n.items, class)
	}
	var sizes []func(*frame) int64
	for _, size := range n.sizes {
		sizes = append(sizes, c.assignable(size, jdk.Int).asWhole())
	}
	return ofObject(class, func(f *frame) any {
		lengths, total := make([]int, len(sizes)), 1
		for i, size := range sizes {
			lengths[i] = jdk.CheckSize(int(size(f)))
			total = jdk.CheckSize(total * lengths[i])
		}
		return filled(class, lengths)
	})
}

func filled(class *jdk.Class, lengths []int) any {
	array := jdk.NewArray(class.Elem, lengths[0])
	for i := 0; len(lengths) > 1 && i < lengths[0]; i++ {
		jdk.ArraySet(array, i, filled(class.Elem, lengths[1:]))
	}
	return array
}

func (c *compiler) arrayOf(n *arrayItems, class *jdk.Class) operand {
	if class.Elem == nil {
		n.fail("{ } makes an array, not a %s", class)
	}
	items := make([]operand, len(n.items))
	for i, item := range n.items {
		items[i] = c.assignable(item, class.Elem)
	}
	return gathered(class, items)
}

func objects(operands []operand) []func(*frame) any {
	all := make([]func(*frame) any, len(operands))
	for i, o := range operands {
		all[i] = o.asObject()
	}
	return all
}

func gathered(class *jdk.Class, operands []operand) operand {
	items := objects(operands)
	return ofObject(class, func(f *frame) any {
		values := make([]any, len(items))
		for i, item := range items {
			values[i] = item(f)
		}
		return jdk.ArrayOf(class.Elem, values)
	})
}
