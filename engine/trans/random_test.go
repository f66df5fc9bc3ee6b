package trans_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"
	"time"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

// lastFirst reads its inputs one by one from the last, which is what makes a rejoined stream wait.
func lastFirst(c *step.Context) error {
	inputs := c.Inputs()
	for i := range inputs {
		if err := step.Each(inputs[len(inputs)-1-i], c.Send); err != nil {
			return err
		}
	}
	return nil
}

func rejectThirds(c *step.Context) error {
	return c.Each(func(b *row.Batch) error {
		var faults []value.Fault
		for i, id := range b.Columns[0].Ints {
			if id%3 == 0 {
				faults = append(faults, value.Fault{Row: i, Err: errors.New("a third")})
			}
		}
		return c.Deliver(b, b, faults)
	})
}

// randomFlow deals rows out and gathers them again, so that the last step must get each exactly once.
func randomFlow(t *testing.T, r *rand.Rand, rows int) *steptest.Flow {
	f := steptest.NewFlow(t)
	f.Options.BatchSize, f.Memory = 1+r.IntN(200), int64(r.IntN(2))
	spec.SetTextAt(f.Root(), "info/size_rowset", strconv.Itoa(1+r.IntN(50)))
	last := 2 + r.IntN(7)
	name := func(nr int) string { return fmt.Sprint("s", nr) }
	f.Step(name(0), steptest.Rows(numbers(rows)))
	for nr := range last {
		targets := r.Perm(last - nr)[:1+r.IntN(min(3, last-nr))]
		work := []func(*step.Context) error{lastFirst, func(c *step.Context) error { return c.Each(c.Send) }}[r.IntN(2)]
		if nr > 0 && len(targets) > 1 && r.IntN(2) == 0 {
			f.ErrorHop(name(nr), name(nr+1+targets[0]))
			work, targets = rejectThirds, targets[1:]
		}
		if nr > 0 {
			spec.SetTextAt(f.Step(name(nr), steptest.Do(work)), "copies", strconv.Itoa(1+r.IntN(3)))
		}
		for _, target := range targets {
			f.Hops(name(nr), name(nr+1+target))
		}
	}
	f.Step(name(last), steptest.Do(lastFirst))
	f.Step("end", steptest.Pass())
	f.Hops(name(last), "end")
	return f
}

func TestRandomTransformationsLoseNoRowAndNeverHang(t *testing.T) {
	const rows = 2000
	before := runtime.NumGoroutine()
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 1))
		o := randomFlow(t, r, rows).Run()
		seen := map[int64]bool{}
		for _, b := range o.Sent("end") {
			for _, id := range b.Columns[0].Ints {
				seen[id] = true
			}
		}
		if !o.Result.OK || len(seen) != rows || row.Count(o.Sent("end")) != rows {
			t.Fatalf("seed %d: %d rows, %d distinct\n%s", seed, row.Count(o.Sent("end")), len(seen), o.Log())
		}
		o = randomFlow(t, r, rows).RunWhile(func(o *steptest.Outcome) {
			time.Sleep(time.Duration(r.IntN(500)) * time.Microsecond)
			o.Trans.Stop()
		})
		if o.Result.Errors > 0 {
			t.Fatalf("seed %d: stopping made it fail\n%s", seed, o.Log())
		}
	}
	// Leaked goroutines would keep this from ending.
	waitUntil(func() bool { return runtime.NumGoroutine() <= before })
}
