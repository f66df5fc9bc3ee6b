package decimal

import (
	"testing"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value/numberformat"
)

func TestResultsHaveJavasDecimalPlaces(t *testing.T) {
	type operation = func(a, b *apd.Decimal) (*apd.Decimal, error)
	dividing := func(p Precision) operation {
		return func(a, b *apd.Decimal) (*apd.Decimal, error) { return Divide(a, b, p) }
	}
	for _, test := range []struct {
		op         operation
		a, b, want string
	}{
		{Add, "1.50", "-1.5", "0.00"},
		{Subtract, "1", "0.001", "0.999"},
		{Multiply, "-1.5", "0.0", "0.00"},
		{Remainder, "-7.5", "2", "-1.5"},
		{dividing(Precision{}), "10.00", "4", "2.50"},
		{dividing(Precision{}), "1", "1125899906842624", "8.8817841970012523233890533447265625E-16"},
		{dividing(Precision{}), "2", "3", "0.6666666666666666666666666666666667"},
		{dividing(Precision{2, numberformat.Up}), "-1", "3", "-0.34"},
		{dividing(Precision{2, numberformat.HalfEven}), "999", "1000", "1.0"},
		{dividing(Precision{}), "1", "0.0", "division by zero"},
		{Remainder, "1", "0", "division by zero"},
	} {
		a, _, _ := apd.NewFromString(test.a)
		b, _, _ := apd.NewFromString(test.b)
		if d, err := test.op(a, b); err != nil && err.Error() != test.want || err == nil && numberformat.BigString(d) != test.want {
			t.Errorf("%s and %s: %v, %v, want %s", test.a, test.b, d, err, test.want)
		}
	}
}
