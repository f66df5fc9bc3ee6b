package jsonpath

import (
	"slices"
	"strconv"
	"unicode/utf8"
)

// Path selects values from a document. It is safe for concurrent use.
type Path []selector

type action uint8

const (
	byName action = iota
	byIndex
	bySlice
	byFilter
	everything
	length
)

type selector struct {
	action
	deep    bool // it applies at every depth
	names   []string
	indexes []int // or a slice's two ends
	filter  condition
}

// Select appends what the path finds. With leaves, it finds a Missing in each object that lacks only the last name.
func (p Path) Select(dst []Node, root Node, leaves bool) []Node {
	s := search{root: root, leaves: leaves, found: dst}
	s.follow(p, root)
	return s.found
}

type search struct {
	root   Node
	leaves bool
	found  []Node
}

func (s *search) follow(p Path, n Node) {
	switch {
	case len(p) == 0:
		s.found = append(s.found, n)
	case p[0].deep:
		s.scan(p, n)
	default:
		s.apply(&p[0], p[1:], n)
	}
}

func (s *search) scan(p Path, n Node) {
	if n.Kind() < Array {
		return
	}
	// A filter meets an array's objects as the scan reaches them.
	if p[0].action != byFilter || n.Kind() == Object {
		s.apply(&p[0], p[1:], n)
	}
	for v := range n.Values() {
		s.scan(p, v)
	}
}

func (s *search) apply(by *selector, rest Path, n Node) {
	switch kind := n.Kind(); {
	case by.action == byName && kind == Object:
		s.members(by.names, rest, n)
	case by.action == byFilter && kind == Object:
		if by.filter(n, s.root) {
			s.follow(rest, n)
		}
	case by.action == everything, by.action == byFilter:
		for v := range n.Values() {
			if by.filter == nil || by.filter(v, s.root) {
				s.follow(rest, v)
			}
		}
	case by.action == length && kind >= String:
		s.follow(rest, nodeOf(strconv.Itoa(n.length())))
	case (by.action == byIndex || by.action == bySlice) && kind == Array:
		for _, v := range by.pick(slices.Collect(n.Values())) {
			s.follow(rest, v)
		}
	}
}

func (n Node) length() int {
	if n.Kind() == String {
		return utf8.RuneCountInString(n.Literal())
	}
	return n.size()
}

func (s *search) members(names []string, rest Path, object Node) {
	if len(names) > 1 && len(rest) == 0 {
		s.found = append(s.found, s.excerpt(names, object))
		return
	}
	for _, name := range names {
		if v := object.member(name); v.Kind() != Missing || s.leaves && len(rest) == 0 {
			s.follow(rest, v)
		}
	}
}

// excerpt is an object with only some names, which is what a path that ends in several gives.
func (s *search) excerpt(names []string, object Node) Node {
	text := []byte{'{'}
	for _, name := range names {
		if v := object.member(name); v.Kind() != Missing || s.leaves {
			text = append(v.appendJSON(append(AppendString(text, name), ':')), ',')
		}
	}
	return nodeOf(string(text) + "}")
}

func (by *selector) pick(values []Node) (picked []Node) {
	place := func(index int) int {
		if index < 0 {
			return index + len(values)
		}
		return index
	}
	if by.action == bySlice {
		to := min(max(place(by.indexes[1]), 0), len(values))
		return values[min(max(place(by.indexes[0]), 0), to):to]
	}
	for _, index := range by.indexes {
		if at := place(index); at >= 0 && at < len(values) {
			picked = append(picked, values[at])
		}
	}
	return picked
}

func (by *selector) isName() bool { return by.action == byName && !by.deep && len(by.names) == 1 }

// Record is a path of the form $.list[*].field, with any number of names on either side.
type Record struct{ List, Field []string }

// AsRecord splits a path of that form.
func (p Path) AsRecord() (r Record, ok bool) {
	for _, by := range p {
		switch {
		case by.action == everything && !by.deep && !ok:
			ok = true
		case !by.isName():
			return Record{}, false
		case ok:
			r.Field = append(r.Field, by.names[0])
		default:
			r.List = append(r.List, by.names[0])
		}
	}
	return r, ok
}

// Below follows names down from a value. onlyLeaf tells that, if the result is Missing, only the last name is.
func (n Node) Below(names []string) (found Node, onlyLeaf bool) {
	for _, name := range names {
		if n.Kind() != Object {
			return Node{}, false
		}
		n = n.member(name)
	}
	return n, true
}
