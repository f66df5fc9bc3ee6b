package server_test

import (
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	. "spoon/cmd/cartetest"
	"spoon/engine/carte/message"
	"spoon/engine/carte/server"
	"spoon/engine/encr"
	"spoon/engine/entry/entrytest"
	"spoon/engine/execution"
	"spoon/engine/vars"
)

var tags, entry = entrytest.Tags, entrytest.Entry

// site is a server with a folder of documents.
type site struct {
	*Server
	t   testing.TB
	dir string
}

func newSite(t testing.TB, change func(*server.Config)) site {
	dir := t.TempDir()
	t.Setenv("KETTLE_HOME", dir)
	return site{Start(t, change), t, dir}
}

// file writes one, and gives its name for a query.
func (s site) file(name, content string) string {
	name = filepath.Join(s.dir, name)
	Must(s.t, os.MkdirAll(filepath.Dir(name), 0o700))
	Must(s.t, os.WriteFile(name, []byte(content), 0o600))
	return url.QueryEscape(name)
}

// expect checks an answer's status, and that it holds a text.
func (s site) expect(status int, text, path, body string, headers ...string) (answer string) {
	s.t.Helper()
	got, answer := s.Ask(path, body, headers...)
	if got != status || !strings.Contains(answer, text) {
		s.t.Fatalf("%s gave %d, want %d and %q:\n%s", path, got, status, text, answer)
	}
	return answer
}

func (s site) order(path, body string) (id string) {
	s.t.Helper()
	var verdict message.WebResult
	Must(s.t, xml.Unmarshal([]byte(s.expect(200, "<result>OK</result>", path, body)), &verdict))
	return verdict.ID
}

func (s site) await(path string, status execution.Status) (answer string) {
	s.t.Helper()
	Until(s.t, path+" to be "+string(status), func() bool {
		_, answer = s.Ask(path+"&xml=Y", "")
		return strings.Contains(answer, tags("status_desc", string(status)))
	})
	return answer
}

func (s site) logOfJob(query string) string {
	s.t.Helper()
	var status message.JobStatus
	Must(s.t, xml.Unmarshal([]byte(s.await("jobStatus?"+query, execution.Finished)), &status))
	return fmt.Sprint(status.Log)
}

func TestSchedulersFindTheirRuns(t *testing.T) {
	s := newSite(t, nil)
	job := s.file("greet.kjb", strings.Replace(Job("other name", "Start - say", Say("say", "${WHO} in ${WHERE}")),
		"<entries>", tags("parameters", tags("parameter", tags("name", "WHO", "default_value", "nobody")))+"<entries>", 1))
	first := s.order("executeJob/?WHO=Ana&WHERE=Rome&job="+job, "")
	s.expect(200, "Job started", "executeJob", "WHO=Zo%C3%AB&job="+job, "Content-Type", "application/x-www-form-urlencoded")
	for query, want := range map[string]string{"id=" + first: "Ana in Rome", "name=greet": "Zoë in ${WHERE}", "name=other+name": "Zoë"} {
		if log := s.logOfJob(query); !strings.Contains(log, want) {
			t.Errorf("%s logged %s, want %q", query, log, want)
		}
	}
	s.order("startJob?id="+first, "")
	if log := s.logOfJob("id=" + first); strings.Count(log, "Ana in Rome") != 2 {
		t.Errorf("a second start logged %s", log)
	}
	s.expect(200, "<jobstatus>", "status?xml=Y", "", "Accept", "application/json, text/plain, */*")
	s.order("removeJob?id="+first, "")
	s.expect(404, "could not be found", "jobStatus?xml=Y&id="+first, "")
	s.expect(404, "could not be found", "transStatus?xml=Y&name=a&id="+first, "")
	s.expect(200, "ERROR", "stopTrans?id="+first, "")
	s.expect(404, "none.kjb", "executeJob?job="+url.QueryEscape(filepath.Join(s.dir, "none.kjb")), "")
	s.expect(400, "is a job", "executeTrans?trans="+job, "")
	s.expect(400, "not a log level", "executeJob?level=loud&job="+job, "")
	s.expect(400, "names no repository", "runJob?job=/greet", "")
}

