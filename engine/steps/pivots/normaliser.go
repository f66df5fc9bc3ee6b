package pivots

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Normaliser](spec.About{
		ID: "Normaliser", Name: "Row normaliser", Category: "Transform", Icon: "transform/unpivot",
		Help: "Turns fields into rows. Each input row gives a row for each type, in which the listed fields of that type fill the new fields.",
		Differences: []string{
			"Each field fills the new field that it names; Kettle fills them in the order of the list.",
			"When fields of different types fill one new field, it is the wider number or time, or else a String; Kettle leaves rows that later steps fail on.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// Normaliser unpivots rows.
type Normaliser struct {
	step.KeepsOrder
	TypeField string    `path:"typefield" label:"Type field" is:"newfield" new:"typefield"`
	Fields    []Measure `path:"fields/field" label:"Fields" fill:"own"`
}

// Measure is a field that becomes part of a row.
type Measure struct {
	Name     string `path:"name" label:"Fieldname" is:"field,required" inject:"NAME"`
	Type     string `path:"value" label:"Type" inject:"VALUE"`
	NewField string `path:"norm" label:"New field" is:"newfield" inject:"NORMALISED"`
}

// GetFields makes each field a type of its own.
func (s *Normaliser) GetFields(d *step.Design, _ string) error {
	s.Fields = nil
	for _, name := range d.In.Names() {
		s.Fields = append(s.Fields, Measure{Name: name, Type: name, NewField: "value"})
	}
	return nil
}

func (s *Normaliser) Validate() error {
	for i, m := range s.Fields {
		if at := s.find(m.Type, m.NewField); at < i && s.Fields[at].Name != m.Name {
			return fmt.Errorf("%s and %s both fill %q for the type %q", s.Fields[at].Name, m.Name, m.NewField, m.Type)
		}
	}
	return nil
}

func (s *Normaliser) find(kind, newField string) int {
	return slices.IndexFunc(s.Fields, func(m Measure) bool { return m.Type == kind && m.NewField == newField })
}

func (s *Normaliser) distinct(part func(Measure) string) (texts []string) {
	for _, m := range s.Fields {
		if !slices.Contains(texts, part(m)) {
			texts = append(texts, part(m))
		}
	}
	return texts
}

func (s *Normaliser) types() []string { return s.distinct(func(m Measure) string { return m.Type }) }
func (s *Normaliser) newFields() []string {
	return s.distinct(func(m Measure) string { return m.NewField })
}

func (s *Normaliser) kept(in *row.Layout) []int {
	return in.Others(s.distinct(func(m Measure) string { return m.Name })...)
}

func (*Normaliser) Needs() step.Need { return step.NeedsPassed }

func (s *Normaliser) Layout(d *step.Design) (*row.Layout, error) {
	added := []value.Meta{value.NewMeta(s.TypeField, value.String)}
	newFields := s.newFields()
	for _, m := range s.Fields {
		at, err := d.In.Find(m.Name)
		if err != nil {
			return nil, err
		}
		added[0].Length = max(added[0].Length, utf8.RuneCountInString(m.Type))
		if place := 1 + slices.Index(newFields, m.NewField); place == len(added) {
			added = append(added, d.In.Fields[at].Renamed(m.NewField))
		} else if t := commonType(added[place].Type, d.In.Fields[at].Type); t != added[place].Type {
			added[place] = value.NewMeta(m.NewField, t)
		}
	}
	// As in Kettle, the new fields get their names while the old ones are still there.
	return d.In.Select(s.kept(d.In)).Add(d.In.Add(added...).Fields[d.In.Len():]...), nil
}

func commonType(a, b value.Type) value.Type {
	if wider, ok := a.Wider(b); ok {
		return wider
	}
	return value.String
}

func (s *Normaliser) Open(c *step.Context) (step.Work, error) {
	return step.ParallelPieces(c, func(in, out *row.Layout) (step.Divider, error) {
		u := &unpivot{c: c, out: out, kept: s.kept(in), types: &value.Column{Type: value.String, Strings: s.types()}}
		for i, newField := range s.newFields() {
			sources := make([]source, u.types.Len())
			for t, kind := range u.types.Strings {
				at := s.find(kind, newField)
				if at < 0 {
					continue
				}
				place := in.Index(s.Fields[at].Name)
				converter, err := c.Values.Converter(in.Fields[place], out.Fields[len(u.kept)+1+i])
				if err != nil {
					return nil, err
				}
				sources[t] = source{place, converter}
			}
			u.sources = append(u.sources, sources)
		}
		return step.Handler(u.handle).Slices(max(c.BatchSize/max(u.types.Len(), 1), 1)), nil
	}), nil
}

type unpivot struct {
	c       *step.Context
	out     *row.Layout
	kept    []int
	types   *value.Column
	sources [][]source // by new field and type
}

// source is the input field that fills a new field for a type. With no converter there is none.
type source struct {
	place     int
	converter *value.Converter
}

func (u *unpivot) handle(b *row.Batch) step.Sending {
	count := b.Len * u.types.Len()
	rows, types, values := make([]int32, 0, count), make([]int32, 0, count), make([]int32, 0, count)
	for i := range int32(b.Len) {
		for t := range int32(u.types.Len()) {
			rows, types, values = append(rows, i), append(types, t), append(values, t*int32(b.Len)+i)
		}
	}
	out := (&row.Batch{Layout: u.out, Columns: b.Select(u.kept)}).Take(rows)
	out.Columns = append(out.Columns, u.types.Take(types))
	for _, sources := range u.sources {
		all := value.EmptyColumn(u.out.Fields[len(out.Columns)].Type, count)
		for _, s := range sources {
			if s.converter == nil {
				all.AppendColumn(value.Repeat(all.Type, value.Null, b.Len))
				continue
			}
			column, faults := s.converter.ConvertColumn(b.Columns[s.place])
			if len(faults) > 0 {
				return func() error { return faults[0].Err }
			}
			all.AppendColumn(column)
		}
		out.Columns = append(out.Columns, all.Take(values))
	}
	return u.c.Sending(out, nil)
}
