package js

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"pgregory.net/rapid"

	"spoon/engine/host"
	"spoon/engine/script/jdk"
	"spoon/engine/value"
	"spoon/engine/vars"
)

// shapes are expressions, with @ for a smaller one.
var shapes = strings.Split(`(@ + @)|(@ - @)|(@ * @)|(@ / @)|(@ % @)|(@ == @)|(@ != @)|(@ === @)|(@ !== @)|(@ < @)|(@ <= @)|(@ > @)|(@ >= @)|`+
	`(@ && @)|(@ ? @ : @)|(!@)|(- @)|(+ @)|(b = @)|(b += @)|(b++)|(--a)|Math.round(@)|Math.floor(@)|Math.ceil(@)|Math.abs(@)|Math.sqrt(@)|Math.min(@, @)|`+
	`Math.max(@, @)|Number(@)|String(@)|parseInt(@)|parseInt(@, 10)|parseFloat(@)|(@).length|(@).trim()|(@).toUpperCase()|(@).substring(@, @)|(@).substring(@)|`+
	`(@).slice(@, @)|(@).substr(@, @)|(@).charAt(@)|(@).indexOf(@)|(@).equals(@)|upper(@)|substr(@, 1, @)|lpad(@, "0", 4)|isNum(@)|isDate(@)|year(@)|`+
	`decode(@, @, @)|dateAdd(@, "d", 1)|num2str(@)|trunc(@)`, "|")

var samples = []plain{
	{}, {kind: nullKind}, ofBool(true), ofBool(false), {kind: dateKind, n: 1615133106789},
	ofNumber(0), ofNumber(1), ofNumber(3), ofNumber(-2.5), ofNumber(0.49), ofNumber(1e21), ofNumber(1e-7), ofNumber(math.NaN()), ofNumber(math.Inf(1)),
	ofString(""), ofString("1"), ofString("007"), ofString("-1.5"), ofString(".5"), ofString("-.5"), ofString("2."), ofString("-0"), ofString(" a B\t"),
	ofString("0x1F"), ofString("é😀"), ofString("\uffff"), ofString("12345678901234567"),
}

func drawExpression(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom([]string{"a", "b", "c", "2", `"1"`, "null"}).Draw(t, "leaf")
	}
	shape := rapid.SampledFrom(shapes).Draw(t, "shape")
	for strings.Contains(shape, "@") {
		shape = strings.Replace(shape, "@", drawExpression(t, rapid.IntRange(0, depth-1).Draw(t, "depth")), 1)
	}
	return shape
}

func TestClosuresAgreeWithGoja(t *testing.T) {
	space := vars.New(nil)
	r := NewRuntime(jdk.NewEnv(t.Context(), &host.Scope{Vars: space, Values: value.NewEnv(space.Get)}))
	r.addFunctions()
	shown := func(v goja.Value) string { return fmt.Sprintf("%T %[1]v %q", r.toJava(v), v.String()) }
	rapid.Check(t, func(t *rapid.T) {
		source := "var out = " + drawExpression(t, 2) + "; " + rapid.SampledFrom([]string{
			"", `switch (out) { case a: out = 1; default: out += 2; break; case 3: out = b || c; }`,
			`for (var i = 0; i < 4; i++) { if (i == a) continue; if (i > b) break; out += i; }`,
		}).Draw(t, "statement")
		s, err := Compile("S", source)
		if err != nil {
			t.Fatal(err)
		}
		direct := s.direct(map[string]int{"a": 0, "b": 1, "c": 2, "out": 3, "i": 4})
		for range 30 {
			m := &machine{Runtime: r, variables: make([]plain, 5)}
			for i, name := range []string{"a", "b", "c"} {
				m.variables[i] = rapid.SampledFrom(samples).Draw(t, name)
				r.set(name, r.fromPlain(m.variables[i]))
			}
			if r.guard(func() { direct(m) }) != nil || m.gaveUp {
				continue
			}
			if _, err := r.Evaluate(s); err != nil {
				t.Fatalf("%s: only goja fails: %v", source, err)
			}
			if got, want := shown(r.fromPlain(m.variables[3])), shown(r.global.Get("out")); got != want {
				t.Fatalf("%s: got %s, want %s", source, got, want)
			}
		}
	})
}
