package split_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spoon/delegates"
	"spoon/engine/cluster"
	"spoon/engine/cluster/clustertest"
	"spoon/engine/cluster/split"
	"spoon/engine/host"
	"spoon/engine/trans"
	"spoon/engine/vfs"
	"spoon/graph"
)

const (
	clustered = clustertest.Clustered
	byKey     = clustertest.ByKey
)

var (
	step   = clustertest.Step
	read   = clustertest.Read
	write  = clustertest.Write
	sum    = clustertest.Sum
	number = step("number", "Sequence", `<valuename>nr</valuename><use_counter>Y</use_counter><start_at>1</start_at><increment_by>1</increment_by><max_value>999999999</max_value>`)
	filter = step("filter", "FilterRows", clustered+`<compare><condition><leftvalue>amount</leftvalue><function>&gt;</function>
		<value><type>Integer</type><text>300</text></value></condition></compare>`)
)

func enter(t *testing.T, xml, folder, out string) *host.Scope {
	t.Helper()
	doc, err := graph.Parse([]byte(xml), "")
	if err != nil {
		t.Fatal(err)
	}
	scope, err := delegates.Scope(doc, delegates.ExecutionConfiguration{Variables: map[string]string{"IN": folder, "OUT": out}})
	if err != nil {
		t.Fatal(err)
	}
	return scope
}

func run(t *testing.T, options trans.Options) {
	t.Helper()
	running, err := trans.New(options)
	if err == nil {
		err = running.Start(t.Context())
	}
	if err != nil || !running.Wait().OK {
		t.Fatalf("the run failed: %v", err)
	}
}

// runParts runs them one after the other, and gives how many each stage has.
func runParts(t *testing.T, scope *host.Scope, batchSize int) (stages []int) {
	t.Helper()
	plan, err := split.New(scope)
	if err != nil || plan == nil {
		t.Fatalf("there is no plan: %v", err)
	}
	var received []split.Shipment
	folder := cluster.Folder{File: vfs.Local(t.TempDir())}
	for stage, parts := range plan.Stages {
		earlier := slices.Clip(received)
		for nr, part := range parts {
			x := &split.Exchange{Plan: plan, Part: part, Doc: scope.Doc, Folder: folder, Attempt: fmt.Sprint(stage, "-", nr), Received: earlier}
			run(t, trans.Options{Scope: scope, Part: x, Replace: x.Replace, BatchSize: batchSize})
			sent, whole := x.Sent()
			if received = append(received, sent...); !whole {
				t.Fatalf("%v did not send all its rows", part)
			}
		}
		stages = append(stages, len(parts))
	}
	return stages
}

func TestPartsGiveTheLocalResult(t *testing.T) {
	const keys = `<fields><field><name>key</name><ascending>Y</ascending></field></fields>`
	lookup := step("lookup", "StreamLookup", clustered+`<from>sum</from><lookup><key><name>key</name><field>key</field></key>
		<value><name>total</name><rename>total</rename><type>Integer</type></value></lookup>`)
	files := step("files", "TextFileInput", clustered+`<separator>,</separator><enclosure>"</enclosure><header>Y</header><nr_headerlines>1</nr_headerlines>
		<file><name>${IN}</name><filemask>.*csv</filemask><type>CSV</type></file>`+clustertest.Fields)
	for _, c := range []struct {
		name, xml string
		stages    []int
		anyOrder  bool
	}{
		{"byte ranges keep their order", clustertest.Chain(read(clustered), filter, number, write("")), []int{4, 1}, false},
		{"stretches of rows keep their order", clustertest.Chain(read(""), filter, number, write("")), []int{1, 4, 1}, false},
		{"files keep their order", clustertest.Chain(files, filter, number, write("")), []int{3, 1}, false},
		{"a clustered sequence runs once", clustertest.Chain(read(clustered), strings.Replace(number, "<valuename>", clustered+"<valuename>", 1), write("")), []int{4, 1}, false},
		{"a partitioned sequence runs once", clustertest.Chain(read(clustered), strings.Replace(number, "<valuename>", byKey+"<valuename>", 1), sum(""), write("")), []int{4, 1}, true},
		{"key hash", clustertest.Chain(read(clustered), sum(byKey), write("")), []int{4, 3, 1}, true},
		{"a file for each partition", clustertest.Chain(read(clustered), step("sort", "SortRows", byKey+keys), strings.Replace(write(byKey), "<file>", "<file><haspartno>Y</haspartno>", 1)), []int{4, 3}, false},
		{"partitions that share a file", clustertest.Chain(read(""), sum(byKey), strings.NewReplacer("<file>", "<file><append>Y</append>").Replace(write(byKey))), []int{1, 3, 1}, true},
		{"every part has all of a lookup", clustertest.Transformation([]string{read(clustered + "<distribute>N</distribute>"), sum(byKey), lookup, write("")},
			"read sum lookup write", "read lookup"), []int{4, 3, 4, 1}, false},
		{"rows that are dealt in turn", clustertest.Transformation([]string{read(clustered), filter, step("other", "Dummy", ""), write("")},
			"read filter write", "read other"), []int{1, 4, 1}, false},
	} {
		for _, rows := range []int{0, 2, 5000} {
			t.Run(fmt.Sprint(c.name, "/", rows), func(t *testing.T) {
				in, local, parted := t.TempDir(), t.TempDir(), t.TempDir()
				for _, name := range []string{"a.csv", "in.csv", "z.csv"} {
					clustertest.WriteInput(t, filepath.Join(in, name), rows)
				}
				run(t, trans.Options{Scope: enter(t, c.xml, in, local)})
				if stages := runParts(t, enter(t, c.xml, in, parted), 1+len(c.name)*7); !slices.Equal(stages, c.stages) {
					t.Errorf("the stages have %v parts, want %v", stages, c.stages)
				}
				clustertest.SameFiles(t, parted, local, c.anyOrder)
			})
		}
	}
}

