package process

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

func setApart(*exec.Cmd) {}

func endAll(cmd *exec.Cmd, force bool) {
	if !force {
		// Windows has no gentler way to end a console program. It may be gone already.
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}

func exitStatus(exit *exec.ExitError) int { return exit.ExitCode() }

// ScriptExtension ends the name of a script's file.
const ScriptExtension = ".bat"

// ScriptText is a script as this system's shell can read it.
func ScriptText(text string) string { return text }

// Script is the command that runs a script or program. It refuses arguments that cmd.exe would not take as text.
func Script(path string, args []string) (*exec.Cmd, error) {
	line := `"` + path + `"`
	for i, arg := range args {
		if strings.ContainsAny(arg, "\"%\r\n") {
			return nil, fmt.Errorf("argument %d holds a quote, a percent sign or a line break, which cmd.exe would act on", i+1)
		}
		if arg == "" || strings.ContainsAny(arg, " \t=,;&|<>^()") {
			arg = `"` + arg + `"`
		}
		line += " " + arg
	}
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /V:OFF /S /C "` + line + `"`}
	return cmd, nil
}
