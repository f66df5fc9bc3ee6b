package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"spoon/engine/analysis/check"
	"spoon/graph"
)

func printReports(out io.Writer, reports []report) error {
	w := bufio.NewWriter(out)
	kinds, missing, unopened := map[string]int{}, map[string]int{}, 0
	for _, r := range reports {
		var seen []string
		for _, p := range r.Problems {
			fmt.Fprintln(w, p.in(r.File))
			if kind := fmt.Sprintf("%s (%s)", p.Kind, p.Severity); !slices.Contains(seen, kind) {
				seen = append(seen, kind)
				kinds[kind]++
			}
		}
		for _, id := range r.Unsupported {
			missing[id]++
		}
		if !r.Opens {
			unopened++
		}
	}
	if len(kinds) > 0 {
		fmt.Fprintln(w)
	}
	printShare(w, reports, graph.Transformation)
	printShare(w, reports, graph.Job)
	if unopened > 0 {
		fmt.Fprintf(w, "%s cannot be opened\n", count(unopened, "file"))
	}
	printTally(w, "Files by kind of problem", kinds)
	printTally(w, "Files by missing type", missing)
	return w.Flush()
}

func printShare(w io.Writer, reports []report, kind graph.Kind) {
	var all, lacking, faulty int
	for _, r := range reports {
		if r.Kind != kind.String() {
			continue
		}
		all++
		if slices.ContainsFunc(r.Problems, func(p problem) bool { return p.Severity == check.Error && p.Kind.Lacking() }) {
			lacking++
		} else if r.fails() {
			faulty++
		}
	}
	if all > 0 {
		fmt.Fprintf(w, "%s: %d with no error, %d needing something that is not supported, %d with other errors\n",
			count(all, kind.String()), all-lacking-faulty, lacking, faulty)
	}
}

func printTally(w io.Writer, title string, tally map[string]int) {
	if len(tally) > 0 {
		fmt.Fprintf(w, "\n%s:\n", title)
	}
	commonestFirst := func(a, b string) int { return cmp.Or(tally[b]-tally[a], cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(tally), commonestFirst) {
		fmt.Fprintf(w, "%6d  %s\n", tally[name], name)
	}
}
