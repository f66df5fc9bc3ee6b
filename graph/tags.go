package graph

import (
	"iter"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// children yields the child elements with a tag, ignoring its case as Kettle
// does. The parent may be nil.
func children(parent *etree.Element, tag string) iter.Seq[*etree.Element] {
	return func(yield func(*etree.Element) bool) {
		if parent == nil {
			return
		}
		for _, token := range parent.Child {
			if e, ok := token.(*etree.Element); ok && hasTag(e, tag) && !yield(e) {
				return
			}
		}
	}
}

func hasTag(e *etree.Element, tag string) bool {
	return len(e.Tag) == len(tag) && strings.EqualFold(e.Tag, tag)
}

// child finds the first element at a path such as "GUI/xloc", or nil.
func child(e *etree.Element, path string) *etree.Element {
	tag, rest, deeper := strings.Cut(path, "/")
	for c := range children(e, tag) {
		if deeper {
			return child(c, rest)
		}
		return c
	}
	return nil
}

func text(e *etree.Element, path string) string {
	if c := child(e, path); c != nil {
		return c.Text()
	}
	return ""
}

func flag(e *etree.Element, path string, missing bool) bool {
	if s := text(e, path); s != "" {
		return strings.EqualFold(s, "Y")
	}
	return missing
}

func number(e *etree.Element, path string, missing int) int {
	s := text(e, path)
	if s == "" {
		return missing
	}
	n, err := strconv.ParseInt(s, 10, 32)
	if err != nil {
		return missing
	}
	return int(n)
}
