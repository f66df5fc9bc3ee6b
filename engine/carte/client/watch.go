package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"spoon/engine/carte/message"
	"spoon/engine/execution"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/graph"
)

const (
	// A short run is seen to end at once, and a long one is asked twice a second.
	firstPause, longestPause = 5 * time.Millisecond, 500 * time.Millisecond
	// patience is how long a server may be away before its run counts as lost.
	patience = 30 * time.Minute
	// patienceToStop is the same once the run is to be stopped, or while the server answers with errors.
	patienceToStop = 5 * time.Second
)

// watch asks for the run's state until it has ended, and passes orders on.
func (r *Run) watch(ctx context.Context, started bool) (result.Result, error) {
	wanted := Wanted{FromLine: wholeLog}
	var away time.Time
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		state, err := r.poll(ctx, wanted)
		switch {
		case ctx.Err() != nil:
			return result.Result{Stopped: true}, nil
		case err != nil:
			if away.IsZero() {
				away = time.Now()
				r.log.Minimalf("The server %s does not answer (%v). The run may be going on there; watching resumes when it is back.", r.client.name, err)
			}
			if err := r.giveUp(err, time.Since(away)); err != nil {
				return result.Result{}, err
			}
		default:
			if !away.IsZero() {
				away = time.Time{}
				r.log.Minimalf("The server %s is back", r.client.name)
			}
			if r.take(state, wanted); state.Result != nil {
				return state.Result.Result, nil
			}
			if started && state.Status == execution.Waiting && !state.Queued && !fromKettle(state) {
				return result.Result{}, fmt.Errorf("the order to start did not reach the server %s", r.client.name)
			}
			wanted = r.wantedAfter(state)
			if r.sendOrders(ctx, state.Status) {
				pause = firstPause
			}
		}
		select {
		case <-time.After(pause):
		case <-r.wake:
		case <-ctx.Done():
		}
	}
}

// wholeLog is a line before any other. Kettle miscounts a job's lines: from any real one, it skips or repeats some.
const wholeLog = -1 << 30

func (r *Run) wantedAfter(state message.Run) Wanted {
	switch {
	case fromKettle(state) && state.Kind == graph.Job:
		return Wanted{FromLine: wholeLog}
	case len(r.entries) > mostEntries:
		return Wanted{FromLine: state.NextLine}
	}
	return Wanted{FromLine: state.NextLine, Since: state.Time}
}

func fromKettle(state message.Run) bool { return state.Time.IsZero() }

// unseen leaves out of a whole log what was in it last time. The server may have dropped its oldest lines since.
func unseen(before, now []logs.Line) []logs.Line {
	for len(before) > len(now) || !slices.Equal(before, now[:len(before)]) {
		before = before[1:]
	}
	return now[len(before):]
}

// poll asks a second time when the run has ended, for all that there is.
func (r *Run) poll(ctx context.Context, wanted Wanted) (message.Run, error) {
	state, err := r.client.Status(ctx, r.id, wanted)
	if err != nil || state.Result == nil {
		return state, err
	}
	return r.client.Status(ctx, r.id, Wanted{FromLine: wanted.FromLine, Rows: true})
}

func (r *Run) giveUp(cause error, away time.Duration) error {
	var halting bool
	r.locked(func() { halting = r.halting })
	refusal, answered := errors.AsType[*Refusal](cause)
	switch answered = answered && refusal.Status < http.StatusBadGateway; { // the rest is a proxy's word that the server is away
	case answered && (refusal.Status == http.StatusNotFound || away > patienceToStop):
		return fmt.Errorf("the run is lost, perhaps because the server was restarted: %w", cause)
	case halting && away > patienceToStop:
		return fmt.Errorf("the server %s cannot be told to stop the run, which may be going on there: %w", r.client.name, cause)
	case away > patience:
		return fmt.Errorf("the server %s has been away for %v; the run may be going on there: %w", r.client.name, patience, cause)
	}
	return nil
}

func (r *Run) take(state message.Run, wanted Wanted) {
	if missed := state.FirstLine - max(wanted.FromLine, 0); missed > 0 {
		r.log.Minimalf("%d lines are missing here, because the server keeps only the latest", missed)
	}
	if wanted.FromLine == wholeLog {
		r.seen, state.Lines = state.Lines, unseen(r.seen, state.Lines)
	}
	r.relay(state.Lines)
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case fromKettle(state):
		r.entries = entriesFromLog(r.entries, state.Lines, r.id.Name)
	case wanted.Since.IsZero() || state.Result != nil:
		r.entries = state.Entries
	default:
		r.entries = mergeEntries(r.entries, state.Entries)
	}
	if state.Status.Ended() { // the handle says so when Wait has the result
		state.Status = r.latest.Status
	}
	state.Lines, state.Entries = nil, nil
	r.latest = state
}

// sendOrders reports whether there were any. An order that gets no answer is sent again.
func (r *Run) sendOrders(ctx context.Context, status execution.Status) bool {
	var due orders
	r.locked(func() { due = r.orders })
	var err error
	switch {
	case due.stop || due.safeStop:
		err = r.client.Stop(ctx, r.id, !due.stop)
	case due.pause && status == execution.Running, due.resume && status == execution.Paused:
		err = r.client.TogglePause(ctx, r.id)
		status = map[bool]execution.Status{true: execution.Paused, false: execution.Running}[due.pause]
	case due == orders{}, due.pause && status != execution.Paused:
		return false
	}
	if err != nil && !isRefusal(err) {
		return false
	}
	if err != nil {
		r.log.Minimalf("The order was not followed: %v", err)
	}
	r.locked(func() {
		if r.orders == due {
			r.orders = orders{}
		}
		if err == nil && !status.Ended() {
			r.latest.Status = status
		}
	})
	return true
}
