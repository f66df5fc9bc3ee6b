package xmltree

import (
	"io"
	"maps"
	"slices"
)

// Builder makes a tree.
type Builder struct {
	SkipComments bool
	JoinText     bool // texts and CDATA that follow each other are one node
	MostNodes    int  // when not 0, only about so many are read, as a sample

	// Strips, when set, tells the elements whose texts of only white space are left out.
	Strips func(t *Tree, element Node) bool

	// Each element at the path Prune, which is local names from the root element down, is given to Pruned and then dropped.
	// Pruned sees the tree as far as it has been read.
	Prune  []string
	Pruned func(t *Tree, element Node) error

	tree      *Tree
	next      Node
	open      []Node
	text      []byte // that is still being joined
	keptNames int    // how many the tree had before the element that will be pruned
}

// Build reads a document to its end.
func (b Builder) Build(s *Scanner) (*Tree, error) {
	b.tree = &Tree{
		pages: []page{{nodes: append(make([]node, 0, 16), node{parent: None})}},
		names: append(make([]*Name, 0, 16), rootName, textName, cdataName, commentName),
	}
	b.open, b.next = append(make([]Node, 0, 8), 0), 1
	for {
		token, err := s.Next()
		if len(b.text) > 0 && err == nil && !token.Kind.IsText() && (token.Kind != Comment || !b.SkipComments) {
			b.addText()
		}
		switch {
		case err == io.EOF, err == nil && token.Kind == End && b.MostNodes > 0 && int(b.next) > b.MostNodes: //nolint:errorlint // Next gives io.EOF itself
			b.endAll(b.open)
			b.seal()
			b.tree.unsealed = nil
			return b.tree, nil
		case err != nil:
			return nil, err
		case token.Kind.IsText() && b.JoinText:
			b.text = append(b.text, token.Text...)
		case token.Kind == End:
			if err := b.close(); err != nil {
				return nil, err
			}
		case token.Kind == Element:
			b.openElement(token)
		case token.Kind != Comment || !b.SkipComments:
			b.add(token.Name, token.Text)
		}
	}
}

func (b *Builder) add(name *Name, text string) {
	t := b.tree
	if int(b.next>>pageBits) == len(t.pages) {
		b.seal()
		t.pages = append(t.pages, page{nodes: make([]node, 0, pageSize)})
	}
	if int(name.place) >= len(t.names) || t.names[name.place] != name {
		name.place, t.names = uint32(len(t.names)), append(t.names, name)
	}
	if len(text) <= longestText {
		t.unsealed = append(t.unsealed, text...)
	} else {
		t.long = with(t.long, b.next, text)
	}
	b.next++
	last := &t.pages[len(t.pages)-1]
	last.nodes = append(last.nodes, node{name.place, uint32(len(t.unsealed)), b.open[len(b.open)-1], b.next})
}

func with[K comparable](texts map[K]string, key K, text string) map[K]string {
	if texts == nil {
		texts = map[K]string{}
	}
	texts[key] = text
	return texts
}

func (b *Builder) seal() {
	t := b.tree
	t.pages[len(t.pages)-1].text, t.unsealed = string(t.unsealed), t.unsealed[:0]
}

// dropFrom forgets a node and all after it.
func (b *Builder) dropFrom(n Node) {
	t := b.tree
	last, kept := &t.pages[n>>pageBits], t.textStart(n)
	if last.text != "" {
		t.unsealed, last.text = append(t.unsealed[:0], last.text...), ""
	}
	last.nodes, t.unsealed = last.nodes[:n&(pageSize-1)], t.unsealed[:kept]
	t.pages, t.names, b.next = t.pages[:n>>pageBits+1], t.names[:b.keptNames], n
	maps.DeleteFunc(t.long, func(at Node, _ string) bool { return at >= n })
}

func (b *Builder) addText() {
	text := string(b.text)
	if b.text = b.text[:0]; b.Strips != nil && skipSpace(text) == "" {
		if b.endAll(b.open); b.Strips(b.tree, b.open[len(b.open)-1]) {
			return
		}
	}
	b.add(textName, text)
}

func (b *Builder) openElement(token *Token) {
	if len(b.open) == len(b.Prune) {
		b.keptNames = len(b.tree.names)
	}
	b.add(token.Name, "")
	b.open = append(b.open, b.next-1)
	for _, a := range token.Attrs {
		if b.add(a.Name, a.Value); a.Kind == Namespace {
			b.tree.prefixes = with(b.tree.prefixes, a.Local, a.Value)
		}
	}
}

func (b *Builder) endAll(open []Node) {
	for _, n := range open {
		b.tree.node(n).end = b.next
	}
}

func (b *Builder) close() error {
	t, open := b.tree, b.open
	element := open[len(open)-1]
	t.node(element).end, b.open = b.next, open[:len(open)-1]
	if !slices.EqualFunc(open[1:], b.Prune, func(n Node, name string) bool { return t.Name(n).Local == name }) {
		return nil
	}
	b.endAll(open)
	err := b.Pruned(t, element)
	// The indentation goes too, or it would pile up.
	if before := element - 1; t.Parent(before) == t.Parent(element) && t.Name(before).Kind == Text && skipSpace(t.Text(before)) == "" {
		element--
	}
	b.dropFrom(element)
	return err
}
