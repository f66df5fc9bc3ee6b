package dateformat

import (
	"cmp"
	"strconv"

	"spoon/engine/value/calendar"
	"spoon/engine/value/numberformat"
)

const nanosInMilli = 1_000_000

// Format is the text of an instant.
func (f *Format) Format(ms int64) string {
	var buf [48]byte
	return string(f.Append(buf[:0], ms, 0))
}

// Append adds the text of an instant to dst. The nanos are those within its millisecond.
func (f *Format) Append(dst []byte, ms int64, nanos int32) []byte {
	days, clock := f.zone.Split(ms)
	if f.direct != nil && days >= firstDirectDay && days <= lastDirectDay {
		return f.direct.append(dst, days, uint32(clock), uint32(nanos))
	}
	moment := calendar.MomentOf(days, clock)
	for i := range f.parts {
		switch p := &f.parts[i]; {
		case len(p.text) == 1:
			dst = append(dst, p.text[0])
		case p.letter == 0:
			dst = append(dst, p.text...)
		case p.letter == 'z' || p.letter == 'Z' || p.letter == 'X':
			dst = f.appendZone(dst, p, ms)
		case p.letter == 'S' && f.options.Nanos && (p.fraction || p.count > 3):
			start := len(dst)
			dst = appendNumber(dst, clock%calendar.SecondMillis*nanosInMilli+int(nanos), 9)[:start+min(p.count, 9)]
			for range p.count - 9 {
				dst = append(dst, '0')
			}
		default:
			dst = f.appendField(dst, p, &moment)
		}
	}
	return dst
}

func (f *Format) appendField(dst []byte, p *part, moment *calendar.Moment) []byte {
	names := f.names
	n := moment.Part(names.Weeks, fieldOf[p.letter])
	pick := func(long, short []string) []string {
		if p.count >= 4 {
			return long
		}
		return short
	}
	switch p.letter {
	case 'G':
		return append(dst, names.Eras[n]...)
	case 'a':
		return append(dst, names.AmPm[n]...)
	case 'E':
		return append(dst, pick(names.Weekdays, names.ShortWeekdays)[n-1]...)
	case 'M', 'L':
		if p.count >= 3 && (p.letter == 'L' || f.onlyPart) {
			return append(dst, pick(names.MonthsAlone, names.ShortMonthsAlone)[n]...)
		} else if p.count >= 3 {
			return append(dst, pick(names.Months, names.ShortMonths)[n]...)
		}
		n++
	case 'y', 'Y':
		if p.letter == 'Y' {
			n, _ = names.Weeks.OfYear(moment.Days)
		}
		if p.count == 2 {
			n %= 100
		}
	case 'u':
		n = cmp.Or(n-1, 7)
	case 'k':
		n = cmp.Or(n, 24)
	case 'h':
		n = cmp.Or(n, 12)
	}
	return appendNumber(dst, n, p.count)
}

func appendNumber(dst []byte, n, width int) []byte {
	if uint(n) < 100 && width == 2 {
		return append(dst, byte('0'+n/10), byte('0'+n%10))
	}
	if n < 0 {
		dst, n = append(dst, '-'), -n
	}
	for rest := n / 10; width > 1; width, rest = width-1, rest/10 {
		if rest == 0 {
			dst = append(dst, '0')
		}
	}
	if n < numberformat.BareLimit {
		return numberformat.AppendBare(dst, uint64(n))
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

func (f *Format) appendZone(dst []byte, p *part, ms int64) []byte {
	offset := f.zone.Offset(ms)
	switch {
	case p.letter == 'Z':
		return appendOffset(dst, offset, 2)
	case p.letter == 'X' && offset == 0:
		return append(dst, 'Z')
	case p.letter == 'X':
		return appendOffset(dst, offset, p.count)
	case f.zoneNames.Short == "":
		return appendOffset(append(dst, "GMT"...), offset, 3)
	}
	short, long := f.zoneNames.Short, f.zoneNames.Long
	if f.zone.Saving(ms) != 0 {
		short, long = f.zoneNames.ShortSummer, f.zoneNames.LongSummer
	}
	if p.count >= 4 {
		return append(dst, long...)
	}
	return append(dst, short...)
}

// appendOffset writes +01, +0100 or +01:00, as X, XX and XXX do.
func appendOffset(dst []byte, offset int64, style int) []byte {
	minutes, sign := int(offset/calendar.MinuteMillis), byte('+')
	if minutes < 0 {
		minutes, sign = -minutes, '-'
	}
	dst = appendNumber(append(dst, sign), minutes/60, 2)
	switch style {
	case 1:
		return dst
	case 3:
		dst = append(dst, ':')
	}
	return appendNumber(dst, minutes%60, 2)
}
