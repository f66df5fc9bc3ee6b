// Package window holds the part of a long text that a parser is at.
package window

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"strings"
	"unicode/utf8"
)

const (
	firstSize = 16 << 10
	usualSize = 512 << 10

	// Largest is the most text that a parser may need at once.
	Largest = 2<<30 - 1
)

// Window is a stretch of a text. Parts of Text stay valid after it has moved on.
type Window struct {
	Text string
	Last bool // Text reaches the end

	source       io.Reader
	fault        error
	size         int
	counted      int // the offset in Text that line and column are of
	line, column int // from 0
}

// Of is a window on a whole text.
func Of(text string) Window { return Window{Text: text, Last: true} }

// On is a window on UTF-8 that is yet to be read.
func On(source io.Reader) Window { return Window{source: source, size: firstSize} }

// Slide drops the text before an offset, and reads on. It grows fast enough for a parser to start again at that offset.
// A fault in reading is told once the text before it has been offered.
func (w *Window) Slide(from int) error {
	w.Place(from)
	kept := w.Text[from:]
	more := min(max(w.size, 3*len(kept)), Largest-len(kept))
	if w.fault == nil && more <= 0 {
		w.fault = w.Errorf(from, "the value that starts here is larger than 2 GiB")
	}
	if w.fault != nil {
		return w.fault
	}
	var text strings.Builder
	text.Grow(len(kept) + more)
	text.WriteString(kept)
	_, err := io.CopyN(&text, w.source, int64(more))
	if w.Last = errors.Is(err, io.EOF); !w.Last {
		w.fault = err
	}
	w.Text, w.counted, w.size = text.String(), 0, min(4*w.size, usualSize)
	return nil
}

// Place gives the line and column, from 1, of an offset that is not before the last one asked about.
func (w *Window) Place(offset int) (line, column int) {
	passed := w.Text[min(w.counted, offset):offset]
	if lines := strings.Count(passed, "\n"); lines > 0 {
		w.line, w.column, passed = w.line+lines, 0, passed[strings.LastIndexByte(passed, '\n')+1:]
	}
	w.column, w.counted = w.column+characters(passed), max(w.counted, offset)
	return w.line + 1, w.column + 1
}

// characters counts eight bytes at a time, since a whole file may be one line.
func characters(text string) int {
	n := len(text)
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64([]byte(text[:8]))
		n -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080) // the bytes that continue a character
	}
	for i := range len(text) {
		if !utf8.RuneStart(text[i]) {
			n--
		}
	}
	return n
}

// Errorf is a fault at an offset.
func (w *Window) Errorf(offset int, format string, args ...any) error {
	line, column := w.Place(min(offset, len(w.Text)))
	return fmt.Errorf("line %d, column %d: %w", line, column, fmt.Errorf(format, args...))
}

// Glimpse describes the start of a text for a message.
func Glimpse(text string) string {
	if text == "" {
		return "the end of the text"
	}
	line, _, _ := strings.Cut(text[:min(len(text), 80)], "\n")
	return fmt.Sprintf("%.20q", line)
}
