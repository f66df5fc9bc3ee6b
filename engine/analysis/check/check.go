// Package check finds what is wrong with a document. It runs nothing and connects to nothing.
package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/graph"
)

// Severity is how sure it is that a problem breaks the run.
type Severity string

const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Kind sorts problems.
type Kind string

const (
	UnsupportedType   Kind = "unsupported-type"
	BadSetting        Kind = "setting"
	BadHop            Kind = "hop"
	MissingField      Kind = "missing-field"
	UnlikeLayouts     Kind = "unlike-layouts"
	UnsortedInput     Kind = "unsorted-input"
	UndefinedVariable Kind = "undefined-variable"
	MissingChild      Kind = "missing-child"
	BadConnection     Kind = "connection"
	StoredPassword    Kind = "stored-password"
	RunsRowText       Kind = "runs-row-text"
)

// Problem is one thing that is wrong.
type Problem struct {
	Node     *graph.Node // nil for the document as a whole
	Severity Severity
	Kind     Kind
	Message  string
}

func (p Problem) String() string {
	if p.Node == nil {
		return p.Message
	}
	return p.Node.Name() + ": " + p.Message
}

// checker collects the problems of one document.
type checker struct {
	scope    *host.Scope
	layouts  *analysis.Layouts
	set      []string // the variables that the document itself sets
	problems []Problem
}

// Document lists the problems of the document that scope was entered for, errors first. Steps and entries that no run would start are left out.
// It reads local files, such as shared.xml and the documents that this one calls.
func Document(ctx context.Context, scope *host.Scope) []Problem {
	c := &checker{scope: scope, layouts: analysis.NewLayouts(ctx, scope)}
	nodes := c.running()
	records := map[*graph.Node]spec.Record{}
	for _, node := range nodes {
		if _, record, err := analysis.Read(node); err != nil {
			c.add(node, Error, UnsupportedType, "%v", err)
		} else {
			records[node], c.set = record, append(c.set, record.Texts(spec.Variable)...)
		}
	}
	for _, node := range nodes {
		record, supported := records[node]
		if !supported || ctx.Err() != nil {
			continue
		}
		c.settings(node, record)
		if scope.Doc.Kind() == graph.Transformation {
			c.step(node, record)
		}
	}
	c.connections()
	slices.SortStableFunc(c.problems, func(a, b Problem) int { return strings.Compare(string(a.Severity), string(b.Severity)) })
	return c.problems
}

func (c *checker) add(node *graph.Node, severity Severity, kind Kind, format string, args ...any) {
	p := Problem{node, severity, kind, c.scope.Log.Redact(fmt.Sprintf(format, args...))}
	if !slices.Contains(c.problems, p) {
		c.problems = append(c.problems, p)
	}
}

func (c *checker) running() []*graph.Node {
	doc := c.scope.Doc
	if doc.Kind() == graph.Transformation {
		if node := analysis.OnLoop(doc); node != nil {
			c.add(node, Error, BadHop, "%v", analysis.ErrLoop)
		}
		return analysis.Running(doc)
	}
	start := slices.IndexFunc(doc.Nodes(), (*graph.Node).IsStart)
	if start < 0 {
		c.add(nil, Error, BadHop, "the job has no Start entry")
		return doc.Nodes()
	}
	reached := analysis.Downstream(doc.Nodes()[start])
	return slices.DeleteFunc(slices.Clone(doc.Nodes()), func(n *graph.Node) bool { return !reached[n] && !n.IsStart() })
}
