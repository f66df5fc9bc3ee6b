package database

import (
	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Update](spec.About{
		ID: "Update", Name: "Update", Category: "Output", Icon: "output/database-edit", SideEffects: true,
		Help:        "Looks each row up in a table, and updates what it finds when that differs.",
		Differences: []string{keepsGoodRows},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Update updates rows.
type Update struct {
	Connection    string       `path:"connection" label:"Connection" is:"connection,required" inject:"CONNECTIONNAME"`
	Schema        string       `path:"lookup/schema" label:"Target schema" is:"schema,vars" inject:"SCHEMA_NAME"`
	Table         string       `path:"lookup/table" label:"Target table" is:"table,vars,required" inject:"TABLE_NAME"`
	Commit        spec.Number  `path:"commit" label:"Commit size" default:"0" new:"100" inject:"COMMIT_SIZE" help:"0 commits every change."`
	UseBatch      bool         `path:"use_batch" label:"Use batch updates" inject:"BATCH_UPDATE" inert:"updates are always sent in batches"`
	SkipLookup    bool         `path:"skip_lookup" label:"Skip lookup" inject:"SKIP_LOOKUP" is:"beside"`
	IgnoreMissing bool         `path:"error_ignored" label:"Ignore lookup failure" when:"!SkipLookup" inject:"IGNORE_LOOKUP_FAILURE"`
	FlagField     string       `path:"ignore_flag_field" label:"Flag field (key found)" is:"newfield,beside" inject:"FLAG_FIELD"`
	Keys          []Key        `path:"lookup/key" label:"The keys to look up the values" is:"required" fill:"input"`
	Values        []Assignment `path:"lookup/value" label:"Update fields" is:"required" fill:"input" button:"Get update fields"`
}

func (*Update) Needs() step.Need { return step.NeedsPassed }

func (s *Update) Layout(d *step.Design) (*row.Layout, error) {
	if s.FlagField != "" {
		return d.In.Add(value.TypeDefaults(s.FlagField, value.Boolean)), nil
	}
	return d.In, nil
}

func (s *Update) change() *keyedChange {
	values := mapped(s.Values, func(a Assignment) OptionalAssignment { return OptionalAssignment{a, true} })
	return &keyedChange{schema: s.Schema, table: s.Table, keys: s.Keys, values: values, looksUp: !s.SkipLookup}
}

// TableDesign is the table that the step updates.
func (s *Update) TableDesign(d *step.Design, db *database.Database) (database.TableDesign, error) {
	return s.change().design(db, d.In)
}

func (s *Update) Open(c *step.Context) (step.Work, error) {
	var flags *value.Column
	change := s.change()
	change.decide = func(i int, found, differs bool) (action, error) {
		flags.Set(i, value.OfBool(found || s.SkipLookup))
		switch {
		case s.SkipLookup || differs:
			return updateRow, nil
		case found || s.IgnoreMissing:
			return skipRow, nil
		}
		return missRow, nil
	}
	w, err := openWriter(c, s.Connection, s.Table, s.Commit, "UPD001")
	return change.work(w, func(n int) []*value.Column {
		if flags = value.NewColumn(value.Boolean, n); s.FlagField == "" {
			return nil
		}
		return []*value.Column{flags}
	}), err
}
