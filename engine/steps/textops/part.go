package textops

import (
	"cmp"
	"fmt"
	"strings"

	"spoon/engine/step"
	"spoon/engine/value"
)

// PartFormat says how a part of a text becomes a field's value.
type PartFormat struct {
	step.FieldFormat
	NullIf string     `path:"nullif" label:"Null if" inject:"NULL_IF"`
	IfNull string     `path:"ifnull" label:"Default" inject:"DEFAULT"`
	Trim   value.Trim `path:"trimtype" label:"Trim type" inject:"TRIM_TYPE"`
}

func (f PartFormat) meta(name string) value.Meta {
	m := f.Meta(name)
	m.Type, m.Trim = cmp.Or(m.Type, value.String), f.Trim
	return m
}

// partReader turns a column of parts, which it may change, into the field's values.
type partReader func(parts *value.Column) (*value.Column, []value.Fault)

func (f PartFormat) reader(env *value.Env, name, code string) (partReader, error) {
	meta := f.meta(name)
	asText := meta
	asText.Type = value.String
	converter, err := env.Converter(asText, meta)
	if err != nil {
		return nil, fmt.Errorf("the field %q: %w", name, err)
	}
	return func(parts *value.Column) (*value.Column, []value.Fault) {
		for i, text := range parts.Strings {
			text = f.clean(text)
			if text == "" && (meta.Type != value.String || parts.Strings[i] == "" && !env.EmptyIsNotNull) {
				parts.Set(i, value.Null)
			} else {
				parts.Set(i, value.OfString(text))
			}
		}
		column, faults := converter.ConvertColumn(parts)
		for i := range faults {
			faults[i].Field, faults[i].Code = name, code
		}
		return column, faults
	}, nil
}

func (f PartFormat) clean(text string) string {
	meansNull := func(text string) bool { return strings.EqualFold(strings.TrimRight(text, " "), f.NullIf) }
	if f.IfNull != "" && (text == "" || meansNull(text)) {
		text = f.IfNull
	}
	if meansNull(text) {
		return ""
	}
	return f.Trim.Apply(text)
}
