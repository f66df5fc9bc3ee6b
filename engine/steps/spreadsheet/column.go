package spreadsheet

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"sync"

	"spoon/engine/value"
	"spoon/engine/value/calendar"
	"spoon/engine/workbook"
	"spoon/engine/workbook/xls"
)

// dates turns a workbook's counts of days into instants.
type dates struct {
	epoch   workbook.Epoch
	zone    *calendar.Zone
	likeJXL bool
}

func (r *reader) datesOf(book workbook.Reader) dates {
	_, legacy := book.(*xls.Book)
	return dates{book.Epoch(), r.c.Values.Calendar().Zone, legacy && r.Engine == "JXL"}
}

func (d dates) at(serial float64) value.Value {
	wall := d.epoch.Wall(serial)
	if d.likeJXL { // it keeps whole seconds, and puts a bare time on 30 December 1899
		if serial < 1 && d.epoch == workbook.Epoch1900 {
			wall -= calendar.DayMillis
		}
		wall = int64(math.Round(float64(wall)/calendar.SecondMillis)) * calendar.SecondMillis
	}
	return value.OfMillis(d.zone.Instant(wall))
}

// column reads cells of every kind as one field's type.
type column struct {
	env    *value.Env
	to     value.Type
	parser *value.Parser
	digits int // the length of a date mask that a number can be written in, such as yyyyMMdd

	// A mask that suits one kind of cell may be faulty for another, so it is compiled when such a cell comes.
	converters map[value.Type]func() (*value.Converter, error)
}

func newColumn(env *value.Env, field InputField) (c *column, err error) {
	c = &column{env: env, to: cmp.Or(field.Type, value.String), converters: map[value.Type]func() (*value.Converter, error){}}
	for _, from := range []value.Type{value.Number, value.Date, value.Boolean} {
		c.converters[from] = sync.OnceValues(func() (*value.Converter, error) { return env.Converter(field.as(from), field.as(c.to)) })
	}
	if strings.Trim(field.Format, "yMdDHms") == "" {
		c.digits = len(field.Format)
	}
	text := field.as(c.to)
	text.Trim = field.Trim
	c.parser, err = env.Parser(text)
	return c, err
}

func (c *column) read(cell *workbook.Cell, d dates) (value.Value, error) {
	switch cell.Kind {
	case workbook.Text:
		return c.parser.Parse(cell.Text)
	case workbook.Number:
		return c.number(cell.Number, d)
	case workbook.Date:
		return c.cast(d.at(cell.Number))
	case workbook.Boolean:
		return c.cast(value.OfBool(cell.Number != 0))
	}
	return value.Null, nil
}

func (c *column) cast(v value.Value) (value.Value, error) {
	if v.Type() == c.to {
		return v, nil
	}
	converter, err := c.converters[v.Type()]()
	if err != nil {
		return value.Null, err
	}
	return converter.Convert(v)
}

func (c *column) number(x float64, d dates) (value.Value, error) {
	switch {
	case c.to == value.Integer:
		const noise = 1e-6 // what a formula's binary arithmetic leaves
		n, fits := value.RoundToInt(x)
		if !fits {
			break
		} else if math.Abs(x-float64(n)) <= noise {
			return value.OfInt(n), nil
		} else if !c.env.ReadLikeKettle {
			return value.Null, fmt.Errorf("%v is not an Integer: it has a fraction (Kettle reads it as %d; set SPOON_READ_LIKE_KETTLE=Y to do the same)", x, n)
		}
		c.env.Tolerate()
	case c.to.IsTime() && c.digits > 0 && x == math.Trunc(x):
		return c.parser.Parse(fmt.Sprintf("%0*.0f", c.digits, x))
	case c.to.IsTime() && workbook.Numeric(x, true).Kind == workbook.Date:
		return c.cast(d.at(x))
	case c.to.IsTime() && !c.env.ReadLikeKettle:
		return value.Null, fmt.Errorf("the number %.0f is not a count of days; if its digits are a date, give a format such as yyyyMMdd"+
			" (Kettle reads it as milliseconds since 1970; set SPOON_READ_LIKE_KETTLE=Y to do the same)", x)
	}
	return c.cast(value.OfFloat(x))
}

// suits is the rule of strict types.
func (c *column) suits(kind workbook.Kind) bool {
	switch kind {
	case workbook.Text:
		return c.to != value.Boolean && c.to != value.Date && c.to != value.Integer && c.to != value.Number
	case workbook.Number:
		return c.to == value.String || c.to.IsNumeric()
	case workbook.Date:
		return c.to == value.String || c.to.IsTime()
	case workbook.Boolean:
		return c.to == value.String || c.to == value.Boolean
	}
	return true
}
