package database

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/value"
	"spoon/engine/value/calendar"
)

// Statement is SQL with a ? for each parameter. It belongs to the session that made it, and is prepared on first use.
type Statement struct {
	SQL string

	db     *Database
	params []value.Meta
	kind   statementKind
	table  Table
	into   []string // the columns that are inserted or set, quoted
	where  string
	// asSet is the statement for many rows at once, with setSource where they are joined in.
	asSet    string
	givesKey bool
	once     bool // it is not worth keeping prepared

	keepsFinding bool // see KeepingMatches
	apart        bool // its look-ups have turned out not to be joinable

	joined   map[jointKey]*Statement
	places   []argumentOf // of a joined statement's parameters
	branch   *branch
	prepared any // the link's
	zones    []*calendar.Zone
	columns  []Column
}

// statementKind is in the order in which independent changes are made together.
type statementKind uint8

const (
	otherKind statementKind = iota
	selectKind
	insertKind
	updateKind
	deleteKind
)

const setSource = "\x00"

// Call is a statement with one row of arguments.
type Call struct {
	Statement *Statement
	Args      *row.Batch // a column for each parameter; nil when there are none
	Row       int
	// Result is set by making the call: the generated key if the statement gives one, and else the rows changed.
	Result int64

	parts []Call // that a joined call stands for, in the place of Args
}

// Inserts reports whether the statement came from Insert.
func (st *Statement) Inserts() bool { return st.kind == insertKind }

// Calls is a call of the statement for each row of args.
func (st *Statement) Calls(args *row.Batch) []Call {
	calls := make([]Call, args.Len)
	for i := range calls {
		calls[i] = Call{Statement: st, Args: args, Row: i}
	}
	return calls
}

// With is a call of the statement with these arguments.
func (st *Statement) With(args ...value.Value) Call {
	one := row.NewBuilder(&row.Layout{Fields: st.params})
	one.Add(args...)
	return Call{Statement: st, Args: one.Batch()}
}

// Prepare makes a statement whose parameters are the fields.
func (d *Database) Prepare(sql string, params ...value.Meta) *Statement {
	return &Statement{SQL: sql, db: d, params: params}
}

// Once is a call, with the first row of args, of a statement that is not used again. Args may be nil.
func (d *Database) Once(sql string, args *row.Batch) Call {
	st := &Statement{SQL: sql, db: d, once: true}
	if args != nil {
		st.params = args.Layout.Fields
	}
	return Call{Statement: st, Args: args}
}

// Insert makes the statement that adds a row.
func (d *Database) Insert(table Table, columns []string, params []value.Meta) *Statement {
	into := d.quoteAll(columns)
	sql := "INSERT INTO " + table.SQL + " (" + strings.Join(into, ", ") + ") VALUES " + markerRow(len(columns))
	return &Statement{SQL: sql, db: d, params: params, kind: insertKind, table: table, into: into}
}

func markerRow(n int) string { return "(" + repeated(n, ", ", "?") + ")" }

// InsertGivingKey is Insert for calls whose Result is the key that the database generated.
// Where the database has to be told the key's column, a blank one means the table's first.
func (d *Database) InsertGivingKey(table Table, columns []string, params []value.Meta, key string) (*Statement, error) {
	if !d.GeneratesKeys() {
		return nil, fmt.Errorf("the %s database of connection %q does not give generated keys", d.address.kind, d.Name())
	}
	return d.GivingKey(d.Insert(table, columns, params), key), nil
}

// GivingKey changes any INSERT as InsertGivingKey does, for a database that GeneratesKeys.
func (d *Database) GivingKey(st *Statement, key string) *Statement {
	returned := "*"
	if key != "" {
		returned = d.Quote(key)
	}
	st.SQL, st.givesKey = st.SQL+strings.ReplaceAll(d.dialect.insertKey, "%s", returned), true
	return st
}

// Update makes the statement that sets columns. Its parameters are their values and then those of where.
func (d *Database) Update(table Table, columns []string, where string, params []value.Meta) *Statement {
	into := d.quoteAll(columns)
	head := "UPDATE " + table.SQL + " SET " + strings.Join(into, " = ?, ") + " = ?"
	return &Statement{
		SQL: head + " WHERE " + where, asSet: head + " FROM " + setSource + " WHERE " + where,
		db: d, params: params, kind: updateKind, table: table, into: into, where: where,
	}
}

// KeepingMatches says of a statement from Update that no assignment changes which rows its condition finds.
// MySQL can only then make its calls together.
func (st *Statement) KeepingMatches(keeps bool) *Statement {
	st.keepsFinding = keeps
	return st
}

// Delete makes the statement that removes rows.
func (d *Database) Delete(table Table, where string, params []value.Meta) *Statement {
	head := "DELETE FROM " + table.SQL
	return &Statement{
		SQL: head + " WHERE " + where, asSet: head + " USING " + setSource + " WHERE " + where,
		db: d, params: params, kind: deleteKind, table: table, where: where,
	}
}

// Select makes the statement that looks up columns. Where and orderBy are SQL, and may be blank.
func (d *Database) Select(table Table, columns []string, where, orderBy string, params []value.Meta) *Statement {
	list := strings.Join(d.quoteAll(columns), ", ")
	if len(columns) == 0 {
		list = "1"
	}
	sql := "SELECT " + list + " FROM " + table.SQL
	if where != "" {
		sql += " WHERE " + where
	}
	if orderBy != "" {
		sql += " ORDER BY " + orderBy
	}
	return &Statement{SQL: sql, db: d, params: params, kind: selectKind, table: table}
}

// NullParameter is the condition that a parameter is null.
func (d *Database) NullParameter() string {
	if d.dialect.nullParameter != "" {
		return d.dialect.nullParameter
	}
	return "? IS NULL"
}