func TestRepositories(t *testing.T) {
	s := newSite(t, func(c *server.Config) { c.Repository.Name = "files" })
	s.file(".kettle/repositories.xml", tags("repositories", tags("repository", tags("id", "KettleFileRepository", "name", "files", "base_directory", s.dir))))
	s.file("etl/child.ktr", Chain("child", Rows("3", "a")))
	s.file("etl/load.kjb", Job("load", "Start - child", entry("child", "TRANS", tags("specification_method", "rep_name", "directory", "/etl", "transname", "child"))))
	s.order("executeTrans?rep=files&user=None&pass=None&trans=/etl/child", "")
	s.order("runTrans?trans=etl/child", "")
	if log := s.logOfJob("id=" + s.order("runJob?job=/etl/load", "")); !strings.Contains(log, "W=3") {
		t.Errorf("logged %s", log)
	}
	s.expect(404, "ERROR", "executeJob?rep=files&job=/etl/none", "")
}

func TestExecuteTransAnswersWithWhatStepsWrite(t *testing.T) {
	s := newSite(t, nil)
	toServlet := tags("file", tags("servlet_output", "Y"))
	text := Step("out", "TextFileOutput", tags("header", "Y", "format", "UNIX")+toServlet)
	for want, step := range map[string]string{
		"word\n<b>\n<b>\n": text,
		`{"data":[{"word":"<b>"},{"word":"<b>"}]}`: Step("out", "JsonOutput",
			tags("jsonBloc", "data", "operation_type", "writetofile", "nrRowsInBloc", "0")+toServlet+entrytest.Field("name", "word")),
		"<word>&lt;b></word>": Step("out", "XMLOutput", tags("xml_main_element", "Rows", "xml_repeat_element", "Row")+toServlet),
	} {
		s.expect(200, want, "executeTrans?trans="+s.file("a.ktr", Chain("a", Rows("2", "&lt;b&gt;"), step)), "")
	}
	abort := Step("abort", "Abort", tags("row_threshold", "0", "message", "no good", "abort_option", "ABORT_WITH_ERROR"))
	s.expect(500, "abort", "executeTrans?trans="+s.file("a.ktr", Chain("a", Rows("2", "a"), abort)), "")
	s.expect(500, "Unheard", "executeTrans?trans="+s.file("a.ktr", Chain("a", Rows("2", "a"), Step("x", "Unheard", ""))), "")

	request, _ := http.NewRequest(http.MethodGet, s.URL()+"executeTrans?trans="+s.file("a.ktr", Chain("a", Rows("2", "a"), text, abort)), nil)
	request.SetBasicAuth(User, Password)
	if response, err := http.DefaultClient.Do(request); err == nil {
		defer response.Body.Close()
		if part, err := io.ReadAll(response.Body); err == nil {
			t.Errorf("a run that failed gave the whole answer %q", part)
		}
	}
}

func TestSniffAndPictures(t *testing.T) {
	s := newSite(t, nil)
	id := s.order("addTrans?xml=Y", tags("transformation_configuration", Endless("a")))
	s.await("transStatus?id="+id, execution.Waiting)
	s.order("startTrans?id="+id, "")
	s.await("transStatus?id="+id, execution.Running)
	s.expect(200, "running already", "startTrans?id="+id, "")
	s.expect(200, "stop it first", "removeTrans?id="+id, "")
	for _, side := range []string{"input", "output"} {
		s.expect(200, "<nr_rows>3</nr_rows>", "sniffStep?trans=a&step=end&lines=3&type="+side, "")
	}
	s.expect(404, "no step", "sniffStep?trans=a&step=none&lines=3", "")
	_, err := png.Decode(strings.NewReader(s.expect(200, "PNG", "transImage?name=a", "")))
	Must(t, err)
	s.order("stopTrans?id="+id, "")
	s.await("transStatus?id="+id, execution.Stopped)
}

func TestRunsBeyondTheLimitWaitInOrder(t *testing.T) {
	s := newSite(t, func(c *server.Config) { c.Running, c.Queued = 1, 3 })
	blocker := s.order("addTrans", tags("transformation_configuration", Endless("a")))
	s.order("startExec?id="+blocker, "")
	trace := filepath.Join(s.dir, "trace")
	job := s.file("a.kjb", Job("a", "Start - note", entry("note", "WRITE_TO_FILE", tags("filename", trace, "appendFile", "Y", "content", "${N}"))))
	var ids []string
	for n := range 3 {
		ids = append(ids, s.order(fmt.Sprintf("executeJob?N=%d&job=%s", n, job), ""))
	}
	s.expect(503, "queue is full", "executeJob?job="+job, "")
	s.expect(200, "carte_runs_queued 3\n", "../metrics", "")
	s.order("stopJob?id="+ids[1], "")
	s.await("jobStatus?id="+ids[1], execution.Stopped)
	s.order("stopTrans?id="+blocker, "")
	s.await("jobStatus?id="+ids[2], execution.Finished)
	if traced, _ := os.ReadFile(trace); string(traced) != "02" {
		t.Errorf("ran %q", traced)
	}
	s.expect(200, `carte_runs_total{kind="job",outcome="finished"} 2`, "../metrics", "")
}

