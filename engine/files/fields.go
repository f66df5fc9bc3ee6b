package files

import (
	"cmp"

	"spoon/engine/step"
	"spoon/engine/value"
)

// FieldFormat is how a reader's field is written in its file.
type FieldFormat struct {
	Type      value.Type `path:"type" label:"Type" new:"String" inject:"FIELD_TYPE|INPUTFIELD_TYPE"`
	Format    string     `path:"format" label:"Format" is:"mask" inject:"FIELD_FORMAT|INPUTFIELD_FORMAT"`
	Length    int        `path:"length" label:"Length" is:"length" default:"-1" inject:"FIELD_LENGTH|INPUTFIELD_LENGTH"`
	Precision int        `path:"precision" label:"Precision" is:"precision" default:"-1" inject:"FIELD_PRECISION|INPUTFIELD_PRECISION"`
	Currency  string     `path:"currency" label:"Currency" is:"currency" inject:"FIELD_CURRENCY|INPUTFIELD_CURRENCY"`
	Decimal   string     `path:"decimal" label:"Decimal" is:"decimal" inject:"FIELD_DECIMAL|INPUTFIELD_DECIMAL"`
	Group     string     `path:"group" label:"Group" is:"grouping" inject:"FIELD_GROUP|INPUTFIELD_GROUPING"`
	Trim      value.Trim `path:"trim_type" label:"Trim type" inject:"FIELD_TRIM_TYPE|INPUTFIELD_TRIM_TYPE"`
}

// Meta describes the field of that name. With no type it is a String.
func (f FieldFormat) Meta(name string) value.Meta {
	m := step.FieldFormat{
		Type: cmp.Or(f.Type, value.String), Format: f.Format, Length: f.Length, Precision: f.Precision,
		Currency: f.Currency, Decimal: f.Decimal, Group: f.Group,
	}.Meta(name)
	m.Trim = f.Trim
	return m
}

// FormatOf is the format of a field that was guessed.
func FormatOf(m value.Meta) FieldFormat {
	return FieldFormat{m.Type, m.Mask, m.Length, m.Precision, m.Currency, m.Decimal, m.Group, cmp.Or(m.Trim, value.TrimNone)}
}

// Numbering is the limit, and the file name and row number that a reader of whole files can add.
type Numbering struct {
	Limit         int64  `path:"limit" label:"Limit" help:"The most rows to read; 0 reads all." inject:"ROW_LIMIT|ROWLIMIT"`
	IncludeName   bool   `path:"include" label:"Include filename in output" inject:"FILE_NAME_OUTPUT"`
	NameField     string `path:"include_field" label:"Filename fieldname" is:"newfield,vars,required,beside" when:"IncludeName" inject:"FILE_NAME_FIELDNAME"`
	IncludeNumber bool   `path:"rownum" label:"Rownum in output" inject:"ROW_NUMBER_OUTPUT|INCLUDE_ROWNUMBER"`
	NumberField   string `path:"rownum_field" label:"Rownum fieldname" is:"newfield,vars,required,beside" when:"IncludeNumber" inject:"ROW_NUMBER_FIELDNAME|ROWNUMBER_FIELD"`
}

// Added is the fields that are switched on.
func (n *Numbering) Added(nameLength int) (fields []value.Meta) {
	if n.IncludeName {
		fields = append(fields, Sized(n.NameField, value.String, nameLength))
	}
	if n.IncludeNumber {
		fields = append(fields, step.Counter(n.NumberField))
	}
	return fields
}
