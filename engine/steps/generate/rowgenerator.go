package generate

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[RowGenerator](spec.About{
		ID: "RowGenerator", Name: "Generate rows", Category: "Input", Icon: "input/rows-add",
		Help: "Makes a number of equal rows, or one at every interval until it is stopped.",
	}, step.Traits{NoInput: true, Reads: step.ReadsNamed})
}

// RowGenerator makes equal rows.
type RowGenerator struct {
	Limit       spec.Number     `path:"limit" label:"Limit" new:"10" when:"!NeverEnding" inject:"ROW_LIMIT"`
	NeverEnding bool            `path:"never_ending" label:"Never stop generating rows"`
	Interval    spec.Number     `path:"interval_in_ms" label:"Interval in ms (delay)" new:"5000" when:"NeverEnding"`
	TimeField   string          `path:"row_time_field" label:"Current row time field name" is:"newfield" new:"now" when:"NeverEnding"`
	LastField   string          `path:"last_time_field" label:"Previous row time field name" is:"newfield" new:"FiveSecondsAgo" when:"NeverEnding"`
	Fields      []ConstantField `path:"fields/field" label:"Fields"`
}

func (s *RowGenerator) Layout(*step.Design) (*row.Layout, error) {
	var fields []value.Meta
	for _, name := range []string{s.TimeField, s.LastField} {
		if s.NeverEnding && name != "" {
			fields = append(fields, value.NewMeta(name, value.Date))
		}
	}
	for _, f := range s.Fields {
		if f.Name != "" {
			fields = append(fields, f.meta())
		}
	}
	return row.NewLayout(fields...), nil
}

func (s *RowGenerator) Open(c *step.Context) (step.Work, error) {
	var values []value.Value
	for _, f := range s.Fields {
		if f.Name == "" {
			continue
		}
		v, err := f.value(c.Values, f.meta())
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	out, err := c.Layout(nil)
	if err != nil {
		return nil, err
	}
	if s.NeverEnding {
		interval, err := s.Interval.Or(0)
		return afterInput(c, func() error { return s.tick(c, out, values, time.Duration(interval)*time.Millisecond) }), err
	}
	limit, err := s.Limit.Or(-1)
	if err != nil || limit < 0 {
		return nil, fmt.Errorf("the limit must be a whole number from 0 up, not %q", s.Limit)
	}
	return afterInput(c, func() (err error) {
		b := repeat(out, values, int(min(limit, int64(c.BatchSize))))
		for left := limit; left > 0 && err == nil; left -= int64(b.Len) {
			err = c.Send(b.Slice(0, int(min(left, int64(b.Len)))))
		}
		return err
	}), nil
}

// afterInput lets a hop into the step hold it back until a row comes, as in Kettle.
func afterInput(c *step.Context, work step.Work) step.Work {
	return func() error {
		if _, err := c.Next(); errors.Is(err, step.ErrStopped) {
			return err
		}
		return work()
	}
}

func (s *RowGenerator) tick(c *step.Context, out *row.Layout, values []value.Value, interval time.Duration) error {
	w := step.NewRowWriter(c, out)
	for last := value.Null; ; {
		now := value.OfDate(time.Now())
		var times []value.Value
		if s.TimeField != "" {
			times = append(times, now)
		}
		if s.LastField != "" {
			times = append(times, last)
		}
		err := w.Add(slices.Concat(times, values)...)
		if last = now; err == nil && interval > 0 {
			err = c.Sleep(interval)
		}
		if err != nil {
			return err
		}
	}
}
