package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"spoon/engine/value"
)

func (l *pgLink) together(ctx context.Context, calls []Call, found *finder) error {
	st := calls[0].Statement
	if !l.modern {
		return l.insertRows(ctx, calls)
	}
	p, err := l.prepare(ctx, st, false)
	switch {
	case err != nil:
		return err
	case st.kind == insertKind:
		return l.copyIn(ctx, p, calls)
	case len(st.params) == 0:
		return errNotTogether
	}
	return l.asSet(ctx, p, calls, found)
}

// insertRows adds rows with statements of many rows each.
func (l *pgLink) insertRows(ctx context.Context, calls []Call) error {
	const mostParameters = 30000
	if calls[0].Statement.kind != insertKind {
		return errNotTogether
	}
	return inPieces(calls, mostParameters, func(piece []Call) error {
		_, err := l.run(ctx, []Call{joinCalls(piece, multiRowInsert(piece[0].Statement, len(piece)))}, false, nil)
		return err
	})
}

// asSet makes the calls as one statement, joined to an array of each parameter's values.
func (l *pgLink) asSet(ctx context.Context, p *pgStatement, calls []Call, found *finder) error {
	st := calls[0].Statement
	arrays, names, values := make([]string, len(st.params)), make([]string, len(st.params)), make([][]byte, len(st.params))
	for i, oid := range p.oids {
		t, known := pgTypes[oid]
		if !known {
			return errNotTogether
		}
		// The subquery hides the array's length, so that the planner uses the indexes it would for one row.
		arrays[i] = "(SELECT $" + strconv.Itoa(i+1) + "::pg_catalog." + t.name + "[])"
		names[i], values[i] = "spoon_"+strconv.Itoa(i+1), st.pgArray(calls, i)
	}
	source := "unnest(" + strings.Join(arrays, ", ") + ") WITH ORDINALITY AS spoon_args(" + strings.Join(names, ", ") + ", spoon_0)"
	sql := st.asSet
	if found != nil {
		sql = "SELECT spoon_0, spoon_found.* FROM " + setSource + ", LATERAL (" + st.SQL + "\nLIMIT " + pgLimit(found.limit) + " OFFSET 0) AS spoon_found"
		found.out = newCollector(p.columns, l.zone, true)
	}
	sql = l.db.dialect.replaceMarkers(sql, func(n int) string { return "spoon_args." + names[n-1] })
	l.queue(&pgproto3.Parse{Query: strings.Replace(sql, setSource, source, 1)})
	l.queue(&pgproto3.Bind{Parameters: values})
	l.queue(&pgproto3.Execute{})
	l.queue(&pgproto3.Sync{})
	err := l.exchange(ctx, func(message pgproto3.BackendMessage) error {
		data, ok := message.(*pgproto3.DataRow)
		if !ok || found == nil {
			return nil
		}
		n, _ := parseInteger(data.Values[0])
		if int(n) <= len(found.ends) {
			return errNotTogether
		}
		found.skipTo(int(n) - 1)
		return found.out.addTexts(data.Values[1:])
	})
	if found != nil && err == nil {
		found.skipTo(len(calls))
	}
	return err
}

func pgLimit(limit int64) string {
	if limit == 0 {
		return "ALL"
	}
	return strconv.FormatInt(limit, 10)
}

// pgArray writes one parameter of all the calls as an array.
func (st *Statement) pgArray(calls []Call, param int) []byte {
	array, text := append(make([]byte, 0, 16*len(calls)), '{'), []byte(nil)
	for _, call := range calls {
		switch column := call.Args.Columns[param]; {
		case st.db.scope.Values.IsNullAt(column, call.Row):
			array = append(array, "NULL"...)
		case column.Type.IsNumeric():
			array = st.appendPgText(array, param, column, call.Row)
		default:
			text, array = st.appendPgText(text[:0], param, column, call.Row), append(array, '"')
			for _, c := range text {
				if c == '"' || c == '\\' {
					array = append(array, '\\')
				}
				array = append(array, c)
			}
			array = append(array, '"')
		}
		array = append(array, ',')
	}
	array[len(array)-1] = '}'
	return array
}

