package catalog

import (
	"slices"
	"strings"

	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
	"spoon/graph/scene"
)

// Look draws nodes and hops by what their types declare.
func Look() scene.Look {
	return scene.Look{Icon: func(node *graph.Node) string { return About(node).Icon }, Role: roleOf}
}

func roleOf(hop *graph.Hop) scene.Role {
	if s := naming(hop.From(), spec.TargetStep, hop.To()); s != nil {
		switch s.Paths[0] {
		case "send_true_to":
			return scene.TrueRows
		case "send_false_to":
			return scene.FalseRows
		}
		return scene.TargetRows
	}
	if naming(hop.To(), spec.InfoStep, hop.From()) != nil {
		return scene.InfoRows
	}
	return scene.MainRows
}

// naming finds the setting of holder that has the role and names the other step.
func naming(holder *graph.Node, role spec.Role, other *graph.Node) *spec.Setting {
	if record, ok := readIfHas(holder, role); ok {
		for owner, s := range record.Active() {
			if s.Role == role && strings.EqualFold(owner.Text(s), other.Name()) {
				return s
			}
		}
	}
	return nil
}

// readIfHas saves reading the settings of the many steps that name no other.
func readIfHas(node *graph.Node, role spec.Role) (spec.Record, bool) {
	t, ok := step.Types.Lookup(node.Type())
	if !ok || !HasRole(t.Schema(), role) {
		return spec.Record{}, false
	}
	return spec.Of(t.Read(node.Element())), true
}

// HasRole reports whether a setting, or a column of one of the lists, has the role. It looks no deeper: a condition's lists go on for ever.
func HasRole(schema *spec.Schema, role spec.Role) bool {
	has := func(s *spec.Setting) bool { return s.Role == role }
	return slices.ContainsFunc(schema.Settings, func(s *spec.Setting) bool {
		return has(s) || s.Kind == spec.List && slices.ContainsFunc(s.Item.Settings, has)
	})
}
