package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"spoon/engine/row"
	"spoon/engine/value"
	"spoon/engine/value/calendar"
)

// driverLink is a connection of a database/sql driver, used directly: a step keeps one connection, and needs no pool.
type driverLink struct {
	conn driver.Conn
	zone *calendar.Zone
	tx   driver.Tx
	kept []driver.Stmt
	driverTraits
}

// driverTraits is what differs between those drivers.
type driverTraits struct {
	// column describes a result's column.
	column func(d *Database, rows driver.Rows, i int) Column
	// adopt takes over a result to describe it, in the place of column.
	adopt func(st *Statement, rows driver.Rows) (driver.Rows, []Column, error)
	// bind gives what the driver wants for an argument of the type.
	bind func(v driver.Value, t value.Type) (driver.Value, error)
	// mend corrects a row as the driver gave it.
	mend func(columns []Column, values []driver.Value) error
	// join gives the SQL for n calls of a statement in one round trip, or nothing.
	join           func(st *Statement, n int) string
	mostParameters int
	unions         bool // look-ups can be joined with UNION ALL
	// limit makes the session's queries end after so many rows, 0 meaning none, so that the rest need not be read.
	limit func(rows int64) string
	// stillOpen reports whether a refusal has left the transaction open.
	stillOpen func(ctx context.Context, l *driverLink) bool
}

// prepare gives the driver's statement, and the function that lets go of it.
func (l *driverLink) prepare(ctx context.Context, st *Statement) (driver.Stmt, func(), error) {
	if stmt, ok := st.prepared.(driver.Stmt); ok {
		return stmt, func() {}, nil
	}
	sql, err := st.native(st.SQL)
	if err != nil {
		return nil, nil, err
	}
	stmt, err := l.conn.(driver.ConnPrepareContext).PrepareContext(ctx, sql)
	if err != nil {
		return nil, nil, err
	}
	if st.zones = st.db.zonesOf(st.params, l.zone); st.once {
		return stmt, func() { _ = stmt.Close() }, nil
	}
	st.prepared, l.kept = stmt, append(l.kept, stmt)
	return stmt, func() {}, nil
}

func (l *driverLink) arguments(call Call) ([]driver.NamedValue, error) {
	st := call.Statement
	args := make([]driver.NamedValue, len(st.params))
	for i := range args {
		bound, err := l.bind(st.db.argument(&st.params[i], call.Args.Columns[i], call.Row, st.zones[i]), st.params[i].Type)
		if err != nil {
			return nil, err
		}
		args[i] = driver.NamedValue{Ordinal: i + 1, Value: bound}
	}
	return args, l.check(args)
}

func (l *driverLink) check(args []driver.NamedValue) error {
	checker, ok := l.conn.(driver.NamedValueChecker)
	for i := 0; ok && i < len(args); i++ {
		if err := checker.CheckNamedValue(&args[i]); err != nil && !errors.Is(err, driver.ErrSkip) {
			return err
		}
	}
	return nil
}

func (l *driverLink) exec(ctx context.Context, sql string) (int64, error) {
	return l.execWith(ctx, sql, nil)
}

func (l *driverLink) execWith(ctx context.Context, sql string, args []driver.NamedValue) (int64, error) {
	var done driver.Result
	err := driver.ErrSkip
	if direct, ok := l.conn.(driver.ExecerContext); ok {
		done, err = direct.ExecContext(ctx, sql, args)
	}
	if errors.Is(err, driver.ErrSkip) {
		var stmt driver.Stmt
		if stmt, err = l.conn.(driver.ConnPrepareContext).PrepareContext(ctx, sql); err == nil {
			defer stmt.Close()
			done, err = stmt.(driver.StmtExecContext).ExecContext(ctx, args)
		}
	}
	if err != nil {
		return 0, err
	}
	changed, _ := done.RowsAffected() // a statement that counts none changed none
	return max(changed, 0), nil
}

type driverCursor struct {
	link    *driverLink
	rows    driver.Rows
	columns []Column
	out     *collector
	values  []driver.Value
	left    int64 // rows until the limit; negative when there is none
	release func()
}

func (l *driverLink) open(ctx context.Context, call Call, limit int64) (_ *driverCursor, err error) {
	c, st := &driverCursor{link: l, left: limit, release: func() {}}, call.Statement
	if limit == 0 {
		c.left = -1
	}
	if c.rows, c.release, err = l.start(ctx, call); err != nil {
		return nil, err
	}
	if c.columns = st.columns; l.adopt != nil {
		var adopted driver.Rows
		if adopted, c.columns, err = l.adopt(st, c.rows); err != nil {
			return nil, errors.Join(err, c.close())
		}
		c.rows = adopted
	}
	for i := len(c.columns); i < len(c.rows.Columns()); i++ {
		c.columns = append(c.columns, l.column(st.db, c.rows, i))
	}
	st.columns, c.values = c.columns, make([]driver.Value, len(c.columns))
	return c, nil
}

