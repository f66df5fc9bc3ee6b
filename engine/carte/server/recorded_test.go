package server_test

import (
	"archive/zip"
	"bufio"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/beevik/etree"

	. "spoon/cmd/cartetest"
	"spoon/engine/carte/client"
	"spoon/engine/carte/message"
	"spoon/engine/execution"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/step/steptest"
	"spoon/engine/vars"
	"spoon/graph"
)

// recording is a conversation with Kettle's Carte, which is kept beside the project and not in it.
const recording = "../../../../shared/kettle/carte"

// recorded is a request or a reply: a line, headers, a blank line and the body.
type recorded struct {
	first   string
	headers []string
	body    string
}

func readRecorded(t *testing.T, pattern string) (name string, r recorded) {
	names, _ := filepath.Glob(filepath.Join(recording, pattern))
	if len(names) == 0 {
		t.Skip("the recorded conversation is not here")
	}
	data, err := os.ReadFile(names[0])
	Must(t, err)
	lines := bufio.NewReader(bytes.NewReader(data))
	for line, _ := lines.ReadString('\n'); strings.TrimSpace(line) != ""; line, _ = lines.ReadString('\n') {
		if header, text, _ := strings.Cut(strings.TrimSpace(line), ": "); r.first == "" {
			r.first = strings.TrimSpace(line)
		} else {
			r.headers = append(r.headers, header, text)
		}
	}
	body, _ := io.ReadAll(lines)
	r.body = string(body)
	return filepath.Base(names[0]), r
}

// shapeOf is the tags of an answer in their order, with a list's items once each.
func shapeOf(answer string) string {
	tree := etree.NewDocument()
	if tree.ReadFromString(answer) != nil || tree.Root() == nil || tree.Root().Tag == "html" {
		return "a page"
	}
	var shape func(*etree.Element) string
	shape = func(el *etree.Element) string {
		var parts []string
		for _, child := range el.ChildElements() {
			parts = append(parts, shape(child))
		}
		return strings.TrimSuffix(el.Tag+"("+strings.Join(slices.Compact(parts), " ")+")", "()")
	}
	return shape(tree.Root())
}

func textIn(answer, tag string) string {
	if found := regexp.MustCompile("<" + tag + ">([^<]*)<").FindStringSubmatch(answer); found != nil {
		return found[1]
	}
	return ""
}

func TestRecordedRequestsGetRepliesOfTheSameShape(t *testing.T) {
	readRecorded(t, "01-*")
	s := newSite(t, nil)
	t.Setenv("TMPDIR", t.TempDir())
	Must(t, os.CopyFS(s.dir, os.DirFS(filepath.Join(recording, "files"))))
	s.file(".kettle/repositories.xml", tags("repositories", tags("repository", tags("id", "KettleFileRepository", "name", "files", "base_directory", s.dir))))
	ours := map[string]string{"/srv/etl/etl": s.dir, "/srv/etl": s.dir, "%2Fsrv%2Fetl": url.QueryEscape(s.dir)}
	adapt := func(text string) string {
		for _, theirs := range slices.Backward(slices.Sorted(maps.Keys(ours))) {
			text = strings.ReplaceAll(text, theirs, ours[theirs])
		}
		return text
	}
	for n := 1; n <= 56; n++ {
		name, request := readRecorded(t, fmt.Sprintf("%02d-*.request", n))
		_, reply := readRecorded(t, fmt.Sprintf("%02d-*.reply", n))
		wantStatus, _ := strconv.Atoi(reply.first)
		wantState := textIn(reply.body, "status_desc")
		switch n {
		case 14: // Kettle calls a job that an Abort entry ended Stopped
			wantState = string(execution.FinishedWithErrors)
		case 36: // Kettle calls a run that was stopped Finished
			wantState = string(execution.Stopped)
		case 43: // Kettle fails inside
			wantStatus, reply.body = 404, "<webresult><result>ERROR</result><message/><id/></webresult>"
		case 46: // we also run a file
			wantStatus, reply.body = 200, strings.Replace(reply.body, "ERROR", "OK", 1)
		case 49: // we also go by the id alone
			_, reply = readRecorded(t, "50-*.reply")
			wantStatus, wantState = 200, textIn(reply.body, "status_desc")
		}
		if strings.HasPrefix(request.body, "PK") {
			request.body = repacked(t, request.body, adapt)
		} else {
			request.body = adapt(request.body)
		}
		_, path, _ := strings.Cut(adapt(request.first), " /kettle/")
		var status int
		var answer string
		Until(t, name, func() bool {
			status, answer = s.Ask(path, request.body, append([]string{"Authorization", ""}, request.headers...)...)
			return !strings.Contains(path, "Status/") || textIn(answer, "status_desc") == wantState && (wantState != "Running" || shapeOf(answer) == shapeOf(reply.body))
		})
		if status != wantStatus || shapeOf(answer) != shapeOf(reply.body) || textIn(answer, "result") != textIn(reply.body, "result") && wantState == "" {
			t.Errorf("%s: got %d %s\nwant %d %s\n%s", name, status, shapeOf(answer), wantStatus, shapeOf(reply.body), answer)
		}
		if id := textIn(reply.body, "id"); id != "" && ours[id] == "" {
			ours[id] = textIn(answer, "id")
		}
	}
}

