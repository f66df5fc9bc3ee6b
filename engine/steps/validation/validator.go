// Package validation holds the steps that check values.
package validation

import (
	"errors"
	"strings"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Validator](spec.About{
		ID: "Validator", Name: "Data validator", Category: "Validation", Icon: "validation/validate",
		Help: "Passes on the rows that keep to its rules. The others go down the error hop, or fail the step when it has none.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Validator checks rows against rules.
type Validator struct {
	step.SameLayout
	All       bool   `path:"validate_all" label:"Report all errors, not only the first" inject:"VALIDATE_ALL"`
	Join      bool   `path:"concat_errors" label:"Output one row, concatenate errors with separator" inject:"CONCATENATE_ERRORS"`
	Separator string `path:"concat_separator" label:"Separator" new:"|" when:"Join" inject:"CONCATENATION_SEPARATOR"`
	Rules     []Rule `path:"validator_field" label:"Validations"`
}

func (*Validator) Needs() step.Need { return step.NeedsPassed }

func (s *Validator) Open(c *step.Context) (step.Work, error) {
	return func() error {
		sourced, err := s.readSources(c)
		if err != nil {
			return err
		}
		return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
			var checks []check
			for i := range s.Rules {
				more, err := s.Rules[i].bind(c.Values, in, sourced[strings.ToLower(s.Rules[i].Source)])
				if err != nil {
					return nil, err
				}
				checks = append(checks, more...)
			}
			return func(b *row.Batch) (_ []*value.Column, faults []value.Fault) {
				for i := range b.Len {
					faults = append(faults, s.faultsOf(b, i, checks)...)
				}
				return b.Columns, faults
			}, nil
		})()
	}, nil
}

// readSources reads, once each, the steps that allowed values come from.
func (s *Validator) readSources(c *step.Context) (map[string][]*row.Batch, error) {
	sourced := map[string][]*row.Batch{}
	for _, name := range spec.Of(s).Texts(spec.InfoStep) {
		stream, err := c.From(name)
		if err != nil {
			return nil, err
		}
		name = strings.ToLower(name)
		err = step.Each(stream, func(b *row.Batch) error {
			sourced[name] = append(sourced[name], b)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return sourced, nil
}

// faultsOf rejects a row once for each of its errors, unless they are joined.
func (s *Validator) faultsOf(b *row.Batch, i int, checks []check) (faults []value.Fault) {
	for _, check := range checks {
		if fault := check(b, i); fault != nil {
			if faults = append(faults, *fault); !s.All {
				break
			}
		}
	}
	if !s.Join || len(faults) < 2 {
		return faults
	}
	var messages, fields, codes []string
	for _, f := range faults {
		messages, fields, codes = append(messages, f.Err.Error()), append(fields, f.Field), append(codes, f.Code)
	}
	return []value.Fault{{
		Row: i, Count: len(faults), Err: errors.New(strings.Join(messages, s.Separator)),
		Field: strings.Join(fields, s.Separator), Code: strings.Join(codes, s.Separator),
	}}
}
