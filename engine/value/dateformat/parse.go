package dateformat

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"spoon/engine/value/calendar"
	"spoon/engine/value/numberformat"
)

// Parsed is what Parse read.
type Parsed struct {
	Millis int64
	Nanos  int32 // within the millisecond; 0 unless Options.Nanos is set
	End    int   // the bytes of text that it took
}

// Parse reads the date at the start of text. As in Java, what follows it is left alone.
func (f *Format) Parse(text string) (Parsed, error) {
	if f.direct != nil {
		wall, nanos, ok := f.direct.parse(text)
		if ms := f.zone.Instant(wall); ok && ms+f.zone.Offset(ms) == wall {
			return Parsed{ms, nanos, len(f.direct.template)}, nil
		}
	}
	return f.parseAny(text)
}

func (f *Format) parseAny(text string) (Parsed, error) {
	r := reader{format: f, text: text}
	for i := range f.parts {
		var err error
		switch p := &f.parts[i]; {
		case len(p.text) == 1 && r.at < len(text) && text[r.at] == p.text[0]:
			r.at++
		case p.counts && !p.abuts:
			err = r.readCount(p)
		default:
			err = r.read(p)
		}
		if err != nil {
			return Parsed{}, err
		}
	}
	ms, err := r.instant()
	if r.doubtfulCentury && ms < f.centuryStart {
		r.values[calendar.Year] += 100
		r.values[weekYear] += 100
		ms, err = r.instant()
	}
	return Parsed{ms, r.nanos, r.at}, err
}

// reader collects the fields of one text.
type reader struct {
	format *Format
	text   string
	at     int

	values [calendar.FieldCount + 1]int
	order  [calendar.FieldCount + 1]int // when each was read, from 1; the later of two that conflict wins
	given  uint32                       // a bit for each that was read
	count  int
	nanos  int32

	doubtfulCentury bool // the two-digit year is the first of the century, and also its last
	zone            parsedZone
}

// weekYear is the field of Y, which the calendar does not have.
const weekYear = calendar.FieldCount

func (r *reader) set(field calendar.Field, n int) {
	r.count++
	r.values[field], r.order[field] = n, r.count
	r.given |= 1 << field
}

func (r *reader) has(field calendar.Field) bool { return r.order[field] > 0 }

func (r *reader) expected(what string) error {
	if r.at >= len(r.text) {
		return fmt.Errorf("it ends before %s", what)
	}
	return fmt.Errorf("%s is expected at character %d", what, utf8.RuneCountInString(r.text[:r.at])+1)
}

func (r *reader) read(p *part) error {
	if p.letter == 0 {
		if !strings.HasPrefix(r.text[r.at:], p.text) {
			return r.expected(fmt.Sprintf("%q", p.text))
		}
		r.at += len(p.text)
		return nil
	}
	names := r.format.names
	switch {
	case p.letter == 'G':
		return r.readName(calendar.Era, 0, "an era", names.Eras)
	case p.letter == 'a':
		return r.readName(calendar.AmPm, 0, r.format.amOrPm, names.AmPm)
	case p.letter == 'E':
		return r.readName(calendar.DayOfWeek, 1, "a weekday", names.Weekdays, names.ShortWeekdays)
	case (p.letter == 'M' || p.letter == 'L') && p.count >= 3:
		return r.readName(calendar.Month, 0, "a month's name", names.Months, names.ShortMonths, names.MonthsAlone, names.ShortMonthsAlone)
	}
	start := r.at
	for r.at < len(r.text) && (r.text[r.at] == ' ' || r.text[r.at] == '\t') {
		r.at++
	}
	if p.letter == 'X' || p.letter == 'z' || p.letter == 'Z' {
		return r.readZone(p)
	}
	limit := len(r.text)
	if p.abuts {
		limit = start
		for range p.count {
			if limit >= len(r.text) {
				return errors.New("it is shorter than the mask")
			}
			_, size := utf8.DecodeRuneInString(r.text[limit:])
			limit += size
		}
	}
	return r.readNumber(p, limit)
}

