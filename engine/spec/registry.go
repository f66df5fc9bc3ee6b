package spec

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// About is what the palette and the reference say of a step or entry type.
type About struct {
	ID          string   // Kettle's, in a document's <type>
	Aliases     []string // other ids for the same thing
	Name        string
	Category    string
	Icon        string   // category/glyph, for assets.Icon
	Help        string   // Markdown; the first sentence is the summary
	Differences []string // from Kettle, one line each
	SideEffects bool     // it writes, sends, runs or deletes something
	Hidden      bool     // old documents use it, but the palette does not offer it
}

// Type is a declared step or entry type whose settings implement S.
type Type[S any] struct {
	About
	settings reflect.Type
}

// Declare makes a type from its settings struct T, a pointer to which implements S.
func Declare[S, T any](about About) Type[S] {
	if _, ok := any(new(T)).(S); !ok {
		panic(fmt.Sprintf("the settings of %s are not a %s", about.ID, reflect.TypeFor[S]()))
	}
	return Type[S]{About: about, settings: reflect.TypeFor[T]()}
}

// Described gives the type's About.
func (t *Type[S]) Described() About { return t.About }

// Schema describes the type's settings.
func (t *Type[S]) Schema() *Schema { return schemaOf(t.settings) }

// Declares reports whether settings is this type's struct.
func (t *Type[S]) Declares(settings S) bool { return reflect.TypeOf(settings).Elem() == t.settings }

// New makes the settings of a new step or entry.
func (t *Type[S]) New() S {
	r := Of(reflect.New(t.settings).Interface())
	r.Reset()
	return r.Settings().(S)
}

// Read gives the settings in a step's or entry's element, with variables as written.
func (t *Type[S]) Read(el *etree.Element) S {
	r := Of(reflect.New(t.settings).Interface())
	r.Read(el)
	return r.Settings().(S)
}

// Expand is a copy of settings in which those that take variables have them replaced.
func Expand[S any](settings S, expand func(string) string) S {
	return Of(settings).Expanded(expand).Settings().(S)
}

// Registry holds the types of one kind. It is filled while the program starts, and only read afterwards.
type Registry[T interface{ Described() About }] struct {
	byID map[string]T
	all  []T
}

// Add registers a type under its id and aliases.
func (r *Registry[T]) Add(t T) {
	if r.byID == nil {
		r.byID = map[string]T{}
	}
	about := t.Described()
	for _, id := range append([]string{about.ID}, about.Aliases...) {
		if _, taken := r.byID[strings.ToLower(id)]; taken {
			panic("two types have the id " + id)
		}
		r.byID[strings.ToLower(id)] = t
	}
	r.all = append(r.all, t)
}

// Lookup finds a type by id. Kettle sometimes saves several ids with commas between them.
func (r *Registry[T]) Lookup(id string) (T, bool) {
	first, _, _ := strings.Cut(id, ",")
	t, ok := r.byID[strings.ToLower(strings.TrimSpace(first))]
	return t, ok
}

// All lists the types by category and name.
func (r *Registry[T]) All() []T {
	return slices.SortedFunc(slices.Values(r.all), func(x, y T) int {
		a, b := x.Described(), y.Described()
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
}
