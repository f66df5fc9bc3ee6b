package spreadsheet

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

// TestLibreOfficeAgrees has LibreOffice save our workbooks in each format, and reads those.
func TestLibreOfficeAgrees(t *testing.T) {
	if _, err := exec.LookPath("soffice"); err != nil || os.Getenv("SPOON_TEST_LIBREOFFICE") == "" {
		t.Skip("it is slow, and needs soffice and SPOON_TEST_LIBREOFFICE=1")
	}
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
		saved := filepath.Join(folder, format)
		profile := "-env:UserInstallation=file:///" + strings.TrimPrefix(filepath.ToSlash(folder), "/") + "/profile"
		if out, err := exec.Command("soffice", append([]string{profile, "--headless", "--convert-to", format, "--outdir", saved}, ours...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		steptest.Case{
			Settings: inputOf(saved, func(s *ExcelInput) {
				s.Fields = []InputField{{Name: "s"}, {Name: "x", Type: value.Number}, {Name: "d", Type: value.Date}, {Name: "y", Type: value.Boolean}}
			}),
			Want: head + strings.Repeat(rows+"\n", len(ours)),
		}.Run(t)
	}
}
