package database

import (
	"context"
	"database/sql/driver"
	"errors"

	"spoon/engine/value"
	"spoon/engine/value/calendar"
)

// driverLink is a connection of a database/sql driver, used directly: a step keeps one connection, and needs no pool.
type driverLink struct {
	conn driver.Conn
	zone *calendar.Zone
	tx   driver.Tx
	kept []driver.Stmt
	cut  func() // closes the socket, where the driver lets us have it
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
	// join gives the way to make calls of a statement in one round trip, which may be for none.
	join      func(st *Statement) joint
	inProcess bool // watching the context would cost more than a call does
	drains    bool // closing a result reads it to its end
	// limit makes the session's queries end after so many rows, 0 meaning none, so that the rest need not be read.
	limit func(rows int64) string
	// stillOpen reports whether a refusal has left the transaction open.
	stillOpen func(ctx context.Context, l *driverLink) bool
}

// watch stands in for a driver's own watching of the context, which wakes another thread twice in each call.
func (l *driverLink) watch(ctx context.Context) (during context.Context, unwatch func() bool) {
	if l.cut == nil || ctx.Err() != nil {
		return ctx, func() bool { return false }
	}
	return context.WithoutCancel(ctx), context.AfterFunc(ctx, l.cut)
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
		column, at := call.argument(i)
		bound, err := l.bind(st.db.argument(&st.params[i], column, at, st.zones[i]), st.params[i].Type)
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
	ctx, unwatch := l.watch(ctx)
	defer unwatch()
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

func (l *driverLink) run(ctx context.Context, calls []Call, _ bool, found *finder) (done int, err error) {
	during, unwatch := l.watch(ctx)
	defer unwatch()
	if l.inProcess && len(calls) > 1 && calls[0].Statement.kind != otherKind {
		during = context.WithoutCancel(ctx)
	}
	for i := range calls {
		switch err = ctx.Err(); {
		case err != nil:
		case found != nil:
			err = l.find(during, calls[i], found)
		default:
			calls[i].Result, err = l.change(during, calls[i])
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
