package database

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"spoon/engine/host"
)

// link is an open connection, as a driver offers it.
type link interface {
	// exec runs SQL that has no parameters, and gives the number of rows that it changed.
	exec(ctx context.Context, sql string) (int64, error)
	// query starts a call that gives rows, up to the limit unless that is 0.
	query(ctx context.Context, call Call, limit int64) (cursor, error)
	// describe gives the columns of a call's result without reading it.
	describe(ctx context.Context, call Call) ([]Column, error)
	// run makes calls in order until one fails, and says how many did not. When guarded, it keeps a refusal from
	// spoiling the transaction or, outside one, from undoing the calls before it. What the calls give goes to found, which may be nil.
	run(ctx context.Context, calls []Call, guarded bool, found *finder) (done int, err error)
	// together makes calls of one statement in few round trips, or gives errNotTogether having done nothing.
	together(ctx context.Context, calls []Call, found *finder) error

	begin(ctx context.Context) error
	end(ctx context.Context, commit bool) error
	// inTransaction reports whether a transaction that was begun is still open.
	inTransaction(ctx context.Context) bool
	close() error
}

var errNotTogether = errors.New("the calls cannot be made together")

// Session is one user's hold on an open connection. It is for one goroutine.
// Until Begin, every statement is committed by itself.
type Session struct {
	*Database
	*line
	holds int
}

// line is what the sessions on one connection share.
type line struct {
	link  link
	mu    sync.Mutex
	users atomic.Int32

	open   bool // a transaction is
	shared bool
	whole  bool // the transaction lasts until the connection's end
	doomed bool // one of its users rolled back
	plain  map[Table]bool
}

// Open connects through the connection of that name.
func Open(ctx context.Context, scope *host.Scope, name string) (*Session, error) {
	d, err := Resolve(scope, name, "")
	if err != nil {
		return nil, err
	}
	return d.Open(ctx)
}

// Open connects, and runs the connection's SQL.
func (d *Database) Open(ctx context.Context) (*Session, error) {
	connected, err := d.dialect.connect(ctx, d)
	if err != nil {
		return nil, fmt.Errorf("connection %q: %s", d.Name(), d.scope.Log.Redact(err.Error()))
	}
	s := &Session{Database: d, line: &line{link: connected, plain: map[Table]bool{}}}
	s.users.Store(1)
	if _, err := s.Script(ctx, d.settings.ConnectSQL); err != nil {
		return nil, errors.Join(fmt.Errorf("connection %q: its SQL to run after connecting: %w", d.Name(), err), s.Close())
	}
	return s, nil
}

// Shared is a connection that several sessions use in turn, in the same transactions.
type Shared struct{ owner *Session }

// OpenShared connects for several users. With whole, all their work is one transaction, which only End ends.
func (d *Database) OpenShared(ctx context.Context, whole bool) (*Shared, error) {
	s, err := d.Open(ctx)
	if err != nil {
		return nil, err
	}
	s.users.Store(0)
	if s.shared, s.whole = true, whole; whole {
		if err := s.Begin(ctx); err != nil {
			return nil, errors.Join(err, s.link.close())
		}
	}
	return &Shared{s}, nil
}

// Join gives a user its session, with the settings of d.
func (h *Shared) Join(d *Database) *Session {
	h.owner.users.Add(1)
	return &Session{Database: d, line: h.owner.line}
}

// End commits what is open, or else drops it, and closes the connection.
func (h *Shared) End(commit bool) (err error) {
	defer h.owner.hold()()
	if commit {
		err = h.owner.finish(context.Background(), true)
	}
	return errors.Join(err, h.owner.hangUp())
}

// Close ends the session. Unless its connection is shared, what was not committed is rolled back.
func (s *Session) Close() error {
	defer s.hold()()
	if s.users.Add(-1); s.shared {
		return nil
	}
	return s.hangUp()
}

func (s *Session) hangUp() error {
	_ = s.finish(context.Background(), false) // some databases commit on a clean goodbye; a broken link has rolled back
	return s.link.close()
}

