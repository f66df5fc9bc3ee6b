package value

import (
	"math"
	"math/big"
	"net/netip"
	"unicode/utf16"

	"github.com/cockroachdb/apd/v3"
)

var nullHashes = [...]int32{
	Boolean: 1, Date: 2, Number: 4, String: 8, Integer: 16, BigNumber: 32,
	Binary: 64, Timestamp: 128, Inet: 256,
}

// JavaHash is the hash that Kettle gives a value of the type, which partitions and hash columns depend on.
func JavaHash(t Type, v Value) int32 {
	fold := func(bits uint64) int32 { return int32(bits ^ bits>>32) }
	var hash int32
	switch v.Type() {
	case None:
		hash = nullHashes[t]
	case Boolean:
		if hash = 1237; v.Bool() {
			hash = 1231
		}
	case Number:
		hash = fold(math.Float64bits(v.Float()))
	case Integer, Date, Timestamp:
		hash = fold(uint64(v.Int()))
	case BigNumber:
		hash = decimalHash(v.Big())
	case Binary:
		hash = 1
		for _, b := range []byte(v.Text()) {
			hash = 31*hash + int32(int8(b))
		}
	case Inet:
		address, _ := netip.ParseAddr(v.Text())
		for _, b := range address.AsSlice() {
			hash = hash<<8 | int32(b)
		}
	default:
		var units [2]uint16
		for _, r := range v.Text() {
			for _, unit := range utf16.AppendRune(units[:0], r) {
				hash = 31*hash + int32(unit)
			}
		}
	}
	return hash
}

func decimalHash(d *apd.Decimal) int32 {
	var hash int32
	digits := d.Coeff.MathBigInt()
	for word := (digits.BitLen()+31)/32 - 1; word >= 0; word-- {
		part := new(big.Int).Rsh(digits, uint(32*word))
		hash = 31*hash + int32(part.And(part, big.NewInt(math.MaxUint32)).Uint64())
	}
	if d.Negative {
		hash = -hash
	}
	return 31*hash - d.Exponent
}
