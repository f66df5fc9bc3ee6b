// Package compute holds the steps that calculate fields and change their types.
package compute

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/beevik/etree"

	"spoon/engine/calculator"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Calculator](spec.About{
		ID: "Calculator", Name: "Calculator", Category: "Transform", Icon: "transform/calculator",
		Help: "Adds fields that are calculated from others. A calculation can use the results of those above it.\n\n" +
			"Field A's type decides the arithmetic: with an Integer in A, B is rounded first and a quotient is cut. " +
			"A null operand gives null. The result is then converted to the value type, with the mask and symbols of its line.\n\n" +
			"The modes of ROUND_CUSTOM are -1 half towards plus infinity, 0 away from zero, 1 towards zero, 2 ceiling, 3 floor, " +
			"4 half up, 5 half down and 6 half even. A BigNumber quotient is exact, or has 34 digits if it never ends; " +
			"`KETTLE_BIGDECIMAL_DIVISION_PRECISION` and `KETTLE_BIGDECIMAL_DIVISION_ROUNDING_MODE` change that.",
		Differences: []string{
			"Integer arithmetic that overflows is an error, and so is the square root of a negative Integer; Kettle gives a wrong number.",
			"SQRT(A * A + B * B) of Integers follows the formula, and A + B + C of Booleans looks at C.",
			"Rounding, CEIL, FLOOR and roots of BigNumbers keep all their digits; Kettle keeps about 16.",
			"Adding to a null date, adding null to a date, and filling in the variables of null give null; Kettle fails.",
			"A character beyond U+FFFF counts as one, and is escaped as one number.",
			"Bytes to hex refuses a character that does not fit in a byte; Kettle drops its high byte.",
			"A CDATA section is split where the text holds `]]>`.",
			"Soundex codes drop accents and skip other scripts; Kettle fails.",
			"A file that exists but cannot be read is an error, and one that is not valid UTF-8 is never reported as UTF-8.",
			"A number plus a String field may go to a field of any type. Kettle fails unless that is a String.",
			"Faulty rows can go down an error hop.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Calculator adds calculated fields.
type Calculator struct {
	FailIfNoFile bool          `path:"failIfNoFile" label:"Throw an error on non existing files" new:"Y"`
	Calculations []Calculation `path:"calculation" label:"Fields"`
}

// Calculation makes one field.
type Calculation struct {
	Name      string     `path:"field_name" label:"New field" is:"newfield,required"`
	Function  Function   `path:"calc_type" label:"Calculation" default:"-" new:"ADD"`
	A         string     `path:"field_a" label:"Field A" is:"field" help:"For a constant, its value."`
	B         string     `path:"field_b" label:"Field B" is:"field"`
	C         string     `path:"field_c" label:"Field C" is:"field"`
	Type      value.Type `path:"value_type" label:"Value type" help:"None means the calculation's usual type."`
	Length    int        `path:"value_length" label:"Length" is:"length" default:"-1"`
	Precision int        `path:"value_precision" label:"Precision" is:"precision" default:"-1"`
	Remove    bool       `path:"remove" label:"Remove" help:"The field serves later calculations, and is not sent on."`
	Mask      string     `path:"conversion_mask" label:"Conversion mask" is:"mask"`
	Decimal   string     `path:"decimal_symbol" label:"Decimal symbol" is:"decimal"`
	Group     string     `path:"grouping_symbol" label:"Grouping symbol" is:"grouping"`
	Currency  string     `path:"currency_symbol" label:"Currency symbol" is:"currency"`
}

// Function is the code of one of the calculator's functions.
type Function string

func (Function) Choices() []spec.Choice {
	choices := make([]spec.Choice, len(calculator.Functions))
	for i, fn := range calculator.Functions {
		choices[i] = spec.Choice{Code: fn.Code, Label: fn.Label}
	}
	return choices
}

// AfterRead gives a calculation from before there were masks the ones that were then built in.
func (c *Calculation) AfterRead(el *etree.Element) {
	if mask := map[value.Type]string{value.Integer: "0", value.Number: "0.0"}[c.Type]; mask != "" && el.SelectElement("conversion_mask") == nil {
		c.Mask, c.Decimal, c.Group = mask, cmp.Or(c.Decimal, "."), cmp.Or(c.Group, ",")
	}
}

// IsLiteral tells the checks that a constant's A is not a field's name.
func (c *Calculation) IsLiteral(setting string) bool {
	return setting == "A" && c.Function == "CONSTANT"
}

func (c *Calculation) meta() value.Meta {
	m := step.FieldFormat{
		Type: c.Type, Format: c.Mask, Length: c.Length, Precision: c.Precision, Currency: c.Currency, Decimal: c.Decimal, Group: c.Group,
	}.Meta(c.Name)
	if fn := calculator.Named(string(c.Function)); fn != nil {
		m.Type, m.Comments = cmp.Or(m.Type, fn.Result), fn.Code
	}
	return m
}

func (*Calculator) Needs() step.Need { return step.NeedsPassed }

func (s *Calculator) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, calculation := range s.Calculations {
		if !calculation.Remove {
			out = out.Add(calculation.meta())
		}
	}
	return out, nil
}

// boundCalculation reads its operands from among the input's fields and all the calculated ones.
type boundCalculation struct {
	*Calculation
	operands []int
	evaluate calculator.Evaluator
}

func (s *Calculator) Open(c *step.Context) (step.Work, error) {
	return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
		all := in
		for _, calculation := range s.Calculations {
			all = all.Add(calculation.meta())
		}
		bound := make([]boundCalculation, len(s.Calculations))
		for i := range bound {
			bound[i].Calculation = &s.Calculations[i]
			call := &calculator.Call{Scope: c.Scope, Ctx: c.Ctx, Target: all.Fields[in.Len()+i], FailIfNoFile: s.FailIfNoFile}
			if err := bound[i].bind(call, all); err != nil {
				return nil, bound[i].describe(err)
			}
		}
		return func(b *row.Batch) ([]*value.Column, []value.Fault) { return calculate(bound, all, b) }, nil
	}), nil
}

