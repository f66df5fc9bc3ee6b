// Package web holds the steps that call web services.
package web

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"spoon/engine/charset"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/webclient"
)

// What differs from Kettle in every step that calls a service.
const (
	redirectDifference = "A redirect to another server carries no login and none of the step's headers."
	headerDifference   = "The response header field spells names in their usual form, such as Content-Type, and sorts them."
	encodingDifference = "An answer that names no encoding is read in the step's, or else as UTF-8 and not as Latin-1."
)

// Address is the URL that a step calls.
type Address struct {
	URL        string `path:"url" label:"URL" is:"vars,required" when:"!URLInField" tab:"General"`
	URLInField bool   `path:"urlInField" label:"Accept URL from field"`
	URLField   string `path:"urlField" label:"URL field name" is:"field,vars,required,beside" when:"URLInField"`
}

// Results is the fields that tell of the answer. A blank name adds none.
type Results struct {
	BodyField    string `path:"result/name" label:"Result field name" is:"newfield,vars" new:"result" group:"Output fields"`
	StatusField  string `path:"result/code" label:"HTTP status code field name" is:"newfield,vars"`
	TimeField    string `path:"result/response_time" label:"Response time (milliseconds) field name" is:"newfield,vars"`
	HeadersField string `path:"result/response_header" label:"Response header field name" is:"newfield,vars" help:"Gets the headers as a JSON object."`
}

// Layout adds the fields that are named.
func (r Results) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	types := []value.Type{value.String, value.Integer, value.Integer, value.String}
	for i, name := range r.names() {
		if name != "" {
			out = out.Add(value.TypeDefaults(name, types[i]))
		}
	}
	return out, nil
}

func (r Results) names() []string {
	return []string{r.BodyField, r.StatusField, r.TimeField, r.HeadersField}
}

// Access is a login and a proxy.
type Access struct {
	User      string      `path:"httpLogin" label:"HTTP login" is:"vars" tab:"Connection" group:"Authentication"`
	Password  string      `path:"httpPassword" label:"HTTP password" is:"secret,vars"`
	ProxyHost string      `path:"proxyHost" label:"Proxy host" is:"vars" group:"Proxy"`
	ProxyPort spec.Number `path:"proxyPort" label:"Proxy port" is:"vars,beside"`
}

func (a Access) options() webclient.Options {
	return webclient.Options{User: a.User, Password: a.Password, ProxyHost: a.ProxyHost, ProxyPort: a.ProxyPort}
}

// Connection is Access with the time-outs of the HTTP client and HTTP post steps.
type Connection struct {
	Access
	ConnectTimeout spec.Number `path:"connectionTimeout" label:"Connection timeout (ms)" is:"vars" new:"10000" group:"Timeouts"`
	ReadTimeout    spec.Number `path:"socketTimeout" label:"Socket timeout (ms)" is:"vars" new:"10000" help:"The longest that the server may be silent. Blank or 0 waits for ever."`
	IdleTimeout    spec.Number `path:"closeIdleConnectionsTime" label:"Connection close wait time (ms)" is:"vars" new:"-1"`
}

func (c Connection) options() webclient.Options {
	o := c.Access.options()
	o.ConnectTimeout, o.ReadTimeout, o.IdleTimeout = c.ConnectTimeout, c.ReadTimeout, c.IdleTimeout
	return o
}

// Parameter sends a field's value under a name.
type Parameter struct {
	Field string `path:"name" label:"Field" is:"field,vars,required"`
	Name  string `path:"parameter" label:"Parameter" is:"vars,required"`
}

// binder finds the fields that a request is made from, and keeps the first fault.
type binder struct {
	c   *step.Context
	in  *row.Layout
	err error
}

type textOf func(values []value.Value) string

// text is a field's value when inField is set, and else the fixed text.
func (b *binder) text(inField bool, field, fixed string) textOf {
	if !inField {
		return func([]value.Value) string { return fixed }
	}
	text, err := files.TextOf(b.c, b.in, field)
	if b.err == nil {
		b.err = err
	}
	return text
}

