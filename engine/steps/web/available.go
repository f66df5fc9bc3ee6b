package web

import (
	"errors"

	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/webclient"
)

func init() {
	step.Register[Available](spec.About{
		ID: "WebServiceAvailable", Name: "Check if webservice is available", Category: "Lookup", Icon: "lookup/plug",
		Help: "Adds a field that tells whether the row's URL answers with success.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Available tells whether a URL can be read.
type Available struct {
	URLField       string      `path:"urlField" label:"URL field" is:"field,required"`
	ConnectTimeout spec.Number `path:"connectTimeOut" label:"Connect timeout (ms)" is:"vars" new:"0"`
	ReadTimeout    spec.Number `path:"readTimeOut" label:"Read timeout (ms)" is:"vars" new:"0"`
	Result         string      `path:"resultfieldname" label:"Result fieldname" is:"newfield,required" new:"result"`
}

func (s *Available) Layout(d *step.Design) (*row.Layout, error) {
	return d.In.Add(value.NewMeta(s.Result, value.Boolean)), nil
}

func (s *Available) Open(c *step.Context) (step.Work, error) {
	client, err := webclient.New(c.Scope, webclient.Options{ConnectTimeout: s.ConnectTimeout, ReadTimeout: s.ReadTimeout})
	if err != nil {
		return nil, err
	}
	c.Closing(client)
	return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
		address, err := files.TextOf(c, in, s.URLField)
		return func(values []value.Value, out *step.RowWriter) error {
			if address(values) == "" {
				return faultOf(c, s.Result, "WebServiceAvailable001", errors.New("the URL is empty"))
			}
			err := client.Probe(c.Ctx, c.Scope, address(values))
			if c.Ctx.Err() != nil {
				return step.ErrStopped
			} else if err != nil {
				c.Log.Detailedf("%v", err)
			}
			return out.Add(append(values, value.OfBool(err == nil))...)
		}, err
	}), nil
}
