package cluster_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"spoon/delegates"
	"spoon/engine/cluster"
	ct "spoon/engine/cluster/clustertest"
	"spoon/engine/execution"
	"spoon/engine/logtable"
	"spoon/engine/row"
	"spoon/graph"
	"spoon/internal/command"
)

func gate(tags string) string {
	return ct.Step("gate", "HTTP", tags+`<url>${GATE}</url><socketTimeout>0</socketTimeout><result><name>answer</name></result>`)
}

func runs(name, file, tags string) string {
	return ct.Entry(name, "TRANS", "<filename>${Internal.Entry.Current.Directory}/"+file+"</filename>"+tags)
}

func appends(name, text string) string {
	return ct.Entry(name, "WRITE_TO_FILE", "<filename>${OUT}/"+name+".txt</filename><appendFile>Y</appendFile><content>"+text+"</content>")
}

func sets(name, text string) string {
	return ct.Entry("set", "SET_VARIABLES", "<replacevars>Y</replacevars><fields><field><variable_name>"+name+"</variable_name><variable_value>"+text+
		"</variable_value><variable_type>CURRENT_JOB</variable_type></field></fields>")
}

func grid(cells ...string) string {
	return ct.Step("grid", "DataGrid", "<fields><field><name>name</name><type>String</type></field></fields><data><line><item>"+
		strings.Join(cells, "</item></line><line><item>")+"</item></line></data>")
}

var (
	groupBy = ct.Chain(ct.Read(ct.Clustered), ct.Sum(ct.ByKey), gate(ct.ByKey), ct.Write(""))
	// inserts must not run twice.
	inserts = ct.Chain(grid("x", "y"), gate(""), strings.NewReplacer("<file>", "<file><append>Y</append>", "/out<", "/inserted<").Replace(ct.Write("")))
	names   = ct.Chain(grid("a", "b", "c", "d", "e"), ct.Step("result", "RowsToResult", ""))

	documents = map[string]string{
		"group.ktr": groupBy, "inserts.ktr": inserts, "names.ktr": names,
		"branches.kjb": ct.Job("", []string{
			strings.Replace(sets("WORD", "${SECRET}!"), "<draw>", "<parallel>Y</parallel><draw>", 1),
			runs("group", "group.ktr", "<cluster>N</cluster>"), appends("after", "${WORD}"), appends("mail", "${WORD}"), runs("names", "names.ktr", ""),
		}, "start set group after", "set mail", "set names"),
		"three.kjb": ct.Job("<parallel>Y</parallel>", []string{runs("group", "group.ktr", ""), runs("inserts", "inserts.ktr", ""), appends("after", "x")},
			"start group after", "start inserts"),
		"inserts.kjb": ct.Job("", []string{appends("before", "x"), sets("WORD", "kept"), runs("inserts", "inserts.ktr", ""), appends("after", "${WORD}")},
			"start before set inserts after"),
	}
)

func TestCluster(t *testing.T) {
	r := newRig(t)
	t.Run("calm", func(t *testing.T) {
		for name, test := range map[string]func(*testing.T, *rig){
			"group by": testGroupBy, "branches": testBranches, "rows": testRows, "loop": testLoop, "stop": testStop, "pause": testPause,
			"attach": testAttach, "schedule": testSchedule, "refusal": testRefusal, "log table": testLogTable,
		} {
			t.Run(name, func(t *testing.T) { t.Parallel(); test(t, r) })
		}
	})
	t.Run("worker killed", func(t *testing.T) { testWorkerKilled(t, r) })
	t.Run("unrepeatable work lost", func(t *testing.T) { testUnrepeatable(t, r) })
	t.Run("server restarted", func(t *testing.T) { testServerRestarted(t, r) })
}

