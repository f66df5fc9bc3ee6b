package xml

import (
	"cmp"
	"fmt"

	"spoon/engine/charset"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/value"
)

// Written is a field that a step writes as XML.
type Written struct {
	Field     string     `path:"name" label:"Fieldname" is:"field,required" inject:"OUTPUT_FIELDNAME|OUTPUT_FIELD_NAME"`
	Element   string     `path:"element" label:"Element name" help:"The field's name when blank." inject:"OUTPUT_ELEMENTNAME|OUTPUT_ELEMENT_NAME"`
	Type      value.Type `path:"type" label:"Type" inert:"a value is written by its field's own type" inject:"OUTPUT_TYPE"`
	Format    string     `path:"format" label:"Format" is:"mask" inject:"OUTPUT_FORMAT"`
	Length    int        `path:"length" label:"Length" is:"length" default:"-1" inject:"OUTPUT_LENGTH"`
	Precision int        `path:"precision" label:"Precision" is:"precision" default:"-1" inject:"OUTPUT_PRECISION"`
	Currency  string     `path:"currency" label:"Currency" is:"currency" inject:"OUTPUT_CURRENCY|OUTPUT_CURRENCY_SYMBOL"`
	Decimal   string     `path:"decimal" label:"Decimal" is:"decimal" inject:"OUTPUT_DECIMAL|OUTPUT_DECIMAL_SYMBOL"`
	Group     string     `path:"group" label:"Group" is:"grouping" inject:"OUTPUT_GROUP|OUTPUT_GROUPING_SYMBOL"`
}

// column is a Written that is bound to the input.
type column struct {
	Written
	name      string
	at        int
	formatter *value.Formatter
}

// bind finds the field. format gives its description for writing.
func (w Written) bind(c *step.Context, in *row.Layout, format func(value.Meta) value.Meta) (col column, err error) {
	col = column{Written: w, name: cmp.Or(w.Element, w.Field)}
	if col.at, err = in.Find(w.Field); err != nil {
		return col, err
	}
	if err = xmltree.CheckName(col.name); err == nil {
		col.formatter, err = c.Values.Formatter(format(in.Fields[col.at]))
	}
	return col, col.blame(err)
}

func (w Written) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("field %q: %w", w.Field, err)
}

// styled gives a field the mask and symbols that are set here.
func (w Written) styled(m value.Meta) value.Meta {
	m.Mask, m.Decimal, m.Group, m.Currency = w.Format, w.Decimal, w.Group, w.Currency
	return m.Converted()
}

func (col *column) text(b *row.Batch, i int) string {
	return col.formatter.Format(b.Columns[col.at].Value(i))
}

func appendAll(dst []byte, texts ...string) []byte {
	for _, text := range texts {
		dst = append(dst, text...)
	}
	return dst
}

// fragmentStyle is how Add XML and XML join write their result.
func fragmentStyle(c *step.Context, encodingName string, omitHeader bool) (header string, e xmltree.Escaper, err error) {
	encodingName = cmp.Or(encodingName, "UTF-8")
	if !omitHeader {
		header = `<?xml version="1.0" encoding="` + encodingName + `" standalone="no"?>`
	}
	e.Style = xmltree.DOMStyle
	e.Encoding, err = charset.For(c.Scope, encodingName)
	return header, e, err
}
