package spreadsheet

import (
	"cmp"
	"errors"

	"github.com/beevik/etree"

	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

const inputID = "ExcelInput"

func init() {
	step.Register[ExcelInput](spec.About{
		ID: inputID, Name: "Microsoft Excel input", Category: "Input", Icon: "input/file-excel",
		Help: "Reads the rows of xlsx, xls and ods workbooks. Columns are read by position, and a formula gives its saved result. " +
			"Large xlsx and ods sheets are streamed.",
		Differences: []string{
			"A file's format is told by its content, whatever the spreadsheet type says.",
			"Texts and sheet names in xls files are read right with no encoding set.",
			"A number in a Date field is read by a mask such as yyyyMMdd, or else as Excel's count of days; Kettle takes it for milliseconds.",
			"A number with a fraction in an Integer field is an error, not rounded.",
			"A sheet that has a field's name in another column, or its header lower than the start row, is refused.",
			"With strict types, a formula counts as its result, where Kettle refuses it.",
			"A formula with no saved result is null, not 0.",
		},
	}, step.Traits{})
}

// ExcelInput reads workbooks.
type ExcelInput struct {
	files.List `tab:"Files"`
	files.FromStep
	Engine   string `path:"spreadsheet_type" label:"Spreadsheet type (engine)" choices:"JXL=Excel 97-2003 (JXL)|POI=Excel (POI)|SAX_POI=Excel (POI streaming)|ODS=OpenDocument" is:"loose" default:"JXL" new:"POI" help:"Every type reads every format. JXL rounds the times in xls files to seconds, as it does in Kettle." inject:"SPREADSHEET_TYPE"`
	Password string `path:"password" label:"Password" is:"secret,vars" help:"For an encrypted xlsx file."`

	Sheets []SheetStart `path:"sheets/sheet" label:"Sheets" tab:"Sheets" fill:"own" help:"With none listed, or one with no name, all are read." button:"Get sheet names"`

	Header      bool   `path:"header" label:"Header" new:"Y" tab:"Content"`
	SkipEmpty   bool   `path:"noempty" label:"No empty rows" default:"Y"`
	StopOnEmpty bool   `path:"stoponempty" label:"Stop on empty row"`
	Limit       int64  `path:"limit" label:"Limit" help:"The most rows to read; 0 reads all."`
	Encoding    string `path:"encoding" label:"Encoding" is:"encoding,vars" help:"Only files of Excel 95 can need one."`
	AddToResult bool   `path:"add_to_result_filenames" label:"Add filenames to result" default:"Y"`

	StrictTypes  bool `path:"strict_types" label:"Strict types" help:"A cell of another kind than its field is an error." tab:"Error handling"`
	IgnoreErrors bool `path:"error_ignored" label:"Ignore errors" help:"A value that cannot be read becomes null."`
	SkipBadRows  bool `path:"error_line_skipped" label:"Skip error lines" when:"IgnoreErrors"`
	files.ErrorNotes

	Fields []InputField `path:"fields/field" label:"Fields" tab:"Fields" fill:"own"`

	files.Details
	FileField     string `path:"filefield" label:"Full file name field" is:"newfield" after:"RootURIField"`
	SheetField    string `path:"sheetfield" label:"Sheet name field" is:"newfield"`
	SheetRowField string `path:"sheetrownumfield" label:"Sheet row nr field" is:"newfield"`
	NumberField   string `path:"rownumfield" label:"Row nr written field" is:"newfield"`
}

// SheetStart is a sheet, and its first cell counted from 0.
type SheetStart struct {
	Name   string `path:"name" label:"Sheet name" is:"vars" inject:"SHEET_NAME"`
	Row    int    `path:"startrow" label:"Start row" help:"From 0." inject:"SHEET_START_ROW"`
	Column int    `path:"startcol" label:"Start column" help:"From 0." inject:"SHEET_START_COL"`
}

// InputField is a column of a sheet.
type InputField struct {
	Name      string     `path:"name" label:"Name" is:"newfield" inject:"NAME"`
	Type      value.Type `path:"type" label:"Type" new:"String" inject:"TYPE"`
	Length    int        `path:"length" label:"Length" is:"length" default:"-1" inject:"LENGTH"`
	Precision int        `path:"precision" label:"Precision" is:"precision" default:"-1" inject:"PRECISION"`
	Trim      value.Trim `path:"trim_type" label:"Trim type" inject:"TRIM_TYPE"`
	Repeat    bool       `path:"repeat" label:"Repeat" inject:"REPEAT"`
	Format    string     `path:"format" label:"Format" is:"mask" inject:"FORMAT"`
	Currency  string     `path:"currency" label:"Currency" is:"currency" inject:"CURRENCY"`
	Decimal   string     `path:"decimal" label:"Decimal" is:"decimal" inject:"DECIMAL"`
	Group     string     `path:"group" label:"Grouping" is:"grouping" inject:"GROUP"`
}

// as describes the field's mask and symbols for a type.
func (f InputField) as(t value.Type) value.Meta {
	m := value.NewMeta(f.Name, t)
	m.Mask, m.Currency, m.Decimal, m.Group = f.Format, f.Currency, f.Decimal, f.Group
	return m
}

// AfterRead stops at an empty row in files from before either setting existed, as Kettle does.
func (s *ExcelInput) AfterRead(el *etree.Element) {
	s.StopOnEmpty = s.StopOnEmpty || spec.TextAt(el, "noempty") == ""
}

// Validate demands start cells that exist.
func (s *ExcelInput) Validate() error {
	for _, sheet := range s.Sheets {
		if sheet.Row < 0 || sheet.Column < 0 {
			return errors.New("a sheet's start row and column count from 0")
		}
	}
	return nil
}

// HasSideEffects reports whether the step writes files about errors.
func (s *ExcelInput) HasSideEffects() bool { return s.IgnoreErrors && s.KeepsNotes() }

func (s *ExcelInput) Layout(*step.Design) (*row.Layout, error) {
	var metas []value.Meta
	for _, field := range s.Fields {
		m := field.as(cmp.Or(field.Type, value.String))
		m.Length, m.Precision = field.Length, field.Precision
		metas = append(metas, m)
	}
	for _, m := range []value.Meta{
		files.Sized(s.FileField, value.String, 250), files.Sized(s.SheetField, value.String, 250),
		step.Counter(s.SheetRowField), step.Counter(s.NumberField),
	} {
		if m.Name != "" {
			metas = append(metas, m)
		}
	}
	return row.NewLayout(append(metas, s.Facts().Fields...)...), nil
}

func (s *ExcelInput) readsAllSheets() bool {
	return len(s.Sheets) == 0 || len(s.Sheets) == 1 && s.Sheets[0].Name == ""
}

// sheetsAmong is the sheets to read from a workbook that has the names.
func (s *ExcelInput) sheetsAmong(names []string) []SheetStart {
	if !s.readsAllSheets() {
		return s.Sheets
	}
	all := make([]SheetStart, len(names))
	for i, name := range names {
		if len(s.Sheets) > 0 {
			all[i] = s.Sheets[0]
		}
		all[i].Name = name
	}
	return all
}
