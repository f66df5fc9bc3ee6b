package work

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"spoon/engine/cluster"
	"spoon/engine/entry"
	"spoon/engine/host"
	"spoon/engine/job"
	"spoon/engine/result"
	"spoon/graph"
)

// progress is how far an entry that did not finish had come.
type progress struct {
	Inside job.Inside
	Done   []int `json:",omitempty"` // the rows that it had done beyond those, when they were spread
	changes
}

// readProgress gives that of the first of the tasks that has left any.
func readProgress(run cluster.Folder, tasks ...string) (p progress, err error) {
	for _, task := range tasks {
		if task == "" {
			continue
		}
		if found, err := taskFolder(run, task).Find(progressFile, &p); found || err != nil {
			return p, err
		}
	}
	return p, nil
}

// Entry runs a job's entry.
func (w *Worker) Entry(call Call, t EntryTask) (Report, error) {
	o, err := w.once(call, t.Run, t.Name, w.Folder.Run(t.Run), func(a *attempt) (*outcome, error) {
		e, err := a.prepareEntry(t)
		if err != nil {
			return nil, err
		}
		if e.Task.Previous, err = resolve(a.run, t.Task.Previous); err != nil {
			return nil, err
		}
		if e.from, err = readProgress(a.run, t.From); err != nil {
			return nil, err
		}
		if e.spreadsRows() {
			return e.runRows()
		}
		return e.runHere()
	})
	if err != nil {
		return Report{}, err
	}
	return o.report(t.Name), nil
}

// entryRun is an attempt at an entry, or at one of its rows.
type entryRun struct {
	*attempt
	EntryTask
	scope   *host.Scope
	node    *graph.Node
	job     *job.Job
	from    progress
	changed chan struct{} // holds a token when there is progress to record
}

func (a *attempt) prepareEntry(t EntryTask) (*entryRun, error) {
	r, err := readRequest(a.run)
	if err != nil {
		return nil, err
	}
	d := &diverter{attempt: a}
	e := &entryRun{attempt: a, EntryTask: t, changed: make(chan struct{}, 1)}
	if e.scope, err = r.enter(a.run, a.NewHost(d.divert), a.log); err != nil {
		return nil, err
	}
	variables, err := t.Variables.resolve(a.run)
	if err != nil {
		return nil, err
	}
	e.scope.Vars.SetAll(variables.Set)
	for _, name := range variables.Unset {
		e.scope.Vars.Unset(name)
	}
	if e.job, err = job.New(context.Background(), job.Options{Scope: e.scope, First: r.StartEntry, Changed: e.noteChange}); err != nil {
		return nil, err
	}
	e.node = cmp.Or(e.scope.Doc.NodeCopy(t.Task.Entry.Name, 0), e.scope.Doc.NodeCopy(t.Task.Entry.Name, t.Task.Entry.Nr))
	a.repeatable = cluster.Repeatable.On(e.node)
	if e.is("TRANS") {
		d.rejoinsAt = e.scope.Depth + 1
	}
	a.watchEntries(e.job.Tracker())
	return e, nil
}

func (e *entryRun) is(id string) bool {
	kind, _ := entry.Types.Lookup(e.node.Type()) // the plan has none of an unknown type
	return kind.ID == id
}

// hasEffects leaves a transformation to be judged by its steps.
func (e *entryRun) hasEffects() bool {
	kind, _ := entry.Types.Lookup(e.node.Type())
	return kind.SideEffects && !e.is("TRANS") || e.is("EVAL")
}

func (e *entryRun) stopped() *outcome {
	r := e.Task.Previous.Result
	r.OK, r.Stopped = false, true
	return ended(r)
}

// track shows a run of the entry that the job itself does not make.
func (e *entryRun) track() (end func(result.Result)) {
	_, end = e.job.Tracker().Start(job.EntryResult{Job: e.scope.Doc.Name(), Entry: e.Task.Entry, Reason: e.Task.Reason})
	return end
}

func (e *entryRun) failed(why string) *outcome {
	e.scope.Log.For(e.Task.Entry.Name).Errorf("%s", why)
	r := e.Task.Previous.Result
	r.OK, r.Errors, r.LogText = false, 1, why
	e.track()(r)
	return ended(r)
}

func (e *entryRun) runHere() (*outcome, error) {
	if e.lost != "" {
		o := e.failed(e.lost)
		left, err := readProgress(e.run, e.task)
		o.changes = left.changes
		return o, err
	}
	if !e.mayStart() {
		return e.stopped(), nil
	}
	if e.hasEffects() {
		if err := e.noteEffects(fmt.Sprintf("the entry [%s]", e.node.Name())); err != nil {
			return nil, err
		}
	}
	e.scope.Log.Detailedf("The entry [%s] runs on %s", e.node.Name(), e.Worker.Name)
	e.govern(e.job)
	stop := e.recordProgress()
	o := ended(e.job.RunTask(e.ctx, e.Task, e.from.Inside))
	stop()
	o.Result.Stopped = o.Result.Stopped || e.ctx.Err() != nil
	now := e.progress()
	if o.changes = now.changes; now.Inside.Rows == 0 && now.Inside.Job == nil {
		return o, nil
	}
	return o, e.folder.Put(progressFile, now)
}

func (e *entryRun) progress() progress {
	c := e.job.Checkpoint()
	return progress{Inside: c.Inside[e.Task.Branch], changes: changes{c.Variables, c.Unset}}
}

func (e *entryRun) noteChange() {
	select {
	case e.changed <- struct{}{}:
	default:
	}
}

// recordProgress writes it as it changes, in a tenth of the time at most, for the case that this worker is lost.
func (e *entryRun) recordProgress() (stop func()) {
	ending := make(chan struct{})
	var recording sync.WaitGroup
	recording.Go(func() {
		for changed, rested := e.changed, (<-chan time.Time)(nil); ; {
			select {
			case <-ending:
				return
			case <-rested:
				changed = e.changed
			case <-changed:
				began := time.Now()
				_ = e.folder.Put(progressFile, e.progress()) // the last write reports what is wrong
				changed, rested = nil, time.After(9*time.Since(began))
			}
		}
	})
	return func() { close(ending); recording.Wait() }
}
