package workbook

import (
	"testing"
	"time"
)

func TestSerials(t *testing.T) {
	for _, c := range []struct {
		epoch  Epoch
		serial float64
		want   string
	}{
		{Epoch1900, 0.5, "1899-12-31 12:00:00"}, {Epoch1900, 59, "1900-02-28 00:00:00"}, {Epoch1900, 61, "1900-03-01 00:00:00"},
		{Epoch1900, 44259.25, "2021-03-04 06:00:00"}, {Epoch1904, 42797.25, "2021-03-04 06:00:00"}, {Epoch1899, 1, "1899-12-31 00:00:00"},
	} {
		wall := c.epoch.Wall(c.serial)
		back, _ := c.epoch.Serial(wall)
		if got := time.UnixMilli(wall).UTC().Format(time.DateTime); got != c.want || back != c.serial {
			t.Errorf("%v gives %s, and then %v", c, got, back)
		}
	}
}

func TestShowsDate(t *testing.T) {
	for code, want := range map[string]bool{
		"yyyy-mm-dd": true, "[$-409]d\\-mmm;@": true, "[h]": true, "mm:ss.000": true, `"week" d`: true, "yyyy年m月": true,
		"General": false, `0.00 "days"`: false, "[Red]0.0": false, `#,##0 \m`: false, `"yes";;"no"`: false, "0.0E+00": false, "@": false, "Standard": false,
	} {
		if ShowsDate(FirstOwnFormat, code) != want {
			t.Errorf("%s: want %v", code, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	for reference, want := range map[string]Place{"A1": {}, "$aa$10": {"", 9, 26}, "'It''s!'!XFD2": {"It's!", 1, MaxColumns - 1}} {
		if got, err := ParsePlace(reference); got != want || err != nil {
			t.Errorf("%s gives %v, %v", reference, got, err)
		}
	}
	for _, reference := range []string{"", "A", "1", "A0", "XFE1", "A1:B2"} {
		if _, err := ParsePlace(reference); err == nil {
			t.Errorf("%q is taken for a cell", reference)
		}
	}
}

func TestPasswordHash(t *testing.T) {
	if got := PasswordHash("password"); got != 0x83AF {
		t.Errorf("got %X", got)
	}
}
