package trans

import (
	"testing"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value"
)

func TestHashesAreJavas(t *testing.T) {
	for want, v := range map[int32]value.Value{
		99162322: value.OfString("hello"), 1772899: value.OfString("😀"), 1231: value.OfBool(true),
		1073217536: value.OfFloat(1.5), 466: value.OfBig(apd.New(15, -1)), 994: value.OfBytes([]byte{1, 2}),
	} {
		if got := value.JavaHash(v.Type(), v); got != want {
			t.Errorf("%s hashes to %d, not %d", value.Display(v), got, want)
		}
	}
}
