package command

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"spoon/delegates"
	"spoon/engine/logs"
	"spoon/engine/result"
)

// console prints the log and, on a terminal, a line of progress below it.
type console struct {
	stdout, stderr io.Writer

	mu    sync.Mutex
	shown int // the width of the progress line that is showing
}

// print sends errors to standard error, as Kettle does.
func (c *console) print(line logs.Line) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	if line.Level == logs.Error {
		fmt.Fprintln(c.stderr, line)
	} else {
		fmt.Fprintln(c.stdout, line)
	}
}

func (c *console) erase() {
	if c.shown > 0 {
		fmt.Fprint(c.stderr, "\r"+strings.Repeat(" ", c.shown)+"\r")
		c.shown = 0
	}
}

func (c *console) show(text string, width int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	runes := []rune(text)
	c.shown = min(len(runes), width-1)
	fmt.Fprint(c.stderr, string(runes[:c.shown]))
}

// watch waits for the run's end.
func (c *console) watch(handle delegates.Handle) (result.Result, error) {
	terminal, ok := c.stderr.(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) {
		return handle.Wait()
	}
	began := time.Now()
	for tick := time.Tick(250 * time.Millisecond); ; {
		select {
		case <-handle.Done():
			c.show("", 1)
			return handle.Wait()
		case <-tick:
			width, _, _ := term.GetSize(int(terminal.Fd()))
			c.show(fmt.Sprintf("%v  %s", time.Since(began).Round(time.Second), progress(handle)), max(width, 40))
		}
	}
}

// progress names a job's running entries, or counts a transformation's rows at its busiest step.
func progress(handle delegates.Handle) string {
	metrics := handle.StepMetrics()
	if len(metrics) == 0 {
		var running []string
		for _, run := range handle.EntryResults() {
			if run.Running() && !slices.Contains(running, run.Entry.Name) {
				running = append(running, run.Entry.Name)
			}
		}
		return strings.Join(running, " > ")
	}
	var rows int64
	var speed float64
	ended := 0
	for _, m := range metrics {
		rows, speed = max(rows, m.Lines.Read, m.Lines.Written), max(speed, m.Speed())
		if m.Status.Ended() {
			ended++
		}
	}
	return fmt.Sprintf("%d rows, %.0f a second; %d of %d steps done", rows, speed, ended, len(metrics))
}
