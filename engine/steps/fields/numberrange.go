package fields

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[NumberRange](spec.About{
		ID: "NumberRange", Name: "Number range", Category: "Transform", Icon: "transform/range",
		Help: "Names the range that a number is in. A range holds its lower bound but not its upper one, and a blank bound is open. " +
			"Where ranges overlap, their names are joined by commas.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// NumberRange labels numbers.
type NumberRange struct {
	Input    string  `path:"inputField" label:"Input field" is:"field,required"`
	Output   string  `path:"outputField" label:"Output field" is:"newfield,required" new:"range"`
	Fallback string  `path:"fallBackValue" label:"Default value (if no range matches)" new:"unknown"`
	Ranges   []Range `path:"rules/rule" label:"Ranges (min <= x < max)"`
}

// Range is a span of numbers and its name.
type Range struct {
	Lower string `path:"lower_bound" label:"Lower bound" default:"-1.7976931348623157E308"`
	Upper string `path:"upper_bound" label:"Upper bound" default:"1.7976931348623157E308"`
	Value string `path:"value" label:"Value"`
}

func (*NumberRange) Needs() step.Need { return step.NeedsPassed }

func (s *NumberRange) Layout(d *step.Design) (*row.Layout, error) {
	m := value.NewMeta(s.Output, value.String)
	m.Length = 255
	return d.In.Add(m), nil
}

func (s *NumberRange) bounds() ([][2]float64, error) {
	bounds := make([][2]float64, len(s.Ranges))
	for i, r := range s.Ranges {
		var badLower, badUpper error
		bounds[i][0], badLower = strconv.ParseFloat(strings.TrimSpace(r.Lower), 64)
		bounds[i][1], badUpper = strconv.ParseFloat(strings.TrimSpace(r.Upper), 64)
		if errors.Join(badLower, badUpper) != nil {
			return nil, fmt.Errorf("the bounds of %q must be numbers, not %q and %q", r.Value, r.Lower, r.Upper)
		}
	}
	return bounds, nil
}

func (s *NumberRange) name(bounds [][2]float64, x value.Value) value.Value {
	var name string
	for i, bound := range bounds {
		if x.IsNull() || !(bound[0] <= x.Float() && x.Float() < bound[1]) || s.Ranges[i].Value == "" {
			continue
		}
		if name != "" {
			name += ","
		}
		name += s.Ranges[i].Value
	}
	if name != "" {
		return value.OfString(name)
	} else if s.Fallback != "" {
		return value.OfString(s.Fallback)
	}
	return value.Null
}

func (s *NumberRange) Open(c *step.Context) (step.Work, error) {
	bounds, err := s.bounds()
	return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
		read, err := step.ReadAs(c, in, s.Input, value.Number, "NumberRange001")
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			numbers, faults := read(b)
			names := value.NewColumn(value.String, b.Len)
			for i := range b.Len {
				names.Set(i, s.name(bounds, numbers.Value(i)))
			}
			return b.Plus(names), faults
		}, err
	}), err
}
