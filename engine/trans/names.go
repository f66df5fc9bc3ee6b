package trans

import (
	"maps"
	"slices"
	"strings"

	"spoon/engine/row"
	"spoon/engine/spec"
)

// names is a set of field names. Nil holds every name.
type names struct {
	listed      map[string]bool
	expressions map[string]bool // any part of one may be a name
}

func noNames() *names { return &names{map[string]bool{}, map[string]bool{}} }

// namesIn takes every setting for a name, since keeping a field too many does no harm.
func namesIn(settings spec.Record) *names {
	n := noNames()
	for owner, setting := range settings.Scalars() {
		switch text := owner.Text(setting); owner.Role(setting) {
		case spec.Formula: // a name in quotes has its own quotes doubled
			n.expressions[fold(text)], n.expressions[fold(strings.ReplaceAll(text, `""`, `"`))] = true, true
		case spec.Java:
			n.expressions[fold(text)] = true
		default:
			n.add(text)
		}
	}
	return n
}

// fold gives one spelling to the names that Layout.Index takes for equal.
func fold(name string) string { return strings.ToLower(strings.ToUpper(strings.TrimSpace(name))) }

func (n *names) has(name string) bool {
	if name = fold(name); n == nil || n.listed[name] {
		return true
	}
	for expression := range n.expressions {
		if strings.Contains(expression, name) {
			return true
		}
	}
	return false
}

// add also adds what the field was called if a clash gave it a number.
func (n *names) add(name string) {
	name = fold(name)
	for numbered := true; numbered; {
		n.listed[name] = true
		stem := strings.TrimRight(name, "0123456789")
		numbered = stem != name && strings.HasSuffix(stem, "_")
		name = fold(strings.TrimSuffix(stem, "_"))
	}
}

// with adds the others, and gives the set.
func (n *names) with(others *names) *names {
	if n == nil || others == nil {
		return nil
	}
	maps.Copy(n.listed, others.listed)
	maps.Copy(n.expressions, others.expressions)
	return n
}

// lacking marks the fields that are not in the set. It is nil when all are.
func (n *names) lacking(layout *row.Layout) []bool {
	marks := make([]bool, layout.Len())
	for i, field := range layout.Fields {
		marks[i] = !n.has(field.Name)
	}
	if !slices.Contains(marks, true) {
		return nil
	}
	return marks
}
