package cluster_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"spoon/delegates"
	"spoon/engine/cluster"
	"spoon/engine/cluster/clustertest"
	"spoon/engine/cluster/temporal"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/graph"
)

const (
	patience = 4 * time.Second
	forever  = 4 * time.Minute // for what must happen, on the slowest machine
)

// TestMain also lets the test program stand in for carte.
func TestMain(m *testing.M) {
	var err error
	switch {
	case len(os.Args) > 1 && os.Args[1] == cluster.OrderCommand:
		err = temporal.Obey(os.Stdin)
	case len(os.Args) > 1 && os.Args[1] == "worker":
		go func() { // so that no worker outlives the tests
			_, _ = io.Copy(io.Discard, os.Stdin)
			os.Exit(1)
		}()
		err = temporal.Work(os.Args[2:], delegates.WorkerHost)
	default:
		m.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// rig is a Temporal development server and three worker processes.
type rig struct {
	tb                       testing.TB
	program, folder, address string
	server                   *exec.Cmd
	workers                  map[int]*exec.Cmd
	output                   text
}

// text is a log that is safe for concurrent use.
type text struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (t *text) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buffer.Write(p)
}

func (t *text) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buffer.String()
}

func must[T any](v T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return v
	}
}

func eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for began := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > forever {
			tb.Fatalf("waited in vain until %s", what)
		}
	}
}

func newRig(tb testing.TB) *rig {
	program, err := exec.LookPath("temporal")
	if err != nil {
		home, _ := os.UserHomeDir()
		program, err = exec.LookPath(filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "spoon/temporal/bin/temporal"))
	}
	if err != nil {
		tb.Skip("these tests need Temporal's command line: put temporal on the PATH, or micromamba or conda and run make test")
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(tb)
	r := &rig{tb: tb, program: program, folder: tb.TempDir(), address: listener.Addr().String(), workers: map[int]*exec.Cmd{}}
	listener.Close()
	tb.Setenv("KETTLE_HOME", r.folder)
	tb.Setenv("SPOON_CLUSTER", r.address)
	tb.Setenv("SPOON_CLUSTER_FOLDER", filepath.Join(r.folder, "shared"))
	tb.Setenv("SPOON_CLUSTER_NAMESPACE", "etl")
	tb.Setenv("SPOON_CLUSTER_QUEUE", "nightly")
	tb.Setenv("SPOON_CLUSTER_PATIENCE", patience.String())
	tb.Setenv("SPOON_CLUSTER_CARTE", must(os.Executable())(tb))
	tb.Cleanup(func() {
		for _, worker := range r.workers {
			kill(worker)
		}
		if kill(r.server); tb.Failed() {
			tb.Log(r.output.String())
		}
	})
	r.startServer()
	for range 3 {
		r.addWorker()
	}
	return r
}

func kill(cmd *exec.Cmd) {
	if cmd != nil && cmd.Process != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait()
	}
}

func (r *rig) launch(env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = &r.output, &r.output
	must(cmd.StdinPipe())(r.tb)
	must(0, cmd.Start())(r.tb)
	return cmd
}

func (r *rig) startServer() {
	_, port, _ := net.SplitHostPort(r.address)
	r.server = r.launch(nil, r.program, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--namespace", "etl",
		"--db-filename", filepath.Join(r.folder, "temporal.db"), "--sqlite-pragma", "synchronous=OFF", "--sqlite-pragma", "journal_mode=WAL", "--log-level", "never")
	eventually(r.tb, "the server listens", func() bool {
		conn, err := net.Dial("tcp", r.address)
		return err == nil && conn.Close() == nil
	})
	eventually(r.tb, "the server answers", func() bool { _, err := r.ask("workflow", "count"); return err == nil })
}

func (r *rig) ask(args ...string) (string, error) {
	out, err := exec.Command(r.program, append(args, "--address", r.address, "--namespace", "etl")...).CombinedOutput()
	return string(out), err
}

