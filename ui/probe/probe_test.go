package probe

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"spoon/engine/condition"
	"spoon/engine/row"
	"spoon/engine/value"
)

var env = value.NewEnv(func(string) string { return "" })

// table makes Integer columns a, b, c… in batches of a size. A negative number is null.
func table(size int, columns ...[]int64) (batches []*row.Batch) {
	layout := row.NewLayout()
	for i := range columns {
		layout = layout.Add(value.NewMeta(string(rune('a'+i)), value.Integer))
	}
	builder := row.NewBuilder(layout)
	for i := range columns[0] {
		values := make([]value.Value, len(columns))
		for at, column := range columns {
			if column[i] >= 0 {
				values[at] = value.OfInt(column[i])
			}
		}
		if builder.Add(values...); builder.Len() == size || i == len(columns[0])-1 {
			batches = append(batches, builder.Batch())
		}
	}
	return batches
}

func firstColumn(batches []*row.Batch) (all []int64) {
	for _, b := range batches {
		all = append(all, b.Columns[0].Ints...)
	}
	return all
}

func TestBreaksDoNotDependOnTheBatchSize(t *testing.T) {
	among := func(field, list string) condition.Condition {
		return condition.Condition{Left: field, Function: condition.InList, Constant: []condition.Constant{{Type: value.String, Text: list}}}
	}
	for want, point := range map[string]Breakpoint{
		"[1 2 3 4] false;[5 6 7 8] false;":     {Rows: 4},
		"[3 4 5] true;[6] true;[8 9 10] true;": {Rows: 3, Condition: among("a", "5;6;10")},
		"[] error;":                            {Rows: 3, Condition: among("gone", "5")},
	} {
		for size := 1; size <= 10; size++ {
			got := ""
			d := NewDebugger(t.Context(), env, map[string]Breakpoint{"step": point}, func(at Break) {
				if at.Err != nil {
					got += fmt.Sprint(firstColumn(at.Rows), " error;")
				} else {
					got += fmt.Sprint(firstColumn(at.Rows), " ", at.Met, ";")
				}
				at.Continue()
			})
			for _, b := range table(size, []int64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}) {
				d.Tap("other", 0, b)
				d.Tap("step", 0, b)
			}
			if got != want {
				t.Errorf("batches of %d: %s, want %s", size, got, want)
			}
		}
	}
}

func TestStoppingEndsAPause(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	pauses := 0
	NewDebugger(ctx, env, map[string]Breakpoint{"step": {Rows: 1}}, func(Break) { pauses++; stop() }).Tap("step", 0, table(3, []int64{1, 2, 3})[0])
	if pauses != 1 {
		t.Errorf("%d pauses", pauses)
	}
}

func TestHopsKeepTheFirstRowsAndSniffLaterOnes(t *testing.T) {
	hops, hop := &Hops{Keep: 3}, Hop{"a", "b"}
	for _, b := range table(2, []int64{1, 2, 3, 4}) {
		hops.Tap("a", "b", b)
	}
	sniffed := make(chan []*row.Batch, 1)
	go func() { sniffed <- hops.Sniff(t.Context(), hop) }()
	for len(sniffed) == 0 {
		hops.Tap("a", "c", table(1, []int64{8})[0])
		hops.Tap("a", "b", table(1, []int64{9})[0])
	}
	if kept, later := firstColumn(hops.Rows(hop)), firstColumn(<-sniffed); !slices.Equal(kept, []int64{1, 2, 3}) || !slices.Equal(later, []int64{9, 9, 9}) {
		t.Errorf("kept %v, sniffed %v", kept, later)
	}
}

func TestProfiles(t *testing.T) {
	all := Profiles(env, table(2, []int64{7, -1, 300, 7, 20}, []int64{-1, -1, -1, -1, -1}))
	if p := all[0]; p.Nulls != 1 || p.Distinct != 3 || p.Least.Int() != 7 || p.Most.Int() != 300 {
		t.Errorf("%+v", p)
	}
	if p := all[1]; p.Nulls != 5 || p.Distinct != 0 || !p.Least.IsNull() {
		t.Errorf("%+v", p)
	}
}

func TestChanged(t *testing.T) {
	id, same := []int64{1, 2, 3, 4}, []int64{5, 5, 5, 5}
	for name, c := range map[string]struct {
		out  []*row.Batch
		want []bool
	}{
		"a value and a new field": {table(3, id, []int64{5, 5, 6, 5}, id), []bool{false, true, true}},
		"a sort":                  {table(3, []int64{4, 3, 2, 1}, same), []bool{false, false}},
		"a filter":                {table(3, []int64{2, 4}, same[:2]), []bool{false, false}},
	} {
		if got := Changed(env, table(2, id, same), c.out); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}
