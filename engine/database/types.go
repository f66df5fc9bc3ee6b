package database

import (
	"spoon/engine/row"
	"spoon/engine/value"
	"spoon/engine/value/calendar"
)

// Column is a column of a table or of a query's result, and the field that it is read as.
type Column struct {
	value.Meta
	SQLType string // the database's name for its type

	class class
}

// class sorts the types of all databases by how they are read, much as JDBC does.
type class uint8

const (
	textClass class = iota
	tinyintClass
	smallintClass
	intClass
	bigintClass
	unsignedBigintClass
	decimalClass
	floatClass
	moneyClass
	booleanClass
	dateClass
	dateTimeClass // a date with a time, read as a Date
	timeClass
	yearClass
	timestampClass
	instantClass // a timestamp with a zone
	binaryClass
	inetClass
)

// unsized is a size or scale that a type does not state.
const unsized = -1

// column gives a database's type the field type, length and precision that Kettle does.
// The size is that of a text or a number, and the scale that of a number or a timestamp.
func (d *Database) column(name, sqlType string, c class, size, scale int) Column {
	t, length, precision := value.String, unsized, unsized
	switch c {
	case textClass:
		length = size
	case tinyintClass, smallintClass, intClass, bigintClass:
		t, length, precision = value.Integer, [...]int{2, 4, 9, 15}[c-tinyintClass], 0
	case unsignedBigintClass:
		t, length, precision = value.BigNumber, 20, 0
	case decimalClass:
		t, length, precision = decimalType(size, scale), size, scale
	case floatClass, moneyClass:
		t, length, precision = value.Number, size, scale
	case booleanClass:
		t = value.Boolean
	case dateClass, dateTimeClass, timeClass, yearClass:
		t = value.Date
	case timestampClass, instantClass:
		if t, length = value.Date, scale; d.settings.Timestamps {
			t = value.Timestamp
		}
	case binaryClass:
		t = value.Binary
	case inetClass:
		t = value.Inet
	}
	m := value.TypeDefaults(name, t)
	m.Length, m.Precision = length, precision
	return Column{Meta: m, SQLType: sqlType, class: c}
}

func decimalType(size, scale int) value.Type {
	const integerDigits, floatDigits = 18, 15
	switch {
	case size <= 0 || scale < 0:
		return value.BigNumber
	case scale == 0 && size <= integerDigits:
		return value.Integer
	case scale > 0 && size <= floatDigits && scale <= floatDigits:
		return value.Number
	}
	return value.BigNumber
}

// Layout is the fields that columns are read as.
func Layout(columns []Column) *row.Layout {
	fields := make([]value.Meta, len(columns))
	for i := range columns {
		fields[i] = columns[i].Meta
	}
	return row.NewLayout(fields...)
}

// Coarse gives the same number for any two moments that the column might store as one.
// It is not sure of a moment whose fraction of a second the column may round or cut off.
func (c *Column) Coarse(zone *calendar.Zone, millis int64) (n int64, sure bool) {
	const microseconds = 6
	days, clock := zone.Split(millis)
	switch c.class {
	case dateClass:
		return days, true
	case yearClass:
		year, _, _ := calendar.Date(days)
		return int64(year), true
	case timeClass:
		days = 0
	}
	return days*calendar.DayMillis + int64(clock), clock%calendar.SecondMillis == 0 || c.Length >= microseconds
}
