package graph

import (
	"iter"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// index is what a document's tree says about its graph at one moment.
type index struct {
	nodes    []*Node
	exact    map[nodeKey]*Node
	folded   map[nodeKey]*Node
	hops     []*Hop
	from, to map[*Node][]*Hop
	notes    []*Note
	onError  map[*Node]*etree.Element
}

type nodeKey struct {
	name string
	nr   int
}

// views gives each element one Node, Hop or Note for the document's life, so
// that they can be compared and kept across edits and undo.
type views struct {
	nodes map[*etree.Element]*Node
	hops  map[*etree.Element]*Hop
	notes map[*etree.Element]*Note
}

func viewOf[V any](known *map[*etree.Element]*V, e *etree.Element, fresh V) *V {
	if *known == nil {
		*known = map[*etree.Element]*V{}
	}
	if (*known)[e] == nil {
		(*known)[e] = &fresh
	}
	return (*known)[e]
}

func (d *Document) index() *index {
	if x := d.current.Load(); x != nil {
		return x
	}
	d.indexing.Lock()
	defer d.indexing.Unlock()
	if x := d.current.Load(); x != nil {
		return x
	}
	x := &index{
		exact: map[nodeKey]*Node{}, folded: map[nodeKey]*Node{},
		from: map[*Node][]*Hop{}, to: map[*Node][]*Hop{},
		onError: map[*Node]*etree.Element{},
	}
	d.indexNodes(x)
	d.indexHops(x)
	for e := range children(child(d.Root(), "notepads"), "notepad") {
		x.notes = append(x.notes, viewOf(&d.views.notes, e, Note{d, e}))
	}
	for e := range children(child(d.Root(), "step_error_handling"), "error") {
		if source := x.find(text(e, "source_step"), 0); source != nil {
			x.onError[source] = e
		}
	}
	d.current.Store(x)
	return x
}

// nodeList is the parent and the tag of the nodes' elements.
func (d *Document) nodeList() (*etree.Element, string) {
	if d.kind == Job {
		return child(d.Root(), "entries"), "entry"
	}
	return d.Root(), "step"
}

func (d *Document) hopListTag() string {
	if d.kind == Job {
		return "hops"
	}
	return "order"
}

// indexNodes lets the later of two nodes with one name win, as Kettle does.
func (d *Document) indexNodes(x *index) {
	for e := range children(d.nodeList()) {
		n := viewOf(&d.views.nodes, e, Node{doc: d, element: e})
		x.nodes = append(x.nodes, n)
		x.exact[nodeKey{n.Name(), n.Nr()}] = n
		x.folded[nodeKey{strings.ToLower(n.Name()), n.Nr()}] = n
	}
	x.nodes = slices.DeleteFunc(x.nodes, func(n *Node) bool { return x.exact[nodeKey{n.Name(), n.Nr()}] != n })
}

func (d *Document) indexHops(x *index) {
	for e := range children(child(d.Root(), d.hopListTag()), "hop") {
		from, to := x.ends(e)
		if from == nil || to == nil {
			continue
		}
		h := viewOf(&d.views.hops, e, Hop{doc: d, element: e})
		h.from, h.to = from, to
		x.hops = append(x.hops, h)
	}
	if d.kind == Transformation {
		x.hops = distinctHops(x.hops)
	}
	for _, h := range x.hops {
		x.from[h.from] = append(x.from[h.from], h)
		x.to[h.to] = append(x.to[h.to], h)
	}
}

// distinctHops keeps one hop between two steps: the first enabled one, if any.
func distinctHops(hops []*Hop) []*Hop {
	kept := make(map[[2]*Node]*Hop, len(hops))
	for _, h := range hops {
		ends := [2]*Node{h.from, h.to}
		if first := kept[ends]; first == nil || !first.Enabled() && h.Enabled() {
			kept[ends] = h
		}
	}
	return slices.DeleteFunc(hops, func(h *Hop) bool { return kept[[2]*Node{h.from, h.to}] != h })
}

func (x *index) find(name string, nr int) *Node {
	if n := x.exact[nodeKey{name, nr}]; n != nil {
		return n
	}
	return x.folded[nodeKey{strings.ToLower(name), nr}]
}

func (x *index) ends(hop *etree.Element) (from, to *Node) {
	return x.find(text(hop, "from"), number(hop, "from_nr", 0)), x.find(text(hop, "to"), number(hop, "to_nr", 0))
}

// Nodes are the steps or job entries in document order. Like the other lists
// of a document, the slice is shared: copy it before changing it.
func (d *Document) Nodes() []*Node { return slices.Clip(d.index().nodes) }

// Node finds a step or job entry by its exact name, else ignoring case. It
// returns nil when there is none.
func (d *Document) Node(name string) *Node { return d.index().find(name, 0) }

// NodeCopy finds one of the places where a job entry is drawn.
func (d *Document) NodeCopy(name string, nr int) *Node { return d.index().find(name, nr) }

// Hops are those whose two ends exist, disabled ones too, in document order.
// A hop that a transformation lists twice counts once.
func (d *Document) Hops() []*Hop { return slices.Clip(d.index().hops) }

// BrokenHops yields the names at the ends of each enabled hop that Hops leaves out, because one of them means no node.
func (d *Document) BrokenHops() iter.Seq2[string, string] {
	return func(yield func(from, to string) bool) {
		for e := range children(child(d.Root(), d.hopListTag()), "hop") {
			from, to := d.index().ends(e)
			if (from == nil || to == nil) && flag(e, "enabled", true) && !yield(text(e, "from"), text(e, "to")) {
				return
			}
		}
	}
}

func (d *Document) HopsFrom(n *Node) []*Hop { return slices.Clip(d.index().from[n]) }

func (d *Document) HopsTo(n *Node) []*Hop { return slices.Clip(d.index().to[n]) }

// Hop finds the hop from one node to another, or nil.
func (d *Document) Hop(from, to *Node) *Hop {
	for _, h := range d.HopsFrom(from) {
		if h.to == to {
			return h
		}
	}
	return nil
}

func (d *Document) Notes() []*Note { return slices.Clip(d.index().notes) }
