package java

import (
	"slices"
	"strings"

	"spoon/engine/script/jdk"
)

type parser struct {
	tokens []token
	at     int
	depth  int
}

// maxDepth limits both nesting and the length of a chain of operators, which nests as well.
const maxDepth = 1000

var reserved = strings.Fields(`abstract assert break case catch class continue default do else enum extends final finally for if implements import
	instanceof interface native new package private protected public return static switch synchronized throw throws transient try volatile while`)

func (p *parser) peek(ahead int) token { return p.tokens[min(p.at+ahead, len(p.tokens)-1)] }
func (p *parser) here() position       { return p.peek(0).position }
func (p *parser) is(text string) bool  { return p.peek(0).text == text }

func (p *parser) accept(text string) bool {
	if !p.is(text) {
		return false
	}
	p.at++
	return true
}

func (p *parser) missing(what string) {
	if t := p.peek(0); t.kind == endToken {
		t.fail("%s is missing at the end", what)
	} else if t.text == "->" || t.text == "::" {
		t.fail("lambdas and method references are not supported; use a class")
	} else {
		t.fail("%s is missing before %s", what, t.text)
	}
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.missing(text)
	}
}

func (t token) isName() bool { return t.kind == wordToken && !slices.Contains(reserved, t.text) }

func (p *parser) identifier() string {
	if !p.peek(0).isName() {
		p.missing("a name")
	}
	p.at++
	return p.peek(-1).text
}

func (p *parser) deeper() {
	if p.depth++; p.depth > maxDepth {
		p.here().fail("the code is nested too deeply")
	}
}

func (p *parser) restore(depth int) { p.depth = depth }

// separated reads items with commas between them, and the closer.
func separated[T any](p *parser, closer string, item func() T) (items []T) {
	for !p.accept(closer) {
		if items = append(items, item()); !p.accept(",") {
			p.expect(closer)
			break
		}
	}
	return items
}

// tryType reads a type, or reads nothing. Type arguments are skipped, as Kettle's compiler skips them.
func (p *parser) tryType() (typeName, bool) {
	start, t := p.at, typeName{position: p.here()}
	if !p.peek(0).isName() {
		return t, false
	}
	for t.name = p.identifier(); p.is(".") && p.peek(1).isName(); {
		p.at++
		t.name += "." + p.identifier()
	}
	if !p.skipTypeArguments() {
		p.at = start
		return t, false
	}
	t.dims = p.dims()
	return t, true
}

func (p *parser) skipTypeArguments() bool {
	for open := 0; open > 0 || p.is("<"); p.at++ {
		switch t := p.peek(0); {
		case t.text == "<":
			open++
		case t.text == ">":
			open--
		case t.kind != wordToken && !slices.Contains([]string{",", ".", "?", "[", "]"}, t.text):
			return false
		}
	}
	return true
}

func (p *parser) dims() (n int) {
	for ; p.is("[") && p.peek(1).text == "]"; n++ {
		p.at += 2
	}
	return n
}

func (p *parser) typeName() typeName {
	t, ok := p.tryType()
	if !ok {
		p.missing("a type")
	}
	return t
}

// operator gives the operator that comes next, and how many tokens it is made of.
func (p *parser) operator() (string, int) {
	op, n := p.peek(0).text, 1
	for ; strings.HasSuffix(op, ">") && op != "->" && p.peek(n).joined && (p.peek(n).text == ">" || p.peek(n).text == "="); n++ {
		op += p.peek(n).text
	}
	return op, n
}

// levels holds the binary operators from the loosest to the tightest.
var levels = [][]string{
	{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">=", "instanceof"}, {"<<", ">>", ">>>"}, {"+", "-"}, {"*", "/", "%"},
}

var assignments = strings.Fields("= += -= *= /= %= &= |= ^= <<= >>= >>>=")

func (p *parser) expression() node {
	defer p.restore(p.depth)
	p.deeper()
	x := p.binary(0)
	at := p.here()
	if p.accept("?") {
		yes := p.expression()
		p.expect(":")
		return &conditional{at, x, yes, p.expression()}
	}
	if op, n := p.operator(); slices.Contains(assignments, op) {
		p.at += n
		return &assignment{at, strings.TrimSuffix(op, "="), x, p.expression(), false}
	}
	return x
}