func (l *driverLink) start(ctx context.Context, call Call) (rows driver.Rows, release func(), err error) {
	if direct, ok := l.conn.(driver.QueryerContext); ok && len(call.Statement.params) == 0 {
		rows, err = direct.QueryContext(ctx, call.Statement.SQL, nil)
		return rows, func() {}, err
	}
	stmt, release, err := l.prepare(ctx, call.Statement)
	if err != nil {
		return nil, nil, err
	}
	args, err := l.arguments(call)
	if err == nil {
		rows, err = stmt.(driver.StmtQueryContext).QueryContext(ctx, args)
	}
	if err != nil {
		release()
	}
	return rows, release, err
}

func (l *driverLink) query(ctx context.Context, call Call, limit int64) (cursor, error) {
	unlimit := func() {}
	if limit > 0 && l.limit != nil {
		if _, err := l.exec(ctx, l.limit(limit)); err != nil {
			return nil, err
		}
		unlimit = func() { _, _ = l.exec(ctx, l.limit(0)) } // only a lost link fails this, and then so does whatever follows
	}
	c, err := l.open(ctx, call, limit)
	if err != nil {
		unlimit()
		return nil, err
	}
	release := c.release
	c.out, c.release = newCollector(c.columns, l.zone, false), func() { release(); unlimit() }
	return c, nil
}

func (c *driverCursor) collector() *collector { return c.out }

func (c *driverCursor) next() error {
	if err := c.read(); err != nil {
		return err
	}
	return c.out.addValues(c.values)
}

func (c *driverCursor) read() error {
	if c.left == 0 || len(c.columns) == 0 {
		return io.EOF
	}
	c.left--
	if err := c.rows.Next(c.values); err != nil || c.link.mend == nil {
		return err
	}
	return c.link.mend(c.columns, c.values)
}

func (c *driverCursor) close() error {
	if c.rows == nil {
		return nil
	}
	defer c.release()
	rows := c.rows
	c.rows = nil
	return rows.Close()
}

// each calls do after every row that is read, and closes the cursor.
func (c *driverCursor) each(do func() error) (err error) {
	for err == nil {
		if err = c.read(); err == nil {
			err = do()
		}
	}
	if closing := c.close(); errors.Is(err, io.EOF) {
		return closing
	}
	return err
}

// describe runs the call, which is all that these drivers offer, in a transaction that it then undoes.
func (l *driverLink) describe(ctx context.Context, call Call) ([]Column, error) {
	if l.tx == nil {
		if err := l.begin(ctx); err != nil {
			return nil, err
		}
		defer func() { _ = l.end(ctx, false) }() // nothing is kept either way
	}
	c, err := l.query(ctx, call, 1)
	if err != nil {
		return nil, err
	}
	return call.Statement.columns, c.close()
}

func (l *driverLink) run(ctx context.Context, calls []Call, _ bool, found *finder) (done int, err error) {
	for i := range calls {
		if found != nil {
			err = l.find(ctx, calls[i], found)
		} else {
			calls[i].Result, err = l.change(ctx, calls[i])
		}
		if err != nil {
			return i, err
		}
	}
	return len(calls), nil
}

func (l *driverLink) find(ctx context.Context, call Call, found *finder) error {
	c, err := l.open(ctx, call, found.limit)
	if err != nil {
		return err
	}
	if found.out == nil {
		found.out = newCollector(c.columns, l.zone, false)
	}
	if err = c.each(func() error { return found.out.addValues(c.values) }); err == nil {
		found.skipTo(len(found.ends) + 1)
	}
	return err
}

func (l *driverLink) change(ctx context.Context, call Call) (int64, error) {
	st := call.Statement
	if st.givesKey && !st.db.dialect.lastInsertID {
		return l.integer(ctx, call)
	}
	stmt, release, err := l.prepare(ctx, st)
	if err != nil {
		return 0, err
	}
	defer release()
	args, err := l.arguments(call)
	if err != nil {
		return 0, err
	}
	done, err := stmt.(driver.StmtExecContext).ExecContext(ctx, args)
	switch {
	case err != nil:
		return 0, err
	case st.givesKey:
		return done.LastInsertId()
	}
	changed, _ := done.RowsAffected() // a statement that counts none changed none
	return max(changed, 0), nil
}

// integer gives the one Integer that a call selects.
func (l *driverLink) integer(ctx context.Context, call Call) (n int64, err error) {
	c, err := l.open(ctx, call, 0)
	if err != nil {
		return 0, err
	}
	found := false
	if err = c.each(func() error { n, found = c.values[0].(int64); return nil }); err == nil && !found {
		err = errors.New("the database gave no key")
	}
	return n, err
}

