package java

import (
	"slices"
	"strings"
)

var modifiers = strings.Fields("public private protected static final abstract transient volatile synchronized")

func (p *parser) modifiers() (static, final bool) {
	for {
		switch t := p.peek(0); {
		case slices.Contains(modifiers, t.text) && p.peek(1).text != "(":
			p.at++
			static, final = static || t.text == "static", final || t.text == "final"
		case p.accept("@"):
			if p.typeName(); p.accept("(") {
				separated(p, ")", p.initializer)
			}
		default:
			return static, final
		}
	}
}

func (p *parser) imports() (all []importDecl) {
	for at := p.here(); p.is("import") || p.is(";"); at = p.here() {
		if p.accept(";") {
			continue
		}
		p.at++
		decl := importDecl{position: at, static: p.accept("static")}
		if decl.path = p.typeName().name; p.accept(".") {
			p.expect("*")
			decl.path += ".*"
		}
		p.expect(";")
		all = append(all, decl)
	}
	return all
}

// members reads up to and including the closer, which is blank for the end of the source.
func (p *parser) members(closer string) (all []node) {
	defer p.restore(p.depth)
	for p.deeper(); !p.accept(closer); {
		if !p.accept(";") {
			all = append(all, p.member())
		}
	}
	return all
}

func (p *parser) member() node {
	static, final := p.modifiers()
	at := p.here()
	switch {
	case p.is("interface") || p.is("enum"):
		at.fail("declaring an %s is not supported", p.peek(0).text)
	case p.is("{"):
		return &methodDecl{position: at, body: p.block(), static: static}
	case p.accept("class"):
		decl := &classDecl{position: at, id: p.typeName().name, static: static}
		for p.accept("extends") || p.accept("implements") || p.accept(",") {
			decl.supers = append(decl.supers, p.typeName())
		}
		p.expect("{")
		decl.members = p.members("}")
		return decl
	}
	class := p.typeName()
	switch {
	case p.is("("):
		return p.method(&methodDecl{position: at, id: class.name})
	case p.peek(1).text == "(":
		return p.method(&methodDecl{position: at, result: class, id: p.identifier(), static: static})
	}
	fields := p.variables(class, static, final)
	p.expect(";")
	return fields
}

func (p *parser) method(m *methodDecl) node {
	p.expect("(")
	m.params = separated(p, ")", func() *variable {
		p.modifiers()
		class := p.typeName()
		if m.spread = p.accept("..."); m.spread {
			class.dims++
		}
		return p.variable(class)
	})
	for p.accept("throws") || p.accept(",") {
		p.typeName()
	}
	m.body = p.block()
	return m
}

func (p *parser) variable(class typeName) *variable {
	v := &variable{position: p.here(), class: class, id: p.identifier()}
	v.class.dims += p.dims()
	return v
}

func (p *parser) variables(class typeName, static, final bool) *variables {
	all := &variables{position: class.position}
	for more := true; more; more = p.accept(",") {
		v := p.variable(class)
		if v.static, v.final = static, final; p.accept("=") {
			v.init = p.initializer()
		}
		all.list = append(all.list, v)
	}
	return all
}

// tryVariables reads a declaration of local variables, or gives nil.
func (p *parser) tryVariables() *variables {
	start := p.at
	_, final := p.modifiers()
	if class, ok := p.tryType(); ok && p.peek(0).isName() {
		return p.variables(class, false, final)
	}
	p.at = start
	return nil
}

func (p *parser) block() *block {
	b := &block{position: p.here()}
	for p.expect("{"); !p.accept("}"); {
		b.list = append(b.list, p.statement())
	}
	return b
}

func (p *parser) parenthesized() node {
	p.expect("(")
	x := p.expression()
	p.expect(")")
	return x
}

func (p *parser) statement() node {
	defer p.restore(p.depth)
	p.deeper()
	t := p.peek(0)
	at := t.position
	switch {
	case t.text == "{":
		return p.block()
	case p.accept(";"):
		return &block{position: at}
	case p.accept("if"):
		n := &ifStatement{at, p.parenthesized(), p.statement(), &block{position: at}}
		if p.accept("else") {
			n.no = p.statement()
		}
		return n
	case p.accept("while"):
		return &loop{position: at, test: p.parenthesized(), body: p.statement()}
	case p.accept("for"):
		return p.forLoop(at)
	case p.accept("switch"):
		return p.switchStatement(at)
	case p.accept("try"):
		return p.try(at)
	case p.accept("synchronized"): // a step copy has one thread
		p.parenthesized()
		return p.block()
	case t.isName() && p.peek(1).text == ":":
		p.at += 2
		return &labeled{at, t.text, p.statement()}
	}
	n := p.simpleStatement(t)
	p.expect(";")
	return n
}

func (p *parser) simpleStatement(t token) node {
	switch {
	case p.accept("do"):
		body := p.statement()
		p.expect("while")
		return &loop{position: t.position, body: body, test: p.parenthesized(), bodyFirst: true}
	case p.accept("break") || p.accept("continue"):
		n := &jump{position: t.position, word: t.text}
		if !p.is(";") {
			n.label = p.identifier()
		}
		return n
	case p.accept("return") || p.accept("throw"):
		n := &jump{position: t.position, word: t.text}
		if !p.is(";") || t.text == "throw" {
			n.x = p.expression()
		}
		return n
	case t.text == "class" || t.text == "assert":
		t.fail("%s inside a method is not supported", t.text)
	}
	if declared := p.tryVariables(); declared != nil {
		return declared
	}
	return p.expression()
}

func (p *parser) forLoop(at position) node {
	p.expect("(")
	n := &loop{position: at, test: &literal{at, true}}
	if declared := p.tryVariables(); declared == nil {
		n.init = &block{at, separated(p, ";", p.expression)}
	} else if p.accept(":") {
		of := p.expression()
		p.expect(")")
		return &forEach{at, declared.list[0], of, p.statement()}
	} else {
		n.init = declared
		p.expect(";")
	}
	if !p.is(";") {
		n.test = p.expression()
	}
	p.expect(";")
	n.update, n.body = separated(p, ")", p.expression), p.statement()
	return n
}

func (p *parser) switchStatement(at position) node {
	n := &switchStatement{position: at, on: p.parenthesized()}
	for p.expect("{"); !p.accept("}"); {
		switch {
		case p.accept("case"):
			n.cases = append(n.cases, switchCase{p.expression(), len(n.list)})
			p.expect(":")
		case p.accept("default"):
			n.cases = append(n.cases, switchCase{nil, len(n.list)})
			p.expect(":")
		default:
			n.list = append(n.list, p.statement())
		}
	}
	return n
}

func (p *parser) try(at position) node {
	var resources []*variables
	if p.accept("(") {
		for !p.accept(")") {
			p.modifiers()
			resources = append(resources, p.variables(p.typeName(), false, true))
			p.accept(";")
		}
	}
	n := &try{position: at, body: p.block()}
	for _, resource := range slices.Backward(resources) {
		closing := &call{at, &name{at, resource.list[0].id}, "close", nil}
		n.body = &block{at, []node{resource, &try{position: at, body: n.body, finally: closing}}}
	}
	for p.accept("catch") {
		p.expect("(")
		p.modifiers()
		var c catch
		for more := true; more; more = p.accept("|") {
			c.classes = append(c.classes, p.typeName())
		}
		c.id = p.identifier()
		p.expect(")")
		c.body = p.block()
		n.catches = append(n.catches, c)
	}
	if p.accept("finally") {
		n.finally = p.block()
	}
	return n
}
