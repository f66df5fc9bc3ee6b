package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"spoon/engine/charset"
	"spoon/engine/vars"
)

type property struct{ section, key, value string }

// propertyList keeps keys in the order in which they were first set.
type propertyList struct {
	pairs  []property
	places map[[2]string]int
}

func (l *propertyList) set(pair property) {
	at, known := l.places[[2]string{pair.section, pair.key}]
	if known {
		l.pairs[at] = pair
		return
	}
	if l.places == nil {
		l.places = map[[2]string]int{}
	}
	l.places[[2]string{pair.section, pair.key}], l.pairs = len(l.pairs), append(l.pairs, pair)
}

// parseProperties takes Latin-1 too where the encoding says UTF-8, because Kettle offers that one and reads the other.
func parseProperties(data []byte, encoding charset.Charset) ([]property, error) {
	if encoding, _ = encoding.ByMark(data); !encoding.IsUTF8() {
		text, err := encoding.Decode(data)
		if err != nil {
			return nil, err
		}
		data = []byte(text)
	}
	parsed, err := vars.ParseProperties(data)
	if err != nil {
		return nil, err
	}
	var pairs []property
	for _, key := range parsed.Keys() {
		text, _ := parsed.Get(key)
		pairs = append(pairs, property{key: key, value: text})
	}
	return pairs, nil
}

// appendEscaped writes a key or value in ASCII, as Java's Properties.store does.
func appendEscaped(dst []byte, text string, isKey bool) []byte {
	for i, unit := range utf16.Encode([]rune(text)) {
		switch control := strings.IndexRune("\t\n\r\f", rune(unit)); {
		case control >= 0:
			dst = append(dst, '\\', "tnrf"[control])
		case strings.ContainsRune(`\=:#!`, rune(unit)), unit == ' ' && (isKey || i == 0):
			dst = append(dst, '\\', byte(unit))
		case unit < ' ' || unit > '~':
			dst = fmt.Appendf(dst, `\u%04X`, unit)
		default:
			dst = append(dst, byte(unit))
		}
	}
	return dst
}

// globalSection holds the keys above the first section, under the name that Kettle gives it.
const globalSection = "?"

// parseINI reads Windows' dialect, which has no escapes or quotes. A blank section means all.
func parseINI(data []byte, encoding charset.Charset, wanted string) ([]property, error) {
	text, err := encoding.Decode(data)
	if err != nil {
		return nil, err
	}
	var list propertyList
	section, found := globalSection, wanted == ""
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == ';' || line[0] == '#':
		case line[0] == '[':
			name, _, closed := strings.Cut(line[1:], "]")
			if !closed {
				return nil, fmt.Errorf("line %d: the section %.60q lacks its ]", i+1, line)
			}
			section = strings.TrimSpace(name)
		default:
			key, value := line, ""
			if at := strings.IndexAny(line, "=:"); at >= 0 {
				key, value = line[:at], line[at+1:]
			}
			list.set(property{section, strings.TrimSpace(key), strings.TrimSpace(value)})
		}
		found = found || section == wanted
	}
	if !found {
		return nil, fmt.Errorf("there is no section %q", wanted)
	}
	pairs := slices.DeleteFunc(slices.Clone(list.pairs), func(pair property) bool { return wanted != "" && pair.section != wanted })
	for i, pair := range pairs {
		pairs[i].value = list.resolve(pair)
	}
	return pairs, nil
}

// resolve replaces ${key} and ${section/key} with the file's own values, and leaves other names for the run's variables.
func (l *propertyList) resolve(pair property) string {
	const deepest, longest = 8, 1 << 20
	text := pair.value
	for range deepest {
		for _, name := range vars.Names(text) {
			section, key, found := strings.Cut(name, "/")
			if !found {
				section, key = "", name
			}
			at, ok := l.places[[2]string{cmp.Or(section, pair.section), key}]
			if ok && l.pairs[at] != pair && len(text)+len(l.pairs[at].value) < longest {
				text = strings.Replace(text, "${"+name+"}", l.pairs[at].value, 1)
			}
		}
	}
	return text
}
