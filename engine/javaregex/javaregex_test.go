package javaregex

import (
	"slices"
	"testing"
)

func compile(t *testing.T, pattern string) *Pattern {
	t.Helper()
	p, err := Compile(pattern, 0)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestMatches(t *testing.T) {
	for _, c := range []struct{ pattern, yes, no string }{
		{`abc`, "abc", "abcd"},
		{`a|ab`, "ab", "b"},
		{`\w+`, "a_1", "é"},
		{`(?U)\w+`, "é", "-"},
		{`(?i)straße é`, "STRAßE é", "straße É"},
		{`(?iu)é`, "É", "e"},
		{`a(?i:b)c`, "aBc", "aBC"},
		{`[a-z&&[^aeiou]]+`, "xyz", "xaz"},
		{`[]a-]+`, "]-a", "b"},
		{`[\w-.]+`, "a-b.c", "a b"},
		{`.`, "😀", "\r"},
		{`(?s).`, "\n", ""},
		{`\Qa.b\E+`, "a.bb", "axb"},
		{`(?x) a b # note`, "ab", "a b"},
		{`(?<q>['"]).*\k<q>`, `'a'`, `'a"`},
		{`(a)\11`, "aa1", "a\t"},
		{`a*+b|a*+a`, "aab", "aa"},
		{`(?!x)\p{Alpha}\p{IsLatin}\p{Lu}\P{L}`, "aéÉ1", "xéÉ1"},
		{`\u00e9\x41\0101\uD83D\uDE00`, "éAA😀", "e"},
		{`\p{InCombiningDiacriticalMarks}`, "\u0301", "a"},
		{`a{0,2000}`, "aaa", "b"},
	} {
		p := compile(t, c.pattern)
		yes, _ := p.Matches(c.yes)
		no, _ := p.Matches(c.no)
		if !yes || no {
			t.Errorf("%s: %q gave %v and %q gave %v", c.pattern, c.yes, yes, c.no, no)
		}
	}
}

func TestReplaceAll(t *testing.T) {
	for _, c := range [][4]string{
		{`\.`, "a.b", `[$0]\$`, "a[.]$b"},
		{`.*`, "abc", "x", "xx"},
		{`x*`, "éb", "-", "-é-b-"},
		{`(a)|(?<n>b)`, "ab", "$1${n}$10", "aa0b0"},
		{`c$`, "abc\r\n", "X", "abX\r\n"},
		{`(?m)^`, "a\r\nb\n", ">", ">a\r\n>b\n"},
		{`\bb`, "éb b", "X", "éb X"},
		{`(?<=a)b`, "éab", "X", "éaX"},
		{`z`, "a", "$", "a"},
	} {
		if got, err := compile(t, c[0]).ReplaceAll(c[1], c[2]); got != c[3] || err != nil {
			t.Errorf("%q gave %q, %v", c, got, err)
		}
	}
	for _, replacement := range []string{`$`, `$2`, `${x}`, `\`} {
		if _, err := compile(t, "(a)").ReplaceFirst("a", replacement); err == nil {
			t.Errorf("the replacement %s was accepted", replacement)
		}
	}
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		limit         int
		want          []string
	}{
		{`,`, ",a,,", 0, []string{"", "a"}},
		{`,`, "", 0, []string{""}},
		{`[,]`, ",a,,", -1, []string{"", "a", "", ""}},
		{`\s+`, "a b  c", 2, []string{"a", "b  c"}},
		{``, "abc", 0, []string{"a", "b", "c"}},
		{``, "abc", 2, []string{"a", "bc"}},
	} {
		if got, _ := compile(t, c.pattern).Split(c.text, c.limit); !slices.Equal(got, c.want) {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestBadPatternsAreRefused(t *testing.T) {
	for _, pattern := range []string{`(a`, `a)`, `[a`, `*a`, `a{`, `{`, `a{3,1}`, `\y`, `[z-a]`, `\p{Nope}`, `a\`, `(?q)`} {
		if _, err := Compile(pattern, 0); err == nil {
			t.Errorf("%s was accepted", pattern)
		}
	}
}

func FuzzEnginesAgree(f *testing.F) {
	f.Add(`(?i)[a-c&&[^b]]+\b(x|\d{2})$`, "Ac 12")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		p, err := Compile(pattern, 0)
		if err != nil || len(text) > 12 || !p.isLinear(text) {
			return
		}
		linear, _ := p.Contains(text)
		if found, err := p.FindFrom(text, 0); err == nil && linear != (len(found) > 0) {
			t.Errorf("the linear engine says %v", linear)
		}
	})
}
