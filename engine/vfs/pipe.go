package vfs

import (
	"context"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// Until is the same file for a run that may be stopped: when ctx ends, so does a wait for the other end of a pipe or terminal.
func (f File) Until(ctx context.Context) File {
	if _, ok := f.sys.(local); ok {
		f.sys = local{stop: ctx}
	}
	return f
}

// lastWrites is how long a stopped run may go on writing what it holds, as it does after an Abort step.
const lastWrites = 2 * time.Second

// stream is an open pipe or device.
type stream struct {
	file    *os.File
	stop    context.Context
	release func() bool
}

func (l local) openStream(path string, info fs.FileInfo, flag int) (*stream, error) {
	s := &stream{stop: l.stop}
	if s.stop == nil {
		s.stop = context.Background()
	}
	opened := make(chan struct{})
	if info != nil && info.Mode()&fs.ModeNamedPipe != 0 {
		// Opening a pipe waits for its other end, and only being that end cuts the wait short.
		defer context.AfterFunc(s.stop, func() {
			if other, err := os.OpenFile(path, os.O_RDWR|syscall.O_NONBLOCK, 0); err == nil {
				<-opened
				_ = other.Close()
			}
		})()
	}
	var err error
	s.file, err = os.OpenFile(path, flag, 0o666)
	if close(opened); err != nil {
		return nil, err
	}
	s.release = context.AfterFunc(s.stop, func() { // a device that takes no deadline does not wait long
		_ = s.file.SetReadDeadline(time.Now())
		_ = s.file.SetWriteDeadline(time.Now().Add(lastWrites))
	})
	return s, nil
}

func (s *stream) Read(p []byte) (int, error)  { return s.unlessStopped(s.file.Read(p)) }
func (s *stream) Write(p []byte) (int, error) { return s.unlessStopped(s.file.Write(p)) }

func (s *stream) unlessStopped(n int, err error) (int, error) {
	if err != nil && s.stop.Err() != nil {
		return n, s.stop.Err()
	}
	return n, err
}

func (s *stream) Close() error {
	s.release()
	return s.file.Close()
}