// pgCopy is an INSERT as a COPY, whose texts must give what the INSERT's casts would.
type pgCopy struct {
	sql     string // blank when they cannot
	targets []class
}

func copySQL(st *Statement) string {
	return "COPY " + st.table.SQL + " (" + strings.Join(st.into, ", ") + ") FROM STDIN"
}

func (l *pgLink) planCopy(ctx context.Context, st *Statement, p *pgStatement) (*pgCopy, error) {
	// With no types given, the server names those of the columns.
	described, err := l.conn.Prepare(ctx, "", p.sql, nil)
	if err != nil {
		return nil, err
	}
	plan := &pgCopy{sql: copySQL(st)}
	for i, oid := range described.ParamOIDs {
		target, known := pgTypes[oid]
		plan.targets = append(plan.targets, target.class)
		// A Number's cast to text spells it otherwise, and bytes as text depend on a setting.
		if t := st.params[i].Type; (t == value.Number || t == value.Binary) && (!known || target.class == textClass || target.class == moneyClass) {
			plan.sql = ""
		}
	}
	return plan, nil
}

func (l *pgLink) copyIn(ctx context.Context, p *pgStatement, calls []Call) (err error) {
	st := calls[0].Statement
	if p.copy == nil {
		if p.copy, err = l.planCopy(ctx, st, p); err != nil {
			return err
		}
	}
	if p.copy.sql == "" {
		return errNotTogether
	}
	return l.copyAs(ctx, p.copy, calls)
}

func (l *pgLink) copyAs(ctx context.Context, plan *pgCopy, calls []Call) error {
	source := &copySource{calls: calls, targets: plan.targets, text: l.scratch[:0]}
	_, err := l.conn.CopyFrom(ctx, source, plan.sql)
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok {
		err = fmt.Errorf("%w %s", pgRefusal{refused}, refused.Where)
	}
	l.scratch = source.text
	return err
}

// copySource writes rows in COPY's text format as the server takes them.
type copySource struct {
	calls   []Call
	targets []class
	text    []byte
	read    int
}

func (s *copySource) Read(p []byte) (int, error) {
	// Small pieces let the server start while the rest is written.
	const piece = 32 << 10
	if s.read == len(s.text) {
		for s.text, s.read = s.text[:0], 0; len(s.calls) > 0 && len(s.text) < piece; s.calls = s.calls[1:] {
			s.text = s.appendRow(s.text, &s.calls[0])
		}
	}
	n := copy(p, s.text[s.read:])
	if s.read += n; n == 0 {
		return 0, io.EOF
	}
	return n, nil
}

func (s *copySource) appendRow(dst []byte, call *Call) []byte {
	st, i := call.Statement, call.Row
	for param, column := range call.Args.Columns {
		switch target := s.targets[param]; {
		case st.db.scope.Values.IsNullAt(column, i):
			dst = append(dst, `\N`...)
		case column.Type == value.String:
			dst = appendCopyText(dst, column.Strings[i])
		case column.Type == value.Number && target == decimalClass:
			dst = strconv.AppendFloat(dst, rounded(column.Floats[i], st.params[param].Precision), 'g', 15, 64)
		case column.Type == value.Number && target != floatClass:
			dst = strconv.AppendFloat(dst, math.RoundToEven(rounded(column.Floats[i], st.params[param].Precision)), 'f', 0, 64)
		case column.Type == value.Binary:
			dst = st.appendPgText(append(dst, '\\'), param, column, i)
		case column.Type.IsTime() && target == dateClass:
			dst = st.appendPgDay(dst, param, column, i)
		default:
			dst = st.appendPgText(dst, param, column, i)
		}
		dst = append(dst, '\t')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

func appendCopyText(dst []byte, text string) []byte {
	start := 0
	for i := range len(text) {
		if c := text[i]; c == '\\' || c < ' ' {
			if at := strings.IndexByte("\\\t\n\r", c); at >= 0 {
				dst, start = append(append(dst, text[start:i]...), '\\', `\tnr`[at]), i+1
			}
		}
	}
	return append(dst, text[start:]...)
}