// hold keeps other users off the connection until the function it gives is called. Holds nest.
func (s *Session) hold() (release func()) {
	if s.holds++; s.holds == 1 {
		s.mu.Lock()
	}
	return func() {
		if s.holds--; s.holds == 0 {
			s.mu.Unlock()
		}
	}
}

// Begin opens a transaction, unless one is open.
func (s *Session) Begin(ctx context.Context) error {
	defer s.hold()()
	if s.open {
		return nil
	}
	err := s.link.begin(ctx)
	s.open = err == nil
	return err
}

// Whole reports whether the session is part of a transaction that no Commit ends.
func (s *Session) Whole() bool { return s.whole }

// Commit ends the open transaction, if any.
func (s *Session) Commit(ctx context.Context) error {
	defer s.hold()()
	if s.whole {
		return nil
	}
	return s.finish(ctx, true)
}

// Rollback undoes the open transaction, if any. One that others share is undone for them too, and they can no longer commit.
func (s *Session) Rollback(ctx context.Context) error {
	defer s.hold()()
	if s.open && (s.whole || s.users.Load() > 1) {
		s.doomed = true
		return nil
	}
	return s.finish(ctx, false)
}

func (s *Session) finish(ctx context.Context, commit bool) error {
	if !s.open {
		return nil
	}
	if commit && s.doomed {
		return errors.New("cannot commit, because another step on the same connection has failed")
	}
	s.open = false
	if err := s.link.end(ctx, commit); err != nil {
		return fmt.Errorf("cannot end the transaction: %w", err)
	}
	return nil
}

// Try keeps what the database refuses in do from spoiling the open transaction.
func (s *Session) Try(ctx context.Context, do func() error) error {
	defer s.hold()()
	if s.open && s.dialect.guardsCalls() {
		return s.atomically(ctx, do)
	}
	return do()
}

// Atomically leaves a transaction open that holds all of do's changes or, when do is refused, none of them.
func (s *Session) Atomically(ctx context.Context, do func() error) error {
	defer s.hold()()
	if s.open && s.dialect.savepoint == "" {
		return do()
	} else if s.open {
		return s.atomically(ctx, do)
	}
	if err := s.Begin(ctx); err != nil {
		return err
	}
	err := do()
	if Refused(err) {
		if failure := s.finish(ctx, false); failure != nil {
			return failure
		}
	}
	return err
}

func (s *Session) atomically(ctx context.Context, do func() error) error {
	if _, err := s.link.exec(ctx, s.dialect.savepoint); err != nil {
		return err
	}
	err := do()
	if err != nil && !Refused(err) {
		return err
	}
	closing := []string{s.dialect.rollbackTo, s.dialect.release}
	if err == nil {
		closing = closing[1:]
	}
	for _, sql := range closing {
		if sql == "" {
			continue
		}
		if _, failure := s.link.exec(ctx, sql); failure != nil {
			return failure
		}
	}
	return err
}

// refusedError is a statement that the database turned down, after which the session can go on.
type refusedError struct{ error }

func (e refusedError) Unwrap() error { return e.error }

// Refused reports whether the database turned down one statement and the session can go on.
// Any other error, such as a lost connection, may have cost what was not committed.
func Refused(err error) bool { return errors.As(err, new(refusedError)) }

// explain adds the statement to its error, and marks a refusal.
func (s *Session) explain(ctx context.Context, sql string, err error) error {
	const longest = 300
	switch {
	case err == nil || Refused(err):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	}
	if sql = strings.Join(strings.Fields(sql), " "); len(sql) > longest {
		sql = strings.ToValidUTF8(sql[:longest], "") + "…"
	}
	explained := fmt.Errorf("%w, in: %s", err, sql)
	if !s.dialect.refusal(err) || s.open && !s.link.inTransaction(ctx) {
		return explained
	}
	return refusedError{explained}
}

// slowSource is how long rows are collected before they are handed over in a batch that is not full.
const slowSource = 50 * time.Millisecond
