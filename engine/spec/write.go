package spec

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// Finisher is a settings struct, or a list's item, with tags that follow from its settings, such as a count.
type Finisher interface {
	// AfterWrite is called when settings have been written to el, and only if some changed.
	AfterWrite(el *etree.Element)
}

// Write stores the settings that differ from what el says, and touches nothing else.
func (r Record) Write(el *etree.Element) {
	stored := Record{Schema: r.Schema, value: reflect.New(r.value.Type()).Elem()}
	stored.Read(el)
	if !r.Equal(stored) {
		r.write(el, func(s *Setting) bool { return !r.sameAt(s, stored) })
	}
}

// WriteAll stores every setting, as a new step needs to run in Kettle too.
func (r Record) WriteAll(el *etree.Element) { r.write(el, func(*Setting) bool { return true }) }

func (r Record) write(el *etree.Element, wanted func(*Setting) bool) {
	for _, s := range r.Schema.Settings {
		switch {
		case !wanted(s):
		case s.Kind == List:
			r.writeList(el, s)
		case s.Kind == Flag && r.Text(s) == "Y":
			SetTextAt(el, s.pathIn(el), s.yes)
		case s.Kind == Flag:
			SetTextAt(el, s.pathIn(el), s.no)
		default:
			SetTextAt(el, s.pathIn(el), r.Text(s))
		}
	}
	if finisher, ok := r.Settings().(Finisher); ok {
		finisher.AfterWrite(el)
	}
}

// writeList keeps the elements of items that stayed or were edited, with any tags that it does not know.
func (r Record) writeList(el *etree.Element, s *Setting) {
	if parent, ok := s.columnsAt(); ok {
		writeColumns(ensure(el, parent), s.Item, r.Items(s))
		return
	}
	path := s.pathIn(el)
	old, items := itemElements(el, path), r.Items(s)
	elements, dropped := pairUp(items, r.readItems(s, old), old)
	parentPath, tag := cutLast(path)
	stem, numbered := strings.CutSuffix(tag, "#")
	for i, item := range items {
		if elements[i] == nil {
			elements[i] = etree.NewElement(stem)
			item.WriteAll(elements[i])
		} else {
			item.Write(elements[i])
		}
		if numbered {
			elements[i].Tag = stem + strconv.Itoa(i)
		}
	}
	parent := ensure(el, parentPath)
	if len(dropped) == 0 && slices.Equal(elements, old) {
		return
	}
	at := settingsEnd(parent)
	if len(old) > 0 {
		at = old[0].Index()
	}
	for _, item := range old {
		parent.RemoveChild(item)
	}
	for i, item := range elements {
		parent.InsertChildAt(at+i, item)
	}
}

// pairUp finds each item's old element: that of an equal item, else a spare one, else nil.
func pairUp(items, stored []Record, old []*etree.Element) (elements, spare []*etree.Element) {
	elements, spare = make([]*etree.Element, len(items)), slices.Clone(old)
	for i, item := range items {
		for j := range spare {
			if spare[j] != nil && item.Equal(stored[j]) {
				elements[i], spare[j] = spare[j], nil
				break
			}
		}
	}
	spare = slices.DeleteFunc(spare, func(el *etree.Element) bool { return el == nil })
	for i := range elements {
		if elements[i] == nil && len(spare) > 0 {
			elements[i], spare = spare[0], spare[1:]
		}
	}
	return elements, spare
}

// SetTextAt sets the text at a path of tags, making the elements that are missing.
func SetTextAt(el *etree.Element, path, text string) {
	path, attribute := cutAttribute(path)
	if el = ensure(el, path); attribute != "" {
		el.CreateAttr(attribute, text)
	} else if el.Text() != text {
		el.SetText(text)
	}
}

func ensure(el *etree.Element, path string) *etree.Element {
	for tag := range strings.SplitSeq(path, "/") {
		if tag == "." {
			continue
		}
		next := child(el, tag)
		if next == nil {
			next = etree.NewElement(tag)
			el.InsertChildAt(settingsEnd(el), next)
		}
		el = next
	}
	return el
}

// closingTags are what Kettle writes after the settings of a step or entry.
var closingTags = map[string][]string{
	"step":  {"attributes", "cluster_schema", "remotesteps", "GUI"},
	"entry": {"parallel", "draw", "nr", "xloc", "yloc"},
}

func settingsEnd(el *etree.Element) int {
	for _, existing := range el.ChildElements() {
		if slices.Contains(closingTags[el.Tag], existing.Tag) {
			return existing.Index()
		}
	}
	return len(el.Child)
}
