// Package execution is what a run looks like from outside, wherever it takes place:
// the configuration that starts it, and the handle that watches and controls it.
package execution

import (
	"context"

	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/step"
)

// Handle is a job or transformation that has been started. It is safe for concurrent use.
// Only Sniff and Wait wait, so a window may call the rest.
type Handle interface {
	Status() Status
	// Log gives the lines that are still kept, from the one with that number, and the number of the next.
	Log(from int) (lines []logs.Line, next int)
	// StepMetrics is empty for a job.
	StepMetrics() []step.Metrics
	// EntryResults is empty for a transformation.
	EntryResults() []job.EntryResult
	// Rows is the first rows that a step sent, as many as the configuration keeps.
	Rows(step string) []*row.Batch
	// Sniff collects the next n rows that a step copy sends, or fewer when ctx or the run ends. Copy -1 means any.
	Sniff(ctx context.Context, step string, copyNr, n int) ([]*row.Batch, error)

	// Pause holds a transformation's steps, or a job's next entries.
	Pause()
	Resume()
	Stop()
	// SafeStop lets the rows, or the entries, that are under way finish.
	SafeStop()

	// Done is closed when the run has ended.
	Done() <-chan struct{}
	// Wait gives the result. An error, which has been logged, says that the run could not start or was lost.
	Wait() (result.Result, error)
}

// InputSniffer is the handle of a transformation that can also sniff the rows which a step copy reads.
type InputSniffer interface {
	SniffInput(ctx context.Context, step string, copyNr, n int) ([]*row.Batch, error)
}

// Status is a run's state, in Kettle's words.
type Status string

const (
	Waiting            Status = "Waiting"
	Initializing       Status = "Initializing"
	Running            Status = "Running"
	Paused             Status = "Paused"
	Halting            Status = "Halting"
	Finished           Status = "Finished"
	FinishedWithErrors Status = "Finished (with errors)"
	Stopped            Status = "Stopped"
	StoppedWithErrors  Status = "Stopped (with errors)"
)

// Ended reports whether the run is over.
func (s Status) Ended() bool {
	return s == Finished || s == FinishedWithErrors || s == Stopped || s == StoppedWithErrors
}

// StatusOf is the status of a run that ended with r.
func StatusOf(r result.Result) Status {
	switch {
	case r.Stopped && r.Errors > 0:
		return StoppedWithErrors
	case r.Stopped:
		return Stopped
	case r.Errors > 0 || !r.OK:
		return FinishedWithErrors
	}
	return Finished
}
