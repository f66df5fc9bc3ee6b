package message

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
	"time"

	"spoon/engine/row"
	"spoon/engine/value"
	"spoon/engine/value/numberformat"
)

// Sniffed is rows that passed a step.
type Sniffed struct {
	XMLName xml.Name `xml:"step-sniff"`
	Fields  []Field  `xml:"row-meta>value-meta"`
	Count   int      `xml:"nr_rows"`
	Rows    []Row    `xml:"row-data"`
}

// Table is rows of one layout.
type Table struct {
	Fields []Field `xml:"row-meta>value-meta"`
	Rows   []Row   `xml:"row-data"`
}

// Field describes a column.
type Field struct {
	Type          string     `xml:"type"`
	Storage       string     `xml:"storagetype"`
	StoredAs      *Field     `xml:"storage-meta>value-meta,omitempty"`
	Name          string     `xml:"name"`
	Length        int        `xml:"length"`
	Precision     int        `xml:"precision"`
	Origin        string     `xml:"origin"`
	Comments      string     `xml:"comments"`
	Mask          string     `xml:"conversion_Mask"`
	Decimal       string     `xml:"decimal_symbol"`
	Group         string     `xml:"grouping_symbol"`
	Currency      string     `xml:"currency_symbol"`
	Trim          value.Trim `xml:"trim_type"`
	IgnoreCase    Flag       `xml:"case_insensitive"`
	NotCollated   Flag       `xml:"collator_disabled"`
	Strength      int        `xml:"collator_strength"`
	Descending    Flag       `xml:"sort_descending"`
	Padded        Flag       `xml:"output_padding"`
	LenientDate   Flag       `xml:"date_format_lenient"`
	Locale        string     `xml:"date_format_locale"`
	Zone          string     `xml:"date_format_timezone"`
	LenientNumber Flag       `xml:"lenient_string_to_number"`
}

// Row is a row's values.
type Row struct {
	Cells []Cell `xml:"value-data"`
}

// Cell is a value as text, which is blank for null. Kettle sends a value that it read lazily as the file's bytes.
type Cell struct {
	Text string `xml:",chardata"`
	Lazy string `xml:"binary-string,omitempty"`
}

func fieldOf(m value.Meta) Field {
	return Field{
		Type: m.Type.String(), Storage: "normal", Name: m.Name, Length: m.Length, Precision: m.Precision,
		Origin: m.Origin, Comments: m.Comments, Mask: m.Mask, Decimal: m.Decimal, Group: m.Group, Currency: m.Currency,
		Trim: cmp.Or(m.Trim, value.TrimNone), IgnoreCase: Flag(m.Order.IgnoreCase), NotCollated: Flag(!m.Order.Collated),
		Strength: m.Order.Strength, Descending: Flag(m.Order.Descending), Padded: Flag(m.Padded),
		LenientDate: Flag(m.LenientDate), Locale: m.Locale, Zone: m.Zone, LenientNumber: Flag(m.LenientNumber),
	}
}

func (f Field) meta() value.Meta {
	return value.Meta{
		Name: f.Name, Type: value.TypeNamed(f.Type), Length: f.Length, Precision: f.Precision, Origin: f.Origin, Comments: f.Comments,
		Mask: f.Mask, Decimal: f.Decimal, Group: f.Group, Currency: f.Currency, Locale: f.Locale, Zone: f.Zone, Trim: f.Trim,
		LenientDate: bool(f.LenientDate), LenientNumber: bool(f.LenientNumber), Padded: bool(f.Padded),
		Order: value.Order{Descending: bool(f.Descending), IgnoreCase: bool(f.IgnoreCase), Collated: !bool(f.NotCollated), Strength: f.Strength},
	}
}

// TableOf writes batches under the layout of the first.
func TableOf(batches []*row.Batch) (t Table) {
	if len(batches) == 0 {
		return t
	}
	for _, field := range batches[0].Layout.Fields {
		t.Fields = append(t.Fields, fieldOf(field))
	}
	for _, b := range batches {
		for i := range b.Len {
			cells := make([]Cell, len(b.Columns))
			for at, column := range b.Columns {
				cells[at].Text = textOf(column.Value(i))
			}
			t.Rows = append(t.Rows, Row{cells})
		}
	}
	return t
}

func textOf(v value.Value) string {
	switch v.Type() {
	case value.Integer:
		return strconv.FormatInt(v.Int(), 10)
	case value.Number:
		return numberformat.DoubleString(v.Float())
	case value.BigNumber:
		return v.Big().String()
	case value.Date:
		return v.Time().Local().Format(dateLayout)
	case value.Timestamp:
		return v.Time().Local().Format(timestampLayout)
	case value.Boolean: // Kettle writes true, but reads only Y as that
		text, _ := Flag(v.Bool()).MarshalText()
		return string(text)
	case value.Binary:
		return pack(v.Text())
	}
	return v.Text()
}

// Batches reads the rows.
func (t Table) Batches() ([]*row.Batch, error) {
	if len(t.Rows) == 0 {
		return nil, nil
	}
	layout := &row.Layout{}
	for _, field := range t.Fields {
		layout.Fields = append(layout.Fields, field.meta())
	}
	env, rows := value.NewEnv(func(string) string { return "" }), row.NewBuilder(layout)
	values := make([]value.Value, len(t.Fields))
	var batches []*row.Batch
	for n, r := range t.Rows {
		if len(r.Cells) != len(values) {
			return nil, fmt.Errorf("row %d has %d values for %d fields", n+1, len(r.Cells), len(values))
		}
		for i, cell := range r.Cells {
			var err error
			if values[i], err = cell.read(env, t.Fields[i], layout.Fields[i].Type); err != nil {
				return nil, fmt.Errorf("row %d, field %s: %w", n+1, t.Fields[i].Name, err)
			}
		}
		if rows.Add(values...); rows.Len() == row.BatchSize || n == len(t.Rows)-1 {
			batches = append(batches, rows.Batch())
		}
	}
	return batches, nil
}

func (c Cell) read(env *value.Env, field Field, t value.Type) (value.Value, error) {
	if field.StoredAs != nil {
		text, err := unpack(c.Lazy)
		if err != nil {
			return value.Null, err
		}
		return env.FromText(text, field.StoredAs.meta(), t)
	}
	if c.Text == "" || t == value.None {
		return value.Null, nil
	}
	switch t {
	case value.Integer, value.Number, value.BigNumber:
		return value.ParseCanonical(t, c.Text)
	case value.Date, value.Timestamp:
		at, err := time.ParseInLocation(secondsLayout, c.Text, time.Local)
		if t == value.Date {
			return value.OfDate(at), err
		}
		return value.OfTimestamp(at), err
	case value.Boolean:
		return value.OfBool(strings.EqualFold(c.Text, "Y") || c.Text == "true"), nil
	case value.Binary:
		data, err := unpack(c.Text)
		return value.OfBytes([]byte(data)), err
	case value.Inet: // Java writes a name and a slash before the address
		return env.FromText(c.Text[strings.LastIndexByte(c.Text, '/')+1:], value.Meta{}, t)
	}
	return value.OfString(c.Text), nil
}