func (l *driverLink) together(ctx context.Context, calls []Call, found *finder) error {
	st := calls[0].Statement
	switch {
	case found != nil && l.unions:
		return l.findTogether(ctx, calls, found)
	case found != nil:
		return errNotTogether
	case l.join == nil || l.join(st, 1) == "" || len(st.params) > l.mostParameters:
		_, err := l.run(ctx, calls, false, nil)
		return err
	}
	return inPieces(calls, l.mostParameters, func(piece []Call) error {
		_, err := l.change(ctx, joinCalls(piece, l.join(st, len(piece))))
		return err
	})
}

// findTogether makes look-ups as the branches of a union, each of which keeps its own conditions, order and limit.
func (l *driverLink) findTogether(ctx context.Context, calls []Call, found *finder) error {
	const mostBranches = 64
	st := calls[0].Statement
	if found.limit == 0 || len(st.params) == 0 {
		return errNotTogether
	}
	if err := l.find(ctx, calls[0], found); err != nil {
		return err
	}
	return inPieces(calls[1:], mostBranches*len(st.params), func(piece []Call) error {
		branches := make([]string, len(piece))
		for i := range branches {
			branches[i] = fmt.Sprintf("(SELECT %d, %s\nLIMIT %d)", i, strings.TrimPrefix(st.SQL, "SELECT "), found.limit)
		}
		c, err := l.open(ctx, joinCalls(piece, strings.Join(branches, " UNION ALL ")), 0)
		if err != nil {
			return err
		}
		before := len(found.ends)
		err = c.each(func() error {
			branch, _ := strconv.Atoi(fmt.Sprint(c.values[0]))
			if before+branch < len(found.ends) {
				return errNotTogether
			}
			found.skipTo(before + branch)
			return found.out.addValues(c.values[1:])
		})
		found.skipTo(before + len(piece))
		return err
	})
}

// inPieces hands calls to do in pieces that keep within a number of parameters, and within a packet.
func inPieces(calls []Call, mostParameters int, do func([]Call) error) error {
	const mostCalls, mostBytes = 500, 1 << 20
	most := max(1, min(mostCalls, mostParameters/max(1, len(calls[0].Statement.params))))
	for len(calls) > 0 {
		n := 0
		for size := 0; n < min(most, len(calls)) && size < mostBytes; n++ {
			for _, column := range calls[n].Args.Columns {
				if column.Strings != nil {
					size += len(column.Strings[calls[n].Row])
				}
			}
		}
		if err := do(calls[:n]); err != nil {
			return err
		}
		calls = calls[n:]
	}
	return nil
}

// joinCalls is one call of sql with the arguments of all the calls.
func joinCalls(calls []Call, sql string) Call {
	st := calls[0].Statement
	n := len(calls) * len(st.params)
	args := &row.Batch{Layout: &row.Layout{Fields: make([]value.Meta, 0, n)}, Columns: make([]*value.Column, 0, n), Len: 1}
	for _, call := range calls {
		args.Layout.Fields = append(args.Layout.Fields, st.params...)
		args.Columns = append(args.Columns, call.Args.Slice(call.Row, call.Row+1).Columns...)
	}
	return st.db.Once(sql, args)
}

func multiRowInsert(st *Statement, n int) string {
	if st.kind != insertKind {
		return ""
	}
	return st.SQL + strings.Repeat(", "+markerRow(len(st.params)), n-1)
}

func (l *driverLink) begin(ctx context.Context) (err error) {
	// Some drivers end the transaction when its context does, but the step decides that.
	l.tx, err = l.conn.(driver.ConnBeginTx).BeginTx(context.WithoutCancel(ctx), driver.TxOptions{})
	return err
}

func (l *driverLink) end(_ context.Context, commit bool) error {
	tx := l.tx
	if l.tx = nil; commit {
		return tx.Commit()
	}
	return tx.Rollback()
}

func (l *driverLink) inTransaction(ctx context.Context) bool {
	return l.stillOpen == nil || l.stillOpen(ctx, l)
}

func (l *driverLink) close() error {
	for _, stmt := range l.kept {
		_ = stmt.Close() // the connection goes too
	}
	return l.conn.Close()
}

// typeOf gives what a driver says of a result's column. Sizes that it does not give are unsized.
func typeOf(rows driver.Rows, i int) (name, sqlType string, length, size, scale int) {
	length, size, scale = unsized, unsized, unsized
	const largest = 1 << 20
	if typed, ok := rows.(driver.RowsColumnTypeLength); ok {
		if n, ok := typed.ColumnTypeLength(i); ok && n < largest {
			length = int(n)
		}
	}
	if typed, ok := rows.(driver.RowsColumnTypePrecisionScale); ok {
		if digits, decimals, ok := typed.ColumnTypePrecisionScale(i); ok && digits < largest {
			size, scale = int(digits), int(decimals)
		}
	}
	return rows.Columns()[i], rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i), length, size, scale
}

// duration reads an option that counts units of time. Blank is 0.
func duration(option string, unit time.Duration) (time.Duration, error) {
	if option == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(option)
	if err != nil {
		return 0, fmt.Errorf("the timeout %q is not a whole number", option)
	}
	return time.Duration(n) * unit, nil
}
