package pinned

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step/steptest"
	"spoon/engine/steps/flow"
	"spoon/engine/steps/generate"
	"spoon/graph"
)

func savedAndRead(t testing.TB, folder string, table Table) Table {
	doc, name := graph.New(graph.Transformation, "t"), filepath.Join(folder, "t"+Ending)
	doc.SetFilename(filepath.Join(folder, "t.ktr"))
	if err := (&Test{Expected: []Expectation{{Table: table}}}).Write(name, doc); err != nil {
		t.Fatal(err)
	}
	test, err := Read(name)
	if err != nil {
		t.Fatal(err)
	}
	return test.Expected[0].Table
}

func TestValuesSurviveTheFile(t *testing.T) {
	const rows = `s:String:5 | i:Integer | n:Number | b:BigNumber | d:Date | ts:Timestamp | y:Boolean | x:Binary
		"null" | -9223372036854775808 | 0.1 | 1.50 | 1899-12-31 23:59:59.999 | 2020-01-02 03:04:05.123456789 | true | 00ff
		""     | null | null | null | null | null | null | null
		null   | 0 | NaN | 12345678901234567890.123 | 2020-01-02 | 2020-01-02 | false | 41`
	got, err := savedAndRead(t, t.TempDir(), tableOf("s", []*row.Batch{steptest.Table(t, rows)})).batch()
	if err != nil {
		t.Fatal(err)
	}
	steptest.Equal(t, "the rows", []*row.Batch{got}, rows, false)
}

func TestAnyTextSurvivesTheFile(t *testing.T) {
	folder := t.TempDir()
	awkward := rapid.SampledFrom([]string{"", " ", "~", "Null", "007", "1e3", "<<", "- a", "a: b", "#", "[", ",", "\n", "\r\n", "\t", "*a", "\xff", "\u0085", "\ufeff", "é"})
	rapid.Check(t, func(r *rapid.T) {
		var cells Row
		for range 20 {
			cells = append(cells, new(strings.Join(rapid.SliceOfN(rapid.OneOf(awkward, rapid.StringN(0, 2, -1)), 0, 2).Draw(r, "parts"), "")))
		}
		for i, got := range savedAndRead(t, folder, Table{Rows: []Row{cells}}).Rows[0] {
			if got == nil || *got != *cells[i] {
				r.Fatalf("%q came back as %v", *cells[i], got)
			}
		}
	})
}

func TestCompare(t *testing.T) {
	const head = "k:Integer | v \n"
	want := tableOf("s", []*row.Batch{steptest.Table(t, head+"1 | a \n 2 | b \n 2 | b")})
	for _, c := range []struct {
		e     Expectation
		sent  string
		found []string
	}{
		{Expectation{}, head + "1 | a \n 2 | null \n 2 | b", []string{`row 2: v is null, expected "b"`}},
		{Expectation{Ignore: []string{"V"}}, head + "1 | x \n 2 | y \n 2 | z", nil},
		{Expectation{AnyOrder: true}, head + "2 | b \n 1 | a \n 2 | b", nil},
		{Expectation{AnyOrder: true}, head + "2 | b \n 1 | a \n 1 | a", []string{`row 3 is missing: "2", "b"`, `row 3 is not expected: "1", "a"`}},
		{Expectation{}, head + "2 | b \n 2 | b", []string{"2 rows, expected 3", `row 1 is missing: "1", "a"`}},
		{Expectation{}, "k | v \n 1 | a", []string{"the fields are (k String, v String), expected (k Integer, v String)"}},
	} {
		c.e.Table = want
		if found, err := c.e.compare([]*row.Batch{steptest.Table(t, c.sent)}); err != nil || !slices.Equal(found, c.found) {
			t.Errorf("%s: got %q, %v", c.sent, found, err)
		}
	}
}

func TestOnlyWhatIsExpectedRuns(t *testing.T) {
	f := steptest.NewFlow(t)
	spec.SetTextAt(f.Step("above", &flow.Dummy{}), "type", "Odd")
	spec.SetTextAt(f.Step("lookup", &flow.Dummy{}), "type", "Odd")
	f.Step("grid", &generate.DataGrid{Fields: []generate.GridField{{Name: "g"}}, Lines: []generate.GridLine{{Cells: []string{"1"}}, {Cells: []string{"2"}}}})
	f.Step("half", &flow.Dummy{})
	f.Step("end", &flow.Dummy{})
	f.Hops("above", "lookup", "end")
	f.Hops("grid", "lookup")
	f.Hops("grid", "half")
	table := func(step, rows string) Table { return tableOf(step, []*row.Batch{steptest.Table(t, rows)}) }
	test := &Test{Pinned: []Table{table("lookup", "v \n a")}, Expected: []Expectation{{Table: table("end", "v \n a")}, {Table: table("half", "g \n 2")}}}
	if found, err := test.Run(t.Context(), f.Scope()); err != nil || found != nil {
		t.Errorf("got %q, %v", found, err)
	}
}
