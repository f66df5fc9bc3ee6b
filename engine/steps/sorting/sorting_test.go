package sorting

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spoon/engine/step"
	"spoon/engine/step/steptest"
)

func up(name string) SortField {
	return SortField{Name: name, Ascending: true, CaseSensitive: true, Strength: "2"}
}

func sortBy(fields ...SortField) *SortRows { return &SortRows{Fields: fields} }

const mixed = `
	s    | n:Integer
	b    | 1
	A    | 2
	null | 3
	a    | 4
	B    | 5
	a    | 6`

func TestSortRows(t *testing.T) {
	steptest.Check(t,
		steptest.Case{Name: "nulls and capitals first", Settings: sortBy(up("s")), In: mixed,
			Want: "s|n:Integer\n null|3\n A|2\n B|5\n a|4\n a|6\n b|1"},
		steptest.Case{Name: "descending and ignoring case is still stable", Settings: sortBy(SortField{Name: "s", Strength: "2"}), In: mixed,
			Want: "s|n:Integer\n b|1\n B|5\n A|2\n a|4\n a|6\n null|3"},
		steptest.Case{Name: "unique keeps the first", In: mixed,
			Settings: &SortRows{UniqueRows: true, Fields: []SortField{{Name: "s", Ascending: true, Strength: "2"}}},
			Want:     "s|n:Integer\n null|3\n A|2\n b|1"},
		steptest.Case{Name: "presorted runs are sorted apart",
			Settings: sortBy(SortField{Name: "g", Ascending: true, Presorted: true, Strength: "2"}, up("n")),
			In:       "g|n:Integer\n b|2\n b|1\n a|3\n a|-3\n b|0", Want: "g|n:Integer\n b|1\n b|2\n a|-3\n a|3\n b|0"},
		steptest.Case{Name: "no fields", Settings: sortBy(), In: mixed, Want: mixed},
		steptest.Case{Name: "an old file is case sensitive", In: "s\n a\n B", Want: "s\n B\n a",
			Settings: steptest.FromXML(t, "SortRows", "<fields><field><name>s</name><ascending>Y</ascending></field></fields>")},
		steptest.Case{Name: "a folder from another machine", In: "s\n b\n a", Want: "s\n a\n b",
			Settings: &SortRows{Directory: `Q:\temp`, Fields: []SortField{up("s")}}},
		steptest.Case{Name: "unknown field", Settings: sortBy(up("nope")), In: mixed, WantError: `no field "nope"`},
	)
}

func TestEqualKeysKeepTheirOrderAcrossSpills(t *testing.T) {
	table := steptest.RandomTable(1, 3000, 40)
	got := steptest.CheckSpilling(t, steptest.Case{Settings: sortBy(up("k")), In: table})
	want := steptest.Lines(steptest.Table(t, table))
	key := func(line string) int {
		if k, err := strconv.Atoi(strings.Fields(line)[0]); err == nil {
			return k
		}
		return -1
	}
	slices.SortStableFunc(want[1:], func(a, b string) int { return cmp.Compare(key(a), key(b)) })
	if !slices.Equal(got, want) {
		t.Error("the rows are not in a stable order")
	}
}

func TestSortsOfOneStreamKeepTheirOwnStrengths(t *testing.T) {
	f := steptest.NewFlow(t)
	f.Step("in", steptest.Rows(steptest.Table(t, "s\n é\n E\n e"))).CreateElement("distribute").SetText("N")
	want := map[string]string{"0": "s\n é\n E\n e", "1": "s\n E\n e\n é", "2": "s\n e\n E\n é"}
	for strength := range want {
		f.Step(strength, sortBy(SortField{Name: "s", Ascending: true, Collated: true, Strength: strength}))
		f.Hops("in", strength)
	}
	o := f.Run()
	for strength, table := range want {
		steptest.Equal(t, "strength "+strength, o.Sent(strength), table, false)
	}
}

func TestUnique(t *testing.T) {
	const runs = "s|n:Integer\n a|1\n A|2\n a|3\n a|3\n null|5\n null|6\n a|7"
	loosely := []UniqueField{{Name: "s", IgnoreCase: true}}
	steptest.Check(t,
		steptest.Case{Name: "only neighbours", Settings: &Unique{Fields: []UniqueField{{Name: "s"}}}, In: runs,
			Want: "s|n:Integer\n a|1\n A|2\n a|3\n null|5\n a|7"},
		steptest.Case{Name: "the whole row", Settings: &Unique{}, In: runs,
			Want: "s|n:Integer\n a|1\n A|2\n a|3\n null|5\n null|6\n a|7"},
		steptest.Case{Name: "counted and redirected", In: runs,
			Settings:     &Unique{CountRows: true, CountField: "c", Fields: loosely, Duplicates: Duplicates{Redirect: true}},
			Want:         "s|n:Integer|c:Integer\n a|1|4\n null|5|2\n a|7|1",
			WantRejected: "s|n:Integer|error_field\n A|2|s\n a|3|s\n a|3|s\n null|6|s"},
		steptest.Case{Name: "an error hop gets nothing unless asked", Settings: &Unique{Fields: loosely}, In: runs,
			Want: "s|n:Integer\n a|1\n null|5\n a|7", WantRejected: "s|n:Integer|error_field"},
	)
}

func TestUniqueRowsByHashSet(t *testing.T) {
	by := func(name string) *UniqueRowsByHashSet {
		return &UniqueRowsByHashSet{Fields: []step.NamedField{{Name: name}}, Duplicates: Duplicates{Redirect: true}}
	}
	steptest.Check(t,
		steptest.Case{Name: "anywhere, and case matters", Settings: by("s"), In: mixed,
			Want: "s|n:Integer\n b|1\n A|2\n null|3\n a|4\n B|5", WantRejected: "s|n:Integer|error_field\n a|6|s"},
		steptest.Case{Name: "keys with one Java hash code", Settings: by("s"), In: "s\n Aa\n BB", Want: "s\n Aa\n BB"},
		steptest.Case{Name: "1.0 and 1.00", Settings: by("b"), In: "b:BigNumber\n 1.0\n 1.00", Want: "b:BigNumber\n 1.0"},
	)
	steptest.CheckSpilling(t, steptest.Case{Settings: by("k"), In: steptest.RandomTable(2, 3000, 1500)})
}
