package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spoon/engine/files"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

func csvOf(tb testing.TB, content string, changes ...func(*CsvInput)) *CsvInput {
	return steptest.New(func(s *CsvInput) {
		s.FileName, s.Fields = saved(tb, "in.csv", content), []CsvField{{"id", anInteger}, {"name", aString}}
		for _, change := range changes {
			change(s)
		}
	})
}

const twoRows = `
	id:Integer | name
	1          | Åsa
	2          | b, c`

// ordinaryForms are the ways in which people save the two rows.
var ordinaryForms = map[string]string{
	"clean":           "id,name\n1,Åsa\n2,\"b, c\"\n",
	"Windows":         "\ufeffid,name\r\n1,Åsa\r\n2,\"b, c\"\r\n",
	"old Mac":         "id,name\r1,Åsa\r2,\"b, c\"",
	"blank lines":     "\nid,name\n  \n1,Åsa\r\n\r\n2,\"b, c\"\n\n\n",
	"all enclosed":    "\"id\",\"name\"\n\"1\",\"Åsa\"\n\"2\",\"b, c\"\n",
	"renamed":         "nr,who\n1,Åsa\n2,\"b, c\"\n",
	"extra column":    "id,name,more\n1,Åsa,x\n2,\"b, c\",\"y\ny\"\n",
	"UTF-16 and mark": "\xff\xfei\x00d\x00,\x00n\x00\n\x001\x00,\x00\xc5\x00s\x00a\x00\n\x002\x00,\x00\"\x00b\x00,\x00 \x00c\x00\"\x00",
}

func TestOrdinaryFilesGiveTheSameRows(t *testing.T) {
	for name, content := range ordinaryForms {
		t.Run(name, func(t *testing.T) {
			steptest.Case{Settings: csvOf(t, content), Want: twoRows}.Run(t)
			steptest.Case{Settings: textOf(t, content), Want: twoRows}.Run(t)
		})
	}
}

func TestCsvInput(t *testing.T) {
	steptest.Check(t,
		steptest.Case{Name: "columns are found by name", Settings: csvOf(t, "x,Name,id\n,Åsa,1\n,\"b, c\",2"), Want: twoRows},
		steptest.Case{Name: "a title is skipped", Settings: csvOf(t, "Report\n\nid,name\n1,Åsa\n2,\"b, c\""), Want: twoRows},
		steptest.Case{
			Name: "a trail byte is no separator", Want: "name | id:Integer \n 億 | 1",
			Settings: csvOf(t, "\x83\x7c|1\n", func(s *CsvInput) {
				s.Encoding, s.Separator, s.Header = "GBK", "|", false
				slices.Reverse(s.Fields)
			}),
		},
		steptest.Case{
			Name: "line breaks without enclosure", Want: "name | id:Integer \n \"a\\r\\nb\" | 1 \n c | 2",
			Settings: csvOf(t, "name,id\na\r\nb,1\nc,2\n", func(s *CsvInput) {
				s.BareNewlines = true
				slices.Reverse(s.Fields)
			}),
		},
		steptest.Case{
			Name: "rejected rows keep their numbers and name their field", Settings: csvOf(t, "id,name\n1.9,a\n2,b\xe9\n3,c", func(s *CsvInput) { s.RowNumberField = "n" }),
			Want:         "id:Integer | name | n:Integer \n 3 | c | 3",
			WantRejected: "id:Integer | name | n:Integer | error_field \n null | a | 1 | id \n 2 | null | 2 | name",
		},
		steptest.Case{Name: "a bad value", Settings: csvOf(t, "id,name\n1,\"a\n\"\nx,b"), WantError: `in.csv, line 4, field "id": "x"`},
		steptest.Case{Name: "bad bytes", Settings: csvOf(t, "id,name\n1,\xc5sa"), WantError: `line 2, field "name": "\xc5sa": it holds bytes that are not UTF-8`},
		steptest.Case{Name: "an open enclosure", Settings: csvOf(t, "id,name\n3,x\n4,\"open\n5,y"), Want: "id:Integer | name \n 3 | x", WantError: "line 3: the \" that opens"},
		steptest.Case{Name: "another separator", Settings: csvOf(t, "id;name\n1;a, b\n2;c\n3;d"), WantError: `the file seems to use ";"`},
		steptest.Case{Name: "a workbook", Settings: csvOf(t, zipped("a")), WantError: "workbook"},
		steptest.Case{
			Name: "names from the input", In: "path \n" + strconv.Quote(saved(t, "a.csv", ordinaryForms["clean"])), Want: twoRows,
			Settings: csvOf(t, "", func(s *CsvInput) { s.NameField = "path" }),
		},
		steptest.Case{Name: "gzip", Want: twoRows, Settings: &GzipCsvInput{
			CsvFile: csvOf(t, packed(files.GZip, ordinaryForms["clean"])).CsvFile, Fields: []CsvField{{"id", anInteger}, {"name", aString}},
		}},
	)
}

