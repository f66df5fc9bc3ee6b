package joins

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"spoon/engine/packed"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
)

// side is one input of a merge, standing at a row.
type side struct {
	stream step.Stream
	fields []string
	reader *keyReader
	empty  bool // it had no row at all

	rows      *row.Batch // nil at the end
	at        int
	keys      packed.List
	keyValues *row.Batch
}

func openSides(c *step.Context, inputs []step.SortedInput) ([]*side, error) {
	sides := make([]*side, len(inputs))
	for i, input := range inputs {
		stream, err := c.From(input.Step)
		if err != nil {
			return nil, err
		}
		sides[i] = &side{stream: stream, fields: input.Fields}
	}
	return sides, startSides(c, sides, nil)
}

// startSides reads the first rows of each input. Keys compare as the first input's do, in a type that holds all the inputs'.
func startSides(c *step.Context, sides []*side, adjust func(key int, m *value.Meta)) (err error) {
	var as *row.Layout
	for _, s := range sides {
		if err := s.load(); err != nil {
			return err
		}
		if s.empty = s.rows == nil; s.empty {
			continue
		}
		if as, err = s.widen(as); err != nil {
			return s.blame(err)
		}
	}
	for i := 0; adjust != nil && as != nil && i < as.Len(); i++ {
		adjust(i, &as.Fields[i])
	}
	for _, s := range sides {
		if s.empty {
			continue
		}
		if s.reader, err = newKeyReader(c.Values, s.rows.Layout, s.fields, as, converting); err != nil {
			return s.blame(err)
		}
		if err := s.readKeys(); err != nil {
			return err
		}
	}
	return nil
}

func (s *side) widen(as *row.Layout) (*row.Layout, error) {
	places, err := s.rows.Layout.FindAll(s.fields)
	if err != nil || as == nil {
		return s.rows.Layout.Select(places), err
	}
	for i, place := range places {
		as.Fields[i].Type, _ = as.Fields[i].Type.Wider(s.rows.Layout.Fields[place].Type)
	}
	return as, nil
}

func (s *side) blame(err error) error { return fmt.Errorf("the rows of %q: %w", s.stream.Step(), err) }

// load moves to the start of the next batch.
func (s *side) load() (err error) {
	s.at = 0
	if s.rows, err = s.stream.Next(); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil || s.reader == nil {
		return err
	}
	return s.readKeys()
}

func (s *side) readKeys() error {
	var faults []value.Fault
	if s.keyValues, faults = s.reader.read(&s.keys, s.rows); len(faults) > 0 {
		return s.blame(faults[0].Err)
	}
	return nil
}

func (s *side) key() []byte { return s.keys.At(s.at) }

func (s *side) isAt(key []byte) bool { return s.rows != nil && bytes.Equal(s.key(), key) }

func (s *side) advance() error {
	if s.at++; s.at < s.rows.Len {
		return nil
	}
	return s.load()
}

// sideSet has a bit for each side.
type sideSet uint64

const mostSides = 64

func (s sideSet) has(side int) bool { return s>>side&1 == 1 }

// least finds the sides that stand at the smallest key, and the first of them. There are none at the end.
func least(sides []*side) (first *side, all sideSet) {
	for i, s := range sides {
		if s.rows == nil {
			continue
		}
		order := -1
		if first != nil {
			order = bytes.Compare(s.key(), first.key())
		}
		if order < 0 {
			first, all = s, 1<<i
		} else if order == 0 {
			all |= 1 << i
		}
	}
	return first, all
}

// checkKeyCounts demands that every input has as many key fields.
func checkKeyCounts(inputs []step.SortedInput) error {
	for i, input := range inputs {
		if len(input.Fields) != len(inputs[0].Fields) {
			return fmt.Errorf("%q has %d key fields but %q has %d", inputs[0].Step, len(inputs[0].Fields), input.Step, len(input.Fields))
		}
		for _, earlier := range inputs[:i] {
			if earlier.Step == input.Step && input.Step != "" {
				return fmt.Errorf("%q is named twice; to join a stream with itself, copy it through another step", input.Step)
			}
		}
	}
	return nil
}
