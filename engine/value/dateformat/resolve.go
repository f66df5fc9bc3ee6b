package dateformat

import (
	"errors"
	"fmt"
	"math/bits"

	"spoon/engine/value/calendar"
)

// maxYear keeps milliseconds within 64 bits.
const maxYear = 200_000_000

var fieldNames = [calendar.FieldCount]string{
	calendar.Era: "era", calendar.Year: "year", calendar.Month: "month", calendar.WeekOfYear: "week",
	calendar.WeekOfMonth: "week", calendar.DayOfMonth: "day", calendar.DayOfYear: "day of the year",
	calendar.DayOfWeek: "weekday", calendar.DayOfWeekInMonth: "week", calendar.AmPm: "half of the day",
	calendar.Hour: "hour", calendar.HourOfDay: "hour", calendar.Minute: "minute", calendar.Second: "second",
	calendar.Millisecond: "millisecond",
}

// instant puts the fields together. Unless the format is lenient, each must then read back as it was given.
func (r *reader) instant() (int64, error) {
	for _, year := range [...]int{r.values[calendar.Year], r.values[weekYear]} {
		if year > maxYear || year < -maxYear {
			return 0, fmt.Errorf("there is no year %d", year)
		}
	}
	f := r.format
	wall := r.day()*calendar.DayMillis + r.clock()
	ms, shown := r.zone.instant(wall), wall
	if !r.zone.given {
		ms = f.zone.Instant(wall)
		shown = ms + f.zone.Offset(ms)
	}
	if f.options.Lenient {
		return ms, nil
	}
	if field, ok := r.misfit(wall); ok {
		return ms, fmt.Errorf("the %s is out of range or does not fit the rest", fieldNames[field])
	}
	if shown == wall {
		return ms, nil
	}
	if _, ok := r.misfit(shown); ok {
		return ms, errors.New("the clocks skipped that time in the time zone " + f.zone.Location().String())
	}
	return ms, nil
}

// misfit finds the smallest field that a wall time does not have as it was given.
func (r *reader) misfit(wall int64) (calendar.Field, bool) {
	moment := calendar.MomentOf(calendar.Split(wall))
	for given := r.given; given != 0; {
		field := calendar.Field(bits.Len32(given) - 1)
		if given &^= 1 << field; field != weekYear && r.values[field] != moment.Part(r.format.names.Weeks, field) {
			return field, true
		}
	}
	return 0, false
}

// both is when the later of two fields was read, or 0 if one is missing.
func (r *reader) both(a, b calendar.Field) int {
	if !r.has(a) || !r.has(b) {
		return 0
	}
	return max(r.order[a], r.order[b])
}

func (r *reader) or(field calendar.Field, absent int) int {
	if r.has(field) {
		return r.values[field]
	}
	return absent
}

func (r *reader) clock() int64 {
	hour := r.values[calendar.HourOfDay]
	if !r.has(calendar.HourOfDay) || r.both(calendar.Hour, calendar.AmPm) > r.order[calendar.HourOfDay] {
		hour = r.values[calendar.Hour] + 12*r.values[calendar.AmPm]
	}
	return int64(hour)*calendar.HourMillis + int64(r.values[calendar.Minute])*calendar.MinuteMillis +
		int64(r.values[calendar.Second])*calendar.SecondMillis + int64(r.values[calendar.Millisecond])
}

func (r *reader) day() int64 {
	weeks := r.format.names.Weeks
	weekday := r.or(calendar.DayOfWeek, weeks.FirstDay)
	// nth finds the weekday in the nth week from a day on.
	nth := func(from int64, n int) int64 {
		return from + int64(n-1)*7 + int64((weekday-calendar.Weekday(from)+7)%7)
	}
	if r.order[weekYear] > r.order[calendar.Year] {
		return nth(weeks.Start(calendar.Days(r.values[weekYear], 1, 1)), r.or(calendar.WeekOfYear, 1))
	}
	year, month := r.or(calendar.Year, 1970), r.values[calendar.Month]+1
	if r.or(calendar.Era, 1) == 0 {
		year = 1 - year
	}
	switch field := r.decidingField(); field {
	case calendar.DayOfYear:
		return calendar.Days(year, 1, 1) + int64(r.values[field]) - 1
	case calendar.WeekOfYear:
		return nth(weeks.Start(calendar.Days(year, 1, 1)), r.values[field])
	case calendar.WeekOfMonth:
		return nth(weeks.Start(calendar.Days(year, month, 1)), r.values[field])
	case calendar.DayOfWeekInMonth:
		return nth(calendar.Days(year, month, 1), r.or(field, 1))
	}
	return calendar.Days(year, month, r.or(calendar.DayOfMonth, 1))
}

// decidingField picks among the ways to name a day: the last complete one, or else the last begun.
func (r *reader) decidingField() calendar.Field {
	best, latest := calendar.DayOfMonth, r.order[calendar.DayOfMonth]
	consider := func(field calendar.Field, when int) {
		if when > latest {
			best, latest = field, when
		}
	}
	byWeek := [...]calendar.Field{calendar.WeekOfMonth, calendar.DayOfWeekInMonth, calendar.WeekOfYear}
	consider(calendar.DayOfYear, r.order[calendar.DayOfYear])
	for _, field := range byWeek {
		consider(field, r.both(field, calendar.DayOfWeek))
	}
	if latest == 0 {
		for _, field := range byWeek {
			consider(field, r.order[field])
		}
		consider(calendar.DayOfWeekInMonth, r.order[calendar.DayOfWeek])
	}
	return best
}
