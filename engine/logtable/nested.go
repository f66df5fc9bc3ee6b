package logtable

import (
	"context"
	"slices"
	"sync"
	"time"

	"spoon/engine/database"
	"spoon/engine/host"
	"spoon/engine/result"
	"spoon/engine/step"
)

// BeginInside is Begin for a transformation that runs inside a step copy.
func BeginInside(c *step.Context, scope *host.Scope) (*Record, error) { return begin(c.Ctx, scope, c) }

type recorded struct {
	step.Inner
	record *Record // nil once it has ended
}

// Nest opens a transformation inside a step copy, and has its run go into its log tables.
func Nest(c *step.Context, n step.Nested) (step.Inner, error) {
	record, err := BeginInside(c, n.Scope)
	if err != nil {
		return nil, err
	}
	inner, err := c.Run.Nest(n)
	if err != nil {
		return nil, record.Refuse(err)
	}
	record.Follow(inner)
	return &recorded{inner, record}, nil
}

func (r *recorded) Run() (result.Result, error) {
	outcome, err := r.Inner.Run()
	outcome, r.record = r.record.End(outcome), nil
	return outcome, err
}

func (r *recorded) Close() error {
	err := r.Inner.Close()
	r.record.End(result.Result{Stopped: true})
	return err
}

// connect shares an SQLite file's connection with the steps around, since they may keep the file locked until this run has ended.
func connect(ctx context.Context, scope *host.Scope, around *step.Context, name string) (*database.Session, error) {
	db, err := database.Resolve(scope, name, "")
	switch {
	case err != nil:
		return nil, err
	case around != nil && db.Family() == database.SQLite:
		return db.OpenForStep(around)
	}
	return db.Open(ctx)
}

// Rounds is the Progress of a transformation that starts afresh for each batch, but counts as one run.
type Rounds struct {
	mu      sync.Mutex
	metrics []step.Metrics
	lines   result.Lines
}

// Add counts a round that has ended.
func (r *Rounds) Add(round Progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lines = r.lines.Plus(round.Lines())
	for i, m := range round.Metrics() {
		if i == len(r.metrics) {
			r.metrics = append(r.metrics, m)
			continue
		}
		sum := &r.metrics[i]
		sum.Lines, sum.Errors, sum.Elapsed = sum.Lines.Plus(m.Lines), sum.Errors+m.Errors, time.Since(sum.Started)
	}
}

func (r *Rounds) Metrics() []step.Metrics {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.metrics)
}

func (r *Rounds) Lines() result.Lines {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lines
}
