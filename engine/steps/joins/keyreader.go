// Package joins holds the steps that bring rows of several streams together.
package joins

import (
	"fmt"

	"spoon/engine/keys"
	"spoon/engine/packed"
	"spoon/engine/row"
	"spoon/engine/value"
)

// keyReader encodes a stream's key fields in the types that they are compared in. It is safe for concurrent use.
type keyReader struct {
	places  []int
	casts   []cast
	as      *row.Layout
	encoder *keys.Encoder
}

type cast func(*value.Column) (*value.Column, []value.Fault)

type caster func(env *value.Env, from, to value.Meta) (cast, error)

func converting(env *value.Env, from, to value.Meta) (cast, error) {
	converter, err := env.Converter(from, to)
	return converter.ConvertColumn, err
}

func newKeyReader(env *value.Env, in *row.Layout, names []string, as *row.Layout, how caster) (k *keyReader, err error) {
	k = &keyReader{as: as, encoder: keys.NewEncoder(env, as, as.Others()), casts: make([]cast, len(names))}
	if k.places, err = in.FindAll(names); err != nil {
		return nil, err
	}
	for i, place := range k.places {
		if in.Fields[place].Type == as.Fields[i].Type {
			continue
		}
		if k.casts[i], err = how(env, in.Fields[place], as.Fields[i]); err != nil {
			return nil, err
		}
	}
	return k, nil
}

// read puts b's keys in the list, and gives the key fields' values. A row with a fault has null in that field.
func (k *keyReader) read(list *packed.List, b *row.Batch) (values *row.Batch, faults []value.Fault) {
	values = &row.Batch{Layout: k.as, Columns: b.Select(k.places), Len: b.Len}
	for i, cast := range k.casts {
		if cast == nil {
			continue
		}
		column, failed := cast(values.Columns[i])
		for _, fault := range failed {
			fault.Err = fmt.Errorf("the key %s cannot be compared with the %s %s: %w",
				b.Layout.Fields[k.places[i]].Name, k.as.Fields[i].Type, k.as.Fields[i].Name, fault.Err)
			faults = append(faults, fault)
		}
		values.Columns[i] = column
	}
	k.encoder.Encode(list, values)
	return values, faults
}
