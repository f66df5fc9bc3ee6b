package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"spoon/engine/carte/message"
	"spoon/graph"
)

// endpoint is one of the paths below /kettle/.
type endpoint struct {
	answer func(*call) error
	effect effect
}

type effect int

const (
	reads   effect = iota
	acts           // it starts, stops or gives away something
	uploads        // it acts, and its body is no form
)

func (s *Server) routes() map[string]endpoint {
	routes := map[string]endpoint{
		"status":          {s.status, reads},
		"sniffStep":       {s.sniff, reads},
		"properties":      {s.properties, acts},
		"stopCarte":       {s.stopCarte, acts},
		"addExport":       {s.registerPackage, uploads},
		"registerPackage": {s.registerPackage, uploads},
		"prepareExec":     {s.onRun(graph.Transformation, s.prepare), acts},
		"startExec":       {s.onRun(graph.Transformation, s.start), acts},
		"cleanupTrans":    {s.onRun(graph.Transformation, s.cleanUp), acts},
	}
	for _, kind := range []graph.Kind{graph.Transformation, graph.Job} {
		word, title := message.Word(kind), message.Title(kind)
		routes[word+"Status"] = endpoint{func(c *call) error { return s.runStatus(c, kind) }, reads}
		routes[word+"Image"] = endpoint{func(c *call) error { return s.image(c, kind) }, reads}
		routes["register"+title] = endpoint{func(c *call) error { return s.register(c, kind) }, uploads}
		routes["add"+title] = routes["register"+title]
		routes["execute"+title] = endpoint{func(c *call) error { return s.executeNamed(c, kind) }, acts}
		routes["run"+title] = endpoint{func(c *call) error { return s.runFromRepository(c, kind) }, acts}
		routes["start"+title] = endpoint{s.onRun(kind, s.start), acts}
		routes["pause"+title] = endpoint{s.onRun(kind, s.pause), acts}
		routes["stop"+title] = endpoint{s.onRun(kind, s.stop), acts}
		routes["remove"+title] = endpoint{s.onRun(kind, s.remove), acts}
	}
	return routes
}

// call is one request and its answer.
type call struct {
	http.ResponseWriter
	*http.Request
	values url.Values
}

func (c *call) get(name string) string  { return c.values.Get(name) }
func (c *call) on(name string) bool     { return strings.EqualFold(c.get(name), "Y") }
func (c *call) set(header, text string) { c.ResponseWriter.Header().Set(header, text) }

// wantsJSON is true of our own client and page only. Other clients name JSON among all that they accept, and expect XML.
func (c *call) wantsJSON() bool { return c.Request.Header.Get("Accept") == message.AcceptJSON }

func (c *call) wantsPage() bool { return !c.on("xml") && !c.wantsJSON() }

func (c *call) send(status int, contentType string, data []byte) {
	c.set("Content-Type", contentType)
	c.WriteHeader(status)
	_, _ = c.ResponseWriter.Write(data) // a client that has left is told nothing
}

func (c *call) sendXML(status int, reply any) error {
	data, err := message.Marshal(reply)
	if err == nil {
		c.send(status, "text/xml;charset=utf-8", data)
	}
	return err
}

func (c *call) sendJSON(reply any) error {
	data, err := json.Marshal(reply)
	if err == nil {
		c.send(http.StatusOK, "application/json", data)
	}
	return err
}

func (c *call) ok(id, format string, args ...any) error {
	return c.sendXML(http.StatusOK, message.WebResult{Result: message.OK, Message: fmt.Sprintf(format, args...), ID: id})
}

// refusal is an error with its HTTP status.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

func (c *call) fail(err error) {
	status := http.StatusInternalServerError
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		status, err = http.StatusRequestEntityTooLarge, fmt.Errorf("the request is larger than the limit of %d MiB", tooLarge.Limit>>20)
	} else if refused, ok := errors.AsType[refusal](err); ok {
		status = refused.status
	} else if errors.Is(err, fs.ErrNotExist) {
		status = http.StatusNotFound
	}
	_ = c.sendXML(status, message.WebResult{Result: message.Error, Message: err.Error()}) // any text can be written
}

// contentPolicy lets a page load only the server's own files, and keeps it out of other sites' frames.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := &call{w, r, r.URL.Query()}
	c.set("Content-Security-Policy", contentPolicy)
	c.set("X-Content-Type-Options", "nosniff")
	c.set("Cross-Origin-Resource-Policy", "same-origin")
	c.set("Referrer-Policy", "no-referrer")
	c.set("Cache-Control", "no-store")
	if err := s.dispatch(c); err != nil {
		c.fail(err)
	}
}

func (s *Server) dispatch(c *call) error {
	if user, password, _ := c.BasicAuth(); !s.config.Logins.Admits(user, password) {
		c.set("WWW-Authenticate", `Basic realm="Kettle", charset="UTF-8"`)
		c.send(http.StatusUnauthorized, "text/html;charset=utf-8", []byte("<html><body><h2>401 Unauthorized</h2></body></html>\n"))
		return nil
	}
	path := strings.Trim(c.URL.Path, "/")
	name, below := strings.CutPrefix(path, "kettle/")
	found, known := s.endpoints[name]
	switch {
	case c.Method != http.MethodGet && c.Method != http.MethodPost && (c.Method != http.MethodHead || found.effect != reads):
		return refuse(http.StatusMethodNotAllowed, "use GET or POST")
	case path == "" || path == "kettle":
		http.Redirect(c.ResponseWriter, c.Request, "/kettle/status/", http.StatusFound)
		return nil
	case path == "metrics":
		s.metrics.ServeHTTP(c.ResponseWriter, c.Request)
		return nil
	case below && strings.HasPrefix(name, "page/"):
		return c.sendFile(name)
	case !below || !known:
		return refuse(http.StatusNotFound, "there is no %s here", c.URL.Path)
	case found.effect != reads && mayBeForged(c.Request):
		return c.askToConfirm(name)
	case c.ContentLength > s.config.Upload:
		return &http.MaxBytesError{Limit: s.config.Upload}
	}
	c.Body = http.MaxBytesReader(c.ResponseWriter, c.Body, s.config.Upload)
	if found.effect != uploads {
		if err := c.ParseForm(); err != nil {
			return refusal{http.StatusBadRequest, err}
		}
		c.values = c.Form
	}
	return found.answer(c)
}

// mayBeForged reports a request that another site could have made a browser send, with the login that the browser remembers.
// Kettle's clients act by GET, and over plain HTTP a browser does not tell which page asked. So every browser's request
// needs a header that only our own page can add. A page cannot change how its browser names itself.
func mayBeForged(r *http.Request) bool {
	agent := r.UserAgent()
	browser := strings.Contains(agent, "Gecko") || strings.Contains(agent, "Trident") ||
		r.Header.Get("Sec-Fetch-Site") != "" || r.Header.Get("Origin") != ""
	return browser && r.Header.Get("X-Carte-Page") == ""
}

func (r refusal) Unwrap() error { return r.error }
