package vfs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"
)

type local struct {
	stop context.Context // nil unless Until has set it
}

func (local) root() string                          { return "file://" }
func (local) stat(path string) (fs.FileInfo, error) { return os.Stat(path) }
func (local) mkdirAll(path string) error            { return os.MkdirAll(path, 0o777) }
func (local) remove(path string) error              { return os.Remove(path) }

func (local) setModTime(path string, t time.Time) error { return os.Chtimes(path, time.Time{}, t) }

func (local) list(path string) ([]fs.FileInfo, error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdir(0)
}

func (l local) open(path string) (io.ReadCloser, error) {
	switch info, err := os.Stat(path); {
	case err != nil || info.Mode().IsRegular():
		return os.Open(path)
	case info.IsDir():
		return nil, errIsFolder
	default:
		return l.openStream(path, info, os.O_RDONLY)
	}
}

func (local) rename(from, to string) error {
	err := os.Rename(from, to)
	if errors.Is(err, errOtherDevice) {
		return errors.ErrUnsupported
	}
	return err
}

// Locked reports whether a program holds a lock on the file. Only a local file can tell.
func (f File) Locked() (bool, error) {
	osPath, ok := f.Local()
	if !ok {
		return false, nil
	}
	locked, err := isLocked(osPath)
	return locked, f.fault("test the lock of", err)
}
