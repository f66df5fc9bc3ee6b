package graph

import "github.com/beevik/etree"

// Note is a text on the canvas. It stays the same pointer through edits and undo.
type Note struct{ element *etree.Element }

func (n *Note) Element() *etree.Element { return n.element }

func (n *Note) Text() string { return text(n.element, "note") }

func (n *Note) Position() Point {
	return Point{number(n.element, "xloc", 0), number(n.element, "yloc", 0)}
}
