package value

import (
	"cmp"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"spoon/engine/value/calendar"
	"spoon/engine/value/locale"
)

// Env holds what a run's variables say about values. There is one a run, safe for concurrent use.
type Env struct {
	Zone           *time.Location // for fields that name no zone
	Locale         *locale.Locale // for fields that name no symbols or locale
	EmptyIsNotNull bool           // KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL
	ReadLikeKettle bool           // SPOON_READ_LIKE_KETTLE

	masks          map[Type]string // KETTLE_DEFAULT_INTEGER_FORMAT and its kin
	encoding       string
	lenientNumbers bool
	nanosAsNumbers bool  // a Timestamp converts to and from nanoseconds, not milliseconds
	badZone        error // reported by whatever needs the zone
	tolerated      atomic.Int64
}

// NewEnv reads the settings through lookup, which gives "" for a variable that is not set.
func NewEnv(lookup func(variable string) string) *Env {
	on := func(variable string) bool {
		yes, _ := ParseBool(lookup(variable))
		return yes
	}
	e := &Env{
		Locale:         locale.Default(),
		EmptyIsNotNull: on("KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL"),
		ReadLikeKettle: on("SPOON_READ_LIKE_KETTLE"),
		masks:          map[Type]string{},
		encoding:       lookup("file.encoding"),
		lenientNumbers: on("KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION"),
		nanosAsNumbers: strings.EqualFold(lookup("KETTLE_TIMESTAMP_NUMBER_CONVERSION_MODE"), "NANOSECONDS"),
	}
	for _, t := range [...]Type{Integer, Number, BigNumber, Date, Timestamp} {
		if mask := lookup("KETTLE_DEFAULT_" + strings.ToUpper(t.String()) + "_FORMAT"); mask != "" {
			e.masks[t] = mask
		}
	}
	if language := lookup("user.language"); language != "" {
		e.Locale = locale.Named(language + "_" + lookup("user.country"))
	}
	zone, err := locale.Zone(lookup("user.timezone"))
	if e.Zone = cmp.Or(zone, time.Local); err != nil {
		e.badZone = fmt.Errorf("user.timezone: %w", err)
	}
	return e
}

// Calendar does date arithmetic in the run's zone, with its locale's weeks.
func (e *Env) Calendar() calendar.Calendar {
	return calendar.Calendar{Zone: calendar.ZoneOf(e.Zone), Weeks: e.Locale.Weeks}
}

// Tolerated counts the values that were read only because ReadLikeKettle is on.
func (e *Env) Tolerated() int64 { return e.tolerated.Load() }

// Tolerate counts one such value, for readers with strict rules of their own.
func (e *Env) Tolerate() { e.tolerated.Add(1) }

// IsNull reports a null, or an empty String where that counts as one.
func (e *Env) IsNull(v Value) bool {
	return v.typ == None || v.typ == String && v.text == "" && !e.EmptyIsNotNull
}

// IsNullAt is IsNull for a column's value.
func (e *Env) IsNullAt(c *Column, i int) bool {
	return c.IsNull(i) || c.Type == None || c.Type == String && c.Strings[i] == "" && !e.EmptyIsNotNull
}
