// Package pivots holds the steps that turn rows into fields, and fields into rows.
package pivots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/aggregate"
	"spoon/engine/keys"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Denormaliser](spec.About{
		ID: "Denormaliser", Name: "Row denormaliser", Category: "Transform", Icon: "transform/pivot",
		Help: "Turns rows of keys and values into one row a group, with a field for each key. Sort the input by the group's fields first.\n\n" +
			"The key and value fields are removed, and the other fields are those of the group's last row. " +
			"With no aggregation, a key's last value counts.",
		Differences: []string{
			"A concatenation skips nulls; Kettle writes the word `null`.",
			"The minimum and maximum of texts that become numbers or dates compare those, not the texts.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// Denormaliser pivots runs of rows.
type Denormaliser struct {
	KeyField string            `path:"key_field" label:"The key field" is:"field,required"`
	Group    []step.NamedField `path:"group/field" label:"The fields that make up the grouping" fill:"input"`
	Targets  []Target          `path:"fields/field" label:"Target fields" fill:"own" button:"Get lookup fields"`
}

// Target is the field for one key.
type Target struct {
	Name        string     `path:"target_name" label:"Target fieldname" is:"newfield" inject:"TARGET_NAME"`
	ValueField  string     `path:"field_name" label:"Value fieldname" is:"field,required" inject:"NAME"`
	Key         string     `path:"key_value" label:"Key value" is:"vars" inject:"KEY_VALUE"`
	Type        value.Type `path:"target_type" label:"Type" new:"String" inject:"TARGET_TYPE"`
	Format      string     `path:"target_format" label:"Format" is:"mask" inject:"TARGET_FORMAT"`
	Length      int        `path:"target_length" label:"Length" is:"length" default:"-1" inject:"TARGET_LENGTH"`
	Precision   int        `path:"target_precision" label:"Precision" is:"precision" default:"-1" inject:"TARGET_PRECISION"`
	Currency    string     `path:"target_currency_symbol" label:"Currency" is:"currency" inject:"TARGET_CURRENCY"`
	Decimal     string     `path:"target_decimal_symbol" label:"Decimal" is:"decimal" inject:"TARGET_DECIMAL"`
	Grouping    string     `path:"target_grouping_symbol" label:"Group" is:"grouping" inject:"TARGET_GROUP"`
	NullIf      string     `path:"target_null_string" inert:"Kettle saves it and does not use it."`
	Aggregation string     `path:"target_aggregation_type" label:"Aggregation" default:"-" is:"loose" inject:"TARGET_AGGREGATION" choices:"-|SUM=Sum|AVERAGE=Average|MIN=Minimum|MAX=Maximum|COUNT_ALL=Number of Values|CONCAT_COMMA=Concatenate strings separated by ,"`
}

func (s *Denormaliser) groupNames() []string {
	return step.NamesOf(s.Group, func(f step.NamedField) string { return f.Name })
}

func (s *Denormaliser) SortedInputs() []step.SortedInput {
	return []step.SortedInput{{Fields: s.groupNames(), Grouped: true}}
}

func (s *Denormaliser) SortedBy(input func(string) []string) []string {
	sorted := input("")
	return sorted[:min(len(sorted), len(s.Group))]
}

func (s *Denormaliser) Validate() error {
	for _, t := range s.Targets {
		if t.ValueField != "" && strings.EqualFold(t.ValueField, s.KeyField) {
			return fmt.Errorf("%q cannot be both the key field and a value field", s.KeyField)
		}
	}
	return nil
}

func (s *Denormaliser) kept(in *row.Layout) []int {
	return in.Others(append(step.NamesOf(s.Targets, func(t Target) string { return t.ValueField }), s.KeyField)...)
}

func (*Denormaliser) Needs() step.Need { return step.NeedsPassed }

func (s *Denormaliser) Layout(d *step.Design) (*row.Layout, error) {
	if _, err := d.In.Find(s.KeyField); err != nil {
		return nil, err
	}
	out := d.In.Select(s.kept(d.In))
	for _, t := range s.Targets {
		at, err := d.In.Find(t.ValueField)
		if err != nil {
			return nil, err
		}
		out = out.Add(step.FieldFormat{
			Type: cmp.Or(t.Type, d.In.Fields[at].Type), Format: t.Format, Length: t.Length, Precision: t.Precision,
			Currency: t.Currency, Decimal: t.Decimal, Group: t.Grouping,
		}.Meta(t.Name))
	}
	return out, nil
}

func (s *Denormaliser) Open(c *step.Context) (step.Work, error) {
	rules := aggregate.RulesOf(c, "")
	return step.Gather(c, func(in, out *row.Layout) (_ step.Gatherer, err error) {
		p := &pivot{c: c, out: out, key: in.Index(s.KeyField), kept: aggregate.Set{Rules: rules}, byKey: map[string]*keyRows{}}
		if p.keyText, err = c.Values.PlainText(in.Fields[p.key]); err != nil {
			return nil, err
		}
		for _, place := range s.kept(in) {
			if err := p.kept.Carry(aggregate.LastOrNull, in, place); err != nil {
				return nil, err
			}
		}
		for i, t := range s.Targets {
			if err := p.include(rules, t, in, out.Fields[out.Len()-len(s.Targets)+i]); err != nil {
				return nil, err
			}
		}
		group, err := keys.Named(c.Values, in, s.groupNames())
		return keys.NewAdjacent(group, p), err
	}), nil
}

type pivot struct {
	c       *step.Context
	out     *row.Layout
	key     int
	keyText func(*value.Column, int) string
	kept    aggregate.Set
	byKey   map[string]*keyRows
	cells   []cell
}

// keyRows is the rows of a batch that have one key.
type keyRows struct{ places, groups []int32 }

// cell works out one target field.
type cell struct {
	*aggregate.Accumulator
	rows      *keyRows
	source    int
	finish    *value.Converter
	nullEmpty bool
}

// spec is the aggregate that gives a target's value, though perhaps in another type.
func (t Target) spec(source, target value.Meta) aggregate.Spec {
	s := aggregate.Spec{Kind: aggregate.Kind(t.Aggregation), Subject: source, Result: target}
	if target.Type.IsTime() && source.Type == value.String {
		s.Subject.Mask = cmp.Or(t.Format, source.Mask)
	}
	switch isText := target.Type == value.String; {
	case t.Aggregation == "-":
		s.Kind = aggregate.LastOrNull
	case s.Kind == aggregate.CountValues:
		s.Kind, s.Result = aggregate.CountRows, step.Counter(target.Name)
	case s.Kind == aggregate.ConcatComma:
		s.Kind, s.Argument, s.Result.Type = aggregate.Concat, ",", value.String
	case s.Kind == aggregate.Sum && isText:
		s.Kind = aggregate.Concat
	case s.Kind == aggregate.Sum && target.Type == value.Boolean:
		s.Kind = aggregate.Max
	case s.Kind.Picks() && isText:
		s.Result = source.Renamed(target.Name)
	}
	return s
}

func (p *pivot) include(rules aggregate.Rules, t Target, in *row.Layout, target value.Meta) (err error) {
	if p.byKey[t.Key] == nil {
		p.byKey[t.Key] = new(keyRows)
	}
	c := cell{rows: p.byKey[t.Key], source: in.Index(t.ValueField)}
	s := t.spec(in.Fields[c.source], target)
	if c.Accumulator, err = aggregate.New(rules, s); err != nil {
		return err
	}
	p.c.Closing(c.Accumulator)
	c.nullEmpty = s.Kind == aggregate.Concat && !rules.NullIsZero
	c.finish, err = p.c.Values.Converter(s.Result, target)
	p.cells = append(p.cells, c)
	return err
}

func (p *pivot) Add(rows keys.Groups) error {
	for _, r := range p.byKey {
		r.places, r.groups = r.places[:0], r.groups[:0]
	}
	for i, group := range rows.Numbers {
		key := p.keyText(rows.Columns[p.key], i)
		if r := p.byKey[key]; r != nil && key != "" {
			r.places, r.groups = append(r.places, int32(i)), append(r.groups, group)
		}
	}
	for _, c := range p.cells {
		if len(c.rows.places) == 0 {
			continue
		}
		if err := c.Add(c.rows.groups, rows.Count, rows.Columns[c.source].Take(c.rows.places)); err != nil {
			return err
		}
	}
	return p.kept.Add(rows)
}

func (p *pivot) Flush(count int) error {
	kept, err := p.kept.Take(0, count)
	if err != nil {
		return err
	}
	p.kept.Reset()
	out := &row.Batch{Layout: p.out, Columns: kept.Columns, Len: count}
	for _, c := range p.cells {
		column, err := c.Take(0, count)
		if err != nil {
			return err
		}
		c.Reset()
		for i := 0; i < count && c.nullEmpty; i++ {
			if column.Strings[i] == "" {
				column.SetNull(i)
			}
		}
		column, faults := c.finish.ConvertColumn(column)
		if len(faults) > 0 {
			return faults[0].Err
		}
		out.Columns = append(out.Columns, column)
	}
	return p.c.Send(out)
}

// GetFields makes a target of each field that is neither the key nor in the group.
func (s *Denormaliser) GetFields(d *step.Design, list string) error {
	used := append(step.NamesOf(s.Group, func(f step.NamedField) string { return f.Name }), s.KeyField)
	fields := slices.DeleteFunc(slices.Clone(d.In.Fields), func(m value.Meta) bool {
		return slices.ContainsFunc(used, func(name string) bool { return strings.EqualFold(name, m.Name) })
	})
	record := spec.Of(s)
	step.FillWith(record, record.Schema.Named(list), fields)
	for i := range s.Targets {
		s.Targets[i].Name = fmt.Sprintf("Field%d", i+1)
	}
	return nil
}
