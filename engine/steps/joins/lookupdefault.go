package joins

import (
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/packed"
	"spoon/engine/row"
	"spoon/engine/value"
)

// defaults is the packed row for a key that is not found.
func (l *lookup) defaults() []byte {
	rows := row.NewBuilder(l.added)
	values := make([]value.Value, len(l.Values))
	for i, v := range l.Values {
		var ok bool
		if values[i], ok = v.readDefault(l.c.Values, l.added.Fields[i]); !ok {
			l.c.Log.Basicf("The default %q is no %s, so %s is null where no row is found", v.Default, l.added.Fields[i].Type, v.Field)
		}
	}
	rows.Add(values...)
	return packed.AppendRow(nil, rows.Batch().Columns, 0)
}

func (v LookupValue) readDefault(env *value.Env, field value.Meta) (_ value.Value, ok bool) {
	text := strings.TrimSpace(v.Default)
	switch {
	case field.Type == value.Boolean && (text != "" || v.Type == value.Boolean):
		return value.OfBool(strings.EqualFold(text, "Y") || strings.EqualFold(text, "true")), true
	case field.Type == value.String && v.Default != "":
		return value.OfString(v.Default), true
	case field.Type.IsNumeric():
		return readNumber(text, field.Type)
	}
	masks := []string{field.Mask}
	if field.Type.IsTime() {
		masks = []string{"M/d/yy h:mm a", "", field.Mask, "yyyy/MM/dd HH:mm:ss", "yyyy-MM-dd HH:mm:ss", "yyyy/MM/dd", "yyyy-MM-dd"}
	}
	for _, mask := range masks {
		if read, err := env.FromText(text, value.Meta{Mask: mask, Length: -1, Precision: -1}, field.Type); err == nil {
			return read, true
		}
	}
	return value.Null, false
}

// readNumber reads a number as a program would write it, whatever the locale.
func readNumber(text string, t value.Type) (_ value.Value, ok bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && t == value.Integer {
		return value.OfInt(n), true
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && t == value.Number {
		return value.OfFloat(f), true
	}
	if d, _, err := apd.NewFromString(text); err == nil && d.Form == apd.Finite && t == value.BigNumber {
		return value.OfBig(d), true
	}
	return value.Null, text == ""
}
