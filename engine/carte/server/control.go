package server

import (
	"encoding/xml"
	"errors"
	"net/http"

	"spoon/engine/carte/message"
	"spoon/engine/execution"
	"spoon/graph"
)

// onRun makes the endpoint of an order for one run. As in Kettle, an order that makes no sense gets ERROR with the status 200.
func (s *Server) onRun(kind graph.Kind, order func(*call, *run) error) func(*call) error {
	return func(c *call) error {
		r, err := s.runs.find(kind, c.get("name"), c.get("id"))
		if err == nil {
			err = order(c, r)
		}
		if refused, ok := errors.AsType[refusal](err); ok && refused.status < http.StatusInternalServerError {
			refused.status = http.StatusOK
			return refused
		}
		return err
	}
}

// prepare has nothing to do, since steps open when the run starts.
func (s *Server) prepare(c *call, _ *run) error { return c.ok("", "") }

// cleanUp has nothing to do, since a run lets go of everything when it ends.
func (s *Server) cleanUp(c *call, r *run) error {
	return c.ok("", "Transformation [%s] was cleaned up.", r.name)
}

func (s *Server) start(c *call, r *run) error {
	if err := s.runs.start(r); err != nil {
		return err
	}
	return c.ok(r.id, "%s [%s] was started.", titleOf(r.kind), r.name)
}

func (s *Server) pause(c *call, r *run) error {
	handle, err := s.handleOf(r)
	if err != nil {
		return err
	}
	if handle.Status() == execution.Paused {
		handle.Resume()
		return c.ok(r.id, "%s [%s] : resume requested.", titleOf(r.kind), r.name)
	}
	handle.Pause()
	return c.ok(r.id, "%s [%s] : pause requested.", titleOf(r.kind), r.name)
}

func (s *Server) handleOf(r *run) (execution.Handle, error) {
	a, _ := s.runs.latest(r)
	if handle := a.running(); handle != nil {
		return handle, nil
	}
	return nil, refuse(http.StatusConflict, "The %s [%s] is not running.", r.kind, r.name)
}

func (s *Server) stop(c *call, r *run) error {
	s.runs.stop(r, c.on("inputOnly"))
	return c.ok(r.id, "%s [%s] stop requested.", titleOf(r.kind), r.name)
}

func (s *Server) remove(c *call, r *run) error {
	if err := s.runs.remove(r); err != nil {
		return err
	}
	return c.ok("", "")
}

func (s *Server) stopCarte(c *call) error {
	s.ask()
	return c.sendXML(http.StatusOK, struct {
		XMLName  xml.Name     `xml:"request_accepted"`
		Accepted message.Flag `xml:",chardata"`
	}{Accepted: true})
}
