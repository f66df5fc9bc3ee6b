package fileserver

import (
	"bufio"
	"errors"
	"io"
	"net/textproto"
	"path"
	"runtime"
	"strings"
	"unicode/utf8"

	"github.com/jlaffaye/ftp"

	"spoon/engine/charset"
	"spoon/engine/vfs"
)

type overFTP struct {
	conn     *ftp.ServerConn
	start    string
	text     bool
	encoding charset.Charset
	listed   map[string]string // names as the server wrote them, where that was not UTF-8
}

// ownEncoding reports an encoding that the user chose. Kettle's two defaults give way to UTF-8, which today's servers speak.
func (s *overFTP) ownEncoding() bool {
	name := s.encoding.Name()
	return !s.encoding.IsUTF8() && name != "ISO-8859-1" && name != "US-ASCII"
}

func (s *overFTP) onServer(name string) string {
	if raw, ok := s.listed[path.Base(name)]; ok {
		return strings.TrimSuffix(name, path.Base(name)) + raw
	}
	if encoded, err := s.encoding.Encode(name); err == nil && s.ownEncoding() {
		return string(encoded)
	}
	return name
}

func (s *overFTP) fromServer(raw string) string {
	if utf8.ValidString(raw) && !s.ownEncoding() {
		return raw
	}
	name, err := s.encoding.DecodePart([]byte(raw))
	if err != nil {
		return raw
	}
	s.listed[name] = raw
	return name
}

func (s *overFTP) home() error                  { return s.conn.ChangeDir(s.start) }
func (s *overFTP) enter(folder string) error    { return s.conn.ChangeDir(s.onServer(folder)) }
func (s *overFTP) makeFolder(name string) error { return s.conn.MakeDir(s.onServer(name)) }
func (s *overFTP) remove(name string) error     { return s.conn.Delete(s.onServer(name)) }

func (s *overFTP) files() (names []string, err error) {
	listed, err := s.conn.List("")
	for _, e := range listed {
		if e.Type != ftp.EntryTypeFolder {
			names = append(names, s.fromServer(e.Name))
		}
	}
	if err != nil || len(listed) > 0 {
		return names, err
	}
	// The library skips lines in a format that it does not know, such as a mainframe's. Bare names have no format.
	bare, err := s.conn.NameList("")
	if _, refused := errors.AsType[*textproto.Error](err); refused {
		return nil, nil // how many servers say that a folder is empty
	}
	for _, name := range bare {
		names = append(names, s.fromServer(name))
	}
	return names, err
}

func (s *overFTP) setType() error {
	if s.text {
		return s.conn.Type(ftp.TransferTypeASCII)
	}
	return nil // logging in chose binary
}

func (s *overFTP) get(name string, w io.Writer) error {
	if err := s.setType(); err != nil {
		return err
	}
	response, err := s.conn.Retr(s.onServer(name))
	if err != nil {
		return err
	}
	var content io.Reader = response
	if s.text && runtime.GOOS != "windows" {
		content = &lineEnds{bufio.NewReader(response), "\n", ""}
	}
	n, err := io.Copy(w, content)
	if verdict := response.Close(); verdict != nil { // only the server's last word tells a whole file from half of one
		return errors.Join(err, verdict)
	}
	if n == 0 && err != nil { // some servers hang up before TLS has begun when they have nothing to send
		if size, unknown := s.conn.FileSize(s.onServer(name)); unknown == nil && size == 0 {
			return nil
		}
	}
	return err
}

func (s *overFTP) put(name string, r io.Reader) error {
	if err := s.setType(); err != nil {
		return err
	}
	if s.text {
		r = &lineEnds{bufio.NewReader(r), "\r\n", ""}
	}
	return s.conn.Stor(s.onServer(name), r)
}

// replace sets an old file aside for a server that renames onto none.
func (s *overFTP) replace(from, to string) error {
	from, to = s.onServer(from), s.onServer(to)
	err := s.conn.Rename(from, to)
	if err == nil {
		return nil
	}
	aside := to + ".replaced" + vfs.PartialSuffix
	if _, noFile := s.conn.FileSize(to); noFile != nil || s.conn.Rename(to, aside) != nil {
		return err
	}
	if err := s.conn.Rename(from, to); err != nil {
		return errors.Join(err, s.conn.Rename(aside, to))
	}
	return s.conn.Delete(aside)
}

// Close never fails: the server has already answered for each file.
func (s *overFTP) Close() error {
	_ = s.conn.Quit()
	return nil
}

// lineEnds reads a text with each LF or CR LF replaced by its ending.
type lineEnds struct {
	text    *bufio.Reader
	ending  string
	pending string
}

func (l *lineEnds) Read(p []byte) (n int, err error) {
	for ; n < len(p); n++ {
		if l.pending == "" {
			if p[n], err = l.text.ReadByte(); err != nil {
				return n, err
			}
			if p[n] == '\r' {
				if next, err := l.text.Peek(1); err != nil && !errors.Is(err, io.EOF) {
					return n, err
				} else if string(next) == "\n" {
					p[n], _ = l.text.ReadByte()
				}
			}
			if p[n] != '\n' {
				continue
			}
			l.pending = l.ending
		}
		p[n], l.pending = l.pending[0], l.pending[1:]
	}
	return n, nil
}
