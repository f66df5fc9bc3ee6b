package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"spoon/cmd/cartetest"
)

// stage is a step's type and tags.
type stage struct{ id, tags string }

// fields lists records, each given as tags and their values in turn.
func fields(list string, records ...string) string {
	var all strings.Builder
	for _, record := range records {
		all.WriteString("<field>")
		for pair := range slices.Chunk(strings.Fields(record), 2) {
			fmt.Fprintf(&all, "<%s>%s</%[1]s>", pair[0], pair[1])
		}
		all.WriteString("</field>")
	}
	return fmt.Sprintf("<%s>%s</%[1]s>", list, &all)
}

func named(list, more string, names ...string) string {
	var records []string
	for _, name := range names {
		records = append(records, "name "+name+" "+more)
	}
	return fields(list, records...)
}

func sortBy(names ...string) stage {
	return stage{"SortRows", named("fields", "ascending Y", names...)}
}

func writer(names ...string) stage {
	return stage{"TextFileOutput", `<separator>;</separator><enclosure>"</enclosure><enclosure_fix_disabled>N</enclosure_fix_disabled><header>Y</header>` +
		"<encoding>UTF-8</encoding><file><name>out.csv</name></file>" + named("fields", "", names...)}
}

func condition(field, function, kind, constant string) string {
	return fmt.Sprintf("<condition><operator>AND</operator><leftvalue>%s</leftvalue><function>%s</function><value><type>%s</type><text>%s</text></value></condition>",
		field, function, kind, constant)
}

var pipelines = []struct {
	name, sql string
	stages    []stage
}{
	{"copy", "from events", []stage{writer()}},
	{"filter", "select id, amount from events where amount > 1000 and country in ('DE', 'FR') and contains(remark, 'paid')", []stage{
		{"FilterRows", "<compare><condition><conditions>" + condition("amount", "&gt;", "Integer", "1000") +
			condition("country", "IN LIST", "String", "DE;FR") + condition("remark", "CONTAINS", "String", "paid") + "</conditions></condition></compare>"},
		writer("id", "amount"),
	}},
	{"split", "select id, unnest(string_split(tags, '|')) from events", []stage{
		{"SplitFieldToRows3", "<splitfield>tags</splitfield><delimiter>|</delimiter><newfield>tag</newfield>"}, writer("id", "tag"),
	}},
	{"regex", `select id, regexp_extract(email, '\w+\.(\d+)@.+', 1) from events`, []stage{
		{"RegexEval", `<matcher>email</matcher><allowcapturegroups>Y</allowcapturegroups><script>\w+\.(\d+)@.+</script>` + named("fields", "type String", "nr")},
		writer("id", "nr"),
	}},
	{"lookup", "select id, name from events left join people using (email)", []stage{
		{"StreamLookup", "<from>people</from><lookup><key><name>email</name><field>email</field></key><value><name>name</name><type>String</type></value></lookup>"},
		writer("id", "name"),
	}},
	{"totals", "select country, paid, sum(amount), avg(latitude) from events group by all", []stage{
		{"MemoryGroupBy", named("group", "", "country", "paid") + fields("fields", "aggregate a subject amount type SUM", "aggregate b subject latitude type AVERAGE")},
		writer(),
	}},
	{"sort", "from events order by amount", []stage{sortBy("amount"), writer()}},
	{"group", "select email, sum(amount) from events group by email order by email", []stage{
		sortBy("email"), {"GroupBy", named("group", "", "email") + fields("fields", "aggregate a subject amount type SUM")}, writer(),
	}},
	{"lag", "select id, lag(amount) over (partition by email order by moment) from events", []stage{
		sortBy("email", "moment"), {"AnalyticQuery", named("group", "", "email") + fields("fields", "aggregate a subject amount type LAG valuefield 1")}, writer("id", "a"),
	}},
}

// transformation reads the events, and puts them through the stages.
func transformation(stages []stage) []byte {
	var steps, hops strings.Builder
	add := func(name string, s stage, to int) {
		fmt.Fprintf(&steps, "<step><name>%s</name><type>%s</type>%s<GUI><draw>Y</draw></GUI></step>", name, s.id, s.tags)
		if to < len(stages) {
			fmt.Fprintf(&hops, "<hop><from>%s</from><to>%d</to><enabled>Y</enabled></hop>", name, to)
		}
	}
	add("events", events.reader(), 0)
	for i, s := range stages {
		if add(fmt.Sprint(i), s, i+1); s.id == "StreamLookup" {
			add("people", people.reader(), i)
		}
	}
	return fmt.Appendf(nil, "<transformation><info><name>events</name></info><order>%s</order>%s</transformation>", &hops, &steps)
}

// timed gives a command's seconds, and the number of lines that it wrote.
func timed(b *testing.B, command ...string) (seconds float64, lines int) {
	began := time.Now()
	if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	seconds = time.Since(began).Seconds()
	written, err := os.ReadFile("out.csv")
	cartetest.Must(b, err)
	cartetest.Must(b, os.Remove("out.csv"))
	return seconds, bytes.Count(written, []byte("\n"))
}

func median(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }

// BenchmarkPipelines times pan and, where it is installed, DuckDB, by turns.
func BenchmarkPipelines(b *testing.B) {
	pan := cartetest.Build(b, "pan")
	b.Chdir(b.TempDir())
	events.write(b)
	people.write(b)
	duckDB, _ := exec.LookPath("duckdb")
	for _, p := range pipelines {
		b.Run(p.name, func(b *testing.B) {
			cartetest.Must(b, os.WriteFile("events.ktr", transformation(p.stages), 0o600))
			var ours, theirs []float64
			for b.Loop() {
				seconds, lines := timed(b, pan, "-file=events.ktr")
				if ours = append(ours, seconds); duckDB == "" {
					continue
				}
				seconds, want := timed(b, duckDB, "-c", events.view()+people.view()+"copy ("+p.sql+") to 'out.csv' (header, delimiter ';')")
				if theirs = append(theirs, seconds); lines != want {
					b.Fatalf("pan wrote %d lines, and DuckDB %d", lines, want)
				}
			}
			b.ReportMetric(0, "ns/op")
			if b.ReportMetric(median(ours), "s"); duckDB != "" {
				b.ReportMetric(median(theirs)/median(ours), "x-DuckDB")
			}
		})
	}
}
