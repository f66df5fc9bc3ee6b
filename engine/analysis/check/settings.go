package check

import (
	"slices"
	"strings"

	"spoon/engine/analysis"
	"spoon/engine/charset"
	"spoon/engine/database"
	"spoon/engine/spec"
	"spoon/engine/vars"
	"spoon/engine/vfs"
	"spoon/graph"
)

// RowTextRunner is settings that can make a step or entry run text from its rows as SQL, a command or a script.
type RowTextRunner interface {
	RunsRowText() bool
}

func (c *checker) settings(node *graph.Node, record spec.Record) {
	if err := record.Validate(); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			c.refused(node, BadSetting, line)
		}
	}
	c.secrets(node, "", record)
	c.variables(node, "", record)
	c.places(node, record.Expanded(c.scope.Vars.Expand))
	for _, name := range record.Texts(spec.Connection) {
		c.connection(node, name)
	}
	if runner, ok := record.Settings().(RowTextRunner); ok && runner.RunsRowText() {
		c.add(node, Warning, RunsRowText, "it runs text from its rows, so whoever can change those rows can run anything")
	}
	c.child(node, record)
}

// refused adds an error, telling by its wording what this program lacks from what is wrong in the document.
func (c *checker) refused(node *graph.Node, kind Kind, message string) {
	if strings.Contains(message, "not supported") {
		kind = UnsupportedOption
	}
	c.add(node, Error, kind, "%s", message)
}

func (c *checker) secrets(node *graph.Node, prefix string, record spec.Record) {
	for owner, s := range record.Active() {
		if text := owner.Text(s); s.Role == spec.Secret && len(vars.Names(text)) == 0 && strings.TrimSpace(strings.TrimPrefix(text, "Encrypted")) != "" {
			c.add(node, Warning, StoredPassword, "%s%q is stored in the file, where anyone can read it; use a variable", prefix, s.Title())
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
	shared, err := database.SharedFile(c.scope)
	if _, local := shared.Local(); len(vars.Names(c.scope.Vars.Expand(name))) > 0 || err == nil && !local {
		return
	}
	connection, err := database.Find(c.scope, name)
	if err != nil {
		c.add(node, Error, BadConnection, "%v", err)
		return
	}
	c.variables(nil, "connection "+connection.Name+": ", spec.Of(connection))
	db, err := connection.Resolve(c.scope, "")
	if err == nil {
		err = db.CheckOptions()
	}
	// A URL that still has variables says nothing of its database.
	if err != nil && len(vars.Names(err.Error())) == 0 && (connection.Type != "GENERIC" || len(vars.Names(c.scope.Vars.Expand(connection.URL))) == 0) {
		c.refused(node, BadConnection, err.Error())
	}
}

// places finds the file names that cannot be reached from this machine, and the encodings that it lacks.
func (c *checker) places(node *graph.Node, record spec.Record) {
	for _, name := range slices.Concat(record.Texts(spec.File), record.Texts(spec.OutputFile), record.Texts(spec.Folder)) {
		if _, err := vfs.Resolve(c.scope.Vars, name); err != nil && strings.TrimSpace(name) != "" && len(vars.Names(name)) == 0 {
			c.add(node, Warning, BadFileName, "%v", err)
		}
	}
	for _, name := range record.Texts(spec.Encoding) {
		if _, err := charset.For(c.scope, name); err != nil && len(vars.Names(name)) == 0 {
			c.refused(node, BadSetting, err.Error())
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
		c.add(node, Error, MissingChild, "%v", err)
	} else if c.scope.Doc.Kind() != graph.Job {
		return
	} else if err := analysis.LackedBelow(c.scope, node); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			c.add(node, Error, UnsupportedBelow, "%s", line)
		}
	}
}
