package generate

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vars"
)

func init() {
	step.Register[GetVariable](spec.About{
		ID: "GetVariable", Name: "Get variables", Category: "Job", Icon: "job/variable-get",
		Help: "Adds fields that hold variables, written as `${NAME}`. With no hop to it, it makes one row.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// GetVariable turns variables into fields.
type GetVariable struct {
	Fields []VariableField `path:"fields/field" label:"Fields" fill:"own" button:"Get variables"`
}

// VariableField is a field and the text, with variables in it, that gives its value.
type VariableField struct {
	Name     string `path:"name" label:"Name" is:"newfield,required" inject:"FIELDNAME"`
	Variable string `path:"variable" label:"Variable" is:"vars" inject:"VARIABLE"`
	step.FieldFormat
	Trim value.Trim `path:"trim_type" label:"Trim type" inject:"TRIMTYPE"`
}

func (*GetVariable) Needs() step.Need { return step.NeedsPassed }

// Layout gives a field with no length that of the longest value, as Kettle does.
func (s *GetVariable) Layout(d *step.Design) (*row.Layout, error) {
	longest := -1
	for _, f := range s.Fields {
		if f.Variable != "" {
			longest = max(longest, utf8.RuneCountInString(f.Variable))
		}
	}
	out := d.In
	for _, f := range s.Fields {
		m := f.Meta(f.Name)
		if m.Type, m.Trim = cmp.Or(m.Type, value.String), f.Trim; m.Length < 0 {
			m.Length = longest
		}
		out = out.Add(m)
	}
	return out, nil
}

func (s *GetVariable) Open(c *step.Context) (step.Work, error) {
	return addOrMake(c, func(in, out *row.Layout) (step.Mapper, error) {
		values := make([]value.Value, len(s.Fields))
		for i, f := range s.Fields {
			var err error
			meta := out.Fields[in.Len()+i]
			if values[i], err = c.Values.FromText(f.Variable, meta, meta.Type); err != nil {
				return nil, fmt.Errorf("the value of %q: %w", f.Name, err)
			}
		}
		return adding(values)(in, out)
	}), nil
}

// GetFields lists the transformation's parameters, and the variables that it uses.
func (s *GetVariable) GetFields(d *step.Design, list string) error {
	var names []string
	for _, parameter := range d.Doc.Parameters() {
		names = append(names, parameter.Name)
	}
	for _, el := range d.Doc.Root().FindElements("step//*") {
		names = append(names, vars.Names(el.Text())...)
	}
	slices.Sort(names)
	var fields []value.Meta
	for _, name := range slices.Compact(names) {
		fields = append(fields, value.NewMeta(name, value.String))
	}
	record := spec.Of(s)
	step.FillWith(record, record.Schema.Named(list), fields)
	for i := range s.Fields {
		s.Fields[i].Variable = "${" + s.Fields[i].Name + "}"
	}
	return nil
}
