package work

import (
	"slices"
	"sync"

	"spoon/engine/cluster"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/step"
)

// reporter collects what a task has to tell, until it is flushed.
type reporter struct {
	to   cluster.Folder
	task string

	mu    sync.Mutex
	lines []logs.Line

	flushing sync.Mutex
	metrics  func() []step.Metrics
	tracker  *job.Tracker
	told     map[int64]bool // the entry runs that have been reported, and whether as running
}

func (r *reporter) log(line logs.Line) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lines = append(r.lines, line)
}

func (r *reporter) watchSteps(metrics func() []step.Metrics) {
	r.flushing.Lock()
	defer r.flushing.Unlock()
	r.metrics = metrics
}

func (r *reporter) watchEntries(tracker *job.Tracker) {
	r.flushing.Lock()
	defer r.flushing.Unlock()
	r.tracker = tracker
}

// flush keeps what it could not write for the next time.
func (r *reporter) flush() error {
	r.flushing.Lock()
	defer r.flushing.Unlock()
	r.mu.Lock()
	event := cluster.Event{Task: r.task, Lines: slices.Clip(r.lines)}
	r.mu.Unlock()
	if r.metrics != nil {
		event.Metrics = r.metrics()
	}
	told := map[int64]bool{}
	if r.tracker != nil {
		for _, run := range r.tracker.Results() {
			if running, known := r.told[run.ID]; !known || running != run.Running() {
				event.Entries = append(event.Entries, run)
			}
			told[run.ID] = run.Running()
		}
	}
	if len(event.Lines)+len(event.Metrics)+len(event.Entries) == 0 {
		return nil
	}
	if err := r.to.Report(event); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.told, r.lines = told, r.lines[len(event.Lines):]
	return nil
}
