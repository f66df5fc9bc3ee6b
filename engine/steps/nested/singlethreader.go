package nested

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"spoon/engine/analysis"
	"spoon/engine/host"
	"spoon/engine/logtable"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/graph"
)

func init() {
	step.Register[SingleThreader](spec.About{
		ID: "SingleThreader", Name: "Single threader", Category: "Flow", Icon: "flow/mapping",
		Help: "Sends rows through another transformation, whose sorts and groups then work on one batch at a time. " +
			"With an error hop, a batch that fails is rejected whole.",
		Differences: []string{"A transformation that works a batch at a time starts afresh for each, so one that also numbers rows or writes a file is refused."},
	}, step.Traits{ErrorHop: true})
}

// SingleThreader sends batches through a sub-transformation.
type SingleThreader struct {
	Subtransformation
	InjectStep   string       `path:"inject_step" label:"Injector step" is:"vars,required,suggested"`
	RetrieveStep string       `path:"retrieve_step" label:"Retrieval step" is:"vars,suggested"`
	BatchSize    spec.Number  `path:"batch_size" label:"Batch size" new:"100"`
	BatchTime    spec.Number  `path:"batch_time" label:"Batch time (ms)"`
	PassAll      bool         `path:"parameters/pass_all_parameters" label:"Pass parameter values to sub transformation" default:"Y" tab:"Parameters"`
	Parameters   []NamedValue `path:"parameters/parameter" label:"Parameters"`
}

// NamedValue is Passed under this step's tags.
type NamedValue struct {
	Name  string `path:"name" label:"Parameter name" is:"variable"`
	Value string `path:"value" label:"Fixed value" is:"vars"`
}

func (s *SingleThreader) scope(from *host.Scope) (*host.Scope, error) {
	passed := make([]Passed, len(s.Parameters))
	for i, p := range s.Parameters {
		passed[i] = Passed(p)
	}
	return s.enter(from, passed, s.PassAll)
}

func (s *SingleThreader) Layout(d *step.Design) (*row.Layout, error) {
	scope, err := s.scope(d.Scope)
	if err != nil || s.RetrieveStep == "" {
		return row.NewLayout(), err
	}
	retrieve := scope.Doc.Node(s.RetrieveStep)
	if retrieve == nil {
		return nil, fmt.Errorf("%q has no step %q", scope.Doc.Name(), s.RetrieveStep)
	}
	return layoutsFed(d, scope, map[*graph.Node]*row.Layout{scope.Doc.Node(s.InjectStep): d.In}).Output(retrieve)
}

func (s *SingleThreader) nested(scope *host.Scope, in step.Stream, send func(*row.Batch) error) step.Nested {
	n := step.Nested{Scope: scope, Inputs: map[string]step.Stream{s.InjectStep: in}}
	if s.RetrieveStep != "" {
		n.Outputs = map[string]func(*row.Batch) error{s.RetrieveStep: send}
	}
	return n
}

// batchMinded lists the step types that Kettle ends at each batch.
var batchMinded = []string{"SortRows", "GroupBy", "MemoryGroupBy", "Unique", "JoinRows", "Denormaliser"}

func (s *SingleThreader) Open(c *step.Context) (step.Work, error) {
	scope, err := s.scope(c.Scope)
	if err != nil {
		return nil, err
	}
	steps := analysis.Running(scope.Doc)
	if !c.HasErrorHop() && !slices.ContainsFunc(steps, func(n *graph.Node) bool { return slices.Contains(batchMinded, n.Type()) }) {
		return nest(c, s.nested(scope, c.Main(), c.Send))
	}
	if at := slices.IndexFunc(steps, spansBatches); at >= 0 {
		return nil, fmt.Errorf("the step %q would start afresh for each batch: move it out of %q", steps[at].Name(), scope.Doc.Name())
	}
	size, errSize := s.BatchSize.Or(0)
	millis, errTime := s.BatchTime.Or(0)
	batches := grouping{size: size, time: time.Duration(millis) * time.Millisecond, both: true}
	return func() error { return s.runBatches(c, scope, batches) }, errors.Join(errSize, errTime)
}

func (s *SingleThreader) runBatches(c *step.Context, scope *host.Scope, batches grouping) error {
	record, err := logtable.BeginInside(c, scope)
	if err != nil {
		return err
	}
	rounds := new(logtable.Rounds)
	record.Follow(rounds)
	if err := batches.each(c, func(batch []*row.Batch) error { return s.runBatch(c, scope, batch, rounds) }); errors.Is(err, step.ErrStopped) {
		record.End(result.Result{Lines: rounds.Lines(), Stopped: true})
		return err
	} else if err != nil {
		return record.Refuse(err)
	}
	if record.End(result.Result{OK: true, Lines: rounds.Lines()}).Errors > 0 {
		return fmt.Errorf("the run of %q could not be logged", scope.Doc.Name())
	}
	return nil
}

func spansBatches(n *graph.Node) bool {
	_, settings, err := step.Read(n)
	return n.Type() == "Sequence" || err == nil && len(spec.Of(settings).Texts(spec.OutputFile)) > 0
}

func (s *SingleThreader) runBatch(c *step.Context, scope *host.Scope, batch []*row.Batch, rounds *logtable.Rounds) error {
	inner, err := c.Run.Nest(s.nested(scope, &held{batch[0].Layout, batch}, c.Send))
	if err != nil {
		return err
	}
	outcome, err := inner.Run()
	if rounds.Add(inner); err != nil || outcome.Errors == 0 {
		return err
	}
	failure := fmt.Errorf("the transformation %q ended with errors", scope.Doc.Name())
	for _, b := range batch {
		faults := make([]value.Fault, b.Len)
		for i := range faults {
			faults[i] = value.Fault{Row: i, Code: "STR-001", Err: failure}
		}
		if err := c.Reject(b, faults); err != nil {
			return err
		}
	}
	return nil
}
