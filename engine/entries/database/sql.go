// Package database holds the job entries that use databases.
package database

import (
	"strings"

	"spoon/engine/database"
	"spoon/engine/entry"
	"spoon/engine/spec"
)

func init() {
	entry.Register[SQL](spec.About{
		ID: "SQL", Name: "SQL", Category: "Scripting", Icon: "scripting/sql", SideEffects: true,
		Help: "Runs an SQL script. Each statement is committed by itself, and the first that fails ends the script.",
		Differences: []string{
			"A script is cut into statements by its database's own rules for strings, so PostgreSQL's $$ bodies stay whole.",
		},
	}, entry.Traits{})
}

// SQL runs a script.
type SQL struct {
	Connection string `path:"connection" label:"Connection" is:"connection,required"`
	FromFile   bool   `path:"sqlfromfile" label:"SQL from file" spell:"T/F"`
	File       string `path:"sqlfilename" label:"SQL file name" is:"file,vars,required" when:"FromFile"`
	Single     bool   `path:"sendOneStatement" label:"Send SQL as single statement" spell:"T/F"`
	Variables  bool   `path:"useVariableSubstitution" label:"Use variable substitution" spell:"T/F"`
	Script     string `path:"sql" label:"SQL script" is:"sql" when:"!FromFile"`
}

// using connects for as long as do runs.
func using(c *entry.Context, connection string, do func(*database.Session) (bool, error)) (bool, error) {
	s, err := database.Open(c.Ctx, c.Scope, connection)
	if err != nil {
		return false, err
	}
	defer s.Close()
	return do(s)
}

func (e *SQL) Run(c *entry.Context) (_ bool, err error) {
	script := e.Script
	if e.FromFile {
		if script, err = database.ReadScript(c.Scope, e.File); err != nil {
			return false, err
		}
	}
	if e.Variables {
		script = c.Vars.Expand(script)
	}
	if strings.TrimSpace(script) == "" {
		return c.Result.OK, nil
	}
	c.Log.Detailedf("SQL: %s", script)
	return using(c, e.Connection, func(s *database.Session) (bool, error) {
		_, err := s.Run(c.Ctx, script, e.Single)
		return true, err
	})
}
