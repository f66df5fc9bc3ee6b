package netconn

import (
	"bufio"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"golang.org/x/net/proxy"
)

// Proxy is a server that connections go through. With no Address they are direct.
type Proxy struct {
	SOCKS          bool // SOCKS 5, and not HTTP
	Address        string
	User, Password string
}

// DialContext connects to a host:port. ctx bounds only the connecting.
func (p Proxy) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	switch {
	case p.Address == "":
		return new(net.Dialer).DialContext(ctx, network, address)
	case p.SOCKS:
		var login *proxy.Auth
		if p.User != "" {
			login = &proxy.Auth{User: p.User, Password: p.Password}
		}
		socks, err := proxy.SOCKS5(network, p.Address, login, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, network, address)
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, p.Address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	answers := bufio.NewReader(conn)
	if err := p.askForTunnel(conn, answers, address); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("the proxy %s: %w", p.Address, err)
	}
	return tunnel{conn, answers}, nil
}

func (p Proxy) askForTunnel(w io.Writer, answers *bufio.Reader, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if p.User != "" {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(p.User+":"+p.Password)))
	}
	if err := request.Write(w); err != nil {
		return err
	}
	answer, err := http.ReadResponse(answers, request)
	if err == nil && answer.StatusCode != http.StatusOK {
		return errors.New(answer.Status)
	}
	return err
}

// tunnel reads on from the proxy's answer, behind which the server's greeting may already stand.
type tunnel struct {
	net.Conn
	buffered io.Reader
}

func (t tunnel) Read(p []byte) (int, error) { return t.buffered.Read(p) }
