// Package java compiles a subset of Java to Go closures: the expressions of Janino and Java filter,
// and the class bodies of User defined Java class. Its class library is package jdk.
package java

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"spoon/engine/script/jdk"
)

// Error is a fault in the source, or Java that is outside the subset.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// position is a line of the source.
type position int

func (p position) pos() position { return p }

// fail ends the parsing or compiling. The package's entry points recover.
func (p position) fail(format string, args ...any) {
	panic(&Error{int(p), fmt.Sprintf(format, args...)})
}

func recoverError(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		panic(cause)
	}
}

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	symbolToken
	literalToken
)

type token struct {
	position
	kind   tokenKind
	text   string
	value  any
	joined bool // no space stands before it
}

// Longer symbols come first. The parser joins > with what follows, because it also closes type arguments.
var symbols = strings.Fields(`<<= ... -> :: ++ -- && || == != <= << += -= *= /= %= &= |= ^= ( ) { } [ ] ; , . @ = > < ! ~ ? : + - * / & | ^ %`)

type scanner struct {
	position
	rest string
}

func scan(source string) []token {
	s := &scanner{1, source}
	var tokens []token
	for {
		before := len(s.rest)
		s.skipSpace()
		t := token{position: s.position, joined: before == len(s.rest)}
		start := s.rest
		t.kind, t.value = s.next()
		t.text = start[:len(start)-len(s.rest)]
		if tokens = append(tokens, t); t.kind == endToken {
			return tokens
		}
	}
}

func (s *scanner) advance(n int) string {
	taken := s.rest[:n]
	s.position += position(strings.Count(taken, "\n"))
	s.rest = s.rest[n:]
	return taken
}

func (s *scanner) take(is func(rune) bool) string {
	return s.advance(len(s.rest) - len(strings.TrimLeftFunc(s.rest, is)))
}

func (s *scanner) skipSpace() {
	for {
		switch s.take(unicode.IsSpace); {
		case strings.HasPrefix(s.rest, "//"):
			s.take(func(r rune) bool { return r != '\n' && r != '\r' })
		case strings.HasPrefix(s.rest, "/*"):
			end := strings.Index(s.rest[2:], "*/")
			if end < 0 {
				s.fail("a comment is not closed")
			}
			s.advance(end + 4)
		default:
			return
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.In(r, unicode.Sc, unicode.Mn, unicode.Mc)
}

func (s *scanner) next() (tokenKind, any) {
	switch {
	case s.rest == "":
		return endToken, nil
	case isDigit(s.rest[0]) || len(s.rest) > 1 && s.rest[0] == '.' && isDigit(s.rest[1]):
		return literalToken, s.number()
	case s.rest[0] == '"':
		return literalToken, jdk.FromUnits(s.quoted())
	case s.rest[0] == '\'':
		units := s.quoted()
		if len(units) != 1 {
			s.fail(`' ' holds one character; a text goes in " "`)
		}
		return literalToken, units[0]
	}
	switch word := s.take(inWord); word {
	case "":
	case "true", "false":
		return literalToken, word == "true"
	case "null":
		return literalToken, nil
	default:
		return wordToken, nil
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(s.rest, symbol) {
			s.advance(len(symbol))
			return symbolToken, nil
		}
	}
	s.fail("the character %q is not expected", []rune(s.rest)[0])
	return endToken, nil
}

func (s *scanner) number() any {
	previous, hex := rune(0), strings.HasPrefix(s.rest, "0x") || strings.HasPrefix(s.rest, "0X")
	written := s.take(func(r rune) bool {
		inside := inWord(r) || r == '.' || !hex && (r == '+' || r == '-') && (previous == 'e' || previous == 'E')
		previous = r
		return inside
	})
	text := strings.ToLower(strings.ReplaceAll(written, "_", ""))
	if !hex && strings.ContainsAny(text, ".edf") {
		digits, single := strings.CutSuffix(strings.TrimSuffix(text, "d"), "f")
		if x, err := strconv.ParseFloat(digits, 64); err == nil && single {
			return float32(x)
		} else if err == nil {
			return x
		}
	}
	digits, long := strings.CutSuffix(text, "l")
	n, err := strconv.ParseUint(digits, 0, 64)
	// One more than the largest is allowed, for the sake of the smallest.
	decimal := text[0] != '0'
	switch {
	case err != nil || long && decimal && n > math.MaxInt64+1:
		s.fail("%s is not a number", written)
	case long:
		return int64(n)
	case n > math.MaxUint32 || decimal && n > math.MaxInt32+1:
		s.fail("%s is too large for an int; write %sL", written, written)
	}
	return int(int32(n))
}

func (s *scanner) quoted() (units []jdk.Char) {
	quote := rune(s.advance(1)[0])
	for {
		units = append(units, jdk.Units(s.take(func(r rune) bool { return r != quote && r != '\\' && r != '\n' }))...)
		if s.rest == "" || s.rest == `\` || s.rest[0] == '\n' {
			s.fail("a text is not closed")
		}
		if s.advance(1) != `\` {
			return units
		}
		units = append(units, s.escape())
	}
}

func (s *scanner) escape() jdk.Char {
	if at := strings.IndexByte(`btnfr"'\`, s.rest[0]); at >= 0 {
		s.advance(1)
		return jdk.Char("\b\t\n\f\r\"'\\"[at])
	}
	base, n := 8, min(3, len(s.rest)-len(strings.TrimLeft(s.rest, "01234567")))
	if s.rest[0] == 'u' {
		s.advance(1)
		base, n = 16, min(4, len(s.rest))
	} else if s.rest[0] > '3' {
		n = min(n, 2)
	}
	code, err := strconv.ParseUint(s.advance(n), base, 16)
	if err != nil {
		s.fail(`a \ in a text starts no known escape; write \\ for a backslash`)
	}
	return jdk.Char(code)
}
