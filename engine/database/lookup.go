package database

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"spoon/engine/row"
	"spoon/engine/value"
)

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
	together := args.Len >= fewestTogether && (s.dialect.savepoint != "" || !s.open) &&
		(st.kind == selectKind || s.dialect.unions && !st.apart && st.asBranch().onlyReads)
	if together {
		if matches, err := s.lookUpTogether(ctx, st.Calls(args), limit); !Refused(err) {
			return matches, err
		}
	}
	found := &finder{limit: limit}
	_, err := s.link.run(ctx, st.Calls(args), s.open, found)
	err = s.explain(ctx, st.SQL, err)
	st.apart = st.apart || together && err == nil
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

// lookUpTogether asks in the order of a first key that is a number, which an index serves faster.
func (s *Session) lookUpTogether(ctx context.Context, calls []Call, limit int64) (Matches, error) {
	if columns := calls[0].Args.Columns; len(columns) > 0 && columns[0].Type == value.Integer {
		keys := columns[0].Ints
		slices.SortFunc(calls, func(a, b Call) int { return cmp.Compare(keys[a.Row], keys[b.Row]) })
	}
	found := &finder{limit: limit}
	if err := s.Try(ctx, func() error { return s.attempt(ctx, calls, found) }); err != nil {
		return Matches{}, err
	}
	asked, turn := Matches{Rows: found.out.batch(), Ends: found.ends}, make([]int, len(calls))
	for n, call := range calls {
		turn[call.Row] = n
	}
	places, ends := make([]int32, 0, asked.Rows.Len), make([]int32, len(calls))
	for i, n := range turn {
		for at, end := asked.Span(n); at < end; at++ {
			places = append(places, at)
		}
		ends[i] = int32(len(places))
	}
	return Matches{Rows: asked.Rows.Take(places), Ends: ends}, nil
}

// attempt makes calls together. When that cannot be done, it counts as refused.
func (s *Session) attempt(ctx context.Context, calls []Call, found *finder) error {
	err := s.link.together(ctx, calls, found)
	if errors.Is(err, errNotTogether) {
		return refusedError{err}
	}
	return s.explain(ctx, calls[0].Statement.SQL, err)
}
