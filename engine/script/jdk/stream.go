package jdk

import (
	"slices"
)

// The interfaces that a script's own classes and functions may implement.
type (
	// Comparator is java.util.Comparator. Null is the natural order.
	Comparator any
	predicate  any
	function   any
	consumer   any
)

// comparatorFunc is a Comparator of the library's.
type comparatorFunc struct{ compare func(a, b any) int }

func comparator(compare func(a, b any) int) Comparator { return &comparatorFunc{compare} }

func (*comparatorFunc) JavaClass() *Class { return Lookup("java.util.Comparator") }

func invoke(object any, name string, args ...any) any {
	result, ok := as[Scripted](NotNull(object)).Invoke(name, args...)
	if !ok {
		Throw("UnsupportedOperationException", "%s has no method %s", ClassOf(object), name)
	}
	return result
}

func ordering(order Comparator) func(a, b any) int {
	switch order := order.(type) {
	case nil:
		return Compare
	case *comparatorFunc:
		return order.compare
	}
	return func(a, b any) int { return int(LongOf(invoke(order, "compare", a, b))) }
}

func reverse(order Comparator) Comparator {
	compare := ordering(order)
	return comparator(func(a, b any) int { return compare(b, a) })
}

func asTest(p predicate) func(any) bool {
	return func(item any) bool { return invoke(p, "test", item) == true }
}

// Stream does each operation at once, on all its items.
type Stream struct{ items []any }

// Collector is java.util.stream.Collector.
type Collector struct{ collect func(items []any) any }

func setOf(items []any, order mapOrder) *Set {
	s := &Set{class: Lookup("java.util.HashSet"), of: newMap(nil, order)}
	addAll(s, items)
	return s
}

func streamMembers() Members {
	type S = *Stream
	sorted := func(s S, order Comparator) S {
		return &Stream{slices.SortedStableFunc(slices.Values(s.items), ordering(order))}
	}
	fails := func(p predicate) func(any) bool { return func(item any) bool { return !asTest(p)(item) } }
	return Members{
		Static: Funcs{"of": func(items ...any) S { return &Stream{items} }},
		Methods: Funcs{
			"map": func(s S, f function) S {
				mapped := make([]any, len(s.items))
				for i, item := range s.items {
					mapped[i] = invoke(f, "apply", item)
				}
				return &Stream{mapped}
			},
			"forEach": func(s S, c consumer) {
				for _, item := range s.items {
					invoke(c, "accept", item)
				}
			},
			"filter":   func(s S, p predicate) S { return &Stream{slices.DeleteFunc(slices.Clone(s.items), fails(p))} },
			"anyMatch": func(s S, p predicate) bool { return slices.ContainsFunc(s.items, asTest(p)) },
			"allMatch": func(s S, p predicate) bool { return !slices.ContainsFunc(s.items, fails(p)) },
			"sorted":   Overloads{sorted, func(s S) S { return sorted(s, nil) }},
			"distinct": func(s S) S { return &Stream{setOf(s.items, byInsertion).Items()} },
			"limit":    func(s S, n int64) S { return &Stream{s.items[:min(n, int64(len(s.items)))]} },
			"skip":     func(s S, n int64) S { return &Stream{s.items[min(n, int64(len(s.items))):]} },
			"count":    func(s S) int64 { return int64(len(s.items)) },
			"toArray":  func(s S) []any { return s.items },
			"collect":  func(s S, c *Collector) any { return c.collect(s.items) },
		},
	}
}

func collectorsMembers() Members {
	joining := func(separator, prefix, suffix string) *Collector {
		return &Collector{func(items []any) any { return prefix + join(separator, items) + suffix }}
	}
	return Members{Static: Funcs{
		"toList":  func() *Collector { return &Collector{func(items []any) any { return NewList(slices.Clone(items)) }} },
		"toSet":   func() *Collector { return &Collector{func(items []any) any { return setOf(items, byHash) }} },
		"joining": Overloads{joining, func() *Collector { return joining("", "", "") }, func(s string) *Collector { return joining(s, "", "") }},
	}}
}

func init() {
	declare := func(name string, standIn any, methods func() Funcs) {
		Declare(Decl{Name: name, Go: []any{standIn}, Members: func() Members { return Members{Methods: methods()} }})
	}
	declare("java.util.Comparator", (*Comparator)(nil), func() Funcs {
		return Funcs{"compare": func(c Comparator, a, b any) int { return ordering(c)(a, b) }, "reversed": reverse}
	})
	declare("java.util.function.Predicate", (*predicate)(nil), func() Funcs {
		return Funcs{"test": func(p, item any) bool { return asTest(p)(item) }}
	})
	declare("java.util.function.Function", (*function)(nil), func() Funcs {
		return Funcs{"apply": func(f, item any) any { return invoke(f, "apply", item) }}
	})
	declare("java.util.function.Consumer", (*consumer)(nil), func() Funcs {
		return Funcs{"accept": func(c, item any) { invoke(c, "accept", item) }}
	})
	Declare(Decl{Name: "java.util.stream.Stream", Go: []any{(*Stream)(nil)}, Members: streamMembers})
	Declare(Decl{Name: "java.util.stream.Collector", Go: []any{(*Collector)(nil)}})
	Declare(Decl{Name: "java.util.stream.Collectors", Members: collectorsMembers})
}

// IsInterface reports whether a script's class or function may implement c.
func IsInterface(c *Class) bool {
	switch c.Name {
	case "java.lang.Comparable", "java.util.Comparator", "java.util.function.Predicate", "java.util.function.Function", "java.util.function.Consumer":
		return true
	}
	return c == Object
}
