package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/delimited"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[TextFileInput](spec.About{
		ID: "TextFileInput", Aliases: []string{"OldTextFileInput"}, Name: "Text file input", Category: "Input", Icon: "input/file-text",
		Help: "Reads delimited or fixed-width text from a list of files, on all cores. Columns are read by position. " +
			"It can unpack files, skip headers, footers and pages, filter lines, and go on after errors.",
		Differences: []string{
			"An enclosure in the middle of a value is plain text, and one that is never closed is an error; neither loses lines.",
			"A line of spaces counts as empty in a delimited file of several fields.",
			"Every entry of a zip file is read.",
			"A doubled enclosure stands for one also when an escape is set.",
			"A file that uses another separator, has a title above its header, or has a field's name in another column, is refused.",
			"The size field is an Integer.",
			"The limit ends the step; it does not let one row of each further file through.",
			"A paged file with no document header, or no page header, loses no line to them.",
			"The files of failing line numbers hold the lines' true numbers, from 1.",
		},
	}, step.Traits{ErrorHop: true})
}

const fixedWidth = "Fixed"

// TextFileInput reads delimited or fixed-width text.
type TextFileInput struct {
	files.List `tab:"File"`
	files.FromStep
	PassFields bool `path:"passing_through_fields" label:"Pass through fields from previous step" when:"AcceptNames" inject:"PASS_THROUGH_FIELDS" after:"AcceptNames" is:"beside"`

	FileType    string            `path:"file/type" label:"File type" choices:"CSV|Fixed" default:"CSV" tab:"Content" inject:"FILE_TYPE"`
	Separator   string            `path:"separator" label:"Separator" is:"vars,required" new:";" when:"FileType=CSV" help:"$[09] is a tab." inject:"SEPARATOR"`
	Enclosure   string            `path:"enclosure" label:"Enclosure" is:"vars" new:"\"" when:"FileType=CSV" inject:"ENCLOSURE"`
	Escape      string            `path:"escapechar" label:"Escape" is:"vars,beside" when:"FileType=CSV" inject:"ESCAPE_CHAR"`
	Unit        string            `path:"length" label:"Length" choices:"Characters|Bytes" is:"loose,beside" default:"Characters" when:"FileType=Fixed" inject:"LENGTH" after:"FileType" help:"What positions and lengths count."`
	Compression files.Compression `path:"file/compression" label:"Compression" default:"None" inject:"COMPRESSION_TYPE"`
	Encoding    string            `path:"encoding" label:"Encoding" is:"encoding,vars,beside" inject:"ENCODING"`
	Paging
	IncludeName    bool   `path:"include" label:"Include filename in output" inject:"INCLUDE_FILENAME"`
	NameField      string `path:"include_field" label:"Filename fieldname" is:"newfield,beside" when:"IncludeName" inject:"FILENAME_FIELD"`
	IncludeNumber  bool   `path:"rownum" label:"Rownum in output" inject:"INCLUDE_ROW_NUMBER"`
	NumberField    string `path:"rownum_field" label:"Rownum fieldname" is:"newfield,beside" when:"IncludeNumber" inject:"ROW_NUMBER_FIELD"`
	NumberByFile   bool   `path:"rownumByFile" label:"Rownum by file" when:"IncludeNumber" inject:"ROW_NUMBER_BY_FILE"`
	Limit          int64  `path:"limit" label:"Limit" is:"beside" help:"The most lines to read, header lines included; 0 reads all." inject:"ROW_LIMIT"`
	LenientDates   bool   `path:"date_format_lenient" label:"Be lenient when parsing dates" default:"Y" new:"N" inject:"DATE_FORMAT_LENIENT"`
	DateLocale     string `path:"date_format_locale" label:"Date format locale" is:"locale,beside" inject:"DATE_FORMAT_LOCALE"`
	AddToResult    bool   `path:"add_to_result_filenames" label:"Add filenames to result" default:"Y" inject:"ADD_FILES_TO_RESULT"`
	LineEnds       string `path:"format" new:"mixed" inert:"line ends of every kind are read" inject:"FILE_FORMAT"`
	EnclosedBreaks bool   `path:"enclosure_breaks" inert:"an enclosed value may always hold line breaks" inject:"BREAK_IN_ENCLOSURE"`

	ErrorHandling `tab:"Error handling"`
	Filters       []LineFilter `path:"filters/filter" label:"Filters" tab:"Filters"`
	Fields        []TextField  `path:"fields/field" label:"Fields" tab:"Fields" fill:"own"`
	files.Details
}

// TextField is a column of a text file.
type TextField struct {
	Name     string `path:"name" label:"Name" is:"newfield" inject:"FIELD_NAME"`
	Position int    `path:"position" label:"Position" default:"-1" inject:"FIELD_POSITION"`
	files.FieldFormat
	NullIf string `path:"nullif" label:"Null if" inject:"FIELD_NULL_STRING"`
	IfNull string `path:"ifnull" label:"Default" inject:"FIELD_IF_NULL"`
	Repeat bool   `path:"repeat" label:"Repeat" inject:"FIELD_REPEAT"`
}

