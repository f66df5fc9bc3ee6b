// Package xmltree reads XML as tokens or as a compact tree, and writes such a tree. It opens no external entity or DTD.
package xmltree

import (
	"io"
	"maps"
	"slices"
	"strings"

	"spoon/engine/text/window"
)

// Deepest is how far elements may nest.
const Deepest = 1000

// Kind is what a node or token is.
type Kind uint8

const (
	Root Kind = iota
	Element
	Attribute
	Namespace // a declaration, whose local name is the prefix that it declares
	Text
	CDATA
	Comment
	Instruction
	End // of an element; only a token
)

// Name is a node's kind and name. Nodes share it.
type Name struct {
	Kind                     Kind
	Full, Prefix, Local, URI string

	place    uint32 // among the names of the tree that is being built
	follower *Name  // the element that last came after this one
}

// Every tree's names start with these.
var (
	rootName    = &Name{Kind: Root}
	textName    = &Name{Kind: Text, place: 1}
	cdataName   = &Name{Kind: CDATA, place: 2}
	commentName = &Name{Kind: Comment, place: 3}
)

// Attr is an attribute or a namespace declaration.
type Attr struct {
	*Name
	Value string
}

// Token is a piece of a document. An empty element gives an End too.
type Token struct {
	Kind  Kind
	Name  *Name
	Text  string
	Attrs []Attr
}

// Scanner reads tokens, and checks that they make a well-formed document.
type Scanner struct {
	window    window.Window
	start, at int // of the last token, and of the next
	token     Token
	rawAttrs  []rawAttr

	open    []openElement
	scope   *scope
	names   int  // how many were made
	closing bool // the last token was an empty element
	rooted  bool
	doctype doctype
}

type openElement struct {
	name  *Name
	outer *scope
}

type rawAttr struct{ name, value string }

// scope is the namespaces in force, and the names that were met under them.
type scope struct {
	uris                 map[string]string
	elements, attributes map[string]*Name
	latest               *Name  // element
	inner                *scope // the latest, since records often declare the same again
}

func newScope(uris map[string]string) *scope {
	return &scope{uris: uris, elements: map[string]*Name{}, attributes: map[string]*Name{}, latest: new(Name)}
}

// NewScanner reads UTF-8, such as Decode gives.
func NewScanner(r io.Reader) *Scanner { return &Scanner{window: window.On(r), scope: newScope(nil)} }

// ScannerOf reads a text, whatever encoding that declares.
func ScannerOf(text string) *Scanner { return &Scanner{window: window.Of(text), scope: newScope(nil)} }

// Restart is ScannerOf for one of many like texts, which keeps the names that were met.
func (s *Scanner) Restart(text string) {
	const mostNames = 10_000
	outermost := s.scope
	if s.names > mostNames || len(s.open) > 0 || outermost == nil {
		outermost, s.names = newScope(nil), 0
	}
	*s = Scanner{window: window.Of(text), scope: outermost, names: s.names, open: s.open[:0], rawAttrs: s.rawAttrs}
}

// Place is the line and column at which the last token starts, or at which the document ends.
func (s *Scanner) Place() (line, column int) { return s.window.Place(s.start) }

func (s *Scanner) errorf(format string, args ...any) error {
	return s.window.Errorf(s.start, format, args...)
}

func (s *Scanner) atVeryStart() bool {
	line, column := s.Place()
	return line == 1 && column == 1
}

func (s *Scanner) rest() string { return s.window.Text[s.start:] }

func (s *Scanner) slide() error {
	err := s.window.Slide(s.start)
	if err == nil {
		s.start = 0
	}
	return err
}

// find gives the offset in rest of a marker after the first skip bytes, reading on as needed, or -1.
func (s *Scanner) find(marker string, skip int) (int, error) {
	for {
		if at := strings.Index(s.rest()[skip:], marker); at >= 0 {
			return skip + at, nil
		} else if s.window.Last {
			return -1, nil
		}
		if err := s.slide(); err != nil {
			return 0, err
		}
	}
}

// Next gives a token, which is valid until the next call, and io.EOF after the last.
func (s *Scanner) Next() (*Token, error) {
	if s.closing {
		s.closing = false
		return s.endElement(), nil
	}
	for {
		s.start = s.at
		for len(s.rest()) < len("<![CDATA[") && !s.window.Last {
			if err := s.slide(); err != nil {
				return nil, err
			}
		}
		if token, err := s.scan(); token != nil || err != nil {
			return token, err
		}
	}
}

