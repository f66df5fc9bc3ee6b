package database

import (
	"cmp"
	"context"
	"slices"
)

// Writer makes changes with the outcome of making them one by one, and commits after every so many.
//
// On a plain table it first tries many at once. If the database refuses that, it undoes the attempt
// and makes them singly, though still without waiting for each, which finds the very call at fault.
type Writer struct {
	Session    *Session
	CommitSize int64 // 0 leaves committing to the caller
	Tolerant   bool  // the caller goes on after a refusal, so the calls before it must stay
	// Alone says that nothing else in the run uses the table, so that commits that follow each other may be merged.
	Alone bool
	// Contended says that others in the run change the table, so that no row may be locked that single calls would not lock.
	Contended bool

	uncommitted int64
	singly      int // calls still to be made one by one, after a failed attempt
	window      int // how many single calls are sent ahead
}

// The calls sent ahead of a refused one are sent again, so the window narrows where refusals are frequent.
const narrowestWindow, widestWindow = 8, 1024

// Write makes the calls in order until one fails, and says how many did not. After a refusal, a tolerant caller
// may go on with the rest. Independent says that no call depends on another, so that their order does not matter.
func (w *Writer) Write(ctx context.Context, calls []Call, independent bool) (done int, err error) {
	defer w.Session.hold()()
	for done < len(calls) && err == nil {
		var n int
		if n, err = w.writeTogether(ctx, calls[done:], independent); n == 0 && err == nil {
			n, err = w.writeSingly(ctx, calls[done:])
		}
		done += n
		if failure := w.Count(ctx, int64(n)); failure != nil {
			return done, failure
		}
	}
	return done, err
}

// Count notes changes, such as those that the caller made itself, and commits when that is due.
func (w *Writer) Count(ctx context.Context, changes int64) error {
	if w.uncommitted += changes; w.CommitSize == 0 || w.uncommitted < w.CommitSize {
		return nil
	}
	w.uncommitted = 0
	return w.Session.Commit(ctx)
}

// Room is how many of n changes can be made before a commit is due.
func (w *Writer) Room(n int) int {
	if w.CommitSize == 0 || w.Session.whole {
		return n
	}
	return int(min(int64(n), w.CommitSize-w.uncommitted))
}

func (w *Writer) writeTogether(ctx context.Context, calls []Call, independent bool) (int, error) {
	s, n := w.Session, w.Room(len(calls))
	if w.Alone && n < len(calls) {
		n += (len(calls) - n) / int(w.CommitSize) * int(w.CommitSize)
	}
	if w.singly > 0 || n < fewestTogether || s.dialect.savepoint == "" && w.Tolerant {
		return 0, nil
	}
	groups := byStatement(calls[:n], independent)
	if groups == nil || w.Contended && !s.whole && s.dialect.locksScanned && groups[len(groups)-1][0].Statement.kind != insertKind {
		w.singly = n
		return 0, nil
	}
	if plain, err := s.Plain(ctx, groups[0][0].Statement.table); err != nil || !plain && (!s.dialect.inOrder || len(groups) > 1) {
		w.singly = n
		return 0, err
	}
	err := s.Atomically(ctx, func() error {
		for _, group := range groups {
			if err := s.attempt(ctx, group, nil); err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case err == nil:
		return n, nil
	case Refused(err) && (s.dialect.savepoint != "" || !s.open):
		w.singly = n
		return 0, nil
	}
	return 0, err
}

// byStatement groups calls that can be made together, or gives nil. Inserts go first and deletes last,
// so that a unique value which is taken before it is freed is still refused.
func byStatement(calls []Call, independent bool) (groups [][]Call) {
	first := calls[0].Statement
	if !slices.ContainsFunc(calls, func(c Call) bool { return c.Statement != first }) {
		if first.givesKey || first.kind < insertKind || first.kind == updateKind && !independent {
			return nil
		}
		return [][]Call{calls}
	}
	for _, call := range calls {
		st := call.Statement
		if !independent || st.givesKey || st.kind < insertKind || st.table != first.table {
			return nil
		}
		at := slices.IndexFunc(groups, func(group []Call) bool { return group[0].Statement == st })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], call)
	}
	slices.SortStableFunc(groups, func(a, b []Call) int { return cmp.Compare(a[0].Statement.kind, b[0].Statement.kind) })
	return groups
}

func (w *Writer) writeSingly(ctx context.Context, calls []Call) (int, error) {
	s := w.Session
	w.window = min(max(2*w.window, narrowestWindow), widestWindow)
	// Where each call is committed by itself, the commits can be sent ahead too.
	each := w.CommitSize == 1 && !s.open && s.dialect.guardsCalls()
	if calls = calls[:min(len(calls), w.window)]; !each {
		calls = calls[:w.Room(len(calls))]
	}
	if w.singly > 0 {
		calls = calls[:min(len(calls), w.singly)]
	}
	if w.CommitSize != 1 {
		if err := s.Begin(ctx); err != nil {
			return 0, err
		}
	}
	done, err := s.link.run(ctx, calls, w.Tolerant && s.open || each && len(calls) > 1, nil)
	w.singly = max(0, w.singly-done)
	if err != nil {
		w.window, w.singly = 0, max(0, w.singly-1)
		return done, s.explain(ctx, calls[min(done, len(calls)-1)].Statement.SQL, err)
	}
	return done, nil
}

// Plain reports whether a change to one row of a table changes nothing else that we could see, and can be undone.
func (s *Session) Plain(ctx context.Context, table Table) (bool, error) {
	defer s.hold()()
	plain, known := s.plain[table]
	if known || s.dialect.plainTable == "" {
		return plain || !known, nil
	}
	err := s.Try(ctx, func() error {
		rows, err := s.Rows(ctx, s.withTexts(s.dialect.plainTable, table.schema, table.name), 1)
		plain = err == nil && rows.Len > 0
		return err
	})
	if err != nil && !Refused(err) {
		return false, err
	}
	s.plain[table] = plain
	return plain, nil
}
