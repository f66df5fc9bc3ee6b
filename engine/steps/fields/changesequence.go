package fields

import (
	"bytes"
	"errors"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[FieldsChangeSequence](spec.About{
		ID: "FieldsChangeSequence", Name: "Add value fields changing sequence", Category: "Transform", Icon: "transform/sequence",
		Help: "Numbers rows, starting again whenever one of the listed fields changes. With none listed, any field counts.",
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamedOrAll})
}

// FieldsChangeSequence numbers the rows of each run of equal keys.
type FieldsChangeSequence struct {
	Result    string            `path:"resultfieldName" label:"Result field" is:"newfield,required"`
	First     spec.Number       `path:"start" label:"Start at value" new:"1"`
	Increment spec.Number       `path:"increment" label:"Increment by" new:"1"`
	Fields    []step.NamedField `path:"fields/field" label:"Init sequence if value of following fields change" fill:"input"`
}

func (s *FieldsChangeSequence) Needs() step.Need { return step.NeedsListed(len(s.Fields) > 0) }

func (s *FieldsChangeSequence) Layout(d *step.Design) (*row.Layout, error) {
	return d.In.Add(step.Counter(s.Result)), nil
}

func (s *FieldsChangeSequence) Open(c *step.Context) (step.Work, error) {
	first, badFirst := s.First.Or(1)
	increment, badIncrement := s.Increment.Or(1)
	return step.Map(c, func(in, _ *row.Layout) (step.Mapper, error) {
		places, err := step.FindOrAll(in, s.Fields)
		encoders := make([]*value.KeyEncoder, len(places))
		for n, at := range places {
			encoders[n] = c.Values.KeyEncoder(in.Fields[at])
		}
		var key, previous []byte
		next := first
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			numbers := value.NewColumn(value.Integer, b.Len)
			for i := range b.Len {
				key, previous = previous[:0], key
				for n, at := range places {
					key = encoders[n].Append(key, b.Columns[at], i)
				}
				if !bytes.Equal(key, previous) {
					next = first
				}
				numbers.Ints[i], next = next, next+increment
			}
			return b.Plus(numbers), nil
		}, err
	}), errors.Join(badFirst, badIncrement)
}
