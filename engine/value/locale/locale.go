// Package locale holds the names and symbols of languages, countries and time zones, as Java 8 has them.
package locale

import (
	"cmp"
	_ "embed"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"spoon/engine/value/calendar"
)

//go:embed locales.txt
var localeTable string

// Locale is how one language and country write numbers and dates. It must not be changed.
type Locale struct {
	Language, Country string

	Decimal, Group         rune
	Currency, CurrencyCode string
	Weeks                  calendar.Weeks

	Months, ShortMonths           []string // January first, in the form that goes with a day
	MonthsAlone, ShortMonthsAlone []string
	Weekdays, ShortWeekdays       []string // Sunday first
	AmPm, Eras                    []string
}

var locales sync.Map

// Named finds a locale by Java's name for it, such as de_DE. As in Java, an unknown country
// falls back to its language, and an unknown language to English.
func Named(name string) *Locale {
	if l, ok := locales.Load(name); ok {
		return l.(*Locale)
	}
	l, _ := locales.LoadOrStore(name, load(name))
	return l.(*Locale)
}

// Default is the locale that LC_ALL or LANG names, or else en_US.
func Default() *Locale {
	name, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LANG")), ".")
	if !strings.Contains(name, "_") {
		name = "en_US"
	}
	return Named(name)
}

// Names lists the known locales.
func Names() []string {
	var names []string
	for line := range strings.Lines(localeTable) {
		if name, _, _ := strings.Cut(line, "|"); name[0] != '#' {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

// String is Java's name for the locale.
func (l *Locale) String() string { return strings.TrimSuffix(l.Language+"_"+l.Country, "_") }

func load(name string) *Locale {
	parts := append(strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' || r == '@' }), "", "")
	l := &Locale{Language: strings.ToLower(parts[0]), Country: strings.ToUpper(parts[1])}
	language := cmp.Or(map[string]string{"iw": "he", "in": "id", "nb": "no"}[l.Language], l.Language)
	cells := tableRow(language)
	if cells == nil {
		cells = tableRow("en")
	}
	for i, cell := range tableRow(language + "_" + l.Country) {
		cells[i] = cmp.Or(cell, cells[i])
	}
	list := func(cell string) []string { return strings.Split(cell, ",") }
	l.Decimal, _ = utf8.DecodeRuneInString(cells[0])
	l.Group, _ = utf8.DecodeRuneInString(cells[1])
	l.Currency, l.CurrencyCode = cells[2], cells[3]
	l.Weeks = calendar.Weeks{FirstDay: int(cells[4][0] - '0'), MinDays: int(cells[5][0] - '0')}
	l.Months, l.ShortMonths = list(cells[6]), list(cells[7])
	l.MonthsAlone, l.ShortMonthsAlone = list(cmp.Or(cells[8], cells[6])), list(cmp.Or(cells[9], cells[7]))
	l.Weekdays, l.ShortWeekdays, l.AmPm, l.Eras = list(cells[10]), list(cells[11]), list(cells[12]), list(cells[13])
	return l
}

func tableRow(name string) []string {
	_, rest, ok := strings.Cut(localeTable, "\n"+name+"|")
	if !ok {
		return nil
	}
	line, _, _ := strings.Cut(rest, "\n")
	return strings.Split(strings.TrimSuffix(line, "\r"), "|")
}
