package database

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

func (l *pgLink) queue(message pgproto3.FrontendMessage) {
	if out, err := message.Encode(l.out); err == nil {
		l.out = out
	} else {
		// Only a message past the protocol's limits fails. A call of nothing takes its place, for the server to refuse.
		l.queue(&pgproto3.Bind{PreparedStatement: "too_large"})
	}
}

func (l *pgLink) queueSQL(sql string) {
	l.queue(&pgproto3.Parse{Query: sql})
	l.queue(&pgproto3.Bind{})
	l.queue(&pgproto3.Execute{})
}

// queueCall parses a statement without a name again when something else has been parsed since.
func (l *pgLink) queueCall(p *pgStatement, call Call, limit int64, parse bool) {
	st := call.Statement
	if p.name == "" && parse {
		l.queue(&pgproto3.Parse{Query: p.sql, ParameterOIDs: p.oids})
	}
	l.values, l.scratch = l.values[:0], append(l.scratch[:0], 0)
	for i := range st.params {
		if column, at := call.argument(i); st.db.scope.Values.IsNullAt(column, at) {
			l.values = append(l.values, nil)
		} else {
			start := len(l.scratch)
			l.scratch = st.appendPgText(l.scratch, i, column, at)
			l.values = append(l.values, l.scratch[start:])
		}
	}
	l.queue(&pgproto3.Bind{PreparedStatement: p.name, Parameters: l.values})
	l.queue(&pgproto3.Execute{MaxRows: uint32(min(limit, 1<<31-1))})
}

// send writes what is queued while the answers are read, since the server may not take all of it before it answers.
func (l *pgLink) send(ctx context.Context) {
	const fitsTheSocket = 4096
	l.busy, l.unwatch = true, context.AfterFunc(ctx, l.abandon)
	write := func(out []byte) {
		_, err := l.conn.Conn().Write(out)
		l.sent <- err
	}
	if len(l.out) <= fitsTheSocket {
		write(l.out)
	} else {
		go write(l.out)
	}
}

// abandon stops the server's work and drops the connection, which rolls back.
func (l *pgLink) abandon() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = l.conn.CancelRequest(ctx) // without it, the server stops when it next writes
	_ = l.conn.Conn().Close()
}

// settle ends an exchange.
func (l *pgLink) settle() {
	l.unwatch()
	<-l.sent
	l.busy, l.out = false, l.out[:0]
}

// receive gives the next message of an exchange. At its end it gives io.EOF, or what the server refused.
func (l *pgLink) receive(ctx context.Context) (pgproto3.BackendMessage, error) {
	outcome := io.EOF
	for {
		message, err := l.conn.ReceiveMessage(context.Background())
		if err != nil {
			_ = l.conn.Conn().Close()
			l.settle()
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			return nil, errors.New("the connection was lost: " + err.Error())
		}
		switch message := message.(type) {
		case *pgproto3.ErrorResponse:
			outcome = pgRefusal{pgconn.ErrorResponseToPgError(message)}
		case *pgproto3.ReadyForQuery:
			l.settle()
			return nil, outcome
		case *pgproto3.CopyInResponse:
			l.abandon()
		default:
			if outcome == io.EOF { //nolint:errorlint // it is the value set above
				return message, nil
			}
		}
	}
}

// exchange sends what is queued and hands every answer to take, up to its first error.
func (l *pgLink) exchange(ctx context.Context, take func(pgproto3.BackendMessage) error) (failure error) {
	l.send(ctx)
	for {
		message, err := l.receive(ctx)
		switch {
		case errors.Is(err, io.EOF):
			return failure
		case err != nil:
			return err
		case failure == nil:
			failure = take(message)
		}
	}
}

// pgRefusal adds the server's detail, which names the key or row at fault.
type pgRefusal struct{ *pgconn.PgError }

func (e pgRefusal) Unwrap() error { return e.PgError }

func (e pgRefusal) Error() string {
	if e.Detail == "" {
		return e.PgError.Error()
	}
	return e.PgError.Error() + " " + e.Detail
}
