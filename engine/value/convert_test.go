package value

import (
	"cmp"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"
)

func envWith(variables map[string]string) *Env {
	usual := map[string]string{"user.timezone": "UTC", "user.language": "en", "user.country": "US"}
	return NewEnv(func(name string) string { return cmp.Or(variables[name], usual[name]) })
}

func bigOf(text string) Value {
	d, _, _ := apd.NewFromString(text)
	return OfBig(d)
}

func instant(text string) time.Time {
	t, _ := time.Parse(time.DateTime, text)
	return t
}

// shown is a value's text for comparing, or "error: " and the message.
func shown(v Value, err error) string {
	switch {
	case err != nil:
		return "error: " + err.Error()
	case v.typ.IsTime():
		return v.Time().Format("2006-01-02 15:04:05.999999999")
	case v.typ == String:
		return v.text
	}
	return Display(v)
}

func matches(got, want string) bool {
	part, isError := strings.CutPrefix(want, "error: ")
	return got == want || isError && strings.HasPrefix(got, "error: ") && strings.Contains(got, part)
}

func convert(e *Env, v Value, m Meta, to Type) (Value, error) {
	m.Type = v.typ
	c, err := e.Converter(m, NewMeta("", to))
	if err != nil {
		return Null, err
	}
	one, err := c.Convert(v)
	column, faults := c.ConvertColumn(Repeat(v.typ, v, 1))
	if (err != nil) != (faults != nil) || shown(one, nil) != shown(column.Value(0), nil) {
		panic("a column converts differently from its value")
	}
	return one, err
}

type conversion struct {
	from Value
	meta Meta
	to   Type
	want string
}

func checkConversions(t *testing.T, e *Env, tests []conversion) {
	t.Helper()
	for _, test := range tests {
		if got := shown(convert(e, test.from, test.meta, test.to)); !matches(got, test.want) {
			t.Errorf("%s with %q to %s: %s, want %s", Display(test.from), test.meta.Mask, test.to, got, test.want)
		}
	}
}

func TestConversionsThatFollowKettle(t *testing.T) {
	checkConversions(t, envWith(nil), []conversion{
		{OfString("12.9"), Meta{}, Integer, "12"},
		{OfString("1,234"), Meta{}, Integer, "1234"},
		{OfString("1,234"), Meta{Mask: "#"}, Integer, `error: "," is not expected at character 2`},
		{OfString(" 5 "), Meta{Trim: TrimBoth}, Integer, "5"},
		{OfString("12 kg"), Meta{LenientNumber: true}, Number, "12.0"},
		{OfString("-9223372036854775808"), Meta{}, Integer, "-9223372036854775808"},
		{OfString("+1.50e1"), Meta{}, BigNumber, "15.0"},
		{OfString("maybe"), Meta{}, Boolean, "false"},
		{OfString(""), Meta{}, Date, "null"},
		{OfString("2021-03-07 04:05:06.5"), Meta{Mask: "dd/MM/yyyy"}, Timestamp, "2021-03-07 04:05:06.5"},
		{OfString("2001:db8::1"), Meta{}, Inet, "2001:db8:0:0:0:0:0:1"},
		{OfString("example.org"), Meta{}, Inet, "error: in numbers"},
		{OfInet("10.0.0.1"), Meta{}, Integer, "167772161"},
		{OfInt(167772161), Meta{}, Inet, "10.0.0.1"},
		{OfFloat(-2.5), Meta{}, Integer, "-2"},
		{OfFloat(0.49999999999999994), Meta{}, Integer, "0"},
		{OfFloat(100), Meta{}, BigNumber, "100.0"},
		{bigOf("-2.9"), Meta{}, Integer, "-2"},
		{OfFloat(1.9), Meta{}, Date, "1970-01-01 00:00:00.001"},
		{OfBool(true), Meta{}, Number, "1.0"},
		{OfBool(true), Meta{}, String, "Y"},
		{OfBool(false), Meta{Length: 3}, String, "false"},
		{OfBool(true), Meta{}, Date, "error: no such conversion"},
		{OfInt(42), Meta{Length: 5}, String, " 00042"},
		{OfFloat(-1.5), Meta{Length: 5, Precision: 2}, String, "-001.50"},
		{OfFloat(1.5), Meta{Length: 2, Precision: -1}, String, " 01.50"},
		{OfFloat(1.0 / 3), Meta{}, String, "0.3333333333"},
		{OfString("abc"), Meta{Length: 5, Padded: true}, String, "abc  "},
		{OfMillis(0), Meta{}, String, "1970/01/01 00:00:00.000"},
		{OfString("é"), Meta{}, Binary, `"é"`},
	})
}

