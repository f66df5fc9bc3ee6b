package grouping

import (
	"fmt"
	"math"
	"strconv"

	"spoon/engine/aggregate"
	"spoon/engine/keys"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[UnivariateStats](spec.About{
		ID: "UnivariateStats", Name: "Univariate statistics", Category: "Statistics", Icon: "statistics/gauge",
		Help: "Sends one row of statistics about numeric fields, such as `price(mean)`. Nulls are skipped.",
		Differences: []string{
			"The maximum of values that are all negative is the largest of them; Kettle gives 4.9E-324.",
			"The deviation of large values that lie close together is right; Kettle loses it to rounding.",
			"A statistic that too few values leave undefined is null; Kettle gives NaN or infinity, or fails.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// UnivariateStats describes whole fields.
type UnivariateStats struct {
	Fields []Statistics `path:"univariate_stats" label:"Input fields and derived statistics" fill:"input"`
}

// Statistics is what to work out for one field.
type Statistics struct {
	Field       string `path:"source_field_name" label:"Input field" is:"field,required"`
	Count       bool   `path:"N" label:"N" default:"Y"`
	Mean        bool   `path:"mean" label:"Mean" default:"Y"`
	Deviation   bool   `path:"stdDev" label:"Std. dev." default:"Y"`
	Min         bool   `path:"min" label:"Min" default:"Y"`
	Max         bool   `path:"max" label:"Max" default:"Y"`
	Median      bool   `path:"median" label:"Median" default:"Y"`
	Percentile  string `path:"percentile" label:"Percentile" default:"-1.0" help:"From 0 to 1, as 0.25 for the lower quartile. -1 for none."`
	Interpolate bool   `path:"interpolate" label:"Interpolate percentile" default:"Y"`
}

func (s Statistics) specs() (specs []aggregate.Spec) {
	add := func(wanted bool, label string, kind aggregate.Kind, fraction float64) {
		if wanted {
			result := value.TypeDefaults(s.Field+"("+label+")", value.Number)
			specs = append(specs, aggregate.Spec{Kind: kind, Result: result, Argument: fmt.Sprint(100 * fraction)})
		}
	}
	rank := aggregate.AveragedRank
	if s.Interpolate {
		rank = aggregate.Percentile
	}
	add(s.Count, "N", aggregate.CountValues, 0)
	add(s.Mean, "mean", aggregate.Average, 0)
	add(s.Deviation, "stdDev", aggregate.TextbookDeviation, 0)
	add(s.Min, "min", aggregate.Min, 0)
	add(s.Max, "max", aggregate.Max, 0)
	add(s.Median, "median", rank, 0.5)
	fraction, err := strconv.ParseFloat(s.Percentile, 64)
	add(err == nil && fraction >= 0, fmt.Sprint(math.RoundToEven(fraction*1e4)/100, "th percentile"), rank, fraction)
	return specs
}

func (s *UnivariateStats) Layout(*step.Design) (*row.Layout, error) {
	out := row.NewLayout()
	for _, field := range s.Fields {
		out = plan{specs: field.specs()}.layout(out)
	}
	return out, nil
}

func (s *UnivariateStats) Open(c *step.Context) (step.Work, error) {
	out, err := c.Layout(nil)
	set := &aggregate.Set{Rules: aggregate.Rules{Ctx: c.Ctx, Env: c.Values, Room: c.Room("")}}
	c.Closing(set)
	bound := false
	return func() error {
		err := c.Each(func(b *row.Batch) error {
			if !bound {
				if err := s.bind(set, b.Layout); err != nil {
					return err
				}
				bound = true
			}
			return set.Add(keys.Groups{Batch: b, Numbers: make([]int32, b.Len), Count: 1})
		})
		if err == nil && !bound {
			err = s.bind(set, s.assumedInput())
		}
		if err != nil {
			return err
		}
		return (&summaries{Set: set, out: out, send: func(b *row.Batch) error { return c.Send(countsAsNumbers(b)) }}).Flush(1)
	}, err
}

func (s *UnivariateStats) assumedInput() *row.Layout {
	in := row.NewLayout()
	for _, field := range s.Fields {
		in = in.Add(value.NewMeta(field.Field, value.Number))
	}
	return in
}

func (s *UnivariateStats) bind(set *aggregate.Set, in *row.Layout) error {
	for _, field := range s.Fields {
		place, err := in.Find(field.Field)
		if err != nil {
			return err
		}
		if t := in.Fields[place].Type; !t.IsNumeric() {
			return fmt.Errorf("the field %q is a %s; statistics need numbers", field.Field, t)
		}
		for _, spec := range field.specs() {
			spec.Subject = in.Fields[place]
			if err := set.Include(spec, place); err != nil {
				return err
			}
		}
	}
	return nil
}

func countsAsNumbers(b *row.Batch) *row.Batch {
	for i, column := range b.Columns {
		if column.Type == value.Integer && b.Len > 0 {
			b.Columns[i] = value.Repeat(value.Number, value.OfFloat(float64(column.Ints[0])), 1)
		}
	}
	return b
}
