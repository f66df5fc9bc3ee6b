package job

import (
	"context"
	"encoding/json"

	"spoon/engine/result"
)

type savedPlan struct {
	First   Ref
	Repeat  bool
	Entries []savedEntry
}

type savedEntry struct {
	Ref     Ref
	Planned Planned
}

// MarshalJSON saves what a walk needs. It leaves out the entries' settings, which may hold secrets.
func (p *Plan) MarshalJSON() ([]byte, error) {
	saved := savedPlan{First: p.First, Repeat: p.Repeat}
	for ref, e := range p.Entries {
		saved.Entries = append(saved.Entries, savedEntry{ref, Planned{Traits: e.Traits, Parallel: e.Parallel, Hops: e.Hops}})
	}
	return json.Marshal(saved)
}

func (p *Plan) UnmarshalJSON(data []byte) error {
	var saved savedPlan
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	*p = Plan{First: saved.First, Repeat: saved.Repeat, Entries: map[Ref]*Planned{}}
	for _, e := range saved.Entries {
		p.Entries[e.Ref] = &e.Planned
	}
	p.findDoomed()
	return nil
}

// RunTask runs one task of a walk that is driven elsewhere, in place of Run.
// Checkpoint then tells which variables it has set, and how far it has come.
func (j *Job) RunTask(ctx context.Context, task Task, from Inside) result.Result {
	f := j.restoredFrame(from)
	j.locked(func() { j.frames[task.Branch] = f })
	return j.execute(ctx, task, f)
}
