// Package generate holds the steps that make rows or fields from their settings and from the run itself.
package generate

import (
	"cmp"
	"fmt"
	"strings"

	"spoon/engine/row"
	"spoon/engine/script/jdk"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Constant](spec.About{
		ID: "Constant", Name: "Add constants", Category: "Transform", Icon: "transform/constant",
		Help: "Adds fields with the same value in every row.",
		Differences: []string{
			"Each Number is read with its own mask and symbols; in Kettle those of one leak into the next.",
			"A Date with no mask may be written `yyyy/MM/dd HH:mm:ss.SSS`. Kettle knows only the mask of the Date above it, or else the locale's short form.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// Constant adds fields with fixed values.
type Constant struct {
	Fields []ConstantField `path:"fields/field" label:"Fields"`
}

// ConstantField is a field and its value.
type ConstantField struct {
	Name string `path:"name" label:"Name" is:"newfield" inject:"NAME"`
	step.FieldFormat
	Value string `path:"nullif" label:"Value" inject:"VALUE" when:"!Empty"`
	Empty bool   `path:"set_empty_string" label:"Set empty string?" inject:"SET_EMPTY_STRING"`
}

func (f ConstantField) meta() value.Meta {
	m := f.Meta(f.Name)
	m.Type = cmp.Or(m.Type, value.String)
	return m
}

func (f ConstantField) value(env *value.Env, format value.Meta) (value.Value, error) {
	switch {
	case f.Empty && f.meta().Type == value.String:
		return value.OfString(""), nil
	case f.Empty:
		return value.Null, nil
	case f.Type == value.None:
		return value.Null, fmt.Errorf("the field %q needs a type", f.Name)
	}
	v, err := env.FromText(f.Value, format, f.Type)
	if err != nil {
		return v, fmt.Errorf("the value of %q: %w", f.Name, err)
	}
	return v, nil
}

func (*Constant) Needs() step.Need { return step.NeedsPassed }

func (s *Constant) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, f := range s.Fields {
		if m := f.meta(); f.Name != "" {
			// Here the symbols are only for reading the value.
			m.Currency, m.Decimal, m.Group = "", "", ""
			out = out.Add(m)
		}
	}
	return out, nil
}

// constant reads Integers and BigNumbers as plain digits, and Timestamps in SQL's form unless they have a mask.
func (f ConstantField) constant(env *value.Env) (value.Value, error) {
	format := f.meta()
	switch f.Type {
	case value.Integer, value.BigNumber:
		format = value.NewMeta(f.Name, f.Type)
		format.Decimal, format.Group = ".", ","
		if f.Type == value.Integer && strings.Contains(f.Value, ".") {
			return value.Null, fmt.Errorf("the value of %q: %q is not a whole number", f.Name, f.Value)
		}
	case value.Boolean:
		if f.Value != "" && !f.Empty {
			return value.OfBool(strings.EqualFold(f.Value, "Y") || strings.EqualFold(f.Value, "true")), nil
		}
	case value.Timestamp:
		sql := format
		if sql.Mask = "yyyy-MM-dd HH:mm:ss"; strings.Contains(f.Value, ".") {
			sql.Mask += ".SSSSSSSSS"
		}
		if v, err := f.value(env, sql); err == nil {
			return v, nil
		}
	case value.Date:
		format.LenientDate = true
	}
	return f.value(env, format)
}

// unmasked reads a Date that has no mask as Kettle does: by the mask of the Date before it, or else by the locale's short form.
// A text in the default form needs neither.
func (f ConstantField) unmasked(env *value.Env, maskBefore string) (value.Value, error) {
	if v, err := f.value(env, f.meta()); err == nil {
		return v, nil
	}
	masked := f
	masked.Format = maskBefore
	if v, err := masked.constant(env); err == nil {
		return v, nil
	}
	return f.constant(env)
}

func (s *Constant) Open(c *step.Context) (step.Work, error) {
	var values []value.Value
	var dateMask string
	for _, f := range s.Fields {
		if f.Name == "" {
			continue
		}
		v, err := f.constant(c.Values)
		if f.Type == value.Date && f.Format == "" {
			v, err = f.unmasked(c.Values, cmp.Or(dateMask, jdk.ShortMask(jdk.NewEnv(c.Ctx, c.Scope))))
		} else if f.Type == value.Date && f.Value != "" {
			dateMask = f.Format
		}
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return step.Map(c, adding(values)), nil
}

// adding makes the mapper that appends the same values to every row. All batches share its columns.
func adding(values []value.Value) func(in, out *row.Layout) (step.Mapper, error) {
	return func(in, out *row.Layout) (step.Mapper, error) {
		added := &row.Layout{Fields: out.Fields[in.Len():]}
		repeated := row.Empty(added)
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			if repeated.Len < b.Len {
				repeated = repeat(added, values, b.Len)
			}
			return b.Plus(repeated.Slice(0, b.Len).Columns...), nil
		}, nil
	}
}

func repeat(layout *row.Layout, values []value.Value, n int) *row.Batch {
	b := &row.Batch{Layout: layout, Len: n}
	for i, field := range layout.Fields {
		b.Columns = append(b.Columns, value.Repeat(field.Type, values[i], n))
	}
	return b
}

// addOrMake is the work of a step that adds fields to its input or, with no hop to it, makes one row of them.
func addOrMake(c *step.Context, bind func(in, out *row.Layout) (step.Mapper, error)) step.Work {
	if c.HasInput() {
		return step.Map(c, bind)
	}
	return func() error {
		blank := row.Nulls(row.NewLayout(), 1)
		out, mapper, err := step.Bind(c, blank.Layout, bind)
		if err != nil {
			return err
		}
		c.Counts.Read.Add(1)
		columns, faults := mapper(blank)
		return c.Deliver(blank, &row.Batch{Layout: out, Columns: columns, Len: 1}, faults)
	}
}
