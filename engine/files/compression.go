package files

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"spoon/engine/deflate"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

// Compression is how a text file is packed. It holds Kettle's code.
type Compression string

const (
	Uncompressed Compression = "None"
	Zip          Compression = "Zip"
	GZip         Compression = "GZip"
	Snappy       Compression = "Snappy"
)

// Choices lists the kinds of compression.
func (Compression) Choices() []spec.Choice {
	var choices []spec.Choice
	for _, c := range []Compression{Uncompressed, Zip, GZip, Snappy} {
		choices = append(choices, spec.Choice{Code: string(c), Label: string(c)})
	}
	return choices
}

// EachPart reads what a file holds: each entry of a zip file in turn, or else its one content. part names it for messages.
func (c Compression) EachPart(file vfs.File, read func(part string, r io.Reader) error) error {
	if c == Zip {
		return eachZipEntry(file, read)
	}
	raw, err := file.Open()
	if err != nil {
		return err
	}
	defer raw.Close()
	var r io.Reader = raw
	switch c {
	case GZip:
		r, err = gzip.NewReader(raw)
	case Snappy:
		r, err = newSnappyReader(raw)
	}
	if err != nil {
		return fmt.Errorf("%s is not a %s file: %w", file, c, err)
	}
	return read(file.String(), r)
}

func eachZipEntry(file vfs.File, read func(part string, r io.Reader) error) error {
	raw, err := file.OpenRandom()
	if err != nil {
		return err
	}
	defer raw.Close()
	archive, err := raw.Zip()
	if err != nil {
		return fmt.Errorf("%s cannot be read as a Zip file: %w", file, err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	for _, entry := range archive.File {
		// macOS adds a folder of attributes to the archives that it makes.
		if entry.FileInfo().IsDir() || strings.HasPrefix(entry.Name, "__MACOSX/") {
			continue
		}
		part := file.String() + "!/" + entry.Name
		r, err := entry.Open()
		if err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
		if err := errors.Join(read(part, r), r.Close()); err != nil {
			return err
		}
	}
	return nil
}

// NewWriter packs what is written to it, in a zip file as the named entry. Close ends the packing, and leaves w open.
func (c Compression) NewWriter(w io.Writer, entry string) (io.WriteCloser, error) {
	switch c {
	case GZip:
		return deflate.NewGzipWriter(w), nil
	case Snappy:
		return newSnappyWriter(w)
	case Zip:
		archive := deflate.NewZipWriter(w)
		content, err := archive.CreateHeader(&zip.FileHeader{Name: entry, Method: zip.Deflate, Modified: time.Now()})
		return writeCloser{content, archive.Close}, err
	}
	return writeCloser{w, func() error { return nil }}, nil
}

type writeCloser struct {
	io.Writer
	close func() error
}

func (w writeCloser) Close() error { return w.close() }
