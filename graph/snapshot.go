package graph

import (
	"slices"

	"github.com/beevik/etree"

	"spoon/graph/lossless"
)

// snapshot is an element at one moment. It never changes, and the snapshots of
// a document share all that did not change between them.
type snapshot struct {
	element          *etree.Element
	space, tag, text string
	attributes       []etree.Attr
	children         []*snapshot
}

// child finds the snapshot of e, looking first where it is expected. s may be nil.
func (s *snapshot) child(e *etree.Element, expected int) (*snapshot, int) {
	if s != nil {
		for i := range s.children {
			if at := (expected + i) % len(s.children); s.children[at].element == e {
				return s.children[at], at + 1
			}
		}
	}
	return nil, expected
}

// takeSnapshot returns previous itself when e has not changed since.
func takeSnapshot(e *etree.Element, previous *snapshot) *snapshot {
	var room [32]*snapshot
	children, next := room[:0], 0
	for _, token := range e.Child {
		if c, ok := token.(*etree.Element); ok {
			var old *snapshot
			old, next = previous.child(c, next)
			children = append(children, takeSnapshot(c, old))
		}
	}
	text := e.Text()
	if previous != nil && previous.tag == e.Tag && previous.space == e.Space && previous.text == text &&
		slices.Equal(previous.children, children) && slices.EqualFunc(previous.attributes, e.Attr, lossless.SameAttribute) {
		return previous
	}
	return &snapshot{e, e.Space, e.Tag, text, slices.Clone(e.Attr), append([]*snapshot(nil), children...)}
}

// restore puts the very elements back as they were, given what they are now.
func (s *snapshot) restore(now *snapshot) {
	if s == now {
		return
	}
	e := s.element
	e.Space, e.Tag, e.Attr = s.space, s.tag, slices.Clone(s.attributes)
	for len(e.Child) > 0 {
		e.RemoveChildAt(len(e.Child) - 1)
	}
	e.SetText(s.text)
	next := 0
	for _, c := range s.children {
		var current *snapshot
		current, next = now.child(c.element, next)
		e.AddChild(c.element)
		c.restore(current)
	}
}
