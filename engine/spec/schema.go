package spec

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"spoon/engine/value"
)

var (
	schemasMu sync.Mutex
	schemas   = map[reflect.Type]*Schema{}
)

// schemaOf builds a struct's schema on first use. A faulty declaration is a bug, and panics.
func schemaOf(t reflect.Type) *Schema {
	schemasMu.Lock()
	defer schemasMu.Unlock()
	return structSchema(t)
}

func structSchema(t reflect.Type) *Schema {
	if known, ok := schemas[t]; ok {
		return known
	}
	// Entered before it is filled, so that a list may hold items of its owner's type.
	schema := new(Schema)
	schemas[t] = schema
	d := &declarer{schema: schema}
	d.addFields(t, nil, "")
	for _, s := range schema.Settings {
		for _, when := range s.When {
			d.place(when.Setting, t)
		}
		if s.Excludes != "" {
			d.place(s.Excludes, t)
		}
	}
	for _, m := range d.moves {
		schema.Settings = slices.DeleteFunc(schema.Settings, func(s *Setting) bool { return s == m.setting })
		at := d.place(m.after, t)
		m.setting.Tab, m.setting.Group = schema.Settings[at].Tab, schema.Settings[at].Group
		schema.Settings = slices.Insert(schema.Settings, at+1, m.setting)
	}
	return schema
}

// declarer remembers the tab and group that carry on from one field to the next.
type declarer struct {
	schema     *Schema
	tab, group string
	moves      []move
}

type move struct {
	setting *Setting
	after   string
}

func (d *declarer) place(name string, in reflect.Type) int {
	at := slices.IndexFunc(d.schema.Settings, func(s *Setting) bool { return s.Name == name })
	if at < 0 {
		panic(fmt.Sprintf("%s has no setting %s", in, name))
	}
	return at
}

func (d *declarer) addFields(t reflect.Type, index []int, prefix string) {
	for field := range t.Fields() {
		if tab, ok := field.Tag.Lookup("tab"); ok {
			d.tab, d.group = tab, ""
		}
		if group, ok := field.Tag.Lookup("group"); ok {
			d.group = group
		}
		at := append(slices.Clone(index), field.Index...)
		switch {
		case field.Type.Kind() == reflect.Struct && (field.Anonymous || field.IsExported()):
			first := len(d.schema.Settings)
			d.addFields(field.Type, at, path.Join(prefix, field.Tag.Get("path")))
			for _, s := range d.schema.Settings[first:] {
				s.When = slices.Concat(s.When, parseWhen(field.Tag.Get("when")), parseWhen(field.Tag.Get("when."+s.Name)))
				s.Label = cmp.Or(field.Tag.Get("label."+s.Name), s.Label)
			}
		case field.IsExported():
			s := declare(field, prefix)
			s.index, s.Tab, s.Group = at, d.tab, d.group
			d.schema.Settings = append(d.schema.Settings, s)
			if after := field.Tag.Get("after"); after != "" {
				d.moves = append(d.moves, move{s, after})
			}
		}
	}
}

func declare(field reflect.StructField, prefix string) *Setting {
	tag := field.Tag.Get
	if tag("path") == "" {
		panic(fmt.Sprintf("the setting %s has no path", field.Name))
	}
	s := &Setting{
		Name: field.Name, Label: tag("label"), Help: tag("help"), Default: tag("default"), Fill: Fill(tag("fill")),
		Editor: tag("editor"), From: tag("from"), Unsupported: tag("unsupported"), Inert: tag("inert"),
		Inject: split(tag("inject"), "|"), When: parseWhen(tag("when")), Button: tag("button"), Excludes: tag("excludes"),
		Beside: slices.Contains(split(tag("is"), ","), "beside"),
	}
	for _, p := range split(tag("path"), "|") {
		s.Paths = append(s.Paths, path.Join(prefix, p))
	}
	switch {
	case field.Type.Kind() != reflect.Slice:
		s.declareScalar(field.Type, field.Tag)
	case field.Type.Elem().Kind() == reflect.Struct:
		s.Kind, s.Item, s.Required = List, structSchema(field.Type.Elem()), slices.Contains(split(tag("is"), ","), "required")
	default:
		item := &Setting{Name: field.Name, Paths: []string{"."}, Label: cmp.Or(tag("item"), s.Label), From: s.From, Inject: s.Inject}
		item.declareScalar(field.Type.Elem(), field.Tag)
		s.Kind, s.Item, s.Required, item.Required = List, &Schema{Settings: []*Setting{item}}, item.Required, false
	}
	return s
}

func (s *Setting) declareScalar(t reflect.Type, tag reflect.StructTag) {
	for _, choice := range split(tag.Get("choices"), "|") {
		code, label, _ := strings.Cut(choice, "=")
		s.Choices = append(s.Choices, Choice{Code: code, Label: cmp.Or(label, code)})
	}
	if chooser, ok := reflect.TypeAssert[Chooser](reflect.Zero(t)); ok {
		s.Choices = chooser.Choices()
	}
	s.declareType(t)
	s.yes, s.no, _ = strings.Cut(cmp.Or(tag.Get("spell"), "Y/N"), "/")
	for _, word := range split(tag.Get("is"), ",") {
		switch word {
		case "vars":
			s.Vars = true
		case "ownvars":
			s.OwnVars = true
		case "suggested":
			s.Suggested = true
		case "beside":
		case "required":
			s.Required = true
		case "open":
			s.Open = true
		case "loose":
			s.Loose = true
		default:
			if s.Role = Role(word); !slices.Contains(roles, s.Role) {
				panic(fmt.Sprintf("the setting %s is %q, which means nothing", s.Name, word))
			}
		}
	}
	var given bool
	if s.New, given = tag.Lookup("new"); !given {
		s.New = s.Default
	}
}

func (s *Setting) declareType(t reflect.Type) {
	switch {
	case t == reflect.TypeFor[value.Type]():
		s.Role, s.Loose, s.Default = DataType, true, cmp.Or(s.Default, value.None.String())
		for _, choice := range append(slices.Clone(value.Types), value.None) {
			s.Choices = append(s.Choices, Choice{Code: choice.String(), Label: choice.String()})
		}
	case t == reflect.TypeFor[value.Trim]():
		s.Role, s.Loose, s.Default = Trimming, true, cmp.Or(s.Default, string(value.TrimNone))
		for _, choice := range []value.Trim{value.TrimNone, value.TrimLeft, value.TrimRight, value.TrimBoth} {
			s.Choices = append(s.Choices, Choice{Code: string(choice), Label: string(choice)})
		}
	case t == reflect.TypeFor[Number]():
		s.Vars = true
	case t.Kind() == reflect.Bool:
		s.Kind, s.Default = Flag, cmp.Or(s.Default, "N")
	case t.Kind() == reflect.Int || t.Kind() == reflect.Int64:
		s.Kind, s.Default = Integer, cmp.Or(s.Default, "0")
	case t.Kind() != reflect.String:
		panic(fmt.Sprintf("the setting %s has the type %s, which documents cannot hold", s.Name, t))
	}
}

func parseWhen(tag string) (all []When) {
	for _, text := range split(tag, "&") {
		text, negated := strings.CutPrefix(text, "!")
		name, values, _ := strings.Cut(text, "=")
		all = append(all, When{Setting: name, Values: split(values, "|"), Negated: negated})
	}
	return all
}

func split(text, separator string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, separator)
}
