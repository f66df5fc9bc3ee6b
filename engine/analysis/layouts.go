// Package analysis works out what a document would do without running it: its fields and its problems.
package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/graph"
)

// Layouts finds the fields on the hops of a transformation. It remembers its answers,
// so it is for one state of the document and one goroutine.
type Layouts struct {
	// Live lets steps read files and ask databases for their fields.
	Live bool
	// Known, when set, gives the fields that a run has seen on a hop, or nil.
	Known func(from, to *graph.Node) *row.Layout

	ctx     context.Context
	scope   *host.Scope
	trans   graph.TransMeta
	outputs map[outlet]answer
}

type outlet struct {
	node   *graph.Node
	target string
}

type answer struct {
	layout *row.Layout
	err    error
}

// StepError is the fault in a step that keeps its fields, and those of the steps below, from being known.
type StepError struct {
	Step string
	Err  error
}

func (e *StepError) Error() string { return fmt.Sprintf("%s: %v", e.Step, e.Err) }
func (e *StepError) Unwrap() error { return e.Err }

// NewLayouts works on the document that scope was entered for.
func NewLayouts(ctx context.Context, scope *host.Scope) *Layouts {
	return &Layouts{ctx: ctx, scope: scope, trans: graph.TransMeta{Document: scope.Doc}, outputs: map[outlet]answer{}}
}

// Output is the fields that a step sends along its ordinary hops.
func (l *Layouts) Output(node *graph.Node) (*row.Layout, error) { return l.output(outlet{node: node}) }

// Input is the fields of a step's main input.
func (l *Layouts) Input(node *graph.Node) (*row.Layout, error) {
	var info []string
	if _, settings, err := step.Read(node); err == nil {
		info = spec.Of(settings).Texts(spec.InfoStep)
	}
	return l.mainInput(node, info)
}

// Between is the fields that one step sends to another.
func (l *Layouts) Between(from, to *graph.Node) (*row.Layout, error) {
	if l.Known != nil {
		if known := l.Known(from, to); known != nil {
			return known, nil
		}
	}
	if hop := l.trans.Hop(from, to); hop != nil && hop.IsError() {
		return l.rejected(from)
	}
	if t, ok := step.Types.Lookup(from.Type()); ok {
		if _, differs := t.New().(step.TargetLayouter); differs {
			return l.output(outlet{from, to.Name()})
		}
	}
	return l.Output(from)
}

// Design is what a step's Layout, or its Get fields, is given with these settings.
// When the main input's fields cannot be found it has none, and the error says why.
func (l *Layouts) Design(node *graph.Node, settings step.Settings) (*step.Design, error) {
	d := &step.Design{Scope: l.scope, Ctx: l.ctx, Name: node.Name(), Live: l.Live}
	for _, hop := range l.trans.HopsTo(node) {
		if hop.Enabled() {
			d.Inputs = append(d.Inputs, hop.From().Name())
		}
	}
	d.From = func(name string) (*row.Layout, error) {
		from := l.trans.Node(name)
		if from == nil {
			return nil, fmt.Errorf("there is no step %q", name)
		}
		return l.Between(from, node)
	}
	var err error
	if d.In, err = l.mainInput(node, spec.Of(settings).Texts(spec.InfoStep)); err != nil {
		d.In = row.NewLayout()
	}
	return d, err
}

// mainInput is the first sender's whose fields are known: the rows of a union take one layout.
func (l *Layouts) mainInput(node *graph.Node, info []string) (*row.Layout, error) {
	var failure error
	for _, hop := range l.trans.HopsTo(node) {
		if !hop.Enabled() || Names(info, hop.From()) {
			continue
		}
		layout, err := l.Between(hop.From(), node)
		if err == nil {
			return layout, nil
		} else if failure == nil {
			failure = err
		}
	}
	if failure != nil {
		return nil, failure
	}
	return row.NewLayout(), nil
}

// Names reports whether one of the names, as settings hold them, means the node.
func Names(names []string, node *graph.Node) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, node.Name()) })
}

func (l *Layouts) output(o outlet) (*row.Layout, error) {
	if known, ok := l.outputs[o]; ok {
		return known.layout, known.err
	}
	// Stands as the answer should the search come back here.
	l.outputs[o] = answer{err: &StepError{o.node.Name(), ErrLoop}}
	layout, err := l.declared(o)
	l.outputs[o] = answer{layout, err}
	return layout, err
}

func (l *Layouts) declared(o outlet) (*row.Layout, error) {
	_, settings, err := step.Read(o.node)
	if err != nil {
		return nil, &StepError{o.node.Name(), err}
	}
	settings = spec.Expand(settings, l.scope.Vars.Expand)
	if referrer, ok := settings.(host.Referrer); ok && !l.Live && host.IsRemote(referrer.Refers().Path()) {
		return nil, &StepError{o.node.Name(), step.ErrUnknownLayout}
	}
	d, err := l.Design(o.node, settings)
	if err != nil {
		return nil, err
	}
	layout, err := d.Layout(settings, o.target)
	return layout, blame(o.node, err)
}

// rejected takes a reader's rows, which come from no input, to be like those it sends on.
func (l *Layouts) rejected(node *graph.Node) (*row.Layout, error) {
	layout, err := l.Input(node)
	if err == nil && layout.Len() == 0 {
		layout, err = l.Output(node)
	}
	if err != nil {
		return nil, err
	}
	handling, _ := l.trans.ErrorHandling(node)
	fields := ErrorFields(handling, l.scope.Vars.Expand, node.Name())
	return layout.Add(slices.DeleteFunc(fields[:], func(m value.Meta) bool { return m.Name == "" })...), nil
}

// ErrorFields describes an error hop's count, descriptions, fields and codes. Those with no name are not added to rows.
func ErrorFields(h graph.ErrorHandling, expand func(string) string, origin string) [4]value.Meta {
	fields := [4]value.Meta{
		value.TypeDefaults(expand(h.CountField), value.Integer),
		value.NewMeta(expand(h.DescriptionsField), value.String),
		value.NewMeta(expand(h.FieldsField), value.String),
		value.NewMeta(expand(h.CodesField), value.String),
	}
	fields[0].Length, fields[0].Precision = 3, 0
	for i := range fields {
		fields[i].Origin = origin
	}
	return fields
}
