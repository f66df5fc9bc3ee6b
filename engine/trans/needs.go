package trans

import (
	"spoon/engine/analysis"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
)

// needs is the fields that each step must be given, worked out from the ends of the hops backwards.
type needs struct {
	t     *Trans
	given map[*graph.Node]*names
}

// findNeeds is for when all copies have opened.
func (t *Trans) findNeeds() *needs {
	n := &needs{t, map[*graph.Node]*names{}}
	for node := range t.byNode {
		n.before(node)
	}
	return n
}

func (n *needs) before(node *graph.Node) *names {
	if _, known := n.given[node]; !known && len(n.t.byNode[node]) > 0 {
		n.given[node] = n.find(node)
	}
	return n.given[node]
}

func (n *needs) find(node *graph.Node) *names {
	copies := n.t.byNode[node]
	if copies[0].joinsByPlace() {
		return nil
	}
	found := noNames()
	found.add(node.Partitioning().Field)
	for _, c := range copies {
		found = found.with(c.ownNames)
	}
	if copies[0].need == step.NeedsNamed && copies[0].errorHop == nil {
		return found
	}
	return found.with(n.after(copies[0]))
}

// after is what the steps that follow a copy need. Rows that go nowhere and do nothing are there to be looked at.
func (n *needs) after(c *stepCopy) *names {
	if len(c.routes) == 0 && !c.hasEffects {
		return nil
	}
	found := noNames()
	for _, r := range c.allRoutes() {
		found = found.with(n.before(r.target))
	}
	return found
}

// noteNeeds comes before the step has its settings, which it may then change.
func (c *stepCopy) noteNeeds(settings step.Settings) {
	needer, ok := settings.(step.Needer)
	if !ok || c.t.options.OmitAfter == 0 {
		return
	}
	if c.need = needer.Needs(); c.need != step.NeedsAll {
		c.ownNames, c.hasEffects = namesIn(spec.Of(settings)), c.kind != nil && c.kind.HasSideEffects(settings)
	}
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
