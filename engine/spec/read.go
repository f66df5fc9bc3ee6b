package spec

import (
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// Upgrader is a settings struct, or a list's item, that older documents lay out in a way tags cannot say.
type Upgrader interface {
	// AfterRead corrects the settings from their element, which it must not change.
	AfterRead(el *etree.Element)
}

// Read fills the record from its element.
func (r Record) Read(el *etree.Element) {
	r.value.SetZero()
	for _, s := range r.Schema.Settings {
		if parent, ok := s.columnsAt(); ok {
			r.SetItems(s, r.readItems(s, gatherColumns(ElementAt(el, parent), s.Item)))
			continue
		}
		if s.Kind == List {
			r.SetItems(s, r.readItems(s, itemElements(el, s.pathIn(el))))
			continue
		}
		// As in Kettle, a number that cannot be read takes its default.
		_ = r.SetText(s, TextAt(el, s.pathIn(el)))
	}
	if upgrader, ok := r.Settings().(Upgrader); ok {
		upgrader.AfterRead(el)
	}
}

func (r Record) readItems(s *Setting, elements []*etree.Element) []Record {
	items := make([]Record, len(elements))
	for i, el := range elements {
		items[i] = r.NewItem(s)
		items[i].Read(el)
	}
	return items
}

// pathIn is the spelling that el uses for the setting, or else today's.
func (s *Setting) pathIn(el *etree.Element) string {
	if len(s.Paths) > 1 {
		for _, path := range s.Paths {
			if s.Kind == List && len(itemElements(el, path)) > 0 || s.Kind != List && ElementAt(el, path) != nil {
				return path
			}
		}
	}
	return s.Paths[0]
}

// ElementAt finds the element at a path of tags, or gives nil. As in Kettle, case does not matter.
func ElementAt(el *etree.Element, path string) *etree.Element {
	for tag := range strings.SplitSeq(path, "/") {
		if el != nil && tag != "." {
			el = child(el, tag)
		}
	}
	return el
}

// TextAt is the text at a path of tags, which may end in an @attribute, or "" when it is missing.
func TextAt(el *etree.Element, path string) string {
	path, attribute := cutAttribute(path)
	switch el = ElementAt(el, path); {
	case el == nil:
		return ""
	case attribute != "":
		return el.SelectAttrValue(attribute, "")
	}
	return el.Text()
}

func cutAttribute(path string) (element, attribute string) {
	if parent, last := cutLast(path); strings.HasPrefix(last, "@") {
		return parent, last[1:]
	}
	return path, ""
}

func cutLast(path string) (parent, last string) {
	if at := strings.LastIndexByte(path, '/'); at >= 0 {
		return path[:at], path[at+1:]
	}
	return ".", path
}

func child(el *etree.Element, tag string) *etree.Element {
	for _, token := range el.Child {
		if found, ok := token.(*etree.Element); ok && strings.EqualFold(found.Tag, tag) {
			return found
		}
	}
	return nil
}

// itemElements finds a list's items. A tag that ends in # stands for tag0, tag1 and so on.
func itemElements(el *etree.Element, path string) []*etree.Element {
	parentPath, tag := cutLast(path)
	parent := ElementAt(el, parentPath)
	if parent == nil {
		return nil
	}
	var found []*etree.Element
	if stem, numbered := strings.CutSuffix(tag, "#"); numbered {
		for next := child(parent, stem+"0"); next != nil; next = child(parent, stem+strconv.Itoa(len(found))) {
			found = append(found, next)
		}
		return found
	}
	for _, token := range parent.Child {
		if item, ok := token.(*etree.Element); ok && strings.EqualFold(item.Tag, tag) {
			found = append(found, item)
		}
	}
	return found
}