func testGroupBy(t *testing.T, _ *rig) {
	p := newProject(t, documents)
	want, _ := p.local("group.ktr")
	handle := p.submit("group.ktr", false)
	p.succeed(handle)
	ct.SameFiles(t, p.out, want, true)
	copies, read := map[string]int{}, int64(0)
	for _, m := range handle.StepMetrics() {
		if copies[m.Step]++; m.Step == "sum" {
			read += m.Lines.Read
		}
	}
	if fmt.Sprint(copies) != "map[gate:3 read:4 sum:3 write:1]" || read != 20_000 {
		t.Errorf("the metrics have the copies %v, and sum read %d rows", copies, read)
	}
}

func testBranches(t *testing.T, r *rig) {
	const secret = "sesame-4711"
	p := newProject(t, documents)
	p.variables["SECRET"] = secret
	want, local := p.local("branches.kjb")
	handle := p.submit("branches.kjb", false)
	if got := p.succeed(handle); row.Count(got.Rows) != 5 || row.Count(local.Rows) != 5 || len(got.Files) != len(local.Files) {
		t.Errorf("the result is %+v, but the local one is %+v", got, local)
	}
	ct.SameFiles(t, p.out, want, true)
	if entries := handle.EntryResults(); len(entries) != 6 || entries[0].Entry.Name != "start" || !entries[5].Result.OK {
		t.Errorf("the entry results are %+v", entries)
	}
	id := p.log.await(t, `Submitted as (\S+)`)
	eventually(t, "only the log and the result are left", func() bool {
		left, _ := os.ReadDir(filepath.Join(r.folder, "shared/runs", id))
		return len(left) == 2
	})
	var stored []byte
	for _, name := range must(filepath.Glob(filepath.Join(r.folder, "temporal.db*")))(t) {
		stored = append(stored, must(os.ReadFile(name))(t)...)
	}
	if !bytes.Contains(stored, []byte(`"WORD"`)) || bytes.Contains(stored, []byte(secret)) || bytes.Contains(stored, []byte("out.csv")) {
		t.Error("Temporal should have the names of variables, but no values and no result files")
	}
}

// testRows has the row "c" fail, while a file stands where its folder should.
func testRows(t *testing.T, _ *rig) {
	each := ct.Chain(grid("x"), gate(""), strings.NewReplacer("<file>", "<file><append>Y</append>", "/out<", "/${NAME}/out<").Replace(ct.Write("")))
	p := newProject(t, map[string]string{"names.ktr": names, "each.ktr": each, "rows.kjb": ct.Job("", []string{
		runs("names", "names.ktr", ""),
		runs("each", "each.ktr", ct.Marked(cluster.RowsAtOnce, "4")+
			"<exec_per_row>Y</exec_per_row><parameters><parameter><name>NAME</name><stream_name>name</stream_name></parameter></parameters>"),
	}, "start names each")})
	must(0, os.WriteFile(filepath.Join(p.out, "c"), nil, 0o666))(t)
	p.free.Store(0)
	handle := p.submit("rows.kjb", false)
	p.awaitHeld(3)
	if p.open(); p.wait(handle).OK {
		t.Fatal("a row should have failed")
	}
	must(0, os.Remove(filepath.Join(p.out, "c")))(t)
	p.succeed(p.submit("rows.kjb", true))
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		if got := p.written(name + "/out.csv"); strings.Count(got, "x,through") != 1 {
			t.Errorf("the row %s wrote %q", name, got)
		}
	}
}

