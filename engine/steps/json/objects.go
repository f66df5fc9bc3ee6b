package json

import (
	"cmp"
	"fmt"
	"math"
	"unsafe"

	"spoon/engine/packed"
	"spoon/engine/row"
	"spoon/engine/steps/json/jsonpath"
	"spoon/engine/value"
)

// objectFormat turns rows into JSON objects. It is safe for concurrent use.
type objectFormat struct {
	env     *value.Env
	members []member
}

type member struct {
	opening   []byte // all that comes before its value
	at        int
	formatter *value.Formatter
}

func (s *Output) objectFormat(env *value.Env, in *row.Layout) (_ *objectFormat, err error) {
	f := &objectFormat{env: env}
	for i, field := range s.Fields {
		var m member
		if i > 0 && s.Compatible {
			m.opening = []byte("},{")
		} else if i > 0 {
			m.opening = []byte(",")
		}
		m.opening = append(jsonpath.AppendString(m.opening, cmp.Or(field.Key, field.Name)), ':')
		if m.at, err = in.Find(field.Name); err != nil {
			return nil, err
		}
		if m.formatter, err = env.Formatter(in.Fields[m.at]); err != nil {
			return nil, fmt.Errorf("field %q: %w", field.Name, err)
		}
		f.members = append(f.members, m)
	}
	return f, nil
}

// format replaces what the list holds with the text of each row.
func (f *objectFormat) format(objects *packed.List, b *row.Batch) {
	objects.Reset()
	var scratch []byte
	for i := range b.Len {
		text := append(objects.Data, '{')
		for j := range f.members {
			m := &f.members[j]
			text = append(text, m.opening...)
			switch column := b.Columns[m.at]; {
			case column.IsNull(i), column.Type == value.None,
				column.Type == value.Number && (math.IsNaN(column.Floats[i]) || math.IsInf(column.Floats[i], 0)):
				text = append(text, "null"...)
			case column.Type.IsNumeric(), column.Type == value.Boolean:
				text = f.env.AppendJavaString(text, column.Value(i))
			default:
				scratch = m.formatter.Append(scratch[:0], column, i)
				text = jsonpath.AppendString(text, unsafe.String(unsafe.SliceData(scratch), len(scratch)))
			}
		}
		objects.Data = append(text, '}')
		objects.End()
	}
}
