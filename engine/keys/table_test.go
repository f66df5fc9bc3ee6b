package keys

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"spoon/engine/packed"
)

func TestTableAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Table
	var list packed.List
	numbers := map[string]int32{}
	for round := range 200 {
		list.Reset()
		for range random.IntN(700) {
			list.Add([]byte(strconv.Itoa(random.IntN(30_000)) + "."))
		}
		adding, resolve := round%3 != 0, table.Find
		if adding {
			resolve = table.Add
		}
		for i, got := range resolve(nil, &list) {
			key := string(list.At(i))
			want, known := numbers[key]
			if !known && adding {
				want = int32(len(numbers))
				numbers[key] = want
			} else if !known {
				want = Missing
			}
			if got != want || table.FindOne(list.At(i)) != want {
				t.Fatalf("%q has the number %d, not %d", key, got, want)
			}
		}
	}
}
