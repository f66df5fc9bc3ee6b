package database

import (
	"fmt"
	"strconv"
	"time"

	"spoon/engine/value/calendar"
)

// wallClock is a date and time as a database spells it. Like Java's, its old dates are Julian.
type wallClock struct {
	year, month, day     int
	hour, minute, second int
	nanos                int
}

// moment is a Date or Timestamp on its way to a database.
type moment struct {
	wallClock
	millis int64 // since 1970 UTC
	offset int   // the wall clock's, in seconds
}

func momentIn(zone *calendar.Zone, millis int64, nanos int32) moment {
	m := moment{millis: millis, offset: int(zone.Offset(millis) / calendar.SecondMillis)}
	days, clock := zone.Split(millis)
	m.year, m.month, m.day = calendar.Date(days)
	m.hour, m.minute, m.second = clock/calendar.HourMillis, clock/calendar.MinuteMillis%60, clock/calendar.SecondMillis%60
	m.nanos = clock%calendar.SecondMillis*1e6 + int(nanos)
	return m
}

func wallClockOf(t time.Time) wallClock {
	return wallClock{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond()}
}

// asTime is a time that reads the same, for drivers that take one.
func (w wallClock) asTime() time.Time {
	return time.Date(w.year, time.Month(w.month), w.day, w.hour, w.minute, w.second, w.nanos, time.UTC)
}

// sinceEpoch counts milliseconds as if the clock were in UTC.
func (w wallClock) sinceEpoch() int64 {
	return calendar.Days(w.year, w.month, w.day)*calendar.DayMillis + int64(((w.hour*60+w.minute)*60+w.second)*1000+w.nanos/1e6)
}

func appendTwoDigits(dst []byte, n int) []byte { return append(dst, byte('0'+n/10%10), byte('0'+n%10)) }

// appendDay writes yyyy-MM-dd.
func (w wallClock) appendDay(dst []byte) []byte {
	if w.year > 9999 {
		dst = strconv.AppendInt(dst, int64(w.year/10000), 10)
	}
	dst = appendTwoDigits(appendTwoDigits(dst, w.year/100), w.year)
	return appendTwoDigits(append(appendTwoDigits(append(dst, '-'), w.month), '-'), w.day)
}

// appendText writes yyyy-MM-dd HH:mm:ss, and as much of a fraction as there is.
func (w wallClock) appendText(dst []byte) []byte {
	dst = appendTwoDigits(append(w.appendDay(dst), ' '), w.hour)
	dst = appendTwoDigits(append(appendTwoDigits(append(dst, ':'), w.minute), ':'), w.second)
	if w.nanos > 0 {
		dst = append(dst, '.')
	}
	for rest, unit := w.nanos, int(1e8); rest > 0; rest, unit = rest%unit, unit/10 {
		dst = append(dst, byte('0'+rest/unit))
	}
	return dst
}

// textScanner reads the numbers of a date or time.
type textScanner struct {
	text []byte
	bad  bool
}

func (s *textScanner) skip(c byte) bool {
	if len(s.text) == 0 || s.text[0] != c {
		return false
	}
	s.text = s.text[1:]
	return true
}

func (s *textScanner) number() (n, digits int) {
	for ; digits < len(s.text) && s.text[digits]-'0' < 10; digits++ {
		n = n*10 + int(s.text[digits]-'0')
	}
	s.text, s.bad = s.text[digits:], s.bad || digits == 0 || digits > 9
	return n, digits
}

// after reads the number after a separator, or gives 0 when the separator is not next.
func (s *textScanner) after(separator byte) (n int) {
	if s.skip(separator) {
		n, _ = s.number()
	}
	return n
}

func (s *textScanner) timeOfDay(w *wallClock, hour int) {
	w.hour, w.minute, w.second = hour, s.after(':'), s.after(':')
	if s.skip('.') {
		var digits int
		for w.nanos, digits = s.number(); digits < 9; digits++ {
			w.nanos *= 10
		}
	}
}

// offset reads Z or a distance from UTC, in seconds.
func (s *textScanner) offset() (seconds int, given bool) {
	sign := 1
	if s.skip('-') {
		sign = -1
	} else if !s.skip('+') {
		return 0, s.skip('Z')
	}
	hours, _ := s.number()
	return sign * (hours*3600 + s.after(':')*60 + s.after(':')), true
}

// parseMoment reads an ISO date, time or both, as milliseconds and the nanoseconds beyond them.
// One without an offset is in the zone, and a time alone is on 1 January 1970.
func parseMoment(text []byte, zone *calendar.Zone) (millis int64, nanos int, err error) {
	const era = " BC"
	s, w := textScanner{text: text}, wallClock{year: 1970, month: 1, day: 1}
	if first, _ := s.number(); len(s.text) > 0 && s.text[0] == ':' {
		s.timeOfDay(&w, first)
	} else if w.year, w.month, w.day = first, s.after('-'), s.after('-'); len(s.text) > len(era) && (s.skip(' ') || s.skip('T')) {
		hour, _ := s.number()
		s.timeOfDay(&w, hour)
	}
	offset, given := s.offset()
	if string(s.text) == era {
		w.year, s.text = 1-w.year, nil
	}
	switch {
	case s.bad || len(s.text) > 0 || w.month < 1 || w.month > 12 || w.day < 1 || w.day > 28 && w.day > calendar.LastDay(w.year, w.month):
		return 0, 0, fmt.Errorf("%q is not a date", text)
	case given:
		return w.sinceEpoch() - int64(offset)*calendar.SecondMillis, w.nanos % 1e6, nil
	}
	return zone.Instant(w.sinceEpoch()), w.nanos % 1e6, nil
}
