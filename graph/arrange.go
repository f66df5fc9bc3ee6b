package graph

import (
	"cmp"
	"math"
	"slices"
)

// Grid is the spacing that Kettle snaps positions to.
const Grid = 16

// Snap is the nearest point of the grid.
func (p Point) Snap() Point {
	round := func(v int) int { return int(math.Round(float64(v)/Grid)) * Grid }
	return Point{round(p.X), round(p.Y)}
}

// Arrangement is a way to tidy some nodes.
type Arrangement int

const (
	AlignLeft Arrangement = iota
	AlignRight
	AlignTop
	AlignBottom
	DistributeHorizontally
	DistributeVertically
	SnapToGrid
)

// Arrange lines nodes up or spaces them evenly.
func (d *Document) Arrange(nodes []*Node, how Arrangement) {
	if len(nodes) == 0 {
		return
	}
	axis := func(p *Point) *int {
		if how == AlignTop || how == AlignBottom || how == DistributeVertically {
			return &p.Y
		}
		return &p.X
	}
	along := func(n *Node) int { at := n.Position(); return *axis(&at) }
	nodes = slices.SortedStableFunc(slices.Values(nodes), func(a, b *Node) int { return cmp.Compare(along(a), along(b)) })
	first, last := along(nodes[0]), along(nodes[len(nodes)-1])
	d.edit("Arrange", func() {
		for i, n := range nodes {
			at := n.Position()
			switch how {
			case AlignLeft, AlignTop:
				*axis(&at) = first
			case AlignRight, AlignBottom:
				*axis(&at) = last
			case DistributeHorizontally, DistributeVertically:
				*axis(&at) = first + i*(last-first)/max(1, len(nodes)-1)
			case SnapToGrid:
				at = at.Snap()
			}
			n.place(at)
		}
	})
}

// Corner is the top left corner of the nodes and notes.
func (s Selection) Corner() Point {
	if len(s.Nodes)+len(s.Notes) == 0 {
		return Point{}
	}
	corner := Point{math.MaxInt32, math.MaxInt32}
	include := func(p Point) { corner = Point{min(corner.X, p.X), min(corner.Y, p.Y)} }
	for _, n := range s.Nodes {
		include(n.Position())
	}
	for _, note := range s.Notes {
		include(note.Position())
	}
	return corner
}
