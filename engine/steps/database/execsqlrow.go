package database

import (
	"fmt"

	"spoon/engine/database"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[ExecSQLRow](spec.About{
		ID: "ExecSQLRow", Name: "Execute row SQL script", Category: "Scripting", Icon: "scripting/sql", SideEffects: true,
		Help: "Runs the SQL that each row holds, or that is in the file that it names.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// ExecSQLRow runs each row's own script.
type ExecSQLRow struct {
	Connection string `path:"connection" label:"Connection" is:"connection,required" inject:"CONNECTION_NAME"`
	Commit     int    `path:"commit" label:"Commit" new:"1" inject:"COMMIT_SIZE" help:"After how many rows. 0 commits every statement."`
	Single     bool   `path:"sendOneStatement" label:"Send SQL as single statement" default:"Y" inject:"SEND_SINGLE_STATEMENT"`
	Field      string `path:"sql_field" label:"SQL field name" is:"field,required" inject:"SQL_FIELD_NAME"`
	FromFile   bool   `path:"sqlFromfile" label:"Read SQL from file" inject:"READ_SQL_FROM_FILE"`
	Statistics
}

func (*ExecSQLRow) RunsRowText() bool { return true }

func (s *ExecSQLRow) Layout(d *step.Design) (*row.Layout, error) { return s.addTo(d.In), nil }

func (s *ExecSQLRow) Open(c *step.Context) (step.Work, error) {
	const code = "ExecSQLRow001"
	db, err := connect(c, s.Connection)
	if err != nil {
		return nil, err
	}
	r := &scriptRunner{session: db, Statistics: s.Statistics, code: code, single: s.Single, commitSize: int64(max(s.Commit, 0))}
	return r.work(func(in *row.Layout) (rowScript, error) {
		text, err := files.TextOf(c, in, s.Field)
		return func(values []value.Value) (_ []database.Call, err error) {
			sql := text(values)
			if sql == "" {
				return nil, step.BadRow("", code, fmt.Errorf("the field %q is empty", s.Field))
			} else if s.FromFile {
				if sql, err = database.ReadScript(c.Scope, sql); err != nil {
					return nil, step.BadRow("", code, err)
				}
			}
			return db.ScriptCalls(sql, s.Single), nil
		}, err
	}), nil
}
