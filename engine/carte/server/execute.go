package server

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"spoon/engine/carte/message"
	"spoon/engine/execution"
	"spoon/engine/host"
	"spoon/graph"
)

// executeNamed runs a file or, with rep, a document of that repository.
func (s *Server) executeNamed(c *call, kind graph.Kind) error {
	var login *message.RepositoryLogin
	if name := c.get("rep"); name != "" {
		login = &message.RepositoryLogin{Name: name, User: c.get("user"), Password: message.Password(c.get("pass"))}
	}
	return s.execute(c, kind, login)
}

func (s *Server) runFromRepository(c *call, kind graph.Kind) error {
	if s.config.Repository.Name == "" {
		return refuse(http.StatusBadRequest, "this server's configuration names no repository; execute%s runs a file", message.Title(kind))
	}
	return s.execute(c, kind, &s.config.Repository)
}

// execute answers once a job has been started, or a transformation has ended.
func (s *Server) execute(c *call, kind graph.Kind, login *message.RepositoryLogin) error {
	name := c.get(message.Word(kind))
	if name == "" {
		return refuse(http.StatusBadRequest, "Missing mandatory parameter %s", message.Word(kind))
	}
	doc, err := s.load(kind, name, login)
	if err != nil {
		return err
	}
	r, err := s.newRun(doc, settingsIn(c, doc, login))
	if err != nil {
		return refusal{http.StatusBadRequest, err}
	}
	r.alias = strings.TrimSuffix(path.Base(strings.ReplaceAll(name, `\`, "/")), kind.Extension())
	if kind == graph.Job {
		if _, err := s.runs.addAndStart(r, io.Discard); err != nil {
			return err
		}
		return c.ok(r.id, "Job started")
	}
	out := &servlet{call: c}
	defer out.cut()
	a, err := s.runs.addAndStart(r, out)
	if err != nil {
		return err
	}
	select {
	case <-a.done:
	case <-c.Context().Done(): // the run goes on, as in Kettle
		return nil
	}
	switch state, wrote := a.snapshot(false), out.cut(); {
	case state.Status == execution.Finished && wrote:
		return nil
	case state.Status == execution.Finished:
		return c.ok(r.id, "Execution of transformation finished")
	case wrote:
		panic(http.ErrAbortHandler) // breaks the answer off, so that a part of the rows is not taken for all
	default:
		failure := message.WebResult{Result: message.Error, Message: cmp.Or(state.Error, string(state.Status)), ID: r.id}
		return c.sendXML(http.StatusInternalServerError, failure)
	}
}

func (s *Server) load(kind graph.Kind, name string, login *message.RepositoryLogin) (*graph.Document, error) {
	if login != nil {
		repository, disconnect, err := s.engine.Connect(*login)
		if errors.Is(err, fs.ErrPermission) {
			return nil, refusal{http.StatusUnauthorized, err}
		} else if err != nil {
			return nil, err
		}
		defer disconnect()
		folder, base := path.Split(strings.TrimSuffix(name, kind.Extension()))
		return repository.Load(host.Reference{Kind: kind, Directory: path.Join("/", folder), Name: base})
	}
	doc, err := s.engine.Open(name)
	if err == nil && doc.Kind() != kind {
		return nil, refuse(http.StatusBadRequest, "%s is a %s, not a %s", name, doc.Kind(), kind)
	}
	return doc, err
}

// settingsIn takes each of the request's other values for the parameter of that name, or else for a variable.
func settingsIn(c *call, doc *graph.Document, login *message.RepositoryLogin) message.Configuration {
	settings := message.Configuration{LogLevel: c.get("level"), Repository: login}
	own := []string{message.Word(doc.Kind()), "level", "rep", "user", "pass", "xml"}
	for name := range c.values {
		switch pair := (message.Pair{Name: name, Value: c.get(name)}); {
		case slices.Contains(own, name):
		case slices.ContainsFunc(doc.Parameters(), func(p graph.Parameter) bool { return p.Name == name }):
			settings.Parameters = append(settings.Parameters, pair)
		default:
			settings.Variables = append(settings.Variables, pair)
		}
	}
	return settings
}

// servlet lets steps write the answer to a request, until that has ended.
type servlet struct {
	mu    sync.Mutex
	call  *call
	wrote bool
}

func (s *servlet) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.call == nil {
		return 0, errors.New("the client has left")
	}
	if !s.wrote {
		s.wrote = true
		s.call.set("Content-Type", "text/plain") // a row's text never becomes a page
	}
	return s.call.ResponseWriter.Write(data)
}

func (s *servlet) cut() (wrote bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.call = nil
	return s.wrote
}
