package database

import (
	"fmt"
	"slices"
	"time"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/value/calendar"
)

// The columns that a dimensionKeeper adds to its input, to have all its statements' arguments in one batch.
const (
	keyArg = iota
	versionArg
	oldVersionArg
	dateArg
	fromArg
	toArg
	closedArg
	nowArg
	yesArg
	noArg
)

var dimensionArgTypes = []value.Type{
	keyArg: value.Integer, versionArg: value.Integer, oldVersionArg: value.Integer, dateArg: value.Date, fromArg: value.Date,
	toArg: value.Date, closedArg: value.Date, nowArg: value.Date, yesArg: value.Boolean, noArg: value.Boolean,
}

// dimensionKeeper is a running Dimension that updates.
type dimensionKeeper struct {
	*writer
	settings  *Dimension
	inserter  keyedInsert
	out, work *row.Layout
	separator *separator
	hopeful   int // how many rows to look up at once even when their keys repeat, in the hope that they change nothing

	tracked   []DimensionField
	kinds     []string
	trackedAt []int
	comparers []*value.Comparer

	lookup, insert, closeOld, update, punch boundStatement
}

// boundStatement is a statement, and the places of its arguments.
type boundStatement struct {
	*database.Statement
	places []int
	args   *row.Batch // of the present batch
}

func (b *boundStatement) call(i int) database.Call {
	return database.Call{Statement: b.Statement, Args: b.args, Row: i}
}

// assignments collects columns, and the places of their values.
type assignments struct {
	columns []string
	places  []int
}

func (a assignments) with(columns []string, places ...int) assignments {
	if len(places) == 1 {
		places = slices.Repeat(places, len(columns))
	}
	return assignments{slices.Concat(a.columns, columns), slices.Concat(a.places, places)}
}

func newDimensionKeeper(s *Dimension, db *session) *dimensionKeeper {
	k := &dimensionKeeper{writer: newWriter(db, s.Table, int64(s.Commit), ""), settings: s, tracked: s.fieldsOf(newVersion, overwrite, punchThrough)}
	k.inserter = keyedInsert{db, s.KeyCreation, s.Schema, s.KeyColumn, db.Table(s.Schema, s.Table)}
	k.kinds = mapped(k.tracked, DimensionField.kind)
	return k
}

func (k *dimensionKeeper) bind(in *row.Layout) (err error) {
	if k.out, err = k.c.Layout(in); err != nil {
		return err
	}
	k.work = &row.Layout{Fields: slices.Concat(in.Fields, mapped(dimensionArgTypes, func(t value.Type) value.Meta { return value.NewMeta("", t) }))}
	keyAt, err := in.FindAll(keyFields(k.settings.Keys))
	if err != nil {
		return err
	}
	if k.trackedAt, err = in.FindAll(mapped(k.tracked, func(f DimensionField) string { return f.Field })); err != nil {
		return err
	}
	if err := k.prepare(in.Len(), keyAt); err != nil {
		return err
	}
	if k.separator, err = newSeparator(k.session, k.inserter.table, asKeys(k.settings.Keys, equal), in); err != nil || k.c.Copy > 0 {
		return err
	}
	return k.addUnknownRow()
}

