package spreadsheet

import (
	"cmp"
	"fmt"
	"strings"

	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/workbook"
)

func init() {
	step.Register[ExcelWriter](spec.About{
		ID: "TypeExitExcelWriterStep", Name: "Microsoft Excel writer", Category: "Output", Icon: "output/file-excel", SideEffects: true,
		Help: "Writes rows to a new or existing workbook, from any cell on, with templates, styles, formulas, links and comments. " +
			"The file is xlsx when its name says so, and else xls. Text becomes a formula only in a field marked as one.",
		Differences: []string{
			"A Date with no format is shown as a date, not as a count of days.",
			"A null clears the cell that it is written over; Kettle leaves the old value in the new row.",
			"An xlsx sheet is protected too when that is asked for.",
			"A whole number of more than 15 digits, or a date before 1900, is written as text, because a cell would change it.",
			"Writing formulas needs xlsx; so does pushing rows down in a workbook with formulas.",
			"Several steps may write to one existing file at once.",
		},
	}, step.Traits{Reads: step.ReadsNamedOrAll})
}

// ExcelWriter writes into workbooks.
type ExcelWriter struct {
	step.SameLayout
	step.KeepsOrder
	BookFile     `tab:"File" label.WaitForRows:"Wait for first row before creating file" label.SplitEvery:"Split every … data rows" label.UseTemplate:"Use template when creating new files" label.Template:"Template file"`
	IfFileExists string `path:"file/if_file_exists" label:"If output file exists" choices:"new=Replace it|reuse=Write into it" is:"loose" default:"reuse" new:"new" inject:"IF_OUTPUT_FILE_EXISTS"`

	BookSheet     `tab:"Content" label.Header:"Write header" label.Footer:"Write footer"`
	IfSheetExists string `path:"file/if_sheet_exists" label:"If sheet exists in output file" choices:"new=Replace it|reuse=Write into it" is:"loose" default:"reuse" new:"new" inject:"IF_SHEET_EXISTS_IN_OUTPUT"`
	CopySheet     bool   `path:"template/sheet_enabled" label:"Use template when creating new sheets" inject:"USE_TEMPLATE_FOR_NEW_SHEETS"`
	ModelSheet    string `path:"template/sheetname" label:"Template sheet" is:"vars,required" when:"CopySheet" inject:"TEMPLATE_SHEET"`
	HideModel     bool   `path:"template/hidden" label:"Hide template sheet" when:"CopySheet" is:"beside" inject:"HIDE_TEMPLATE_SHEET"`
	Activate      bool   `path:"makeSheetActive" label:"Make this the active sheet" new:"Y" inject:"MAKE_SHEET_ACTIVE"`
	StartCell     string `path:"startingCell" label:"Start writing at cell" is:"vars" new:"A1" inject:"START_WRITING_AT_CELL"`
	Method        string `path:"rowWritingMethod" label:"When writing rows" choices:"overwrite=Overwrite existing cells|push=Shift existing cells down" is:"loose,beside" default:"overwrite" inject:"WHEN_WRITING_ROWS"`
	Recalculate   bool   `path:"forceFormulaRecalculation" label:"Force formula recalculation" help:"For programs that read an xlsx file without working them out." inject:"FORCE_FORMULA_RECALC"`
	KeepStyles    bool   `path:"leaveExistingStylesUnchanged" label:"Leave styles of existing cells unchanged" is:"beside" inject:"LEAVE_STYLES_UNCHANGED"`

	Append     bool `path:"appendLines" label:"Start writing at end of sheet (appending lines)" group:"When writing into an existing sheet" inject:"START_WRITING_AT_SHEET_END"`
	Offset     int  `path:"appendOffset" label:"Offset by … rows" inject:"OFFSET_BY_ROWS"`
	EmptyRows  int  `path:"appendEmpty" label:"Begin by writing … empty lines" is:"beside" inject:"BEGIN_BY_WRITING_EMPTY_LINES"`
	OmitHeader bool `path:"appendOmitHeader" label:"Omit header" inject:"OMIT_HEADER"`

	Fields []WriterField `path:"fields/field" label:"Fields" tab:"Fields" fill:"input" help:"With none listed, all are written."`

	Stream      bool   `path:"file/stream_data" inert:"a new xlsx file is always streamed where it can be" inject:"STREAM_XSLX_DATA"`
	ProtectedBy string `path:"file/protected_by" inert:"Kettle does not write it either" inject:"PROTECTED_BY_USER"`
}

