package grouping

import (
	"fmt"
	"slices"

	"spoon/engine/aggregate"
	"spoon/engine/host"
	"spoon/engine/keys"
	"spoon/engine/packed"
	"spoon/engine/row"
	"spoon/engine/sorter"
	"spoon/engine/spec"
	"spoon/engine/spill"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[MemoryGroupBy](spec.About{
		ID: "MemoryGroupBy", Name: "Memory group by", Category: "Statistics", Icon: "statistics/hash",
		Help: "Works out the aggregates of Group by for input in any order. Case matters in the group's fields.\n\n" +
			"Groups beyond the memory budget go through temporary files. " +
			"`" + sumsAreNumbers + "` makes all sums and averages Numbers.",
		Differences: []string{
			"Groups come in the order of their first rows; Kettle's come in the order of a hash table.",
			"The BigNumbers 1.0 and 1.00 are one group.",
			"Medians, percentiles and deviations skip nulls, and are null for a group of nulls; Kettle fails.",
			"Minimum and maximum are right after a descending sort; Kettle swaps them.",
			"The row for no input has the types that other rows would have.",
			"A sum of Integers that overflows is an error; Kettle wraps around.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

const sumsAreNumbers = "KETTLE_COMPATIBILITY_MEMORY_GROUP_BY_SUM_AVERAGE_RETURN_NUMBER_TYPE"

// MemoryGroupBy aggregates rows in any order.
type MemoryGroupBy struct{ Grouping }

func (s *MemoryGroupBy) Validate() error {
	for _, a := range s.Aggregates {
		if a.kind().IsCumulative() {
			return fmt.Errorf("%s is cumulative, which needs Group by with all rows included", a.Name)
		}
	}
	return nil
}

func describerFor(scope *host.Scope) describer {
	return func(name string, kind aggregate.Kind, subject value.Meta) value.Meta {
		switch subject = subject.Converted(); {
		case kind.Adds() && scope.Vars.IsOn(sumsAreNumbers):
			subject.Type = value.Number
		case kind.Adds() && subject.Type.IsNumeric():
			subject.Name = name
			return subject
		}
		return summaryField(name, kind, subject)
	}
}

func (s *MemoryGroupBy) Needs() step.Need { return step.NeedsNamed }

func (s *MemoryGroupBy) Layout(d *step.Design) (*row.Layout, error) {
	p, err := s.plan(d.In, describerFor(d.Scope))
	if err != nil {
		return nil, err
	}
	group := d.In.Select(p.keys)
	for i, field := range group.Fields {
		group.Fields[i] = field.Converted()
	}
	return p.layout(group), nil
}

func (s *MemoryGroupBy) Open(c *step.Context) (step.Work, error) {
	describe, rules := describerFor(c.Scope), aggregate.RulesOf(c, "")
	h := &hashedGroups{c: c, rules: rules, share: c.MemoryShare()}
	work := step.Gather(c, func(in, out *row.Layout) (_ step.Gatherer, err error) {
		if h.plan, err = s.plan(in, describe); err != nil {
			return nil, err
		}
		h.out, h.key = out, keys.NewEncoder(c.Values, keys.Exact(in), h.plan.keys)
		h.set, err = h.plan.set(c, rules, "", nil)
		return h, err
	})
	return func() error {
		if err := work(); err != nil {
			return err
		}
		return s.sendRowForNothing(c, describe, aggregate.Rules{Ctx: c.Ctx, Env: c.Values, Room: rules.Room})
	}, nil
}

// hashedGroups takes new groups into a hash table until the budget is spent. Rows of later groups overflow.
type hashedGroups struct {
	c     *step.Context
	rules aggregate.Rules
	plan  plan
	out   *row.Layout
	key   *keys.Encoder

	table     keys.Table
	keyValues packed.List // as each group's first row has them
	set       *aggregate.Set
	share     *spill.Share
	overflow  *overflow

	list    packed.List
	numbers []int32
}

func (h *hashedGroups) Add(b *row.Batch) error {
	h.key.Encode(&h.list, b)
	if h.overflow != nil {
		return h.addToFull(b)
	}
	h.numbers = h.table.Add(h.numbers, &h.list)
	keyColumns := b.Select(h.plan.keys)
	for i, number := range h.numbers {
		if int(number) == h.keyValues.Len() {
			h.keyValues.Data = packed.AppendRow(h.keyValues.Data, keyColumns, i)
			h.keyValues.End()
		}
	}
	err := h.set.Add(keys.Groups{Batch: b, Numbers: h.numbers, Count: h.table.Len()})
	if !h.share.Resize(h.table.Size() + h.keyValues.Size() + h.set.Size()) {
		h.overflow = newOverflow(h.c, h.plan)
	}
	return err
}

func (h *hashedGroups) addToFull(b *row.Batch) error {
	h.numbers = h.table.Find(h.numbers, &h.list)
	var known, unknown []int32
	for i, number := range h.numbers {
		if number == keys.Missing {
			unknown = append(unknown, int32(i))
		} else {
			h.numbers[len(known)], known = number, append(known, int32(i))
		}
	}
	if err := h.set.Add(keys.Groups{Batch: b.Keep(known), Numbers: h.numbers[:len(known)], Count: h.table.Len()}); err != nil {
		return err
	}
	return h.overflow.add(b.Keep(unknown))
}

func (h *hashedGroups) End() error {
	h.table = keys.Table{}
	keyFields := h.plan.in.Select(h.plan.keys)
	for from := 0; from < h.keyValues.Len(); from += h.c.BatchSize {
		results, failure := h.set.Take(from, min(from+h.c.BatchSize, h.keyValues.Len()))
		columns := h.keyValues.Rows(keyFields, from, from+results.Len).Plus(results.Columns...)
		if err := h.c.Send(&row.Batch{Layout: h.out, Columns: columns, Len: results.Len}); err != nil {
			return err
		}
		if failure != nil {
			return failure
		}
	}
	h.keyValues = packed.List{}
	h.share.Close()
	if err := h.set.Close(); err != nil || h.overflow == nil {
		return err
	}
	return h.overflow.send(h.rules, h.out)
}

// overflow sorts rows into groups, and then the groups into the order of their first rows, which is the hash table's.
type overflow struct {
	c       *step.Context
	needed  []int // the input's fields
	plan    plan  // for those, followed by the row's number
	key     *keys.Encoder
	rows    *sorter.Sorter
	counted int64
}

func newOverflow(c *step.Context, whole plan) *overflow {
	o := &overflow{c: c, plan: plan{specs: whole.specs}, rows: sorter.New(c.Ctx, c.Room(""))}
	c.Closing(o.rows)
	narrow := func(places []int) (moved []int) {
		for _, place := range places {
			if place >= 0 && !slices.Contains(o.needed, place) {
				o.needed = append(o.needed, place)
			}
			moved = append(moved, slices.Index(o.needed, place))
		}
		return moved
	}
	o.plan.keys, o.plan.subjects = narrow(whole.keys), narrow(whole.subjects)
	o.plan.in = whole.in.Select(o.needed).Add(step.Counter(""))
	o.key = keys.NewEncoder(c.Values, keys.Exact(o.plan.in), o.plan.keys)
	return o
}

func (o *overflow) add(b *row.Batch) error {
	numbers := value.NewColumn(value.Integer, b.Len)
	for i := range numbers.Ints {
		numbers.Ints[i] = o.counted
		o.counted++
	}
	return o.rows.AddRows(&row.Batch{Layout: o.plan.in, Columns: append(b.Select(o.needed), numbers), Len: b.Len}, o.key, nil)
}

func (o *overflow) send(rules aggregate.Rules, out *row.Layout) error {
	set, err := o.plan.set(o.c, rules, aggregate.FirstOrNull, append([]int{len(o.needed)}, o.plan.keys...))
	if err != nil {
		return err
	}
	results := sorter.New(o.c.Ctx, rules.Room)
	o.c.Closing(results)
	numbered := &row.Layout{Fields: append([]value.Meta{step.Counter("")}, out.Fields...)}
	byNumber := keys.NewEncoder(o.c.Values, numbered, []int{0})
	groups := keys.NewAdjacent(o.key, &summaries{Set: set, out: numbered, send: func(b *row.Batch) error {
		return results.AddRows(b, byNumber, nil)
	}})
	if err := o.rows.Drain(o.plan.in, o.c.BatchSize, groups.Add); err != nil {
		return err
	}
	if err := groups.End(); err != nil {
		return err
	}
	return results.Drain(numbered, o.c.BatchSize, func(b *row.Batch) error {
		return o.c.Send(&row.Batch{Layout: out, Columns: b.Columns[1:], Len: b.Len})
	})
}
