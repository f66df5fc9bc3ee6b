package text

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"spoon/engine/step/steptest"
)

// dbf lays out a dBase III table with the fields NAME, PRICE, DAY and OK.
func dbf(records ...string) string {
	header := binary.LittleEndian.AppendUint32([]byte{3, 124, 1, 1}, uint32(len(records)))
	header = append(header, 5*32+1, 0, 21, 0)
	header = append(header, make([]byte, 20)...)
	for _, f := range []struct {
		name        string
		kind, width byte
	}{{"NAME", 'C', 5}, {"PRICE", 'N', 6}, {"DAY", 'D', 8}, {"OK", 'L', 1}} {
		block := make([]byte, 32)
		copy(block, f.name)
		block[11], block[16] = f.kind, f.width
		header = append(header, block...)
	}
	return fmt.Sprintf("%s\r%s\x1a", header, strings.Join(records, ""))
}

func TestXBaseInput(t *testing.T) {
	const fields = "NAME | PRICE:Number | DAY:Date | OK:Boolean"
	table := dbf(" \xd6l    -1.5020240301T", "*gone   1.0020240301T", " tea                ?")
	file, utc := saved(t, "a.dbf", table), map[string]string{"user.timezone": "UTC"}
	steptest.Check(t,
		steptest.Case{Name: "a file", Settings: &XBaseInput{FileName: file}, Vars: utc, Want: fields + "\n Öl | -1.5 | 2024-03-01 | true \n tea | null | null | false"},
		steptest.Case{
			Name: "names from a step", Vars: utc, From: map[string]string{"list": "f \n" + file + "\n" + file},
			Settings: &XBaseInput{FromStep: true, Step: "list", NameField: "f", Limit: 3, AddNumber: true, NumberField: "n"},
			Want:     fields + " | n:Integer \n Öl | -1.5 | 2024-03-01 | true | 1 \n tea | null | null | false | 2 \n Öl | -1.5 | 2024-03-01 | true | 3",
		},
		steptest.Case{Name: "cut off", Settings: &XBaseInput{FileName: saved(t, "b.dbf", table[:len(table)-9])}, WantError: "ends at record 3 of 3"},
		steptest.Case{Name: "a bad number", Settings: &XBaseInput{FileName: saved(t, "c.dbf", dbf(" tea    1,5020240301T"))}, WantError: `record 1, field "PRICE"`},
		steptest.Case{Name: "another format", Settings: &XBaseInput{FileName: saved(t, "d.dbf", strings.Repeat("a,b\n", 20))}, WantError: "not a dBase table"},
	)
}
