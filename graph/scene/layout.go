package scene

import (
	"cmp"
	"math"
	"slices"

	"spoon/graph"
)

const columnWidth, rowHeight = 10 * graph.Grid, 6 * graph.Grid

// Layout places nodes in columns so that hops run from left to right, for
// Document.Place. Unjoined groups stand below one another, in their present order.
func Layout(doc *graph.Document, nodes []*graph.Node) map[*graph.Node]graph.Point {
	nodes = slices.SortedStableFunc(slices.Values(nodes), func(a, b *graph.Node) int {
		return cmp.Or(cmp.Compare(a.Position().Y, b.Position().Y), cmp.Compare(a.Position().X, b.Position().X))
	})
	l := layering{next: map[*graph.Node][]*graph.Node{}, previous: map[*graph.Node][]*graph.Node{}, column: map[*graph.Node]int{}}
	l.assignColumns(doc, nodes)
	corner := graph.Selection{Nodes: nodes}.Corner().Snap()
	positions := make(map[*graph.Node]graph.Point, len(nodes))
	for _, n := range nodes {
		if _, placed := positions[n]; placed {
			continue
		}
		height := 0
		for member, row := range l.assignRows(l.group(n, nodes)) {
			positions[member] = corner.Add(graph.Point{X: l.column[member] * columnWidth, Y: row * rowHeight})
			height = max(height, row+1)
		}
		corner.Y += height * rowHeight
	}
	clearNotes(doc, positions)
	return positions
}

// clearNotes moves the whole layout down until it covers no note.
func clearNotes(doc *graph.Document, positions map[*graph.Node]graph.Point) {
	var notes []Rect
	for _, note := range doc.Notes() {
		notes = append(notes, newNote(note, func(text string, font Font) float32 { return float32(len(text)) * font.Size * 0.6 }).Bounds())
	}
	slices.SortFunc(notes, func(a, b Rect) int { return cmp.Compare(a.Min.Y, b.Min.Y) })
	var bounds Rect
	for _, at := range positions {
		bounds = bounds.Union(Around(VecOf(at).Add(Vec{IconSize / 2, rowHeight/2 - graph.Grid}), labelWidth, rowHeight))
	}
	var down float32
	for _, note := range notes {
		if note.Overlaps(Rect{bounds.Min.Add(Vec{Y: down}), bounds.Max.Add(Vec{Y: down})}) {
			down = note.Max.Y + graph.Grid - bounds.Min.Y
		}
	}
	for n, at := range positions {
		positions[n] = at.Add(Vec{Y: down}.Point().Snap())
	}
}

// layering is a graph without the hops that lead back.
type layering struct {
	next, previous map[*graph.Node][]*graph.Node
	column         map[*graph.Node]int
}

func (l *layering) assignColumns(doc *graph.Document, nodes []*graph.Node) {
	const waiting, open, closed = 1, 2, 3
	state := map[*graph.Node]int{}
	for _, n := range nodes {
		state[n] = waiting
	}
	var finished []*graph.Node
	var visit func(n *graph.Node)
	visit = func(n *graph.Node) {
		if state[n] != waiting {
			return
		}
		state[n] = open
		for _, h := range doc.HopsFrom(n) {
			if visit(h.To()); state[h.To()] == closed {
				l.next[n], l.previous[h.To()] = append(l.next[n], h.To()), append(l.previous[h.To()], n)
			}
		}
		state[n], finished = closed, append(finished, n)
	}
	sources := slices.DeleteFunc(slices.Clone(nodes), func(n *graph.Node) bool { return len(doc.HopsTo(n)) > 0 })
	for _, n := range append(sources, nodes...) {
		visit(n)
	}
	for _, n := range slices.Backward(finished) {
		for _, next := range l.next[n] {
			l.column[next] = max(l.column[next], l.column[n]+1)
		}
	}
	for _, n := range finished { // draw a side input next to its reader
		if len(l.next[n]) > 0 && len(l.previous[n]) < 2 {
			l.column[n] = l.column[slices.MinFunc(l.next[n], l.byColumn)] - 1
		}
	}
}

func (l *layering) byColumn(a, b *graph.Node) int { return cmp.Compare(l.column[a], l.column[b]) }

// group is the nodes joined to start, by column and then in the order of all.
func (l *layering) group(start *graph.Node, all []*graph.Node) []*graph.Node {
	member := map[*graph.Node]bool{start: true}
	for queue := []*graph.Node{start}; len(queue) > 0; queue = queue[1:] {
		for _, n := range slices.Concat(l.next[queue[0]], l.previous[queue[0]]) {
			if !member[n] {
				member[n], queue = true, append(queue, n)
			}
		}
	}
	group := slices.DeleteFunc(slices.Clone(all), func(n *graph.Node) bool { return !member[n] })
	slices.SortStableFunc(group, l.byColumn)
	return group
}

// assignRows puts each node level with its highest predecessor, or in the next
// free row. A hop that skips columns keeps its row free in them.
func (l *layering) assignRows(group []*graph.Node) map[*graph.Node]int {
	type cell struct{ column, row int }
	rows, taken := map[*graph.Node]int{}, map[cell]bool{}
	wanted := func(n *graph.Node) int {
		row := math.MaxInt
		for _, previous := range l.previous[n] {
			row = min(row, rows[previous])
		}
		return row
	}
	for len(group) > 0 {
		column, count := l.column[group[0]], 1
		for count < len(group) && l.column[group[count]] == column {
			count++
		}
		slices.SortStableFunc(group[:count], func(a, b *graph.Node) int { return cmp.Compare(wanted(a), wanted(b)) })
		for _, n := range group[:count] {
			row := wanted(n) % math.MaxInt
			for taken[cell{column, row}] {
				row++
			}
			rows[n], taken[cell{column, row}] = row, true
			for _, next := range l.next[n] {
				for skipped := column + 1; skipped < l.column[next]; skipped++ {
					taken[cell{skipped, row}] = true
				}
			}
		}
		group = group[count:]
	}
	return rows
}
