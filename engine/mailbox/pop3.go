package mailbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/textproto"
	"strings"
	"time"
)

const popSilence = 5 * time.Minute

// pop speaks POP3 (RFC 1939).
type pop struct {
	conn *textproto.Conn
}

func openPOP(conn net.Conn, user, password string) (Box, error) {
	p := &pop{textproto.NewConn(conn)}
	_, err := p.answer()
	for _, command := range []string{"USER " + user, "PASS " + password} {
		if err == nil {
			_, err = p.ask(command)
		}
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return p, nil
}

func (p *pop) ask(command string) (string, error) {
	if strings.ContainsAny(command, "\r\n") {
		return "", errors.New("the user or password holds a line break")
	}
	if err := p.conn.PrintfLine("%s", command); err != nil {
		return "", err
	}
	return p.answer()
}

func (p *pop) answer() (string, error) {
	line, err := p.conn.ReadLine()
	rest, ok := strings.CutPrefix(line, "+OK")
	if err == nil && !ok {
		err = fmt.Errorf("the server answers %q", line)
	}
	return rest, err
}

func (*pop) Subfolders(string) ([]string, error) { return nil, nil }

func (p *pop) Each(_ string, q Query, visit func(*Message) error) error {
	status, err := p.ask("STAT")
	if err != nil {
		return err
	}
	var count int
	if _, err := fmt.Sscan(status, &count); err != nil {
		return fmt.Errorf("the server counts its messages as %q", status)
	}
	for n := max(q.First, 1); n <= count && q.picksNumber(n) && err == nil; n++ {
		m := &Message{Number: n}
		if m.Raw, err = p.retrieve(n); err != nil {
			return fmt.Errorf("message %d: %w", n, err)
		}
		if m.Size = int64(len(m.Raw)); q.picks(m) {
			err = visit(m)
		}
	}
	return unlessSkipped(err)
}

// retrieve keeps the line ends, which textproto's DotReader would change.
func (p *pop) retrieve(n int) (raw []byte, err error) {
	if _, err := p.ask(fmt.Sprint("RETR ", n)); err != nil {
		return nil, err
	}
	for len(raw) <= largestMessage {
		line, err := p.conn.R.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil, io.ErrUnexpectedEOF
		} else if err != nil || string(line) == ".\r\n" {
			return raw, err
		}
		raw = append(raw, bytes.TrimPrefix(line, []byte("."))...)
	}
	return nil, errTooLarge
}

func (p *pop) Delete(m *Message) error {
	_, err := p.ask(fmt.Sprint("DELE ", m.Number))
	return err
}

func (p *pop) Close() error {
	defer p.conn.Close()
	_, err := p.ask("QUIT")
	return err
}

func unlessSkipped(err error) error {
	if errors.Is(err, fs.SkipAll) {
		return nil
	}
	return err
}
