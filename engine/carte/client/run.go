package client

import (
	"context"
	"errors"
	"sync"

	"spoon/engine/carte/message"
	"spoon/engine/execution"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/step"
)

// Run is the handle of a run on a server. Orders are noted at once, and sent by the goroutine that watches.
type Run struct {
	execution.LogBuffer
	client *Client
	sinks  []logs.Sink
	log    *logs.Channel // for what the client itself has to say
	seen   []logs.Line   // the whole log, when it was last fetched
	wake   chan struct{}
	done   chan struct{}

	mu      sync.Mutex
	id      RunID
	latest  message.Run
	entries []job.EntryResult
	orders  orders
	halting bool
	outcome result.Result
	failure error
}

// orders is what the server has yet to be told.
type orders struct {
	pause, resume, stop, safeStop bool
}

// Watching says where the log of a remote run goes.
type Watching struct {
	Sinks       []logs.Sink
	MaxLogLines int
	Earlier     []logs.Line // go before the server's
}

func (c *Client) newRun(id RunID, w Watching) *Run {
	r := &Run{client: c, id: id, wake: make(chan struct{}, 1), done: make(chan struct{})}
	r.Limit, r.latest.Status = w.MaxLogLines, execution.Initializing
	r.sinks = append([]logs.Sink{r.Add}, w.Sinks...)
	r.log = logs.New(id.Name, logs.Basic, r.sinks...)
	r.relay(w.Earlier)
	return r
}

func (r *Run) relay(lines []logs.Line) {
	for _, line := range lines {
		for _, sink := range r.sinks {
			sink(line)
		}
	}
}

// Launch sends a document, starts it and watches it, all without waiting. Ending ctx stops the run.
func (c *Client) Launch(ctx context.Context, s Submission, w Watching) *Run {
	r := c.newRun(RunID{Kind: s.Kind, Name: s.Name}, w)
	release := context.AfterFunc(ctx, r.Stop)
	go func() {
		defer release()
		r.end(r.launch(context.WithoutCancel(ctx), s))
	}()
	return r
}

// Attach watches a run that is there already. Ending ctx only ends the watching.
func (c *Client) Attach(ctx context.Context, id RunID, w Watching) *Run {
	r := c.newRun(id, w)
	go func() { r.end(r.watch(ctx, false)) }()
	return r
}

func (r *Run) launch(ctx context.Context, s Submission) (result.Result, error) {
	id, err := r.client.Register(ctx, s)
	if err != nil {
		return result.Result{}, err
	}
	var stopped bool
	if r.locked(func() { r.id, stopped = id, r.halting }); stopped {
		_ = r.client.Remove(ctx, id) // it does no harm where it is
		return result.Result{Stopped: true}, nil
	}
	if err := r.client.Start(ctx, id); isRefusal(err) {
		return result.Result{}, err
	}
	// With no answer it may have started all the same.
	return r.watch(ctx, true)
}

func isRefusal(err error) bool {
	_, is := errors.AsType[*Refusal](err)
	return is
}

func (r *Run) end(outcome result.Result, err error) {
	if err != nil {
		outcome = result.Result{Errors: 1}
		r.log.Errorf("%v", err)
	}
	_ = r.client.Close() // only idle connections
	r.locked(func() {
		r.outcome, r.failure, r.latest.Status, r.halting = outcome, err, execution.StatusOf(outcome), false
	})
	close(r.done)
}

func (r *Run) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *Run) order(note func()) {
	r.locked(note)
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *Run) Pause()    { r.order(func() { r.orders.pause, r.orders.resume = true, false }) }
func (r *Run) Resume()   { r.order(func() { r.orders.pause, r.orders.resume = false, true }) }
func (r *Run) Stop()     { r.order(func() { r.orders.stop, r.halting = true, true }) }
func (r *Run) SafeStop() { r.order(func() { r.orders.safeStop, r.halting = true, true }) }

func (r *Run) Status() execution.Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch status := r.latest.Status; {
	case status.Ended():
		return status
	case r.halting:
		return execution.Halting
	case r.orders.pause:
		return execution.Paused
	case r.orders.resume && status == execution.Paused:
		return execution.Running
	}
	return r.latest.Status
}

func (r *Run) StepMetrics() (metrics []step.Metrics) {
	r.locked(func() { metrics = r.latest.Steps })
	return metrics
}

func (r *Run) EntryResults() (entries []job.EntryResult) {
	r.locked(func() { entries = append(entries, r.entries...) })
	return entries
}

// Rows has them once the run has ended, and only from our own server.
func (r *Run) Rows(step string) (rows []*row.Batch) {
	r.locked(func() { rows = r.latest.Kept[step].Rows })
	return rows
}

func (r *Run) Sniff(ctx context.Context, step string, copyNr, n int) ([]*row.Batch, error) {
	return r.sniff(ctx, Output, step, copyNr, n)
}

func (r *Run) SniffInput(ctx context.Context, step string, copyNr, n int) ([]*row.Batch, error) {
	return r.sniff(ctx, Input, step, copyNr, n)
}

func (r *Run) sniff(ctx context.Context, side Side, step string, copyNr, n int) ([]*row.Batch, error) {
	var id RunID
	var ours bool
	if r.locked(func() { id, ours = r.id, !fromKettle(r.latest) }); id.ID == "" {
		return nil, errors.New("the run has not reached the server yet")
	}
	if !ours {
		copyNr = max(copyNr, 0)
	}
	rows, err := r.client.Sniff(ctx, id, side, step, copyNr, n)
	if ctx.Err() != nil {
		return nil, nil
	}
	return rows, err
}

func (r *Run) Done() <-chan struct{} { return r.done }

func (r *Run) Wait() (result.Result, error) {
	<-r.done
	return r.outcome, r.failure
}

var _ execution.Handle = (*Run)(nil)
