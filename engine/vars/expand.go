package vars

import (
	"slices"
	"strconv"
	"strings"
)

// Expand replaces %%name%%, then ${name}, then $[hex,hex] in text. A variable that is not set stays as written.
func (s *Space) Expand(text string) string {
	if !strings.ContainsAny(text, "$%") {
		return text
	}
	text = s.expand(text, "%%", "%%", nil)
	text = s.expand(text, "${", "}", nil)
	return replaceBetween(text, "$[", "]", hexCharacters)
}

// expand leaves a variable as written when its value leads back to itself.
func (s *Space) expand(text, opener, closer string, within []string) string {
	return replaceBetween(text, opener, closer, func(name string) (string, bool) {
		found, ok := s.Lookup(name)
		if !ok || slices.Contains(within, name) {
			return "", false
		}
		return s.expand(found, opener, closer, append(within, name)), true
	})
}

// Names lists the variables that text refers to.
func Names(text string) []string {
	var names []string
	note := func(name string) (string, bool) {
		names = append(names, name)
		return "", false
	}
	replaceBetween(text, "%%", "%%", note)
	replaceBetween(text, "${", "}", note)
	return names
}

func replaceBetween(text, opener, closer string, replace func(inner string) (string, bool)) string {
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(text, opener)
		inner, after, closed := strings.Cut(rest, closer)
		if !opened || !closed {
			return out.String() + text
		}
		replacement, ok := replace(inner)
		if !ok {
			replacement = opener + inner + closer
		}
		out.WriteString(before)
		out.WriteString(replacement)
		text = after
	}
}

// hexCharacters leaves text that is not a list of bytes, such as the JSON path $[*], as it is.
func hexCharacters(list string) (string, bool) {
	var out strings.Builder
	for code := range strings.SplitSeq(list, ",") {
		n, err := strconv.ParseUint(code, 16, 8)
		if err != nil {
			return "", false
		}
		out.WriteRune(rune(n))
	}
	return out.String(), true
}
