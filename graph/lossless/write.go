package lossless

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

const indentUnit = "  "

// Bytes is the file with the edits made to its tree. It fails when a new value
// has a character that XML cannot hold.
func (f *File) Bytes() ([]byte, error) {
	w := writer{source: f.source, originOf: f.originOf(), newline: "\n"}
	if line, _, _ := strings.Cut(f.text, "\n"); strings.HasSuffix(line, "\r") {
		w.newline = "\r\n"
	}
	root := &f.origins[0]
	w.Grow(len(f.text) + 1024)
	w.WriteString(f.text[:root.start])
	w.element(f.Root(), "")
	w.WriteString(f.text[root.end:])
	switch {
	case w.err != nil:
		return nil, w.err
	case f.charset.Encoding != nil && w.String() == f.text:
		return slices.Clone(f.data), nil
	}
	return f.charset.encode(w.Bytes())
}

// Format writes any element as an indented UTF-8 document.
func Format(e *etree.Element) ([]byte, error) {
	w := writer{source: &source{}, newline: "\n"}
	w.WriteString(`<?xml version="1.0" encoding="UTF-8"?>` + "\n")
	w.element(e, "")
	w.WriteString("\n")
	return w.Bytes(), w.err
}

type writer struct {
	bytes.Buffer
	*source
	originOf map[*etree.Element]int32
	newline  string
	err      error
}

func (w *writer) write(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

// origin is the zero origin, with index -1, for a new element.
func (w *writer) origin(e *etree.Element) (origin, int32) {
	if i, ok := w.originOf[e]; ok {
		return w.origins[i], i
	}
	return origin{}, -1
}

func (w *writer) element(e *etree.Element, indent string) {
	o, index := w.origin(e)
	tag, text, children := e.FullTag(), e.Text(), e.ChildElements()
	value, trail := w.text[o.value:o.valueEnd], w.text[o.trail:o.closing]
	if len(children) > 0 && o.trail == o.valueEnd && isBlank(text) {
		// The first children of an element that was empty.
		if trail = w.newline + indent; text == o.text && strings.Contains(value, "\n") {
			trail = value
		}
		value = ""
	} else if text != o.text {
		if value = w.spell(e, text, value); len(children) == 0 {
			trail = ""
		}
	}
	empty := value == "" && trail == "" && len(children) == 0
	selfClosed := empty && (o.selfClosed() || text != o.text)
	if raw := w.text[o.start:o.value]; tag == o.tag && selfClosed == o.selfClosed() && sameAttributes(e, raw) {
		w.WriteString(raw)
	} else {
		w.startTag(e, selfClosed)
	}
	if selfClosed {
		return
	}
	w.WriteString(value)
	w.children(children, index, indent, value != "")
	w.WriteString(trail)
	if tag == o.tag && !o.selfClosed() {
		w.WriteString(w.text[o.closing:o.end])
	} else {
		w.write("</", tag, ">")
	}
}

// children keeps each child's gap, and gives a newcomer that of its neighbour.
func (w *writer) children(children []*etree.Element, parent int32, indent string, afterValue bool) {
	gapBefore := func(e *etree.Element) (string, bool) {
		o, index := w.origin(e)
		return w.text[o.lead:o.start], index >= 0 && o.parent == parent
	}
	usual, found := "", false
	for _, e := range children {
		if gap, stayed := gapBefore(e); stayed {
			usual, found = w.spacing(gap), true
			break
		}
	}
	if !found && len(children) > 0 {
		usual = w.newline + indent + indentUnit
		if strings.HasSuffix(indent, "\t") {
			usual = w.newline + indent + "\t"
		}
	}
	for i, e := range children {
		gap, stayed := gapBefore(e)
		if !stayed {
			gap = usual
		}
		usual = w.spacing(gap)
		if i > 0 || !afterValue {
			w.WriteString(gap)
		}
		if line := strings.LastIndexByte(usual, '\n'); line >= 0 {
			w.element(e, usual[line+1:])
		} else {
			w.element(e, indent+indentUnit)
		}
	}
}

// spacing is the end of a gap: its last line break and the indentation.
func (w *writer) spacing(gap string) string {
	gap = gap[len(strings.TrimRight(gap, spaces)):]
	if line := strings.LastIndex(gap, w.newline); line >= 0 {
		return gap[line:]
	}
	return gap
}

func sameAttributes(e *etree.Element, startTag string) bool {
	if !strings.Contains(startTag, "=") {
		return len(e.Attr) == 0
	}
	old, _, _, err := (&parser{text: startTag}).startTag()
	return err == nil && slices.EqualFunc(e.Attr, old.Attr, SameAttribute)
}

// SameAttribute compares two attributes' names and values.
func SameAttribute(a, b etree.Attr) bool {
	return a.Space == b.Space && a.Key == b.Key && a.Value == b.Value
}

func (w *writer) startTag(e *etree.Element, selfClosed bool) {
	w.write("<", e.FullTag())
	for _, a := range e.Attr {
		w.check(e, a.Value)
		w.write(" ", a.FullKey(), `="`, attributeEscapes.Replace(a.Value), `"`)
	}
	if selfClosed {
		w.WriteByte('/')
	}
	w.WriteByte('>')
}

func (w *writer) check(e *etree.Element, value string) {
	if r, found := unwritable(value); found && w.err == nil {
		w.err = fmt.Errorf("the value %.40q of <%s> has the character %U, which XML cannot hold", value, e.FullTag(), r)
	}
}

// spell writes a changed value, and the lines that it shares with the old one as they were written.
func (w *writer) spell(e *etree.Element, text, old string) string {
	w.check(e, text)
	if strings.HasPrefix(old, cdataStart) && w.charset.Encoding == nil &&
		text != "" && !strings.Contains(text, cdataEnd) && !strings.Contains(text, "\r") {
		return cdataStart + strings.ReplaceAll(text, "\n", w.newline) + cdataEnd
	}
	spellings := map[string]string{}
	if !strings.Contains(old, "<") {
		for line := range strings.Lines(old) {
			value, _ := unescape(unixLines(line))
			spellings[value] = line
		}
	}
	var b strings.Builder
	for line := range strings.Lines(text) {
		spelling, known := spellings[line]
		if !known || strings.HasSuffix(spelling, "\r") {
			spelling = strings.Replace(textEscapes.Replace(line), "\n", w.newline, 1)
		}
		b.WriteString(spelling)
	}
	return b.String()
}
