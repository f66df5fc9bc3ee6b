package text

import (
	"errors"

	"github.com/beevik/etree"

	"spoon/engine/delimited"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[CsvInput](spec.About{
		ID: "CsvInput", Name: "CSV file input", Category: "Input", Icon: "input/file-csv",
		Help: "Reads a delimited file, on all cores. With a header, columns are found by name, and renamed ones in order. " +
			"When a hop leads to the step, it reads the files that its rows name.",
		Differences: []string{
			"An enclosure that is never closed is an error, and does not make the rest of the file one value.",
			"Blank lines are skipped, whatever their line ends and also when they hold spaces, and so is a title above a header that holds all the fields' names.",
			"A file that lacks the separator, and uses another, is refused.",
			"Separators are found in the decoded text, so GBK and UTF-16 files are read rightly. A byte order mark overrules the encoding.",
			"Files need not be local, and enclosed line breaks are safe when copies run in parallel.",
			"The error hop's fields column holds the field's name.",
		},
	}, step.Traits{ErrorHop: true})
	step.Register[GzipCsvInput](spec.About{
		ID: "ParallelGzipCsvInput", Name: "GZIP CSV input", Category: "Input", Icon: "input/file-zip",
		Help: "Reads a delimited file that is compressed with gzip. Columns are read by position.",
	}, step.Traits{ErrorHop: true})
}

// CsvFile is the settings that the two CSV readers share.
type CsvFile struct {
	FileName       string `path:"filename" label:"File name" is:"file,vars" inject:"FILENAME"`
	NameField      string `path:"filename_field" label:"The filename field (data from previous steps)" is:"vars,suggested" help:"When a hop leads here, the input field that names the files." inject:"FILENAME_FIELD"`
	IncludeName    bool   `path:"include_filename" label:"Include the filename in the output" when:"NameField" inject:"INCLUDE_FILENAME" is:"beside"`
	Separator      string `path:"separator" label:"Delimiter" is:"vars,required" new:"," help:"$[09] is a tab." inject:"DELIMITER"`
	Enclosure      string `path:"enclosure" label:"Enclosure" is:"vars,beside" new:"\"" inject:"ENCLOSURE"`
	Header         bool   `path:"header" label:"Header row present" new:"Y" inject:"HEADER_PRESENT"`
	Encoding       string `path:"encoding" label:"File encoding" is:"encoding,vars" inject:"ENCODING"`
	RowNumberField string `path:"rownum_field" label:"The row number field name (optional)" is:"newfield,beside" inject:"ROW_NUM_FIELD"`
	AddToResult    bool   `path:"add_filename_result" label:"Add filename to result" inject:"ADD_FILENAME_RESULT"`
	Parallel       bool   `path:"parallel" label:"Running in parallel" help:"Each copy of the step reads a part. One copy already uses all cores." inject:"PARALLEL" is:"beside"`
	BufferSize     string `path:"buffer_size" new:"50000" inert:"the buffer sizes itself" inject:"BUFFERSIZE"`
	Lazy           bool   `path:"lazy_conversion" label:"Lazy conversion" help:"Dates, and Numbers with no length, reach text files as they were written. It does not change the speed." inject:"LAZY_CONVERSION" after:"Header" is:"beside"`
}

// CsvField is a column of a delimited file.
type CsvField struct {
	Name string `path:"name" label:"Name" is:"newfield" inject:"FIELD_NAME"`
	files.FieldFormat
}

// CsvInput reads a delimited file.
type CsvInput struct {
	CsvFile
	BareNewlines bool       `path:"newline_possible" label:"New line possible in fields" help:"A line with too few fields goes on in the next." inject:"NEWLINE_POSSIBLE"`
	LineEnds     string     `path:"format" new:"mixed" inert:"line ends of every kind are read" inject:"FORMAT"`
	Fields       []CsvField `path:"fields/field" label:"Fields" fill:"own"`
}

// AfterRead gives files from before the setting existed the behaviour of their time.
func (s *CsvInput) AfterRead(el *etree.Element) {
	if spec.TextAt(el, "newline_possible") == "" {
		s.BareNewlines = !s.Parallel
	}
}

func (s *CsvInput) Layout(*step.Design) (*row.Layout, error) { return s.layout(s.Fields), nil }

func (s *CsvInput) Open(c *step.Context) (step.Work, error) {
	return (&csvReader{CsvFile: &s.CsvFile, byName: true, bareNewlines: s.BareNewlines}).open(c, len(s.Fields))
}

// GetFields proposes the separator, the header and the fields from the start of the file.
func (s *CsvInput) GetFields(d *step.Design, _ string) error {
	return s.propose(d, files.Uncompressed, &s.Fields)
}

// GzipCsvInput reads a delimited file that is compressed with gzip.
type GzipCsvInput struct {
	CsvFile
	Fields []CsvField `path:"fields/field" label:"Fields" fill:"own"`
}

func (s *GzipCsvInput) Layout(*step.Design) (*row.Layout, error) { return s.layout(s.Fields), nil }

func (s *GzipCsvInput) Open(c *step.Context) (step.Work, error) {
	return (&csvReader{CsvFile: &s.CsvFile, compression: files.GZip}).open(c, len(s.Fields))
}

// GetFields proposes the separator, the header and the fields from the start of the file.
func (s *GzipCsvInput) GetFields(d *step.Design, _ string) error {
	return s.propose(d, files.GZip, &s.Fields)
}

func (s *CsvFile) dialect() delimited.Dialect {
	return delimited.Dialect{Separator: s.Separator, Enclosure: s.Enclosure}.Normal()
}

func (s *CsvFile) includesName() bool { return s.IncludeName && s.NameField != "" }

func (s *CsvFile) layout(fields []CsvField) *row.Layout {
	metas := make([]value.Meta, 0, len(fields)+2)
	for _, field := range fields {
		m := field.Meta(field.Name)
		if m.Encoding = s.Encoding; s.Lazy {
			m = m.ReadLazily()
		}
		metas = append(metas, m)
	}
	if s.includesName() {
		metas = append(metas, value.NewMeta(s.NameField, value.String))
	}
	if s.RowNumberField != "" {
		metas = append(metas, step.Counter(s.RowNumberField))
	}
	return row.NewLayout(metas...)
}

func (s *CsvFile) propose(d *step.Design, compression files.Compression, fields *[]CsvField) error {
	if s.FileName == "" {
		return errors.New("choose a file first")
	}
	expand := d.Vars.Expand
	file, err := files.LookupFile(d.Scope, expand(s.FileName))
	if err != nil {
		return err
	}
	dialect := delimited.Dialect{Separator: expand(s.Separator), Enclosure: expand(s.Enclosure)}
	found, err := sniff(d.Scope, file.File, compression, expand(s.Encoding), dialect, s.Header)
	if err != nil {
		return err
	}
	if found.separator != dialect.Separator {
		s.Separator = found.separator
	}
	s.Header, *fields = found.headerLines > 0, nil
	for _, m := range found.fields {
		*fields = append(*fields, CsvField{m.Name, files.FormatOf(m)})
	}
	return nil
}

// Suggest lists the fields that may name the files.
func (*CsvFile) Suggest(d *step.Design, _ step.Place) ([]string, error) { return d.In.Names(), nil }
