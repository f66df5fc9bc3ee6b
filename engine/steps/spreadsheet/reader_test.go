package spreadsheet

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"spoon/engine/files"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

func inputOf(name string, change func(*ExcelInput)) *ExcelInput {
	return steptest.New(func(s *ExcelInput) {
		s.Files = []files.Source{{Name: name, Required: true}}
		change(s)
	})
}

// sheetOf saves rows of cells as another program does, and gives the file's name.
func sheetOf(t *testing.T, password string, rows ...[]any) string {
	book, name := excelize.NewFile(), filepath.Join(t.TempDir(), "book.xlsx")
	for i, row := range rows {
		must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	must(t, book.SaveAs(name, excelize.Options{Password: password}))
	return name
}

func stockInput(name string, change func(*ExcelInput)) *ExcelInput {
	return inputOf(name, func(s *ExcelInput) {
		s.Fields = []InputField{{Name: "item"}, {Name: "qty", Type: value.Integer}}
		change(s)
	})
}

func TestRowsAndErrors(t *testing.T) {
	name := sheetOf(t, "", []any{"item", "qty"}, []any{" tea ", 3}, []any{nil, "4"}, nil, []any{"oil", 5})
	bad, notes := sheetOf(t, "", []any{"item", "qty"}, []any{"tea", "some"}, []any{"oil", 1.9}, []any{"rice", 0.1 * 3 * 10}), t.TempDir()
	const head = "item | qty:Integer"
	steptest.Check(t,
		steptest.Case{
			Name: "trim, repeat, numbers", Settings: stockInput(name, func(s *ExcelInput) {
				s.Fields[0].Trim, s.Fields[0].Repeat, s.SheetField, s.SheetRowField, s.NumberField = value.TrimBoth, true, "s", "r", "n"
			}),
			Want: head + "| s | r:Integer | n:Integer \n tea|3|Sheet1|2|1 \n tea|4|Sheet1|3|2 \n oil|5|Sheet1|5|3",
		},
		steptest.Case{
			Name: "stop on empty", Want: head + "\n\" tea \"|3 \n null|4 \n null|null",
			Settings: stockInput(name, func(s *ExcelInput) { s.StopOnEmpty, s.SkipEmpty = true, false }),
		},
		steptest.Case{
			Name: "start and limit", Want: "qty:Integer\n4",
			Settings: stockInput(name, func(s *ExcelInput) {
				s.Fields, s.Limit, s.Header, s.Sheets = s.Fields[1:], 1, false, []SheetStart{{Name: "absent"}, {"SHEET1", 2, 1}}
			}),
		},
		steptest.Case{
			Name: "names from a step", From: map[string]string{"names": "f\n" + filepath.ToSlash(name)}, Want: head + "\n\" tea \"|3",
			Settings: stockInput("", func(s *ExcelInput) { s.AcceptNames, s.NamingStep, s.NamingField, s.Limit = true, "names", "f", 1 }),
		},
		steptest.Case{Name: "bad value", Settings: stockInput(bad, func(*ExcelInput) {}), WantError: `sheet "Sheet1": cell B2, field "qty": "some" is not an Integer`},
		steptest.Case{Name: "ignored", Settings: stockInput(bad, func(s *ExcelInput) { s.IgnoreErrors = true }), Want: head + "\n tea|null \n oil|null \n rice|3"},
		steptest.Case{
			Name: "like Kettle", Vars: map[string]string{"SPOON_READ_LIKE_KETTLE": "Y"}, Want: head + "\n oil|2 \n rice|3",
			Settings: stockInput(bad, func(s *ExcelInput) { s.IgnoreErrors, s.SkipBadRows = true, true }),
		},
		steptest.Case{Name: "strict", Settings: stockInput(name, func(s *ExcelInput) { s.StrictTypes = true }), WantError: "cell B3"},
	)
	steptest.Case{Settings: stockInput(bad, func(s *ExcelInput) { s.IgnoreErrors, s.BadLinesFolder = true, notes })}.Run(t)
	noted, _ := filepath.Glob(filepath.Join(notes, "book.xlsx_Sheet1.*.line"))
	if lines, err := os.ReadFile(strings.Join(noted, "")); string(lines) != "2\n3\n" {
		t.Errorf("the notes %v hold %q: %v", noted, lines, err)
	}
}

func TestLatinLettersNeedNoEncoding(t *testing.T) {
	name := filepath.Join(t.TempDir(), "book.xls")
	steptest.Case{Settings: writerOf(name, func(s *ExcelWriter) { s.SheetName = "Régions" }), In: "item | qty:Integer \n Åsa | 1"}.Run(t)
	steptest.Case{
		Settings: stockInput(name, func(s *ExcelInput) { s.Engine, s.Sheets = "JXL", []SheetStart{{Name: "Régions"}} }),
		Want:     "item | qty:Integer \n Åsa | 1",
	}.Run(t)
}

func TestNumbersAsDates(t *testing.T) {
	name := sheetOf(t, "", []any{20210304, 4032021, 44259.5})
	as := func(first string) *ExcelInput {
		return inputOf(name, func(s *ExcelInput) {
			s.Header, s.Fields = false, []InputField{
				{Name: "a", Type: value.Date, Format: first}, {Name: "b", Type: value.Date, Format: "ddMMyyyy"}, {Name: "c", Type: value.Date, Format: "yyyy-MM-dd"},
			}
		})
	}
	steptest.Case{Settings: as("yyyyMMdd"), Want: "a:Date | b:Date | c:Date \n 2021-03-04 | 2021-03-04 | 2021-03-04 12:00:00"}.Run(t)
	steptest.Case{Settings: as(""), WantError: "20210304 is not a count of days"}.Run(t)
}

func TestFilesThatDoNotFit(t *testing.T) {
	file := func(content string) string {
		name := filepath.Join(t.TempDir(), "book.xls")
		must(t, os.WriteFile(name, []byte(content), 0o600))
		return name
	}
	sealed := sheetOf(t, "secret", []any{"item", "qty"}, []any{"tea", 3})
	for want, name := range map[string]string{
		`row 1 has "item" in column 2`: sheetOf(t, "", []any{"qty", "item"}),
		"set the start row to 2":       sheetOf(t, "", []any{"Stock"}, nil, []any{"item", "qty"}),
		"lower down, at cell B2":       sheetOf(t, "", nil, []any{nil, "item", "qty"}),
		"read it with CSV file input":  file("item,qty\n"),
		"it is a web page":             file("<html><table>"),
		"it is empty":                  file(""),
		"damaged or cut short":         file("PK\x03\x04"),
		"it has a password":            sealed,
		"does not exist":               filepath.Join(t.TempDir(), "absent.xlsx"),
	} {
		steptest.Case{Settings: stockInput(name, func(*ExcelInput) {}), WantError: want}.Run(t)
	}
	steptest.Case{Settings: stockInput(sealed, func(s *ExcelInput) { s.Password = "guess" }), WantError: "the password is wrong"}.Run(t)
	steptest.Case{Settings: stockInput(sealed, func(s *ExcelInput) { s.Password = "secret" }), Want: "item | qty:Integer \n tea | 3"}.Run(t)
}

func TestADroppedFileIsReadAsItIs(t *testing.T) {
	name := sheetOf(t, "", []any{"Stock in March"}, nil,
		[]any{nil, "code", "qty", "day", "ok", "mixed", 2021}, []any{nil, "007", 3, "2021-03-04", true, 12, 0.5}, nil, []any{nil, "010", 4.5, nil, false, "12a"})
	d := &step.Design{Scope: steptest.NewFlow(t).Scope()}
	_, settings, err := files.Propose(d, name)
	must(t, err)
	steptest.Case{Settings: settings, Want: `code | qty:Number | day:Date | ok:Boolean | mixed | 2021:Number
		007 | 3 | 2021-03-04 | true | 12 | 0.5
		010 | 4.5 | null | false | 12a | null`}.Run(t)

	s := settings.(*ExcelInput)
	if must(t, s.GetFields(d, "Sheets")); fmt.Sprint(s.Sheets) != "[{Sheet1 2 1}]" {
		t.Errorf("the sheets are %v", s.Sheets)
	}
}
