// Package mailcheck tells whether a mail address is well formed, and whether its server takes mail for it.
package mailcheck

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/smtp"
	"regexp"
	"strings"
	"sync"
	"time"
)

// An address is dotted or quoted ASCII words at a domain that ends in letters, or at an IP address in brackets.
var address = sync.OnceValue(func() *regexp.Regexp {
	const (
		word  = `(?:[!#-'*+\-/-9=?A-Z^-~]+|"[ !#-~]*")`
		label = `[!#-&*+\-/-9=?A-Z^-~]+`
		octet = `(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`
	)
	return regexp.MustCompile(`^\s*` + word + `(?:\.` + word + `)*@(?:(?:` + label + `\.)+[A-Za-z]{2,}|\[` + octet + `(?:\.` + octet + `){3}\])\s*$`)
})

// WellFormed checks an address's syntax.
func WellFormed(text string) bool { return address().MatchString(text) }

// Probe asks mail servers about addresses, and sends no mail.
type Probe struct {
	Sender  string
	Server  string        // host or host:port; blank for the exchangers of the address's domain
	Timeout time.Duration // for each server; 0 means half a minute
}

// Check gives nil when a server accepts the address as a recipient.
func (p Probe) Check(ctx context.Context, recipient string) error {
	recipient = strings.TrimSpace(recipient)
	domain := recipient[strings.LastIndexByte(recipient, '@')+1:]
	if p.Server != "" {
		return p.ask(ctx, p.Server, domain, recipient)
	}
	exchangers, err := net.DefaultResolver.LookupMX(ctx, domain)
	if missing, ok := errors.AsType[*net.DNSError](err); ok && missing.IsNotFound {
		// RFC 5321: a domain with no exchanger takes its own mail.
		exchangers = []*net.MX{{Host: domain}}
	}
	for _, exchanger := range exchangers {
		if err = p.ask(ctx, exchanger.Host, domain, recipient); err == nil {
			break
		}
	}
	return err
}

func (p Probe) ask(ctx context.Context, server, domain, recipient string) error {
	if p.Timeout <= 0 {
		p.Timeout = 30 * time.Second
	}
	ctx, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	if _, _, err := net.SplitHostPort(server); err != nil {
		server = net.JoinHostPort(server, "25")
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", server)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	client, err := smtp.NewClient(conn, server)
	if err != nil {
		return fmt.Errorf("%s: %w", server, err)
	}
	if err := client.Hello(domain); err != nil {
		return fmt.Errorf("%s: %w", server, err)
	}
	if err := client.Mail(p.Sender); err != nil {
		return fmt.Errorf("%s refuses the sender: %w", server, err)
	}
	if err := client.Rcpt(recipient); err != nil {
		return fmt.Errorf("%s refuses %s: %w", server, recipient, err)
	}
	_ = client.Quit() // the answer has been given
	return nil
}
