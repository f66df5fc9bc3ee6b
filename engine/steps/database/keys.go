package database

import (
	"errors"
	"fmt"
	"strings"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
)

// Key is one condition on a table's rows. Its injection keys are those of all the steps that have it.
type Key struct {
	Column    string    `path:"field" label:"Table field" is:"column,required" inject:"KEY_LOOKUP|TABLE_FIELD|TABLE_NAME_FIELD"`
	Condition Condition `path:"condition" label:"Comparator" default:"=" is:"open" inject:"KEY_CONDITION|COMPARATOR"`
	Field     string    `path:"name" label:"Stream field 1" is:"field" when:"!Condition=IS NULL|IS NOT NULL" inject:"KEY_STREAM|STREAM_FIELD1|STREAM_FIELDNAME_1"`
	Field2    string    `path:"name2" label:"Stream field 2" is:"field" when:"Condition=BETWEEN" inject:"KEY_STREAM2|STREAM_FIELD2|STREAM_FIELDNAME_2"`
}

// Condition is how a column is compared: an SQL operator, or equalOrNull.
type Condition string

const (
	equal       Condition = "="
	equalOrNull Condition = "= ~NULL"
	between     Condition = "BETWEEN"
	isNull      Condition = "IS NULL"
	isNotNull   Condition = "IS NOT NULL"
)

// Choices lists the usual conditions.
func (Condition) Choices() []spec.Choice {
	return mapped([]Condition{equal, equalOrNull, "<>", "<", "<=", ">", ">=", "LIKE", between, isNull, isNotNull},
		func(c Condition) spec.Choice { return spec.Choice{Code: string(c), Label: string(c)} })
}

func (k Key) condition() Condition {
	return Condition(strings.ToUpper(strings.TrimSpace(string(k.Condition))))
}

// fields names the field for each of the condition's parameters.
func (k Key) fields() []string {
	switch k.condition() {
	case isNull, isNotNull:
		return nil
	case between:
		return []string{k.Field, k.Field2}
	case equalOrNull:
		return []string{k.Field, k.Field}
	}
	return []string{k.Field}
}

func (k Key) sql(db *database.Database) string {
	column := db.Quote(k.Column)
	switch k.condition() {
	case isNull, isNotNull:
		return column + " " + string(k.condition())
	case between:
		return column + " BETWEEN ? AND ?"
	case equalOrNull:
		return fmt.Sprintf("(%s IS NULL AND %s OR %[1]s = ?)", column, db.NullParameter())
	}
	return column + " " + string(k.Condition) + " ?"
}

// bindKeys gives the keys as an SQL condition, and the places of its parameters.
func bindKeys(db *database.Database, keys []Key, in *row.Layout) (where string, places []int, err error) {
	if len(keys) == 0 {
		return "", nil, errors.New("the step needs at least one key")
	}
	var fields []string
	for _, k := range keys {
		fields = append(fields, k.fields()...)
	}
	places, err = in.FindAll(fields)
	return strings.Join(mapped(keys, func(k Key) string { return k.sql(db) }), " AND "), places, err
}
