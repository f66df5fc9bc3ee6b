// Package fields holds the steps that set, number or copy values row by row.
package fields

import (
	"fmt"
	"slices"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[IfNull](spec.About{
		ID: "IfNull", Name: "If field value is null", Category: "Utility", Icon: "utility/null",
		Help: "Replaces nulls by a value: in all fields, in chosen fields, or in the fields of chosen types.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamedOrAll})
}

// IfNull replaces nulls.
type IfNull struct {
	step.SameLayout
	Value    string         `path:"replaceAllByValue" label:"Replace by value" is:"vars" group:"Replace null for all fields" when:"!ByField&!ByType" inject:"REPLACE_ALL_BY_VALUE"`
	Empty    bool           `path:"setEmptyStringAll" label:"Set empty string?" when:"!ByField&!ByType" inject:"SET_EMPTY_STRING_ALL"`
	Mask     string         `path:"replaceAllMask" label:"Mask (date)" is:"mask,vars" when:"!ByField&!ByType" inject:"REPLACE_ALL_MASK"`
	ByField  bool           `path:"selectFields" label:"Select fields" group:"" inject:"SELECT_FIELDS"`
	ByType   bool           `path:"selectValuesType" label:"Select value type" when:"!ByField" inject:"SELECT_VALUES_TYPE" is:"beside"`
	Types    []TypeDefault  `path:"valuetypes/valuetype" label:"Value types" is:"required" when:"ByType"`
	Defaults []FieldDefault `path:"fields/field" label:"Fields" is:"required" fill:"input" when:"ByField"`
}

// FieldDefault is what replaces a field's nulls.
type FieldDefault struct {
	Name  string `path:"name" label:"Field" is:"field,required" inject:"FIELD_NAME"`
	Value string `path:"value" label:"Replace by value" is:"vars" inject:"REPLACE_VALUE"`
	Mask  string `path:"mask" label:"Conversion mask (date)" is:"vars" inject:"REPLACE_MASK"`
	Empty bool   `path:"set_empty_string" label:"Set empty string?" inject:"SET_EMPTY_STRING"`
}

// TypeDefault is what replaces the nulls of a type's fields.
type TypeDefault struct {
	Type  value.Type `path:"name" label:"Type" new:"String" inject:"TYPE_NAME"`
	Value string     `path:"value" label:"Replace by value" is:"vars" inject:"TYPE_REPLACE_VALUE"`
	Mask  string     `path:"mask" label:"Conversion mask (date)" is:"mask,vars" inject:"TYPE_REPLACE_MASK"`
	Empty bool       `path:"set_type_empty_string" label:"Set empty string?" inject:"SET_TYPE_EMPTY_STRING"`
}

// replacement is a value for a field. One that does not convert is the fault only of the rows that need it.
type replacement struct {
	at    int
	value value.Value
	err   error
}

func (d FieldDefault) bind(env *value.Env, in *row.Layout) (replacement, error) {
	at, err := in.Find(d.Name)
	if err != nil {
		return replacement{}, err
	}
	r, meta := replacement{at: at}, in.Fields[at]
	if d.Mask != "" {
		meta.Mask = d.Mask
	}
	if !d.Empty {
		r.value, r.err = env.FromText(d.Value, meta, meta.Type)
	} else if meta.Type == value.String {
		r.value = value.OfString("")
	}
	if r.err != nil {
		r.err = fmt.Errorf("the value for %q: %w", d.Name, r.err)
	}
	return r, nil
}

func (s *IfNull) defaults(in *row.Layout) []FieldDefault {
	if s.ByField {
		return s.Defaults
	}
	var defaults []FieldDefault
	for _, field := range in.Fields {
		d := FieldDefault{Name: field.Name, Value: s.Value, Empty: s.Empty}
		if field.Type.IsTime() {
			d.Mask, d.Empty = s.Mask, false
		}
		found := !s.ByType
		for _, t := range s.Types {
			if s.ByType && t.Type == field.Type {
				d, found = FieldDefault{Name: field.Name, Value: t.Value, Mask: t.Mask, Empty: t.Empty}, true
			}
		}
		if found {
			defaults = append(defaults, d)
		}
	}
	return defaults
}

func bindAll(env *value.Env, in *row.Layout, defaults []FieldDefault) (all []replacement, err error) {
	all = make([]replacement, len(defaults))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = defaults[i].bind(env, in)
	}
	return all, err
}

func (s *IfNull) Needs() step.Need { return step.NeedsListed(s.ByField) }

func (s *IfNull) Open(c *step.Context) (step.Work, error) {
	return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
		replacements, err := bindAll(c.Values, in, s.defaults(in))
		return func(b *row.Batch) (columns []*value.Column, faults []value.Fault) {
			columns = slices.Clone(b.Columns)
			for _, r := range replacements {
				columns[r.at] = setWhere(columns[r.at], r.value, func(column *value.Column, i int) bool {
					isNull := c.Values.IsNullAt(column, i)
					if isNull && r.err != nil {
						faults = append(faults, value.Fault{Row: i, Code: "IFNULL001", Err: r.err})
					}
					return isNull
				})
			}
			return columns, faults
		}, err
	}), nil
}

// setWhere is the column with v at the places chosen. It copies the column only when there are some.
func setWhere(column *value.Column, v value.Value, chosen func(column *value.Column, i int) bool) *value.Column {
	// Whether a batch has such places must not decide how its other values are written.
	column = column.Slice(0, column.Len())
	column.AsRead = nil
	out := column
	for i := range column.Len() {
		if chosen(column, i) {
			if out == column {
				out = column.Clone()
			}
			out.Set(i, v)
		}
	}
	return out
}