func TestCopiesShareAFile(t *testing.T) {
	content, want := "id,name\n", "id:Integer | name\n"
	for i := range 50 {
		content += fmt.Sprintf("%d,\"x\n%d,y\"\n", i, i)
		want += fmt.Sprintf("%d | \"x\\n%d,y\"\n", i, i)
	}
	flow := steptest.NewFlow(t)
	flow.Step("read", csvOf(t, content, func(s *CsvInput) { s.Parallel = true })).CreateElement("copies").SetText("3")
	steptest.Equal(t, "rows", flow.Run().Sent("read"), want, true)
}

func TestProposeForADroppedFile(t *testing.T) {
	for content, want := range map[string]string{
		"Sales report\n\nzip;sum;day;paid\n01234;1.234,50;31.12.2020;yes\n99999;7,00;01.02.2021;no\n": `";" true zip String, sum Number #,##0.00########,, day Date dd.MM.yyyy, paid Boolean`,
		"1\t2.5\tx\n2\t3.25\ty\n": `"\t" false Field_000 Integer 0., Field_001 Number 0.0#########., Field_002 String`,
		"a,b\nx,y\n":              `"," true a String, b String`,
		"1,5;2,5\n3,5;4,5\n":      `";" false Field_000 Number 0.0#########,, Field_001 Number 0.0#########,`,
		"name\nLee\nAnn\n":        `"," true name String`,
		"at|n\n2021-03-04T05:06:07.123456Z|12345678901234567890\n": `"|" true at Timestamp yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX, n String`,
	} {
		_, settings, err := files.Propose(designOf(t), saved(t, "in.csv", content))
		if err != nil {
			t.Fatal(err)
		}
		s := settings.(*CsvInput)
		var fields []string
		for _, f := range s.Fields {
			fields = append(fields, strings.TrimSpace(fmt.Sprint(f.Name, " ", f.Type, " ", f.Format, f.Decimal)))
		}
		if got := fmt.Sprintf("%q %v %s", s.Separator, s.Header, strings.Join(fields, ", ")); got != want {
			t.Errorf("%q gave\n%s, want\n%s", content, got, want)
		}
		if outcome := runAlone(t, s); !outcome.Result.OK {
			t.Errorf("%q cannot be read as proposed: %s", content, outcome.Log())
		}
	}
}

// FuzzReaders demands that no file makes a reader, or its Get fields, panic.
func FuzzReaders(f *testing.F) {
	for _, content := range ordinaryForms {
		f.Add(content)
	}
	f.Add("[s]\na=${b}\nb=${a}\\u12")
	f.Fuzz(func(t *testing.T, content string) {
		csv := csvOf(t, content, func(s *CsvInput) { s.BareNewlines = true })
		fixedText := textOf(t, content, func(s *TextFileInput) { s.FileType, s.Unit, s.Fields = fixedWidth, "Bytes", nil })
		for _, s := range []interface {
			step.Settings
			step.Filler
		}{
			csv, fixedText, fixedOf(t, content), propertiesOf(t, "ini", content), propertiesOf(t, "property", content),
			textOf(t, content, func(s *TextFileInput) { s.Escape, s.HeaderLines, s.NoEmptyLines, s.Footer = `\`, 2, false, true }),
		} {
			for range 2 {
				if log := runAlone(t, s).Log(); strings.Contains(log, "internal error") {
					t.Fatal(log)
				}
				_ = s.GetFields(designOf(t), "Fields")
			}
		}
	})
}

func BenchmarkConvert(b *testing.B) {
	const rows = 100_000
	content := "id,name,day\n" + strings.Repeat("1234567,\"Lee, Ann\",2021-03-04\n7654321,steel spare pump,1999-12-31\n", rows/2)
	read := csvOf(b, content, func(s *CsvInput) { s.Fields = append(s.Fields, CsvField{"day", typed(value.Date, "yyyy-MM-dd")}) })
	write := steptest.New(func(s *TextFileOutput) { s.FileName = b.TempDir() + "/out" })
	b.SetBytes(int64(len(content)))
	b.ReportAllocs()
	for b.Loop() {
		flow := steptest.NewFlow(b)
		flow.Step("read", read)
		flow.Step("write", write)
		flow.Hops("read", "write")
		if outcome := flow.Run(); !outcome.Result.OK {
			b.Fatal(outcome.Log())
		}
	}
}
