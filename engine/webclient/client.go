// Package webclient is the HTTP client of every step and job entry.
package webclient

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"spoon/engine/host"
	"spoon/engine/spec"
)

const (
	defaultConnectTimeout = time.Minute
	defaultIdleTimeout    = time.Minute
	defaultProxyPort      = 8080
	mostRedirects         = 20
)

// Options is a client's settings, with variables expanded. Passwords may be "Encrypted ...", and times are milliseconds.
type Options struct {
	User, Password string // for the server, and for a proxy that asks
	ProxyLoginOnly bool   // with a proxy, the server never gets them

	ProxyHost string // when blank, HTTP_PROXY, HTTPS_PROXY and NO_PROXY decide
	ProxyPort spec.Number
	Direct    func(host string) bool // the hosts that are reached without the proxy

	ConnectTimeout spec.Number
	ReadTimeout    spec.Number // the longest silence while an answer is awaited or read
	IdleTimeout    spec.Number

	TrustStore, TrustPassword string // when blank, the variables javax.net.ssl.trustStore and trustStorePassword
}

// Client sends requests, and keeps their connections until it is closed.
type Client struct {
	http        http.Client
	user        *url.Userinfo
	readTimeout time.Duration

	proxy          string
	direct         func(host string) bool
	proxyLoginOnly bool
	proxyAsked     atomic.Bool
}

// New makes a client. It connects to nothing yet.
func New(scope *host.Scope, o Options) (*Client, error) {
	port, portErr := o.ProxyPort.Or(defaultProxyPort)
	connect, connectErr := duration(o.ConnectTimeout, defaultConnectTimeout)
	read, readErr := duration(o.ReadTimeout, 0)
	idle, idleErr := duration(o.IdleTimeout, defaultIdleTimeout)
	password, passwordErr := scope.Reveal(o.Password)
	roots, trustErr := TrustedRoots(scope, o.TrustStore, o.TrustPassword)
	if err := errors.Join(connectErr, readErr, idleErr, passwordErr, trustErr); err != nil {
		return nil, err
	}
	c := &Client{readTimeout: read, direct: o.Direct}
	if name := strings.TrimSpace(o.ProxyHost); name != "" {
		if portErr != nil {
			return nil, fmt.Errorf("the proxy's port: %w", portErr)
		}
		c.proxy, c.proxyLoginOnly = net.JoinHostPort(name, strconv.FormatInt(port, 10)), o.ProxyLoginOnly
	}
	if strings.TrimSpace(o.User) != "" {
		c.user = url.UserPassword(o.User, password)
		scope.Log.Hide(base64.StdEncoding.EncodeToString([]byte(o.User + ":" + password)))
	}
	c.http = http.Client{CheckRedirect: checkRedirect, Transport: &http.Transport{
		Proxy:                  c.proxyFor,
		OnProxyConnectResponse: checkTunnel,
		DialContext:            (&net.Dialer{Timeout: connect}).DialContext,
		TLSClientConfig:        &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		TLSHandshakeTimeout:    connect,
		ResponseHeaderTimeout:  read,
		IdleConnTimeout:        idle,
	}}
	return c, nil
}

// Close ends the connections that were kept.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

func duration(setting spec.Number, fallback time.Duration) (time.Duration, error) {
	milliseconds, err := setting.Or(0)
	if err != nil {
		return 0, fmt.Errorf("a time-out: %w", err)
	}
	return cmp.Or(time.Duration(max(milliseconds, 0))*time.Millisecond, fallback), nil
}

func (c *Client) proxyFor(r *http.Request) (*url.URL, error) {
	switch {
	case c.proxy == "":
		return http.ProxyFromEnvironment(r)
	case c.direct != nil && c.direct(r.URL.Hostname()):
		return nil, nil
	case c.proxyLoginOnly || c.proxyAsked.Load():
		return &url.URL{Scheme: "http", Host: c.proxy, User: c.user}, nil
	}
	return &url.URL{Scheme: "http", Host: c.proxy}, nil
}

var errProxyLogin = errors.New("the proxy demands a valid user and password")

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
	if answer.StatusCode == http.StatusProxyAuthRequired {
		return errProxyLogin
	}
	return nil
}

// checkRedirect repeats no request that changes something, and tells another server nothing that was meant for the first.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	method := earlier[len(earlier)-1].Method
	if method != http.MethodGet && method != http.MethodHead && next.Response.StatusCode != http.StatusSeeOther {
		return http.ErrUseLastResponse
	}
	if len(earlier) > mostRedirects {
		return fmt.Errorf("it redirects more than %d times", mostRedirects)
	}
	next.Header.Del("Referer")
	elsewhere := func(r *http.Request) bool { return !sameServer(earlier[0].URL, r.URL) }
	if elsewhere(next) || slices.ContainsFunc(earlier, elsewhere) {
		for name := range next.Header {
			if name != "Accept" && name != "Accept-Language" && name != "User-Agent" {
				delete(next.Header, name)
			}
		}
	}
	return nil
}

// sameServer allows the step up from http to https on the usual ports, and no other change.
func sameServer(first, next *url.URL) bool {
	return strings.EqualFold(first.Host, next.Host) && (first.Scheme == next.Scheme || next.Scheme == "https")
}
