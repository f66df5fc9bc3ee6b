package trans

import (
	"maps"
	"slices"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
)

// names is a set of field names. Nil holds every name.
type names map[string]bool

// fold gives one spelling to the names that Layout.Index takes for equal.
func fold(name string) string { return strings.ToLower(strings.ToUpper(strings.TrimSpace(name))) }

func (n names) has(name string) bool { return n == nil || n[fold(name)] }

// add also adds what the field was called if a clash gave it a number.
func (n names) add(name string) {
	for numbered := true; numbered; {
		n[fold(name)] = true
		stem := strings.TrimRight(name, "0123456789")
		numbered = stem != name && strings.HasSuffix(stem, "_")
		name = strings.TrimSuffix(stem, "_")
	}
}

func (n names) with(others names) names {
	if n == nil || others == nil {
		return nil
	}
	maps.Copy(n, others)
	return n
}

// lacking marks the fields that are not in the set. It is nil when all are.
func (n names) lacking(layout *row.Layout) []bool {
	marks := make([]bool, layout.Len())
	for i, field := range layout.Fields {
		marks[i] = !n.has(field.Name)
	}
	if !slices.Contains(marks, true) {
		return nil
	}
	return marks
}

// needs is the fields that each step must be given, worked out from the ends of the hops backwards.
type needs struct {
	t     *Trans
	given map[*graph.Node]names
}

// findNeeds reads the copies' settings, so they must have opened.
func (t *Trans) findNeeds() *needs {
	n := &needs{t, map[*graph.Node]names{}}
	for node := range t.byNode {
		n.before(node)
	}
	return n
}

func (n *needs) before(node *graph.Node) names {
	if _, known := n.given[node]; !known && len(n.t.byNode[node]) > 0 {
		n.given[node] = n.find(node)
	}
	return n.given[node]
}

func (n *needs) find(node *graph.Node) names {
	copies := n.t.byNode[node]
	if copies[0].joinsByPlace() {
		return nil
	}
	found := names{}
	found.add(node.Partitioning().Field)
	for _, c := range copies {
		if c.need() == step.NeedsAll {
			return nil
		}
		// Any setting may name a field. Keeping one too many does no harm.
		for owner, setting := range spec.Of(c.ctx.Settings).Scalars() {
			found.add(owner.Text(setting))
		}
	}
	if copies[0].need() == step.NeedsNamed && copies[0].errorHop == nil {
		return found
	}
	return found.with(n.after(copies[0]))
}

// after is what the steps that follow a copy need. Rows that go nowhere and do nothing are there to be looked at.
func (n *needs) after(c *stepCopy) names {
	if len(c.routes) == 0 && (c.kind == nil || !c.kind.HasSideEffects(c.ctx.Settings)) {
		return nil
	}
	found := names{}
	for _, r := range c.allRoutes() {
		found = found.with(n.before(r.target))
	}
	return found
}

func (c *stepCopy) need() step.Need {
	if needer, ok := c.ctx.Settings.(step.Needer); ok {
		return needer.Needs()
	}
	return step.NeedsAll
}

// joinsByPlace reports a main input that several steps feed, whose fields then take the first one's names.
func (c *stepCopy) joinsByPlace() bool {
	info, senders := spec.Of(c.settings).Texts(spec.InfoStep), 0
	for _, hop := range c.t.meta.HopsTo(c.node) {
		if hop.Enabled() && !analysis.Names(info, hop.From()) {
			senders++
		}
	}
	return senders > 1
}
