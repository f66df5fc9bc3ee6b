package vfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// system is a place that holds files. Its paths are absolute and clean, with forward slashes.
type system interface {
	// root starts the URL of each of its files, and holds no secret.
	root() string
	stat(path string) (fs.FileInfo, error)
	list(path string) ([]fs.FileInfo, error)
	open(path string) (io.ReadCloser, error)
}

// File names a file or folder, which need not exist. An error about a missing one matches fs.ErrNotExist.
type File struct {
	sys  system
	path string
}

// String is the file's one name, for users and for result files: its path when it is local, and else its URL.
// It holds no password.
func (f File) String() string {
	if f.sys == nil {
		return ""
	}
	if osPath, ok := f.Local(); ok {
		return osPath
	}
	return f.URL()
}

// URL is the name with its scheme, such as file:///data/a.csv.
func (f File) URL() string {
	p := strings.ReplaceAll(f.path, "%", "%25")
	if hasDrive(p) {
		p = "/" + p
	}
	return f.sys.root() + p
}

// RootURL is the URL of the top folder of the file's system.
func (f File) RootURL() string {
	if hasDrive(f.path) {
		return f.sys.root() + "/" + f.path[:2] + "/"
	}
	return f.sys.root() + "/"
}

// Path is the file's place within its system, with forward slashes.
func (f File) Path() string { return f.path }

// Local gives the operating system's path of a file on this machine.
func (f File) Local() (osPath string, ok bool) {
	if _, ok := f.sys.(local); !ok {
		return "", false
	}
	return filepath.FromSlash(f.path), true
}

// Base is the last part of the name, with its extension.
func (f File) Base() string { return f.path[strings.LastIndexByte(f.path, '/')+1:] }

// Ext is the extension without its dot. As in Kettle, ".profile" has none.
func (f File) Ext() string {
	base := f.Base()
	if dot := strings.LastIndexByte(base, '.'); dot > 0 {
		return base[dot+1:]
	}
	return ""
}

// Hidden reports whether the name starts with a dot.
func (f File) Hidden() bool { return strings.HasPrefix(f.Base(), ".") }

// Parent is the folder that holds the file. The top folder is its own parent.
func (f File) Parent() File { return f.child("..") }

// Join is the file at a relative path, with either slash, from the folder f.
func (f File) Join(relative string) File { return f.child(slashed(relative)) }

func (f File) child(relative string) File {
	if osPath, ok := f.Local(); ok {
		return File{f.sys, filepath.ToSlash(filepath.Join(osPath, relative))}
	}
	return File{f.sys, path.Join(f.path, relative)}
}

// Within is Join for a name that someone else chose, such as an archive's entry: it refuses one that leaves the folder.
func (f File) Within(relative string) (File, error) {
	if !filepath.IsLocal(slashed(relative)) || hasDrive(slashed(relative)) {
		return File{}, fmt.Errorf("the name %q leads outside %s", relative, f)
	}
	return f.Join(relative), nil
}

// Below gives f's path from folder, with forward slashes, when f lies inside it.
func (f File) Below(folder File) (relative string, ok bool) {
	relative, ok = strings.CutPrefix(f.path, strings.TrimSuffix(folder.path, "/")+"/")
	return relative, ok && f.sys.root() == folder.sys.root()
}

// Stat describes the file, following links.
func (f File) Stat() (fs.FileInfo, error) {
	info, err := f.sys.stat(f.path)
	if errors.Is(err, syscall.ENOTDIR) {
		err = fs.ErrNotExist
	}
	return info, f.fault("find", err)
}

// Exists reports whether there is a file or folder of this name. An error means that it cannot be told.
func (f File) Exists() (bool, error) {
	_, err := f.Stat()
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// IsFolder reports whether a folder of this name is known to exist.
func (f File) IsFolder() bool {
	info, err := f.Stat()
	return err == nil && info.IsDir()
}

// Open reads the file from its start.
func (f File) Open() (io.ReadCloser, error) {
	r, err := f.sys.open(f.path)
	if err != nil {
		return nil, f.fault("read", err)
	}
	return r, nil
}

// largestWhole is also the most that Java can hold in one piece.
const largestWhole = 2 << 30

// ReadAll is the file's content.
func (f File) ReadAll() ([]byte, error) { return f.ReadUpTo(largestWhole) }

// ReadUpTo is the file's content, which is refused when it has more than limit bytes.
func (f File) ReadUpTo(limit int64) ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var data []byte
	size := knownSize(r)
	if size <= limit {
		data, err = io.ReadAll(io.LimitReader(r, limit+1))
	}
	if max(size, int64(len(data))) > limit {
		return nil, f.fault("read", fmt.Errorf("it is larger than the limit of %d MiB", limit>>20))
	}
	return data, f.fault("read", err)
}

// knownSize is 0 for an open file that cannot tell its size.
func knownSize(r io.Reader) int64 {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

var errIsFolder = errors.New("it is a folder")

// fault names the file once, by its String.
func (f File) fault(verb string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := err.(*fs.PathError); ok { //nolint:errorlint // only the outermost error repeats the name
		err = inner.Err
	}
	hint := ""
	switch {
	case !errors.Is(err, fs.ErrNotExist):
	case strings.Contains(f.path, "${"):
		hint = " (a variable in the name is not set)"
	case verb == "write" || verb == "append to":
		hint = " (its folder does not exist)"
	}
	return fmt.Errorf("cannot %s %s: %w%s", verb, f, err, hint)
}
