package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Output](spec.About{
		ID: "ParquetOutput", Name: "Parquet output", Category: "Big Data", Icon: "output/columns", SideEffects: true,
		Help: "Writes rows to a Parquet file, and makes its folder.",
		Differences: []string{
			"It needs no Hadoop driver, and writes to the same file names as every other step.",
			"A value too large for its column is an error, and so is a fraction in a Decimal column whose scale is blank.",
			"With no rows, it writes a file that has only the columns.",
		},
	}, step.Traits{Reads: step.ReadsNamedOrAll})
}

// Output writes a Parquet file.
type Output struct {
	step.SameLayout
	step.KeepsOrder
	FileName  string        `path:"filename" label:"File name" is:"outfile,vars,required" tab:"Fields" inject:"FILENAME"`
	Overwrite bool          `path:"overrideOutput" label:"Overwrite an existing file" inject:"OVERRIDE_OUTPUT"`
	Fields    []OutputField `path:"fields/field" label:"Fields" fill:"own" help:"With none listed, all are written."`

	Compression    string      `path:"compression" label:"Compression" choices:"None|Snappy|GZIP|Zstd" is:"vars,open" default:"None" new:"Snappy" tab:"Options" inject:"COMPRESSION"`
	Version        string      `path:"parquetVersion" label:"Version" choices:"Parquet 1.0|Parquet 2.0" is:"vars,open" default:"Parquet 1.0" inject:"PARQUET_VERSION"`
	RowGroupSize   spec.Number `path:"rowGroupSize" label:"Row group size (MB)" help:"So much is held in memory; 64 when blank." inject:"ROW_GROUP_SIZE"`
	PageSize       spec.Number `path:"dataPageSize" label:"Data page size (KB)" inject:"DATA_PAGE_SIZE"`
	Dictionary     bool        `path:"enableDictionary" label:"Dictionary encoding" new:"Y" inject:"ENABLE_DICTIONARY"`
	DictionarySize spec.Number `path:"dictPageSize" label:"Dictionary size (KB)" new:"1024" when:"Dictionary" inject:"DICT_PAGE_SIZE"`
	Extension      string      `path:"extension" label:"Extension" is:"vars" new:"parquet" inject:"EXTENSION"`
	AddDate        bool        `path:"dateInFilename" label:"Include date in filename" inject:"INC_DATE_IN_FILENAME"`
	AddTime        bool        `path:"timeInFilename" label:"Include time in filename" inject:"INC_TIME_IN_FILENAME"`
	DateFormat     string      `path:"dateTimeFormat" label:"Date and time format for the name" is:"vars" inject:"DATE_FORMAT"`
}

// OutputField is a column to write.
type OutputField struct {
	Name      string      `path:"name" label:"Field" is:"field,required" inject:"FIELD_NAME"`
	Path      string      `path:"path" label:"Column" inject:"FIELD_PATH"`
	Type      Stored      `path:"type" label:"Parquet type" is:"loose" default:"0" inject:"FIELD_PARQUET_TYPE"`
	Precision spec.Number `path:"precision" label:"Precision" inject:"FIELD_DECIMAL_PRECISION"`
	Scale     spec.Number `path:"scale" label:"Scale" help:"Decimals to round to." inject:"FIELD_DECIMAL_SCALE"`
	Nullable  bool        `path:"nullable" label:"Allows null" new:"Y" inject:"FIELD_NULLABLE"`
	Default   string      `path:"default" label:"Default" help:"For a null in a column that allows none." inject:"FIELD_IF_NULL"`
}

// AfterRead reads the files of Kettle 8.0, which named a field's type. Only for these two is that not the automatic choice.
func (f *OutputField) AfterRead(el *etree.Element) {
	f.Type = cmp.Or(map[string]Stored{"Date": asDate, "Timestamp": asMillis}[spec.TextAt(el, "type")], f.Type)
}

// fieldFor chooses a column that loses nothing of a field, but for the decimals of a BigNumber past the 18th.
func fieldFor(m value.Meta) OutputField {
	types := map[value.Type]Stored{
		value.Integer: asInt64, value.Number: asDouble, value.BigNumber: asDecimal, value.Boolean: asBoolean,
		value.Date: asMillis, value.Timestamp: asInt96, value.Binary: asBytes,
	}
	field := OutputField{Name: m.Name, Path: m.Name, Type: cmp.Or(types[m.Type], asText), Nullable: true}
	if field.Type == asDecimal {
		if field.Precision, field.Scale = "38", "18"; m.Length > 0 && m.Precision > 0 && m.Precision < 38 {
			field.Scale = spec.Number(strconv.Itoa(m.Precision))
		}
	}
	return field
}

func fieldsFor(in *row.Layout) (fields []OutputField) {
	for _, m := range in.Fields {
		fields = append(fields, fieldFor(m))
	}
	return fields
}

// GetFields lists the input's fields.
func (s *Output) GetFields(d *step.Design, _ string) error {
	s.Fields = fieldsFor(d.In)
	return nil
}

