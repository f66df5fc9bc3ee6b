package generate

import (
	"time"

	"spoon/engine/step"
	"spoon/engine/value"
)

// period gives the start of the day, week, month, quarter or year that is shift of them away from now's.
type period func(now time.Time, shift int) time.Time

func day(now time.Time, shift int) time.Time {
	return time.Date(now.Year(), now.Month(), now.Day()+shift, 0, 0, 0, 0, now.Location())
}

func weeksFrom(first time.Weekday) period {
	return func(now time.Time, shift int) time.Time { return day(now, 7*shift-int(now.Weekday()-first+7)%7) }
}

func months(length int) period {
	return func(now time.Time, shift int) time.Time {
		first := (int(now.Month())-1)/length*length + 1
		return time.Date(now.Year(), time.Month(first+shift*length), 1, 0, 0, 0, 0, now.Location())
	}
}

func startOf(p period, now time.Time, shift int) time.Time { return p(now, shift) }
func endOf(p period, now time.Time, shift int) time.Time {
	return p(now, shift+1).Add(-time.Millisecond)
}

// lastWorkingDayEnd is the end of the Friday of a week that starts on Sunday.
func lastWorkingDayEnd(p period, now time.Time, shift int) time.Time {
	return day(p(now, shift+1), -1).Add(-time.Millisecond)
}

func periodFacts() (list []fact) {
	add := func(code string, edge func(period, time.Time, int) time.Time, shift int, of func(c *step.Context) period) {
		list = append(list, dateFact(code, func(c *step.Context) time.Time { return edge(of(c), time.Now().In(c.Values.Zone), shift) }))
	}
	always := func(p period) func(*step.Context) period { return func(*step.Context) period { return p } }
	both := func(prefix, suffix string, shift int, of func(c *step.Context) period) {
		add(prefix+" start"+suffix, startOf, shift, of)
		add(prefix+" end"+suffix, endOf, shift, of)
	}
	for i, name := range []string{"yesterday", "today", "tomorrow"} {
		both(name, "", i-1, always(day))
	}
	for i, name := range []string{"last", "this", "next"} {
		both(name+" week", "", i-1, func(c *step.Context) period { return weeksFrom(time.Weekday(c.Values.Locale.Weeks.FirstDay - 1)) })
		add(name+" week open end", lastWorkingDayEnd, i-1, always(weeksFrom(time.Sunday)))
		both(name+" week", " us", i-1, always(weeksFrom(time.Sunday)))
		both(name+" month", "", i-1, always(months(1)))
	}
	for i, name := range []string{"prev", "this", "next"} {
		both(name+" quarter", "", i-1, always(months(3)))
		both(name+" year", "", i-1, always(months(12)))
	}
	return list
}

func dateFact(code string, get func(c *step.Context) time.Time) fact {
	return fact{code, value.Date, func(c *step.Context) value.Value {
		if at := get(c); !at.IsZero() {
			return value.OfDate(at)
		}
		return value.Null
	}}
}