// readCount is read's quick way with a few ASCII digits.
func (r *reader) readCount(p *part) error {
	text, n, digits := r.text[r.at:], 0, 0
	for ; digits < len(text) && text[digits]-'0' <= 9; digits++ {
		n = n*10 + int(text[digits]-'0')
	}
	if digits == 0 || digits > 9 || digits < len(text) && text[digits] >= utf8.RuneSelf {
		return r.read(p)
	}
	r.at += digits
	return r.setNumber(p, n, digits)
}

// matchLength is the length of name if the text goes on with it, in either case, or else 0.
func (r *reader) matchLength(name string) int {
	if rest := r.text[r.at:]; mayStart(rest, name) && strings.EqualFold(rest[:len(name)], name) {
		return len(name)
	}
	return 0
}

func mayStart(text, name string) bool {
	return name != "" && len(name) <= len(text) && ((name[0]^text[0])&^0x20 == 0 || name[0] >= utf8.RuneSelf)
}

func (r *reader) readName(field calendar.Field, first int, what string, lists ...[]string) error {
	rest, longest := r.text[r.at:], 0
	for _, list := range lists {
		for i, name := range list {
			if len(name) > longest && mayStart(rest, name) && r.matchLength(name) > 0 {
				longest = len(name)
				r.set(field, first+i)
			}
		}
	}
	if longest == 0 {
		return r.expected(what)
	}
	r.at += longest
	return nil
}

func (r *reader) readNumber(p *part, limit int) error {
	rest, negative := strings.CutPrefix(r.text[r.at:max(limit, r.at)], "-")
	end := max(limit, r.at) - len(rest)
	var n, fraction int64
	digits := 0
	for _, c := range rest {
		digit := int64(numberformat.Digit(c))
		if digit < 0 {
			break
		}
		if digits++; digits <= 9 {
			fraction += digit * int64(nanosPerUnit[digits])
		}
		n, end = min(n*10+digit, math.MaxInt32+1), end+utf8.RuneLen(c)
	}
	if digits == 0 {
		return r.expected("a number")
	}
	r.at = end
	if r.isFraction(p, digits, n) && !negative {
		r.set(calendar.Millisecond, int(fraction/nanosInMilli))
		if r.format.options.Nanos {
			r.nanos = int32(fraction % nanosInMilli)
		}
		return nil
	}
	if n > math.MaxInt32 {
		return errors.New("a part of it has too many digits")
	}
	if negative {
		n, digits = -n, digits+1
	}
	return r.setNumber(p, int(n), digits)
}

func (r *reader) isFraction(p *part, digits int, n int64) bool {
	options := r.format.options
	if p.letter != 'S' || options.Nanos {
		return p.letter == 'S' && (p.fraction || p.count > 3)
	}
	// A Date's ss.SSSSSS is written as 06.000123 for 123 ms, and reads back as that.
	ownPadding := p.count > 3 && digits == p.count && n < 1000
	return p.fraction && !options.LikeJava && !ownPadding
}

func (r *reader) setNumber(p *part, n, digits int) error {
	strict := !r.format.options.Lenient
	switch p.letter {
	case 'y', 'Y':
		return r.setYear(p, n, digits)
	case 'M', 'L':
		n--
	case 'u':
		if strict && (n < 1 || n > 7) {
			return fmt.Errorf("there is no weekday %d", n)
		}
		n = (n%7+7)%7 + 1
	case 'h', 'k':
		top := 12
		if p.letter == 'k' {
			top = 24
		}
		if strict && (n < 1 || n > top) {
			return fmt.Errorf("%c is an hour from 1 to %d; H is one from 0 to 23", p.letter, top)
		}
		if n == top {
			n = 0
		}
	}
	r.set(fieldOf[p.letter], n)
	return nil
}

func (r *reader) setYear(p *part, n, digits int) error {
	f := r.format
	if p.count <= 2 && digits == 2 && n >= 0 {
		r.doubtfulCentury = n == f.centuryYear%100
		n = f.centuryYear + (n-f.centuryYear%100+100)%100
	} else if p.count >= 4 && digits <= 2 && !f.options.LikeJava {
		return fmt.Errorf("it would be in the year %d; the mask for a year of two digits is yy", n)
	}
	if p.letter == 'Y' && (f.hasWeek || f.options.LikeJava) {
		r.set(weekYear, n)
	} else {
		r.set(calendar.Year, n)
	}
	return nil
}
