package text

import (
	"errors"
	"runtime"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/files"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[TextFileOutput](spec.About{
		ID: "TextFileOutput", Aliases: []string{"TextFileOutputLegacy"}, Name: "Text file output", Category: "Output",
		Icon: "output/file-text", SideEffects: true,
		Help: "Writes rows to a delimited or fixed-width file, on all cores. With no fields listed, it writes them all. " +
			"A text is padded or cut to its field's length.",
		Differences: []string{
			"Any value that holds the separator or a line break is enclosed, not only a String with a separator.",
			"UTF-16 gets one byte order mark, and a character that the encoding lacks is an error, not a question mark.",
			"With padding on, a null of any type is blanks.",
			"A file that is appended to gets its header while it is missing or empty.",
			"A String with the length 0, or of unlimited length, is neither cut nor padded.",
			"Rows that go to a command get their header, and the step fails when the command does.",
		},
	}, step.Traits{Reads: step.ReadsNamedOrAll})
}

// TextFileOutput writes rows as text.
type TextFileOutput struct {
	step.SameLayout
	files.OutputName `path:"file" tab:"File"`
	IsCommand        bool   `path:"file/is_command" label:"Run this as a command instead" inject:"RUN_AS_COMMAND" after:"FileName"`
	ToServlet        bool   `path:"file/servlet_output" label:"Pass output to servlet" help:"It answers Carte's executeTrans request, or else goes to the standard output." inject:"PASS_TO_SERVLET" after:"IsCommand" is:"beside"`
	MakeFolder       bool   `path:"create_parent_folder" label:"Create parent folder" default:"Y" inject:"CREATE_PARENT_FOLDER" after:"ToServlet"`
	WaitForRow       bool   `path:"file/do_not_open_new_file_init" label:"Do not create file at start" inject:"DO_NOT_CREATE_FILE_AT_STARTUP" after:"MakeFolder" is:"beside"`
	NameInField      bool   `path:"fileNameInField" label:"Accept file name from field" inject:"FILENAME_IN_FIELD" after:"WaitForRow"`
	NameField        string `path:"fileNameField" label:"File name field" is:"field,required,beside" when:"NameInField" inject:"FILENAME_FIELD" after:"NameInField"`
	AddPartition     bool   `path:"file/haspartno" label:"Include partition nr in filename" inject:"INC_PARTNR_IN_FILENAME" after:"AddCopy" is:"beside"`
	AddToResult      bool   `path:"file/add_to_result_filenames" label:"Add filenames to result" default:"Y" inject:"ADD_TO_RESULT"`

	Append      bool              `path:"file/append" label:"Append" tab:"Content" inject:"APPEND"`
	Separator   string            `path:"separator" label:"Separator" is:"vars" new:";" help:"$[09] is a tab." inject:"SEPARATOR"`
	Enclosure   string            `path:"enclosure" label:"Enclosure" is:"vars" new:"\"" inject:"ENCLOSURE"`
	EncloseAll  bool              `path:"enclosure_forced" label:"Force the enclosure around fields" inject:"FORCE_ENCLOSURE"`
	NeverFix    bool              `path:"enclosure_fix_disabled" label:"Disable the enclosure fix" default:"Y" new:"N" inject:"DISABLE_ENCLOSURE_FIX" is:"beside"`
	Header      bool              `path:"header" label:"Header" new:"Y" inject:"HEADER"`
	Footer      bool              `path:"footer" label:"Footer" inject:"FOOTER" is:"beside"`
	LineEnds    string            `path:"format" label:"Format" choices:"DOS=CR+LF (Windows)|UNIX=LF (Unix)|CR=CR|None=None|=This system's" is:"loose" new:"DOS" inject:"FORMAT" help:"The line ends."`
	Compression files.Compression `path:"compression" label:"Compression" default:"None" inject:"COMPRESSION"`
	Encoding    string            `path:"encoding" label:"Encoding" is:"encoding,vars" inject:"ENCODING"`
	Pad         bool              `path:"file/pad" label:"Right pad fields" inject:"RIGHT_PAD_FIELDS"`
	Unformatted bool              `path:"file/fast_dump" label:"Fast data dump (no formatting)" inject:"FAST_DATA_DUMP"`
	SplitEvery  spec.Number       `path:"file/splitevery" label:"Split every … rows" help:"Headers and footers count." inject:"SPLIT_EVERY"`
	EndingLine  string            `path:"endedLine" label:"Add ending line of file" is:"vars" inject:"ADD_ENDING_LINE"`

	Fields []OutputField `path:"fields/field" label:"Fields" tab:"Fields" fill:"input"`
}

// OutputField is a field that is written, and how.
type OutputField struct {
	Name      string     `path:"name" label:"Name" is:"field" inject:"OUTPUT_FIELDNAME"`
	Type      value.Type `path:"type" label:"Type" inert:"a value keeps the type that it has" inject:"OUTPUT_TYPE"`
	Format    string     `path:"format" label:"Format" is:"mask" inject:"OUTPUT_FORMAT"`
	Length    int        `path:"length" label:"Length" default:"-1" inject:"OUTPUT_LENGTH"`
	Precision int        `path:"precision" label:"Precision" default:"-1" inject:"OUTPUT_PRECISION"`
	Currency  string     `path:"currency" label:"Currency" is:"currency" inject:"OUTPUT_CURRENCY"`
	Decimal   string     `path:"decimal" label:"Decimal" is:"decimal" inject:"OUTPUT_DECIMAL"`
	Group     string     `path:"group" label:"Group" is:"grouping" inject:"OUTPUT_GROUP"`
	Trim      value.Trim `path:"trim_type" label:"Trim type" inject:"OUTPUT_TRIM"`
	NullText  string     `path:"nullif" label:"Null" inject:"OUTPUT_NULL"`
}

// AfterRead reads the flag that came before the choice of compression.
func (s *TextFileOutput) AfterRead(el *etree.Element) {
	s.Compression = upgradeZipped(el, "compression", s.Compression)
}

func upgradeZipped(el *etree.Element, path string, read files.Compression) files.Compression {
	if spec.TextAt(el, path) == "" && strings.EqualFold(spec.TextAt(el, "file/zipped"), "Y") {
		return files.Zip
	}
	return read
}

// Validate demands a name.
func (s *TextFileOutput) Validate() error {
	if s.FileName == "" && !s.NameInField && !s.ToServlet {
		return errors.New("the file name is not set")
	}
	return nil
}

func (s *TextFileOutput) lineEnd() string {
	if end, ok := map[string]string{"DOS": "\r\n", "UNIX": "\n", "CR": "\r", "None": ""}[s.LineEnds]; ok {
		return end
	}
	if runtime.GOOS == "windows" {
		return "\r\n"
	}
	return "\n"
}

func (s *TextFileOutput) Needs() step.Need { return step.NeedsListed(len(s.Fields) > 0) }

func (s *TextFileOutput) Open(c *step.Context) (step.Work, error) {
	w, err := newTextWriter(c, s)
	if err == nil && !s.WaitForRow && !s.NameInField {
		_, err = w.open(s.FileName)
	}
	return w.run, err
}
