//go:build linux

// Package faults_test does to the built programs what happens to them in production.
package faults_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	_ "spoon/cmd/command"
	_ "spoon/engine/all" // so that a change to the programs runs these tests again
	"spoon/engine/database/dbtest"
)

// patience only ends a test that hangs.
const patience = 2 * time.Minute

// built holds the programs.
var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "spoon-faults"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(built)
	output, err := exec.Command("go", "build", "-o", built, "spoon/cmd/pan", "spoon/cmd/kitchen", "spoon/cmd/carte", "spoon/cmd/spoonctl").CombinedOutput()
	if err = errors.Join(err, os.Chmod(built, 0o755)); err != nil {
		log.Panicf("%v\n%s", err, output)
	}
	dbtest.Main(m)
}

// site is a folder in which programs run. Their temporary folder is its tmp.
type site struct {
	*testing.T
	dir      string
	env      []string
	through  []string // a command that starts each program
	identity *syscall.Credential
}

func newSite(t *testing.T, files map[string]string) *site {
	s := &site{T: t, dir: t.TempDir()}
	s.must(os.Mkdir(s.path("tmp"), 0o777))
	s.must(os.Mkdir(s.path("out"), 0o777))
	for name, content := range files {
		s.write(name, content)
	}
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) write(name, content string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	s.must(os.WriteFile(s.path(name), []byte(content), 0o666))
}

func (s *site) read(name string) string {
	s.Helper()
	data, err := os.ReadFile(s.path(name))
	s.must(err)
	return string(data)
}

func (s *site) expectFile(name, want string) {
	s.Helper()
	if got := s.read(name); got != want {
		s.Errorf("%s holds %d bytes, %.60q, and should hold %d, %.60q", name, len(got), got, len(want), want)
	}
}

func (s *site) list(folder string) []string {
	names, _ := fs.Glob(os.DirFS(s.path(folder)), "*")
	return names
}

func (s *site) expectList(folder string, want ...string) {
	s.Helper()
	if got := s.list(folder); !slices.Equal(got, want) {
		s.Errorf("%s holds %q, want %q", folder, got, want)
	}
}

// pipe makes a named pipe that has neither a reader nor a writer.
func (s *site) pipe(name string) { s.must(syscall.Mkfifo(s.path(name), 0o666)) }

// feed makes a named pipe that holds some text, and whose writer stays.
func (s *site) feed(name, text string) *os.File {
	s.pipe(name)
	w, err := os.OpenFile(s.path(name), os.O_RDWR, 0)
	s.must(err)
	s.Cleanup(func() { w.Close() })
	_, err = w.WriteString(text)
	s.must(err)
	return w
}

// process is a program that has been started.
type process struct {
	*site
	cmd   *exec.Cmd
	ended chan struct{}

	mu     sync.Mutex
	output bytes.Buffer
}

func (s *site) command(program string, args ...string) *process {
	if !filepath.IsAbs(program) {
		program = filepath.Join(built, program)
	}
	words := slices.Concat(s.through, []string{program}, args)
	p := &process{site: s, cmd: exec.Command(words[0], words[1:]...), ended: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = s.dir, p, p
	p.cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "TMPDIR=" + s.path("tmp")}, s.env...)
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.identity}
	return p
}

func (s *site) start(program string, args ...string) *process {
	return s.command(program, args...).begin()
}

func (p *process) begin() *process {
	p.must(p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // expect looks at the exit code
		close(p.ended)
	}()
	p.Cleanup(p.kill)
	return p
}

func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(text)
}

func (p *process) printed() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.ended
}

// await fails when the program ends before the condition is met.
func (p *process) await(what string, met func() bool) *process {
	p.Helper()
	for deadline := time.After(patience); !met(); {
		select {
		case <-time.After(2 * time.Millisecond):
		case <-deadline:
			p.Fatalf("%s never came:\n%s", what, p.printed())
		case <-p.ended:
			if !met() {
				p.Fatalf("the program ended before %s:\n%s", what, p.printed())
			}
		}
	}
	return p
}

func (p *process) awaitLine(text string) *process {
	p.Helper()
	return p.await(text, func() bool { return strings.Contains(p.printed(), text) })
}

func (p *process) awaitContent(name string) *process {
	p.Helper()
	return p.await(name, func() bool {
		info, err := os.Stat(p.path(name))
		return err == nil && info.Size() > 0
	})
}

// awaitOpen waits until the program has a file open whose path holds the text.
func (p *process) awaitOpen(text string) *process {
	p.Helper()
	return p.await("an open "+text, func() bool {
		links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.cmd.Process.Pid))
		return slices.ContainsFunc(links, func(link string) bool {
			target, _ := os.Readlink(link)
			return strings.Contains(target, text)
		})
	})
}

// expect waits for the end, and checks the exit code and what was printed.
func (p *process) expect(code int, says ...string) *process {
	p.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.Fatalf("the program does not end:\n%s", p.printed())
	}
	printed := p.printed()
	missing := slices.ContainsFunc(says, func(text string) bool { return !strings.Contains(printed, text) })
	untrue := code != 0 && strings.Contains(printed, "Finished!") || strings.Contains(printed, "goroutine ")
	if got := p.cmd.ProcessState; got.ExitCode() != code || missing || untrue {
		p.Errorf("%q ended with %v, want %d and %q:\n%.3000s", p.cmd.Args, got, code, says, printed)
	}
	return p
}
