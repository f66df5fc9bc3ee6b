package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/webclient"
)

func init() {
	step.Register[Rest](spec.About{
		ID: "Rest", Name: "REST client", Category: "Lookup", Icon: "lookup/globe", SideEffects: true,
		Help: "Sends a request for each row, and adds the answer to the row. Every status is an answer, so check the status code field. " +
			"With a proxy, the login is the proxy's.",
		Differences: []string{
			"Parameters are sent with every method, GET included, and the body whenever the row's method is POST, PUT or PATCH.",
			"The server's name is checked against its certificate, also with a trust store.",
			"The step has time-outs.", redirectDifference, headerDifference,
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Rest calls a service with any method.
type Rest struct {
	Address
	Method        string    `path:"method" label:"HTTP method" is:"vars,open" choices:"GET=GET|POST=POST|PUT=PUT|DELETE=DELETE|HEAD=HEAD|OPTIONS=OPTIONS|PATCH=PATCH" new:"GET" when:"!MethodInField"`
	MethodInField bool      `path:"dynamicMethod" label:"Get method from field"`
	MethodField   string    `path:"methodFieldName" label:"Method field name" is:"field,vars,required,beside" when:"MethodInField"`
	RequestField  string    `path:"bodyField" label:"Body field" is:"field,vars" help:"Sent with POST, PUT and PATCH." when:"!Method=GET|HEAD"`
	MediaType     MediaType `path:"applicationType" label:"Application type" is:"loose" default:"TEXT PLAIN"`
	Results
	Access
	Preemptive     bool        `path:"preemptive" inert:"the login is always sent with the first request"`
	ConnectTimeout spec.Number `path:"connectionTimeout" label:"Connection timeout (ms)" is:"vars" group:"Timeouts"`
	ReadTimeout    spec.Number `path:"readTimeout" label:"Read timeout (ms)" is:"vars" help:"The longest that the server may be silent. Blank or 0 waits for ever."`
	TrustStore     string      `path:"trustStoreFile" label:"Trust store file" is:"file,vars" help:"The certificates to trust in place of the system's, as JKS, PKCS #12 or PEM." group:"SSL"`
	TrustPassword  string      `path:"trustStorePassword" label:"Trust store password" is:"secret,vars"`

	Headers []RestParameter `path:"headers/header" label:"Headers" tab:"Headers" fill:"input"`
	Query   []RestParameter `path:"parameters/parameter" label:"Parameters" tab:"Parameters" fill:"input"`
	Matrix  []RestParameter `path:"matrixParameters/matrixParameter" label:"Matrix parameters" fill:"input"`
}

// RestParameter is a Parameter under the REST client's tags.
type RestParameter struct {
	Field string `path:"field" label:"Field" is:"field,vars,required"`
	Name  string `path:"name" label:"Name" is:"vars,required"`
}

func (p RestParameter) plain() Parameter { return Parameter(p) }

// MediaType is a body's content type. It holds Kettle's code.
type MediaType string

// Choices has each code's content type as its label.
func (MediaType) Choices() []spec.Choice {
	return []spec.Choice{
		{Code: "TEXT PLAIN", Label: "text/plain"}, {Code: "XML", Label: "application/xml"}, {Code: "JSON", Label: "application/json"},
		{Code: "OCTET STREAM", Label: "application/octet-stream"}, {Code: "XHTML", Label: "application/xhtml+xml"},
		{Code: "FORM URLENCODED", Label: formType}, {Code: "ATOM XML", Label: "application/atom+xml"},
		{Code: "SVG XML", Label: "application/svg+xml"}, {Code: "TEXT XML", Label: "text/xml"},
	}
}

func (m MediaType) contentType() string {
	choices := m.Choices()
	return choices[max(slices.IndexFunc(choices, func(c spec.Choice) bool { return c.Code == string(m) }), 0)].Label
}

func hasBody(method string) bool {
	return method == http.MethodPost || method == http.MethodPut || method == http.MethodPatch
}

// HasSideEffects is false for the methods that only read.
func (s *Rest) HasSideEffects() bool {
	return s.MethodInField || !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, s.Method)
}

func (s *Rest) Open(c *step.Context) (step.Work, error) {
	k := caller{Address: s.Address, Results: s.Results, options: s.options(), errorCode: "Rest001"}
	k.options.ProxyLoginOnly = true
	k.options.ConnectTimeout, k.options.ReadTimeout = s.ConnectTimeout, s.ReadTimeout
	k.options.TrustStore, k.options.TrustPassword = s.TrustStore, s.TrustPassword
	var err error
	if k.encoding, err = encodingNamed(c, ""); err != nil {
		return nil, err
	}
	// Files keep the body field of a step that was changed to GET, though the field may be gone.
	if s.Method = strings.ToUpper(s.Method); !s.MethodInField && !hasBody(s.Method) {
		s.RequestField = ""
	}
	contentType := s.MediaType.contentType()
	return k.open(c, func(b *binder) requester {
		method, body := b.text(s.MethodInField, s.MethodField, s.Method), b.body(s.RequestField, k.encoding)
		headers := bindPairs(b, s.Headers, RestParameter.plain)
		query, matrix := bindPairs(b, s.Query, RestParameter.plain), bindPairs(b, s.Matrix, RestParameter.plain)
		return func(values []value.Value) (r webclient.Request, err error) {
			r = webclient.Request{
				Method: strings.ToUpper(strings.TrimSpace(method(values))), ContentType: contentType,
				Headers: headers(values), Query: query(values), Matrix: matrix(values),
			}
			if r.Method == "" {
				return r, errors.New("the HTTP method is empty")
			}
			if hasBody(r.Method) {
				r.Body, err = body(values)
			}
			return r, err
		}
	})
}
