package clustertest

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"
)

const (
	Patience = 4 * time.Second
	Forever  = 4 * time.Minute // for what must happen, on the slowest machine
)

// Rig is a Temporal development server and three workers. The environment names them, for this program and those that it starts.
type Rig struct {
	Folder, Address string

	tb              testing.TB
	temporal, carte string
	server          *exec.Cmd
	workers         map[int]*exec.Cmd
	output          Text
}

// NewRig skips the test where there is no Temporal. Build compiles a program.
func NewRig(tb testing.TB, build func(tb testing.TB, name string) string) *Rig {
	program, err := exec.LookPath("temporal")
	if err != nil {
		home, _ := os.UserHomeDir()
		program, err = exec.LookPath(filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "spoon/temporal/bin/temporal"))
	}
	if err != nil {
		tb.Skip("these tests need Temporal's command line: put temporal on the PATH, or micromamba or conda and run make test")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	r := &Rig{tb: tb, temporal: program, carte: build(tb, "carte"), Folder: tb.TempDir(), Address: listener.Addr().String(), workers: map[int]*exec.Cmd{}}
	listener.Close()
	tb.Setenv("KETTLE_HOME", r.Folder)
	tb.Setenv("SPOON_CLUSTER", r.Address)
	tb.Setenv("SPOON_CLUSTER_FOLDER", filepath.Join(r.Folder, "shared"))
	tb.Setenv("SPOON_CLUSTER_NAMESPACE", "etl")
	tb.Setenv("SPOON_CLUSTER_QUEUE", "nightly")
	tb.Setenv("SPOON_CLUSTER_PATIENCE", Patience.String())
	tb.Setenv("SPOON_CLUSTER_CARTE", r.carte)
	tb.Cleanup(func() {
		for _, worker := range r.workers {
			kill(worker)
		}
		if r.KillServer(); tb.Failed() {
			tb.Log(r.output.String())
		}
	})
	r.StartServer()
	for range 3 {
		r.AddWorker()
	}
	return r
}

func kill(cmd *exec.Cmd) {
	if cmd != nil && cmd.Process != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait()
	}
}

func (r *Rig) launch(env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = &r.output, &r.output
	if err := cmd.Start(); err != nil {
		r.tb.Fatal(err)
	}
	return cmd
}

// StartServer starts the server again, with what it had stored.
func (r *Rig) StartServer() {
	_, port, _ := net.SplitHostPort(r.Address)
	r.server = r.launch(nil, r.temporal, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--namespace", "etl",
		"--db-filename", filepath.Join(r.Folder, "temporal.db"), "--sqlite-pragma", "synchronous=OFF", "--sqlite-pragma", "journal_mode=WAL", "--log-level", "never")
	Eventually(r.tb, "the server listens", func() bool {
		conn, err := net.Dial("tcp", r.Address)
		return err == nil && conn.Close() == nil
	})
	Eventually(r.tb, "the server answers", func() bool { _, err := r.Ask("workflow", "count"); return err == nil })
}

func (r *Rig) KillServer() { kill(r.server) }

// Ask runs Temporal's command line.
func (r *Rig) Ask(args ...string) (string, error) {
	out, err := exec.Command(r.temporal, append(args, "--address", r.Address, "--namespace", "etl")...).CombinedOutput()
	return string(out), err
}

func (r *Rig) AddWorker(env ...string) {
	worker := r.launch(env, r.carte, "worker", "-cluster="+r.Address, "-slots=2")
	r.workers[worker.Process.Pid] = worker
	r.output.Await(r.tb, fmt.Sprintf(` %d@.* takes tasks`, worker.Process.Pid))
}

// ReplaceWorker kills one without warning.
func (r *Rig) ReplaceWorker(pid string) {
	n, _ := strconv.Atoi(pid)
	kill(r.workers[n])
	delete(r.workers, n)
	r.AddWorker()
}

// Eventually waits for something that another process brings about.
func Eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for began := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > Forever {
			tb.Fatalf("waited in vain until %s", what)
		}
	}
}

// Text is a log that is safe for concurrent use.
type Text struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (t *Text) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buffer.Write(p)
}

func (t *Text) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buffer.String()
}

// Await gives the last group of a pattern, once the text has it.
func (t *Text) Await(tb testing.TB, pattern string) string {
	tb.Helper()
	var groups []string
	compiled := regexp.MustCompile(pattern)
	Eventually(tb, "the log has "+pattern, func() bool { groups = compiled.FindStringSubmatch(t.String()); return groups != nil })
	return groups[len(groups)-1]
}
