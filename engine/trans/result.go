package trans

import (
	"slices"
	"strings"

	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/step"
)

// finish works out the result once every copy has ended.
func (t *Trans) finish() {
	defer close(t.done)
	t.mu.Lock()
	if t.draining != nil {
		t.draining.Stop()
	}
	r := result.Result{Stopped: t.stopped, Rows: t.common.rows, Lines: t.Lines()}.WithFiles(t.common.files...)
	t.mu.Unlock()
	report := func(err error) {
		if err != nil {
			r.Errors++
			t.scope.Log.Errorf("%v", err)
		}
	}
	for _, c := range t.copies {
		r.Errors += c.ctx.Counts.Errors.Load()
		for _, set := range c.inputs {
			report(set.overflow.Close())
		}
	}
	for _, do := range slices.Backward(t.common.enders) {
		report(step.Guard(func() error { return do(r.Errors == 0 && !r.Stopped) }))
	}
	if n := t.scope.Values.Tolerated(); n > 0 {
		t.scope.Log.Minimalf("%d values were read as Kettle would, only because SPOON_READ_LIKE_KETTLE is set", n)
	}
	r.OK = r.Errors == 0 && !r.Stopped
	t.outcome = r
}

// Lines takes each count from the step that the transformation's log settings name for it, as Kettle does.
func (t *Trans) Lines() result.Lines {
	of := func(id, oldTag string) (sum result.Lines) {
		for _, c := range t.byNode[t.meta.Node(t.countingStep(id, oldTag))] {
			sum = sum.Plus(c.ctx.Counts.Lines())
		}
		return sum
	}
	return result.Lines{
		Read: of("LINES_READ", "read").Read, Written: of("LINES_WRITTEN", "write").Written,
		Input: of("LINES_INPUT", "input").Input, Output: of("LINES_OUTPUT", "output").Output,
		Updated: of("LINES_UPDATED", "update").Updated, Rejected: of("LINES_REJECTED", "rejected").Rejected,
	}
}

func (t *Trans) countingStep(id, oldTag string) string {
	table := spec.ElementAt(t.meta.Info(), "log/trans-log-table")
	if table == nil {
		return t.meta.Setting("log/" + oldTag)
	}
	for _, field := range table.SelectElements("field") {
		if strings.EqualFold(spec.TextAt(field, "id"), id) {
			return spec.TextAt(field, "subject")
		}
	}
	return ""
}
