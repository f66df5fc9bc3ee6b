package files

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/spec"
	"spoon/engine/value"
	"spoon/engine/vars"
)

func TestGuessFields(t *testing.T) {
	scope := host.Root(vars.New(nil), logs.Discard(), nil)
	// Each case is columns, with a bar between them and a semicolon between their values; the first column is checked.
	for columns, want := range map[string]string{
		"1;-20;":                     "Integer 0 .",
		"007;12":                     "String",
		"+4712345678":                "String",
		"123 456 789":                "String",
		"1.234":                      "Number 0.000####### .",
		"1.234|2,5":                  "Integer #,##0 ,",
		"1 234,5;3":                  "Number #,##0.########## ,",
		"0.1234567890123456789":      "BigNumber 0.0000000000000000000 .",
		"1.2.3":                      "String",
		"Y;n":                        "Boolean",
		"N;N":                        "String",
		"01/02/2021;12/31/2021":      "Date MM/dd/yyyy",
		"01/02/2021 5:06 PM":         "Date dd/MM/yyyy h:mm a",
		"2021-03-04;2021-02-30":      "String",
		"2021-03-04;2021-03-04 5:06": "String",
	} {
		var samples [][]string
		for column := range strings.SplitSeq(columns, "|") {
			samples = append(samples, strings.Split(column, ";"))
		}
		m := GuessFields(scope, []string{"a", "b"}, samples)[0]
		if got := strings.TrimSpace(fmt.Sprint(m.Type, " ", m.Mask, " ", m.Decimal)); got != want || m.Length != -1 {
			t.Errorf("%s gave %s of length %d, want %s", columns, got, m.Length, want)
		}
	}
}

func TestListIsSavedAsKettleDoes(t *testing.T) {
	doc := etree.NewDocument()
	if err := doc.ReadFromString(`<step><file><name>a</name><filemask>x</filemask><name>b</name><filemask/><type>CSV</type></file></step>`); err != nil {
		t.Fatal(err)
	}
	var list, back List
	spec.Of(&list).Read(doc.Root())
	if want := []Source{{Name: "a", Wildcard: "x"}, {Name: "b"}}; !slices.Equal(list.Files, want) {
		t.Fatalf("read %v", list.Files)
	}
	for _, files := range [][]Source{{{Name: "b", Required: true}}, {{Name: "c", Exclude: "y"}}, nil} {
		list.Files = files
		spec.Of(&list).Write(doc.Root())
		spec.Of(&back).Read(doc.Root())
		if tags := doc.FindElements("//file/*"); !slices.Equal(back.Files, files) || len(tags) != 5*len(files)+1 || tags[len(tags)-1].Tag != "type" {
			t.Errorf("%v came back as %v, in %d tags", files, back.Files, len(tags))
		}
	}
}

func FuzzGuessFields(f *testing.F) {
	f.Add("1.234,5", "2021-03-04T05:06:07.1Z")
	f.Fuzz(func(t *testing.T, a, b string) {
		scope := host.Root(vars.New(nil), logs.Discard(), nil)
		m := GuessFields(scope, []string{"a"}, [][]string{{a, b}})[0]
		parser, err := value.NewEnv(scope.Vars.Get).Parser(m)
		if err != nil {
			t.Fatal(err)
		}
		if _, faults := parser.ParseColumn([]string{a, b}); len(faults) > 0 {
			t.Errorf("the samples cannot be read as proposed: %v", faults[0].Err)
		}
	})
}
