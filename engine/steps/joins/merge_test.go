package joins

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"spoon/engine/spec"
	"spoon/engine/step/steptest"
)

type tables = map[string]string

func mergeJoin(joinType string) *MergeJoin {
	return &MergeJoin{First: "a", Second: "b", JoinType: joinType, FirstKeys: []string{"k"}, SecondKeys: []string{"k"}}
}

// keyed is a table of Integer keys.
func keyed(keys string) string { return "k:Integer\n" + strings.ReplaceAll(keys, " ", "\n") }

func TestMergeJoin(t *testing.T) {
	from := tables{"a": "k:Integer|x\n null|n\n 1|a\n 2|b\n 2|c\n 4|d", "b": "k:Integer|y\n null|N\n 2|B\n 2|C\n 3|D"}
	const (
		header    = "k:Integer|x|k_1:Integer|y\n null|n|null|N"
		both      = "\n 2|b|2|B\n 2|b|2|C\n 2|c|2|B\n 2|c|2|C"
		one, four = "\n 1|a|null|null", "\n 4|d|null|null"
		three     = "\n null|null|3|D"
	)
	steptest.Check(t,
		steptest.Case{Name: "inner", Settings: mergeJoin("INNER"), From: from, Want: header + both},
		steptest.Case{Name: "left", Settings: mergeJoin("LEFT OUTER"), From: from, Want: header + one + both + four},
		steptest.Case{Name: "right", Settings: mergeJoin("RIGHT OUTER"), From: from, Want: header + both + three},
		steptest.Case{Name: "full", Settings: mergeJoin("FULL OUTER"), From: from, Want: header + one + both + three + four},
		steptest.Case{Name: "an empty side", Settings: mergeJoin("LEFT OUTER"), From: tables{"a": keyed("1"), "b": "k:Date"},
			Want: "k:Integer|k_1:Date\n 1|null"},
		steptest.Case{Name: "Integers with BigNumbers", Settings: mergeJoin("INNER"), From: tables{"a": keyed("1 2"), "b": "k:BigNumber\n 1.5\n 2.0"},
			Want: "k:Integer|k_1:BigNumber\n 2|2.0"},
		steptest.Case{Name: "a key that does not convert", Settings: mergeJoin("INNER"), From: tables{"a": keyed("1"), "b": "k\n one"},
			WantError: "the key k cannot be compared with the Integer k"},
		steptest.Case{Name: "a missed match", Settings: mergeJoin("INNER"), From: tables{"a": keyed("2 1"), "b": keyed("1 2")},
			WantError: `the rows of "a" are not sorted by k, so a match for the key 1 was missed`},
		steptest.Case{Name: "another collation that misses nothing", Settings: mergeJoin("LEFT OUTER"),
			From: tables{"a": "k\n a\n B\n c\n D", "b": "k\n a\n B\n c"}, Want: "k|k_1\n a|a\n B|B\n c|c\n D|null"},
		steptest.Case{Name: "uneven keys", From: from, WantError: "has 1 key fields but",
			Settings: &MergeJoin{First: "a", Second: "b", JoinType: "INNER", FirstKeys: []string{"k"}}},
	)
}

// Whatever the order of its input, a join gives every match or else fails.
func TestMergeJoinFailsOnlyForAMissedMatch(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var sides [2][]string
		for i := range sides {
			for range 1 + random.IntN(6) {
				sides[i] = append(sides[i], fmt.Sprint(random.IntN(8)))
			}
			slices.Sort(sides[i][random.IntN(2):])
		}
		matches := 0
		for _, key := range sides[0] {
			matches += strings.Count(strings.Join(sides[1], ""), key)
		}
		f := steptest.NewFlow(t)
		f.Options.BatchSize = 1 + random.IntN(3)
		f.Step("join", mergeJoin("INNER"))
		for i, name := range []string{"a", "b"} {
			f.Step(name, steptest.Rows(steptest.Table(t, keyed(strings.Join(sides[i], " ")))))
			f.Hops(name, "join")
		}
		o := f.Run()
		if found := max(len(steptest.Lines(o.Sent("join")...))-1, 0); found > matches || (found < matches) != (o.Result.Errors > 0) {
			t.Fatalf("%v have %d matches, and %d were found:\n%s", sides, matches, found, o.Log())
		}
	}
}

func TestLargeGroupsSpill(t *testing.T) {
	from := tables{"a": steptest.RandomTable(1, 9, 5), "b": steptest.RandomTable(2, 400, 5)}
	got := steptest.CheckSpilling(t, steptest.Case{Settings: &MergeJoin{First: "a", Second: "b", JoinType: "INNER"}, From: from})
	if product := steptest.CheckSpilling(t, steptest.Case{Settings: &JoinRows{}, From: from}); len(got) != 1+9*400 || !slices.Equal(got, product) {
		t.Errorf("a join on no keys has %d lines, and is not the product", len(got))
	}
}

