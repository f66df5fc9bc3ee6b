package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spoon/engine/analysis/check"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/steps/database"
	"spoon/engine/steps/flow"
	"spoon/engine/steps/generate"
	"spoon/engine/steps/joins"
	"spoon/engine/steps/sorting"
	"spoon/engine/value"
)

func grid(names ...string) *generate.DataGrid {
	g := new(generate.DataGrid)
	for _, name := range names {
		g.Fields = append(g.Fields, generate.GridField{Name: name, FieldFormat: step.FieldFormat{Type: value.String}})
	}
	return g
}

func TestProblems(t *testing.T) {
	t.Setenv("KETTLE_HOME", t.TempDir())
	for name, c := range map[string]struct {
		build func(f *steptest.Flow)
		want  []string
	}{
		"a missing field": {func(f *steptest.Flow) {
			f.Step("log", &flow.WriteToLog{Message: "${NOPE} ${user.language}", Fields: []step.NamedField{{Name: "K"}, {Name: "gone"}}})
			f.Hops("a", "log")
		}, []string{"error missing-field log", "warning undefined-variable log"}},
		"an unknown type silences the steps below": {func(f *steptest.Flow) {
			spec.SetTextAt(f.Step("odd", &flow.Dummy{}), "type", "Odd")
			f.Step("log", &flow.WriteToLog{Fields: []step.NamedField{{Name: "gone"}}})
			f.Hops("a", "odd", "log")
		}, []string{"error unsupported-type odd"}},
		"mixed columns": {func(f *steptest.Flow) {
			f.Step("b", grid("v", "k"))
			f.Step("log", &flow.WriteToLog{})
			f.Hops("a", "log")
			f.Hops("b", "log")
		}, []string{"error unlike-layouts log"}},
		"one merge input is not sorted": {func(f *steptest.Flow) {
			f.Step("b", grid("k"))
			f.Step("sort", &sorting.SortRows{Fields: []sorting.SortField{{Name: "k"}}})
			f.Step("between", &flow.Dummy{})
			f.Step("join", &joins.MergeJoin{First: "between", Second: "b", JoinType: "INNER", FirstKeys: []string{"k"}, SecondKeys: []string{"k"}})
			f.Hops("a", "sort", "between", "join")
			f.Hops("b", "join")
		}, []string{"warning unsorted-input join"}},
		"an option that is lacking, beside a variable": {func(f *steptest.Flow) {
			for tag, text := range map[string]string{
				"name": "db", "type": "POSTGRESQL", "server": "${HOST}",
				"attributes/attribute/code": "EXTRA_OPTION_POSTGRESQL.socketFactory", "attributes/attribute/attribute": "com.acme.Sockets",
			} {
				spec.SetTextAt(f.Root(), "connection/"+tag, text)
			}
			f.Step("read", &database.TableInput{Connection: "db", SQL: "SELECT 1"})
		}, []string{"error unsupported-option read", "warning undefined-variable connection db"}},
		"SQL from rows": {func(f *steptest.Flow) {
			f.Step("run", &database.ExecSQLRow{Connection: "${DB}", Field: "v"})
			f.Hops("a", "run")
		}, []string{"warning runs-row-text run"}},
		"joined rows may differ": {func(f *steptest.Flow) {
			f.Step("b", grid("v", "k"))
			f.Step("join", &joins.JoinRows{})
			f.Hops("a", "join")
			f.Hops("b", "join")
		}, nil},
		"a stored password": {func(f *steptest.Flow) {
			for tag, text := range map[string]string{"name": "db", "type": "POSTGRESQL", "password": "hunter2"} {
				spec.SetTextAt(f.Root(), "connection/"+tag, text)
			}
		}, []string{"warning stored-password connection db"}},
	} {
		f := steptest.NewFlow(t)
		f.Step("a", grid("k", "v"))
		c.build(f)
		var got []string
		problems := check.Document(t.Context(), f.Scope())
		for _, p := range problems {
			owner, _, _ := strings.Cut(p.String(), ":")
			got = append(got, fmt.Sprint(p.Severity, " ", p.Kind, " ", owner))
		}
		if !slices.Equal(got, c.want) || strings.Contains(fmt.Sprint(problems), "hunter2") {
			t.Errorf("%s: got %v", name, problems)
		}
	}
}
