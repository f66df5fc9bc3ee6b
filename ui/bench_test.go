package ui

import (
	"strconv"
	"testing"

	"fyne.io/fyne/v2"

	"spoon/engine/catalog"
	"spoon/graph"
)

// largeDesigner has large.ktr in its folder: 500 steps of several types, in chains of 25.
func largeDesigner(b *testing.B) *designer {
	d, doc := newDesigner(b), graph.New(graph.Transformation, "large")
	var last *graph.Node
	for n := range 500 {
		item, _ := catalog.Find(graph.Transformation, []string{"Calculator", "FilterRows", "SelectValues", "StreamLookup", "SortRows"}[n%5])
		item.Name += " " + strconv.Itoa(n)
		node := item.Add(doc, graph.Point{X: 48 + n%25*128, Y: 48 + n/25*96})
		if n%25 > 0 {
			d.must(catalog.Connect(last, node, catalog.Likeliest(last, node)))
		}
		last = node
	}
	d.must(doc.SaveAs(d.path("large.ktr")))
	return d
}

func (d *designer) open(name string) {
	d.w.Open(d.path(name), nil)
	d.Until(func() bool { return d.e() != nil })
}

func BenchmarkOpen500Steps(b *testing.B) {
	d := largeDesigner(b)
	for b.Loop() {
		d.open("large.ktr")
		d.w.remove(d.w.current)
	}
}

// An edit lays the canvas out again, and brings the tabs and the toolbar up to date.
func BenchmarkEdit500Steps(b *testing.B) {
	d := largeDesigner(b)
	d.open("large.ktr")
	d.pick("Calculator 0")
	for b.Loop() {
		d.Press(fyne.KeyRight)
	}
}

func BenchmarkSelectAmong500Steps(b *testing.B) {
	d := largeDesigner(b)
	d.open("large.ktr")
	for n := 0; b.Loop(); n++ {
		d.e().reveal(d.e().Doc.Nodes()[n%500])
	}
}

func BenchmarkScrollMillionRowPreview(b *testing.B) {
	d := newDesigner(b, "five-million-rows.ktr")
	d.pick("Shop and amount")
	d.e().preview(1_000_000, false)
	d.finish()
	table := d.e().results.rows.Table
	d.equal("rows", table.RowCount(), 1_000_000)
	for n := 0; b.Loop(); n++ {
		table.Select(n*99_991%1_000_000, 0)
	}
}
