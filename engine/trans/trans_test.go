package trans_test

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

// numbers is rows with an id from 0.
func numbers(n int) *row.Batch {
	column := value.NewColumn(value.Integer, n)
	for i := range column.Ints {
		column.Ints[i] = int64(i)
	}
	return &row.Batch{Layout: row.NewLayout(value.NewMeta("id", value.Integer)), Columns: []*value.Column{column}, Len: n}
}

func ids(batches []*row.Batch) string {
	var all []int64
	for _, b := range batches {
		all = append(all, b.Columns[0].Ints...)
	}
	return fmt.Sprint(all)
}

func endless() *steptest.Func {
	return steptest.Do(func(c *step.Context) error {
		for b := numbers(100); ; {
			if err := c.Send(b); err != nil {
				return err
			}
		}
	})
}

func mustSucceed(t *testing.T, o *steptest.Outcome) {
	t.Helper()
	if !o.Result.OK {
		t.Fatalf("the run failed:\n%s", o.Log())
	}
}

func mustFail(t *testing.T, o *steptest.Outcome, with string) {
	t.Helper()
	if o.Result.OK || o.Result.Errors == 0 || !strings.Contains(o.Log(), with) {
		t.Fatalf("the run should fail with %q:\n%s", with, o.Log())
	}
}

func waitUntil(holds func() bool) {
	for !holds() {
		time.Sleep(time.Millisecond)
	}
}

func TestRowsAreDealtInTurnOrCopied(t *testing.T) {
	for _, c := range []struct{ distribute, a, b string }{{"Y", "[0 2 4]", "[1 3]"}, {"N", "[0 1 2 3 4]", "[0 1 2 3 4]"}} {
		for _, size := range []int{0, 1, 3} {
			f := steptest.NewFlow(t)
			spec.SetTextAt(f.Step("in", steptest.Rows(numbers(5))), "distribute", c.distribute)
			f.Step("a", steptest.Pass())
			f.Step("b", steptest.Pass())
			f.Hops("in", "a")
			f.Hops("in", "b")
			f.Options.BatchSize = size
			if o := f.Run(); ids(o.Sent("a")) != c.a || ids(o.Sent("b")) != c.b {
				t.Errorf("distribute %s, batches of %d: %s and %s", c.distribute, size, ids(o.Sent("a")), ids(o.Sent("b")))
			}
		}
	}
}

func TestASplitStreamRejoinsWithoutDeadlock(t *testing.T) {
	const rows = 200_000
	for _, memory := range []int64{0, 1} {
		f := steptest.NewFlow(t)
		f.Memory = memory
		spec.SetTextAt(f.Step("in", steptest.Rows(numbers(rows))), "distribute", "N")
		f.Step("first", steptest.Pass())
		f.Step("second", steptest.Pass())
		f.Step("join", steptest.Do(func(c *step.Context) error {
			return errors.Join(step.Each(c.Inputs()[0], c.Send), step.Each(c.Inputs()[1], c.Send))
		}))
		f.Hops("in", "first", "join")
		f.Hops("in", "second", "join")
		o := f.Run()
		mustSucceed(t, o)
		if want := ids([]*row.Batch{numbers(rows), numbers(rows)}); ids(o.Sent("join")) != want {
			t.Errorf("with a budget of %d the rows were changed", memory)
		}
	}
}

func TestStepsThatWaitForEachOtherFail(t *testing.T) {
	f := steptest.NewFlow(t)
	f.Step("a", steptest.Do(func(c *step.Context) error { return c.Run.WaitFor("b", 0) }))
	f.Step("b", steptest.Pass())
	f.Hops("a", "b")
	mustFail(t, f.Run(), "wait for each other")
}

func TestRowsBeforeAFailureArriveAndTheirEndIsNoEOF(t *testing.T) {
	f := steptest.NewFlow(t)
	f.Step("in", steptest.Do(func(c *step.Context) error { return errors.Join(c.Send(numbers(3)), errors.New("disk on fire")) }))
	outcome := step.Finished
	f.Step("out", steptest.Do(func(c *step.Context) error {
		c.OnClose(func(o step.Outcome) error { outcome = o; return nil })
		return c.Each(c.Send)
	}))
	f.Step("other", endless())
	f.Hops("in", "out")
	f.Options.Tap = func(string, int, *row.Batch) {}
	o := f.Run()
	mustFail(t, o, "disk on fire")
	if read := o.Trans.Metrics()[1].Lines.Read; outcome != step.Failed || o.Result.Errors != 1 || read > 3 {
		t.Errorf("outcome %v, %d errors, %d rows read", outcome, o.Result.Errors, read)
	}
}

