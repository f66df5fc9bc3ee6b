package pinned

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"spoon/engine/row"
	"spoon/engine/value"
)

// Table is the rows of one step.
type Table struct {
	Step   string  `yaml:"step"`
	Fields []Field `yaml:"fields"`
	Rows   []Row   `yaml:"rows"`
}

// Field describes a column. Its mask and symbols are for the steps below, and do not apply to the table's own text.
type Field struct {
	Name      string     `yaml:"name"`
	Type      string     `yaml:"type"`
	Length    *int       `yaml:"length,omitempty"`
	Precision *int       `yaml:"precision,omitempty"`
	Mask      string     `yaml:"mask,omitempty"`
	Decimal   string     `yaml:"decimal,omitempty"`
	Group     string     `yaml:"group,omitempty"`
	Currency  string     `yaml:"currency,omitempty"`
	Encoding  string     `yaml:"encoding,omitempty"`
	Locale    string     `yaml:"locale,omitempty"`
	Zone      string     `yaml:"zone,omitempty"`
	Trim      value.Trim `yaml:"trim,omitempty"`
}

// MarshalYAML puts the field on one line.
func (f Field) MarshalYAML() (any, error) {
	type plain Field
	node := new(yaml.Node)
	err := node.Encode(plain(f))
	node.Style = yaml.FlowStyle
	return node, err
}

func fieldOf(m value.Meta) Field {
	given := func(n int) *int {
		if n < 0 {
			return nil
		}
		return &n
	}
	if !m.Trim.Trims() {
		m.Trim = ""
	}
	return Field{m.Name, m.Type.String(), given(m.Length), given(m.Precision), m.Mask, m.Decimal, m.Group, m.Currency, m.Encoding, m.Locale, m.Zone, m.Trim}
}

func (f Field) meta() (value.Meta, error) {
	m := value.NewMeta(f.Name, value.TypeNamed(f.Type))
	if !strings.EqualFold(m.Type.String(), f.Type) {
		return m, fmt.Errorf("the field %q has the type %q, which is none of %v", f.Name, f.Type, value.Types)
	}
	if f.Length != nil {
		m.Length = *f.Length
	}
	if f.Precision != nil {
		m.Precision = *f.Precision
	}
	m.Mask, m.Decimal, m.Group, m.Currency = f.Mask, f.Decimal, f.Group, f.Currency
	m.Encoding, m.Locale, m.Zone, m.Trim = f.Encoding, f.Locale, f.Zone, f.Trim
	return m, nil
}

// Row holds nil for a null.
type Row []*string

// MarshalYAML puts the row on one line, with quotes only where a text would be read as something else.
func (r Row) MarshalYAML() (any, error) {
	node := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, text := range r {
		cell := &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
		if text != nil {
			if cell.Value = *text; slices.Contains([]string{"", "~", "null"}, strings.ToLower(*text)) {
				cell.Style = yaml.DoubleQuotedStyle
			}
		}
		node.Content = append(node.Content, cell)
	}
	return node, nil
}

func tableOf(step string, batches []*row.Batch) Table {
	t := Table{Step: step}
	if len(batches) > 0 {
		for _, m := range batches[0].Layout.Fields {
			t.Fields = append(t.Fields, fieldOf(m))
		}
	}
	for _, b := range batches {
		for i := range b.Len {
			r := make(Row, len(b.Columns))
			for at, column := range b.Columns {
				r[at] = cellOf(column.Value(i))
			}
			t.Rows = append(t.Rows, r)
		}
	}
	return t
}

func (t Table) batch() (*row.Batch, error) {
	layout := &row.Layout{Fields: make([]value.Meta, len(t.Fields))}
	for i, f := range t.Fields {
		var err error
		if layout.Fields[i], err = f.meta(); err != nil {
			return nil, err
		}
	}
	rows, values := row.NewBuilder(layout), make([]value.Value, len(t.Fields))
	for n, r := range t.Rows {
		if len(r) != len(values) {
			return nil, fmt.Errorf("row %d has %d values for %d fields", n+1, len(r), len(values))
		}
		for i, m := range layout.Fields {
			var err error
			if values[i], err = valueOf(m.Type, r[i]); err != nil {
				return nil, fmt.Errorf("row %d, field %q: %q is no %s", n+1, m.Name, *r[i], m.Type)
			}
		}
		rows.Add(values...)
	}
	if len(t.Rows) == 0 {
		return row.Empty(layout), nil
	}
	return rows.Batch(), nil
}

// cellOf writes a value so that valueOf reads the very same one, on any machine.
func cellOf(v value.Value) *string {
	switch v.Type() {
	case value.None:
		return nil
	case value.Integer:
		return new(strconv.FormatInt(v.Int(), 10))
	case value.Number:
		return new(strconv.FormatFloat(v.Float(), 'f', -1, 64))
	case value.BigNumber:
		return new(v.Big().String())
	case value.Date, value.Timestamp:
		return new(v.Time().Format(time.RFC3339Nano))
	case value.Boolean:
		return new(strconv.FormatBool(v.Bool()))
	case value.Binary:
		return new(base64.StdEncoding.EncodeToString([]byte(v.Text())))
	}
	return new(v.Text())
}

func valueOf(t value.Type, cell *string) (value.Value, error) {
	if cell == nil {
		return value.Null, nil
	}
	return value.ParseCanonical(t, *cell)
}
