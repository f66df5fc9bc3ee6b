package vars

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Properties is the content of a Java properties file.
type Properties struct {
	keys   []string
	values map[string]string
}

// Keys lists the keys in the order of the file.
func (p *Properties) Keys() []string { return p.keys }

// Map is the values by their keys.
func (p *Properties) Map() map[string]string { return p.values }

// Get finds a key's value.
func (p *Properties) Get(key string) (text string, found bool) {
	text, found = p.values[key]
	return text, found
}

// GetString is a key's value, or else the fallback.
func (p *Properties) GetString(key, fallback string) string {
	if text, found := p.values[key]; found {
		return text
	}
	return fallback
}

const blanks = " \t\f"

// ParseProperties reads a Java properties file, leaving the variables in its values as written. A line with no key is passed over.
// Kettle writes such files in Latin-1, and editors in UTF-8 or UTF-16.
func ParseProperties(data []byte) (*Properties, error) {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // a bad byte becomes U+FFFD, not an error
	if !utf8.Valid(data) {
		data, _ = charmap.ISO8859_1.NewDecoder().Bytes(data)
	}
	p := &Properties{values: map[string]string{}}
	lines := strings.Split(strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n"), "\n")
	for at := 0; at < len(lines); {
		line, taken := logicalLine(lines[at:])
		key, text := cutProperty(line)
		key, keyErr := unescape(key)
		text, err := unescape(text)
		if err = cmp.Or(keyErr, err); err != nil {
			return nil, fmt.Errorf("line %d: %w", at+1, err)
		}
		if at += taken; key == "" {
			continue
		}
		if _, repeated := p.values[key]; !repeated {
			p.keys = append(p.keys, key)
		}
		p.values[key] = text
	}
	return p, nil
}

// logicalLine joins the first line with those that continue it. A comment is blank, and is never continued.
func logicalLine(lines []string) (whole string, taken int) {
	var joined strings.Builder
	for _, line := range lines {
		line = strings.TrimLeft(line, blanks)
		if taken++; taken == 1 && (strings.HasPrefix(line, "#") || strings.HasPrefix(line, "!")) {
			break
		}
		continued := (len(line) - len(strings.TrimRight(line, `\`))) % 2
		if joined.WriteString(line[:len(line)-continued]); continued == 0 {
			break
		}
	}
	return joined.String(), taken
}

func cutProperty(line string) (key, text string) {
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' {
			i++
		} else if strings.IndexByte("=:"+blanks, line[i]) >= 0 {
			if text = strings.TrimLeft(line[i:], blanks); text != "" && (text[0] == '=' || text[0] == ':') {
				text = strings.TrimLeft(text[1:], blanks)
			}
			return line[:i], text
		}
	}
	return line, ""
}

var errEscape = errors.New(`\u needs four hex digits after it; write each backslash of a path as \\, or use /`)

// unescape takes a text that does not end in half an escape.
func unescape(text string) (string, error) {
	var units []uint16
	for rest := []rune(text); len(rest) > 0; rest = rest[1:] {
		r := rest[0]
		if r == '\\' {
			rest = rest[1:]
			if r = rest[0]; r == 'u' {
				unit, err := strconv.ParseUint(string(rest[1:min(5, len(rest))]), 16, 16)
				if err != nil || len(rest) < 5 {
					return "", errEscape
				}
				units, rest = append(units, uint16(unit)), rest[4:]
				continue
			} else if at := strings.IndexRune("tnrf", r); at >= 0 {
				r = rune("\t\n\r\f"[at])
			}
		}
		units = utf16.AppendRune(units, r)
	}
	return string(utf16.Decode(units)), nil
}
