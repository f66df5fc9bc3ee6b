package jdk

import (
	"sync"

	"spoon/engine/javaregex"
)

// cache keeps compiled masks and patterns. It is emptied when full, because scripts may make one for each row.
type cache[K comparable, V any] struct {
	mu     sync.RWMutex
	values map[K]V
}

func (c *cache[K, V]) get(key K, create func() V) V {
	const limit = 512
	c.mu.RLock()
	v, ok := c.values[key]
	c.mu.RUnlock()
	if ok {
		return v
	}
	v = create()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.values == nil || len(c.values) >= limit {
		c.values = map[K]V{}
	}
	c.values[key] = v
	return v
}

type patternKey struct {
	text  string
	flags int
}

var patterns cache[patternKey, *javaregex.Pattern]

// Regex is Pattern.compile.
func Regex(text string, flags int) *javaregex.Pattern {
	return patterns.get(patternKey{text, flags}, func() *javaregex.Pattern {
		p, err := javaregex.Compile(text, javaregex.Flags(flags))
		Check("PatternSyntaxException", err)
		return p
	})
}

// Matches reports whether the whole text matches.
func Matches(p *javaregex.Pattern, text string) bool { return Legal(p.Matches(text)) }

// ReplaceAll is String.replaceAll.
func ReplaceAll(text, pattern, with string) string {
	return Legal(Regex(pattern, 0).ReplaceAll(text, with))
}

// Matcher is java.util.regex.Matcher.
type Matcher struct {
	pattern  *javaregex.Pattern
	text     string
	current  javaregex.Match
	coming   []javaregex.Match
	searched bool
	appended int
}

func (m *Matcher) reset(text string) *Matcher {
	*m = Matcher{pattern: m.pattern, text: text}
	return m
}

func (m *Matcher) find() bool {
	if !m.searched {
		m.coming, m.searched = Legal(m.pattern.FindAll(m.text, -1)), true
	}
	if m.current = nil; len(m.coming) > 0 {
		m.current, m.coming = m.coming[0], m.coming[1:]
	}
	return m.current != nil
}

func (m *Matcher) match(group int) javaregex.Match {
	if m.current == nil {
		Throw("IllegalStateException", "there is no match")
	}
	if group < 0 || group > m.pattern.GroupCount() {
		Throw("IndexOutOfBoundsException", "there is no group %d", group)
	}
	return m.current
}

func (m *Matcher) group(n int) Text {
	if text, ok := m.match(n).Group(m.text, n); ok {
		return text
	}
	return nil
}

func (m *Matcher) bound(group, side int) int {
	at := m.match(group)[2*group+side]
	if at < 0 {
		return -1
	}
	return Length(m.text[:at])
}

func matcherMembers() Members {
	type M = *Matcher
	return Members{
		Static: Funcs{"quoteReplacement": javaregex.QuoteReplacement},
		Methods: Funcs{
			"matches":   func(m M) bool { m.current = Legal(m.pattern.MatchWhole(m.text)); return m.current != nil },
			"lookingAt": func(m M) bool { return m.reset(m.text).find() && m.current[0] == 0 },
			"find": Overloads{Quick1(M.find), func(m M, from int) bool {
				m.coming, m.searched = Legal(m.pattern.FindFrom(m.text, len(Substring(m.text, 0, from)))), true
				return m.find()
			}},
			"group": Overloads{Quick2(M.group), func(m M) Text { return m.group(0) }, func(m M, name string) Text {
				if m.pattern.GroupNamed(name) == 0 {
					Throw("IllegalArgumentException", "there is no group named %s", name)
				}
				return m.group(m.pattern.GroupNamed(name))
			}},
			"groupCount":   func(m M) int { return m.pattern.GroupCount() },
			"start":        Overloads{func(m M) int { return m.bound(0, 0) }, func(m M, group int) int { return m.bound(group, 0) }},
			"end":          Overloads{func(m M) int { return m.bound(0, 1) }, func(m M, group int) int { return m.bound(group, 1) }},
			"reset":        Overloads{func(m M) M { return m.reset(m.text) }, func(m M, s CharSequence) M { return m.reset(sequence(s)) }},
			"replaceAll":   func(m M, with string) string { return Legal(m.pattern.ReplaceAll(m.text, with)) },
			"replaceFirst": func(m M, with string) string { return Legal(m.pattern.ReplaceFirst(m.text, with)) },
			"appendTail":   func(m M, b *StringBuilder) *StringBuilder { return b.add(m.text[m.appended:]) },
			"appendReplacement": func(m M, b *StringBuilder, with string) M {
				b.add(m.text[m.appended:m.match(0)[0]]).add(string(Legal(m.pattern.Replacer(with)).Append(nil, m.text, m.current)))
				m.appended = m.current[1]
				return m
			},
		},
	}
}

func patternMembers() Members {
	type P = *javaregex.Pattern
	return Members{
		Constants: map[string]any{
			"UNIX_LINES": 1, "CASE_INSENSITIVE": 2, "COMMENTS": 4, "MULTILINE": 8, "LITERAL": 16, "DOTALL": 32,
			"UNICODE_CASE": 64, "CANON_EQ": 128, "UNICODE_CHARACTER_CLASS": 256,
		},
		Static: Funcs{
			"compile": Overloads{Regex, func(text string) P { return Regex(text, 0) }},
			"matches": func(pattern string, s CharSequence) bool { return Matches(Regex(pattern, 0), sequence(s)) },
			"quote":   javaregex.Quote,
		},
		Methods: Funcs{
			"matcher": Quick2(func(p P, s CharSequence) *Matcher { return &Matcher{pattern: p, text: sequence(s)} }),
			"pattern": P.String,
			"flags":   func(p P) int { return int(p.Flags()) },
			"split": Overloads{
				func(p P, s CharSequence) []string { return Legal(p.Split(sequence(s), 0)) },
				func(p P, s CharSequence, limit int) []string { return Legal(p.Split(sequence(s), limit)) },
			},
		},
	}
}

func init() {
	Declare(Decl{Name: "java.util.regex.Pattern", Go: []any{(*javaregex.Pattern)(nil)}, Members: patternMembers})
	Declare(Decl{Name: "java.util.regex.Matcher", Go: []any{(*Matcher)(nil)}, Members: matcherMembers})
}
