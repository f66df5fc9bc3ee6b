package vfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

// changeable is a system whose folders can be changed.
type changeable interface {
	mkdirAll(path string) error
	remove(path string) error
	// rename replaces a file at to. It gives errors.ErrUnsupported when only a copy can get there.
	rename(from, to string) error
	setModTime(path string, t time.Time) error
}

var errReadOnly = errors.New("files of this kind can only be read")

func (f File) change(verb string, do func(changeable) error) error {
	sys, ok := f.sys.(changeable)
	if !ok {
		return f.fault(verb, errReadOnly)
	}
	return f.fault(verb, do(sys))
}

// MkdirAll makes the folder and those above it, unless they exist.
func (f File) MkdirAll() error {
	if f.IsFolder() {
		return nil
	}
	return f.change("create the folder", func(sys changeable) error { return sys.mkdirAll(f.path) })
}

// Remove deletes a file, a link or an empty folder.
func (f File) Remove() error {
	return f.change("delete", func(sys changeable) error { return sys.remove(f.path) })
}

// RemoveAll deletes a file, or a folder with all that it holds, and follows no link. A missing one is no error.
func (f File) RemoveAll() error {
	if osPath, ok := f.Local(); ok {
		return f.fault("delete", os.RemoveAll(osPath))
	}
	if err := f.Remove(); err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if !f.IsFolder() {
		return err
	}
	entries, err := f.List()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := entry.RemoveAll(); err != nil {
			return err
		}
	}
	if err := f.Remove(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// SetModTime sets when the file was last changed.
func (f File) SetModTime(t time.Time) error {
	return f.change("set the time of", func(sys changeable) error { return sys.setModTime(f.path, t) })
}

// Same reports whether both names lead to one file.
func (f File) Same(other File) bool {
	if f.URL() == other.URL() {
		return true
	}
	_, here := f.Local()
	_, otherHere := other.Local()
	if !here || !otherHere {
		return false
	}
	a, errA := f.Stat()
	b, errB := other.Stat()
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// Rename moves a file or folder, also to another disk or system. It replaces a file at to, whose folder must exist.
func (f File) Rename(to File) error {
	if f.sys.root() == to.sys.root() {
		err := f.change("move", func(sys changeable) error { return sys.rename(f.path, to.path) })
		if !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	if _, ok := f.sys.(changeable); !ok {
		return f.fault("move", errReadOnly)
	}
	if err := f.CopyTo(to); err != nil {
		return err
	}
	return f.RemoveAll()
}

// CopyTo copies a file, or a folder with all that it holds, and keeps the files' times where it can.
// It replaces files at to, whose folder must exist.
func (f File) CopyTo(to File) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if _, inside := to.Below(f); inside || f.Same(to) {
		return fmt.Errorf("cannot copy %s onto itself, as %s", f, to)
	}
	if !info.IsDir() {
		return f.copyFile(info, to)
	}
	if err := to.MkdirAll(); err != nil {
		return err
	}
	return f.Walk(func(entry Entry) error {
		relative, _ := entry.Below(f)
		target := to.child(relative)
		if _, inside := target.Below(to); !inside {
			return fmt.Errorf("the name %q leads outside %s", relative, to)
		}
		if entry.Info.IsDir() {
			return target.MkdirAll()
		}
		return entry.copyFile(entry.Info, target)
	})
}

func (f File) copyFile(info fs.FileInfo, to File) error {
	in, err := f.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	if err := to.WriteFrom(in); err != nil {
		return err
	}
	if !info.ModTime().IsZero() {
		_ = to.SetModTime(info.ModTime()) // not every system keeps times, and only a file's owner may set them
	}
	return nil
}

// WriteFrom replaces the file's content with what r holds, all at once or not at all.
func (f File) WriteFrom(r io.Reader) error {
	return f.WriteWith(func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	})
}

// WriteWith replaces the file's content with what write writes, all at once or not at all.
func (f File) WriteWith(write func(io.Writer) error) error {
	out, err := f.Create()
	if err != nil {
		return err
	}
	if err := write(out); err != nil {
		return errors.Join(err, out.Discard())
	}
	return out.Commit()
}

// EnsureFolder fails unless the folder exists or may be made.
func (f File) EnsureFolder(create bool) error {
	if create {
		return f.MkdirAll()
	}
	info, err := f.Stat()
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder", f)
	}
	return err
}