func TestConversionsThatKettleGetsWrong(t *testing.T) {
	const sql, slashed = "yyyy-MM-dd HH:mm:ss.SSS", "dd/MM/yyyy HH:mm:ss"
	stamp := func(fraction string) Value { return OfTimestamp(instant("2021-03-07 04:05:06." + fraction)) }
	checkConversions(t, envWith(nil), []conversion{
		{OfString("9223372036854775808"), Meta{Mask: "#"}, Integer, "error: out of range"},
		{OfString("99999999999999999999999"), Meta{Mask: "#"}, Integer, "error: out of range"},
		{OfFloat(1e30), Meta{}, Integer, "error: out of range"},
		{OfFloat(math.NaN()), Meta{}, Integer, "error: not a finite number"},
		{bigOf("18446744073709551617"), Meta{}, Integer, "error: out of range"},
		{OfString("1,5"), Meta{}, Number, "error: grouping symbol"},
		{OfString("1.5"), Meta{Decimal: ",", Group: "."}, BigNumber, "error: grouping symbol"},
		{OfFloat(0.5), Meta{}, Boolean, "true"},
		{OfFloat(-0.9), Meta{}, Boolean, "true"},
		{OfFloat(1234.5), Meta{Mask: "¤#,##0.00", Decimal: ",", Group: ".", Currency: "€"}, String, "€1.234,50"},
		{OfFloat(-3), Meta{Mask: "#,##0.00;(#)"}, String, "(3.00)"},
		{OfFloat(12345), Meta{Mask: "0.###E0"}, String, "1.234E4"},
		{OfFloat(1e-12), Meta{}, String, "0.000000000001"},
		{bigOf("1E-21"), TypeDefaults("", BigNumber), String, "0.000000000000000000001"},

		{OfString("2021-03-07 04:05:06.5"), Meta{Mask: sql}, Date, "2021-03-07 04:05:06.5"},
		{OfString("2021-03-07 04:05:06.123456"), Meta{Mask: sql, LenientDate: true}, Date, "2021-03-07 04:05:06.123"},
		{OfString("07-03-21"), Meta{Mask: "yyyy-MM-dd", LenientDate: true}, Date, "error: the year 7"},
		{OfString("07/03/2021"), Meta{Mask: "dd/MM/YYYY"}, Date, "2021-03-07 00:00:00"},
		{OfString("2021"), Meta{Mask: "yyyy", Zone: "Europe/Berln"}, Date, `error: no time zone "Europe/Berln"`},
		{OfInt(253402214400000), Meta{Mask: "yyyy-MM-dd"}, String, "253402214400000"},

		{OfString("30/02/2021 04:05:06"), Meta{Mask: slashed}, Timestamp, "error: the day"},
		{OfString("07.03.2021"), Meta{Mask: slashed}, Timestamp, "error: is expected"},
		{OfString("2021-07-03 00:00:00"), Meta{Mask: "yyyy-dd-MM HH:mm:ss"}, Timestamp, "2021-03-07 00:00:00"},
		{OfString("2021-03-07 09:00:00"), Meta{Zone: "Asia/Tokyo"}, Timestamp, "2021-03-07 00:00:00"},
		{OfString("2021-02-30 04:05:06.000000000"), Meta{Mask: sql + "SSSSSS"}, Timestamp, "error: the day"},
		{OfString("2021-02-03 25:61:00"), Meta{Mask: "yyyy-MM-dd HH:mm:ss"}, Timestamp, "error: the minute"},
		{stamp("000001"), Meta{Mask: "ss.SSSSSS"}, String, "06.000001"},
		{stamp("123456789"), Meta{Mask: "ss.S"}, String, "06.1"},
		{OfInt(1615089906123), Meta{}, Timestamp, "2021-03-07 04:05:06.123"},
		{stamp("123456789"), Meta{}, Integer, "1615089906123"},
		{stamp("123456789"), Meta{}, Date, "2021-03-07 04:05:06.123"},
	})
}

