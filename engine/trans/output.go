package trans

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/graph"
)

// route is a step copy's way to the copies of one later step.
type route struct {
	target       *graph.Node
	name         string
	sets         []*rowSet
	partitioning *graph.Partitioning // nil unless rows must find their partition
	turn         int
}

// dealer is how a step copy shares rows among its ordinary hops.
type dealer struct {
	copies bool // every row set gets every row
	sets   []*rowSet
	turn   int
}

func (c *stepCopy) addRoute(r *route, isError bool) {
	if isError {
		c.errorHop = &errorHop{c: c, route: r}
		return
	}
	c.routes = append(c.routes, r)
	c.dealer.copies, c.dealer.sets = !c.node.Distributes(), append(c.dealer.sets, r.sets...)
}

func (c *stepCopy) allRoutes() []*route {
	if c.errorHop == nil {
		return c.routes
	}
	return append(slices.Clip(c.routes), c.errorHop.route)
}

func (c *stepCopy) outputs() iter.Seq[*rowSet] {
	return func(yield func(*rowSet) bool) {
		for _, r := range c.allRoutes() {
			if slices.ContainsFunc(r.sets, func(set *rowSet) bool { return !yield(set) }) {
				return
			}
		}
	}
}

func (c *stepCopy) routeTo(target string) *route {
	var folded *route
	for _, r := range c.routes {
		if r.name == target {
			return r
		} else if strings.EqualFold(r.name, target) {
			folded = r
		}
	}
	return folded
}

func (c *stepCopy) HasTarget(target string) bool { return c.routeTo(target) != nil }

func (c *stepCopy) Send(b *row.Batch) error {
	partitioned := slices.ContainsFunc(c.routes, func(r *route) bool { return r.partitioning != nil })
	b = c.omitFromOutput(b)
	c.observe(b)
	return c.emit(b, func(b *row.Batch) (int, error) {
		if !partitioned && !c.dealer.copies {
			return b.Len, deal(b, c.dealer.sets, &c.dealer.turn)
		}
		for _, r := range c.routes {
			if err := r.send(b, c.dealer.copies); err != nil {
				return 0, err
			}
		}
		if partitioned {
			return b.Len * len(c.routes), nil
		}
		return b.Len * max(len(c.dealer.sets), 1), nil
	})
}

func (c *stepCopy) SendTo(target string, b *row.Batch) error {
	c.observe(b)
	return c.sendTo(target, b)
}

func (c *stepCopy) Route(b *row.Batch, shares []step.Share) error {
	if c.t.options.Tap != nil || c.ctx.Log.Enabled(logs.Rowlevel) {
		var sent []int32
		for _, share := range shares {
			sent = append(sent, share.Places...)
		}
		slices.Sort(sent)
		c.observe(b.Take(sent))
	}
	for _, share := range shares {
		if err := c.sendTo(share.Target, share.Rows); err != nil {
			return err
		}
	}
	return nil
}

func (c *stepCopy) sendTo(target string, b *row.Batch) error {
	r := c.routeTo(target)
	if r == nil {
		return fmt.Errorf("no enabled hop leads to the step %q", target)
	}
	return c.emit(b, func(b *row.Batch) (int, error) { return b.Len, r.send(b, false) })
}

// emit hands b to send in pieces of a sensible size. Send tells how many rows count as written.
func (c *stepCopy) emit(b *row.Batch, send func(*row.Batch) (int, error)) error {
	if err := checkBatch(b); err != nil {
		return err
	}
	size := cmp.Or(c.t.options.BatchSize, 4*row.BatchSize)
	for start := 0; start == 0 || start < b.Len; start += size {
		c.t.mu.Lock()
		err := c.proceed()
		c.t.mu.Unlock()
		if err != nil {
			return err
		}
		written, err := send(b.Slice(start, min(start+size, b.Len)))
		if err != nil {
			return err
		}
		c.feedback.report(c.ctx.Log, c.ctx.Counts.Written.Add(int64(written)))
	}
	return nil
}

func (c *stepCopy) observe(b *row.Batch) {
	if b.Len == 0 || checkBatch(b) != nil || c.ctx.Ctx.Err() != nil {
		return
	}
	if tap := c.t.options.Tap; tap != nil {
		tap(c.name, c.ctx.Copy, b)
	}
	if c.ctx.Log.Enabled(logs.Rowlevel) {
		for i := range b.Len {
			c.ctx.Log.Rowlevelf("Wrote row: %s", b.Describe(i))
		}
	}
}

// checkBatch stops a step's bug at that step, before a later one misreads its rows.
func checkBatch(b *row.Batch) error {
	if len(b.Columns) != b.Layout.Len() {
		return fmt.Errorf("internal error: %d columns were sent for the fields %s", len(b.Columns), b.Layout)
	}
	for i, column := range b.Columns {
		if field := &b.Layout.Fields[i]; column.Type != field.Type || column.Len() != b.Len {
			return fmt.Errorf("internal error: %d %s values were sent for %d rows of the %s field %q",
				column.Len(), column.Type, b.Len, field.Type, field.Name)
		}
	}
	return nil
}

func (r *route) send(b *row.Batch, copies bool) error {
	switch {
	case r.partitioning != nil && r.partitioning.Method == graph.PartitionRemainder && b.Len > 0:
		return r.sendByRemainder(b)
	case r.partitioning == nil && !copies:
		return deal(b, r.sets, &r.turn)
	}
	for _, set := range r.sets {
		if err := set.put(b); err != nil {
			return err
		}
	}
	return nil
}

// deal gives each row set a row in turn, going on from where the last batch left off.
func deal(b *row.Batch, sets []*rowSet, turn *int) error {
	switch len(sets) {
	case 0:
		return nil
	case 1:
		return sets[0].put(b)
	}
	places := make([]int32, 0, b.Len/len(sets)+1)
	for offset := range sets {
		places = places[:0]
		for i := offset; i < b.Len; i += len(sets) {
			places = append(places, int32(i))
		}
		if err := sets[(*turn+offset)%len(sets)].put(b.Keep(places)); err != nil {
			return err
		}
	}
	*turn = (*turn + b.Len) % len(sets)
	return nil
}

func (r *route) sendByRemainder(b *row.Batch) error {
	at, err := b.Layout.Find(r.partitioning.Field)
	if err != nil {
		return fmt.Errorf("cannot partition the rows for %q: %w", r.name, err)
	}
	places := make([][]int32, len(r.sets))
	for i := range b.Len {
		nr := PartitionOf(b.Columns[at], i, len(r.sets))
		places[nr] = append(places[nr], int32(i))
	}
	for nr, set := range r.sets {
		if err := set.put(b.Keep(places[nr])); err != nil {
			return err
		}
	}
	return nil
}
