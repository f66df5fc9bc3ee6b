package xmltree

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func skipSpace(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\n' || text[0] == '\t' || text[0] == '\r') {
		text = text[1:]
	}
	return text
}

// Ranges of XML 1.0, fifth edition, beyond ASCII.
var (
	nameStarts = &unicode.RangeTable{
		R16: []unicode.Range16{
			{Lo: 0xc0, Hi: 0xd6, Stride: 1}, {Lo: 0xd8, Hi: 0xf6, Stride: 1}, {Lo: 0xf8, Hi: 0x2ff, Stride: 1},
			{Lo: 0x370, Hi: 0x37d, Stride: 1}, {Lo: 0x37f, Hi: 0x1fff, Stride: 1}, {Lo: 0x200c, Hi: 0x200d, Stride: 1},
			{Lo: 0x2070, Hi: 0x218f, Stride: 1}, {Lo: 0x2c00, Hi: 0x2fef, Stride: 1}, {Lo: 0x3001, Hi: 0xd7ff, Stride: 1},
			{Lo: 0xf900, Hi: 0xfdcf, Stride: 1}, {Lo: 0xfdf0, Hi: 0xfffd, Stride: 1},
		},
		R32: []unicode.Range32{{Lo: 0x10000, Hi: 0xeffff, Stride: 1}},
	}
	nameParts = &unicode.RangeTable{
		R16: []unicode.Range16{{Lo: 0xb7, Hi: 0xb7, Stride: 1}, {Lo: 0x300, Hi: 0x36f, Stride: 1}, {Lo: 0x203f, Hi: 0x2040, Stride: 1}},
	}
)

// NameLength is how many bytes at the start of a text make a name.
func NameLength(text string) int {
	for i, r := range text {
		switch {
		case uint32(r|0x20-'a') < 26, r == '_', r == ':':
		case i > 0 && (uint32(r-'0') < 10 || r == '-' || r == '.'):
		case r >= utf8.RuneSelf && (unicode.Is(nameStarts, r) || i > 0 && unicode.Is(nameParts, r)):
		default:
			return i
		}
	}
	return len(text)
}

func cutName(text string) (name, rest string) {
	n := NameLength(text)
	return text[:n], text[n:]
}

func cutQuoted(text string) (quoted, rest string, ok bool) {
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return "", text, false
	}
	return strings.Cut(text[1:], text[:1])
}

// IsChar reports whether XML can hold a character.
func IsChar(r rune) bool {
	return r >= ' ' && r < 0xd800 || r == '\n' || r == '\t' || r == '\r' || r >= 0xe000 && r <= 0xfffd || r >= 0x10000 && r <= unicode.MaxRune
}

func normalLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
