package check

import (
	"errors"
	"slices"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/vars"
	"spoon/graph"
)

func (c *checker) step(node *graph.Node, written spec.Record) {
	record := written.Expanded(c.scope.Vars.Expand)
	c.hops(node, record)
	c.union(node, record)
	c.order(node, record)
	missing := c.fields(node, record)
	_, err := c.layouts.Output(node)
	blamed, ok := errors.AsType[*analysis.StepError](err)
	if ok && blamed.Step == node.Name() && !missing && written.Validate() == nil &&
		!errors.Is(err, step.ErrUnknownLayout) && !errors.Is(err, analysis.ErrLoop) && len(vars.Names(err.Error())) == 0 {
		c.add(node, Error, BadSetting, "%v", blamed.Err)
	}
}

func joined(from, to *graph.Node) bool {
	if from == nil || to == nil {
		return false
	}
	hop := from.Document().Hop(from, to)
	return hop != nil && hop.Enabled()
}

func (c *checker) hops(node *graph.Node, record spec.Record) {
	doc := c.scope.Doc
	for _, name := range record.Texts(spec.InfoStep) {
		if !joined(doc.Node(name), node) {
			c.add(node, Error, BadHop, "no enabled hop comes from the step %q", name)
		}
	}
	for _, name := range record.Texts(spec.TargetStep) {
		if !joined(node, doc.Node(name)) {
			c.add(node, Warning, BadHop, "no enabled hop leads to the step %q", name)
		}
	}
	for _, name := range record.Texts(spec.OtherStep) {
		if doc.Node(name) == nil {
			c.add(node, Warning, BadHop, "there is no step %q", name)
		}
	}
}

// fields reports whether a setting names a field that neither an input nor the step itself has.
func (c *checker) fields(node *graph.Node, record spec.Record) (missing bool) {
	known := record.Texts(spec.NewField)
	var inputs int
	for _, hop := range c.scope.Doc.HopsTo(node) {
		if !hop.Enabled() {
			continue
		}
		layout, err := c.layouts.Between(hop.From(), node)
		if err != nil {
			return false
		}
		known, inputs = append(known, layout.Names()...), inputs+1
	}
	for _, name := range record.Texts(spec.Field) {
		if inputs > 0 && len(vars.Names(name)) == 0 && !contains(known, name) {
			missing = true
			c.add(node, Error, MissingField, "there is no field %q in its input", name)
		}
	}
	return missing
}

func contains(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

func (c *checker) mainInputs(node *graph.Node, record spec.Record) (senders []*graph.Node) {
	for _, hop := range c.scope.Doc.HopsTo(node) {
		if hop.Enabled() && !analysis.Names(record.Texts(spec.InfoStep), hop.From()) {
			senders = append(senders, hop.From())
		}
	}
	return senders
}

func (c *checker) union(node *graph.Node, record spec.Record) {
	if kind, _ := step.Types.Lookup(node.Type()); kind.SeparateInputs {
		return
	}
	var first *row.Layout
	var firstName string
	for _, sender := range c.mainInputs(node, record) {
		switch layout, err := c.layouts.Between(sender, node); {
		case err != nil:
		case first == nil:
			first, firstName = layout, sender.Name()
		case !first.SameShape(layout):
			severity := Warning
			if mixed := analysis.MixedFields(first, layout); len(mixed) > 0 && analysis.Reader(node, mixed) != nil {
				severity = Error
			}
			c.add(node, severity, UnlikeLayouts, "%q sends %s, but %q sends %s", firstName, first, sender.Name(), layout)
		}
	}
}
