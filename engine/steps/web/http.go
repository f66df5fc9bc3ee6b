package web

import (
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/webclient"
)

func init() {
	step.Register[HTTP](spec.About{
		ID: "HTTP", Name: "HTTP client", Category: "Lookup", Icon: "lookup/download",
		Help:        "Sends a GET request for each row, and adds the answer to the row. Every status but 401 is an answer.",
		Differences: []string{"The connection time-out is used; Kettle takes the socket time-out for both.", encodingDifference, redirectDifference, headerDifference},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// HTTP gets a page for each row.
type HTTP struct {
	Address
	Encoding string `path:"encoding" label:"Encoding" is:"encoding,vars" new:"UTF-8" help:"For an answer that names none."`
	Results
	Connection
	Query   []Parameter `path:"lookup/arg" label:"Parameters" tab:"Fields" fill:"input"`
	Headers []Parameter `path:"lookup/header" label:"Custom HTTP headers" fill:"input"`
}

func (s *HTTP) Open(c *step.Context) (step.Work, error) {
	encoding, err := encodingNamed(c, s.Encoding)
	if err != nil {
		return nil, err
	}
	k := caller{Address: s.Address, Results: s.Results, options: s.options(), encoding: encoding, errorCode: "HTTP001", demandLogin: true}
	return k.open(c, func(b *binder) requester {
		query, headers := b.pairs(s.Query), b.pairs(s.Headers)
		return func(values []value.Value) (webclient.Request, error) {
			return webclient.Request{Query: query(values), Headers: headers(values)}, nil
		}
	})
}
