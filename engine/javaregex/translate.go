package javaregex

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// translation is a pattern in the two engines' dialects. Flags are applied and classes spelt out
// as ranges here, so that neither engine's own idea of them matters.
type translation struct {
	linear, backtracking []byte
	groups               int
	names                map[string]int
	literal              []byte // the plain characters; the whole pattern unless special
	special              bool
	needsBacktracking    bool
	seesLines, seesWords bool
}

type translator struct {
	*translation
	rest  string
	flags Flags
	depth int
	err   error
}

const maxDepth = 200

func translate(pattern string, flags Flags) (*translation, error) {
	if flags&CanonEq != 0 {
		pattern = norm.NFC.String(pattern)
	}
	if flags&Literal != 0 {
		pattern = Quote(pattern)
	}
	t := &translator{translation: &translation{names: map[string]int{}}, rest: expandQuotes(pattern), flags: flags}
	if t.alternatives(); t.rest != "" {
		t.fail("a ) closes no group")
	}
	return t.translation, t.err
}

// expandQuotes rewrites \Q...\E as escaped characters.
func expandQuotes(pattern string) string {
	var out []byte
	for pattern != "" {
		if quoted, ok := strings.CutPrefix(pattern, `\Q`); ok {
			quoted, pattern, _ = strings.Cut(quoted, `\E`)
			for _, r := range quoted {
				out = fmt.Appendf(out, `\x{%x}`, r)
			}
			continue
		}
		n := 1
		if pattern[0] == '\\' {
			n = min(2, len(pattern))
		}
		out, pattern = append(out, pattern[:n]...), pattern[n:]
	}
	return string(out)
}

// fail keeps the first error and ends the input, which ends every loop.
func (t *translator) fail(message string) {
	if t.err == nil {
		t.err = errors.New(message)
	}
	t.rest = ""
}

func (t *translator) has(f Flags) bool { return t.flags&f != 0 }

func (t *translator) accept(prefix string) (ok bool) {
	t.rest, ok = strings.CutPrefix(t.rest, prefix)
	return ok
}

func (t *translator) next() rune {
	r, n := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[n:]
	return r
}

func (t *translator) until(closer string) string {
	inner, rest, ok := strings.Cut(t.rest, closer)
	if t.rest = rest; !ok {
		t.fail("a " + closer + " is missing")
	}
	return inner
}

func (t *translator) skipComments() {
	for t.has(Comments) {
		if t.rest = strings.TrimLeft(t.rest, " \t\n\v\f\r"); !t.accept("#") {
			return
		}
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	}
}

func (t *translator) emit(text string) { t.emitEach(text, text) }

func (t *translator) emitEach(linear, backtracking string) {
	t.linear, t.backtracking = append(t.linear, linear...), append(t.backtracking, backtracking...)
	t.special = true
}

func (t *translator) emitBacktracking(text string) {
	t.emitEach("", text)
	t.needsBacktracking = true
}

func (t *translator) emitSet(s runeSet) {
	if len(s) != 1 || s[0].lo != s[0].hi {
		t.emit(s.String())
		return
	}
	special := t.special
	t.emit(escapeRune(s[0].lo))
	t.literal, t.special = utf8.AppendRune(t.literal, s[0].lo), special
}

func (t *translator) alternatives() {
	for t.skipComments(); t.rest != "" && t.rest[0] != ')'; t.skipComments() {
		if t.accept("|") {
			t.emit("|")
			continue
		}
		start := len(t.backtracking)
		t.atom()
		t.quantifier(start)
	}
}

func (t *translator) atom() {
	switch r := t.next(); r {
	case '(':
		t.group()
	case '[':
		t.emitSet(t.class())
	case '.':
		if t.has(DotAll) {
			t.emitSet(runeSet{}.negated())
		} else {
			t.emitSet(t.lineEnds().negated())
		}
	case '^':
		t.lineStart()
	case '$':
		t.lineEnd(t.has(Multiline))
	case '*', '+', '?', '{':
		t.fail(fmt.Sprintf(`%c has nothing to repeat; write \%c for the character`, r, r))
	case '\\':
		t.escape()
	default:
		t.emitSet(t.folded(runeSet{{r, r}}))
	}
}

func (t *translator) quantifier(start int) {
	switch t.skipComments(); {
	case t.accept("{"):
		t.emit(t.bounds())
	case t.rest != "" && strings.Contains("*+?", t.rest[:1]):
		t.emit(string(t.next()))
	default:
		return
	}
	if t.accept("?") {
		t.emit("?")
	} else if t.accept("+") {
		repeated := string(t.backtracking[start:])
		t.backtracking = t.backtracking[:start]
		t.emitBacktracking("(?>" + repeated + ")")
	}
}

