// Package jsonpath reads JSON, and picks values from it with paths as Kettle's JSONPath library understands them.
package jsonpath

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"spoon/engine/value/numberformat"
)

// Kind is what a value is.
type Kind uint8

const (
	Missing Kind = iota // a path's last name is not in its object
	Null
	Boolean
	Number
	String
	Array
	Object
)

// A token is a value or an object's key. What an array or object holds follows it, each key before its value.
type token struct {
	kind       Kind
	escaped    bool   // a String with backslashes
	start, end uint32 // in the text; an array's or object's start is its length, and its end the token after its content
}

type tape struct {
	text   string
	tokens []token
}

// Node is a value in a document. The zero Node is Missing.
type Node struct {
	tape *tape
	at   uint32
}

// Kind tells what the value is.
func (n Node) Kind() Kind {
	if n.tape == nil {
		return Missing
	}
	return n.tape.tokens[n.at].kind
}

func (n Node) next() Node {
	if t := &n.tape.tokens[n.at]; t.kind >= Array {
		return Node{n.tape, t.end}
	}
	return Node{n.tape, n.at + 1}
}

// size is how many values an array or object holds.
func (n Node) size() int { return int(n.tape.tokens[n.at].start) }

// Values yields what an array or object holds.
func (n Node) Values() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		kind := n.Kind()
		if kind < Array {
			return
		}
		for v, end := (Node{n.tape, n.at + 1}), n.next().at; v.at < end; v = v.next() {
			if kind == Object {
				v.at++
			}
			if !yield(v) {
				return
			}
		}
	}
}

// Key is the name that a value has in its object.
func (n Node) Key() string { return Node{n.tape, n.at - 1}.Literal() }

// member is an object's last value of that name.
func (n Node) member(name string) (found Node) {
	tokens, text := n.tape.tokens, n.tape.text
	for at, end := n.at+1, tokens[n.at].end; at < end; {
		v := Node{n.tape, at + 1}
		if key := &tokens[at]; key.escaped && v.Key() == name || !key.escaped && text[key.start:key.end] == name {
			found = v
		}
		at = v.next().at
	}
	return found
}

// Literal is a string's content, or another simple value as it is written.
func (n Node) Literal() string {
	t := &n.tape.tokens[n.at]
	if t.escaped {
		return unescape(n.tape.text[t.start:t.end])
	}
	return n.tape.text[t.start:t.end]
}

// Text is the value as Kettle puts it in a String field: a fraction as Java writes it, an array or object as compact JSON.
func (n Node) Text() string {
	const longestDouble = 18 // Kettle keeps the digits of longer numbers
	switch n.Kind() {
	case Missing:
		return "null"
	case Array, Object:
		return string(n.appendJSON(nil))
	case Number:
		if text := n.Literal(); len(text) <= longestDouble && strings.ContainsAny(text, ".eE") {
			if x, err := strconv.ParseFloat(text, 64); err == nil {
				return numberformat.DoubleString(x)
			}
		}
	}
	return n.Literal()
}

func (n Node) appendJSON(dst []byte) []byte {
	brackets := "[]"
	switch n.Kind() {
	case String:
		return AppendString(dst, n.Literal())
	case Object:
		brackets = "{}"
	case Array:
	default:
		return append(dst, n.Text()...)
	}
	dst = append(dst, brackets[0])
	start := len(dst)
	for v := range n.Values() {
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if n.Kind() == Object {
			dst = append(AppendString(dst, v.Key()), ':')
		}
		dst = v.appendJSON(dst)
	}
	return append(dst, brackets[1])
}

const (
	escapeLetters = `"\/bfnrt`
	escapedChars  = "\"\\/\b\f\n\r\t"
)

// AppendString adds a JSON string. It escapes what Kettle does, which includes the slash and general punctuation.
func AppendString(dst []byte, text string) []byte {
	const hex = "0123456789ABCDEF"
	dst = append(dst, '"')
	done := 0
	for i := 0; i < len(text); i++ {
		if !mayBeEscaped[text[i]] {
			continue
		}
		r, _ := utf8.DecodeRuneInString(text[i:])
		if r > 0x9f && r>>8 != 0x20 {
			continue
		}
		dst, done = append(dst, text[done:i]...), i+len(string(r))
		if at := strings.IndexRune(escapedChars, r); at >= 0 {
			dst = append(dst, '\\', escapeLetters[at])
		} else {
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
	}
	return append(append(dst, text[done:]...), '"')
}

// mayBeEscaped holds the first bytes of the characters that are.
var mayBeEscaped = func() (first [256]bool) {
	for c := range first {
		first[c] = c < ' ' || strings.IndexByte("\"\\/\x7f\xc2\xe2", byte(c)) >= 0
	}
	return first
}()

// unescape takes a backslash before any other character as that character.
func unescape(text string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if b.WriteString(before); !found || after == "" {
			return b.String()
		}
		if r, ok := codeUnit(text[len(before):]); ok {
			text = after[len("u0000"):]
			if low, ok := codeUnit(text); ok && utf16.DecodeRune(r, low) > 0xffff {
				r, text = utf16.DecodeRune(r, low), text[len(`\u0000`):]
			}
			b.WriteRune(r)
		} else if at := strings.IndexByte(escapeLetters, after[0]); at >= 0 {
			b.WriteByte(escapedChars[at])
			text = after[1:]
		} else {
			text = after
		}
	}
}

func codeUnit(text string) (rune, bool) {
	if len(text) < len(`\u0000`) || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit), err == nil
}
