// Package formula is the language of the Formula step: OpenFormula as Kettle has it, with exact decimal arithmetic.
package formula

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cockroachdb/apd/v3"
)

// Formula is a formula that has been read.
type Formula struct {
	text string
	root *node
}

// node is a constant, a field, or a function with its arguments. Operators are functions.
type node struct {
	constant operand
	field    string
	function *function
	args     []*node
}

type parser struct {
	text, rest string
	depth      int
	err        error
}

// maxDepth limits both nesting and the length of a chain of operators, which nests as well.
const maxDepth = 2000

// levels holds the operators from the loosest to the tightest.
var levels = [][]string{{"<=", ">=", "<>", "=", "<", ">"}, {"&"}, {"+", "-"}, {"*", "/"}, {"^"}}

// Parse reads a formula, and checks its functions and the number of their arguments.
func Parse(text string) (*Formula, error) {
	p := &parser{text: text, rest: text}
	p.accept("=")
	root := p.expression(0)
	if p.skip(); strings.HasPrefix(p.rest, ",") {
		p.fail("arguments are separated by ; and decimals by a point")
	} else if p.rest != "" {
		p.fail("an operator is missing")
	}
	if p.err != nil {
		return nil, p.err
	}
	return &Formula{text, root}, nil
}

// fail keeps the first error and ends the input, which ends every loop.
func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		read := p.text[:len(p.text)-len(p.rest)]
		column := len([]rune(read[strings.LastIndexByte(read, '\n')+1:])) + 1
		p.err = fmt.Errorf("line %d, column %d: %s", strings.Count(read, "\n")+1, column, fmt.Sprintf(format, args...))
	}
	p.rest = ""
}

func (p *parser) skip() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

func (p *parser) accept(token string) (ok bool) {
	p.skip()
	p.rest, ok = strings.CutPrefix(p.rest, token)
	return ok
}

func (p *parser) expect(token string) {
	if p.accept(token) {
		return
	}
	if strings.HasPrefix(p.rest, ",") {
		p.fail("arguments are separated by ; and decimals by a point")
	}
	p.fail("%s is missing", token)
}

func (p *parser) take(is func(rune) bool) string {
	rest := strings.TrimLeftFunc(p.rest, is)
	taken := p.rest[:len(p.rest)-len(rest)]
	p.rest = rest
	return taken
}

func (p *parser) deeper() {
	if p.depth++; p.depth > maxDepth {
		p.fail("the formula is nested too deeply")
	}
}

func apply(name string, args ...*node) *node { return &node{function: functions()[name], args: args} }

func (p *parser) expression(level int) *node {
	if level == len(levels) {
		return p.operand()
	}
	defer func(depth int) { p.depth = depth }(p.depth)
	left := p.expression(level + 1)
	for {
		at := slices.IndexFunc(levels[level], p.accept)
		if at < 0 {
			return left
		}
		p.deeper()
		left = apply(levels[level][at], left, p.expression(level+1))
	}
}

func (p *parser) operand() *node {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.deeper()
	switch {
	case p.accept("-"):
		return apply("-", &node{constant: whole(0)}, p.operand())
	case p.accept("+"):
		return p.operand()
	}
	n := p.primary()
	for p.accept("%") {
		p.deeper()
		n = apply("/", n, &node{constant: whole(100)})
	}
	return n
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func (p *parser) primary() *node {
	switch {
	case p.accept("("):
		defer p.expect(")")
		return p.expression(0)
	case p.accept(`"`):
		return &node{constant: ofText(p.quoted())}
	case p.accept("["):
		return p.field()
	case p.accept("{"):
		return apply("ARRAYCONCATENATE", p.arguments("}")...)
	case p.rest != "" && (isDigit(rune(p.rest[0])) || p.rest[0] == '.'):
		return p.number()
	}
	return p.call()
}

func (p *parser) quoted() string {
	var out strings.Builder
	for {
		part, rest, closed := strings.Cut(p.rest, `"`)
		if !closed {
			p.fail("a text is not closed")
			return ""
		}
		out.WriteString(part)
		if p.rest, closed = strings.CutPrefix(rest, `"`); !closed {
			return out.String()
		}
		out.WriteByte('"')
	}
}

func (p *parser) field() *node {
	defer p.expect("]")
	n := &node{}
	if strings.HasPrefix(p.rest, `"`) && p.accept(`"`) {
		n.field = p.quoted()
	} else {
		n.field = p.take(func(r rune) bool { return r != ']' })
	}
	if n.field == "" {
		p.fail("a field's name is missing")
	}
	return n
}

func (p *parser) number() *node {
	digits := p.take(func(r rune) bool { return isDigit(r) || r == '.' })
	if p.rest != "" && unicode.ToUpper(rune(p.rest[0])) == 'E' {
		digits += p.take(func(r rune) bool { return strings.ContainsRune("eE+-", r) }) + p.take(isDigit)
	}
	d, _, err := apd.NewFromString(digits)
	if err != nil {
		p.fail("%s is not a number", digits)
		return nil
	}
	n := &node{constant: ofDecimal(d)}
	n.constant.form = asWritten
	return n
}

func (p *parser) call() *node {
	start := p.rest
	name := strings.ToUpper(p.take(func(r rune) bool { return unicode.IsLetter(r) || isDigit(r) || r == '_' || r == '.' }))
	f, opened := functions()[name], p.accept("(")
	var args []*node
	if opened && f != nil {
		args = p.arguments(")")
	}
	problem := ""
	switch {
	case name == "":
		problem = "a value is missing"
	case !opened && name != "TRUE" && name != "FALSE":
		problem = name + " is not known; a field's name goes in [ ]"
	case f == nil:
		problem = "the function " + name + " is not supported"
	case len(args) < f.least || len(args) > f.most:
		problem = fmt.Sprintf("%s cannot take %d arguments", name, len(args))
	default:
		return &node{function: f, args: args}
	}
	p.rest = start
	p.fail("%s", problem)
	return nil
}

func (p *parser) arguments(closer string) (args []*node) {
	if p.accept(closer) {
		return nil
	}
	defer p.expect(closer)
	for more := true; more; more = p.accept(";") || closer == "}" && p.accept("|") {
		if p.skip(); strings.HasPrefix(p.rest, ";") || strings.HasPrefix(p.rest, closer) {
			args = append(args, &node{}) // left out, so null
		} else {
			args = append(args, p.expression(0))
		}
	}
	return args
}