func bindPairs[P any](b *binder, list []P, as func(P) Parameter) func([]value.Value) []webclient.Pair {
	texts := make([]textOf, len(list))
	for i, item := range list {
		texts[i] = b.text(true, as(item).Field, "")
	}
	return func(values []value.Value) []webclient.Pair {
		pairs := make([]webclient.Pair, len(list))
		for i, item := range list {
			pairs[i] = webclient.Pair{Name: as(item).Name, Value: texts[i](values)}
		}
		return pairs
	}
}

func (b *binder) pairs(list []Parameter) func([]value.Value) []webclient.Pair {
	return bindPairs(b, list, func(p Parameter) Parameter { return p })
}

// body sends a Binary field's bytes, and any other field's text in the encoding.
func (b *binder) body(field string, encoding charset.Charset) func([]value.Value) (*webclient.Body, error) {
	text := b.text(field != "", field, "")
	at := b.in.Index(field)
	return func(values []value.Value) (*webclient.Body, error) {
		if at >= 0 && values[at].Type() == value.Binary {
			return webclient.Bytes([]byte(values[at].Text())), nil
		}
		data, err := encoding.Encode(text(values))
		return webclient.Bytes(data), err
	}
}

// requester makes a row's request, but for its URL.
type requester func(values []value.Value) (webclient.Request, error)

// caller is the work of a step that sends one request for each row.
type caller struct {
	Address
	Results
	options     webclient.Options
	encoding    charset.Charset // of an answer that names none
	errorCode   string
	demandLogin bool // 401 is the row's fault, and not a status to hand on
}

func (k caller) open(c *step.Context, bind func(*binder) requester) (step.Work, error) {
	client, err := webclient.New(c.Scope, k.options)
	if err != nil {
		return nil, err
	}
	c.Closing(client)
	return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
		b := &binder{c: c, in: in}
		address, makeRequest := b.text(k.URLInField, k.URLField, k.URL), bind(b)
		return func(values []value.Value, out *step.RowWriter) error {
			request, err := makeRequest(values)
			if request.URL = address(values); err == nil {
				values, err = k.call(c, client, request, values)
			}
			if err != nil {
				return faultOf(c, "", k.errorCode, err)
			}
			return out.Add(values...)
		}, b.err
	}), nil
}

// faultOf blames the row, unless the request failed because the run was stopped.
func faultOf(c *step.Context, field, code string, err error) error {
	if c.Ctx.Err() != nil {
		return step.ErrStopped
	}
	return step.BadRow(field, code, err)
}

func (k caller) call(c *step.Context, client *webclient.Client, request webclient.Request, values []value.Value) ([]value.Value, error) {
	start := time.Now()
	response, err := client.Do(c.Ctx, request)
	if err != nil {
		return nil, err
	}
	defer response.Close()
	took := time.Since(start).Milliseconds()
	c.Log.Detailedf("%s answered %d in %d ms", response.URL, response.Status, took)
	if k.demandLogin && response.Status == http.StatusUnauthorized {
		return nil, response.Err()
	}
	var body, headers string
	if k.BodyField != "" {
		body, err = response.Text(k.encoding)
	} else {
		_, err = io.Copy(io.Discard, response)
	}
	if k.HeadersField != "" && err == nil {
		headers, err = headersAsJSON(response.Header)
	}
	results := []value.Value{value.OfString(body), value.OfInt(int64(response.Status)), value.OfInt(took), value.OfString(headers)}
	for i, name := range k.names() {
		if name != "" {
			values = append(values, results[i])
		}
	}
	return values, err
}

// headersAsJSON gives a header that came several times as an array.
func headersAsJSON(header http.Header) (string, error) {
	object := make(map[string]any, len(header))
	for name, values := range header {
		if object[name] = values; len(values) == 1 {
			object[name] = values[0]
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(object)
	return strings.TrimSpace(text.String()), err
}

// encodingNamed is UTF-8 for a blank setting on every system, as on the web.
func encodingNamed(c *step.Context, name string) (charset.Charset, error) {
	if name == "" {
		name = "UTF-8"
	}
	return charset.For(c.Scope, name)
}
