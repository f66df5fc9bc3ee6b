package vfs

import (
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"
	"time"
)

// Remote is a file system on a server. Its paths are absolute and clean. It connects when it is first used.
type Remote interface {
	// Root starts the URL of each of its files, and holds no secret.
	Root() string
	Stat(path string) (fs.FileInfo, error)
	List(path string) ([]fs.FileInfo, error)
	Open(path string) (io.ReadCloser, error)
	Create(path string) (Upload, error)
	// Append writes at the end of a file, and tells how long that was.
	Append(path string) (Upload, int64, error)
	MkdirAll(path string) error
	Remove(path string) error
	// Rename replaces a file at to. It gives errors.ErrUnsupported when only a copy can get there.
	Rename(from, to string) error
	SetModTime(path string, t time.Time) error
}

// Upload is a file being written to a Remote. Exactly one of its endings is called.
type Upload interface {
	io.Writer
	Commit() error
	// Abandon leaves the previous file as it was. With keep, what was written stays as a partial file, where there are such.
	Abandon(keep bool) error
}

// Address is the parts of a remote file's URL.
type Address struct {
	Scheme, User, Password string
	Host                   string // with any port
	Path                   string
}

// Resolver finds the system that an address means, and the path within it.
type Resolver func(v Variables, address Address) (Remote, string, error)

var remotes = map[string]Resolver{}

// RegisterRemote makes the schemes usable. It is called while the program starts.
func RegisterRemote(resolve Resolver, schemes ...string) {
	for _, scheme := range schemes {
		remotes[scheme] = resolve
	}
}

// resolveRemote is laxer than net/url, because users put passwords and paths into URLs unescaped. Its errors repeat none of the URL.
func resolveRemote(v Variables, scheme, rest string) (File, error) {
	rest, ok := strings.CutPrefix(rest, "//")
	if !ok {
		return File{}, fmt.Errorf("a name that starts with %s: must go on with //", scheme)
	}
	address := Address{Scheme: scheme}
	if login, after, found := cutLogin(rest); found {
		user, password, _ := strings.Cut(login, ":")
		address.User, address.Password, rest = unescape(user), unescape(password), after
	}
	address.Host, address.Path, _ = strings.Cut(slashed(rest), "/")
	address.Path = path.Clean("/" + unescape(address.Path))
	if _, err := url.Parse("//" + address.Host); err != nil || address.Host == "" {
		return File{}, fmt.Errorf("the host in a %s: name is not valid; write / and @ in a password as %%2F and %%40", scheme)
	}
	sys, p, err := remotes[scheme](v, address)
	if err != nil {
		return File{}, err
	}
	return File{remote{sys}, p}, nil
}

// cutLogin finds user:password@. A slash before the @ belongs to the password only when what precedes it is no host:port.
func cutLogin(rest string) (login, after string, found bool) {
	authority, _, _ := strings.Cut(rest, "/")
	at := strings.LastIndexByte(authority, '@')
	if _, err := url.Parse("//" + authority); at < 0 && err != nil {
		at = strings.IndexByte(rest, '@')
	}
	if at < 0 {
		return "", rest, false
	}
	return rest[:at], rest[at+1:], true
}

// remote makes a system of a Remote.
type remote struct{ r Remote }

func (s remote) root() string                           { return s.r.Root() }
func (s remote) stat(p string) (fs.FileInfo, error)     { return s.r.Stat(p) }
func (s remote) list(p string) ([]fs.FileInfo, error)   { return s.r.List(p) }
func (s remote) open(p string) (io.ReadCloser, error)   { return s.r.Open(p) }
func (s remote) mkdirAll(p string) error                { return s.r.MkdirAll(p) }
func (s remote) remove(p string) error                  { return s.r.Remove(p) }
func (s remote) rename(from, to string) error           { return s.r.Rename(from, to) }
func (s remote) setModTime(p string, t time.Time) error { return s.r.SetModTime(p, t) }

func (s remote) create(p string) (sink, error) {
	u, err := s.r.Create(p)
	return uploading{u}, err
}

func (s remote) extend(p string) (sink, int64, error) {
	u, size, err := s.r.Append(p)
	return uploading{u}, size, err
}

type uploading struct{ Upload }

func (u uploading) end(how ending) error {
	if how == committed {
		return u.Commit()
	}
	return u.Abandon(how == abandoned)
}

// NewInfo describes a file of a Remote that has no fs.FileInfo of its own.
func NewInfo(name string, size int64, changed time.Time, folder bool) fs.FileInfo {
	return facts{name, size, changed, folder}
}
