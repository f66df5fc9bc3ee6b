package spreadsheet

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

// libreOffice gives a way to save files in a format, which tells the folder that they are then in.
func libreOffice(t *testing.T) func(format string, names ...string) string {
	if _, err := exec.LookPath("soffice"); err != nil || os.Getenv("SPOON_TEST_LIBREOFFICE") == "" {
		t.Skip("it is slow, and needs soffice and SPOON_TEST_LIBREOFFICE=1")
	}
	profile := "-env:UserInstallation=file:///" + strings.TrimPrefix(filepath.ToSlash(t.TempDir()), "/")
	return func(format string, names ...string) string {
		saved := t.TempDir()
		if out, err := exec.Command("soffice", append([]string{profile, "--headless", "--convert-to", format, "--outdir", saved}, names...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return saved
	}
}

// TestLibreOfficeAgrees has LibreOffice save our workbooks in each format, and reads those.
func TestLibreOfficeAgrees(t *testing.T) {
	convert := libreOffice(t)
	const head = "s | x:Number | d:Date | y:Boolean\n"
	rows := "\" Åsa  <&> 北 😀\\nb\" | 0.1 | 2021-03-04 05:06:07 | true \n =1+1 | -1e100 | 1999-12-31 | false\n" + strings.Repeat("北é", 9000) + "|null|null|null"
	for i := range 3000 {
		rows += fmt.Sprintf("\ntext number %d | %[1]d | 2000-01-01 | true", i)
	}
	folder := t.TempDir()
	var ours []string
	for _, extension := range []string{"xls", "xlsx"} {
		name := func(kind string) string {
			ours = append(ours, filepath.Join(folder, kind+"-"+extension+"."+extension))
			return ours[len(ours)-1]
		}
		steptest.Case{Settings: writerOf(name("new"), func(s *ExcelWriter) { s.AutoSize, s.Protect, s.Password = true, true, "x" }), In: head + rows}.Run(t)
		steptest.Case{Settings: outputOf(name("styled"), func(s *ExcelOutput) { s.HeaderFill, s.HeaderBold = "gold", true }), In: head + rows}.Run(t)
		edited := name("edited")
		steptest.Case{Settings: writerOf(edited, func(s *ExcelWriter) { s.SheetName, s.Header = "Other", false }), In: head}.Run(t)
		steptest.Case{Settings: into(edited, nil), In: head + rows}.Run(t)
	}
	for _, format := range []string{"ods", "xls", "xlsx"} {
		saved := convert(format, ours...)
		steptest.Case{
			Settings: inputOf(saved, func(s *ExcelInput) {
				s.Fields = []InputField{{Name: "s"}, {Name: "x", Type: value.Number}, {Name: "d", Type: value.Date}, {Name: "y", Type: value.Boolean}}
			}),
			Want: head + strings.Repeat(rows+"\n", len(ours)),
		}.Run(t)
	}
}

// TestAnXLSFromLibreOfficeIsEdited writes linked and styled rows below a formula, and has LibreOffice say what it sees.
func TestAnXLSFromLibreOfficeIsEdited(t *testing.T) {
	convert, name := libreOffice(t), filepath.Join(t.TempDir(), "book.xlsx")
	made := excelize.NewFile()
	must(t, cmp.Or(made.SetCellFormula("Sheet1", "A1", "SUM(B2:B9)"), made.MergeCell("Sheet1", "A1", "B1"), made.SaveAs(name)))
	name = filepath.Join(convert("xls", name), "book.xls")
	steptest.Case{
		Settings: into(name, func(s *ExcelWriter) {
			s.Append, s.Header, s.Protect, s.Password = true, false, true, "password"
			s.Fields = []WriterField{{Name: "item", LinkField: "link"}, {Name: "qty", Format: "0.00"}}
		}),
		In: "item | qty:Integer | link \n tea | 3 | https://example.com/tea \n oil | 4 | 'Sheet1'!B2",
	}.Run(t)
	book, err := excelize.OpenFile(filepath.Join(convert("xlsx", name), "book.xlsx"))
	must(t, err)
	sheet, _ := book.Pkg.Load("xl/worksheets/sheet1.xml")
	locked := strings.Contains(string(sheet.([]byte)), `password="83af"`)
	_, web, _ := book.GetCellHyperLink("Sheet1", "A2")
	_, inner, _ := book.GetCellHyperLink("Sheet1", "A3")
	shown, _ := book.GetCellValue("Sheet1", "B3")
	formula, _ := book.GetCellFormula("Sheet1", "A1")
	merged, _ := book.GetMergeCells("Sheet1")
	got := fmt.Sprintln(web, strings.HasSuffix(inner, "!B2"), shown, formula, len(merged), locked)
	if got != "https://example.com/tea true 4.00 SUM(B2:B9) 1 true\n" {
		t.Errorf("got %s", got)
	}
}