func (s *Output) options() (options []parquet.WriterOption, groupSize int64, err error) {
	codec, known := map[string]compress.Codec{
		"none": &parquet.Uncompressed, "snappy": &parquet.Snappy, "gzip": &parquet.Gzip, "zstd": &parquet.Zstd,
	}[strings.ToLower(cmp.Or(s.Compression, "none"))]
	if !known {
		return nil, 0, fmt.Errorf("the compression %q is not None, Snappy, GZIP or Zstd", s.Compression)
	}
	version := 1
	if strings.Contains(s.Version, "2") {
		version = 2
	}
	size := func(n spec.Number, usual int64, shift int) int64 {
		size, sizeErr := n.Or(usual)
		err = errors.Join(err, sizeErr)
		return min(cmp.Or(max(size, 0), usual), math.MaxInt32>>shift) << shift
	}
	options = []parquet.WriterOption{
		parquet.Compression(codec), parquet.DataPageVersion(version), parquet.DefaultEncoding(&parquet.Plain),
		parquet.PageBufferSize(int(size(s.PageSize, 256, 10))), parquet.DictionaryMaxBytes(size(s.DictionarySize, 1024, 10)),
	}
	groupSize = size(s.RowGroupSize, 64, 20)
	return options, groupSize, err
}

func (s *Output) Needs() step.Need { return step.NeedsListed(len(s.Fields) > 0) }

func (s *Output) Open(c *step.Context) (step.Work, error) {
	options, groupSize, err := s.options()
	if err != nil {
		return nil, err
	}
	naming := files.OutputName{FileName: s.FileName, Extension: s.Extension, AddDate: s.AddDate, AddTime: s.AddTime, OwnDateFormat: true, DateFormat: s.DateFormat}
	name, err := naming.Build(c, files.NoSplit)
	if err != nil {
		return nil, err
	}
	if existing, err := files.Lookup(c.Scope, name); err == nil && !s.Overwrite {
		return nil, fmt.Errorf("%s exists, and the step is not set to overwrite it", existing.File)
	}
	out, err := files.Create(c, name, files.Writing{MakeFolder: true})
	if err != nil {
		return nil, err
	}
	w := &writer{Output: s, c: c, groupSize: groupSize}
	w.start = func(schema *parquet.Schema) *parquet.GenericWriter[any] {
		return parquet.NewGenericWriter[any](out, append(options, schema)...)
	}
	c.OnClose(w.close)
	return func() error { return c.Each(w.write) }, nil
}

type writer struct {
	*Output
	c         *step.Context
	groupSize int64
	start     func(*parquet.Schema) *parquet.GenericWriter[any]

	file      *parquet.GenericWriter[any]
	columns   []*columnWriter
	rows      int64
	groupFrom int64 // where in the file the row group starts
	broken    bool  // its columns are no longer of one length
}

// orderedGroup keeps columns in the user's order, where a Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func (w *writer) bind(in *row.Layout) error {
	if len(w.Fields) == 0 {
		w.Fields = fieldsFor(in)
	}
	root := orderedGroup{Group: parquet.Group{}}
	for _, field := range w.Fields {
		column, err := newColumnWriter(w.c.Values, in, field)
		if err != nil {
			return fmt.Errorf("field %q: %w", field.Name, err)
		}
		name, node := cmp.Or(field.Path, field.Name), column.node
		if root.Group[name] != nil {
			return fmt.Errorf("two columns are named %q", name)
		}
		if w.Dictionary && column.takes != value.Boolean {
			node = parquet.Encoded(node, &parquet.RLEDictionary)
		}
		if field.Nullable {
			node = parquet.Optional(node)
		}
		root.Group[name], root.fields = node, append(root.fields, parquet.Group{name: node}.Fields()...)
		w.columns = append(w.columns, column)
	}
	if len(w.columns) == 0 {
		return errors.New("there are no fields to write")
	}
	w.file = w.start(parquet.NewSchema("schema", root))
	return nil
}

func (w *writer) write(b *row.Batch) error {
	if w.file == nil {
		if err := w.bind(b.Layout); err != nil {
			return err
		}
	}
	faults := make([][]value.Fault, len(w.columns))
	if err := eachColumn(len(w.columns), func(i int) error { faults[i] = w.columns[i].encode(b, i); return nil }); err != nil {
		return err
	}
	good, failure := firstFault(slices.Concat(faults...), b.Len, w.rows)
	err := eachColumn(len(w.columns), func(i int) error {
		_, err := w.file.ColumnWriters()[i].WriteRowValues(w.columns[i].values[:good])
		return err
	})
	if err == nil && w.file.Size()-w.groupFrom >= w.groupSize {
		err = w.file.Flush()
		w.groupFrom = w.file.Size()
	}
	if w.broken = err != nil; w.broken {
		return err
	}
	w.rows += int64(good)
	w.c.Counts.Output.Add(int64(good))
	return cmp.Or(w.c.Send(b.Slice(0, good)), failure)
}

// close ends the file also after a failure, so that the partial one can be read.
func (w *writer) close(outcome step.Outcome) error {
	if w.file == nil && outcome != step.Failed {
		in, err := w.c.Main().Layout()
		if err == nil {
			err = w.bind(in)
		}
		if err != nil {
			return err
		}
	}
	if w.file == nil || w.broken {
		return nil
	}
	return w.file.Close()
}