// native is sql with the database's own parameter markers. With no parameters, a question mark is just that.
func (st *Statement) native(sql string) (string, error) {
	d := st.db
	if len(st.params) == 0 {
		return sql, nil
	}
	if markers := d.Markers(st.SQL); markers != len(st.params) {
		return "", fmt.Errorf("the statement has %d question marks, but %d values are given for them", markers, len(st.params))
	}
	if d.dialect.marker == "" {
		return sql, nil
	}
	return d.dialect.replaceMarkers(sql, func(n int) string { return d.dialect.marker + strconv.Itoa(n) }), nil
}

// Exec runs SQL that has no parameters, as one statement, and gives the number of rows that it changed.
func (s *Session) Exec(ctx context.Context, sql string) (int64, error) {
	defer s.hold()()
	changed, err := s.link.exec(ctx, sql)
	return changed, s.explain(ctx, sql, err)
}

// Do makes one call, and gives its Result.
func (s *Session) Do(ctx context.Context, call Call) (int64, error) {
	defer s.hold()()
	calls := []Call{call}
	_, err := s.link.run(ctx, calls, false, nil)
	return calls[0].Result, s.explain(ctx, call.Statement.SQL, err)
}

// Execute makes any one call, and counts the rows that it read, inserted, updated or deleted.
// As in Kettle, what a script that is sent as a single statement reads is not counted.
func (s *Session) Execute(ctx context.Context, call Call, single bool) (lines result.Lines, err error) {
	st := call.Statement
	switch {
	case !single && s.Verb(st.SQL) == "SELECT":
		err = s.Query(ctx, call, 0, func(b *row.Batch) error { lines.Read += int64(b.Len); return nil })
		return lines, err
	case len(st.params) == 0:
		call.Result, err = s.Exec(ctx, st.SQL)
	default:
		call.Result, err = s.Do(ctx, call)
	}
	return call.Lines(), err
}

// Lines counts the rows that a call, once made, has inserted, updated or deleted.
func (c Call) Lines() (lines result.Lines) {
	switch c.Statement.db.Verb(c.Statement.SQL) {
	case "INSERT":
		lines.Output = c.Result
	case "UPDATE":
		lines.Updated = c.Result
	case "DELETE":
		lines.Deleted = c.Result
	}
	return lines
}

// SendsAhead reports whether a Writer makes such calls of a user's SQL as Execute would, without waiting for each.
func (d *Database) SendsAhead(st *Statement) bool {
	return d.dialect.guardsCalls() && slices.Contains([]string{"INSERT", "UPDATE", "DELETE"}, d.Verb(st.SQL)) &&
		(!strings.Contains(st.SQL, ";") || len(d.Split(st.SQL)) == 1)
}

// ScriptCalls is a call for each statement of a script or, with single, for the whole text.
func (d *Database) ScriptCalls(script string, single bool) (calls []Call) {
	statements := d.Split(script)
	if single && len(statements) > 0 {
		statements = []string{strings.TrimSpace(script)}
	}
	for _, sql := range statements {
		calls = append(calls, d.Once(sql, nil))
	}
	return calls
}

// ExecuteAll makes calls in turn, until one fails.
func (s *Session) ExecuteAll(ctx context.Context, calls []Call, single bool) (total result.Lines, err error) {
	for _, call := range calls {
		lines, err := s.Execute(ctx, call, single)
		if total = total.Plus(lines); err != nil {
			return total, err
		}
	}
	return total, nil
}

// Script runs the statements of a script in turn, until one fails.
func (s *Session) Script(ctx context.Context, script string) (result.Lines, error) {
	return s.Run(ctx, script, false)
}

// Run is Script or, with single, sends the text as one statement.
func (s *Session) Run(ctx context.Context, script string, single bool) (result.Lines, error) {
	return s.ExecuteAll(ctx, s.ScriptCalls(script, single), single)
}

// Truncate empties a table. Within a whole transaction it deletes the rows, which every database can undo.
func (s *Session) Truncate(ctx context.Context, table Table) error {
	sql := s.TruncateSQL(table)
	if s.whole {
		sql = "DELETE FROM " + table.SQL
	}
	_, err := s.Exec(ctx, sql)
	return err
}

// TruncateSQL is the statement that empties a table.
func (d *Database) TruncateSQL(table Table) string { return d.naming(d.dialect.truncate, table) }

// naming puts a table in the place of %s, and its name as a string in that of %q.
func (d *Database) naming(sql string, table Table) string {
	return strings.NewReplacer("%s", table.SQL, "%q", d.Literal(table.SQL)).Replace(sql)
}

// NextValues takes n values from a sequence.
func (s *Session) NextValues(ctx context.Context, sequence Table, n int) ([]int64, error) {
	if s.dialect.nextValue == "" {
		return nil, fmt.Errorf("the %s database of connection %q has no sequences", s.address.kind, s.Name())
	}
	found, err := s.Lookup(ctx, s.Once(s.naming(s.dialect.nextValue, sequence), nil).Statement, &row.Batch{Layout: row.NewLayout(), Len: n}, 1)
	if err != nil {
		return nil, err
	}
	values, err := s.as(found.Rows, 0, value.Integer)
	if err != nil {
		return nil, err
	}
	return values.Ints, nil
}

// as gives a result's column in a type.
func (d *Database) as(rows *row.Batch, at int, t value.Type) (*value.Column, error) {
	converter, err := d.scope.Values.Converter(rows.Layout.Fields[at], value.NewMeta("", t))
	if err != nil {
		return nil, err
	}
	column, faults := converter.ConvertColumn(rows.Columns[at])
	if len(faults) > 0 {
		return nil, faults[0].Err
	}
	return column, nil
}
