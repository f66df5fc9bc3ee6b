// Package catalog is the step and job entry types as a designer offers them:
// what can be added to a document, how it is drawn, and what a new hop can be for.
package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
)

// Item is something that can be added to a document.
type Item struct {
	spec.About
	// New makes its settings.
	New func() spec.Record
}

const (
	specialEntry = "SPECIAL"
	dummyIcon    = "general/dummy"
)

// usualFirst are the categories that Spoon's palette starts with.
var usualFirst = []string{"General", "Input", "Output", "Transform", "Utility", "Flow", "Scripting", "Lookup", "Joins"}

// Items lists what a kind of document can hold, by category and name.
func Items(kind graph.Kind) []Item {
	var items []Item
	if kind == graph.Transformation {
		for _, t := range step.Types.All() {
			items = append(items, Item{t.About, func() spec.Record { return spec.Of(t.New()) }})
		}
	} else {
		for _, t := range entry.Types.All() {
			item := Item{t.About, func() spec.Record { return spec.Of(t.New()) }}
			if items = append(items, item); t.ID == specialEntry {
				items = append(items, dummyOf(item))
			}
		}
	}
	rank := func(item Item) uint { return uint(slices.Index(usualFirst, item.Category)) }
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(rank(a), rank(b)) })
	return slices.DeleteFunc(items, func(item Item) bool { return item.Hidden })
}

// dummyOf gives the Dummy entry, which Kettle stores under Start's type.
func dummyOf(start Item) Item {
	dummy := start
	dummy.Name, dummy.Icon, dummy.Help = "Dummy", dummyIcon, "Does nothing."
	dummy.New = func() spec.Record {
		record := start.New()
		_ = record.SetText(record.Schema.Named("Start"), "N")
		_ = record.SetText(record.Schema.Named("Dummy"), "Y")
		return record
	}
	return dummy
}

// Find gives the first item of a type.
func Find(kind graph.Kind, id string) (Item, bool) {
	for _, item := range Items(kind) {
		if item.ID == id {
			return item, true
		}
	}
	return Item{}, false
}

// New makes an empty transformation, or a job with its Start entry.
func New(kind graph.Kind, name string) *graph.Document {
	doc := graph.New(kind, name)
	if start, ok := Find(kind, specialEntry); ok {
		start.Add(doc, graph.Point{X: 5 * graph.Grid, Y: 8 * graph.Grid})
	}
	return doc.Clone()
}

// Summary is the first sentence of the help.
func (item Item) Summary() string {
	first, _, _ := strings.Cut(item.Help, "\n")
	if sentence, _, more := strings.Cut(first, ". "); more {
		return sentence + "."
	}
	return first
}

// Add puts the item in a document. A job has one Start, so adding another gives the one that it has.
func (item Item) Add(doc *graph.Document, at graph.Point) *graph.Node {
	if item.ID == specialEntry && item.Icon != dummyIcon {
		if i := slices.IndexFunc(doc.Nodes(), (*graph.Node).IsStart); i >= 0 {
			return doc.Nodes()[i]
		}
	}
	return doc.AddNode(item.ID, item.Name, at, func(el *etree.Element) { item.New().WriteAll(el) })
}

// About describes a node's type. A type that this program lacks has only its id for a name.
func About(node *graph.Node) spec.About {
	if node.Document().Kind() == graph.Transformation {
		if t, ok := step.Types.Lookup(node.Type()); ok {
			return t.About
		}
	} else if t, ok := entry.Types.Lookup(node.Type()); ok && t.ID == specialEntry && !node.IsStart() {
		return dummyOf(Item{About: t.About}).About
	} else if ok {
		return t.About
	}
	return spec.About{Name: node.Type()}
}

// Traits are a step's, or none for a job entry or a type that this program lacks.
func Traits(node *graph.Node) step.Traits {
	if t, ok := step.Types.Lookup(node.Type()); ok && node.Document().Kind() == graph.Transformation {
		return t.Traits
	}
	return step.Traits{}
}
