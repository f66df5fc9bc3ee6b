// Package escape holds the changes to a text that several steps and the scripts share: escaping, case and filters.
package escape

import (
	"encoding/xml"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// entities is a set of names for characters.
type entities struct {
	characters map[string]rune
	names      map[rune]string
}

func newEntities(texts map[string]string) entities {
	e := entities{map[string]rune{}, map[rune]string{}}
	for name, text := range texts {
		r, _ := utf8.DecodeRuneInString(text)
		e.characters[name], e.names[r] = r, name
	}
	return e
}

var (
	xmlEntities = sync.OnceValue(func() entities {
		return newEntities(map[string]string{"amp": "&", "lt": "<", "gt": ">", "quot": `"`, "apos": "'"})
	})
	htmlEntities = sync.OnceValue(func() entities { return newEntities(xml.HTMLEntity) })
)

// XML replaces XML's five special characters with their names, and all beyond ASCII with their numbers.
func XML(text string) string { return xmlEntities().escape(text) }

// HTML replaces the characters that HTML 4 names, which leaves out the apostrophe, and others beyond ASCII with their numbers.
func HTML(text string) string { return htmlEntities().escape(text) }

// UnescapeXML undoes XML. It leaves unknown entities as they are.
func UnescapeXML(text string) string { return xmlEntities().unescape(text) }

// UnescapeHTML undoes HTML. It leaves unknown entities as they are.
func UnescapeHTML(text string) string { return htmlEntities().unescape(text) }

// SQL doubles single quotes.
func SQL(text string) string { return strings.ReplaceAll(text, "'", "''") }

// CDATA wraps a text in a CDATA section, or in several if it holds the end of one.
func CDATA(text string) string {
	return "<![CDATA[" + strings.ReplaceAll(text, "]]>", "]]]]><![CDATA[>") + "]]>"
}

func mayNeedEntity(r rune) bool {
	return r >= utf8.RuneSelf || r == '&' || r == '<' || r == '>' || r == '"' || r == '\''
}

func (e entities) escape(text string) string {
	if !strings.ContainsFunc(text, mayNeedEntity) {
		return text
	}
	out := make([]byte, 0, 2*len(text))
	for _, r := range text {
		switch {
		case mayNeedEntity(r) && e.names[r] != "":
			out = append(append(append(out, '&'), e.names[r]...), ';')
		case r >= utf8.RuneSelf:
			out = append(strconv.AppendInt(append(out, "&#"...), int64(r), 10), ';')
		default:
			out = append(out, byte(r))
		}
	}
	return string(out)
}

func (e entities) unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	var out strings.Builder
	for {
		at := strings.IndexByte(text, '&')
		if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		r, rest := e.cut(text[at:])
		if utf16.IsSurrogate(r) { // Java programs write such a character as two numbers
			low, afterPair := e.cut(rest)
			if r, rest = utf16.DecodeRune(r, low), afterPair; r == utf8.RuneError {
				r = -1
			}
		}
		if r < 0 {
			r, rest = '&', text[at+1:]
		}
		out.WriteRune(r)
		text = rest
	}
}

// cut takes the entity that starts a text, or gives -1.
func (e entities) cut(text string) (r rune, rest string) {
	const longest = 16
	end := strings.IndexByte(text[:min(len(text), longest)], ';')
	if end < 2 || text[0] != '&' {
		return -1, text
	}
	name, rest := text[1:end], text[end+1:]
	if r, ok := e.characters[name]; ok {
		return r, rest
	}
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(strings.ToLower(digits), "x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 32)
	if !numeric || err != nil || n > utf8.MaxRune {
		return -1, text
	}
	return rune(n), rest
}
