package textops

import (
	"fmt"
	"strings"
	"testing"

	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

var inPlace = InOut{In: "s"}

func one(name string, settings step.Settings, in, want string) steptest.Case {
	return steptest.Case{Name: name, Settings: settings, In: "s\nnull\n" + in, Want: "s\nnull\n" + want}
}

func TestStringOperations(t *testing.T) {
	of := func(o Operations) *StringOperations { o.InOut = inPlace; return &StringOperations{[]Operations{o}} }
	steptest.Check(t,
		one("trim and upper", of(Operations{Trim: "both", Case: "upper"}), `" straße "`, "STRASSE"),
		one("pad left", of(Operations{Pad: "left", PadWith: "xy", PadLength: "4"}), "a", "yxya"),
		one("pad right", of(Operations{Pad: "right", PadWith: "xy", PadLength: "4"}), "é", "éxyx"),
		one("escape", of(Operations{Escape: "escapexml", InitCap: true}), "a<b c", "A&lt;B C"),
		one("strip", of(Operations{Digits: "remove_digits", Remove: "espace"}), "a 1 b", "ab"),
		steptest.Case{Name: "no String", Settings: of(Operations{}), In: "s:Integer\n1", WantError: "must be a String"},
	)
}

func TestReplaceString(t *testing.T) {
	of := func(all ...Replacement) *ReplaceString {
		for i := range all {
			all[i].InOut = inPlace
		}
		return &ReplaceString{all}
	}
	steptest.Check(t,
		one("plain backslash", of(Replacement{Search: "/", With: `\x`}), "a/b", `a\xb`),
		one("plain dollar", of(Replacement{Search: "usd", With: "$"}), "5 USD", "5 $"),
		one("groups", of(Replacement{Regex: true, Search: `(\w+)@(\w+)`, With: "$2.$1"}), "a@b", "b.a"),
		one("whole word", of(Replacement{Search: "a", With: "o", WholeWord: true, CaseSensitive: true}), "a A ab", "o A ab"),
		one("one after the other", of(Replacement{Search: "a", With: "b"}, Replacement{Search: "b", With: "c"}), "ab", "cc"),
		steptest.Case{
			Name: "from a field", Settings: of(Replacement{Search: "x", WithField: "w"}),
			In: "s | w\naxb | -\naxb | null\nx | null", Want: "s | w\na-b | -\naxb | null\nnull | null",
		},
	)
}

func TestStringCut(t *testing.T) {
	for _, c := range []struct {
		from, to spec.Number
		want     string
	}{{"0", "2", "a😀"}, {"1", "99", "😀cd"}, {"0", "-3", "😀cd"}, {"-1", "-3", "😀c"}, {"5", "9", "null"}, {"2", "1", "null"}, {"", "", "a😀cd"}} {
		steptest.Check(t, one(string(c.from+" to "+c.to), &StringCut{[]Cut{{inPlace, c.from, c.to}}}, "a😀cd", c.want))
	}
}

func TestValueMapper(t *testing.T) {
	steptest.Check(t,
		one("in place", &ValueMapper{Field: "s", Mappings: []Mapping{{"a", "A"}, {"b", ""}}}, "a\nb\nc", "A\nnull\nc"),
		one("default leaves null", &ValueMapper{Field: "s", Default: "?"}, "a", "?"),
		steptest.Case{
			Name: "new field", Settings: &ValueMapper{Field: "n", Target: "word", Mappings: []Mapping{{"1", "one"}, {"", "none"}}},
			In: "n:Integer\n1\n2\nnull", Want: "n:Integer | word\n1 | one\n2 | null\nnull | none",
		},
	)
}

func part(t value.Type) PartFormat {
	return PartFormat{FieldFormat: step.FieldFormat{Type: t, Length: -1, Precision: -1}}
}

func TestFieldSplitter(t *testing.T) {
	counted := part(value.Integer)
	counted.IfNull = "0"
	steptest.Check(t,
		steptest.Case{
			Name: "by place", In: "s | k\n\"'a,b',2\" | 1\nc | 2\nd,x | 3", Want: "a | n:Integer | k\n'a,b' | 2 | 1\nc | 0 | 2",
			WantRejected: "s | k | error_field\nd,x | 3 | n",
			Settings: &FieldSplitter{Field: "s", Delimiter: ",", Enclosure: "'", Parts: []SplitPart{
				{Name: "a", PartFormat: part(value.String)}, {Name: "n", PartFormat: counted},
			}},
		},
		steptest.Case{
			Name: "by id", In: "s\ny=2;x=1\nnull", Want: "x:Integer | y\n1 | y=2\nnull | null",
			Settings: &FieldSplitter{Field: "s", Delimiter: ";", Parts: []SplitPart{
				{Name: "x", ID: "x=", RemoveID: true, PartFormat: part(value.Integer)}, {Name: "y", ID: "y=", PartFormat: part(value.String)},
			}},
		},
	)
}

func TestSplitFieldToRows(t *testing.T) {
	const many = "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q"
	want := "s | p | nr:Integer"
	for i, part := range strings.Split(many, ",") {
		want += fmt.Sprintf("\n%s | %s | %d", many, part, i+1)
	}
	steptest.Check(t, steptest.Case{
		Name: "numbered", Settings: &SplitFieldToRows{Field: "s", Delimiter: `\s*,`, Regex: true, NewField: "p", Numbered: true, NrField: "nr"},
		In: "s\na ,b,\nnull", Want: "s | p | nr:Integer\na ,b, | a | 1\na ,b, | b | 2\na ,b, | \"\" | 3\nnull | \"\" | 4",
	}, steptest.Case{
		Name: "more parts than are made at a time", Settings: &SplitFieldToRows{Field: "s", Delimiter: ",", NewField: "p", Numbered: true, NrField: "nr"},
		In: "s\n" + many, Want: want,
	})
}

func TestRegexEval(t *testing.T) {
	groups := []Capture{{"s", part(value.String)}, {"n", part(value.Integer)}}
	steptest.Check(t,
		steptest.Case{
			Name: "groups", Settings: &RegexEval{Field: "s", Result: "ok", Pattern: `([a-z]+)(\d+)?`, IgnoreCase: true, Capture: true, Replace: true, Groups: groups},
			In: "s\nAb12\nc\n-\nnull", Want: "s | ok:Boolean | n:Integer\nAb | true | 12\nc | true | null\n- | false | null\nnull | false | null",
		},
		steptest.Case{Name: "too few groups", Settings: &RegexEval{Field: "s", Pattern: "(a)", Capture: true, Groups: groups}, In: "s\na", WantError: "has 1 groups"},
	)
}
