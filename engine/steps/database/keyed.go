package database

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

// Assignment is a column, and the field whose value it gets.
type Assignment struct {
	Column string `path:"name" label:"Table field" is:"column,required" inject:"UPDATE_LOOKUP|UPDATE_TABLE_FIELD"`
	Field  string `path:"rename" label:"Stream field" is:"field" inject:"UPDATE_STREAM|STREAM_FIELD"`
}

// AfterRead takes a missing field to have the column's name.
func (a *Assignment) AfterRead(*etree.Element) { a.Field = cmp.Or(a.Field, a.Column) }

// OptionalAssignment is an Assignment that may be only for new rows.
type OptionalAssignment struct {
	Assignment
	Update bool `path:"update" label:"Update" default:"Y" inject:"UPDATE_FLAG|UPDATE"`
}

// action is what is done about one row.
type action uint8

const (
	skipRow action = iota
	insertRow
	updateRow
	deleteRow
	missRow // its key is not in the table, and should be
)

// keyedChange is the plan of a step that finds a table's rows by keys, and changes them.
type keyedChange struct {
	schema, table string
	keys          []Key
	values        []OptionalAssignment
	inserts       bool
	looksUp       bool
	// decide is told whether row i has a match and whether that differs from it, when the step looks up.
	decide func(i int, found, differs bool) (action, error)
}

// keyedTable is a keyedChange bound to a session and an input.
type keyedTable struct {
	*writer
	*keyedChange
	lookup     *database.Statement
	statements [missRow]*database.Statement
	places     [missRow][]int // of each action's arguments
	keyAt      []int
	comparers  []*value.Comparer // of each updated column with its field
	separator  *separator
}

func (k *keyedChange) bind(w *writer, in *row.Layout) (*keyedTable, error) {
	t, table := &keyedTable{writer: w, keyedChange: k}, w.Table(k.schema, k.table)
	where, keyAt, err := bindKeys(w.Database, k.keys, in)
	if err != nil {
		return nil, err
	}
	var inserted, updated []string
	for _, v := range k.values {
		at, err := in.Find(cmp.Or(v.Field, v.Column))
		if err != nil {
			return nil, err
		}
		if inserted, t.places[insertRow] = append(inserted, v.Column), append(t.places[insertRow], at); v.Update {
			updated, t.places[updateRow] = append(updated, v.Column), append(t.places[updateRow], at)
		}
	}
	t.keyAt, t.places[deleteRow], t.places[updateRow] = keyAt, keyAt, append(t.places[updateRow], keyAt...)
	t.lookup = w.Select(table, updated, where, "", fieldsAt(in, keyAt))
	t.statements[insertRow] = w.Insert(table, inserted, fieldsAt(in, t.places[insertRow]))
	t.statements[deleteRow] = w.Delete(table, where, fieldsAt(in, keyAt))
	if len(updated) > 0 {
		t.statements[updateRow] = w.Update(table, updated, where, fieldsAt(in, t.places[updateRow])).KeepingMatches(k.keepsMatches(w.Database))
	}
	w.count = func(made []database.Call) {
		inserts := 0
		for _, call := range made {
			if call.Statement.Inserts() {
				inserts++
			}
		}
		w.c.Counts.Output.Add(int64(inserts))
		w.c.Counts.Updated.Add(int64(len(made) - inserts))
	}
	t.separator, err = newSeparator(w.session, table, slices.DeleteFunc(slices.Clone(k.keys), k.shifts), in)
	return t, err
}

// shifts reports whether one row's change could alter what another row's different key finds.
func (k *keyedChange) shifts(key Key) bool {
	if !key.isEquality() {
		return true
	}
	at := slices.IndexFunc(k.values, func(v OptionalAssignment) bool { return strings.EqualFold(v.Column, key.Column) })
	if at < 0 {
		return k.inserts
	}
	return !k.values[at].takes(key.Field)
}

func (a Assignment) takes(field string) bool {
	return strings.EqualFold(cmp.Or(a.Field, a.Column), field)
}

func (k Key) isEquality() bool { return k.condition() == equal || k.condition() == equalOrNull }

// keepsMatches reports whether an update sets a key's column to nothing but what it was found by.
func (k *keyedChange) keepsMatches(db *database.Database) bool {
	for _, key := range k.keys {
		for _, v := range k.values {
			if v.Update && sameColumn(db, v.Column, key.Column) && !(key.isEquality() && v.takes(key.Field)) {
				return false
			}
		}
	}
	return true
}

func sameColumn(db *database.Database, a, b string) bool {
	return strings.EqualFold(db.Quote(a), db.Quote(b))
}

