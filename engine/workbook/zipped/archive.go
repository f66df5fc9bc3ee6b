// Package zipped reads the XML parts of a workbook that is a zip archive.
package zipped

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/klauspost/compress/flate"
)

// A part larger than freeSize may be at most maxExpansion times its packed size. Real sheets stay below a quarter of that.
const (
	freeSize     = 16 << 20
	maxExpansion = 300
)

// Archive is an open workbook file.
type Archive struct {
	*zip.Reader
	parts map[string]*zip.File
}

// Open reads an archive's list of parts, and refuses one that expands beyond the limit.
func Open(r io.ReaderAt, size int64) (*Archive, error) {
	z, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("it is damaged or cut short: %w", err)
	}
	z.RegisterDecompressor(zip.Deflate, flate.NewReader)
	a := &Archive{z, map[string]*zip.File{}}
	for _, part := range z.File {
		if n := part.UncompressedSize64; n > freeSize && n/maxExpansion > min(part.CompressedSize64, uint64(size)) {
			return nil, fmt.Errorf("its part %s expands to %d bytes, more than the limit of %d times its packed size", part.Name, n, maxExpansion)
		}
		a.parts[key(part.Name)] = part
	}
	return a, nil
}

// key allows for writers that differ in slashes and case.
func key(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// Part finds a part, or gives nil.
func (a *Archive) Part(name string) *zip.File { return a.parts[key(name)] }

// Scan has read go through a part. It gives read's error, or else what went wrong with the part.
func (a *Archive) Scan(name string, read func(*Scanner) error) error {
	part := a.Part(name)
	if part == nil {
		return fmt.Errorf("the part %s: %w", name, fs.ErrNotExist)
	}
	r, err := part.Open()
	if err != nil {
		return fmt.Errorf("the part %s is damaged: %w", name, err)
	}
	defer r.Close()
	s := NewScanner(r)
	defer s.Close()
	if err := read(s); err != nil {
		return err
	}
	if s.Err() != nil {
		return fmt.Errorf("the part %s is damaged: %w", name, s.Err())
	}
	return nil
}

// Each calls do at each start tag of a part.
func (a *Archive) Each(name string, do func(*Scanner)) error {
	return a.Scan(name, func(s *Scanner) error {
		for s.Next() {
			if s.Opens {
				do(s)
			}
		}
		return nil
	})
}
