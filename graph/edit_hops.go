package graph

import (
	"errors"
	"slices"
	"strconv"

	"github.com/beevik/etree"
)

// The reasons to refuse a hop.
var (
	ErrLoop       = errors.New("This hop would make a loop, which a transformation cannot have.")
	ErrHopExists  = errors.New("There is a hop between these two already.")
	ErrHopToSelf  = errors.New("A hop needs two different ends.")
	ErrHopToStart = errors.New("No hop can lead to Start.")
)

func (d *Document) hopList() *etree.Element { return child(d.Root(), d.hopListTag()) }

// CheckHop says why there can be no new hop between two nodes.
func (d *Document) CheckHop(from, to *Node) error {
	switch {
	case from == to:
		return ErrHopToSelf
	case to.IsStart():
		return ErrHopToStart
	case d.Hop(from, to) != nil:
		return ErrHopExists
	case d.closesLoop(from, to):
		return ErrLoop
	}
	return nil
}

func (d *Document) closesLoop(from, to *Node) bool {
	return d.kind == Transformation && (from == to || slices.ContainsFunc(d.downstream(to, true), func(h *Hop) bool { return h.to == from }))
}

// HopsBelow are all the hops that can be reached from n, disabled ones too.
func (d *Document) HopsBelow(n *Node) []*Hop { return d.downstream(n, false) }

func (d *Document) downstream(n *Node, onlyEnabled bool) []*Hop {
	var hops []*Hop
	seen := map[*Node]bool{n: true}
	for queue := []*Node{n}; len(queue) > 0; queue = queue[1:] {
		for _, h := range d.HopsFrom(queue[0]) {
			if onlyEnabled && !h.Enabled() {
				continue
			}
			if hops = append(hops, h); !seen[h.to] {
				seen[h.to], queue = true, append(queue, h.to)
			}
		}
	}
	return hops
}

// HopsBetween are the hops with both ends among nodes.
func (d *Document) HopsBetween(nodes []*Node) []*Hop {
	return slices.DeleteFunc(slices.Clone(d.Hops()), func(h *Hop) bool {
		return !slices.Contains(nodes, h.from) || !slices.Contains(nodes, h.to)
	})
}

// AddHop joins two nodes. In a job the hop is followed always after Start and
// Dummy, else on success or, if the entry has only such a hop, on failure.
func (d *Document) AddHop(from, to *Node) (*Hop, error) {
	if err := d.CheckHop(from, to); err != nil {
		return nil, err
	}
	e := newElement("hop", "from", from.Name(), "to", to.Name(), "enabled", "Y")
	if d.kind == Job {
		siblings := d.HopsFrom(from)
		always := from.IsStart() || from.special("dummy")
		onFailure := len(siblings) == 1 && siblings[0].Condition() == OnSuccess && !from.Parallel()
		e = newElement("hop", "from", from.Name(), "to", to.Name(), "from_nr", strconv.Itoa(from.Nr()), "to_nr", strconv.Itoa(to.Nr()),
			"enabled", "Y", "evaluation", yesNo(!onFailure), "unconditional", yesNo(always))
	}
	d.edit("Add hop", func() { insert(ensure(d.Root(), d.hopListTag()), e) })
	return viewOf(&d.views.hops, e, Hop{doc: d, element: e, from: from, to: to}), nil
}

// spellings are a hop's elements: a transformation may list it more than once.
func (d *Document) spellings(hops ...*Hop) []*etree.Element {
	var elements []*etree.Element
	x := d.index()
	for e := range children(d.hopList(), "hop") {
		from, to := x.ends(e)
		if slices.ContainsFunc(hops, func(h *Hop) bool {
			return h.element == e || d.kind == Transformation && h.from == from && h.to == to
		}) {
			elements = append(elements, e)
		}
	}
	return elements
}

func (d *Document) removeHops(hops []*Hop) {
	for _, e := range d.spellings(hops...) {
		e.Remove()
	}
	for _, h := range hops {
		d.redirect(h, "")
	}
}

// redirect makes the two ends of a hop speak of another step instead of each other.
func (d *Document) redirect(h *Hop, name string) {
	if h.IsError() {
		e := d.index().onError[h.from]
		setText(e, "target_step", name)
		setFlag(e, "is_enabled", name != "")
	}
	d.retarget([]*Node{h.from}, h.to.Name(), name)
	d.retarget([]*Node{h.to}, h.from.Name(), name)
}

// EnableHops enables or disables hops. It changes none if that would make a loop.
func (d *Document) EnableHops(enabled bool, hops ...*Hop) error {
	return d.Edit("Enable or disable hop", func() error {
		changed := slices.DeleteFunc(slices.Clone(hops), func(h *Hop) bool { return h.Enabled() == enabled })
		for _, e := range d.spellings(changed...) {
			setFlag(e, "enabled", enabled)
		}
		if enabled && slices.ContainsFunc(changed, func(h *Hop) bool { return d.closesLoop(h.from, h.to) }) {
			return ErrLoop
		}
		return nil
	})
}

func setEnd(hop *etree.Element, end string, n *Node) {
	if setText(hop, end, n.Name()); n.doc.kind == Job {
		setNumber(hop, end+"_nr", n.Nr())
	}
}

// Flip turns a hop round.
func (h *Hop) Flip() error {
	d, from, to := h.doc, h.From(), h.To()
	return d.Edit("Flip hop", func() error {
		if d.Hop(to, from) != nil {
			return ErrHopExists
		}
		if from.IsStart() {
			return ErrHopToStart
		}
		d.redirect(h, "")
		for _, e := range d.spellings(h) {
			setEnd(e, "from", to)
			setEnd(e, "to", from)
		}
		d.current.Store(nil)
		if h.Enabled() && d.closesLoop(to, from) {
			return ErrLoop
		}
		return nil
	})
}

// SetCondition says when a job follows the hop.
func (h *Hop) SetCondition(condition HopCondition) {
	if h.doc.kind != Job || condition == h.Condition() {
		return
	}
	h.doc.edit("Hop condition", func() {
		if setFlag(h.element, "unconditional", condition == Always); condition != Always {
			setFlag(h.element, "evaluation", condition == OnSuccess)
		}
	})
}

// Split leads a hop through n. The first half keeps the hop's role and condition.
func (h *Hop) Split(n *Node) error {
	d, from, to := h.doc, h.From(), h.To()
	return d.Edit("Split hop", func() error {
		if err := d.CheckHop(from, n); err != nil {
			return err
		}
		d.redirect(h, n.Name())
		for _, e := range d.spellings(h) {
			setEnd(e, "to", n)
		}
		d.current.Store(nil)
		second, err := d.AddHop(n, to)
		if err != nil {
			return err
		}
		return d.EnableHops(h.Enabled(), second)
	})
}

// Detach takes a node out of its hops. If it had one in and one out, its neighbours are joined.
func (d *Document) Detach(n *Node) {
	d.edit("Detach", func() {
		in, out := d.HopsTo(n), d.HopsFrom(n)
		if len(in) != 1 || len(out) != 1 || d.CheckHop(in[0].from, out[0].to) != nil {
			d.removeHops(slices.Concat(in, out))
			return
		}
		from, to := in[0].from, out[0].to
		d.retarget([]*Node{to}, n.Name(), from.Name())
		d.retarget([]*Node{n}, from.Name(), "")
		d.redirect(in[0], to.Name())
		d.removeHops(out)
		for _, e := range d.spellings(in[0]) {
			setEnd(e, "to", to)
		}
	})
}
