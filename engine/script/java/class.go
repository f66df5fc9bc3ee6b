package java

import (
	"slices"

	"spoon/engine/script/jdk"
)

// class is one that a script declares. None extends another, so every call of its methods is direct.
type class struct {
	*jdk.Class
	*unit
	decl   *classDecl
	outer  *class
	static bool
	sees   []local // the variables around an anonymous class

	fields       map[string]field
	methods      []*jdk.Method // whose Func is a *method
	constructors []*jdk.Method
	size         int
	setUp        []*method // the initialisers of an instance, in order

	statics     []slot
	setUpStatic []*method
}

type field struct {
	class  *jdk.Class
	at     int
	static bool
}

type method struct {
	decl  *methodDecl
	body  statement
	slots int
}

// instance is an object of a script's class.
type instance struct {
	class    *class
	thread   *thread
	outer    *instance
	base     any // the library's object that the main class extends
	slots    []slot
	captured []slot
}

const maxCalls = 2000

func (m *method) call(caller *frame, this *instance, args []func(*frame) slot) slot {
	f := &frame{thread: caller.thread, this: this, slots: make([]slot, m.slots)}
	for i, arg := range args {
		f.slots[i] = arg(caller)
	}
	if f.depth++; f.depth > maxCalls {
		jdk.Throw("StackOverflowError", "methods call each other more than %d deep", maxCalls)
	}
	line := f.line
	f.checkStop()
	m.body(f)
	f.depth, f.line = f.depth-1, line
	return f.result
}

func (o *instance) JavaClass() *jdk.Class { return o.class.Class }

func (o *instance) initialize() {
	o.slots = make([]slot, o.class.size)
	for _, m := range o.class.setUp {
		m.call(&frame{thread: o.thread}, o, nil)
	}
}

// Invoke lets the library call a method, such as compare.
func (o *instance) Invoke(id string, args ...any) (any, bool) {
	m, _ := jdk.Choose(o.class.own(id), len(args), func(i int, param *jdk.Class) int { return distance(jdk.ClassOf(args[i]), param) })
	if m == nil {
		return nil, false
	}
	given := make([]operand, len(args))
	for i, arg := range args {
		given[i] = ofObject(m.Params[i], func(*frame) any { return arg })
	}
	return callOwn(m, func(*frame) *instance { return o }, given).asObject()(&frame{thread: o.thread}), true
}

func (k *class) own(id string) []*jdk.Method {
	return slices.DeleteFunc(slices.Clone(k.methods), func(m *jdk.Method) bool { return m.Name != id })
}

// named gives the class's own methods of a name, and then those that it inherits.
func (k *class) named(id string) []*jdk.Method { return append(k.own(id), k.Methods(id)...) }

func callOwn(m *jdk.Method, this func(*frame) *instance, args []operand) operand {
	code, values := m.Func.(*method), slots(args)
	if m.Result == jdk.Void {
		return operand{class: jdk.Void, effect: func(f *frame) { code.call(f, this(f), values) }}
	}
	// The result is read straight after the call, so one place in the thread serves every call.
	return load(m.Result, func(f *frame) *slot {
		result := code.call(f, this(f), values)
		f.returned = result
		return &f.returned
	})
}

// receiver is the instance as the library sees it.
func (k *class) receiver(of *jdk.Class, this func(*frame) *instance) operand {
	return ofObject(of, func(f *frame) any {
		o := this(f)
		if o.base != nil && of != jdk.Object {
			return o.base
		}
		return o
	})
}

func (k *class) call(n *call, methods []*jdk.Method, this func(*frame) *instance, args []operand) operand {
	m, fitted := choose(n.position, k.Class, n.id, methods, args)
	_, own := m.Func.(*method)
	switch {
	case m.Instance && this == nil:
		n.fail("static code cannot call %s, which is not static", n.id)
	case own && !m.Instance:
		return callOwn(m, func(*frame) *instance { return nil }, fitted)
	case own:
		return callOwn(m, this, fitted)
	case m.Instance:
		fitted = append([]operand{k.receiver(m.Class, this)}, fitted...)
	}
	return invoke(m, fitted)
}