func TestOldRunsAndLinesAreForgotten(t *testing.T) {
	for name, limit := range map[string]func(*server.Config){
		"count": func(c *server.Config) { c.Kept = 1 },
		"size":  func(c *server.Config) { c.KeptBytes = 1 },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, func(c *server.Config) { limit(c); c.LogLines = 2 })
			job := s.file("a.kjb", Job("a", "Start - say", Say("say", "early")))
			first := s.order("executeJob?job="+job, "")
			if log := s.logOfJob("id=" + first); strings.Contains(log, "early") || !strings.Contains(log, "finished") {
				t.Errorf("kept %s", log)
			}
			s.logOfJob("id=" + s.order("executeJob?job="+job, ""))
			s.expect(404, "ERROR", "jobStatus?xml=Y&id="+first, "")
		})
	}
}

func TestVariablesStayInTheirRun(t *testing.T) {
	s := newSite(t, nil)
	set := entry("set", "SET_VARIABLES", tags("replacevars", "Y")+entrytest.Field("variable_name", "MINE", "variable_value", "${N}", "variable_type", "JVM"))
	job := s.file("a.kjb", Job("a", "Start - before - set - after", Say("before", "was ${MINE}."), set, Say("after", "is ${MINE}.")))
	var ids []string
	for n := range 20 {
		ids = append(ids, s.order(fmt.Sprintf("executeJob?N=%d&job=%s", n, job), ""))
	}
	for n, id := range ids {
		if log := s.logOfJob("id=" + id); !strings.Contains(log, "was ${MINE}.") || !strings.Contains(log, fmt.Sprintf("is %d.", n)) {
			t.Errorf("run %d logged %s", n, log)
		}
	}
}

func TestPackages(t *testing.T) {
	s := newSite(t, func(c *server.Config) { c.Upload = 1 << 20 })
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
	zipOf := func(name, content string) string {
		data, err := message.Package(map[string][]byte{name: []byte(content)})
		Must(t, err)
		return string(data)
	}
	job := Job("a", "Start - write", entry("write", "WRITE_TO_FILE", tags("filename", "${Internal.Entry.Current.Directory}/made", "content", "x")))
	s.expect(400, "outside", "registerPackage?type=job&load=a.kjb", zipOf("../a.kjb", job))
	s.expect(400, "must name a file", "registerPackage?type=job&load=../a.kjb", zipOf("a.kjb", job))
	s.expect(400, "holds no b.kjb", "registerPackage?type=job&load=b.kjb", zipOf("a.kjb", job))
	s.expect(400, "is a job", "registerPackage?type=trans&load=a.kjb", zipOf("a.kjb", job))
	s.expect(400, "no zip", "registerPackage?type=job&load=a.kjb", job)
	s.expect(413, "1 MiB", "registerPackage?type=job&load=a.kjb", zipOf("a.kjb", strings.Repeat(" ", 2<<20)))
	s.expect(413, "1 MiB", "registerJob", strings.Repeat(" ", 1<<20+1))
	s.expect(400, "holds no", "registerJob", job)
	id := s.order("addExport?type=job&load=in/a.kjb", zipOf("in/a.kjb", job))
	s.order("startJob?id="+id, "")
	s.logOfJob("id=" + id)
	s.order("removeJob?id="+id, "")
	folders, _ := filepath.Glob(filepath.Join(temporary, "*"))
	if left, _ := filepath.Glob(filepath.Join(temporary, "*", "files", "in", "*")); len(folders) != 1 || len(left) != 1 || filepath.Base(left[0]) != "made" {
		t.Errorf("left %v in %v, want only what the run wrote", left, folders)
	}
}

