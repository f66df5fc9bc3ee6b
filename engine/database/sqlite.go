package database

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/mattn/go-sqlite3"

	"spoon/engine/value"
	"spoon/engine/value/calendar"
	"spoon/engine/vfs"
)

func sqlite() *dialect {
	return &dialect{
		family:  SQLite,
		connect: connectSQLite,
		refusal: sqliteRefusal,

		// A name in double quotes that matches no column would be taken for a string.
		syntax:   syntax{nameQuotes: "`\"["},
		foldCase: sameCase, literal: standardLiteral, bytes: "X'%s'",

		savepoint: "SAVEPOINT spoon", rollbackTo: "ROLLBACK TO SAVEPOINT spoon", release: "RELEASE SAVEPOINT spoon",

		truncate:     "DELETE FROM %s",
		lastInsertID: true,
		lockTable:    "DELETE FROM %s WHERE 1 = 0",

		plainTable: `SELECT 1 FROM sqlite_master t WHERE COALESCE(?, '') IN ('', 'main') AND name = ? COLLATE NOCASE AND type = 'table'
			AND NOT EXISTS (SELECT 1 FROM sqlite_master WHERE type = 'trigger' AND tbl_name = t.name COLLATE NOCASE)`,
		catalog: catalog{
			version:       "SELECT 'SQLite ' || sqlite_version()",
			currentSchema: "SELECT 'main'",
			schemas:       "SELECT name FROM pragma_database_list",
			primaryKey:    "SELECT c.name FROM (SELECT ? AS owner, ? AS name) t, pragma_table_info(t.name, t.owner) c WHERE pk > 0 ORDER BY pk",
			objects:       `SELECT schema AS owner, name, CASE type WHEN 'view' THEN 'VIEW' ELSE 'TABLE' END AS kind FROM pragma_table_list WHERE name NOT LIKE 'sqlite\_%' ESCAPE '\'`,
		},

		columnType: sqliteType,
		keyType:    "INTEGER PRIMARY KEY AUTOINCREMENT", autoKeyType: "INTEGER PRIMARY KEY AUTOINCREMENT", autoKeyZero: true,
		addColumn: "ALTER TABLE %s ADD %s %s",
	}
}

func sqliteRefusal(err error) bool {
	refused, ok := errors.AsType[sqlite3.Error](err)
	return ok && slices.Contains([]sqlite3.ErrNo{sqlite3.ErrError, sqlite3.ErrConstraint, sqlite3.ErrMismatch, sqlite3.ErrTooBig}, refused.Code)
}

var sqliteOptions = map[string]string{
	"foreign_keys": "_foreign_keys", "busy_timeout": "_busy_timeout", "journal_mode": "_journal_mode", "synchronous": "_synchronous",
	"cache_size": "_cache_size", "case_sensitive_like": "_case_sensitive_like", "recursive_triggers": "_recursive_triggers",
	"locking_mode": "_locking_mode", "date_class": "date_class", "date_string_format": "date_string_format",
}

func connectSQLite(_ context.Context, d *Database) (link, error) {
	options, err := d.address.translate(sqliteOptions)
	if err != nil {
		return nil, err
	}
	l := &driverLink{zone: calendar.ZoneOf(d.scope.Values.Zone)}
	if l.bind, err = sqliteBinder(d, take(options, "date_class"), take(options, "date_string_format")); err != nil {
		return nil, err
	}
	l.adopt = adoptSQLiteRows
	l.stillOpen = func(_ context.Context, l *driverLink) bool { return !l.conn.(*sqlite3.SQLiteConn).AutoCommit() }
	name := cmp.Or(d.address.database, ":memory:")
	if name != ":memory:" {
		if name, err = vfs.LocalPath(d.scope.Vars, name); err != nil {
			return nil, err
		}
	}
	query := url.Values{"_busy_timeout": {"30000"}}
	for option, setting := range options {
		query.Set(option, setting)
	}
	l.conn, err = new(sqlite3.SQLiteDriver).Open("file:" + url.PathEscape(filepath.ToSlash(name)) + "?" + query.Encode())
	return l, err
}

// sqliteBinder stores dates as milliseconds since 1970, as the JDBC driver does unless it is asked for text.
func sqliteBinder(d *Database, dateClass, mask string) (func(driver.Value, value.Type) (driver.Value, error), error) {
	asText := strings.EqualFold(dateClass, "text")
	if dateClass != "" && !asText && !strings.EqualFold(dateClass, "integer") {
		return nil, errors.New(`the option "date_class" is supported only as integer or text`)
	}
	m := value.NewMeta("", value.Date)
	m.Mask = cmp.Or(mask, "yyyy-MM-dd HH:mm:ss.SSS")
	dates, err := d.scope.Values.Formatter(m)
	return func(v driver.Value, _ value.Type) (driver.Value, error) {
		switch v := v.(type) {
		case moment:
			if asText {
				return dates.Format(value.OfMillis(v.millis)), nil
			}
			return v.millis, nil
		case *apd.Decimal:
			return v.Text('f'), nil
		}
		return v, nil
	}, err
}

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
	types := rows.(*sqlite3.SQLiteRows).DeclTypes()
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
	case has("NUM", "DEC", "REAL", "FLOA", "DOUB"):
		return floatClass, unsized, unsized
	}
	return textClass, cmp.Or(size, unsized), unsized
}

func sqliteType(_ *Database, m value.Meta) string {
	switch m.Type {
	case value.Date, value.Timestamp:
		return "DATETIME"
	case value.Boolean:
		return "CHAR(1)"
	case value.Integer:
		return "INTEGER"
	case value.Number:
		return "REAL"
	case value.BigNumber:
		if m.Length > 0 && m.Precision >= 0 {
			return fmt.Sprintf("NUMERIC(%d, %d)", m.Length, m.Precision)
		}
		return "NUMERIC"
	case value.Binary:
		return "BLOB"
	}
	return "TEXT"
}