func (k *class) field(at position, id string, this func(*frame) *instance) (place, bool) {
	own, ok := k.fields[id]
	inherited := k.Field(id)
	switch {
	case !ok && inherited == nil:
		return place{}, false
	case own.static:
		return slotPlace(own.class, func(*frame) *slot { return &k.statics[own.at] }), true
	case this == nil:
		at.fail("static code cannot use %s, which is not static", id)
	case !ok:
		return place{operand: invoke(inherited, []operand{k.receiver(inherited.Class, this)})}, true
	}
	return slotPlace(own.class, func(f *frame) *slot { return &this(f).slots[own.at] }), true
}

// newClass makes a class and those inside it known by name.
func (u *unit) newClass(decl *classDecl, outer *class) []*class {
	k := &class{Class: &jdk.Class{Name: decl.id}, unit: u, decl: decl, outer: outer, static: decl.static, fields: map[string]field{}}
	u.byType[k.Class] = k
	all := []*class{k}
	for _, member := range decl.members {
		if inner, ok := member.(*classDecl); ok {
			nested := u.newClass(inner, k)
			u.classes[inner.id], all = nested[0], append(all, nested...)
		}
	}
	return all
}

// declareMembers works out the types of the fields and methods.
func (k *class) declareMembers() {
	for _, t := range k.decl.supers {
		super := k.resolve(t)
		if !jdk.IsInterface(super) {
			t.fail("extending or implementing %s is not supported", super.Name)
		}
		k.Supers = append(k.Supers, super)
	}
	for _, member := range k.decl.members {
		switch member := member.(type) {
		case *variables:
			for _, v := range member.list {
				k.declareField(v)
			}
		case *methodDecl:
			k.declareMethod(member)
		}
	}
	if k.constructors == nil {
		k.declareMethod(&methodDecl{position: k.decl.position, id: k.Name, body: &block{}})
	}
}

func (k *class) declareField(v *variable) {
	if v.static {
		k.fields[v.id], k.statics = field{k.resolve(v.class), len(k.statics), true}, append(k.statics, slot{})
	} else {
		k.fields[v.id] = field{k.resolve(v.class), k.size, false}
		k.size++
	}
	if v.init != nil {
		assign := &assignment{position: v.position, to: &name{v.position, v.id}, from: v.init}
		k.declareMethod(&methodDecl{position: v.position, static: v.static, body: &block{v.position, []node{assign}}})
	}
}

func (k *class) declareMethod(decl *methodDecl) {
	code := &method{decl: decl}
	m := &jdk.Method{Name: decl.id, Class: k.Class, Result: k.resolve(decl.result), Instance: !decl.static, Variadic: decl.spread, Func: code}
	for _, param := range decl.params {
		m.Params = append(m.Params, k.resolve(param.class))
	}
	switch {
	case decl.id == "" && decl.static:
		k.setUpStatic = append(k.setUpStatic, code)
	case decl.id == "":
		k.setUp = append(k.setUp, code)
	case decl.result.name != "":
		k.methods = append(k.methods, m)
	case decl.id == k.Name:
		k.constructors = append(k.constructors, m)
	default:
		decl.fail("the method %s has no result type", decl.id)
	}
}

func (k *class) compileMethods(fields func(string) (operand, bool)) {
	all := slices.Concat(k.setUpStatic, k.setUp)
	for _, m := range slices.Concat(k.constructors, k.methods) {
		all = append(all, m.Func.(*method))
	}
	for _, m := range all {
		c := &compiler{unit: k.unit, class: k, static: m.decl.static, result: k.resolve(m.decl.result), fields: fields}
		for _, param := range m.decl.params {
			c.declare(param.id, k.resolve(param.class))
		}
		m.body = c.statement(m.decl.body, "")
		m.slots = c.slots
	}
}

func (c *compiler) anonymous(decl *classDecl) *class {
	all := c.newClass(decl, c.class)
	k := all[0]
	k.static, k.sees = c.static, slices.Clone(c.locals)
	for _, each := range all {
		each.declareMembers()
	}
	for _, each := range all {
		each.compileMethods(c.fields)
	}
	return k
}
