package cube

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"

	"spoon/engine/row"
	"spoon/engine/value"
)

// The parts of a field that follow its type and storage: the name "n", no length or precision, six null texts, no trim,
// case, the collator, order, padding, lenient dates, no locale or zone, and lenient numbers.
var described = "00000001 6e ffffffff ffffffff" + strings.Repeat(" ffffffff", 6) +
	" 00000000 00 00000005 656e2d5553 01 00000000 00 00 00 ffffffff ffffffff 00"

func fromHex(text string) []byte {
	data, _ := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	return data
}

var (
	plain   = fromHex("00000001 00000005 00000000" + described + "00 000000000000002a")
	lazy    = fromHex("00000001 00000005 00000001 01 00000002 00000000" + described + described + "00 00000002 3432")
	indexed = fromHex("00000001 00000005 00000002 00000001 000000000000002a" + described + "00 00000000")
)

func newEnv() *value.Env { return value.NewEnv(func(string) string { return "" }) }

func TestWrite(t *testing.T) {
	rows := row.NewBuilder(row.NewLayout(value.NewMeta("n", value.Integer)))
	rows.Add(value.OfInt(42))
	b := rows.Batch()
	if got := AppendRows(AppendLayout(nil, b.Layout), b); !bytes.Equal(got, plain) {
		t.Errorf("wrote %x, want %x", got, plain)
	}
}

func TestReadEveryStorage(t *testing.T) {
	for _, data := range [][]byte{plain, lazy, indexed} {
		r, err := NewReader(bytes.NewReader(data), newEnv())
		if err != nil {
			t.Fatal(err)
		}
		if values, err := r.Next(nil); err != nil || r.Layout.String() != "(n Integer)" || values[0] != value.OfInt(42) {
			t.Errorf("%x gave %v %v, %v", data, r.Layout, values, err)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, data := range [][]byte{plain, lazy, indexed} {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := NewReader(bytes.NewReader(data), newEnv())
		for err == nil {
			var values []value.Value
			if values, err = r.Next(nil); err == nil {
				row.NewBuilder(r.Layout).Add(values...) // panics at a value of another type
			}
		}
	})
}
