package job

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"spoon/engine/entry"
	"spoon/engine/host"
	"spoon/engine/result"
)

// Options says what to run, and how.
type Options struct {
	Scope    *host.Scope // entered for the job, which must not be edited during the run
	Previous result.Result
	First    Ref         // blank for the Start entry
	Resume   *Checkpoint // to go on from, in place of the first entry
	Changed  func()      // called whenever Checkpoint may have changed; it must not wait
	// Ended is told of each run of one of the job's own entries.
	Ended func(name string, nr int, outcome result.Result)
	// Before is called before each of them, and may hold it up.
	Before func(Ref)
}

// Job is one run of a job on this machine.
type Job struct {
	scope   *host.Scope
	plan    *Plan
	tracker *Tracker
	caller  *frame // the entry that runs this job, or nil
	changed func()
	ended   func(name string, nr int, outcome result.Result)
	before  func(Ref)
	initial map[string]string // the variables before any entry ran

	mu     sync.Mutex
	walk   *Walk
	frames map[int]*frame // by branch, for the entries that its mark stands at
	paused chan struct{}  // closed to resume; nil while the job runs
}

// frame is one run of an entry. The context that the entry hands to the host carries it to the jobs inside.
type frame struct {
	job   *Job
	runID int64
	depth int

	// Guarded by job.mu.
	progress *entry.Progress
	inner    *Job
	resume   *Checkpoint // for the first job that it starts
}

type frameKey struct{}

// New lays out a run. It refuses a job that can reach an entry whose type is missing.
// When ctx is that of a running entry, the job shares its tracker and is part of its checkpoint.
func New(ctx context.Context, options Options) (*Job, error) {
	plan, err := NewPlan(options.Scope.Doc, options.First)
	if err != nil {
		return nil, err
	}
	j := &Job{
		scope: options.Scope, plan: plan, tracker: new(Tracker), changed: options.Changed, ended: options.Ended, before: options.Before,
		initial: options.Scope.Vars.All(), walk: NewWalk(plan, options.Previous), frames: map[int]*frame{},
	}
	if j.caller, _ = ctx.Value(frameKey{}).(*frame); j.caller != nil {
		j.tracker, j.changed = j.caller.job.tracker, j.caller.job.changed
		j.caller.job.locked(func() { options.Resume = cmp.Or(options.Resume, j.caller.resume) })
	}
	for f, name := j.caller, j.scope.Doc.Filename(); f != nil && name != ""; f = f.job.caller {
		if f.job.scope.Doc.Filename() == name {
			return nil, fmt.Errorf("the job %s runs itself", name)
		}
	}
	if options.Resume != nil {
		if err := j.restore(options.Resume); err != nil {
			return nil, err
		}
	}
	return j, nil
}

func (j *Job) locked(do func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	do()
}

// Tracker holds the runs of the job's entries.
func (j *Job) Tracker() *Tracker { return j.tracker }

type finished struct {
	branch int
	result result.Result
}

// Run runs the job to its end. Ending ctx stops it.
func (j *Job) Run(ctx context.Context) result.Result {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var tasks []Task
	j.locked(func() { tasks = j.walk.Begin() })
	if j.caller != nil {
		j.caller.job.locked(func() { j.caller.inner, j.caller.resume = j, nil })
	}
	results := make(chan finished)
	for running := len(tasks); running > 0; running += len(tasks) - 1 {
		for _, task := range tasks {
			f := j.frameFor(task)
			go func() { results <- finished{task.Branch, j.execute(ctx, task, f)} }()
		}
		j.notify()
		done := <-results
		j.locked(func() {
			if ctx.Err() != nil && !j.walk.Aborted {
				j.walk.Stop()
			}
			tasks = j.finish(done)
			if j.walk.Aborted {
				cancel()
			}
		})
	}
	return j.walk.Result.Result
}

func (j *Job) notify() {
	if j.changed != nil {
		j.changed()
	}
}

func (j *Job) execute(ctx context.Context, task Task, f *frame) result.Result {
	c := &entry.Context{Scope: j.scope.ForNode(task.Entry.Name), Name: task.Entry.Name, Result: task.Previous.Result}
	if j.before != nil {
		j.before(task.Entry)
	}
	if !j.waitOutPause(ctx) {
		c.Result.OK = false
		return c.Result
	}
	run := EntryResult{Job: j.scope.Doc.Name(), Entry: task.Entry, Reason: task.Reason}
	if j.caller != nil {
		run.Parent, run.Depth = j.caller.runID, j.caller.depth+1
	}
	id, end := j.tracker.Start(run)
	f.runID, f.depth = id, run.Depth
	c.Ctx, c.Resumed = context.WithValue(ctx, frameKey{}, f), f.progress
	c.Trail = j.tracker.trail
	c.Advanced = func(p entry.Progress) {
		j.locked(func() { f.progress, f.inner, f.resume = &p, nil, nil })
		j.notify()
	}
	j.scope.Log.Basicf("Starting entry [%s]", task.Entry.Name)
	entry.Execute(c, j.plan.Entries[task.Entry].Settings)
	j.scope.Log.Basicf("Finished job entry [%s] (result=[%t])", task.Entry.Name, c.Result.OK)
	if end(c.Result); j.ended != nil {
		j.ended(task.Entry.Name, task.Entry.Nr, c.Result)
	}
	return c.Result
}

// waitOutPause also waits for the jobs around this one. It reports whether the entry may start.
func (j *Job) waitOutPause(ctx context.Context) bool {
	var paused chan struct{}
	if j.locked(func() { paused = j.paused }); paused != nil {
		select {
		case <-paused:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil && (j.caller == nil || j.caller.job.waitOutPause(ctx))
}

// Pause lets the entries under way end, and holds the next ones.
func (j *Job) Pause() {
	j.locked(func() {
		if j.paused == nil {
			j.paused = make(chan struct{})
		}
	})
}

// Resume ends a pause.
func (j *Job) Resume() {
	j.locked(func() {
		if j.paused != nil {
			close(j.paused)
			j.paused = nil
		}
	})
}

// SafeStop lets the entries under way end, and starts no more.
func (j *Job) SafeStop() {
	j.locked(j.walk.Stop)
	j.Resume()
}
