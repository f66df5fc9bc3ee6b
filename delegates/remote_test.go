package delegates_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"spoon/cmd/cartetest"
	"spoon/delegates"
	"spoon/engine/execution"
	"spoon/engine/row"
	"spoon/engine/vars"
	"spoon/graph"
)

var must, until, say = cartetest.Must, cartetest.Until, cartetest.Say

func logged(h delegates.Handle) string {
	lines, _ := h.Log(0)
	return fmt.Sprint(lines)
}

func entriesOf(h delegates.Handle) string {
	var names []string
	for _, e := range h.EntryResults() {
		names = append(names, fmt.Sprintf("%d:%s:%v", e.Depth, e.Entry.Name, e.Result.OK))
	}
	return strings.Join(names, " ")
}

const here = "${Internal.Entry.Current.Directory}"

func TestAnExportRunsWhereItsFilesAreNot(t *testing.T) {
	write := cartetest.Step("write", "TextFileOutput", tags("format", "UNIX", "file", tags("name", here+"/${OUT}")))
	p := newProject(t, map[string]string{
		"main.kjb": cartetest.Job("main", "Start - a > b > sub",
			entry("a", "TRANS", tags("filename", here+"/a/load.ktr")), entry("b", "TRANS", tags("filename", "${DIR}/b/load.ktr")),
			entry("sub", "JOB", tags("filename", here+"/a/sub.kjb"))),
		"a/load.ktr":  cartetest.Chain("", cartetest.Rows("1", "first"), write),
		"b/load.ktr":  cartetest.Chain("", cartetest.Rows("1", "second"), cartetest.Step("run", "TransExecutor", tags("filename", here+"/inner.ktr"))),
		"b/inner.ktr": cartetest.Chain("", cartetest.Rows("1", "inner"), write),
		"a/sub.kjb":   cartetest.Job("sub", "Start - say ! again", say("say", "${USED} ${user.dir}"), entry("again", "JOB", tags("filename", here+"/sub.kjb"))),
	})
	p.config.Variables["OUT"] = "out"
	must(t, os.MkdirAll(vars.Home(), 0o700))
	must(t, os.WriteFile(vars.PropertiesFile(), []byte("USED=mine\nUNUSED_PASSWORD=hunter2\n"), 0o600))
	local := entriesOf(p.expect("main.kjb", true, ""))

	// The request is held back until the documents and the user's variables are gone.
	carte := cartetest.Start(t, nil)
	front := newFront(t, carte, func(r *http.Request) {
		if strings.Contains(r.URL.Path, "registerPackage") {
			for name := range p.Files() {
				_ = os.Remove(filepath.Join(p.Dir, name))
			}
			_ = os.Remove(vars.PropertiesFile())
		}
	})
	p.config.Target = delegates.Remote{Server: front.SlaveServer, Export: true}
	h := p.expect("main.kjb", true, "")
	if files := p.Files(); files["a/out"] != "first\n" || files["b/out"] != "inner\n" || entriesOf(h) != local || !strings.Contains(logged(h), "mine ") {
		t.Errorf("wrote %v with the entries %s, want %s\n%s", files, entriesOf(h), local, logged(h))
	}
}

func TestAVariableIsSentHoweverItIsNamed(t *testing.T) {
	p := newProject(t, map[string]string{"main.kjb": cartetest.Job("main", "Start",
		entry("script", "EVAL", tags("script", `parent_job.getVariable("IN_SCRIPT") + parent_job.getVariable('in.script') // UNUSED`)),
		entry("test", "SIMPLE_EVAL", tags("valuetype", "variable", "variablename", "BARE")),
		entry("shell", "SHELL", tags("insertScript", "Y", "script", "echo $IN_SHELL/x %IN_BATCH%")),
		entry("plugin", "Other", `<option value="${IN_ATTRIBUTE}"/>`),
	)})
	used := []string{"IN_SCRIPT", "in.script", "BARE", "BEHIND", "IN_SHELL", "IN_BATCH", "IN_ATTRIBUTE"}
	must(t, os.MkdirAll(vars.Home(), 0o700))
	must(t, os.WriteFile(vars.PropertiesFile(), []byte(strings.Join(used, "=1\n")+"=1\nBARE=${BEHIND}\nUNUSED=hunter2\nIN=hunter2\n"), 0o600))
	var sent []byte
	front := newFront(t, cartetest.Start(t, nil), func(r *http.Request) {
		if strings.Contains(r.URL.Path, "register") {
			sent, _ = httputil.DumpRequest(r, true)
		}
	})
	p.config.Target = delegates.Remote{Server: front.SlaveServer}
	p.expect("main.kjb", true, "")
	for _, name := range used {
		if !strings.Contains(string(sent), "<name>"+name+"</name>") {
			t.Errorf("%s was not sent", name)
		}
	}
	if strings.Contains(string(sent), "hunter2") {
		t.Errorf("sent %s", sent)
	}
}

