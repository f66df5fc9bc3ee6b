package trans

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/graph"
)

// stream reads one or more row sets, taking from each in turn.
type stream struct {
	c       *stepCopy
	name    string
	sets    []*rowSet
	turn    int
	union   union
	order   smallOrder
	omitter omitter
}

var errWouldWait = errors.New("no rows are ready")

func (c *stepCopy) sortInputs(info []string) {
	c.main, c.named = &stream{c: c}, map[string]*stream{}
	for _, set := range c.inputs {
		name := set.from.name
		if !analysis.Names(info, set.from.node) {
			c.main.sets = append(c.main.sets, set)
		}
		if c.named[name] == nil {
			c.named[name] = &stream{c: c, name: name}
		}
		c.named[name].sets = append(c.named[name].sets, set)
		c.singles = append(c.singles, &stream{c: c, name: name, sets: []*rowSet{set}})
	}
}

func (c *stepCopy) Main() step.Stream     { return c.main }
func (c *stepCopy) HasInput() bool        { return len(c.main.sets) > 0 }
func (c *stepCopy) Inputs() []step.Stream { return slices.Clone(c.singles) }

func (c *stepCopy) From(name string) (step.Stream, error) {
	if s := c.named[name]; s != nil {
		return s, nil
	}
	for _, set := range c.inputs {
		if strings.EqualFold(set.from.name, name) {
			return c.named[set.from.name], nil
		}
	}
	return nil, fmt.Errorf("no enabled hop comes from the step %q", name)
}

func (s *stream) Step() string { return s.name }

func (s *stream) Next() (*row.Batch, error) {
	c := s.c
	set, item, err := s.take(false)
	for errors.Is(err, errWouldWait) {
		if err := c.idle(); err != nil {
			return nil, err
		}
		set, item, err = s.take(true)
	}
	if err != nil {
		return nil, err
	}
	b, err := set.load(item)
	if err != nil {
		return nil, err
	}
	if tap := c.t.options.ReadTap; tap != nil {
		tap(c.name, c.ctx.Copy, b)
	}
	read := c.ctx.Counts.Read.Add(int64(b.Len))
	if c.errorHop != nil {
		if err := c.errorHop.checkAtMinimum(read - int64(b.Len)); err != nil {
			return nil, err
		}
	}
	if b, err = s.union.fit(c, set.from.name, b); err != nil {
		return nil, err
	}
	return s.omitFromInput(b, read), nil
}

func (s *stream) take(mayWait bool) (*rowSet, queued, error) {
	s.c.t.mu.Lock()
	defer s.c.t.mu.Unlock()
	for {
		if err := s.c.proceed(); err != nil {
			return nil, queued{}, err
		}
		due := s.order.next(s.sets)
		if set := s.ready(due); set != nil {
			return set, set.pop(), nil
		}
		senders, err := s.liveSenders()
		if err == nil && (!mayWait || s.c.nudged) {
			s.c.nudged, err = false, errWouldWait
		}
		if err == nil && due != nil && !s.order.deadline.IsZero() {
			s.order.await(s.c)
		} else if err == nil {
			err = s.c.wait(nil, senders...)
		}
		if err != nil {
			return nil, queued{}, err
		}
	}
}

// ready finds a row set with rows in it: the one that is due or, when none is, the next in turn.
func (s *stream) ready(due *rowSet) *rowSet {
	for range s.sets {
		set := s.sets[s.turn]
		if s.turn = (s.turn + 1) % len(s.sets); len(set.queue) > 0 && (due == nil || set == due) {
			return set
		}
	}
	return nil
}

// liveSenders lists those that may still send, or says how the stream has ended.
func (s *stream) liveSenders() ([]*stepCopy, error) {
	var senders []*stepCopy
	for _, set := range s.sets {
		if !set.closed {
			senders = append(senders, set.from)
		} else if !set.whole {
			return nil, step.ErrStopped
		}
	}
	if len(senders) == 0 {
		return nil, io.EOF
	}
	return senders, nil
}

func (s *stream) Layout() (*row.Layout, error) {
	switch {
	case s.union.layout != nil:
		return s.union.layout, nil
	case len(s.sets) == 0:
		return row.NewLayout(), nil
	}
	layouts := analysis.NewLayouts(s.c.ctx.Ctx, s.c.t.scope)
	layouts.Live, layouts.Known = true, s.c.t.layoutSeen
	return layouts.Between(s.sets[0].from.node, s.c.node)
}

func (t *Trans) layoutSeen(from, to *graph.Node) *row.Layout {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range t.byNode[to] {
		for _, set := range c.inputs {
			if set.from.node == from && set.layout != nil {
				return set.layout
			}
		}
	}
	return nil
}
