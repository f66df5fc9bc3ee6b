package vfs

import (
	"errors"
	"io"
	"os"
)

// RandomAccess is a file open for reading at any place, as archives, workbooks and Parquet files need.
type RandomAccess struct {
	*io.SectionReader
	io.Closer
}

// OpenRandom opens the file for reading at any place. One that can only be streamed is copied to a temporary file first.
func (f File) OpenRandom() (*RandomAccess, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	if file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if size, err := file.Seek(0, io.SeekEnd); err == nil {
			return &RandomAccess{io.NewSectionReader(file, 0, size), r}, nil
		}
	}
	defer r.Close()
	copied, err := os.CreateTemp("", "spoon-file-")
	if err != nil {
		return nil, f.fault("read", err)
	}
	remove := closerFunc(func() error { return errors.Join(copied.Close(), os.Remove(copied.Name())) })
	size, err := io.Copy(copied, r)
	if err != nil {
		return nil, f.fault("read", errors.Join(err, remove()))
	}
	return &RandomAccess{io.NewSectionReader(copied, 0, size), remove}, nil
}

type closerFunc func() error

func (c closerFunc) Close() error { return c() }

// readCloser reads a layer and closes the file beneath it.
type readCloser struct {
	io.Reader
	io.Closer
}