func (t *translator) bounds() string {
	number := func(text string) string {
		n, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			t.fail(`{ must start a count such as {2,5}; write \{ for the character`)
		}
		return strconv.Itoa(int(n))
	}
	least, most, ranged := strings.Cut(t.until("}"), ",")
	switch {
	case !ranged:
		return "{" + number(least) + "}"
	case most == "":
		return "{" + number(least) + ",}"
	}
	return "{" + number(least) + "," + number(most) + "}"
}

func (t *translator) enter() {
	if t.depth++; t.depth > maxDepth {
		t.fail("it is nested too deeply")
	}
}

func (t *translator) group() {
	outer := t.flags
	switch {
	case t.lookaround():
	case t.accept("?<"):
		t.groups++
		t.names[t.until(">")] = t.groups
		t.emit("(")
	case !t.accept("?"):
		t.groups++
		t.emit("(")
	default:
		if t.inlineFlags(); t.accept(")") {
			return
		}
		if !t.accept(":") {
			t.fail("(? is followed by an unknown flag")
		}
		t.emit("(?:")
	}
	t.enter()
	if t.alternatives(); !t.accept(")") {
		t.fail("a group is not closed")
	}
	t.emit(")")
	t.flags, t.depth = outer, t.depth-1
}

func (t *translator) lookaround() bool {
	for _, opener := range []string{"?=", "?!", "?<=", "?<!", "?>"} {
		if t.accept(opener) {
			t.emitBacktracking("(" + opener)
			return true
		}
	}
	return false
}

func (t *translator) inlineFlags() {
	for on := true; t.rest != ""; t.next() {
		switch bit := strings.IndexByte("dixm\x00sucU", t.rest[0]); {
		case t.rest[0] == '-':
			on = false
		case bit < 0:
			return
		case on:
			t.flags |= 1 << bit
		default:
			t.flags &^= 1 << bit
		}
	}
}

func (t *translator) lineEnds() runeSet {
	if t.has(UnixLines) {
		return ranges("\n\n")
	}
	return ranges("\n\n\r\r\u0085\u0085\u2028\u2029")
}

// insideLineEnd is an assertion that fails between the two characters of CR LF.
func (t *translator) insideLineEnd() string {
	if t.has(UnixLines) {
		return ""
	}
	return `(?!(?<=\r)\n)`
}

func (t *translator) lineStart() {
	if t.has(Multiline) {
		t.emitBacktracking(`(?:(?:\A|(?<=` + t.lineEnds().String() + `))` + t.insideLineEnd() + `(?!\z))`)
	} else {
		t.emit(`(?:\A)`)
	}
}

func (t *translator) lineEnd(anyLine bool) {
	end := t.lineEnds().String()
	switch {
	case anyLine:
	case t.has(UnixLines):
		end += `\z`
	default:
		end = `(?:\r\n|` + end + `)\z`
	}
	t.emitEach(`(?:\z)`, `(?:\z|(?=`+end+`)`+t.insideLineEnd()+`)`)
	t.seesLines = true
}

func (t *translator) escape() {
	const word = `[\p{L}\p{Nd}\p{Mn}_]`
	const boundary = `(?:(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `))`
	switch {
	case t.accept("b"):
		t.emitEach(`\b`, boundary)
		t.seesWords = true
	case t.accept("B"):
		t.emitEach(`\B`, `(?!`+boundary+`)`)
		t.seesWords = true
	case t.accept("A"):
		t.emit(`\A`)
	case t.accept("z"):
		t.emit(`\z`)
	case t.accept("Z"):
		t.lineEnd(false)
	case t.accept("G"):
		t.emitBacktracking(`\G`)
	case t.accept("R"):
		t.emit(`(?:\r\n|` + ranges(verticalSpace).String() + `)`)
	case t.accept("k<"):
		name := t.until(">")
		if t.names[name] == 0 {
			t.fail("there is no group named " + name)
		}
		t.backReference(t.names[name])
	case t.rest != "" && t.rest[0] != '0' && isDigit(t.rest[0]):
		var n int
		n, t.rest = groupNumber(t.rest, t.groups)
		t.backReference(n)
	default:
		if set, ok := t.namedSet(); ok {
			t.emitSet(set)
		} else {
			r := t.escapedRune()
			t.emitSet(t.folded(runeSet{{r, r}}))
		}
	}
}

func (t *translator) backReference(group int) {
	opener := "(?:"
	if t.has(CaseInsensitive) {
		opener = "(?i:"
	}
	t.emitBacktracking(fmt.Sprintf(`%s\k<%d>)`, opener, group))
}
