package joins

import (
	"spoon/engine/row"
	"spoon/engine/spill"
	"spoon/engine/step"
)

// group is the rows that one input brings to a product: some earlier batches in a store, and then part of a batch.
// With no rows it stands for a row of nulls.
type group struct {
	store    *spill.Store
	earlier  []spill.Held
	rows     *row.Batch
	from, to int
}

// pile collects a group of any size in full batches.
type pile struct {
	c    *step.Context
	rows *row.Builder
	group
}

func (p *pile) add(b *row.Batch) error {
	if p.rows == nil {
		p.rows = row.NewBuilder(b.Layout)
	}
	if p.rows.Len() >= p.c.BatchSize {
		held, err := p.store.Keep(p.rows.Batch())
		if p.earlier = append(p.earlier, held); err != nil {
			return err
		}
	}
	p.rows.AddBatch(b)
	return nil
}

func (p *pile) finish() group {
	if p.rows != nil {
		p.group.rows = p.rows.Batch()
		p.to = p.group.rows.Len
	}
	return p.group
}

// product makes each combination of a row from every input's group, side by side.
type product struct {
	*picks
	out     *row.Layout
	groups  []group
	nesting []int // the inputs, from the one that changes slowest
	at      []int32
}

func newProduct(c *step.Context, inputs []*row.Layout, out *row.Layout) *product {
	p := &product{out: out, groups: make([]group, len(inputs)), at: make([]int32, len(inputs))}
	p.picks = newPicks(c, len(inputs), func() error { return c.Send(p.batch()) })
	for i, layout := range inputs {
		p.sources[i], p.nesting = row.Empty(layout), append(p.nesting, i)
	}
	return p
}

func (p *product) batch() *row.Batch {
	b := &row.Batch{Layout: p.out, Len: p.count}
	for input := range p.sources {
		b.Columns = append(b.Columns, p.take(input).Columns...)
	}
	return b
}

// cross combines the rows that the outer levels stand at with all rows of this level and those within.
func (p *product) cross(level int) error {
	g := &p.groups[p.nesting[level]]
	if g.rows == nil {
		return p.crossRows(level, p.sources[p.nesting[level]], -1, 0)
	}
	for _, held := range g.earlier {
		b, err := g.store.Load(held)
		if err == nil {
			err = p.crossRows(level, b, 0, b.Len)
		}
		if err != nil {
			return err
		}
	}
	return p.crossRows(level, g.rows, g.from, g.to)
}

func (p *product) crossRows(level int, b *row.Batch, from, to int) error {
	input := p.nesting[level]
	err := p.use(input, b)
	for i := from; i < to && err == nil; i++ {
		if p.at[input] = int32(i); level+1 < len(p.nesting) {
			err = p.cross(level + 1)
			continue
		}
		for each, place := range p.at {
			p.places[each] = append(p.places[each], place)
		}
		err = p.added(1)
	}
	return err
}

// sideBySide is the fields of several inputs, in turn.
func sideBySide(steps []string, from func(step string) (*row.Layout, error)) (each []*row.Layout, all *row.Layout, err error) {
	each, all = make([]*row.Layout, len(steps)), row.NewLayout()
	for i, name := range steps {
		if each[i], err = from(name); err != nil {
			return nil, nil, err
		}
		all = all.Add(each[i].Fields...)
	}
	return each, all, nil
}
