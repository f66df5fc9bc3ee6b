package general

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"spoon/engine/charset"
	"spoon/engine/entry"
	"spoon/engine/logs"
	"spoon/engine/process"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[Shell](spec.About{
		ID: "SHELL", Name: "Shell", Category: "Scripting", Icon: "scripting/terminal", SideEffects: true,
		Help: "Runs a script, and fails when its exit status is not 0. The job's variables are its environment, " +
			"except those listed in `SHELL_STEP_ENVIRONMENT_VARIABLES_TO_IGNORE`.",
		Differences: []string{
			"A script file runs where it is, so `$0` names it; Kettle runs a copy.",
			"Arguments from rows arrive as they are; Kettle adds quote characters to those that hold a space.",
			"Stopping the job ends the script and all that it started.",
		},
	}, entry.Traits{})
}

// Shell runs a script.
type Shell struct {
	Inline       bool     `path:"insertScript" label:"Insert script" tab:"General"`
	Filename     string   `path:"filename" label:"Script file name" is:"file,vars,required" when:"!Inline"`
	Script       string   `path:"script" label:"Script" is:"lines,vars" when:"Inline"`
	Folder       string   `path:"work_directory" label:"Working directory" is:"folder,vars"`
	RowArguments bool     `path:"arg_from_previous" label:"Copy previous results to args" tab:"Arguments"`
	EveryRow     bool     `path:"exec_per_row" label:"Execute for every input row"`
	Arguments    []string `path:"argument#" label:"Arguments" item:"Argument" is:"vars" when:"!RowArguments"`
	LogFile      `tab:"Logging"`
}

func (s *Shell) Run(c *entry.Context) (bool, error) {
	return s.around(c, false, func() error {
		path, remove, err := s.scriptFile(c)
		if err != nil {
			return err
		}
		defer remove()
		turn := func(rows ...entry.Row) error {
			args, err := s.arguments(rows)
			if err != nil {
				return err
			}
			return s.execute(c, path, args)
		}
		if s.EveryRow {
			return everyRow(c, func(r *entry.Row) error { return turn(*r) })
		}
		var rows []entry.Row
		if s.RowArguments {
			for _, r := range c.Rows() {
				rows = append(rows, r)
			}
		}
		return turn(rows...)
	})
}

func (s *Shell) arguments(rows []entry.Row) (args []string, err error) {
	if !s.RowArguments {
		return s.Arguments, nil
	}
	for _, r := range rows {
		texts, err := r.Texts(0)
		if err != nil {
			return nil, err
		}
		args = append(args, texts...)
	}
	return args, nil
}

// scriptFile gives the user's file where the system can run that, and else a temporary copy.
func (s *Shell) scriptFile(c *entry.Context) (path string, remove func(), err error) {
	text := s.Script
	if !s.Inline {
		file, err := c.File(s.Filename)
		if err != nil {
			return "", nil, err
		}
		data, err := file.Until(c.Ctx).ReadAll()
		if err != nil {
			return "", nil, err
		}
		text = string(data)
		if path, local := file.Local(); local && (bytes.IndexByte(data, 0) >= 0 || process.ScriptText(text) == text) {
			return path, func() {}, nil
		}
	}
	file, err := os.CreateTemp("", "spoon-*"+process.ScriptExtension)
	if err != nil {
		return "", nil, err
	}
	remove = func() { os.Remove(file.Name()) }
	_, err = file.WriteString(process.ScriptText(text))
	if err = errors.Join(err, file.Close()); err != nil {
		remove()
	}
	return file.Name(), remove, err
}

const ignoredVariables = "SHELL_STEP_ENVIRONMENT_VARIABLES_TO_IGNORE"

func (s *Shell) execute(c *entry.Context, path string, args []string) error {
	cmd, err := process.Script(path, args)
	if err != nil {
		return err
	}
	if cmd.Dir, err = s.folder(c); err != nil {
		return fmt.Errorf("the working directory: %w", err)
	}
	encoding, err := charset.For(c.Scope, "")
	if err != nil {
		return err
	}
	cmd.Env = cmd.Environ()
	ignored, longest := strings.Split(c.Vars.Get(ignoredVariables), ","), ""
	for name, text := range c.Vars.All() {
		if !slices.Contains(ignored, name) && !strings.Contains(name, "=") && !strings.Contains(name+text, "\x00") {
			if cmd.Env = append(cmd.Env, name+"="+text); len(text) > len(c.Vars.Get(longest)) {
				longest = name
			}
		}
	}
	c.Result.ExitStatus, err = process.Run(c.Ctx, cmd, logLines(c.Log, encoding, logs.Basic, "stdout"), logLines(c.Log, encoding, logs.Error, "stderr"))
	switch {
	case errors.Is(err, syscall.E2BIG):
		return fmt.Errorf("the script's arguments and variables are too long for this system; if it can do without the variable %s, list that in %s", longest, ignoredVariables)
	case err == nil && c.Result.ExitStatus != 0:
		return fmt.Errorf("the script ended with the exit status %d", c.Result.ExitStatus)
	}
	return err
}

// folder is checked beforehand, because the system would blame the shell for one that is missing.
func (s *Shell) folder(c *entry.Context) (string, error) {
	if strings.TrimSpace(s.Folder) == "" {
		return "", nil
	}
	path, err := vfs.LocalPath(c.Vars, s.Folder)
	if err != nil {
		return "", err
	}
	return path, vfs.Local(path).EnsureFolder(false)
}

// logLines logs a very long line in parts. Bytes that the encoding lacks are no reason to fail a script.
func logLines(log *logs.Channel, encoding charset.Charset, level logs.Level, stream string) func(io.Reader) error {
	return func(r io.Reader) error {
		for lines := bufio.NewReaderSize(r, 64<<10); ; {
			line, _, err := lines.ReadLine()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			text, err := encoding.DecodePart(line)
			if err != nil {
				text = strings.ToValidUTF8(string(line), "\uFFFD")
			}
			log.Logf(level, "(%s) %s", stream, logs.Verbatim(text))
		}
	}
}
