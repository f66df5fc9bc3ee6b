package spreadsheet

import (
	"cmp"
	"errors"
	"strings"

	"spoon/engine/files"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/workbook"
)

func init() {
	step.Register[ExcelOutput](spec.About{
		ID: "ExcelOutput", Name: "Microsoft Excel output", Category: "Output", Icon: "output/file-excel", SideEffects: true,
		Help: "Writes rows to a sheet, below whatever it holds. The file is xlsx when its name says so, and else xls. Text never becomes a formula.",
		Differences: []string{
			"A file named .xlsx is in that format.",
			"A new sheet gets no header when the header is off.",
			"A null that is left blank keeps its row; later values do not move up into it.",
			"Appending with a template keeps the file also when it no longer starts like the template.",
			"The rows' font colour applies whatever the header's is.",
			"A whole number of more than 15 digits, or a date before 1900, is written as text, because a cell would change it.",
		},
	}, step.Traits{Reads: step.ReadsNamedOrAll})
}

// BookFile is what both writers have on their File tab.
type BookFile struct {
	files.OutputName `path:"file"`
	MakeFolder       bool `path:"file/create_parent_folder" label:"Create parent folder" inject:"CREATE_PARENT_FOLDER"`
	WaitForRows      bool `path:"file/do_not_open_newfile_init" label:"Do not create file at start" inject:"DONT_OPEN_NEW_FILE" help:"No file is written when there are no rows."`
	SplitEvery       int  `path:"file/splitevery" label:"Split every ... rows" inject:"SPLIT_EVERY"`
	AddToResult      bool `path:"add_to_result_filenames" label:"Add filenames to result" default:"Y" inject:"FILENAME_TO_RESULT"`

	UseTemplate bool   `path:"template/enabled" label:"Use template" inject:"TEMPLATE"`
	Template    string `path:"template/filename" label:"Excel template" is:"file,vars,required" new:"template.xls" when:"UseTemplate" inject:"TEMPLATE_FILENAME"`
}

func (f BookFile) NthFile(c *step.Context, n int) (string, error) {
	return f.Build(c, files.Part(f.SplitEvery > 0, n))
}

// BookSheet is what both writers have on their Content tab.
type BookSheet struct {
	SheetName string `path:"file/sheetname" label:"Sheet name" is:"vars" new:"Sheet1" inject:"SHEET_NAME"`
	Header    bool   `path:"header" label:"Header" new:"Y" inject:"HEADER_ENABLED"`
	Footer    bool   `path:"footer" label:"Footer" inject:"FOOTER_ENABLED" is:"beside"`
	AutoSize  bool   `path:"file/autosizecolums" label:"Auto size columns" inject:"AUTOSIZE_COLUMNS"`
	Protect   bool   `path:"file/protect_sheet" label:"Protect sheet" help:"This locks it against editing. It does not encrypt it." inject:"PROTECT"`
	Password  string `path:"file/password" label:"Password" is:"secret,vars,beside" when:"Protect" inject:"PASSWORD"`
}

// ExcelOutput is the older and simpler of Kettle's two writers.
type ExcelOutput struct {
	step.SameLayout
	step.KeepsOrder
	BookFile    `tab:"File"`
	Append      bool `path:"append" label:"Append" inject:"APPEND"`
	BookSheet   `tab:"Content"`
	NullIsBlank bool `path:"file/nullisblank" label:"Retain NULL values" help:"Otherwise it holds an empty text." inject:"NULL_AS_BLANK"`
	Look        `path:"custom" tab:"Custom"`
	Fields      []OutputField `path:"fields/field" label:"Fields" tab:"Fields" fill:"input" help:"With none listed, all are written."`

	Encoding       string `path:"encoding" inert:"cells hold Unicode" inject:"ENCODING"`
	TemplateAppend bool   `path:"template/append" inert:"rows always go below the template's, as in Kettle" inject:"TEMPLATE_APPEND"`
	UseTempFiles   bool   `path:"file/usetempfiles" inert:"no temporary files are needed" inject:"USE_TEMPFILES"`
	TempFolder     string `path:"file/tempdirectory" inert:"no temporary files are needed" inject:"TEMPDIR"`
}

