package javaregex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	verticalSpace   = "\n\r\u0085\u0085\u2028\u2029"
	horizontalSpace = "\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000"
)

// class reads from after a [ to after its ].
func (t *translator) class() runeSet {
	t.enter()
	negate := t.accept("^")
	set := t.classMembers(true)
	for t.accept("&&") {
		set = set.negated().union(t.classMembers(false).negated()).negated()
	}
	if !t.accept("]") {
		t.fail("a [ is not closed")
	}
	if t.depth--; negate {
		return set.negated()
	}
	return set
}

func (t *translator) classMembers(first bool) runeSet {
	var set runeSet
	for t.skipComments(); t.rest != "" && (first || t.rest[0] != ']') && !strings.HasPrefix(t.rest, "&&"); t.skipComments() {
		set, first = append(set, t.classMember()...), false
	}
	return set.union(nil)
}

func (t *translator) classMember() runeSet {
	lo := t.next()
	switch lo {
	case '[':
		return t.class()
	case '\\':
		if set, ok := t.namedSet(); ok {
			return set
		}
		lo = t.escapedRune()
	}
	hi := lo
	if !strings.HasPrefix(t.rest, "-]") && !strings.HasPrefix(t.rest, "-[") && t.accept("-") {
		if hi = t.next(); hi == '\\' {
			hi = t.escapedRune()
		}
	}
	if hi < lo {
		t.fail("a range of characters runs backwards")
		return nil
	}
	return t.folded(runeSet{{lo, hi}})
}

// folded adds the other cases of a set's letters, if the flags ask for that.
func (t *translator) folded(set runeSet) runeSet {
	if !t.has(CaseInsensitive) {
		return set
	}
	last := rune(unicode.MaxASCII)
	if t.has(UnicodeCase | UnicodeClasses) {
		last = rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
	}
	var others runeSet
	for _, span := range set {
		for r := span.lo; r <= min(span.hi, last); r++ {
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				if other <= last {
					others = append(others, runeRange{other, other})
				}
			}
		}
	}
	return set.union(others)
}

