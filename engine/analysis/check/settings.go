package check

import (
	"slices"
	"strings"

	"spoon/engine/database"
	"spoon/engine/host"
	"spoon/engine/spec"
	"spoon/engine/vars"
	"spoon/graph"
)

// RowTextRunner is settings that can make a step or entry run text from its rows as SQL, a command or a script.
type RowTextRunner interface {
	RunsRowText() bool
}

func (c *checker) settings(node *graph.Node, record spec.Record) {
	if err := record.Validate(); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			c.add(node, Error, BadSetting, "%s", line)
		}
	}
	c.texts(node, "", record)
	for _, name := range record.Texts(spec.Connection) {
		c.connection(node, name)
	}
	if runner, ok := record.Settings().(RowTextRunner); ok && runner.RunsRowText() {
		c.add(node, Warning, RunsRowText, "it runs text from its rows, so whoever can change those rows can run anything")
	}
	if referrer, ok := record.Expanded(c.scope.Vars.Expand).Settings().(host.Referrer); ok {
		c.child(node, referrer.Refers())
	}
}

func (c *checker) texts(node *graph.Node, prefix string, record spec.Record) {
	for owner, s := range record.Active() {
		text := owner.Text(s)
		names := vars.Names(text)
		if s.Role == spec.Secret && len(names) == 0 && strings.TrimSpace(strings.TrimPrefix(text, "Encrypted")) != "" {
			c.add(node, Warning, StoredPassword, "%s%q is stored in the file, where anyone can read it; use a variable", prefix, s.Title())
		}
		for _, name := range names {
			if s.Vars && !c.defined(name) {
				c.add(node, Warning, UndefinedVariable, "%sthe variable %s is not set here; a calling job must set it", prefix, name)
			}
		}
	}
}

func (c *checker) defined(variable string) bool {
	_, found := c.scope.Vars.Lookup(variable)
	return found || strings.HasPrefix(variable, "Internal.") || slices.Contains(c.set, variable)
}

// connection says nothing of one whose variables are not known yet.
func (c *checker) connection(node *graph.Node, name string) {
	if len(vars.Names(c.scope.Vars.Expand(name))) > 0 {
		return
	}
	connection, err := database.Find(c.scope, name)
	if err != nil {
		c.add(node, Error, BadConnection, "%v", err)
		return
	}
	for owner, s := range spec.Of(connection).Expanded(c.scope.Vars.Expand).Active() {
		if s.Vars && len(vars.Names(owner.Text(s))) > 0 {
			return
		}
	}
	if _, err := connection.Resolve(c.scope, ""); err != nil {
		c.add(node, Error, BadConnection, "%v", err)
	}
}

func (c *checker) connections() {
	for _, el := range c.scope.Doc.Connections() {
		connection := database.ReadConnection(el)
		c.texts(nil, "connection "+connection.Name+": ", spec.Of(connection))
	}
}

func (c *checker) child(node *graph.Node, ref host.Reference) {
	place := ref.Filename + ref.Directory + ref.Name
	remote := strings.Contains(place, "://") && !strings.HasPrefix(place, "file:")
	if c.scope.Host == nil || remote || len(vars.Names(place)) > 0 {
		return
	}
	if _, err := c.scope.Host.Load(c.scope, ref); err != nil {
		c.add(node, Error, MissingChild, "%v", err)
	}
}
