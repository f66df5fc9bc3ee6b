package delegates_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"spoon/delegates"
	_ "spoon/engine/all"
	"spoon/engine/entry/entrytest"
	"spoon/engine/execution"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/graph"
)

var entry, jobXML, tags, field = entrytest.Entry, entrytest.JobXML, entrytest.Tags, entrytest.Field

// project is a folder of documents, which the variable DIR names.
type project struct {
	*entrytest.Job
	t      *testing.T
	config delegates.JobExecutionConfiguration
}

func newProject(t *testing.T, files map[string]string) *project {
	t.Setenv("KETTLE_HOME", t.TempDir())
	p := &project{Job: entrytest.New(t), t: t}
	p.Write(files)
	p.config.Variables, p.config.Resumable = map[string]string{"DIR": p.Dir}, true
	return p
}

func (p *project) open(name string) *graph.Document {
	doc, err := delegates.Open(filepath.Join(p.Dir, name))
	if err != nil {
		p.t.Fatal(err)
	}
	return doc
}

func (p *project) start(name string) delegates.Handle {
	p.t.Helper()
	h, err := delegates.ExecuteJob(p.t.Context(), p.open(name), p.config)
	if err != nil {
		p.t.Fatal(err)
	}
	return h
}

// expect runs a job, and checks its outcome and all that has been traced.
func (p *project) expect(name string, ok bool, traced string) delegates.Handle {
	p.t.Helper()
	h := p.start(name)
	if r, _ := h.Wait(); r.OK != ok || p.Files()["trace"] != traced {
		lines, _ := h.Log(0)
		p.t.Fatalf("gave %v and traced %q, want %v and %q\n%v", r.OK, p.Files()["trace"], ok, traced, lines)
	}
	return h
}

func (p *project) giveRows(values ...string) {
	var rows [][]string
	for _, v := range values {
		rows = append(rows, []string{v})
	}
	p.SetRows([]string{"n"}, rows...)
	p.config.Previous = p.Result
}

func trace(name, text string) string {
	return entry(name, "WRITE_TO_FILE", tags("filename", "${DIR}/trace", "appendFile", "Y", "content", text+";"))
}

func set(name, variable, text, scope string) string {
	return entry(name, "SET_VARIABLES", tags("replacevars", "Y")+field("variable_name", variable, "variable_value", text, "variable_type", scope))
}

func withParameter(xml, name string) string {
	return strings.Replace(xml, "<job>", "<job>"+tags("parameters", tags("parameter", tags("name", name))), 1)
}

var eachRow = entry("each", "JOB", tags("filename", "${DIR}/sub.kjb", "exec_per_row", "Y",
	"parameters", tags("parameter", tags("name", "N", "stream_name", "n"))))

func TestResumeGoesOnInsideASubJobAtTheRowThatFailed(t *testing.T) {
	p := newProject(t, map[string]string{
		"main.kjb": jobXML("Start - set > first > each > last, each ! mail - abort",
			set("set", "V", "kept", "CURRENT_JOB"), trace("first", "first"), eachRow, trace("last", "${V} ${LAST}"),
			trace("mail", "mail"), entry("abort", "ABORT", "")),
		"sub.kjb": withParameter(jobXML("Start - note > before > check > after",
			set("note", "LAST", "${N}", "ROOT_JOB"), trace("before", "before ${N}"),
			entry("check", "FILE_EXISTS", tags("filename", "${DIR}/${N}")), trace("after", "after ${N}")), "N"),
		"1": "",
	})
	p.giveRows("1", "2", "3")
	traced := "first;before 1;after 1;before 2;mail;"
	p.expect("main.kjb", false, traced)

	p.config.Resume, p.config.Previous = true, result.Result{}
	p.expect("main.kjb", false, traced+"mail;")
	p.Write(map[string]string{"2": "", "3": ""})
	p.expect("main.kjb", true, traced+"mail;after 2;before 3;after 3;kept 3;")

	if _, err := delegates.ExecuteJob(t.Context(), p.open("main.kjb"), p.config); !errors.Is(err, delegates.ErrNothingToResume) {
		t.Errorf("resuming a job that ended well gave %v", err)
	}
}

func TestAKilledJobHasLeftItsCheckpoint(t *testing.T) {
	p := newProject(t, map[string]string{"main.kjb": jobXML("Start - a > wait > b", trace("a", "a"), trace("b", "b"),
		entry("wait", "WAIT_FOR_FILE", tags("filename", "${DIR}/go")))})
	h := p.start("main.kjb")
	var saved []byte
	var files []string
	until(t, "the progress to be saved", func() bool {
		if files, _ = filepath.Glob(os.Getenv("KETTLE_HOME") + "/.kettle/resume/*.json"); files != nil {
			saved, _ = os.ReadFile(files[0])
		}
		return strings.Contains(string(saved), `"wait"`)
	})
	h.Stop()
	if <-h.Done(); h.Status() != execution.Stopped {
		t.Errorf("the status is %s", h.Status())
	}
	// What a kill would have left is what stood in the file while the job ran.
	if err := os.WriteFile(files[0], saved, 0o600); err != nil {
		t.Fatal(err)
	}
	p.Write(map[string]string{"go": ""})
	p.config.Resume = true
	p.expect("main.kjb", true, "a;b;")
}

