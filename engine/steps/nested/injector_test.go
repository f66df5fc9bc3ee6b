package nested

import (
	"testing"

	"spoon/engine/step/steptest"
)

func TestInjector(t *testing.T) {
	steptest.Check(t, steptest.Case{Settings: &Injector{Fields: []Declared{{Name: "other"}}}, In: "n:Integer \n 1", Want: "n:Integer \n 1"})
}
