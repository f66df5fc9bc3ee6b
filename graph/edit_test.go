package graph_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"
	"pgregory.net/rapid"

	"spoon/graph"
)

// chain joins the named nodes in a row. In a transformation, a step's <source> names another step.
func chain(t testing.TB, kind graph.Kind, names ...string) (*graph.Document, []*graph.Node) {
	d := graph.New(kind, "test")
	for i, name := range names {
		if n := d.AddNode("Dummy", name, graph.Point{X: 100 * i * i, Y: 10 * i}, nil); i > 0 {
			_, err := d.AddHop(d.Nodes()[i-1], n)
			must(t, err)
		}
	}
	d, err := graph.Parse(saved(t, d), "")
	must(t, err)
	d.OnRetarget(func(holder *graph.Node, from, to string) {
		if e := holder.Element().SelectElement("source"); e != nil && e.Text() == from {
			e.SetText(to)
		}
	})
	return d, d.Nodes()
}

func expectHops(t *testing.T, d *graph.Document, want string) {
	t.Helper()
	d, err := graph.Parse(saved(t, d), "")
	must(t, err)
	var hops []string
	for _, h := range d.Hops() {
		arrow := ">"
		if h.IsError() {
			arrow = "!"
		} else if !h.Enabled() {
			arrow = "/"
		}
		hops = append(hops, h.From().Name()+arrow+h.To().Name())
	}
	if got := strings.Join(hops, ","); got != want {
		t.Errorf("hops are %s, want %s", got, want)
	}
}

func TestLoopsAreRefusedInTransformationsOnly(t *testing.T) {
	d, n := chain(t, graph.Transformation, "a", "b", "c")
	if _, err := d.AddHop(n[2], n[0]); !errors.Is(err, graph.ErrLoop) {
		t.Errorf("add: %v", err)
	}
	short, err := d.AddHop(n[0], n[2])
	must(t, err)
	if err := short.Flip(); !errors.Is(err, graph.ErrLoop) {
		t.Errorf("flip: %v", err)
	}
	must(t, d.EnableHops(false, short))
	must(t, short.Flip())
	if err := d.EnableHops(true, short); !errors.Is(err, graph.ErrLoop) {
		t.Errorf("enable: %v", err)
	}
	expectHops(t, d, "a>b,b>c,c/a")

	d, n = chain(t, graph.Job, "a", "b", "c")
	back, err := d.AddHop(n[1], n[0])
	must(t, err)
	if back.Condition() != graph.OnFailure {
		t.Error("an entry's second hop should be for failure")
	}
}

func TestReferencesFollowEdits(t *testing.T) {
	d, n := chain(t, graph.Transformation, "a", "b")
	source := n[1].Element().CreateElement("source")
	source.SetText("a")
	must(t, (&graph.TransMeta{Document: d}).SetErrorHandling(n[0], graph.ErrorHandling{Enabled: true, Target: "b"}))
	expect := func(hops, named string) {
		t.Helper()
		if expectHops(t, d, hops); source.Text() != named {
			t.Errorf("b reads from %q, want %q", source.Text(), named)
		}
	}
	if d.Rename(n[0], "B") == nil {
		t.Error("a name in use was accepted")
	}
	must(t, d.Rename(n[0], "x"))
	expect("x!b", "x")
	middle := d.AddNode("Dummy", "m", graph.Point{}, nil)
	must(t, d.Hops()[0].Split(middle))
	expect("x!m,m>b", "m")
	d.Detach(middle)
	expect("x!b", "x")
	pasted, err := d.Duplicate(graph.Selection{Nodes: n})
	must(t, err)
	expect("x!b,x 2!b 2", "x")
	if got := pasted.Nodes[1].Element().SelectElement("source").Text(); got != "x 2" {
		t.Errorf("the copy reads from %q", got)
	}
	d.Delete(graph.Selection{Nodes: n[:1]})
	expect("x 2!b 2", "")
}

func TestCopiesOfAJobEntry(t *testing.T) {
	d, err := graph.Parse([]byte(`<job><entries>
<entry><name>s</name><type>SPECIAL</type><start>Y</start></entry>
<entry><name>a</name><script>new</script><nr>0</nr></entry><entry><name>a</name><script>old</script><nr>1</nr></entry>
</entries><hops><hop><from>s</from><to>a</to><to_nr>1</to_nr></hop></hops></job>`), "")
	must(t, err)
	must(t, d.Rename(d.Node("a"), "b"))
	pasted, err := d.Duplicate(graph.Selection{Nodes: []*graph.Node{d.Node("s"), d.NodeCopy("b", 1)}})
	must(t, err)
	if len(pasted.Nodes) != 1 || pasted.Nodes[0] != d.Node("b 2") {
		t.Errorf("pasted %v", pasted)
	}
	d.Delete(graph.Selection{Nodes: []*graph.Node{d.Node("b")}})
	expectHops(t, d, "s>b")
	for _, name := range []string{"b", "b 2"} {
		if got := d.Node(name).Element().SelectElement("script").Text(); got != "new" {
			t.Errorf("%s has the script %q", name, got)
		}
	}
}

