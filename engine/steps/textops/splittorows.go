package textops

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/javaregex"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[SplitFieldToRows](spec.About{
		ID: "SplitFieldToRows3", Aliases: []string{"SplitFieldToRows"}, Name: "Split field to rows", Category: "Transform", Icon: "transform/split-rows",
		Help: "Splits a text, and sends a copy of the row for each part.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// SplitFieldToRows makes a row of each part of a field.
type SplitFieldToRows struct {
	Field     string `path:"splitfield" label:"Field to split" is:"field,vars,required" inject:"FIELD_TO_SPLIT"`
	Delimiter string `path:"delimiter" label:"Delimiter" is:"vars" new:";" inject:"DELIMITER"`
	Regex     bool   `path:"delimiter_is_regex" label:"Delimiter is a regular expression" inject:"DELIMITER_IS_REGEX"`
	NewField  string `path:"newfield" label:"New field name" is:"newfield,required" inject:"NEW_FIELD_NAME"`
	Numbered  bool   `path:"rownum" label:"Include rownum in output?" group:"Additional fields" inject:"INCLUDE_ROWNUM"`
	NrField   string `path:"rownum_field" label:"Rownum fieldname" is:"newfield,vars,required" when:"Numbered" inject:"ROWNUM_FIELD_NAME"`
	Restart   bool   `path:"resetrownumber" label:"Reset rownum at each input row?" new:"Y" when:"Numbered" inject:"RESET_ROWNUM"`
}

func (*SplitFieldToRows) Needs() step.Need { return step.NeedsPassed }

func (s *SplitFieldToRows) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In.Add(value.NewMeta(s.NewField, value.String))
	if s.Numbered {
		out = out.Add(step.Counter(s.NrField))
	}
	return out, nil
}

// splitter appends a text's parts to a list.
type splitter func(parts []string, text string) ([]string, error)

func (s *SplitFieldToRows) splitter() (splitter, error) {
	if !s.Regex && s.Delimiter != "" {
		return func(parts []string, text string) ([]string, error) {
			return slices.AppendSeq(parts, strings.SplitSeq(text, s.Delimiter)), nil
		}, nil
	}
	pattern, err := javaregex.Compile(s.Delimiter, 0)
	if err != nil {
		return nil, fmt.Errorf("the delimiter: %w", err)
	}
	return func(parts []string, text string) ([]string, error) {
		found, err := pattern.Split(text, -1)
		if err != nil {
			return parts, err
		}
		return append(parts, found...), nil
	}, nil
}

func (s *SplitFieldToRows) Open(c *step.Context) (step.Work, error) {
	split, err := s.splitter()
	most := 8 * c.BatchSize // rows made at a time, since each part repeats all the fields
	var sent int64
	return step.Parallel(c, func(in, out *row.Layout) (step.Handler, error) {
		at, err := findString(in, s.Field)
		return func(b *row.Batch) step.Sending {
			places, parts, numbers, failure := splitAll(b.Columns[at].Strings, in.Fields[at].Trim, split)
			rowsFrom := func(from int) *row.Batch {
				to := min(from+most, len(places))
				columns := b.Take(places[from:to]).Plus(parts.Slice(from, to), numbers.Slice(from, to))
				return &row.Batch{Layout: out, Columns: columns[:out.Len()], Len: to - from}
			}
			first := rowsFrom(0)
			return func() error {
				for i := 0; s.Numbered && !s.Restart && i < len(places); i++ {
					sent++
					numbers.Ints[i] = sent
				}
				err := c.Send(first)
				for from := most; from < len(places) && err == nil; from += most {
					err = c.Send(rowsFrom(from))
				}
				return cmp.Or(failure, err)
			}
		}, err
	}), err
}

// splitAll gives each part, the place of its text and its number there, up to the first text that cannot be split.
func splitAll(texts []string, trim value.Trim, split splitter) (places []int32, parts, numbers *value.Column, err error) {
	parts, numbers = value.EmptyColumn(value.String, len(texts)), value.EmptyColumn(value.Integer, len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		parts.Strings, err = split(parts.Strings, trim.Apply(texts[i]))
		for nr := range len(parts.Strings) - len(places) {
			places, numbers.Ints = append(places, int32(i)), append(numbers.Ints, int64(nr+1))
		}
	}
	return places, parts, numbers, err
}
