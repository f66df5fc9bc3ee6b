package xpath

import "spoon/engine/steps/xml/xmltree"

// Group finds what several paths select first in one pass over a node's children, where each would make a pass of its own.
// It is safe for concurrent use.
type Group struct {
	paths   []*path          // nil for an expression that is left out
	byLocal map[string][]int // the paths that start with a child of that name
	size    int
}

// NewGroup takes the expressions that start with a named child, when there are enough of them for that to pay.
func NewGroup(exprs []*Expr) *Group {
	const fewest = 6
	g := &Group{paths: make([]*path, len(exprs)), byLocal: map[string][]int{}}
	for i, e := range exprs {
		if p := e.path; p != nil && p.direct && !p.absolute && len(p.steps) > 0 && p.steps[0].axis == child && p.steps[0].test.local != "" {
			local := p.steps[0].test.local
			g.paths[i], g.byLocal[local], g.size = p, append(g.byLocal[local], i), g.size+1
		}
	}
	if g.size < fewest {
		return &Group{paths: make([]*path, len(exprs))}
	}
	return g
}

// Has reports whether First deals with the expression at a place.
func (g *Group) Has(i int) bool { return g.paths[i] != nil }

// First sets found, which has a place for each expression, to what Expr.First gives for those that the group has.
func (g *Group) First(t *xmltree.Tree, n xmltree.Node, found []xmltree.Node) {
	for i := range found {
		found[i] = xmltree.None
	}
	for m, end, left := n+1, t.End(n), g.size; m < end && left > 0; m = t.End(m) {
		name := t.Name(m)
		if name.Local == "" || name.Kind.IsAttribute() {
			continue
		}
		for _, i := range g.byLocal[name.Local] {
			if steps := g.paths[i].steps; found[i] == xmltree.None && steps[0].test.matches(t, m) {
				if found[i] = walk(t, m, steps[1:]); found[i] != xmltree.None {
					left--
				}
			}
		}
	}
}
