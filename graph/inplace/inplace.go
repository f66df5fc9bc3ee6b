// Package inplace replaces the content of a file that cannot be renamed over.
package inplace

import (
	"errors"
	"io"
	"os"
)

// Copy gives the file at path the content of the file from, and keeps its owner, permissions and other names.
// The file grows before any old byte changes, so a full disk leaves it as it was.
func Copy(path, from string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(replace(out, in), out.Sync(), out.Close())
}

func replace(out, in *os.File) error {
	size, err := in.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	oldSize, err := out.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	shared := min(size, oldSize)
	if _, err := io.Copy(out, io.NewSectionReader(in, shared, size-shared)); err != nil {
		return errors.Join(err, out.Truncate(oldSize))
	}
	if _, err := io.Copy(io.NewOffsetWriter(out, 0), io.NewSectionReader(in, 0, shared)); err != nil {
		return err
	}
	return out.Truncate(size)
}
