package nested

import (
	"errors"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/host"
	"spoon/engine/logtable"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/graph"
)

func init() {
	step.Register[TransExecutor](spec.About{
		ID: "TransExecutor", Name: "Transformation executor", Category: "Flow", Icon: "flow/transformation",
		Help: "Runs a transformation for each row or group of rows, which it gets as result rows. Parameters come from the group's last row. " +
			"A run that fails does not fail this step: its execution results tell.",
		Differences: []string{
			"The execution result is false whenever the run had errors; Kettle gives true after an Abort step.",
			"A parameter's field that the input lacks is an error, and rows with a null key form a group of their own.",
		},
	}, step.Traits{})
}

// TransExecutor runs a transformation for groups of rows.
type TransExecutor struct {
	Subtransformation
	InputTarget string `path:"executors_output_step" label:"Target step for a copy of the input" is:"target"`
	Execution
}

func (s *TransExecutor) Layout(d *step.Design) (*row.Layout, error) { return d.In, nil }

func (s *TransExecutor) TargetLayout(d *step.Design, target string) (*row.Layout, error) {
	if layout := s.targetLayout(target); layout != nil {
		return layout, nil
	}
	return d.In, nil
}

func (s *TransExecutor) Open(c *step.Context) (step.Work, error) {
	doc, err := s.load(c.Scope)
	if err != nil {
		return nil, err
	}
	return s.work(c, executor{
		enter: func(group []*row.Batch) (*host.Scope, error) { return s.enterFor(c, doc, group) },
		run: func(scope *host.Scope, previous result.Result) (result.Result, error) {
			return runInside(c, scope, previous)
		},
		fitRows:  func(b *row.Batch) (*row.Batch, error) { return b, nil },
		fileRows: s.targetLayout(s.FilesTarget),
	})
}

// enterFor also passes the group on. As in Kettle, a field that is not blank wins over the static value.
func (s *TransExecutor) enterFor(c *step.Context, doc *graph.Document, group []*row.Batch) (*host.Scope, error) {
	for _, b := range group {
		if c.HasTarget(s.InputTarget) {
			if err := c.SendTo(s.InputTarget, b); err != nil {
				return nil, err
			}
		}
	}
	last := group[len(group)-1]
	for _, p := range s.Parameters {
		text := p.Value
		if p.Field != "" {
			if field, err := last.Text(c.Values, last.Len-1, p.Field); err != nil && p.Value == "" {
				return nil, err
			} else if strings.TrimSpace(field) != "" {
				text = field
			}
		}
		if text != "" || p.Field != "" || !s.Inherit {
			c.Vars.Set(p.Name, text)
		}
	}
	return c.EnterPassing(doc, s.names(), s.Inherit), nil
}

// runInside counts a step that cannot open as a failed run, and fails for a transformation that can never run.
func runInside(c *step.Context, scope *host.Scope, previous result.Result) (result.Result, error) {
	inner, err := logtable.Nest(c, step.Nested{Scope: scope, Previous: previous})
	if err != nil {
		_, inStep := errors.AsType[*analysis.StepError](err)
		if _, unknown := errors.AsType[*step.UnknownTypeError](err); unknown || !inStep {
			return result.Result{}, err
		}
		scope.Log.Errorf("%v", err)
		return result.Result{Errors: 1}, nil
	}
	outcome, err := inner.Run()
	if inner.StoppedSafely() {
		c.Run.SafeStop()
	}
	return outcome, err
}
