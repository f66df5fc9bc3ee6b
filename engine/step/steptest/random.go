package steptest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"spoon/engine/row"
)

// RandomTable makes rows with a key k that has about so many values and some nulls,
// a short text s in either case, a Number x with some nulls, and the row's number n.
func RandomTable(seed uint64, rows, keys int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	sometimesNull := func(v any) any {
		if random.IntN(20) == 0 {
			return "null"
		}
		return v
	}
	lines := []string{"k:Integer | s | x:Number | n:Integer"}
	for n := range rows {
		text := []string{"a", "A", "ab", "b", "é", "null"}[random.IntN(6)]
		lines = append(lines, fmt.Sprint(sometimesNull(random.IntN(keys)), "|", text, "|", sometimesNull(float64(random.IntN(999))/10), "|", n))
	}
	return strings.Join(lines, "\n")
}

// CheckSpilling demands that a case gives the same rows, in the same order, whenever memory runs out and at any batch size.
// It gives those rows as Lines.
func CheckSpilling(t *testing.T, c Case) []string {
	t.Helper()
	want := c.Run(t)
	if row.Count(want.Sent(Output)) == 0 {
		t.Fatal("the case gives no rows to compare")
	}
	for _, limits := range []struct{ memory, batch int }{{1, 64}, {3_000, 7}, {12_000, 50}, {60_000, 300}} {
		f := c.flow(t, whole)
		f.Memory, f.Options.BatchSize = int64(limits.memory), limits.batch
		got := f.Run()
		c.verify(t, got)
		for name := range c.wanted() {
			if !slices.Equal(Lines(got.Sent(name)...), Lines(want.Sent(name)...)) {
				t.Fatalf("%s gets other rows with %d bytes and batches of %d", name, limits.memory, limits.batch)
			}
		}
		if !got.Scope.Memory.Share().Grow(limits.memory) {
			t.Errorf("the run did not give back all of its %d bytes", limits.memory)
		}
	}
	return Lines(want.Sent(Output)...)
}
