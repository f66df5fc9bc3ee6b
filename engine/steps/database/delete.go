package database

import (
	"spoon/engine/database"
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[Delete](spec.About{
		ID: "Delete", Name: "Delete", Category: "Output", Icon: "output/database-delete", SideEffects: true,
		Help:        "Deletes the rows of a table that match each row's keys.",
		Differences: []string{keepsGoodRows},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Delete deletes rows.
type Delete struct {
	step.SameLayout
	Connection string      `path:"connection" label:"Connection" is:"connection,required" inject:"CONNECTIONNAME"`
	Schema     string      `path:"lookup/schema" label:"Target schema" is:"schema,vars" inject:"TARGET_SCHEMA"`
	Table      string      `path:"lookup/table" label:"Target table" is:"table,vars,required" inject:"TARGET_TABLE"`
	Commit     spec.Number `path:"commit" label:"Commit size" default:"0" new:"100" inject:"COMMIT_SIZE" help:"0 commits every change."`
	Keys       []Key       `path:"lookup/key" label:"The keys to look up the values" is:"required" fill:"input"`
}

func (s *Delete) change() *keyedChange {
	return &keyedChange{
		schema: s.Schema, table: s.Table, keys: s.Keys,
		decide: func(int, bool, bool) (action, error) { return deleteRow, nil },
	}
}

// TableDesign is the table that the step deletes from.
func (s *Delete) TableDesign(d *step.Design, db *database.Database) (database.TableDesign, error) {
	return s.change().design(db, d.In)
}

func (*Delete) Needs() step.Need { return step.NeedsPassed }

func (s *Delete) Open(c *step.Context) (step.Work, error) {
	w, err := openWriter(c, s.Connection, s.Table, s.Commit, "DEL001")
	return s.change().work(w, nil), err
}