func TestPasteRefusesOtherText(t *testing.T) {
	job, entries := chain(t, graph.Job, "a")
	xml, err := job.Copy(graph.Selection{Nodes: entries})
	must(t, err)
	d, _ := chain(t, graph.Transformation)
	for _, text := range []string{"", "hello", "<html/>", xml} {
		if _, err := d.Paste(text, graph.Point{}); err == nil || d.Dirty() {
			t.Errorf("%q was pasted", text)
		}
	}
}

func TestFailedAndIdleEditsLeaveNoTrace(t *testing.T) {
	d, n := chain(t, graph.Transformation, "a", "b")
	before, calls := saved(t, d), 0
	stop := d.OnChange(func() { calls++ })
	failure := errors.New("no")
	if err := d.Edit("x", func() error { d.Delete(graph.Selection{Nodes: n}); return failure }); !errors.Is(err, failure) {
		t.Error(err)
	}
	d.SetParameters(nil)
	d.Move(graph.Selection{Nodes: n}, graph.Point{})
	must(t, n[0].SetCopies("1"))
	if calls != 0 || d.Dirty() || d.UndoLabel() != "" || !bytes.Equal(saved(t, d), before) {
		t.Errorf("%d calls, dirty %v, undo %q", calls, d.Dirty(), d.UndoLabel())
	}
	n[0].SetDescription("x")
	stop()
	if d.Undo(); calls != 1 {
		t.Errorf("%d calls", calls)
	}
}

func TestSettingsSurviveSaving(t *testing.T) {
	d, n := chain(t, graph.Transformation, "a", "b", "c")
	parameters := []graph.Parameter{{Name: "P", Default: " ", Description: "<d>"}, {Name: "Q"}}
	partitioning := graph.Partitioning{Method: graph.PartitionRemainder, Schema: "s", Field: "id"}
	style := graph.DefaultNoteStyle()
	style.Bold, style.Background.G = true, 7
	d.SetParameters(parameters)
	n[0].SetPartitioning(partitioning)
	(&graph.TransMeta{Document: d}).SetPartitionSchemas([]graph.PartitionSchema{{Name: "s", IDs: []string{"1", "2"}}})
	d.AddNote("first", graph.Point{})
	note := d.AddNote("second", graph.Point{})
	note.SetStyle(style)
	note.Lower()
	for range 2 {
		connection := etree.NewElement("connection")
		connection.CreateElement("name").SetText("db")
		d.AddConnection(connection)
	}
	d.Arrange(n, graph.DistributeHorizontally)
	d.Arrange(n, graph.AlignBottom)
	d, err := graph.Parse(saved(t, d), "")
	must(t, err)
	if !slices.Equal(d.Parameters(), parameters) || d.Node("a").Partitioning() != partitioning || d.Notes()[0].Style() != style ||
		len((&graph.TransMeta{Document: d}).PartitionSchemas()[0].IDs) != 2 || len(d.Connections()) != 1 ||
		d.Node("b").Position() != (graph.Point{X: 200, Y: 20}) {
		t.Errorf("saved as %s", saved(t, d))
	}
}

func TestUndoAndRedoPassThroughEveryState(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		d, _ := chain(t, graph.Kind(rapid.IntRange(0, 1).Draw(r, "kind")), "a", "b", "c")
		states := [][]byte{saved(t, d)}
		d.OnChange(func() { states = append(states, saved(t, d)) })
		node := func() *graph.Node { return rapid.SampledFrom(d.Nodes()).Draw(r, "node") }
		for range 12 {
			d.AddNode("Dummy", "n", graph.Point{}, nil)
			edits := []func(){ // refusals are part of the test
				func() { _, _ = d.AddHop(node(), node()) },
				func() { _ = d.Rename(node(), rapid.StringMatching("[a-c<]{1,2}").Draw(r, "name")) },
				func() { d.Delete(graph.Selection{Nodes: []*graph.Node{node()}}) },
				func() { d.Detach(node()) },
				func() { _, _ = d.Duplicate(graph.Selection{Nodes: d.Nodes()[:2]}) },
				func() {
					_ = d.Edit("raw", func() error { node().Element().AddChild(node().Element().SelectElement("type").Copy()); return nil })
				},
			}
			for _, h := range d.Hops()[:min(len(d.Hops()), 2)] {
				edits = append(edits, func() { _ = h.Flip() }, func() { _ = h.Split(node()) })
			}
			edits[rapid.IntRange(0, len(edits)-1).Draw(r, "edit")]()
		}
		forward := slices.Clone(states)
		for _, want := range slices.Backward(forward[:len(forward)-1]) {
			if !d.Undo() || !bytes.Equal(saved(t, d), want) {
				r.Fatalf("undo gave %s, want %s", saved(t, d), want)
			}
		}
		if d.Dirty() {
			r.Fatal("dirty after undoing everything")
		}
		for _, want := range forward[1:] {
			if !d.Redo() || !bytes.Equal(saved(t, d), want) {
				r.Fatalf("redo gave %s, want %s", saved(t, d), want)
			}
		}
	})
}
