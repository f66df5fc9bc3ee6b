package scripting

import (
	"html"
	"strings"
	"testing"

	"spoon/engine/entry/entrytest"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/vfs"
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

func TestOnlyUnsupportedJavaFailsTheCheck(t *testing.T) {
	if err := (&JavaScript{"new java.net.Socket()"}).Validate(); err == nil {
		t.Error("an unsupported class was accepted")
	}
	if err := (&JavaScript{"if ("}).Validate(); err != nil {
		t.Errorf("a syntax error, which a failure hop may handle, gave %v", err)
	}
}

func TestResultFiles(t *testing.T) {
	j := entrytest.New(t)
	j.Write(map[string]string{"in/a b.csv": "123", "in/b.csv": ""})
	first, second := vfs.Local(j.Dir).Join("in/a b.csv"), vfs.Local(j.Dir).Join("in/b.csv")
	j.Result.Files = []result.File{{Kind: result.LogFile, Name: first.String()}, {Kind: result.GeneralFile, Name: second.String()}}
	r := j.Expect(true, "EVAL", script(`
		var listed = previous_result.getResultFilesList().get(0), file = listed.getFile(), name = file.getName();
		parent_job.setVariable("SEEN", [file, name, name.getBaseName(), name.getExtension(), name.getParent().getPath(),
			file.getContent().getSize(), file.exists(), listed.getType()].join("|"));
		previous_result.getResultFiles().remove(file.toString()) != null`))
	want := strings.Join([]string{first.URL(), first.URL(), "a b.csv", "csv", first.Parent().Path(), "3", "true", "1"}, "|")
	if got := j.Vars.Get("SEEN"); got != want || len(r.Files) != 1 || r.Files[0].Name != second.String() {
		t.Errorf("saw %s, want %s, and left %v", got, want, r.Files)
	}
	if r := j.Expect(true, "EVAL", script(`previous_result.getResultFiles().clear(); previous_result.getResultFilesList().isEmpty()`)); len(r.Files) > 0 {
		t.Errorf("%v are left", r.Files)
	}
}

func TestTheLogOfTheEntryBeforeAndAScriptsOwn(t *testing.T) {
	j := entrytest.New(t)
	j.Result.LogText, j.Result.Lines.Read = "it broke", 5
	r := j.Expect(true, "EVAL", script(`
		var logging = org.pentaho.di.core.logging;
		new logging.LogChannelFactory().create("mine").logBasic("before: " + previous_result.getLogText());
		new logging.LogChannel("other").logMinimal("{0} more", "one");
		logging.LogChannel.GENERAL.logBasic("general");
		previous_result.clear();
		true`))
	for _, want := range []string{"mine - before: it broke", "other - one more", "General - general"} {
		if !strings.Contains(r.LogText, want) || r.Lines.Read != 0 {
			t.Errorf("%d lines read, and no %q in\n%s", r.Lines.Read, want, r.LogText)
		}
	}
}
