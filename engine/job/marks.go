package job

import (
	"maps"
	"slices"
)

// marks holds, for each branch that has not ended well, how it stood at the last entry worth resuming at.
type marks map[int]*Branch

// worthResuming passes over the entries that only report a failure, so that a resumed job retries what failed.
func (w *Walk) worthResuming(id int, visit Visit) bool {
	e := w.plan.Entries[visit.Entry]
	return !e.doomed && (w.Marks[id] == nil || !e.NoOutcome && visit.Previous.Errors == 0)
}

func (m marks) set(id int, b *Branch) {
	m.dropBelow(id)
	m[id] = &Branch{Parent: b.Parent, Visits: slices.Clone(b.Visits), Result: b.Result}
}

// settle forgets a branch that ended well, and keeps its result for a resumed parent.
func (m marks) settle(id int, b *Branch) {
	m.dropBelow(id)
	delete(m, id)
	if parent := m[b.Parent]; parent != nil {
		parent.Result.Result = parent.Result.Plus(b.Result.Result)
	}
}

func (m marks) dropBelow(id int) {
	for above := []int{id}; len(above) > 0; above = above[1:] {
		for other, b := range m {
			if b.Parent == above[0] {
				delete(m, other)
				above = append(above, other)
			}
		}
	}
}

// Rewound is the state from which a walk that failed, was stopped or is still under way can be resumed.
// It shares nothing that the walk will change.
func (w *Walk) Rewound() State {
	state := State{First: w.First, Branches: map[int]*Branch{}, LastID: w.LastID}
	// A parent's id is below its children's.
	for _, id := range slices.Sorted(maps.Keys(w.Marks)) {
		b := *w.Marks[id]
		if parent := state.Branches[b.Parent]; parent != nil {
			parent.Waiting++
		} else if b.Parent != 0 {
			continue
		}
		b.Visits = slices.Clone(b.Visits)
		state.Branches[id] = &b
	}
	if len(state.Branches) == 0 {
		state.Branches[1] = &Branch{Visits: []Visit{w.First}}
	}
	return state
}
