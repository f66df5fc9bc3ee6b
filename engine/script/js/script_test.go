package js

import (
	"strings"
	"testing"
)

func TestJavaOutsideTheSubsetIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		"var a = org.toUpperCase() + net.total.toFixed(2) + com.Name;":                    "",
		"var org = {a: {B: 1}}; org.a.B;":                                                 "",
		"var c = java.util.Calendar.getInstance(); c.isLeapYear(c.YEAR); c = x; c.any();": "",
		"price = new java.math.BigDecimal(price.replace(',', '.'));":                      "",
		"java.text.Normalizer.Form.NFD; var XML = 1;":                                     "",
		"\nPackages.org.jsoup.Jsoup.parse(html)":                                          "S, line 2: the Java class org.jsoup.Jsoup is not supported",
		"var util = java.util;\nnew util.Scanner(text)":                                   "line 2: the Java class java.util.Scanner",
		"java.lang.Math.nextUp(1)":                                                        "java.lang.Math.nextUp is not supported",
		"var f = new java.text.SimpleDateFormat();\n\nf.get2DigitYearStart()":             "line 3: the method get2DigitYearStart of java.text.SimpleDateFormat",
		"_step_.getTrans().getRepository()":                                               "the method getRepository",
		"var doc = new XML(text)":                                                         "E4X",
		"\n\nvar doc = <a/>;":                                                             "line 3: Unexpected token < (E4X",
	} {
		if _, err := Compile("S", source); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", source, err, want)
		}
	}
}

func TestOnlyIndependentRowsRunInParallel(t *testing.T) {
	for source, want := range map[string]bool{
		"var out = upper(a) + Math.round(a.length) + new Date(0).getTime();": true,
		"var out; if (a) out = 1; else { out = 2; out++; }":                  true,
		"var out = ''; for (var i = 0; i < 3; i++) out += [a][0];":           true,
		"var out; if (a) out = 1;":                                           false,
		"var out = a || (b = 1); out = b;":                                   false,
		"var out; out += a;":                                                 false,
		"var n; while (a) { n = 1; } var out = n;":                           false,
		"var out = Math.count = a;":                                          false,
		"var m = Math; var out = a;":                                         false,
		"var out = getProcessCount('r');":                                    false,
		"var year = year(a), out = year;":                                    false,
		"var out = eval(a);":                                                 false,
		"var out = this.n;":                                                  false,
		"var out = a.constructor.prototype.push(1);":                         false,
		"var out = RegExp.$1;":                                               false,
		"var out = 1; trans_Status = 1;":                                     false,
		"function f() {} var out = f();":                                     false,
	} {
		s, err := Compile("S", source)
		if err != nil {
			t.Fatal(err)
		}
		if _, got := s.independentVariables([]string{"a"}, []string{"out"}); got != want {
			t.Errorf("%s: independent is %v", source, got)
		}
	}
}

func TestEffects(t *testing.T) {
	for source, want := range map[string]bool{"upper(a); fileExists(a)": false, "deleteFile(a)": true, "new java.io.File(a)": true, "eval('touch(a)')": true} {
		if s, err := Compile("S", source); err != nil || s.HasEffects() != want {
			t.Errorf("%s: want %v, error %v", source, want, err)
		}
	}
}
