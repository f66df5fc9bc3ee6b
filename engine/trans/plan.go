package trans

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"spoon/engine/analysis"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
)

// mostCopies is far above any use, and keeps a mistyped number from exhausting memory with row sets.
const mostCopies = 1024

// plannedStep is what the copies of one step share.
type plannedStep struct {
	node       *graph.Node
	name       string
	kind       *step.Type
	settings   step.Settings // with variables as written
	partitions []string      // ids; nil when the step is not partitioned
}

func (t *Trans) plan() error {
	if node := analysis.OnLoop(t.meta.Document); node != nil {
		return &analysis.StepError{Step: node.Name(), Err: analysis.ErrLoop}
	}
	nodes, err := t.nodesToRun()
	if err != nil {
		return err
	}
	t.byNode, t.needs = map[*graph.Node][]*stepCopy{}, sync.OnceValue(t.findNeeds)
	var faults []error
	for _, node := range nodes {
		if err := t.addStep(node); err != nil {
			faults = append(faults, &analysis.StepError{Step: node.Name(), Err: err})
		}
	}
	if len(faults) > 0 {
		return errors.Join(faults...)
	}
	for _, hop := range t.meta.Hops() {
		if hop.Enabled() {
			t.connect(hop)
		}
	}
	for _, c := range t.copies {
		c.sortInputs(spec.Of(c.settings).Texts(spec.InfoStep))
	}
	return nil
}

func (t *Trans) nodesToRun() ([]*graph.Node, error) {
	if len(t.options.Preview) == 0 {
		return analysis.Running(t.meta.Document), nil
	}
	needed := map[*graph.Node]bool{}
	for _, name := range t.options.Preview {
		node := t.meta.Node(name)
		if node == nil {
			return nil, fmt.Errorf("there is no step %q to preview", name)
		}
		needed[node] = true
		maps.Copy(needed, analysis.Upstream(node))
	}
	return slices.DeleteFunc(slices.Clone(t.meta.Nodes()), func(n *graph.Node) bool { return !needed[n] }), nil
}

func (t *Trans) addStep(node *graph.Node) (err error) {
	p := &plannedStep{node: node, name: node.Name()}
	if t.options.Replace != nil {
		p.settings = t.options.Replace(node)
	}
	if p.settings == nil {
		if p.kind, p.settings, err = step.Read(node); err != nil {
			return err
		}
	}
	if p.partitions, err = Partitions(t.scope, node); err != nil {
		return err
	}
	count := len(p.partitions)
	if count == 0 {
		text := strings.TrimSpace(t.scope.Vars.Expand(node.Copies()))
		if count, err = strconv.Atoi(text); err != nil || count < 1 || count > mostCopies {
			return fmt.Errorf("the number of copies must be from 1 to %d, not %q", mostCopies, text)
		}
	}
	for nr := range count {
		c := newCopy(t, p, nr, count)
		t.copies, t.byNode[node] = append(t.copies, c), append(t.byNode[node], c)
	}
	return nil
}

// connect joins as many senders and receivers in pairs, and otherwise each with each, as Kettle does.
func (t *Trans) connect(hop *graph.Hop) {
	senders, receivers := t.byNode[hop.From()], t.byNode[hop.To()]
	if len(senders) == 0 {
		return
	}
	repartitions := len(receivers) > 0 && receivers[0].partitions != nil && hop.From().Partitioning() != hop.To().Partitioning()
	for nr, sender := range senders {
		r := &route{target: hop.To(), name: hop.To().Name()}
		mine := receivers
		switch {
		case len(receivers) == 0:
			// A preview leaves the target out, but it still takes its turn of the rows.
			r.sets = []*rowSet{{from: sender, abandoned: true}}
		case repartitions:
			r.partitioning = new(hop.To().Partitioning())
		case len(senders) == len(receivers):
			mine = receivers[nr : nr+1]
		}
		for _, receiver := range mine {
			set := newRowSet(sender, receiver, t.rowSetSize())
			r.sets, receiver.inputs = append(r.sets, set), append(receiver.inputs, set)
		}
		sender.addRoute(r, hop.IsError())
	}
}

// usualRowSetSize is what Kettle gives a new transformation.
const usualRowSetSize = 10_000

// rowSetSize is the document's setting.
func (t *Trans) rowSetSize() int {
	size, _ := strconv.Atoi(strings.TrimSpace(t.meta.Setting("size_rowset")))
	return cmp.Or(max(size, 0), usualRowSetSize)
}
