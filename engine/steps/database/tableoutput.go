package database

import (
	"errors"
	"fmt"
	"slices"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[TableOutput](spec.About{
		ID: "TableOutput", Name: "Table output", Category: "Output", Icon: "output/database-write", SideEffects: true,
		Help: "Inserts rows into a table. With an error hop, exactly the rows that the database refuses go down it, and all others are stored.",
		Differences: []string{
			`With "Ignore insert errors" on PostgreSQL, the good rows are stored. Kettle loses them.`,
			"When the transformation fails in another step, rows that were not yet committed are rolled back.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamedOrAll, Bursts: true})
}

// TableOutput inserts rows.
type TableOutput struct {
	Connection   string      `path:"connection" label:"Connection" is:"connection,required" inject:"CONNECTIONNAME"`
	Schema       string      `path:"schema" label:"Target schema" is:"schema,vars" inject:"TARGET_SCHEMA"`
	Table        string      `path:"table" label:"Target table" is:"table,vars,required" when:"!NameInField" inject:"TARGET_TABLE"`
	Commit       spec.Number `path:"commit" label:"Commit size" new:"1000" inject:"COMMIT_SIZE" help:"0 commits once, at the end."`
	Truncate     bool        `path:"truncate" label:"Truncate table" inject:"TRUNCATE_TABLE"`
	IgnoreErrors bool        `path:"ignore_errors" label:"Ignore insert errors" inject:"IGNORE_INSERT_ERRORS" help:"It does not apply to batch updates." is:"beside"`
	Specify      bool        `path:"specify_fields" label:"Specify database fields" inject:"SPECIFY_DATABASE_FIELDS"`

	Partitioned    bool   `path:"partitioning_enabled" label:"Partition data over tables" tab:"Main options" inject:"PARTITION_OVER_TABLES"`
	PartitionField string `path:"partitioning_field" label:"Partitioning field" is:"field,vars,required" when:"Partitioned" inject:"PARTITIONING_FIELD"`
	Monthly        bool   `path:"partitioning_monthly" label:"Partition data per month" new:"Y" when:"Partitioned" help:"The tables' names end in _yyyyMM." excludes:"Daily"`
	Daily          bool   `path:"partitioning_daily" label:"Partition data per day" when:"Partitioned" help:"The tables' names end in _yyyyMMdd." excludes:"Monthly" is:"beside"`
	UseBatch       bool   `path:"use_batch" label:"Use batch update for inserts" new:"Y" inject:"USE_BATCH_UPDATE" help:"Rows are held until a commit is due, and sent on after it."`
	NameInField    bool   `path:"tablename_in_field" label:"Is the name of the table defined in a field?" inject:"TABLE_NAME_DEFINED_IN_FIELD"`
	NameField      string `path:"tablename_field" label:"Field that contains name of table" is:"field,vars,required" when:"NameInField" inject:"TABLE_NAME_FIELD"`
	StoreName      bool   `path:"tablename_in_table" label:"Store the table name field" new:"Y" when:"NameInField" inject:"STORE_TABLE_NAME"`
	ReturnKey      bool   `path:"return_keys" label:"Return auto-generated key" inject:"RETURN_AUTO_GENERATED_KEY"`

	KeyField string         `path:"return_field" label:"Name of auto-generated key field" is:"newfield,vars" when:"ReturnKey" inject:"AUTO_GENERATED_KEY_FIELD"`
	Fields   []OutputColumn `path:"fields/field" label:"Fields to insert" when:"Specify" fill:"input" is:"required" tab:"Database fields"`
}

// OutputColumn is a column, and the field that goes into it.
type OutputColumn struct {
	Column string `path:"column_name" label:"Table field" is:"column,required" inject:"DATABASE_FIELD_NAME|DATABASE_FIELDNAME"`
	Field  string `path:"stream_name" label:"Stream field" is:"field,required" inject:"DATABASE_STREAM_NAME|STREAM_FIELDNAME"`
}

func (s *TableOutput) givesKey() bool { return s.ReturnKey && s.KeyField != "" }

func (s *TableOutput) Needs() step.Need { return step.NeedsListed(s.Specify) }

func (s *TableOutput) Layout(d *step.Design) (*row.Layout, error) {
	if s.givesKey() {
		return d.In.Add(value.TypeDefaults(s.KeyField, value.Integer)), nil
	}
	return d.In, nil
}

// columns gives the columns that are filled, and the places of their fields.
func (s *TableOutput) columns(in *row.Layout) (names []string, places []int, err error) {
	if s.Specify {
		places, err = in.FindAll(mapped(s.Fields, func(f OutputColumn) string { return f.Field }))
		return mapped(s.Fields, func(f OutputColumn) string { return f.Column }), places, err
	}
	for at, field := range in.Fields {
		if !s.NameInField || s.StoreName || at != in.Index(s.NameField) {
			names, places = append(names, field.Name), append(places, at)
		}
	}
	if len(names) == 0 {
		return nil, nil, errors.New("the rows have no fields to insert")
	}
	return names, places, nil
}

// TableDesign is the table that takes the step's rows.
func (s *TableOutput) TableDesign(d *step.Design, db *database.Database) (database.TableDesign, error) {
	names, places, err := s.columns(d.In)
	if err != nil {
		return database.TableDesign{}, err
	}
	design := database.TableDesign{Table: db.Table(s.Schema, s.Table), Fields: columnFields(d.In, names, places)}
	if s.givesKey() {
		design.Key, design.AutoKey = s.KeyField, true
		design.Fields = slices.Insert(design.Fields, 0, value.NewMeta(s.KeyField, value.Integer))
	}
	return design, nil
}

// inserter is a running TableOutput.
type inserter struct {
	*writer
	settings   *TableOutput
	out        *row.Layout
	columns    []string
	places     []int
	statements map[string]*database.Statement
	ignored    int
}

func (s *TableOutput) Open(c *step.Context) (step.Work, error) {
	commitSize, err := s.Commit.Or(0)
	if err != nil {
		return nil, fmt.Errorf("the commit size: %w", err)
	}
	db, err := connect(c, s.Connection)
	if err != nil {
		return nil, err
	}
	t := &inserter{writer: newWriter(db, s.Table, commitSize, "TOP001"), settings: s, statements: map[string]*database.Statement{}}
	t.changes.CommitSize = max(commitSize, 0)
	t.count = func(made []database.Call) { c.Counts.Output.Add(int64(len(made))) }
	insert, end := t.insert, func(failure error) error { return failure }
	if s.UseBatch && commitSize > 0 && !s.ReturnKey && !db.Whole() && !c.HasErrorHop() {
		held := newBacklog(t)
		insert, end = held.add, held.end
	} else if s.IgnoreErrors && !c.HasErrorHop() {
		insert, t.changes.Tolerant = t.insertIgnoring, true
	}
	if s.NameInField {
		insert = untilNull(c, s.NameField, "table name", insert)
	} else if s.Partitioned && (s.Daily || s.Monthly) {
		insert = untilNull(c, s.PartitionField, "partitioning", insert)
	}
	return func() error {
		err := c.Each(func(b *row.Batch) error {
			if t.out == nil {
				if err := t.start(b.Layout); err != nil {
					return err
				}
			}
			return insert(b)
		})
		if err == nil && t.out == nil {
			return t.truncate()
		}
		return end(err)
	}, nil
}

func (t *inserter) start(in *row.Layout) (err error) {
	if t.columns, t.places, err = t.settings.columns(in); err != nil {
		return err
	}
	if t.out, err = t.c.Layout(in); err != nil {
		return err
	}
	return t.truncate()
}

func (t *inserter) truncate() error {
	if s := t.settings; s.Truncate && !s.Partitioned && !s.NameInField {
		return t.truncateOnce(t.Table(s.Schema, s.Table))
	}
	return nil
}

// tableNames gives each row's table, or nothing when they all go to one.
func (t *inserter) tableNames(b *row.Batch) ([]string, error) {
	s := t.settings
	if s.NameInField {
		return textColumn(t.c, b, s.NameField)
	} else if !s.Partitioned || !s.Daily && !s.Monthly {
		return nil, nil
	}
	at, err := b.Layout.Find(s.PartitionField)
	if err != nil {
		return nil, err
	}
	m := value.NewMeta(s.PartitionField, b.Layout.Fields[at].Type)
	if m.Mask = "yyyyMM"; s.Daily {
		m.Mask = "yyyyMMdd"
	}
	if !m.Type.IsTime() {
		return nil, fmt.Errorf("the partitioning field %q is not a date", s.PartitionField)
	}
	dates, err := textColumn(t.c, b.As(b.Layout.With(at, m)), s.PartitionField)
	return mapped(dates, func(date string) string { return s.Table + "_" + date }), err
}

func (t *inserter) statement(table string, params []value.Meta) (st *database.Statement, err error) {
	switch st = t.statements[table]; {
	case st != nil:
		return st, nil
	case table == "":
		return nil, fmt.Errorf("the field %q names no table", t.settings.NameField)
	case t.settings.givesKey():
		st, err = t.InsertGivingKey(t.Table(t.settings.Schema, table), t.columns, params, "")
	default:
		st = t.Insert(t.Table(t.settings.Schema, table), t.columns, params)
	}
	t.statements[table] = st
	return st, err
}

// appendCalls adds the call that inserts each row of b.
func (t *inserter) appendCalls(calls []database.Call, b *row.Batch) ([]database.Call, error) {
	tables, err := t.tableNames(b)
	if err != nil {
		return nil, err
	}
	args, calls := pick(b, t.places), slices.Grow(calls, b.Len)
	var st *database.Statement
	for i := range b.Len {
		if tables != nil {
			st, err = t.statement(tables[i], args.Layout.Fields)
		} else if st == nil {
			st, err = t.statement(t.settings.Table, args.Layout.Fields)
		}
		if err != nil {
			return nil, err
		}
		calls = append(calls, database.Call{Statement: st, Args: args, Row: i})
	}
	return calls, nil
}

func (t *inserter) passage(b *row.Batch) *passage {
	p := &passage{c: t.c, in: b, out: b}
	if t.settings.givesKey() {
		keys := value.Repeat(value.Integer, value.Null, b.Len)
		p.out = &row.Batch{Layout: t.out, Columns: b.Plus(keys), Len: b.Len}
		p.settle = func(made []database.Call) {
			for _, call := range made {
				keys.Set(call.Row, value.OfInt(call.Result))
			}
		}
	}
	return p
}

func (t *inserter) insert(b *row.Batch) error {
	calls, err := t.appendCalls(nil, b)
	if err != nil {
		return err
	}
	p := t.passage(b)
	if err := t.write(p, calls, nil, false); err != nil {
		return err
	}
	return p.sendUpTo(b.Len)
}

// insertIgnoring sends on every row, stored or not.
func (t *inserter) insertIgnoring(b *row.Batch) error {
	const mostLogged = 20
	calls, err := t.appendCalls(nil, b)
	p := t.passage(b)
	for err == nil && len(calls) > 0 {
		var done int
		done, err = t.changes.Write(t.ctx, calls, false)
		if t.count(calls[:done]); p.settle != nil {
			p.settle(calls[:done])
		}
		if calls = calls[done:]; database.Refused(err) {
			if t.ignored++; t.ignored <= mostLogged {
				t.c.Log.Basicf("A row was not inserted (no more than %d are logged): %v", mostLogged, withValues(err, calls[0]))
			}
			calls, err = calls[1:], nil
		}
	}
	if err != nil {
		return err
	}
	return p.sendUpTo(b.Len)
}
