package charset

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	simd "github.com/segmentio/asm/utf8"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const replacement = "\ufffd"

// InvalidError says that bytes are not text in the chosen encoding.
type InvalidError struct {
	Encoding string
	Line     int64 // 0 when the caller tells the place
}

func (e *InvalidError) Error() string {
	place := "it"
	if e.Line > 0 {
		place = fmt.Sprint("line ", e.Line)
	}
	return fmt.Sprintf("%s holds bytes that are not %s, so the encoding is probably another one (SPOON_READ_LIKE_KETTLE=Y reads them as %s)",
		place, e.Encoding, replacement)
}

// marks lists the longer of two marks that start alike first.
var marks = []struct{ bytes, encoding string }{
	{"\xef\xbb\xbf", "UTF-8"},
	{"\xff\xfe\x00\x00", "UTF-32LE"}, {"\x00\x00\xfe\xff", "UTF-32BE"},
	{"\xff\xfe", "UTF-16LE"}, {"\xfe\xff", "UTF-16BE"},
}

// ByMark gives the encoding that a byte order mark at the start of a file names, or else c, and the mark's length.
func (c Charset) ByMark(start []byte) (Charset, int) {
	for _, mark := range marks {
		if bytes.HasPrefix(start, []byte(mark.bytes)) {
			named, _ := Named(mark.encoding)
			named.lenient = c.lenient
			return named, len(mark.bytes)
		}
	}
	return c, 0
}

// SkipMark reads past a byte order mark, and gives the encoding of what follows.
func (c Charset) SkipMark(r io.Reader) (Charset, io.Reader) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(4)
	c, n := c.ByMark(start)
	if err != nil { // Peek reports an error only once
		return c, io.MultiReader(bytes.NewReader(start[n:]), failing{err})
	}
	_, _ = buffered.Discard(n)
	return c, buffered
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// NewReader reads a whole file as UTF-8. A byte order mark is dropped, and overrules the encoding.
// Invalid bytes give an *InvalidError, after the text before them.
func (c Charset) NewReader(r io.Reader) io.Reader {
	c, r = c.SkipMark(r)
	return c.NewPartReader(r)
}

// NewPartReader is NewReader for bytes that are not a file's start, or whose mark has been read.
func (c Charset) NewPartReader(r io.Reader) io.Reader { return transform.NewReader(r, c.decoder()) }

// Decode is NewReader for content that is in memory.
func (c Charset) Decode(data []byte) (string, error) {
	c, n := c.ByMark(data)
	return c.DecodePart(data[n:])
}

// DecodePart is Decode for bytes that are not a file's start, such as one value.
func (c Charset) DecodePart(data []byte) (string, error) {
	if c.IsUTF8() && utf8.Valid(data) {
		return string(data), nil
	}
	text, _, err := transform.Bytes(c.decoder(), data)
	return string(text), err
}

// Valid checks text that was taken from a UTF-8 file unchecked. An error tells no line.
func (c Charset) Valid(text string) (string, error) {
	switch {
	case utf8.ValidString(text):
		return text, nil
	case c.lenient == nil:
		return "", &InvalidError{Encoding: c.Name()}
	}
	c.lenient.Tolerate()
	return unicode.UTF8.NewDecoder().String(text)
}

func (c Charset) decoder() *strictDecoder {
	d := &strictDecoder{charset: c}
	switch {
	case c.codec != nil:
		d.inner = c.codec.NewDecoder()
		d.genuine, _ = c.codec.NewEncoder().Bytes([]byte(replacement))
	case c.lenient != nil:
		d.inner, d.genuine = unicode.UTF8.NewDecoder(), []byte(replacement)
	default:
		d.inner = validator{}
	}
	return d
}

// validator is encoding.UTF8Validator, which is slow outside ASCII, for only the end of a text and for a fault.
type validator struct{ transform.NopResetter }

func (validator) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	n := max(0, min(len(dst), len(src))-1)
	for n > 0 && !utf8.RuneStart(src[n]) {
		n--
	}
	if !simd.Valid(src[:n]) {
		n = 0
	}
	copy(dst, src[:n])
	nDst, nSrc, err = encoding.UTF8Validator.Transform(dst[n:], src[n:], atEOF)
	return n + nDst, n + nSrc, err
}

// strictDecoder fails where its inner decoder writes U+FFFD for bytes that did not spell it.
type strictDecoder struct {
	charset Charset
	inner   transform.Transformer
	genuine []byte // U+FFFD in the encoding, where it has that character
	lines   int64
}

func (d *strictDecoder) Reset() {
	d.inner.Reset()
	d.lines = 0
}

func (d *strictDecoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = d.inner.Transform(dst, src, atEOF)
	invalid := errors.Is(err, encoding.ErrInvalidUTF8)
	if replaced := d.replaced(dst[:nDst], src[:nSrc]); replaced > 0 && d.charset.lenient == nil {
		nDst, invalid = bytes.Index(dst, []byte(replacement)), true
	} else if replaced > 0 {
		d.charset.lenient.Tolerate()
	}
	d.lines += int64(bytes.Count(dst[:nDst], []byte{'\n'}))
	if invalid {
		err = &InvalidError{Encoding: d.charset.Name(), Line: d.lines + 1}
	}
	return nDst, nSrc, err
}

func (d *strictDecoder) replaced(text, source []byte) int {
	if d.inner == (validator{}) {
		return 0
	}
	n := bytes.Count(text, []byte(replacement))
	if n > 0 && len(d.genuine) > 0 {
		n -= bytes.Count(source, d.genuine)
	}
	return n
}

// TrimMark is text without a byte order mark that was decoded along with it.
func TrimMark(text string) string { return strings.TrimPrefix(text, "\ufeff") }
