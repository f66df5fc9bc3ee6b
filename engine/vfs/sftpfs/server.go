package sftpfs

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path"
	"time"

	"github.com/pkg/sftp"

	"spoon/engine/vfs"
)

// transferSize is large enough that the client keeps many packets in flight.
const transferSize = 1 << 20

type server struct {
	login
	root     string
	fromHome bool
}

// ask runs a request, and once more on a new connection if the kept one turns out to be gone.
func ask[T any](s *server, p string, request func(c *sftp.Client, p string) (T, error)) (answer T, err error) {
	for range 2 {
		c, connectErr := s.connect()
		if connectErr != nil {
			return answer, connectErr
		}
		if answer, err = request(c.Client, s.onServer(c, p)); !isLost(err) {
			break
		}
		slot, _ := s.slot()
		slot.drop(c)
	}
	return answer, err
}

func isLost(err error) bool {
	_, broken := errors.AsType[*net.OpError](err)
	return broken || errors.Is(err, sftp.ErrSSHFxConnectionLost) || errors.Is(err, io.EOF)
}

func (s *server) onServer(c *connection, p string) string {
	if s.fromHome {
		return path.Join(c.home, p)
	}
	return p
}

func (s *server) do(p string, request func(c *sftp.Client, p string) error) error {
	_, err := ask(s, p, func(c *sftp.Client, p string) (struct{}, error) { return struct{}{}, request(c, p) })
	return err
}

func (s *server) Root() string                         { return s.root }
func (s *server) Stat(p string) (fs.FileInfo, error)   { return ask(s, p, (*sftp.Client).Stat) }
func (s *server) List(p string) ([]fs.FileInfo, error) { return ask(s, p, (*sftp.Client).ReadDir) }
func (s *server) MkdirAll(p string) error              { return s.do(p, (*sftp.Client).MkdirAll) }
func (s *server) Remove(p string) error                { return s.do(p, (*sftp.Client).Remove) }

func (s *server) SetModTime(p string, t time.Time) error {
	return s.do(p, func(c *sftp.Client, p string) error { return c.Chtimes(p, t, t) })
}

func (s *server) Rename(from, to string) error {
	c, err := s.connect()
	if err != nil {
		return err
	}
	return Replace(c.Client, s.onServer(c, from), s.onServer(c, to))
}

// Replace renames a file onto another. Where the server cannot do that at once, the old file is set aside until it has worked.
func Replace(c *sftp.Client, from, to string) error {
	if _, ok := c.HasExtension("posix-rename@openssh.com"); ok {
		return c.PosixRename(from, to)
	}
	if old, err := c.Stat(to); err != nil || old.IsDir() || from == to {
		return c.Rename(from, to)
	}
	aside := to + ".replaced" + vfs.PartialSuffix
	if err := c.Rename(to, aside); err != nil {
		return err
	}
	if err := c.Rename(from, to); err != nil {
		return errors.Join(err, c.Rename(aside, to))
	}
	return c.Remove(aside)
}

type download struct {
	*sftp.File
	buffered *bufio.Reader
}

func (d download) Read(p []byte) (int, error)         { return d.buffered.Read(p) }
func (d download) WriteTo(w io.Writer) (int64, error) { return d.buffered.WriteTo(w) }

func (s *server) Open(p string) (io.ReadCloser, error) {
	file, err := ask(s, p, (*sftp.Client).Open)
	if err != nil {
		return nil, err
	}
	return download{file, bufio.NewReaderSize(file, transferSize)}, nil
}

type upload struct {
	*bufio.Writer
	client *sftp.Client
	file   *sftp.File
	final  string // blank for a file that is written in place
}

func (s *server) Create(p string) (vfs.Upload, error) {
	return ask(s, p, func(c *sftp.Client, p string) (vfs.Upload, error) {
		file, err := c.OpenFile(p+vfs.PartialSuffix, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
		if err != nil {
			return nil, err
		}
		if old, err := c.Stat(p); err == nil {
			_ = file.Chmod(old.Mode().Perm()) // many servers do not let their users set modes
		}
		return &upload{bufio.NewWriterSize(file, transferSize), c, file, p}, nil
	})
}

func (s *server) Append(p string) (u vfs.Upload, size int64, err error) {
	u, err = ask(s, p, func(c *sftp.Client, p string) (vfs.Upload, error) {
		file, err := c.OpenFile(p, os.O_WRONLY|os.O_CREATE)
		if err != nil {
			return nil, err
		}
		if size, err = file.Seek(0, io.SeekEnd); err != nil {
			return nil, errors.Join(err, file.Close())
		}
		return &upload{bufio.NewWriterSize(file, transferSize), c, file, ""}, nil
	})
	return u, size, err
}

func (u *upload) Commit() error {
	if err := errors.Join(u.Flush(), u.file.Close()); err != nil || u.final == "" {
		return err
	}
	return Replace(u.client, u.file.Name(), u.final)
}

func (u *upload) Abandon(keep bool) error {
	if err := errors.Join(u.Flush(), u.file.Close()); keep || u.final == "" {
		return err
	}
	return u.client.Remove(u.file.Name())
}
