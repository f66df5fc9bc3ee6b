package zipped

import (
	"errors"
	"html"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	blockSize = 256 << 10
	maxToken  = 16 << 20
)

// Scanner steps through the tags of UTF-8 XML. It is many times faster than encoding/xml because its texts are cut
// from large blocks, which are unpacked ahead on another core. It knows no DTD, and so no external entity.
type Scanner struct {
	Name          string // without its prefix; blank at a comment or the like
	Opens, Closes bool   // both for <a/>
	Depth         int    // how many elements are open after the tag

	before, cdata string
	attributes    []attribute
	rest          string
	ahead         chan block // nil at the end
	r             io.Reader
	buffer        []byte
	err           error
}

type attribute struct{ name, value string }

type block struct {
	size int
	err  error
}

// NewScanner starts reading. The scanner must be closed.
func NewScanner(r io.Reader) *Scanner {
	s := &Scanner{r: r, buffer: make([]byte, blockSize), ahead: make(chan block, 1)}
	go s.readAhead()
	return s
}

// ScanText makes a scanner for XML that is in memory.
func ScanText(xml string) *Scanner { return &Scanner{rest: xml} }

func (s *Scanner) readAhead() {
	var b block
	for b.size < len(s.buffer) && b.err == nil {
		var n int
		n, b.err = s.r.Read(s.buffer[b.size:])
		b.size += n
	}
	s.ahead <- b
}

// Close waits until the source is no longer being read.
func (s *Scanner) Close() {
	if s.ahead != nil {
		<-s.ahead
		s.ahead = nil
	}
}

// Err is why Next stopped, unless that was at the end of a whole document.
func (s *Scanner) Err() error { return s.err }

// Left is how many bytes follow the tag, for a scanner from ScanText.
func (s *Scanner) Left() int { return len(s.rest) }

func (s *Scanner) fill() bool {
	if s.ahead == nil {
		if s.err == nil && s.Depth != 0 {
			s.err = errors.New("its XML is cut short")
		}
		return false
	}
	b := <-s.ahead
	s.rest += string(s.buffer[:b.size])
	switch {
	case len(s.rest) > maxToken:
		s.ahead, s.err = nil, errors.New("it has a tag or text longer than the limit of 16 MiB")
	case b.err == nil:
		go s.readAhead()
	case errors.Is(b.err, io.EOF):
		s.ahead = nil
	default:
		s.ahead, s.err = nil, b.err
	}
	return true
}

// Next moves to the next tag.
func (s *Scanner) Next() bool {
	for s.err == nil {
		start := 0
		if s.rest == "" || s.rest[0] != '<' {
			start = strings.IndexByte(s.rest, '<')
		}
		if start >= 0 {
			if n := s.readTag(s.rest[start:]); n > 0 {
				s.before, s.rest = s.rest[:start], s.rest[start+n:]
				return true
			}
		}
		if !s.fill() {
			break
		}
	}
	return false
}

// Within moves to the next tag of the element that opened at a depth. It is false once that has closed.
func (s *Scanner) Within(depth int) bool { return s.Next() && s.Depth >= depth }

// readTag gives the length of the tag at the start of text, or 0 when its end has not been read yet.
func (s *Scanner) readTag(text string) int {
	if len(text) < 3 {
		return 0
	}
	s.cdata, s.attributes = "", s.attributes[:0]
	if text[1] == '!' || text[1] == '?' {
		return s.readAside(text)
	}
	i := 1
	if s.Opens = text[1] != '/'; !s.Opens {
		i++
	}
	from := i
	for ; i < len(text) && text[i] > ' ' && text[i] != '>' && text[i] != '/'; i++ {
		if text[i] == ':' {
			from = i + 1
		}
	}
	s.Name = text[from:i]
	end := s.readAttributes(text, i)
	if end == 0 {
		return 0
	}
	if s.Closes = !s.Opens || text[end-2] == '/'; !s.Opens {
		s.Depth--
	} else if !s.Closes {
		s.Depth++
	}
	return end
}

func (s *Scanner) readAttributes(text string, i int) (end int) {
	name := ""
	for from := i; i < len(text); i++ {
		switch c := text[i]; {
		case c == '>':
			return i + 1
		case c == '"' || c == '\'':
			from = i + 1
			for i++; i < len(text) && text[i] != c; {
				i++
			}
			s.attributes = append(s.attributes, attribute{name, text[from:i]})
			from = i + 1
		case c <= ' ' || c == '=':
			if i > from {
				name = text[from:i]
			}
			from = i + 1
		}
	}
	return 0
}

func (s *Scanner) readAside(text string) int {
	s.Name, s.Opens, s.Closes = "", false, false
	opening, closing := "<", ">"
	if strings.HasPrefix(text, "<![CDATA[") {
		opening, closing = "<![CDATA[", "]]>"
	} else if strings.HasPrefix(text, "<!--") {
		opening, closing = "<!--", "-->"
	}
	inside, _, found := strings.Cut(text[len(opening):], closing)
	if !found {
		return 0
	}
	if closing == "]]>" {
		s.cdata = inside
	}
	return len(opening) + len(inside) + len(closing)
}

// Raw is an attribute as it is written, or "".
func (s *Scanner) Raw(name string) string {
	for i := range s.attributes {
		if a := &s.attributes[i]; len(a.name) == len(name) && a.name[0] == name[0] && (len(name) == 1 || a.name == name) {
			return a.value
		}
	}
	return ""
}

// Attribute is an attribute's text, whatever its prefix.
func (s *Scanner) Attribute(name string) string {
	for _, a := range s.attributes {
		if a.name[strings.IndexByte(a.name, ':')+1:] == name {
			return strings.Clone(s.decode(a.value))
		}
	}
	return ""
}

// Before is the text between the previous tag and this one.
func (s *Scanner) Before() string { return s.decode(s.before) + s.cdata }

// Text reads to the end of the element that has just opened, and gives all the text in it.
func (s *Scanner) Text() (text string) {
	if s.Closes {
		return ""
	}
	for depth := s.Depth; s.Depth >= depth && s.Next(); {
		text = s.Join(text, s.Before())
	}
	return text
}

// Join adds to a text that is read in pieces, and fails the scan when it gets longer than any cell's.
func (s *Scanner) Join(text, more string) string {
	const maxText = 1 << 20
	if len(text)+len(more) > maxText {
		s.err = errors.New("it has a text longer than the limit of 1 MiB")
		return text
	}
	return text + more
}

// Skip reads to the end of the element that has just opened.
func (s *Scanner) Skip() {
	for depth, open := s.Depth, !s.Closes; open; {
		open = s.Within(depth)
	}
}

func (s *Scanner) decode(text string) string {
	for i := range len(text) {
		if c := text[i]; c == '&' || c == '\r' || c >= utf8.RuneSelf {
			if !utf8.ValidString(text) {
				s.err = errors.New("it has text that is not UTF-8")
			}
			return html.UnescapeString(strings.ReplaceAll(text, "\r\n", "\n"))
		}
	}
	return text
}
