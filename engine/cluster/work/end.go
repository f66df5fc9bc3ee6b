package work

import (
	"cmp"
	"context"
	"slices"
	"time"

	"spoon/engine/cluster"
	"spoon/engine/host"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/logtable"
)

// keptFor is how long a run's log and result, and a checkpoint that nobody resumes, stay in the shared folder.
const keptFor = 30 * 24 * time.Hour

// End leaves a run's result and log in its folder, and removes the rest. It reports whether the run ended well.
func (w *Worker) End(ctx context.Context, c *Course) (bool, error) {
	run := w.Folder.Run(c.Run)
	var ending cluster.Ending
	found, err := run.Find(cluster.EndingFile, &ending)
	if !found && err == nil {
		if ending, err = w.conclude(ctx, c); err == nil {
			err = run.Put(cluster.EndingFile, ending)
		}
	}
	if err != nil {
		return false, err
	}
	// What cannot be removed now goes with the run's folder.
	for _, name := range []string{requestFile, cluster.SubmissionFile, documentsFolder, spreadsFolder, tasksFolder} {
		_ = run.Join(name).RemoveAll()
	}
	w.removeOld()
	return ending.Result.OK, nil
}

func (w *Worker) conclude(ctx context.Context, c *Course) (ending cluster.Ending, err error) {
	run := w.Folder.Run(c.Run)
	r, err := readRequest(run)
	if err != nil {
		return ending, err
	}
	events := &reporter{to: run, task: "end"}
	scope, err := r.enter(run, w.NewHost(nil), events.log)
	if err != nil {
		return ending, err
	}
	if c.Failure != "" {
		scope.Log.Errorf("%s", c.Failure)
	}
	if c.Plan != nil {
		ending.Result, err = w.concludeJob(ctx, c, r, scope)
		return ending, cmp.Or(err, events.flush())
	}
	o, err := findOutcome(run, wholeTask)
	switch {
	case o != nil:
		ending = cluster.Ending{Result: o.Result, Failure: o.Failure}
	case c.Failure != "":
		ending.Result.Errors, ending.Failure = 1, c.Failure
	default:
		ending.Result.Stopped = true
	}
	return ending, cmp.Or(err, events.flush())
}

func (w *Worker) concludeJob(ctx context.Context, c *Course, r *request, scope *host.Scope) (outcome job.Carried, err error) {
	run := w.Folder.Run(c.Run)
	if outcome, err = resolve(run, c.State.Result); err != nil {
		return outcome, err
	}
	if c.Failure != "" {
		outcome.Stopped, outcome.Errors = false, max(outcome.Errors, 1)
	}
	if outcome.OK {
		err = w.Folder.Checkpoints().Join(r.Key).RemoveAll()
	} else if err = c.leaveCheckpoint(w.Folder, r.Key); err == nil {
		scope.Log.Basicf("The job can be resumed on the cluster, from the entries that did not finish")
	}
	if err != nil {
		return outcome, err
	}
	record := logtable.Rejoin(ctx, scope, r.Dependency, func(sink logs.Sink) {
		err = (&cluster.Reader{Run: run}).Read(true, func(event cluster.Event) {
			for _, line := range event.Lines {
				sink(line)
			}
		})
	})
	for i := 0; record != nil && err == nil && i < len(c.Latest); i++ {
		visited := c.Latest[i]
		visited.Result, err = resolve(run, visited.Result)
		record.EntryEnded(visited.Entry.Name, visited.Entry.Nr, visited.Result.Result)
	}
	outcome.Result = record.End(outcome.Result)
	scope.Log.Minimalf("Job execution finished")
	return outcome, err
}

func (c *Course) leaveCheckpoint(shared cluster.Folder, key string) error {
	run := shared.Run(c.Run)
	walk, err := job.LoadWalk(c.Plan, c.State)
	if err != nil {
		return err
	}
	left := checkpoint{Walk: walk.Rewound(), Inside: map[int]progress{}}
	if left.Variables, err = c.Variables.resolve(run); err != nil {
		return err
	}
	for branch, frame := range c.Frames {
		if left.Inside[branch], err = readProgress(run, frame.Task, frame.From); err != nil {
			return err
		}
	}
	if err := eachResult(&left.Walk, func(r job.Carried) (job.Carried, error) { return resolve(run, r) }); err != nil {
		return err
	}
	return shared.Checkpoints().Put(key, left)
}

// removeOld does so once an hour at most. What it cannot remove is tried again then.
func (w *Worker) removeOld() {
	if now, last := time.Now().Unix(), w.swept.Load(); now-last < 3600 || !w.swept.CompareAndSwap(last, now) {
		return
	}
	runs, _ := w.Folder.Runs().List()
	checkpoints, _ := w.Folder.Checkpoints().List()
	for _, entry := range slices.Concat(runs, checkpoints) {
		info, err := entry.Info, error(nil)
		if info.IsDir() && time.Since(info.ModTime()) > keptFor {
			info, err = entry.Join(cluster.EndingFile).Stat()
		}
		if err == nil && time.Since(info.ModTime()) > keptFor {
			_ = entry.RemoveAll()
		}
	}
}
