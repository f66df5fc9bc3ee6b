package database

import (
	"fmt"
	"strings"

	"spoon/engine/database"
	"spoon/engine/files"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[ExecSQL](spec.About{
		ID: "ExecSQL", Name: "Execute SQL script", Category: "Scripting", Icon: "scripting/sql", SideEffects: true,
		Help: "Runs SQL once, before any step starts, or for each row. Every statement is committed by itself. " +
			"Unless the parameters are bound, a row's values become part of the SQL's text.",
		Differences: []string{
			"A script is cut into statements by its database's own rules for strings, so PostgreSQL's $$ bodies stay whole.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// ExecSQL runs a script.
type ExecSQL struct {
	Connection string   `path:"connection" label:"Connection" is:"connection,required" inject:"CONNECTIONNAME"`
	SQL        string   `path:"sql" label:"SQL script to execute" is:"sql" inject:"SQL"`
	Single     bool     `path:"single_statement" label:"Execute as a single statement" inject:"EXECUTE_AS_SINGLE_STATEMENT"`
	Variables  bool     `path:"replace_variables" label:"Variable substitution" inject:"REPLACE_VARIABLES" is:"beside"`
	EachRow    bool     `path:"execute_each_row" label:"Execute for each row" tab:"Parameters" inject:"EXECUTE_FOR_EACH_ROW"`
	Bind       bool     `path:"set_params" label:"Bind parameters" when:"EachRow" inject:"BIND_PARAMETERS"`
	Quote      bool     `path:"quoteString" label:"Quote strings" when:"EachRow" inject:"QUOTE_STRINGS" is:"beside"`
	Arguments  []SQLArg `path:"arguments/argument" label:"Parameters" when:"EachRow" fill:"input"`
	Statistics `tab:"Statistics"`
}

// SQLArg is the field for one question mark.
type SQLArg struct {
	Field string `path:"name" label:"Field name to be used as argument" is:"field,required" inject:"PARAMETER_NAME"`
}

// Statistics names the fields that count what SQL did.
type Statistics struct {
	Inserted string `path:"insert_field" label:"Field to contain insert stats" is:"newfield" inject:"INSERT_STATS_FIELD|INSERT_STATS"`
	Updated  string `path:"update_field" label:"Field to contain update stats" is:"newfield" inject:"UPDATE_STATS_FIELD|UPDATE_STATS"`
	Deleted  string `path:"delete_field" label:"Field to contain delete stats" is:"newfield" inject:"DELETE_STATS_FIELD|DELETE_STATS"`
	Read     string `path:"read_field" label:"Field to contain read stats" is:"newfield" inject:"READ_STATS_FIELD|READ_STATS"`
}

func (s Statistics) names() []string { return []string{s.Updated, s.Inserted, s.Deleted, s.Read} }

func (s Statistics) addTo(in *row.Layout) *row.Layout {
	for _, name := range s.names() {
		if name != "" {
			in = in.Add(step.Counter(name))
		}
	}
	return in
}

func (s Statistics) appendTo(values []value.Value, lines result.Lines) []value.Value {
	for i, n := range []int64{lines.Updated, lines.Output, lines.Deleted, lines.Read} {
		if s.names()[i] != "" {
			values = append(values, value.OfInt(n))
		}
	}
	return values
}

func (s *ExecSQL) RunsRowText() bool { return s.EachRow && !s.Bind && len(s.Arguments) > 0 }

func (s *ExecSQL) Layout(d *step.Design) (*row.Layout, error) {
	if s.EachRow {
		return s.addTo(d.In), nil
	}
	return s.addTo(row.NewLayout()), nil
}

func (s *ExecSQL) Open(c *step.Context) (step.Work, error) {
	db, err := connect(c, s.Connection)
	if err != nil {
		return nil, err
	}
	sql := withVariables(c.Vars.Expand, s.SQL, s.Variables)
	if s.EachRow {
		r := &scriptRunner{session: db, Statistics: s.Statistics, code: "ExecSQL001", single: s.Single}
		return r.work(func(in *row.Layout) (rowScript, error) { return s.bind(db, sql, in) }), nil
	}
	lines, err := db.runScript(db.ScriptCalls(sql, s.Single), s.Single)
	return func() error {
		out, err := c.Layout(nil)
		if err != nil {
			return err
		}
		w := step.NewRowWriter(c, out)
		return w.Finish(w.Add(s.appendTo(nil, lines)...))
	}, err
}

func (s *ExecSQL) bind(db *session, sql string, in *row.Layout) (rowScript, error) {
	places, err := in.FindAll(mapped(s.Arguments, func(a SQLArg) string { return a.Field }))
	switch {
	case err != nil:
		return nil, err
	case s.Bind:
		return s.binding(db, sql, in, places), nil
	}
	return s.substituting(db, sql, in, places)
}

// substituting puts a value's text in the place of every question mark, even within quotes.
func (s *ExecSQL) substituting(db *session, sql string, in *row.Layout, places []int) (rowScript, error) {
	parts := strings.Split(sql, "?")
	if len(parts)-1 > len(places) {
		return nil, fmt.Errorf("the SQL has %d question marks, but only %d parameters are listed", len(parts)-1, len(places))
	}
	texts := make([]func([]value.Value) string, len(places))
	for i, at := range places {
		var err error
		if texts[i], err = files.TextOf(db.c, in, in.Fields[at].Name); err != nil {
			return nil, err
		}
	}
	return func(values []value.Value) ([]database.Call, error) {
		var script strings.Builder
		for i, part := range parts[:len(parts)-1] {
			text := texts[i](values)
			if s.Quote && in.Fields[places[i]].Type == value.String {
				text = db.Literal(text)
			}
			script.WriteString(part + text)
		}
		return db.ScriptCalls(script.String()+parts[len(parts)-1], s.Single), nil
	}, nil
}

// binding gives each statement of a script all the parameters or, when they add up, its share of them.
func (s *ExecSQL) binding(db *session, sql string, in *row.Layout, places []int) rowScript {
	texts := db.Split(sql)
	if s.Single && db.Family() != database.PostgreSQL && db.Family() != database.SQLite {
		texts = []string{sql}
	}
	var statements []*database.Statement
	var shares [][]int
	rest := places
	for _, text := range texts {
		share := places
		if n := db.Markers(text); db.Markers(sql) == len(places) {
			share, rest = rest[:n], rest[n:]
		} else if n == 0 {
			share = nil
		}
		statements, shares = append(statements, db.Prepare(text, fieldsAt(in, share)...)), append(shares, share)
	}
	return func(values []value.Value) (calls []database.Call, _ error) {
		for i, st := range statements {
			calls = append(calls, st.With(mapped(shares[i], func(at int) value.Value { return values[at] })...))
		}
		return calls, nil
	}
}