func (k *dimensionKeeper) prepare(base int, keyAt []int) error {
	s, table, natural := k.settings, k.inserter.table, k.settings.keyCondition(k.Database)
	of := func(kinds ...string) []string { return dimensionColumns(s.fieldsOf(kinds...)) }
	update := func(set assignments, where string, whereAt ...int) boundStatement {
		places := slices.Concat(set.places, whereAt)
		setsKey := slices.ContainsFunc(append(keyColumns(s.Keys), s.KeyColumn, s.VersionColumn), func(key string) bool {
			return slices.ContainsFunc(set.columns, func(column string) bool { return sameColumn(k.Database, column, key) })
		})
		return boundStatement{Statement: k.Update(table, set.columns, where, fieldsAt(k.work, places)).KeepingMatches(!setsKey), places: places}
	}
	tracked := assignments{dimensionColumns(k.tracked), k.trackedAt}
	k.update = update(tracked.with(of(dateChanged, dateUpdated), base+dateArg), k.Quote(s.KeyColumn)+" = ?", base+keyArg)
	closing := assignments{}.with([]string{s.ToColumn}, base+closedArg).with(of(dateChanged, dateUpdated), base+nowArg).with(of(lastVersion), base+noArg)
	k.closeOld = update(closing, natural+" AND "+k.Quote(s.VersionColumn)+" = ?", slices.Concat(keyAt, []int{base + oldVersionArg})...)
	var punched assignments
	for i, kind := range k.kinds {
		if kind == punchThrough {
			punched = punched.with(tracked.columns[i:i+1], k.trackedAt[i])
		}
	}
	k.punch = update(punched.with(of(dateChanged, dateUpdated), base+nowArg), natural, keyAt...)

	started := "? >= " + k.Quote(s.FromColumn)
	if s.openStart() {
		started = "(" + k.Quote(s.FromColumn) + " IS NULL OR " + started + ")"
	}
	k.lookup.places = slices.Concat(keyAt, []int{base + dateArg, base + dateArg})
	k.lookup.Statement = k.Select(table, slices.Concat(tracked.columns, []string{s.KeyColumn, s.VersionColumn}),
		natural+" AND "+started+" AND ? < "+k.Quote(s.ToColumn), "", fieldsAt(k.work, k.lookup.places))

	all := assignments{[]string{s.KeyColumn, s.VersionColumn, s.FromColumn, s.ToColumn}, []int{base + keyArg, base + versionArg, base + fromArg, base + toArg}}.
		with(keyColumns(s.Keys), keyAt...).with(tracked.columns, tracked.places...).
		with(of(dateChanged, dateInserted), base+nowArg).with(of(lastVersion), base+yesArg)
	st, skipped, err := k.inserter.statement(all.columns, fieldsAt(k.work, all.places))
	k.insert = boundStatement{Statement: st, places: all.places[skipped:]}
	return err
}

// addUnknownRow adds the row that a look-up which finds nothing points to.
func (k *dimensionKeeper) addUnknownRow() error {
	s, table := k.settings, k.inserter.table
	key, named := k.UnknownKey(s.generated(k.Database))
	keyColumn, version := k.Quote(s.KeyColumn), k.Quote(s.VersionColumn)
	count, err := k.Value(k.ctx, k.Once(fmt.Sprintf("SELECT COUNT(*) FROM %s WHERE %s = %d", table, keyColumn, key), nil), value.Integer)
	if err != nil || count.Int() > 0 {
		return err
	}
	sql := fmt.Sprintf("INSERT INTO %s (%s) VALUES (1)", table, version)
	if named {
		sql = fmt.Sprintf("INSERT INTO %s (%s, %s) VALUES (%d, 1)", table, keyColumn, version, key)
	}
	if _, err := k.Exec(k.ctx, sql); err != nil {
		return fmt.Errorf("cannot add the dimension's row for the unknown: %w", err)
	}
	return nil
}

// arguments gives the columns that are added to a batch, with the dates as a later version has them.
func (k *dimensionKeeper) arguments(b *row.Batch) ([]*value.Column, error) {
	s := k.settings
	dates, err := s.dates(k.c, b)
	if err != nil {
		return nil, err
	}
	constant := func(v value.Value) *value.Column { return value.Repeat(v.Type(), v, b.Len) }
	args := mapped(dimensionArgTypes, func(t value.Type) *value.Column { return value.NewColumn(t, b.Len) })
	args[dateArg], args[closedArg], args[nowArg] = dates, dates, constant(value.OfDate(time.Now()))
	args[toArg], args[yesArg] = constant(value.OfMillis(k.newYear(s.MaxYear+1)-1)), constant(value.OfBool(true))
	switch s.start() {
	case "trans_start":
		args[closedArg] = constant(value.OfDate(k.c.Started))
	case "null":
		args[closedArg] = value.Repeat(value.Date, value.Null, b.Len)
	case "column_value":
		if args[closedArg], err = dateColumn(k.c, b, s.StartField); err != nil {
			return nil, err
		}
	}
	if args[fromArg] = args[closedArg].Clone(); s.start() == "sysdate" && s.DateField != "" {
		args[closedArg] = args[nowArg]
	}
	return args, nil
}

func (k *dimensionKeeper) newYear(year int) int64 {
	return calendar.ZoneOf(k.c.Values.Zone).Instant(calendar.Days(year, 1, 1) * calendar.DayMillis)
}

