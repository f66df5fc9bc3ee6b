package delegates

import (
	"context"

	"spoon/engine/execution"
	"spoon/engine/host"
	"spoon/engine/job"
	"spoon/engine/result"
	"spoon/engine/trans"
	"spoon/graph"
)

// localHost loads and runs the documents that one run refers to.
type localHost struct {
	repository execution.Repository
	parsed     documentCache
	divert     host.Divert // may be nil
}

// NewHost makes the host of a run on this machine. The repository may be nil.
func NewHost(repository execution.Repository) host.Host { return &localHost{repository: repository} }

// WorkerHost makes the host of a task on a cluster's worker.
func WorkerHost(divert host.Divert) host.Host { return &localHost{divert: divert} }

func (h *localHost) Run(ctx context.Context, child host.Child) (result.Result, error) {
	if err := child.Scope.CheckDepth(); err != nil {
		return result.Result{}, err
	}
	if h.divert != nil {
		if outcome, diverted, err := h.divert(ctx, child); diverted || err != nil {
			return outcome, err
		}
	}
	switch {
	case child.Server != "":
		return runRemotely(ctx, child)
	case child.Scope.Doc.Kind() == graph.Job:
		j, record, err := newJob(ctx, job.Options{Scope: child.Scope, Previous: child.Previous})
		if err != nil {
			return result.Result{}, err
		}
		return record.End(j.Run(ctx)), nil
	}
	t, record, err := newTrans(ctx, trans.Options{Scope: child.Scope, Previous: child.Previous, OmitAfter: trans.WholeRows})
	if err != nil {
		return result.Result{}, err
	}
	// A step that cannot open has logged why, and counts in the result.
	_ = t.Start(ctx)
	return record.End(t.Wait()), nil
}