func (p *parser) binary(level int) node {
	if level == len(levels) {
		return p.unary()
	}
	defer p.restore(p.depth)
	x := p.binary(level + 1)
	for op, n := p.operator(); slices.Contains(levels[level], op); op, n = p.operator() {
		at := p.here()
		p.at += n
		if p.deeper(); op == "instanceof" {
			x = &instanceOf{at, x, p.typeName()}
		} else {
			x = &binary{at, op, x, p.binary(level + 1)}
		}
	}
	return x
}

func (p *parser) unary() node {
	defer p.restore(p.depth)
	p.deeper()
	t := p.peek(0)
	switch t.text {
	case "+", "-", "!", "~":
		p.at++
		return &unary{t.position, t.text, p.unary()}
	case "++", "--":
		p.at++
		return &assignment{t.position, t.text[:1], p.unary(), &literal{t.position, 1}, false}
	}
	if to, ok := p.tryCast(); ok {
		return &cast{t.position, to, p.unary()}
	}
	return p.suffixes(p.primary())
}

func (p *parser) tryCast() (typeName, bool) {
	start := p.at
	if p.accept("(") {
		if to, ok := p.tryType(); ok && p.accept(")") {
			next, class := p.peek(0), jdk.Lookup(to.name)
			if class != nil && class.IsPrimitive() || next.kind == literalToken || next.isName() || slices.Contains([]string{"(", "!", "~", "new"}, next.text) {
				return to, true
			}
		}
	}
	p.at = start
	return typeName{}, false
}

func (p *parser) suffixes(x node) node {
	for ; ; p.deeper() {
		switch t := p.peek(0); {
		case p.accept("."):
			if p.is("class") {
				t.fail(".class is not supported")
			}
			if id := p.identifier(); p.accept("(") {
				x = &call{t.position, x, id, separated(p, ")", p.expression)}
			} else {
				x = &selector{t.position, x, id}
			}
		case p.accept("["):
			x = &index{t.position, x, p.expression()}
			p.expect("]")
		case p.accept("++") || p.accept("--"):
			x = &assignment{t.position, t.text[:1], x, &literal{t.position, 1}, true}
		default:
			return x
		}
	}
}

func (p *parser) primary() node {
	switch t := p.peek(0); {
	case t.kind == literalToken:
		p.at++
		return &literal{t.position, t.value}
	case t.text == "(" && p.peek(1).text == ")" && p.peek(2).text == "->":
		p.at += 2
	case p.accept("("):
		x := p.expression()
		p.expect(")")
		return x
	case p.accept("new"):
		return p.creation()
	case t.isName():
		if p.at++; p.accept("(") {
			return &call{t.position, nil, t.text, separated(p, ")", p.expression)}
		}
		return &name{t.position, t.text}
	}
	p.missing("a value")
	return nil
}

func (p *parser) creation() node {
	class := p.typeName()
	if class.dims == 0 && p.accept("(") {
		n := &newObject{class.position, class, separated(p, ")", p.expression), nil}
		if p.accept("{") {
			n.body = &classDecl{position: class.position, id: class.name, supers: []typeName{class}, members: p.members("}")}
		}
		return n
	}
	n := &newArray{position: class.position, class: class}
	if class.dims > 0 {
		n.items = p.arrayItems()
		return n
	}
	for len(n.sizes) == 0 || p.is("[") && p.peek(1).text != "]" {
		p.expect("[")
		n.sizes = append(n.sizes, p.expression())
		p.expect("]")
	}
	n.class.dims = len(n.sizes) + p.dims()
	return n
}

func (p *parser) arrayItems() *arrayItems {
	defer p.restore(p.depth)
	p.deeper()
	p.expect("{")
	return &arrayItems{p.here(), separated(p, "}", p.initializer)}
}

func (p *parser) initializer() node {
	if p.is("{") {
		return p.arrayItems()
	}
	return p.expression()
}
