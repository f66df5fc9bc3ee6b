package formula

import (
	"strings"
	"time"

	"spoon/engine/script/jdk"
	"spoon/engine/value"
	"spoon/engine/value/calendar"
)

func (e *evaluator) day(i int) int64 {
	days, _ := e.env.Zone.Split(e.date(i))
	return days
}

func (e *evaluator) today() int64 {
	days, _ := e.env.Zone.Split(time.Now().UnixMilli())
	return days
}

func (e *evaluator) onDay(days int64) operand {
	return ofDate(e.env.Zone.Instant(days*calendar.DayMillis), dayOnly)
}

func (e *evaluator) atTime(ms int64) operand { return ofDate(e.env.Zone.Instant(ms), timeOnly) }

func dateDif(e *evaluator) operand {
	from, to := min(e.day(0), e.day(1)), max(e.day(0), e.day(1))
	y1, m1, d1 := calendar.Date(from)
	y2, m2, d2 := calendar.Date(to)
	months := 12*(y2-y1) + m2 - m1
	if d2 < d1 {
		months--
	}
	after := func(months int) int64 {
		return min(calendar.Days(y1, m1+months, d1), calendar.Days(y1, m1+months+1, 0))
	}
	n, ok := map[string]int64{
		"y": int64(months / 12), "m": int64(months), "d": to - from,
		"ym": int64(months % 12), "md": to - after(months), "yd": to - after(months/12*12),
	}[strings.ToLower(e.text(2))]
	if !ok {
		return failed("the unit of DATEDIF is y, m, d, md, ym or yd, not %q", e.text(2))
	}
	return whole(n)
}

func weekday(e *evaluator) operand {
	fromSunday := int64(calendar.Weekday(e.day(0)))
	switch e.count(1, 1) {
	case 1:
		return whole(fromSunday)
	case 2:
		return whole((fromSunday+5)%7 + 1)
	case 3:
		return whole((fromSunday + 5) % 7)
	}
	return failed("the type of WEEKDAY is 1, 2 or 3")
}

func parseDate(e *evaluator) operand {
	m := value.NewMeta("", value.Date)
	m.Locale, m.Zone, m.LenientDate = e.textOr(2, ""), e.textOr(3, ""), true
	key := [3]string{e.text(1), m.Locale, m.Zone}
	if e.lastFormat == nil || e.lastMask != key {
		e.lastFormat, e.lastMask = jdk.Legal(e.env.Values.DateFormat(e.text(1), m)), key
	}
	parsed, err := e.lastFormat.Parse(e.text(0))
	if err != nil {
		return failed("%q is not a date with the mask %s", e.text(0), e.text(1))
	}
	return ofDate(parsed.Millis, computed)
}

func dateFunctions() table {
	part := func(field calendar.Field, from int) *function {
		return takes(1, 1, func(e *evaluator) operand { return whole(int64(e.env.Calendar.Get(e.date(0), field) + from)) })
	}
	return table{
		"YEAR": part(calendar.Year, 0), "MONTH": part(calendar.Month, 1), "DAY": part(calendar.DayOfMonth, 0),
		"HOUR": part(calendar.HourOfDay, 0), "MINUTE": part(calendar.Minute, 0), "SECOND": part(calendar.Second, 0),
		"DATEDIF": takes(3, 3, dateDif), "WEEKDAY": takes(1, 2, weekday), "PARSEDATE": takes(2, 4, parseDate),

		"NOW":           takes(0, 0, func(*evaluator) operand { return ofDate(time.Now().UnixMilli(), computed) }),
		"TODAY":         takes(0, 0, func(e *evaluator) operand { return e.onDay(e.today()) }),
		"YESTERDAY":     takes(0, 0, func(e *evaluator) operand { return e.onDay(e.today() - 1) }),
		"DAYS":          takes(2, 2, func(e *evaluator) operand { return whole(e.day(1) - e.day(0)) }),
		"DATE":          takes(3, 3, func(e *evaluator) operand { return e.onDay(calendar.Days(e.count(0, 0), e.count(1, 0), e.count(2, 0))) }),
		"DATEVALUE":     takes(1, 1, func(e *evaluator) operand { return e.onDay(e.day(0)) }),
		"DATETIMEVALUE": takes(1, 1, func(e *evaluator) operand { return ofDate(e.date(0), computed) }),
		"TIME": takes(3, 3, func(e *evaluator) operand {
			return e.atTime(int64(e.count(0, 0)*3600+e.count(1, 0)*60+e.count(2, 0)) * calendar.SecondMillis)
		}),
		"TIMEVALUE": takes(1, 1, func(e *evaluator) operand {
			_, clock := e.env.Zone.Split(e.date(0))
			return e.atTime(int64(clock))
		}),
		"MONTHEND": takes(1, 1, func(e *evaluator) operand {
			year, month, _ := calendar.Date(e.day(0))
			return e.onDay(calendar.Days(year, month+1, 0))
		}),
		// Type 1 has five working days a week, and type 2 six.
		"PREVWEEKDAY": takes(0, 1, func(e *evaluator) operand {
			day := e.today() - 1
			for calendar.Weekday(day) == 1 || calendar.Weekday(day) == 7 && e.count(0, 1) == 1 {
				day--
			}
			return e.onDay(day)
		}),
	}
}
