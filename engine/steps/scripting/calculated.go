package scripting

import (
	"errors"
	"slices"

	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
)

// Calculated is the columns that say where the result of a formula or a Java expression goes.
type Calculated struct {
	Type      value.Type `path:"value_type" label:"Value type" is:"type" new:"String" inject:"VALUE_TYPE"`
	Length    int        `path:"value_length" label:"Length" is:"length" default:"-1" inject:"LENGTH"`
	Precision int        `path:"value_precision" label:"Precision" is:"precision" default:"-1" inject:"PRECISION"`
	Replace   string     `path:"replace_field" label:"Replace value" is:"field" inject:"REPLACE_VALUE"`
}

func (r Calculated) check() error {
	if r.Type == value.None && r.Replace == "" {
		return errors.New("the value type is not set")
	}
	return nil
}

// addTo gives the layout with the result in it, and the result's place. A replaced field keeps its name and type.
func (r Calculated) addTo(layout *row.Layout, name, origin string) (*row.Layout, int, error) {
	at := layout.Len()
	if r.Replace == "" {
		layout = layout.Add(value.TypeDefaults(name, r.Type))
	} else if at = layout.Index(r.Replace); at < 0 {
		return nil, 0, &row.MissingFieldError{Name: r.Replace, Among: layout}
	}
	m := layout.Fields[at]
	m.Length, m.Precision, m.Origin = r.Length, r.Precision, origin
	return layout.With(at, m), at, nil
}

type calculation interface {
	target() (name string, to Calculated)
}

func calculatedLayout[T calculation](in *row.Layout, origin string, all []T) (out *row.Layout, places []int, err error) {
	out, places = in, make([]int, len(all))
	for i, each := range all {
		name, to := each.target()
		if out, places[i], err = to.addTo(out, name, origin); err != nil {
			return nil, nil, err
		}
	}
	return out, places, nil
}

// calculate is one result for each row. It reads the columns so far, and leaves out the rows that faulty marks.
type calculate func(columns []*value.Column, n int, faulty []bool) (*value.Column, []value.Fault)

// inTurn runs calculations one after another, so that each sees the results before it. Those after it are still null.
func inTurn(out *row.Layout, places []int, all []calculate) step.Mapper {
	return func(b *row.Batch) ([]*value.Column, []value.Fault) {
		columns := slices.Clip(b.Plus())
		for _, field := range out.Fields[len(columns):] {
			columns = append(columns, value.Repeat(field.Type, value.Null, b.Len))
		}
		faulty := make([]bool, b.Len)
		var faults []value.Fault
		for i, each := range all {
			column, more := each(columns, b.Len, faulty)
			columns[places[i]], faults = column, append(faults, more...)
		}
		return columns, faults
	}
}
