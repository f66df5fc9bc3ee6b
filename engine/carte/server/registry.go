package server

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"spoon/engine/carte/message"
	"spoon/engine/job"
	"spoon/engine/result"
	"spoon/graph"
)

// registry is a server's runs. It starts those that there is room for, queues the rest, and forgets old ones.
type registry struct {
	limits  Limits
	perform func(*attempt) message.Run
	active  sync.WaitGroup
	ended   *prometheus.CounterVec
	took    *prometheus.HistogramVec

	mu      sync.Mutex
	runs    []*run // oldest first
	idle    []*run // those that have ended or were never started, by how long
	weight  int64  // of the idle ones
	queue   []*attempt
	working int
	closed  bool
}

func newRegistry(limits Limits, perform func(*attempt) message.Run) *registry {
	return &registry{limits: limits, perform: perform}
}

var errClosed = refuse(http.StatusServiceUnavailable, "the server is shutting down, and takes no more runs")

func (g *registry) add(r *run) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return errClosed
	}
	g.runs = append(g.runs, r)
	g.rest(r, r.size+int64(len(r.source)))
	return nil
}

// addAndStart is both at once, so that a run which is refused leaves no trace.
func (g *registry) addAndStart(r *run, servlet io.Writer) (*attempt, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	a, err := g.begin(r, servlet)
	if err == nil {
		g.runs = append(g.runs, r)
	}
	return a, err
}

func (g *registry) start(r *run) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.idle, r) {
		return refuse(http.StatusConflict, "The %s [%s] is running already.", r.kind, r.name)
	}
	_, err := g.begin(r, io.Discard)
	return err
}

func (g *registry) begin(r *run, servlet io.Writer) (*attempt, error) {
	switch {
	case g.closed:
		return nil, errClosed
	case len(g.queue) >= g.limits.Queued:
		return nil, refuse(http.StatusServiceUnavailable, "the queue is full: %d runs are waiting already", len(g.queue))
	}
	g.wake(r)
	a := r.newAttempt(servlet)
	r.attempt, r.changed = a, time.Now()
	g.active.Add(1)
	if g.working < g.limits.Running {
		g.working++
		go g.work(a)
	} else {
		g.queue = append(g.queue, a)
	}
	return a, nil
}

// work performs an attempt, and then those in the queue.
func (g *registry) work(a *attempt) {
	for a != nil {
		final := g.perform(a)
		g.mu.Lock()
		if g.finish(a, final); len(g.queue) > 0 {
			a = g.queue[0]
			g.queue = slices.Delete(g.queue, 0, 1)
		} else {
			a, g.working = nil, g.working-1
		}
		g.mu.Unlock()
	}
}

func (g *registry) finish(a *attempt, final message.Run) {
	g.rest(a.run, a.end(final))
	g.count(a.kind, a.snapshot(false))
	close(a.done)
	g.active.Done()
}

func (g *registry) stop(r *run, safely bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	a := r.attempt
	switch at, handle := slices.Index(g.queue, a), a.running(); {
	case a == nil:
	case at >= 0:
		g.queue = slices.Delete(g.queue, at, at+1)
		g.finish(a, message.Run{Result: &job.Carried{Result: result.Result{Stopped: true}}})
	case handle == nil:
		a.cancel()
	case safely:
		handle.SafeStop()
	default:
		handle.Stop()
	}
}

func (g *registry) rest(r *run, weight int64) {
	r.weight, r.changed = weight, time.Now()
	g.idle, g.weight = append(g.idle, r), g.weight+weight
	g.trim()
}

func (g *registry) wake(r *run) (wasIdle bool) {
	at := slices.Index(g.idle, r)
	if at >= 0 {
		g.idle, g.weight = slices.Delete(g.idle, at, at+1), g.weight-r.weight
	}
	return at >= 0
}

// trim keeps the newest run however large it is, so that its result can be fetched.
func (g *registry) trim() {
	for len(g.idle) > g.limits.Kept || len(g.idle) > 1 && g.weight > g.limits.KeptBytes ||
		len(g.idle) > 0 && time.Since(g.idle[0].changed) > g.limits.KeptFor {
		g.forget(g.idle[0])
	}
}

func (g *registry) sweep() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.trim()
}

func (g *registry) forget(r *run) (wasIdle bool) {
	if wasIdle = g.wake(r); wasIdle {
		g.runs = slices.DeleteFunc(g.runs, func(other *run) bool { return other == r })
		r.unpacked.remove()
	}
	return wasIdle
}

func (g *registry) remove(r *run) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.forget(r) {
		return refuse(http.StatusConflict, "The %s [%s] is running; stop it first.", r.kind, r.name)
	}
	return nil
}

func (g *registry) clear() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for len(g.idle) > 0 {
		g.forget(g.idle[0])
	}
}

// close refuses further runs, and tells how many have yet to end.
func (g *registry) close() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = true
	return g.working + len(g.queue)
}

func (g *registry) isClosed() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.closed
}

func (g *registry) all() []*run {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.runs)
}

func (g *registry) latest(r *run) (*attempt, time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return r.attempt, r.changed
}

// awaited reports a run whose watcher has yet to be told that it has ended.
func (g *registry) awaited() (is bool) {
	for _, r := range g.all() {
		if a, _ := g.latest(r); a != nil {
			a.locked(func() { is = is || time.Since(a.awaited) < lingering })
		}
	}
	return is
}

// find goes by the id or, without one, takes the newest run whose document or file has the name.
func (g *registry) find(kind graph.Kind, name, id string) (*run, error) {
	if name == "" && id == "" {
		return nil, refuse(http.StatusBadRequest, "Missing mandatory parameter name or id")
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, r := range slices.Backward(g.runs) {
		if r.kind == kind && (r.id == id || id == "" && (r.name == name || r.alias == name)) {
			return r, nil
		}
	}
	return nil, refuse(http.StatusNotFound, "The specified %s [%s] could not be found", kind, cmp.Or(name, id))
}
