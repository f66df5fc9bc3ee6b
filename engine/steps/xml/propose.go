package xml

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"spoon/engine/charset"
	"spoon/engine/documents"
	"spoon/engine/files"
	"spoon/engine/step"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/steps/xml/xpath"
)

func init() {
	files.RegisterProposer(documents.Proposer("getXMLData", func(s *GetData) *files.List { return &s.List }), "xml", "rss", "atom")
}

// sample is the start of the first file.
func (s *GetData) sample(d *step.Design) (tree *xmltree.Tree, err error) {
	encoding, err := charset.For(d.Scope, cmp.Or(d.Vars.Expand(s.Encoding), "UTF-8"))
	if err != nil {
		return nil, err
	}
	err = documents.Sample(d, s.List, func(data io.Reader) error {
		text, err := xmltree.Decode(data, encoding)
		if err == nil {
			tree, err = xmltree.Builder{SkipComments: true, MostNodes: 1 << 20}.Build(xmltree.NewScanner(text))
		}
		return err
	})
	return tree, err
}

// Suggest lists the paths of the first file's elements, the outermost first.
func (s *GetData) Suggest(d *step.Design, _ step.Place) (paths []string, err error) {
	tree, err := s.sample(d)
	if err != nil {
		return nil, err
	}
	for level := groupsBelow(tree, []group{{nodes: []xmltree.Node{0}}}); len(level) > 0; level = groupsBelow(tree, level) {
		for _, g := range level {
			paths = append(paths, g.path)
		}
	}
	return paths, nil
}

// GetFields proposes the attributes and texts below the loop's nodes in the first file, and the loop if there is none yet.
func (s *GetData) GetFields(d *step.Design, _ string) error {
	tree, err := s.sample(d)
	if err != nil {
		return err
	}
	if strings.TrimSpace(s.Loop) == "" {
		s.Loop = likelyLoop(tree)
	}
	loop, err := compileNodes(fromRoot(d.Vars.Expand(s.Loop)), 0)
	if err != nil {
		return err
	}
	nodes := loop.Nodes(xpath.Context{Tree: tree})
	if len(nodes) == 0 {
		return fmt.Errorf("the loop XPath %s selects nothing; try %s", s.Loop, likelyLoop(tree))
	}
	var found documents.Survey
	for _, n := range nodes[:min(len(nodes), documents.SampleRows)] {
		survey(&found, tree, n, ".", tree.Name(n).Local)
	}
	s.Fields = nil
	for i, m := range found.Guess(d.Scope) {
		s.Fields = append(s.Fields, DataField{Name: m.Name, Path: found.Paths[i], Element: "node", Result: "valueof", FieldFormat: files.FormatOf(m)})
	}
	return nil
}

// likelyLoop is the path of the outermost element that repeats, or of the commonest such, or else of the root element.
// One that holds only a text is taken when nothing else repeats.
func likelyLoop(t *xmltree.Tree) string {
	level := groupsBelow(t, []group{{nodes: []xmltree.Node{0}}})
	top, plain := level[0].path, ""
	for ; len(level) > 0; level = groupsBelow(t, level) {
		best, most := "", 1
		for _, g := range level {
			if len(g.nodes) > most && (hasAttributes(t, g.nodes[0]) || elementsIn(t, g.nodes[0]) != nil) {
				best, most = g.path, len(g.nodes)
			} else if len(g.nodes) > 1 {
				plain = cmp.Or(plain, g.path)
			}
		}
		if best != "" {
			return best
		}
	}
	return cmp.Or(plain, top)
}

// group is the elements at one path.
type group struct {
	path  string
	nodes []xmltree.Node
}

func groupsBelow(t *xmltree.Tree, level []group) (below []group) {
	places := map[string]int{}
	for _, g := range level {
		for _, n := range g.nodes {
			for _, child := range elementsIn(t, n) {
				path := g.path + "/" + t.Name(child).Full
				if _, known := places[path]; !known {
					places[path], below = len(below), append(below, group{path: path})
				}
				below[places[path]].nodes = append(below[places[path]].nodes, child)
			}
		}
	}
	return below
}

func hasAttributes(t *xmltree.Tree, n xmltree.Node) bool {
	return n+1 < t.End(n) && t.Name(n+1).Kind.IsAttribute()
}

func elementsIn(t *xmltree.Tree, n xmltree.Node) (elements []xmltree.Node) {
	for child := range t.Inside(n) {
		if t.Name(child).Kind == xmltree.Element {
			elements = append(elements, child)
		}
	}
	return elements
}

func survey(found *documents.Survey, t *xmltree.Tree, n xmltree.Node, path, name string) {
	below := func(step string, inner xmltree.Node) (string, string) {
		if path == "." {
			return step, t.Name(inner).Local
		}
		return path + "/" + step, name + "_" + t.Name(inner).Local
	}
	children := elementsIn(t, n)
	if len(children) == 0 && (!hasAttributes(t, n) || t.Text(n) != "") {
		found.Add(path, name, t.Text(n))
	}
	for a := range t.Inside(n) {
		if t.Name(a).Kind == xmltree.Attribute {
			path, name := below("@"+t.Name(a).Full, a)
			found.Add(path, name, t.Text(a))
		}
	}
	for _, child := range children {
		path, name := below(t.Name(child).Full, child)
		survey(found, t, child, path, name)
	}
}
