package message

import (
	"encoding/xml"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"spoon/engine/execution"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
	"spoon/graph"
)

func throughXML[T any](t *testing.T, sent T) (read T, wire string) {
	t.Helper()
	data, err := Marshal(sent)
	if err == nil {
		err = xml.Unmarshal(data, &read)
	}
	if err != nil {
		t.Fatal(err)
	}
	return read, string(data)
}

func TestLogTravelsAsKettlesClientsExpect(t *testing.T) {
	at := time.Date(2020, 1, 2, 3, 4, 5, 0, time.Local)
	lines := Log{{Time: at, Level: logs.Basic, Subject: "Zoë.0", Message: "a - b <c>"}, {Time: at, Level: logs.Error, Subject: "s", Message: "bad"}}
	if read, _ := throughXML(t, JobStatus{Log: lines}); !reflect.DeepEqual(read.Log, lines) {
		t.Errorf("read %v", read.Log)
	}
	if _, wire := throughXML(t, JobStatus{Log: Log{}}); !strings.Contains(wire, "<logging_string>&lt;![CDATA[H4sI") {
		t.Errorf("no new lines give %s", wire)
	}
}

func TestRowsOfEveryTypeSurviveKettlesForm(t *testing.T) {
	env, layout, values := value.NewEnv(func(string) string { return "" }), row.NewLayout(), []value.Value{}
	for i, text := range []string{" a\r\n<b> ", "-7", "1.5", "12345678901234567890.25", "2020/01/02 03:04:05.678", "2020/01/02 03:04:05.123456789", "Y", "\x00\x01", "10.0.0.1"} {
		v, err := env.FromText(text, value.NewMeta("", value.String), value.Types[i])
		if err != nil {
			t.Fatal(err)
		}
		layout, values = layout.Add(value.NewMeta("f"+strconv.Itoa(i), value.Types[i])), append(values, v)
	}
	rows := row.NewBuilder(layout)
	rows.Add(values...)
	rows.Add()
	sent := rows.Batch()
	read, _ := throughXML(t, TableOf([]*row.Batch{sent}))
	if got, err := read.Batches(); err != nil || !slices.Equal(steptest.Lines(got...), steptest.Lines(sent)) {
		t.Errorf("read %q, %v; want %q", steptest.Lines(got...), err, steptest.Lines(sent))
	}
}

func TestLazyValuesAreConverted(t *testing.T) {
	field := Field{Type: "Number", Name: "n", StoredAs: &Field{Type: "String", Mask: "#.#", Decimal: ",", Group: "."}}
	read, _ := throughXML(t, Table{[]Field{field}, []Row{{[]Cell{{Lazy: pack("1,5")}}}}})
	if got, err := read.Batches(); err != nil || got[0].Columns[0].Value(0).Float() != 1.5 {
		t.Errorf("read %v, %v", got, err)
	}
}

func TestSubmissionKeepsTheDocumentAndTheConfiguration(t *testing.T) {
	doc, err := graph.Parse([]byte("<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><job><name>Zo\xeb</name><description>a&#13;&#10;&lt;b</description></job>"), "")
	if err != nil {
		t.Fatal(err)
	}
	rows := row.NewBuilder(row.NewLayout(value.NewMeta("text", value.String)))
	rows.Add(value.OfString("bell \a"))
	sent := execution.Configuration{
		Parameters: map[string]string{"P": "<1>"}, Variables: map[string]string{"V": " 2 "}, Arguments: strings.Fields("a b c d e f g h i j k"),
		LogLevel: logs.Debug, JobBatchID: 7, ReplayDate: time.Date(2020, 1, 2, 3, 4, 5, 0, time.Local),
		Previous: result.Result{OK: true, Files: []result.File{{Kind: result.LogFile, Name: "/a"}}, Rows: []*row.Batch{rows.Batch()}},
	}
	settings, _ := ConfigurationOf(sent)
	body, _ := Submission(doc, settings)
	source, settings, err := ReadSubmission(graph.Job, body)
	if err != nil {
		t.Fatal(err)
	}
	if doc, err = graph.Parse(source, ""); err != nil || doc.Name() != "Zoë" || doc.Setting("description") != "a\r\n<b" {
		t.Errorf("the document became %s, %v", source, err)
	}
	read, err := settings.Parse()
	if err != nil || read.Previous.Rows[0].Columns[0].Strings[0] != "bell \a" {
		t.Errorf("the rows became %v, %v", read.Previous.Rows, err)
	}
	if read.Previous.Rows, sent.Previous.Rows = nil, nil; !reflect.DeepEqual(read, sent) {
		t.Errorf("read %+v\nwant %+v", read, sent)
	}
}
