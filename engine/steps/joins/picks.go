package joins

import (
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
)

// picks is output that is not yet made: for each input, a batch and places in it. Values are copied a column at a time.
type picks struct {
	c       *step.Context
	sources []*row.Batch
	places  [][]int32
	count   int
	send    func() error
}

func newPicks(c *step.Context, inputs int, send func() error) *picks {
	p := &picks{c: c, sources: make([]*row.Batch, inputs), places: make([][]int32, inputs), send: send}
	c.BeforeWait(p.flush)
	return p
}

// use makes b the batch that an input's next places are in.
func (p *picks) use(input int, b *row.Batch) error {
	if p.sources[input] == b {
		return nil
	}
	err := p.flush()
	p.sources[input] = b
	return err
}

// added counts rows whose places were appended.
func (p *picks) added(rows int) error {
	if p.count += rows; p.count < p.c.BatchSize {
		return nil
	}
	return p.flush()
}

func (p *picks) flush() error {
	if p.count == 0 {
		return nil
	}
	err := p.send()
	for i := range p.places {
		p.places[i] = p.places[i][:0]
	}
	p.count = 0
	return err
}

// take gathers an input's picked rows, and copies nothing when they are neighbours.
func (p *picks) take(input int) *row.Batch {
	places := p.places[input]
	for i, place := range places {
		if place < 0 || place != places[0]+int32(i) {
			return p.sources[input].Take(places)
		}
	}
	if len(places) == 0 {
		return p.sources[input].Take(nil)
	}
	return p.sources[input].Slice(int(places[0]), int(places[0])+len(places))
}

// weaver makes one stream of rows that are picked in turn from inputs with the same types.
type weaver struct {
	*picks
	turns []int32
}

func (w *weaver) pick(input int, s *side) error {
	if err := w.use(input, s.rows); err != nil {
		return err
	}
	w.places[input], w.turns = append(w.places[input], int32(s.at)), append(w.turns, int32(input))
	return nil
}

// woven gives the columns of the picked rows.
func (w *weaver) woven(layout *row.Layout) []*value.Column {
	defer func() { w.turns = w.turns[:0] }()
	all, next := row.NewBuilder(layout), make([]int32, len(w.places))
	for input, places := range w.places {
		if next[input] = int32(all.Len()); len(places) == len(w.turns) {
			return w.take(input).Columns
		} else if len(places) > 0 {
			all.AddBatch(w.take(input))
		}
	}
	for i, input := range w.turns {
		w.turns[i] = next[input]
		next[input]++
	}
	return all.Batch().Take(w.turns).Columns
}
