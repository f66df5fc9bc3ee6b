// Package nested holds the steps that run another transformation, job or program,
// and those that hand rows, files and variables to and from the job.
package nested

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"spoon/engine/host"
	"spoon/engine/logtable"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/graph"
)

// Subtransformation is the settings that name the transformation which a step runs.
type Subtransformation struct {
	Method    string `path:"specification_method" label:"Find it by" is:"loose" default:"filename" choices:"filename=File name|rep_name=Name in the repository|rep_ref=Repository reference"`
	Filename  string `path:"filename" label:"Transformation" is:"ktr,vars" when:"!Method=rep_name" inject:"FILE_NAME"`
	Directory string `path:"directory_path" label:"Repository directory" is:"vars" when:"!Method=filename" inject:"DIRECTORY_PATH"`
	TransName string `path:"trans_name" label:"Transformation name" is:"vars,beside" when:"!Method=filename" inject:"TRANS_NAME"`
	ObjectID  string `path:"trans_object_id" label:"Repository reference" when:"Method=rep_ref" after:"Method" is:"beside"`
}

func (s *Subtransformation) load(from *host.Scope) (*graph.Document, error) {
	if from.Host == nil {
		return nil, errors.New("no other transformation can be loaded here")
	}
	return from.Host.Load(from, s.Refers())
}

func (s *Subtransformation) Refers() host.Reference {
	return host.Refer(graph.Transformation, s.Method, s.Filename, s.Directory, s.TransName, s.ObjectID)
}

// Passed is a value for a parameter or variable of a sub-transformation. With no value it takes the variable of its name.
type Passed struct {
	Name  string `path:"variable" label:"Variable name" is:"variable"`
	Value string `path:"input" label:"String value" is:"vars"`
}

// enter leaves the variables of from as they are.
func (s *Subtransformation) enter(from *host.Scope, passed []Passed, all bool) (*host.Scope, error) {
	doc, err := s.load(from)
	if err != nil {
		return nil, err
	}
	from = from.ForNode(from.Log.Subject())
	names := make([]string, len(passed))
	for i, p := range passed {
		if names[i] = p.Name; strings.TrimSpace(p.Value) != "" {
			from.Vars.Set(p.Name, p.Value)
		}
	}
	scope := from.EnterPassing(doc, names, all)
	return scope, scope.CheckDepth()
}

// nest opens a transformation that is a part of the step: its failure is the step's, and so are its counts.
func nest(c *step.Context, n step.Nested) (step.Work, error) {
	inner, err := logtable.Nest(c, n)
	if err != nil {
		return nil, err
	}
	c.Closing(inner)
	return func() error {
		outcome, err := inner.Run()
		c.Counts.Input.Add(outcome.Lines.Input)
		c.Counts.Output.Add(outcome.Lines.Output)
		c.Counts.Updated.Add(outcome.Lines.Updated)
		if outcome.Errors > 0 {
			return fmt.Errorf("the transformation %q ended with errors", n.Scope.Doc.Name())
		}
		return err
	}, nil
}

// Declared is a field that a step says it will send.
type Declared struct {
	Name      string     `path:"name" label:"Field name" is:"newfield"`
	Type      value.Type `path:"type" label:"Type" new:"String"`
	Length    int        `path:"length" label:"Length" is:"length" default:"-1"`
	Precision int        `path:"precision" label:"Precision" is:"precision" default:"-1"`
}

func (f Declared) meta() value.Meta {
	m := value.TypeDefaults(f.Name, f.Type)
	m.Length, m.Precision = f.Length, f.Precision
	return m
}

func layoutOf(fields []Declared) *row.Layout {
	var metas []value.Meta
	for _, f := range fields {
		if f.Name != "" {
			metas = append(metas, f.meta())
		}
	}
	return row.NewLayout(metas...)
}

// held is rows in memory as a stream.
type held struct {
	layout  *row.Layout
	batches []*row.Batch
}

func (h *held) Step() string                 { return "" }
func (h *held) Layout() (*row.Layout, error) { return h.layout, nil }

func (h *held) Next() (b *row.Batch, err error) {
	if len(h.batches) == 0 {
		return nil, io.EOF
	}
	b, h.batches = h.batches[0], h.batches[1:]
	return b, nil
}
