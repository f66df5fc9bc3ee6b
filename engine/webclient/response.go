package webclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"spoon/engine/charset"
	"spoon/engine/host"
	"spoon/engine/vfs"
)

// LargestText is the most bytes of an answer that go into a field.
const LargestText = 512 << 20

// Response is an answer, whose content is read from it.
type Response struct {
	Status int
	Header http.Header
	URL    string // fit for messages

	body    io.ReadCloser
	timeout time.Duration
	cancel  context.CancelCauseFunc
}

func (r *Response) Read(p []byte) (int, error) {
	if r.timeout > 0 {
		silence := time.AfterFunc(r.timeout, func() { r.cancel(fmt.Errorf("nothing came for %v", r.timeout)) })
		defer silence.Stop()
	}
	n, err := r.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the answer from %s broke off: %w", r.URL, err)
	}
	return n, err
}

// Close lets go of the connection.
func (r *Response) Close() error {
	defer r.cancel(nil)
	return r.body.Close()
}

// Err tells a status that is no success.
func (r *Response) Err() error {
	if r.Status/100 == 2 {
		return nil
	}
	return fmt.Errorf("%s answered %d %s", r.URL, r.Status, http.StatusText(r.Status))
}

// Text reads the content in the encoding that the server names, or else in the one given.
func (r *Response) Text(encoding charset.Charset) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, LargestText+1))
	if err != nil {
		return "", err
	}
	if len(data) > LargestText {
		return "", fmt.Errorf("the answer from %s is larger than %d MiB; the HTTP job entry can save it to a file", r.URL, LargestText>>20)
	}
	if _, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); parameters["charset"] != "" {
		if named, err := charset.Named(parameters["charset"]); err == nil {
			encoding = named
		}
	}
	text, err := encoding.Decode(data)
	if err != nil {
		return "", fmt.Errorf("the answer from %s: %w", r.URL, err)
	}
	return text, nil
}

// Open reads what a URL leads to: a web address that answers with success, or a file. name is fit for messages.
func (c *Client) Open(ctx context.Context, scope *host.Scope, address string) (content io.ReadCloser, name string, err error) {
	scheme, _, ok := strings.Cut(strings.ToLower(strings.TrimSpace(address)), ":")
	if ok && len(scheme) > 1 && scheme != "http" && scheme != "https" {
		file, err := vfs.Resolve(scope.Vars, address)
		if err != nil {
			return nil, "", err
		}
		content, err = file.Open()
		return content, file.String(), err
	}
	response, err := c.Do(ctx, Request{URL: address})
	if err != nil {
		return nil, "", err
	}
	if err := response.Err(); err != nil {
		return nil, "", errors.Join(err, response.Close())
	}
	return response, response.URL, nil
}

// Probe tells why a URL cannot be read, or gives nil.
func (c *Client) Probe(ctx context.Context, scope *host.Scope, address string) error {
	content, _, err := c.Open(ctx, scope, address)
	if err != nil {
		return err
	}
	return content.Close()
}
