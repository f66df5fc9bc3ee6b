package pinned

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"spoon/engine/analysis"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/trans"
	"spoon/graph"
)

// mostRows ends the test of a step that sends rows without end.
const mostRows = 1_000_000

// Run runs the transformation that scope was entered for, and describes how its rows differ from those expected.
// An error says that it could not be run to its end.
func (t *Test) Run(ctx context.Context, scope *host.Scope) (differences []string, err error) {
	sent, err := t.replay(ctx, scope)
	if err != nil {
		return nil, err
	}
	for _, e := range t.Expected {
		found, err := e.compare(sent[e.Step])
		if err != nil {
			return nil, fmt.Errorf("the rows expected of %q: %w", e.Step, err)
		}
		for _, difference := range found {
			differences = append(differences, e.Step+": "+scope.Log.Redact(difference))
		}
	}
	return differences, nil
}

// Update makes the test expect the rows that the transformation gives now.
func (t *Test) Update(ctx context.Context, scope *host.Scope) error {
	sent, err := t.replay(ctx, scope)
	if err != nil {
		return err
	}
	for i, e := range t.Expected {
		if found, err := e.compare(sent[e.Step]); err == nil && len(found) == 0 {
			continue
		}
		table := tableOf(e.Step, sent[e.Step])
		for at, f := range table.Fields {
			table.Fields[at] = Field{Name: f.Name, Type: f.Type}
		}
		t.Expected[i].Table = table
	}
	return nil
}

func nodeNamed(doc *graph.Document, name string) (*graph.Node, error) {
	if node := doc.Node(name); node != nil {
		return node, nil
	}
	return nil, fmt.Errorf("there is no step %q", name)
}

func (t *Test) replay(ctx context.Context, original *host.Scope) (map[string][]*row.Batch, error) {
	scope := *original
	scope.Doc = original.Doc.Clone()
	pins := map[*graph.Node]step.Settings{}
	for _, table := range t.Pinned {
		node, err := nodeNamed(scope.Doc, table.Step)
		if err != nil {
			return nil, err
		}
		if pins[node], err = pin(node, table); err != nil {
			return nil, fmt.Errorf("the rows pinned to %q: %w", table.Step, err)
		}
	}
	var steps []string
	for _, e := range t.Expected {
		steps = append(steps, e.Step)
	}
	if err := cutAbove(scope.Doc, pins, steps); err != nil {
		return nil, err
	}
	sent, err := collect(ctx, trans.Options{Scope: &scope, Preview: steps, Replace: func(n *graph.Node) step.Settings { return pins[n] }}, mostRows+1, false)
	for name, batches := range sent {
		if row.Count(batches) > mostRows {
			return nil, fmt.Errorf("%q sends more than the %d rows that a test can hold", name, mostRows)
		}
	}
	return sent, err
}

// cutAbove keeps the steps that only feed pinned ones from running. A step that runs anyway keeps its hops, so that it deals its rows as ever.
func cutAbove(doc *graph.Document, pins map[*graph.Node]step.Settings, expected []string) error {
	var needed []*graph.Node
	for _, name := range expected {
		node, err := nodeNamed(doc, name)
		if err != nil {
			return err
		}
		needed = append(needed, node)
	}
	for i := 0; i < len(needed); i++ {
		for _, hop := range doc.HopsTo(needed[i]) {
			if pins[needed[i]] == nil && hop.Enabled() && !slices.Contains(needed, hop.From()) {
				needed = append(needed, hop.From())
			}
		}
	}
	spare := slices.DeleteFunc(slices.Clone(doc.Hops()), func(h *graph.Hop) bool { return pins[h.To()] == nil || slices.Contains(needed, h.From()) })
	return doc.EnableHops(false, spare...)
}

// collect runs a preview, and keeps the first rows of its steps. It stops when one of them has its most rows or, with all set, when each has.
func collect(ctx context.Context, options trans.Options, most int, all bool) (map[string][]*row.Batch, error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	var mu sync.Mutex
	var failures []string
	sent, counts, scope := map[string][]*row.Batch{}, map[string]int{}, *options.Scope
	scope.Log = scope.Log.Tee(func(line logs.Line) {
		mu.Lock()
		defer mu.Unlock()
		failures = append(failures, line.Subject+": "+line.Message)
	}, logs.Error)
	options.Scope, options.Tap = &scope, func(sender string, _ int, b *row.Batch) {
		mu.Lock()
		defer mu.Unlock()
		full := 0
		for _, name := range options.Preview {
			if n := min(b.Len, most-counts[name]); n > 0 && scope.Doc.Node(name).Name() == sender {
				sent[name], counts[name] = append(sent[name], b.Slice(0, n).Detach()), counts[name]+n
			}
			if counts[name] == most {
				full++
			}
		}
		if full == len(options.Preview) || full > 0 && !all {
			stop()
		}
	}
	run, err := trans.New(options)
	if err == nil {
		err = run.Start(running)
	}
	if err == nil && run.Wait().Errors > 0 {
		err = errors.New(cmp.Or(strings.Join(failures, "\n"), "the transformation failed"))
	}
	return sent, cmp.Or(context.Cause(ctx), err)
}

func hasTargets(node *graph.Node) bool {
	_, record, err := analysis.Read(node)
	return err == nil && len(record.Texts(spec.TargetStep)) > 0
}
