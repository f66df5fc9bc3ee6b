package spec

import (
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// A list whose path ends in /* has no element for each item. The tags of all its items stand side by side,
// as in Kettle's file lists, and the nth tag of each name belongs to the nth item. The first setting counts the items.

func (s *Setting) columnsAt() (parent string, ok bool) {
	return strings.CutSuffix(s.Paths[0], "/*")
}

// gatherColumns makes an element for each item, from copies of its tags.
func gatherColumns(parent *etree.Element, item *Schema) []*etree.Element {
	var items []*etree.Element
	for i, column := range item.Settings {
		for n, cell := range itemElements(parent, column.Paths[0]) {
			if i == 0 {
				items = append(items, etree.NewElement("item"))
			}
			if n < len(items) {
				items[n].AddChild(cell.Copy())
			}
		}
	}
	return items
}

// writeColumns changes tags where they stand, unless some must come or go.
func writeColumns(parent *etree.Element, item *Schema, items []Record) {
	fresh := make([]*etree.Element, len(items))
	for n := range items {
		fresh[n] = etree.NewElement("item")
		items[n].WriteAll(fresh[n])
	}
	uneven := func(column *Setting) bool { return len(itemElements(parent, column.Paths[0])) != len(items) }
	if !slices.ContainsFunc(item.Settings, uneven) {
		for _, column := range item.Settings {
			for n, cell := range itemElements(parent, column.Paths[0]) {
				SetTextAt(cell, ".", TextAt(fresh[n], column.Paths[0]))
			}
		}
		return
	}
	for _, column := range item.Settings {
		for _, cell := range itemElements(parent, column.Paths[0]) {
			parent.RemoveChild(cell)
		}
	}
	at := 0
	for _, el := range fresh {
		for _, cell := range el.ChildElements() {
			parent.InsertChildAt(at, cell)
			at++
		}
	}
}
