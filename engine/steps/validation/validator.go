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
	Join      bool   `path:"concat_errors" label:"Output one row, concatenate errors" inject:"CONCATENATE_ERRORS"`
	Separator string `path:"concat_separator" label:"Separator" new:"|" when:"Join" inject:"CONCATENATION_SEPARATOR"`
	Rules     []Rule `path:"validator_field" label:"Validations"`
}

func (s *Validator) Open(c *step.Context) (step.Work, error) {
	return func() error {
		sourced, err := s.readSources(c)
		if err != nil {
			return err
		}
		var checks []check
		bound := false
		return c.Each(func(b *row.Batch) error {
			for i := 0; !bound && i < len(s.Rules); i++ {
				more, err := s.Rules[i].bind(c.Values, b.Layout, sourced[strings.ToLower(s.Rules[i].Source)])
				if err != nil {
					return err
				}
				checks = append(checks, more...)
			}
			bound = true
			return s.validate(c, b, checks)
		})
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

// validate rejects a row once for each of its errors, unless they are joined.
func (s *Validator) validate(c *step.Context, b *row.Batch, checks []check) error {
	good := make([]int32, 0, b.Len)
	var failure error
	for i := 0; i < b.Len && failure == nil; i++ {
		faults := s.faultsOf(b, i, checks)
		if len(faults) == 0 {
			good = append(good, int32(i))
		}
		for n := 0; n < len(faults) && failure == nil; n++ {
			failure = c.Reject(b, faults[n:n+1])
		}
	}
	if err := c.Send(b.Keep(good)); failure == nil {
		return err
	}
	return failure
}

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