func TestMultiwayMergeJoin(t *testing.T) {
	join := func(joinType string) *MultiwayMergeJoin {
		return &MultiwayMergeJoin{JoinType: joinType, Steps: []string{"a", "b", "c"}, Keys: []string{"k", "k", "k"}}
	}
	from := tables{"a": "k:Integer|x\n 1|a\n 2|b\n 2|c", "b": keyed("1 2"), "c": "k:Integer|z\n 2|B\n 2|C\n 3|D"}
	const header, all = "k:Integer|x|k_1:Integer|k_2:Integer|z", "\n 2|b|2|2|B\n 2|c|2|2|B\n 2|b|2|2|C\n 2|c|2|2|C"
	steptest.Check(t,
		steptest.Case{Name: "inner", Settings: join("INNER"), From: from, Want: header + all,
			Then: func(t *testing.T, o *steptest.Outcome) {
				if count := spec.TextAt(o.Scope.Doc.Node(steptest.Tested).Element(), "number_input"); count != "3" {
					t.Errorf("Kettle would read %q steps", count)
				}
			}},
		steptest.Case{Name: "full", Settings: join("FULL OUTER"), From: from, Want: header + "\n 1|a|1|null|null" + all + "\n null|null|null|3|D"},
		steptest.Case{Name: "a disabled hop", Settings: join("INNER"), From: tables{"a": keyed("1 2"), "b": keyed("2"), "c": keyed("3")},
			Want: "k:Integer|k_1:Integer\n 2|2",
			Setup: func(_ *testing.T, f *steptest.Flow) {
				spec.SetTextAt(f.Root().FindElement("order/hop[from='c']"), "enabled", "N")
			}},
		steptest.Case{Name: "a key that not all have is no missed match", Settings: join("INNER"),
			From: tables{"a": keyed("2 1"), "b": keyed("1 2"), "c": keyed("2")}, Want: "k:Integer|k_1:Integer|k_2:Integer\n 2|2|2"},
		steptest.Case{Name: "a missed match", Settings: join("FULL OUTER"),
			From: tables{"a": keyed("2 1"), "b": keyed("1 2"), "c": keyed("2")}, WantError: "the key 1 was missed"},
	)
}

func TestMergeRows(t *testing.T) {
	diff := &MergeRows{Reference: "a", Compare: "b", FlagField: "flag", Keys: []string{"k"}, Values: []string{"v"}}
	const header = "k:Integer|v|from"
	from := tables{"a": header + "\n 1|x|a\n 2|x|a\n 3|x|a\n 3|x|a", "b": header + "\n 2|null|b\n 3|x|b\n 4|x|b"}
	const want = header + "|flag\n 1|x|a|deleted\n 2|null|b|changed\n 3|x|%s|identical\n 3|x|a|deleted\n 4|x|b|new"
	steptest.Check(t,
		steptest.Case{Name: "every flag", Settings: diff, From: from, Want: fmt.Sprintf(want, "b")},
		steptest.Case{Name: "identical rows from the reference", Settings: diff, From: from, Want: fmt.Sprintf(want, "a"),
			Vars: map[string]string{identicalFromReference: "Y"}},
		steptest.Case{Name: "other fields", Settings: diff, From: tables{"a": from["a"], "b": keyed("1")}, WantError: "need the same fields"},
		steptest.Case{Name: "unsorted alike", Settings: diff, From: tables{"a": "k|v\n b|1\n a|1", "b": "k|v\n b|1\n a|2"},
			Want: "k|v|flag\n b|1|identical\n a|2|changed"},
		steptest.Case{Name: "a row would be both new and deleted", Settings: diff, From: tables{"a": "k|v\n b|1\n a|1", "b": "k|v\n a|1\n b|1"},
			WantError: `the key "a" was missed`},
	)
}

func TestSortedMerge(t *testing.T) {
	merge := &SortedMerge{[]MergeField{{"s", true}, {"k", false}}}
	steptest.Check(t,
		steptest.Case{Name: "descending counts", Settings: merge,
			From: tables{"a": "s|k:Integer\n a|9\n a|1", "b": "s|k:Integer\n a|4\n b|null", "c": "s|k:Integer", "d": "s|k:Integer\n null|0\n b|3"},
			Want: "s|k:Integer\n null|0\n a|9\n a|4\n a|1\n b|3\n b|null"},
		steptest.Case{Name: "other fields", Settings: merge, From: tables{"a": "s|k\n a|b", "b": "k|s\n a|b"}, WantError: "need the same fields"},
	)
}

func TestJoinRows(t *testing.T) {
	from := tables{"a": keyed("1 2"), "b": "y\n p\n q", "c": "z:Integer\n 1\n 2"}
	steptest.Check(t,
		steptest.Case{Name: "the main step comes first", Settings: steptest.FromXML(t, "JoinRows", "<main>b</main>"), From: tables{"a": from["a"], "b": from["b"]},
			Want: "y|k:Integer\n p|1\n p|2\n q|1\n q|2"},
		steptest.Case{Name: "a condition", From: from, Want: "k:Integer|y|z:Integer\n 1|p|2\n 1|q|2", Settings: steptest.FromXML(t, "JoinRows",
			"<compare><condition><leftvalue>k</leftvalue><function>&lt;</function><rightvalue>z</rightvalue></condition></compare>")},
		steptest.Case{Name: "an empty input", Settings: steptest.New[JoinRows](nil), From: tables{"a": from["a"], "b": "y"}, Want: "k:Integer|y"},
		steptest.Case{Name: "a folder as a URL", From: tables{"a": keyed("1"), "b": from["b"]}, Want: "k:Integer|y\n 1|p\n 1|q",
			Settings: steptest.New(func(s *JoinRows) { s.Directory = "file:///" + strings.TrimPrefix(t.TempDir(), "/") })},
	)
}
