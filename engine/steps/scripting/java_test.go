package scripting

import (
	"testing"

	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

func into(t value.Type, replace string) Calculated { return Calculated{t, -1, -1, replace} }

func TestFormula(t *testing.T) {
	steptest.Check(t, steptest.Case{
		Name: "each sees those above it",
		Settings: &Formula{[]FormulaField{
			{"total", "[n]*1.5", into(value.Number, "")}, {"n", "[total]+1", into(value.Integer, "n")}, {"text", `"#"&[n]`, into(value.String, "")},
		}},
		In: "n:Integer\n1\nnull\n4", Want: "n:Integer | total:Number | text\n2 | 1.5 | #2\nnull | null | null\n7 | 6 | #7",
	}, steptest.Case{
		Name: "a name with a quote", Settings: &Formula{[]FormulaField{{"price", `["3"" nails"]*2.54`, into(value.Number, "")}}},
		In: "3\" nails:Integer\n10", Want: "3\" nails:Integer | price:Number\n10 | 25.4",
	}, steptest.Case{
		Name: "a fault", Settings: &Formula{[]FormulaField{{"q", "1/[n]", into(value.Number, "")}}},
		In: "n:Integer\n1\n0", WantError: `field "q", formula 1/[n]: division by zero`,
	})
}

func TestJavaExpressions(t *testing.T) {
	steptest.Check(t, steptest.Case{
		Name: "fields are unboxed",
		Settings: &JavaExpressions{[]JavaField{
			{"bits", "(a & 6)", into(value.Integer, "")}, {"s", `s == "x" ? s + bits : null`, into(value.String, "s")},
		}},
		In: "a:Integer | s\n7 | x\nnull | x\n3 | y", Want: "a:Integer | s | bits:Integer\n7 | x6 | 6\n3 | null | 2",
		WantRejected: "a:Integer | s | error_field\nnull | x | null",
	}, steptest.Case{
		Name: "a result of another type", Settings: &JavaExpressions{[]JavaField{{"half", "a / 2.0", into(value.Integer, "")}}},
		In: "a:Integer\n1", WantError: "the result is a Double, but the type is Integer",
	})
}

func TestJavaFilter(t *testing.T) {
	steptest.Check(t, steptest.Case{
		Name: "no targets", Settings: &JavaFilter{Condition: "n > ${LEAST}"}, Vars: map[string]string{"LEAST": "1"},
		In: "n:Integer\n1\n2\n3", Want: "n:Integer\n2\n3",
	}, steptest.Case{
		Name: "two targets", Settings: &JavaFilter{SendTrueTo: "odd", SendFalseTo: "even", Condition: "n % 2 == 1"},
		In: "n:Integer\n1\n2\n3", WantTargets: map[string]string{"odd": "n:Integer\n1\n3", "even": "n:Integer\n2"},
	}, steptest.Case{
		Name: "a null", Settings: &JavaFilter{Condition: "n > 1"}, In: "n:Integer\n2\nnull", WantError: "NullPointerException",
	})
}

// class makes a step whose processRow has the body, and whose class has more members.
func class(body, more string, fields ...ClassField) *JavaClass {
	source := "public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) {" + body + "}" + more
	return &JavaClass{Classes: []ClassSource{{mainClass, "Processor", source}}, Fields: fields}
}

func TestJavaClass(t *testing.T) {
	const next = "Object[] r = getRow(); if (r == null) { setOutputDone(); return false; } r = createOutputRow(r, data.outputRowMeta.size());"
	total := ClassField{"total", value.Integer, -1, -1}
	summing := class(next+`get(Fields.Out, "total").setValue(r, sum.add(get(Fields.In, "n").getInteger(r))); putRow(data.outputRowMeta, r); return true;`,
		`Sum sum; public boolean init(StepMetaInterface smi, StepDataInterface sdi) { sum = new Sum(Long.parseLong(getParameter("FROM"))); return super.init(smi, sdi); }`, total)
	summing.Classes = append(summing.Classes, ClassSource{"NORMAL_CLASS", "Sum", "long n; Sum(long n) { this.n = n; } long add(long more) { return n += more; }"})
	summing.Parameters = []ClassParameter{{Tag: "FROM", Value: "${FROM}"}}

	routing := class(`if (first) { first = false; Object[] info = getRowFrom(findInfoRowSet("i")); limit = get(Fields.Info, "limit").getLong(info); }`+next+
		`if ((Long) r[0] > limit) putRowTo(data.outputRowMeta, r, findTargetRowSet("t")); return true;`, "long limit;")
	routing.Infos, routing.Targets = []ClassInfo{{Tag: "i", Step: "limits"}}, []ClassTarget{{Tag: "t", Step: "high"}}

	steptest.Check(t, steptest.Case{
		Name: "the code of a new step", Settings: steptest.New(func(*JavaClass) {}), In: "s\na\nb", Want: "s\na\nb",
	}, steptest.Case{
		Name: "a helper class and a parameter", Settings: summing, Vars: map[string]string{"FROM": "10"},
		In: "n:Integer\n1\n2", Want: "n:Integer | total:Integer\n1 | 11\n2 | 13",
	}, steptest.Case{
		Name: "info and target steps", Settings: routing, In: "n:Integer\n1\n5", From: map[string]string{"limits": "limit:Integer\n2"},
		WantTargets: map[string]string{"high": "n:Integer\n5"},
	}, steptest.Case{
		Name: "no input", Settings: class(`putRow(data.outputRowMeta, new Object[] {++n}); return n < 2;`, "int n;", total), Want: "total:Integer\n1\n2",
	}, steptest.Case{
		Name: "an exception names its line", Settings: class("\n\nthrow new KettleException(\"no\");", ""),
		In: "s\na", WantError: "line 3: org.pentaho.di.core.exception.KettleException: no",
	})
}
