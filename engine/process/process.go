// Package process runs other programs for steps and job entries, and ends them when a run is stopped.
package process

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"sync"
	"time"
)

// grace is how long a stopped program has to clean up.
const grace = 500 * time.Millisecond

// Run runs cmd, handing each of its two outputs to a reader of its own, and gives its exit status.
// Ending ctx ends the program and all that it started.
func Run(ctx context.Context, cmd *exec.Cmd, stdout, stderr func(io.Reader) error) (status int, err error) {
	out, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	faults, err := cmd.StderrPipe()
	if err != nil {
		return 0, err
	}
	setApart(cmd)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan struct{})
	var ending sync.WaitGroup
	ending.Go(func() {
		select {
		case <-ended:
			return
		case <-ctx.Done():
		}
		endAll(cmd, false)
		select {
		case <-ended:
		case <-time.After(grace):
		}
		endAll(cmd, true)
		out.Close()
		faults.Close()
	})
	faultsRead := make(chan error)
	go func() { faultsRead <- drain(faults, stderr) }()
	readErr := cmp.Or(drain(out, stdout), <-faultsRead)
	err = cmd.Wait()
	close(ended)
	ending.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exitStatus(exit), nil
	}
	return status, cmp.Or(ctx.Err(), err, readErr)
}

// drain reads what read leaves, so that the program never waits to write.
func drain(r io.Reader, read func(io.Reader) error) error {
	err := read(r)
	_, rest := io.Copy(io.Discard, r)
	return cmp.Or(err, rest)
}
