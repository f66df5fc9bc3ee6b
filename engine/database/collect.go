package database

import (
	"bytes"
	"database/sql/driver"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/row"
	"spoon/engine/value"
	"spoon/engine/value/calendar"
)

// batchBytes is how much text a batch may collect, so that large values make small batches.
const batchBytes = 4 << 20

// collector turns a result's rows into batches.
type collector struct {
	layout  *row.Layout
	columns []columnCollector
	rows    int
}

// columnCollector collects one column. A batch's texts are cut from one string.
type columnCollector struct {
	Column
	zone    *calendar.Zone
	out     *value.Column
	nullAt  []int32
	texts   []byte
	ends    []int
	hexText bool // Binary values arrive as \x and hex digits
}

func newCollector(columns []Column, zone *calendar.Zone, hexText bool) *collector {
	c := &collector{layout: Layout(columns), columns: make([]columnCollector, len(columns))}
	for i, column := range columns {
		c.columns[i] = columnCollector{Column: column, zone: zone, hexText: hexText, out: value.EmptyColumn(column.Type, 0)}
	}
	return c
}

// addTexts adds a row of values in their text form, nil being null.
func (c *collector) addTexts(texts [][]byte) error {
	for i := range c.columns {
		if column := &c.columns[i]; texts[i] == nil {
			column.addNull(c.rows)
		} else if err := column.addText(texts[i]); err != nil {
			return column.fault(err)
		}
	}
	c.rows++
	return nil
}

// addValues adds a row as a database/sql driver gives it.
func (c *collector) addValues(values []driver.Value) error {
	for i := range c.columns {
		if column := &c.columns[i]; values[i] == nil {
			column.addNull(c.rows)
		} else if err := column.addValue(values[i]); err != nil {
			return column.fault(err)
		}
	}
	c.rows++
	return nil
}

// heavy reports whether the rows collected are as large as a batch should get.
func (c *collector) heavy() bool {
	size := 0
	for i := range c.columns {
		size += len(c.columns[i].texts)
	}
	return size > batchBytes
}

// batch hands over the whole rows collected and starts afresh.
func (c *collector) batch() *row.Batch {
	b := &row.Batch{Layout: c.layout, Columns: make([]*value.Column, len(c.columns)), Len: c.rows}
	for i := range c.columns {
		b.Columns[i] = c.columns[i].finish(c.rows)
	}
	c.rows = 0
	return b
}

func (c *columnCollector) finish(rows int) *value.Column {
	done := c.out
	if c.Type.Storage() == value.InStrings {
		all, start := string(c.texts), 0
		for _, end := range c.ends {
			done.Strings, start = append(done.Strings, all[start:end]), end
		}
	}
	for _, at := range c.nullAt {
		done.SetNull(int(at))
	}
	c.out, c.texts, c.ends, c.nullAt = value.EmptyColumn(c.Type, rows), c.texts[:0], c.ends[:0], c.nullAt[:0]
	if done.Len() > rows {
		return done.Slice(0, rows)
	}
	return done
}

func (c *columnCollector) fault(err error) error {
	return fmt.Errorf("cannot read the column %q as %s: %w", c.Name, c.Type, err)
}

func (c *columnCollector) addNull(at int) {
	c.nullAt = append(c.nullAt, int32(at))
	if c.Type.Storage() == value.InStrings {
		c.ends = append(c.ends, len(c.texts))
	} else {
		c.out.Append(value.Null)
		c.out.Nulls = nil
	}
}

func (c *columnCollector) addText(text []byte) (err error) {
	switch c.Type {
	case value.Integer:
		n, err := parseInteger(text)
		c.out.Ints = append(c.out.Ints, n)
		return err
	case value.Number:
		if c.class == moneyClass {
			text = plainAmount(text)
		}
		f, err := strconv.ParseFloat(string(text), 64)
		c.out.Floats = append(c.out.Floats, f)
		return err
	case value.BigNumber:
		d, _, err := apd.NewFromString(string(text))
		if err != nil || d.Form != apd.Finite {
			return fmt.Errorf("%q is not a finite number", text)
		}
		c.out.Decimals = append(c.out.Decimals, d)
	case value.Boolean:
		c.out.Append(value.OfBool(len(text) > 0 && bytes.IndexByte([]byte("tTyY1\x01"), text[0]) >= 0))
	case value.Date, value.Timestamp:
		return c.addMomentText(text)
	case value.Binary:
		if c.hexText {
			c.texts, err = hex.AppendDecode(c.texts, bytes.TrimPrefix(text, []byte(`\x`)))
			c.ends = append(c.ends, len(c.texts))
			return err
		}
		fallthrough
	default:
		c.texts = append(c.texts, text...)
		c.ends = append(c.ends, len(c.texts))
	}
	return nil
}