func TestVariablesGrowInALoop(t *testing.T) {
	p := newProject(t, map[string]string{"main.kjb": jobXML("Start - grow > say > done ! grow",
		set("grow", "S", "${S}x", "CURRENT_JOB"), trace("say", "${S}"),
		entry("done", "SIMPLE_EVAL", tags("valuetype", "variable", "variablename", "S", "comparevalue", "xxxx")))})
	p.config.Variables["S"] = "x"
	p.expect("main.kjb", true, "xx;xxx;xxxx;")
}

func TestSubJobs(t *testing.T) {
	p := newProject(t, map[string]string{
		"main.kjb": jobXML("Start - each", eachRow),
		"sub.kjb":  withParameter(jobXML("Start - say", trace("say", "${N}")), "N"),
		"self.kjb": jobXML("Start - say > again", trace("say", "self"), entry("again", "JOB", tags("filename", "${DIR}/self.kjb"))),
	})
	p.expect("main.kjb", true, "")
	p.giveRows("1")
	runs := p.expect("main.kjb", true, "1;").EntryResults()
	if last := runs[len(runs)-1]; len(runs) != 4 || last.Parent != runs[1].ID || last.Depth != 1 || !last.Result.OK {
		t.Errorf("the entry results are %+v", runs)
	}
	p.expect("self.kjb", false, "1;self;")
	p.config.StartEntry, p.config.Parameters = job.Ref{Name: "say"}, map[string]string{"N": "given"}
	if runs := p.expect("sub.kjb", true, "1;self;given;").EntryResults(); len(runs) != 1 {
		t.Errorf("starting at an entry ran %+v", runs)
	}
}

func TestAParameterThatAScriptSetsIsPassedDown(t *testing.T) {
	run := func(name, file, more string) string { return entry(name, "JOB", tags("filename", "${DIR}/"+file)+more) }
	p := newProject(t, map[string]string{
		"main.kjb": withParameter(jobXML("Start - variable - first - script - second - listed",
			set("variable", "N", "variable", "CURRENT_JOB"), run("first", "middle.kjb", ""),
			entry("script", "EVAL", tags("script", `parent_job.setParameterValue("N", "script"); parent_job.activateParameters(); true`)),
			run("second", "middle.kjb", ""), run("listed", "middle.kjb", tags("parameters", tags("parameter", tags("name", "N", "value", "listed"))))), "N"),
		"middle.kjb": withParameter(jobXML("Start - sub", run("sub", "sub.kjb", "")), "N"),
		"sub.kjb":    withParameter(jobXML("Start - say", trace("say", "${N}")), "N"),
	})
	p.config.Parameters = map[string]string{"N": "given"}
	p.expect("main.kjb", true, "given;script;listed;")
}

func TestAnUnknownEntryIsRefusedBeforeAnythingRuns(t *testing.T) {
	p := newProject(t, map[string]string{"main.kjb": jobXML("Start - a > b", trace("a", "a"), entry("b", "SqoopImport", ""))})
	if _, err := delegates.ExecuteJob(t.Context(), p.open("main.kjb"), p.config); err == nil || !strings.Contains(err.Error(), "SqoopImport") {
		t.Errorf("got %v", err)
	}
}

func TestRepositoryReferencesInAPlainFolder(t *testing.T) {
	byName := func(name, directory string) string {
		return entry(name, "JOB", tags("specification_method", "rep_name", "jobname", name, "directory", directory))
	}
	main := jobXML("Start - near > far > here > bare", byName("near", "/home/etl/main/parts"), byName("far", "/common"),
		byName("here", "${Internal.Entry.Current.Directory}"), entry("bare", "JOB", tags("filename", "/common/far")))
	says := func(text string) string { return jobXML("Start - say", trace("say", text)) }
	p := newProject(t, map[string]string{
		"jobs/main.kjb":       strings.Replace(main, "<job>", "<job><directory>/home/etl/main</directory>", 1),
		"jobs/parts/near.kjb": says("near"), "common/far.kjb": says("far"), "jobs/here.kjb": says("here"),
	})
	p.expect("jobs/main.kjb", true, "near;far;here;far;")
}

func TestADocumentThatTheJobRewritesIsReadAgain(t *testing.T) {
	sub := func(name string) string { return entry(name, "JOB", tags("filename", "${DIR}/sub.kjb")) }
	p := newProject(t, map[string]string{
		"main.kjb": jobXML("Start - a > swap > b", sub("a"), sub("b"), entry("swap", "COPY_FILES",
			tags("overwrite_files", "Y", "destination_is_a_file", "Y")+field("source_filefolder", "${DIR}/new", "destination_filefolder", "${DIR}/sub.kjb"))),
		"sub.kjb": jobXML("Start - say", trace("say", "old")), "new": jobXML("Start - say", trace("say", "new")),
	})
	p.expect("main.kjb", true, "old;new;")
}

