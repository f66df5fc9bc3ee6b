package xpath

import (
	"math"
	"slices"

	"spoon/engine/steps/xml/xmltree"
)

var arithmetic = map[string]func(x, y float64) float64{
	"+":   func(x, y float64) float64 { return x + y },
	"-":   func(x, y float64) float64 { return x - y },
	"*":   func(x, y float64) float64 { return x * y },
	"div": func(x, y float64) float64 { return x / y },
	"mod": math.Mod,
}

var comparisons = map[string]func(x, y float64) bool{
	"=":  func(x, y float64) bool { return x == y },
	"!=": func(x, y float64) bool { return x != y },
	"<":  func(x, y float64) bool { return x < y },
	"<=": func(x, y float64) bool { return x <= y },
	">":  func(x, y float64) bool { return x > y },
	">=": func(x, y float64) bool { return x >= y },
}

func operate(operator string, left, right expr) expr {
	if compute := arithmetic[operator]; compute != nil {
		x, y := left.asNumber(), right.asNumber()
		return expr{number: func(c Context) float64 { return compute(x(c), y(c)) }}
	}
	if comparisons[operator] != nil {
		return expr{truth: compare(operator, left, right)}
	}
	x, y := left.asTruth(), right.asTruth()
	if operator == "or" {
		return expr{truth: func(c Context) bool { return x(c) || y(c) }}
	}
	return expr{truth: func(c Context) bool { return x(c) && y(c) }}
}

// compare follows section 3.4 of the standard: a set of nodes compares true when any of them does.
func compare(operator string, left, right expr) func(Context) bool {
	equality := operator == "=" || operator == "!="
	hasTruth, hasNumber := left.truth != nil || right.truth != nil, left.number != nil || right.number != nil
	if hasTruth && (equality || left.nodes != nil || right.nodes != nil) {
		left, right = expr{truth: left.asTruth()}, expr{truth: right.asTruth()}
	}
	if equality && !hasTruth && !hasNumber {
		same := func(text string) string { return text }
		holds := func(x, y string) bool { return x == y == (operator == "=") }
		return anyPair(members(left, left.asText(), same), members(right, right.asText(), same), holds)
	}
	return anyPair(members(left, left.asNumber(), parseNumber), members(right, right.asNumber(), parseNumber), comparisons[operator])
}

// members gives the value of each of an expression's nodes, or else its one value.
func members[T any](e expr, whole func(Context) T, ofNode func(string) T) func(Context) []T {
	return func(c Context) []T {
		if e.nodes == nil {
			return []T{whole(c)}
		}
		return mapNodes(c, e.nodes(c), ofNode)
	}
}

func mapNodes[T any](c Context, nodes []xmltree.Node, of func(string) T) []T {
	values := make([]T, len(nodes))
	for i, n := range nodes {
		values[i] = of(c.Tree.Text(n))
	}
	return values
}

func anyPair[T any](left, right func(Context) []T, holds func(x, y T) bool) func(Context) bool {
	return func(c Context) bool {
		xs := left(c)
		return len(xs) > 0 && slices.ContainsFunc(right(c), func(y T) bool {
			return slices.ContainsFunc(xs, func(x T) bool { return holds(x, y) })
		})
	}
}
