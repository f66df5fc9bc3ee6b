package compute

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spoon/engine/calculator"
	"spoon/engine/spec"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

func calculation(name string, function Function, t value.Type, operands ...string) Calculation {
	operands = append(operands, "", "", "")
	return Calculation{Name: name, Function: function, A: operands[0], B: operands[1], C: operands[2], Type: t, Length: -1, Precision: -1}
}

func TestCalculator(t *testing.T) {
	rate := calculation("rate", "CONSTANT", value.Number, "1,5")
	rate.Mask, rate.Decimal, rate.Remove = "0.0", ",", true
	text := calculation("n", "MULTIPLY", value.String, "rate", "n")
	text.Mask = "000.00"
	steptest.Check(t, steptest.Case{
		Name:     "later calculations use earlier ones",
		Settings: &Calculator{Calculations: []Calculation{rate, text, calculation("rounded", "MULTIPLY", value.None, "n", "rate")}},
		In:       "n:Integer \n 3 \n null",
		Want:     "n:Integer | n_1 | rounded:Number \n 3 | 004.50 | 6 \n null | null | null",
	}, steptest.Case{
		Name:         "a faulty row takes the error hop",
		Settings:     &Calculator{Calculations: []Calculation{calculation("q", "DIVIDE", value.Integer, "a", "b")}},
		In:           "a:Integer | b \n 7 | 2 \n 1 | 0 \n null | x \n 1 | x",
		Want:         "a:Integer | b | q:Integer \n 7 | 2 | 3 \n null | x | null",
		WantRejected: "a:Integer | b | error_field \n 1 | 0 | q \n 1 | x | q",
	}, steptest.Case{
		Name: "a file from before masks",
		Settings: steptest.FromXML(t, "Calculator", `
			<calculation><field_name>x</field_name><calc_type>COPY_FIELD</calc_type><field_a>a</field_a><value_type>Number</value_type></calculation>
			<calculation><field_name>y</field_name><calc_type>ADD</calc_type><field_a>s</field_a><field_b>x</field_b><value_type>String</value_type></calculation>`),
		In:   "a:Number | s \n 1.26 | =",
		Want: "a:Number | s | x:Number | y \n 1.26 | = | 1.26 | =1.3",
	}, steptest.Case{
		Name:      "a missing operand",
		Settings:  &Calculator{Calculations: []Calculation{calculation("x", "ADD", value.None, "a")}},
		In:        "a \n 1",
		WantError: "it needs field B",
	})
}

func TestAConstantIsNotAFieldName(t *testing.T) {
	settings := &Calculator{Calculations: []Calculation{calculation("x", "CONSTANT", value.None, "5"), calculation("y", "ABS", value.None, "x")}}
	if named := spec.Of(settings).Texts(spec.Field); !slices.Equal(named, []string{"x"}) {
		t.Errorf("the fields named are %q", named)
	}
}

