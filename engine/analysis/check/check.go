// Package check finds what is wrong with a document. It runs nothing and, unless it is told to, connects to nothing.
package check

import (
	"cmp"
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
	UnsupportedOption Kind = "unsupported-option"
	UnsupportedBelow  Kind = "unsupported-in-child"
	BadSetting        Kind = "setting"
	BadHop            Kind = "hop"
	BadFileName       Kind = "file-name"
	MissingField      Kind = "missing-field"
	UnlikeLayouts     Kind = "unlike-layouts"
	UnsortedInput     Kind = "unsorted-input"
	UndefinedVariable Kind = "undefined-variable"
	MissingChild      Kind = "missing-child"
	BadConnection     Kind = "connection"
	StoredPassword    Kind = "stored-password"
	RunsRowText       Kind = "runs-row-text"
)

// Lacking reports a kind whose cause is in this program, and not in the document.
func (k Kind) Lacking() bool {
	return k == UnsupportedType || k == UnsupportedOption || k == UnsupportedBelow
}

// Problem is one thing that is wrong.
type Problem struct {
	Node     *graph.Node // nil for the document as a whole
	Severity Severity
	Kind     Kind
	Message  string
	Subject  string // the missing type, or a cause that many files may share: a variable, a connection, a drive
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

// Document lists the problems of the document that scope was entered for, errors first. Steps and entries that no run would start
// are checked only for their type. It reads local files, such as shared.xml and the documents that this one calls.
func Document(ctx context.Context, scope *host.Scope) []Problem {
	return With(ctx, scope, func(*analysis.Layouts) {})
}

// With is Document, after prepare has set how the fields are found. If it sets Live, files are read and databases asked for them.
func With(ctx context.Context, scope *host.Scope, prepare func(*analysis.Layouts)) []Problem {
	c := &checker{scope: scope.ForNode(scope.Log.Subject()), set: sets(scope.Doc)}
	// A blank value only holds a place for the one that the run will have.
	for _, name := range c.set {
		if c.scope.Vars.Get(name) == "" {
			c.scope.Vars.Unset(name)
		}
	}
	c.layouts = analysis.NewLayouts(ctx, c.scope)
	prepare(c.layouts)
	c.scope.Offline = !c.layouts.Live
	c.shape()
	running := analysis.Running(scope.Doc)
	for _, node := range scope.Doc.Nodes() {
		_, record, err := analysis.Read(node)
		switch runs := slices.Contains(running, node); {
		case err != nil && runs:
			c.addAbout(node.Type(), node, Error, UnsupportedType, err.Error())
		case err != nil:
			c.addAbout(node.Type(), node, Warning, UnsupportedType, err.Error()+", but no run reaches it")
		case runs && ctx.Err() == nil:
			if c.settings(node, record); scope.Doc.Kind() == graph.Transformation {
				c.step(node, record)
			}
		}
	}
	c.connections()
	slices.SortStableFunc(c.problems, func(a, b Problem) int { return strings.Compare(string(a.Severity), string(b.Severity)) })
	return c.problems
}

// sets lists the variables that a document declares as parameters, sets or passes on.
func sets(doc *graph.Document) (names []string) {
	for _, p := range doc.Parameters() {
		names = append(names, p.Name)
	}
	for _, node := range doc.Nodes() {
		if _, record, err := analysis.Read(node); err == nil {
			names = append(names, record.Texts(spec.Variable)...)
			for owner, s := range record.Active() {
				if text := owner.Text(s); strings.Contains(text, "setVariable") {
					for _, call := range scriptSets().FindAllStringSubmatch(text, -1) {
						names = append(names, call[1])
					}
				}
			}
		}
	}
	return names
}

func (c *checker) add(node *graph.Node, severity Severity, kind Kind, format string, args ...any) {
	c.addAbout("", node, severity, kind, fmt.Sprintf(format, args...))
}

func (c *checker) addAbout(subject string, node *graph.Node, severity Severity, kind Kind, message string) {
	if p := (Problem{node, severity, kind, analysis.Redact(c.scope.Log.Redact(message)), subject}); !slices.Contains(c.problems, p) {
		c.problems = append(c.problems, p)
	}
}

func (c *checker) shape() {
	doc := c.scope.Doc
	for from, to := range doc.BrokenHops() {
		c.add(cmp.Or(doc.Node(from), doc.Node(to)), Warning, BadHop, "the hop from %q to %q has lost an end, and is left out", from, to)
	}
	if doc.Kind() == graph.Job {
		if !slices.ContainsFunc(doc.Nodes(), (*graph.Node).IsStart) {
			c.add(nil, Error, BadHop, "the job has no Start entry")
		}
	} else if node := analysis.OnLoop(doc); node != nil {
		c.add(node, Error, BadHop, "%v", analysis.ErrLoop)
	}
}
