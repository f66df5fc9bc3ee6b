package cartetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// Process is the real carte program at work.
type Process struct {
	*Server
	*exec.Cmd
	output string
}

// Build compiles one of the programs that have no window.
func Build(t testing.TB, name string) (program string) {
	program = filepath.Join(t.TempDir(), name+".exe")
	if output, err := exec.Command("go", "build", "-o", program, "spoon/cmd/"+name).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

// Launch starts the program with a KETTLE_HOME, and waits until it listens. It takes the login that the program makes, if it does.
func Launch(t testing.TB, program, home string, args ...string) *Process {
	p := &Process{Cmd: exec.Command(program, args...), output: filepath.Join(t.TempDir(), "output")}
	output, err := os.Create(p.output)
	Must(t, err)
	defer output.Close()
	p.Stdout, p.Stderr, p.Env = output, output, append(os.Environ(), "KETTLE_HOME="+home, "TMPDIR="+t.TempDir())
	Must(t, p.Cmd.Start())
	t.Cleanup(func() { _, _ = p.Process.Kill(), p.Wait() })
	var listens []string
	Until(t, "carte to listen", func() bool {
		listens = regexp.MustCompile(`Listening on (https?)://([^/]+)/|carte: .*`).FindStringSubmatch(p.Printed())
		return listens != nil
	})
	if listens[1] == "" {
		t.Fatal(listens[0])
	}
	p.Server = At(t, listens[2])
	p.TLS = listens[1] == "https"
	if made := regexp.MustCompile(`Log in as (\S+) with the password (\S+)`).FindStringSubmatch(p.Printed()); made != nil {
		p.User, p.Password = made[1], made[2]
	}
	return p
}

// Printed is the program's output so far.
func (p *Process) Printed() string {
	data, _ := os.ReadFile(p.output)
	return string(data)
}
