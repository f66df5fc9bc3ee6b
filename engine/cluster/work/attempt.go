package work

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"spoon/engine/cluster"
)

// tick is how often a running task reports, and looks for what the user asks of it.
const tick = 500 * time.Millisecond

var (
	errSuperseded = errors.New("another worker has taken the task over")
	errAbandoned  = errors.New("the task is still running on another worker")
)

// attempt is one worker's go at a task.
//
// Temporal asks for a task again whenever it has not heard of it, which is also so when only Temporal was away.
// So an attempt goes on without Temporal and renews a claim in the shared folder, and the next one waits while it does.
type attempt struct {
	*Worker
	*reporter
	runID  string
	run    cluster.Folder
	folder cluster.Folder
	name   string
	claims []string // those that it knows of, its own included

	ctx    context.Context
	cancel context.CancelCauseFunc

	// lost says what an earlier attempt had begun that must not be done twice. The task must then fail.
	lost       string
	repeatable bool // the user says that anything in it may be done twice
	noted      bool

	governing sync.Mutex
	control   cluster.Control
	governed  governed
}

// governed is a running job or transformation.
type governed interface {
	Pause()
	Resume()
	SafeStop()
}

// once gives a task's outcome, and calls do only when it has none and no other worker is at it. Events go to a folder.
func (w *Worker) once(call Call, runID, task string, events cluster.Folder, do func(*attempt) (*outcome, error)) (*outcome, error) {
	run := w.Folder.Run(runID)
	a := &attempt{Worker: w, reporter: &reporter{to: events, task: task}, runID: runID, run: run, folder: taskFolder(run, task), name: strings.ToLower(rand.Text()[:8])}
	if o, err := a.awaitOthers(call); o != nil || err != nil {
		return o, err
	}
	a.ctx, a.cancel = context.WithCancelCause(call.Ctx)
	defer a.cancel(nil)
	if o, err := a.claim(); o != nil || err != nil {
		return o, err
	}
	stop := every(tick, a.keepUp)
	o, err := do(a)
	stop()
	if err = cmp.Or(a.checkClaim(), err, a.flush()); err != nil {
		return nil, err
	}
	return o, a.folder.Put(outcomeFile, o)
}

// every calls do at an interval until the function that it gives is called, which waits for it.
func every(interval time.Duration, do func()) (stop func()) {
	ending := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-ending:
				return
			case <-ticks:
				do()
			}
		}
	})
	return func() { close(ending); running.Wait() }
}

// awaitOthers waits until the task has an outcome, or its claims have stood still for half the patience.
func (a *attempt) awaitOthers(call Call) (*outcome, error) {
	var last map[string]string
	var renewed time.Time
	for {
		names, err := a.folder.Names()
		if err != nil {
			return nil, err
		} else if slices.Contains(names, outcomeFile) {
			return readOutcome(a.run, a.task)
		}
		a.claims = withPrefix(names, claimPrefix)
		claims := map[string]string{}
		for _, name := range a.claims {
			data, _ := a.folder.Join(name).ReadAll() // one that cannot be read is as good as still
			claims[name] = string(data)
		}
		if !maps.Equal(claims, last) {
			last, renewed = claims, time.Now()
		}
		if len(claims) == 0 || time.Since(renewed) > a.Patience/2 {
			return nil, nil
		}
		if err := a.waitForOther(call); err != nil {
			return nil, err
		}
	}
}

func (a *attempt) waitForOther(call Call) error {
	select {
	case <-call.Abandoned:
		return errAbandoned
	case <-time.After(tick / 2):
	}
	if call.Ctx.Err() != nil {
		return a.folder.Write(stopFile, nil)
	}
	return nil
}

func withPrefix(names []string, prefix string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// claim writes first and looks second, as noteEffects does, so that of two attempts at least one sees the other.
func (a *attempt) claim() (*outcome, error) {
	if begun, err := a.run.Join(requestFile).Exists(); !begun {
		return nil, cmp.Or(err, fmt.Errorf("%s is not the folder of a run under way: do all workers share %s?", a.run, a.Folder))
	}
	first := len(a.claims) == 0
	a.claims = append(a.claims, claimPrefix+a.name)
	if err := cmp.Or(a.renew(), a.checkClaim()); err != nil {
		return nil, err
	}
	if a.obey(); first {
		return nil, nil
	}
	names, err := a.folder.Names()
	if err != nil {
		return nil, err
	}
	for _, name := range withPrefix(names, spreadPrefix) {
		if err := a.Coordinator.Halt(a.runID, strings.TrimPrefix(name, spreadPrefix)); err != nil {
			return nil, err
		}
	}
	if _, err := a.folder.Find(effectsFile, &a.lost); err != nil {
		return nil, err
	}
	return findOutcome(a.run, a.task)
}

func (a *attempt) renew() error { return a.folder.Put(claimPrefix+a.name, time.Now()) }

func (a *attempt) checkClaim() error {
	names, err := a.folder.Names()
	switch {
	case err != nil:
		return err
	case !slices.Equal(withPrefix(names, claimPrefix), slices.Sorted(slices.Values(a.claims))):
		a.cancel(errSuperseded)
		return errSuperseded
	case slices.Contains(names, stopFile):
		a.cancel(nil)
	}
	return nil
}

// keepUp leaves it to the end of the attempt to report a shared folder that cannot be reached.
func (a *attempt) keepUp() {
	if a.checkClaim() == nil {
		_, _ = a.renew(), a.flush()
		a.obey()
	}
}

// noteEffects comes before work that must not be done twice.
func (a *attempt) noteEffects(what string) error {
	a.governing.Lock()
	defer a.governing.Unlock()
	if a.repeatable || a.noted {
		return nil
	}
	err := cmp.Or(a.folder.Put(effectsFile, fmt.Sprintf(
		"The worker %s was lost after %s had begun. It may have done some of its work, and is not marked repeatable, so it is not run again.", a.Name, what,
	)), a.checkClaim())
	a.noted = err == nil
	return err
}

// obey does what the user has asked since it last looked.
func (a *attempt) obey() {
	a.governing.Lock()
	defer a.governing.Unlock()
	before := a.control
	if _, err := a.run.Find(cluster.ControlFile, &a.control); err == nil && a.control != before {
		a.apply()
	}
}

func (a *attempt) govern(running governed) {
	a.governing.Lock()
	defer a.governing.Unlock()
	a.governed = running
	a.apply()
}

func (a *attempt) apply() {
	switch {
	case a.control == cluster.Stop:
		a.cancel(nil)
	case a.governed == nil:
	case a.control == cluster.Pause:
		a.governed.Pause()
	case a.control == cluster.SafeStop:
		a.governed.SafeStop()
	default:
		a.governed.Resume()
	}
}

// mayStart waits out a pause, and reports whether the run still starts entries.
func (a *attempt) mayStart() bool {
	for ; a.ctx.Err() == nil; time.Sleep(tick / 5) {
		a.governing.Lock()
		control := a.control
		a.governing.Unlock()
		if control != cluster.Pause {
			return control == cluster.Proceed
		}
	}
	return false
}

// spread has pieces run, and waits for them. When the task is stopped so are they, but not when it is only taken over.
func (a *attempt) spread(s Spread) error {
	s.Run = a.runID
	err := a.Coordinator.Spread(a.ctx, s)
	if cause := context.Cause(a.ctx); errors.Is(cause, errSuperseded) {
		return cause
	} else if cause != nil {
		return a.Coordinator.Halt(s.Run, s.Key)
	}
	return err
}
