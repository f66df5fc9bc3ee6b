package database

import (
	"slices"

	"spoon/engine/value"
)

const mostMySQLParameters = 60000

// joinMySQL uses one statement, because the driver sends several only where a user's SQL could hold several too.
func joinMySQL(st *Statement) joint {
	// Each row that is found is tested against the conditions in turn.
	const mostConditions = 100
	switch most := min(mostConditions, fitting(st, mostMySQLParameters)); {
	case st.kind == insertKind:
		return multiRowInsert(st, mostMySQLParameters)
	case st.kind == deleteKind && len(st.params) > 0:
		return joint{most: most, sql: func(n int) string {
			return "DELETE FROM " + st.table.SQL + " WHERE " + repeated(n, " OR ", "("+st.where+")")
		}}
	case st.kind == updateKind && st.keepsFinding && !slices.ContainsFunc(st.params, func(m value.Meta) bool { return m.Type == value.Binary }):
		// The conditions are tested again for each column.
		const mostTests = 400
		most = min(most, max(fewestTogether, mostTests/len(st.into)), mostMySQLParameters/max(1, len(st.updateArguments(1))))
		return joint{most: most, sql: st.updateByCases, order: st.updateArguments}
	}
	return joint{}
}

// updateByCases picks each row's new values by the condition that finds it. Each assignment sees the ones before it.
func (st *Statement) updateByCases(n int) string {
	choice := "CASE " + repeated(n, " ", "WHEN "+st.where+" THEN ?") + " END"
	assignments := numbered(len(st.into), ", ", func(i int) string { return st.into[i] + " = " + choice })
	return "UPDATE " + st.table.SQL + " SET " + assignments + " WHERE " + repeated(n, " OR ", "("+st.where+")")
}

func (st *Statement) updateArguments(n int) (args []argumentOf) {
	for column := range len(st.into) + 1 {
		for call := range n {
			if args = appendArguments(args, call, len(st.into), len(st.params)); column < len(st.into) {
				args = append(args, argumentOf{call, column})
			}
		}
	}
	return args
}
