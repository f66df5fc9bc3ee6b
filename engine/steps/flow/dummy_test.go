package flow

import (
	"testing"

	"spoon/engine/step/steptest"
)

func TestDummy(t *testing.T) {
	const rows = `
		id:Integer | name | born:Date
		1          | Ann  | 2020-01-02
		null       | " b" | 2020-01-02 03:04:05.678`
	steptest.Check(t, steptest.Case{Name: "passes rows on", Settings: &Dummy{}, In: rows, Want: rows})
}
