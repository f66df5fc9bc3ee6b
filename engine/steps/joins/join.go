package joins

import (
	"slices"

	"spoon/engine/row"
	"spoon/engine/spill"
	"spoon/engine/step"
)

// join is a join of sorted inputs.
type join struct {
	inputs       []step.SortedInput
	required     sideSet // a key makes rows only when these inputs all have it
	enough       int     // how many inputs make a match
	firstFastest bool    // within a key, the first input's row changes fastest
}

func stepsOf(inputs []step.SortedInput) []string {
	return step.NamesOf(inputs, func(in step.SortedInput) string { return in.Step })
}

// newProduct gives nil when an input that is required has no rows, and then needs no layout.
func (j join) newProduct(c *step.Context, sides []*side) (*product, error) {
	for i, s := range sides {
		if s.empty && j.required.has(i) {
			return nil, nil
		}
	}
	if first, _ := least(sides); first == nil {
		return nil, nil
	}
	each, out, err := sideBySide(stepsOf(j.inputs), c.Design(nil).From)
	if err != nil {
		return nil, err
	}
	p := newProduct(c, each, out)
	if j.firstFastest {
		slices.Reverse(p.nesting)
	}
	return p, nil
}

func (j join) run(c *step.Context) error {
	sides, err := openSides(c, j.inputs)
	if err != nil {
		return err
	}
	p, err := j.newProduct(c, sides)
	if err != nil {
		return err
	}
	if p == nil {
		return drain(sides)
	}
	log, store := newKeyLog(c), spill.NewStore(c.Memory, "")
	c.Closing(store)
	for {
		first, present := least(sides)
		if first == nil {
			break
		}
		log.see(first)
		if err := log.pass(first, present); err != nil {
			return err
		}
		if err := j.joinKey(p, sides, present, log.previous, store); err != nil {
			return err
		}
	}
	if err := p.flush(); err != nil {
		return err
	}
	return log.check(j.enough)
}

func drain(sides []*side) error {
	for _, s := range sides {
		if err := step.Each(s.stream, func(*row.Batch) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

func (j join) joinKey(p *product, sides []*side, present sideSet, key []byte, store *spill.Store) (err error) {
	wanted, stored := present&j.required == j.required, false
	for i, s := range sides {
		if p.groups[i] = (group{}); !present.has(i) {
			continue
		}
		if p.groups[i], err = s.readGroup(p.c, key, store, wanted); err != nil {
			return err
		}
		stored = stored || len(p.groups[i].earlier) > 0
	}
	if wanted {
		err = p.cross(0)
	}
	if stored && err == nil {
		err = store.Close()
	}
	return err
}

// readGroup moves past the rows with the key. Unless they are wanted, it keeps none of them.
func (s *side) readGroup(c *step.Context, key []byte, store *spill.Store, wanted bool) (group, error) {
	g, err := s.readPart(key)
	if err != nil || s.at > 0 || !s.isAt(key) {
		return g, err
	}
	all := pile{c: c, group: group{store: store}}
	for err == nil {
		if wanted {
			err = all.add(g.rows.Slice(g.from, g.to))
		}
		if err != nil || !s.isAt(key) {
			break
		}
		g, err = s.readPart(key)
	}
	return all.finish(), err
}

// readPart moves past the rows with the key in this batch, of which there is at least one.
func (s *side) readPart(key []byte) (group, error) {
	g := group{rows: s.rows, from: s.at}
	for s.at++; s.at < s.rows.Len && s.isAt(key); {
		s.at++
	}
	if g.to = s.at; s.at < s.rows.Len {
		return g, nil
	}
	return g, s.load()
}
