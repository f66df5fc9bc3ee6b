package job

import (
	"maps"

	"spoon/engine/entry"
)

// Checkpoint is what a job needs to go on from the entries that did not finish. It can be saved as JSON.
type Checkpoint struct {
	Walk      State
	Variables map[string]string // those that the run has set
	Unset     []string          `json:",omitempty"`
	Inside    map[int]Inside    `json:",omitempty"` // by branch
}

// Inside is how far an entry that did not finish had come.
type Inside struct {
	Rows   int // those that it had done
	Result Carried
	Job    *Checkpoint `json:",omitempty"`
}

// Checkpoint is where the job would resume if it ended now.
func (j *Job) Checkpoint() *Checkpoint {
	j.mu.Lock()
	defer j.mu.Unlock()
	c := &Checkpoint{Walk: j.walk.Rewound(), Variables: j.scope.Vars.All(), Inside: map[int]Inside{}}
	for name, before := range j.initial {
		if now, set := c.Variables[name]; !set {
			c.Unset = append(c.Unset, name)
		} else if now == before {
			delete(c.Variables, name)
		}
	}
	for branch, f := range j.frames {
		inside := Inside{Job: f.resume}
		if f.progress != nil {
			inside.Rows, inside.Result = f.progress.Rows, Carried{f.progress.Result}
		}
		if f.inner != nil {
			inside.Job = f.inner.Checkpoint()
		}
		if inside.Rows > 0 || inside.Job != nil {
			c.Inside[branch] = inside
		}
	}
	return c
}

func (j *Job) restore(c *Checkpoint) (err error) {
	if j.walk, err = LoadWalk(j.plan, c.Walk); err != nil {
		return err
	}
	j.scope.Vars.SetAll(c.Variables)
	for _, name := range c.Unset {
		j.scope.Vars.Unset(name)
	}
	for branch, inside := range c.Inside {
		j.frames[branch] = j.restoredFrame(inside)
	}
	return nil
}

func (j *Job) restoredFrame(inside Inside) *frame {
	f := &frame{job: j, resume: inside.Job}
	if inside.Rows > 0 {
		f.progress = &entry.Progress{Rows: inside.Rows, Result: inside.Result.Result}
	}
	return f
}

// frameFor keeps the frame of the entry that a branch's mark stands at. A restored one is there already.
func (j *Job) frameFor(task Task) *frame {
	j.mu.Lock()
	defer j.mu.Unlock()
	kept := j.frames[task.Branch]
	if kept != nil && kept.runID == 0 {
		return kept
	}
	f := &frame{job: j}
	if kept == nil {
		j.frames[task.Branch] = f
	}
	return f
}

// finish hands a result to the walk, and drops the frames of the marks that have moved on.
func (j *Job) finish(done finished) []Task {
	before := maps.Clone(j.walk.Marks)
	tasks := j.walk.Finish(done.branch, done.result)
	maps.DeleteFunc(j.frames, func(branch int, _ *frame) bool {
		return j.walk.Marks[branch] == nil || j.walk.Marks[branch] != before[branch]
	})
	return tasks
}
