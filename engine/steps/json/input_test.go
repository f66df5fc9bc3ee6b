package json

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"spoon/engine/charset"
	"spoon/engine/documents/documentstest"
	"spoon/engine/row"
	"spoon/engine/step/steptest"
)

// fields is the tags of a list of fields, each given as "name type path" with any more tags after it.
func fields(list ...string) (tags string) {
	for _, field := range list {
		part := append(strings.SplitN(field, " ", 4), "")
		tags += fmt.Sprintf("<field><name>%s</name><type>%s</type><path>%s</path>%s<repeat>N</repeat></field>", part[0], part[1], part[2], part[3])
	}
	return "<fields>" + tags + "</fields>"
}

const (
	lenient = "<ignoreMissingPath>Y</ignoreMissingPath>"
	inField = "<IsInFields>Y</IsInFields><valueField>doc</valueField>"
)

func TestInput(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"a":"far"}`) }))
	defer server.Close()
	on := func(name, tags, want, wantError string, contents ...string) steptest.Case {
		return steptest.Case{Name: name, Settings: steptest.FromXML(t, "JsonInput", documentstest.Files(t, contents...)+tags), Want: want, WantError: wantError}
	}
	a, nested := fields("a String $[*].a"), fields("a Integer $[*].a", "c String $[*].b.c")
	const orphans = `[{"a":1,"b":{"c":"x"}},{"a":2,"b":null}]`
	steptest.Check(t,
		on("a null is a row", a, "a\nx\nnull\ny", "", `[{"a":"x"},{"a":null},{"a":"y"}]`),
		on("an ignored empty file is no row", a+"<IsIgnoreEmptyFile>Y</IsIgnoreEmptyFile>", "a\nx\ny", "", `[{"a":"x"}]`, "", "\ufeff\r\n", `[{"a":"y"}]`),
		on("an empty file", a, "", "is empty", ""),
		on("JSON Lines", fields("a Integer a"), "a:Integer\n1\n2", "", "{\"a\":1}\r\n\r\n{\"a\":2}"),
		on("numbers know no mask, and texts do", fields("n Number $[*] <decimal>,</decimal><group>.</group>"), "n:Number\n1.5\n1500\n1.5", "", `[1.5,1.5e+3,"1,5"]`),
		on("every digit", fields("n BigNumber $[*]"), "n:BigNumber\n12345678901234567890.125", "", `[12345678901234567890.125]`),
		on("a fraction is no Integer", fields("n Integer $[*]"), "", `0, row 2, field "n": "1.9" is not an Integer`, `[1,1.9]`),
		on("repeat, number and limit", fields("a String $[*].a <repeat>Y</repeat>")+"<rownum>Y</rownum><rownum_field>n</rownum_field><limit>4</limit>",
			"a | n:Integer\nx | 1\nx | 2\n\"\" | 3\n\"\" | 4", "", `[{"a":"x"},{"a":null}]`, `[{"a":""},{"a":null},{"a":"z"}]`),
		on("a deep scan", lenient+fields("a Integer $..a", "b String $..b"), "a:Integer | b\n1 | null\n2 | y", "", `{"x":[{"a":1},{"a":2,"b":"y"}]}`),
		on("unequal lists", nested, "", "finds 1 values, but $[*].a finds 2", orphans),
		on("missing parents", nested+"<defaultPathParentToNull>Y</defaultPathParentToNull>", "a:Integer | c\n1 | x\n2 | null", "", orphans),
		on("items are not mixed", "<defaultPathLeafToNull>N</defaultPathLeafToNull>"+fields("a String $[*].a", "b String $[*].b"),
			"a | b\nx | null\nnull | y", "", `[{"a":"x"},{"b":"y"}]`),
		on("a missing path", a, "", "the path $[*].a finds no value", `[{"b":1}]`),
		on("a file that is cut short", a, "", "0: line 2, column 8", "[{\"a\":\"x\"},\n{\"a\":\"y"),
		steptest.Case{
			Name: "a field, with an error hop", Settings: steptest.FromXML(t, "JsonInput", inField+lenient+"<removeSourceField>Y</removeSourceField>"+fields("a Integer $[*]")),
			In:   "doc | k\n[1,\"x\",2] | p\nnull | q\n[3] oops | r\n[4] | s",
			Want: "k | a:Integer\np | 1\np | 2\nq | null\ns | 4", WantRejected: "doc | k | error_field\n[1,\"x\",2] | p | doc\n[3] oops | r | doc",
		},
		steptest.Case{
			Name: "a URL", Settings: steptest.FromXML(t, "JsonInput", inField+"<readurl>Y</readurl>"+fields("a String a")),
			In: "doc\n" + server.URL, Want: "doc | a\n" + server.URL + " | far",
		},
	)
}

func TestOrdinaryForms(t *testing.T) {
	const clean = "[\n\t{\"a\": \"é\"},\n\t{\"a\": \"北\"}\n]\n"
	utf16, _ := charset.Named("UTF-16")
	wide, _ := utf16.Encode(clean)
	for _, content := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), "\n\n" + strings.TrimSpace(clean), string(wide)} {
		steptest.Case{Settings: steptest.FromXML(t, "JsonInput", documentstest.Files(t, content)+fields("a String $[*].a")), Want: "a\né\n北"}.Run(t)
	}
	steptest.Case{Settings: steptest.FromXML(t, "JsonInput", documentstest.Files(t, "[\n\"\xe9\"]")+fields("a String $[*]")), WantError: "line 2"}.Run(t)
}

func TestALargeFileIsReadInOrder(t *testing.T) {
	const items = 5000
	var text strings.Builder
	for i := range items {
		fmt.Fprintf(&text, `{"n":%d,"pad":"%*s"},`, i+1, largestWhole/items, "")
	}
	settings := func(end string) string {
		return documentstest.Files(t, `{"first":[{}],"list":[`+text.String()+end) + fields("n Integer $.list[*].n") + "<rownum>Y</rownum><rownum_field>r</rownum_field>"
	}
	sent := steptest.Case{Settings: steptest.FromXML(t, "JsonInput", settings("]}"))}.Run(t).Sent(steptest.Tested)
	for _, b := range sent {
		for i, n := range b.Columns[0].Ints {
			if n != b.Columns[1].Ints[i] {
				t.Fatalf("item %d is row %d", n, b.Columns[1].Ints[i])
			}
		}
	}
	if row.Count(sent) != items {
		t.Errorf("got %d rows", row.Count(sent))
	}
	steptest.Case{Settings: steptest.FromXML(t, "JsonInput", settings("]")), WantError: "expected a comma or }"}.Run(t)
}

func TestDroppedFiles(t *testing.T) {
	documentstest.CheckDropped(t, "a.json", `{"tags":["x","y","z"],"data":{"my orders":[
		{"id":1,"zip":"1234","day":"2021-03-04","to":null,"sum":1},
		{"id":2,"zip":"5","day":null,"to":{"a.b":true},"sum":2.5e0,"list":[1]},{"to":{"a.b":false}}]}}`,
		"id:Integer | zip | day:Date | sum:Number | to_a.b:Boolean | list\n"+
			"1 | 1234 | 2021-03-04 | 1 | null | null\n2 | 5 | null | 2.5 | true | [1]\nnull | null | null | null | false | null")
	documentstest.CheckDropped(t, "a.jsonl", "{\"a\":1,\"l\":[{}]}\n{\"a\":2}\n", "a:Integer | l\n1 | [{}]\n2 | null")
	documentstest.CheckDropped(t, "a.json", "[1,2]", "value:Integer\n1\n2")
	documentstest.CheckDropped(t, "a.yml", "- {n: 1, zip: 0123, at: 2021-03-04}\n- {n: 1.5}", "n:Number | zip | at:Date\n1 | 0123 | 2021-03-04\n1.5 | null | null")
}

func TestYaml(t *testing.T) {
	on := func(name, content, tags, want, wantError string) steptest.Case {
		return steptest.Case{Name: name, Settings: steptest.FromXML(t, "YamlInput", documentstest.Files(t, content)+tags), Want: want, WantError: wantError}
	}
	laughs := "e0: &e0 [x]\n"
	for i := range 20 {
		laughs += fmt.Sprintf("e%d: &e%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*e%d,", i), 10))
	}
	a := fields("a String a")
	steptest.Check(t,
		on("documents", "\ufeffa: 0x10\r\nb: off\r\n---\r\n---\r\nb: yes", fields("a Integer a", "b Boolean b"), "a:Integer | b:Boolean\n16 | false\nnull | true", ""),
		on("nested values", "a: {k: 1.50, l: [1, {m: ~}]}\n---\na: [x, y]", a, "a\n\"{k:  1.5,l:  [1, {m=null}]}\"\n\"[x, y]\\n\"", ""),
		on("merge keys", "- &base {a: x, b: y}\n- {<<: *base, b: z}", fields("a String a", "b String b"), "a | b\nx | y\nx | z", ""),
		on("a list of values", "[x, y]", a, "a\nx\ny", ""),
		on("bad syntax", "a: x\n b: y", a, "", "line 2"),
		on("an alias in itself", "a: &a [*a]", a, "", "holds itself"),
	)
	on("", laughs, a, "", "repeat more than 64 MiB").Run(t)
}
