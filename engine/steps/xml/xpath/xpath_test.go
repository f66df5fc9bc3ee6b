package xpath

import (
	"os"
	"slices"
	"strings"
	"testing"

	"spoon/engine/steps/xml/xmltree"
)

// table gives a document, then lines of an expression and its value at the element <here>, as Java's own XPath gives it.
func table(tb testing.TB) (Context, []string) {
	data, err := os.ReadFile("testdata/expressions.txt")
	if err != nil {
		tb.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(data), "\r", ""), "\n"), "\n")
	tree, err := xmltree.Builder{}.Build(xmltree.ScannerOf(lines[0]))
	if err != nil {
		tb.Fatal(err)
	}
	c := Context{Tree: tree}
	for tree.Name(c.Node).Local != "here" {
		c.Node++
	}
	return c, lines[1:]
}

func TestExpressions(t *testing.T) {
	c, lines := table(t)
	for _, line := range lines {
		text, want, _ := strings.Cut(line, " => ")
		e, err := Compile(text, 0)
		if err != nil {
			t.Error(err)
		} else if got, _ := e.Text(c); "["+got+"]" != want {
			t.Errorf("%s: got [%s], want %s", text, got, want)
		}
	}
}

func TestAGroupFindsWhatItsPathsDo(t *testing.T) {
	tree, _ := xmltree.Builder{}.Build(xmltree.ScannerOf(`<r a="1" xmlns:p="u" xmlns:q="u"><?a x?><a/><a k="2"><b/></a><q:a/><b><a/><b><a/></b></b>text</r>`))
	var exprs []*Expr
	for _, text := range []string{"a", "a", "a/b", "a/@k", "p:a", "b/b/a", "b/..", "c", "processing-instruction('a')", "@a", "*", "/r", "a[2]", "."} {
		e, err := Compile(text, 0)
		if err != nil {
			t.Fatal(err)
		}
		exprs = append(exprs, e)
	}
	g, found := NewGroup(exprs), make([]xmltree.Node, len(exprs))
	if !g.Has(0) {
		t.Fatal("the paths are not grouped")
	}
	for n := range tree.End(0) {
		g.First(tree, n, found)
		for i, e := range exprs {
			if want := e.First(Context{Tree: tree, Node: n}); g.Has(i) && found[i] != want {
				t.Errorf("path %d at node %d: got %d, want %d", i, n, found[i], want)
			}
		}
	}
}

func TestFaultsAreRefused(t *testing.T) {
	for _, text := range []string{"", "a[", "a b", "a/", "'x", "$0", "count(1)", "concat('a')", "document('x')", "1|a", "1/a", "up::a", strings.Repeat("(", 1e5)} {
		if _, err := Compile(text, 0); err == nil {
			t.Errorf("%.20q was accepted", text)
		}
	}
}

func FuzzExpressions(f *testing.F) {
	c, lines := table(f)
	for _, line := range lines {
		text, _, _ := strings.Cut(line, " => ")
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := Compile(text, 0)
		if err != nil || strings.Count(text, "[") > 3 {
			return
		}
		got, _ := e.Text(c)
		if anchor := e.Anchor(c.Tree, c.Node); anchor > c.Node {
			t.Errorf("the anchor %d is no ancestor", anchor)
		}
		if e.DemandNodes() == nil {
			if nodes := e.Nodes(c); !slices.IsSorted(nodes) || len(nodes) > 0 && c.Tree.Text(nodes[0]) != got {
				t.Errorf("the nodes %v do not start with %q", nodes, got)
			}
		}
	})
}