func (r *rig) addWorker(env ...string) {
	worker := r.launch(env, os.Getenv("SPOON_CLUSTER_CARTE"), "worker", "-cluster="+r.address, "-slots=2")
	r.workers[worker.Process.Pid] = worker
	r.output.await(r.tb, fmt.Sprintf(` %d@.* takes tasks`, worker.Process.Pid))
}

// replaceWorker kills one without warning.
func (r *rig) replaceWorker(pid string) {
	n, _ := strconv.Atoi(pid)
	kill(r.workers[n])
	delete(r.workers, n)
	r.addWorker()
}

// await gives the last group of a pattern, once the text has it.
func (t *text) await(tb testing.TB, pattern string) string {
	tb.Helper()
	var groups []string
	compiled := regexp.MustCompile(pattern)
	eventually(tb, "the log has "+pattern, func() bool { groups = compiled.FindStringSubmatch(t.String()); return groups != nil })
	return groups[len(groups)-1]
}

// project is a folder of documents and input, and a web server at ${GATE} that can hold their steps up.
type project struct {
	tb        testing.TB
	in, out   string
	gate      string
	log       text
	free      atomic.Int64 // how many more requests pass at once
	held      atomic.Int64
	open      func()
	variables map[string]string
}

func newProject(tb testing.TB, documents map[string]string) *project {
	p := &project{tb: tb, in: tb.TempDir(), out: tb.TempDir(), variables: map[string]string{}}
	opened, open := context.WithCancel(tb.Context())
	p.open = open
	p.free.Store(1 << 40)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if p.free.Add(-1) < 0 {
			p.held.Add(1)
			<-opened.Done()
		}
		fmt.Fprint(w, "through")
	}))
	p.gate = server.URL
	tb.Cleanup(func() {
		if server.Close(); tb.Failed() {
			tb.Log(p.log.String())
		}
	})
	clustertest.WriteInput(tb, filepath.Join(p.in, "in.csv"), 20_000)
	for name, xml := range documents {
		must(0, os.WriteFile(filepath.Join(p.in, name), []byte(xml), 0o666))(tb)
	}
	return p
}

func (p *project) awaitHeld(n int64) {
	p.tb.Helper()
	eventually(p.tb, "the steps are at the gate", func() bool { return p.held.Load() >= n })
}

func (p *project) configuration(out string) delegates.ExecutionConfiguration {
	variables := map[string]string{"IN": p.in, "OUT": out, "GATE": p.gate}
	maps.Copy(variables, p.variables)
	return delegates.ExecutionConfiguration{Variables: variables, LogLevel: logs.Detailed}
}

// local runs a document on this machine, and gives the folder of its output.
func (p *project) local(name string) (out string, outcome result.Result) {
	out = p.tb.TempDir()
	return out, p.wait(must(delegates.RunFile(p.tb.Context(), filepath.Join(p.in, name), p.configuration(out)))(p.tb))
}

func (p *project) submit(name string, resume bool) delegates.Handle {
	p.tb.Helper()
	config := p.configuration(p.out)
	config.Target, config.LogSinks = delegates.Cluster{}, []logs.Sink{logs.To(&p.log)}
	if resume {
		doc := must(graph.Open(filepath.Join(p.in, name)))(p.tb)
		return must(delegates.ExecuteJob(p.tb.Context(), doc, delegates.JobExecutionConfiguration{Configuration: config, Resume: true}))(p.tb)
	}
	return must(delegates.RunFile(p.tb.Context(), filepath.Join(p.in, name), config))(p.tb)
}

func (p *project) wait(handle delegates.Handle) result.Result {
	p.tb.Helper()
	select {
	case <-handle.Done():
	case <-time.After(forever):
		p.tb.Fatal("the run does not end")
	}
	return must(handle.Wait())(p.tb)
}

func (p *project) succeed(handle delegates.Handle) result.Result {
	p.tb.Helper()
	outcome := p.wait(handle)
	if !outcome.OK {
		p.tb.Fatalf("the run ended with %+v", outcome)
	}
	return outcome
}

func (p *project) written(name string) string {
	data, _ := os.ReadFile(filepath.Join(p.out, name))
	return string(data)
}
