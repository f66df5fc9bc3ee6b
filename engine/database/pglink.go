package database

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"spoon/engine/value/calendar"
)

// pgLink speaks PostgreSQL's extended protocol itself, to send many calls ahead, limit rows and read without copying.
type pgLink struct {
	db      *Database
	conn    *pgconn.PgConn
	zone    *calendar.Zone
	untyped bool // texts are sent without a type, as with stringtype=unspecified
	unnamed bool // no statement is kept on the server, as poolers need
	modern  bool // it has COPY from the client, LATERAL and unnest

	statements int
	out        []byte
	scratch    []byte
	values     [][]byte
	sent       chan error
	unwatch    func() bool
	busy       bool
}

// pgStatement is a statement as the server has described it.
type pgStatement struct {
	name, sql string
	oids      []uint32
	columns   []Column
	copy      *pgCopy
}

func (l *pgLink) prepare(ctx context.Context, st *Statement, guarded bool) (*pgStatement, error) {
	if p, ok := st.prepared.(*pgStatement); ok {
		return p, nil
	}
	sql, err := st.native(st.SQL)
	if err != nil {
		return nil, err
	}
	p := &pgStatement{sql: sql, oids: make([]uint32, len(st.params))}
	for i := range st.params {
		p.oids[i] = l.oidOf(st.db, st.params[i].Type)
	}
	if !st.once && !l.unnamed {
		l.statements++
		p.name = "spoon_" + strconv.Itoa(l.statements)
	}
	described, err := l.describeSQL(ctx, p.name, sql, p.oids, guarded)
	if err != nil {
		return nil, err
	}
	p.oids = described.ParamOIDs
	for _, field := range described.Fields {
		p.columns = append(p.columns, st.db.pgColumn(field.Name, field.DataTypeOID, int(field.TypeModifier)))
	}
	st.prepared, st.zones = p, st.db.zonesOf(st.params, l.zone)
	return p, nil
}

func (l *pgLink) describeSQL(ctx context.Context, name, sql string, oids []uint32, guarded bool) (*pgconn.StatementDescription, error) {
	if !guarded {
		return l.conn.Prepare(ctx, name, sql, oids)
	}
	guard := l.guard()
	if _, err := l.exec(ctx, guard.before); err != nil {
		return nil, err
	}
	described, err := l.conn.Prepare(ctx, name, sql, oids)
	if err != nil {
		return nil, l.undo(ctx, guard, err)
	}
	_, err = l.exec(ctx, guard.after)
	return described, err
}

// pgGuard is the SQL that sets a call apart from those before it.
type pgGuard struct{ before, after, undo string }

func (l *pgLink) guard() pgGuard {
	if d := l.db.dialect; l.conn.TxStatus() != 'I' {
		return pgGuard{d.savepoint, d.release, d.rollbackTo + "; " + d.release}
	}
	return pgGuard{"BEGIN", "COMMIT", "ROLLBACK"}
}

// undo follows a refusal, unless that was of a commit, which leaves nothing to undo.
func (l *pgLink) undo(ctx context.Context, guard pgGuard, refusal error) error {
	if l.db.dialect.refusal(refusal) && l.conn.TxStatus() != 'I' {
		if _, err := l.exec(ctx, guard.undo); err != nil {
			return errors.New(refusal.Error() + "; " + err.Error())
		}
	}
	return refusal
}

func (l *pgLink) exec(ctx context.Context, sql string) (changed int64, err error) {
	l.queue(&pgproto3.Query{String: sql})
	first := true
	err = l.exchange(ctx, func(message pgproto3.BackendMessage) error {
		if complete, ok := message.(*pgproto3.CommandComplete); ok && first {
			changed, first = rowsChanged(complete), false
		}
		return nil
	})
	return changed, err
}

func rowsChanged(complete *pgproto3.CommandComplete) int64 {
	n, _ := parseInteger(complete.CommandTag[bytes.LastIndexByte(complete.CommandTag, ' ')+1:])
	return n
}

func (l *pgLink) describe(ctx context.Context, call Call) ([]Column, error) {
	p, err := l.prepare(ctx, call.Statement, false)
	if err != nil {
		return nil, err
	}
	return p.columns, nil
}

func (l *pgLink) query(ctx context.Context, call Call, limit int64) (cursor, error) {
	p, err := l.prepare(ctx, call.Statement, false)
	if err != nil {
		return nil, err
	}
	l.queueCall(p, call, limit, true)
	l.queue(&pgproto3.Sync{})
	l.send(ctx)
	return &pgCursor{link: l, ctx: ctx, out: newCollector(p.columns, l.zone, true)}, nil
}

