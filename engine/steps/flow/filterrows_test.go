package flow

import (
	"testing"

	"spoon/engine/condition"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

const goods = `
	id:Integer | name  | price:Number | day:Date   | other
	1          | a.csv | 1            | 2021-03-13 | .c
	2          | axcsv | 2.5          | 2021-03-14 | null
	3          | a(b   | null         | null       | z
	4          | null  | 7            | 2021-03-15 | z`

func against(field string, f condition.Function, t value.Type, text string) condition.Condition {
	return condition.Condition{Left: field, Function: f, Constant: []condition.Constant{{Type: t, Text: text, Length: -1, Precision: -1}}}
}

func joined(op condition.Operator, c condition.Condition) condition.Condition {
	c.Operator = op
	return c
}

func TestFilterRowsConditions(t *testing.T) {
	masked := against("day", ">=", value.Date, "14-03-2021")
	masked.Constant[0].Mask = "dd-MM-yyyy"
	for name, c := range map[string]struct {
		condition condition.Condition
		want      []int32
	}{
		"less skips null":        {against("price", "<", value.Number, "3"), []int32{0, 1}},
		"not equal keeps null":   {against("price", "<>", value.Integer, "1"), []int32{1, 2, 3}},
		"integer and fraction":   {against("id", "=", value.BigNumber, "1.5"), nil},
		"like has a plain dot":   {against("name", "LIKE", value.String, "%.csv"), []int32{0}},
		"like has a plain paren": {against("name", "LIKE", value.String, "a(?"), []int32{2}},
		"regexp is whole":        {against("name", "REGEXP", value.String, "a.c"), nil},
		"numbers in a list":      {against("price", "IN LIST", value.String, "1;2.5"), []int32{0, 1}},
		"contains a null field":  {condition.Condition{Left: "name", Function: "CONTAINS", Right: "other"}, []int32{0}},
		"date with its own mask": {masked, []int32{1, 3}},
		"negated null test":      {condition.Condition{Left: "name", Function: "IS NULL", Negated: true}, []int32{0, 1, 2}},
		"left to right": {condition.Condition{Parts: []condition.Condition{
			against("id", "=", value.Integer, "1"),
			joined("OR", against("id", "=", value.Integer, "2")),
			joined("AND NOT", against("name", "STARTS WITH", value.String, "a.")),
			joined("XOR", against("id", ">", value.Integer, "3")),
		}}, []int32{1, 3}},
	} {
		want := steptest.Lines(steptest.Table(t, goods).Take(c.want))
		steptest.Check(t, steptest.Case{Name: name, Settings: &FilterRows{Condition: c.condition}, In: goods, Want: lines(want)})
	}
}

func TestFilterRows(t *testing.T) {
	odd := against("id", "IN LIST", value.String, "1;3")
	const in = "id:Integer\n1\n2\n3"
	steptest.Check(t,
		steptest.Case{
			Name: "two targets", Settings: &FilterRows{SendTrueTo: "yes", SendFalseTo: "no", Condition: odd}, In: in,
			WantTargets: map[string]string{"yes": "id:Integer\n1\n3", "no": "id:Integer\n2"},
		},
		steptest.Case{Name: "missing field", Settings: &FilterRows{Condition: odd}, In: "x\na", WantError: `no field "id"`},
		steptest.Case{
			Name: "unreadable constant", Settings: &FilterRows{Condition: against("id", ">", value.Date, "soon")}, In: in, WantError: "soon",
		},
		steptest.Case{
			Name: "oldest layout", In: in, Want: "id:Integer\n2",
			Settings: steptest.FromXML(t, "FilterRows", "<compare><key><name>id</name><condition>=</condition><value>2</value></key></compare>"),
		},
	)
}
