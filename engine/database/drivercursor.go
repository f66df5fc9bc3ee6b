package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
)

type driverCursor struct {
	link    *driverLink
	rows    driver.Rows
	columns []Column
	out     *collector
	values  []driver.Value
	left    int64 // rows until the limit; negative when there is none
	ended   bool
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
		c.ended = err != nil
		return err
	}
	return c.link.mend(c.columns, c.values)
}

func (c *driverCursor) close() error {
	if c.rows == nil {
		return nil
	}
	defer c.release()
	if c.link.drains && c.left < 0 && !c.ended && len(c.columns) > 0 {
		_ = c.link.conn.Close() // nothing else stops a result of any size
	}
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