// Each line is a function, its operands and its result, as value:Type. A result of !text is an error.
const functionTests = `
	ADD | 9223372036854775807:Integer | 1:Integer | !too large
	ADD | 1:Integer | "" | 1:Integer
	ADD | a | 1.5:Number | a1.5
	ADD | 2020-01-01:Date | 1:Integer | !not the type Date
	ADD3 | false:Boolean | false:Boolean | true:Boolean | true:Boolean
	SUBTRACT | -9223372036854775808:Integer | 1:Integer | !too large
	SUBTRACT | 2020-01-02:Date | 2020-01-01:Date | 86400000:Integer
	MULTIPLY | 9000000000:Integer | 9000000000:Integer | !too large
	MULTIPLY | -4611686018427387904:Integer | 2:Integer | -9223372036854775808:Integer
	MULTIPLY | 2.50:BigNumber | 4:Integer | 10:BigNumber
	MULTIPLY | 2:Integer | ab | abab
	MULTIPLY | ab | 9000000000:Integer | !64 MiB
	DIVIDE | -9223372036854775808:Integer | -1:Integer | !too large
	REMAINDER | 7.5:Number | 2:Integer | 0:Integer
	ABS | -9007199254740993:Integer | 9007199254740993:Integer
	SQUARE_ROOT | -1:Integer | !negative
	PERCENT_2 | 200:BigNumber | 12.5:Number | 175:BigNumber
	COMBINATION_2 | 0:Integer | 5:Integer | 5:Integer
	COMBINATION_2 | 12345678901234567890.125:BigNumber | 1000:BigNumber | 12345678901234567890.1250000000000405000003645:BigNumber
	CEIL | 12345678901234567890.5:BigNumber | 12345678901234567891:BigNumber
	FLOOR | 12345678901234567890.5:BigNumber | 12345678901234567890:BigNumber
	ROUND_1 | -2.5:Number | -2:Number
	ROUND_2 | 1.005:Number | 2:Integer | 1.01:Number
	ROUND_2 | -0.001:Number | 2:Integer | 0:Number
	ROUND_2 | 1.5:Number | 1000000000:Integer | !limit
	ROUND_STD_2 | -1250:Integer | -2:Integer | -1300:Integer
	ROUND_CUSTOM_1 | 2.5:Number | 6:Integer | 2:Number
	ROUND_CUSTOM_2 | 2.5:Number | 0:Integer | 9:Integer | !no rounding mode 9
	NVL | 1:Integer | x | 1:Integer
	NVL | null:Integer | 2.6:Number | 3:Integer
	ADD_DAYS | null:Date | 1:Integer | null:Date
	ADD_DAYS | 2020-01-01:Date | null:Integer | null:Date
	ADD_HOURS | null:Date | 1:Integer | null:Date
	ADD_MONTHS | null:Date | 1:Integer | null:Date
	ADD_MONTHS | 2020-03-31:Date | -13:Integer | 2019-02-28:Date
	ADD_TIME_TO_DATE | 2020-01-01:Date | 1 PM | h a | 2020-01-01 13:00:00:Date
	DATE_WORKING_DIFF | 2021-03-05:Date | 2021-03-15:Date | -7:Integer
	YEAR_OF_DATE_ISO8601 | 2021-01-03:Date | 2020:Integer
	STRING_LEN | a😀 | 2:Integer
	STRING_LEN | null | 0:Integer
	STRING_LEN | 10000000:Number | 5:Integer
	MASK_XML | a😀 | a&#128512;
	BYTE_TO_HEX_ENCODE | 東 | !does not fit in a byte
	BYTE_TO_HEX_ENCODE | 00ff:Binary | 00FF
	HEX_TO_CHAR_DECODE | 616771 | a東
	SUBSTITUTE_VARIABLE | null | null
	SUBSTITUTE_VARIABLE | ${COLOUR} | red
	CRC32 | ${DIR}/a.xml | 30481620:Integer
	MD5 | ${DIR}/missing | !missing
	LOAD_FILE_CONTENT_BINARY | ${DIR}/a.xml | 3c612f3e:Binary
	CHECK_XML_FILE_WELL_FORMED | ${DIR}/a.xml | true:Boolean
	GET_FILE_ENCODING | ${DIR}/latin.txt | ISO-8859-1`

func TestFunctions(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"a.xml": "<a/>", "latin.txt": "caf\xe9"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for line := range strings.Lines(strings.TrimSpace(functionTests)) {
		cells := strings.Split(strings.ReplaceAll(strings.TrimSpace(line), "${DIR}", filepath.ToSlash(dir)), " | ")
		var names, headers, values []string
		var last value.Type
		for i, cell := range cells[1:] {
			at := strings.LastIndexByte(cell, ':')
			if last = value.TypeNamed(cell[at+1:]); last == value.None {
				last, at = value.String, len(cell)
			}
			names, headers, values = append(names, fmt.Sprint("f", i)), append(headers, fmt.Sprintf("f%d:%s", i, last)), append(values, cell[:at])
		}
		table := func(n int) string { return strings.Join(headers[:n], "|") + "\n" + strings.Join(values[:n], "|") }
		n := len(names) - 1
		c := steptest.Case{
			Settings: &Calculator{FailIfNoFile: true, Calculations: []Calculation{calculation(names[n], Function(cells[0]), last, names[:n]...)}},
			In:       table(n), Want: table(n + 1), Vars: map[string]string{"COLOUR": "red", "user.timezone": "UTC"},
		}
		if part, fails := strings.CutPrefix(values[n], "!"); fails {
			c.Want, c.WantError = "", part
		}
		t.Run(cells[0], func(t *testing.T) { c.Run(t) })
	}
}

func TestNoFunctionPanicsOnAnyType(t *testing.T) {
	const rows = `
		s  | i:Integer | x:Number | d:BigNumber | t:Date     | u:Timestamp | b:Boolean | raw:Binary
		2  | -3        | 1e300    | 0.5         | 2020-01-01 | 1500-01-01  | true      | 00
		"" | null      | 0        | 0           | null       | null        | false     | null`
	names := steptest.Table(t, rows).Layout.Names()
	for _, fn := range calculator.Functions {
		settings := &Calculator{}
		for _, a := range names {
			for _, b := range names[:1+min(max(fn.Operands-1, 0), 1)*(len(names)-1)] {
				settings.Calculations = append(settings.Calculations, calculation(a+"_"+b, Function(fn.Code), value.String, a, b, "i"))
			}
		}
		flow := steptest.NewFlow(t)
		flow.Step("in", steptest.Rows(steptest.Table(t, rows)))
		flow.Step("calculate", settings)
		flow.Step("rejected", steptest.Pass())
		flow.Hops("in", "calculate")
		flow.ErrorHop("calculate", "rejected")
		if outcome := flow.Run(); outcome.Result.Errors > 0 {
			t.Errorf("%s: %s", fn.Code, outcome.Log())
		}
	}
}
