package joins

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"spoon/engine/row"
	"spoon/engine/step/steptest"
	"spoon/engine/value"
)

func lookUp(values ...LookupValue) *StreamLookup {
	return &StreamLookup{From: "known", Keys: []LookupKey{{"k", "k"}}, Values: values}
}

func TestStreamLookup(t *testing.T) {
	name := LookupValue{Field: "v", Default: "none", Type: value.String}
	steptest.Check(t,
		steptest.Case{Name: "the last row with a key counts", Settings: lookUp(name), In: "k\n a\n A\n null\n b",
			From: tables{"known": "k|v\n a|1\n null|2\n b|null\n a|3"}, Want: "k|v\n a|3\n A|none\n null|2\n b|null"},
		steptest.Case{Name: "1.0 and 1.00", Settings: lookUp(name), In: "k:BigNumber\n 1.0", From: tables{"known": "k:BigNumber|v\n 1.00|x"},
			Want: "k:BigNumber|v\n 1.0|x"},
		steptest.Case{Name: "numbers become plain texts", Settings: lookUp(name), In: keyed("1000 null"), From: tables{"known": "k|v\n 1000|x"},
			Want: "k:Integer|v\n 1000|x\n null|none"},
		steptest.Case{Name: "a key that does not convert", Settings: lookUp(name), In: "k\n one", From: tables{"known": "k:Integer|v\n 1|x"},
			WantError: "cannot be compared"},
		steptest.Case{Name: "defaults", In: "k\n z", From: tables{"known": "k|d:Date|i:Integer|y:Boolean|b:BigNumber\n a|2020-01-01|1|true|1"},
			Settings: lookUp(
				LookupValue{"d", "", "1900/01/01 00:00:00.000", value.Date}, LookupValue{"d", "short", "3/7/21 4:05 PM", value.Date},
				LookupValue{"i", "", "-1", value.String}, LookupValue{"i", "bad", "n/a", value.Integer},
				LookupValue{"y", "", "", value.Boolean}, LookupValue{"b", "", "1.50", value.BigNumber}),
			Want: "k|d:Date|short:Date|i:Integer|bad:Integer|y:Boolean|b:BigNumber\n z|1900-01-01|2021-03-07 16:05:00|-1|null|false|1.50"},
		steptest.Case{Name: "no lookup rows", Settings: lookUp(name), In: "k\n a", From: tables{"known": "k|v"}, Want: "k|v\n a|none"},
		steptest.Case{Name: "a missing field", Settings: lookUp(name), In: "k\n a", From: tables{"known": "k\n a"},
			WantError: `the rows of "known": there is no field "v"`},
	)
	steptest.CheckSpilling(t, steptest.Case{
		Settings: lookUp(LookupValue{Field: "n", Default: "-1"}, LookupValue{Field: "s"}),
		In:       steptest.RandomTable(1, 2000, 1200), From: tables{"known": steptest.RandomTable(2, 1500, 1000)},
	})
}

