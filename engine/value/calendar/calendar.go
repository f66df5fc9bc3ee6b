package calendar

// Field is a part of a date. The numbers are those of java.util.Calendar.
type Field int

const (
	Era Field = iota
	Year
	Month // from 0, as in Java
	WeekOfYear
	WeekOfMonth
	DayOfMonth
	DayOfYear
	DayOfWeek
	DayOfWeekInMonth
	AmPm
	Hour // 0 to 11
	HourOfDay
	Minute
	Second
	Millisecond
	ZoneOffset
	DSTOffset
	FieldCount
)

// Calendar reads and changes the parts of instants, like a lenient java.util.GregorianCalendar.
type Calendar struct {
	Zone  *Zone
	Weeks Weeks
}

var clockUnits = [FieldCount]int64{
	AmPm: 12 * HourMillis, Hour: HourMillis, HourOfDay: HourMillis, Minute: MinuteMillis, Second: SecondMillis, Millisecond: 1,
}

// Get reads one part of an instant.
func (c Calendar) Get(ms int64, field Field) int {
	switch field {
	case ZoneOffset:
		return int(c.Zone.Offset(ms) - c.Zone.Saving(ms))
	case DSTOffset:
		return int(c.Zone.Saving(ms))
	}
	days, clock := c.Zone.Split(ms)
	return c.Weeks.Part(days, clock, field)
}

// Part reads one part of a local day and time of day.
func (w Weeks) Part(days int64, clock int, field Field) int {
	moment := MomentOf(days, clock)
	return moment.Part(w, field)
}

// Moment is a wall time whose date is worked out once, for all its parts.
type Moment struct {
	Days                    int64
	clock, year, month, day int
}

// MomentOf takes what Split gives.
func MomentOf(days int64, clock int) Moment {
	year, month, day := Date(days)
	return Moment{days, clock, year, month, day}
}

// Part is Weeks.Part.
func (m *Moment) Part(w Weeks, field Field) int {
	switch field {
	case AmPm:
		return m.clock / (12 * HourMillis)
	case Hour:
		return m.clock / HourMillis % 12
	case HourOfDay:
		return m.clock / HourMillis
	case Minute:
		return m.clock / MinuteMillis % 60
	case Second:
		return m.clock / SecondMillis % 60
	case Millisecond:
		return m.clock % SecondMillis
	case DayOfWeek:
		return Weekday(m.Days)
	case WeekOfMonth:
		return w.OfMonth(m.Days)
	case WeekOfYear:
		_, week := w.OfYear(m.Days)
		return week
	case Era:
		return min(max(m.year, 0), 1)
	case Year:
		return max(m.year, 1-m.year)
	case Month:
		return m.month - 1
	case DayOfYear:
		return int(m.Days-Days(m.year, 1, 1)) + 1
	case DayOfWeekInMonth:
		return int(m.Days-Days(m.year, m.month, 1))/7 + 1
	}
	return m.day
}

// Set changes one part of an instant, other than its offsets. What is out of range rolls over.
func (c Calendar) Set(ms int64, field Field, to int) int64 {
	days, clock := c.Zone.Split(ms)
	year, month, day := Date(days)
	change := int64(to - c.Weeks.Part(days, clock, field))
	switch field {
	case Era:
		if change != 0 {
			days = Days(1-year, month, day)
		}
	case Year:
		if year < 1 {
			to = 1 - to
		}
		days = Days(to, month, day)
	case Month:
		days = Days(year, to+1, day)
	case DayOfMonth:
		days = Days(year, month, to)
	case DayOfYear:
		days += change
	case DayOfWeek:
		first := int64(c.Weeks.FirstDay)
		days += floorMod(int64(to)-first, 7) - floorMod(int64(Weekday(days))-first, 7)
	case WeekOfYear, WeekOfMonth, DayOfWeekInMonth:
		days += 7 * change
	}
	return c.Zone.Instant(days*DayMillis + int64(clock) + change*clockUnits[field])
}

// Add moves an instant. Days and longer units keep the time of day; months and years stop at the month's last day.
func (c Calendar) Add(ms int64, field Field, amount int64) int64 {
	switch field {
	case Era:
		return c.Set(ms, Era, min(max(c.Get(ms, Era)+int(amount), 0), 1))
	case Year:
		return c.addMonths(ms, 12*amount)
	case Month:
		return c.addMonths(ms, amount)
	case WeekOfYear, WeekOfMonth, DayOfWeekInMonth:
		return c.addOnTheClock(ms, 7*amount*DayMillis)
	case DayOfMonth, DayOfYear, DayOfWeek:
		return c.addOnTheClock(ms, amount*DayMillis)
	case AmPm:
		return c.addOnTheClock(ms, amount*clockUnits[AmPm])
	}
	return ms + amount*clockUnits[field]
}

func (c Calendar) addMonths(ms, months int64) int64 {
	if months == 0 {
		return ms
	}
	days, clock := c.Zone.Split(ms)
	year, month, day := Date(days)
	month += int(months)
	if day > 28 {
		day = min(day, LastDay(year, month))
	}
	return c.Zone.Instant(Days(year, month, day)*DayMillis + int64(clock))
}

// addOnTheClock makes up for a change of offset on the way, unless that would end on the wrong day.
func (c Calendar) addOnTheClock(ms, amount int64) int64 {
	offset := c.Zone.Offset(ms)
	moved := ms + amount
	adjusted := moved + offset - c.Zone.Offset(moved)
	if adjusted == moved {
		return moved
	}
	wanted, _ := Split(moved + offset)
	if reached, _ := c.Zone.Split(adjusted); reached != wanted {
		return moved
	}
	return adjusted
}