func TestOnlyWhatIsUsedIsSent(t *testing.T) {
	other := tags("slaveservers", tags("slaveserver", tags("name", "other", "password", "${OTHER_PASSWORD}")))
	p := newProject(t, map[string]string{
		"main.kjb": strings.Replace(cartetest.Job("main", "Start - set - child - sql",
			set("set", "WHICH", "b", "CURRENT_JOB"), entry("child", "TRANS", tags("filename", here+"/${WHICH}.ktr")),
			entry("sql", "SQL", tags("connection", "shared", "sql", "create table t(a int)"))), "<entries>", other+"<entries>", 1),
		"a.ktr": cartetest.Chain("wrong", cartetest.Rows("1", "a")), "b.ktr": cartetest.Chain("right", cartetest.Rows("1", "b")),
	})
	must(t, os.MkdirAll(vars.Home(), 0o700))
	must(t, os.WriteFile(vars.PropertiesFile(), []byte("WHICH=a\nOTHER_PASSWORD=hunter2\nUNUSED=hunter2\nDB=${DIR}/db\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(vars.Home(), "shared.xml"),
		[]byte(tags("sharedobjects", tags("connection", tags("name", "shared", "type", "SQLITE", "database", "${DB}")))), 0o600))
	var sent []byte
	front := newFront(t, cartetest.Start(t, nil), func(r *http.Request) {
		if strings.Contains(r.URL.Path, "register") {
			sent, _ = httputil.DumpRequest(r, true)
		}
	})
	p.config.Target = delegates.Remote{Server: front.SlaveServer}
	if p.expect("main.kjb", true, ""); strings.Contains(string(sent), "hunter2") || strings.Contains(string(sent), "user.home") ||
		!strings.Contains(string(sent), "SQLITE") || !strings.Contains(string(sent), "<name>DB</name>") {
		t.Errorf("sent %s", sent)
	}
	p.config.Target = delegates.Remote{Server: front.SlaveServer, Export: true}
	must(t, os.Remove(filepath.Join(p.Dir, "db")))
	if log := logged(p.expect("main.kjb", true, "")); !strings.Contains(log, "because the run sets WHICH") || !strings.Contains(log, "[right]") {
		t.Errorf("a name that the run chooses logged %s", log)
	}
}

// front stands before a server, and can go away.
type front struct {
	*cartetest.Server
	away atomic.Bool
	to   atomic.Pointer[cartetest.Server]
}

func newFront(t *testing.T, behind *cartetest.Server, see func(*http.Request)) *front {
	f := new(front)
	f.to.Store(behind)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if f.away.Load() {
			panic(http.ErrAbortHandler)
		}
		if see != nil {
			see(r)
		}
		to, _ := url.Parse(strings.TrimSuffix(f.to.Load().URL(), "/kettle/"))
		httputil.NewSingleHostReverseProxy(to).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	f.Server = cartetest.At(t, proxy.Listener.Addr().String())
	return f
}

func startEndless(ctx context.Context, t *testing.T, on *cartetest.Server) delegates.Handle {
	t.Setenv("KETTLE_HOME", t.TempDir())
	doc, err := graph.Parse([]byte(cartetest.Endless("endless")), "")
	must(t, err)
	h, err := delegates.ExecuteTransformation(ctx, doc, delegates.TransExecutionConfiguration{
		Configuration: execution.Configuration{Target: delegates.Remote{Server: on.SlaveServer}}, KeepRows: 2,
	})
	must(t, err)
	until(t, "rows", func() bool { m := h.StepMetrics(); return len(m) == 3 && m[2].Lines.Read > 2 })
	return h
}

func TestARemoteTransformationIsControlledLikeALocalOne(t *testing.T) {
	carte := cartetest.Start(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	h := startEndless(ctx, t, carte)
	if rows, err := h.Sniff(ctx, "wait", -1, 3); err != nil || row.Count(rows) != 3 || rows[0].Columns[0].Strings[0] != "drop" {
		t.Errorf("sniffed %v, %v", rows, err)
	}
	for _, want := range []execution.Status{execution.Paused, execution.Running} {
		for range 2 {
			map[execution.Status]func(){execution.Paused: h.Pause, execution.Running: h.Resume}[want]()
		}
		until(t, string(want), func() bool { return string(h.StepMetrics()[2].Status) == string(want) && h.Status() == want })
	}
	cancel()
	if outcome, err := h.Wait(); err != nil || !outcome.Stopped || h.Status() != execution.Stopped || row.Count(h.Rows("end")) != 2 {
		t.Errorf("ended with %+v, %v, %s and the rows %v", outcome, err, h.Status(), h.Rows("end"))
	}
}

func TestWatchingOutlastsAServerThatIsAway(t *testing.T) {
	front := newFront(t, cartetest.Start(t, nil), nil)
	h := startEndless(t.Context(), t, front.Server)
	front.away.Store(true)
	until(t, "the report", func() bool { return strings.Contains(logged(h), "does not answer") })
	h.Stop()
	front.away.Store(false)
	if outcome, err := h.Wait(); err != nil || !outcome.Stopped || !strings.Contains(logged(h), "is back") || strings.Count(logged(h), "Dispatching") != 1 {
		t.Errorf("ended with %+v, %v\n%s", outcome, err, logged(h))
	}

	h = startEndless(t.Context(), t, front.Server)
	front.to.Store(cartetest.Start(t, nil))
	if outcome, err := h.Wait(); err == nil || outcome.Errors == 0 || !strings.Contains(logged(h), "the run is lost") {
		t.Errorf("a restart gave %+v, %v\n%s", outcome, err, logged(h))
	}
}

func TestEntriesRunOnTheirSlaveServer(t *testing.T) {
	carte := cartetest.Start(t, nil)
	servers := tags("slaveservers", tags("slaveserver", tags(
		"name", "remote", "hostname", carte.Host, "port", "${PORT}", "username", carte.User, "password", carte.Password)))
	job := func(hops string, entries ...string) string {
		return strings.Replace(cartetest.Job("main", hops, entries...), "<entries>", servers+"<entries>", 1)
	}
	on := tags("slave_server_name", "remote")
	p := newProject(t, map[string]string{
		"rows.kjb": job("Start - make > each", entry("make", "TRANS", on+tags("filename", here+"/make.ktr")),
			entry("each", "JOB", on+tags("filename", here+"/sub.kjb", "pass_export", "Y", "exec_per_row", "Y",
				"parameters", tags("parameter", tags("name", "P", "stream_name", "word"))))),
		"make.ktr":    cartetest.Chain("make", cartetest.Rows("2", "w"), cartetest.Step("keep", "RowsToResult", "")),
		"sub.kjb":     withParameter(cartetest.Job("sub", "Start - t", trace("t", "${P}@${Internal.Slave.Server.Name}")), "P"),
		"unknown.kjb": job("Start - a", entry("a", "TRANS", tags("slave_server_name", "other", "filename", here+"/make.ktr"))),
		"endless.ktr": cartetest.Endless("endless"),
		"waits.kjb":   job("Start - a", entry("a", "TRANS", on+tags("filename", here+"/endless.ktr"))),
		"leaves.kjb":  job("Start - a", entry("a", "TRANS", on+tags("filename", here+"/endless.ktr", "wait_until_finished", "N"))),
	})
	p.config.Variables["PORT"] = string(carte.Port)
	const traced = "w@test;w@test;"
	if log := logged(p.expect("rows.kjb", true, traced)); !strings.Contains(log, "keep.0 - Finished processing") {
		t.Errorf("the remote log is missing from %s", log)
	}
	if log := logged(p.expect("unknown.kjb", false, traced)); !strings.Contains(log, `no slave server "other"`) {
		t.Errorf("logged %s", log)
	}
	serverSays := func(status string) {
		until(t, status, func() bool {
			_, answer := carte.Ask("transStatus?xml=Y&name=endless", "")
			return strings.Contains(answer, tags("status_desc", status))
		})
	}
	for _, stop := range []func(delegates.Handle){delegates.Handle.Stop, func(delegates.Handle) { carte.Ask("stopTrans?name=endless", "") }} {
		h := p.start("waits.kjb")
		serverSays("Running")
		stop(h)
		serverSays("Stopped")
		if outcome, _ := h.Wait(); outcome.OK {
			t.Error("a job whose child was stopped went well")
		}
	}
	p.expect("leaves.kjb", true, traced)
	serverSays("Running")
}
