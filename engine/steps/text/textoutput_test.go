package text

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

// writing is a case whose run, in an empty folder or one with the files before, must leave the files after.
func writing(name, in string, change func(*TextFileOutput), before, after map[string]string) steptest.Case {
	var dir string
	return steptest.Case{
		Name: name, In: strings.ReplaceAll(in, "DIR", "${DIR}"),
		Settings: steptest.New(func(s *TextFileOutput) {
			s.FileName, s.LineEnds, s.Separator = "${DIR}/out", "UNIX", ","
			change(s)
		}),
		Setup: func(t *testing.T, f *steptest.Flow) {
			dir = t.TempDir()
			f.Vars = map[string]string{"DIR": dir}
			for name, content := range before {
				_ = os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
			}
		},
		Then: func(t *testing.T, _ *steptest.Outcome) { wantFiles(t, dir, after) },
	}
}

func out(content string) map[string]string { return map[string]string{"out": content} }

func written(name, mask string, length int) OutputField {
	return OutputField{Name: name, Format: mask, Length: length, Precision: -1, Trim: value.TrimNone}
}

func TestTextFileOutput(t *testing.T) {
	const letters = "a \n x \n y \n z"
	steptest.Check(t,
		writing("any value that needs it is enclosed", "n:Number | d:Date | s \n 12.5 | 2021-03-04 | \"a\\nb\"", func(s *TextFileOutput) {
			s.Fields = []OutputField{written("n", "0.00", -1), written("d", "EEE, d MMM", -1), written("s", "", -1)}
			s.Fields[0].Decimal, s.Fields[0].Group = ",", "."
		}, nil, out("n,d,s\n\"12,50\",\"Thu, 4 Mar\",\"a\nb\"\n")),
		writing("UTF-16 has one mark", "a | b \n x | \",è\"", func(s *TextFileOutput) { s.Encoding, s.Header = "UTF-16", false },
			nil, out("\xfe\xff\x00x\x00,\x00\"\x00,\x00\xe8\x00\"\x00\n")),
		writing("padding makes nulls blank", "n:Integer | s \n null | éabc \n 12 | null", func(s *TextFileOutput) {
			s.Pad, s.Separator, s.Header, s.Fields = true, "", false, []OutputField{written("n", "00", 2), written("s", "", 3)}
		}, nil, out("  éab\n12   \n")),
		writing("texts of no or any length stay whole", "a:String:0 | b:String:2147483647 \n x | y", func(*TextFileOutput) {}, nil, out("a,b\nx,y\n")),
		writing("a new file that is appended to has a header", letters, func(s *TextFileOutput) { s.Append = true }, nil, out("a\nx\ny\nz\n")),
		writing("an old one has no second", letters, func(s *TextFileOutput) { s.Append = true }, out("a\nw\n"), out("a\nw\nx\ny\nz\n")),
		writing("parts count their headers and footers", letters, func(s *TextFileOutput) { s.SplitEvery, s.Footer, s.Extension = "4", true, "txt" },
			nil, map[string]string{"out_0.txt": "a\nx\ny\na\n", "out_1.txt": "a\nz\na\n"}),
		writing("names from a field", "f | n:Integer \n DIR/a | 1 \n DIR/b | 2 \n DIR/./a | 3", func(s *TextFileOutput) {
			s.NameInField, s.NameField, s.Fields = true, "f", []OutputField{written("n", "#", -1)}
		}, nil, map[string]string{"a": "n\n1\n3\n", "b": "n\n2\n"}),
		writing("bytes stay bytes", "s | b:Binary \n é | ff00", func(s *TextFileOutput) { s.Encoding, s.Header = "ISO-8859-1", false }, nil, out("\xe9,\xff\x00\n")),
	)
	lacking := writing("a character that the encoding lacks", "s \n 北京", func(s *TextFileOutput) { s.Encoding = "ISO-8859-1" },
		out("old"), map[string]string{"out": "old", "out.partial": "s\n"})
	lacking.WantError = `field "s", value "北京"`
	lacking.Run(t)
}

