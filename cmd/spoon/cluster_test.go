package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spoon/cmd/cartetest"
	"spoon/engine/cluster/clustertest"
	"spoon/engine/entry/entrytest"
	"spoon/engine/execution"
	"spoon/engine/logs"
	"spoon/ui/workspace"
)

// done reports whether the canvas has the green tick of a step or entry that has finished.
func (d *desktop) done() bool { return d.shows(0x1f9d5a, 170, 480) }

func (d *desktop) expectLog(file string, texts ...string) workspace.Run {
	d.t.Helper()
	runs, _ := workspace.History(d.path(file))
	for _, text := range texts {
		if !slices.ContainsFunc(runs[0].Log, func(line logs.Line) bool { return strings.Contains(line.Message, text) }) {
			d.t.Errorf("the window's log of %s lacks %q: %v", file, text, runs[0].Log)
		}
	}
	return runs[0]
}

func TestRunsOnACluster(t *testing.T) {
	rig := clustertest.NewRig(t, build)
	d, tags := newDesktop(t), entrytest.Tags
	submit := func(file, content string) {
		before, _ := filepath.Glob(filepath.Join(rig.Folder, "shared/runs/*"))
		d.launch(d.write(file, content))
		if d.done() {
			t.Fatal("there is a tick before the run")
		}
		d.try("submit "+file, func() { d.runOn(theCluster) }, func() bool {
			now, _ := filepath.Glob(filepath.Join(rig.Folder, "shared/runs/*"))
			return len(now) > len(before)
		})
	}
	workflows := func(status string) func() bool {
		return func() bool {
			out, _ := rig.Ask("workflow", "count", "--query", "ExecutionStatus='"+status+"'")
			return !strings.Contains(out, "Total: 0") && strings.Contains(out, "Total")
		}
	}
	quit := func() {
		d.press("ctrl+q")
		cartetest.Must(t, d.spoon.Wait())
	}

	submit("split.ktr", cartetest.Chain("split", cartetest.Rows("5000", "row"), cartetest.Step("spread", "Dummy", clustertest.Clustered),
		cartetest.Step("write", "TextFileOutput", tags("format", "UNIX", "header", "N", "file", tags("name", d.path("rows.txt"))))))
	d.until("the transformation has run", d.ended("split.ktr", execution.Finished))
	d.until("its steps are ticked", d.done)
	rows, _ := os.ReadFile(d.path("rows.txt"))
	if run := d.expectLog("split.ktr", "is split", "Part 4 of stage 2 runs on"); run.Lines.Read != 10_000 || strings.Count(string(rows), "row\n") != 5000 {
		t.Errorf("the metrics add up to %+v, and the file has %d bytes", run.Lines, len(rows))
	}
	quit()

	submit("endless.ktr", cartetest.Endless("endless"))
	d.until("the bottleneck is marked", func() bool { return d.shows(0xe2662c, 170, 480) })
	d.try("stop the run", func() { d.press("shift+F9") }, d.ended("endless.ktr", execution.Stopped))
	d.until("its workflow has ended", func() bool { return !workflows("Running")() })
	quit()

	job := cartetest.Job("nightly", "Start - wait - say", cartetest.AwaitFile("wait", d.path("go")), cartetest.Say("say", "the file is here"))
	submit("nightly.kjb", strings.Replace(job, "<start>Y</start>", tags("start", "Y", "xloc", "160", "yloc", "160"), 1))
	d.until("Start is ticked", d.done)
	d.try("leave the run", func() { d.press("Escape"); d.command("leave the run") }, func() bool { return !d.done() })
	quit()
	if runs, _ := workspace.History(d.path("nightly.kjb")); len(runs) > 0 || !workflows("Running")() {
		t.Fatalf("the run did not go on without the window, whose history is %v", runs)
	}
	d.launch(d.path("nightly.kjb"))
	d.try("attach again", func() { d.press("Escape"); d.command("attach to a run"); d.press("Return") }, d.done)
	d.write("go", "")
	d.until("the job has run", d.ended("nightly.kjb", execution.Finished))
	d.expectLog("nightly.kjb", "Start of job execution", "the file is here")
}
