package xmltree

import (
	"iter"
	"strings"
)

// Node is a place in a Tree. Nodes compare in document order; 0 is the root, above the root element.
type Node int32

// None is the root's parent.
const None Node = -1

// Tree is a document. An element's attributes follow it, then its content. Reading it is safe for concurrent use.
type Tree struct {
	pages    []page
	names    []*Name
	unsealed []byte            // the last page's text, while the tree is being built
	long     map[Node]string   // the texts that are in no page
	prefixes map[string]string // the last URI declared for each
}

// A page's texts are so short that 32 bits count them all.
const (
	pageBits    = 12
	pageSize    = 1 << pageBits
	longestText = 16 << 10
)

// page is a stretch of nodes, and their texts in a row. A large tree so grows without being copied.
type page struct {
	nodes []node
	text  string
}

// node holds no pointer, so that the collector need not look at millions of them.
type node struct {
	name        uint32
	textEnd     uint32 // in the page's text; it starts where that of the node before ends
	parent, end Node
}

func (t *Tree) node(n Node) *node { return &t.pages[n>>pageBits].nodes[n&(pageSize-1)] }

func (t *Tree) textStart(n Node) uint32 {
	if n&(pageSize-1) == 0 {
		return 0
	}
	return t.node(n - 1).textEnd
}

func (t *Tree) ownText(n Node) string {
	from, to := t.textStart(n), t.node(n).textEnd
	switch text := t.pages[n>>pageBits].text; {
	case from == to:
		return t.long[n]
	case text == "":
		return string(t.unsealed[from:to])
	default:
		return text[from:to]
	}
}

// Name is the node's kind and name.
func (t *Tree) Name(n Node) *Name { return t.names[t.node(n).name] }

// Parent is the element or root that holds the node.
func (t *Tree) Parent(n Node) Node { return t.node(n).parent }

// End is the first node after all that the node holds.
func (t *Tree) End(n Node) Node { return t.node(n).end }

// URI is the namespace that a prefix was last declared for, anywhere in the document.
func (t *Tree) URI(prefix string) string { return t.prefixes[prefix] }

// Inside yields a node's attributes, declarations and children.
func (t *Tree) Inside(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child, end := n+1, t.End(n); child < end && yield(child); {
			child = t.End(child)
		}
	}
}

// IsAttribute is true for namespace declarations too.
func (k Kind) IsAttribute() bool { return k == Attribute || k == Namespace }

// IsText is true for CDATA too.
func (k Kind) IsText() bool { return k == Text || k == CDATA }

// Text is a node's own text, or all that an element holds.
func (t *Tree) Text(n Node) string {
	if t.Name(n).Kind > Element {
		return t.ownText(n)
	}
	var first string
	var joined strings.Builder
	for inner, end := n+1, t.End(n); inner < end; inner++ {
		switch {
		case !t.Name(inner).Kind.IsText():
		case first == "":
			first = t.ownText(inner)
		case joined.Len() == 0:
			joined.WriteString(first)
			fallthrough
		default:
			joined.WriteString(t.ownText(inner))
		}
	}
	if joined.Len() > 0 {
		return joined.String()
	}
	return first
}
