package workbook

import (
	"math"
	"strings"
	"time"
)

// Epoch is how a workbook counts days.
type Epoch uint8

const (
	Epoch1900 Epoch = iota // day 1 is 1 January 1900, and that year has a 29 February
	Epoch1904              // day 0 is 1 January 1904
	Epoch1899              // day 0 is 30 December 1899
)

const (
	dayMillis     = 24 * 60 * 60 * 1000
	serialOf1970  = 25569
	serialOf1904  = 1462
	serialOfMarch = 61      // 1 March 1900, from which on Epoch1900 and Epoch1899 agree
	lastSerial    = 2958465 // 31 December 9999
)

// Wall is what the clock shows at a serial, in milliseconds since 1970 as if it were UTC.
func (e Epoch) Wall(serial float64) int64 {
	days := math.Floor(serial)
	clock := int64((serial-days)*dayMillis + 0.5)
	if e == Epoch1904 {
		days += serialOf1904
	} else if e == Epoch1900 && days < serialOfMarch {
		days++
	}
	return (int64(days)-serialOf1970)*dayMillis + clock
}

// Serial is the inverse of Wall. It reports whether Excel can show the date.
func (e Epoch) Serial(wall int64) (float64, bool) {
	serial := float64(wall+serialOf1970*dayMillis) / dayMillis
	if e == Epoch1904 {
		serial -= serialOf1904
	} else if e == Epoch1900 && serial < serialOfMarch {
		serial--
	}
	return serial, serial >= 0 && serial < lastSerial+1
}

// FirstOwnFormat is the lowest id of a number format that is not built into Excel.
const FirstOwnFormat = 164

// ShowsDate reports whether a number format shows a date or a time. The code is blank for a format that is built in.
func ShowsDate(id int, code string) bool {
	if code == "" {
		return id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58
	}
	if code = strings.ToLower(code); code == "standard" { // General, in files from some countries
		return false
	}
	dated := false
	for i := 0; i < len(code) && code[i] != ';'; i++ {
		switch code[i] {
		case '\\', '_', '*':
			i++
		case '"':
			literal, _, _ := strings.Cut(code[i+1:], `"`)
			i += len(literal) + 1
		case '[':
			inside, _, _ := strings.Cut(code[i+1:], "]")
			dated = dated || inside != "" && strings.Trim(inside, "hms") == ""
			i += len(inside) + 1
		case 'y', 'm', 'd', 'h', 's':
			dated = true
		case '#', '?', '@':
			return false
		case '0':
			if !dated { // after the seconds, zeros are their fraction
				return false
			}
		}
	}
	return dated
}

// ISODate is the cell for a date or time in ISO 8601. Cells know no zones, so one is passed over.
func (e Epoch) ISODate(text string) (Cell, bool) {
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly, time.RFC3339, time.TimeOnly} {
		t, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		_, offset := t.Zone()
		serial, _ := e.Serial(t.UnixMilli() + int64(offset)*1000)
		if layout == time.TimeOnly {
			serial = t.Sub(t.Truncate(24*time.Hour)).Hours() / 24
		}
		return Cell{Kind: Date, Number: serial}, true
	}
	return Cell{}, false
}
