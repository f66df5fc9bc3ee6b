package formula

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"spoon/engine/script/jdk"
	"spoon/engine/text/escape"
)

// part is n characters from a place, counted from 0, as far as the text has them.
func part(s string, from, n int) operand {
	if from < 0 || n < 0 {
		return failed("a place or a length in a text is out of range")
	}
	skip := func(s string, n int) (at int) {
		for ; n > 0 && at < len(s); n-- {
			_, size := utf8.DecodeRuneInString(s[at:])
			at += size
		}
		return at
	}
	s = s[skip(s, from):]
	return ofText(s[:skip(s, n)])
}

func find(e *evaluator, wanted, in string) operand {
	from := e.count(2, 1) - 1
	rest := part(in, from, len(in))
	at := strings.Index(rest.text, wanted)
	if rest.bad() || at < 0 || from > utf8.RuneCountInString(in) {
		return failed("%q is not found", wanted)
	}
	return whole(int64(from + utf8.RuneCountInString(rest.text[:at]) + 1))
}

func substitute(e *evaluator) operand {
	s, old, with := e.text(0), e.text(1), e.text(2)
	switch which := e.count(3, 1); {
	case which < 1:
		return failed("SUBSTITUTE counts from 1")
	case old == "":
		return ofText(s)
	case len(e.args) == 3:
		return ofText(strings.ReplaceAll(s, old, with))
	default:
		parts := strings.SplitN(s, old, which+1)
		if len(parts) <= which {
			return ofText(s)
		}
		return ofText(strings.Join(parts[:which], old) + with + parts[which])
	}
}

// squeeze is TRIM, which also leaves one space between words.
func squeeze(s string) string {
	afterSpace := true
	return strings.TrimRightFunc(strings.Map(func(r rune) rune {
		dropped := afterSpace && jdk.IsWhitespace(r)
		if afterSpace = jdk.IsWhitespace(r); dropped {
			return -1
		}
		return r
	}, s), jdk.IsWhitespace)
}

// like takes * and % for any text. The rest of the pattern is a regular expression, which may match any part.
func like(s, pattern string) bool {
	pattern = strings.NewReplacer(".*", ".*", `\*`, `\*`, "*", ".*", "%", ".*").Replace(pattern)
	return jdk.Legal(jdk.Regex(pattern, 0).Contains(s))
}

func (e *evaluator) fixed(mask string) string {
	f, places := *e.numberMask(mask), e.count(1, 2)
	f.MinFraction, f.MaxFraction = jdk.CheckSize(max(places, 0)), max(places, 0)
	return jdk.FormatNumber(&f, e.number(0).rounded(places, f.Rounding).big())
}

func formatted(e *evaluator) operand {
	switch v := e.args[0]; {
	case len(e.args) == 1 || v.kind == text || v.kind == truth:
		return ofText(e.text(0))
	case v.kind == date || v.form == serial:
		return ofText(jdk.NewDateFormat(e.env, e.text(1), nil).Format(e.date(0)))
	}
	return ofText(jdk.FormatNumber(e.numberMask(e.text(1)), e.number(0).big()))
}

func textFunctions() table {
	changing := func(do func(string) string) *function {
		return takes(1, 1, func(e *evaluator) operand { return ofText(do(e.text(0))) })
	}
	testing := func(is func(a, b string) bool) *function {
		return takes(2, 2, func(e *evaluator) operand { return ofTruth(is(e.text(0), e.text(1))) })
	}
	character := takes(1, 1, func(e *evaluator) operand {
		if r := rune(e.count(0, 0)); utf8.ValidRune(r) {
			return ofText(string(r))
		}
		return failed("%v is not the code of a character", e.float(0))
	})
	code := takes(1, 1, func(e *evaluator) operand {
		for _, r := range e.text(0) {
			return whole(int64(r))
		}
		return failed("an empty text has no code")
	})
	return table{
		"UPPER": changing(escape.Upper), "LOWER": changing(escape.Lower), "PROPER": changing(escape.InitCap), "TRIM": changing(squeeze),
		"ASC": changing(width.Narrow.String), "CHAR": character, "UNICHAR": character, "CODE": code, "UNICODE": code,
		"CONTAINS": testing(strings.Contains), "BEGINSWITH": testing(strings.HasPrefix), "ENDSWITH": testing(strings.HasSuffix),
		"LIKE": testing(like), "SUBSTITUTE": takes(3, 4, substitute), "TEXT": takes(1, 2, formatted),

		"EXACT": testing(func(a, b string) bool { return a == b }),
		"CLEAN": changing(func(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsControl), "") }),
		"LEN":   takes(1, 1, func(e *evaluator) operand { return whole(int64(utf8.RuneCountInString(e.text(0)))) }),
		"LEFT":  takes(1, 2, func(e *evaluator) operand { return part(e.text(0), 0, e.count(1, 1)) }),
		"MID":   takes(3, 3, func(e *evaluator) operand { return part(e.text(0), e.count(1, 1)-1, e.count(2, 0)) }),
		"RIGHT": takes(1, 2, func(e *evaluator) operand {
			return part(e.text(0), max(utf8.RuneCountInString(e.text(0))-e.count(1, 1), 0), e.count(1, 1))
		}),
		"REPLACE": takes(4, 4, func(e *evaluator) operand {
			s, from, n := e.text(0), e.count(1, 1)-1, e.count(2, 0)
			before, replaced := e.checked(part(s, 0, from)).text, e.checked(part(s, from, n)).text
			return ofText(before + e.text(3) + s[len(before)+len(replaced):])
		}),
		"REPT": takes(2, 2, func(e *evaluator) operand {
			if e.count(1, 0) < 0 {
				return failed("REPT cannot repeat %d times", e.count(1, 0))
			}
			return ofText(jdk.Padding("", e.text(0), jdk.Length(e.text(0))*e.count(1, 0)))
		}),
		"FIND":   takes(2, 3, func(e *evaluator) operand { return find(e, e.text(0), e.text(1)) }),
		"SEARCH": takes(2, 3, func(e *evaluator) operand { return find(e, strings.ToLower(e.text(0)), strings.ToLower(e.text(1))) }),
		"STRINGCOUNT": takes(2, 2, func(e *evaluator) operand {
			return whole(int64(strings.Count(e.text(0), e.text(1)) * min(len(e.text(1)), 1)))
		}),
		"T": takes(1, 1, func(e *evaluator) operand {
			if e.args[0].kind != text {
				return ofText("")
			}
			return e.args[0]
		}),
		"DOLLAR": takes(1, 2, func(e *evaluator) operand { return ofText(e.fixed(e.env.Locale.MoneyMask())) }),
		"FIXED": takes(1, 3, func(e *evaluator) operand {
			if e.truth(2) {
				return ofText(e.fixed("0"))
			}
			return ofText(e.fixed("#,##0"))
		}),
		"URLENCODE": takes(1, 2, func(e *evaluator) operand {
			return ofText(strings.ReplaceAll(jdk.URLEncode(e.env, e.text(0), e.textOr(1, "ISO-8859-1")), "+", "%20"))
		}),
		"CONCATENATE": takes(1, many, func(e *evaluator) operand {
			var out strings.Builder
			for i := range e.args {
				out.WriteString(e.text(i))
			}
			return ofText(out.String())
		}),
	}
}
