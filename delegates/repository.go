package delegates

import (
	"github.com/beevik/etree"

	"spoon/engine/host"
	"spoon/engine/result"
	"spoon/repository"
)

func (h *localHost) Connected() (name, user string) {
	if h.repository == nil {
		return "", ""
	}
	return h.repository.Connected()
}

func (h *localHost) Connect(name, user, password string) (host.Exporter, error) {
	return repository.Connect(name, user, password)
}

func (h *localHost) SharedConnections(*host.Scope) ([]*etree.Element, error) {
	if h.repository == nil {
		return nil, nil
	}
	return h.repository.Connections()
}

// beginHistory notes the run in its repository, and gives what notes its end. A run goes on without its history.
func (r *localRun) beginHistory() func(result.Result) {
	report := func(err error) {
		if err != nil {
			r.scope.Log.Minimalf("This run cannot be noted in the repository's history: %v", err)
		}
	}
	var end func(result.Result) error
	if r.history != nil {
		var err error
		end, err = r.history.BeginRun(r.scope.Doc)
		report(err)
	}
	return func(outcome result.Result) {
		if end != nil {
			report(end(outcome))
		}
	}
}
