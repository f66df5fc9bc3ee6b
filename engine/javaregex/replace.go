package javaregex

import (
	"errors"
	"fmt"
	"strings"
)

// Replacer is a pattern with a compiled replacement, safe for concurrent use.
type Replacer struct {
	pattern *Pattern
	texts   []string // one more than groups
	groups  []int
}

// Replacer compiles a replacement in Java's syntax: $1 and ${name} are groups, and a backslash quotes the next character.
func (p *Pattern) Replacer(replacement string) (*Replacer, error) {
	r := &Replacer{pattern: p}
	var text []byte
	for rest := replacement; rest != ""; {
		switch {
		case rest == `\`:
			return nil, fmt.Errorf("replacement %q ends in a backslash", replacement)
		case rest[0] == '\\':
			text, rest = append(text, rest[1]), rest[2:]
		case rest[0] == '$':
			group, after, err := p.groupReference(rest[1:])
			if err != nil {
				return nil, fmt.Errorf("replacement %q: %w", replacement, err)
			}
			r.texts, r.groups = append(r.texts, string(text)), append(r.groups, group)
			text, rest = text[:0], after
		default:
			text, rest = append(text, rest[0]), rest[1:]
		}
	}
	r.texts = append(r.texts, string(text))
	return r, nil
}

// LiteralReplacer replaces with text in which no character is special.
func (p *Pattern) LiteralReplacer(text string) *Replacer {
	return &Replacer{pattern: p, texts: []string{text}}
}

// QuoteReplacement makes a replacement that stands for exactly text.
func QuoteReplacement(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `$`, `\$`)
}

func (p *Pattern) groupReference(text string) (group int, rest string, err error) {
	if braced, ok := strings.CutPrefix(text, "{"); ok {
		name, rest, closed := strings.Cut(braced, "}")
		if !closed || p.GroupNamed(name) == 0 {
			return 0, "", fmt.Errorf("there is no group named %q", name)
		}
		return p.GroupNamed(name), rest, nil
	}
	if text == "" || !isDigit(text[0]) {
		return 0, "", errors.New(`$ must be followed by a group; write \$ for a dollar sign`)
	}
	if group, rest = groupNumber(text, p.GroupCount()); group > p.GroupCount() {
		return 0, "", fmt.Errorf("there is no group %d", group)
	}
	return group, rest, nil
}

// groupNumber reads a digit, and more for as long as they name a group.
func groupNumber(text string, groups int) (int, string) {
	n, rest := int(text[0]-'0'), text[1:]
	for rest != "" && isDigit(rest[0]) && n*10+int(rest[0]-'0') <= groups {
		n, rest = n*10+int(rest[0]-'0'), rest[1:]
	}
	return n, rest
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// All replaces every match.
func (r *Replacer) All(text string) (string, error) { return r.replace(text, -1) }

// First replaces the first match.
func (r *Replacer) First(text string) (string, error) { return r.replace(text, 1) }

// Append adds the replacement for one match in text to dst.
func (r *Replacer) Append(dst []byte, text string, m Match) []byte {
	for i, n := range r.groups {
		group, _ := m.Group(text, n)
		dst = append(append(dst, r.texts[i]...), group...)
	}
	return append(dst, r.texts[len(r.groups)]...)
}

func (r *Replacer) replace(text string, limit int) (string, error) {
	if literal, ok := r.pattern.plain(); ok {
		return strings.Replace(text, literal, strings.Join(r.texts, literal), limit), nil
	}
	matches, err := r.pattern.FindAll(text, limit)
	if len(matches) == 0 {
		return text, err
	}
	out, from := make([]byte, 0, 128), 0
	for _, m := range matches {
		out, from = r.Append(append(out, text[from:m[0]]...), text, m), m[1]
	}
	return string(append(out, text[from:]...)), err
}

// ReplaceAll is Java's replaceAll. With one replacement for many texts, a Replacer is faster.
func (p *Pattern) ReplaceAll(text, replacement string) (string, error) {
	return p.replace(text, replacement, -1)
}

// ReplaceFirst is Java's replaceFirst.
func (p *Pattern) ReplaceFirst(text, replacement string) (string, error) {
	return p.replace(text, replacement, 1)
}

func (p *Pattern) replace(text, replacement string, limit int) (string, error) {
	r, err := p.Replacer(replacement)
	if err == nil {
		return r.replace(text, limit)
	}
	if found, _ := p.Contains(text); !found { // Java reads the replacement only when there is a match
		return text, nil
	}
	return "", err
}
