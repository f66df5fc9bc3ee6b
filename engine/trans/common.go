package trans

import (
	"fmt"
	"slices"
	"sync"

	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/step"
)

// common is what the steps of a run collect and share.
type common struct {
	mu     sync.Mutex
	rows   []*row.Batch
	files  []result.File
	shared map[string]func() (any, error)
	enders []func(ok bool) error
}

func (m *common) locked(do func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
}

func (c *stepCopy) Previous() result.Result { return c.t.options.Previous }
func (c *stepCopy) Metrics() []step.Metrics { return c.t.Metrics() }
func (c *stepCopy) SafeStop()               { c.t.SafeStop() }

func (c *stepCopy) AddResultRows(b *row.Batch) {
	m, kept := &c.t.common, b.Detach()
	m.locked(func() { m.rows = append(m.rows, kept) })
}

func (c *stepCopy) AddResultFile(f result.File) {
	m := &c.t.common
	m.locked(func() { m.files = append(m.files, f) })
}

func (c *stepCopy) ResultFiles() (files []result.File) {
	m := &c.t.common
	m.locked(func() { files = result.Result{}.WithFiles(m.files...).Files })
	return files
}

func (c *stepCopy) OnEnd(do func(ok bool) error) {
	m := &c.t.common
	m.locked(func() { m.enders = append(m.enders, do) })
}

func (c *stepCopy) Share(key string, create func() (any, error)) (any, error) {
	m := &c.t.common
	var get func() (any, error)
	m.locked(func() {
		if m.shared == nil {
			m.shared = map[string]func() (any, error){}
		}
		if m.shared[key] == nil {
			m.shared[key] = sync.OnceValues(create)
		}
		get = m.shared[key]
	})
	return get()
}

func (c *stepCopy) Abort() {
	c.t.mu.Lock()
	defer c.t.mu.Unlock()
	c.t.aborted = true
	c.t.haltAll()
}

func (c *stepCopy) CountError(err error) {
	c.ctx.Counts.Errors.Add(1)
	c.ctx.Log.Errorf("%v", err)
}

func (c *stepCopy) WaitFor(name string, nr int) error {
	copies := c.t.byNode[c.t.meta.Node(name)]
	switch {
	case len(c.t.options.Preview) > 0 && copies == nil && c.t.meta.Node(name) != nil:
		return nil
	case nr < 0 || nr >= len(copies):
		return fmt.Errorf("there is no running step %q with a copy number %d", name, nr)
	}
	if err := c.ctx.Idle(); err != nil {
		return err
	}
	other := copies[nr]
	c.t.mu.Lock()
	defer c.t.mu.Unlock()
	if !slices.Contains(other.watchers, c) {
		other.watchers = append(other.watchers, c)
	}
	for {
		switch err := c.proceed(); {
		case err != nil || other.status == step.StatusFinished:
			return err
		case other.status.Ended():
			return step.ErrStopped
		}
		if err := c.wait(nil, other); err != nil {
			return err
		}
	}
}
