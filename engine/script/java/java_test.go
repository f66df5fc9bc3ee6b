package java

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"spoon/engine/host"
	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/script/jdk"
	"spoon/engine/value"
	"spoon/engine/vars"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

func testEnv(ctx context.Context) *jdk.Env {
	space := vars.New(map[string]string{"user.language": "en", "user.country": "US", "file.encoding": "UTF-8"})
	return jdk.NewEnv(ctx, &host.Scope{Vars: space, Values: value.NewEnv(space.Get), Log: logs.Discard()})
}

const testImports = "import java.util.*; import java.text.*; import java.math.*; import java.util.regex.*; import java.security.*; "

// result runs a class's static method test, and gives its result as text.
func result(t *testing.T, class string) (text string, err error) {
	program, err := CompileClasses([]Source{{Name: "Test", Text: testImports + class}})
	if err != nil {
		return "", err
	}
	defer jdk.Recover(&err)
	f := &frame{thread: &thread{env: testEnv(t.Context())}}
	for _, m := range program.classes[0].setUpStatic {
		m.call(f, nil, nil)
	}
	return callOwn(program.classes[0].own("test")[0], func(*frame) *instance { return nil }, nil).shown()(f), nil
}

func TestMethodsGiveJavasResults(t *testing.T) {
	data, err := os.ReadFile("testdata/methods.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(data), "\r", ""), "\n"), "\n\n")[1:] {
		body, want, _ := strings.Cut(each, "\n")
		if got, err := result(t, "static Object test() { "+body+" }"); got != want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", body, got, err, want)
		}
	}
}

func TestOwnClasses(t *testing.T) {
	got, err := result(t, `
		static final int[] SIZES = {3, 1};
		static int made;
		static class Box implements Comparable {
			int size = 10;
			Box() { made++; }
			Box(int size) { this(); this.size += size; }
			class Lid { int size() { return size + 1; } }
			int lid() { return new Lid().size(); }
			public int compareTo(Object o) { return size - ((Box) o).size; }
			public String toString() { return "box " + lid(); }
		}
		static long sum(long... all) { return all.length == 0 ? 0 : all[0] + sum((long[]) Arrays.copyOfRange(all, 1, all.length)); }
		static Object test() {
			Set boxes = new TreeSet();
			for (int size : SIZES) boxes.add(new Box(size));
			return boxes + " " + made + " " + sum(1, 2, 3);
		}`)
	if want := "[box 12, box 14] 2 6"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := result(t, "static int test() { return test(); }"); err == nil || !strings.Contains(err.Error(), "StackOverflowError") {
		t.Errorf("endless recursion gave %v", err)
	}
}

func TestClassesOutsideTheSubsetAreRefused(t *testing.T) {
	for source, want := range map[string]string{
		"import com.google.gson.Gson;\nGson g;":     "line 2: the Java class com.google.gson.Gson is not supported",
		"void f() {\n\n\"a\".chars(); }":            "line 3: java.lang.String has no supported chars()",
		"Object f = x -> x;":                        "lambdas",
		"enum A { B }":                              "declaring an enum",
		"class A extends Exception {}":              "extending or implementing java.lang.Exception",
		"int n = 1L;":                               "a long cannot be used as a int",
		"Pattern p;":                                "import it, or write java.util.regex.Pattern",
		"int n; static int f() { return n; }":       "static code cannot use n",
		"void f() { break; }":                       "break is not inside",
		"String s = \"\\d\";":                       "no known escape",
		"int n = " + strings.Repeat("(", 5000) + "": "nested too deeply",
	} {
		if _, err := CompileClasses([]Source{{Name: "Test", Text: source}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gave %v, want %s", source, err, want)
		}
	}
}

func TestExpressionsAreCheckedWithoutTheirFields(t *testing.T) {
	for source, want := range map[string]string{
		`Name.trim().length() + Math.max(a, 1)`:            "",
		`Date.getTime() + Long.MAX_VALUE`:                  "",
		`import java.util.*; new Date(ms).getYear()`:       "",
		`new String[] {a, "b"}[n]`:                         "",
		`org.jsoup.Jsoup.parse(html).text()`:               "org.jsoup.Jsoup is not supported",
		`Math.nextUp(x)`:                                   "java.lang.Math.nextUp is not supported",
		`name.trim().chars()`:                              "the method chars is not supported",
		`new java.net.Socket(host, 1)`:                     "java.net.Socket is not supported",
		`a + new java.util.Locale("a").getDisplayScript()`: "getDisplayScript",
		`a b`: "an operator is missing before b",
	} {
		if _, err := ParseExpression(source); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", source, err, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`s == null ? n++ : (int) x + new int[] {1}[0] >> 2`)
	f.Add(`s.substring(1).charAt(0) + "\u0041" + Math.max(n, 1.5f) instanceof String`)
	f.Add(`class A { int n; } void f(int... a) { l: for (int i : a) try { switch (i) { case 1: break l; } } finally { new A().n++; } }`)
	layout := row.NewLayout(value.NewMeta("s", value.String), value.NewMeta("n", value.Integer), value.NewMeta("x", value.Number))
	f.Fuzz(func(t *testing.T, source string) {
		_, _ = CompileClasses([]Source{{Name: "Test", Text: source, Main: true}}) // only a panic is a fault
		if e, err := ParseExpression(source); err == nil {
			_, _ = e.Bind(testEnv(t.Context()), layout, value.String)
		}
	})
}
