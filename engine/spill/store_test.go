package spill_test

import (
	"os"
	"slices"
	"testing"

	"spoon/engine/spill"
	"spoon/engine/step/steptest"
)

func TestRowsComeBackTheSameFromMemoryAndDisk(t *testing.T) {
	b := steptest.Table(t, `
		s    | i:Integer | f:Number | big:BigNumber | at:Timestamp                  | ok:Boolean | raw:Binary
		é    | -1        | 1.5      | 1.50          | 2020-01-02 03:04:05.123456789 | true       | 00ff
		null | null      | null     | null          | null                          | null       | null`)
	b.Columns[2].AsRead = []string{"1.50", ""}
	for _, limit := range []int64{1, 1 << 20} {
		dir := t.TempDir()
		store := spill.NewStore(spill.NewBudget(limit), dir)
		held, err := store.Keep(b)
		if err != nil {
			t.Fatal(err)
		}
		got, err := store.Take(held)
		if err != nil || !slices.Equal(steptest.Lines(got), steptest.Lines(b)) || got.Columns[2].AsRead[0] != "1.50" {
			t.Errorf("budget %d: %v, %v", limit, steptest.Lines(got), err)
		}
		if err := store.Close(); err != nil {
			t.Error(err)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%v is left behind", left)
		}
	}
}

func TestSharesDrawOnOneBudget(t *testing.T) {
	budget := spill.NewBudget(10)
	a, b := budget.Share(), budget.Share()
	if !a.Grow(6) || b.Grow(5) {
		t.Fatal("6 should fit in 10, and 5 more should not")
	}
	if a.Close(); !b.Grow(10) {
		t.Error("a closed share should give its memory back")
	}
}
