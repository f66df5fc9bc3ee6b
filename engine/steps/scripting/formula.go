package scripting

import (
	"errors"

	"spoon/engine/row"
	"spoon/engine/script/formula"
	"spoon/engine/script/jdk"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Formula](spec.About{
		ID: "Formula", Name: "Formula", Category: "Scripting", Icon: "scripting/formula",
		Help: "Calculates fields with formulas like a spreadsheet's, such as `IF([price]*[quantity]>100;\"large\";\"small\")`. " +
			"A formula may use the results of those above it, and gives null when a field that it needs is null. " +
			"The manual's page on scripts lists the functions.",
		Differences: []string{
			"A date plus or minus a number is a date. Kettle makes a Date field of it that lies in 1970.",
			"Timestamp fields can be read. Kettle takes them for null.",
			"`-[x]` is the negation, `MOD(0;-3)` is 0 and `PROPER(\"hELLO\")` is `Hello`. Kettle fails, or gives -3 and `HELLO`.",
			"`ROUND`, `ROUNDUP`, `ROUNDDOWN`, `TRUNC`, `LOG` and `TAN` are there. Kettle lacks them.",
			"Text functions count an emoji as one character. Kettle counts two, and can cut it in half.",
			"Each row's result is converted from its own type. In Kettle the first row's type decides how all are converted.",
		},
	}, step.Traits{})
}

// Formula calculates fields with OpenFormula.
type Formula struct {
	Fields []FormulaField `path:"formula" label:"Fields"`
}

// FormulaField is one formula.
type FormulaField struct {
	Name    string `path:"field_name" label:"New field" is:"newfield,required"`
	Formula string `path:"formula_string" label:"Formula" is:"formula,required"`
	Calculated
}

func (f FormulaField) target() (string, Calculated) { return f.Name, f.Calculated }

func (f *FormulaField) Validate() (err error) {
	if f.Formula != "" {
		_, err = formula.Parse(f.Formula)
	}
	return errors.Join(err, f.check())
}

func (*Formula) Needs() step.Need { return step.NeedsPassed }

func (s *Formula) Layout(d *step.Design) (*row.Layout, error) {
	out, _, err := calculatedLayout(d.In, d.Name, s.Fields)
	return out, err
}

func (s *Formula) Open(c *step.Context) (step.Work, error) {
	env := jdk.NewEnv(c.Ctx, c.Scope)
	return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
		out, places, err := calculatedLayout(in, c.Name, s.Fields)
		if err != nil {
			return nil, err
		}
		all := make([]calculate, len(s.Fields))
		for i, f := range s.Fields {
			parsed, err := formula.Parse(f.Formula)
			if err != nil {
				return nil, err
			}
			evaluate := parsed.Bind(env, out, out.Fields[places[i]])
			all[i] = func(columns []*value.Column, n int, _ []bool) (*value.Column, []value.Fault) {
				return evaluate(columns, n)
			}
		}
		return inTurn(out, places, all), nil
	}), nil
}
