package generate

import (
	"cmp"
	"fmt"
	"strings"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[DataGrid](spec.About{
		ID: "DataGrid", Name: "Data grid", Category: "Input", Icon: "input/grid",
		Help: "Sends the rows that are typed into it.",
	}, step.Traits{NoInput: true, Reads: step.ReadsNamed})
}

// DataGrid holds rows in the document.
type DataGrid struct {
	Fields []GridField `path:"fields/field" label:"Fields" tab:"Meta"`
	Lines  []GridLine  `path:"data/line" label:"Data" tab:"Data" editor:"datagrid"`
}

// GridField is a column of the grid.
type GridField struct {
	Name string `path:"name" label:"Name" is:"newfield" inject:"NAME"`
	step.FieldFormat
	NullIf string `path:"field_null_if" label:"Null if"`
	Empty  bool   `path:"set_empty_string" label:"Set empty string?" inject:"EMPTY_STRING"`
}

// GridLine is a row of the grid, with a cell for each field.
type GridLine struct {
	Cells []string `path:"item" label:"Cells"`
}

func (s *DataGrid) Layout(*step.Design) (*row.Layout, error) {
	var fields []value.Meta
	for _, f := range s.Fields {
		if m := f.Meta(f.Name); f.Name != "" {
			m.Type = cmp.Or(m.Type, value.String)
			fields = append(fields, m)
		}
	}
	return row.NewLayout(fields...), nil
}

func (s *DataGrid) Open(c *step.Context) (step.Work, error) {
	return func() error {
		out, err := c.Layout(nil)
		if err != nil {
			return err
		}
		b := &row.Batch{Layout: out, Len: len(s.Lines)}
		var faults []value.Fault
		for at, f := range s.Fields {
			if f.Name == "" {
				continue
			}
			meta := out.Fields[len(b.Columns)]
			asText := meta
			asText.Type = value.String
			converter, err := c.Values.Converter(asText, meta)
			if err != nil {
				return fmt.Errorf("the field %q: %w", f.Name, err)
			}
			column, bad := converter.ConvertColumn(s.cells(at, meta.Type))
			for _, fault := range bad {
				fault.Field, fault.Err = f.Name, fmt.Errorf("row %d of the grid: %w", fault.Row+1, fault.Err)
				faults = append(faults, fault)
			}
			b.Columns = append(b.Columns, column)
		}
		return c.Deliver(b, b, faults)
	}, nil
}

func (s *DataGrid) cells(at int, t value.Type) *value.Column {
	f, column := s.Fields[at], value.NewColumn(value.String, len(s.Lines))
	for i, line := range s.Lines {
		var text string
		if at < len(line.Cells) && !f.Empty {
			text = line.Cells[at]
		}
		switch bare := strings.TrimRight(text, " "); {
		case t == value.String && (f.Empty || f.NullIf != "" && strings.EqualFold(bare, f.NullIf)):
		case text == "" || t != value.String && (bare == "" || strings.EqualFold(bare, f.NullIf)):
			column.SetNull(i)
		case bare != "" || f.NullIf != "": // as in Kettle, a cell of spaces alone is empty
			column.Strings[i] = text
		}
	}
	return column
}
