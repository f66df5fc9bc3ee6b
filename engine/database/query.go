package database

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"spoon/engine/row"
	"spoon/engine/spill"
	"spoon/engine/value"
)

// cursor is a result being read.
type cursor interface {
	collector() *collector
	// next adds a row to the collector, or gives io.EOF.
	next() error
	// close may be called before the end, which can cost the connection.
	close() error
}

// Query makes a call and hands its rows to each, a batch at a time, as they arrive. A limit of 0 means none.
// The first batch may be empty, so that each always learns the layout.
func (s *Session) Query(ctx context.Context, call Call, limit int64, each func(*row.Batch) error) error {
	if s.users.Load() == 1 && !s.whole {
		return s.stream(ctx, call, limit, each)
	}
	// The others on the connection must not wait for whoever takes the rows, who may be waiting for them.
	store := spill.NewStore(s.scope.Memory, "")
	defer store.Close()
	var held []spill.Held
	failure := s.Try(ctx, func() error {
		return s.stream(ctx, call, limit, func(b *row.Batch) error {
			h, err := store.Keep(b)
			held = append(held, h)
			return err
		})
	})
	if failure != nil {
		return failure
	}
	for _, h := range held {
		b, err := store.Take(h)
		if err != nil {
			return err
		}
		if err := each(b); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) stream(ctx context.Context, call Call, limit int64, each func(*row.Batch) error) error {
	defer s.hold()()
	rows, err := s.link.query(ctx, call, limit)
	if err != nil {
		return s.explain(ctx, call.Statement.SQL, err)
	}
	for first, out := true, rows.collector(); ; first = false {
		failure := fill(rows, out)
		ended := errors.Is(failure, io.EOF)
		if ended {
			failure = rows.close()
		} else if failure != nil {
			_ = rows.close() // the failure says more
		}
		if out.rows > 0 || first && failure == nil {
			if err := each(out.batch()); err != nil {
				_ = rows.close() // so does this one
				return err
			}
		}
		if ended || failure != nil {
			return s.explain(ctx, call.Statement.SQL, failure)
		}
	}
}

// fill reads a batch's worth of rows, or as many as a slow source gives in a while.
func fill(rows cursor, out *collector) error {
	for began := time.Now(); out.rows < row.BatchSize; {
		if err := rows.next(); err != nil {
			return err
		}
		if (out.rows < 32 || out.rows%32 == 0) && (out.heavy() || time.Since(began) > slowSource) {
			break
		}
	}
	return nil
}

// Rows makes a call and gives its whole result, up to the limit unless that is 0.
func (s *Session) Rows(ctx context.Context, call Call, limit int64) (*row.Batch, error) {
	var all *row.Builder
	err := s.stream(ctx, call, limit, func(b *row.Batch) error {
		if all == nil {
			all = row.NewBuilder(b.Layout)
		}
		all.AddBatch(b)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all.Batch(), nil
}

// Value gives the first value of a call's result in a type, or null when there is no row.
func (s *Session) Value(ctx context.Context, call Call, t value.Type) (value.Value, error) {
	rows, err := s.Rows(ctx, call, 1)
	if err != nil || rows.Len == 0 {
		return value.Null, err
	}
	column, err := s.as(rows, 0, t)
	if err != nil {
		return value.Null, err
	}
	return column.Value(0), nil
}

// Describe gives the columns of a statement's result. Where a database has to run it to tell, its changes are undone.
func (s *Session) Describe(ctx context.Context, st *Statement) ([]Column, error) {
	defer s.hold()()
	if st.columns != nil {
		return st.columns, nil
	}
	err := s.Try(ctx, func() (err error) {
		st.columns, err = s.link.describe(ctx, Call{Statement: st, Args: row.Nulls(&row.Layout{Fields: st.params}, 1)})
		return s.explain(ctx, st.SQL, err)
	})
	return st.columns, err
}

// Matches is what a statement found for each of several rows of arguments.
type Matches struct {
	Rows *row.Batch // nil when the first call failed
	Ends []int32    // for each row of arguments, the place in Rows after its last match
}

// Span is the places in Rows of the matches of a row of arguments.
func (m *Matches) Span(i int) (from, to int32) {
	if i > 0 {
		from = m.Ends[i-1]
	}
	return from, m.Ends[i]
}

// finder collects what several calls give.
type finder struct {
	limit int64 // for each call; 0 means none
	out   *collector
	ends  []int32
}

// skipTo ends the calls before the nth, which found nothing more.
func (f *finder) skipTo(n int) {
	for len(f.ends) < n {
		f.ends = append(f.ends, int32(f.out.rows))
	}
}

// fewestTogether is how many calls it takes for making them together to pay.
const fewestTogether = 16

// Lookup runs a statement for each row of args, and keeps up to limit rows of each result, or all for 0.
// On an error, the matches are those of the rows before the one that caused it.
func (s *Session) Lookup(ctx context.Context, st *Statement, args *row.Batch, limit int64) (Matches, error) {
	defer s.hold()()
	calls, found := st.Calls(args), &finder{limit: limit}
	var err error = refusedError{errNotTogether}
	if st.kind == selectKind && len(calls) >= fewestTogether && (s.dialect.savepoint != "" || !s.open) {
		err = s.Try(ctx, func() error { return s.attempt(ctx, calls, found) })
	}
	if Refused(err) {
		found = &finder{limit: limit}
		_, err = s.link.run(ctx, calls, s.open, found)
		err = s.explain(ctx, st.SQL, err)
	}
	if made := len(found.ends); Refused(err) && made > 0 && st.kind != selectKind && s.dialect.errorAborts && !s.open {
		// The refusal has undone whatever the calls sent ahead of it changed.
		again, failure := s.Lookup(ctx, st, args.Slice(0, made), limit)
		return again, cmp.Or(failure, err)
	}
	if found.out == nil {
		return Matches{}, err
	}
	return Matches{Rows: found.out.batch(), Ends: found.ends}, err
}

// attempt makes calls together. When that cannot be done, it counts as refused.
func (s *Session) attempt(ctx context.Context, calls []Call, found *finder) error {
	err := s.link.together(ctx, calls, found)
	if errors.Is(err, errNotTogether) {
		return refusedError{err}
	}
	return s.explain(ctx, calls[0].Statement.SQL, err)
}
