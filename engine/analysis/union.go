package analysis

import (
	"slices"
	"strings"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/graph"
)

// MixedFields names the fields whose values a union of both layouts would mix up: their types differ,
// or their name stands at another place in the other layout.
func MixedFields(a, b *row.Layout) []string {
	var names []string
	for i := range min(a.Len(), b.Len()) {
		x, y := a.Fields[i], b.Fields[i]
		retyped := x.Type != y.Type && y.Type != value.None
		moved := !strings.EqualFold(x.Name, y.Name) && (b.Index(x.Name) >= 0 || a.Index(y.Name) >= 0)
		if retyped || moved {
			names = append(names, x.Name, y.Name)
		}
	}
	return slices.Compact(names)
}

// Reader finds a step, n or one below it, that looks at the values of one of the fields. It gives nil when none does.
func Reader(n *graph.Node, fields []string) *graph.Node {
	below := Downstream(n)
	for _, candidate := range n.Document().Nodes() {
		if (candidate == n || below[candidate]) && reads(candidate, fields) {
			return candidate
		}
	}
	return nil
}

func reads(n *graph.Node, fields []string) bool {
	t, settings, err := step.Read(n)
	if err != nil || t.Reads == step.ReadsAll {
		return true
	}
	named := spec.Of(settings).Texts(spec.Field)
	if len(named) == 0 {
		return t.Reads == step.ReadsNamedOrAll
	}
	return slices.ContainsFunc(named, func(name string) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return strings.EqualFold(name, field) })
	})
}
