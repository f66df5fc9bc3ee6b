package xmltree

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"spoon/engine/charset"
)

// Style is which of the equivalent spellings an Escaper uses, since each of Kettle's XML libraries has its own.
type Style uint8

const (
	PlainStyle  Style = iota
	StreamStyle       // numbers are hexadecimal, and ">" is escaped only where it might end "]]>"
	DOMStyle          // characters beyond U+FFFF are numbers
)

// Escaper writes text for a document in an encoding. What that lacks becomes a character reference.
type Escaper struct {
	Encoding charset.Charset
	Style    Style
}

// Text adds an element's text.
func (e Escaper) Text(dst []byte, text string) ([]byte, error) { return e.escape(dst, text, false) }

// Attribute adds a space and an attribute.
func (e Escaper) Attribute(dst []byte, name, text string) ([]byte, error) {
	dst, err := e.escape(append(append(append(dst, ' '), name...), `="`...), text, true)
	return append(dst, '"'), err
}

func (e Escaper) escape(dst []byte, text string, inAttribute bool) ([]byte, error) {
	done := 0
	for i, r := range text {
		var escaped string
		switch {
		case r > '>' && r < 0x80:
			continue
		case r == '<':
			escaped = "&lt;"
		case r == '&':
			escaped = "&amp;"
		case r == '>' && (e.Style != StreamStyle || !inAttribute && (i == 0 || text[i-1] == ']')):
			escaped = "&gt;"
		case r == '"' && inAttribute:
			escaped = "&quot;"
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			return dst, errors.New("the value is not text")
		case !IsChar(r):
			return dst, fmt.Errorf("XML cannot hold the character %U", r)
		case r == '\r', r < ' ' && inAttribute, r >= 0x80 && !e.Encoding.IsUTF8() && !e.Encoding.Holds(r), r > 0xffff && e.Style == DOMStyle:
			escaped = e.reference(r)
		default:
			continue
		}
		dst, done = append(append(dst, text[done:i]...), escaped...), i+utf8.RuneLen(r)
	}
	return append(dst, text[done:]...), nil
}

func (e Escaper) reference(r rune) string {
	if e.Style == StreamStyle {
		return "&#x" + strconv.FormatInt(int64(r), 16) + ";"
	}
	return "&#" + strconv.Itoa(int(r)) + ";"
}

// CheckName tells why a text cannot name an element or attribute.
func CheckName(name string) error {
	if name == "" || NameLength(name) < len(name) {
		return fmt.Errorf("%q is no name in XML, which allows letters, and after the first also digits, - and _", name)
	}
	return nil
}

// Writer writes parts of a tree.
type Writer struct {
	Escaper
	SortAttributes bool
	OmitEmpty      bool            // leaves out elements that have neither attributes nor content
	Appended       map[Node][]byte // XML that goes at the end of an element
}

// Append adds a node as XML. An element declares the namespaces that it needs from further up.
func (w *Writer) Append(dst []byte, t *Tree, n Node) []byte {
	if name := t.Name(n); name.Kind.IsAttribute() {
		return append(dst, w.attribute(nil, name.Full, t.Text(n))[1:]...)
	}
	return w.node(dst, t, n, nil)
}

// The texts of a tree were read from XML, so writing them cannot fail.
func (w *Writer) attribute(dst []byte, name, text string) []byte {
	dst, _ = w.Attribute(dst, name, text)
	return dst
}

func (w *Writer) node(dst []byte, t *Tree, n Node, inScope map[string]string) []byte {
	switch name := t.Name(n); name.Kind {
	case Root:
		return w.content(dst, t, n, nil)
	case Element:
		return w.element(dst, t, n, inScope)
	case Text:
		dst, _ = w.Text(dst, t.Text(n))
	case CDATA:
		dst = append(dst, "<![CDATA["+t.Text(n)+"]]>"...)
	case Comment:
		dst = append(dst, "<!--"+t.Text(n)+"-->"...)
	case Instruction:
		dst = append(dst, "<?"+strings.TrimSpace(name.Full+" "+t.Text(n))+"?>"...)
	}
	return dst
}

func (w *Writer) content(dst []byte, t *Tree, n Node, inScope map[string]string) []byte {
	for child := range t.Inside(n) {
		dst = w.node(dst, t, child, inScope)
	}
	return append(dst, w.Appended[n]...)
}

func (w *Writer) element(dst []byte, t *Tree, n Node, inScope map[string]string) []byte {
	name, start := t.Name(n), len(dst)
	dst = append(append(dst, '<'), name.Full...)
	bare := len(dst)
	declare := func(prefix, uri string) {
		if inScope[prefix] != uri {
			outer := inScope
			inScope = map[string]string{}
			maps.Copy(inScope, outer)
			inScope[prefix], dst = uri, w.attribute(dst, strings.TrimSuffix("xmlns:"+prefix, ":"), uri)
		}
	}
	declare(name.Prefix, name.URI)
	var attributes []Node
	for a := n + 1; a < t.End(n) && t.Name(a).Kind.IsAttribute(); a++ {
		if t.Name(a).Kind == Namespace {
			declare(t.Name(a).Local, t.Text(a))
		} else {
			attributes = append(attributes, a)
		}
	}
	if w.SortAttributes {
		slices.SortFunc(attributes, func(a, b Node) int { return cmp.Compare(t.Name(a).Full, t.Name(b).Full) })
	}
	for _, a := range attributes {
		if t.Name(a).Prefix != "" {
			declare(t.Name(a).Prefix, t.Name(a).URI)
		}
		dst = w.attribute(dst, t.Name(a).Full, t.Text(a))
	}
	tagEnd := len(dst)
	switch dst = w.content(append(dst, '>'), t, n, inScope); {
	case len(dst) > tagEnd+1:
		return append(append(append(dst, "</"...), name.Full...), '>')
	case w.OmitEmpty && tagEnd == bare:
		return dst[:start]
	}
	return append(dst[:tagEnd], "/>"...)
}
