// Package deflate compresses on all cores. The result is one ordinary deflate stream, and the same on every machine.
package deflate

import (
	"bytes"
	"io"
	"runtime"
	"sync"

	"github.com/klauspost/compress/flate"
)

const (
	blockSize = 1 << 20
	history   = 32 << 10 // how far back a match may reach
)

// compressors has those at the default level, which take longer to make than a small file does to pack.
var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.DefaultCompression) // the level is a valid one
	return w
}}

// Writer packs blocks side by side, each knowing the end of the one before. Its goroutines only compute,
// and end by themselves, so a Writer that fails or is never closed leaves nothing behind.
type Writer struct {
	out     io.Writer
	head    []byte // goes before the first block
	block   []byte // starts with the history
	known   int    // how much of it is history
	pending []chan packed
	err     error
}

type packed struct {
	data  []byte
	block []byte // to be used again
}

// NewWriter starts a stream. Only Write and Close write to out.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

func (w *Writer) Write(data []byte) (written int, err error) {
	for written < len(data) && w.err == nil {
		n := min(len(data)-written, w.known+blockSize-len(w.block))
		w.block, written = append(w.block, data[written:written+n]...), written+n
		if len(w.block) == w.known+blockSize {
			w.startBlock()
		}
	}
	return written, w.err
}

func (w *Writer) startBlock() {
	const mostAtOnce = 8
	block, known, done := w.block, w.known, make(chan packed, 1)
	go func() { done <- packed{pack(block, known, false), block} }()
	w.pending = append(w.pending, done)
	var spare []byte
	// What is ready is written, so that many files that are written slowly hold little.
	for len(w.pending) > min(runtime.GOMAXPROCS(0), mostAtOnce) || len(w.pending) > 1 && len(w.pending[0]) > 0 {
		spare = w.writeOldest()
	}
	w.block, w.known = append(spare[:0], block[len(block)-history:]...), history
}

func (w *Writer) writeOldest() (spare []byte) {
	oldest := <-w.pending[0]
	w.pending = w.pending[1:]
	w.put(oldest.data)
	return oldest.block
}

func (w *Writer) put(data []byte) {
	if w.head != nil {
		data, w.head = append(w.head, data...), nil
	}
	if w.err == nil {
		_, w.err = w.out.Write(data)
	}
}

// Close ends the stream, and leaves the writer below it open.
func (w *Writer) Close() error {
	if w.err != nil {
		return w.err
	}
	last := pack(w.block, w.known, true)
	for len(w.pending) > 0 {
		w.writeOldest()
	}
	w.put(last)
	err := w.err
	w.block, w.err = nil, io.ErrClosedPipe
	return err
}

// pack ends on a whole byte, so that the next block can follow.
func pack(block []byte, known int, last bool) []byte {
	out := bytes.NewBuffer(make([]byte, 0, len(block)/3))
	c := compressors.Get().(*flate.Writer)
	c.ResetDict(out, block[:known])
	// A Buffer does not fail.
	if _, _ = c.Write(block[known:]); last {
		_ = c.Close()
	} else {
		_ = c.Flush()
	}
	c.ResetDict(nil, nil)
	compressors.Put(c)
	return out.Bytes()
}
