package database

import (
	"cmp"
	"database/sql/driver"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
)

// sampledRows gives the rows that were read ahead, and then the rest.
type sampledRows struct {
	driver.Rows
	ahead [][]driver.Value
	end   error
}

func (r *sampledRows) Next(dest []driver.Value) error {
	switch {
	case len(r.ahead) > 0:
		copy(dest, r.ahead[0])
		r.ahead = r.ahead[1:]
		return nil
	case r.end != nil:
		return r.end
	}
	return r.Rows.Next(dest)
}

func (r *sampledRows) readAhead() {
	const sampleSize = 50000
	for width := len(r.Columns()); r.end == nil && len(r.ahead) < sampleSize; {
		values := make([]driver.Value, width)
		if r.end = r.Rows.Next(values); r.end == nil {
			r.ahead = append(r.ahead, values)
		}
	}
}

// classOfValues is the narrowest class that holds a column's values, or fallback when all are null.
func (r *sampledRows) classOfValues(i int, fallback class) class {
	widths, widest := []class{fallback, bigintClass, floatClass, textClass, binaryClass}, 0
	for _, values := range r.ahead {
		switch values[i].(type) {
		case int64:
			widest = max(widest, 1)
		case float64:
			widest = max(widest, 2)
		case string:
			widest = max(widest, 3)
		case []byte:
			widest = 4
		}
	}
	return widths[widest]
}

// adoptSQLiteRows goes by the declared types and, for expressions and bare NUMERIC columns, by the first rows' values.
func adoptSQLiteRows(st *Statement, rows driver.Rows) (driver.Rows, []Column, error) {
	// The driver guesses at the unit and zone of what date columns hold, unless it finds their types blank.
	types := rows.(interface{ DeclTypes() []string }).DeclTypes()
	declared := slices.Clone(types)
	if clear(types); st.columns != nil {
		return rows, st.columns, nil
	}
	sampled := &sampledRows{Rows: rows}
	columns := make([]Column, len(declared))
	for i, name := range rows.Columns() {
		sqlType := strings.ToUpper(declared[i])
		c, size, scale := sqliteClass(sqlType)
		if sqlType == "" || sqlType == "NUMERIC" && st.once {
			sampled.readAhead()
			c = sampled.classOfValues(i, c)
		}
		columns[i] = st.db.column(name, sqlType, c, size, scale)
	}
	if sampled.end != nil && !errors.Is(sampled.end, io.EOF) {
		return nil, nil, sampled.end
	}
	return sampled, columns, nil
}

func sqliteClass(sqlType string) (c class, size, scale int) {
	name, sizes, _ := strings.Cut(strings.TrimSuffix(sqlType, ")"), "(")
	digits, decimals, _ := strings.Cut(sizes, ",")
	size, _ = strconv.Atoi(strings.TrimSpace(digits))
	scale, _ = strconv.Atoi(strings.TrimSpace(decimals))
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	switch {
	case has("BOOL"):
		return booleanClass, unsized, unsized
	case has("INT"):
		return bigintClass, unsized, unsized
	case has("TIMESTAMP"):
		return timestampClass, unsized, unsized
	case has("DATE"):
		return dateTimeClass, unsized, unsized
	case has("BLOB", "BINARY"):
		return binaryClass, unsized, unsized
	case has("NUM", "DEC") && size > 0:
		return decimalClass, size, scale
	case has("NUM", "DEC", "REAL", "FLOAT", "DOUBLE"):
		return floatClass, unsized, unsized
	}
	return textClass, cmp.Or(size, unsized), unsized
}
