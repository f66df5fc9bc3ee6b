package general

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"spoon/engine/entry/entrytest"
)

var tags, field = entrytest.Tags, entrytest.Field

func TestSchedule(t *testing.T) {
	now := time.Date(2021, 1, 31, 13, 0, 0, 0, time.UTC) // a Sunday
	for want, s := range map[string]Special{
		"01-31 13:00": {Schedule: Unscheduled},
		"01-31 14:01": {Schedule: Interval, IntervalMinutes: 60, IntervalSeconds: 60},
		"01-31 13:05": {Schedule: Daily, Hour: 13, Minute: 5},
		"02-01 12:00": {Schedule: Daily, Hour: 12},
		"02-07 13:00": {Schedule: Weekly, Weekday: "0", Hour: 13},
		"02-28 00:00": {Schedule: Monthly, DayOfMonth: 31},
	} {
		if got := s.Due(now).Format("01-02 15:04"); got != want {
			t.Errorf("%+v is due at %s, want %s", s, got, want)
		}
	}
}

func TestSetVariables(t *testing.T) {
	j := entrytest.New(t)
	j.Write(map[string]string{"p": "\ufeffPASSWORD=größe\r\nBLANK=\r\nGONE=1\r\n"})
	j.Expect(true, "SET_VARIABLES", tags("filename", "${DIR}/p", "file_variable_type", "CURRENT_JOB")+field("variable_name", "GONE"))
	if got := j.Vars.Expand("${PASSWORD}/${BLANK}/${GONE}"); got != "größe//${GONE}" || strings.Contains(j.Logged(), "größe") {
		t.Errorf("got %s, and the log\n%s", got, j.Logged())
	}
	j.Expect(false, "SET_VARIABLES", field("variable_name", "A", "variable_value", "1", "variable_type", "PARENT_JOB"))
}

func TestShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts are for sh")
	}
	j := entrytest.New(t)
	j.Write(map[string]string{"saved on Windows.sh": "\ufeff#!/bin/sh\r\nprintf '[%s]' \"$@\" \"$V\" >>out\r\nexit $2\r\n"})
	j.Vars.Set("V", "v")
	j.SetRows([]string{"text", "status"}, []string{"a b; $(true)", "0"}, []string{"", "3"}, []string{"never", "0"})
	r := j.Expect(false, "SHELL", tags("filename", "${DIR}/saved on Windows.sh", "work_directory", "${DIR}", "arg_from_previous", "Y", "exec_per_row", "Y"))
	if got := j.Files()["out"]; got != "[a b; $(true)][0][v][][3][v]" || r.ExitStatus != 3 {
		t.Errorf("the script got %s and ended with %d", got, r.ExitStatus)
	}
}

func TestWhatAShellLogs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts are for sh")
	}
	for want, c := range map[string]struct{ folder, variable, text string }{
		"(stdout) café":         {"", "file.encoding", "windows-1252"},
		"(stdout) caf\uFFFD":    {"", "file.encoding", "UTF-8"},
		"the working directory": {"${DIR}/gone", "V", ""},
		"the variable BIG":      {"", "BIG", strings.Repeat("x", 8<<20)},
	} {
		j := entrytest.New(t)
		j.Vars.Set(c.variable, c.text)
		if j.Run("SHELL", tags("insertScript", "Y", "script", `printf 'caf\351\n'`, "work_directory", c.folder)); !strings.Contains(j.Logged(), want) {
			t.Errorf("no %q in %q", want, j.Logged())
		}
	}
}