func repacked(t *testing.T, zipped string, adapt func(string) string) string {
	archive, err := zip.NewReader(strings.NewReader(zipped), int64(len(zipped)))
	Must(t, err)
	files := map[string][]byte{}
	for _, file := range archive.File {
		data, err := fs.ReadFile(archive, file.Name)
		Must(t, err)
		files[file.Name] = []byte(adapt(string(data)))
	}
	data, err := message.Package(files)
	Must(t, err)
	return string(data)
}

// replaying is a client of a server that gives the recorded replies with these numbers, the last one for ever.
func replaying(t *testing.T, numbers ...int) *client.Client {
	var replies []recorded
	for _, n := range numbers {
		_, reply := readRecorded(t, fmt.Sprintf("%02d-*.reply", n))
		replies = append(replies, reply)
	}
	kettle := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reply := replies[0]
		replies = replies[min(1, len(replies)-1):]
		for pair := range slices.Chunk(reply.headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		status, _ := strconv.Atoi(reply.first)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply.body)
	}))
	t.Cleanup(kettle.Close)
	c, err := client.New(host.Root(vars.New(nil), logs.Discard(), nil), At(t, kettle.Listener.Addr().String()).SlaveServer)
	Must(t, err)
	return c
}

func TestClientReadsTheRecordedReplies(t *testing.T) {
	for _, c := range []struct {
		kind    graph.Kind
		name    string
		replies []int
		want    execution.Status
		logged  string
		detail  string
	}{
		{graph.Job, "greet", []int{4, 5, 6, 6, 7}, execution.Finished, "greeting - hello Zoë in north", "[greet:true wait:true Success:true]"},
		{graph.Job, "failing", []int{12, 13, 14}, execution.StoppedWithErrors, "give up - ERROR: no input for Zoë", "give up:false"},
		{graph.Job, "long", []int{32, 33, 38}, execution.Stopped, "Job execution finished", "wait:false"},
		{graph.Transformation, "people", []int{15, 16, 17, 18}, execution.Finished, "write.0 - Finished processing", "write:3"},
		{graph.Transformation, "broken", []int{19, 20, 21, 22}, execution.FinishedWithErrors, "ERROR: ", "abort:1"},
		{graph.Transformation, "slow", []int{23, 24, 25, 26, 30, 36}, execution.Stopped, "", "wait:20"},
		{graph.Job, "greet", []int{4, 5, 42}, execution.FinishedWithErrors, "the run is lost", ""},
		{graph.Job, "greet", []int{2}, execution.FinishedWithErrors, "password is wrong", ""},
	} {
		run := replaying(t, c.replies...).Launch(t.Context(), client.Submission{Kind: c.kind, Name: c.name}, client.Watching{})
		<-run.Done()
		var details []string
		for _, e := range run.EntryResults() {
			details = append(details, fmt.Sprintf("%s:%v", e.Entry.Name, e.Result.OK))
		}
		for _, m := range run.StepMetrics() {
			details = append(details, fmt.Sprintf("%s:%d", m.Step, m.Lines.Written))
		}
		lines, _ := run.Log(0)
		if run.Status() != c.want || !strings.Contains(fmt.Sprint(lines), c.logged) || !strings.Contains(fmt.Sprint(details), c.detail) {
			t.Errorf("%v gave %s, %v and %v", c.replies, run.Status(), details, lines)
		}
	}
	rows, err := replaying(t, 27).Sniff(t.Context(), client.RunID{}, client.Output, "wait", 0, 3)
	if got := steptest.Lines(rows...); err != nil || !strings.Contains(fmt.Sprint(got), "row 8") || rows[0].Len != 3 {
		t.Errorf("sniffed %q, %v", got, err)
	}
	if o, err := replaying(t, 34).Overview(t.Context()); err != nil || len(o.Runs) != 7 || o.Runs[0].Name != "long" || o.Cores != 2 {
		t.Errorf("listed %+v, %v", o, err)
	}
	if err := replaying(t, 44).Stop(t.Context(), client.RunID{}, false); err == nil || strings.Contains(err.Error(), "\n") {
		t.Errorf("an order for no run gave %v", err)
	}
}
