// Package row holds what flows along hops: layouts, and batches of typed columns.
package row

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spoon/engine/value"
)

// Layout is the fields of a stream, in order. It is never changed; its methods return new ones.
type Layout struct {
	Fields []value.Meta
}

// NewLayout makes a layout of the fields, named as Add names them.
func NewLayout(fields ...value.Meta) *Layout { return new(Layout).Add(fields...) }

// Len is the number of fields.
func (l *Layout) Len() int { return len(l.Fields) }

// Names lists the fields' names.
func (l *Layout) Names() []string {
	names := make([]string, len(l.Fields))
	for i := range l.Fields {
		names[i] = l.Fields[i].Name
	}
	return names
}

// Index is the place of the named field, or -1. As in Kettle, case does not matter.
func (l *Layout) Index(name string) int {
	for i := range l.Fields {
		if strings.EqualFold(l.Fields[i].Name, name) {
			return i
		}
	}
	return -1
}

// Find is Index for a field that must exist.
func (l *Layout) Find(name string) (int, error) {
	if i := l.Index(name); i >= 0 {
		return i, nil
	}
	return -1, &MissingFieldError{Name: name, Among: l}
}

// FindAll is Find for several fields.
func (l *Layout) FindAll(names []string) ([]int, error) {
	places := make([]int, len(names))
	for i, name := range names {
		var err error
		if places[i], err = l.Find(name); err != nil {
			return nil, err
		}
	}
	return places, nil
}

// Add appends fields. As in Kettle, a name that is taken becomes name_1, name_2 and so on.
func (l *Layout) Add(fields ...value.Meta) *Layout {
	out := &Layout{Fields: append(make([]value.Meta, 0, l.Len()+len(fields)), l.Fields...)}
	for _, field := range fields {
		wanted := field.Name
		for n := 1; wanted != "" && out.Index(field.Name) >= 0; n++ {
			field.Name = wanted + "_" + strconv.Itoa(n)
		}
		out.Fields = append(out.Fields, field)
	}
	return out
}

// With replaces the field at i.
func (l *Layout) With(i int, field value.Meta) *Layout {
	out := &Layout{Fields: slices.Clone(l.Fields)}
	out.Fields[i] = field
	return out
}

// Select keeps the fields at the given places, in that order.
func (l *Layout) Select(places []int) *Layout {
	fields := make([]value.Meta, len(places))
	for i, place := range places {
		fields[i] = l.Fields[place]
	}
	return NewLayout(fields...)
}

// Others lists the places of the fields that have none of the names.
func (l *Layout) Others(names ...string) (places []int) {
	for i, field := range l.Fields {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, field.Name) }) {
			places = append(places, i)
		}
	}
	return places
}

// SameShape reports whether both layouts have the same names and types in the same order.
func (l *Layout) SameShape(other *Layout) bool {
	return slices.EqualFunc(l.Fields, other.Fields, func(a, b value.Meta) bool {
		return a.Type == b.Type && strings.EqualFold(a.Name, b.Name)
	})
}

// String lists names and types, for messages.
func (l *Layout) String() string {
	parts := make([]string, len(l.Fields))
	for i := range l.Fields {
		parts[i] = l.Fields[i].Name + " " + l.Fields[i].Type.String()
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// MissingFieldError says that a setting names a field which the stream lacks.
type MissingFieldError struct {
	Name  string
	Among *Layout
}

func (e *MissingFieldError) Error() string {
	if e.Among.Len() == 0 {
		return fmt.Sprintf("there is no field %q: the input has no fields", e.Name)
	}
	return fmt.Sprintf("there is no field %q; the input has %s", e.Name, strings.Join(e.Among.Names(), ", "))
}
