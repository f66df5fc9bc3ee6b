package jsonpath

import (
	"io"

	"spoon/engine/text/window"
)

// Stream reads the values of a text, which may hold several one after the other, as JSON Lines does.
type Stream struct {
	window window.Window
	at     int
	parser parser
	tape   *tape // that the parser's tokens are for
}

// NewStream reads UTF-8 a part at a time.
func NewStream(r io.Reader) *Stream { return &Stream{window: window.On(r), tape: new(tape)} }

// StreamOf reads a text.
func StreamOf(text string) *Stream {
	const bytesPerToken, mostRoom = 6, 4096
	tokens := make([]token, 0, min(len(text)/bytesPerToken+1, mostRoom))
	return &Stream{window: window.Of(text), parser: parser{text: text, tokens: tokens}, tape: new(tape)}
}

// seal makes the nodes read so far usable. The stream never touches them again.
func (s *Stream) seal() {
	tokens := s.parser.tokens
	*s.tape = tape{s.parser.text, tokens}
	s.tape, s.parser.tokens = new(tape), tokens[len(tokens):]
}

func (s *Stream) slide() error {
	room := len(s.parser.tokens)
	s.seal()
	err := s.window.Slide(s.at)
	s.at, s.parser = 0, parser{text: s.window.Text, tokens: make([]token, 0, room)}
	return err
}

// read runs a method of the parser, again with more text when that ran out, and gives the first node that it added.
func (s *Stream) read(parse func(at int) int) (Node, error) {
	const longestEscape = len(`\u0000`)
	for p := &s.parser; ; {
		first := len(p.tokens)
		end := parse(s.at)
		switch {
		case end != failed && (end < len(p.text) || s.window.Last):
			s.at = end
			return Node{s.tape, uint32(first)}, nil
		case end == failed && (p.faultAt+longestEscape < len(p.text) || s.window.Last):
			return Node{}, s.window.Errorf(p.faultAt, "%s", p.fault)
		}
		p.tokens = p.tokens[:first]
		if err := s.slide(); err != nil {
			return Node{}, err
		}
	}
}

func (s *Stream) value(depth int) (Node, error) {
	return s.read(func(at int) int { return s.parser.value(at, depth) })
}

func (s *Stream) peek() (c byte, err error) {
	for {
		if s.at, c = s.parser.peek(s.at); s.at < len(s.parser.text) || s.window.Last {
			return c, nil
		}
		if err := s.slide(); err != nil {
			return 0, err
		}
	}
}

// More reports whether a value follows. A fault in reading counts as one, for Next to tell.
func (s *Stream) More() bool {
	_, err := s.peek()
	return err != nil || s.at < len(s.parser.text)
}

// Next reads a whole value.
func (s *Stream) Next() (Node, error) {
	n, err := s.value(0)
	s.seal()
	return n, err
}

// Items reads a value like Next, but keeps none of it. It hands on what $.name.name[*] would select, some at a time.
func (s *Stream) Items(names []string, most int, take func(items []Node) error) error {
	var items []Node
	var failure error
	flush := func() error {
		room := len(s.parser.tokens)
		if s.seal(); len(items) > 0 && failure == nil {
			failure, items = take(items), nil
		}
		if cap(s.parser.tokens) < room {
			s.parser.tokens = make([]token, 0, room)
		}
		return failure
	}
	err := s.descend(names, 0, func(item Node) error {
		if items = append(items, item); len(items) >= most {
			return flush()
		}
		return nil
	})
	if failure := flush(); failure != nil {
		return failure
	}
	return err
}

func (s *Stream) skip(depth int) error {
	n, err := s.value(depth)
	if err == nil {
		s.parser.tokens = s.parser.tokens[:n.at]
	}
	return err
}

func (s *Stream) descend(names []string, depth int, take func(Node) error) error {
	opener, err := s.peek()
	if err != nil {
		return err
	} else if opener != '{' && (opener != '[' || len(names) > 0) {
		return s.skip(depth)
	}
	return s.eachMember(opener, func(name string) error {
		switch {
		case len(names) > 0 && name == names[0]:
			return s.descend(names[1:], depth+1, take)
		case len(names) > 0:
			return s.skip(depth + 1)
		}
		item, err := s.value(depth + 1)
		if err != nil {
			return err
		}
		return take(item)
	})
}

// eachMember has read take each value of the array or object that the stream is at.
func (s *Stream) eachMember(opener byte, read func(name string) error) error {
	closer := opener + ']' - '['
	for s.at++; ; s.at++ {
		c, err := s.peek()
		if err == nil && c != closer {
			c, err = s.member(opener, read)
		}
		switch {
		case err != nil:
			return err
		case c == closer:
			s.at++
			return nil
		case c != ',':
			s.parser.expected(s.at, "a comma or "+string(closer))
			return s.window.Errorf(s.at, "%s", s.parser.fault)
		}
	}
}

// member reads one, and gives the byte that follows it.
func (s *Stream) member(opener byte, read func(name string) error) (byte, error) {
	var name string
	if opener == '{' {
		key, err := s.read(s.parser.key)
		if err != nil {
			return 0, err
		}
		name = Node{&tape{s.parser.text, s.parser.tokens}, key.at}.Literal()
		s.parser.tokens = s.parser.tokens[:key.at]
	}
	if err := read(name); err != nil {
		return 0, err
	}
	return s.peek()
}

// nodeOf parses JSON that this package wrote.
func nodeOf(text string) Node {
	n, _ := StreamOf(text).Next()
	return n
}
