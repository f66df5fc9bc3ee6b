package workspace

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"spoon/engine/vars"
)

func TestDraftsStayWithTheDesignerThatRuns(t *testing.T) {
	t.Setenv("KETTLE_HOME", t.TempDir())
	open := func(want int) *Drafts {
		t.Helper()
		drafts, left, err := OpenDrafts()
		if err != nil || len(left) != want {
			t.Fatalf("%d drafts, want %d (%v)", len(left), want, err)
		}
		return drafts
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	first := open(0)
	must(first.Keep(Draft{ID: NewID(), Data: []byte("work")}))
	must(open(0).Discard())
	must(first.Abandon())
	must(open(1).Abandon())
	must(open(1).Discard())
	must(open(0).Discard())
}

func TestHistoryIsBoundedAndHoldsNoSecret(t *testing.T) {
	t.Setenv("KETTLE_HOME", t.TempDir())
	for n := range int64(runsKept + 2) {
		if err := Record("a.ktr", Run{Errors: n, Parameters: map[string]string{"DAY": "Monday", "DB_PASSWORD": "hunter2"}}); err != nil {
			t.Fatal(err)
		}
	}
	runs, err := History("a.ktr")
	if err != nil || len(runs) != runsKept || runs[0].Errors != runsKept+1 || runs[0].Parameters["DAY"] != "Monday" {
		t.Fatalf("%d runs, %v", len(runs), err)
	}
	if data, _ := os.ReadFile(historyPath("a.ktr")); strings.Contains(string(data), "hunter2") {
		t.Error("the password is in the history")
	}
}

func TestNewPropertiesArePrivate(t *testing.T) {
	t.Setenv("KETTLE_HOME", t.TempDir())
	err := WriteProperties("TOWN=Malmö\n")
	if text, _ := ReadProperties(); err != nil || text != "TOWN=Malmö\n" {
		t.Fatalf("%q, %v", text, err)
	}
	if info, _ := os.Stat(vars.PropertiesFile()); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}
