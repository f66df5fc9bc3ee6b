package formula

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"spoon/engine/host"
	"spoon/engine/row"
	"spoon/engine/script/jdk"
	"spoon/engine/value"
	"spoon/engine/value/numberformat"
	"spoon/engine/vars"
)

func evaluate(t *testing.T, text string, to value.Type) (string, error) {
	rows := row.NewBuilder(row.NewLayout(
		value.NewMeta("n", value.Integer), value.NewMeta("x", value.Number), value.NewMeta("s", value.String),
		value.NewMeta("t", value.Timestamp), value.NewMeta("none", value.String),
	))
	rows.Add(value.OfInt(7), value.OfFloat(2.5), value.OfString("a😀 b"), value.OfTimestamp(time.Date(2021, 3, 7, 16, 5, 6, 0, time.UTC)))
	b := rows.Batch()
	f, err := Parse(text)
	if err != nil {
		return "", err
	}
	space := vars.New(map[string]string{"user.language": "en", "user.country": "US", "user.timezone": "UTC"})
	env := jdk.NewEnv(t.Context(), &host.Scope{Vars: space, Values: value.NewEnv(space.Get)})
	column, faults := f.Bind(env, b.Layout, value.NewMeta("out", to))(b.Columns, 1)
	switch {
	case len(faults) > 0:
		return "", faults[0].Err
	case column.IsNull(0):
		return "null", nil
	case to == value.Date:
		return column.Value(0).Time().Format(time.DateTime), nil
	}
	return column.Strings[0], nil
}

func TestResults(t *testing.T) {
	for _, c := range [][2]string{
		{`-[x]&" "&-[n]&" "&-2^2&" "&50%`, "-2.5 -7 4 0.5"},
		{`MOD(0;-3)&MOD(-7.5;2)&MOD(1E30;7)`, "00.51"},
		{`PROPER("hELLO wORLD")`, "Hello World"},
		{`ROUND(2.345;2)&" "&ROUND(-2.5)&" "&ROUND(1250;-2)&" "&LOG(8;2)&LOG(1000)`, "2.35 -3 1300 33"},
		{`ISBLANK([t])&HOUR([t])`, "FALSE16"},
		{`(0.1+0.2=0.3)&9223372036854775807*10&" "&1/3`, "TRUE92233720368547758070 0.333333333"},
		{`LEFT([s];2)&LEN([s])&MID([s];9;1)&RIGHT([s])&FIND("b";[s])&TRIM(" a  b ")`, "a😀4b4a b"},
		{`IF([n]>1;"yes";[nothing])&IF(FALSE();1)`, "yesFALSE"},
		{`T(1E30+1)&T("a")&1E30+1`, "a1000000000000000000000000000001"},
		{`[none]&"x"`, "null"},
		{`COUNTA(1;[none];;"a")&COUNTBLANK([none])&VAR(1;3)&EQUALS(1;"1")`, "212TRUE"},
		{`DATEDIF(DATE(1990;2;15);DATE(1993;9;14);"m")&" "&DATEDIF(DATE(1990;2;15);DATE(1993;9;14);"md")`, "42 30"},
		{`DAYS(DATEVALUE("2004-12-23");"2004-12-25")&MONTHEND([t])&" "&(DATE(2021;3;1)-DATE(2021;2;1))`, "22021-03-31 28"},
		{`TEXT(PARSEDATE("07.03.2021";"dd.MM.yyyy")+0.5;"yyyy/MM/dd HH")&TIMEVALUE("2004-12-25 12:56:45")`, "2021/03/07 1212:56:45"},
		{`DOLLAR("190.89";1)&FIXED(1234.5;-2)&VALUE("1,234.5")`, "$190.91,2001234.5"},
		{`CSVTEXT(ARRAYMID(CSVARRAY("1;'2;3';4";TRUE();";";"'");2;2))&ARRAYCONTAINS({1;2};2)&SUM({1;2};3)`, "2;3,4TRUE6"},
	} {
		if got, err := evaluate(t, c[0], value.String); got != c[1] || err != nil {
			t.Errorf("%s gave %q, %v; want %q", c[0], got, err, c[1])
		}
	}
}

func TestADatePlusDaysIsADate(t *testing.T) {
	for text, want := range map[string]string{`DATE(2021;3;7)+1`: "2021-03-08 00:00:00", `[t]-7`: "2021-02-28 16:05:06", `DATE(2021;3;7)+TIME(1;2;3)`: "2021-03-07 01:02:03"} {
		if got, err := evaluate(t, text, value.Date); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"1+\n  VLOOKUP(1)":        "line 2, column 3: the function VLOOKUP is not supported",
		`IF(1,2,3)`:               "separated by ;",
		`LEN()`:                   "LEN cannot take 0 arguments",
		`price*2`:                 "goes in [ ]",
		`"a`:                      "not closed",
		`[n]/0`:                   "division by zero",
		`[s]+1`:                   "is not a number",
		`[nothing]`:               `no field "nothing"`,
		`1=1`:                     "must be a Boolean",
		`REPT("ab";1E9)`:          "above the limit",
		strings.Repeat("(", 9999): "nested too deeply",
	} {
		if _, err := evaluate(t, text, value.String); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gave %v, want %s", text, err, want)
		}
	}
}

func TestShortNumbersAgreeWithLongOnes(t *testing.T) {
	number := rapid.Custom(func(t *rapid.T) operand {
		return scaled(rapid.Int64().Draw(t, "n"), rapid.Int32Range(-20, 2).Draw(t, "exp"))
	})
	rapid.Check(t, func(t *rapid.T) {
		x, y := number.Draw(t, "x"), number.Draw(t, "y")
		long := func(v operand) operand {
			return operand{v.head, int64(v.sign()), "\x00" + string(v.big().Coeff.Bytes())}
		}
		for _, op := range []func(x, y operand) operand{add, subtract, multiply, divide, modulo} {
			if got, want := op(x, y), op(long(x), long(y)); got.kind != want.kind || !got.bad() && got.big().Cmp(want.big()) != 0 {
				t.Fatalf("got %v, want %v", got.big(), want.big())
			}
		}
		if got, want := ofFloat(x.float()).big(), numberformat.BigOfFloat(value.BigToFloat(x.big())); !jdk.Equals(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func FuzzFormula(f *testing.F) {
	f.Add(`IF([n]*-[x]>=1E2%;MID([s];2;3)&"""";CSVTEXT({1;2}))`)
	f.Add(`ROUND(MOD([x];3);2)&DATEDIF([t];DATE(1;2;3);"md")&REPLACE([s];1;2;SUBSTITUTE([s];"a";"b";1))`)
	f.Fuzz(func(t *testing.T, text string) {
		if !strings.Contains(strings.ToUpper(text), "REPT") {
			_, _ = evaluate(t, text, value.String) // only a panic is a fault
		}
	})
}
