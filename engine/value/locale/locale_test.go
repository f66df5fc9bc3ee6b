package locale

import (
	"testing"
	"time"
)

func TestEveryLocaleIsComplete(t *testing.T) {
	for _, name := range Names() {
		l := Named(name)
		months := len(l.Months) + len(l.ShortMonths) + len(l.MonthsAlone) + len(l.ShortMonthsAlone)
		if months != 4*12 || len(l.Weekdays)+len(l.ShortWeekdays) != 2*7 || len(l.AmPm) != 2 || len(l.Eras) != 2 || l.Decimal == l.Group {
			t.Errorf("%s: %+v", name, l)
		}
	}
}

func TestNamesFallBack(t *testing.T) {
	for name, want := range map[string]string{"de_DE": "März €", "de_XX": "März ¤", "pt-BR": "Março R$", "xx": "March ¤", "": "March ¤"} {
		if l := Named(name); l.Months[2]+" "+l.Currency != want {
			t.Errorf("%q: %s %s, want %s", name, l.Months[2], l.Currency, want)
		}
	}
}

func TestDefaultComesFromTheEnvironment(t *testing.T) {
	for text, want := range map[string]string{"fr_FR.UTF-8": "fr_FR", "de_DE@euro": "de_DE", "C.UTF-8": "en_US"} {
		if t.Setenv("LC_ALL", text); Default().String() != want {
			t.Errorf("%s gives %s, want %s", text, Default(), want)
		}
	}
}

func TestZones(t *testing.T) {
	july := time.Date(2020, 7, 1, 0, 0, 0, 0, time.UTC)
	for id, want := range map[string]string{"GMT+5:45": "+0545", "GMT-3": "-0300", "GMT+0130": "+0130", "EST": "-0500", "PST": "-0700", "Etc/GMT+5": "-0500"} {
		if zone, err := Zone(id); err != nil || july.In(zone).Format("-0700") != want {
			t.Errorf("%s: %v, %v, want %s", id, zone, err, want)
		}
	}
	for _, id := range []string{"Europe/Berln", "GMT+25", "GMT+x", "../etc"} {
		if _, err := Zone(id); err == nil {
			t.Errorf("%s is taken for a zone", id)
		}
	}
	for _, id := range ZoneIDs() {
		if _, err := Zone(id); err != nil {
			t.Error(err)
		}
	}
}