// AfterRead reads the layout of Kettle 2, which had one filter and a flag for zip files.
func (s *TextFileInput) AfterRead(el *etree.Element) {
	s.Compression = upgradeZipped(el, "file/compression", s.Compression)
	if spec.TextAt(el, "filter") != "" && spec.ElementAt(el, "filters") == nil {
		s.Filters = make([]LineFilter, 1)
		spec.Of(&s.Filters[0]).Read(el)
	}
}

// Validate demands a place for each field of a fixed-width file.
func (s *TextFileInput) Validate() error {
	at := slices.IndexFunc(s.Fields, func(f TextField) bool { return f.Position < 0 || f.Length < 0 })
	if s.FileType == fixedWidth && at >= 0 {
		return fmt.Errorf("the field %q needs a position and a length, because the file type is Fixed", s.Fields[at].Name)
	}
	return nil
}

func (s *TextFileInput) passesFields() bool { return s.AcceptNames && s.PassFields }

func (s *TextFileInput) Layout(d *step.Design) (passed *row.Layout, err error) {
	if passed = row.NewLayout(); s.passesFields() {
		if passed, err = s.NamingLayout(d); err != nil {
			return nil, err
		}
	}
	var metas []value.Meta
	for _, field := range s.Fields {
		m := field.Meta(field.Name)
		m.LenientDate, m.Locale = s.LenientDates, s.DateLocale
		metas = append(metas, m)
	}
	metas = append(metas, s.errorFields()...)
	if s.IncludeName {
		metas = append(metas, files.Sized(s.NameField, value.String, 100))
	}
	if s.IncludeNumber {
		metas = append(metas, step.Counter(s.NumberField))
	}
	return passed.Add(append(metas, s.Facts().Fields...)...), nil
}

func (s *TextFileInput) dialect() delimited.Dialect {
	if s.FileType == fixedWidth {
		return delimited.Dialect{}
	}
	return delimited.Dialect{Separator: s.Separator, Enclosure: s.Enclosure, Escape: s.Escape}.Normal()
}

// GetFields proposes the separator, the header and the fields from the start of the first file.
func (s *TextFileInput) GetFields(d *step.Design, _ string) error {
	set := spec.Expand(s, d.Vars.Expand)
	if len(set.Files) == 0 {
		return errors.New("add a file to the list first")
	}
	file, err := set.First(d.Scope)
	if err != nil {
		return err
	}
	if s.FileType == fixedWidth {
		sample, err := sampleOf(d.Scope, file.File, s.Compression, set.Encoding)
		if err == nil {
			s.proposeFixed(d, sample)
		}
		return err
	}
	dialect := delimited.Dialect{Separator: set.Separator, Enclosure: set.Enclosure, Escape: set.Escape}
	found, err := sniff(d.Scope, file.File, s.Compression, set.Encoding, dialect, s.Header)
	if err != nil {
		return err
	}
	if found.separator != set.Separator {
		s.Separator = found.separator
	}
	s.Header, s.HeaderLines, s.Fields = found.headerLines > 0, max(found.headerLines, 1), nil
	for _, m := range found.fields {
		s.Fields = append(s.Fields, TextField{Name: m.Name, Position: -1, FieldFormat: files.FormatOf(m)})
	}
	return nil
}

func (s *TextFileInput) proposeFixed(d *step.Design, sample string) {
	var known []fixedColumn
	for _, field := range s.Fields {
		if field.Position >= 0 && field.Length > 0 {
			known = append(known, fixedColumn{field.Meta(field.Name), span{field.Position, field.Position + field.Length}})
		}
	}
	s.Fields = nil
	for _, column := range sniffFixed(d.Scope, sample, s.headerLines(), known) {
		column.meta.Length = column.to - column.from
		s.Fields = append(s.Fields, TextField{Name: column.meta.Name, Position: column.from, FieldFormat: files.FormatOf(column.meta)})
	}
}

// fillNulls applies Null if and Default. As in Kettle, a text of spaces alone counts as null unless Null if names another.
func (f *TextField) fillNulls(texts []string) {
	if f.NullIf == "" && f.IfNull == "" {
		return
	}
	nullText := strings.TrimRight(f.NullIf, " ")
	for i, text := range texts {
		if text == "" || strings.EqualFold(strings.TrimRight(text, " "), nullText) {
			texts[i] = f.IfNull
		}
	}
}

// emptyBlanks makes a String of white space alone empty, as Kettle does.
func (s *TextFileInput) emptyBlanks(field int, column *value.Column) {
	if column.Type != value.String || s.Fields[field].NullIf != "" {
		return
	}
	for i, text := range column.Strings {
		if text != "" && text[0] <= ' ' && strings.TrimLeftFunc(text, value.IsSpace) == "" {
			column.Strings[i] = ""
		}
	}
}
