package database

import (
	"fmt"
	"strings"

	"spoon/engine/database"
	"spoon/engine/spec"
	"spoon/engine/step"
)

// keepsGoodRows is a difference that the steps which change tables share.
const keepsGoodRows = "With an error hop on PostgreSQL, only the refused row is rejected. Kettle rolls back the rows before it and rejects those after."

func init() {
	step.Register[InsertUpdate](spec.About{
		ID: "InsertUpdate", Name: "Insert / update", Category: "Output", Icon: "output/database-sync", SideEffects: true,
		Help:        "Looks each row up in a table, inserts it when it is not there, and updates it when it differs.",
		Differences: []string{keepsGoodRows},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// InsertUpdate inserts or updates rows.
type InsertUpdate struct {
	step.SameLayout
	Connection string               `path:"connection" label:"Connection" is:"connection,required" inject:"CONNECTIONNAME"`
	Schema     string               `path:"lookup/schema" label:"Target schema" is:"schema,vars" inject:"SCHEMA_NAME"`
	Table      string               `path:"lookup/table" label:"Target table" is:"table,vars,required" inject:"TABLE_NAME"`
	Commit     spec.Number          `path:"commit" label:"Commit size" default:"0" new:"100" inject:"COMMIT_SIZE" help:"0 commits every change."`
	NoUpdates  bool                 `path:"update_bypassed" label:"Don't perform any updates" inject:"DO_NOT"`
	Keys       []Key                `path:"lookup/key" label:"The keys to look up the values" is:"required" fill:"input"`
	Values     []OptionalAssignment `path:"lookup/value" label:"Update fields" is:"required" fill:"input" button:"Get update fields"`
}

func (s *InsertUpdate) Validate() error {
	seen := map[string]bool{}
	for _, v := range s.Values {
		if seen[strings.ToLower(v.Column)] {
			return fmt.Errorf("the column %q is listed twice among the update fields", v.Column)
		}
		seen[strings.ToLower(v.Column)] = true
	}
	return nil
}

func (s *InsertUpdate) change() *keyedChange {
	values := mapped(s.Values, func(v OptionalAssignment) OptionalAssignment { v.Update = v.Update && !s.NoUpdates; return v })
	return &keyedChange{
		schema: s.Schema, table: s.Table, keys: s.Keys, values: values, inserts: true, looksUp: true,
		decide: func(_ int, found, differs bool) (action, error) {
			switch {
			case !found:
				return insertRow, nil
			case differs:
				return updateRow, nil
			}
			return skipRow, nil
		},
	}
}

// TableDesign is the table that takes the step's rows.
func (s *InsertUpdate) TableDesign(d *step.Design, db *database.Database) (database.TableDesign, error) {
	return s.change().design(db, d.In)
}

func (*InsertUpdate) Needs() step.Need { return step.NeedsPassed }

func (s *InsertUpdate) Open(c *step.Context) (step.Work, error) {
	w, err := openWriter(c, s.Connection, s.Table, s.Commit, "ISU001")
	return s.change().work(w, nil), err
}
