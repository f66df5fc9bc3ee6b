package database

import (
	"slices"
	"strings"

	"spoon/engine/value"
)

// joint is a way to make several calls of a statement as one.
type joint struct {
	most int // calls
	sql  func(n int) string
	// order gives the arguments of n calls as the SQL takes them. Nil means call by call.
	order func(n int) []argumentOf
	limit int64 // of the rows that each call finds
}

// argumentOf is one argument of one of those calls.
type argumentOf struct{ call, param int }

// fitting is how many calls of a statement keep within a number of parameters.
func fitting(st *Statement, mostParameters int) int {
	const mostCalls = 500
	return min(mostCalls, mostParameters/max(1, len(st.params)))
}

// inPieces hands do one call for every n calls, in pieces that keep within a packet.
func (j joint) inPieces(calls []Call, do func(joined Call, n int) error) error {
	const mostBytes = 1 << 20
	for len(calls) > 0 {
		n := 0
		for size := 0; n < min(max(j.most, 1), len(calls)) && size < mostBytes; n++ {
			for _, column := range calls[n].Args.Columns {
				if column.Strings != nil {
					size += len(column.Strings[calls[n].Row])
				}
			}
		}
		if err := do(j.join(calls[:n]), n); err != nil {
			return err
		}
		calls = calls[n:]
	}
	return nil
}

// appendArguments adds the parameters of a call from one place up to another.
func appendArguments(args []argumentOf, call, from, to int) []argumentOf {
	for param := from; param < to; param++ {
		args = append(args, argumentOf{call, param})
	}
	return args
}

// jointKey tells a statement's joined forms apart.
type jointKey struct {
	calls int
	limit int64
}

// join keeps the statements for a full piece and a few other sizes prepared, since parsing one can take as long as running it.
func (j joint) join(calls []Call) Call {
	const mostKept = 4
	st, key := calls[0].Statement, jointKey{len(calls), j.limit}
	joined := st.joined[key]
	if joined == nil {
		joined = j.statement(st, len(calls))
		if joined.once = st.once || len(calls) < j.most && len(st.joined) >= mostKept; !joined.once {
			if st.joined == nil {
				st.joined = map[jointKey]*Statement{}
			}
			st.joined[key] = joined
		}
	}
	return Call{Statement: joined, parts: calls}
}

func (j joint) statement(st *Statement, n int) *Statement {
	joined := &Statement{SQL: j.sql(n), db: st.db, kind: st.kind}
	if j.order != nil {
		joined.places = j.order(n)
	} else {
		for call := range n {
			joined.places = appendArguments(joined.places, call, 0, len(st.params))
		}
	}
	for _, at := range joined.places {
		joined.params = append(joined.params, st.params[at.param])
	}
	return joined
}

// argument is where the value of a parameter stands.
func (c *Call) argument(param int) (column *value.Column, row int) {
	if c.parts != nil {
		at := c.Statement.places[param]
		c, param = &c.parts[at.call], at.param
	}
	return c.Args.Columns[param], c.Row
}

// numbered joins a text for each number below n.
func numbered(n int, separator string, text func(i int) string) string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = text(i)
	}
	return strings.Join(texts, separator)
}

func repeated(n int, separator, text string) string {
	return strings.Join(slices.Repeat([]string{text}, n), separator)
}

func multiRowInsert(st *Statement, mostParameters int) joint {
	return joint{most: fitting(st, mostParameters), sql: func(n int) string { return st.SQL + strings.Repeat(", "+markerRow(len(st.params)), n-1) }}
}
