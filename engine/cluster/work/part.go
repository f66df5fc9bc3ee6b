package work

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"spoon/engine/cluster/split"
	"spoon/engine/host"
	"spoon/engine/job"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/trans"
	"spoon/engine/vars"
	"spoon/graph"
)

// partsWork is a split transformation and its surroundings.
type partsWork struct {
	Plan                            *split.Plan
	Repeatable, SafeMode, Outermost bool

	Document        []byte
	Filename        string
	Variables       map[string]string // beyond those that every worker has of its own
	Given           map[string]string
	Arguments       []string
	Started         time.Time
	Replays         bool
	Depth           int
	Batch, JobBatch host.Batch
	Previous        job.Carried
	LogLevel        logs.Level
}

func (w *partsWork) describe(child host.Child) error {
	system, err := vars.System()
	if err != nil {
		return err
	}
	s := child.Scope
	w.Variables = s.Vars.All()
	maps.DeleteFunc(w.Variables, func(name, text string) bool { own, has := system.Lookup(name); return has && own == text })
	w.Filename, w.Given, w.Arguments, w.Started, w.Replays = s.Doc.Filename(), s.Given, s.Arguments, s.Started, s.Replays
	w.Depth, w.Batch, w.JobBatch, w.Previous.Result, w.LogLevel = s.Depth, s.Batch, s.JobBatch, child.Previous, s.Log.Level()
	w.Document, err = s.Doc.Bytes()
	return err
}

func (w *partsWork) enter(h host.Host, sink logs.Sink) (*host.Scope, error) {
	doc, err := graph.Parse(w.Document, w.Filename)
	if err != nil {
		return nil, err
	}
	system, err := vars.System()
	if err != nil {
		return nil, err
	}
	// It stands for the jobs around the transformation, so that a variable which is set for them shows.
	outer := system.Child(vars.OwnedByJob)
	outer.SetAll(w.Variables)
	s := host.Root(outer, logs.New(doc.Name(), w.LogLevel, sink), h).Enter(doc, w.Given)
	s.Vars.SetAll(w.Variables)
	s.Arguments, s.Started, s.Replays, s.Depth, s.Batch, s.JobBatch = w.Arguments, w.Started, w.Replays, w.Depth, w.Batch, w.JobBatch
	return s, nil
}

// Part runs one part of a transformation, and reports whether it ended well.
func (w *Worker) Part(call Call, p Piece) (bool, error) {
	folder := spreadFolder(w.Folder.Run(p.Run), p.Key)
	o, err := w.once(call, p.Run, p.task(), folder, func(a *attempt) (*outcome, error) {
		var work partsWork
		if err := folder.Get(spreadFile, &work); err != nil {
			return nil, err
		}
		scope, err := work.enter(a.NewHost(nil), a.log)
		if err != nil {
			return nil, err
		}
		if a.lost != "" {
			scope.Log.Errorf("%s", a.lost)
			return ended(result.Result{Errors: 1}), nil
		}
		x := &split.Exchange{Plan: work.Plan, Part: work.Plan.Stages[p.Stage][p.Nr], Doc: scope.Doc, Folder: folder.Sub(exchangeFolder), Attempt: a.name}
		if err := a.receive(x, p); err != nil {
			return nil, err
		}
		a.repeatable = work.Repeatable
		if node := split.Unrepeatable(scope, x.Has); node != nil {
			if err := a.noteEffects(fmt.Sprintf("the step [%s]", node.Name())); err != nil {
				return nil, err
			}
		}
		scope.Log.Basicf("Part %d of stage %d runs on %s", p.Nr+1, p.Stage+1, a.Name)
		return a.runPart(scope, &work, x), nil
	})
	return err == nil && o.good(), err
}

// receive finds what the parts that lead to this one have sent.
func (a *attempt) receive(x *split.Exchange, p Piece) error {
	for stage, parts := range x.Plan.Stages[:p.Stage] {
		for nr, part := range parts {
			if !slices.ContainsFunc(x.Doc.Hops(), func(h *graph.Hop) bool { return x.Plan.Places[h.From().Name()] == part.Place && x.Has(h.To()) }) {
				continue
			}
			o, err := readOutcome(a.run, Piece{Key: p.Key, Stage: stage, Nr: nr}.task())
			if err != nil {
				return err
			}
			x.Received = append(x.Received, slices.DeleteFunc(o.Sent, func(s split.Shipment) bool { return !x.Runs(s.Link.To, s.Link.ToCopy) })...)
		}
	}
	return nil
}

func (a *attempt) runPart(scope *host.Scope, work *partsWork, x *split.Exchange) *outcome {
	before := scope.Vars.Parent().All()
	t, err := trans.New(trans.Options{Scope: scope, Previous: work.Previous.Result, SafeMode: work.SafeMode, Part: x, Replace: x.Replace})
	if err != nil {
		scope.Log.Errorf("%v", err)
		return ended(result.Result{Errors: 1})
	}
	a.watchSteps(t.Metrics)
	_ = t.Start(a.ctx) // a step that cannot open has logged why, and counts in the result
	if work.Outermost {
		a.govern(t)
	}
	o := ended(t.Wait())
	sent, whole := x.Sent()
	switch o.Sent = sent; {
	case !o.good():
		return o
	case !whole:
		scope.Log.Errorf("A step ended the transformation early, which a split one cannot do")
	case !work.Outermost && !maps.Equal(before, scope.Vars.Parent().All()):
		scope.Log.Errorf("A step set a variable of the job, which a split transformation cannot do")
	default:
		return o
	}
	o.Result.OK, o.Result.Errors = false, 1
	return o
}
