package xslt

import (
	"context"
	"maps"
	"slices"
	"strings"

	"spoon/engine/charset"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/steps/xml/xpath"
)

const deepestCalls = 10000

// What the step and the job entry say of themselves.
const (
	Scope      = "It knows XSLT 1.0. A stylesheet that needs XSLT 2.0, `document()`, `xsl:namespace-alias` or an extension is refused."
	Difference = "Imports are also found beside the stylesheet. HTML is not indented, and has its characters as they are, not as entities."
)

// OutputProperty overrules a setting of xsl:output.
type OutputProperty struct {
	Name  string `path:"name" label:"Property name" is:"open,required" choices:"method|encoding|indent|omit-xml-declaration|standalone|doctype-public|doctype-system|cdata-section-elements"`
	Value string `path:"value" label:"Property value" is:"vars"`
}

// Options is what one transformation is given.
type Options struct {
	Parameters map[string]xpath.Value
	Output     []OutputProperty
	Message    func(text string)
}

// run is the state of one transformation.
type run struct {
	Options
	ctx     context.Context
	sheet   *Stylesheet
	tree    *xmltree.Tree
	current xmltree.Node
	depth   int
	globals map[string]*datum // nil while one is being worked out
	matches map[*expression][]xmltree.Node
	indexes map[string]map[string][]xmltree.Node
}

// frame is where an instruction stands.
type frame struct {
	xpath.Context
	variables *variable
	rule      *rule
	mode      string
}

type variable struct {
	name string
	datum
	outer *variable
}

// datum is a value, with the nodes of a fragment.
type datum struct {
	xpath.Value
	fragment *node
}

// instruction adds to a node of the result.
type instruction func(f frame, out *node)

// binding is a variable or a parameter.
type binding struct {
	name        string
	isParameter bool
	evaluate    func(frame) datum
}

func (f frame) with(name string, d datum) frame {
	f.variables = &variable{name, d, f.variables}
	return f
}

// Transform gives the text of the result, and the encoding that it declares.
func (s *Stylesheet) Transform(ctx context.Context, document *xmltree.Scanner, o Options) (text string, encoding charset.Charset, err error) {
	defer catch(&err)
	s.run = &run{
		Options: o, ctx: ctx, sheet: s, tree: check(xmltree.Builder{JoinText: true, Strips: s.strips}.Build(document)),
		globals: map[string]*datum{}, matches: map[*expression][]xmltree.Node{}, indexes: map[string]map[string][]xmltree.Node{},
	}
	defer func() { s.run = nil }()
	result, output := new(node), maps.Clone(s.output)
	s.run.apply(s.run.top(), nil, result, nil)
	for _, p := range o.Output {
		output[p.Name[strings.IndexByte(p.Name, '}')+1:]] = p.Value
	}
	w := newWriter(result, output)
	return w.document(result), w.Encoding, nil
}

func (r *run) top() frame { return frame{Context: xpath.At(r.tree, 0, 0, 1)} }

func (r *run) variable(f frame, name string) datum {
	for v := f.variables; v != nil; v = v.outer {
		if v.name == name {
			return v.datum
		}
	}
	global := r.sheet.globals[name]
	given, isGiven := r.Parameters[name]
	switch known, begun := r.globals[name]; {
	case global == nil:
		fail("there is no variable $%s", name)
	case global.isParameter && isGiven:
		return datum{Value: given}
	case !begun:
		r.globals[name] = nil
		r.globals[name] = new(global.evaluate(r.top()))
	case known == nil:
		fail("the variable $%s depends on itself", name)
	}
	return *r.globals[name]
}

func (r *run) each(f frame, nodes []xmltree.Node, do func(frame)) {
	for i, n := range nodes {
		check(0, r.ctx.Err())
		f.Context = xpath.At(r.tree, n, i, len(nodes))
		do(f)
	}
}

func (r *run) children(n xmltree.Node) []xmltree.Node {
	return slices.DeleteFunc(slices.Collect(r.tree.Inside(n)), func(m xmltree.Node) bool { return r.tree.Name(m).Kind.IsAttribute() })
}

// apply uses the best rule for the node. With an importer, that is one of the rules which it imports.
func (r *run) apply(f frame, arguments map[string]datum, out *node, importer *rule) {
	for _, candidate := range r.sheet.rules[f.mode] {
		if (importer == nil || candidate.precedence < importer.precedence && candidate.precedence >= importer.lowest) && candidate.pattern.matches(r.top(), f.Node) {
			f.rule = candidate
			r.call(candidate.template, f, arguments, out)
			return
		}
	}
	switch kind := r.tree.Name(f.Node).Kind; {
	case kind == xmltree.Root || kind == xmltree.Element:
		r.each(f, r.children(f.Node), func(f frame) { r.apply(f, nil, out, nil) })
	case kind == xmltree.Attribute || kind.IsText():
		out.addText(r.tree.Text(f.Node), false)
	}
}

func (r *run) descend() (ascend func()) {
	if r.depth++; r.depth > deepestCalls {
		fail("templates call each other more than %d deep", deepestCalls)
	}
	check(0, r.ctx.Err())
	return func() { r.depth-- }
}

func (r *run) call(t *template, f frame, arguments map[string]datum, out *node) {
	defer r.descend()()
	f.variables = nil
	for _, p := range t.parameters {
		d, given := arguments[p.name]
		if !given {
			d = p.evaluate(f)
		}
		f = f.with(p.name, d)
	}
	t.body(f, out)
}
