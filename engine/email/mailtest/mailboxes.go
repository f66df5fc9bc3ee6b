package mailtest

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/textproto"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"

	"spoon/engine/netconn/nettest"
)

// Plain is a message with only a text.
func Plain(from, subject, body string) string {
	return fmt.Sprintf("From: %s\r\nTo: etl@example.org\r\nDate: Thu, 02 Jan 2020 03:04:05 +0000\r\nSubject: %s\r\n\r\n%s\r\n", from, subject, body)
}

// WithFiles is a message with Latin-1 text files attached, whose names and contents are given in turn.
func WithFiles(subject string, pairs ...string) string {
	text := "From: ann@example.org\nSubject: " + subject + "\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee the files.\n"
	for i := 0; i < len(pairs); i += 2 {
		text += fmt.Sprintf("--b\nContent-Type: text/csv; charset=iso-8859-1\nContent-Disposition: attachment; filename=%q\n\n%s\n", pairs[i], pairs[i+1])
	}
	return strings.ReplaceAll(text+"--b--\n", "\n", "\r\n")
}

// IMAP is a server with an empty inbox.
type IMAP struct {
	Port string

	tb   testing.TB
	user *imapmemserver.User
}

// StartIMAP runs a server until the test ends. With a certificate it speaks TLS.
func StartIMAP(tb testing.TB, certificate *tls.Config) *IMAP {
	listener, port := nettest.Listen(tb)
	s, store := &IMAP{port, tb, imapmemserver.NewUser(User, Password)}, imapmemserver.New()
	store.AddUser(s.user)
	_ = s.user.Create("INBOX", nil)
	server := imapserver.New(&imapserver.Options{
		NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			return store.NewSession(), nil, nil
		},
		InsecureAuth: true, Logger: log.New(io.Discard, "", 0),
	})
	if certificate != nil {
		listener = tls.NewListener(listener, certificate)
	}
	go func() { _ = server.Serve(listener) }()
	return s
}

// Add puts a message in a folder, which is made if it is missing.
func (s *IMAP) Add(folder, raw string, received time.Time, flags ...imap.Flag) {
	_ = s.user.Create(folder, nil)
	if _, err := s.user.Append(folder, strings.NewReader(raw), &imap.AppendOptions{Time: received, Flags: flags}); err != nil {
		s.tb.Fatal(err)
	}
}

// Count tells how many messages a folder holds, and how many of them are unread.
func (s *IMAP) Count(folder string) (all, unread int) {
	status, err := s.user.Status(folder, &imap.StatusOptions{NumMessages: true, NumUnseen: true})
	if err != nil {
		s.tb.Fatal(err)
	}
	return int(*status.NumMessages), int(*status.NumUnseen)
}

// POP is a POP3 server.
type POP struct {
	Port string

	mu       sync.Mutex
	messages []string
}

// StartPOP runs a server that holds the messages, until the test ends.
func StartPOP(tb testing.TB, messages ...string) *POP {
	listener, port := nettest.Listen(tb)
	s := &POP{Port: port, messages: messages}
	nettest.Serve(listener, s.serve)
	return s
}

// Messages is those that are left.
func (s *POP) Messages() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.messages)
}

func (s *POP) serve(conn net.Conn) {
	c, messages := textproto.NewConn(conn), s.Messages()
	_ = c.PrintfLine("+OK ready")
	for line, err := c.ReadLine(); err == nil; line, err = c.ReadLine() {
		verb, argument, _ := strings.Cut(line, " ")
		n, _ := strconv.Atoi(argument)
		answer := "+OK"
		switch verb {
		case "PASS":
			if argument != Password {
				answer = "-ERR wrong login"
			}
		case "STAT":
			answer += fmt.Sprint(" ", len(messages), " 0")
		case "RETR":
			answer += strings.ReplaceAll("\r\n"+messages[n-1], "\n.", "\n..") + "."
		case "DELE":
			messages[n-1] = ""
		case "QUIT":
			s.mu.Lock()
			s.messages = slices.DeleteFunc(messages, func(m string) bool { return m == "" })
			s.mu.Unlock()
		}
		_ = c.PrintfLine("%s", answer)
	}
}
