package trans

import (
	"cmp"
	"fmt"
	"slices"

	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/step"
)

// inner is a transformation inside a step copy. Its steps hand their reads and sends to the copy's goroutine,
// so all the waiting happens on the outer row sets, where a deadlock is seen and undone.
type inner struct {
	*Trans
	outer    *stepCopy
	outputs  map[string]func(*row.Batch) error
	reads    chan func()
	sends    chan func() error
	launched bool
	failure  error // of an output
}

func (c *stepCopy) Nest(n step.Nested) (step.Inner, error) {
	if err := n.Scope.CheckDepth(); err != nil {
		return nil, err
	}
	in := &inner{outer: c, outputs: map[string]func(*row.Batch) error{}, reads: make(chan func()), sends: make(chan func() error, 2)}
	t, err := New(Options{Scope: n.Scope, Previous: n.Previous, SafeMode: c.t.options.SafeMode, BatchSize: c.t.options.BatchSize, Tap: in.tap})
	if err != nil {
		return nil, err
	}
	in.Trans, t.harmless, t.outer = t, c.t.harmless, c.ctx
	for name, output := range n.Outputs {
		copies, err := t.copiesOf(name)
		if err != nil {
			return nil, err
		}
		in.outputs[copies[0].name] = output
	}
	for name, input := range n.Inputs {
		copies, err := t.copiesOf(name)
		if err != nil {
			return nil, err
		}
		for _, reader := range copies {
			reader.ctx.Hops = fedHops{reader, &feed{in, reader, input}}
		}
	}
	if err := t.open(c.ctx.Ctx, in.follow); err != nil {
		return nil, err
	}
	return in, nil
}

func (c *stepCopy) Outer() *step.Context { return c.t.outer }

func (t *Trans) copiesOf(name string) ([]*stepCopy, error) {
	if copies := t.byNode[t.meta.Node(name)]; len(copies) > 0 {
		return copies, nil
	}
	return nil, fmt.Errorf("the transformation %q runs no step %q", t.meta.Name(), name)
}

// follow ends the inner run as the outer one is ending, so that after an Abort step its files keep their rows too.
func (in *inner) follow() {
	outer := in.outer.t
	outer.mu.Lock()
	aborted := outer.aborted && !outer.failed && !outer.stopped
	outer.mu.Unlock()
	if aborted && len(in.copies) > 0 {
		in.copies[0].Abort()
	} else {
		in.Stop()
	}
}

func (in *inner) tap(name string, nr int, b *row.Batch) {
	output := in.outputs[name]
	if output == nil {
		return
	}
	select {
	case in.sends <- func() error { return output(b) }:
		in.outer.nudge()
	case <-in.byNode[in.meta.Node(name)][nr].ctx.Ctx.Done():
	}
}

// nudge makes a copy that waits for input look after its inner transformation.
func (c *stepCopy) nudge() {
	c.t.mu.Lock()
	defer c.t.mu.Unlock()
	c.nudged = true
	c.wake()
}

// idle is what a copy does before it waits for input.
func (c *stepCopy) idle() error {
	if in := c.inner; in != nil {
		in.sendReady()
		select {
		case <-in.done:
			return step.ErrStopped // nobody wants the rows any more
		default:
		}
	}
	return c.ctx.Idle()
}

func (in *inner) sendReady() {
	for len(in.sends) > 0 {
		in.send(<-in.sends)
	}
}

func (in *inner) send(do func() error) {
	if in.failure != nil {
		return
	}
	if in.failure = step.Guard(do); in.failure != nil {
		in.follow()
	}
}

func (in *inner) Run() (result.Result, error) {
	in.launched, in.outer.inner = true, in
	defer func() { in.outer.inner = nil }()
	in.launch()
	go func() {
		<-in.done
		in.outer.nudge()
	}()
	for {
		select {
		case read := <-in.reads:
			read()
		case do := <-in.sends:
			in.send(do)
		case <-in.done:
			in.sendReady()
			if in.outer.ctx.Ctx.Err() != nil || in.outcome.Stopped && in.outcome.Errors == 0 {
				in.failure = cmp.Or(in.failure, step.ErrStopped)
			}
			return in.outcome, in.failure
		}
	}
}

func (in *inner) Close() error {
	if in.Stop(); !in.launched {
		in.launched = true
		in.launch()
	}
	in.Wait()
	return nil
}

func (in *inner) StoppedSafely() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.ContainsFunc(in.copies, func(c *stepCopy) bool { return c.stoppedSafely })
}

// fedHops is the hops of a step whose main input comes from the transformation around it.
type fedHops struct {
	step.Hops
	main step.Stream
}

func (h fedHops) Main() step.Stream { return h.main }
func (h fedHops) HasInput() bool    { return true }

// feed reads one of the outer copy's streams for an inner one.
type feed struct {
	in     *inner
	reader *stepCopy
	source step.Stream
}

func (f *feed) Step() string { return "" }

func (f *feed) Layout() (*row.Layout, error) { return ask(f, f.source.Layout) }

func (f *feed) Next() (*row.Batch, error) {
	if err := f.reader.ctx.Idle(); err != nil {
		return nil, err
	}
	b, err := ask(f, f.source.Next)
	if err == nil {
		f.reader.ctx.Counts.Read.Add(int64(b.Len))
	}
	return b, err
}

// ask calls read on the outer copy's goroutine.
func ask[T any](f *feed, read func() (T, error)) (none T, _ error) {
	var got T
	answered, stopped := make(chan error, 1), f.reader.ctx.Ctx.Done()
	select {
	case <-stopped:
		return none, step.ErrStopped
	case f.in.reads <- func() {
		answered <- step.Guard(func() (err error) {
			got, err = read()
			return err
		})
	}:
	}
	select {
	case <-stopped:
		return none, step.ErrStopped
	case err := <-answered:
		return got, err
	}
}