func (k *dimensionKeeper) keep(b *row.Batch) error {
	if k.out == nil {
		if err := k.bind(b.Layout); err != nil {
			return err
		}
	}
	args, err := k.arguments(b)
	if err != nil {
		return err
	}
	work := &row.Batch{Layout: k.work, Columns: b.Plus(args...), Len: b.Len}
	for _, st := range []*boundStatement{&k.lookup, &k.insert, &k.closeOld, &k.update, &k.punch} {
		st.args = pick(work, st.places)
	}
	k.count = func(made []database.Call) {
		k.inserter.settle(args[keyArg], made)
		for _, call := range made {
			if call.Statement == k.insert.Statement {
				k.c.Counts.Output.Add(1)
			} else if call.Statement != k.closeOld.Statement {
				k.c.Counts.Updated.Add(1)
			}
		}
	}
	p := &passage{c: k.c, in: b, out: &row.Batch{Layout: k.out, Columns: b.Plus(args[keyArg]), Len: b.Len}}
	for from, to := 0, 0; from < b.Len; from = to {
		most := k.ahead(b.Len)
		asked := max(k.separator.run(b, from, most), min(from+min(k.hopeful, most), b.Len))
		var calls []database.Call
		if calls, to, err = k.plan(b, from, asked, args); len(calls) == 0 {
			k.hopeful = min(2*max(k.hopeful, to-from), row.BatchSize)
		} else if to < asked {
			k.hopeful = to - from
		}
		if err == nil {
			err = k.inserter.assign(args[keyArg], calls)
		}
		if err == nil {
			err = k.write(p, calls, nil, true)
		}
		if err != nil {
			return err
		} else if k.c.Ctx.Err() != nil {
			return step.ErrStopped
		}
	}
	return p.sendUpTo(b.Len)
}

// plan looks rows up, fills in their arguments, and gives the calls that they need.
// It ends before a row whose look-up those calls may have put out of date.
func (k *dimensionKeeper) plan(b *row.Batch, from, to int, args []*value.Column) (calls []database.Call, end int, err error) {
	matches, err := k.Lookup(k.ctx, k.lookup.Statement, k.lookup.args.Slice(from, to), 1)
	if err != nil {
		return nil, from, err
	}
	keys, err := castColumn(k.c.Values, matches.Rows, len(k.tracked), value.Integer)
	if err != nil {
		return nil, from, err
	}
	versions, err := castColumn(k.c.Values, matches.Rows, len(k.tracked)+1, value.Integer)
	if err != nil {
		return nil, from, err
	}
	k.separator.begin(b)
	end = from
	for last := false; end < to && !last && !k.separator.bearsOn(end); end++ {
		planned := len(calls)
		if at, after := matches.Span(end - from); at == after {
			k.firstVersion(args, end)
			calls = append(calls, k.insert.call(end))
		} else {
			args[keyArg].Ints[end], args[oldVersionArg].Ints[end], args[versionArg].Ints[end] = keys.Ints[at], versions.Ints[at], versions.Ints[at]+1
			changed, err := k.changedKinds(b, end, matches.Rows, int(at))
			if err != nil {
				return nil, from, err
			}
			calls = k.appendChanges(calls, end, changed)
		}
		if len(calls) > planned {
			_, last = k.separator.admits(end)
		}
	}
	k.c.Counts.Input.Add(int64(end - from))
	return calls, end, nil
}

func (k *dimensionKeeper) appendChanges(calls []database.Call, i int, changed []string) []database.Call {
	if slices.Contains(changed, newVersion) {
		calls = append(calls, k.insert.call(i), k.closeOld.call(i))
	} else if len(changed) > 0 {
		calls = append(calls, k.update.call(i))
	}
	if slices.Contains(changed, punchThrough) {
		calls = append(calls, k.punch.call(i))
	}
	return calls
}

func (k *dimensionKeeper) firstVersion(args []*value.Column, i int) {
	switch args[versionArg].Ints[i] = 1; k.settings.start() {
	case "none":
		args[fromArg].Ints[i] = k.newYear(k.settings.MinYear)
	case "trans_start":
		args[fromArg].Ints[i] = k.c.Batch.Start.UnixMilli()
	}
}

// changedKinds gives the kind of update of each field that differs from its stored version.
func (k *dimensionKeeper) changedKinds(b *row.Batch, i int, stored *row.Batch, at int) (kinds []string, err error) {
	for c, field := range k.trackedAt {
		if c == len(k.comparers) {
			comparer, err := k.c.Values.Comparer(b.Layout.Fields[field], stored.Layout.Fields[c])
			if err != nil {
				return nil, err
			}
			k.comparers = append(k.comparers, comparer)
		}
		if order, err := k.comparers[c].At(b.Columns[field], i, stored.Columns[c], at); err != nil {
			return nil, fmt.Errorf("field %q: %w", b.Layout.Fields[field].Name, err)
		} else if order != 0 {
			kinds = append(kinds, k.kinds[c])
		}
	}
	return kinds, nil
}