// scan gives nil for what is no token.
func (s *Scanner) scan() (*Token, error) {
	switch rest := s.rest(); {
	case rest == "":
		return nil, s.atEnd()
	case rest[0] != '<':
		return s.text()
	case strings.HasPrefix(rest, "</"):
		return s.endTag()
	case s.startsAsUsual(rest[1:]):
		return &s.token, nil
	case strings.HasPrefix(rest, "<?"):
		return s.instruction()
	case !strings.HasPrefix(rest, "<!"):
		return s.startTag()
	case strings.HasPrefix(rest, "<!--"):
		return s.enclosed(commentName, "<!--", "-->")
	case strings.HasPrefix(rest, "<![CDATA[") && len(s.open) > 0:
		return s.enclosed(cdataName, "<![CDATA[", "]]>")
	case strings.HasPrefix(rest, "<!DOCTYPE") && !s.rooted:
		return nil, s.readDoctype()
	}
	return nil, s.errorf("%s is not XML", window.Glimpse(s.rest()))
}

func (s *Scanner) atEnd() error {
	switch {
	case len(s.open) > 0:
		return s.errorf("the text ends before <%s> is closed", s.open[len(s.open)-1].name.Full)
	case !s.rooted:
		return s.errorf("there is no root element")
	}
	return io.EOF
}

func (s *Scanner) emit(name *Name, text string) *Token {
	s.token.Kind, s.token.Name, s.token.Text, s.token.Attrs = name.Kind, name, text, s.token.Attrs[:0]
	return &s.token
}

// untilTag is the rest up to the next "<", which no text or tag can hold.
func (s *Scanner) untilTag() (string, error) {
	end, err := s.find("<", 1)
	if end < 0 {
		return s.rest(), nil
	}
	return s.rest()[:end], err
}

func (s *Scanner) text() (*Token, error) {
	text, err := s.untilTag()
	if s.at = s.start + len(text); err != nil {
		return nil, err
	}
	if len(s.open) == 0 {
		if text = skipSpace(text); text != "" {
			s.start = s.at - len(text)
			return nil, s.errorf("%s stands outside the root element", window.Glimpse(text))
		}
		return nil, nil
	}
	if text, err = s.doctype.unescape(text, false); err != nil {
		return nil, s.errorf("%w", err)
	}
	return s.emit(textName, text), nil
}

func (s *Scanner) enclosed(name *Name, opener, closer string) (*Token, error) {
	end, err := s.find(closer, len(opener))
	if err != nil {
		return nil, err
	} else if end < 0 {
		return nil, s.errorf("%s is not closed by %s", opener, closer)
	}
	s.at = s.start + end + len(closer)
	return s.emit(name, normalLineEnds(s.rest()[len(opener):end])), nil
}

func (s *Scanner) instruction() (*Token, error) {
	token, err := s.enclosed(&Name{Kind: Instruction}, "<?", "?>")
	if err != nil {
		return nil, err
	}
	target, data := cutName(token.Text)
	switch {
	case target == "":
		return nil, s.errorf("<? is not followed by a name")
	case target == "xml" && (s.rooted || s.doctype.onlyChecking && !s.atVeryStart()):
		return nil, s.errorf("the XML declaration is not at the start")
	case target == "xml":
		return nil, nil
	}
	token.Name.Full, token.Name.Local, token.Text = target, target, skipSpace(data)
	return token, nil
}

func (s *Scanner) endTag() (*Token, error) {
	if len(s.open) > 0 {
		if after, ok := strings.CutPrefix(s.rest()[len("</"):], s.open[len(s.open)-1].name.Full); ok && strings.HasPrefix(after, ">") {
			s.at = len(s.window.Text) - len(after) + 1
			return s.endElement(), nil
		}
	}
	end, err := s.find(">", 0)
	switch {
	case err != nil:
		return nil, err
	case end < 0 || len(s.open) == 0:
		return nil, s.errorf("%s closes no element", window.Glimpse(s.rest()))
	}
	want := s.open[len(s.open)-1].name.Full
	if after, ok := strings.CutPrefix(s.rest()[len("</"):end], want); !ok || skipSpace(after) != "" {
		return nil, s.errorf("expected </%s>, but found %s", want, window.Glimpse(s.rest()[:end+1]))
	}
	s.at = s.start + end + 1
	return s.endElement(), nil
}

func (s *Scanner) endElement() *Token {
	last := s.open[len(s.open)-1]
	s.open, s.scope = s.open[:len(s.open)-1], last.outer
	token := s.emit(last.name, "")
	token.Kind = End
	return token
}

