package temporal

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"spoon/engine/cluster"
	"spoon/engine/cluster/work"
	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/vars"
)

// Work is the command `carte worker`. It takes tasks until it gets a signal, and then finishes those that it has.
func Work(args []string, newHost func(host.Divert) host.Host) error {
	flags := flag.NewFlagSet("carte worker", flag.ContinueOnError)
	address := flags.String("cluster", "", "the Temporal server, as `HOST:PORT`; "+cluster.AddressVariable+" if left out")
	slots := flags.Int("slots", max(runtime.GOMAXPROCS(0)/2, 2), "how many parts of transformations to run at once")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return nil
	} else if err != nil || flags.NArg() > 0 || *slots < 1 {
		return errors.New("usage: carte worker -cluster=HOST:PORT [-slots=N]")
	}
	space, err := vars.System()
	if err != nil {
		return err
	}
	settings, err := cluster.Configure(space, *address)
	if err != nil {
		return err
	}
	if err := settings.Folder.Prepare(); err != nil {
		return err
	}
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer release()
	c, err := connect(ctx, settings.Settings, slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if err != nil {
		return err
	}
	defer c.Close()
	machine, _ := os.Hostname()
	w := &work.Worker{Name: fmt.Sprintf("%d@%s", os.Getpid(), machine), Folder: settings.Folder, Patience: c.Patience, NewHost: newHost, Coordinator: c}
	return c.serve(ctx, release, w, *slots)
}

func (c connection) serve(ctx context.Context, release func(), w *work.Worker, slots int) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	options := worker.Options{
		Identity: w.Name, OnFatalError: fail, WorkerStopTimeout: 365 * 24 * time.Hour, MaxHeartbeatThrottleInterval: time.Second,
		DisableEagerActivities:   true, // they would all stay on the worker that has the workflow
		DeadlockDetectionTimeout: 10 * time.Second,
	}
	tasks := worker.New(c.Client, c.Queue, options)
	tasks.RegisterWorkflowWithOptions(run, workflow.RegisterOptions{Name: runWorkflow})
	tasks.RegisterWorkflowWithOptions(spread, workflow.RegisterOptions{Name: spreadWorkflow})
	register(tasks, beginActivity, func(call work.Call, s work.Start) (*work.Course, error) { return w.Begin(call.Ctx, s) })
	register(tasks, entryActivity, w.Entry)
	register(tasks, rowActivity, w.Row)
	register(tasks, transformationActivity, func(call work.Call, run string) (struct{}, error) { return struct{}{}, w.Transformation(call, run) })
	register(tasks, endActivity, func(call work.Call, course *work.Course) (bool, error) { return w.End(call.Ctx, course) })
	options.MaxConcurrentActivityExecutionSize, options.DisableWorkflowWorker = slots, true
	parts := worker.New(c.Client, partsQueue(c.Queue), options)
	register(parts, partActivity, w.Part)

	// Parts are served until the last task that may wait for them has ended.
	for _, queue := range []worker.Worker{parts, tasks} {
		if err := queue.Start(); err != nil {
			return fmt.Errorf("cannot work in the namespace %s: %w", c.Namespace, err)
		}
		defer queue.Stop()
	}
	log := logs.New("Worker", logs.Basic, logs.To(os.Stdout))
	log.Minimalf("%s takes tasks from the queue %s at %s, and shares %s", w.Name, c.Queue, c.Address, w.Folder)
	<-ctx.Done()
	release()
	log.Minimalf("Finishing the tasks under way. A second signal ends the program at once.")
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

// register makes a task an activity, which is heard of while it runs.
// The SDK also ends an activity's context when it cannot reach the server; only a cancellation stops the task.
func register[In, Out any](queue worker.Worker, name string, do func(work.Call, In) (Out, error)) {
	queue.RegisterActivityWithOptions(func(ctx context.Context, in In) (Out, error) {
		stopped, stop := context.WithCancel(context.Background())
		defer stop()
		done, abandoned := make(chan struct{}), make(chan struct{})
		defer close(done)
		go func() {
			for ending, ticks := ctx.Done(), time.Tick(time.Second/2); ; {
				select {
				case <-done:
					return
				case <-ticks:
					activity.RecordHeartbeat(ctx)
				case <-ending:
					if ending = nil; !sdk.IsCanceledError(context.Cause(ctx)) {
						close(abandoned)
						return
					}
					stop()
				}
			}
		}()
		return do(work.Call{Ctx: stopped, Abandoned: abandoned}, in)
	}, activity.RegisterOptions{Name: name})
}
