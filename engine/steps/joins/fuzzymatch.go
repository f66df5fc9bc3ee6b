package joins

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[FuzzyMatch](spec.About{
		ID: "FuzzyMatch", Name: "Fuzzy match", Category: "Lookup", Icon: "lookup/fuzzy",
		Help: "Finds the text in another step's rows that is most like a field's.\n\n" +
			"Levenshtein, Damerau Levenshtein and Needleman Wunsch count edits, so less is closer. " +
			"Jaro, Jaro Winkler and Pair letters give a similarity from 0 to 1. Of equally close texts, the first counts. " +
			"The other algorithms match texts that sound the same, and the last such text counts.\n\n" +
			"All lookup rows are held in memory. The step fails when they alone exceed the memory budget, which `SPOON_MEMORY_MB` sets.",
		Differences: []string{
			"Among equally good matches the lookup step's order decides; in Kettle it varies from run to run.",
			"The Needleman Wunsch measure is an Integer; Kettle declares it a String, and later steps fail on it.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// FuzzyMatch looks up texts that are alike.
type FuzzyMatch struct {
	step.KeepsOrder
	From          string       `path:"from" label:"Lookup step" is:"info,required" tab:"General"`
	LookupField   string       `path:"lookupfield" label:"Lookup field" is:"field,vars,required" from:"From"`
	MainField     string       `path:"mainstreamfield" label:"Main stream field" is:"field,vars,required"`
	Algorithm     Algorithm    `path:"algorithm" label:"Algorithm" default:"levenshtein" is:"loose"`
	CaseSensitive bool         `path:"caseSensitive" label:"Case sensitive" when:"Algorithm=levenshtein|dameraulevenshtein"`
	Closest       bool         `path:"closervalue" label:"Get closer value" new:"Y" help:"Otherwise the match field lists every text within the limits."`
	Minimum       string       `path:"minimalValue" label:"Minimal value" is:"vars" new:"0"`
	Maximum       string       `path:"maximalValue" label:"Maximal value" is:"vars" new:"1" help:"When blank, 5 edits or a similarity of 1."`
	Separator     string       `path:"separator" label:"Values separator" is:"vars" new:"," when:"!Closest"`
	MatchField    string       `path:"outputmatchfield" label:"Match field" is:"newfield,vars,required" new:"match" tab:"Fields"`
	MeasureField  string       `path:"outputvaluefield" label:"Value field" is:"newfield,vars" new:"measure value" when:"Closest"`
	Values        []FuzzyValue `path:"lookup/value" label:"The fields to retrieve" fill:"info"`
}

// FuzzyValue is a field to take from the matching row.
type FuzzyValue struct {
	Field  string `path:"name" label:"Field" is:"field" from:"From"`
	Rename string `path:"rename" label:"New name" is:"newfield"`
}

func (s *FuzzyMatch) measures() bool { return s.Closest && s.MeasureField != "" }

// retrieved is the values that apply: a list of matches has no one row to take them from.
func (s *FuzzyMatch) retrieved() []FuzzyValue {
	if s.Closest || s.Algorithm.method().sound != nil {
		return s.Values
	}
	return nil
}

func (s *FuzzyMatch) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In.Add(value.NewMeta(s.MatchField, value.String))
	if s.measures() {
		out = out.Add(s.Algorithm.method().measureField(s.MeasureField))
	}
	for _, v := range s.retrieved() {
		field := value.NewMeta(v.Field, value.String)
		if lookup, err := d.From(s.From); err == nil {
			at, err := lookup.Find(v.Field)
			if err != nil {
				return nil, fmt.Errorf("the rows of %q: %w", s.From, err)
			}
			field = lookup.Fields[at].Converted()
		} else if !errors.Is(err, step.ErrUnknownLayout) {
			return nil, err
		}
		out = out.Add(field.Renamed(cmp.Or(v.Rename, v.Field)))
	}
	return out, nil
}

func (s *FuzzyMatch) Open(c *step.Context) (step.Work, error) {
	m := s.newMatcher()
	var values *row.Builder
	share, size, room := c.Memory.Share(), 0, max(c.Memory.Limit(), 1<<20)
	c.OnClose(func(step.Outcome) error { share.Close(); return nil })
	learn := func(b *row.Batch) error {
		places, err := b.Layout.FindAll(append(step.NamesOf(s.retrieved(), func(v FuzzyValue) string { return v.Field }), s.LookupField))
		if err != nil {
			return fmt.Errorf("the rows of %q: %w", s.From, err)
		}
		kept := b.Pick(places).Detach()
		if values == nil {
			values = row.NewBuilder(kept.Layout)
		}
		values.AddBatch(kept)
		last := len(places) - 1
		formatter, err := c.Values.Formatter(kept.Layout.Fields[last])
		for i := 0; i < b.Len && err == nil; i++ {
			size += m.learn(textAt(formatter, kept.Columns[last], i))
		}
		if size += kept.Size(); int64(size) > room {
			return fmt.Errorf("the first %d rows of %q do not fit in the memory budget of %d MiB; look up fewer rows or fields, or raise SPOON_MEMORY_MB",
				len(m.candidates), s.From, room>>20)
		}
		share.Resize(size) // where others hold the budget just now, the rows are kept all the same
		return err
	}
	match := step.MapParallel(c, func(in, out *row.Layout) (step.Mapper, error) {
		known := row.Empty(&row.Layout{Fields: out.Fields[out.Len()-len(s.retrieved()):]})
		if values != nil {
			known.Columns = values.Batch().Columns[:len(known.Columns)]
		}
		return s.mapper(c, m, in, known)
	})
	return func() error {
		if err := eachFrom(c, s.From, learn); err != nil {
			return err
		}
		return match()
	}, nil
}

func textAt(formatter *value.Formatter, c *value.Column, i int) string {
	if c.Type == value.String {
		return c.Strings[i]
	}
	return formatter.Format(c.Value(i))
}

func (s *FuzzyMatch) mapper(c *step.Context, m *matcher, in *row.Layout, known *row.Batch) (step.Mapper, error) {
	at, err := in.Find(s.MainField)
	if err != nil {
		return nil, err
	}
	formatter, err := c.Values.Formatter(in.Fields[at])
	return func(b *row.Batch) ([]*value.Column, []value.Fault) {
		matches, measures := value.NewColumn(value.String, b.Len), value.NewColumn(m.measureField("").Type, b.Len)
		places := slices.Repeat([]int32{-1}, b.Len)
		// A batch can take long, so a stop cuts it short. Nothing is sent after a stop.
		for i := 0; i < b.Len && c.Ctx.Err() == nil; i++ {
			found := noMatch
			if !b.Columns[at].IsNull(i) {
				found = m.find(textAt(formatter, b.Columns[at], i))
			}
			matches.Set(i, found.text)
			measures.Set(i, found.measure)
			places[i] = int32(found.row)
		}
		added := []*value.Column{matches}
		if s.measures() {
			added = append(added, measures)
		}
		return b.Plus(append(added, known.Take(places).Columns...)...), nil
	}, err
}
