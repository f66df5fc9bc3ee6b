// Package client speaks to a Carte server, Kettle's or ours, and watches the runs that it starts there.
package client

import (
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/host"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	"spoon/graph"
)

// Tag is a slave server's element in a document and in shared.xml.
const Tag = "slaveserver"

// SlaveServer says where a Carte server is, and how to log in.
type SlaveServer struct {
	Name     string      `path:"name" label:"Server name" is:"required" tab:"Service"`
	Host     string      `path:"hostname" label:"Host name or address" is:"vars,required" new:"localhost"`
	Port     spec.Number `path:"port" label:"Port" is:"vars" new:"8081"`
	WebApp   string      `path:"webAppName" label:"Web app name" is:"vars" help:"What stands before /kettle in its address. Usually blank."`
	User     string      `path:"username" label:"User name" is:"vars"`
	Password string      `path:"password" label:"Password" is:"secret,vars"`
	TLS      bool        `path:"sslMode" label:"Use https" help:"To trust a certificate of your own, set the variable javax.net.ssl.trustStore."`

	ProxyHost string      `path:"proxy_hostname" label:"Proxy host" is:"vars" tab:"Proxy"`
	ProxyPort spec.Number `path:"proxy_port" label:"Proxy port" is:"vars"`
	Direct    string      `path:"non_proxy_hosts" label:"Hosts without the proxy" is:"vars" help:"Such as localhost|*.example.com"`
}

// Read gives the server that an element describes.
func Read(el *etree.Element) SlaveServer {
	var s SlaveServer
	spec.Of(&s).Read(el)
	s.TLS = s.TLS || spec.ElementAt(el, "sslConfig") != nil
	return s
}

// Element is the server as a document holds it.
func (s SlaveServer) Element() *etree.Element {
	el := etree.NewElement(Tag)
	spec.Of(&s).WriteAll(el)
	return el
}

// URL is the address of the server's status page, but for the last part.
func (s SlaveServer) URL() string {
	scheme, place := "http://", strings.Trim(strings.TrimSpace(s.Host), "[]")
	if s.TLS {
		scheme = "https://"
	}
	place = strings.TrimSuffix(net.JoinHostPort(place, strings.TrimSpace(string(s.Port))), ":")
	return scheme + strings.TrimSuffix(place+"/"+strings.Trim(s.WebApp, " /"), "/") + "/kettle/"
}

// Servers lists those that the scope's document can use. As in Kettle, a shared one replaces the document's own copy.
func Servers(scope *host.Scope) ([]sharing.Stored, error) {
	all, err := sharing.Objects(scope, Tag)
	if scope.Doc == nil {
		return all, err
	}
	for _, own := range Own(scope.Doc) {
		if !slices.ContainsFunc(all, func(known sharing.Stored) bool { return strings.EqualFold(known.Name(), own.Name()) }) {
			all = append(all, own)
		}
	}
	return all, err
}

// Own lists the servers that a document holds.
func Own(doc *graph.Document) (all []sharing.Stored) {
	for _, el := range doc.Info().FindElements(Tag + "s/" + Tag) {
		all = append(all, sharing.Stored{Element: el, Origin: sharing.InDocument})
	}
	return all
}

// Find gives the server of that name, with variables as written.
func Find(scope *host.Scope, name string) (SlaveServer, error) {
	servers, err := Servers(scope)
	if err != nil {
		return SlaveServer{}, err
	}
	for _, stored := range servers {
		if strings.EqualFold(stored.Name(), name) {
			return Read(stored.Element), nil
		}
	}
	return SlaveServer{}, fmt.Errorf("there is no slave server %q in the document or in shared.xml", name)
}

// ListIn is the element that holds a document's own servers. Call it inside an edit, since it is made when it is missing.
func ListIn(doc *graph.Document) *etree.Element {
	if list := doc.Info().SelectElement(Tag + "s"); list != nil {
		return list
	}
	return doc.Info().CreateElement(Tag + "s")
}
