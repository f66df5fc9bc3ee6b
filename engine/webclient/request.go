package webclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"spoon/engine/vfs"
)

// Pair is a header or a parameter.
type Pair struct{ Name, Value string }

// Request is what a client sends.
type Request struct {
	Method  string // GET when blank
	URL     string
	Query   []Pair // escaped, and added to the URL's own
	Matrix  []Pair // escaped, and added to the path after semicolons
	Headers []Pair

	Body        *Body
	ContentType string // of the Body, unless a header names it
}

// Body is content that can be sent more than once.
type Body struct {
	size int64
	open func() (io.ReadCloser, error)
}

// Bytes is a body that is in memory.
func Bytes(data []byte) *Body {
	return &Body{int64(len(data)), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

// File is a body that is read as it is sent.
func File(file vfs.Entry) *Body { return &Body{file.Info.Size(), file.Open} }

// Form is pairs as a form sends them, in their order.
func Form(pairs []Pair) string { return join(pairs, "&", url.QueryEscape) }

func join(pairs []Pair, separator string, escape func(string) string) string {
	parts := make([]string, len(pairs))
	for i, pair := range pairs {
		parts[i] = escape(pair.Name) + "=" + escape(pair.Value)
	}
	return strings.Join(parts, separator)
}

func escapeStrictly(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}

// escapeStrays escapes what was typed into a query and may not stand in a request line.
func escapeStrays(query string) string {
	var b strings.Builder
	for _, c := range []byte(query) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

func (r Request) address() (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(r.URL))
	switch {
	case strings.TrimSpace(r.URL) == "":
		return nil, errors.New("the URL is empty")
	case err != nil: // its message could quote a password
		return nil, errors.New("the URL is not valid: look for a wrong port, a line break, a stray % or a variable that is not set")
	case u.Scheme != "http" && u.Scheme != "https" || u.Host == "":
		return nil, fmt.Errorf("the URL %s does not start with http:// or https://", shown(u))
	}
	if len(r.Matrix) > 0 {
		u.RawPath = cmp.Or(u.EscapedPath(), "/") + ";" + join(r.Matrix, ";", escapeStrictly)
		if u.Path, err = url.PathUnescape(u.RawPath); err != nil {
			return nil, err
		}
	}
	if u.RawQuery = escapeStrays(u.RawQuery); u.RawQuery != "" && len(r.Query) > 0 {
		u.RawQuery += "&"
	}
	u.RawQuery += join(r.Query, "&", escapeStrictly)
	return u, nil
}

// shown is a URL for messages, without the login and the query, which often holds a key.
func shown(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

func (r Request) build(ctx context.Context, u *url.URL) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, u.String(), nil)
	if err != nil {
		return nil, err
	}
	for _, header := range r.Headers {
		switch name := http.CanonicalHeaderKey(strings.TrimSpace(header.Name)); {
		case strings.ContainsAny(header.Value, "\r\n\x00"):
			return nil, fmt.Errorf("the value of the header %s holds a line break", name)
		case name == "Host":
			request.Host = header.Value
		case name != "Accept-Encoding": // the transport asks for what it can unpack
			request.Header.Add(name, header.Value)
		}
	}
	if r.Body == nil {
		return request, nil
	}
	if request.Header.Get("Content-Type") == "" && r.ContentType != "" {
		request.Header.Set("Content-Type", r.ContentType)
	}
	if r.Body.size > 0 {
		request.ContentLength, request.GetBody = r.Body.size, r.Body.open
		request.Body, err = r.Body.open()
	}
	return request, err
}

// Do sends a request. Any status is an answer, which the caller closes.
func (c *Client) Do(ctx context.Context, r Request) (*Response, error) {
	u, err := r.address()
	if err != nil {
		return nil, err
	}
	response, err := c.send(ctx, r, u)
	if errors.Is(err, errProxyLogin) && c.user != nil && !c.proxyLoginOnly && !c.proxyAsked.Swap(true) {
		response, err = c.send(ctx, r, u)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", cmp.Or(r.Method, http.MethodGet), shown(u), err)
	}
	return response, nil
}

func (c *Client) send(ctx context.Context, r Request, u *url.URL) (*Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	request, err := r.build(ctx, u)
	if err != nil {
		cancel(nil)
		return nil, err
	}
	if c.user != nil && !c.proxyLoginOnly && request.Header.Get("Authorization") == "" {
		password, _ := c.user.Password()
		request.SetBasicAuth(c.user.Username(), password)
	}
	// Cookies last for one request's redirects, which some logins need.
	client := c.http
	client.Jar, _ = cookiejar.New(nil) // it has no options to refuse
	answer, err := client.Do(request)
	if err != nil {
		cancel(nil)
		return nil, err
	}
	response := &Response{
		Status: answer.StatusCode, Header: answer.Header, URL: shown(u), body: answer.Body, timeout: c.readTimeout, cancel: cancel,
	}
	if response.Status == http.StatusProxyAuthRequired {
		return nil, errors.Join(errProxyLogin, response.Close())
	}
	return response, nil
}