func (c *boundCalculation) describe(err error) error {
	return fmt.Errorf("calculating %q (%s): %w", c.Name, c.Function, err)
}

func (c *boundCalculation) bind(call *calculator.Call, all *row.Layout) (err error) {
	fn := calculator.Named(string(c.Function))
	if call.Target.Type == value.None {
		return errors.New("choose its value type")
	}
	for i, name := range []string{c.A, c.B, c.C}[:fn.MostOperands()] {
		if name == "" && i >= fn.Operands {
			break
		} else if name == "" {
			return fmt.Errorf("it needs field %c", 'A'+i)
		}
		at, err := all.Find(name)
		if err != nil {
			return err
		}
		c.operands, call.Operands = append(c.operands, at), append(call.Operands, all.Fields[at])
	}
	call.Constant = c.A
	c.evaluate, err = fn.Bind(call)
	return err
}

func calculate(calculations []boundCalculation, all *row.Layout, b *row.Batch) (out []*value.Column, faults []value.Fault) {
	out, columns := slices.Clone(b.Columns), slices.Clone(b.Columns)
	for _, c := range calculations {
		operands := make([]*value.Column, len(c.operands))
		for i, at := range c.operands {
			if at < len(columns) {
				operands[i] = columns[at]
			} else { // not calculated yet
				operands[i] = value.Repeat(all.Fields[at].Type, value.Null, b.Len)
			}
		}
		result, more := c.evaluate(operands, b.Len)
		for _, fault := range more {
			faults = append(faults, value.Fault{Row: fault.Row, Field: c.Name, Code: "CALC001", Err: c.describe(fault.Err)})
		}
		if columns = append(columns, result); !c.Remove {
			out = append(out, result)
		}
	}
	return out, firstOfEachRow(faults)
}
