package language

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"spoon/assets/samples"
	"spoon/delegates"
	_ "spoon/engine/all"
	"spoon/engine/analysis/check"
	"spoon/engine/logs"
)

// said gives, as the window shows it, all that opening, checking and running a document has to say, and the names in the document.
func said(t *testing.T, filename string) (shown, names []string, failed bool) {
	doc, err := delegates.Open(filename)
	if err != nil {
		return []string{Error(err)}, nil, true
	}
	for _, node := range doc.Nodes() {
		names = append(names, node.Name())
	}
	var mu sync.Mutex
	config := delegates.ExecutionConfiguration{LogLevel: logs.Rowlevel, LogSinks: []logs.Sink{func(line logs.Line) {
		mu.Lock()
		defer mu.Unlock()
		shown = append(shown, Logged(line))
	}}}
	scope, _ := delegates.Scope(doc, config)
	for _, problem := range check.Document(t.Context(), scope) {
		shown = append(shown, Message(problem.Message))
	}
	run, err := delegates.RunFile(t.Context(), filename, config)
	if err == nil {
		outcome, fault := run.Wait()
		failed, err = !outcome.OK, fault
	}
	if err != nil {
		shown = append(shown, Error(err))
	}
	return shown, names, failed || err != nil
}

func TestRealRunsLeaveNoEnglish(t *testing.T) {
	useChinese(t)
	t.Setenv("KETTLE_HOME", t.TempDir())
	// Values are in quotes or brackets, or are paths, variables or lists of fields. Our English never has two words in a row outside those.
	values := regexp.MustCompile(`"(\\.|[^"])*"|\[.*?\]|<.*?>|\S*[/\\$][!-~]*`)
	english := regexp.MustCompile(`[A-Za-z]+ [a-z]+`)
	for _, c := range []struct{ name, run, file, old, new string }{
		{name: "transformation", run: "clean-customers.ktr"},
		{name: "report", run: "sales-report.ktr"},
		{name: "job", run: "daily-load.kjb"},
		{"missing file", "daily-load.kjb", "clean-customers.ktr", "customers.csv", "${NOWHERE}/customers.csv"},
		{"missing child", "daily-load.kjb", "daily-load.kjb", "clean-customers.ktr", "gone.ktr"},
		{"unknown step", "sales-report.ktr", "sales-report.ktr", "<type>SortRows", "<type>Unheard"},
		{"malformed", "sales-report.ktr", "sales-report.ktr", "</step>", "</stop>"},
		{"wrong type", "sales-report.ktr", "sales-report.ktr", "<type>String", "<type>Date"},
		{"wrong encoding", "sales-report.ktr", "orders.csv", ",2", ",\xff"},
		{"wrong separator", "sales-report.ktr", "orders.csv", ",", ";"},
		{"open enclosure", "sales-report.ktr", "products.csv", "\n", "\n\"x\"y\""},
		{"missing field", "sales-report.ktr", "sales-report.ktr", "<subject>", "<subject>no_"},
	} {
		t.Run(c.name, func(t *testing.T) {
			folder := t.TempDir()
			if err := samples.UnpackTranslated(folder, Text); err != nil {
				t.Fatal(err)
			}
			if c.file != "" {
				data, _ := os.ReadFile(filepath.Join(folder, c.file))
				if err := os.WriteFile(filepath.Join(folder, c.file), []byte(strings.ReplaceAll(string(data), c.old, c.new)), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			shown, names, failed := said(t, filepath.Join(folder, c.run))
			if failed != (c.file != "") || len(shown) == 0 {
				t.Errorf("failed is %v, after %d messages", failed, len(shown))
			}
			for _, message := range shown {
				rest := values.ReplaceAllString(message, "_")
				for _, name := range names {
					rest = strings.ReplaceAll(rest, name, "_")
				}
				if english.MatchString(rest) {
					t.Errorf("%q is left in %s", english.FindString(rest), message)
				}
			}
		})
	}
}

func TestWhatAJobsAuthorWroteStays(t *testing.T) {
	useChinese(t)
	t.Setenv("KETTLE_HOME", t.TempDir())
	const own = "the name is empty"
	for kind, settings := range map[string]string{
		"WRITE_TO_LOG": "<loglevel>Basic</loglevel><logmessage>" + own + "</logmessage>",
		"ABORT":        "<message>" + own + "</message>",
		"EVAL":         "<script>throw '" + own + "'</script>",
	} {
		filename := filepath.Join(t.TempDir(), "own.kjb")
		job := "<job><name>own</name><entries><entry><name>a</name><type>SPECIAL</type><start>Y</start><draw>Y</draw></entry>" +
			"<entry><name>b</name><type>" + kind + "</type><draw>Y</draw>" + settings + "</entry></entries>" +
			"<hops><hop><from>a</from><to>b</to><enabled>Y</enabled><unconditional>Y</unconditional></hop></hops></job>"
		if err := os.WriteFile(filename, []byte(job), 0o600); err != nil {
			t.Fatal(err)
		}
		if shown, _, _ := said(t, filename); !strings.Contains(strings.Join(shown, "\n"), own) {
			t.Errorf("%s: %q", kind, shown)
		}
	}
}
