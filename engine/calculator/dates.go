package calculator

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"time"

	"spoon/engine/value"
	"spoon/engine/value/calendar"
	"spoon/engine/value/dateformat"
	"spoon/engine/value/locale"
)

func datePlan(zone *calendar.Zone, part func(days int64, clock int) int) plan {
	return typed(ints, value.Integer, ints, func(ms, _, _ int64) (int64, error) {
		return int64(part(zone.Split(ms))), nil
	}, value.Date)
}

// ofDay is a function of a date's local day.
func ofDay(part func(days int64) int) planner {
	return func(call *Call) (plan, error) {
		return datePlan(call.Values.Calendar().Zone, func(days int64, _ int) int { return part(days) }), nil
	}
}

func year(days int64) int {
	year, _, _ := calendar.Date(days)
	return max(year, 1-year)
}

func month(days int64) int {
	_, month, _ := calendar.Date(days)
	return month
}

func quarter(days int64) int { return (month(days) + 2) / 3 }

func isoWeek(days int64) int {
	_, week := calendar.ISO.OfYear(days)
	return week
}

func isoYear(days int64) int {
	year, _ := calendar.ISO.OfYear(days)
	return year
}

func partOfDate(field calendar.Field) planner {
	return func(call *Call) (plan, error) {
		c := call.Values.Calendar()
		return datePlan(c.Zone, func(days int64, clock int) int { return c.Weeks.Part(days, clock, field) }), nil
	}
}

// hourOfDay alone heeds the field's own time zone, as in Kettle.
func hourOfDay(call *Call) (plan, error) {
	id := call.Operands[0].Zone
	if id == "" || strings.EqualFold(call.Vars.Get("KETTLE_COMPATIBILITY_CALCULATION_TIMEZONE_DECOMPOSITION"), "true") {
		return partOfDate(calendar.HourOfDay)(call)
	}
	zone, err := locale.Zone(id)
	return datePlan(calendar.ZoneOf(zone), func(_ int64, clock int) int { return clock / calendar.HourMillis }), err
}

func addToDate(field calendar.Field) planner {
	return func(call *Call) (plan, error) {
		c := call.Values.Calendar()
		return typed(ints, value.Date, ints, func(ms, amount, _ int64) (int64, error) {
			if field != calendar.Second && (amount > math.MaxInt32 || amount < math.MinInt32) || amount > 1<<52 || amount < -1<<52 {
				return 0, fmt.Errorf("%d is too much to add to a date", amount)
			}
			return c.Add(ms, field, amount), nil
		}, value.Date, value.Integer), nil
	}
}

func removeTime(call *Call) (plan, error) {
	zone := call.Values.Calendar().Zone
	return typed(ints, value.Date, ints, func(ms, _, _ int64) (int64, error) { return zone.Midnight(ms), nil }, value.Date), nil
}

// difference counts whole units between two readings of the clock, so a change to summer time is not seen.
func difference(unit int64) planner {
	return func(call *Call) (plan, error) {
		zone := call.Values.Calendar().Zone
		return typed(ints, value.Integer, ints, func(a, b, _ int64) (int64, error) {
			return (a + zone.Offset(a) - b - zone.Offset(b)) / unit, nil
		}, value.Date, value.Date), nil
	}
}

// workingDays counts Mondays to Fridays from B to A, both included.
func workingDays(call *Call) (plan, error) {
	zone := call.Values.Calendar().Zone
	return typed(ints, value.Integer, ints, func(a, b, _ int64) (int64, error) {
		from, to := min(a, b), max(a, b)
		first, _ := zone.Split(from)
		days := (to+zone.Offset(to)-from-zone.Offset(from))/calendar.DayMillis + 1
		count := days / 7 * 5
		for i := range days % 7 {
			if weekday := calendar.Weekday(first + i); weekday != 1 && weekday != 7 {
				count++
			}
		}
		if a < b {
			return -count, nil
		}
		return count, nil
	}, value.Date, value.Date), nil
}

// addTime adds the time of day in B, whose mask is in C if there is one.
func addTime(call *Call) (plan, error) {
	type compiled struct {
		mask   string
		format *dateformat.Format
	}
	var latest atomic.Pointer[compiled]
	takes := call.all(value.String)
	takes[0] = value.Date
	return byValue(value.Date, func(date, clock, masks value.Value) (value.Value, error) {
		if date.IsNull() || clock.Text() == "" {
			return date, nil
		}
		mask := "HH:mm:ss"
		if len(takes) == 3 {
			mask = cmp.Or(masks.Text(), mask)
		}
		c := latest.Load()
		if c == nil || c.mask != mask {
			format, err := dateformat.Compile(mask, dateformat.Options{Locale: call.Values.Locale, Zone: time.UTC})
			if err != nil {
				return value.Null, err
			}
			c = &compiled{mask, format}
			latest.Store(c)
		}
		parsed, err := c.format.Parse(clock.Text())
		if err != nil {
			return value.Null, fmt.Errorf("%s is not a time with the mask %q: %w", value.Display(clock), mask, err)
		}
		return value.OfMillis(date.Int() + parsed.Millis), nil
	}, takes...), nil
}
