package decimal

import (
	"math/bits"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value/numberformat"
)

// Nearly all BigNumbers are amounts that fit in a machine word, and are worked on there.

const smallPlaces = 18

func isSmall(d *apd.Decimal) bool {
	return d.Coeff.IsUint64() && d.Exponent <= 0 && d.Exponent >= -smallPlaces && d.Form == apd.Finite
}

// aligned gives a and b as whole numbers of the finer one's last place, where their sum and difference are sure to fit.
func aligned(a, b *apd.Decimal) (x, y int64, exponent int32, ok bool) {
	if !isSmall(a) || !isSmall(b) {
		return 0, 0, 0, false
	}
	exponent = min(a.Exponent, b.Exponent)
	x, fitsA := scaled(a, exponent)
	y, fitsB := scaled(b, exponent)
	return x, y, exponent, fitsA && fitsB
}

func scaled(d *apd.Decimal, exponent int32) (n int64, fits bool) {
	high, low := bits.Mul64(d.Coeff.Uint64(), numberformat.Tens(int(d.Exponent-exponent)))
	if n = int64(low); d.Negative {
		n = -n
	}
	return n, high|low>>62 == 0
}

func setSmall(d *apd.Decimal, n int64, exponent int32) *apd.Decimal {
	d.Coeff.SetUint64(uint64(max(n, -n)))
	d.Exponent, d.Negative = exponent, n < 0
	return d
}
