package pinned

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"spoon/engine/analysis"
	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/trans"
	"spoon/graph"
)

// DefaultRows is how many rows are pinned to a step unless the user says otherwise.
const DefaultRows = 100

// Choice says what to record.
type Choice struct {
	Pin        []string // none means the steps that read from outside the transformation
	Expect     []string // none means the last steps, and those that feed a pinned one
	Rows       int      // the most that are pinned to a step
	Parameters map[string]string
	Variables  map[string]string
}

// Record makes a test of the transformation that scope was entered for. Like a preview it reads, but writes, sends and deletes nothing.
func Record(ctx context.Context, scope *host.Scope, choice Choice) (*Test, error) {
	if _, err := scope.Doc.Trans(); err != nil {
		return nil, err
	}
	if node := analysis.OnLoop(scope.Doc); node != nil {
		return nil, &analysis.StepError{Step: node.Name(), Err: analysis.ErrLoop}
	}
	pins, err := chosen(scope.Doc, choice.Pin, func(n *graph.Node) bool { return readsOutside(n) && !analysis.Names(choice.Expect, n) })
	if err != nil {
		return nil, err
	}
	expected, err := chosen(scope.Doc, choice.Expect, func(n *graph.Node) bool { return !slices.Contains(pins, n) && endsStretch(n, pins) })
	if err != nil {
		return nil, err
	}
	if len(expected) == 0 {
		return nil, errors.New("no step is left to test below the pinned ones; to test a reader on its real data, choose it as the step to expect rows of")
	}
	t := &Test{Parameters: withoutSecrets(choice.Parameters), Variables: withoutSecrets(choice.Variables)}
	if t.Pinned, err = recordPins(ctx, scope, pins, cmp.Or(choice.Rows, DefaultRows)); err != nil {
		return nil, err
	}
	for _, node := range expected {
		t.Expected = append(t.Expected, Expectation{AnyOrder: mixesRows(node, pins), Table: Table{Step: node.Name()}})
	}
	return t, t.Update(ctx, scope)
}

func withoutSecrets(values map[string]string) map[string]string {
	values = maps.Clone(values)
	maps.DeleteFunc(values, func(name, text string) bool { return analysis.IsSecretName(name) || analysis.Redact(text) != text })
	return values
}

func chosen(doc *graph.Document, names []string, usual func(*graph.Node) bool) (nodes []*graph.Node, err error) {
	if len(names) == 0 {
		return slices.DeleteFunc(analysis.Running(doc), func(n *graph.Node) bool { return !usual(n) }), nil
	}
	for _, name := range names {
		node, err := nodeNamed(doc, name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(nodes, node) {
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

// readsOutside reports a step whose rows may differ on another day or machine.
func readsOutside(node *graph.Node) bool {
	kind, settings, err := step.Read(node)
	switch {
	case err != nil || hasTargets(node) || kind.HasSideEffects(settings) || kind.ID == "DataGrid" || kind.ID == "RowGenerator":
		return false
	case len(analysis.Upstream(node)) == 0 || kind.Category == "Input" && !parsesAField(kind, settings):
		return true
	}
	return len(spec.Of(settings).Texts(spec.Connection)) > 0
}

// parsesAField reports a reader of JSON or the like that names no file, and so takes its text from its rows.
func parsesAField(kind *step.Type, settings step.Settings) bool {
	return slices.Contains([]string{"JsonInput", "getXMLData", "YamlInput"}, kind.ID) && len(spec.Of(settings).Texts(spec.File)) == 0
}

func endsStretch(node *graph.Node, pins []*graph.Node) bool {
	return !slices.ContainsFunc(node.Document().HopsFrom(node), func(h *graph.Hop) bool {
		return h.Enabled() && !h.IsError() && !slices.Contains(pins, h.To())
	})
}

// mixesRows reports whether timing decides the order of a step's rows.
func mixesRows(node *graph.Node, pins []*graph.Node) bool {
	kind, settings, err := step.Read(node)
	if err != nil || slices.Contains(pins, node) {
		return false
	}
	var main int
	for _, hop := range node.Document().HopsTo(node) {
		if hop.Enabled() && mixesRows(hop.From(), pins) {
			return true
		}
		if hop.Enabled() && !analysis.Names(spec.Of(settings).Texts(spec.InfoStep), hop.From()) {
			main++
		}
	}
	return main > 1 && !kind.SeparateInputs || node.Copies() != "1" || node.Partitioning().Method != graph.PartitionNone
}

func recordPins(ctx context.Context, scope *host.Scope, pins []*graph.Node, most int) ([]Table, error) {
	if len(pins) == 0 {
		return nil, nil
	}
	options := trans.Options{Scope: scope}
	for _, node := range pins {
		options.Preview = append(options.Preview, node.Name())
	}
	sent, err := collect(ctx, options, most, true)
	if err != nil {
		return nil, err
	}
	layouts := analysis.NewLayouts(ctx, scope)
	layouts.Live = true
	tables := make([]Table, len(pins))
	for i, node := range pins {
		batches := sent[node.Name()]
		if len(batches) == 0 {
			layout, err := layouts.Output(node)
			if err != nil {
				return nil, fmt.Errorf("%q sent no rows, and its fields cannot be found: %w", node.Name(), err)
			}
			batches = []*row.Batch{row.Empty(layout)}
		}
		tables[i] = tableOf(node.Name(), batches)
	}
	return tables, nil
}
