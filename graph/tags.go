package graph

import (
	"iter"
	"slices"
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

// ensure finds the element at a path, making what is missing.
func ensure(e *etree.Element, path string) *etree.Element {
	for tag := range strings.SplitSeq(path, "/") {
		next := child(e, tag)
		if next == nil {
			next = e.CreateElement(tag)
		}
		e = next
	}
	return e
}

// setText adds no tag for an empty value.
func setText(e *etree.Element, path, value string) {
	if text(e, path) != value {
		ensure(e, path).SetText(value)
	}
}

func setNumber(e *etree.Element, path string, n int) { setText(e, path, strconv.Itoa(n)) }

func setFlag(e *etree.Element, path string, on bool) { setText(e, path, yesNo(on)) }

func yesNo(on bool) string {
	if on {
		return "Y"
	}
	return "N"
}

func setPosition(e *etree.Element, at Point) {
	setNumber(e, "xloc", at.X)
	setNumber(e, "yloc", at.Y)
}

// newElement makes an element from pairs of a path and its text.
func newElement(tag string, pairs ...string) *etree.Element {
	e := etree.NewElement(tag)
	for i := 0; i < len(pairs); i += 2 {
		ensure(e, pairs[i]).SetText(pairs[i+1])
	}
	return e
}

// insert puts e after the last child with its tag, else before the first of the later tags, else last.
func insert(parent, e *etree.Element, later ...string) {
	at := len(parent.Child)
	for _, tag := range later {
		if c := child(parent, tag); c != nil {
			at = min(at, c.Index())
		}
	}
	for c := range children(parent, e.Tag) {
		at = c.Index() + 1
	}
	parent.InsertChildAt(at, e)
}

func removeChildren(parent *etree.Element, tag string, unwanted func(*etree.Element) bool) {
	for _, e := range slices.Collect(children(parent, tag)) {
		if unwanted(e) {
			parent.RemoveChild(e)
		}
	}
}

// setList makes parent hold count children with a tag, keeping those that it has, and fills each in.
func setList(parent *etree.Element, blank *etree.Element, count int, fill func(i int, e *etree.Element)) {
	old := slices.Collect(children(parent, blank.Tag))
	for _, e := range old[min(count, len(old)):] {
		parent.RemoveChild(e)
	}
	for i := range count {
		if i == len(old) {
			old = append(old, blank.Copy())
			insert(parent, old[i])
		}
		fill(i, old[i])
	}
}
