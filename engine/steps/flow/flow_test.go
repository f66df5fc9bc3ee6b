package flow

import (
	"strings"
	"testing"

	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

const five = "id:Integer\n1\n2\n3\n4\n5"

func lines(all []string) string { return strings.Join(all, "\n") }

func logHas(parts ...string) func(*testing.T, *steptest.Outcome) {
	return func(t *testing.T, o *steptest.Outcome) {
		for _, part := range parts {
			if missing, negated := strings.CutPrefix(part, "!"); strings.Contains(o.Log(), missing) == negated {
				t.Errorf("the log should match %q:\n%s", part, o.Log())
			}
		}
	}
}

func TestSwitchCase(t *testing.T) {
	steptest.Check(t,
		steptest.Case{
			Name: "values, null and default", In: "n:Integer\n1\n2\nnull\n3",
			Settings:    &SwitchCase{Field: "n", Type: value.Integer, Default: "rest", Cases: []Case{{"1", "a"}, {"1", "b"}, {"", "b"}}},
			WantTargets: map[string]string{"a": "n:Integer\n1", "b": "n:Integer\n1\nnull", "rest": "n:Integer\n2\n3"},
		},
		steptest.Case{
			Name: "the first that is contained", In: "s\npineapple\napple\nfig",
			Settings:    &SwitchCase{Field: "s", Type: value.String, Contains: true, Cases: []Case{{"pine", "a"}, {"apple", "b"}}},
			WantTargets: map[string]string{"a": "s\npineapple", "b": "s\napple"},
		},
	)
}

func TestAbort(t *testing.T) {
	steptest.Check(t,
		steptest.Case{Name: "threshold reached", Settings: &Abort{Threshold: "5", LogRows: true}, In: five, Want: five, Then: logHas("Row nr 5")},
		steptest.Case{Name: "threshold passed", Settings: &Abort{Threshold: "4", Message: "too many"}, In: five, WantError: "too many"},
		steptest.Case{Name: "no error", Settings: &Abort{How: "ABORT"}, In: five, Then: logHas("after having seen 1 rows")},
	)
}

func TestAbortKeepsWhatWasWritten(t *testing.T) {
	f := steptest.NewFlow(t)
	outcome, working := step.Failed, make(chan struct{})
	f.Step("writer", steptest.Do(func(c *step.Context) error {
		c.OnClose(func(o step.Outcome) error { outcome = o; return nil })
		close(working)
		return c.Sleep(1 << 60)
	}))
	f.Step("in", steptest.Do(func(c *step.Context) error { <-working; return c.Send(steptest.Table(t, five)) }))
	f.Step("abort", &Abort{})
	f.Hops("in", "abort")
	if o := f.Run(); outcome != step.Aborted || o.Result.Errors != 1 {
		t.Errorf("outcome %v with %d errors", outcome, o.Result.Errors)
	}
}

func TestStreamsInTurn(t *testing.T) {
	from := map[string]string{"a": "id:Integer\n1\n2", "b": "id:Integer\n3"}
	steptest.Check(t,
		steptest.Case{Name: "append", Settings: &Append{Head: "b", Tail: "a"}, From: from, Want: "id:Integer\n3\n1\n2"},
		steptest.Case{Name: "prioritize", Settings: &PrioritizeStreams{[]Priority{{"a"}, {"b"}}}, From: from, Want: "id:Integer\n1\n2\n3"},
		steptest.Case{
			Name: "unlike fields", Settings: &Append{Head: "a", Tail: "b"}, From: map[string]string{"a": five, "b": "id\nx"}, WantError: "same fields",
		},
	)
}

func TestHoldingRowsBack(t *testing.T) {
	steptest.Check(t,
		steptest.Case{Name: "last row", Settings: &BlockingStep{}, In: five, Want: "id:Integer\n5"},
		steptest.Case{Name: "all rows", Settings: &BlockingStep{PassAll: true, Directory: `C:\temp`}, In: five, Want: five},
		steptest.Case{Name: "until its source ends", Settings: &BlockUntilStepsFinish{Steps: []StepCopy{{Name: "in"}}}, In: five, Want: five},
		steptest.Case{Name: "until no step", Settings: &BlockUntilStepsFinish{Steps: []StepCopy{{Name: "gone"}}}, In: five, WantError: `"gone"`},
		steptest.Case{Name: "delay", Settings: &Delay{Timeout: "1", Unit: "milliseconds"}, In: five, Want: five},
	)
}

func TestDetecting(t *testing.T) {
	steptest.Check(t,
		steptest.Case{Name: "empty", Settings: &DetectEmptyStream{}, In: "id:Integer", Want: "id:Integer\nnull"},
		steptest.Case{Name: "not empty", Settings: &DetectEmptyStream{}, In: five, Want: "id:Integer"},
		steptest.Case{Name: "last", Settings: &DetectLastRow{Result: "last"}, In: "s\na\nb", Want: "s | last:Boolean\na | false\nb | true"},
	)
}

func TestSampling(t *testing.T) {
	steptest.Check(t,
		steptest.Case{
			Name: "overlapping ranges", Settings: &SampleRows{Ranges: "1, 3..4,4..9", LineField: "line"}, In: "s\na\nb\nc\nd",
			Want: "s | line:Integer\na | 1\nc | 3\nd | 4",
		},
		steptest.Case{Name: "bad range", Settings: &SampleRows{Ranges: "1-3"}, In: five, WantError: `"1-3"`},
		steptest.Case{Name: "large reservoir", Settings: &ReservoirSampling{Size: "9"}, In: five, Want: five},
		steptest.Case{Name: "small reservoir", Settings: &ReservoirSampling{Size: "2"}, In: five, Then: func(t *testing.T, o *steptest.Outcome) {
			if n := row.Count(o.Sent(steptest.Output)); n != 2 {
				t.Errorf("got %d rows", n)
			}
		}},
	)
	// The first value of new java.util.Random(42).nextDouble().
	if random := javaRandom(42 ^ randomMultiplier); random.float() != 0.7275636800328681 {
		t.Error("the generator is not Java's")
	}
}

func TestWriteToLog(t *testing.T) {
	steptest.Check(t, steptest.Case{
		Name: "limited", Settings: &WriteToLog{Names: true, Limited: true, Limit: 2, Message: "run ${R}"}, Vars: map[string]string{"R": "7"},
		In: five, Want: five, Then: logHas("run 7", "id = 2", "!id = 3"),
	})
}
