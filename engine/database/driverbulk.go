package database

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"spoon/engine/row"
	"spoon/engine/value"
)

func (l *driverLink) together(ctx context.Context, calls []Call, found *finder) error {
	st := calls[0].Statement
	switch {
	case found != nil && l.unions:
		return l.findTogether(ctx, calls, found)
	case found != nil:
		return errNotTogether
	case l.join == nil || l.join(st, 1) == "" || len(st.params) > l.mostParameters:
		_, err := l.run(ctx, calls, false, nil)
		return err
	}
	return inPieces(calls, l.mostParameters, func(piece []Call) error {
		_, err := l.change(ctx, joinCalls(piece, l.join(st, len(piece))))
		return err
	})
}

// findTogether makes look-ups as the branches of a union, each of which keeps its own conditions, order and limit.
func (l *driverLink) findTogether(ctx context.Context, calls []Call, found *finder) error {
	const mostBranches = 64
	st := calls[0].Statement
	if found.limit == 0 || len(st.params) == 0 {
		return errNotTogether
	}
	if err := l.find(ctx, calls[0], found); err != nil {
		return err
	}
	return inPieces(calls[1:], mostBranches*len(st.params), func(piece []Call) error {
		branches := make([]string, len(piece))
		for i := range branches {
			branches[i] = fmt.Sprintf("(SELECT %d, %s\nLIMIT %d)", i, strings.TrimPrefix(st.SQL, "SELECT "), found.limit)
		}
		c, err := l.open(ctx, joinCalls(piece, strings.Join(branches, " UNION ALL ")), 0)
		if err != nil {
			return err
		}
		before := len(found.ends)
		err = c.each(func() error {
			branch, _ := strconv.Atoi(fmt.Sprint(c.values[0]))
			if before+branch < len(found.ends) {
				return errNotTogether
			}
			found.skipTo(before + branch)
			return found.out.addValues(c.values[1:])
		})
		found.skipTo(before + len(piece))
		return err
	})
}

// inPieces hands calls to do in pieces that keep within a number of parameters, and within a packet.
func inPieces(calls []Call, mostParameters int, do func([]Call) error) error {
	const mostCalls, mostBytes = 500, 1 << 20
	most := max(1, min(mostCalls, mostParameters/max(1, len(calls[0].Statement.params))))
	for len(calls) > 0 {
		n := 0
		for size := 0; n < min(most, len(calls)) && size < mostBytes; n++ {
			for _, column := range calls[n].Args.Columns {
				if column.Strings != nil {
					size += len(column.Strings[calls[n].Row])
				}
			}
		}
		if err := do(calls[:n]); err != nil {
			return err
		}
		calls = calls[n:]
	}
	return nil
}

// joinCalls is one call of sql with the arguments of all the calls.
func joinCalls(calls []Call, sql string) Call {
	st := calls[0].Statement
	n := len(calls) * len(st.params)
	args := &row.Batch{Layout: &row.Layout{Fields: make([]value.Meta, 0, n)}, Columns: make([]*value.Column, 0, n), Len: 1}
	for _, call := range calls {
		args.Layout.Fields = append(args.Layout.Fields, st.params...)
		args.Columns = append(args.Columns, call.Args.Slice(call.Row, call.Row+1).Columns...)
	}
	return st.db.Once(sql, args)
}

func multiRowInsert(st *Statement, n int) string {
	if st.kind != insertKind {
		return ""
	}
	return st.SQL + strings.Repeat(", "+markerRow(len(st.params)), n-1)
}
