package scene

import (
	"bytes"
	"image/color"
	"io"
	"slices"
	"testing"

	"spoon/assets"
	"spoon/graph"
	"spoon/graph/corpustest"
	"spoon/graph/lossless"
)

func monospace(text string, _ Font) float32 { return float32(len([]rune(text))) * 6 }

// document has a node for each letter, 200 apart, and a hop for each pair of letters.
func document(t *testing.T, kind graph.Kind, letters string, hops ...string) *graph.Document {
	d := graph.New(kind, "test")
	for i, letter := range letters {
		d.AddNode("Dummy", string(letter), graph.Point{X: 200 * i}, nil)
	}
	for _, hop := range hops {
		if _, err := d.AddHop(d.Node(hop[:1]), d.Node(hop[1:])); err != nil {
			t.Fatal(err)
		}
	}
	return d
}

func TestWhatLiesUnderAPoint(t *testing.T) {
	d := document(t, graph.Job, "ab", "ab")
	d.AddNote("a note that lies under the hop", graph.Point{X: 20})
	s := New(d, Look{}, monospace)
	for at, want := range map[Vec]Hit{
		{30, 16}:  {Node: s.Nodes[0]},
		{216, 44}: {Node: s.Nodes[1]},
		{70, 19}:  {Hop: s.Hops[0]},
		{114, 16}: {Hop: s.Hops[0], Part: HopBadge, Badge: BadgeTrue},
		{70, 28}:  {Note: s.Notes[0]},
		{70, 90}:  {},
	} {
		if got := s.At(at, 5); got != want {
			t.Errorf("at %v: %+v, want %+v", at, got, want)
		}
	}
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"short":                     {"short"},
		"read the orders":           {"read the", "orders"},
		"load_fact_sales":           {"load_fact_", "sales"},
		"abcdefghijklmnopqrstuvwxy": {"abcdefghij", "klmnopqrst…"},
	} {
		if got := Wrap(text, labelFont, 60, 2, monospace); !slices.Equal(got, want) {
			t.Errorf("%q: %q", text, got)
		}
	}
}

func expectNoOverlap(t *testing.T, d *graph.Document) {
	t.Helper()
	places := map[graph.Point]bool{}
	for _, at := range Layout(d, d.Nodes()) {
		places[at] = true
	}
	if len(places) != len(d.Nodes()) {
		t.Errorf("%s: %d places for %d nodes", d.Name(), len(places), len(d.Nodes()))
	}
}

func TestLayoutRunsLeftToRightAndSparesNotes(t *testing.T) {
	expectNoOverlap(t, document(t, graph.Job, "abc", "ab", "bc", "ca"))
	d := document(t, graph.Transformation, "gfedcba", "ab", "bc", "bd", "ce", "de", "fe", "ae")
	d.AddNote("note", graph.Point{})
	expectNoOverlap(t, d)
	d.Place(Layout(d, d.Nodes()))
	for _, h := range d.Hops() {
		if h.From().Position().X >= h.To().Position().X {
			t.Errorf("%s is not left of %s", h.From().Name(), h.To().Name())
		}
	}
	s := New(d, Look{}, monospace)
	if slices.ContainsFunc(s.Nodes, func(n *Node) bool { return n.Bounds().Overlaps(s.Notes[0].Bounds()) }) {
		t.Error("a node covers the note")
	}
}

func TestPictures(t *testing.T) {
	d := document(t, graph.Transformation, "a<", "a<")
	look := Look{Icon: func(*graph.Node) string { return "input/file" }}
	var svg bytes.Buffer
	if err := WriteSVG(&svg, d, look); err != nil {
		t.Fatal(err)
	}
	file, err := lossless.Parse(svg.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if texts := file.Root().SelectElements("text"); len(texts) != 2 || texts[1].Text() != "<" || len(file.Root().SelectElements("use")) != 2 {
		t.Errorf("SVG: %s", &svg)
	}
	picture := Image(d, look, 2)
	for x, want := range map[int]color.NRGBA{-10: Paper().Background, 2: assets.CategoryColor("input"), 100: Paper().Hop} {
		if got := picture.RGBAAt(2*(margin+x), 2*(margin+16)); got != color.RGBA(want) {
			t.Errorf("pixel at %d is %v, want %v", x, got, want)
		}
	}
}

func TestCorpusDraws(t *testing.T) {
	corpustest.Each(t, func(d *graph.Document) {
		expectNoOverlap(t, d)
		if err := WriteSVG(io.Discard, d, Look{}); err != nil {
			t.Error(err)
		}
	})
}
