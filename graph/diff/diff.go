// Package diff tells what changed between two documents, in their own terms. Positions and the time of saving are no change.
package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/graph"
)

// Verb is what happened to a part of a document.
type Verb string

// The verbs.
const (
	Added   Verb = "added"
	Removed Verb = "removed"
	Changed Verb = "changed"
	Renamed Verb = "renamed"
)

// Change is what happened to one step, entry, hop, connection or note, or to the document's own settings.
type Change struct {
	Verb    Verb
	Subject string
	Details []string
}

func (c Change) String() string {
	return strings.Join(append([]string{string(c.Verb) + " " + c.Subject}, c.Details...), "\n    ")
}

// Show gives the text of a tag as it may be printed.
type Show func(*etree.Element) string

type comparison struct {
	show    Show
	renamed map[string]string // new names by old
	changes []Change
}

// Documents lists the changes from a to b.
func Documents(a, b *graph.Document, show Show) []Change {
	c := &comparison{show: show, renamed: map[string]string{}}
	if a.Kind() != b.Kind() {
		return []Change{{Verb: Changed, Subject: fmt.Sprintf("from a %s to a %s", a.Kind(), b.Kind())}}
	}
	c.compare("settings", ownSettings(a), ownSettings(b))
	c.parts(connections(a), connections(b))
	before, after := nodes(a), nodes(b)
	c.findRenames(before, after)
	c.parts(before, after)
	c.hops(a, b)
	c.parts(errorHandlings(a, c.newName), errorHandlings(b, sameName))
	c.notes(a, b)
	return c.changes
}

func (c *comparison) add(verb Verb, subject string, details ...string) {
	c.changes = append(c.changes, Change{verb, subject, details})
}

func (c *comparison) compare(subject string, a, b settings) {
	if details := c.details("", a, b); len(details) > 0 {
		c.add(Changed, subject, details...)
	}
}

// part is something with a name and settings.
type part struct {
	subject  string
	settings settings
	node     *graph.Node
}

func find(parts []part, subject string) int {
	return slices.IndexFunc(parts, func(p part) bool { return p.subject == subject })
}

func (c *comparison) parts(before, after []part) {
	for _, p := range before {
		if find(after, p.subject) < 0 {
			c.add(Removed, p.subject)
		}
	}
	for _, p := range after {
		if at := find(before, p.subject); at >= 0 {
			c.compare(p.subject, before[at].settings, p.settings)
		} else {
			c.add(Added, p.subject, c.listing("", p.settings)...)
		}
	}
}

// findRenames takes a new node for one that is gone when it has that one's type, and its settings or else its place.
func (c *comparison) findRenames(before, after []part) {
	for _, alike := range []func(a, b part) bool{
		func(a, b part) bool { return a.settings.digest() == b.settings.digest() },
		func(a, b part) bool { return a.node.Position() == b.node.Position() },
	} {
		for i, old := range before {
			if find(after, old.subject) >= 0 {
				continue
			}
			at := slices.IndexFunc(after, func(p part) bool {
				return p.node.Type() == old.node.Type() && find(before, p.subject) < 0 && alike(old, p)
			})
			if at >= 0 {
				c.add(Renamed, fmt.Sprintf("%s to %q", old.subject, after[at].node.Name()))
				c.renamed[old.node.Name()], before[i].subject = after[at].node.Name(), after[at].subject
			}
		}
	}
}

func sameName(name string) string { return name }

func (c *comparison) newName(name string) string {
	if renamed, ok := c.renamed[name]; ok {
		return renamed
	}
	return name
}

func (c *comparison) hops(a, b *graph.Document) {
	before, after := map[string]string{}, map[string]string{}
	for _, hop := range b.Hops() {
		after[hopName(hop, sameName)] = hopState(hop)
	}
	for _, hop := range a.Hops() {
		name := hopName(hop, c.newName)
		if before[name] = hopState(hop); after[name] == "" {
			c.add(Removed, name)
		}
	}
	for _, hop := range b.Hops() {
		switch name, state := hopName(hop, sameName), hopState(hop); {
		case before[name] == "" && state == "enabled":
			c.add(Added, name)
		case before[name] == "":
			c.add(Added, name, state)
		case before[name] != state:
			c.add(Changed, name, before[name]+" -> "+state)
		}
	}
}

func hopName(hop *graph.Hop, name func(string) string) string {
	end := func(n *graph.Node) string {
		if n.Nr() > 0 {
			return fmt.Sprintf("%q (copy %d)", name(n.Name()), n.Nr())
		}
		return fmt.Sprintf("%q", name(n.Name()))
	}
	return "hop " + end(hop.From()) + " -> " + end(hop.To())
}

func hopState(hop *graph.Hop) string {
	state := "disabled"
	if hop.Enabled() {
		state = "enabled"
	}
	return state + map[graph.HopCondition]string{graph.OnSuccess: ", on success", graph.OnFailure: ", on failure"}[hop.Condition()]
}

func (c *comparison) notes(a, b *graph.Document) {
	onlyIn := func(doc, other *graph.Document, verb Verb) {
		for _, note := range doc.Notes() {
			same := func(n *graph.Note) bool { return slices.Equal(lines(n.Text()), lines(note.Text())) }
			if text := note.Element().SelectElement("note"); text != nil && !slices.ContainsFunc(other.Notes(), same) {
				c.add(verb, "note", lines(c.show(text))...)
			}
		}
	}
	onlyIn(a, b, Removed)
	onlyIn(b, a, Added)
}
