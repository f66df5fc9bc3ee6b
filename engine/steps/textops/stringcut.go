package textops

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[StringCut](spec.About{
		ID: "StringCut", Name: "Strings cut", Category: "Transform", Icon: "transform/cut",
		Help: "Keeps the characters from one place up to another, counting from 0. Negative places count from the end: " +
			"0 to -3 is the last three, and -1 to -3 the two before the last.",
		Differences: []string{"Places count characters, so an emoji is never cut in half."},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// StringCut keeps part of a text.
type StringCut struct {
	Fields []Cut `path:"fields/field" label:"The fields to cut" fill:"input"`
}

// Cut is the part of one field to keep.
type Cut struct {
	InOut
	From spec.Number `path:"cut_from" label:"Cut from" inject:"CUT_FROM"`
	To   spec.Number `path:"cut_to" label:"Cut to" inject:"CUT_TO"`
}

func (*StringCut) Needs() step.Need { return step.NeedsPassed }

func (s *StringCut) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, f := range s.Fields {
		out = f.addTo(out, 100)
	}
	return out, nil
}

func (f Cut) bind(*step.Context, *row.Layout) (edit, error) {
	from, badFrom := f.From.Or(0)
	to, badTo := f.To.Or(0)
	if err := errors.Join(badFrom, badTo); err != nil {
		return nil, fmt.Errorf("where to cut %q: %w", f.In, err)
	}
	return func(_ *arena, text string, _ []*value.Column, _ int) (string, error) {
		return cut(text, int(from), int(to))
	}, nil
}

// cut leaves the text whole for the pairs of places that Kettle gives no meaning.
func cut(text string, from, to int) (string, error) {
	n := utf8.RuneCountInString(text)
	switch {
	case n == 0:
	case from >= 0 && to >= 0 && (from > n || to < from), from < 0 && to < 0 && (from < -n || from < to):
		return "", errNull
	case from >= 0 && to > 0:
		text = characters(text, n, from, min(to, n))
	case from <= 0 && to < 0:
		text = characters(text, n, max(n+to, 0), n+from)
	}
	return text, nil
}

func characters(text string, count, from, to int) string {
	if count == len(text) {
		return text[from:to]
	}
	return string([]rune(text)[from:to])
}

func (s *StringCut) Open(c *step.Context) (step.Work, error) {
	return rewrite(c, &rewriter{code: "StringCut001"}, s.Fields), nil
}
