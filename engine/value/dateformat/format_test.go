package dateformat

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"spoon/engine/value/locale"
)

func compile(t rapid.TB, mask, zone string, options Options) *Format {
	var err error
	if options.Zone, err = locale.Zone(zone); err != nil {
		t.Fatal(err)
	}
	if options.Locale == nil {
		options.Locale = locale.Named("en_US")
	}
	f, err := Compile(mask, options)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestFormat(t *testing.T) {
	ms := time.Date(2021, 1, 3, 5, 4, 6, 7e6, time.UTC).UnixMilli()
	for _, test := range []struct{ mask, zone, locale, want string }{
		{"G y yy yyyyy M MMM MMMM d DDD F E EEEE u", "UTC", "en_US", "AD 2021 21 02021 1 Jan January 3 003 1 Sun Sunday 7"},
		{"a H k K h m s S SSSS", "America/New_York", "en_US", "AM 0 24 0 12 4 6 7 0007"},
		{"YYYY-ww W", "UTC", "en_US", "2021-02 2"},
		{"YYYY-ww W", "UTC", "de_DE", "2020-53 0"},
		{"z, zzzz, Z X XX XXX", "America/Sao_Paulo", "en_US", "BRT, Brasilia Time, -0300 -03 -0300 -03:00"},
		{"z XXX", "GMT+05:45", "en_US", "GMT+05:45 +05:45"},
		{"d MMMM", "UTC", "ru_RU", "3 января"},
		{"MMMM", "UTC", "ru_RU", "Январь"},
		{"h 'o''clock' yyyy年X", "UTC", "en_US", "5 o'clock 2021年Z"},
	} {
		if got := compile(t, test.mask, test.zone, Options{Locale: locale.Named(test.locale)}).Format(ms); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestParse(t *testing.T) {
	lenient := Options{Lenient: true}
	for _, test := range []struct {
		mask, text string
		options    Options
		want       string // the instant, or part of the error
	}{
		{"yyyy-MM-dd", "2021-7-3 and more", Options{}, "2021-07-03T04:00:00Z"},
		{"yyMMdd", "991231", Options{}, "1999-12-31T05:00:00Z"},
		{"EEE, d MMM yyyy hh:mm a z", "sunday, 7 MAR 2021 12:05 am PST", Options{}, "2021-03-07T08:05:00Z"},
		{"yyyy-MM-dd HH z", "2021-01-07 10 CEST", Options{}, "2021-01-07T08:00:00Z"},
		{"yyyy-MM-dd'T'HHXXX", "2021-03-07T10+05:30", Options{}, "2021-03-07T04:30:00Z"},
		{"yyyy-DDD Z", "2020-366 GMT-1:00", Options{}, "2020-12-31T01:00:00Z"},
		{"YYYY-ww-u Z", "2021-01-1 +0000", Options{}, "2020-12-28T00:00:00Z"},
		{"yyyy-MM-dd Z", "1500-02-29 +0000", Options{}, "1500-03-10T00:00:00Z"},
		{"yyyy-MM-dd", "2021-02-30", lenient, "2021-03-02T05:00:00Z"},
		{"yyyy-MM-dd", "2021-02-30", Options{}, "the day is out of range"},
		{"yyyy-MM-dd HH", "2018-03-11 02", lenient, "2018-03-11T07:00:00Z"},
		{"yyyy-MM-dd HH", "2018-03-11 02", Options{}, "the clocks skipped that time"},
		{"EEE yyyy-MM-dd", "Mon 2021-03-07", Options{}, "the weekday"},
		{"hh:mm", "13:00", Options{}, "H is one from 0 to 23"},
		{"yyyy-MM-dd", "2021/03/07", Options{}, `"-" is expected at character 5`},
		{"yyyy-MM-dd HH", "2021-03-07", Options{}, "it ends before"},
		{"ss.SSSSSS", "00.000123", Options{}, "1970-01-01T05:00:00.123Z"},
		{"ss.SSSSSS", "00.000123", Options{Nanos: true}, "1970-01-01T05:00:00.000123Z"},
		{"ss.SSS", "00.5", Options{LikeJava: true}, "1970-01-01T05:00:00.005Z"},
	} {
		parsed, err := compile(t, test.mask, "America/New_York", test.options).Parse(test.text)
		got := time.UnixMilli(parsed.Millis).Add(time.Duration(parsed.Nanos)).UTC().Format(time.RFC3339Nano)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%q as %s: %s, want %s", test.text, test.mask, got, test.want)
		}
	}
}

func TestTwoDigitYearsReachTwentyYearsAhead(t *testing.T) {
	f := compile(t, "yy-MM", "UTC", Options{})
	now := time.Now().UTC()
	for months, years := range map[int]int{-2: 20, 2: -80} {
		want := time.Date(now.Year()+years, now.Month()+time.Month(months), 1, 0, 0, 0, 0, time.UTC)
		if parsed, err := f.Parse(want.Format("06-01")); err != nil || parsed.Millis != want.UnixMilli() {
			t.Errorf("%v, %v, want %v", time.UnixMilli(parsed.Millis), err, want)
		}
	}
}

func checkAgainstGeneral(t rapid.TB, f *Format, ms int64, nanos int32, text string) {
	general := *f
	general.direct = nil
	written := string(f.Append(nil, ms, nanos))
	if want := string(general.Append(nil, ms, nanos)); written != want {
		t.Fatalf("wrote %q, want %q", written, want)
	}
	for _, text := range []string{written, written + text, text + written[min(len(text), len(written)):]} {
		got, err := f.Parse(text)
		if want, wantErr := general.Parse(text); (err == nil) != (wantErr == nil) || err == nil && got != want {
			t.Fatalf("%q: %v, %v, want %v, %v", text, got, err, want, wantErr)
		}
	}
}

func TestDirectPathsAgreeWithTheGeneralOnes(t *testing.T) {
	masks := []string{"yyyy-MM-dd", "yyyyMMdd", "dd/MM/yyyy HH:mm", "yyyy/MM/dd HH:mm:ss.SSS", "HH:mm:ss", "MMdd", "yyyyMMddHHmmssSSS", "ss.SSSSSS", "ss.S"}
	rapid.Check(t, func(t *rapid.T) {
		options := Options{Lenient: rapid.Bool().Draw(t, "lenient"), Nanos: rapid.Bool().Draw(t, "nanos")}
		f := compile(t, rapid.SampledFrom(masks).Draw(t, "mask"), rapid.SampledFrom([]string{"UTC", "America/Sao_Paulo"}).Draw(t, "zone"), options)
		ms := rapid.Int64Range(-2e13, 3e14).Draw(t, "ms")
		checkAgainstGeneral(t, f, ms, rapid.Int32Range(0, 999999).Draw(t, "rest"), rapid.StringMatching(`[0-3 /-]{0,9}`).Draw(t, "text"))
	})
}

func FuzzMask(f *testing.F) {
	f.Add("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "2021-02-29", int64(1e12), true)
	f.Add("G YYYY ww W F E a k K z", "AD 99999999999", int64(-1e15), false)
	f.Add("ddMMyyyy ss,SSSS", "2902", int64(0), true)
	f.Fuzz(func(t *testing.T, mask, text string, ms int64, flag bool) {
		if format, err := Compile(mask, Options{Zone: time.UTC, Lenient: flag, Nanos: ms%2 == 0}); err == nil {
			checkAgainstGeneral(t, format, ms, 0, text)
		}
	})
}
