package graph

import "github.com/beevik/etree"

// HopCondition says when a job follows a hop.
type HopCondition int

const (
	Always HopCondition = iota
	OnSuccess
	OnFailure
)

// Hop joins two nodes. It stays the same pointer through edits and undo.
type Hop struct {
	doc      *Document
	element  *etree.Element
	from, to *Node // set by the index
}

func (h *Hop) Element() *etree.Element { return h.element }

func (h *Hop) From() *Node {
	h.doc.index()
	return h.from
}

func (h *Hop) To() *Node {
	h.doc.index()
	return h.to
}

func (h *Hop) Enabled() bool { return flag(h.element, "enabled", true) }

// Condition is Always for the hops of a transformation.
func (h *Hop) Condition() HopCondition {
	switch {
	case h.doc.kind != Job || flag(h.element, "unconditional", false):
		return Always
	case flag(h.element, "evaluation", true):
		return OnSuccess
	}
	return OnFailure
}

// IsError is true for the hop that carries a step's rejected rows.
func (h *Hop) IsError() bool {
	x := h.doc.index()
	e := x.onError[h.from]
	return e != nil && errorHandlingEnabled(e) && x.find(text(e, "target_step"), 0) == h.to
}
