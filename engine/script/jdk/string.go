package jdk

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"spoon/engine/charset"
	"spoon/engine/text/escape"
)

// sequence is the text of a CharSequence.
func sequence(v any) string { return ToString(NotNull(v)) }

func codePoint(r int) string {
	if r <= math.MaxUint16 {
		return ToString(Char(r))
	}
	return string(rune(r))
}

func join(separator string, items []any) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = ToString(item)
	}
	return strings.Join(texts, separator)
}

func regionMatches(s string, ignoreCase bool, at int, other string, from, n int) bool {
	if n = max(n, 0); at < 0 || from < 0 || at+n > Length(s) || from+n > Length(other) {
		return false
	}
	a, b := Substring(s, at, at+n), Substring(other, from, from+n)
	return a == b || ignoreCase && strings.EqualFold(a, b)
}

func stringMembers() Members {
	return Members{
		New: Overloads{
			func() string { return "" },
			func(s CharSequence) string { return sequence(s) },
			FromUnits,
			func(units []Char, from, n int) string { return FromUnits(units[from : from+n]) },
			func(env *Env, b []byte) string { return decode(b, encoding(env, "")) },
			func(env *Env, b []byte, name string) string { return decode(b, encoding(env, name)) },
			func(env *Env, b []byte, from, n int) string { return decode(b[from:from+n], encoding(env, "")) },
			func(env *Env, b []byte, from, n int, name string) string {
				return decode(b[from:from+n], encoding(env, name))
			},
			decode,
		},
		Static: Funcs{
			"valueOf copyValueOf": Overloads{ToString, FromUnits, func(x float64) string { return ToString(x) }, func(n int64) string { return ToString(n) },
				func(x float32) string { return ToString(x) }, func(c Char) string { return ToString(c) }},
			"format": Overloads{
				func(env *Env, format string, args ...any) string { return Format(env, env.Locale, format, args) },
				func(env *Env, l *Locale, format string, args ...any) string { return Format(env, l, format, args) },
			},
			"join": Overloads{
				func(separator string, items ...CharSequence) string { return join(separator, anys(items)) },
				func(separator string, items Collection) string { return join(separator, items.Items()) },
			},
		},
		Constants: map[string]any{"CASE_INSENSITIVE_ORDER": comparator(func(a, b any) int { return CompareFolded(sequence(a), sequence(b)) })},
		Methods:   stringMethods(),
	}
}

func stringMethods() Funcs {
	return Funcs{
		"length": Length, "charAt": charAt, "trim": Trim, "concat": Concat, "toCharArray": Units,
		"intern toString":     func(s string) string { return s },
		"isEmpty":             func(s string) bool { return s == "" },
		"equals":              Overloads{Equals, func(a string, b Text) bool { return b == a }},
		"compareTo":           CompareStrings,
		"compareToIgnoreCase": CompareFolded,
		"equalsIgnoreCase":    func(a string, b Text) bool { return b != nil && strings.EqualFold(a, as[string](b)) },
		"contentEquals":       func(a string, b CharSequence) bool { return a == sequence(b) },
		"contains":            Overloads{strings.Contains, func(s string, part CharSequence) bool { return strings.Contains(s, sequence(part)) }},
		"endsWith":            strings.HasSuffix,
		"startsWith":          Overloads{strings.HasPrefix, func(s, part string, at int) bool { return at >= 0 && IndexOf(s, part, at) == at }},
		"substring":           Overloads{Substring, func(s string, from int) string { return Substring(s, from, Length(s)) }},
		"codePointAt":         func(s string, i int) int { return int([]rune(Substring(s, i, Length(s)))[0]) },
		"codePointCount":      func(s string, from, to int) int { return len([]rune(Substring(s, from, to))) },
		"regionMatches": Overloads{regionMatches, func(s string, at int, other string, from, n int) bool {
			return regionMatches(s, false, at, other, from, n)
		}},
		"indexOf": Overloads{
			IndexOf, func(s, part string) int { return IndexOf(s, part, 0) },
			func(s string, r int) int { return IndexOf(s, codePoint(r), 0) },
			func(s string, r, from int) int { return IndexOf(s, codePoint(r), from) },
		},
		"lastIndexOf": Overloads{
			lastIndexOf, func(s, part string) int { return lastIndexOf(s, part, len(s)) },
			func(s string, r int) int { return lastIndexOf(s, codePoint(r), len(s)) },
			func(s string, r, from int) int { return lastIndexOf(s, codePoint(r), from) },
		},
		"toUpperCase": Overloads{escape.Upper, func(s string, l *Locale) string { return cases.Upper(language.Make(l.Language)).String(s) }},
		"toLowerCase": Overloads{escape.Lower, func(s string, l *Locale) string { return cases.Lower(language.Make(l.Language)).String(s) }},
		"replace": Overloads{strings.ReplaceAll, func(s string, old, with Char) string {
			return strings.ReplaceAll(s, ToString(old), ToString(with))
		}},
		"matches":      func(s, pattern string) bool { return Matches(Regex(pattern, 0), s) },
		"replaceAll":   ReplaceAll,
		"replaceFirst": func(s, pattern, with string) string { return Legal(Regex(pattern, 0).ReplaceFirst(s, with)) },
		"split": Overloads{
			func(s, pattern string) []string { return Legal(Regex(pattern, 0).Split(s, 0)) },
			func(s, pattern string, limit int) []string { return Legal(Regex(pattern, 0).Split(s, limit)) },
		},
		"getBytes": Overloads{
			encode,
			func(env *Env, s string) []byte { return encode(s, encoding(env, "")) },
			func(env *Env, s, name string) []byte { return encode(s, encoding(env, name)) },
		},
	}
}

