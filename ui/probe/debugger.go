package probe

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"spoon/engine/condition"
	"spoon/engine/job"
	"spoon/engine/row"
	"spoon/engine/value"
)

// Breakpoint says when a step pauses a run: at each row that meets the condition or, without one, after each so many rows.
// A job entry's pauses the job before the entry.
type Breakpoint struct {
	Rows      int `path:"rows" label:"Number of rows to show" new:"1000" help:"Without a condition, the run pauses each time the step has sent this many."`
	Condition condition.Condition
}

// Break is a pause at a breakpoint.
type Break struct {
	Node string
	// Rows lead up to the pause. When Met is set, the last of them met the condition.
	Rows []*row.Batch
	Met  bool
	Err  error // the condition could not be tested, and is not tried again
	// Continue lets the step or entry go on.
	Continue func()
}

// Debugger holds up a run at its breakpoints, one at a time.
type Debugger struct {
	ctx     context.Context
	env     *value.Env
	watches map[string]*watch
	paused  func(Break)
	turn    sync.Mutex
	off     atomic.Bool
}

type watch struct {
	Breakpoint
	mu     sync.Mutex
	layout *row.Layout
	test   condition.Test
	failed bool
	recent []*row.Batch
	count  int
}

// NewDebugger takes breakpoints by the names of their nodes. It calls paused on the goroutine that then waits, until ctx ends at the latest.
func NewDebugger(ctx context.Context, env *value.Env, breakpoints map[string]Breakpoint, paused func(Break)) *Debugger {
	d := &Debugger{ctx: ctx, env: env, paused: paused, watches: map[string]*watch{}}
	for name, point := range breakpoints {
		point.Rows = max(1, point.Rows)
		d.watches[name] = &watch{Breakpoint: point}
	}
	return d
}

// Disarm lets the rest of the run pass its breakpoints.
func (d *Debugger) Disarm() { d.off.Store(true) }

func (d *Debugger) armed() bool { return !d.off.Load() && d.ctx.Err() == nil }

// BeforeEntry is a job's hook of that name.
func (d *Debugger) BeforeEntry(entry job.Ref) {
	if d.watches[entry.Name] != nil {
		d.pause(Break{Node: entry.Name})
	}
}

// Tap is a transformation's hook of that name.
func (d *Debugger) Tap(step string, _ int, b *row.Batch) {
	w := d.watches[step]
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for start := 0; start < b.Len && !w.failed && d.armed(); {
		end, pauses, err := w.scan(d.env, b, start)
		w.remember(b.Slice(start, end))
		if start, w.failed = end, err != nil; pauses {
			d.pause(Break{Node: step, Rows: w.recent, Met: w.test != nil && err == nil, Err: err})
			w.recent, w.count = nil, 0
		}
	}
}

// scan finds the end of the rows up to and with the next one that pauses.
func (w *watch) scan(env *value.Env, b *row.Batch, start int) (end int, pauses bool, err error) {
	if w.Condition.IsEmpty() {
		due := start + w.Rows - w.count
		return min(due, b.Len), due <= b.Len, nil
	}
	if w.layout != b.Layout {
		if w.test, err = w.Condition.Compile(env, b.Layout); err != nil {
			return start, true, err
		}
		w.layout = b.Layout
	}
	for i := start; i < b.Len; i++ {
		if met, err := w.test(b, i); met || err != nil {
			return i + 1, true, err
		}
	}
	return b.Len, false, nil
}

func (w *watch) remember(b *row.Batch) {
	w.recent, w.count = append(w.recent, b), w.count+b.Len
	for w.count > w.Rows {
		first := w.recent[0]
		extra := min(first.Len, w.count-w.Rows)
		if w.recent[0], w.count = first.Slice(extra, first.Len), w.count-extra; extra == first.Len {
			w.recent = slices.Delete(w.recent, 0, 1)
		}
	}
}

func (d *Debugger) pause(at Break) {
	d.turn.Lock()
	defer d.turn.Unlock()
	if !d.armed() {
		return
	}
	var held context.Context
	held, at.Continue = context.WithCancel(d.ctx)
	d.paused(at)
	<-held.Done()
}
