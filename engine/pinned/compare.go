package pinned

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spoon/engine/row"
)

const mostShown = 10

func (e Expectation) compare(sent []*row.Batch) ([]string, error) {
	expected, err := e.batch()
	if err != nil {
		return nil, err
	}
	// Through a batch, so that a value which was written by hand takes its one spelling.
	want, got := tableOf(e.Step, []*row.Batch{expected}), tableOf(e.Step, sent)
	if len(sent) > 0 && expected.Len > 0 && !expected.Layout.SameShape(sent[0].Layout) {
		return []string{fmt.Sprintf("the fields are %s, expected %s", sent[0].Layout, expected.Layout)}, nil
	}
	var found []string
	if len(got.Rows) != len(want.Rows) {
		found = append(found, fmt.Sprintf("%d rows, expected %d", len(got.Rows), len(want.Rows)))
	}
	if e.AnyOrder || len(found) > 0 {
		found = slices.Concat(found, e.unmatched(want, got, "row %d is missing: %s"), e.unmatched(got, want, "row %d is not expected: %s"))
	} else {
		found = e.differentValues(want, got)
	}
	if len(found) > mostShown {
		found = append(found[:mostShown], fmt.Sprintf("and %d more differences", len(found)-mostShown))
	}
	return found, nil
}

func (e Expectation) show(f Field, cell *string) string {
	switch {
	case slices.ContainsFunc(e.Ignore, func(name string) bool { return strings.EqualFold(name, f.Name) }):
		return "*"
	case cell == nil:
		return "null"
	}
	return strconv.Quote(*cell)
}

func (e Expectation) differentValues(want, got Table) (found []string) {
	for n := range want.Rows {
		for i, f := range want.Fields {
			if a, b := e.show(f, got.Rows[n][i]), e.show(f, want.Rows[n][i]); a != b {
				found = append(found, fmt.Sprintf("row %d: %s is %s, expected %s", n+1, f.Name, a, b))
			}
		}
	}
	return found
}

// unmatched describes the rows of t that have no equal of their own in other.
func (e Expectation) unmatched(t, other Table, format string) (found []string) {
	line := func(fields []Field, r Row) string {
		cells := make([]string, len(r))
		for i, cell := range r {
			cells[i] = e.show(fields[i], cell)
		}
		return strings.Join(cells, ", ")
	}
	spare := map[string]int{}
	for _, r := range other.Rows {
		spare[line(other.Fields, r)]++
	}
	for n, r := range t.Rows {
		text := line(t.Fields, r)
		if spare[text]--; spare[text] < 0 {
			found = append(found, fmt.Sprintf(format, n+1, text))
		}
	}
	return found
}
