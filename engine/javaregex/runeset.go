package javaregex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

type runeRange struct{ lo, hi rune }

// runeSet is a set of characters as sorted ranges that do not touch.
type runeSet []runeRange

// ranges reads pairs of bounds, such as "az09".
func ranges(bounds string) runeSet {
	var set runeSet
	for pair := range slices.Chunk([]rune(bounds), 2) {
		set = append(set, runeRange{pair[0], pair[1]})
	}
	return set.union(nil)
}

// tableRanges gives a Unicode category, script or property; nil when there is none of the name.
func tableRanges(name string) runeSet {
	var set runeSet
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			set = append(set, runeRange{lo, hi})
			return
		}
		for r := lo; r <= hi; r += stride {
			set = append(set, runeRange{r, r})
		}
	}
	script := name[:1] + strings.ToLower(name[1:])
	table := cmp.Or(unicode.Categories[name], unicode.Scripts[name], unicode.Scripts[script], unicode.Properties[name], new(unicode.RangeTable))
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return set
}

// union also accepts ranges that are out of order or overlap.
func (s runeSet) union(other runeSet) runeSet {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b runeRange) int { return cmp.Compare(a.lo, b.lo) })
	var out runeSet
	for _, r := range all {
		if last := len(out) - 1; last >= 0 && r.lo <= out[last].hi+1 {
			out[last].hi = max(out[last].hi, r.hi)
		} else {
			out = append(out, r)
		}
	}
	return out
}

func (s runeSet) negated() runeSet {
	var out runeSet
	from := rune(0)
	for _, r := range s {
		if r.lo > from {
			out = append(out, runeRange{from, r.lo - 1})
		}
		from = r.hi + 1
	}
	if from <= unicode.MaxRune {
		out = append(out, runeRange{from, unicode.MaxRune})
	}
	return out
}

// String is the set as a class that both engines read.
func (s runeSet) String() string {
	if len(s) == 0 {
		return `[^\s\S]`
	}
	var out strings.Builder
	for _, r := range s {
		out.WriteString(escapeRune(r.lo) + "-" + escapeRune(r.hi))
	}
	return "[" + out.String() + "]"
}

func escapeRune(r rune) string { return fmt.Sprintf(`\x{%x}`, r) }
