package web

import (
	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/webclient"
)

func init() {
	entry.Register[available](spec.About{
		ID: "WEBSERVICE_AVAILABLE", Name: "Check webservice availability", Category: "Conditions", Icon: "conditions/globe",
		Help: "Succeeds when a URL answers with success.",
	}, entry.Traits{})
}

type available struct {
	URL            string      `path:"url" label:"URL" is:"vars,required"`
	ConnectTimeout spec.Number `path:"connectTimeOut" label:"Connect timeout (ms)" is:"vars" new:"0"`
	ReadTimeout    spec.Number `path:"readTimeOut" label:"Read timeout (ms)" is:"vars" new:"0"`
}

func (s *available) Run(c *entry.Context) (bool, error) {
	client, err := webclient.New(c.Scope, webclient.Options{ConnectTimeout: s.ConnectTimeout, ReadTimeout: s.ReadTimeout})
	if err != nil {
		return false, err
	}
	defer client.Close()
	err = client.Probe(c.Ctx, c.Scope, s.URL)
	return err == nil, err
}
