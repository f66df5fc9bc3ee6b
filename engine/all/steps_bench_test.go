package all

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/condition"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/steps/compute"
	"spoon/engine/steps/database"
	"spoon/engine/steps/fields"
	"spoon/engine/steps/flow"
	"spoon/engine/steps/generate"
	"spoon/engine/steps/grouping"
	"spoon/engine/steps/joins"
	"spoon/engine/steps/pivots"
	"spoon/engine/steps/scripting"
	"spoon/engine/steps/sorting"
	"spoon/engine/steps/text"
	"spoon/engine/steps/textops"
	"spoon/engine/steps/validation"
	"spoon/engine/value"
)

// benchRows is sorted by id and by key. Awkward rows are wide, with long text outside ASCII, and a third of their values null.
func benchRows(n int, awkward bool) []*row.Batch {
	layout := row.NewLayout(
		value.NewMeta("id", value.Integer), value.NewMeta("key", value.Integer), value.NewMeta("name", value.String),
		value.NewMeta("list", value.String), value.NewMeta("price", value.Number), value.NewMeta("big", value.BigNumber), value.NewMeta("day", value.Date),
	)
	word := "item"
	if awkward {
		word = strings.Repeat("Größe 東京 ", 8)
		for i := range 40 {
			layout = layout.Add(value.NewMeta(fmt.Sprint("extra", i), value.Integer))
		}
	}
	random, rows := rand.New(rand.NewPCG(1, 2)), row.NewBuilder(layout)
	var batches []*row.Batch
	for i := range int64(n) {
		values := []value.Value{
			value.OfInt(i), value.OfInt(i / 4), value.OfString(fmt.Sprint(word, " ", random.IntN(n))), value.OfString(fmt.Sprint("k", i%4, ",", i)),
			value.OfFloat(random.Float64() * 1000), value.OfBig(apd.New(random.Int64N(1e15), -4)), value.OfMillis(random.Int64N(2e12)),
		}
		for f := 2; awkward && f < len(values); f++ {
			if random.IntN(3) == 0 {
				values[f] = value.Null
			}
		}
		if rows.Add(values...); rows.Len() == row.BatchSize || i == int64(n)-1 {
			batches = append(batches, rows.Batch())
		}
	}
	return batches
}

