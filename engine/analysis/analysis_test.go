package analysis_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"spoon/engine/analysis"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/steps/flow"
	"spoon/engine/steps/generate"
	"spoon/engine/steps/textops"
	"spoon/engine/value"
)

func chain(t *testing.T) *steptest.Flow {
	f := steptest.NewFlow(t)
	f.Step("grid", &generate.DataGrid{Fields: []generate.GridField{{Name: "name", FieldFormat: step.FieldFormat{Type: value.String}}}})
	f.Step("cut", &textops.StringCut{Fields: []textops.Cut{{InOut: textops.InOut{In: "name", Out: "initial"}, To: "1"}}})
	f.Step("filter", &flow.FilterRows{SendTrueTo: "end"})
	f.Step("end", &flow.Dummy{})
	f.Step("bad", &flow.Dummy{})
	f.Hops("grid", "cut", "filter", "end")
	spec.SetTextAt(f.ErrorHop("cut", "bad"), "codes_valuename", "code")
	return f
}

func TestLayoutsFollowHops(t *testing.T) {
	scope := chain(t).Scope()
	layouts := analysis.NewLayouts(t.Context(), scope)
	for name, want := range map[string]string{"end": "(name String, initial String)", "bad": "(name String, code String)"} {
		if got, err := layouts.Output(scope.Doc.Node(name)); err != nil || got.String() != want {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestALoopIsNamedNotFollowed(t *testing.T) {
	f := steptest.NewFlow(t)
	f.Step("a", &flow.Dummy{})
	f.Step("b", &flow.Dummy{})
	f.Hops("a", "b", "a")
	scope := f.Scope()
	if _, err := analysis.NewLayouts(t.Context(), scope).Output(scope.Doc.Node("b")); !errors.Is(err, analysis.ErrLoop) {
		t.Errorf("got %v", err)
	}
}

func TestTrace(t *testing.T) {
	scope := chain(t).Scope()
	var got []string
	for _, link := range analysis.NewLayouts(t.Context(), scope).Trace(scope.Doc.Node("filter"), "initial") {
		got = append(got, fmt.Sprint(link.Node.Name(), " ", link.Relation, " ", link.Field))
	}
	if want := []string{"grid makes name", "cut makes initial", "filter passes on initial", "end passes on initial"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRenamingAStepUpdatesReferences(t *testing.T) {
	doc := chain(t).Scope().Doc
	doc.OnRetarget(analysis.Retarget)
	if err := doc.Rename(doc.Node("end"), "finish"); err != nil {
		t.Fatal(err)
	}
	if got := spec.TextAt(doc.Node("filter").Element(), "send_true_to"); got != "finish" {
		t.Errorf("the filter sends to %q", got)
	}
}

func TestSearchFindsSettingsButNoSecrets(t *testing.T) {
	f := chain(t)
	unknown := f.Root().CreateElement("step")
	for tag, text := range map[string]string{"name": "odd", "type": "Odd", "user": "Initial user", "password": "initial secret"} {
		spec.SetTextAt(unknown, tag, text)
	}
	var got []string
	for _, hit := range analysis.Search(f.Scope().Doc, "INITIAL") {
		got = append(got, hit.Owner+": "+hit.Where)
	}
	if want := []string{"cut: Out stream field", "odd: user"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
