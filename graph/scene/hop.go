package scene

import "spoon/graph"

// Hop is a drawn hop.
type Hop struct {
	Model    *graph.Hop
	From, To *Node
	Badges   []Badge
	// Caption is a line or two beside the hop, such as a row count and a rate.
	Caption               [2]string
	Selected, Highlighted bool

	enabled, twoWay bool
}

func badgesOf(doc *graph.Document, h *graph.Hop, look Look) []Badge {
	if doc.Kind() == graph.Job {
		badges := []Badge{[]Badge{graph.Always: BadgeAlways, graph.OnSuccess: BadgeTrue, graph.OnFailure: BadgeFalse}[h.Condition()]}
		if h.From().Parallel() {
			badges = append(badges, BadgeParallel)
		}
		return badges
	}
	if h.IsError() {
		return []Badge{BadgeError}
	}
	role := MainRows
	if look.Role != nil {
		role = look.Role(h)
	}
	var badges []Badge
	if role != MainRows {
		badges = []Badge{[]Badge{InfoRows: BadgeInfo, TrueRows: BadgeTrue, FalseRows: BadgeFalse, TargetRows: BadgeTarget}[role]}
	}
	if (role == MainRows || role == InfoRows) && !h.From().Distributes() && outputs(doc, h.From()) > 1 {
		badges = append(badges, BadgeCopy)
	}
	return badges
}

func outputs(doc *graph.Document, n *graph.Node) int {
	count := 0
	for _, h := range doc.HopsFrom(n) {
		if h.Enabled() && !h.IsError() {
			count++
		}
	}
	return count
}

// Ends are where the line starts and the arrow points, clear of both nodes.
func (h *Hop) Ends() (start, tip Vec) {
	a, b := h.From.Box().Center(), h.To.Box().Center()
	if h.twoWay {
		aside := b.Sub(a).unit().normal().Times(9)
		a, b = a.Add(aside), b.Add(aside)
	}
	from, to := h.From.exit(a, b, true), 1-h.To.exit(b, a, true)
	if (to-from)*b.Sub(a).Length() < 24 { // too near to spare the names
		from, to = h.From.exit(a, b, false), 1-h.To.exit(b, a, false)
	}
	return between(a, b, from), between(a, b, max(from, to))
}

// exit is how much of the way from a to b lies under the node.
func (n *Node) exit(a, b Vec, withLabel bool) float32 {
	_, leave, _ := n.Box().Grow(4).crossing(a, b)
	if _, past, crosses := n.labelBox().Grow(2).crossing(a, b); crosses && withLabel {
		return max(leave, past)
	}
	return leave
}

func (h *Hop) badgeBox(i int, start, tip Vec) Rect {
	along := (float32(i)-float32(len(h.Badges)-1)/2)*(badgeSize+2) - 3
	return Around(between(start, tip, 0.5).Add(tip.Sub(start).unit().Times(along)), badgeSize, badgeSize)
}