// startsAsUsual is a short cut for a tag without attributes, of the element that came at this point the last time.
func (s *Scanner) startsAsUsual(tag string) bool {
	name := s.scope.latest.follower
	if name == nil || len(s.open) == 0 || len(s.open) >= Deepest || s.doctype.defaults != nil {
		return false
	}
	rest, same := strings.CutPrefix(tag, name.Full)
	rest, closing := strings.CutPrefix(strings.TrimPrefix(rest, " "), "/")
	if !same || !strings.HasPrefix(rest, ">") {
		return false
	}
	s.at, s.closing, s.scope.latest = len(s.window.Text)-len(rest)+1, closing, name
	s.open = append(s.open, openElement{name, s.scope})
	s.emit(name, "")
	return true
}

func (s *Scanner) startTag() (*Token, error) {
	tag, err := s.untilTag()
	if err != nil {
		return nil, err
	}
	name, rest := cutName(tag[1:])
	switch {
	case name == "":
		return nil, s.errorf("%s is no tag; write &lt; for a < in a text", window.Glimpse(tag))
	case s.rooted && len(s.open) == 0:
		return nil, s.errorf("<%s> is a second root element", name)
	case len(s.open) >= Deepest:
		return nil, s.errorf("elements are nested more than %d deep", Deepest)
	}
	if rest, err = s.readAttributes(name, rest); err != nil {
		return nil, err
	}
	if rest, s.closing = strings.CutPrefix(rest, "/"); !strings.HasPrefix(rest, ">") {
		return nil, s.errorf("expected the end of the tag <%s>, but found %s", name, window.Glimpse(rest))
	}
	s.at, s.rooted = s.start+len(tag)-len(rest)+1, true
	outer := s.scope
	s.declareNamespaces()
	token := s.emit(s.name(Element, name), "")
	s.scope.latest.follower, s.scope.latest = token.Name, token.Name
	for _, a := range s.rawAttrs {
		token.Attrs = append(token.Attrs, Attr{s.name(Attribute, a.name), a.value})
	}
	s.open = append(s.open, openElement{token.Name, outer})
	return token, nil
}

func (s *Scanner) hasAttribute(name string) bool {
	return slices.ContainsFunc(s.rawAttrs, func(a rawAttr) bool { return a.name == name })
}

func (s *Scanner) readAttributes(element, rest string) (string, error) {
	const most = 10_000
	for s.rawAttrs = s.rawAttrs[:0]; ; {
		var name string
		if name, rest = cutName(skipSpace(rest)); name == "" {
			break
		}
		assigned, hasSign := strings.CutPrefix(skipSpace(rest), "=")
		raw, after, quoted := cutQuoted(skipSpace(assigned))
		text, err := s.doctype.unescape(raw, true)
		switch {
		case !hasSign || !quoted:
			return "", s.errorf("the attribute %s of <%s> needs a value in quotes, with no < in it", name, element)
		case err != nil:
			return "", s.errorf("%w", err)
		case s.hasAttribute(name):
			return "", s.errorf("<%s> has the attribute %s twice", element, name)
		case len(s.rawAttrs) >= most:
			return "", s.errorf("<%s> has more than %d attributes", element, most)
		}
		s.rawAttrs, rest = append(s.rawAttrs, rawAttr{name, text}), after
	}
	for _, a := range s.doctype.defaults[element] {
		if !s.hasAttribute(a.name) {
			s.rawAttrs = append(s.rawAttrs, a)
		}
	}
	return rest, nil
}

func declaredPrefix(attribute string) (string, bool) {
	if attribute == "xmlns" {
		return "", true
	}
	return strings.CutPrefix(attribute, "xmlns:")
}

func (s *Scanner) declareNamespaces() {
	var uris map[string]string
	for _, a := range s.rawAttrs {
		if prefix, ok := declaredPrefix(a.name); ok && s.scope.uris[prefix] != a.value {
			if uris == nil {
				uris = maps.Clone(s.scope.uris)
			}
			uris = with(uris, prefix, a.value)
		}
	}
	if uris == nil {
		return
	} else if s.scope.inner == nil || !maps.Equal(s.scope.inner.uris, uris) {
		s.scope.inner = newScope(uris)
	}
	s.scope = s.scope.inner
}

func (s *Scanner) name(kind Kind, full string) *Name {
	c := s.scope
	known := c.elements
	if kind == Attribute {
		known = c.attributes
	}
	if name := known[full]; name != nil {
		return name
	}
	full = strings.Clone(full)
	name := &Name{Kind: kind, Full: full, Local: full}
	if declared, ok := declaredPrefix(full); ok && kind == Attribute {
		name.Kind, name.Local = Namespace, declared
	} else if prefix, local, ok := strings.Cut(full, ":"); ok {
		name.Prefix, name.Local, name.URI = prefix, local, c.uris[prefix]
	} else if kind == Element {
		name.URI = c.uris[""]
	}
	known[full] = name
	s.names++
	return name
}