// testLoop outgrows one workflow while another branch is in the middle of what must not run twice.
func testLoop(t *testing.T, r *rig) {
	const turns = 52
	p := newProject(t, map[string]string{"inserts.ktr": inserts, "loop.kjb": ct.Job("<parallel>Y</parallel>", []string{
		sets("N", "${N}x"), appends("end", "${N}"), runs("inserts", "inserts.ktr", ""),
		ct.Entry("enough", "SIMPLE_EVAL", "<valuetype>variable</valuetype><variablename>N</variablename><comparevalue>n"+strings.Repeat("x", turns)+"</comparevalue>"),
	}, "start set enough end", "enough !set", "start inserts")})
	p.variables["N"] = "n"
	want, _ := p.local("loop.kjb")
	p.free.Store(0)
	handle := p.submit("loop.kjb", false)
	p.log.await(t, `Finished job entry \[end\]`)
	p.open()
	p.succeed(handle)
	ct.SameFiles(t, p.out, want, false)
	query := fmt.Sprintf("WorkflowId='%s' AND ExecutionStatus='ContinuedAsNew'", p.log.await(t, `Submitted as (\S+)`))
	eventually(t, "a workflow has continued as new", func() bool {
		out, _ := r.ask("workflow", "count", "--query", query)
		return strings.Contains(out, "Total: 1")
	})
}

func testStop(t *testing.T, _ *rig) {
	p := newProject(t, documents)
	p.free.Store(0)
	handle := p.submit("inserts.kjb", false)
	p.awaitHeld(1)
	if handle.Stop(); !p.wait(handle).Stopped || p.written("after.txt") != "" {
		t.Errorf("the status is %s, and the next entry wrote %q", handle.Status(), p.written("after.txt"))
	}
	held := p.held.Load()
	handle = p.submit("group.ktr", false)
	p.awaitHeld(held + 1)
	if handle.Stop(); !p.wait(handle).Stopped || p.written("out.csv") != "" {
		t.Errorf("the status of the split transformation is %s", handle.Status())
	}
}

func testPause(t *testing.T, r *rig) {
	p := newProject(t, documents)
	p.free.Store(0)
	handle := p.submit("inserts.kjb", false)
	p.awaitHeld(1)
	handle.Pause()
	eventually(t, "the workers can know", func() bool {
		_, err := os.Stat(filepath.Join(r.folder, "shared/runs", p.log.await(t, `Submitted as (\S+)`), cluster.ControlFile))
		return err == nil
	})
	p.open()
	p.log.await(t, `Finished job entry \[inserts\]`)
	if time.Sleep(time.Second); handle.Status() != execution.Paused || p.written("after.txt") != "" {
		t.Errorf("the job went on, with the status %s", handle.Status())
	}
	handle.Resume()
	if p.succeed(handle); p.written("after.txt") != "kept" {
		t.Errorf("the last entry wrote %q", p.written("after.txt"))
	}
}

// call runs pan or kitchen on a document, whose variables become parameters.
func (p *project) call(kind graph.Kind, xml string, args ...string) (code int, printed string) {
	var parameters string
	for name, text := range p.configuration(p.out).Variables {
		parameters += "<parameter><name>" + name + "</name><default_value>" + text + "</default_value></parameter>"
	}
	if xml != "" {
		file := filepath.Join(p.in, "called"+kind.Extension())
		must(0, os.WriteFile(file, []byte(strings.Replace(xml, "</name>", "</name><parameters>"+parameters+"</parameters>", 1)), 0o666))(p.tb)
		args = append(args, "-file="+file)
	}
	var out text
	both := io.MultiWriter(&out, &p.log)
	return command.Main(kind, append(args, "-cluster="+os.Getenv("SPOON_CLUSTER")), both, both), out.String()
}

func testAttach(t *testing.T, _ *rig) {
	p := newProject(t, documents)
	p.free.Store(0)
	if code, _ := p.call(graph.Job, documents["inserts.kjb"], "-detach"); code != 0 {
		t.Fatalf("kitchen -detach ended with %d", code)
	}
	// The run has its own copy.
	must(0, os.Remove(filepath.Join(p.in, "inserts.ktr")))(t)
	p.open()
	code, printed := p.call(graph.Job, "", "-attach="+p.log.await(t, `Submitted as (\S+)`))
	if code != 0 || !strings.Contains(printed, "Start of job execution") || p.written("after.txt") != "kept" {
		t.Errorf("kitchen -attach ended with %d", code)
	}
	if code, printed := p.call(graph.Job, "", "-attach=none"); code != 7 || !strings.Contains(printed, `no run "none"`) {
		t.Errorf("attaching to nothing ended with %d", code)
	}
}

