package step

import (
	"context"
	"errors"
	"slices"

	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/value"
)

// ErrUnknownLayout says that a step's fields cannot be known without running, reading or connecting.
// It silences the checks of the steps below.
var ErrUnknownLayout = errors.New("the fields are not known until the step runs")

// Design is what a step is given to work out its fields.
type Design struct {
	*host.Scope
	Ctx    context.Context
	Name   string      // the step's
	In     *row.Layout // of the main input, which leaves out info steps; empty when there is none
	Inputs []string    // every step with a hop to this one, in hop order
	Live   bool        // it may read files and ask databases; it never changes anything

	// From gives the fields that one of the Inputs sends here.
	From func(step string) (*row.Layout, error)
}

// Layout is the layout that s sends to target, or to its ordinary hops when target is blank.
// Fields that have no origin yet get this step as theirs.
func (d *Design) Layout(s Settings, target string) (out *row.Layout, err error) {
	defer Recover(&err)
	if t, ok := s.(TargetLayouter); ok && target != "" {
		out, err = t.TargetLayout(d, target)
	} else {
		out, err = s.Layout(d)
	}
	if err != nil || !slices.ContainsFunc(out.Fields, func(m value.Meta) bool { return m.Origin == "" }) {
		return out, err
	}
	out = &row.Layout{Fields: slices.Clone(out.Fields)}
	for i := range out.Fields {
		if out.Fields[i].Origin == "" {
			out.Fields[i].Origin = d.Name
		}
	}
	return out, nil
}
