package trans_test

import (
	"errors"
	"fmt"
	"testing"

	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

func runOn(t *testing.T, rows int, errorHop bool, work func(c *step.Context) step.Work) *steptest.Outcome {
	f := steptest.NewFlow(t)
	f.Step("in", steptest.Rows(numbers(rows)))
	f.Step("work", steptest.Do(func(c *step.Context) error { return work(c)() }))
	f.Step("out", steptest.Pass())
	f.Hops("in", "work", "out")
	if errorHop {
		f.Step("bad", steptest.Pass())
		f.ErrorHop("work", "bad")
	}
	return f.Run()
}

func TestPiecesRunSideBySideAndArriveInOrder(t *testing.T) {
	for _, errorHop := range []bool{false, true} {
		secondDone := make(chan struct{})
		o := runOn(t, 4, errorHop, func(c *step.Context) step.Work {
			return step.ParallelPieces(c, func(_, _ *row.Layout) (step.Divider, error) {
				return step.Handler(func(b *row.Batch) step.Sending {
					if b.Columns[0].Ints[0] == 0 {
						<-secondDone
					} else {
						close(secondDone)
					}
					return c.Sending(b, nil)
				}).Slices(2), nil
			})
		})
		if got := ids(o.Sent("out")); got != "[0 1 2 3]" {
			t.Errorf("with error hop %t: %s", errorHop, got)
		}
	}
}

func TestMapRowsStopsAtTheFirstFault(t *testing.T) {
	const rows, faulty = 500, 301
	for _, c := range []struct {
		name     string
		fault    error
		errorHop bool
		sent     int
	}{
		{"rejected", step.BadRow("id", "X", errors.New("no good")), true, rows - 1},
		{"bad with no error hop", step.BadRow("id", "X", errors.New("no good")), false, faulty},
		{"failed", errors.New("no good"), true, faulty},
	} {
		o := runOn(t, rows, c.errorHop, func(ctx *step.Context) step.Work {
			return step.MapRows(ctx, func(_, _ *row.Layout) (step.RowMapper, error) {
				last := int64(-1) // the race detector sees it if two cores share a mapper
				return func(values []value.Value) ([]value.Value, error) {
					if last = values[0].Int(); last == faulty {
						return nil, c.fault
					}
					return values, nil
				}, nil
			})
		})
		want := []*row.Batch{numbers(faulty)}
		if c.sent > faulty {
			want = append(want, numbers(rows).Slice(faulty+1, rows))
			if got := ids(o.Sent("bad")); got != fmt.Sprint([]int{faulty}) {
				t.Errorf("%s: the error hop got %s", c.name, got)
			}
		} else {
			mustFail(t, o, "no good")
		}
		if got := ids(o.Sent("work")); got != ids(want) {
			t.Errorf("%s: %s", c.name, got)
		}
	}
}