func testSchedule(t *testing.T, r *rig) {
	p := newProject(t, nil)
	job := func(start string) string { return ct.Job(start, []string{appends("beat", "x")}, "start beat") }
	p.call(graph.Job, job("<repeat>Y</repeat><schedulerType>1</schedulerType><intervalSeconds>1</intervalSeconds>"))
	id := p.log.await(t, `Scheduled as ([^,]+)`)
	eventually(t, "the job has run twice", func() bool { return len(p.written("beat.txt")) >= 2 })
	upcoming := func() string { return must(r.ask("schedule", "describe", "--schedule-id", id, "--output", "json"))(t) }
	p.variables["user.timezone"] = "UTC"
	p.call(graph.Job, job("<repeat>Y</repeat><schedulerType>4</schedulerType><DayOfMonth>31</DayOfMonth><hour>6</hour><minutes>30</minutes>"))
	eventually(t, "the schedule falls on the last days of months", func() bool {
		return len(regexp.MustCompile(`-(02-2[89]|04-30|06-30|07-31)T06:30:00Z`).FindAllString(upcoming(), -1)) >= 2
	})
	if code, printed := p.call(graph.Job, job(""), "-cron=every so often"); code == 0 || !strings.Contains(printed, "cannot make the schedule") {
		t.Errorf("a faulty cron expression ended with %d", code)
	}
	p.call(graph.Job, job(""), "-cron=15 3 1 1 *")
	eventually(t, "the schedule follows the cron expression", func() bool { return strings.Contains(upcoming(), "-01-01T03:15:00Z") })
}

func testRefusal(t *testing.T, _ *rig) {
	p := newProject(t, nil)
	code, printed := p.call(graph.Transformation, strings.ReplaceAll(groupBy, "<field_name>key<", "<field_name>amount<"))
	if code != 3 || !strings.Contains(printed, "not among its keys") {
		t.Errorf("pan ended with %d", code)
	}
	code, printed = p.call(graph.Transformation, strings.Replace(groupBy, "in.csv", "missing.csv", 1))
	if code != 1 || !strings.Contains(printed, "missing.csv") || p.written("out.csv") != "" {
		t.Errorf("with a part that fails, pan ended with %d", code)
	}
}

func testLogTable(t *testing.T, _ *rig) {
	file := filepath.Join(t.TempDir(), "log.db")
	xml := strings.Replace(ct.Job("", []string{appends("one", "x")}, "start one"), "<entries>",
		"<connection><name>log</name><type>SQLITE</type><database>"+file+"</database></connection>"+
			"<job-log-table><connection>log</connection><table>jobs</table></job-log-table><entries>", 1)
	p := newProject(t, map[string]string{"logged.kjb": xml})
	scope := must(delegates.Scope(must(graph.Parse([]byte(xml), ""))(t), delegates.ExecutionConfiguration{}))(t)
	_, script, err := logtable.Jobs.SQL(t.Context(), scope)
	db := must(sql.Open("sqlite3", file))(t)
	defer db.Close()
	must(db.Exec(must(script, err)(t)))(t)
	p.succeed(p.submit("logged.kjb", false))
	var count int
	var status, log string
	must(0, db.QueryRow("SELECT count(*), STATUS, LOG_FIELD FROM jobs").Scan(&count, &status, &log))(t)
	if count != 1 || status != "end" || !strings.Contains(log, "Finished job entry [one]") {
		t.Errorf("the table has %d rows, with the status %q and the log %q", count, status, log)
	}
}

