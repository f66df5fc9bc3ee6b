package vfs

import (
	"bytes"
	"io"
)

// PartialSuffix ends the name of an output that is still being written, or whose writer failed.
const PartialSuffix = ".partial"

// ending is what becomes of an output.
type ending uint8

const (
	committed ending = iota
	abandoned        // what was written stays under its partial name
	discarded
)

// sink is a system's side of an Output.
type sink interface {
	io.Writer
	end(ending) error
}

// writable is a system that takes files.
type writable interface {
	create(path string) (sink, error)
	// extend writes at the file's end, in place, and tells how long the file was.
	extend(path string) (sink, int64, error)
}

// Output is a file being written. It is not buffered. Only the first of Commit, Close and Discard counts,
// so a writer defers Close and calls Commit when all went well.
type Output struct {
	File
	sink  sink
	size  int64
	ended bool
}

// Create starts a new content for the file, whose folder must exist. The previous content stands until Commit.
// Pipes and devices are written in place.
func (f File) Create() (*Output, error) {
	sys, ok := f.sys.(writable)
	if !ok {
		return nil, f.fault("write", errReadOnly)
	}
	s, err := sys.create(f.path)
	if err != nil {
		return nil, f.fault("write", err)
	}
	return &Output{File: f, sink: s}, nil
}

// Append writes at the end of the file, in place, and makes it if it is missing.
func (f File) Append() (*Output, error) {
	sys, ok := f.sys.(writable)
	if !ok {
		return nil, f.fault("append to", errReadOnly)
	}
	s, size, err := sys.extend(f.path)
	if err != nil {
		return nil, f.fault("append to", err)
	}
	return &Output{File: f, sink: s, size: size}, nil
}

// WriteAll replaces the file's content, all at once or not at all.
func (f File) WriteAll(data []byte) error { return f.WriteFrom(bytes.NewReader(data)) }

func (o *Output) Write(p []byte) (int, error) {
	n, err := o.sink.Write(p)
	o.size += int64(n)
	return n, o.fault("write", err)
}

// Size is the file's length so far, with what it held before Append.
func (o *Output) Size() int64 { return o.size }

// Release says that nothing more will be written, so that an output which waits for its Commit holds no file open.
func (o *Output) Release() error {
	switch s := o.sink.(type) {
	case *replacement:
		return o.fault("write", s.release())
	case appender:
		return o.Commit()
	}
	return nil
}

// Commit gives the file its final name.
func (o *Output) Commit() error { return o.end(committed) }

// Close gives up an output that was not committed. What was written, if anything, stays as name.partial.
func (o *Output) Close() error {
	if o.size == 0 {
		return o.Discard()
	}
	return o.end(abandoned)
}

// Discard gives up the output and removes its partial file. What was appended stays.
func (o *Output) Discard() error { return o.end(discarded) }

func (o *Output) end(how ending) error {
	if o.ended {
		return nil
	}
	o.ended = true
	return o.fault("write", o.sink.end(how))
}

// inPlace is a sink whose bytes are in the file as soon as they are written.
type inPlace struct{ io.WriteCloser }

func (p inPlace) end(ending) error { return p.Close() }