type pgCursor struct {
	link *pgLink
	ctx  context.Context
	out  *collector
}

func (c *pgCursor) collector() *collector { return c.out }

func (c *pgCursor) next() error {
	for {
		message, err := c.link.receive(c.ctx)
		if err != nil {
			return err
		}
		if data, ok := message.(*pgproto3.DataRow); ok {
			return c.out.addTexts(data.Values)
		}
	}
}

func (c *pgCursor) close() error {
	if c.link.busy {
		c.link.abandon()
		c.link.settle()
	}
	return nil
}

func (l *pgLink) run(ctx context.Context, calls []Call, guarded bool, found *finder) (done int, err error) {
	guarded = guarded && l.db.dialect.guardsCalls() && l.conn.TxStatus() != 'E'
	guard := l.guard()
	for i, call := range calls {
		if st := call.Statement; st.once && len(st.params) == 0 && found == nil {
			st.prepared = &pgStatement{sql: st.SQL} // there is nothing to ask the server about
		} else if _, err := l.prepare(ctx, st, guarded && l.conn.TxStatus() != 'I'); err != nil && i == 0 {
			return 0, err
		} else if err != nil {
			// The calls before it are made first, unless the refusal has spoilt the transaction.
			if l.conn.TxStatus() != 'E' {
				if done, earlier := l.run(ctx, calls[:i], guarded, found); earlier != nil {
					return done, earlier
				}
			}
			return i, err
		}
	}
	replies := pgReplies{calls: calls, found: found, guarded: guarded}
	if found != nil && found.out == nil {
		found.out = newCollector(calls[0].Statement.prepared.(*pgStatement).columns, l.zone, true)
	}
	var last *pgStatement
	for _, call := range calls {
		p := call.Statement.prepared.(*pgStatement)
		if guarded {
			l.queueSQL(guard.before)
		}
		l.queueCall(p, call, replies.limit(), guarded || p != last)
		if last = p; guarded {
			l.queueSQL(guard.after)
		}
	}
	l.queue(&pgproto3.Sync{})
	if err = l.exchange(ctx, replies.take); err != nil && guarded {
		err = l.undo(ctx, guard, err)
	}
	if err != nil && replies.done == len(calls) {
		// Outside a transaction, the commit that follows the last call can be what is refused.
		return replies.done - 1, err
	}
	return replies.done, err
}

// pgReplies follows the answers to calls that were sent ahead.
type pgReplies struct {
	calls    []Call
	found    *finder
	guarded  bool
	commands int
	done     int
}

func (r *pgReplies) limit() int64 {
	if r.found == nil {
		return 0
	}
	return r.found.limit
}

func (r *pgReplies) take(message pgproto3.BackendMessage) (err error) {
	switch message := message.(type) {
	case *pgproto3.DataRow:
		if r.found != nil {
			return r.found.out.addTexts(message.Values)
		}
		if call := &r.calls[r.done]; call.Statement.givesKey {
			if call.Result, err = parseInteger(message.Values[0]); err != nil {
				return fmt.Errorf("the generated key %q is not a whole number", message.Values[0])
			}
		}
	case *pgproto3.CommandComplete, *pgproto3.PortalSuspended, *pgproto3.EmptyQueryResponse:
		// A guarded call is the second of three commands, and is done after the third.
		r.commands++
		if complete, ok := message.(*pgproto3.CommandComplete); ok && (!r.guarded || r.commands%3 == 2) && !r.calls[r.done].Statement.givesKey {
			r.calls[r.done].Result = rowsChanged(complete)
		}
		if r.guarded && r.commands%3 != 0 {
			return nil
		}
		if r.done++; r.found != nil {
			r.found.skipTo(r.done)
		}
	}
	return nil
}

func (l *pgLink) begin(ctx context.Context) error {
	_, err := l.exec(ctx, "BEGIN")
	return err
}

func (l *pgLink) end(ctx context.Context, commit bool) error {
	spoilt := l.conn.TxStatus() == 'E'
	if !commit || spoilt {
		if _, err := l.exec(ctx, "ROLLBACK"); err != nil || !commit {
			return err
		}
		return errors.New("it was rolled back, because one of its statements failed")
	}
	_, err := l.exec(ctx, "COMMIT")
	return err
}

func (l *pgLink) inTransaction(context.Context) bool {
	return l.conn.TxStatus() == 'T' || l.conn.TxStatus() == 'E' && l.db.dialect.savepoint != ""
}

func (l *pgLink) close() error {
	_ = l.conn.Close(context.Background()) // a link that is lost is closed
	return nil
}
