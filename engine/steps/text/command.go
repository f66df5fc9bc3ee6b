package text

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"spoon/engine/logs"
	"spoon/engine/step"
)

// startCommand runs a program that takes the rows on its standard input. As in Kettle, its words are split at blanks.
func startCommand(c *step.Context, line string) (*textFile, error) {
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil, errors.New("the command is blank")
	}
	if runtime.GOOS == "windows" {
		words = append([]string{"cmd.exe", "/C"}, words...)
	}
	command := exec.CommandContext(c.Ctx, words[0], words[1:]...)
	printed, printing := io.Pipe()
	command.Stdout, command.Stderr, command.WaitDelay = printing, printing, time.Second
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", words[0], err)
	}
	logged := make(chan struct{})
	go func() {
		defer close(logged)
		for lines := bufio.NewScanner(printed); lines.Scan(); {
			c.Log.Basicf("%s", logs.Verbatim(lines.Text()))
		}
		_, _ = io.Copy(io.Discard, printed) // a line too long to log must not block the program
	}()
	file := &textFile{name: words[0], w: pipe{c, input}, fresh: true, release: func() error {
		err := command.Wait()
		_ = printing.Close()
		<-logged
		if err != nil && c.Ctx.Err() == nil {
			return fmt.Errorf("%s failed: %w", words[0], err)
		}
		return nil
	}}
	c.OnClose(func(step.Outcome) error { return file.close() })
	return file, nil
}

// pipe is a program's input. Stopping the run kills the program, and what then cannot be written is no error.
type pipe struct {
	c *step.Context
	io.WriteCloser
}

func (p pipe) Write(data []byte) (int, error) {
	n, err := p.WriteCloser.Write(data)
	if err != nil && p.c.Ctx.Err() != nil {
		return n, step.ErrStopped
	}
	return n, err
}
