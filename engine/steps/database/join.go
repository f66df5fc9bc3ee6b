package database

import (
	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Join](spec.About{
		ID: "DBJoin", Name: "Database join", Category: "Lookup", Icon: "lookup/database-join",
		Help: "Runs a query for each row, with its fields in the place of the question marks, and joins the row to each result.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Join joins each row to a query's results.
type Join struct {
	Connection string          `path:"connection" label:"Connection" is:"connection,required"`
	SQL        string          `path:"sql" label:"SQL" is:"sql,required"`
	Limit      int             `path:"rowlimit" label:"Number of rows to return" help:"For each row. 0 means all."`
	Outer      bool            `path:"outer_join" label:"Outer join"`
	Variables  bool            `path:"replace_vars" label:"Replace variables"`
	Parameters []JoinParameter `path:"parameter/field" label:"The parameters to use" fill:"input"`
}

// JoinParameter is the field for one question mark.
type JoinParameter struct {
	Field string     `path:"name" label:"Parameter field name" is:"field,required"`
	Type  value.Type `path:"type" label:"Parameter type" inert:"the field's own type is used"`
}

func (s *Join) places(in *row.Layout) ([]int, error) {
	return in.FindAll(mapped(s.Parameters, func(p JoinParameter) string { return p.Field }))
}

func (*Join) Needs() step.Need { return step.NeedsPassed }

func (s *Join) Layout(d *step.Design) (*row.Layout, error) {
	places, err := s.places(d.In)
	if err != nil {
		return nil, err
	}
	added, err := describeQuery(d, s.Connection, withVariables(d.Vars.Expand, s.SQL, s.Variables), fieldsAt(d.In, places))
	if err != nil {
		return nil, err
	}
	return d.In.Add(added.Fields...), nil
}

// joiner sends the rows of a batch with what was found for them.
type joiner struct {
	c   *step.Context
	in  *row.Batch
	out *row.Layout
}

func (j *joiner) send(owners, places []int32, rows *row.Batch) error {
	if j.out == nil {
		j.out = j.in.Layout.Add(originated(j.c, rows.Layout.Fields)...)
	}
	return sendInBatches(j.c, &row.Batch{Layout: j.out, Columns: j.in.Take(owners).Plus(rows.Take(places).Columns...), Len: len(owners)})
}

func (s *Join) Open(c *step.Context) (step.Work, error) {
	db, err := connect(c, s.Connection)
	j := &joiner{c: c}
	m := &matcher{session: db, limit: int64(max(s.Limit, 0)), outer: s.Outer, found: j.send}
	var st *database.Statement
	return func() error {
		return c.Each(func(b *row.Batch) error {
			places, err := s.places(b.Layout)
			if err != nil {
				return err
			}
			args := pick(b, places)
			if j.in = b; st == nil {
				st = db.Prepare(withVariables(c.Vars.Expand, s.SQL, s.Variables), args.Layout.Fields...)
			}
			for at := 0; at < b.Len && err == nil; at++ {
				at, err = m.run(st, args, at)
				err = c.RejectIfBad(b, at, badIfRefused("DBJOIN001", err))
			}
			return err
		})
	}, err
}
