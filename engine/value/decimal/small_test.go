package decimal

import (
	"math"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	"spoon/engine/value/numberformat"
)

func TestSmallNumbersGiveWhatApdDoes(t *testing.T) {
	number := rapid.Custom(func(t *rapid.T) *apd.Decimal {
		size := rapid.OneOf(rapid.Uint64(), rapid.Uint64Range(1<<62-2, 1<<62+2), rapid.Uint64Min(math.MaxUint64-9)).Draw(t, "size")
		d := &apd.Decimal{Exponent: rapid.Int32Range(-20, 2).Draw(t, "exponent"), Negative: size > 0 && rapid.Bool().Draw(t, "negative")}
		d.Coeff.SetUint64(size)
		return d
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := number.Draw(t, "a"), number.Draw(t, "b")
		for name, pair := range map[string]struct {
			ours   func(a, b *apd.Decimal) (*apd.Decimal, error)
			theirs func(d, a, b *apd.Decimal) (apd.Condition, error)
		}{"+": {Add, apd.BaseContext.Add}, "-": {Subtract, apd.BaseContext.Sub}, "*": {Multiply, apd.BaseContext.Mul}} {
			got, _ := pair.ours(a, b)
			want := new(apd.Decimal)
			_, err := pair.theirs(want, a, b)
			if want, _ = signed(want, err); got.String() != want.String() {
				t.Fatalf("%s %s %s is %s, want %s", a, name, b, got, want)
			}
		}
		if Compare(a, b) != a.Cmp(b) {
			t.Fatalf("%s and %s compare as %d", a, b, Compare(a, b))
		}
		got, _ := numberformat.Round(a, 2, numberformat.HalfEven)
		context, want := apd.BaseContext.WithPrecision(50), new(apd.Decimal)
		context.Rounding = apd.RoundHalfEven
		_, err := context.Quantize(want, a, -2)
		if want, _ = signed(want, err); got.String() != want.String() {
			t.Fatalf("%s is rounded to %s, want %s", a, got, want)
		}
	})
}
