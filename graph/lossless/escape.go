package lossless

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

func unixLines(s string) string {
	if strings.IndexByte(s, '\r') < 0 {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// unescape expands the references in raw, which stood at offset.
func (p *parser) unescape(raw string, offset int) (string, error) {
	value, bad := unescape(raw)
	if bad < 0 {
		return value, nil
	}
	err := errorAt(p.text, offset, "%.12q is not a character reference: in text, write & as &amp;", raw[bad:])
	err.Line += strings.Count(raw[:bad], "\n")
	return "", err
}

// unescape also returns the offset of the first bad reference, or -1.
func unescape(raw string) (value string, bad int) {
	if strings.IndexByte(raw, '&') < 0 {
		return raw, -1
	}
	var b strings.Builder
	b.Grow(len(raw))
	for rest := raw; ; {
		plain, reference, found := strings.Cut(rest, "&")
		b.WriteString(plain)
		if !found {
			return b.String(), -1
		}
		var name string
		name, rest, found = strings.Cut(reference, ";")
		r := referenced(name)
		if !found || r == 0 {
			return "", len(raw) - len(reference) - 1
		}
		b.WriteRune(r)
	}
}

// referenced is 0 for an unknown name.
func referenced(name string) rune {
	switch name {
	case "lt":
		return '<'
	case "gt":
		return '>'
	case "amp":
		return '&'
	case "quot":
		return '"'
	case "apos":
		return '\''
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 31)
	if !numeric || err != nil || !utf8.ValidRune(rune(code)) {
		return 0
	}
	return rune(code)
}

var (
	textEscapes      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#xd;")
	attributeEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\r", "&#xd;", "\n", "&#xa;", "\t", "&#x9;")
)

// unwritable finds a character that XML cannot hold in any spelling.
func unwritable(s string) (rune, bool) {
	for _, r := range s {
		if r < ' ' && !isSpace(byte(r)) || r == 0xfffe || r == 0xffff {
			return r, true
		}
	}
	return utf8.RuneError, !utf8.ValidString(s)
}
