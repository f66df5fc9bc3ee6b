package formula

import (
	"slices"
	"strings"
)

func (e *evaluator) listOf(items []operand) operand {
	e.lists = append(e.lists, items)
	return operand{head: head{kind: list}, n: int64(len(e.lists) - 1)}
}

// flat gives the values in a new slice, with each list's items in its place.
func (e *evaluator) flat(values []operand) []operand {
	var all []operand
	for _, v := range values {
		if v.kind == list {
			all = append(all, e.lists[v.n]...)
		} else {
			all = append(all, v)
		}
	}
	return all
}

func (e *evaluator) holds(values []operand, wanted operand) bool {
	return slices.ContainsFunc(values, func(v operand) bool {
		if v.kind == list {
			return e.holds(e.lists[v.n], wanted)
		}
		return e.compare(v, wanted) == 0
	})
}

func (e *evaluator) slice(from, n int) operand {
	items := e.flat(e.args[:1])
	if from < 0 || n < 0 {
		return failed("a place or a length in a list is out of range")
	}
	return e.listOf(items[min(from, len(items)):min(from+n, len(items))])
}

func csvArray(e *evaluator) operand {
	separator, quote := e.textOr(2, ","), e.textOr(3, `"`)
	quoting := e.truth(1) && quote != ""
	var items []operand
	pending := ""
	for piece := range strings.SplitSeq(e.text(0), separator) {
		piece = pending + piece
		if pending = ""; quoting && strings.Count(piece, quote)%2 == 1 {
			pending = piece + separator
			continue
		}
		if inner, ok := strings.CutPrefix(piece, quote); ok && quoting {
			piece = strings.ReplaceAll(strings.TrimSuffix(inner, quote), quote+quote, quote)
		}
		items = append(items, ofText(piece))
	}
	if pending != "" {
		return failed("a quote in %q is not closed", e.text(0))
	}
	return e.listOf(items)
}

func csvText(e *evaluator) operand {
	var texts []string
	quote := e.textOr(3, `"`)
	for _, item := range e.flat(e.args[:1]) {
		s := e.toText(item).text
		if e.truth(1) {
			s = quote + strings.ReplaceAll(s, quote, quote+quote) + quote
		}
		texts = append(texts, s)
	}
	return ofText(strings.Join(texts, e.textOr(2, ",")))
}

func listFunctions() table {
	return table{
		"CSVARRAY": takes(1, 4, csvArray), "CSVTEXT": takes(1, 4, csvText),

		"ARRAYCONCATENATE": takes(0, many, func(e *evaluator) operand { return e.listOf(e.flat(e.args)) }),
		"ARRAYLEFT":        takes(1, 2, func(e *evaluator) operand { return e.slice(0, e.count(1, 1)) }),
		"ARRAYMID":         takes(3, 3, func(e *evaluator) operand { return e.slice(e.count(1, 1)-1, e.count(2, 0)) }),
		"ARRAYRIGHT": takes(1, 2, func(e *evaluator) operand {
			return e.slice(max(len(e.flat(e.args[:1]))-e.count(1, 1), 0), e.count(1, 1))
		}),
		"ARRAYCONTAINS": takes(2, many, func(e *evaluator) operand {
			return ofTruth(!slices.ContainsFunc(e.args[1:], func(wanted operand) bool { return !e.holds(e.args[:1], wanted) }))
		}),
	}
}
