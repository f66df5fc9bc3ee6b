package flow

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[SampleRows](spec.About{
		ID: "SampleRows", Name: "Sample rows", Category: "Statistics", Icon: "statistics/sample",
		Help: "Keeps the rows with the given numbers, such as `1,5..9`. The first row is 1.",
		Differences: []string{
			"Ranges may overlap; Kettle fails.",
			"Spaces around a number are allowed, and a part that is no number or range is an error; Kettle silently skips both.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// SampleRows keeps rows by number.
type SampleRows struct {
	Ranges    string `path:"linesrange" label:"Lines range" is:"vars,required" new:"1"`
	LineField string `path:"linenumfield" label:"Line nr fieldname" is:"newfield,vars"`
}

func (s *SampleRows) Layout(d *step.Design) (*row.Layout, error) {
	if s.LineField == "" {
		return d.In, nil
	}
	return d.In.Add(step.Counter(s.LineField)), nil
}

type lineRange struct{ first, last int64 }

func parseRanges(text string) ([]lineRange, error) {
	var ranges []lineRange
	for _, part := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' }) {
		from, to, isRange := strings.Cut(part, "..")
		if !isRange {
			to = from
		}
		first, badFirst := strconv.ParseInt(strings.TrimSpace(from), 10, 64)
		last, badLast := strconv.ParseInt(strings.TrimSpace(to), 10, 64)
		if badFirst != nil || badLast != nil || last < first {
			return nil, fmt.Errorf("%q in the lines range is neither a number nor a range such as 5..9", part)
		}
		ranges = append(ranges, lineRange{first, last})
	}
	return ranges, nil
}

func (s *SampleRows) Open(c *step.Context) (step.Work, error) {
	ranges, err := parseRanges(s.Ranges)
	var out *row.Layout
	var line int64
	return func() error {
		return c.Each(func(b *row.Batch) (err error) {
			if out == nil {
				if out, err = c.Layout(b.Layout); err != nil {
					return err
				}
			}
			var places []int32
			lines := value.EmptyColumn(value.Integer, 0)
			for i := range b.Len {
				line++
				if slices.ContainsFunc(ranges, func(r lineRange) bool { return r.first <= line && line <= r.last }) {
					places, lines.Ints = append(places, int32(i)), append(lines.Ints, line)
				}
			}
			return c.Send(&row.Batch{Layout: out, Columns: b.Keep(places).Plus(lines)[:out.Len()], Len: len(places)})
		})
	}, err
}
