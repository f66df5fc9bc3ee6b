// Package trans runs a transformation: a goroutine for each step copy, joined by bounded row sets of column batches.
package trans

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"spoon/engine/analysis"
	"spoon/engine/host"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/graph"
)

// Options says what to run, and how.
type Options struct {
	Scope    *host.Scope // entered for the transformation, which must not be edited during the run
	Previous result.Result
	SafeMode bool // every union must have the same names and types

	// Preview runs only these steps and those that they depend on. Steps with side effects
	// then pass their rows on and do nothing else, unless PreviewEffects is set.
	Preview        []string
	PreviewEffects bool
	// Replace, when it gives settings for a step, runs those in place of the step's own.
	Replace func(node *graph.Node) step.Settings
	// Part, when set, runs only some of the step copies.
	Part Part

	// Tap sees every batch that a step sends, error rows aside, on that step's goroutine.
	Tap func(step string, copyNr int, b *row.Batch)
	// HopTap sees every batch that enters a hop, error hops too, on the sender's goroutine.
	HopTap func(from, to string, b *row.Batch)
	// ReadTap is Tap for the batches that a step reads.
	ReadTap func(step string, copyNr int, b *row.Batch)
	// OmitAfter, when set, is after how many rows a step is given only the fields that it and later steps need.
	// It never changes a result, but the taps see it.
	OmitAfter int64
	// BatchSize, when set, is the most rows in a batch. It never changes a result.
	BatchSize int
}

// drainTime is how long the steps below a failed one get to handle the rows that it sent before it failed.
const drainTime = 2 * time.Second

// Trans is one run of a transformation.
type Trans struct {
	options  Options
	scope    *host.Scope
	meta     *graph.TransMeta
	copies   []*stepCopy
	byNode   map[*graph.Node][]*stepCopy
	running  sync.WaitGroup
	done     chan struct{}
	outcome  result.Result
	common   common
	release  func() bool   // from the context that it was started with
	outer    *step.Context // the step copy that it is nested in, or nil
	needs    func() *needs
	harmless bool // steps with side effects only pass their rows on

	// mu guards the row sets, the copies' states and what follows. Rows move a batch at a time, so one lock is enough.
	mu       sync.Mutex
	paused   bool
	stopped  bool // from outside
	aborted  bool
	failed   bool
	draining *time.Timer
}

// New lays out a run. It refuses a document with a step type that is missing, or with a loop.
func New(options Options) (*Trans, error) {
	meta, err := options.Scope.Doc.Trans()
	if err != nil {
		return nil, err
	}
	t := &Trans{options: options, scope: options.Scope, meta: meta, done: make(chan struct{})}
	t.harmless = len(options.Preview) > 0 && !options.PreviewEffects
	if err := t.plan(); err != nil {
		return nil, err
	}
	if options.Part != nil {
		t.cut(options.Part)
	}
	return t, nil
}

// Start opens all steps at once and, when all have opened, sets them to work. Ending ctx stops the run.
// When a step cannot open, its error is logged and returned, nothing works, and the run has ended.
func (t *Trans) Start(ctx context.Context) error {
	if err := t.open(ctx, t.Stop); err != nil {
		return err
	}
	t.launch()
	return nil
}

func (t *Trans) open(ctx context.Context, stop func()) error {
	t.scope.Log.Basicf("Dispatching started for transformation [%s]", t.meta.Name())
	t.release = context.AfterFunc(ctx, stop)
	if ctx.Err() != nil {
		stop()
	}
	faults := make([]error, len(t.copies))
	var opening sync.WaitGroup
	for i, c := range t.copies {
		opening.Go(func() { faults[i] = c.open() })
	}
	opening.Wait()
	if err := errors.Join(faults...); err != nil {
		for _, c := range t.copies {
			c.abandon()
		}
		t.release()
		t.finish()
		return fmt.Errorf("the transformation could not start: %w", err)
	}
	return nil
}

func (t *Trans) launch() {
	for _, c := range t.copies {
		t.running.Go(c.run)
	}
	go func() {
		t.running.Wait()
		t.release()
		t.finish()
	}()
}

// Wait gives the result once a started run has ended.
func (t *Trans) Wait() result.Result {
	<-t.done
	return t.outcome
}

// Stop ends the run without handling the rows under way.
func (t *Trans) Stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stopped = true
	t.haltAll()
}

// SafeStop stops the steps that have no input, and lets the others finish the rows under way.
func (t *Trans) SafeStop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range t.copies {
		if len(c.inputs) == 0 && !c.halted && !c.bridge {
			c.stoppedSafely = true
			c.halt()
		}
	}
	t.setPaused(false)
}

// Pause holds every step at its next read or send.
func (t *Trans) Pause() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.setPaused(true)
}

// Resume ends a pause.
func (t *Trans) Resume() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.setPaused(false)
}

func (t *Trans) setPaused(paused bool) {
	t.paused = paused
	for _, c := range t.copies {
		c.wake()
	}
}

func (t *Trans) haltAll() {
	for _, c := range t.copies {
		c.halt()
	}
}

// fail stops the other steps. Those below the failed one first get the rows that it sent.
func (t *Trans) fail(failed *stepCopy) {
	below := analysis.Downstream(failed.node)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failed {
		return
	}
	t.failed = true
	for _, c := range t.copies {
		if !below[c.node] {
			c.halt()
		}
	}
	t.draining = time.AfterFunc(drainTime, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.haltAll()
	})
}
