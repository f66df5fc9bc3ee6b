package vfs

import (
	"archive/tar"
	"compress/bzip2"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"spoon/engine/deflate"
)

// layer makes the system that lies inside a file.
type layer func(outer File, root string) system

var layers = map[string]layer{
	"zip": zipLayer, "jar": zipLayer,
	"tar": tarLayer(nil), "tgz": tarLayer(gunzip), "tbz2": tarLayer(bunzip),
	"gz":  func(outer File, root string) system { return gzipped{compressed{outer, root, gunzip}} },
	"bz2": func(outer File, root string) system { return compressed{outer, root, bunzip} },
}

// resolveLayered reads outer!/inner, where outer may have layers of its own.
func resolveLayered(v Variables, scheme, rest string, inside layer) (File, error) {
	outerName, inner := rest, ""
	if at := strings.LastIndexByte(rest, '!'); at >= 0 {
		outerName, inner = rest[:at], rest[at+1:]
	}
	outer, err := Resolve(v, outerName)
	if err != nil {
		return File{}, err
	}
	return File{inside(outer, scheme+":"+outer.URL()+"!"), path.Clean("/" + unescape(slashed(inner)))}, nil
}

// member is one file of an archive. Its content can be opened until the scan moves on.
type member struct {
	name string
	info fs.FileInfo
	open func() (io.Reader, error)
}

// archive is a read-only system whose members are found by a scan, which ends when found returns true.
type archive struct {
	url  string
	scan func(found func(member) bool) (io.Closer, error)
}

func memberPath(name string) string { return path.Clean("/" + slashed(name)) }

func zipLayer(outer File, root string) system {
	return archive{root, func(found func(member) bool) (io.Closer, error) {
		file, err := outer.OpenRandom()
		if err != nil {
			return nil, err
		}
		zipped, err := file.Zip()
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		for _, entry := range zipped.File {
			if found(member{memberPath(entry.Name), entry.FileInfo(), func() (io.Reader, error) { return entry.Open() }}) {
				break
			}
		}
		return file, nil
	}}
}

func tarLayer(unpack unpacker) layer {
	return func(outer File, root string) system {
		return archive{root, func(found func(member) bool) (io.Closer, error) {
			file, err := openUnpacked(outer, unpack)
			if err != nil {
				return nil, err
			}
			tape := tar.NewReader(file)
			for {
				header, err := tape.Next()
				if errors.Is(err, io.EOF) {
					return file, nil
				} else if err != nil {
					return nil, errors.Join(err, file.Close())
				}
				plain := header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeDir
				if plain && found(member{memberPath(header.Name), header.FileInfo(), func() (io.Reader, error) { return tape, nil }}) {
					return file, nil
				}
			}
		}}
	}
}

func (a archive) root() string { return a.url }

func (a archive) stat(p string) (fs.FileInfo, error) {
	var found fs.FileInfo
	file, err := a.scan(func(m member) bool {
		if m.name == p {
			found = m.info
		} else if p == "/" || strings.HasPrefix(m.name, p+"/") {
			found = facts{name: path.Base(p), folder: true}
		}
		return found != nil
	})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if found == nil {
		return nil, fs.ErrNotExist
	}
	return found, nil
}

func (a archive) list(p string) ([]fs.FileInfo, error) {
	var infos []fs.FileInfo
	listed := map[string]bool{"": true}
	file, err := a.scan(func(m member) bool {
		below, ok := strings.CutPrefix(m.name, strings.TrimSuffix(p, "/")+"/")
		if name, _, deeper := strings.Cut(below, "/"); ok && !listed[name] {
			listed[name] = true
			infos = append(infos, facts{name: name, size: m.info.Size(), changed: m.info.ModTime(), folder: deeper || m.info.IsDir()})
		}
		return false
	})
	if err != nil {
		return nil, err
	}
	return infos, file.Close()
}

func (a archive) open(p string) (io.ReadCloser, error) {
	open := func() (io.Reader, error) { return nil, fs.ErrNotExist }
	file, err := a.scan(func(m member) bool {
		if m.name != p || m.info.IsDir() {
			return false
		}
		open = m.open
		return true
	})
	if err != nil {
		return nil, err
	}
	r, err := open()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return readCloser{r, file}, nil
}

type unpacker func(io.Reader) (io.Reader, error)

func gunzip(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }
func bunzip(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }

func openUnpacked(f File, unpack unpacker) (io.ReadCloser, error) {
	file, err := f.Open()
	if err != nil || unpack == nil {
		return file, err
	}
	r, err := unpack(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return readCloser{r, file}, nil
}

// compressed holds one file, under any name.
type compressed struct {
	outer  File
	url    string
	unpack unpacker
}

func (c compressed) root() string                       { return c.url }
func (c compressed) open(string) (io.ReadCloser, error) { return openUnpacked(c.outer, c.unpack) }

func (c compressed) stat(p string) (fs.FileInfo, error) {
	if p == "/" {
		return facts{folder: true}, nil
	}
	return c.outer.Stat()
}

func (c compressed) list(string) ([]fs.FileInfo, error) {
	info, err := c.outer.Stat()
	if err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(c.outer.Base(), "."+c.outer.Ext())
	return []fs.FileInfo{facts{name: name, size: info.Size(), changed: info.ModTime()}}, nil
}

type gzipped struct{ compressed }

func (g gzipped) create(string) (sink, error) {
	out, err := g.outer.Create()
	if err != nil {
		return nil, err
	}
	return gzipSink{deflate.NewGzipWriter(out), out}, nil
}

func (g gzipped) extend(string) (sink, int64, error) {
	out, err := g.outer.Append()
	if err != nil {
		return nil, 0, err
	}
	return gzipSink{deflate.NewGzipWriter(out), out}, out.Size(), nil
}

type gzipSink struct {
	io.WriteCloser
	out *Output
}

func (g gzipSink) end(how ending) error {
	if err := g.Close(); err != nil {
		return errors.Join(err, g.out.Close())
	}
	return g.out.end(how)
}

// facts describes a file of a system that has no fs.FileInfo of its own.
type facts struct {
	name    string
	size    int64
	changed time.Time
	folder  bool
}

func (f facts) Name() string       { return f.name }
func (f facts) Size() int64        { return f.size }
func (f facts) ModTime() time.Time { return f.changed }
func (f facts) IsDir() bool        { return f.folder }
func (f facts) Sys() any           { return nil }

func (f facts) Mode() fs.FileMode {
	if f.folder {
		return fs.ModeDir | 0o755
	}
	return 0o644
}
