package work

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"sync/atomic"

	"spoon/engine/cluster"
	"spoon/engine/cluster/split"
	"spoon/engine/host"
	"spoon/engine/logtable"
	"spoon/engine/result"
	"spoon/engine/trans"
	"spoon/graph"
)

// wholeTask is the one task of a run that is a transformation.
const wholeTask = "whole"

// Transformation runs a transformation that was submitted by itself.
func (w *Worker) Transformation(call Call, runID string) error {
	_, err := w.once(call, runID, wholeTask, w.Folder.Run(runID), func(a *attempt) (*outcome, error) {
		r, err := readRequest(a.run)
		if err != nil {
			return nil, err
		}
		d := &diverter{attempt: a, rejoinsAt: 1, safeMode: r.SafeMode}
		scope, err := r.enter(a.run, a.NewHost(d.divert), a.log)
		switch {
		case err != nil:
			return nil, err
		case a.lost != "":
			scope.Log.Errorf("%s", a.lost)
			return ended(result.Result{Errors: 1}), nil
		case !a.mayStart():
			return ended(result.Result{Stopped: true}), nil
		}
		child := host.Child{Scope: scope, Previous: r.Previous.Result}
		outcome, diverted, err := d.divert(a.ctx, child)
		if !diverted && err == nil {
			outcome, err = d.runHere(child)
		}
		o := ended(outcome)
		if err != nil {
			scope.Log.Errorf("%v", err)
			o.Result.Errors, o.Failure = max(outcome.Errors, 1), scope.Log.Redact(err.Error())
		}
		return o, nil
	})
	return err
}

// diverter splits the transformations that a task runs, and notes the effects of those that it leaves whole.
type diverter struct {
	*attempt
	// rejoinsAt is the depth of the transformations that a later attempt would run in the same order with nothing in between.
	// It may take up their parts where they are. Those of any other are stopped, and start again.
	rejoinsAt int
	safeMode  bool

	rejoinable, others atomic.Int64
}

func (d *diverter) divert(_ context.Context, child host.Child) (_ result.Result, diverted bool, err error) {
	scope := child.Scope
	what := fmt.Sprintf("the %s [%s]", scope.Doc.Kind(), scope.Doc.Name())
	if scope.Doc.Kind() == graph.Job || child.Server != "" {
		return result.Result{}, false, d.noteEffects(what)
	}
	if split.Marked(scope.Doc) {
		if outcome, diverted, err := d.split(child); diverted || err != nil {
			return outcome, diverted, err
		}
	}
	if node := split.Unrepeatable(scope, func(*graph.Node) bool { return true }); node != nil {
		err = d.noteEffects(fmt.Sprintf("the step [%s] of %s", node.Name(), what))
	}
	return result.Result{}, false, err
}

func (d *diverter) nextKey(scope *host.Scope) (string, error) {
	if scope.Depth == d.rejoinsAt {
		return d.task + "-t" + strconv.FormatInt(d.rejoinable.Add(1), 10), nil
	}
	key := d.task + "-" + d.name + strconv.FormatInt(d.others.Add(1), 10)
	return key, d.folder.Write(spreadPrefix+key, nil)
}

func (d *diverter) split(child host.Child) (_ result.Result, diverted bool, err error) {
	scope := child.Scope
	key, err := d.nextKey(scope)
	if err != nil {
		return result.Result{}, false, err
	}
	var work partsWork
	folder := spreadFolder(d.run, key)
	rejoined, err := folder.Find(spreadFile, &work)
	if !rejoined && err == nil {
		work.Plan, err = split.New(scope)
	}
	if work.Plan == nil || err != nil {
		return result.Result{}, false, err
	}
	record, err := logtable.Begin(d.ctx, scope)
	if err != nil {
		return result.Result{}, true, err
	}
	if !rejoined {
		work.Repeatable, work.SafeMode, work.Outermost = d.repeatable, d.safeMode && scope.Depth == 1, scope.Depth == 1
		if err := cmp.Or(work.describe(child), folder.Put(spreadFile, work)); err != nil {
			return result.Result{}, true, record.Refuse(err)
		}
	}
	parts := &parts{attempt: d.attempt, key: key, plan: work.Plan, scope: scope, events: cluster.Reader{Run: folder}}
	if record.Follow(parts); work.Outermost {
		d.watchSteps(parts.Metrics)
	}
	outcome, err := parts.await()
	if err != nil {
		return outcome, true, record.Refuse(err)
	}
	return record.End(outcome), true, nil
}

func (d *diverter) runHere(child host.Child) (result.Result, error) {
	record, err := logtable.Begin(d.ctx, child.Scope)
	if err != nil {
		return result.Result{}, err
	}
	t, err := trans.New(trans.Options{Scope: child.Scope, Previous: child.Previous, SafeMode: d.safeMode})
	if err != nil {
		return result.Result{}, record.Refuse(err)
	}
	record.Follow(t)
	d.watchSteps(t.Metrics)
	err = t.Start(d.ctx)
	d.govern(t)
	return record.End(t.Wait()), err
}
