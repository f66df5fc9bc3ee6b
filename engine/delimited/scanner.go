package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"github.com/segmentio/asm/utf8"
)

const (
	// LongestRecord keeps a file with no line ends, or an enclosure that is never closed, from filling the memory.
	LongestRecord = 64 << 20

	firstBlock, largestBlock = 16 << 10, 256 << 10
)

// Record is one line of a file or, where an enclosure holds line ends, several.
type Record struct {
	Text   string // without its line end
	Line   int64  // where it starts, from 1
	Offset int64  // the bytes before it
}

// Scanner cuts UTF-8 text into records, at line ends of any kind. The records share the memory that was read into.
type Scanner struct {
	// BeforeRead, where set, marks a source that may pause, such as a pipe. Its records are given as they come.
	BeforeRead func() error

	dialect Dialect
	r       io.Reader
	block   []byte // written only beyond its length
	text    string // block, as text
	at      int    // where the next record starts
	base    int64  // the offset of text in the source
	line    int64
	ended   error // io.EOF, or what kept the source from being read further
	checked int   // how much of text is known to be UTF-8, unless faulty
	faulty  bool

	// Where the next of each is, so that text without them is searched only once.
	lineFeed, carriageReturn, enclosure int
}

// NewScanner reads records of the dialect from r.
func NewScanner(r io.Reader, d Dialect) *Scanner {
	return &Scanner{dialect: d, r: r, line: 1}
}

// Next gives the next record, or io.EOF. A final line end starts no record.
func (s *Scanner) Next() (Record, error) {
	for {
		end, lines, err := s.recordEnd()
		if err != nil {
			return Record{}, err
		}
		next := end + 1
		switch {
		case end < len(s.text) && s.text[end] == '\n':
		case next < len(s.text):
			if s.text[next] == '\n' {
				next++
			}
		case s.ended == nil:
			if err := s.fill(); err != nil {
				return Record{}, err
			}
			continue
		case end < len(s.text):
		case s.at == end || !errors.Is(s.ended, io.EOF):
			return Record{}, s.ended
		default:
			next = end
		}
		record := Record{Text: s.text[s.at:end], Line: s.line, Offset: s.base + int64(s.at)}
		s.at, s.line = next, s.line+lines
		return record, nil
	}
}

// lineEnd finds the first line end from a place on, or gives the length of the text.
func (s *Scanner) lineEnd(from int) int {
	if s.lineFeed < from {
		s.lineFeed = s.find(from, '\n')
	}
	if s.carriageReturn < from {
		s.carriageReturn = s.find(from, '\r')
	}
	return min(s.lineFeed, s.carriageReturn)
}

func (s *Scanner) find(from int, c byte) int {
	if at := strings.IndexByte(s.text[from:], c); at >= 0 {
		return from + at
	}
	return len(s.text)
}

// recordEnd gives the length of the text when the record may go on beyond it.
func (s *Scanner) recordEnd() (end int, lines int64, err error) {
	d := &s.dialect
	end, lines = s.lineEnd(s.at), 1
	if d.Enclosure == "" || d.OneLine {
		return end, lines, nil
	}
	for at := s.at; ; {
		if s.enclosure < at {
			s.enclosure = s.find(at, d.Enclosure[0])
		}
		if s.enclosure >= end || at == s.at && d.plain(s.text[at:end]) && d.closesOnItsLine(s.text[at:end], s.enclosure-at) {
			return end, lines, nil
		}
		if at = s.enclosedField(at, end); at == end {
			return end, lines, nil
		}
		content := at + len(d.Enclosure)
		closed, _ := d.closing(s.text[content:])
		if closed < 0 {
			if errors.Is(s.ended, io.EOF) {
				return 0, 0, fmt.Errorf("line %d: the %s that opens %s is never closed", s.line+lines-1, d.Enclosure, Excerpt(s.text[at:end]))
			}
			return len(s.text), 0, nil
		}
		opened, openedEnd := at, end
		at = content + closed + len(d.Enclosure)
		end = s.lineEnd(at)
		tail := s.text[at : at+d.separator(s.text[at:end])]
		if at > openedEnd {
			// Taking a stray enclosure for a field's start would swallow the lines up to the next one.
			if whole := end < len(s.text) || s.ended != nil; whole && strings.TrimRight(tail, " \t") != "" {
				return 0, 0, fmt.Errorf("line %d: the %s that opens %s is not closed at the end of a field",
					s.line+lines-1, d.Enclosure, Excerpt(s.text[opened:openedEnd]))
			}
			lines += countLineEnds(s.text[opened:at])
		}
		at = min(at+len(tail)+len(d.Separator), end)
	}
}

// enclosedField finds the first enclosed field of a line from the field at at, or gives end.
func (s *Scanner) enclosedField(at, end int) int {
	d := &s.dialect
	if d.plain(s.text[at:end]) && (s.enclosure == at || s.text[s.enclosure-1] == d.Separator[0]) {
		return s.enclosure
	}
	for at < end && !strings.HasPrefix(s.text[at:end], d.Enclosure) {
		at += d.separator(s.text[at:end]) + len(d.Separator)
	}
	return min(at, end)
}

func countLineEnds(text string) int64 {
	return int64(strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n"))
}

func (s *Scanner) fill() error {
	rest := s.block[s.at:]
	if len(rest) >= LongestRecord {
		return fmt.Errorf("line %d is longer than %d MiB; perhaps an enclosure in %s is never closed", s.line, LongestRecord>>20, Excerpt(s.text[s.at:]))
	}
	if len(s.block) == cap(s.block) {
		size := max(min(4*cap(s.block), largestBlock), firstBlock, 2*len(rest))
		s.block = append(make([]byte, 0, size), rest...)
		s.base, s.checked, s.at = s.base+int64(s.at), max(s.checked-s.at, 0), 0
	}
	if s.BeforeRead != nil {
		if err := s.BeforeRead(); err != nil {
			return err
		}
	}
	for s.ended == nil && len(s.block) < cap(s.block) {
		var n int
		n, s.ended = s.r.Read(s.block[len(s.block):cap(s.block)])
		s.block = s.block[:len(s.block)+n]
		if n > 0 && s.BeforeRead != nil {
			break
		}
	}
	s.text = unsafe.String(unsafe.SliceData(s.block), len(s.block))
	s.lineFeed, s.carriageReturn, s.enclosure = -1, -1, -1
	s.check()
	return nil
}

// check looks at whole lines, since a read may end inside a character. That is much quicker than checking each record.
func (s *Scanner) check() {
	fresh := s.block[s.checked:]
	if s.ended == nil {
		fresh = fresh[:bytes.LastIndexAny(fresh, "\r\n")+1]
	}
	s.faulty, s.checked = s.faulty || !utf8.Valid(fresh), s.checked+len(fresh)
}

// AllUTF8 reports that every record so far is valid UTF-8. When it is false, they may still be.
func (s *Scanner) AllUTF8() bool { return !s.faulty }

// Excerpt is the start of a text, quoted for a message.
func Excerpt(text string) string {
	const longest = 60
	if len(text) > longest {
		return fmt.Sprintf("%q", strings.ToValidUTF8(text[:longest], "")+"…")
	}
	return fmt.Sprintf("%q", text)
}