// OutputField is a column that Excel output writes.
type OutputField struct {
	Name   string     `path:"name" label:"Name" is:"field,required" inject:"NAME"`
	Type   value.Type `path:"type" inert:"a cell's kind follows its field's type" inject:"TYPE"`
	Format string     `path:"format" label:"Format" is:"mask" inject:"FORMAT"`
}

// Start gives a new step the format that holds more.
func (s *ExcelOutput) Start() { s.Extension = "xlsx" }

func (s *ExcelOutput) Needs() step.Need { return step.NeedsListed(len(s.Fields) > 0) }

func (s *ExcelOutput) Open(c *step.Context) (step.Work, error) {
	headerStyle, headerErr := s.headerStyle()
	rowStyle, rowErr := s.rowStyle()
	height, err := s.HeaderHeight.Or(usualHeight)
	if err := errors.Join(headerErr, rowErr, err); err != nil {
		return nil, err
	}
	o := &order{
		BookFile: s.BookFile, BookSheet: s.BookSheet, reuse: s.Append, place: s.place,
		titleStyle: headerStyle, style: s.styler(rowStyle), booleansAsText: true, nullsAsText: !s.NullIsBlank, headerNeedsRows: true,
	}
	if height > 0 && height != usualHeight {
		o.headerHeight = float64(height) / 20
	}
	for _, field := range s.Fields {
		o.fields = append(o.fields, WriterField{Name: field.Name, Format: field.Format})
	}
	return o.open(c)
}

// place puts the rows below those of the sheet. A sheet that a template lacks is a copy of its first.
func (s *ExcelOutput) place(book workbook.Editor, sheet string, existed bool, _ int) (at placement, err error) {
	found := workbook.FindSheet(book.Sheets(), sheet)
	switch {
	case found >= 0:
		err = book.Select(found)
	case s.UseTemplate:
		err = book.NewSheet(sheet, 0)
	default:
		err = book.NewSheet(sheet, -1)
	}
	if err != nil {
		return at, err
	}
	return placement{row: book.End(), omitHeader: existed && found >= 0}, nil
}

// styler lets a template's column keep its look.
func (s *ExcelOutput) styler(look workbook.Style) func(WriterField, value.Type, workbook.StyleID) workbook.Style {
	return func(field WriterField, t value.Type, base workbook.StyleID) workbook.Style {
		style := look
		if base != 0 && s.UseTemplate {
			style = workbook.Style{Fallback: true}
		}
		if t == value.Date {
			style.Format = excelDateFormat(cmp.Or(field.Format, "M/d/yy H:mm"))
		} else if t.IsNumeric() {
			style.Format = strings.NewReplacer("'", `"`, "E0", "E+0", "¤", "$").Replace(cmp.Or(field.Format, "#,###.00"))
		}
		return style
	}
}

// excelDateFormat writes a Java mask as Excel would have it. Letters that Excel lacks, such as the zone, are left out.
func excelDateFormat(mask string) string {
	var code strings.Builder
	for mask != "" {
		letter := mask[0]
		n := len(mask) - len(strings.TrimLeft(mask, mask[:1]))
		switch {
		case letter == '\'':
			literal, _, _ := strings.Cut(mask[1:], "'")
			n = min(len(literal)+2, len(mask))
			code.WriteString(`"` + cmp.Or(strings.ReplaceAll(literal, `"`, ""), "'") + `"`)
		case letter == 'a':
			code.WriteString("AM/PM")
		case letter == 'E':
			code.WriteString("dddd"[:min(max(n, 3), 4)])
		case letter == 'S':
			code.WriteString("000"[:min(n, 3)])
		case letter == 'k' || letter == 'K':
			code.WriteString("hh"[:min(n, 2)])
		case strings.IndexByte("yYMdDHhms", letter) >= 0:
			code.WriteString(strings.ToLower(mask[:n]))
		case letter|0x20 < 'a' || letter|0x20 > 'z':
			n = 1
			code.WriteByte(letter)
		}
		mask = mask[max(n, 1):]
	}
	return code.String()
}
