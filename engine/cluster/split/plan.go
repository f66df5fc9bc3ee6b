// Package split cuts a transformation into parts that give its result when they run stage by stage on several machines.
//
// A partitioned step has a part for each partition. A clustered step has one copy, as in a local run,
// which each part runs on one stretch of the rows; the stretches are joined in order, so no later step can tell.
package split

import (
	"cmp"
	"fmt"
	"slices"

	"spoon/engine/analysis"
	"spoon/engine/cluster"
	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/trans"
	"spoon/graph"
)

// Way is how a step's work is shared among parts.
type Way uint8

const (
	Once        Way = iota // all its copies run in one part
	ByPartition            // each partition is in a part
	ByStretch              // each part has a stretch of the rows, of a file, or of a list of files
)

// Place is the parts that a step runs in. Steps with the same place pass rows in memory.
type Place struct {
	Stage int
	Way   Way
	Parts int
}

// Part is one of a place's parts.
type Part struct {
	Place
	Nr int
}

// Plan is how a transformation is split. It can be saved as JSON.
type Plan struct {
	Places map[string]Place    // by step
	Files  map[string][]string // of the steps that are split by files
	Stages [][]Part
}

// The number of parts of clustered steps.
const (
	usualParts = 4
	mostParts  = 1024
)

func isPartitioned(node *graph.Node) bool {
	p := node.Partitioning()
	return p.Method != graph.PartitionNone && p.Schema != ""
}

// Marked reports whether a transformation has a step that is clustered or partitioned.
func Marked(doc *graph.Document) bool {
	return slices.ContainsFunc(analysis.Running(doc), func(n *graph.Node) bool { return isPartitioned(n) || cluster.IsClustered(n) })
}

type planner struct {
	*Plan
	scope     *host.Scope
	laidOut   *trans.Trans
	stretches int
}

// New plans the scope's transformation. It gives nil when all its steps must run once, and logs why a marked one must.
func New(scope *host.Scope) (*Plan, error) {
	laidOut, err := trans.New(trans.Options{Scope: scope})
	if err != nil {
		return nil, err
	}
	stretches, err := spec.Number(scope.Vars.Get(cluster.PartsVariable)).Or(usualParts)
	if err != nil || stretches < 1 || stretches > mostParts {
		return nil, fmt.Errorf("%s must be from 1 to %d, not %q", cluster.PartsVariable, mostParts, scope.Vars.Get(cluster.PartsVariable))
	}
	p := planner{&Plan{Places: map[string]Place{}, Files: map[string][]string{}}, scope, laidOut, int(stretches)}
	nodes := analysis.Running(scope.Doc)
	for _, node := range nodes {
		p.place(node)
	}
	if !slices.ContainsFunc(nodes, func(n *graph.Node) bool { return p.Places[n.Name()].Way != Once }) {
		return nil, nil
	}
	if err := p.check(nodes); err != nil {
		return nil, fmt.Errorf("the transformation cannot be split: %w", err)
	}
	for _, node := range nodes {
		p.addParts(p.Places[node.Name()])
	}
	return p.Plan, nil
}

func (p *Plan) addParts(place Place) {
	for len(p.Stages) <= place.Stage {
		p.Stages = append(p.Stages, nil)
	}
	if slices.Contains(p.Stages[place.Stage], Part{place, 0}) {
		return
	}
	for nr := range place.Parts {
		p.Stages[place.Stage] = append(p.Stages[place.Stage], Part{place, nr})
	}
}

// place puts a step in the first stage that has its input.
func (p planner) place(node *graph.Node) Place {
	place, known := p.Places[node.Name()]
	if known {
		return place
	}
	inputs := enabled(p.scope.Doc.HopsTo(node))
	place.Way, place.Parts = p.way(node)
	for _, hop := range inputs {
		if from := p.place(hop.From()); from.Way == ByStretch && place.Way == ByStretch && !isInfo(hop) {
			place.Parts = from.Parts
		}
	}
	for _, hop := range inputs {
		from := p.place(hop.From())
		alike := from.Way == place.Way && from.Parts == place.Parts
		if !alike || place.Way == ByPartition && hop.From().Partitioning() != node.Partitioning() || place.Way == ByStretch && isInfo(hop) {
			from.Stage++
		}
		place.Stage = max(place.Stage, from.Stage)
	}
	p.Places[node.Name()] = place
	return place
}

func (p planner) way(node *graph.Node) (Way, int) {
	way, parts, hindrance := Once, 1, ""
	switch {
	case isPartitioned(node):
		way, parts, hindrance = ByPartition, p.laidOut.Copies(node.Name()), hindersPartitions(node)
	case cluster.IsClustered(node):
		way, parts, hindrance = ByStretch, p.stretches, cmp.Or(p.hindersDealing(node), p.hindersStretches(node))
		if files, listed := p.Files[node.Name()]; listed {
			parts = min(parts, len(files))
		}
	}
	if hindrance != "" {
		p.scope.Log.Basicf("The step [%s] runs once, since %s", node.Name(), hindrance)
	}
	if hindrance != "" || parts < 2 {
		delete(p.Files, node.Name())
		return Once, 1
	}
	return way, parts
}

func enabled(hops []*graph.Hop) []*graph.Hop {
	return slices.DeleteFunc(slices.Clone(hops), func(h *graph.Hop) bool { return !h.Enabled() })
}

// isInfo is true of a hop whose rows its target needs in full, as a lookup does.
func isInfo(hop *graph.Hop) bool {
	_, settings := read(hop.To())
	return analysis.Names(spec.Of(settings).Texts(spec.InfoStep), hop.From())
}

// read is for a transformation that has been laid out, whose steps are all of known types.
func read(node *graph.Node) (*step.Type, step.Settings) {
	kind, settings, _ := step.Read(node)
	return kind, settings
}
