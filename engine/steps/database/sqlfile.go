package database

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"strconv"
	"strings"

	"spoon/engine/charset"
	"spoon/engine/database"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[SQLFile](spec.About{
		ID: "SQLFileOutput", Name: "SQL file output", Category: "Output", Icon: "output/sql", SideEffects: true,
		Help: "Writes an INSERT statement for each row to a file, in the SQL of a connection's database. It does not connect.",
		Differences: []string{
			"Backslashes are escaped, Timestamps quoted, and binary values written as literals.",
			"A number whose mask would not give valid SQL is written plainly.",
			"An Integer with no length gets a column of whole numbers.",
		},
	}, step.Traits{ErrorHop: true})
}

// SQLFile writes rows as SQL.
type SQLFile struct {
	step.SameLayout
	Connection string `path:"connection" label:"Connection" is:"connection,required" tab:"General"`
	Schema     string `path:"schema" label:"Target schema" is:"schema,vars"`
	Table      string `path:"table" label:"Target table" is:"table,vars,required"`
	Create     bool   `path:"create" label:"Add create table statement"`
	Truncate   bool   `path:"truncate" label:"Add truncate table statement" is:"beside"`
	NewLines   bool   `path:"StartNewLine" label:"Start new line for each statement"`

	Name         files.OutputName `path:"file" group:"Output file"`
	MakeFolder   bool             `path:"file/create_parent_folder" label:"Create parent folder"`
	OpenLate     bool             `path:"file/DoNotOpenNewFileInit" label:"Do not create file at start" is:"beside"`
	Append       bool             `path:"file/append" label:"Append"`
	AddPartition bool             `path:"file/haspartno" inert:"Kettle does not use it either"`
	SplitEvery   int              `path:"file/splitevery" label:"Split every ... rows"`
	AddToResult  bool             `path:"AddToResult" label:"Add file to result"`

	DateMask string `path:"dateformat" label:"Date format" is:"mask" tab:"Content"`
	Encoding string `path:"encoding" label:"Encoding" is:"encoding,vars"`
}

// TableDesign is the table that the statements fill.
func (s *SQLFile) TableDesign(d *step.Design, db *database.Database) (database.TableDesign, error) {
	return database.TableDesign{Table: db.Table(s.Schema, s.Table), Fields: d.In.Fields}, nil
}

func (s *SQLFile) NthFile(c *step.Context, n int) (string, error) {
	return s.Name.Build(c, files.Part(s.SplitEvery > 0, n))
}

// scriptWriter is a running SQLFile.
type scriptWriter struct {
	*SQLFile
	c        *step.Context
	db       *database.Database
	encoding charset.Charset

	file    *vfs.Output
	encoder io.WriteCloser
	text    *bufio.Writer
	parts   int
}

func (s *SQLFile) Open(c *step.Context) (_ step.Work, err error) {
	w := &scriptWriter{SQLFile: s, c: c}
	if w.db, err = database.Resolve(c.Scope, s.Connection, ""); err != nil {
		return nil, err
	}
	if w.encoding, err = charset.For(c.Scope, s.Encoding); err == nil && !s.OpenLate {
		err = w.nextFile()
	}
	return step.EachRow(c, w.bind), err
}

func (w *scriptWriter) nextFile() error {
	if err := w.closeFile(); err != nil {
		return err
	}
	name, err := w.NthFile(w.c, w.parts)
	if err != nil {
		return err
	}
	if w.file, err = files.Create(w.c, name, files.Writing{Append: w.Append, MakeFolder: w.MakeFolder, AddToResult: w.AddToResult}); err != nil {
		return err
	}
	w.c.OnClose(func(step.Outcome) error { return w.closeFile() })
	encoding := w.encoding
	if w.file.Size() > 0 {
		encoding = encoding.Unmarked()
	}
	w.encoder = encoding.NewWriter(w.file)
	w.text, w.parts = bufio.NewWriter(w.encoder), w.parts+1
	return nil
}

func (w *scriptWriter) closeFile() error {
	file := w.file
	if w.file = nil; file == nil {
		return nil
	}
	return errors.Join(w.text.Flush(), w.encoder.Close(), file.Release())
}

func (w *scriptWriter) bind(in, _ *row.Layout) (step.RowFunc, error) {
	lineEnd, table := cmp.Or(w.c.Vars.Get("line.separator"), "\n"), w.db.Table(w.Schema, w.Table)
	var opening string
	if w.Create {
		opening = w.db.CreateSQL(database.TableDesign{Table: table, Fields: in.Fields}) + "\n\n"
	}
	if w.Truncate {
		opening += w.db.TruncateSQL(table) + ";\n\n"
	}
	opening = strings.ReplaceAll(opening, "\n", lineEnd)
	if !w.NewLines {
		lineEnd = ""
	}
	head := "INSERT INTO " + table.SQL + "(" + strings.Join(mapped(in.Names(), w.db.Quote), ", ") + ") VALUES ("
	literals, texts := make([]func(value.Value) string, in.Len()), make([]string, in.Len())
	for i, field := range in.Fields {
		var err error
		if literals[i], err = w.literal(field); err != nil {
			return nil, err
		}
	}
	return func(values []value.Value, out *step.RowWriter) error {
		// As in Kettle, the first file has one row fewer than the others.
		written := w.c.Counts.Output.Add(1)
		if w.file == nil || written > 1 && w.SplitEvery > 0 && written%int64(w.SplitEvery) == 0 {
			if err := w.nextFile(); err != nil {
				return err
			}
		}
		for i, v := range values {
			if texts[i] = "null"; !w.c.Values.IsNull(v) {
				texts[i] = literals[i](v)
			}
		}
		if _, err := w.text.WriteString(opening + head + strings.Join(texts, ",") + ");" + lineEnd); err != nil {
			return err
		}
		opening = ""
		return out.Add(values...)
	}, nil
}

func (w *scriptWriter) literal(field value.Meta) (func(value.Value) string, error) {
	oracleDate := field.Type.IsTime() && w.DateMask == "" && w.db.Family() == database.Oracle
	if oracleDate {
		field.Mask = "yyyy/MM/dd HH:mm:ss"
	} else if field.Type.IsTime() && w.DateMask != "" {
		field.Mask = w.DateMask
	}
	formatter, err := w.c.Values.Formatter(field)
	return func(v value.Value) string {
		switch text := formatter.Format(v); {
		case oracleDate:
			return "TO_DATE('" + text + "', 'YYYY/MM/DD HH24:MI:SS')"
		case field.Type.IsTime():
			return "'" + strings.ReplaceAll(text, "'", "''") + "'"
		case field.Type == value.Binary:
			return w.db.BytesLiteral(v.Text())
		case !field.Type.IsNumeric():
			return w.db.Literal(text)
		default:
			return numberLiteral(w.db, field, text, v)
		}
	}, err
}

func numberLiteral(db *database.Database, field value.Meta, masked string, v value.Value) string {
	groupedByDots := field.Group == "." && strings.Contains(field.Mask, ",")
	if _, err := strconv.ParseFloat(strings.TrimSpace(masked), 64); err == nil && !groupedByDots && !strings.ContainsAny(masked, "NI") {
		return masked
	}
	plain := value.Display(v)
	if strings.ContainsAny(plain, "NI") {
		return db.Literal(plain) // NaN or Infinity
	}
	return plain
}
