package fields

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[SetValueConstant](spec.About{
		ID: "SetValueConstant", Name: "Set field value to a constant", Category: "Transform", Icon: "transform/constant",
		Help: "Gives fields the same value in every row.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
	step.Register[SetValueField](spec.About{
		ID: "SetValueField", Name: "Set field value", Category: "Transform", Icon: "transform/edit",
		Help: "Gives fields the values of other fields of the same type, in the order listed.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// SetValueConstant overwrites fields with fixed values.
type SetValueConstant struct {
	step.SameLayout
	UseVariables bool       `path:"usevar" label:"Use variable in constant" inject:"USE_VARIABLE"`
	Fields       []NewValue `path:"fields/field" label:"Fields" is:"required" fill:"input"`
}

// NewValue is a field's fixed value.
type NewValue struct {
	Name  string `path:"name" label:"Field" is:"field,required" inject:"FIELD_NAME"`
	Value string `path:"value" label:"Replace by value" inject:"REPLACE_VALUE" is:"ownvars"`
	Mask  string `path:"mask" label:"Conversion mask (date)" inject:"REPLACE_MASK"`
	Empty bool   `path:"set_empty_string" label:"Set empty string?" inject:"EMPTY_STRING"`
}

func listedOnce[T any](items []T, name func(T) string) error {
	for i, item := range items {
		if slices.ContainsFunc(items[:i], func(earlier T) bool { return strings.EqualFold(name(earlier), name(item)) }) {
			return fmt.Errorf("the field %q is listed more than once", name(item))
		}
	}
	return nil
}

func (s *SetValueConstant) Validate() error {
	return listedOnce(s.Fields, func(f NewValue) string { return f.Name })
}

func (*SetValueConstant) Needs() step.Need { return step.NeedsPassed }

func (s *SetValueConstant) Open(c *step.Context) (step.Work, error) {
	values := make([]FieldDefault, len(s.Fields))
	for i, f := range s.Fields {
		if values[i] = FieldDefault(f); s.UseVariables {
			values[i].Value = c.Vars.Expand(f.Value)
		}
	}
	return step.Map(c, func(in, _ *row.Layout) (step.Mapper, error) {
		replacements, err := bindAll(c.Values, in, values)
		return func(b *row.Batch) (columns []*value.Column, faults []value.Fault) {
			columns = slices.Clone(b.Columns)
			var failure error
			for _, r := range replacements {
				columns[r.at], failure = value.Repeat(columns[r.at].Type, r.value, b.Len), cmp.Or(failure, r.err)
			}
			for i := 0; failure != nil && i < b.Len; i++ {
				faults = append(faults, value.Fault{Row: i, Code: "SVC001", Err: failure})
			}
			return columns, faults
		}, err
	}), nil
}

// SetValueField overwrites fields with other fields.
type SetValueField struct {
	step.SameLayout
	Fields []Assignment `path:"fields/field" label:"Fields" fill:"input"`
}

// Assignment is a field and where its new value comes from.
type Assignment struct {
	Name string `path:"name" label:"Field name" is:"field,vars,required" inject:"FIELD_NAME"`
	From string `path:"replaceby" label:"Replace by value from field" is:"field,vars,required" inject:"REPLACE_BY_FIELD_VALUE"`
}

func (s *SetValueField) Validate() error {
	return listedOnce(s.Fields, func(f Assignment) string { return f.Name })
}

func (*SetValueField) Needs() step.Need { return step.NeedsPassed }

func (s *SetValueField) Open(c *step.Context) (step.Work, error) {
	return step.Map(c, func(in, _ *row.Layout) (step.Mapper, error) {
		var pairs [][]int
		for _, f := range s.Fields {
			pair, err := in.FindAll([]string{f.Name, f.From})
			if err != nil {
				return nil, err
			}
			if to, from := in.Fields[pair[0]].Type, in.Fields[pair[1]].Type; to != from {
				return nil, fmt.Errorf("the %s field %q cannot take its value from the %s field %q", to, f.Name, from, f.From)
			}
			pairs = append(pairs, pair)
		}
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			columns := slices.Clone(b.Columns)
			for _, pair := range pairs {
				columns[pair[0]] = columns[pair[1]]
			}
			return columns, nil
		}, nil
	}), nil
}
