package server

import (
	"bytes"
	"embed"
	"html/template"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"

	"spoon/engine/analysis"
	"spoon/engine/catalog"
	"spoon/graph"
	"spoon/graph/scene"
)

//go:embed page
var pageFiles embed.FS

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(pageFiles, "page/*.html")) })

func (c *call) sendFile(name string) error {
	data, err := pageFiles.ReadFile(name)
	if err == nil {
		c.send(http.StatusOK, mime.TypeByExtension(path.Ext(name)), data)
	}
	return err
}

// pageData is what a template is filled with.
type pageData struct {
	Root     string // the way to /kettle/, which also holds behind a proxy
	Endpoint string
	Values   map[string]string
}

func (c *call) sendTemplate(status int, name string, data pageData) error {
	if data.Root = "./"; strings.HasSuffix(c.URL.Path, "/") {
		data.Root = "../"
	}
	var page bytes.Buffer
	err := templates().ExecuteTemplate(&page, name, data)
	if err == nil {
		c.send(status, "text/html;charset=utf-8", page.Bytes())
	}
	return err
}

func (c *call) sendPage() error { return c.sendTemplate(http.StatusOK, "status.html", pageData{}) }

// askToConfirm lets a person who has typed an order into the address bar go through with it.
func (c *call) askToConfirm(endpoint string) error {
	values := map[string]string{}
	for name := range c.values {
		if values[name] = c.get(name); analysis.IsSecretName(name) {
			values[name] = "******"
		}
	}
	return c.sendTemplate(http.StatusForbidden, "confirm.html", pageData{Endpoint: endpoint, Values: values})
}

// image draws a run's document, and how far each node has come.
func (s *Server) image(c *call, kind graph.Kind) error {
	r, err := s.runs.find(kind, c.get("name"), c.get("id"))
	if err != nil {
		return err
	}
	doc, err := r.document()
	if err != nil {
		return err
	}
	state, _ := s.stateOf(r, true)
	states, look := catalog.States(doc, state.Steps, state.Entries), catalog.Look()
	look.Marks = func(node *graph.Node) scene.Marks { return scene.Marks{State: states[node]} }
	var picture bytes.Buffer
	contentType := "image/png"
	if c.get("format") == "svg" {
		contentType, err = "image/svg+xml", scene.WriteSVG(&picture, doc, look)
	} else {
		err = scene.WritePNG(&picture, doc, look, 1)
	}
	if err == nil {
		c.send(http.StatusOK, contentType, picture.Bytes())
	}
	return err
}
