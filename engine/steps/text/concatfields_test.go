package text

import (
	"testing"

	"spoon/engine/step/steptest"
)

func TestConcatFields(t *testing.T) {
	const in = "a | day:Date | k\nx-y | 2020-01-02 | 1\nnull | null | 2"
	fields := []OutputField{{Name: "a", Length: -1, NullText: "?"}, {Name: "day", Format: "yyyy-MM", Length: -1}}
	steptest.Check(t,
		steptest.Case{
			Name: "only Strings are enclosed", Settings: &ConcatFields{Target: "t", Separator: "-", Enclosure: "'", Remove: true, Fields: fields},
			In: in, Want: "k | t\n1 | 'x-y'-2020-01\n2 | ?-",
		},
		steptest.Case{
			Name: "names first", Settings: &ConcatFields{Target: "t", Separator: ";", Header: true},
			In: "a | b\n1 | 2", Want: "a | b | t\nnull | null | a;b\n1 | 2 | 1;2",
		},
	)
}
