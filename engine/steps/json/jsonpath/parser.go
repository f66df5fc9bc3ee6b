package jsonpath

import (
	"fmt"
	"strings"

	"spoon/engine/text/window"
)

// Deepest is how far arrays and objects may nest.
const Deepest = 1000

// parser adds values to a tape. Beyond JSON it takes what scripts write and Kettle accepts:
// single quotes, bare keys, a comma after the last value, line breaks in strings, and NaN.
// Its methods take an offset and give the one after what they read, or failed.
type parser struct {
	text   string
	tokens []token

	faultAt int // len(text) when more text might mend it
	fault   string
}

const failed = -1

func (p *parser) fail(at int, fault string) int {
	p.faultAt, p.fault = at, fault
	return failed
}

func (p *parser) expected(at int, what string) int {
	return p.fail(at, "expected "+what+", but found "+window.Glimpse(p.text[at:]))
}

// peek skips white space, and gives the next byte, which is 0 at the end.
func (p *parser) peek(i int) (int, byte) {
	for text := p.text; i < len(text); i++ {
		if c := text[i]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return i, c
		}
	}
	return i, 0
}

func (p *parser) value(i, depth int) int {
	switch i, c := p.peek(i); c {
	case '"', '\'':
		return p.quoted(i)
	case '{':
		return p.container(i, depth, Object, '}')
	case '[':
		return p.container(i, depth, Array, ']')
	default:
		return p.simple(i)
	}
}

func (p *parser) container(i, depth int, kind Kind, closer byte) int {
	if depth >= Deepest {
		return p.fail(i, fmt.Sprintf("arrays and objects are nested more than %d deep", Deepest))
	}
	at, size := len(p.tokens), uint32(0)
	p.tokens = append(p.tokens, token{})
	i, c := p.peek(i + 1)
	for ; c != closer; size++ {
		if kind == Object {
			if i = p.key(i); i == failed {
				return failed
			}
		}
		if i = p.value(i, depth+1); i == failed {
			return failed
		}
		if i, c = p.peek(i); c == ',' {
			i, c = p.peek(i + 1)
		} else if c != closer {
			return p.expected(i, "a comma or "+string(closer))
		}
	}
	p.tokens[at] = token{kind: kind, start: size, end: uint32(len(p.tokens))}
	return i + 1
}

// key reads a name and its colon.
func (p *parser) key(i int) int {
	i, c := p.peek(i)
	if c == '"' || c == '\'' {
		if i = p.quoted(i); i == failed {
			return failed
		}
	} else if end := p.word(i); end > i {
		p.tokens, i = append(p.tokens, token{kind: String, start: uint32(i), end: uint32(end)}), end
	} else {
		return p.expected(i, "a name")
	}
	if i, c = p.peek(i); c != ':' {
		return p.expected(i, "a colon")
	}
	return i + 1
}

func (p *parser) quoted(start int) int {
	text, quote, escaped := p.text, p.text[start], false
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case quote:
			p.tokens = append(p.tokens, token{kind: String, escaped: escaped, start: uint32(start + 1), end: uint32(i)})
			return i + 1
		case '\\':
			if escaped, i = true, i+1; i < len(text) && !isEscape(text[i-1:]) {
				return p.fail(i-1, "the backslash in "+window.Glimpse(text[i-1:])+` starts no escape; write \\ for a backslash`)
			}
		}
	}
	return p.fail(len(text), "the string "+window.Glimpse(text[start:])+" is not closed")
}

func isEscape(text string) bool {
	_, isCode := codeUnit(text)
	return isCode || text[1] == '\'' || strings.IndexByte(escapeLetters, text[1]) >= 0
}

// word finds the end of something that is written without quotes.
func (p *parser) word(i int) int {
	for text := p.text; i < len(text); i++ {
		if c := text[i]; c-'0' > 9 && c|0x20-'a' > 25 && c < 0x80 && c != '.' && c != '-' && c != '+' && c != '_' && c != '$' {
			break
		}
	}
	return i
}

func (p *parser) simple(start int) int {
	end := p.word(start)
	kind := Number
	switch word := p.text[start:end]; {
	case isNumber(word), word == "NaN":
	case word == "null":
		kind = Null
	case word == "true", word == "false":
		kind = Boolean
	case end == len(p.text) && word != "":
		return p.fail(end, "the text ends in "+window.Glimpse(word)+", which is no JSON value")
	default:
		return p.expected(start, "a JSON value")
	}
	p.tokens = append(p.tokens, token{kind: kind, start: uint32(start), end: uint32(end)})
	return end
}

func isNumber(text string) bool {
	i := 0
	digits := func() bool {
		start := i
		for i < len(text) && text[i]-'0' <= 9 {
			i++
		}
		return i > start
	}
	skip := func(a, b byte) bool {
		found := i < len(text) && (text[i] == a || text[i] == b)
		if found {
			i++
		}
		return found
	}
	if skip('-', '-'); !digits() || skip('.', '.') && !digits() {
		return false
	}
	if skip('e', 'E') {
		skip('+', '-')
		return digits() && i == len(text)
	}
	return i == len(text)
}
