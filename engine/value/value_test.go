package value

import (
	"runtime"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"
)

func TestABigNumberOutlivesCollections(t *testing.T) {
	digits := strings.Repeat("123456789", 20)
	var kept []Value
	for range 1000 {
		d, _, _ := apd.NewFromString(digits)
		kept = append(kept, OfBig(d), OfBig(d).Detach(), Repeat(BigNumber, OfBig(d), 1).Detach().Value(0))
	}
	for range 3 {
		runtime.GC()
		for range 3000 {
			_, _, _ = apd.NewFromString(strings.Repeat("9", len(digits)))
		}
	}
	for _, v := range kept {
		if v.Big().String() != digits || v.Text() != "" || OfString(digits).Big() != nil {
			t.Fatalf("it has become %s", v.Big())
		}
	}
}