func TestAnEntrysOwnLogFile(t *testing.T) {
	p := newProject(t, map[string]string{
		"main.kjb": jobXML("Start - sub", entry("sub", "JOB", tags("filename", "${DIR}/sub.kjb", "set_logfile", "Y",
			"logfile", "${DIR}/logs/sub", "logext", "log", "create_parent_folder", "Y", "loglevel", "Debug"))),
		"sub.kjb": jobXML("Start - say", entry("say", "WRITE_TO_LOG", tags("loglevel", "Debug", "logmessage", "a detail"))),
	})
	r, _ := p.expect("main.kjb", true, "").Wait()
	if log := p.Files()["logs/sub.log"]; !strings.Contains(log, "say - a detail") || len(r.Files) != 1 || r.Files[0].Kind != result.LogFile {
		t.Errorf("the log is %q, and the files %v", log, r.Files)
	}
}

func TestStopAndAbortReachAShellsChildren(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the script is for sh")
	}
	shell := entry("shell", "SHELL", tags("insertScript", "Y", "script", "trap '' TERM; echo begun; sleep 600; echo after"))
	p := newProject(t, map[string]string{
		"main.kjb": jobXML("Start - sub", entry("sub", "JOB", tags("filename", "${DIR}/sub.kjb"))),
		"sub.kjb":  jobXML("Start - shell - say", shell, trace("say", "never")),
		"fork.kjb": jobXML("Start - fork - shell - say, fork - abort", entry("fork", "SUCCESS", tags("parallel", "Y")),
			shell, trace("say", "never"), entry("abort", "ABORT", "")),
	})
	begun := make(chan bool, 2)
	p.config.LogSinks = []logs.Sink{func(l logs.Line) {
		if l.Message == "(stdout) begun" {
			begun <- true
		}
	}}
	h := p.start("main.kjb")
	<-begun
	h.Stop()
	if r, _ := h.Wait(); !r.Stopped || r.OK {
		t.Errorf("got %+v", r)
	}
	if h = p.expect("fork.kjb", false, ""); h.Status() != execution.FinishedWithErrors {
		t.Errorf("the status is %s", h.Status())
	}
}

const endless = `<transformation><info><name>endless</name></info>
<order><hop><from>rows</from><to>end</to></hop></order>
<step><name>rows</name><type>RowGenerator</type><limit>1000000000000</limit></step>
<step><name>end</name><type>Dummy</type></step></transformation>`

func TestATransformationsHandle(t *testing.T) {
	p := newProject(t, map[string]string{"endless.ktr": endless})
	h, err := delegates.RunFile(t.Context(), filepath.Join(p.Dir, "endless.ktr"), p.config.Configuration)
	if err != nil {
		t.Fatal(err)
	}
	if rows, err := h.Sniff(t.Context(), "end", 0, 5); row.Count(rows) != 5 || err != nil {
		t.Errorf("sniffed %d rows: %v", row.Count(rows), err)
	}
	if h.Pause(); h.Status() != execution.Paused || len(h.StepMetrics()) != 2 {
		t.Errorf("the status is %s, with %v", h.Status(), h.StepMetrics())
	}
	h.Stop()
	if <-h.Done(); h.Status() != execution.Stopped {
		t.Errorf("the status is %s", h.Status())
	}

	h, err = delegates.ExecuteTransformation(t.Context(), p.open("endless.ktr"), delegates.TransExecutionConfiguration{Preview: []string{"end"}, KeepRows: 7})
	if err != nil {
		t.Fatal(err)
	}
	if <-h.Done(); h.Status() != execution.Finished || row.Count(h.Rows("end")) != 7 {
		t.Errorf("the preview is %s, with %d rows", h.Status(), row.Count(h.Rows("end")))
	}
}

func TestTheLogKeepsItsLatestLines(t *testing.T) {
	p := newProject(t, map[string]string{"main.kjb": jobXML("Start - a > b", trace("a", "a"), trace("b", "b"))})
	p.config.MaxLogLines = 3
	h := p.expect("main.kjb", true, "a;b;")
	lines, next := h.Log(0)
	if more, _ := h.Log(next); len(lines) != 3 || next != 8 || lines[2].Message != "Job execution finished" || len(more) > 0 {
		t.Errorf("got %v up to %d, and then %v", lines, next, more)
	}
}

func BenchmarkLoopTurn(b *testing.B) {
	b.Setenv("KETTLE_HOME", b.TempDir())
	doc, err := graph.Parse([]byte(jobXML("Start - turn > turn", set("turn", "V", "${V}", "CURRENT_JOB"))), "loop.kjb")
	if err != nil {
		b.Fatal(err)
	}
	ctx, stop := context.WithCancel(b.Context())
	lines := 0
	config := delegates.JobExecutionConfiguration{Resumable: true}
	config.LogSinks = []logs.Sink{func(logs.Line) {
		if lines++; lines > 2*b.N {
			stop()
		}
	}}
	h, err := delegates.ExecuteJob(ctx, doc, config)
	if err != nil {
		b.Fatal(err)
	}
	<-h.Done()
}