// escapedRune reads what follows a backslash as one character.
func (t *translator) escapedRune() rune {
	if t.rest == "" {
		t.fail("it ends in a backslash")
	}
	r := t.next()
	if i := strings.IndexRune("tnrfae", r); i >= 0 {
		return rune("\t\n\r\f\a\x1b"[i])
	}
	switch {
	case r == '0':
		n := len(t.rest) - len(strings.TrimLeft(t.rest, "01234567"))
		if n >= 3 && t.rest[0] > '3' {
			n = 2
		}
		return t.code(t.take(min(n, 3)), 8)
	case r == 'x' && t.accept("{"):
		return t.code(t.until("}"), 16)
	case r == 'x':
		return t.code(t.take(2), 16)
	case r == 'u':
		r = t.code(t.take(4), 16)
		if 0xd800 <= r && r < 0xdc00 && strings.HasPrefix(strings.ToLower(t.rest), `\ud`) && t.accept(`\u`) {
			return utf16.DecodeRune(r, t.code(t.take(4), 16))
		}
	case r == 'c':
		return t.next() ^ 64
	case r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		t.fail(`\` + string(r) + " is not a known escape")
	}
	return r
}

func (t *translator) take(n int) (text string) {
	if n <= len(t.rest) {
		text, t.rest = t.rest[:n], t.rest[n:]
	}
	return text
}

func (t *translator) code(digits string, base int) rune {
	n, err := strconv.ParseUint(digits, base, 31)
	if err != nil || n > unicode.MaxRune {
		t.fail("a character's code is not valid")
		return 0
	}
	return rune(n)
}

// namedSet reads \d, \p{Lu} and their like, after the backslash.
func (t *translator) namedSet() (runeSet, bool) {
	if t.rest == "" || !strings.Contains("dDsSwWhHvVpP", t.rest[:1]) {
		return nil, false
	}
	letter := t.next()
	name := string(unicode.ToLower(letter))
	if name == "p" && t.accept("{") {
		name = t.until("}")
	} else if name == "p" {
		name = t.take(1)
	}
	set, ok := property(name, t.has(UnicodeClasses))
	if !ok {
		t.fail("the character property " + name + " is not known")
	}
	if unicode.IsUpper(letter) {
		return set.negated(), true
	}
	return set, true
}

// properties gives each name's ASCII meaning as pairs of bounds, and its Unicode meaning as the names of tables.
var properties = map[string]struct{ ascii, tables string }{
	"d": {"09", "Nd"}, "s": {"\t\r  ", "White_Space"}, "w": {"azAZ09__", "L Nl M Nd Pc"},
	"h": {horizontalSpace, ""}, "v": {verticalSpace, ""},
	"Lower": {"az", "Ll"}, "Upper": {"AZ", "Lu"}, "Alpha": {"azAZ", "L Nl"}, "Digit": {"09", "Nd"},
	"Alnum": {"azAZ09", "L Nl Nd"}, "Punct": {"!/:@[`{~", "P"}, "Graph": {"!~", "L M N P S"},
	"Print": {" ~", "L M N P S Zs"}, "Blank": {"\t\t  ", ""}, "Cntrl": {"\x00\x1f\x7f\x7f", "Cc"},
	"XDigit": {"09afAF", ""}, "Space": {"\t\r  ", "White_Space"}, "ASCII": {"\x00\x7f", ""}, "L1": {"\x00\u00ff", ""},
	"javaLowerCase": {"", "Ll"}, "javaUpperCase": {"", "Lu"}, "javaLetter": {"", "L"}, "javaDigit": {"", "Nd"},
	"javaLetterOrDigit": {"", "L Nd"}, "javaWhitespace": {"", "White_Space"}, "javaSpaceChar": {"", "Z"},
	"Alphabetic": {"", "L Nl Other_Alphabetic"}, "Letter": {"", "L"}, "Lowercase": {"", "Ll"}, "Uppercase": {"", "Lu"},
	"Punctuation": {"", "P"}, "Control": {"", "Cc"}, "WhiteSpace": {"", "White_Space"},
}

// blocks holds the Unicode blocks that patterns commonly name; Go has no table of them.
var blocks = map[string]string{
	"basiclatin": "\x00\x7f", "latin1supplement": "\u0080\u00ff", "latinextendeda": "\u0100\u017f", "latinextendedb": "\u0180\u024f",
	"combiningdiacriticalmarks": "\u0300\u036f", "greek": "\u0370\u03ff", "cyrillic": "\u0400\u04ff", "hebrew": "\u0590\u05ff",
	"arabic": "\u0600\u06ff", "devanagari": "\u0900\u097f", "thai": "\u0e00\u0e7f", "generalpunctuation": "\u2000\u206f",
	"currencysymbols": "\u20a0\u20cf", "cjksymbolsandpunctuation": "\u3000\u303f", "hiragana": "\u3040\u309f",
	"katakana": "\u30a0\u30ff", "cjkunifiedideographs": "\u4e00\u9fff", "hangulsyllables": "\uac00\ud7af",
	"halfwidthandfullwidthforms": "\uff00\uffef", "emoticons": "\U0001f600\U0001f64f",
}

func property(name string, wide bool) (runeSet, bool) {
	if key, rest, ok := strings.Cut(name, "="); ok {
		if name = rest; key == "blk" || key == "block" {
			name = "In" + rest
		}
	}
	if block, ok := strings.CutPrefix(name, "In"); ok && name != "Inherited" {
		bounds, ok := blocks[strings.NewReplacer(" ", "", "_", "", "-", "").Replace(strings.ToLower(block))]
		return ranges(bounds), ok
	}
	name = strings.TrimPrefix(name, "Is")
	meaning, ok := properties[name]
	if !ok {
		meaning.tables = name
	}
	if meaning.ascii != "" && (!wide || meaning.tables == "") {
		return ranges(meaning.ascii), true
	}
	var set runeSet
	for name := range strings.FieldsSeq(meaning.tables) {
		set = set.union(tableRanges(name))
	}
	return set, set != nil
}
