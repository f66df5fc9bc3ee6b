// Package javaregex runs java.util.regex patterns. Go's linear-time engine runs what it can;
// a backtracking one runs the rest, with a time limit, which is why matching can fail.
package javaregex

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// Flags have the values of java.util.regex.Pattern's constants.
type Flags int

const (
	UnixLines       Flags = 1
	CaseInsensitive Flags = 2
	Comments        Flags = 4
	Multiline       Flags = 8
	Literal         Flags = 16
	DotAll          Flags = 32
	UnicodeCase     Flags = 64
	CanonEq         Flags = 128 // the pattern and the text given to Matches are composed (NFC) first
	UnicodeClasses  Flags = 256
)

const backtrackingLimit = 10 * time.Second

// Pattern is a compiled pattern, safe for concurrent use.
type Pattern struct {
	source      string
	flags       Flags
	translation *translation
	find, whole engines
	emptyMatch  bool
}

// engines holds one pattern in both dialects. Each is compiled when first needed.
type engines struct {
	linear       func() *regexp.Regexp
	backtracking func() (*regexp2.Regexp, error)
}

func newEngines(linear, backtracking string) engines {
	return engines{
		sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(linear) }),
		sync.OnceValues(func() (*regexp2.Regexp, error) {
			re, err := regexp2.Compile(backtracking, regexp2.OptionMaxBacktrackingStackSize(1<<24))
			if err == nil {
				re.MatchTimeout = backtrackingLimit
			}
			return re, err
		}),
	}
}

// Compile reads a pattern as Java does.
func Compile(pattern string, flags Flags) (*Pattern, error) {
	t, err := translate(pattern, flags)
	if err != nil {
		return nil, fmt.Errorf("regular expression %q: %w", pattern, err)
	}
	linear, backtracking := string(t.linear), string(t.backtracking)
	anchored := `\A(?:` + linear + `)\z`
	p := &Pattern{
		source: pattern, flags: flags, translation: t,
		find:  newEngines(linear, backtracking),
		whole: newEngines(anchored, `\A(?:`+backtracking+`)\z`),
	}
	if tree, err := syntax.Parse(anchored, syntax.Perl); err == nil && !t.needsBacktracking {
		p.emptyMatch = canBeEmpty(tree)
		return p, nil
	}
	t.needsBacktracking = true
	if _, err := p.find.backtracking(); err != nil {
		return nil, fmt.Errorf("regular expression %q is not valid", pattern)
	}
	return p, nil
}

func canBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, canBeEmpty)
	case syntax.OpRepeat:
		return re.Min == 0 || canBeEmpty(re.Sub[0])
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !canBeEmpty(sub) })
	}
	return true
}

// Quote makes a pattern that matches exactly text.
func Quote(text string) string { return `\Q` + strings.ReplaceAll(text, `\E`, `\E\\E\Q`) + `\E` }

// String is the pattern as it was written.
func (p *Pattern) String() string { return p.source }

// Flags are those given to Compile.
func (p *Pattern) Flags() Flags { return p.flags }

// GroupCount is the number of capturing groups.
func (p *Pattern) GroupCount() int { return p.translation.groups }

// GroupNamed is the number of a named group, or 0.
func (p *Pattern) GroupNamed(name string) int { return p.translation.names[name] }

// isLinear tells whether Go's engine gives Java's result on text. The two differ in what ends a line or a word.
func (p *Pattern) isLinear(text string) bool {
	t := p.translation
	switch {
	case t.needsBacktracking:
		return false
	case t.seesLines && strings.ContainsAny(text, "\n\r\u0085\u2028\u2029"):
		return false
	}
	return !t.seesWords || utf8.RuneCountInString(text) == len(text)
}

// plain gives the one text that the pattern matches, if it is so simple.
func (p *Pattern) plain() (string, bool) {
	return string(p.translation.literal), !p.translation.special && len(p.translation.literal) > 0
}