func TestAPanicIsThatStepsError(t *testing.T) {
	f := steptest.NewFlow(t)
	f.Step("bad", steptest.Do(func(*step.Context) error { panic(steptest.OnPurpose) }))
	mustFail(t, f.Run(), "bad.0 - ERROR: internal error: "+steptest.OnPurpose)
}

func TestDocumentsThatCannotRunAreRefusedFirst(t *testing.T) {
	for want, spoil := range map[string]func(f *steptest.Flow){
		`"Nonesuch" is not supported`: func(f *steptest.Flow) {
			el := f.Root().CreateElement("step")
			spec.SetTextAt(el, "name", "c")
			spec.SetTextAt(el, "type", "Nonesuch")
			f.Hops("b", "c")
		},
		"form a loop":      func(f *steptest.Flow) { f.Hops("b", "a") },
		"number of copies": func(f *steptest.Flow) { spec.SetTextAt(f.Root().SelectElement("step"), "copies", "${N}") },
	} {
		f := steptest.NewFlow(t)
		f.Step("a", steptest.Do(func(*step.Context) error { t.Error("a step ran"); return nil }))
		f.Step("b", steptest.Pass())
		f.Hops("a", "b")
		spoil(f)
		mustFail(t, f.Run(), want)
	}
}

func TestPauseStopAndSafeStop(t *testing.T) {
	for _, safely := range []bool{false, true} {
		f := steptest.NewFlow(t)
		f.Step("in", endless())
		f.Step("out", steptest.Pass())
		f.Hops("in", "out")
		var seen atomic.Int64
		f.Options.Tap = func(string, int, *row.Batch) { seen.Add(1) }
		o := f.RunWhile(func(o *steptest.Outcome) {
			waitUntil(func() bool { return seen.Load() > 10 })
			o.Trans.Pause()
			if status := o.Trans.Metrics()[0].Status; status != step.StatusPaused {
				t.Errorf("the status is %s", status)
			}
			o.Trans.Resume()
			before := seen.Load()
			waitUntil(func() bool { return seen.Load() > before+10 })
			if safely {
				o.Trans.SafeStop()
			} else {
				o.Trans.Stop()
			}
		})
		m := o.Trans.Metrics()
		if o.Result.Errors != 0 || o.Result.Stopped == safely || safely && m[0].Lines.Written != m[1].Lines.Read {
			t.Errorf("safely %v: %+v, %+v", safely, o.Result, m)
		}
	}
}

func TestErrorHopLimitsCountRows(t *testing.T) {
	// Of the ids 0 to 39, these are rejected: 3, 7, 11, 15, 19.
	isBad, odd := func(id int64) bool { return id%4 == 3 && id < 20 }, errors.New("odd one")
	byBatch := func(_, _ *row.Layout) (step.Mapper, error) {
		return func(b *row.Batch) (_ []*value.Column, faults []value.Fault) {
			for i, id := range b.Columns[0].Ints {
				if isBad(id) {
					faults = append(faults, value.Fault{Row: i, Field: "id", Code: "X1", Err: odd})
				}
			}
			return b.Columns, faults
		}, nil
	}
	byRow := func(_, _ *row.Layout) (step.RowMapper, error) {
		return func(values []value.Value) ([]value.Value, error) {
			if isBad(values[0].Int()) {
				return nil, step.BadRow("id", "X1", odd)
			}
			return values, nil
		}, nil
	}
	for name, work := range map[string]func(*step.Context) error{
		"by batch": func(c *step.Context) error { return step.MapParallel(c, byBatch)() },
		"singly":   func(c *step.Context) error { return step.MapSingly(c, byBatch)() },
		"by row":   func(c *step.Context) error { return step.MapRows(c, byRow)() },
	} {
		t.Run(name, func(t *testing.T) { checkLimits(t, steptest.Do(work)) })
	}
}

