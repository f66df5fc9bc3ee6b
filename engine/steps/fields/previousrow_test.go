package fields

import (
	"testing"

	"spoon/engine/step/steptest"
)

func TestPreviousRow(t *testing.T) {
	steptest.Check(t, steptest.Case{
		Settings: &PreviousRow{Fields: []PreviousField{{"n", "before"}}},
		In:       "n:Integer \n 1 \n null \n 3 \n 4", Want: "n:Integer | before:Integer \n 1 | null \n null | 1 \n 3 | null \n 4 | 3",
	})
}
