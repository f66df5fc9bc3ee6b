package pivots

import (
	"testing"

	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

func TestDenormaliser(t *testing.T) {
	target := func(name, key, aggregation string, t value.Type) Target {
		return Target{Name: name, ValueField: "v", Key: key, Type: t, Aggregation: aggregation, Length: -1, Precision: -1}
	}
	pivot := func(targets ...Target) *Denormaliser {
		return &Denormaliser{KeyField: "k", Group: []step.NamedField{{Name: "g"}}, Targets: targets}
	}
	born := target("born", "b", "-", value.Date)
	born.Format = "dd.MM.yyyy"
	const amounts = "g|k:Integer|v\n a|1|9\n a|1|null\n a|2|5\n a|1|10\n b|2|7\n b|null|1"
	steptest.Check(t,
		steptest.Case{Name: "typed fields, and the rest from the last row", Settings: pivot(target("name", "n", "-", value.String), born),
			In:   "g|k|v|row:Integer\n a|n|An|1\n a|b|07.03.2021|2\n a|n|Ann|3\n b|x|?|4",
			Want: "g|row:Integer|name|born:Date\n a|3|Ann|2021-03-07\n b|4|null|null"},
		steptest.Case{Name: "every aggregation", In: amounts,
			Settings: pivot(target("sum", "1", "SUM", value.Integer), target("avg", "1", "AVERAGE", value.Number), target("min", "1", "MIN", value.Integer),
				target("max", "1", "MAX", value.String), target("count", "1", "COUNT_ALL", value.Number), target("all", "1", "CONCAT_COMMA", value.String)),
			Want: "g|sum:Integer|avg:Number|min:Integer|max|count:Number|all\n a|19|9.5|9|9|3|9,10\n b|null|null|null|null|0|null"},
		steptest.Case{Name: "nulls as zero", Settings: pivot(target("sum", "${KEY}", "SUM", value.Integer)), In: amounts,
			Vars: map[string]string{"KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO": "Y", "KEY": "1"}, Want: "g|sum:Integer\n a|19\n b|0"},
		steptest.Case{Name: "a value that does not convert", Settings: pivot(born), In: "g|k|v\n a|b|soon", WantError: "born: "},
	)
}

func TestNormaliser(t *testing.T) {
	unpivot := func(fields ...Measure) *Normaliser { return &Normaliser{TypeField: "type", Fields: fields} }
	steptest.Check(t,
		steptest.Case{Name: "fields fill by name",
			Settings: unpivot(Measure{"a1", "1", "a"}, Measure{"b1", "1", "b"}, Measure{"b2", "2", "b"}, Measure{"a2", "2", "a"}, Measure{"b1", "3", "b"}),
			In:       "a1|b1|id|a2|b2\n 1|10|x|2|20\n 3|null|y|4|40",
			Want:     "id|type|a|b\n x|1|1|10\n x|2|2|20\n x|3|null|10\n y|1|3|null\n y|2|4|40\n y|3|null|null"},
		steptest.Case{Name: "an Integer and a String", Settings: unpivot(Measure{"i", "i", "v"}, Measure{"s", "s", "v"}),
			In: "i:Integer|s\n 1|x", Want: "type|v\n i|1\n s|x"},
		steptest.Case{Name: "an Integer and a Number", Settings: unpivot(Measure{"i", "i", "v"}, Measure{"n", "n", "v"}),
			In: "i:Integer|n:Number\n 1|1.5", Want: "type|v:Number\n i|1\n n|1.5"},
		steptest.Case{Name: "two fields for one place", Settings: unpivot(Measure{"a", "1", "v"}, Measure{"b", "1", "v"}),
			In: "a|b\n 1|2", WantError: `a and b both fill "v"`},
	)
}

func TestFlattener(t *testing.T) {
	steptest.Check(t, steptest.Case{
		Name: "the last row is incomplete", Settings: &Flattener{Field: "v", Targets: []FlatTarget{{"x"}, {"y"}, {"z"}}},
		In: "v|n:Integer\n a|1\n null|2\n c|3\n d|4\n e|5", Want: "n:Integer|x|y|z\n 3|a|null|c\n 5|d|e|null",
	})
}
