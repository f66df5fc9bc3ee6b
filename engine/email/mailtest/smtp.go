// Package mailtest runs mail servers on loopback, for tests.
package mailtest

import (
	"crypto/tls"
	"errors"
	"io"
	"log"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"spoon/engine/mailbox"
	"spoon/engine/netconn/nettest"
)

// The one login that the servers take.
const (
	User     = "ann"
	Password = "s3cret p@ss"
)

// Delivery is a message that an SMTP server took.
type Delivery struct {
	*mailbox.Message
	From     string
	To       []string
	LoggedIn bool
	Secure   bool
}

// Attachments is the content of each attached file, by name.
func (d Delivery) Attachments(tb testing.TB) map[string]string {
	found := map[string]string{}
	if err := d.EachAttachment(func(p mailbox.Part) error {
		content, err := io.ReadAll(p.Content)
		found[p.Name] = string(content)
		return err
	}); err != nil {
		tb.Fatal(err)
	}
	return found
}

// SMTP takes mail for every address but those that start with "nobody".
type SMTP struct {
	Port string

	mu         sync.Mutex
	deliveries []Delivery
}

// StartSMTP runs a server until the test ends. With a certificate it speaks TLS, from the start or after STARTTLS.
func StartSMTP(tb testing.TB, certificate *tls.Config, fromStart bool) *SMTP {
	listener, port := nettest.Listen(tb)
	s := &SMTP{Port: port}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &session{server: s, conn: conn}, nil }))
	server.AllowInsecureAuth, server.TLSConfig, server.ErrorLog = true, certificate, log.New(io.Discard, "", 0)
	if fromStart {
		listener = tls.NewListener(listener, certificate)
	}
	go func() { _ = server.Serve(listener) }()
	return s
}

// Take gives the messages that came since it was last called.
func (s *SMTP) Take() (taken []Delivery) {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken, s.deliveries = s.deliveries, nil
	return taken
}

type session struct {
	Delivery
	server *SMTP
	conn   *smtp.Conn
}

func (s *session) Reset()                   { s.To = nil }
func (s *session) Logout() error            { return nil }
func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.LoggedIn = user == User && password == Password; !s.LoggedIn {
			return errors.New("wrong login")
		}
		return nil
	}), nil
}

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	s.From = from
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if strings.HasPrefix(to, "nobody") {
		return &smtp.SMTPError{Code: 550, Message: "no such user"}
	}
	s.To = append(slices.Clip(s.To), to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err == nil {
		s.Message = &mailbox.Message{Raw: raw}
		_, s.Secure = s.conn.TLSConnectionState()
		s.server.mu.Lock()
		defer s.server.mu.Unlock()
		s.server.deliveries = append(s.server.deliveries, s.Delivery)
	}
	return err
}