// testWorkerKilled kills a worker with a part that has sent some rows, and the one that waits for the parts.
func testWorkerKilled(t *testing.T, r *rig) {
	p := newProject(t, documents)
	want, _ := p.local("branches.kjb")
	p.free.Store(10)
	handle := p.submit("branches.kjb", false)
	p.awaitHeld(3)
	eventually(t, "the mail is out", func() bool {
		outcomes, _ := filepath.Glob(filepath.Join(r.folder, "shared/runs", p.log.await(t, `Submitted as (\S+)`), "tasks/?/outcome"))
		return len(outcomes) == 4
	})
	pids := []string{p.log.await(t, `Part 1 of stage 2 runs on (\d+)`), p.log.await(t, `entry \[group\] runs on (\d+)`)}
	for _, pid := range slices.Compact(pids) {
		r.replaceWorker(pid)
	}
	p.open()
	p.succeed(handle)
	ct.SameFiles(t, p.out, want, true)
	workers := map[string]bool{}
	for _, found := range regexp.MustCompile(`Part 1 of stage 2 runs on (\d+)`).FindAllStringSubmatch(p.log.String(), -1) {
		workers[found[1]] = true
	}
	if len(workers) < 2 {
		t.Errorf("the part ran on %v, and not again on another worker", workers)
	}
}

func testUnrepeatable(t *testing.T, r *rig) {
	p := newProject(t, documents)
	want, _ := p.local("inserts.kjb")
	p.free.Store(0)
	handle := p.submit("inserts.kjb", false)
	p.awaitHeld(1)
	r.replaceWorker(p.log.await(t, `entry \[inserts\] runs on (\d+)`))
	if p.open(); p.wait(handle).OK || !strings.Contains(p.log.String(), "the step [write] of the transformation [flow] had begun") || p.held.Load() != 1 {
		t.Fatalf("the job should have failed without running the entry again, and not be %s", handle.Status())
	}
	p.succeed(p.submit("inserts.kjb", true))
	ct.SameFiles(t, p.out, want, false)
}

// testServerRestarted keeps the server away until it has given up on the parts, and on an entry that must not run twice.
func testServerRestarted(t *testing.T, r *rig) {
	p := newProject(t, documents)
	want, _ := p.local("three.kjb")
	p.free.Store(0)
	handle := p.submit("three.kjb", false)
	p.awaitHeld(4)
	kill(r.server)
	time.Sleep(patience)
	r.startServer()
	id := p.log.await(t, `Submitted as (\S+)`)
	eventually(t, "the server asks for the entries again", func() bool {
		out, _ := r.ask("workflow", "describe", "--workflow-id", id, "--output", "json")
		return regexp.MustCompile(`"attempt":\s*[2-9]`).MatchString(out)
	})
	p.open()
	p.succeed(handle)
	ct.SameFiles(t, p.out, want, true)
}

// BenchmarkOverhead runs entries and parts that have next to nothing to do.
func BenchmarkOverhead(b *testing.B) {
	newRig(b)
	const n = 50
	path, entries := "start", []string{}
	for i := range n {
		path, entries = fmt.Sprint(path, " e", i), append(entries, ct.Entry(fmt.Sprint("e", i), "SPECIAL", "<dummy>Y</dummy>"))
	}
	p := newProject(b, map[string]string{
		"start.kjb": ct.Job("", nil), "entries.kjb": ct.Job("", entries, path),
		"parts.ktr": ct.Chain(grid("x"), ct.Step("pass", "Dummy", ct.Clustered)),
	})
	for _, c := range []struct{ name, file, parts string }{
		{"1 entry", "start.kjb", ""}, {"51 entries", "entries.kjb", ""}, {"unsplit", "parts.ktr", "1"}, {"3 parts", "parts.ktr", "2"}, {"53 parts", "parts.ktr", "52"},
	} {
		b.Run(c.name, func(b *testing.B) {
			for p.variables[cluster.PartsVariable] = c.parts; b.Loop(); {
				p.succeed(p.submit(c.file, false))
			}
		})
	}
}
