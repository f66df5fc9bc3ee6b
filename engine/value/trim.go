package value

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Trim says which ends of a text lose their white space. It holds the code that documents use.
type Trim string

const (
	TrimNone  Trim = "none"
	TrimLeft  Trim = "left"
	TrimRight Trim = "right"
	TrimBoth  Trim = "both"
)

// Trims reports whether t removes anything.
func (t Trim) Trims() bool { return t == TrimBoth || t == TrimLeft || t == TrimRight }

// Apply trims s.
func (t Trim) Apply(s string) string {
	if s == "" || isVisibleASCII(s[0]) && isVisibleASCII(s[len(s)-1]) {
		return s
	}
	if t == TrimLeft || t == TrimBoth {
		s = strings.TrimLeftFunc(s, IsSpace)
	}
	if t == TrimRight || t == TrimBoth {
		s = strings.TrimRightFunc(s, IsSpace)
	}
	return s
}

func isVisibleASCII(c byte) bool { return c > ' ' && c < utf8.RuneSelf }

// IsSpace is Java's Character.isWhitespace, which leaves out the no-break spaces.
func IsSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r >= '\t' && r <= '\r' || r >= 0x1C && r <= ' '
	}
	return r != 0xA0 && r != 0x2007 && r != 0x202F && unicode.Is(unicode.Z, r)
}
