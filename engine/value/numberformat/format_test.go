package numberformat

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"
)

var english = Symbols{'.', ',', "$", "USD"}

func compile(t rapid.TB, mask string) *Format {
	f, err := Compile(mask, english)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestFormat(t *testing.T) {
	for _, test := range []struct {
		mask string
		x    float64
		want string
	}{
		{"#", 0, "0"}, {"#", 2.5, "2"}, {"#", 3.5, "4"}, {"#", -0.4, "-0"}, {"#.#", 0.25, "0.2"}, {"#.00", 0.5, ".50"},
		{"0.00", 1.005, "1.00"}, {"0.00", 0.135, "0.14"}, {"0.00", 999.999, "1000.00"}, {"0.0", 0.05, "0.1"},
		{"000", 7, "007"}, {"0.", 7, "7."}, {"#,##0.###", 1234567.8915, "1,234,567.891"}, {"#,####", 123456789, "1,2345,6789"},
		{"0.0%", 0.1234, "12.3%"}, {"0‰", 0.5, "500‰"}, {"¤0;(¤0)", -5, "($5)"}, {"¤¤ 0", 5, "USD 5"}, {"'#'0 'o''clock'", -5, "-#5 o'clock"},
		{"#,##0.00;(#)", -3, "(3.00)"}, {"0.###E0", 12345, "1.234E4"}, {"00.0E00", 0.00123, "12.3E-04"}, {"##0.#E0", 12345, "12.34E3"},
		{"#", 1234567890123456789, "1234567890123456770"}, {"#", 1e23, "100000000000000000000000"},
		{"0", math.Inf(-1), "-∞"}, {"0", math.NaN(), "\uFFFD"},
	} {
		if got := string(compile(t, test.mask).AppendFloat(nil, test.x)); got != test.want {
			t.Errorf("%v as %s: %s, want %s", test.x, test.mask, got, test.want)
		}
	}
}

func TestFaultyMasks(t *testing.T) {
	for _, mask := range []string{"#.##0,00", "0.0.0", "0#", "#,", "'0", "0E", "0%%", ";0", "0;0;0"} {
		if _, err := Compile(mask, english); err == nil {
			t.Errorf("%s compiles", mask)
		}
	}
}

func TestParse(t *testing.T) {
	for _, test := range []struct{ mask, text, want, rest string }{
		{"#", "1.50", "1.50", ""}, {"#", "-.5x", "-0.5", "x"}, {"#", "1,234", "1", ",234"}, {"#,##0", "1,234,", "1234", ","},
		{"#", "1.5E-3", "0.0015", ""}, {"#", "1e3", "1", "e3"}, {"0%", "12.50%", "0.125", ""}, {"0;(0)", "(5)", "-5", ""}, {"#", "١٢", "12", ""},
		{"#", "+5", "", ""}, {"#", ".", "", ""}, {"0 kg", "5", "", ""}, {" 0;-0", "5", "", ""},
	} {
		got, rest := "", ""
		if n, ok := compile(t, test.mask).Parse(test.text); ok {
			d, _ := n.Big()
			got, rest = d.Text('f'), test.text[n.End:]
		}
		if got != test.want || rest != test.rest {
			t.Errorf("%+v: got %q and %q", test, got, rest)
		}
	}
}

func TestJavaSpellings(t *testing.T) {
	for x, want := range map[float64]string{0: "0.0", 100: "100.0", 0.001: "0.001", 1e-4: "1.0E-4", 1e7: "1.0E7", -1234567.125: "-1234567.125"} {
		big, _, _ := apd.NewFromString(want)
		if got := DoubleString(x); got != want || BigOfFloat(x).CmpTotal(big) != 0 {
			t.Errorf("%s and %s, want %s", got, BigOfFloat(x), want)
		}
	}
}

func TestRoundingModes(t *testing.T) {
	for text, wants := range map[string][7]int64{
		"2.5": {3, 2, 3, 2, 3, 2, 2}, "-1.5": {-2, -1, -1, -2, -2, -1, -2}, "0.01": {1, 0, 1, 0, 0, 0, 0}, "9.6": {10, 9, 10, 9, 10, 10, 10},
	} {
		d, _, _ := apd.NewFromString(text)
		for mode, want := range wants {
			f := compile(t, "0")
			f.Rounding = Rounding(mode)
			rounded, exact := Round(d, 0, f.Rounding)
			if want := strconv.FormatInt(want, 10); exact || rounded.String() != want || string(f.AppendBig(nil, d)) != want {
				t.Errorf("%s in mode %d: %s and %s, want %s", text, mode, rounded, f.AppendBig(nil, d), want)
			}
		}
	}
}

func TestDirectPathsAgreeWithTheGeneralOnes(t *testing.T) {
	masks := []string{"#", "0", "0.00", "#.#", "#.00", "0.#####", "####0.0#########", " 0000000.000;-0000000.000", "0.0%", "#,##0.00", "0.0###################", "0000000", "000.0000", ".0000000"}
	rapid.Check(t, func(t *rapid.T) {
		f := compile(t, rapid.SampledFrom(masks).Draw(t, "mask"))
		f.Rounding = Rounding(rapid.IntRange(0, 6).Draw(t, "mode"))
		n, places := rapid.Int64().Draw(t, "n"), rapid.IntRange(0, 20).Draw(t, "places")
		n >>= rapid.IntRange(0, 62).Draw(t, "shift")
		general := func(places int) string {
			text := strconv.AppendUint(nil, uint64(max(n, -n)), 10)
			return string(f.appendDigits(nil, wholeDigits(text, f.Shift-places, n < 0)))
		}
		big := apd.New(n, int32(-places))
		if got := string(f.AppendInt(nil, n)); got != general(0) {
			t.Fatalf("Integer %s, want %s", got, general(0))
		}
		if f.IsBare() && uint64(n) < BareLimit && string(AppendBare(nil, uint64(n))) != general(0) {
			t.Fatalf("bare %s, want %s", AppendBare(nil, uint64(n)), general(0))
		}
		if got := string(f.AppendBig(nil, big)); got != general(places) {
			t.Fatalf("BigNumber %s, want %s", got, general(places))
		}
		for _, x := range []float64{float64(n) / math.Pow10(places), rapid.Float64().Draw(t, "x")} {
			if got, want := f.AppendFloat(nil, x), f.appendAnyFloat(nil, x*math.Pow10(f.Shift)); string(got) != string(want) {
				t.Fatalf("Number %s, want %s", got, want)
			}
		}
		checkPlainParsing(t, compile(t, General), big.Text('f'))
	})
}

func TestPlainReaderAgreesWithParse(t *testing.T) {
	masks := []string{"#", General, "#,####", "$#,##0.00", "#,##0.00;(#)", "0.0 kg", "0;0-", "#'E'", "-0;+0", " 000;-000"}
	rapid.Check(t, func(t *rapid.T) {
		symbols := rapid.SampledFrom([]Symbols{english, {Decimal: ',', Group: '.'}, {Decimal: ',', Group: ','}, {Decimal: ',', Group: '\u00a0'}}).Draw(t, "symbols")
		f, err := Compile(rapid.SampledFrom(masks).Draw(t, "mask"), symbols)
		if err != nil {
			t.Fatal(err)
		}
		checkPlainParsing(t, f, rapid.StringMatching(`[-$( +]{0,2}[0-9]{0,4}([,.][0-9]{2,4}){0,4}[.,]?[0-9]{0,17}( kg|\)|-|E)?`).Draw(t, "text"))
		checkPlainParsing(t, f, string(f.AppendFloat(nil, rapid.Float64Range(-1e12, 1e12).Draw(t, "x"))))
	})
}

func TestLongDigitsGiveTheNearestFloat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		n := Plain{Size: random.Uint64N(1e19) >> random.IntN(12), Places: random.IntN(20)}
		if random.IntN(4) == 0 { // halfway between two floats, or next to that
			n = Plain{Size: 1<<53 + 1 + 2*random.Uint64N(1<<40), Places: random.IntN(4)}
			n.Size = n.Size*tens[n.Places] + random.Uint64N(3) - 1
		}
		if want, _ := strconv.ParseFloat(n.Big(new(apd.Decimal)).Text('f'), 64); n.Float() != want {
			t.Fatalf("%+v: %v, want %v", n, n.Float(), want)
		}
	}
}