func TestOnlyLoginsAndOurOwnPageMayAct(t *testing.T) {
	s := newSite(t, nil)
	job := "executeJob?pass=hunter2&note=%3Cscript%3E&job=" + s.file("a.kjb", Job("a", ""))
	for _, headers := range [][]string{
		{"User-Agent", "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"}, {"Sec-Fetch-Site", "none"}, {"Origin", "null"},
	} {
		if page := s.expect(403, "&lt;script&gt;", job, "", headers...); strings.Contains(page, "hunter2") {
			t.Error("the page shows the password")
		}
		s.expect(403, "Nothing has happened", "registerJob", "x", headers...)
		s.expect(200, "Online", "status?xml=Y", "", headers...)
	}
	s.expect(404, "ERROR", "jobStatus?xml=Y&name=a", "")
	s.expect(200, "OK", job, "", "User-Agent", "Mozilla/5.0 (Windows NT 10.0; en-US) WindowsPowerShell/5.1")
	s.Password = "wrong"
	for _, path := range []string{job, "status", "../metrics", "page/status.js", "none"} {
		s.expect(401, "Unauthorized", path, "")
	}
}

func TestPropertiesHoldNoSecret(t *testing.T) {
	s := newSite(t, nil)
	s.file(".kettle/kettle.properties", "HOST=a&b\nDB_PASSWORD=hunter2\nOTHER=Encrypted 2be98afc86aa7f2e4cb1aa265cd86aac8\n"+
		"DROP=sftp://ann:hunter2@files/in\nDWH=jdbc:postgresql://db/dwh?password=hunter2\n")
	text, err := encr.Encoder{}.Decode(s.expect(200, "", "properties?xml=Y", ""))
	if err != nil || !strings.HasSuffix(text, `<properties><entry key="HOST">a&amp;b</entry></properties>`) {
		t.Errorf("gave %s, %v", text, err)
	}
}

func TestConfigFile(t *testing.T) {
	read := func(inner, outer string) (server.Config, []string, error) {
		return server.ReadConfig([]byte(tags("slave_config", tags("slaveserver", inner)+outer)), vars.New(map[string]string{"PORT": "81"}))
	}
	c, unused, err := read(tags("name", "one", "port", "${PORT}", "username", "ana", "password", "OBF:1v8w1uh21z7k1ym71z7i1ugo1v9q"),
		tags("max_log_lines", "0", "object_timeout_minutes", "5", "max_running", "2", "masters", tags("slaveserver", "")))
	if err != nil || c.Address != "localhost:81" || !c.Logins.Admits("ana", "cluster") || c.LogLines != 5000 ||
		c.KeptFor != 5*time.Minute || c.Running != 2 || fmt.Sprint(unused) != "[masters]" {
		t.Errorf("read %+v, %v, %v", c, unused, err)
	}
	for want, parts := range map[string][2]string{
		"<slaveserver/port>":     {"", ""},
		"<max_queued>":           {tags("port", "1"), tags("max_queued", "-1")},
		"<slaveserver/password>": {tags("port", "1", "username", "ana"), ""},
		"keyStore>":              {tags("port", "1", "sslMode", "Y"), ""},
		"${UNSET}":               {tags("port", "1", "username", "ana", "password", "${UNSET}"), ""},
	} {
		if _, _, err := read(parts[0], parts[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a word of %s", err, want)
		}
	}
}

// afterRuns takes a server through runs of a job with a child transformation, and then measures the process.
func afterRuns(s site, runs int) (heap uint64, goroutines int) {
	s.file("child.ktr", Chain("child", Rows("100", "a"), Step("end", "Dummy", "")))
	job := s.file("a.kjb", Job("a", "Start - child", entry("child", "TRANS", tags("filename", "${Internal.Entry.Current.Directory}/child.ktr"))))
	var clients sync.WaitGroup
	for range 2 {
		clients.Go(func() {
			for range runs / 2 {
				s.logOfJob("id=" + s.order("executeJob?job="+job, ""))
			}
		})
	}
	clients.Wait()
	runtime.GC()
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return memory.HeapAlloc, runtime.NumGoroutine()
}

func TestRunsLeaveNothingBehind(t *testing.T) {
	s := newSite(t, func(c *server.Config) { c.Kept = 20 })
	heap, goroutines := afterRuns(s, 50)
	laterHeap, laterGoroutines := afterRuns(s, 400)
	if laterHeap > heap+300<<10 || laterGoroutines > goroutines+10 {
		t.Errorf("the heap went from %d to %d bytes, and the goroutines from %d to %d", heap, laterHeap, goroutines, laterGoroutines)
	}
}

func BenchmarkTenThousandRuns(b *testing.B) {
	s := newSite(b, nil)
	for done := 2000; done <= 10000; done += 2000 {
		heap, goroutines := afterRuns(s, 2000)
		b.Logf("after %5d runs: %d KiB, %d goroutines", done, heap>>10, goroutines)
	}
}
