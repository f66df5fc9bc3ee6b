package database

import (
	"slices"

	"spoon/engine/database"
	"spoon/engine/row"
)

// orders says of each condition that can be checked here whether it holds for a column below, at or above the key.
var orders = map[Condition][3]bool{
	"<>": {true, false, true}, "!=": {true, false, true},
	"<": {true, false, false}, "<=": {true, true, false}, ">": {false, false, true}, ">=": {false, true, true},
}

func (k Key) needsDatabase() bool {
	_, ordered := orders[k.condition()]
	return !ordered && !slices.Contains([]Condition{equal, equalOrNull, between, isNull, isNotNull}, k.condition())
}

// preload reads the whole table, whose key columns follow those to return. Equal keys are found by hashing,
// and the other conditions are tried on each row that has them.
func (l *lookupRun) preload(st *database.Statement, columns []database.Column) error {
	type test = func(table *row.Batch, at int, keys *row.Batch, i int) bool
	var tests []test
	var equalColumns, equalKeys []int
	key := 0
	for n, k := range l.settings.Keys {
		column := len(l.settings.Values) + n
		comparer, err := l.c.Values.Comparer(columns[column].Meta, columns[column].Meta)
		if err != nil {
			return err
		}
		ordered := func(key int, holds [3]bool) test {
			return func(table *row.Batch, at int, keys *row.Batch, i int) bool {
				order, _ := comparer.At(table.Columns[column], at, keys.Columns[key], i) // they have one type
				return holds[min(max(order, -1), 1)+1]
			}
		}
		switch condition := k.condition(); condition {
		case equal, equalOrNull:
			equalColumns, equalKeys = append(equalColumns, column), append(equalKeys, key)
		case isNull, isNotNull:
			tests = append(tests, func(table *row.Batch, at int, _ *row.Batch, _ int) bool {
				return l.c.Values.IsNullAt(table.Columns[column], at) == (condition == isNull)
			})
		case between:
			tests = append(tests, ordered(key, orders[">="]), ordered(key+1, orders["<="]))
		default:
			tests = append(tests, ordered(key, orders[condition]))
		}
		key += len(k.fields())
	}
	l.accepts = func(table *row.Batch, at int, keys *row.Batch, i int) bool {
		for _, holds := range tests {
			if !holds(table, at, keys, i) {
				return false
			}
		}
		return true
	}
	find, err := loadAll(l.session, st, equalColumns)
	l.find = func(keys *row.Batch) (*row.Batch, []span, error) { return find(pick(keys, equalKeys)) }
	return err
}
