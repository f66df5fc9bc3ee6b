package benchmarks

import (
	"strconv"

	"spoon/engine/condition"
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
	"spoon/engine/steps/json"
	"spoon/engine/steps/nested"
	"spoon/engine/steps/pivots"
	"spoon/engine/steps/scripting"
	"spoon/engine/steps/sorting"
	"spoon/engine/steps/text"
	"spoon/engine/steps/textops"
	"spoon/engine/steps/validation"
	"spoon/engine/steps/xml"
	"spoon/engine/value"
)

const javaClass = `public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
	Object[] r = getRow();
	if (r == null) { setOutputDone(); return false; }
	r = createOutputRow(r, data.outputRowMeta.size());
	get(Fields.Out, "out").setValue(r, get(Fields.In, "id").getInteger(r) * 2);
	putRow(data.outputRowMeta, r);
	return true;
}`

// plainSteps need nothing but rows.
func plainSteps() map[string]step.Settings {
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
		"AnalyticQuery":         &grouping.AnalyticQuery{Functions: []grouping.Neighbour{{Name: "before", Subject: "price", Direction: "LAG", Rows: 1}}},
		"Append":                &flow.Append{Head: "a", Tail: "b"},
		"BlockingStep":          &flow.BlockingStep{PassAll: true},
		"Calculator-BigNumber":  calculation("MULTIPLY", "big", "big", value.BigNumber),
		"Calculator-Date":       calculation("ADD_MONTHS", "day", "key", value.Date),
		"Calculator-Number":     calculation("MULTIPLY", "price", "id", value.Number),
		"CheckSum":              &fields.CheckSum{Algorithm: "MD5", Form: "hexadecimal", Result: "sum", Fields: []step.NamedField{{Name: "id"}, {Name: "name"}}},
		"CloneRow":              &fields.CloneRow{Count: "1"},
		"ConcatFields":          &text.ConcatFields{Target: "out", Separator: ";", Fields: []text.OutputField{{Name: "name"}, {Name: "day"}}},
		"Constant":              &generate.Constant{Fields: []generate.ConstantField{{Name: "c", FieldFormat: step.FieldFormat{Type: value.String}, Value: "x"}}},
		"CreditCardValidator":   &validation.CreditCardValidator{Field: "list", OnlyDigits: true, Result: "ok"},
		"Denormaliser":          &pivots.Denormaliser{KeyField: "list", Group: byKey, Targets: []pivots.Target{{Name: "p", ValueField: "price", Key: "k0,0", Type: value.Number}}},
		"AddXML":                &xml.Add{Result: "xml", Root: "Row", Fields: []xml.AddField{{Written: xml.Written{Field: "name"}}, {Written: xml.Written{Field: "price", Length: -1, Precision: -1}}}},
		"Abort":                 &flow.Abort{How: "ABORT", Threshold: "1000000000"},
		"BlockUntilStepsFinish": &flow.BlockUntilStepsFinish{Steps: []flow.StepCopy{{Name: "a"}}},
		"ClosureGenerator":      &fields.ClosureGenerator{Parent: "key", Child: "id", Distance: "distance", RootIsZero: true},
		"Delay":                 &flow.Delay{Timeout: "0", Unit: "milliseconds"},
		"DetectEmptyStream":     &flow.DetectEmptyStream{},
		"Dummy":                 &flow.Dummy{},
		"GetPreviousRowField":   &fields.PreviousRow{Fields: []fields.PreviousField{{Name: "name", Result: "before"}}},
		"GetVariable":           &generate.GetVariable{Fields: []generate.VariableField{{Name: "v", Variable: "${user.timezone}", FieldFormat: step.FieldFormat{Type: value.String}}}},
		"Injector":              &nested.Injector{},
		"JavaFilter":            &scripting.JavaFilter{Condition: `name != null && name.endsWith("1")`},
		"JsonOutput-field": steptest.New(func(s *json.Output) {
			s.Operation, s.Fields = "outputvalue", []json.OutputField{{Name: "name", Key: "name"}, {Name: "price", Key: "price"}}
		}),
		"MultiwayMergeJoin": &joins.MultiwayMergeJoin{JoinType: "INNER", Steps: []string{"a", "b"}, Keys: []string{"id", "id"}},
		"PrioritizeStreams": &flow.PrioritizeStreams{Steps: []flow.Priority{{Name: "a"}, {Name: "b"}}},
		"RowsToResult":      &nested.RowsToResult{},
		"SampleRows":        &flow.SampleRows{Ranges: "1..50,100..150000"},
		"SetValueConstant":  &fields.SetValueConstant{Fields: []fields.NewValue{{Name: "name", Value: "x"}}},
		"SetValueField":     &fields.SetValueField{Fields: []fields.Assignment{{Name: "name", From: "list"}}},
		"StepMetastructure": &generate.StepMetastructure{WithCount: true, CountField: "rows"},
		"SystemInfo":        &generate.SystemInfo{Fields: []generate.InfoField{{Name: "now", Kind: "system date (variable)"}}},
		"UnivariateStats":   &grouping.UnivariateStats{Fields: []grouping.Statistics{{Field: "price", Mean: true, Deviation: true, Median: true}}},
		"UserDefinedJavaClass": &scripting.JavaClass{
			Classes: []scripting.ClassSource{{Kind: "TRANSFORM_CLASS", Name: "Processor", Source: javaClass}},
			Fields:  []scripting.ClassField{{Name: "out", Type: value.Integer, Length: -1, Precision: -1}},
		},
		"WriteToLog":           steptest.New(func(s *flow.WriteToLog) { s.Limited, s.Limit = true, 10 }),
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
		"SplitFieldToRows3":       &textops.SplitFieldToRows{Field: "list", Delimiter: ",", NewField: "part"},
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

func memoryLoads(at place) map[string]load {
	loads := map[string]load{}
	for name, settings := range plainSteps() {
		loads[name] = load{settings: settings}
	}
	constant := generate.ConstantField{Name: "c", FieldFormat: step.FieldFormat{Type: value.String}, Value: "x"}
	grid := &generate.DataGrid{Fields: []generate.GridField{{Name: "n", FieldFormat: step.FieldFormat{Type: value.Integer, Length: -1, Precision: -1}}}}
	for n := range min(at.rows, 1000) {
		grid.Lines = append(grid.Lines, generate.GridLine{Cells: []string{strconv.Itoa(n)}})
	}
	fuzzy := steptest.New(func(s *joins.FuzzyMatch) { s.From, s.LookupField, s.MainField, s.Maximum = "b", "name", "name", "2" })
	loads["Calculator-fifty"] = load{settings: loads["Calculator-Number"].settings, chain: 50}
	loads["DataGrid"] = load{settings: grid, source: true}
	near, likest := *fuzzy, *fuzzy // neither finds a row's own text
	near.Minimum, likest.Algorithm, likest.Minimum, likest.Maximum = "1", "jarowinkler", "0.8", "0.99"
	loads["FuzzyMatch"] = load{settings: fuzzy, most: 1000}
	loads["FuzzyMatch-near"], loads["FuzzyMatch-JaroWinkler"] = load{settings: &near, most: 1000}, load{settings: &likest, most: 1000}
	loads["JoinRows"] = load{settings: &joins.JoinRows{Main: "a"}, twoInputs: true, most: 1000}
	loads["RowGenerator"] = load{settings: &generate.RowGenerator{Limit: spec.Number(strconv.Itoa(at.rows)), Fields: []generate.ConstantField{constant}}, source: true}
	loads["SetVariable"] = load{settings: &nested.SetVariable{Variables: []nested.Assignment{{Field: "id", Name: "ID", Scope: "JVM"}}}, most: 1}
	loads["SortedMerge"] = load{settings: &joins.SortedMerge{Fields: []joins.MergeField{{Name: "id", Ascending: true}}}, twoInputs: true}
	loads["StepsMetrics"] = load{settings: steptest.New(func(s *generate.StepsMetrics) { s.Steps = []generate.WatchedStep{{Name: "a"}} })}
	return loads
}
