package graph_test

import (
	"bytes"
	"os"
	"testing"

	"spoon/graph"
	"spoon/graph/corpustest"
)

func TestCorpusSavesByteForByte(t *testing.T) {
	corpustest.Each(t, func(d *graph.Document) {
		original, err := os.ReadFile(d.Filename())
		must(t, err)
		if !bytes.Equal(saved(t, d.Clone()), original) {
			t.Errorf("%s changed", d.Filename())
		}
		if len(d.Nodes()) == 0 {
			return
		}
		d.Move(graph.Selection{Nodes: d.Nodes()[:1]}, graph.Point{X: 1, Y: 1})
		if n := changedLines(original, saved(t, d)); n < 1 || n > 2 {
			t.Errorf("%s: a move changed %d lines", d.Filename(), n)
		}
		all := graph.Selection{Nodes: d.Nodes(), Notes: d.Notes()}
		_, err = d.Duplicate(all)
		must(t, err)
		d.Delete(all)
		_, err = graph.Parse(saved(t, d), d.Filename())
		must(t, err)
		for d.Undo() {
			continue
		}
		if !bytes.Equal(saved(t, d), original) || d.Dirty() {
			t.Errorf("%s: undo did not bring it back", d.Filename())
		}
	})
}

// changedLines is -1 when the number of lines differs.
func changedLines(a, b []byte) int {
	before, after := bytes.Split(a, []byte("\n")), bytes.Split(b, []byte("\n"))
	if len(before) != len(after) {
		return -1
	}
	changed := 0
	for i := range before {
		if !bytes.Equal(before[i], after[i]) {
			changed++
		}
	}
	return changed
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saved(t testing.TB, d *graph.Document) []byte {
	t.Helper()
	data, err := d.Bytes()
	must(t, err)
	return data
}
