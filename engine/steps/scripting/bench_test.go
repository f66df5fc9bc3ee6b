package scripting

import (
	"slices"
	"testing"

	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

// BenchmarkSteps takes 100,000 rows through each language.
func BenchmarkSteps(b *testing.B) {
	const calculation = `var total = price * quantity;
		var band = total > 20000 ? "large" : total > 2000 ? "medium" : "small";
		var code = upper(substr(product, 0, 3)) + "-" + lpad(quantity + "", "0", 7);
		var period = date2str(day, "yyyyMM");`
	fields := []string{"total:Number", "band:String", "code:String", "period:String"}
	text := into(value.String, "")
	for name, settings := range map[string]step.Settings{
		"JavaScript":            script(calculation, fields...),
		"JavaScript with state": script("var n = (n || 0) + 1;"+calculation, fields...),
		"compatibility mode":    compatible(script(`var code = product.Clone().upper().getString() + quantity.getInteger();`, "code:String")),
		"Formula":               &Formula{[]FormulaField{{"code", `IF([price]*[quantity]>2000;UPPER(LEFT([product];3))&"-";"small")`, text}}},
		"Java expression":       &JavaExpressions{[]JavaField{{"code", `price * quantity > 2000 ? product.substring(0, 3).toUpperCase() + "-" : "small"`, text}}},
		"Java class": class(`Object[] r = getRow(); if (r == null) return false; r = createOutputRow(r, data.outputRowMeta.size());
			get(Fields.Out, "code").setValue(r, get(Fields.In, "product").getString(r).toUpperCase()); putRow(data.outputRowMeta, r); return true;`,
			"", ClassField{"code", value.String, -1, -1}),
	} {
		b.Run(name, func(b *testing.B) {
			rows := steptest.Table(b, "price:Number | quantity:Integer | product | day:Date\n1234.56 | 1700 | garden chair | 2021-03-07").Take(make([]int32, 2000))
			b.ReportAllocs()
			for b.Loop() {
				f := steptest.NewFlow(b)
				f.Step("in", steptest.Rows(slices.Repeat([]*row.Batch{rows}, 50)...))
				f.Step("script", settings)
				f.Hops("in", "script")
				if o := f.Run(); o.Result.Errors > 0 {
					b.Fatal(o.Log())
				}
			}
		})
	}
}
