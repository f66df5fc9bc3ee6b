package aggregate

import (
	"cmp"
	"errors"

	"spoon/engine/keys"
	"spoon/engine/row"
	"spoon/engine/value"
)

// Set is several aggregates of the same rows. Its holder must Close it.
type Set struct {
	Rules Rules

	accumulators []*Accumulator
	subjects     []int
	results      row.Layout
}

// Include adds an aggregate of the field at a place in the input. CountRows may have a negative place.
func (s *Set) Include(spec Spec, place int) error {
	a, err := New(s.Rules, spec)
	if err != nil {
		return err
	}
	s.accumulators, s.subjects = append(s.accumulators, a), append(s.subjects, place)
	s.results.Fields = append(s.results.Fields, spec.Result)
	return nil
}

// Carry adds a field of the input, as the first or last row of each group has it.
func (s *Set) Carry(which Kind, in *row.Layout, place int) error {
	err := s.Include(Spec{Kind: which, Subject: in.Fields[place], Result: in.Fields[place]}, place)
	if err == nil {
		s.accumulators[len(s.accumulators)-1].zero = value.Null
	}
	return err
}

// Add takes more rows.
func (s *Set) Add(rows keys.Groups) error {
	for i, a := range s.accumulators {
		var values *value.Column
		if s.subjects[i] >= 0 {
			values = rows.Columns[s.subjects[i]]
		}
		if err := a.Add(rows.Numbers, rows.Count, values); err != nil {
			return err
		}
	}
	return nil
}

// Take is an Accumulator's Take for all aggregates, as rows.
func (s *Set) Take(from, to int) (*row.Batch, error) {
	b := &row.Batch{Layout: &s.results, Len: to - from}
	var failure error
	good := b.Len
	for _, a := range s.accumulators {
		results, err := a.Take(from, to)
		b.Columns, good, failure = append(b.Columns, results), min(good, results.Len()), cmp.Or(failure, err)
	}
	return b.Slice(0, good), failure
}

// Reset forgets all groups.
func (s *Set) Reset() {
	for _, a := range s.accumulators {
		a.Reset()
	}
}

// Size is the bytes of memory that the groups hold and nothing has charged to the budget.
func (s *Set) Size() (size int) {
	for _, a := range s.accumulators {
		size += a.state.size()
	}
	return size
}

// Close drops the aggregates and removes any temporary files.
func (s *Set) Close() (err error) {
	for _, a := range s.accumulators {
		err = errors.Join(err, a.Close())
	}
	s.accumulators = nil
	return err
}
