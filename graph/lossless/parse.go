package lossless

import (
	"strings"

	"github.com/beevik/etree"
)

const (
	spaces     = " \t\r\n"
	cdataStart = "<![CDATA["
	cdataEnd   = "]]>"
)

// parser is ours because encoding/xml is several times slower and keeps no spellings.
type parser struct {
	text     string
	at       int
	origins  []origin
	elements []*etree.Element
}

func newParser(text string) *parser {
	expected := min(strings.Count(text, "</")+strings.Count(text, "/>"), MaxElements)
	return &parser{text: text, origins: make([]origin, 0, expected), elements: make([]*etree.Element, 0, expected)}
}

func (p *parser) fail(format string, args ...any) error {
	if p.sees("<<<<<<<") {
		return errorAt(p.text, p.at, "a merge conflict marker (<<<<<<<): resolve the conflict first")
	}
	return errorAt(p.text, p.at, format, args...)
}

func (p *parser) sees(s string) bool { return strings.HasPrefix(p.text[p.at:], s) }

func (p *parser) atEnd() bool { return p.at == len(p.text) }

func (p *parser) accept(s string) bool {
	found := p.sees(s)
	if found {
		p.at += len(s)
	}
	return found
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func isBlank(s string) bool {
	for i := range len(s) {
		if !isSpace(s[i]) {
			return false
		}
	}
	return true
}

func (p *parser) skipSpace() {
	for !p.atEnd() && isSpace(p.text[p.at]) {
		p.at++
	}
}

// until returns what comes before end, and moves past end.
func (p *parser) until(end, what string) (string, error) {
	before, _, found := strings.Cut(p.text[p.at:], end)
	if !found {
		return "", p.fail("the file is cut off: %s never ends", what)
	}
	p.at += len(before) + len(end)
	return before, nil
}

func (p *parser) name() string {
	start := p.at
	for ; !p.atEnd(); p.at++ {
		c := p.text[p.at]
		letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= 0x80
		if !letter && (p.at == start || !(c >= '0' && c <= ':' || c == '-' || c == '.')) {
			break
		}
	}
	return p.text[start:p.at]
}

func (p *parser) document() error {
	p.accept(byteOrderMark)
	if err := p.outside(); err != nil {
		return err
	}
	switch {
	case p.atEnd():
		return p.fail("the file is empty")
	case !p.sees("<"):
		return p.fail("not an XML file: it starts with %.20q", p.text[p.at:])
	}
	if _, err := p.element(-1, p.at, 1); err != nil {
		return err
	}
	if err := p.outside(); err != nil {
		return err
	}
	if !p.atEnd() {
		return p.fail("%.20q follows the end of the document", p.text[p.at:])
	}
	return nil
}

// outside skips what may stand before and after the root.
func (p *parser) outside() error {
	for {
		p.skipSpace()
		if p.accept("<!DOCTYPE") {
			doctype, err := p.until(">", "the DOCTYPE")
			if err != nil {
				return err
			}
			if strings.Contains(doctype, "[") {
				return p.fail("a DOCTYPE that declares entities or elements is not allowed")
			}
		} else if skipped, err := p.remark(); !skipped || err != nil {
			return err
		}
	}
}

// remark skips a comment or a processing instruction.
func (p *parser) remark() (skipped bool, err error) {
	switch {
	case p.accept("<!--"):
		_, err = p.until("-->", "a comment")
	case p.accept("<?"):
		_, err = p.until("?>", "a declaration")
	default:
		return false, nil
	}
	return true, err
}

func (p *parser) element(parent int32, lead, depth int) (*etree.Element, error) {
	if depth > MaxDepth {
		return nil, p.fail("elements are nested deeper than the limit of %d", MaxDepth)
	}
	if len(p.origins) == MaxElements {
		return nil, p.fail("the file has more than the limit of %d elements", MaxElements)
	}
	o := origin{lead: int32(lead), start: int32(p.at), parent: parent}
	e, tag, selfClosed, err := p.startTag()
	if err != nil {
		return nil, err
	}
	index, at := int32(len(p.origins)), int32(p.at)
	o.tag, o.value, o.valueEnd, o.trail, o.closing = tag, at, at, at, at
	p.origins, p.elements = append(p.origins, o), append(p.elements, e)
	if !selfClosed {
		if err := p.content(e, &o, index, depth); err != nil {
			return nil, err
		}
	}
	o.end = int32(p.at)
	p.origins[index] = o
	return e, nil
}

func (p *parser) startTag() (e *etree.Element, tag string, selfClosed bool, err error) {
	start := p.at
	p.at++
	if tag = p.name(); tag == "" && !p.atEnd() {
		p.at = start
		return nil, "", false, p.fail("a < that starts no tag: in text, write it as &lt;")
	}
	e = etree.NewElement(tag)
	for {
		p.skipSpace()
		if p.accept(">") {
			return e, tag, false, nil
		}
		if p.accept("/>") {
			return e, tag, true, nil
		}
		if err := p.attribute(e); err != nil {
			return nil, "", false, err
		}
	}
}

const maxAttributes = 1000

func (p *parser) attribute(e *etree.Element) error {
	key := p.name()
	p.skipSpace()
	assigned := p.accept("=")
	p.skipSpace()
	switch {
	case len(p.text)-p.at < 2:
		return p.fail("the file is cut off inside the tag <%s>", e.FullTag())
	case key == "" || !assigned || !p.accept(`"`) && !p.accept("'"):
		return p.fail("the tag <%s> is malformed", e.FullTag())
	case len(e.Attr) == maxAttributes:
		return p.fail("the tag <%s> has more than the limit of %d attributes", e.FullTag(), maxAttributes)
	}
	start := p.at
	raw, err := p.until(p.text[start-1:start], "an attribute")
	if err != nil {
		return err
	}
	value, err := p.unescape(strings.Map(blankToSpace, unixLines(raw)), start)
	e.CreateAttr(key, value)
	return err
}

func blankToSpace(r rune) rune {
	if r == '\n' || r == '\t' {
		return ' '
	}
	return r
}

// content reads up to and including the end tag.
func (p *parser) content(e *etree.Element, o *origin, index int32, depth int) error {
	value, err := p.value(o)
	if err != nil {
		return err
	}
	if p.sees("</") || !isBlank(value) {
		e.SetText(value)
		o.text, o.valueEnd, o.trail = value, int32(p.at), int32(p.at)
	}
	for !p.sees("</") {
		child, err := p.element(index, int(o.trail), depth+1)
		if err != nil {
			return err
		}
		e.AddChild(child)
		o.trail = int32(p.at)
		if _, err := p.value(o); err != nil {
			return err
		}
	}
	o.closing = int32(p.at)
	p.at += len("</")
	tag := p.name()
	p.skipSpace()
	switch {
	case p.atEnd():
		return p.cutOff(o)
	case tag != o.tag:
		return p.fail("</%s> stands where <%s> of line %d should end", tag, o.tag, p.lineOf(o))
	case !p.accept(">"):
		return p.fail("the tag </%s> is malformed", tag)
	}
	return nil
}

func (p *parser) lineOf(o *origin) int { return 1 + strings.Count(p.text[:o.start], "\n") }

func (p *parser) cutOff(o *origin) error {
	p.at = len(p.text)
	return p.fail("the file is cut off: <%s> of line %d never ends", o.tag, p.lineOf(o))
}

// value reads text, CDATA and remarks up to the next tag.
func (p *parser) value(o *origin) (string, error) {
	var joined strings.Builder
	for {
		length := strings.IndexByte(p.text[p.at:], '<')
		if length < 0 || p.at+length+1 == len(p.text) {
			return "", p.cutOff(o)
		}
		part, err := p.unescape(unixLines(p.text[p.at:p.at+length]), p.at)
		if err != nil {
			return "", err
		}
		p.at += length
		if next := p.text[p.at+1]; next != '!' && next != '?' && joined.Len() == 0 {
			return part, nil
		}
		joined.WriteString(part)
		if p.accept(cdataStart) {
			if part, err = p.until(cdataEnd, "a CDATA section"); err != nil {
				return "", err
			}
			joined.WriteString(unixLines(part))
		} else if skipped, err := p.remark(); !skipped || err != nil {
			return joined.String(), err
		}
	}
}
