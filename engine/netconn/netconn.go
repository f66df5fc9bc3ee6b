// Package netconn makes the connections of the mail, file transfer and MongoDB types.
package netconn

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/engine/webclient"
)

const connectTimeout = 30 * time.Second

// Port reads a port setting. Blank and 0 mean the usual port.
func Port(setting spec.Number, usual int) (int, error) {
	n, err := setting.Or(0)
	switch {
	case err != nil || n > 65535:
		return 0, fmt.Errorf("the port %q is not a number from 1 to 65535", setting)
	case n <= 0:
		return usual, nil
	}
	return int(n), nil
}

// Address joins a server's name and its port setting.
func Address(server string, port spec.Number, usual int) (string, error) {
	n, err := Port(port, usual)
	return net.JoinHostPort(strings.TrimSpace(server), strconv.Itoa(n)), err
}

// TLS verifies a server against the trust store that the run's variables name, or else the system's certificates.
func TLS(scope *host.Scope, server string) (*tls.Config, error) {
	roots, err := webclient.TrustedRoots(scope, "", "")
	return &tls.Config{ServerName: strings.TrimSpace(server), RootCAs: roots, ClientSessionCache: tls.NewLRUClientSessionCache(1)}, err
}

// Dialer makes TCP connections that end when their context does.
type Dialer struct {
	Proxy   Proxy
	Silence time.Duration // the longest that a read or write may wait; 0 for no limit
}

// Dial connects to a host:port.
func (d Dialer) Dial(ctx context.Context, address string) (net.Conn, error) {
	connecting, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	conn, err := d.Proxy.DialContext(connecting, "tcp", address)
	if err != nil {
		return nil, err
	}
	return &watched{conn, d.Silence, context.AfterFunc(ctx, func() { _ = conn.Close() })}, nil
}

type watched struct {
	net.Conn
	silence time.Duration
	unwatch func() bool
}

func (w *watched) Read(p []byte) (int, error) {
	w.renew()
	return w.Conn.Read(p)
}

func (w *watched) Write(p []byte) (int, error) {
	w.renew()
	return w.Conn.Write(p)
}

func (w *watched) renew() {
	if w.silence > 0 {
		_ = w.SetDeadline(time.Now().Add(w.silence)) // fails only on a closed connection, as the read or write then does
	}
}

func (w *watched) Close() error {
	w.unwatch()
	return w.Conn.Close()
}
