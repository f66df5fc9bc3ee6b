package work

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"spoon/engine/cluster"
	"spoon/engine/host"
	"spoon/engine/job"
	"spoon/engine/logtable"
	"spoon/graph"
)

// Start names a run, and the schedule that it comes from, if any.
type Start struct{ Run, Schedule string }

// checkpoint is what a failed job leaves for its resumption.
type checkpoint struct {
	Walk      job.State
	Variables changes
	Inside    map[int]progress // by branch
}

// Begin unpacks a submission, and lays out its course.
func (w *Worker) Begin(ctx context.Context, start Start) (*Course, error) {
	run := w.Folder.Run(start.Run)
	r, err := w.unpack(start)
	if err != nil {
		return nil, err
	}
	c := &Course{Run: start.Run, Variables: Variables{}, Frames: map[int]Frame{}, Running: map[int]string{}}
	events := &reporter{to: run, task: "begin"}
	scope, err := r.enter(run, w.NewHost(nil), events.log)
	if err != nil {
		return nil, err
	}
	if r.Kind == graph.Job {
		if err := w.beginJob(ctx, c, r, scope); err != nil {
			scope.Log.Errorf("%v", err)
			c.Plan, c.Failure = nil, "The job could not start"
		}
	}
	r.Started, r.Batch = scope.Started, scope.Batch
	return c, cmp.Or(events.flush(), run.Put(requestFile, r))
}

func (w *Worker) unpack(start Start) (*request, error) {
	run := w.Folder.Run(start.Run)
	from := run
	if start.Schedule != "" {
		from = w.Folder.Schedule(start.Schedule)
	}
	var s cluster.Submission
	if found, err := from.Find(cluster.SubmissionFile, &s); !found {
		return nil, cmp.Or(err, fmt.Errorf("the worker %s finds nothing in %s: its %s must be the folder that the run was submitted to", w.Name, from, cluster.FolderVariable))
	}
	for name, data := range s.Documents {
		if _, err := run.Within(name); err != nil {
			return nil, err
		}
		if err := run.Sub(documentsFolder).Write(name, data); err != nil {
			return nil, err
		}
	}
	return &request{Request: s.Request}, nil
}

func (w *Worker) beginJob(ctx context.Context, c *Course, r *request, scope *host.Scope) (err error) {
	if c.Plan, err = job.NewPlan(scope.Doc, r.StartEntry); err != nil {
		return err
	}
	from := checkpoint{Walk: job.NewWalk(c.Plan, r.Previous.Result).State}
	if r.Resume {
		from = checkpoint{}
		if err := w.Folder.Checkpoints().Get(r.Key, &from); err != nil {
			return err
		}
	}
	if _, err := job.LoadWalk(c.Plan, from.Walk); err != nil {
		return err
	}
	if err := c.restore(w.Folder.Run(c.Run), from); err != nil {
		return err
	}
	record, err := logtable.Begin(ctx, scope)
	if err == nil {
		r.Dependency = record.Leave()
		scope.Log.Minimalf("Start of job execution")
	}
	return err
}

// restore stores a checkpoint's data as if tasks had left it, and has the course refer to those.
func (c *Course) restore(run cluster.Folder, from checkpoint) error {
	stored := 0
	store := func(file string, v any) (task string, err error) {
		stored++
		task = "begin" + strconv.Itoa(stored)
		return task, taskFolder(run, task).Put(file, v)
	}
	variables := &outcome{changes: from.Variables}
	task, err := store(outcomeFile, variables)
	if err != nil {
		return err
	}
	for _, name := range variables.report(task).Changed {
		c.Variables[name] = task
	}
	for branch, inside := range from.Inside {
		if task, err = store(progressFile, inside); err != nil {
			return err
		}
		c.Frames[branch] = Frame{From: task}
	}
	c.State = from.Walk
	return eachResult(&c.State, func(r job.Carried) (job.Carried, error) {
		if len(r.Rows)+len(r.Files)+len(r.LogText) == 0 {
			return r, nil
		}
		o := &outcome{Result: r}
		task, err := store(outcomeFile, o)
		return o.report(task).Result, err
	})
}
