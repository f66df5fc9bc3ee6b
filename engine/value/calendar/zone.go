package calendar

import (
	"sync"
	"time"
)

// A zone's changes of offset are tabled from 1900, where Java's begin, to 2100.
const (
	tableStart = -2208988800000
	tableEnd   = 4102444800000
	bucketBits = 34 // about half a year
)

// Zone turns instants into wall-clock time and back. It is safe for concurrent use.
type Zone struct {
	location *time.Location
	standard int64 // today's offset outside summer time, which Java also uses before 1900
	fixed    bool
	spans    []span
	buckets  []uint16 // the span in force at the start of each bucket
}

type span struct {
	end, offset int64
}

var zones sync.Map

// ZoneOf gives the Zone of a location. Nil means the machine's.
func ZoneOf(location *time.Location) *Zone {
	if location == nil {
		location = time.Local
	}
	if z, ok := zones.Load(location); ok {
		return z.(*Zone)
	}
	z, _ := zones.LoadOrStore(location, newZone(location))
	return z.(*Zone)
}

func newZone(location *time.Location) *Zone {
	z := &Zone{location: location}
	for at := int64(tableStart); at < tableEnd; {
		t := time.UnixMilli(at).In(location)
		_, seconds := t.Zone()
		offset := int64(seconds) * SecondMillis
		if !t.IsDST() {
			z.standard = offset
		}
		if _, end := t.ZoneBounds(); end.IsZero() {
			at = tableEnd
		} else if end.UnixMilli() > at {
			at = end.UnixMilli()
		} else {
			at += DayMillis // Go reports no progress on the last day of a leap year
		}
		z.spans = append(z.spans, span{at, offset})
	}
	z.fixed = len(z.spans) == 1
	i := 0
	for at := int64(tableStart); at < tableEnd; at += 1 << bucketBits {
		for z.spans[i].end <= at {
			i++
		}
		z.buckets = append(z.buckets, uint16(i))
	}
	return z
}

// Location is the zone as Go's time package knows it.
func (z *Zone) Location() *time.Location { return z.location }

// Standard is the zone's present offset outside summer time, in milliseconds.
func (z *Zone) Standard() int64 { return z.standard }

// Offset is how many milliseconds the zone's clocks are ahead of UTC at an instant.
func (z *Zone) Offset(ms int64) int64 {
	if z.fixed {
		return z.standard
	}
	return z.lookUp(ms)
}

func (z *Zone) lookUp(ms int64) int64 {
	if ms < tableStart {
		return z.standard
	}
	if ms >= tableEnd {
		_, seconds := time.UnixMilli(ms).In(z.location).Zone()
		return int64(seconds) * SecondMillis
	}
	i := z.buckets[(ms-tableStart)>>bucketBits]
	for z.spans[i].end <= ms {
		i++
	}
	return z.spans[i].offset
}

// Saving is the part of Offset that is due to summer time.
func (z *Zone) Saving(ms int64) int64 {
	if z.fixed || ms < tableStart || !time.UnixMilli(ms).In(z.location).IsDST() {
		return 0
	}
	return HourMillis
}

// Instant is when the zone's clocks show a wall time, given in milliseconds as if it were UTC.
// A time that is shown twice gives the later instant; one that is skipped moves forward.
func (z *Zone) Instant(wall int64) int64 {
	if z.fixed {
		return wall - z.standard
	}
	const widestOffset = 18 * HourMillis
	return wall - z.lookUp(wall-z.lookUp(wall+widestOffset))
}

// Split gives an instant's local day, counted from 1970, and the milliseconds since that day's midnight.
func (z *Zone) Split(ms int64) (days int64, clock int) { return Split(ms + z.Offset(ms)) }

// Split cuts a wall time into its day and the milliseconds since midnight.
func Split(wall int64) (days int64, clock int) {
	days = floorDiv(wall, DayMillis)
	return days, int(wall - days*DayMillis)
}

// Midnight is the start of an instant's local day.
func (z *Zone) Midnight(ms int64) int64 {
	days, _ := z.Split(ms)
	return z.Instant(days * DayMillis)
}
