package analysis

import (
	"errors"
	"slices"

	"spoon/graph"
)

// ErrLoop says that a transformation's hops lead back to a step.
var ErrLoop = errors.New("its hops form a loop, which a transformation cannot have")

// Running lists the steps that a run starts, as Kettle picks them: the ends of the enabled hops,
// and the steps that are drawn and have no hop at all. Of a job it lists the entries that Start leads to.
func Running(doc *graph.Document) []*graph.Node {
	if doc.Kind() == graph.Job {
		if start := slices.IndexFunc(doc.Nodes(), (*graph.Node).IsStart); start >= 0 {
			return Onward(doc.Nodes()[start])
		}
		return nil
	}
	return slices.DeleteFunc(slices.Clone(doc.Nodes()), func(n *graph.Node) bool {
		hops := slices.Concat(doc.HopsFrom(n), doc.HopsTo(n))
		return !slices.ContainsFunc(hops, (*graph.Hop).Enabled) && (len(hops) > 0 || !n.Drawn())
	})
}

// Onward lists a node and those downstream of it, in document order.
func Onward(first *graph.Node) []*graph.Node {
	reached := Downstream(first)
	return slices.DeleteFunc(slices.Clone(first.Document().Nodes()), func(n *graph.Node) bool { return n != first && !reached[n] })
}

// Downstream is the nodes that enabled hops lead to from n. It holds n only when there is a loop.
func Downstream(n *graph.Node) map[*graph.Node]bool {
	return reach(n, n.Document().HopsFrom, (*graph.Hop).To)
}

// Upstream is the nodes whose enabled hops lead to n.
func Upstream(n *graph.Node) map[*graph.Node]bool {
	return reach(n, n.Document().HopsTo, (*graph.Hop).From)
}

func reach(start *graph.Node, hops func(*graph.Node) []*graph.Hop, end func(*graph.Hop) *graph.Node) map[*graph.Node]bool {
	found := map[*graph.Node]bool{}
	for queue := []*graph.Node{start}; len(queue) > 0; queue = queue[1:] {
		for _, hop := range hops(queue[0]) {
			if next := end(hop); hop.Enabled() && !found[next] {
				found[next], queue = true, append(queue, next)
			}
		}
	}
	return found
}

// OnLoop finds a step that its own rows would come back to, or gives nil.
func OnLoop(doc *graph.Document) *graph.Node {
	const visiting, visited = 1, 2
	state := map[*graph.Node]int{}
	var visit func(n *graph.Node) *graph.Node
	visit = func(n *graph.Node) *graph.Node {
		switch state[n] {
		case visiting:
			return n
		case visited:
			return nil
		}
		state[n] = visiting
		for _, hop := range doc.HopsFrom(n) {
			if !hop.Enabled() {
				continue
			}
			if found := visit(hop.To()); found != nil {
				return found
			}
		}
		state[n] = visited
		return nil
	}
	for _, n := range doc.Nodes() {
		if found := visit(n); found != nil {
			return found
		}
	}
	return nil
}

// blame names the step in an error, unless a step above it is named already.
func blame(n *graph.Node, err error) error {
	if _, named := errors.AsType[*StepError](err); named || err == nil {
		return err
	}
	return &StepError{n.Name(), err}
}
