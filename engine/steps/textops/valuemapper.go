package textops

import (
	"errors"
	"slices"
	"unicode/utf8"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[ValueMapper](spec.About{
		ID: "ValueMapper", Name: "Value mapper", Category: "Transform", Icon: "transform/map-values",
		Help: "Maps a field's values to others, in place or into a new field. A blank source stands for null, and a blank target gives null. " +
			"A value that is not listed becomes the default; with none it stays as it is, or is null in a new field.",
	}, step.Traits{Reads: step.ReadsNamed})
}

// ValueMapper maps values.
type ValueMapper struct {
	Field    string    `path:"field_to_use" label:"Fieldname to use" is:"field,required" inject:"FIELDNAME"`
	Target   string    `path:"target_field" label:"Target field name (empty=overwrite)" is:"newfield" inject:"TARGET_FIELDNAME"`
	Default  string    `path:"non_match_default" label:"Default upon non-matching" inject:"NON_MATCH_DEFAULT"`
	Mappings []Mapping `path:"fields/field" label:"Field values"`
}

// Mapping is a value and what it becomes.
type Mapping struct {
	Source string `path:"source_value" label:"Source value" inject:"SOURCE"`
	Target string `path:"target_value" label:"Target value" inject:"TARGET"`
}

func (s *ValueMapper) Validate() error {
	if blank := slices.DeleteFunc(slices.Clone(s.Mappings), func(m Mapping) bool { return m.Source != "" }); len(blank) > 1 {
		return errors.New("only one source value may be blank")
	}
	return nil
}

func (*ValueMapper) Needs() step.Need { return step.NeedsPassed }

func (s *ValueMapper) Layout(d *step.Design) (*row.Layout, error) {
	if s.Target == "" {
		return d.In, nil
	}
	m := value.NewMeta(s.Target, value.String)
	for _, mapping := range append(slices.Clip(s.Mappings), Mapping{Target: s.Default}) {
		if mapping.Target != "" {
			m.Length = max(m.Length, utf8.RuneCountInString(mapping.Target))
		}
	}
	return d.In.Add(m), nil
}

// target is what a value becomes. One that does not convert is the fault only of the rows that need it.
type target struct {
	value value.Value
	err   error
}

func (s *ValueMapper) targets(env *value.Env, t value.Type) (listed map[string]*target, other *target) {
	convert := func(text string) *target {
		v, err := env.FromText(text, value.NewMeta(s.Field, value.String), t)
		return &target{v, err}
	}
	// A null is not an unlisted value: without a mapping of its own it stays null.
	listed = map[string]*target{"": nil}
	for _, m := range s.Mappings {
		if m.Source != "" || m.Target != "" {
			listed[m.Source] = convert(m.Target)
		}
	}
	if s.Default != "" {
		other = convert(s.Default)
	}
	return listed, other
}

func (s *ValueMapper) Open(c *step.Context) (step.Work, error) {
	return step.MapParallel(c, func(in, out *row.Layout) (step.Mapper, error) {
		from, err := in.Find(s.Field)
		if err != nil {
			return nil, err
		}
		to := from
		if s.Target != "" {
			to = in.Len()
		}
		listed, other := s.targets(c.Values, out.Fields[to].Type)
		text, err := c.Values.PlainText(in.Fields[from])
		return func(b *row.Batch) (columns []*value.Column, faults []value.Fault) {
			columns = b.Plus()
			if to == from {
				columns[to] = columns[to].Clone()
			} else {
				columns = append(columns, value.NewColumn(value.String, b.Len))
			}
			for i := range b.Len {
				t, found := listed[text(b.Columns[from], i)]
				if !found {
					t = other
				}
				switch {
				case t == nil && to != from:
					columns[to].SetNull(i)
				case t == nil:
				case t.err != nil:
					faults = append(faults, value.Fault{Row: i, Field: s.Field, Err: t.err})
				default:
					columns[to].Set(i, t.value)
				}
			}
			return columns, faults
		}, err
	}), nil
}
