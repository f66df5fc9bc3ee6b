//go:build !windows

package process

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

func setApart(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func endAll(cmd *exec.Cmd, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-cmd.Process.Pid, signal) // the group may be gone already
}

// exitStatus gives 128 plus the signal for a program that was killed, as shells and Java do.
func exitStatus(exit *exec.ExitError) int {
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return exit.ExitCode()
}

// ScriptExtension ends the name of a script's file.
const ScriptExtension = ".sh"

// ScriptText is a script as this system's shell can read it.
func ScriptText(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
}

// Script is the command that runs a script or program. A script need not be executable.
func Script(path string, args []string) (*exec.Cmd, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 256))
	if err != nil {
		return nil, err
	}
	line, _, _ := strings.Cut(string(start), "\n")
	before := []string{"/bin/sh"}
	if named, ok := strings.CutPrefix(line, "#!"); ok {
		before = strings.SplitN(strings.TrimSpace(named), " ", 2)
	} else if bytes.IndexByte(start, 0) >= 0 {
		before = nil
	}
	all := append(append(before, path), args...)
	return exec.Command(all[0], all[1:]...), nil
}