func benchedSteps() map[string]step.Settings {
	name, byKey := textops.InOut{In: "name", Out: "out"}, []step.NamedField{{Name: "key"}}
	sums := grouping.Grouping{Group: []grouping.GroupField{{Name: "key"}}, Aggregates: []grouping.Aggregate{
		{Name: "sum", Subject: "price", Function: "SUM"}, {Name: "last", Subject: "name", Function: "MAX"},
	}}
	part := func(t value.Type) textops.PartFormat {
		return textops.PartFormat{FieldFormat: step.FieldFormat{Type: t, Length: -1, Precision: -1}}
	}
	calculation := func(function compute.Function, a, b string, t value.Type) *compute.Calculator {
		return &compute.Calculator{Calculations: []compute.Calculation{{Name: "out", Function: function, A: a, B: b, Type: t, Length: -1, Precision: -1}}}
	}
	asText := func(field, mask string) *compute.SelectValues {
		return &compute.SelectValues{Changes: []compute.FieldChange{{Name: field, Type: value.String, Length: -2, Precision: -2, Mask: mask}}}
	}
	number := scripting.Calculated{Type: value.Number, Length: -1, Precision: -1}
	return map[string]step.Settings{
		"AnalyticQuery":        &grouping.AnalyticQuery{Functions: []grouping.Neighbour{{Name: "before", Subject: "price", Direction: "LAG", Rows: 1}}},
		"Append":               &flow.Append{Head: "a", Tail: "b"},
		"BlockingStep":         &flow.BlockingStep{PassAll: true},
		"Calculator-BigNumber": calculation("MULTIPLY", "big", "big", value.BigNumber),
		"Calculator-Date":      calculation("ADD_MONTHS", "day", "key", value.Date),
		"Calculator-Number":    calculation("MULTIPLY", "price", "id", value.Number),
		"CheckSum":             &fields.CheckSum{Algorithm: "MD5", Form: "hexadecimal", Result: "sum", Fields: []step.NamedField{{Name: "id"}, {Name: "name"}}},
		"CloneRow":             &fields.CloneRow{Count: "1"},
		"ConcatFields":         &text.ConcatFields{Target: "out", Separator: ";", Fields: []text.OutputField{{Name: "name"}, {Name: "day"}}},
		"Constant":             &generate.Constant{Fields: []generate.ConstantField{{Name: "c", FieldFormat: step.FieldFormat{Type: value.String}, Value: "x"}}},
		"CreditCardValidator":  &validation.CreditCardValidator{Field: "list", OnlyDigits: true, Result: "ok"},
		"Denormaliser":         &pivots.Denormaliser{KeyField: "list", Group: byKey, Targets: []pivots.Target{{Name: "p", ValueField: "price", Key: "k0,0", Type: value.Number}}},
		"DetectLastRow":        &flow.DetectLastRow{Result: "last"},
		"FieldSplitter":        &textops.FieldSplitter{Field: "list", Delimiter: ",", Parts: []textops.SplitPart{{Name: "a", PartFormat: part(value.String)}, {Name: "b", PartFormat: part(value.Integer)}}},
		"FieldsChangeSequence": &fields.FieldsChangeSequence{Result: "nr", Fields: byKey},
		"FilterRows":           &flow.FilterRows{Condition: condition.Condition{Left: "name", Function: "LIKE", Constant: []condition.Constant{{Type: value.String, Text: "%1%"}}}},
		"Flattener":            &pivots.Flattener{Field: "price", Targets: []pivots.FlatTarget{{Name: "a"}, {Name: "b"}}},
		"Formula":              &scripting.Formula{Fields: []scripting.FormulaField{{Name: "out", Formula: "IF([id]>5;[key]*1.2;0)", Calculated: number}}},
		"GroupBy":              &grouping.GroupBy{Grouping: sums},
		"IfNull":               &fields.IfNull{ByField: true, Defaults: []fields.FieldDefault{{Name: "name", Value: "?"}, {Name: "price", Value: "0"}}},
		"Janino":               &scripting.JavaExpressions{Fields: []scripting.JavaField{{Name: "out", Expression: "price == null ? 0.0 : price * id", Calculated: number}}},
		"MailValidator":        &validation.MailValidator{Field: "list", Result: "ok"},
		"MemoryGroupBy":        &grouping.MemoryGroupBy{Grouping: sums},
		"MergeJoin":            &joins.MergeJoin{First: "a", Second: "b", JoinType: "INNER", FirstKeys: []string{"id"}, SecondKeys: []string{"id"}},
		"MergeRows":            &joins.MergeRows{Reference: "a", Compare: "b", FlagField: "flag", Keys: []string{"id"}, Values: []string{"name", "big"}},
		"Normaliser":           &pivots.Normaliser{TypeField: "kind", Fields: []pivots.Measure{{Name: "name", Type: "n", NewField: "v"}, {Name: "list", Type: "l", NewField: "v"}}},
		"NullIf":               &fields.NullIf{Fields: []fields.NullValue{{Name: "name", Value: "item 1"}}},
		"NumberRange":          &fields.NumberRange{Input: "price", Output: "range", Ranges: []fields.Range{{Upper: "500", Value: "low"}, {Lower: "500", Value: "high"}}},
		"RandomValue":          &generate.RandomValue{Fields: []generate.RandomField{{Name: "uuid", Kind: "random uuid4"}}},
		"RegexEval":            &textops.RegexEval{Field: "list", Pattern: `k\d,(\d+)`, Capture: true, Groups: []textops.Capture{{Name: "n", PartFormat: part(value.Integer)}}},
		"ReplaceString-plain":  &textops.ReplaceString{Fields: []textops.Replacement{{InOut: name, Search: "E", With: "x"}}},
		"ReplaceString-regex":  &textops.ReplaceString{Fields: []textops.Replacement{{InOut: name, Regex: true, Search: `\d+$`, With: "#"}}},
		"ReservoirSampling":    &flow.ReservoirSampling{},
		"ScriptValueMod": &scripting.JavaScript{
			Scripts: []scripting.ScriptTab{{Role: "0", Name: "s", Source: "var out = id % 2 == 0 ? key * 2 : id;"}},
			Fields:  []scripting.ScriptField{{Variable: "out", Type: value.Number, Length: -1, Precision: -1}},
		},
		"SelectValues-DateMask":   asText("day", "EEE, d MMM yyyy h:mm a"),
		"SelectValues-NumberMask": asText("big", "¤#,##0.00;(#)"),
		"Sequence":                steptest.New[database.Sequence](nil),
		"SortRows":                &sorting.SortRows{Fields: []sorting.SortField{{Name: "name", Ascending: true}}},
		"SplitFieldToRows":        &textops.SplitFieldToRows{Field: "list", Delimiter: ",", NewField: "part"},
		"StreamLookup":            &joins.StreamLookup{From: "b", Keys: []joins.LookupKey{{Field: "key", LookupField: "id"}}, Values: []joins.LookupValue{{Field: "name", Rename: "found", Type: value.String}}},
		"StringCut":               &textops.StringCut{Fields: []textops.Cut{{InOut: name, From: "2", To: "7"}}},
		"StringOperations":        &textops.StringOperations{Fields: []textops.Operations{{InOut: name, Trim: "both", Case: "upper"}}},
		"SwitchCase":              &flow.SwitchCase{Field: "key", Type: value.Integer, Default: "out"},
		"Unique":                  &sorting.Unique{Fields: []sorting.UniqueField{{Name: "key"}}},
		"UniqueRowsByHashSet":     &sorting.UniqueRowsByHashSet{Fields: []step.NamedField{{Name: "name"}}},
		"Validator":               &validation.Validator{Rules: []validation.Rule{{Field: "name", NullAllowed: true, MaxLength: "200"}, {Field: "id", Min: "0"}}},
		"ValueMapper":             &textops.ValueMapper{Field: "name", Target: "out", Default: "?", Mappings: []textops.Mapping{{Source: "item 1", Target: "one"}}},
	}
}

