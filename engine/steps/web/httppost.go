package web

import (
	"spoon/engine/charset"
	"spoon/engine/files"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/webclient"
)

func init() {
	step.Register[HTTPPost](spec.About{
		ID: "HTTPPOST", Name: "HTTP post", Category: "Lookup", Icon: "lookup/upload", SideEffects: true,
		Help: "Posts a field, a file or a form for each row, and adds the answer to the row. Every status but 401 is an answer. " +
			"The body is the request entity field if there is one, else the body parameters, else the query parameters.",
		Differences: []string{
			"Query parameters go into the URL when something else is the body; Kettle drops one or the other.",
			"A form is sent as " + formType + ", not as text/xml, unless a header names the type.",
			encodingDifference, redirectDifference, headerDifference,
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

const formType = "application/x-www-form-urlencoded"

// HTTPPost posts something for each row.
type HTTPPost struct {
	Address
	Encoding    string `path:"encoding" label:"Encoding" is:"encoding,vars" new:"UTF-8" help:"For the request, and for an answer that names none."`
	EntityField string `path:"requestEntity" label:"Request entity field" is:"field,vars"`
	PostFile    bool   `path:"postafile" label:"Post a file" help:"The field names the file." when:"EntityField"`
	Results
	Connection
	Parameters []PostParameter `path:"lookup/arg" label:"Body (header) parameters" tab:"Fields" fill:"input"`
	Query      []Parameter     `path:"lookup/query" label:"Query parameters" fill:"input"`
}

// PostParameter is a field of the form, or a header.
type PostParameter struct {
	Parameter
	InHeader bool `path:"header" label:"Put in header"`
}

func (s *HTTPPost) Open(c *step.Context) (step.Work, error) {
	encoding, err := encodingNamed(c, s.Encoding)
	if err != nil {
		return nil, err
	}
	var inHeader, inForm []Parameter
	for _, p := range s.Parameters {
		if p.InHeader {
			inHeader = append(inHeader, p.Parameter)
		} else {
			inForm = append(inForm, p.Parameter)
		}
	}
	if s.EntityField == "" && inForm == nil {
		inForm, s.Query = s.Query, nil
	}
	k := caller{Address: s.Address, Results: s.Results, options: s.options(), encoding: encoding, errorCode: "HTTPPOST001", demandLogin: true}
	return k.open(c, func(b *binder) requester {
		headers, query, form := b.pairs(inHeader), b.pairs(s.Query), b.pairs(inForm)
		entity, fileName := b.body(s.EntityField, encoding), b.text(s.EntityField != "", s.EntityField, "")
		return func(values []value.Value) (r webclient.Request, err error) {
			r = webclient.Request{Method: "POST", Headers: headers(values), Query: query(values), ContentType: "text/xml; charset=" + encoding.Name()}
			switch {
			case s.EntityField == "":
				r.ContentType = formType
				r.Body, err = formBody(form(values), encoding)
			case s.PostFile:
				r.Body, err = fileBody(c, fileName(values))
			default:
				r.Body, err = entity(values)
			}
			return r, err
		}
	})
}

func formBody(pairs []webclient.Pair, encoding charset.Charset) (*webclient.Body, error) {
	for i := range pairs {
		for _, text := range []*string{&pairs[i].Name, &pairs[i].Value} {
			encoded, err := encoding.Encode(*text)
			if err != nil {
				return nil, err
			}
			*text = string(encoded)
		}
	}
	return webclient.Bytes([]byte(webclient.Form(pairs))), nil
}

func fileBody(c *step.Context, name string) (*webclient.Body, error) {
	file, err := files.LookupFile(c.Scope, name)
	if err != nil {
		return nil, err
	}
	return webclient.File(file), nil
}
