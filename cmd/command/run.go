package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"spoon/delegates"
	"spoon/engine/job"
	"spoon/engine/result"
	"spoon/engine/step"
	"spoon/graph"
)

func (c *command) run(doc *graph.Document, run func(context.Context, *graph.Document) int) int {
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer release()
	defer context.AfterFunc(ctx, func() {
		// A second signal ends the program at once, but not the echo from a sender that signals the process and then its group.
		time.AfterFunc(200*time.Millisecond, release)
		c.log.Minimalf("Stopping. Interrupt again to end at once.")
	})()
	began := time.Now()
	c.log.Minimalf("Start of run.")
	code := run(ctx, doc)
	c.log.Minimalf("Processing ended after %.3f seconds.", time.Since(began).Seconds())
	return code
}

func (c *command) runJob(ctx context.Context, doc *graph.Document) int {
	config := delegates.JobExecutionConfiguration{
		Configuration: c.config, StartEntry: job.Ref{Name: c.text("startentry")}, Resumable: true, Resume: c.on("resume"),
	}
	handle, err := delegates.ExecuteJob(ctx, doc, config)
	if err != nil {
		c.log.Errorf("%v", err)
		return exitNotLoaded
	}
	outcome, err := c.console.watch(handle)
	if err != nil {
		return exitUnexpected
	}
	code := c.conclude(outcome)
	if code != exitSuccess && config.Target == nil && delegates.CanResume(doc, config) {
		c.log.Basicf("To go on from the entry that did not finish, run the same command with -resume")
	}
	return code
}

func (c *command) runTransformation(ctx context.Context, doc *graph.Document) (code int) {
	config := delegates.TransExecutionConfiguration{Configuration: c.config, SafeMode: c.on("safemode")}
	if name := c.text("capture"); name != "" {
		rows, err := newCapture(name, doc)
		if err != nil {
			c.log.Errorf("cannot capture rows: %v", err)
			return exitUnexpected
		}
		config.Tap = rows.add
		defer func() {
			if err := rows.finish(); err != nil {
				c.log.Errorf("cannot capture rows: %v", err)
				code = exitUnexpected
			}
		}()
	}
	handle, err := delegates.ExecuteTransformation(ctx, doc, config)
	if err != nil {
		c.log.Errorf("%v", err)
		if _, unknown := errors.AsType[*step.UnknownTypeError](err); unknown {
			return exitNotLoaded
		}
		return exitNotStarted
	}
	outcome, err := c.console.watch(handle)
	if err != nil {
		c.log.Errorf("The transformation could not start")
		return exitNotStarted
	}
	if c.on("metrics") {
		c.printMetrics(handle.StepMetrics())
	}
	if code = c.conclude(outcome); outcome.Errors > 0 {
		return c.chosenExitCode(handle)
	}
	return code
}

func (c *command) conclude(outcome result.Result) int {
	switch {
	case outcome.Stopped:
		c.log.Errorf("Stopped before the end")
	case !outcome.OK || outcome.Errors > 0:
		c.log.Errorf("Finished with errors")
	case c.on("detach") || c.text("cron") != "":
		return exitSuccess
	default:
		c.log.Minimalf("Finished!")
		return exitSuccess
	}
	return exitErrors
}

// chosenExitCode lets a failed transformation choose its exit code, in a variable that its steps may have set.
func (c *command) chosenExitCode(handle delegates.Handle) int {
	const variable = "KETTLE_TRANS_PAN_JVM_EXIT_CODE"
	local, ok := handle.(interface{ Variable(name string) string })
	if !ok || local.Variable(variable) == "" {
		return exitErrors
	}
	code, err := strconv.Atoi(strings.TrimSpace(local.Variable(variable)))
	if err != nil {
		c.log.Errorf("%s is %q, which is not a whole number", variable, local.Variable(variable))
		return exitErrors
	}
	return code
}

func (c *command) printMetrics(metrics []step.Metrics) {
	table := tabwriter.NewWriter(c.console.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Step\tRead\tWritten\tInput\tOutput\tUpdated\tRejected\tErrors\tSeconds\tRows/s")
	for _, m := range metrics {
		l := m.Lines
		fmt.Fprintf(table, "%s.%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%.3f\t%.0f\n",
			m.Step, m.Copy, l.Read, l.Written, l.Input, l.Output, l.Updated, l.Rejected, m.Errors, m.Elapsed.Seconds(), m.Speed())
	}
	table.Flush()
}
