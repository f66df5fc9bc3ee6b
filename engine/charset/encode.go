package charset

import (
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// UnwritableError says that an encoding lacks a character.
type UnwritableError struct {
	Encoding string
	Char     rune
}

func (e *UnwritableError) Error() string {
	return fmt.Sprintf("the encoding %s has no character %q (%U); choose UTF-8, or set SPOON_READ_LIKE_KETTLE=Y to write ? for it",
		e.Encoding, e.Char, e.Char)
}

// Mark is the byte order mark that starts a file in this encoding. As in Java, "UTF-16" has one, and UTF-8 has none.
func (c Charset) Mark() []byte { return []byte(c.mark) }

// Unmarked is the same encoding without a mark, for appending to a file.
func (c Charset) Unmarked() Charset {
	c.mark = ""
	return c
}

// Encode is a whole text in the encoding, with its mark. A character that it lacks gives an *UnwritableError.
func (c Charset) Encode(text string) ([]byte, error) { return c.Append(c.Mark(), []byte(text)) }

// Append adds UTF-8 text to dst in the encoding, without a mark.
func (c Charset) Append(dst, text []byte) ([]byte, error) {
	if c.IsUTF8() {
		return append(dst, text...), nil
	}
	dst, _, err := transform.Append(c.encoder(), dst, text)
	return dst, err
}

// Holds reports whether the encoding has the character, for formats that can escape the others.
func (c Charset) Holds(r rune) bool {
	if c.IsUTF8() || r < utf8.RuneSelf {
		return true
	}
	_, err := c.codec.NewEncoder().String(string(r))
	return err == nil
}

// NewWriter encodes the UTF-8 that is written to it, after the mark. Close flushes it, and leaves w open.
func (c Charset) NewWriter(w io.Writer) io.WriteCloser {
	if c.IsUTF8() {
		return unclosed{w}
	}
	e := c.encoder()
	e.mark = c.mark
	return transform.NewWriter(w, e)
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

func (c Charset) encoder() *strictEncoder {
	return &strictEncoder{Transformer: c.codec.NewEncoder(), charset: c}
}

type strictEncoder struct {
	transform.Transformer
	charset Charset
	mark    string // still to be written
}

func (e *strictEncoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if len(src) > 0 {
		if nDst = copy(dst, e.mark); nDst < len(e.mark) {
			return 0, 0, transform.ErrShortDst
		}
		e.mark = ""
	}
	for {
		wrote, read, err := e.Transformer.Transform(dst[nDst:], src[nSrc:], atEOF)
		nDst, nSrc = nDst+wrote, nSrc+read
		if err == nil || errors.Is(err, transform.ErrShortDst) || errors.Is(err, transform.ErrShortSrc) {
			return nDst, nSrc, err
		}
		char, size := utf8.DecodeRune(src[nSrc:])
		if e.charset.lenient == nil {
			return nDst, nSrc, &UnwritableError{Encoding: e.charset.Name(), Char: char}
		}
		if wrote, _, err = e.Transformer.Transform(dst[nDst:], []byte{'?'}, false); err != nil {
			return nDst, nSrc, err
		}
		e.charset.lenient.Tolerate()
		nDst, nSrc = nDst+wrote, nSrc+size
	}
}
