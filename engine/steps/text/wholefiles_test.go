package text

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"spoon/engine/files"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

func propertiesOf(tb testing.TB, fileType, content string) *PropertyInput {
	return steptest.New(func(s *PropertyInput) {
		s.FileType, s.Files = fileType, []files.Source{{Name: saved(tb, "in", content)}}
		_ = s.GetFields(nil, "Fields")
	})
}

func TestPropertyInput(t *testing.T) {
	ini := propertiesOf(t, "ini", "top=1\r\n; note\r\n[a]\r\ndir = C:\\x\r\n[b]\r\nfile: ${a/dir}\\y\r\n")
	ini.IncludeSection, ini.SectionField = true, "s"
	numbers := propertiesOf(t, "property", "a=1\nb=x\nc=\nd=4")
	numbers.Fields[1].FieldFormat, numbers.Fields[1].Repeat, numbers.Limit = anInteger, true, 3
	steptest.Check(t,
		steptest.Case{Name: "UTF-8", Settings: propertiesOf(t, "property", "\ufeffname=Öberg\nface=\\ud83d\\ude00"), Want: "Key | Value \n name | Öberg \n face | 😀"},
		steptest.Case{Name: "Latin-1", Settings: propertiesOf(t, "property", "name=\xd6berg"), Want: "Key | Value \n name | Öberg"},
		steptest.Case{Name: "INI", Settings: ini, Want: `Key | Value | s
			top  | 1      | ?
			dir  | C:\x   | a
			file | C:\x\y | b`},
		steptest.Case{
			Name: "types, repeats and the limit", Settings: numbers,
			Want: "Key | Value:Integer \n a | 1 \n c | 1", WantRejected: "Key | Value:Integer | error_field \n b | null | Value",
		},
	)
}

func TestPropertyOutputReadsBack(t *testing.T) {
	var path string
	const kept = `k | v
		a b=c | " é😀\\\n#"
		old   | new`
	steptest.Check(t, steptest.Case{
		In: kept + "\n old | again", Want: kept,
		Settings: steptest.New(func(s *PropertyOutput) {
			s.KeyField, s.ValueField, s.FileName, s.Append, s.Comment = "k", "v", "${FILE}", true, "x\ny"
		}),
		Setup: func(t *testing.T, f *steptest.Flow) {
			path = saved(t, "out", "other=1\nold=2")
			f.Vars = map[string]string{"FILE": path}
		},
		Then: func(t *testing.T, _ *steptest.Outcome) {
			content, _ := os.ReadFile(path)
			steptest.Case{Settings: propertiesOf(t, "property", string(content)), Want: `Key | Value
				other | 1
				old   | new
				a b=c | " é😀\\\n#"`}.Run(t)
		},
	})
}

func TestLoadFileInput(t *testing.T) {
	full, empty := strconv.Quote(saved(t, "a.txt", " \xe9 ")), strconv.Quote(saved(t, "b.txt", ""))
	s := steptest.New(func(s *LoadFileInput) {
		_ = s.GetFields(nil, "Fields")
		s.Fields[0].Trim, s.Encoding, s.ShortNameField = value.TrimBoth, "ISO-8859-1", "short"
		s.Fields = append(s.Fields, ContentField{Name: "raw", Element: "content", FieldFormat: typed(value.Binary, "")})
		s.NameInField, s.InputField, s.IgnoreEmpty, s.IgnoreMissing = true, "path", true, true
	})
	steptest.Check(t, steptest.Case{
		Settings: s, In: "path \n" + empty + "\n /no/such \n" + full,
		Want: "path | File content | File size:Integer | raw:Binary | short \n" + full + " | é | 3 | 20e920 | a.txt",
	})
}

func TestCubesReadBack(t *testing.T) {
	const rows = `s | i:Integer | n:Number | g:BigNumber | d:Date | t:Timestamp | b:Boolean | x:Binary
		é | -1 | 2.5 | 1.10 | 2021-03-04 05:06:07.123 | 1969-12-31 23:59:59.999999999 | true | 00ff
		null | null | null | null | null | null | null | null`
	path := filepath.Join(t.TempDir(), "rows.cube")
	write := steptest.Case{Settings: &CubeOutput{FileName: path}, In: rows, Want: rows}
	steptest.Check(t, write)
	write.Run(t)
	steptest.Check(t, steptest.Case{Settings: &CubeInput{FileName: path}, Want: rows})

	content, _ := os.ReadFile(path)
	steptest.Case{Settings: &CubeInput{FileName: saved(t, "cut", string(content[:len(content)-9]))}, WantError: "unexpected EOF"}.Run(t)
}
