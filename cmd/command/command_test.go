package command

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	_ "spoon/engine/all"
	"spoon/engine/entry/entrytest"
	"spoon/graph"
)

func TestFlagSyntax(t *testing.T) {
	for args, want := range map[string]string{
		"-file=a.kjb":                          "map[file:a.kjb] map[] []",
		`/file:C:\a=b.kjb`:                     `map[file:C:\a=b.kjb] map[] []`,
		"-file /tmp/a.kjb /tmp/b":              "map[file:/tmp/a.kjb] map[] [/tmp/b]",
		"-norep x -listparam:false":            "map[listparam:false norep:Y] map[] [x]",
		"-param:A=1=2 -param=B= -param A=late": "map[] map[param:map[A:1=2 B:]] []",
		"--file=a -FILE=b -safemode=false":     "map[] map[] [--file=a -FILE=b -safemode=false]",
		"-param:A":                             "-param needs the form -param:NAME=VALUE",
		"-file":                                "-file needs a value",
	} {
		line, err := parse(flagsFor(graph.Job), strings.Fields(args))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(line.values, line.pairs, line.arguments)
		}
		if got != want {
			t.Errorf("%s gave %s, want %s", args, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-file=a", "/param:K=V", "x")
	f.Add("-param", "=", "-")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		args := []string{a, b, c}
		line, err := parse(flagsFor(graph.Transformation), args)
		if err != nil {
			return
		}
		again, err := parse(flagsFor(graph.Transformation), line.arguments)
		if err != nil || len(again.values)+len(again.pairs) > 0 || !slices.Equal(again.arguments, line.arguments) {
			t.Errorf("%q left a flag among the arguments %q", args, line.arguments)
		}
	})
}

func transXML(steps string) string {
	return `<transformation><info><parameters><parameter><name>KETTLE_TRANS_PAN_JVM_EXIT_CODE</name></parameter></parameters></info>
	<order><hop><from>a</from><to>b</to></hop></order>
	<step><name>a</name><type>RowGenerator</type><limit>2</limit><fields><field><name>n</name><type>Integer</type><nullif>7</nullif></field>
	<field><name>s</name><type>String</type></field></fields></step><step><name>b</name>` + steps + `</step></transformation>`
}

// call is a command line, with its exit code and a part of its output.
type call struct {
	kind graph.Kind
	args string
	code int
	says string
}

func checkCalls(t *testing.T, calls []call) {
	t.Helper()
	for _, c := range calls {
		var out bytes.Buffer
		code := Main(c.kind, strings.Fields(c.args), &out, &out)
		if code != c.code || !strings.Contains(out.String(), c.says) || strings.Contains(out.String(), "secret") {
			t.Errorf("%s gave %d, want %d and %q:\n%s", c.args, code, c.code, c.says, &out)
		}
	}
}

func TestExitCodes(t *testing.T) {
	t.Setenv("KETTLE_HOME", t.TempDir())
	folder := entrytest.New(t)
	t.Chdir(folder.Dir)
	folder.Write(map[string]string{
		"good.ktr":    transXML("<type>Dummy</type>"),
		"fails.ktr":   transXML("<type>SetVariable</type>"),
		"noinit.ktr":  transXML("<type>Mapping</type><filename>missing.ktr</filename>"),
		"unknown.ktr": transXML("<type>Nonesuch</type>"),
		"false.kjb":   entrytest.JobXML("Start - a", entrytest.Entry("a", "FILE_EXISTS", "<filename>out.log</filename>")),
	})
	pan, kitchen := graph.Transformation, graph.Job
	checkCalls(t, []call{
		{pan, "-file=good.ktr -capture=rows.json -metrics", 0, "Rows/s"},
		{pan, "-file=good.ktr -param:TYPO=secret", 0, "declares no parameter TYPO"},
		{pan, "-file=fails.ktr", 1, "only one row"},
		{pan, "-file=fails.ktr -param:KETTLE_TRANS_PAN_JVM_EXIT_CODE=42", 42, ""},
		{pan, "-file=good.ktr -capture=no/rows.json", 2, "cannot capture"},
		{pan, "-file=noinit.ktr", 3, "missing.ktr"},
		{pan, "-version", 6, "Spoon"},
		{pan, "-file=missing.ktr -level=Nothing", 7, "missing.ktr"},
		{pan, "-file=unknown.ktr", 7, "Nonesuch"},
		{pan, "-file=false.kjb", 7, "run it with kitchen"},
		{pan, "-file=good.ktr -listparam", 7, "Parameter: KETTLE"},
		{pan, "", 9, "Usage"},
		{pan, "-file=good.ktr -level=loud", 0, "not a log level"},
		{kitchen, "-file=false.kjb -resume", 7, "no failed run"},
		{kitchen, "-file=false.kjb -rep=None -user=None -pass=secret -norep=true -logfile=/dev/stdout -safemode=false -maxloglines=0", 1, "-resume"},
		{kitchen, "-file=false.kjb -logfile=out.log", 0, "Finished!"},
	})
	files := folder.Files()
	var compact bytes.Buffer
	step := `{"fields":[{"name":"n","type":"Integer"},{"name":"s","type":"String"}],"rows":[[7,null],[7,null]]}`
	if err := json.Compact(&compact, []byte(files["rows.json"])); err != nil || compact.String() != `{"steps":{"a":`+step+`,"b":`+step+`}}` {
		t.Errorf("captured %s: %v", files["rows.json"], err)
	}
	if !strings.Contains(files["out.log"], "Starting entry [a]") {
		t.Errorf("the log file holds %q", files["out.log"])
	}
}
