// Package dateformat reads and writes dates with the masks of Java's SimpleDateFormat.
package dateformat

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"spoon/engine/value/calendar"
	"spoon/engine/value/locale"
)

// Options are a Format's settings besides its mask.
type Options struct {
	Locale  *locale.Locale // nil for the default
	Zone    *time.Location // nil for the machine's
	Lenient bool           // parts out of range roll over, so that 30 February is in March
	// Nanos makes S the leading digits of the second's fraction, as for a Timestamp, and not a count of milliseconds.
	Nanos bool
	// LikeJava keeps three readings that are seldom meant: .5 as 5 ms, 07 under yyyy as the year 7,
	// and YYYY as the year of the weeks in a mask without a week.
	LikeJava bool
}

// Format is a compiled mask. It is safe for concurrent use.
type Format struct {
	options  Options
	names    *locale.Locale
	zone     *calendar.Zone
	parts    []part
	hasWeek  bool
	onlyPart bool // a month on its own takes the form that stands alone
	amOrPm   string
	direct   *layout

	zoneNames    locale.ZoneNames
	centuryStart int64 // two-digit years fall in the hundred years from here
	centuryYear  int
}

// part is a run of one letter, or literal text if the letter is 0.
type part struct {
	letter   byte
	count    int
	text     string
	abuts    bool // the next part is a field too, so this one reads no more than count characters
	counts   bool // a whole number, and no name, zone or fraction
	fraction bool // an S after the seconds and a point or comma
}

const letters = "GyYMLwWDdFEuaHkKhmsSzZX"

// Compile reads a mask such as yyyy-MM-dd'T'HH:mm:ss.SSSXXX.
func Compile(mask string, options Options) (*Format, error) {
	parts, err := split(mask)
	if err != nil {
		return nil, fmt.Errorf("the date mask %q is not valid: %w", mask, err)
	}
	f := &Format{options: options, names: options.Locale, zone: calendar.ZoneOf(options.Zone), parts: parts}
	if f.names == nil {
		f.names = locale.Default()
	}
	fields := 0
	for i := range parts {
		p := &parts[i]
		fields += min(int(p.letter), 1)
		p.abuts = i+1 < len(parts) && parts[i+1].letter != 0
		p.counts = strings.IndexByte("yYwWDdFuHkKhms", p.letter) >= 0 || p.letter == 'M' && p.count < 3
		p.fraction = p.letter == 'S' && i >= 2 && parts[i-2].letter == 's' && (parts[i-1].text == "." || parts[i-1].text == ",")
	}
	f.onlyPart, f.hasWeek = fields == 1, f.Has("w")
	if f.Has("a") {
		f.amOrPm = strings.Join(f.names.AmPm, " or ")
	}
	if f.Has("zZ") {
		f.zoneNames, _ = locale.NamesOf(f.zone.Location())
	}
	c := calendar.Calendar{Zone: f.zone}
	f.centuryStart = c.Add(time.Now().UnixMilli(), calendar.Year, -80)
	f.centuryYear = c.Get(f.centuryStart, calendar.Year)
	f.direct = directLayout(parts, options)
	return f, nil
}

// Has reports whether the mask has a field of one of the given letters.
func (f *Format) Has(anyOf string) bool {
	return slices.ContainsFunc(f.parts, func(p part) bool { return strings.IndexByte(anyOf, p.letter) >= 0 })
}

func split(mask string) ([]part, error) {
	var parts []part
	quoted := false
	for i := 0; i < len(mask); i++ {
		c, letter := mask[i], byte(0)
		switch {
		case strings.HasPrefix(mask[i:], "''"):
			i++
		case c == '\'':
			quoted = !quoted
			continue
		case quoted || c|0x20 < 'a' || c|0x20 > 'z':
		case strings.IndexByte(letters, c) < 0:
			return nil, fmt.Errorf("the letter %c means nothing; put text in single quotes", c)
		default:
			letter = c
		}
		if len(parts) == 0 || parts[len(parts)-1].letter != letter {
			parts = append(parts, part{letter: letter})
		}
		last := &parts[len(parts)-1]
		if last.count++; letter == 0 {
			last.text += mask[i : i+1]
		} else if letter == 'X' && last.count > 3 {
			return nil, errors.New("X stands more than three times")
		}
	}
	if quoted {
		return nil, errors.New("a quote is not closed")
	}
	return parts, nil
}

// fieldOf gives the calendar field behind each letter that has one.
var fieldOf = [128]calendar.Field{
	'G': calendar.Era, 'y': calendar.Year, 'M': calendar.Month, 'L': calendar.Month, 'w': calendar.WeekOfYear,
	'W': calendar.WeekOfMonth, 'D': calendar.DayOfYear, 'd': calendar.DayOfMonth, 'F': calendar.DayOfWeekInMonth,
	'E': calendar.DayOfWeek, 'u': calendar.DayOfWeek, 'a': calendar.AmPm, 'H': calendar.HourOfDay, 'k': calendar.HourOfDay,
	'K': calendar.Hour, 'h': calendar.Hour, 'm': calendar.Minute, 's': calendar.Second, 'S': calendar.Millisecond,
}
