package database

import (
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
