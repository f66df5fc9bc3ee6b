package trans

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"spoon/engine/analysis"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
)

// stepCopy is one goroutine of a step. It is the step.Hops and the step.Run of its step.Context.
type stepCopy struct {
	*plannedStep
	t      *Trans
	ctx    *step.Context
	cancel context.CancelFunc
	work   step.Work
	bridge bool // it stands in for a copy in another part, and only carries rows

	inputs   []*rowSet
	main     *stream
	singles  []step.Stream
	named    map[string]*stream
	routes   []*route // the error hop aside
	dealer   dealer
	errorHop *errorHop
	feedback feedback

	need       step.Need
	ownNames   *names // the fields that its settings may name
	hasEffects bool
	omitting   bool // it has been given rows with omitted fields
	omitter    omitter

	inner *inner // the transformation that it is running, if any

	// Guarded by t.mu.
	waiter
	status         step.Status
	halted         bool
	nudged         bool // its inner transformation needs it
	stoppedSafely  bool
	started, ended time.Time
	opening        time.Duration
}

func newCopy(t *Trans, p *plannedStep, nr, count int) *stepCopy {
	c := &stepCopy{plannedStep: p, t: t, status: step.StatusInitializing, feedback: newFeedback(t.meta)}
	c.woken = sync.NewCond(&t.mu)
	c.ctx = &step.Context{
		Scope: t.scope.ForNode(p.name + "." + strconv.Itoa(nr)), Hops: c, Run: c,
		Name: p.name, Copy: nr, Copies: count, BatchSize: cmp.Or(t.options.BatchSize, row.BatchSize),
	}
	c.ctx.Ctx, c.cancel = context.WithCancel(context.Background())
	c.ctx.Vars.SetAll(map[string]string{
		"Internal.Step.Name":          p.name,
		"Internal.Step.CopyNr":        strconv.Itoa(nr),
		"Internal.Step.Unique.Number": strconv.Itoa(nr),
		"Internal.Step.Unique.Count":  strconv.Itoa(count),
	})
	if p.partitions != nil {
		c.ctx.Partition = p.partitions[nr]
		c.ctx.Vars.Set("Internal.Step.Partition.ID", c.ctx.Partition)
		c.ctx.Vars.Set("Internal.Step.Partition.Number", fmt.Sprintf("%03d", nr))
	}
	return c
}

func (c *stepCopy) open() error {
	if c.bridge {
		return nil
	}
	began := time.Now()
	err := step.Guard(c.prepare)
	c.t.mu.Lock()
	c.opening = time.Since(began)
	c.t.mu.Unlock()
	if err == nil {
		return nil
	}
	if !c.isStop(err) {
		c.CountError(err)
	}
	return &analysis.StepError{Step: c.name, Err: errors.New(c.ctx.Log.Redact(err.Error()))}
}

func (c *stepCopy) prepare() (err error) {
	settings := spec.Expand(c.settings, c.ctx.Vars.Expand)
	for _, secret := range spec.Of(settings).Texts(spec.Secret) {
		c.ctx.Log.Hide(secret)
	}
	c.ctx.Settings = settings
	c.noteNeeds(settings)
	if err := spec.Of(c.settings).Validate(); err != nil {
		return err
	}
	if c.errorHop != nil {
		if err := c.errorHop.readSettings(); err != nil {
			return err
		}
	}
	if c.t.harmless && c.kind != nil && c.kind.HasSideEffects(settings) {
		c.work = passThrough(c.ctx)
		return nil
	}
	c.work, err = settings.Open(c.ctx)
	return err
}

// abandon ends a copy that will never work.
func (c *stepCopy) abandon() {
	if err := c.ctx.Close(step.Failed); err != nil {
		c.CountError(err)
	}
	c.end(step.StatusHalted, false)
}

func (c *stepCopy) run() {
	c.t.mu.Lock()
	c.status, c.started = step.StatusRunning, time.Now()
	err := c.proceed()
	c.t.mu.Unlock()
	if err == nil {
		err = step.Guard(c.work)
	}
	if err == nil && c.errorHop != nil {
		err = c.errorHop.checkAtMinimum(c.ctx.Counts.Read.Load())
	}
	outcome := c.settle(err)
	if err := c.ctx.Close(outcome); err != nil && !c.isStop(err) {
		outcome = c.settle(err)
	} else if err != nil {
		outcome = step.Failed
	}
	if !c.bridge {
		c.logTotals()
	}
	if outcome == step.Finished {
		c.end(step.StatusFinished, true)
	} else {
		c.end(step.StatusStopped, false)
	}
}

// settle tells how the copy ended, and fails the run when that was by its own error.
func (c *stepCopy) settle(err error) step.Outcome {
	if err == nil {
		return step.Finished
	}
	if abort, ok := errors.AsType[*step.AbortError](err); ok {
		c.CountError(abort)
		c.Abort()
		return step.Aborted
	}
	if !c.isStop(err) {
		c.CountError(err)
		c.t.fail(c)
		return step.Failed
	}
	c.t.mu.Lock()
	defer c.t.mu.Unlock()
	switch {
	case c.t.failed || c.t.stopped:
		return step.Failed
	case c.t.aborted:
		return step.Aborted
	case c.stoppedSafely:
		return step.Finished
	}
	// Nothing was stopped here, so the stop came from a run that this step started.
	c.t.stopped = true
	c.t.haltAll()
	return step.Failed
}

// isStop reports an error that only says that the copy was told to stop.
func (c *stepCopy) isStop(err error) bool {
	if _, panicked := errors.AsType[*step.PanicError](err); panicked {
		return false
	}
	return errors.Is(err, step.ErrStopped) || c.ctx.Ctx.Err() != nil && errors.Is(err, context.Canceled)
}

// end closes the copy's row sets. Unless its output is whole, readers get an error in place of its end.
func (c *stepCopy) end(status step.Status, whole bool) {
	c.cancel()
	c.t.mu.Lock()
	defer c.t.mu.Unlock()
	c.status, c.ended = status, time.Now()
	for _, set := range c.inputs {
		set.abandon()
	}
	for set := range c.outputs() {
		set.close(whole)
	}
	for _, watcher := range c.watchers {
		watcher.wake()
	}
}

// halt tells the copy to stop. The caller holds t.mu.
func (c *stepCopy) halt() {
	c.halted = true
	c.cancel()
	c.wake()
}

// proceed waits out a pause, and fails once the copy must stop. The caller holds t.mu.
func (c *stepCopy) proceed() error {
	for c.t.paused && !c.halted {
		c.woken.Wait()
	}
	if c.halted {
		return step.ErrStopped
	}
	return nil
}
