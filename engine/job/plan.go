// Package job runs a job. Walk decides which entries run, and is pure; Job drives a walk on this machine.
package job

import (
	"errors"
	"fmt"
	"slices"

	"spoon/engine/entry"
	"spoon/graph"
)

// Ref names one of the places where an entry is drawn.
type Ref struct {
	Name string
	Nr   int
}

// Plan is the part of a job that a walk from its first entry can reach.
type Plan struct {
	First   Ref
	Repeat  bool // the walk starts again whenever it ends
	Entries map[Ref]*Planned
}

// Planned is an entry and the enabled hops that leave it, in the order that they are tried.
type Planned struct {
	entry.Traits
	Settings entry.Settings // with variables as written
	Parallel bool
	Hops     []Hop

	doomed bool // every way on from it ends at an entry that aborts
}

// Hop leads to an entry.
type Hop struct {
	To        Ref
	Condition graph.HopCondition
}

// NewPlan lays out a walk from first, or from the Start entry when that is blank.
// It refuses a job that can reach an entry whose type is missing.
func NewPlan(doc *graph.Document, first Ref) (*Plan, error) {
	if _, err := doc.Job(); err != nil {
		return nil, err
	}
	start, err := firstNode(doc, first)
	if err != nil {
		return nil, err
	}
	p := &Plan{First: refOf(start), Entries: map[Ref]*Planned{}}
	var faults []error
	for queue := []*graph.Node{start}; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		if p.Entries[refOf(node)] != nil {
			continue
		}
		planned := &Planned{Parallel: node.Parallel()}
		p.Entries[refOf(node)] = planned
		// The copies of an entry share the settings of its first drawing.
		original := node
		if first := doc.NodeCopy(node.Name(), 0); first != nil && first.Name() == node.Name() {
			original = first
		}
		if kind, settings, err := entry.Read(original); err != nil {
			faults = append(faults, fmt.Errorf("entry %q: %w", node.Name(), err))
		} else {
			planned.Traits, planned.Settings = kind.Traits, settings
		}
		for _, hop := range doc.HopsFrom(node) {
			if hop.Enabled() {
				planned.Hops = append(planned.Hops, Hop{refOf(hop.To()), hop.Condition()})
				queue = append(queue, hop.To())
			}
		}
	}
	if repeater, ok := p.Entries[p.First].Settings.(entry.Repeater); ok {
		p.Repeat = repeater.Repeats()
	}
	p.findDoomed()
	return p, errors.Join(faults...)
}

func refOf(node *graph.Node) Ref { return Ref{node.Name(), node.Nr()} }

func firstNode(doc *graph.Document, first Ref) (*graph.Node, error) {
	if first.Name != "" {
		if node := doc.NodeCopy(first.Name, first.Nr); node != nil {
			return node, nil
		}
		return nil, fmt.Errorf("the job %q has no entry %q to start at", doc.Name(), first.Name)
	}
	if at := slices.IndexFunc(doc.Nodes(), (*graph.Node).IsStart); at >= 0 {
		return doc.Nodes()[at], nil
	}
	return nil, fmt.Errorf("the job %q has no Start entry", doc.Name())
}

func (p *Plan) findDoomed() {
	leadsOn := func(h Hop) bool { return h.Condition != graph.OnFailure }
	leadsToHope := func(h Hop) bool { return !p.Entries[h.To].doomed }
	for changed := true; changed; {
		changed = false
		for _, e := range p.Entries {
			if !e.doomed && (e.Aborts || slices.ContainsFunc(e.Hops, leadsOn) && !slices.ContainsFunc(e.Hops, leadsToHope)) {
				e.doomed, changed = true, true
			}
		}
	}
}

func (e *Planned) follows(h Hop, ok bool) bool {
	return h.Condition == graph.Always || !e.NoOutcome && ok == (h.Condition == graph.OnSuccess)
}