func anys[T any](items []T) []any {
	out := make([]any, len(items))
	for i, item := range items {
		out[i] = item
	}
	return out
}

// Charset is java.nio.charset.Charset.
type Charset struct{ charset.Charset }

func (c *Charset) String() string { return c.Name() }

func encoding(env *Env, name string) *Charset {
	found, err := charset.For(env.Scope, name)
	Check("UnsupportedEncodingException", err)
	return &Charset{found}
}

// encode writes ? for a character that the encoding lacks, as Java does. Scripts use that to strip accents.
func encode(s string, c *Charset) []byte {
	return IO(c.Encode(strings.Map(func(r rune) rune {
		if c.Holds(r) {
			return r
		}
		return '?'
	}, Whole(s))))
}

// decode reads a byte that is not valid as U+FFFD, as Java does.
func decode(b []byte, c *Charset) string {
	if c.IsUTF8() {
		return string([]rune(string(b)))
	}
	if text, err := c.Decode(b); err == nil {
		return text
	}
	var out strings.Builder
	for one := range slices.Chunk(b, 1) {
		text, err := c.DecodePart(one)
		if err != nil {
			text = "\ufffd"
		}
		out.WriteString(text)
	}
	return out.String()
}

func init() {
	Declare(Decl{
		Name: String.Name, Extends: []string{"java.lang.CharSequence", "java.lang.Comparable"},
		Go: []any{(*string)(nil), (*Text)(nil)}, Members: stringMembers,
	})
	Declare(Decl{Name: "java.lang.CharSequence", Go: []any{(*CharSequence)(nil)}, Members: func() Members {
		return Members{Methods: Funcs{
			"length":      func(s any) int { return Length(sequence(s)) },
			"charAt":      func(s any, i int) Char { return charAt(sequence(s), i) },
			"subSequence": func(s any, from, to int) CharSequence { return Substring(sequence(s), from, to) },
		}}
	}})
	Declare(Decl{Name: "java.nio.charset.Charset", Go: []any{(*Charset)(nil)}, Members: func() Members {
		return Members{
			Static:  Funcs{"forName": encoding, "defaultCharset": func(env *Env) *Charset { return encoding(env, "") }},
			Methods: Funcs{"name displayName": (*Charset).String},
		}
	}})
	Declare(Decl{Name: "java.nio.charset.StandardCharsets", Members: func() Members {
		constants := map[string]any{}
		for _, name := range []string{"UTF-8", "US-ASCII", "ISO-8859-1", "UTF-16", "UTF-16BE", "UTF-16LE"} {
			constants[strings.ReplaceAll(name, "-", "_")] = &Charset{IO(charset.Named(name))}
		}
		return Members{Constants: constants}
	}})
}
