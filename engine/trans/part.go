package trans

import (
	"slices"
	"strconv"

	"spoon/engine/row"
	"spoon/engine/step"
)

// Link names the row set from one step copy to another.
type Link struct {
	From     string
	FromCopy int
	To       string
	ToCopy   int
}

// Part is some of a run's step copies. The others run elsewhere, and the part carries the rows to and from them.
type Part interface {
	Runs(step string, copyNr int) bool
	// Share is the part's place among those that each run the step's one copy on some of its rows.
	Share(step string) (nr, of int)
	// Import hands send the rows of a link that enters the part.
	Import(link Link, send func(*row.Batch) error) error
	// Export takes the rows of a link that leaves it. When there are none, an empty batch may tell their layout.
	Export(link Link, each func(take func(*row.Batch) error) error) error
}

// cut drops the copies that run elsewhere, and puts a bridge at the far end of each row set that leads to one.
func (t *Trans) cut(part Part) {
	away := func(c *stepCopy) bool { return !part.Runs(c.name, c.ctx.Copy) }
	t.copies = slices.DeleteFunc(t.copies, away)
	for node, copies := range t.byNode {
		t.byNode[node] = slices.DeleteFunc(copies, away)
	}
	var bridges []*stepCopy
	for _, c := range t.copies {
		for _, set := range c.inputs {
			if away(set.from) {
				bridges = append(bridges, set.importing(part))
			}
		}
		for set := range c.outputs() {
			if away(set.to) {
				bridges = append(bridges, set.exporting(part))
			}
		}
	}
	for _, c := range t.copies {
		if nr, of := part.Share(c.name); of > 1 {
			c.ctx.Copy, c.ctx.Copies, c.ctx.Log = nr, of, c.ctx.Log.For(c.name+"."+strconv.Itoa(nr))
			c.ctx.Vars.SetAll(map[string]string{"Internal.Step.Unique.Number": strconv.Itoa(nr), "Internal.Step.Unique.Count": strconv.Itoa(of)})
		}
	}
	t.copies = append(t.copies, bridges...)
}

func (s *rowSet) link() Link { return Link{s.from.name, s.from.ctx.Copy, s.to.name, s.to.ctx.Copy} }

func (c *stepCopy) standIn() *stepCopy {
	bridge := newCopy(c.t, c.plannedStep, c.ctx.Copy, c.ctx.Copies)
	bridge.bridge = true
	return bridge
}

func (s *rowSet) importing(part Part) *stepCopy {
	link, bridge := s.link(), s.from.standIn()
	s.from, bridge.routes = bridge, []*route{{target: s.to.node, name: s.to.name, sets: []*rowSet{s}}}
	bridge.work = func() error { return part.Import(link, s.put) }
	return bridge
}

func (s *rowSet) exporting(part Part) *stepCopy {
	link, bridge := s.link(), s.to.standIn()
	s.to, bridge.inputs = bridge, []*rowSet{s}
	bridge.sortInputs(nil)
	each := func(take func(*row.Batch) error) error {
		// The sender has ended once its rows have, so the row set may be read without the lock.
		if err := step.Each(bridge.main, take); err != nil || s.sent > 0 || s.layout == nil {
			return err
		}
		return take(row.Empty(s.layout))
	}
	bridge.work = func() error { return part.Export(link, each) }
	return bridge
}

// Copies is how many copies of a step the run has.
func (t *Trans) Copies(step string) int { return len(t.byNode[t.meta.Node(step)]) }
