package graph

import (
	"image/color"

	"github.com/beevik/etree"
)

// Note is a text on the canvas. It stays the same pointer through edits and undo.
type Note struct {
	doc     *Document
	element *etree.Element
}

func (n *Note) Element() *etree.Element { return n.element }

func (n *Note) Text() string { return text(n.element, "note") }

func (n *Note) Position() Point {
	return Point{number(n.element, "xloc", 0), number(n.element, "yloc", 0)}
}

// NoteStyle is how a note looks. A FontSize, in points, of 0 means the usual one.
type NoteStyle struct {
	FontSize                 int
	Bold, Italic             bool
	Text, Background, Border color.NRGBA
}

// DefaultNoteStyle is the style of a note that its author did not change.
func DefaultNoteStyle() NoteStyle {
	return NoteStyle{Text: color.NRGBA{A: 255}, Background: color.NRGBA{255, 205, 112, 255}, Border: color.NRGBA{100, 100, 100, 255}}
}

func (s *NoteStyle) eachChannel(visit func(tag string, channel *uint8)) {
	for i, c := range []*color.NRGBA{&s.Text, &s.Background, &s.Border} {
		part := []string{"font", "background", "border"}[i]
		visit(part+"colorred", &c.R)
		visit(part+"colorgreen", &c.G)
		visit(part+"colorblue", &c.B)
	}
}

func (n *Note) Style() NoteStyle {
	s := DefaultNoteStyle()
	s.FontSize = max(0, number(n.element, "fontsize", 0))
	s.Bold, s.Italic = flag(n.element, "fontbold", false), flag(n.element, "fontitalic", false)
	s.eachChannel(func(tag string, channel *uint8) { *channel = uint8(number(n.element, tag, int(*channel))) })
	return s
}

func (s NoteStyle) write(e *etree.Element) {
	if s.FontSize > 0 {
		setNumber(e, "fontsize", s.FontSize)
	} else {
		setText(e, "fontsize", "-1")
	}
	setFlag(e, "fontbold", s.Bold)
	setFlag(e, "fontitalic", s.Italic)
	s.eachChannel(func(tag string, channel *uint8) { setNumber(e, tag, int(*channel)) })
}

func (n *Note) SetStyle(s NoteStyle) {
	if s != n.Style() {
		n.doc.edit("Edit note", func() { s.write(n.element) })
	}
}

func (n *Note) SetText(text string) {
	n.doc.edit("Edit note", func() { setText(n.element, "note", text) })
}

// Raise puts the note in front of the others.
func (n *Note) Raise() {
	n.doc.edit("Raise note", func() { ensure(n.doc.Root(), "notepads").AddChild(n.element) })
}

// Lower puts the note behind the others.
func (n *Note) Lower() {
	n.doc.edit("Lower note", func() { ensure(n.doc.Root(), "notepads").InsertChildAt(0, n.element) })
}

func (d *Document) AddNote(text string, at Point) *Note {
	// Kettle grows a note to fit its text, and spells the tag so.
	e := newElement("notepad", "note", text, "xloc", "", "yloc", "", "width", "20", "heigth", "20", "fontname", "")
	setPosition(e, at)
	DefaultNoteStyle().write(e)
	setFlag(e, "drawshadow", true)
	var note *Note
	d.edit("Add note", func() { note = d.insertNote(e) })
	return note
}

func (d *Document) insertNote(e *etree.Element) *Note {
	insert(ensure(d.Root(), "notepads"), e)
	return viewOf(&d.views.notes, e, Note{d, e})
}
