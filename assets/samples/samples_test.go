package samples_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spoon/assets"
	"spoon/assets/samples"
	"spoon/delegates"
	_ "spoon/engine/all"
	"spoon/engine/analysis/check"
	"spoon/engine/logs"
)

func TestEverySampleRunsWithNoSetUp(t *testing.T) {
	t.Setenv("KETTLE_HOME", t.TempDir())
	clean := map[string]int{"customers-clean.csv": 109, "customers-rejected.csv": 8}
	lines := map[string]map[string]int{
		"clean-customers.ktr":   clean,
		"sales-report.ktr":      {"sales-report.csv": 17},
		"five-million-rows.ktr": {"shop-totals.csv": 9},
		"daily-load.kjb":        {"customers-clean.csv": 109, "sales-report.csv": 17},
	}
	for _, sample := range samples.All {
		t.Run(sample.File, func(t *testing.T) {
			folder := t.TempDir()
			if err := samples.Unpack(folder); err != nil || !assets.HasIcon(sample.Icon) || len(lines[sample.File]) == 0 {
				t.Fatalf("%+v: %v", sample, err)
			}
			doc, err := delegates.Open(filepath.Join(folder, sample.File))
			if err != nil {
				t.Fatal(err)
			}
			config := delegates.ExecutionConfiguration{LogLevel: logs.Error, LogSinks: []logs.Sink{func(line logs.Line) { t.Error(line) }}}
			scope, _ := delegates.Scope(doc, config)
			for _, problem := range check.Document(t.Context(), scope) {
				t.Error(problem)
			}
			run, err := delegates.RunFile(t.Context(), doc.Filename(), config)
			if err != nil {
				t.Fatal(err)
			}
			if outcome, err := run.Wait(); err != nil || !outcome.OK {
				t.Fatalf("%+v, %v", outcome, err)
			}
			for name, want := range lines[sample.File] {
				data, err := os.ReadFile(filepath.Join(folder, "output", name))
				if got := strings.Count(string(data), "\n"); got != want {
					t.Errorf("%s has %d lines, want %d (%v)", name, got, want, err)
				}
			}
		})
	}
}

func TestUnpackKeepsAnEditedSample(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, samples.All[0].File)
	if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := samples.Unpack(folder)
	if data, _ := os.ReadFile(path); err != nil || string(data) != "mine" {
		t.Errorf("%q, %v", data, err)
	}
}