func TestManySegmentsAreSharedOutInOrder(t *testing.T) {
	xml, in, local, parted := clustertest.Chain(read(""), filter, number, write("")), t.TempDir(), t.TempDir(), t.TempDir()
	clustertest.WriteInput(t, filepath.Join(in, "in.csv"), 200_000)
	run(t, trans.Options{Scope: enter(t, xml, in, local)})
	runParts(t, enter(t, xml, in, parted), 0)
	clustertest.SameFiles(t, parted, local, false)
	if written, _ := os.ReadFile(filepath.Join(parted, "out.csv")); len(written) < 1<<20 {
		t.Errorf("only %d bytes were written", len(written))
	}
}

func TestShapesThatCannotBeSplit(t *testing.T) {
	byAmount := strings.Replace(byKey, ">key<", ">amount<", 1)
	again := step("again", "MemoryGroupBy", `<group><field><name>key</name></field></group>`)
	for want, xml := range map[string]string{
		"":                           clustertest.Chain(read(""), sum(byAmount), again),
		"not among its keys":         clustertest.Chain(read(""), sum(byAmount), write("")),
		"one database transaction":   strings.Replace(clustertest.Chain(read(clustered), write("")), "<info>", "<info><unique_connections>Y</unique_connections>", 1),
		"[wait] watches other steps": clustertest.Chain(read(clustered), step("wait", "BlockUntilStepsFinish", "")),
		"[set] sets variables":       clustertest.Chain(read(clustered), step("set", "SetVariable", "")),
		"without an error":           clustertest.Chain(read(clustered), step("end", "Abort", "<abort_option>ABORT</abort_option>")),
		`share the counter "nr"`:     clustertest.Chain(read(""), number, filter, strings.Replace(number, "number", "later", 1)),
		"share the file":             clustertest.Chain(read(""), write(""), filter, strings.Replace(write(""), "write", "later", 1)),
	} {
		if _, err := split.New(enter(t, xml, "in", "out")); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatMayBeRepeated(t *testing.T) {
	with := func(setting string) string { return strings.Replace(write(""), "<file>", "<file>"+setting, 1) }
	for _, c := range []struct {
		step       string
		repeatable bool
	}{
		{sum(""), true},
		{write(""), true},
		{with("<append>Y</append>"), false},
		{with("<add_time>Y</add_time>"), false},
		{strings.Replace(write(""), "${OUT}/out", "${IN}/in", 1), false},
		{step("insert", "TableOutput", ""), false},
		{step("insert", "TableOutput", clustertest.Marked(cluster.Repeatable, "Y")), true},
		{step("inner", "SimpleMapping", ""), false},
	} {
		found := split.Unrepeatable(enter(t, clustertest.Chain(read(""), c.step), "in", "out"), func(*graph.Node) bool { return true })
		if (found == nil) != c.repeatable {
			t.Errorf("%s: want repeatable to be %t", c.step, c.repeatable)
		}
	}
}
