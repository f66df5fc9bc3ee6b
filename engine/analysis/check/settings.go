package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/charset"
	"spoon/engine/database"
	"spoon/engine/sharing"
	"spoon/engine/spec"
	"spoon/engine/vars"
	"spoon/engine/vfs"
	"spoon/graph"
)

// RowTextRunner is settings that can make a step or entry run text from its rows as SQL, a command or a script.
type RowTextRunner interface {
	RunsRowText() bool
}

// Refuser is settings that can tell, once their variables are expanded, that a run will fail when it comes to them.
type Refuser interface {
	Refusal() error
}

func (c *checker) settings(node *graph.Node, record spec.Record) {
	if err := record.Validate(); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			c.refused(node, BadSetting, line)
		}
	}
	c.secrets(node, "", record)
	c.variables(node, "", record)
	expanded := record.Expanded(c.scope.Vars.Expand)
	c.places(node, expanded)
	if refuser, ok := expanded.Settings().(Refuser); ok {
		c.refusal(node, refuser.Refusal())
	}
	for _, name := range record.Texts(spec.Connection) {
		c.connection(node, name)
	}
	if runner, ok := record.Settings().(RowTextRunner); ok && runner.RunsRowText() {
		c.add(node, Warning, RunsRowText, "it runs text from its rows, so whoever can change those rows can run anything")
	}
	c.child(node, record)
}

func (c *checker) refused(node *graph.Node, kind Kind, message string) {
	c.add(node, Error, worded(kind, message), "%s", message)
}

// worded tells by a message's wording what this program lacks from what is wrong in the document.
func worded(kind Kind, message string) Kind {
	if strings.Contains(message, "not supported") {
		return UnsupportedOption
	}
	return kind
}

// refusal passes over an error that a variable's value may mend.
func (c *checker) refusal(node *graph.Node, err error) {
	if err != nil && len(vars.Names(err.Error())) == 0 {
		c.refused(node, BadSetting, err.Error())
	}
}

// unreachable adds a problem with a file.
func (c *checker) unreachable(node *graph.Node, severity Severity, kind Kind, err error) {
	subject := ""
	if unmapped, ok := errors.AsType[*vfs.UnmappedError](err); ok {
		subject = unmapped.Variable
	}
	c.addAbout(subject, node, severity, kind, err.Error())
}

func (c *checker) secrets(node *graph.Node, prefix string, record spec.Record) {
	for owner, s := range record.Scalars() {
		if text := owner.Text(s); owner.Role(s) == spec.Secret && len(vars.Names(text)) == 0 && strings.TrimSpace(strings.TrimPrefix(text, "Encrypted")) != "" {
			c.addAbout(prefix, node, Warning, StoredPassword, fmt.Sprintf("%s%q is stored in the file, where anyone can read it; use a variable", prefix, s.Title()))
		}
	}
}

func (c *checker) variables(node *graph.Node, prefix string, record spec.Record) {
	for owner, s := range record.Active() {
		for _, name := range vars.Names(owner.Text(s)) {
			if s.Vars && !c.defined(name) {
				c.addAbout(name, node, Warning, UndefinedVariable, prefix+"the variable "+name+" is not set here; a calling job or kettle.properties must set it")
			}
		}
	}
}

func (c *checker) defined(variable string) bool {
	_, found := c.scope.Vars.Lookup(variable)
	return found || strings.HasPrefix(variable, "Internal.") || slices.Contains(c.set, variable)
}

func (c *checker) connection(node *graph.Node, name string) {
	shared, err := sharing.File(c.scope)
	if _, local := shared.Local(); len(vars.Names(c.scope.Vars.Expand(name))) > 0 || err == nil && !local {
		return
	}
	connection, err := database.Find(c.scope, name)
	if err != nil {
		c.addAbout(name, node, Error, BadConnection, err.Error())
		return
	}
	c.variables(nil, "connection "+connection.Name+": ", spec.Of(connection))
	db, err := connection.Resolve(c.scope, "")
	if err == nil {
		err = db.CheckOptions()
	}
	// A URL that still has variables says nothing of its database.
	if err != nil && len(vars.Names(err.Error())) == 0 && (connection.Type != "GENERIC" || len(vars.Names(c.scope.Vars.Expand(connection.URL))) == 0) {
		c.addAbout(name, node, Error, worded(BadConnection, err.Error()), err.Error())
	}
}

// places finds the file names that cannot be reached from this machine, and the encodings that it lacks.
func (c *checker) places(node *graph.Node, record spec.Record) {
	for _, name := range slices.Concat(record.Texts(spec.File), record.Texts(spec.OutputFile), record.Texts(spec.Folder)) {
		if _, err := vfs.Resolve(c.scope.Vars, name); err != nil && strings.TrimSpace(name) != "" && len(vars.Names(name)) == 0 {
			c.unreachable(node, Warning, BadFileName, err)
		}
	}
	for _, name := range record.Texts(spec.Encoding) {
		if _, err := charset.For(c.scope, name); len(vars.Names(name)) == 0 {
			c.refusal(node, err)
		}
	}
}

func (c *checker) connections() {
	for _, el := range c.scope.Doc.Connections() {
		connection := database.ReadConnection(el)
		c.secrets(nil, "connection "+connection.Name+": ", spec.Of(connection))
	}
}

func (c *checker) child(node *graph.Node, record spec.Record) {
	if _, err := analysis.Child(c.scope, record, c.scope.Vars.Expand); err != nil {
		c.unreachable(node, Error, MissingChild, err)
	} else if err := analysis.LackedBelow(c.scope, node); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			c.add(node, Error, UnsupportedBelow, "%s", line)
		}
	}
}
