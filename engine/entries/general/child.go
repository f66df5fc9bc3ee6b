package general

import (
	"fmt"
	"strings"

	"spoon/engine/entry"
	"spoon/engine/host"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/graph"
)

// localConfiguration is the run configuration that every Kettle has.
const localConfiguration = "Pentaho local"

// Child is the settings that the Transformation and Job entries share.
type Child struct {
	RunConfiguration string `path:"run_configuration" label:"Run configuration" is:"vars" tab:"Options" help:"Blank or Pentaho local runs it here, unless a server is named."`
	Server           string `path:"slave_server_name" label:"Remote slave server" is:"server,vars"`
	Wait             bool   `path:"wait_until_finished" label:"Wait for remote job to complete" default:"Y" when:"Server"`
	FollowAbort      bool   `path:"follow_abort_remote" label:"Follow local abort to remote job" when:"Server" inert:"As in Kettle, a run that is waited for is always stopped."`
	Export           bool   `path:"pass_export" label:"Pass the sub jobs and transformations to the server" when:"Server" new:"Y"`
	EveryRow         bool   `path:"exec_per_row" label:"Execute every input row"`

	LogFile         `tab:"Logging"`
	CreateLogFolder bool `path:"create_parent_folder" label:"Create parent folder" when:"HasLogFile"`

	RowArguments bool     `path:"arg_from_previous" label:"Copy results to arguments" tab:"Arguments"`
	Arguments    []string `path:"argument#" label:"Arguments" item:"Argument" is:"vars" when:"!RowArguments"`

	RowParameters bool        `path:"params_from_previous" label:"Copy results to parameters" tab:"Parameters"`
	PassAll       bool        `path:"parameters/pass_all_parameters" label:"Pass parameter values to sub job" default:"Y"`
	Parameters    []Parameter `path:"parameters/parameter" label:"Parameters"`
}

// Parameter is a value that an entry hands to the document that it runs.
type Parameter struct {
	Name  string `path:"name" label:"Parameter" is:"variable"`
	Field string `path:"stream_name" label:"Stream column name"`
	// Its variables are expanded for each row, and may be the parameters above it.
	Value string `path:"value" label:"Value" is:"ownvars"`
}

func (p Parameter) fromRow() bool { return strings.TrimSpace(p.Field) != "" }

// text is the field's value, which is blank unless the entry runs for every row.
func (p Parameter) text(c *entry.Context, r *entry.Row) (string, error) {
	switch {
	case !p.fromRow():
		return c.Vars.Expand(p.Value), nil
	case r == nil:
		return "", nil
	}
	text, err := r.Text(p.Field)
	if err != nil {
		return "", fmt.Errorf("parameter %s: %w", p.Name, err)
	}
	return text, nil
}

// run loads the document and calls turn once, or for every row.
func (s *Child) run(c *entry.Context, ref host.Reference, turn func(*graph.Document, *entry.Row) error) (bool, error) {
	return s.around(c, s.CreateLogFolder, func() error {
		doc, err := c.Host.Load(c.Scope, ref)
		if err != nil {
			return err
		}
		if !s.EveryRow {
			return turn(doc, nil)
		}
		return everyRow(c, func(r *entry.Row) error {
			c.Result.Rows = nil
			return turn(doc, r)
		})
	})
}

// everyRow calls turn for each result row until one fails. A resumed entry leaves out the rows that it had done.
func everyRow(c *entry.Context, turn func(*entry.Row) error) error {
	rows, done := c.Rows(), 0
	if c.Resumed != nil {
		done, c.Result = c.Resumed.Rows, c.Resumed.Result
		c.Log.Basicf("Resuming after row %d", done)
	}
	for n, r := range rows {
		if n < done {
			continue
		}
		if err := c.Ctx.Err(); err != nil {
			return err
		}
		if err := turn(&r); err != nil || c.Result.Errors > 0 {
			return err
		}
		if c.Advanced != nil {
			c.Advanced(entry.Progress{Rows: n + 1, Result: c.Result})
		}
	}
	return nil
}

// start runs the document that scope was entered for, handing it the row or its values.
func (s *Child) start(c *entry.Context, scope *host.Scope, r *entry.Row) (outcome result.Result, err error) {
	switch {
	case r != nil && s.RowArguments:
		if scope.Arguments, err = r.Texts(0); err != nil {
			return outcome, err
		}
	case s.RowArguments:
		scope.Arguments = nil
	case len(s.Arguments) > 0:
		scope.Arguments = s.Arguments
	}
	if r != nil && !s.RowArguments {
		c.Result.Rows = []*row.Batch{r.Batch}
	}
	child := host.Child{Scope: scope, Previous: c.Result, Server: s.Server, Caller: c.Scope, Detached: !s.Wait, Export: s.Export}
	child.Previous.EntryNr++
	if s.RunConfiguration == localConfiguration {
		child.Server = ""
	} else if err := s.Refusal(); err != nil {
		return outcome, err
	}
	return c.Host.Run(c.Ctx, child)
}

// Refusal is about a run configuration that names no place to run.
func (s *Child) Refusal() error {
	if s.RunConfiguration == "" || s.RunConfiguration == localConfiguration || s.Server != "" {
		return nil
	}
	return fmt.Errorf("the run configuration %q is not supported; use %s, or name a slave server", s.RunConfiguration, localConfiguration)
}

// absorb takes the counts of a run, and adds its files.
func absorb(c *entry.Context, outcome result.Result) {
	c.Result.Errors, c.Result.Lines, c.Result.Retrieved = outcome.Errors, outcome.Lines, outcome.Retrieved
	if len(outcome.Files) > 0 {
		c.Result = c.Result.WithFiles(outcome.Files...)
	}
}
