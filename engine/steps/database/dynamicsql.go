package database

import (
	"fmt"
	"slices"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[DynamicSQL](spec.About{
		ID: "DynamicSQLRow", Name: "Dynamic SQL row", Category: "Lookup", Icon: "lookup/sql", SideEffects: true,
		Help: "Runs the query that each row holds, and joins the row to each result. All queries must give the template's fields.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// DynamicSQL joins each row to the results of the query that it holds.
type DynamicSQL struct {
	Connection   string `path:"connection" label:"Connection" is:"connection,required"`
	Field        string `path:"sql_fieldname" label:"SQL field name" is:"field,required"`
	Limit        int    `path:"rowlimit" label:"Number of rows to return" help:"For each row. 0 means all."`
	Outer        bool   `path:"outer_join" label:"Outer join"`
	Variables    bool   `path:"replace_vars" label:"Replace variables"`
	OnlyOnChange bool   `path:"query_only_on_change" label:"Query only on parameters change" help:"A query that is the same as the row's before is not run again."`
	Template     string `path:"sql" label:"Template SQL (to retrieve metadata)" is:"sql,required" help:"It gives the names and types of the new fields."`
}

func (*DynamicSQL) RunsRowText() bool { return true }

func (s *DynamicSQL) Layout(d *step.Design) (*row.Layout, error) {
	added, err := describeQuery(d, s.Connection, withVariables(d.Vars.Expand, s.Template, s.Variables), nil)
	if err != nil {
		return nil, err
	}
	return d.In.Add(added.Fields...), nil
}

// dynamicRun is a running DynamicSQL.
type dynamicRun struct {
	matcher
	joiner   joiner
	settings *DynamicSQL
	template *row.Layout

	lastSQL string
	results []heldResult // of lastSQL, when it may be needed again
}

type heldResult struct {
	places []int32
	rows   *row.Batch
}

func (s *DynamicSQL) Open(c *step.Context) (step.Work, error) {
	db, err := connect(c, s.Connection)
	r := &dynamicRun{matcher: matcher{session: db, limit: int64(max(s.Limit, 0)), outer: s.Outer}, joiner: joiner{c: c}, settings: s}
	r.found = r.take
	return func() error { return c.Each(r.join) }, err
}

func (r *dynamicRun) join(b *row.Batch) error {
	s := r.settings
	if r.joiner.in = b; r.template == nil {
		columns, err := r.Describe(r.ctx, r.Once(withVariables(r.c.Vars.Expand, s.Template, s.Variables), nil).Statement)
		if err != nil {
			return fmt.Errorf("the template: %w", err)
		}
		r.template = database.Layout(columns)
	}
	queries, err := textColumn(r.c, b, s.Field)
	for i := 0; err == nil && i < b.Len; i++ {
		if r.c.Ctx.Err() != nil {
			return step.ErrStopped
		}
		err = r.c.RejectIfBad(b, i, badIfRefused("DynamicSQLRow001", r.query(withVariables(r.c.Vars.Expand, queries[i], s.Variables), i)))
	}
	return err
}

func (r *dynamicRun) query(sql string, i int) error {
	if !r.settings.OnlyOnChange || sql != r.lastSQL {
		r.lastSQL, r.results = "", nil
		_, err := r.one(r.Once(sql, nil), i)
		if err == nil {
			r.lastSQL = sql
		}
		return err
	}
	for _, held := range r.results {
		if err := r.joiner.send(slices.Repeat([]int32{int32(i)}, len(held.places)), held.places, held.rows); err != nil {
			return err
		}
	}
	return nil
}

func (r *dynamicRun) take(owners, places []int32, rows *row.Batch) error {
	if rows.Len == 0 {
		rows = row.Empty(r.template)
	}
	if !slices.EqualFunc(rows.Layout.Fields, r.template.Fields, func(a, b value.Meta) bool { return a.Type == b.Type }) {
		return step.BadRow("", "DynamicSQLRow001", fmt.Errorf("the query gives %s, but the template gives %s", rows.Layout, r.template))
	}
	if rows = rows.As(r.template); r.settings.OnlyOnChange {
		r.results = append(r.results, heldResult{places, rows})
	}
	return r.joiner.send(owners, places, rows)
}
