package email

import (
	"context"
	"crypto/tls"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"spoon/engine/host"
	"spoon/engine/netconn"
	"spoon/engine/spec"
)

// Account is an SMTP server and how to log in to it.
type Account struct {
	Server string
	Port   spec.Number
	Security
	LogIn          bool
	User, Password string // the password may be "Encrypted ..."
}

// Sender sends messages, and keeps its connection for as long as their account is the same.
type Sender struct {
	Scope *host.Scope

	account Account
	client  *smtp.Client
}

// Send hands a message to a server. When it refuses any recipient, nobody gets the message.
func (s *Sender) Send(ctx context.Context, a Account, m *Message) error {
	e, err := m.envelope()
	if err != nil {
		return err
	}
	if err = s.begin(ctx, a, e.sender); err == nil {
		err = s.deliver(m, e)
	}
	if err != nil {
		s.hangUp() // which makes the server drop a message that is half sent
		return fmt.Errorf("cannot send mail through %s: %w", a.Server, err)
	}
	return nil
}

// begin names the sender. A server may have tired of a kept connection, so then a new one is tried.
func (s *Sender) begin(ctx context.Context, a Account, sender string) error {
	if s.client != nil && s.account == a && s.client.Mail(sender, nil) == nil {
		return nil
	}
	_ = s.Close()
	if err := s.connect(ctx, a); err != nil {
		return err
	}
	if err := s.client.Mail(sender, nil); err != nil {
		return fmt.Errorf("the sender %s is refused: %w", sender, err)
	}
	return nil
}

func (s *Sender) connect(ctx context.Context, a Account) error {
	fromStart, usualPort := a.Secure && a.SecureType != "TLS", 25
	if fromStart {
		usualPort = 465
	}
	address, err := netconn.Address(a.Server, a.Port, usualPort)
	if err != nil {
		return err
	}
	var config *tls.Config
	if a.Secure {
		if config, err = netconn.TLS(s.Scope, a.Server); err != nil {
			return err
		}
	}
	conn, err := netconn.Dialer{Silence: 10 * time.Minute}.Dial(ctx, address)
	switch {
	case err != nil:
		return err
	case fromStart:
		s.client = smtp.NewClient(tls.Client(conn, config))
	case a.Secure:
		if s.client, err = smtp.NewClientStartTLS(conn, config); err != nil {
			return err
		}
	default:
		s.client = smtp.NewClient(conn)
	}
	s.account = a
	name, err := os.Hostname()
	if err != nil {
		return err
	}
	if err := s.client.Hello(name); err != nil {
		return err
	}
	return s.logIn(a)
}

// logIn does nothing on a server that takes no logins, as in Kettle.
func (s *Sender) logIn(a Account) error {
	offered, mechanisms := s.client.Extension("AUTH")
	if !a.LogIn || !offered {
		return nil
	}
	password, err := s.Scope.Reveal(a.Password)
	if err != nil {
		return err
	}
	login := sasl.NewLoginClient(a.User, password)
	if strings.Contains(strings.ToUpper(mechanisms), sasl.Plain) {
		login = sasl.NewPlainClient("", a.User, password)
	}
	if err := s.client.Auth(login); err != nil {
		return fmt.Errorf("cannot log in as %s: %w", a.User, err)
	}
	return nil
}

func (s *Sender) deliver(m *Message, e envelope) error {
	for _, recipient := range e.recipients {
		if err := s.client.Rcpt(recipient, nil); err != nil {
			return fmt.Errorf("the recipient %s is refused: %w", recipient, err)
		}
	}
	data, err := s.client.Data()
	if err != nil {
		return err
	}
	if err := m.write(data, e); err != nil {
		return err
	}
	return data.Close()
}

func (s *Sender) hangUp() {
	if s.client != nil {
		_ = s.client.Close()
		s.client = nil
	}
}

// Close says goodbye. It never fails: the server has already answered for each message.
func (s *Sender) Close() error {
	if s.client != nil {
		_ = s.client.Quit()
	}
	s.hangUp()
	return nil
}
