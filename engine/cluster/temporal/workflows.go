// Package temporal coordinates a cluster's workers with Temporal. Only carte links it.
package temporal

import (
	"cmp"
	"errors"
	"time"

	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"spoon/engine/cluster/work"
)

// The names that Temporal knows workflows and activities by.
const (
	runWorkflow    = "Run"
	spreadWorkflow = "Spread"

	beginActivity          = "Begin"
	entryActivity          = "Entry"
	transformationActivity = "Transformation"
	rowActivity            = "Row"
	partActivity           = "Part"
	endActivity            = "End"
)

// mostActivities is how many a workflow runs before it continues as new, which keeps its history quick to replay.
const mostActivities = 100

// partsQueue keeps parts from waiting behind the tasks that wait for them.
func partsQueue(queue string) string { return queue + "-parts" }

// withPatience lets an activity take any time while it is heard of.
// Asking again is safe, since a task itself knows whether it may be done again.
func withPatience(ctx workflow.Context, patience time.Duration) workflow.Context {
	const forever = 10 * 365 * 24 * time.Hour
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: forever, HeartbeatTimeout: patience, WaitForCancellation: true,
		RetryPolicy: &sdk.RetryPolicy{MaximumAttempts: 8, InitialInterval: time.Second / 4, MaximumInterval: patience},
	})
}

type runInput struct {
	Schedule string `json:",omitempty"`
	Patience time.Duration
	Course   *work.Course `json:",omitempty"` // when it continues
}

func run(ctx workflow.Context, in runInput) error {
	ctx = withPatience(ctx, in.Patience)
	steady, _ := workflow.NewDisconnectedContext(ctx)
	if in.Course == nil {
		start := work.Start{Run: workflow.GetInfo(ctx).WorkflowExecution.ID, Schedule: in.Schedule}
		if err := workflow.ExecuteActivity(steady, beginActivity, start).Get(steady, &in.Course); err != nil {
			return err
		}
	}
	c := in.Course
	switch {
	case c.Plan != nil:
		if more, err := walk(ctx, c); err != nil {
			return err
		} else if more {
			c.Saved()
			return workflow.NewContinueAsNewError(ctx, runWorkflow, in)
		}
	case c.Failure == "":
		c.Failure = trouble(workflow.ExecuteActivity(ctx, transformationActivity, c.Run).Get(steady, nil))
	}
	var ok bool
	if err := workflow.ExecuteActivity(steady, endActivity, c.Saved()).Get(steady, &ok); err != nil || ok {
		return err
	}
	return cmp.Or(ctx.Err(), errors.New("the run did not end well; its log is in the shared folder"))
}

// trouble describes an activity that Temporal has given up on.
func trouble(err error) string {
	if err == nil || sdk.IsCanceledError(err) {
		return ""
	}
	return "The cluster gave up on a task: " + innermost(err).Error()
}

func innermost(err error) error {
	if cause, ok := errors.AsType[*sdk.ApplicationError](err); ok {
		return errors.New(cause.Message())
	}
	return err
}

// walk drives the job's walk, and reports whether there is more to do than one history should hold.
// The tasks under way then go on, and the next workflow asks for them again.
func walk(ctx workflow.Context, c *work.Course) (more bool, err error) {
	tasks, err := c.Begin()
	if err != nil {
		return false, err
	}
	entries, abort := workflow.WithCancel(ctx)
	selector, w := workflow.NewSelector(ctx), c.Walk()
	finish := func(task work.EntryTask, answer workflow.Future) {
		var report work.Report
		if err := answer.Get(ctx, &report); err != nil {
			report.Result, c.Failure = task.Task.Previous, cmp.Or(c.Failure, trouble(err))
			report.Result.OK, report.Result.Stopped = false, true
		}
		if w.Aborted {
			report.Result.Stopped = false
		} else if ctx.Err() != nil {
			w.Stop()
		}
		if tasks = c.Finish(task, report); w.Aborted {
			abort()
		}
	}
	for count := 0; !w.Done(); count++ {
		if count >= max(mostActivities, 2*len(c.Running)) && !w.Halted() && ctx.Err() == nil {
			return true, nil
		}
		for _, due := range tasks {
			task := c.HandOut(due)
			selector.AddFuture(workflow.ExecuteActivity(entries, entryActivity, task), func(answer workflow.Future) { finish(task, answer) })
		}
		selector.Select(ctx)
	}
	return false, nil
}

type spreadInput struct {
	work.Spread
	Patience  time.Duration
	Stage, Nr int // the first piece that has not run
}

// spread starts no piece after one has failed. It stops the parts under way then, but lets rows finish.
func spread(ctx workflow.Context, in spreadInput) error {
	pieces, cancel := workflow.WithCancel(withPatience(ctx, in.Patience))
	name := rowActivity
	if !in.Rows {
		name, pieces = partActivity, workflow.WithTaskQueue(pieces, partsQueue(workflow.GetInfo(ctx).TaskQueueName))
	}
	var failure error
	selector, running, good := workflow.NewSelector(ctx), 0, true
	finish := func(answer workflow.Future) {
		var ok bool
		if err := answer.Get(ctx, &ok); !sdk.IsCanceledError(err) {
			failure = cmp.Or(failure, err)
		}
		if running, good = running-1, good && ok; !good && !in.Rows {
			cancel()
		}
	}
	await := func(left int) {
		for running > left {
			selector.Select(ctx)
		}
	}
	for count := 0; good && in.Stage < len(in.Stages); in.Stage, in.Nr = in.Stage+1, 0 {
		for ; good && in.Nr < in.Stages[in.Stage]; in.Nr, count = in.Nr+1, count+1 {
			if in.Rows && count >= max(mostActivities, 4*in.AtOnce) {
				if await(0); good && ctx.Err() == nil {
					return workflow.NewContinueAsNewError(ctx, spreadWorkflow, in)
				}
				return failure
			}
			selector.AddFuture(workflow.ExecuteActivity(pieces, name, work.Piece{Run: in.Run, Key: in.Key, Stage: in.Stage, Nr: in.Nr}), finish)
			if running++; in.AtOnce > 0 {
				await(in.AtOnce - 1)
			}
		}
		await(0)
	}
	return failure
}
