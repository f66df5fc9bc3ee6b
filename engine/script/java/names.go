package java

import (
	"slices"
	"strings"
	"unicode"

	"spoon/engine/script/jdk"
)

// unit is the source of one class body or expression.
type unit struct {
	imports []importDecl
	classes map[string]*class // the script's own, by simple name
	byType  map[*jdk.Class]*class
	effects *bool // it names a class that can change something outside
}

// compiler compiles one method's body, or one expression.
type compiler struct {
	*unit
	class  *class // nil in an expression
	static bool
	result *jdk.Class
	locals []local
	slots  int
	jumps  []*jumpTarget
	fields func(id string) (operand, bool) // an expression's
}

type local struct {
	id    string
	class *jdk.Class
	at    int
}

// place is something that can be read and, unless write is nil, assigned.
type place struct {
	operand
	write func(v operand) func(*frame)
}

func slotPlace(class *jdk.Class, at func(*frame) *slot) place {
	return place{load(class, at), func(v operand) func(*frame) {
		content := v.asSlot()
		return func(f *frame) { s := content(f); *at(f) = s }
	}}
}

func (c *compiler) declare(id string, class *jdk.Class) place {
	at := c.slots
	c.locals, c.slots = append(c.locals, local{id, class, at}), at+1
	return slotPlace(class, func(f *frame) *slot { return &f.slots[at] })
}

func findLocal(locals []local, id string) (local, bool) {
	for _, l := range slices.Backward(locals) {
		if l.id == id {
			return l, true
		}
	}
	return local{}, false
}

// enclosing gives the class and those around it, each with the way to its instance, which is nil from static code.
func (c *compiler) enclosing(yield func(*class, func(*frame) *instance) bool) {
	var this func(*frame) *instance
	if !c.static {
		this = func(f *frame) *instance { return f.this }
	}
	for k := c.class; k != nil && yield(k, this); k = k.outer {
		if inner := this; inner == nil || k.static {
			this = nil
		} else {
			this = func(f *frame) *instance { return inner(f).outer }
		}
	}
}

func (c *compiler) variable(at position, id string) (place, bool) {
	if l, ok := findLocal(c.locals, id); ok {
		return slotPlace(l.class, func(f *frame) *slot { return &f.slots[l.at] }), true
	}
	for k, this := range c.enclosing {
		if p, ok := k.field(at, id, this); ok {
			return p, true
		}
		if l, ok := findLocal(k.sees, id); ok {
			return place{operand: load(l.class, func(f *frame) *slot { return &this(f).captured[l.at] })}, true
		}
	}
	if c.fields != nil {
		if field, ok := c.fields(id); ok {
			return place{operand: field}, true
		}
	}
	for _, owner := range c.staticImports(id) {
		if v := owner.Constant(id); v != nil {
			return place{operand: constant(v)}, true
		}
	}
	return place{}, false
}

func (u *unit) staticImports(id string) (owners []*jdk.Class) {
	for _, imported := range u.imports {
		at := strings.LastIndexByte(imported.path, '.')
		if member := imported.path[at+1:]; imported.static && at > 0 && (member == id || member == "*") {
			owners = append(owners, u.resolve(typeName{imported.position, imported.path[:at], 0}))
		}
	}
	return owners
}

// find gives the class that a name stands for, or nil.
func (u *unit) find(at position, path string) *jdk.Class {
	first, _, _ := strings.Cut(path, ".")
	if own := u.classes[path[strings.LastIndexByte(path, '.')+1:]]; own != nil && u.classes[first] != nil {
		return own.Class
	}
	candidates := []string{"java.lang." + path, path}
	for _, imported := range u.imports {
		if pkg, ok := strings.CutSuffix(imported.path, "."+first); ok && !imported.static {
			if jdk.Lookup(imported.path) == nil {
				at.fail("the Java class %s is not supported", imported.path)
			}
			candidates = []string{pkg + "." + path}
			break
		} else if pkg, ok := strings.CutSuffix(imported.path, "*"); ok {
			candidates = append(candidates, pkg+path)
		}
	}
	for _, candidate := range candidates {
		if class := jdk.Lookup(candidate); class != nil {
			*u.effects = *u.effects || class.Effects
			return class
		}
	}
	return nil
}

func (u *unit) resolve(t typeName) *jdk.Class {
	if t.name == "void" || t.name == "" {
		return jdk.Void
	}
	class := u.find(t.position, t.name)
	if class == nil {
		unsupportedClass(t.position, t.name)
	}
	for range t.dims {
		class = class.Array()
	}
	return class
}

func unsupportedClass(at position, path string) {
	for _, full := range jdk.Names() {
		if strings.HasSuffix(full, "."+path) {
			at.fail("%s is not known; import it, or write %s", path, full)
		}
	}
	at.fail("the Java class %s is not supported", path)
}

func isCapital(word string) bool { return word != "" && unicode.IsUpper([]rune(word)[0]) }

// classNamed gives the class that an expression such as java.lang.Math names, or nil when it is a value.
func (c *compiler) classNamed(n node) *jdk.Class {
	path := dotted(n)
	words := strings.Split(path, ".")
	if path == "" || words[0] == "this" || words[0] == "super" {
		return nil
	}
	if _, ok := c.variable(n.pos(), words[0]); ok {
		return nil
	}
	class := c.find(n.pos(), path)
	if at := slices.IndexFunc(words, isCapital); class == nil && at > 0 && at == len(words)-1 {
		unsupportedClass(n.pos(), path)
	}
	return class
}

func (c *compiler) place(n node) place {
	switch n := n.(type) {
	case *name:
		if p, ok := c.variable(n.position, n.id); ok {
			return p
		}
		if n.id == "this" && c.class != nil && !c.static {
			return place{operand: ofObject(c.class.Class, func(f *frame) any { return f.this })}
		}
		n.fail("%s is not known", n.id)
	case *selector:
		return c.member(n)
	case *index:
		array, at := c.value(n.x), c.assignable(n.at, jdk.Int).asWhole()
		if array.class.Elem == nil {
			n.fail("a %s is not an array", array.class)
		}
		items := array.asObject()
		item := ofObject(array.class.Elem, func(f *frame) any { return jdk.ArrayGet(items(f), int(at(f))) })
		return place{item, func(v operand) func(*frame) {
			object := v.asObject()
			return func(f *frame) { jdk.ArraySet(items(f), int(at(f)), object(f)) }
		}}
	}
	n.pos().fail("only a variable can be assigned")
	return place{}
}

func (c *compiler) member(n *selector) place {
	var x operand
	var object func(*frame) any
	var this func(*frame) *instance
	class := c.classNamed(n.x)
	if class == nil {
		x = c.value(n.x)
		class, object = x.class, x.asObject()
		this = func(f *frame) *instance { return jdk.NotNull(object(f)).(*instance) }
	}
	if own := c.byType[class]; own != nil {
		if p, ok := own.field(n.position, n.id, this); ok {
			return p
		}
	} else if getter := class.Field(n.id); getter != nil && x.class != nil {
		return place{operand: invoke(getter, []operand{x})}
	}
	if v := class.Constant(n.id); v != nil {
		return place{operand: constant(v)}
	}
	if class.Elem == nil || n.id != "length" {
		n.fail("%s.%s is not supported", class.Name, n.id)
	}
	return place{operand: ofWhole(jdk.Int, func(f *frame) int64 { return int64(jdk.ArrayLen(object(f))) })}
}
