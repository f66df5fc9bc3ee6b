package steptest

import (
	"cmp"
	"encoding/hex"
	"strconv"
	"strings"
	"testing"
	"time"

	"spoon/engine/row"
	"spoon/engine/value"
)

// Table reads rows from text, with no mask involved. The first line names the fields and their types, String by default:
//
//	id:Integer | name | born:Date
//	1          | Ann  | 2020-01-02 03:04:05.678
//	null       | " a" | 2020-01-02
//
// A cell may be a quoted Go string, with \x7c for a bar. Times are UTC, Booleans true or false, and Binary is hex.
// A header may end in :length and :precision.
func Table(tb testing.TB, text string) *row.Batch {
	tb.Helper()
	lines := strings.Split(strings.TrimSpace(text), "\n")
	var fields []value.Meta
	for _, header := range cells(lines[0]) {
		parts := append(strings.Split(header, ":"), "", "", "")
		field := value.NewMeta(parts[0], value.TypeNamed(cmp.Or(parts[1], "String")))
		field.Length, _ = strconv.Atoi(cmp.Or(parts[2], "-1"))
		field.Precision, _ = strconv.Atoi(cmp.Or(parts[3], "-1"))
		fields = append(fields, field)
	}
	rows := row.NewBuilder(row.NewLayout(fields...))
	for _, line := range lines[1:] {
		texts := cells(line)
		if len(texts) != len(fields) {
			tb.Fatalf("the table's line %q has %d cells for %d fields", line, len(texts), len(fields))
		}
		values := make([]value.Value, len(texts))
		for i, text := range texts {
			var err error
			if values[i], err = parseCell(fields[i].Type, text); err != nil {
				tb.Fatalf("the table's line %q: %v", line, err)
			}
		}
		rows.Add(values...)
	}
	return rows.Batch()
}

func cells(line string) []string {
	parts := strings.Split(line, "|")
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return parts
}

const timeLayout = "2006-01-02 15:04:05.999999999"

func parseCell(t value.Type, text string) (value.Value, error) {
	if text == "null" {
		return value.Null, nil
	}
	switch t {
	case value.Date, value.Timestamp:
		at, err := time.Parse(timeLayout[:min(len(text), len(time.DateTime))], text)
		if t == value.Date {
			return value.OfDate(at), err
		}
		return value.OfTimestamp(at), err
	case value.Binary:
		data, err := hex.DecodeString(text)
		return value.OfBytes(data), err
	}
	if !strings.HasPrefix(text, `"`) {
		return value.ParseCanonical(t, text)
	}
	text, err := strconv.Unquote(text)
	return value.OfString(text), err
}

// Lines writes batches as Table reads them: the header, then a line for each row. With no batch there are no lines.
func Lines(batches ...*row.Batch) []string {
	if len(batches) == 0 {
		return nil
	}
	var parts []string
	for _, field := range batches[0].Layout.Fields {
		parts = append(parts, field.Name+":"+field.Type.String())
	}
	lines := []string{strings.Join(parts, " | ")}
	for _, b := range batches {
		for i := range b.Len {
			parts = parts[:0]
			for _, column := range b.Columns {
				parts = append(parts, formatCell(column.Value(i)))
			}
			lines = append(lines, strings.Join(parts, " | "))
		}
	}
	return lines
}

func formatCell(v value.Value) string {
	switch v.Type() {
	case value.None:
		return "null"
	case value.Integer:
		return strconv.FormatInt(v.Int(), 10)
	case value.Number:
		return strconv.FormatFloat(v.Float(), 'g', 15, 64)
	case value.BigNumber:
		return v.Big().Text('f')
	case value.Boolean:
		return strconv.FormatBool(v.Bool())
	case value.Date, value.Timestamp:
		return v.Time().Format(timeLayout)
	case value.Binary:
		return hex.EncodeToString([]byte(v.Text()))
	}
	return strconv.Quote(v.Text())
}
