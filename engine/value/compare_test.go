package value

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"
)

func TestCompare(t *testing.T) {
	for _, test := range []struct {
		x, y Value
		meta Meta
		want int
	}{
		{OfInt(1), bigOf("1.5"), Meta{}, -1},
		{OfInt(2), OfFloat(1.6), Meta{}, 1},
		{bigOf("1.0"), bigOf("1.00"), Meta{}, 0},
		{OfString("10"), OfInt(9), Meta{}, -1},
		{OfInt(10), OfString("9"), Meta{}, 1},
		{OfString(""), Null, Meta{}, 0},
		{OfInt(math.MinInt64), Null, Meta{}, 1},
		{OfInt(1), Null, Meta{Order: Order{Descending: true}}, -1},
		{OfString("😀"), OfString("\uFF5E"), Meta{}, -1},
		{OfString("É"), OfString("é"), Meta{Order: Order{IgnoreCase: true}}, 0},
		{OfString("é"), OfString("F"), Meta{Order: Order{Collated: true}}, -1},
		{OfString("a "), OfString(" a"), Meta{Trim: TrimBoth}, 0},
		{OfFloat(math.NaN()), OfFloat(math.Inf(1)), Meta{}, 1},
		{OfBytes([]byte{9}), OfBytes([]byte{1, 1}), Meta{}, -1},
		{OfInet("9.0.0.1"), OfInet("10.0.0.1"), Meta{}, -1},
	} {
		test.meta.Type = test.x.typ
		c, _ := envWith(nil).Comparer(test.meta, NewMeta("", cmp.Or(test.y.typ, test.x.typ)))
		if got, err := c.Compare(test.x, test.y); got != test.want || err != nil {
			t.Errorf("%s with %s: %d, %v, want %d", Display(test.x), Display(test.y), got, err, test.want)
		}
	}
}

func anyText() *rapid.Generator[string] {
	end := rapid.StringOfN(rapid.SampledFrom([]rune("\x00\x01 aAbéÉ\uD7FF\uE000\uFFFD😀")), 0, 4, -1)
	return rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "1234567"}).Draw(t, "start") + end.Draw(t, "end")
	})
}

func drawValue(t *rapid.T, of Type) Value {
	small := rapid.Int64Range(-200, 200)
	switch {
	case rapid.IntRange(0, 9).Draw(t, "null") == 0:
		return Null
	case of == String || of == Binary:
		return Value{typ: of, text: anyText().Draw(t, "text")}
	case of == Number:
		return OfFloat(rapid.Float64().Draw(t, "x"))
	case of == BigNumber:
		return OfBig(apd.New(small.Draw(t, "digits"), rapid.Int32Range(-2, 2).Draw(t, "exponent")))
	case of == Timestamp:
		return OfTimestamp(time.Unix(0, small.Draw(t, "time")*1e5))
	case of == Boolean:
		return OfBool(rapid.Bool().Draw(t, "flag"))
	case of == Inet:
		v, _ := numberToInet(OfInt(rapid.Int64Min(0).Draw(t, "address")))
		return v
	}
	return Value{typ: of, bits: rapid.Int64().Draw(t, "n")}
}

func TestKeysOrderLikeTheComparer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := envWith(nil)
		e.EmptyIsNotNull = rapid.Bool().Draw(t, "empty is not null")
		for _, of := range Types {
			m := Meta{Type: of, Order: rapid.Make[Order]().Draw(t, "order"), Trim: rapid.SampledFrom([]Trim{TrimNone, TrimLeft}).Draw(t, "trim")}
			x, y := drawValue(t, of), drawValue(t, of)
			keys := e.KeyEncoder(m)
			comparer, _ := e.Comparer(m, m)
			a, b := keys.AppendValue(nil, x), keys.Append(nil, Repeat(of, y, 1), 0)
			want, _ := comparer.Compare(x, y)
			at, _ := comparer.At(Repeat(of, x, 1), 0, Repeat(of, y, 1), 0)
			if bytes.Compare(a, b) != want || at != want || want != 0 && (bytes.HasPrefix(a, b) || bytes.HasPrefix(b, a)) {
				t.Fatalf("%s with %s: keys %x and %x, columns %d, want %d", Display(x), Display(y), a, b, at, want)
			}
		}
	})
}

func TestTextOrderIsUTF16(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := anyText().Draw(t, "a"), anyText().Draw(t, "b")
		if got, want := CompareText(a, b), slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b))); got != want {
			t.Fatalf("%d, want %d", got, want)
		}
	})
}
