package scripting

import (
	"html"
	"strings"
	"testing"

	"spoon/engine/entry/entrytest"
	"spoon/engine/row"
)

func script(text string) string { return entrytest.Tags("script", html.EscapeString(text)) }

func TestTheLastValueDecides(t *testing.T) {
	j := entrytest.New(t)
	j.Result.Errors, j.Result.Lines.Read = 2, 5
	if r := j.Expect(true, "EVAL", script(`errors == 2 && lines_read == 5`)); r.Errors != 0 {
		t.Errorf("%d errors are left", r.Errors)
	}
	if r := j.Expect(false, "EVAL", script(`1 > 2`)); r.Errors != 0 {
		t.Errorf("false counted %d errors", r.Errors)
	}
	if r := j.Expect(false, "EVAL", script("\nthrow 'no'")); r.Errors != 1 || !strings.Contains(j.Logged(), "line 2: no") {
		t.Errorf("%d errors, and the log:\n%s", r.Errors, j.Logged())
	}
}

func TestVariablesAndRows(t *testing.T) {
	j := entrytest.New(t)
	j.SetRows([]string{"name"}, []string{"a"}, []string{"b"})
	r := j.Expect(true, "EVAL", script(`
		parent_job.setVariable("FIRST", rows[0].getString("name", null).toUpperCase());
		parent_job.getLogChannel().logBasic("in " + _entry_.environmentSubstitute("${NONE}"));
		previous_result.getRows().remove(0);
		switch (parent_job.getVariable("FIRST")) { case "A": parent_job.getVariable("FIRST") === "A"; }`))
	if j.Vars.Get("FIRST") != "A" || row.Count(r.Rows) != 1 || r.Rows[0].Columns[0].Strings[0] != "b" || !strings.Contains(j.Logged(), "in ${NONE}") {
		t.Errorf("FIRST is %q, with %d rows and the log:\n%s", j.Vars.Get("FIRST"), row.Count(r.Rows), j.Logged())
	}
}

func TestOnlyUnsupportedJavaRefusesTheJob(t *testing.T) {
	if err := (&JavaScript{"new java.net.Socket()"}).Validate(); err == nil {
		t.Error("an unsupported class was accepted")
	}
	if err := (&JavaScript{"if ("}).Validate(); err != nil {
		t.Errorf("a syntax error, which a failure hop may handle, gave %v", err)
	}
}
