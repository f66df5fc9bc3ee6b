package job

import (
	"fmt"
	"maps"
	"slices"

	"spoon/engine/result"
	"spoon/graph"
)

// Reason says why an entry runs.
type Reason string

const (
	StartOfJob    Reason = "Start of job"
	Unconditional Reason = "Followed unconditional link"
	AfterSuccess  Reason = "Followed link after success"
	AfterFailure  Reason = "Followed link after failure"
)

var reasons = map[graph.HopCondition]Reason{graph.Always: Unconditional, graph.OnSuccess: AfterSuccess, graph.OnFailure: AfterFailure}

// Visit is an entry that is due to run, with the result that it is handed.
type Visit struct {
	Entry    Ref
	Reason   Reason
	Previous Carried
}

// Branch runs entries one after the other, depth first.
type Branch struct {
	Parent  int     // 0 for the job's own branch
	Visits  []Visit // a stack; the last is running, unless the branch is waiting
	Waiting int     // how many branches that it launched have not ended
	Result  Carried // of its last entry, plus those of the launched branches that ended
}

// State is all that a walk knows beside its plan. It can be saved as JSON.
type State struct {
	First    Visit
	Branches map[int]*Branch
	LastID   int
	Marks    marks `json:",omitempty"`
	Stopped  bool  // from outside
	Aborted  bool
	Result   Carried // once no branch is left
}

// Task is an entry that the driver must run, and then hand to Finish.
type Task struct {
	Branch int
	Visit
}

// Walk goes through a job as Kettle does, and gives the same tasks for the same results.
// It has no goroutine, clock, I/O or recursion, and a loop takes no more memory as it turns.
type Walk struct {
	State
	plan *Plan
}

// NewWalk makes a walk that stands before the plan's first entry.
func NewWalk(plan *Plan, previous result.Result) *Walk {
	first := Visit{plan.First, StartOfJob, Carried{previous}}
	return &Walk{State{First: first, Branches: map[int]*Branch{1: {Visits: []Visit{first}}}, LastID: 1, Marks: marks{}}, plan}
}

// LoadWalk takes up a saved walk. The job may have been edited since, as long as it has the entries that are due.
func LoadWalk(plan *Plan, state State) (*Walk, error) {
	state.First.Entry = plan.First
	for _, b := range state.Branches {
		for _, visit := range b.Visits {
			if plan.Entries[visit.Entry] == nil {
				return nil, fmt.Errorf("the job no longer leads to the entry %q, which was due to run", visit.Entry.Name)
			}
		}
	}
	if state.Marks == nil {
		state.Marks = marks{}
	}
	return &Walk{state, plan}, nil
}

// Begin gives the tasks of a new or loaded walk.
func (w *Walk) Begin() []Task {
	var ready []int
	for _, id := range slices.Sorted(maps.Keys(w.Branches)) {
		if w.Branches[id].Waiting == 0 {
			ready = append(ready, id)
		} else if w.Marks[id] == nil {
			w.Marks.set(id, w.Branches[id])
		}
	}
	return w.proceed(ready...)
}

// Done reports whether the walk has ended, with its Result.
func (w *Walk) Done() bool { return len(w.Branches) == 0 }

// Stop starts no more entries. The tasks under way must still be finished.
func (w *Walk) Stop() { w.Stopped = true }

// Halted reports whether the walk was stopped or aborted.
func (w *Walk) Halted() bool { return w.Stopped || w.Aborted }

// Finish takes the result of a branch's task, and gives the tasks that follow from it.
func (w *Walk) Finish(id int, r result.Result) []Task {
	b := w.Branches[id]
	last := len(b.Visits) - 1
	visit := b.Visits[last]
	b.Visits, b.Result = slices.Delete(b.Visits, last, last+1), Carried{r}
	e := w.plan.Entries[visit.Entry]
	w.Stopped, w.Aborted = w.Stopped || r.Stopped, w.Aborted || e.Aborts
	if w.Halted() && !r.OK {
		return w.proceed(w.end(id, false))
	}
	next := w.follow(e, &b.Result.Result, visit.Previous.EntryNr+1)
	if e.Parallel && len(next) > 0 {
		return w.proceed(w.launch(id, next)...)
	}
	slices.Reverse(next)
	b.Visits = append(b.Visits, next...)
	return w.proceed(id)
}

// follow lists where the hops lead. As in Kettle, errors that one hop clears stay cleared for the hops after it.
func (w *Walk) follow(e *Planned, r *result.Result, nr int64) (next []Visit) {
	for _, hop := range e.Hops {
		if !e.follows(hop, r.OK) {
			continue
		}
		if !w.plan.Entries[hop.To].KeepsErrors {
			r.Errors = 0
		}
		handed := *r
		handed.EntryNr = nr
		next = append(next, Visit{hop.To, reasons[hop.Condition], Carried{handed}})
	}
	return next
}

// launch gives each visit a branch. A launcher with nothing left to do hands them to its parent and ends.
func (w *Walk) launch(id int, visits []Visit) (launched []int) {
	b, parent := w.Branches[id], id
	if b.Parent != 0 && len(b.Visits) == 0 {
		parent = b.Parent
	}
	hopeful := slices.ContainsFunc(visits, func(v Visit) bool { return !w.plan.Entries[v.Entry].doomed })
	if hopeful {
		w.Marks.set(id, b)
	}
	for _, visit := range visits {
		w.LastID++
		w.Branches[w.LastID] = &Branch{Parent: parent, Visits: []Visit{visit}}
		w.Branches[parent].Waiting++
		launched = append(launched, w.LastID)
	}
	if parent != id {
		w.end(id, hopeful)
	}
	return launched
}

// proceed gives each branch's next task, or ends it and lets the branch that waited for it go on.
func (w *Walk) proceed(ids ...int) (tasks []Task) {
	for _, id := range ids {
		for id != 0 {
			b := w.Branches[id]
			if len(b.Visits) == 0 {
				id = w.end(id, true)
				continue
			}
			visit := b.Visits[len(b.Visits)-1]
			if w.worthResuming(id, visit) {
				w.Marks.set(id, b)
			}
			if w.Halted() {
				id = w.end(id, false)
				continue
			}
			tasks = append(tasks, Task{id, visit})
			break
		}
	}
	return tasks
}

// end removes a branch, and gives the branch that may now go on, or 0.
func (w *Walk) end(id int, whole bool) int {
	b := w.Branches[id]
	if b.Parent != 0 {
		delete(w.Branches, id)
		if whole && b.Result.Errors == 0 {
			w.Marks.settle(id, b)
		}
		parent := w.Branches[b.Parent]
		parent.Result.Result = parent.Result.Plus(b.Result.Result)
		if parent.Waiting--; parent.Waiting > 0 {
			return 0
		}
		return b.Parent
	}
	if w.plan.Repeat && !w.Halted() {
		*b = Branch{Visits: []Visit{w.First}}
		clear(w.Marks)
		return id
	}
	delete(w.Branches, id)
	w.Result = b.Result
	w.Result.OK, w.Result.Stopped = b.Result.OK && b.Result.Errors == 0 && !w.Halted(), w.Stopped
	return 0
}
