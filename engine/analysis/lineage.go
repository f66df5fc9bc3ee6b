package analysis

import (
	"slices"
	"strings"

	"spoon/engine/spec"
	"spoon/graph"
)

// Relation is what a step does with a field.
type Relation string

const (
	Makes  Relation = "makes"
	Passes Relation = "passes on"
	Reads  Relation = "reads"
	Drops  Relation = "drops"
)

// Link is one step on a field's way.
type Link struct {
	Node     *graph.Node
	Field    string
	Relation Relation
	Upstream bool // it is on the way to the traced step, or is that step
}

// Trace follows a field of a step's output back to where it was made, and on to where it ends.
// It follows a field through a rename or a calculation where one line of a step's list names both fields.
func (l *Layouts) Trace(node *graph.Node, field string) []Link {
	t := &tracer{Layouts: l, seen: map[Link]bool{}}
	t.back(node, field)
	slices.Reverse(t.links)
	t.onward(node, field)
	return t.links
}

type tracer struct {
	*Layouts
	links []Link
	seen  map[Link]bool
}

func (t *tracer) note(link Link) bool {
	if t.seen[link] {
		return false
	}
	t.seen[link], t.links = true, append(t.links, link)
	return true
}

func (t *tracer) carries(hop *graph.Hop, field string) bool {
	layout, err := t.Between(hop.From(), hop.To())
	return hop.Enabled() && err == nil && layout.Index(field) >= 0
}

func (t *tracer) back(node *graph.Node, field string) {
	link, sources := Link{node, field, Makes, true}, derived(node, field, spec.NewField, spec.Field)
	if slices.ContainsFunc(t.trans.HopsTo(node), func(hop *graph.Hop) bool { return t.carries(hop, field) }) {
		link.Relation, sources = Passes, append(sources, field)
	}
	if !t.note(link) {
		return
	}
	for _, hop := range t.trans.HopsTo(node) {
		for _, source := range sources {
			if t.carries(hop, source) {
				t.back(hop.From(), source)
			}
		}
	}
}

func (t *tracer) onward(node *graph.Node, field string) {
	for _, hop := range t.trans.HopsFrom(node) {
		if !t.carries(hop, field) {
			continue
		}
		next, link := hop.To(), Link{hop.To(), field, Passes, false}
		if out, err := t.Output(next); reads(next, []string{field}) {
			link.Relation = Reads
		} else if err == nil && out.Index(field) < 0 {
			link.Relation = Drops
		}
		if !t.note(link) {
			continue
		}
		t.onward(next, field)
		for _, made := range derived(next, field, spec.Field, spec.NewField) {
			if t.note(Link{next, made, Makes, false}) {
				t.onward(next, made)
			}
		}
	}
}

// derived lists the fields with the role wanted that stand in one record with the field in the role given.
func derived(node *graph.Node, field string, given, wanted spec.Role) []string {
	_, record, err := Read(node)
	if err != nil {
		return nil
	}
	var names []string
	for owner, s := range record.Active() {
		if owner.Role(s) != given || !strings.EqualFold(owner.Text(s), field) {
			continue
		}
		for _, other := range owner.Schema.Settings {
			if owner.Role(other) == wanted && owner.Text(other) != "" && !strings.EqualFold(owner.Text(other), field) {
				names = append(names, owner.Text(other))
			}
		}
	}
	return names
}
