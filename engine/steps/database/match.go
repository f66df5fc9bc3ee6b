package database

import (
	"time"

	"spoon/engine/database"
	"spoon/engine/row"
)

// matcher runs a query for each of many rows: many at a time while the results are small, and streaming when they are not.
type matcher struct {
	*session
	limit int64
	outer bool // a row that finds nothing is given once, at the place -1
	// found takes some results: for each, the row of arguments that it is for and its place in rows.
	found func(owners, places []int32, rows *row.Batch) error

	window int
}

// nextWindow is how many calls to make at once after so many.
func nextWindow(window int, wereSlow bool) int {
	const widest = 256
	if wereSlow {
		return window / 2
	}
	return min(2*max(window, 1), widest)
}

// run goes through args from a row on. When one is refused it stops, and gives that row.
func (m *matcher) run(st *database.Statement, args *row.Batch, from int) (at int, err error) {
	const roomy, slow = 4 * row.BatchSize, 2 * time.Second // well within a socket timeout
	for at = from; at < args.Len && err == nil; {
		var done, results int
		if m.c.Ctx.Err() != nil {
			return at, m.c.Ctx.Err()
		}
		began := time.Now()
		if m.window <= 1 {
			if results, err = m.one(database.Call{Statement: st, Args: args, Row: at}, at); err == nil {
				done = 1
			}
		} else {
			done, results, err = m.several(st, args.Slice(at, min(args.Len, at+m.window)), at)
		}
		at += done
		m.window = min(nextWindow(m.window, time.Since(began) > slow), roomy*done/(results+1))
	}
	return at, err
}

func (m *matcher) one(call database.Call, owner int) (results int, err error) {
	var last *row.Batch
	err = m.Query(m.ctx, call, m.limit, func(b *row.Batch) error {
		owners, places := make([]int32, b.Len), make([]int32, b.Len)
		for i := range b.Len {
			owners[i], places[i] = int32(owner), int32(i)
		}
		last, results = b, results+b.Len
		m.c.Counts.Input.Add(int64(b.Len))
		return m.found(owners, places, b)
	})
	if err == nil && results == 0 && m.outer {
		err = m.found([]int32{int32(owner)}, []int32{-1}, last)
	}
	return results, err
}

func (m *matcher) several(st *database.Statement, args *row.Batch, first int) (done, results int, err error) {
	matches, failure := m.Lookup(m.ctx, st, args, m.limit)
	var owners, places []int32
	for i := range matches.Ends {
		from, to := matches.Span(i)
		if results += int(to - from); from == to && m.outer {
			from, to = -1, 0
		}
		for place := from; place < to; place++ {
			owners, places = append(owners, int32(first+i)), append(places, place)
		}
	}
	if m.c.Counts.Input.Add(int64(results)); len(places) > 0 {
		if err := m.found(owners, places, matches.Rows); err != nil {
			return 0, 0, err
		}
	}
	return len(matches.Ends), results, failure
}