func TestFailureUpstreamKeepsTheOldFile(t *testing.T) {
	path := saved(t, "out", "old")
	flow := steptest.NewFlow(t)
	flow.Step("rows", steptest.Rows(steptest.Table(t, "a \n x")))
	flow.Step("fail", steptest.Do(func(c *step.Context) error { return errors.Join(c.Each(c.Send), errors.New("broken")) }))
	flow.Step("write", steptest.New(func(s *TextFileOutput) { s.FileName = path }))
	flow.Hops("rows", "fail", "write")
	outcome := flow.Run()
	if content, _ := os.ReadFile(path); string(content) != "old" || outcome.Result.OK || len(outcome.Result.Files) > 0 {
		t.Errorf("the file holds %q, and the result is %+v", content, outcome.Result)
	}
}

func TestRowsGoToACommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are those of Unix")
	}
	writing("", "a \n x", func(s *TextFileOutput) { s.IsCommand, s.FileName = true, "tee ${DIR}/out" }, nil, out("a\nx\n")).Run(t)
	failing := writing("", "a \n x", func(s *TextFileOutput) { s.IsCommand, s.FileName = true, "grep absent" }, nil, nil)
	failing.WantError = "grep failed"
	failing.Run(t)
}

func TestStoppingWhileACommandIsSlowIsNoError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are those of Unix")
	}
	flow := steptest.NewFlow(t)
	flow.Step("rows", steptest.Rows(steptest.Table(t, "a\n"+strings.Repeat("x", 1<<20))))
	flow.Step("write", steptest.New(func(s *TextFileOutput) { s.IsCommand, s.FileName = true, "sleep 60" }))
	flow.Hops("rows", "write")
	o := flow.RunWhile(func(o *steptest.Outcome) {
		for !slices.ContainsFunc(o.Trans.Metrics(), func(m step.Metrics) bool { return m.Lines.Read > 0 }) {
			time.Sleep(time.Millisecond)
		}
		o.Trans.Stop()
	})
	if o.Result.Errors > 0 {
		t.Error(o.Log())
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	rapid.Check(t, func(r *rapid.T) {
		separator := rapid.SampledFrom([]string{",", "\t", "¦", "||", "-"}).Draw(r, "separator")
		encoding := rapid.SampledFrom([]string{"UTF-8", "UTF-16", "windows-1252"}).Draw(r, "encoding")
		cell := rapid.StringOfN(rapid.SampledFrom([]rune("ab é\",\t¦|-\r\n")), 1, 12, -1)
		rows := row.NewBuilder(row.NewLayout(value.NewMeta("name", value.String), value.NewMeta("id", value.Integer)))
		for i, text := range rapid.SliceOfN(cell, 1, 5).Draw(r, "texts") {
			rows.Add(value.OfString(text), value.OfInt(int64(i-2)))
		}
		batch, flow := rows.Batch(), steptest.NewFlow(t)
		flow.Step("rows", steptest.Rows(batch))
		flow.Step("write", steptest.New(func(s *TextFileOutput) { s.FileName, s.Separator, s.Encoding = path, separator, encoding }))
		flow.Hops("rows", "write")
		flow.Run()
		back := runAlone(t, steptest.New(func(s *CsvInput) {
			s.FileName, s.Separator, s.Encoding, s.Fields = path, separator, encoding, []CsvField{{"name", aString}, {"id", anInteger}}
		}))
		if got, want := strings.Join(steptest.Lines(back.Sent(steptest.Tested)...), "\n"), strings.Join(steptest.Lines(batch), "\n"); got != want {
			content, _ := os.ReadFile(path)
			r.Fatalf("%s read back as\n%s\n%s", strconv.Quote(string(content)), got, back.Log())
		}
	})
}