func checkLimits(t *testing.T, rejecter step.Settings) {
	for _, c := range []struct{ most, percent, minRows, failure string }{
		{most: "5"}, {most: "4", failure: "5 rows were rejected"},
		{percent: "25"}, {percent: "24", failure: "1 of 4 rows"}, {percent: "24", minRows: "21"},
		{percent: "19", minRows: "10", failure: "2 of 10 rows"},
	} {
		for _, size := range []int{0, 1, 7} {
			f := steptest.NewFlow(t)
			f.Options.BatchSize = size
			f.Step("in", steptest.Rows(numbers(40)))
			f.Step("check", rejecter)
			f.Step("bad", steptest.Pass())
			f.Hops("in", "check")
			hop := f.ErrorHop("check", "bad")
			for tag, text := range map[string]string{
				"max_errors": c.most, "max_pct_errors": c.percent, "min_pct_rows": c.minRows,
				"nr_valuename": "n", "descriptions_valuename": "why", "codes_valuename": "code",
			} {
				spec.SetTextAt(hop, tag, text)
			}
			if o := f.Run(); c.failure != "" {
				mustFail(t, o, c.failure)
			} else if lines := steptest.Lines(o.Sent("bad")...); len(lines) != 6 || lines[1] != `3 | 1 | "odd one" | "X1"` {
				t.Errorf("%+v: %q\n%s", c, lines, o.Log())
			}
		}
	}
}

func TestAUnionNeverMixesColumnsUp(t *testing.T) {
	for _, c := range []struct {
		second   string
		safeMode bool
		failure  string
	}{
		{"x | y\nx2 | y2", true, ""},
		{"p | q\nx2 | y2", false, ""},
		{"p | q\nx2 | y2", true, "safe mode"},
		{"y | x | z\ny2 | x2 | z2", false, "would mix up"},
		{"x:Integer | y\n2 | y2", false, "would mix up x"},
	} {
		f := steptest.NewFlow(t)
		f.Options.SafeMode = c.safeMode
		f.Step("a", steptest.Rows(steptest.Table(t, "x | y\nx1 | y1")))
		f.Step("b", steptest.Rows(steptest.Table(t, c.second)))
		f.Step("both", steptest.Pass())
		f.Hops("a", "both")
		f.Hops("b", "both")
		if o := f.Run(); c.failure != "" {
			mustFail(t, o, c.failure)
		} else if row.Count(o.Sent("both")) != 2 {
			t.Errorf("%+v:\n%s", c, o.Log())
		}
	}
}

func TestPartitions(t *testing.T) {
	for method, want := range map[string][2]string{"ModPartitioner": {"[0 2 4]", "[1 3]"}, "Mirror": {"[0 1 2 3 4]", "[0 1 2 3 4]"}} {
		f := steptest.NewFlow(t)
		spec.SetTextAt(f.Root(), "info/partitionschemas/partitionschema/name", "two")
		for _, id := range []string{"P0", "P1"} {
			spec.ElementAt(f.Root(), "info/partitionschemas/partitionschema").CreateElement("partition").CreateElement("id").SetText(id)
		}
		var got [2][]*row.Batch
		f.Step("in", steptest.Rows(numbers(5)))
		el := f.Step("part", steptest.Do(func(c *step.Context) error {
			if id := c.Vars.Get("Internal.Step.Partition.ID"); id != fmt.Sprint("P", c.Copy) {
				t.Errorf("copy %d has the partition %q", c.Copy, id)
			}
			return c.Each(func(b *row.Batch) error { got[c.Copy] = append(got[c.Copy], b); return nil })
		}))
		spec.SetTextAt(el, "partitioning/method", method)
		spec.SetTextAt(el, "partitioning/schema_name", "two")
		spec.SetTextAt(el, "partitioning/field_name", "id")
		f.Hops("in", "part")
		if mustSucceed(t, f.Run()); [2]string{ids(got[0]), ids(got[1])} != want {
			t.Errorf("%s: %s and %s", method, ids(got[0]), ids(got[1]))
		}
	}
}

func TestAPreviewRunsOnlyWhatTheStepDependsOn(t *testing.T) {
	f := steptest.NewFlow(t)
	f.Step("in", steptest.Rows(numbers(4)))
	f.Step("wanted", steptest.Pass())
	f.Step("other", steptest.Do(func(*step.Context) error { return errors.New("it ran") }))
	f.Hops("in", "wanted", "other")
	f.Hops("in", "other")
	f.Options.Preview = []string{"wanted"}
	o := f.Run()
	if mustSucceed(t, o); ids(o.Sent("wanted")) != "[0 2]" {
		t.Errorf("got %s", ids(o.Sent("wanted")))
	}
}

func TestASmallUnionHasKettlesOrder(t *testing.T) {
	f := steptest.NewFlow(t)
	f.Step("all", steptest.Pass())
	for i := range 4 {
		name := fmt.Sprint("in", i)
		f.Step(name, steptest.Rows(numbers(4).Slice(i, i+1)))
		f.Hops(name, "all")
	}
	if got := ids(f.Run().Sent("all")); got != "[0 2 1 3]" {
		t.Errorf("got %s", got)
	}
}