func TestFuzzyMatch(t *testing.T) {
	fuzzy := func(algorithm Algorithm, change func(*FuzzyMatch)) *FuzzyMatch {
		return steptest.New(func(s *FuzzyMatch) {
			s.From, s.LookupField, s.MainField, s.Algorithm, s.MeasureField = "known", "name", "s", algorithm, "m"
			s.Values = []FuzzyValue{{Field: "n"}}
			change(s)
		})
	}
	known := tables{"known": "name|n:Integer\n Smith|1\n Smyth|2\n Amsterdam|3\n null|4"}
	as := func(*FuzzyMatch) {}
	steptest.Check(t,
		steptest.Case{Name: "the first of the closest", Settings: fuzzy("levenshtein", as), In: "s\n SMYTH\n Smoth\n Smtih\n null", From: known,
			Want: "s|match|m:Integer|n:Integer\n SMYTH|Smyth|0|2\n Smoth|Smith|1|1\n Smtih|null|null|null\n null|null|null|null"},
		steptest.Case{Name: "a swap is one edit", Settings: fuzzy("dameraulevenshtein", func(s *FuzzyMatch) { s.CaseSensitive = true }),
			In: "s\n Smtih\n SMITH", From: known, Want: "s|match|m:Integer|n:Integer\n Smtih|Smith|1|1\n SMITH|null|null|null"},
		steptest.Case{Name: "all within the limits", Settings: fuzzy("needlemanwunsch", func(s *FuzzyMatch) { s.Closest, s.Separator = false, ";" }),
			In: "s\n Smoth\n Jones", From: known, Want: "s|match\n Smoth|Smith;Smyth\n Jones|null"},
		steptest.Case{Name: "a least distance", Settings: fuzzy("levenshtein", func(s *FuzzyMatch) { s.Minimum = "1" }),
			In: "s\n Smith", From: known, Want: "s|match|m:Integer|n:Integer\n Smith|Smyth|1|2"},
		steptest.Case{Name: "similarity ignores case", Settings: fuzzy("jarowinkler", func(s *FuzzyMatch) { s.Minimum = "0.8" }),
			In: "s\n amsterdm\n xyz", From: known, Want: "s|match|m:Number|n:Integer\n amsterdm|Amsterdam|0.977777777777778|3\n xyz|null|null|null"},
		steptest.Case{Name: "the last that sounds the same", Settings: fuzzy("soundex", as), In: "s\n Smit\n Jones", From: known,
			Want: "s|match|m|n:Integer\n Smit|Smyth|S530|2\n Jones|null|null|null"},
		steptest.Case{Name: "no lookup rows", Settings: fuzzy("jaro", as), In: "s\n a", From: tables{"known": "name|n:Integer"},
			Want: "s|match|m:Number|n:Integer\n a|null|null|null"},
	)
}

func TestFuzzyMatchFindsWhatMeasuringEveryTextDoes(t *testing.T) {
	random, texts := rand.New(rand.NewPCG(1, 2)), make([]string, 120)
	for i := range texts {
		for range random.IntN(9) {
			texts[i] += string([]rune("abcde é")[random.IntN(7)])
		}
	}
	for _, method := range methods[:6] {
		s := &FuzzyMatch{Algorithm: Algorithm(method.code), Minimum: "0.6", Separator: ";"}
		measure, closer := method.likeness, 1.0
		if method.edits != nil {
			s.Minimum, s.Maximum, closer = "1", "3", -1
			measure = func(a, b string) float64 { return float64(method.edits(a, b, len(a)+len(b))) }
		}
		m := s.newMatcher()
		for _, text := range texts[:80] {
			m.learn(text)
		}
		for _, wanted := range texts[60:] {
			within, best := []string{}, -1
			for i, known := range texts[:80] {
				if x := measure(known, wanted); x >= m.least && x <= m.most {
					if within = append(within, known); best < 0 || closer*x > closer*measure(texts[best], wanted) {
						best = i
					}
				}
			}
			all := m.all(m.prepare(wanted)).text
			if got := m.closest(m.prepare(wanted)).row; got != best || best >= 0 && all != value.OfString(strings.Join(within, ";")) {
				t.Errorf("%s of %q: got row %d and %v, want row %d and %q", method.code, wanted, got, all, best, within)
			}
		}
	}
}

func TestFuzzyMatchRefusesMoreRowsThanFit(t *testing.T) {
	f := steptest.NewFlow(t)
	f.Memory = 2 << 20
	rows := steptest.Table(t, "s\n"+strings.Repeat("x", 100_000))
	f.Step("known", steptest.Rows(slices.Repeat([]*row.Batch{rows}, 30)...))
	f.Step("in", steptest.Rows(rows))
	f.Step("match", steptest.New(func(s *FuzzyMatch) { s.From, s.LookupField, s.MainField = "known", "s", "s" }))
	f.Hops("known", "match")
	f.Hops("in", "match")
	if o := f.Run(); o.Result.OK || !strings.Contains(o.Log(), "do not fit in the memory budget of 2 MiB") {
		t.Error(o.Log())
	}
}