func parseInteger(text []byte) (n int64, err error) {
	const safeDigits = 18
	for i, c := range text {
		if c-'0' > 9 || i >= safeDigits {
			return strconv.ParseInt(string(text), 10, 64)
		}
		n = n*10 + int64(c-'0')
	}
	if len(text) == 0 {
		return 0, strconv.ErrSyntax
	}
	return n, nil
}

// plainAmount is an amount of money, such as -$1,234.50 or ($3.00), as a number. Its last separator is the decimal one.
func plainAmount(text []byte) (plain []byte) {
	if bytes.ContainsAny(text, "-(") {
		plain = append(plain, '-')
	}
	point := bytes.LastIndexAny(text, ".,")
	for i, c := range text {
		if c-'0' < 10 {
			plain = append(plain, c)
		} else if i == point {
			plain = append(plain, '.')
		}
	}
	return plain
}

// PostgreSQL's endless dates, as its JDBC driver gives them.
const (
	endOfTime   = 9223372036825200000
	startOfTime = -9223372036832400000
)

func (c *columnCollector) addMomentText(text []byte) error {
	switch string(text) {
	case "infinity":
		c.addMoment(endOfTime, 0)
	case "-infinity":
		c.addMoment(startOfTime, 0)
	default:
		millis, nanos, err := parseMoment(text, c.zone)
		c.addMoment(millis, nanos)
		return err
	}
	return nil
}

func (c *columnCollector) addMoment(millis int64, nanos int) {
	c.out.Ints = append(c.out.Ints, millis)
	if c.Type == value.Timestamp {
		c.out.Nanos = append(c.out.Nanos, int32(nanos))
	}
}

func (c *columnCollector) addValue(v driver.Value) error {
	var text [32]byte
	switch v := v.(type) {
	case []byte:
		return c.addText(v)
	case string:
		return c.addText([]byte(v))
	case int64:
		return c.addInteger(v)
	case float64:
		if c.Type == value.Number {
			c.out.Floats = append(c.out.Floats, v)
			return nil
		} else if c.Type.IsTime() {
			const julianDayOf1970 = 2440587.5
			return c.addInteger(int64(math.Round((v - julianDayOf1970) * calendar.DayMillis)))
		}
		return c.addText(strconv.AppendFloat(text[:0], v, 'f', -1, 64))
	case float32:
		return c.addText(strconv.AppendFloat(text[:0], float64(v), 'f', -1, 32))
	case bool:
		return c.addInteger(value.OfBool(v).Int())
	case time.Time:
		return c.addTime(v)
	}
	return c.addText(fmt.Append(nil, v))
}

func (c *columnCollector) addInteger(n int64) error {
	switch {
	case c.Type == value.Integer:
		c.out.Ints = append(c.out.Ints, n)
	case c.Type == value.Boolean:
		c.out.Append(value.OfBool(n != 0))
	case c.class == yearClass:
		c.addMoment(c.zone.Instant(wallClock{year: int(n), month: 1, day: 1}.sinceEpoch()), 0)
	case c.Type.IsTime():
		c.addMoment(n, 0)
	default:
		var text [20]byte
		return c.addText(strconv.AppendInt(text[:0], n, 10))
	}
	return nil
}

// addTime takes only the wall clock of a value whose column has no zone, whatever zone the driver gave it.
func (c *columnCollector) addTime(t time.Time) error {
	w := wallClockOf(t)
	switch {
	case !c.Type.IsTime():
		return c.addText(w.appendText(nil))
	case c.class == instantClass:
		c.addMoment(t.UnixMilli(), w.nanos%1e6)
	case c.class == timeClass:
		w.year, w.month, w.day = 1970, 1, 1
		fallthrough
	default:
		c.addMoment(c.zone.Instant(w.sinceEpoch()), w.nanos%1e6)
	}
	return nil
}
