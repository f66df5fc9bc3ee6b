package documents

import (
	"cmp"
	"slices"

	"spoon/engine/value"
)

// PlainTime is the layout of a time that is given to Table.Plain.
const PlainTime = "2006-01-02T15:04:05.000Z07:00"

// parsers read one field.
type parsers struct {
	meta          value.Meta
	masked, plain *value.Parser
}

func newParsers(env *value.Env, m value.Meta) (p parsers, err error) {
	p.meta = m
	if p.masked, err = env.Parser(m); err != nil {
		return p, err
	}
	if m.Mask, m.Decimal, m.Group = "", ".", ","; m.Type.IsTime() {
		m.Mask = "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"
	}
	p.plain, err = env.Parser(m)
	return p, err
}

// Table collects rows as texts. Each row gets one value for each field, then EndRow.
type Table struct {
	parsers []parsers
	cells   []cells
	doc     *Document   // that rows are being added from
	docs    []*Document // of each row
}

type cells struct {
	texts        []string
	nulls, plain []int32 // the rows that are so
}

func newTable(parsers []parsers, doc *Document, room int) *Table {
	t := &Table{parsers: parsers, cells: make([]cells, len(parsers)), doc: doc, docs: make([]*Document, 0, room)}
	for i := range t.cells {
		t.cells[i].texts = make([]string, 0, room)
	}
	return t
}

// Text gives a field a text that is read by its mask and symbols.
func (t *Table) Text(field int, text string) {
	c := &t.cells[field]
	c.texts = append(c.texts, text)
}

// Plain gives a field a number or time that the document's own syntax spells, so that no mask applies.
func (t *Table) Plain(field int, text string) {
	c := &t.cells[field]
	c.texts, c.plain = append(c.texts, text), append(c.plain, int32(len(c.texts)))
}

// Null gives a field no value.
func (t *Table) Null(field int) {
	c := &t.cells[field]
	c.texts, c.nulls = append(c.texts, ""), append(c.nulls, int32(len(c.texts)))
}

// Last is the value of the Text that a field was given last, or null if that is faulty.
func (t *Table) Last(field int) value.Value {
	texts := t.cells[field].texts
	v, _ := t.parsers[field].masked.Parse(texts[len(texts)-1])
	return v
}

// EndRow completes a row.
func (t *Table) EndRow() { t.docs = append(t.docs, t.doc) }

// converted is a table in its fields' types.
type converted struct {
	docs    []*Document
	columns []*value.Column
	faults  []fault // each faulty row's first, in order
}

type fault struct {
	row, field int
	err        error
}

func (t *Table) convert() converted {
	result := converted{docs: t.docs}
	for i, c := range t.cells {
		column, faults := c.convert(t.parsers[i])
		result.columns = append(result.columns, column)
		for _, f := range faults {
			result.faults = append(result.faults, fault{f.Row, i, f.Err})
		}
	}
	slices.SortStableFunc(result.faults, func(a, b fault) int { return cmp.Compare(a.row, b.row) })
	result.faults = slices.CompactFunc(result.faults, func(a, b fault) bool { return a.row == b.row })
	return result
}

func (c cells) convert(p parsers) (*value.Column, []value.Fault) {
	switch {
	case p.meta.Type == value.String:
		return c.strings(p.meta.Trim), nil
	case len(c.plain)+len(c.nulls) == len(c.texts):
		return p.plain.ParseColumn(c.texts)
	}
	plain := make([]string, len(c.plain))
	for i, at := range c.plain {
		plain[i], c.texts[at] = c.texts[at], ""
	}
	column, faults := p.masked.ParseColumn(c.texts)
	others, otherFaults := p.plain.ParseColumn(plain)
	for i, at := range c.plain {
		column.Set(int(at), others.Value(i))
	}
	for _, f := range otherFaults {
		f.Row = int(c.plain[f.Row])
		faults = append(faults, f)
	}
	return column, faults
}

// strings keeps an empty text apart from a null, as these formats do.
func (c cells) strings(trim value.Trim) *value.Column {
	column := &value.Column{Type: value.String, Strings: c.texts}
	if trim.Trims() {
		for i, text := range c.texts {
			c.texts[i] = trim.Apply(text)
		}
	}
	for _, at := range c.nulls {
		column.SetNull(int(at))
	}
	return column
}
