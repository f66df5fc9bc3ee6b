package analysis

import (
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
)

// Read gives the type and the settings of a step or a job entry. It fails when the type is not supported.
func Read(node *graph.Node) (spec.About, spec.Record, error) {
	if node.Document().Kind() == graph.Job {
		t, settings, err := entry.Read(node)
		if err != nil {
			return spec.About{}, spec.Record{}, err
		}
		return t.About, spec.Of(settings), nil
	}
	t, settings, err := step.Read(node)
	if err != nil {
		return spec.About{}, spec.Record{}, err
	}
	return t.About, spec.Of(settings), nil
}

// Retarget changes each mention of a step in holder's settings. Hand it to Document.OnRetarget,
// and renaming or deleting a step updates every reference.
func Retarget(holder *graph.Node, from, to string) {
	replace(holder, from, to, spec.InfoStep, spec.TargetStep, spec.OtherStep)
}

// RenameConnection makes the steps, entries and log tables that use one connection use another, and tells how many do. Call it inside an edit.
func RenameConnection(doc *graph.Document, from, to string) (changed int) {
	return replaceAll(doc, from, to, spec.Connection)
}

// ConnectionUsers lists the steps or entries that name a connection, and tells whether the document's own settings do, as for a log table.
func ConnectionUsers(doc *graph.Document, name string) (nodes []*graph.Node, settings bool) {
	is := func(text string) bool { return strings.EqualFold(text, name) }
	mentions := func(in *etree.Element) (n int) {
		for _, el := range in.FindElements(".//connection") {
			if is(el.Text()) {
				n++
			}
		}
		return n
	}
	elsewhere := mentions(doc.Root())
	for _, node := range doc.Nodes() {
		own := mentions(node.Element())
		elsewhere -= own
		if _, record, err := Read(node); err != nil && own > 0 || err == nil && slices.ContainsFunc(record.Texts(spec.Connection), is) {
			nodes = append(nodes, node)
		}
	}
	return nodes, elsewhere > 0
}

// RenameServer is RenameConnection for a slave server.
func RenameServer(doc *graph.Document, from, to string) (changed int) {
	return replaceAll(doc, from, to, spec.Server)
}

func replaceAll(doc *graph.Document, from, to string, role spec.Role) (changed int) {
	for _, node := range doc.Nodes() {
		if replace(node, from, to, role) {
			changed++
		}
	}
	// Log tables, and the types that we lack, name theirs in a tag of the same name.
	for _, el := range doc.Root().FindElements(".//connection") {
		if el.Text() != to && strings.EqualFold(el.Text(), from) {
			el.SetText(to)
			changed++
		}
	}
	return changed
}

func replace(node *graph.Node, from, to string, roles ...spec.Role) (changed bool) {
	_, record, err := Read(node)
	if err != nil {
		return false
	}
	for owner, s := range record.Scalars() {
		for _, role := range roles {
			if owner.Role(s) == role && strings.EqualFold(owner.Text(s), from) {
				changed = owner.SetText(s, to) == nil
			}
		}
	}
	record.Write(node.Element())
	return changed
}
