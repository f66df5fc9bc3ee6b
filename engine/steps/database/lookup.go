package database

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Lookup](spec.About{
		ID: "DBLookup", Name: "Database lookup", Category: "Lookup", Icon: "lookup/database-search",
		Help: "Adds values from the first row of a table that matches each row's keys. The new fields have their columns' types, " +
			"unless the variable " + chosenTypes + " is Y.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

const chosenTypes = "KETTLE_COMPATIBILITY_DB_LOOKUP_USE_FIELDS_RETURN_TYPE_CHOSEN_IN_UI"

// Lookup adds values from a table.
type Lookup struct {
	Connection     string        `path:"connection" label:"Connection" is:"connection,required"`
	Schema         string        `path:"lookup/schema" label:"Lookup schema" is:"schema,vars"`
	Table          string        `path:"lookup/table" label:"Lookup table" is:"table,vars,required"`
	Cache          bool          `path:"cache" label:"Enable cache"`
	CacheSize      int           `path:"cache_size" label:"Cache size in rows (0=cache everything)" when:"Cache" is:"beside"`
	LoadAll        bool          `path:"cache_load_all" label:"Load all data from table" when:"Cache" help:"The keys are then compared here, not by the database: case matters, and null equals null."`
	Keys           []Key         `path:"lookup/key" label:"The keys to look up the values" fill:"input"`
	Values         []LookupValue `path:"lookup/value" label:"Values to return from the lookup table" fill:"own" button:"Get lookup fields"`
	DropMissing    bool          `path:"lookup/eat_row_on_failure" label:"Do not pass the row if the lookup fails"`
	FailOnMultiple bool          `path:"lookup/fail_on_multiple" label:"Fail on multiple results" is:"beside"`
	OrderBy        string        `path:"lookup/orderby" label:"Order by"`
}

// LookupValue is a column to return.
type LookupValue struct {
	Column  string     `path:"name" label:"Field" is:"column,required"`
	Rename  string     `path:"rename" label:"New name" is:"newfield"`
	Default string     `path:"default" label:"Default"`
	Type    value.Type `path:"type" label:"Type"`
}

// GetFields lists the table's columns.
func (s *Lookup) GetFields(d *step.Design, _ string) error {
	columns, err := tableColumns(d, s.Connection, d.Vars.Expand(s.Schema), d.Vars.Expand(s.Table))
	if err == nil {
		s.Values = mapped(columns, func(c database.Column) LookupValue { return LookupValue{Column: c.Name, Type: c.Type} })
	}
	return err
}

func (*Lookup) Needs() step.Need { return step.NeedsPassed }

// Layout goes by the chosen types while the table cannot be asked.
func (s *Lookup) Layout(d *step.Design) (*row.Layout, error) {
	if !d.Live {
		return d.In.Add(mapped(s.Values, LookupValue.chosen)...), nil
	}
	return inspect(d, s.Connection, func(db *database.Session) (*row.Layout, error) {
		columns, err := db.Describe(d.Ctx, s.selectAll(db.Database, s.returned()))
		if err != nil {
			return nil, err
		}
		return d.In.Add(s.newFields(d.Vars.Get(chosenTypes), columns)...), nil
	})
}

func (v LookupValue) chosen() value.Meta {
	return value.TypeDefaults(cmp.Or(v.Rename, v.Column), cmp.Or(v.Type, value.String))
}

func (s *Lookup) returned() []string {
	return mapped(s.Values, func(v LookupValue) string { return v.Column })
}

func (s *Lookup) selectAll(db *database.Database, columns []string) *database.Statement {
	return db.Select(db.Table(s.Schema, s.Table), columns, "1 = 0", "", nil)
}

func (s *Lookup) newFields(keepChosen string, columns []database.Column) []value.Meta {
	fields := mapped(s.Values, LookupValue.chosen)
	for i, v := range s.Values {
		if v.Type != columns[i].Type && (v.Type == value.None || !strings.EqualFold(keepChosen, "Y")) {
			name := fields[i].Name
			fields[i] = columns[i].Meta
			fields[i].Name = name
		}
	}
	return fields
}

// lookupRun is a running Lookup.
type lookupRun struct {
	*session
	settings *Lookup
	out      *row.Layout
	keys     keyCaster
	find     finder
	// accepts checks the conditions that the finder has not, on a row of the table and a row of keys.
	accepts  func(table *row.Batch, at int, keys *row.Batch, i int) bool
	casts    []*value.Converter
	defaults []value.Value
}

func (s *Lookup) Open(c *step.Context) (step.Work, error) {
	db, err := connect(c, s.Connection)
	l := &lookupRun{session: db, settings: s}
	return func() error {
		return c.Each(func(b *row.Batch) error {
			if l.out == nil {
				if err := l.bind(b.Layout); err != nil {
					return err
				}
			}
			return l.lookUp(b)
		})
	}, err
}

func (l *lookupRun) bind(in *row.Layout) error {
	s := l.settings
	names := append(s.returned(), mapped(s.Keys, func(k Key) string { return k.Column })...)
	columns, err := l.Describe(l.ctx, s.selectAll(l.Database, names))
	if err != nil {
		return err
	}
	fields := originated(l.c, s.newFields(l.c.Vars.Get(chosenTypes), columns))
	if err := l.bindValues(fields, columns); err != nil {
		return err
	}
	l.out = in.Add(fields...)
	for i, k := range s.Keys {
		places, err := in.FindAll(k.fields())
		for _, at := range places {
			err = errors.Join(err, l.keys.add(l.c.Values, in, at, columns[len(s.Values)+i].Type))
		}
		if err != nil {
			return err
		}
	}
	table := l.Table(s.Schema, s.Table)
	if s.Cache && s.LoadAll && !slices.ContainsFunc(s.Keys, Key.needsDatabase) {
		return l.preload(l.Select(table, names, "", s.OrderBy, nil), columns)
	}
	where, limit := strings.Join(mapped(s.Keys, func(k Key) string { return k.sql(l.Database) }), " AND "), int64(1)
	if s.FailOnMultiple {
		limit = 2
	}
	if l.find = askAlways(l.session, l.Select(table, s.returned(), where, s.OrderBy, l.keys.fields()), limit); s.Cache {
		l.find = remember(l.find, newKeyMaker(l.c.Values, l.keys.fields()), max(s.CacheSize, 0))
	}
	return nil
}

func (l *lookupRun) bindValues(fields []value.Meta, columns []database.Column) error {
	for i, field := range fields {
		cast, err := l.c.Values.Converter(columns[i].Meta, field)
		if err != nil {
			return err
		}
		parser, err := l.c.Values.Converter(value.NewMeta("", value.String), field)
		fallback := value.Null
		if text := l.settings.Values[i].Default; err == nil && text != "" {
			fallback, err = parser.Convert(value.OfString(text))
		}
		if err != nil {
			return fmt.Errorf("the default of %q: %w", field.Name, err)
		}
		l.casts, l.defaults = append(l.casts, cast), append(l.defaults, fallback)
	}
	return nil
}

var dayMasks = []string{"yyyy/MM/dd", "yyyy-MM-dd", "yyyyMMdd", "MM/dd/yyyy", "MM-dd-yyyy", "MM/dd/yy", "MM-dd-yy", "dd/MM/yyyy", "dd-MM-yyyy"}

// lookupKeys drops the time of a Date that has one of the usual masks for a day, as Kettle does.
func (l *lookupRun) lookupKeys(b *row.Batch) (*row.Batch, []value.Fault) {
	keys, faults := l.keys.cast(b)
	for k, at := range l.keys.places {
		field := b.Layout.Fields[at]
		if field.Type != value.Date || !keys.Columns[k].Type.IsTime() || !slices.Contains(dayMasks, field.Mask) {
			continue
		}
		keys.Columns[k] = midnights(l.c.Values, keys.Columns[k])
	}
	return keys, faults
}

func (l *lookupRun) lookUp(b *row.Batch) error {
	const failedCode = "DBLOOKUPD001"
	keys, faults := l.lookupKeys(b)
	added, found := row.NewBuilder(&row.Layout{Fields: l.out.Fields[len(b.Columns):]}), make([]bool, 0, b.Len)
	for len(found) < b.Len {
		from := len(found)
		table, spans, err := l.find(keys.Slice(from, b.Len))
		if err != nil && !database.Refused(err) {
			return err
		}
		places, bad := l.choose(table, spans, keys, from)
		if err != nil {
			places, bad = append(places, -1), append(bad, value.Fault{Row: from + len(spans), Err: err})
		}
		values, uncast := l.values(table, places, from)
		added.AddBatch(values)
		found, faults = append(found, mapped(places, func(at int32) bool { return at >= 0 })...), slices.Concat(faults, bad, uncast)
		if err != nil && !l.c.HasErrorHop() {
			added.AddBatch(row.Nulls(values.Layout, b.Len-len(found)))
			found = found[:b.Len]
		}
	}
	for i := range faults {
		faults[i].Code, faults[i].Field = failedCode, ""
	}
	return l.deliver(b, &row.Batch{Layout: l.out, Columns: b.Plus(added.Batch().Columns...), Len: b.Len}, found, faults)
}

// choose gives the place of each row's match, or -1.
func (l *lookupRun) choose(table *row.Batch, spans []span, keys *row.Batch, first int) (places []int32, faults []value.Fault) {
	places = make([]int32, len(spans), len(spans)+1)
	for i, s := range spans {
		for l.accepts != nil && s.from < s.to && !l.accepts(table, int(s.from), keys, first+i) {
			s.from++
		}
		if places[i] = s.from; s.from == s.to {
			places[i] = -1
		} else if l.settings.FailOnMultiple && l.accepts == nil && s.to-s.from > 1 {
			faults = append(faults, value.Fault{Row: first + i, Err: fmt.Errorf("more than one row has the key %s", keys.Describe(first+i))})
		}
	}
	return places, faults
}

// values gives the new fields for the matches at places, with the defaults where there is none.
func (l *lookupRun) values(table *row.Batch, places []int32, first int) (*row.Batch, []value.Fault) {
	values := row.Nulls(&row.Layout{Fields: l.out.Fields[l.out.Len()-len(l.casts):]}, 0)
	values.Len = len(places)
	var faults []value.Fault
	for c, cast := range l.casts {
		if table == nil {
			values.Columns[c] = value.Repeat(values.Columns[c].Type, l.defaults[c], len(places))
			continue
		}
		column, bad := cast.ConvertColumn(table.Columns[c].Take(places))
		for i, at := range places {
			if at < 0 {
				column.Set(i, l.defaults[c])
			}
		}
		for _, fault := range bad {
			fault.Row += first
			faults = append(faults, fault)
		}
		values.Columns[c] = column
	}
	return values, faults
}

func (l *lookupRun) deliver(in, out *row.Batch, found []bool, faults []value.Fault) error {
	if !l.settings.DropMissing && !l.c.HasErrorHop() {
		return l.c.Deliver(in, out, faults)
	}
	faulty := make([]bool, in.Len)
	for _, fault := range faults {
		faulty[fault.Row] = true
	}
	var kept []int32
	for i := range in.Len {
		switch {
		case faulty[i]:
		case found[i]:
			kept = append(kept, int32(i))
		case !l.settings.DropMissing:
			faults = append(faults, value.Fault{Row: i, Code: "DBL001", Err: errNoMatch})
		}
	}
	failure := l.c.Reject(in, faults)
	if fatal, ok := errors.AsType[*step.RowError](failure); ok {
		end, _ := slices.BinarySearch(kept, int32(fatal.Row))
		kept = kept[:end]
	}
	return cmp.Or(failure, l.c.Send(out.Keep(kept)))
}

var errNoMatch = errors.New("no row of the table matches")