// change deals with the rows of a passage from one place up to another.
func (t *keyedTable) change(p *passage, from, end int) error {
	var args [missRow]*row.Batch
	for a := insertRow; a < missRow; a++ {
		args[a] = pick(p.in, t.places[a])
	}
	for from < end {
		most := end - from
		if t.looksUp {
			most = t.ahead(most)
		}
		to, independent := t.separator.run(p.in, from, most), true
		var matches database.Matches
		var failure error
		if t.looksUp {
			if matches, failure = t.Lookup(t.ctx, t.lookup, args[deleteRow].Slice(from, to), 1); failure != nil && !database.Refused(failure) {
				return failure
			}
			to = from + len(matches.Ends)
			t.c.Counts.Input.Add(int64(to - from))
		} else if to < end {
			to, independent = end, false
		}
		calls, faults := t.plan(p.in, from, to, matches, args)
		if failure != nil {
			faults, to = append(faults, value.Fault{Row: to, Code: t.code, Err: failure}), to+1
		}
		if err := t.write(p, calls, faults, independent); err != nil {
			return err
		}
		if from = to; t.c.Ctx.Err() != nil {
			return step.ErrStopped
		}
	}
	return nil
}

func (t *keyedTable) plan(b *row.Batch, from, to int, matches database.Matches, args [missRow]*row.Batch) (calls []database.Call, faults []value.Fault) {
	for i := from; i < to; i++ {
		var found, differs bool
		var a action
		var err error
		if t.looksUp {
			if first, end := matches.Span(i - from); first < end {
				found = true
				differs, err = t.differs(matches.Rows, int(first), args[updateRow], i)
			}
		}
		if err == nil {
			a, err = t.decide(i, found, differs)
		}
		switch {
		case err != nil:
			faults = append(faults, value.Fault{Row: i, Code: t.code, Err: err})
		case a == missRow:
			faults = append(faults, t.missing(b, i))
		case t.statements[a] != nil:
			calls = append(calls, database.Call{Statement: t.statements[a], Args: args[a], Row: i})
		}
	}
	return calls, faults
}

func (t *keyedTable) missing(b *row.Batch, i int) value.Fault {
	keys := pick(b, t.keyAt)
	return value.Fault{
		Row: i, Field: strings.Join(row.NewLayout(keys.Layout.Fields...).Names(), ", "), Code: t.code,
		Err: fmt.Errorf("the table %s has no row with the key %s", t.table, keys.Describe(i)),
	}
}

func (t *keyedTable) differs(stored *row.Batch, at int, given *row.Batch, i int) (bool, error) {
	for c := range len(t.places[updateRow]) - len(t.keyAt) {
		if c == len(t.comparers) {
			comparer, err := t.c.Values.Comparer(stored.Layout.Fields[c], given.Layout.Fields[c])
			if err != nil {
				return false, err
			}
			t.comparers = append(t.comparers, comparer)
		}
		if order, err := t.comparers[c].At(stored.Columns[c], at, given.Columns[c], i); order != 0 || err != nil {
			return true, err
		}
	}
	return false, nil
}

// design is the table that the change needs.
func (k *keyedChange) design(db *database.Database, in *row.Layout) (database.TableDesign, error) {
	var columns, fields []string
	for _, key := range k.keys {
		if len(key.fields()) > 0 {
			columns, fields = append(columns, key.Column), append(fields, key.Field)
		}
	}
	index := database.Index{Suffix: "lookup", Columns: slices.Compact(slices.Clone(columns))}
	for _, v := range k.values {
		columns, fields = append(columns, v.Column), append(fields, cmp.Or(v.Field, v.Column))
	}
	places, err := in.FindAll(fields)
	if err != nil {
		return database.TableDesign{}, err
	}
	return database.TableDesign{Table: db.Table(k.schema, k.table), Fields: columnFields(in, columns, places), Indexes: []database.Index{index}}, nil
}

func openWriter(c *step.Context, connection, table string, commit spec.Number, code string) (*writer, error) {
	commitSize, err := commit.Or(0)
	if err != nil {
		return nil, fmt.Errorf("the commit size: %w", err)
	}
	s, err := connect(c, connection)
	if err != nil {
		return nil, err
	}
	return newWriter(s, table, commitSize, code), nil
}

// work makes the change for every row. Extend, which may be nil, gives a batch's new columns before its rows are decided on.
func (k *keyedChange) work(w *writer, extend func(n int) []*value.Column) step.Work {
	var t *keyedTable
	var out *row.Layout
	return func() error {
		return w.c.Each(func(b *row.Batch) (err error) {
			if t == nil {
				if out, t, err = step.Bind(w.c, b.Layout, func(in, _ *row.Layout) (*keyedTable, error) { return k.bind(w, in) }); err != nil {
					return err
				}
			}
			p := &passage{c: w.c, in: b, out: b}
			if extend != nil {
				p.out = &row.Batch{Layout: out, Columns: b.Plus(extend(b.Len)...), Len: b.Len}
			}
			if err := t.change(p, 0, b.Len); err != nil {
				return err
			}
			return p.sendUpTo(b.Len)
		})
	}
}