func timeChain(b *testing.B, settings step.Settings, length int, rows []*row.Batch) {
	f := steptest.NewFlow(b)
	f.Options.Tap = func(string, int, *row.Batch) {}
	chain := []string{"a"}
	for nr := range length {
		chain = append(chain, fmt.Sprint("step", nr))
		f.Step(chain[nr+1], settings)
	}
	f.Step("a", steptest.Rows(rows...))
	f.Step("out", steptest.Pass())
	f.Hops(append(chain, "out")...)
	if len(spec.Of(settings).Texts(spec.InfoStep)) > 0 {
		f.Step("b", steptest.Rows(rows...))
		f.Hops("b", "step0")
	}
	for b.Loop() {
		if o := f.Run(); !o.Result.OK {
			b.Fatal(o.Log())
		}
	}
	b.ReportMetric(float64(b.N*row.Count(rows))/b.Elapsed().Seconds(), "rows/s")
}

// BenchmarkSteps times each in-memory step in a run of its own. With -cpu 1 it gives the rows a second a core.
func BenchmarkSteps(b *testing.B) {
	for input, rows := range map[string][]*row.Batch{"small": benchRows(100, false), "plain": benchRows(200_000, false), "awkward": benchRows(200_000, true)} {
		steps := benchedSteps()
		for name, settings := range steps {
			b.Run(input+"/"+name, func(b *testing.B) { timeChain(b, settings, 1, rows) })
		}
		b.Run(input+"/fifty-Calculators", func(b *testing.B) { timeChain(b, steps["Calculator-Number"], 50, rows) })
	}
}
