package database

import (
	"cmp"
	"fmt"
	"strings"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[PostgresLoader](spec.About{
		ID: "PGBulkLoader", Name: "PostgreSQL bulk loader", Category: "Bulk loading", Icon: "bulk/bulk", SideEffects: true,
		Help: "Loads rows with COPY, in one transaction. Each value is read as its column's type.",
		Differences: []string{
			"A date is sent as itself, not in its mask, which the server could read with the day and month swapped.",
			"The truncation is undone when the load fails.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
	step.Register[MySQLLoader](spec.About{
		ID: "MySQLBulkLoader", Name: "MySQL bulk loader", Category: "Bulk loading", Icon: "bulk/bulk", SideEffects: true,
		Help:        "Loads rows with statements of many rows each.",
		Differences: []string{"It needs no named pipe and no LOAD DATA, so it also works on Windows and with local_infile off."},
	}, step.Traits{Reads: step.ReadsNamed})
}

// LoadedColumn is a column that a bulk loader fills. Kettle's tags have the two names the wrong way round.
type LoadedColumn struct {
	Column string `path:"stream_name" label:"Table field" is:"column,required" inject:"FIELD_TABLE|COLUMNNAME"`
	Field  string `path:"field_name" label:"Stream field" is:"field" inject:"FIELD_STREAM|STREAMNAME"`
}

// PostgresLoader loads rows into PostgreSQL.
type PostgresLoader struct {
	step.SameLayout
	Connection  string           `path:"connection" label:"Connection" is:"connection,required"`
	Schema      string           `path:"schema" label:"Target schema" is:"schema,vars" inject:"SCHEMA"`
	Table       string           `path:"table" label:"Target table" is:"table,vars,required" inject:"TABLE"`
	Action      string           `path:"load_action" label:"Load action" default:"INSERT" is:"vars,open" choices:"INSERT=Insert|TRUNCATE=Truncate" inject:"LOADACTION"`
	Database    string           `path:"dbname_override" label:"DB name override" is:"vars" inject:"DBNAMEOVERRIDE"`
	Enclosure   string           `path:"enclosure" label:"Enclosure" new:"\"" inject:"ENCLOSURE" inert:"values are sent so that any text is safe"`
	Delimiter   string           `path:"delimiter" label:"Delimiter" new:";" inject:"DELIMITER" inert:"values are sent so that any text is safe"`
	StopOnError bool             `path:"stop_on_error" label:"Stop on error" inject:"STOPONERROR" inert:"an error always ends a COPY"`
	Columns     []PostgresColumn `path:"mapping" label:"Fields to load" is:"required" fill:"input"`
}

// PostgresColumn is a LoadedColumn of PostgresLoader.
type PostgresColumn struct {
	LoadedColumn
	Dates string `path:"date_mask" label:"Date mask" is:"loose" choices:"PASS THROUGH=Pass through|DATE=Date|DATETIME=DateTime" inject:"DATEMASK"`
}

// MySQLLoader loads rows into MySQL.
type MySQLLoader struct {
	step.SameLayout
	Connection string        `path:"connection" label:"Connection" is:"connection,required" inject:"CONNECTIONNAME"`
	Schema     string        `path:"schema" label:"Target schema" is:"schema,vars" inject:"SCHEMA_NAME"`
	Table      string        `path:"table" label:"Target table" is:"table,vars,required" inject:"TABLE_NAME"`
	Pipe       string        `path:"fifo_file_name" label:"Fifo file" new:"/tmp/fifo" inject:"FIFO_FILE" inert:"no pipe is used"`
	Delimiter  string        `path:"delimiter" label:"Delimiter" new:"\t" inject:"DELIMITER" inert:"values are sent as parameters"`
	Enclosure  string        `path:"enclosure" label:"Enclosure" new:"\"" inject:"ENCLOSURE" inert:"values are sent as parameters"`
	Escape     string        `path:"escape_char" label:"Escape character" new:"\\" inject:"ESCAPE_CHAR" inert:"values are sent as parameters"`
	Encoding   string        `path:"encoding" label:"Character set" inject:"ENCODING" inert:"text is sent as Unicode"`
	BulkSize   spec.Number   `path:"bulk_size" label:"Bulk size (rows)" inject:"BULK_SIZE" help:"After how many rows to commit. Blank commits once, at the end."`
	Replace    bool          `path:"replace" label:"Use replace clause" inject:"USE_REPLACE_CLAUSE"`
	Ignore     bool          `path:"ignore" label:"Use ignore clause" inject:"USE_IGNORE_CLAUSE"`
	Local      bool          `path:"local" label:"Local data" new:"Y" inject:"LOCAL_FILE" help:"As with LOAD DATA LOCAL, rows with a duplicate key are then skipped."`
	Columns    []MySQLColumn `path:"mapping" label:"Fields to load" is:"required" fill:"input"`
}

// MySQLColumn is a LoadedColumn of MySQLLoader.
type MySQLColumn struct {
	LoadedColumn
	Format string `path:"field_format_ok" label:"Field format OK" default:"OK" is:"loose" choices:"OK=Don't change formatting|DATE=Format as Date (yyyy-MM-dd)|TIMESTAMP=Format as a timestamp (yyyy-MM-dd HH:mm:ss)|NUMBER=Format as Number|STRING_ESC=Escape enclosure characters if present" inject:"FIELD_FORMAT"`
}

// bulkLoad is what the loaders have in common.
type bulkLoad struct {
	schema, table string
	columns       []LoadedColumn
	dayOnly       []bool
	verb          string
	truncate      bool
	commitSize    int64
}

func (s *PostgresLoader) load() *bulkLoad {
	return &bulkLoad{
		schema: s.Schema, table: s.Table, verb: "INSERT", truncate: strings.EqualFold(s.Action, "TRUNCATE"),
		columns: mapped(s.Columns, func(c PostgresColumn) LoadedColumn { return c.LoadedColumn }),
		dayOnly: mapped(s.Columns, func(c PostgresColumn) bool { return c.Dates == "DATE" }),
	}
}

func (s *MySQLLoader) load() *bulkLoad {
	l := &bulkLoad{
		schema: s.Schema, table: s.Table, verb: "INSERT",
		columns: mapped(s.Columns, func(c MySQLColumn) LoadedColumn { return c.LoadedColumn }),
		dayOnly: mapped(s.Columns, func(c MySQLColumn) bool { return c.Format == "DATE" }),
	}
	if s.Replace {
		l.verb = "REPLACE"
	} else if s.Ignore || s.Local {
		l.verb = "INSERT IGNORE"
	}
	return l
}

// TableDesign is the table that takes the step's rows.
func (s *PostgresLoader) TableDesign(d *step.Design, db *database.Database) (database.TableDesign, error) {
	return s.load().design(db, d.In)
}

// TableDesign is the table that takes the step's rows.
func (s *MySQLLoader) TableDesign(d *step.Design, db *database.Database) (database.TableDesign, error) {
	return s.load().design(db, d.In)
}

func (s *PostgresLoader) Open(c *step.Context) (step.Work, error) {
	return s.load().open(c, s.Connection, strings.TrimSpace(s.Database), database.PostgreSQL)
}

func (s *MySQLLoader) Open(c *step.Context) (_ step.Work, err error) {
	l := s.load()
	if l.commitSize, err = s.BulkSize.Or(0); err != nil {
		return nil, fmt.Errorf("the bulk size: %w", err)
	}
	return l.open(c, s.Connection, "", database.MySQL)
}

func (l *bulkLoad) bind(in *row.Layout) (columns []string, places []int, err error) {
	places, err = in.FindAll(mapped(l.columns, func(c LoadedColumn) string { return cmp.Or(c.Field, c.Column) }))
	return mapped(l.columns, func(c LoadedColumn) string { return c.Column }), places, err
}

func (l *bulkLoad) design(db *database.Database, in *row.Layout) (database.TableDesign, error) {
	columns, places, err := l.bind(in)
	return database.TableDesign{Table: db.Table(l.schema, l.table), Fields: columnFields(in, columns, places)}, err
}

func (l *bulkLoad) open(c *step.Context, connection, otherDatabase string, family database.Family) (step.Work, error) {
	db, err := database.Resolve(c.Scope, connection, c.Partition)
	if err != nil {
		return nil, err
	} else if db.Family() != family {
		return nil, fmt.Errorf("the connection %q is not to %s", connection, family)
	} else if otherDatabase != "" {
		db = db.WithDatabase(otherDatabase)
	}
	s, err := connectTo(c, db)
	if err != nil {
		return nil, err
	}
	commits := &database.Writer{Session: s.Session, CommitSize: max(l.commitSize, 0)}
	return func() error {
		return c.Each(func(b *row.Batch) error {
			if l.truncate {
				if l.truncate, err = false, s.truncateOnce(s.Table(l.schema, l.table)); err != nil {
					return err
				}
			}
			if err := l.write(s, commits, b); err != nil {
				return err
			}
			return c.Send(b)
		})
	}, nil
}

func (l *bulkLoad) write(s *session, commits *database.Writer, b *row.Batch) error {
	columns, places, err := l.bind(b.Layout)
	if err != nil {
		return err
	}
	args := pick(b, places)
	for i, column := range args.Columns {
		field := &args.Layout.Fields[i]
		switch field.Precision = -1; {
		case column.Type.IsTime() && l.dayOnly[i]:
			args.Columns[i] = midnights(s.c.Values, column)
		case column.Type == value.Boolean && s.Family() == database.PostgreSQL:
			field.Type, args.Columns[i] = value.Integer, &value.Column{Type: value.Integer, Ints: column.Ints, Nulls: column.Nulls}
		}
	}
	st := s.Insert(s.Table(l.schema, l.table), columns, args.Layout.Fields).WithVerb(l.verb)
	for from, n := 0, 0; from < b.Len; from += n {
		n = commits.Room(b.Len - from)
		if err := s.Begin(s.ctx); err != nil {
			return err
		}
		if err := s.Load(s.ctx, st, args.Slice(from, from+n)); err != nil {
			return err
		}
		s.c.Counts.Output.Add(int64(n))
		if err := commits.Count(s.ctx, int64(n)); err != nil {
			return err
		}
	}
	return nil
}