// WriterField is a column that Excel writer writes.
type WriterField struct {
	Name           string     `path:"name" label:"Name" is:"field,required" inject:"NAME"`
	Type           value.Type `path:"type" inert:"a cell's kind follows its field's type" inject:"TYPE"`
	Format         string     `path:"format" label:"Format" inject:"FORMAT"`
	StyleCell      string     `path:"styleCell" label:"Style from cell" inject:"STYLE_FROM_CELL|STYLECELL"`
	Title          string     `path:"title" label:"Field title" inject:"TITLE|FIELDTITLE"`
	TitleStyleCell string     `path:"titleStyleCell" label:"Header/Footer style from cell" inject:"HEADERFOOTER_STYLE_FROM_CELL|TITLESTYLE"`
	Formula        bool       `path:"formula" label:"Field contains formula" inject:"CONTAINS_FORMULA|FORMULA"`
	LinkField      string     `path:"hyperlinkField" label:"Hyperlink" is:"field" inject:"HYPERLINK|HYPERLINKFIELD"`
	CommentField   string     `path:"commentField" label:"Cell comment" is:"field" help:"For xlsx only, as in Kettle." inject:"CELL_COMMENT|CELLCOMMENT"`
	AuthorField    string     `path:"commentAuthorField" label:"Cell comment author" is:"field" inject:"CELL_COMMENT_AUTHOR|COMMENTAUTHOR"`
}

// Start gives a new step the format that holds more.
func (s *ExcelWriter) Start() { s.Extension = "xlsx" }

// NthFile is always the first when the step appends, since it then starts no other.
func (s *ExcelWriter) NthFile(c *step.Context, n int) (string, error) {
	if s.Append {
		n = 0
	}
	return s.BookFile.NthFile(c, n)
}

func (s *ExcelWriter) Needs() step.Need { return step.NeedsListed(len(s.Fields) > 0) }

func (s *ExcelWriter) Open(c *step.Context) (step.Work, error) {
	start, err := workbook.ParsePlace(cmp.Or(s.StartCell, "A1"))
	if err != nil {
		return nil, fmt.Errorf("the start cell: %w", err)
	}
	o := &order{
		BookFile: s.BookFile, BookSheet: s.BookSheet, fields: s.Fields, reuse: s.IfFileExists == "reuse", neverSplits: s.Append,
		start: placement{row: start.Row, column: start.Column}, style: writerStyle, keepStyles: s.KeepStyles, recalculate: s.Recalculate,
		edits: s.CopySheet,
	}
	o.place = func(book workbook.Editor, sheet string, existed bool, rows int) (placement, error) {
		kept, err := s.selectSheet(book, sheet)
		if err != nil {
			return placement{}, err
		}
		return s.makeRoom(book, o.start, existed && kept, rows)
	}
	return o.open(c)
}

// selectSheet reports whether it kept a sheet that was there.
func (s *ExcelWriter) selectSheet(book workbook.Editor, sheet string) (kept bool, err error) {
	found, model := workbook.FindSheet(book.Sheets(), sheet), -1
	if kept = found >= 0 && s.IfSheetExists == "reuse"; s.CopySheet && !kept {
		if model = workbook.FindSheet(book.Sheets(), s.ModelSheet); model < 0 {
			return false, fmt.Errorf("there is no template sheet %q, only %q", s.ModelSheet, book.Sheets())
		}
	}
	if kept {
		err = book.Select(found)
	} else {
		err = book.NewSheet(sheet, model)
	}
	if err == nil && model >= 0 && model != found && s.HideModel {
		err = book.Hide(model)
	}
	if err == nil && s.Activate {
		err = book.Activate()
	}
	return kept, err
}

func (s *ExcelWriter) makeRoom(book workbook.Editor, at placement, appending bool, rows int) (placement, error) {
	empty := 0
	if appending {
		if s.Append {
			at.row = book.End()
		}
		at.row, at.omitHeader, empty = at.row+s.Offset, s.OmitHeader, max(s.EmptyRows, 0)
	}
	if s.Header && !at.omitHeader {
		rows++
	}
	if s.Footer {
		rows++
	}
	var err error
	pushes := s.Method == "push"
	if pushes && rows+empty > 0 && at.row >= 0 {
		err = book.Insert(at.row, rows+empty)
	}
	// Rows that are pushed in stand above the empty ones, which so part them from the old.
	if !pushes || s.Append {
		at.row += empty
	}
	return at, err
}

func writerStyle(field WriterField, t value.Type, _ workbook.StyleID) workbook.Style {
	if field.Format != "" && !strings.HasPrefix(field.Format, "Image") {
		return workbook.Style{Format: field.Format}
	} else if t == value.Date {
		return workbook.Style{Format: "yyyy-mm-dd hh:mm:ss", Fallback: true}
	}
	return workbook.Style{}
}
