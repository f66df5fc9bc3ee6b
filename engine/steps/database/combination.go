package database

import (
	"slices"
	"strings"
	"time"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Combination](spec.About{
		ID: "CombinationLookup", Name: "Combination lookup/update", Category: "Data Warehouse", Icon: "warehouse/key", SideEffects: true,
		Help: "Adds the technical key of each row's combination of values, and inserts the combination when the table lacks it. Null counts as a value.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Combination keeps a junk dimension.
type Combination struct {
	Connection string       `path:"connection" label:"Connection" is:"connection,required" inject:"CONNECTIONNAME"`
	Schema     string       `path:"schema" label:"Target schema" is:"schema,vars" inject:"SCHEMA_NAME"`
	Table      string       `path:"table" label:"Target table" is:"table,vars,required" inject:"TABLE_NAME"`
	Commit     int          `path:"commit" label:"Commit size" new:"100" inject:"COMMIT_SIZE" help:"0 commits every change."`
	CacheSize  int          `path:"cache_size" label:"Cache size" new:"9999" inject:"CACHE_SIZE" help:"0 caches everything, and -1 nothing." is:"beside"`
	Preload    bool         `path:"preloadCache" label:"Pre-load the cache" inject:"PRELOAD_CACHE"`
	Keys       []NaturalKey `path:"fields/key" label:"Key fields (to look up row in table)" is:"required" fill:"input"`
	KeyColumn  string       `path:"fields/return/name" label:"Technical key field" is:"newfield,required" inject:"TECHNICAL_KEY_FIELD"`
	KeyCreation
	Replace    bool   `path:"replace" label:"Remove lookup fields" inject:"REPLACE_FIELDS"`
	UseHash    bool   `path:"crc" label:"Use hash code" inject:"USE_HASH"`
	HashColumn string `path:"crcfield" label:"Hash code field in table" is:"column,required,beside" new:"hashcode" when:"UseHash" inject:"HASH_FIELD"`
	DateColumn string `path:"last_update_field" label:"Date of last update field" is:"column" inject:"LAST_UPDATE_FIELD"`
}

func (s *Combination) kept(in *row.Layout) (places []int) {
	for at, field := range in.Fields {
		if !s.Replace || !slices.ContainsFunc(s.Keys, func(k NaturalKey) bool { return strings.EqualFold(k.Field, field.Name) }) {
			places = append(places, at)
		}
	}
	return places
}

func (*Combination) Needs() step.Need { return step.NeedsPassed }

func (s *Combination) Layout(d *step.Design) (*row.Layout, error) {
	return d.In.Add(step.Counter(s.KeyColumn)).Select(append(s.kept(d.In), d.In.Len())), nil
}

// TableDesign is the table of combinations.
func (s *Combination) TableDesign(d *step.Design, db *database.Database) (database.TableDesign, error) {
	design, lookedUp := s.design(db, s.Schema, s.Table, s.KeyColumn), keyColumns(s.Keys)
	places, err := d.In.FindAll(keyFields(s.Keys))
	if err != nil {
		return design, err
	}
	if s.UseHash {
		design.Fields, lookedUp = append(design.Fields, value.NewMeta(s.HashColumn, value.Integer)), []string{s.HashColumn}
	}
	if s.DateColumn != "" {
		design.Fields = append(design.Fields, value.NewMeta(s.DateColumn, value.Date))
	}
	design.Fields = append(design.Fields, columnFields(d.In, keyColumns(s.Keys), places)...)
	design.Indexes = []database.Index{{Suffix: "lookup", Columns: lookedUp}}
	return design, nil
}

// combiner is a running Combination. It works on the input's columns followed by a key, a hash and the time.
type combiner struct {
	*writer
	settings  *Combination
	inserter  keyedInsert
	out, work *row.Layout
	separator *separator

	keyAt, lookupAt, insertAt []int
	lookup, insert            *database.Statement

	maker *keyMaker
	known map[string]int64
}

func (s *Combination) Open(c *step.Context) (step.Work, error) {
	db, err := connect(c, s.Connection)
	if err != nil {
		return nil, err
	}
	k := &combiner{writer: newWriter(db, s.Table, int64(s.Commit), "CBL001"), settings: s, known: map[string]int64{}}
	k.inserter = keyedInsert{db, s.KeyCreation, s.Schema, s.KeyColumn, db.Table(s.Schema, s.Table)}
	return func() error { return c.Each(k.combine) }, nil
}

func (k *combiner) bind(in *row.Layout) (err error) {
	s, keys, table := k.settings, asKeys(k.settings.Keys, equalOrNull), k.inserter.table
	if k.out, err = k.c.Layout(in); err != nil {
		return err
	}
	k.work = &row.Layout{Fields: append(slices.Clone(in.Fields), value.NewMeta("", value.Integer), value.NewMeta("", value.Integer), value.NewMeta("", value.Date))}
	var where string
	if where, k.lookupAt, err = bindKeys(k.Database, keys, in); err != nil {
		return err
	}
	k.keyAt = mapped(s.Keys, func(key NaturalKey) int { return in.Index(key.Field) })
	columns, places := append([]string{s.KeyColumn}, keyColumns(s.Keys)...), append([]int{in.Len()}, k.keyAt...)
	if s.UseHash {
		where, k.lookupAt = where+" AND "+k.Quote(s.HashColumn)+" = ?", append(k.lookupAt, in.Len()+1)
		columns, places = append(columns, s.HashColumn), append(places, in.Len()+1)
	}
	if s.DateColumn != "" {
		columns, places = append(columns, s.DateColumn), append(places, in.Len()+2)
	}
	var skipped int
	if k.insert, skipped, err = k.inserter.statement(columns, fieldsAt(k.work, places)); err != nil {
		return err
	}
	k.insertAt, k.lookup = places[skipped:], k.Select(table, []string{s.KeyColumn}, where, "", fieldsAt(k.work, k.lookupAt))
	k.maker = newKeyMaker(k.c.Values, fieldsAt(in, k.keyAt))
	if k.separator, err = newSeparator(k.session, table, keys, in); err != nil || !s.Preload || s.CacheSize < 0 {
		return err
	}
	return k.preload(in)
}

// preload leaves out combinations whose columns' types are not their fields': those are looked up when they come.
func (k *combiner) preload(in *row.Layout) error {
	s := k.settings
	list := strings.Join(mapped(keyColumns(s.Keys), k.Quote), ", ")
	sql := "SELECT " + list + ", MIN(" + k.Quote(s.KeyColumn) + ") FROM " + k.inserter.table.SQL + " GROUP BY " + list
	return k.Query(k.ctx, k.Once(sql, nil), int64(s.CacheSize), func(b *row.Batch) error {
		keys, err := castColumn(k.c.Values, b, len(s.Keys), value.Integer)
		if err != nil || !slices.EqualFunc(b.Layout.Fields[:len(s.Keys)], k.keyAt, func(m value.Meta, at int) bool { return m.Type == in.Fields[at].Type }) {
			return err
		}
		for i, key := range keys.Ints {
			k.known[string(k.maker.of(b.Columns, i))] = key
		}
		k.c.Counts.Input.Add(int64(b.Len))
		return nil
	})
}

func (k *combiner) hashes(b *row.Batch) *value.Column {
	hashes := value.NewColumn(value.Integer, b.Len)
	for i := 0; k.settings.UseHash && i < b.Len; i++ {
		var hash int32
		for _, at := range k.keyAt {
			v := b.Columns[at].Value(i)
			if k.c.Values.IsNull(v) {
				v = value.Null
			}
			hash ^= value.JavaHash(b.Columns[at].Type, v)
		}
		hashes.Ints[i] = int64(hash)
	}
	return hashes
}

func (k *combiner) combine(b *row.Batch) error {
	if k.out == nil {
		if err := k.bind(b.Layout); err != nil {
			return err
		}
	}
	if size := k.settings.CacheSize; size < 0 || size > 0 && len(k.known) > max(size, smallestMemo) {
		clear(k.known)
	}
	keys, natural := value.NewColumn(value.Integer, b.Len), pick(b, k.keyAt).Columns
	work := &row.Batch{Layout: k.work, Columns: b.Plus(keys, k.hashes(b), value.Repeat(value.Date, value.OfDate(time.Now()), b.Len)), Len: b.Len}
	p := &passage{c: k.c, in: b, out: pick(work, append(k.settings.kept(b.Layout), len(b.Columns))).As(k.out)}
	k.count = func(made []database.Call) {
		k.c.Counts.Output.Add(int64(len(made)))
		k.inserter.settle(keys, made)
		for _, call := range made {
			k.known[string(k.maker.of(natural, call.Row))] = keys.Ints[call.Row]
		}
	}
	for from := 0; from < b.Len; {
		var err error
		if from, err = k.resolve(p, work, k.unknownRun(b, from, natural, keys), keys, natural); err != nil {
			return err
		} else if k.c.Ctx.Err() != nil {
			return step.ErrStopped
		}
	}
	return p.sendUpTo(b.Len)
}

// unknownRows is rows up to end whose keys are not known, and none of which bears on another.
type unknownRows struct {
	rows    []int32
	end     int
	repeats []int // the rows that have the very key of one of those
}

// unknownRun fills in the keys that are known as it goes.
func (k *combiner) unknownRun(b *row.Batch, from int, natural []*value.Column, keys *value.Column) (run unknownRows) {
	k.separator.begin(b)
	var admitted, last bool
	most, pending := k.ahead(b.Len), map[string]bool{}
	for run.end = from; run.end < b.Len; run.end++ {
		combination := k.maker.of(natural, run.end)
		if key, known := k.known[string(combination)]; known {
			keys.Ints[run.end] = key
			continue
		}
		// With an error hop the first row may be refused, and then its repeat has its own try.
		if pending[string(combination)] && !k.c.HasErrorHop() {
			run.repeats = append(run.repeats, run.end)
			continue
		}
		if last || len(run.rows) == most {
			break
		}
		if admitted, last = k.separator.admits(run.end); !admitted {
			break
		}
		run.rows, pending[string(combination)] = append(run.rows, int32(run.end)), true
	}
	return run
}

// resolve looks rows up and inserts those that are missing. It gives the row to go on from.
func (k *combiner) resolve(p *passage, work *row.Batch, run unknownRows, keys *value.Column, natural []*value.Column) (int, error) {
	if len(run.rows) == 0 {
		return run.end, nil
	}
	matches, failure := k.Lookup(k.ctx, k.lookup, pick(work, k.lookupAt).Take(run.rows), 1)
	var faults []value.Fault
	if database.Refused(failure) {
		run.end = int(run.rows[len(matches.Ends)]) + 1
		faults, failure = []value.Fault{{Row: run.end - 1, Code: k.code, Err: failure}}, nil
	}
	var found *value.Column
	if failure == nil && matches.Rows != nil {
		found, failure = castColumn(k.c.Values, matches.Rows, 0, value.Integer)
	}
	if failure != nil {
		return 0, failure
	}
	k.c.Counts.Input.Add(int64(len(matches.Ends)))
	var calls []database.Call
	args := pick(work, k.insertAt)
	for n := range matches.Ends {
		i := int(run.rows[n])
		if first, end := matches.Span(n); first == end {
			calls = append(calls, database.Call{Statement: k.insert, Args: args, Row: i})
		} else {
			keys.Ints[i] = found.Ints[first]
			k.known[string(k.maker.of(natural, i))] = found.Ints[first]
		}
	}
	if err := k.inserter.assign(keys, calls); err != nil {
		return 0, err
	}
	p.settle = func([]database.Call) {
		for _, i := range run.repeats {
			keys.Ints[i] = k.known[string(k.maker.of(natural, i))]
		}
	}
	p.settle(nil)
	return run.end, k.write(p, calls, faults, true)
}