func checkPlainParsing(t rapid.TB, f *Format, text string) {
	if f.PlainReader() == nil {
		return
	}
	plain, ok := f.PlainReader().Read(text)
	if !ok {
		return
	}
	n, found := f.Parse(text)
	big, _ := n.Big()
	if !found || n.End < len(text) || n.OddGroup || plain.Big(new(apd.Decimal)).String() != big.String() ||
		math.Float64bits(plain.Float()) != math.Float64bits(n.Float()) {
		t.Fatalf("%q: %+v, want %+v", text, plain, n)
	}
	want, _, _ := n.Int()
	if got, ok := plain.Int(); ok && got != want {
		t.Fatalf("%q: Integer %d, want %d", text, got, want)
	}
}

func FuzzMask(f *testing.F) {
	f.Add("#,##0.00;(#)", "(1,234.5)", -1.5)
	f.Add("'a''b'¤¤0.0#E00%", "a'bUSD1E999999999999%", 1e300)
	f.Add("#", "-0.5", 5e-324)
	f.Fuzz(func(t *testing.T, mask, text string, x float64) {
		format, err := Compile(mask, english)
		if err != nil {
			return
		}
		for _, text := range []string{text, string(format.AppendFloat(nil, x)), string(format.AppendInt(nil, int64(x)))} {
			if n, ok := format.Parse(text); ok && n.End > len(text) {
				t.Fatalf("read %d bytes of %q", n.End, text)
			} else if d, ok := n.Big(); ok {
				format.AppendBig(nil, d)
			}
			checkPlainParsing(t, format, text)
		}
	})
}
