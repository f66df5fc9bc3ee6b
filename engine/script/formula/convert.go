package formula

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/script/jdk"
	"spoon/engine/value"
	"spoon/engine/value/calendar"
	"spoon/engine/value/numberformat"
)

// serialZero is 1 January 1900, from which dates count as numbers.
const serialZero = -25567 * calendar.DayMillis

// The conversions pass a null or a failure through, and give a failure for what does not convert.

func (e *evaluator) toNumber(v operand) operand {
	switch v.kind {
	case truth:
		return whole(v.n)
	case date:
		wall := v.n + e.env.Zone.Offset(v.n)
		if v.form == timeOnly {
			return divide(whole(wall), whole(calendar.DayMillis))
		}
		days := divide(whole(wall-serialZero), whole(calendar.DayMillis))
		days.form = serial
		return days
	case text:
		return e.readNumber(strings.TrimSpace(v.text))
	case list:
		return failed("a list is not a number")
	}
	return v
}

func (e *evaluator) readNumber(s string) operand {
	if d, _, err := apd.NewFromString(s); err == nil && d.Form == apd.Finite {
		return ofDecimal(d)
	}
	if n, ok := e.numberMask(numberformat.General).Parse(s); ok && n.End == len(s) && !n.OddGroup {
		if d, ok := n.Big(); ok {
			return ofDecimal(d)
		}
	}
	if d := e.readDate(s); !d.bad() {
		return e.toNumber(d)
	}
	return failed("%q is not a number", s)
}

func (e *evaluator) numberMask(mask string) *numberformat.Format {
	return jdk.NumberMask(mask, numberformat.SymbolsOf(e.env.Values.Locale))
}

var dateMasks = []string{
	"yyyy-MM-dd'T'HH:mm:ss.SSS", "yyyy-MM-dd'T'HH:mm:ss", "yyyy-MM-dd HH:mm:ss.SSS", "yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd HH:mm", "yyyy-MM-dd",
	"yyyy/MM/dd HH:mm:ss.SSS", "yyyy/MM/dd HH:mm:ss", "yyyy/MM/dd", "HH:mm:ss", "HH:mm",
}

func (e *evaluator) readDate(s string) operand {
	if e.dateFormats == nil {
		short := jdk.ShortMask(e.env)
		shortDay, _, _ := strings.Cut(short, " ")
		for _, mask := range append([]string{short, shortDay}, dateMasks...) {
			e.dateFormats = append(e.dateFormats, jdk.Legal(e.env.Values.DateFormat(mask, value.NewMeta("", value.Date))))
		}
	}
	for _, f := range e.dateFormats {
		if parsed, err := f.Parse(s); err == nil && parsed.End == len(s) {
			if !f.Has("y") {
				return ofDate(parsed.Millis, timeOnly)
			}
			return ofDate(parsed.Millis, computed)
		}
	}
	return failed("%q is not a date", s)
}

func (e *evaluator) toDate(v operand) operand {
	if v.kind == text {
		return e.readDate(strings.TrimSpace(v.text))
	}
	if v.kind == date {
		return v
	}
	if v = e.toNumber(v); v.bad() {
		return v
	}
	return ofDate(e.env.Zone.Instant(serialZero+jdk.Round(v.float()*calendar.DayMillis)), computed)
}

func (e *evaluator) toText(v operand) operand {
	switch v.kind {
	case truth:
		return ofText(strings.ToUpper(strconv.FormatBool(v.n != 0)))
	case number:
		if v.short() && v.exp == 0 {
			return ofText(strconv.FormatInt(v.n, 10))
		}
		if v.form == asWritten {
			return ofText(numberformat.BigString(v.big()))
		}
		return ofText(jdk.FormatNumber(e.numberMask("0.#########"), v.big()))
	case date:
		if v.form == fromField {
			return ofText(string(e.env.Values.AppendJavaString(nil, value.OfMillis(v.n))))
		}
		mask := cmp.Or(map[form]string{dayOnly: "yyyy-MM-dd", timeOnly: "HH:mm:ss"}[v.form], "yyyy-MM-dd HH:mm:ss")
		return ofText(jdk.NewDateFormat(e.env, mask, nil).Format(v.n))
	case list:
		return failed("a list is not a text; use CSVTEXT")
	}
	return v
}

func (e *evaluator) toTruth(v operand) operand {
	switch v.kind {
	case missing, failure, truth:
		return v
	case text:
		return ofTruth(strings.EqualFold(v.text, "true"))
	}
	if v = e.toNumber(v); v.bad() {
		return v
	}
	return ofTruth(v.sign() != 0)
}

// compare takes two texts as texts, and other values as numbers where both are.
func (e *evaluator) compare(x, y operand) int {
	switch {
	case x.kind == number && y.kind == number:
		return compareNumbers(x, y)
	case x.kind == text && y.kind == text:
		return value.CompareText(x.text, y.text)
	case x.kind == y.kind:
		return cmp.Compare(x.n, y.n)
	}
	if a, b := e.toNumber(x), e.toNumber(y); !a.bad() && !b.bad() {
		return compareNumbers(a, b)
	}
	return value.CompareText(e.toText(x).text, e.toText(y).text)
}
