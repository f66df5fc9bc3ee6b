package jdk

import (
	"slices"
)

// Array is any Java array but a byte[], which is a []byte.
type Array struct {
	Elem  *Class
	Items []any
}

func (a *Array) JavaClass() *Class { return a.Elem.Array() }

// Zero is the value that a field or item of the type starts with.
func Zero(t *Class) any {
	switch {
	case t == Boolean:
		return false
	case t.IsPrimitive():
		return CastNumber(0, t)
	}
	return nil
}

// NewArray makes an array of n items.
func NewArray(elem *Class, n int) any {
	if CheckSize(n); elem == Byte {
		return make([]byte, n)
	}
	return &Array{elem, slices.Repeat([]any{Zero(elem)}, n)}
}

// ArrayOf makes an array that takes over items, which are of the type elem.
func ArrayOf(elem *Class, items []any) any {
	if elem != Byte {
		return &Array{elem, items}
	}
	b := make([]byte, len(items))
	for i, item := range items {
		b[i] = byte(LongOf(item))
	}
	return b
}

// ArrayLen is an array's length.
func ArrayLen(array any) int {
	if b, ok := array.([]byte); ok {
		return len(b)
	}
	return len(as[*Array](array).Items)
}

// ArrayGet reads an item.
func ArrayGet(array any, i int) any {
	if b, ok := array.([]byte); ok {
		return int8(b[i])
	}
	return as[*Array](array).Items[i]
}

// ArraySet writes an item.
func ArraySet(array any, i int, v any) {
	if b, ok := array.([]byte); ok {
		b[i] = byte(LongOf(v))
	} else {
		as[*Array](array).Items[i] = v
	}
}

// ItemsOf gives what an array or a collection holds. The caller must not change it.
func ItemsOf(v any) []any {
	switch v := v.(type) {
	case Collection:
		return v.Items()
	case []byte:
		items := make([]any, len(v))
		for i, b := range v {
			items[i] = int8(b)
		}
		return items
	}
	return as[*Array](v).Items
}

// CopyRange is Arrays.copyOfRange.
func CopyRange(array any, from, to int) any {
	copied := NewArray(ClassOf(NotNull(array)).Elem, to-from)
	copyItems(array, from, copied, 0, min(to, ArrayLen(array))-from)
	return copied
}

func copyItems(from any, at int, to any, into, n int) {
	if b, ok := from.([]byte); ok {
		copy(slices.Clip(as[[]byte](to))[into:into+n], slices.Clip(b)[at:at+n])
	} else {
		copy(slices.Clip(as[*Array](to).Items)[into:into+n], slices.Clip(as[*Array](from).Items)[at:at+n])
	}
}

func listing(items []any) string { return "[" + join(", ", items) + "]" }

// The array parameters are Objects, so that one function serves arrays of every type.
func arraysMembers() Members {
	return Members{Static: Funcs{
		"asList":      func(items ...any) *List { return NewList(items) },
		"stream":      func(array any) *Stream { return &Stream{ItemsOf(array)} },
		"copyOf":      func(array any, n int) any { return CopyRange(array, 0, n) },
		"copyOfRange": CopyRange,
		"equals": func(a, b any) bool {
			return Same(a, b) || a != nil && b != nil && slices.EqualFunc(ItemsOf(a), ItemsOf(b), Equals)
		},
		"hashCode": func(array any) int { return hashAll(ItemsOf(array)) },
		"toString": func(array any) string {
			if array == nil {
				return "null"
			}
			return listing(ItemsOf(array))
		},
		"sort": Overloads{
			func(array any) { slices.SortStableFunc(as[*Array](array).Items, Compare) },
			func(array *Array, order Comparator) { slices.SortStableFunc(array.Items, ordering(order)) },
		},
		"binarySearch": func(array, item any) int { return search(ItemsOf(array), item) },
		"fill": func(array, v any) {
			if elem := ClassOf(NotNull(array)).Elem; elem.IsPrimitive() && elem != Boolean {
				v = CastNumber(v, elem)
			}
			for i := range ArrayLen(array) {
				ArraySet(array, i, v)
			}
		},
	}}
}

func search(items []any, item any) int {
	at, found := slices.BinarySearchFunc(items, item, Compare)
	if !found {
		return -at - 1
	}
	return at
}

func init() {
	StandsFor[*Array](Object.Array())
	StandsFor[ObjectArray](Object.Array())
	Declare(Decl{Name: "java.util.Arrays", Members: arraysMembers})
}