func TestVariablesChangeTheDefaults(t *testing.T) {
	checkConversions(t, envWith(map[string]string{
		"user.language": "de", "user.country": "DE", "user.timezone": "Europe/Berlin",
		"KETTLE_DEFAULT_DATE_FORMAT": "d. MMMM yyyy HH:mm", "KETTLE_DEFAULT_NUMBER_FORMAT": "#,##0.00",
		"KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION": "Y", "KETTLE_TIMESTAMP_NUMBER_CONVERSION_MODE": "NANOSECONDS",
	}), []conversion{
		{OfMillis(0), Meta{}, String, "1. Januar 1970 01:00"},
		{OfFloat(1234.5), TypeDefaults("", Number), String, "1.234,50"},
		{OfString("1,5 kg"), Meta{}, Number, "1.5"},
		{OfInt(-1), Meta{}, Timestamp, "1969-12-31 23:59:59.999999999"},
		{OfTimestamp(time.Unix(0, -1)), Meta{}, Integer, "-1"},
	})
	checkConversions(t, envWith(map[string]string{"user.timezone": "Mars"}), []conversion{{OfMillis(0), Meta{}, String, "error: user.timezone"}})
}

func TestReadersRefuseWhatTheyCannotHold(t *testing.T) {
	for _, test := range []struct {
		text     string
		meta     Meta
		asKettle string
	}{
		{"1.9", Meta{Type: Integer, Mask: "#"}, "1"},
		{"99999999999999999999", Meta{Type: Integer}, "9223372036854775807"},
		{"1,5", Meta{Type: Number}, "15.0"},
		{"1E999", Meta{Type: Number}, "Infinity"},
		{"T", Meta{Type: Boolean}, "false"},
		{"07-03-21", Meta{Type: Date, Mask: "yyyy-MM-dd"}, "0007-03-19 00:00:00"},
	} {
		strict, _ := envWith(nil).Parser(test.meta)
		message := shown(strict.Parse(test.text))
		for _, part := range []string{test.text, test.meta.Type.String(), test.meta.Mask, "SPOON_READ_LIKE_KETTLE"} {
			if !matches(message, "error: "+part) {
				t.Errorf("%s does not name %s", message, part)
			}
		}
		e := envWith(map[string]string{"SPOON_READ_LIKE_KETTLE": "Y"})
		tolerant, _ := e.Parser(test.meta)
		if got := shown(tolerant.Parse(test.text)); got != test.asKettle || e.Tolerated() != 1 {
			t.Errorf("%s like Kettle: %s, counted %d times; want %s once", test.text, got, e.Tolerated(), test.asKettle)
		}
	}
}

func TestAColumnParsesLikeItsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := NewMeta("f", rapid.SampledFrom(Types).Draw(t, "type"))
		m.Trim = rapid.SampledFrom([]Trim{TrimNone, TrimBoth}).Draw(t, "trim")
		if m.Type.IsTime() {
			m.Mask = "MMdd"
		}
		p, _ := envWith(nil).Parser(m)
		texts := rapid.SliceOf(rapid.StringMatching(` ?-?[01]{0,4}[.,]?[0-9]{0,3}`)).Draw(t, "texts")
		column, faults := p.ParseColumn(append([]string{}, texts...))
		for i, text := range texts {
			var err error
			if len(faults) > 0 && faults[0].Row == i {
				err, faults = faults[0].Err, faults[1:]
			}
			if got, want := shown(column.Value(i), err), shown(p.Parse(text)); got != want {
				t.Fatalf("%q: %s, want %s", text, got, want)
			}
		}
	})
}
