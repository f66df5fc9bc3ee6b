package compute

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/value/locale"
)

func init() {
	step.Register[SelectValues](spec.About{
		ID: "SelectValues", Name: "Select values", Category: "Transform", Icon: "transform/columns",
		Help: "Picks, orders and renames fields, then removes fields, then changes their types and formats. " +
			"Each tab sees the names that the one before gives.\n\n" +
			"A change of type uses the line's format and symbols, or else those that the field already has. " +
			"A Number is rounded to an Integer, but the text `12.9` becomes 12, and any word other than Y, yes, true or 1 becomes false.",
		Differences: []string{
			"A number that does not fit its new type is an error; Kettle gives the nearest, or wraps around.",
			"Text such as `1,5`, where the comma is the grouping symbol, is an error; Kettle reads 15.",
			"A misspelt time zone fails the run; Kettle uses GMT.",
			"A Boolean of length 3 or 4 loses its length as a String, so that an output does not cut it to `fal`.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// SelectValues picks, removes and converts fields.
type SelectValues struct {
	Selected    []SelectedField `path:"fields/field" label:"Fields" tab:"Select & Alter" fill:"input" button:"Get fields to select"`
	Unspecified bool            `path:"fields/select_unspecified" label:"Include unspecified fields, ordered by name" inject:"SELECT_UNSPECIFIED"`
	Removed     []RemovedField  `path:"fields/remove" label:"Fields to remove" tab:"Remove" fill:"own" button:"Get fields to remove"`
	Changes     []FieldChange   `path:"fields/meta" label:"Fields to alter the meta-data for" tab:"Meta-data" fill:"own" button:"Get fields to change"`
}

// asItIs is the length or precision that leaves the field's own.
const asItIs = -2

// SelectedField is a field to keep.
type SelectedField struct {
	Name      string `path:"name" label:"Fieldname" is:"field,required" inject:"FIELD_NAME"`
	Rename    string `path:"rename" label:"Rename to" is:"newfield" inject:"FIELD_RENAME"`
	Length    int    `path:"length" label:"Length" default:"-2" inject:"FIELD_LENGTH"`
	Precision int    `path:"precision" label:"Precision" default:"-2" inject:"FIELD_PRECISION"`
}

// RemovedField is a field to drop.
type RemovedField struct {
	Name string `path:"name" label:"Fieldname" is:"field,required" inject:"REMOVE_NAME"`
}

// FieldChange is a field's new type and format. What is blank stays as it is, but for the locale and zone.
type FieldChange struct {
	Name          string     `path:"name" label:"Fieldname" is:"field,required" inject:"META_NAME"`
	Rename        string     `path:"rename" label:"Rename to" is:"newfield" inject:"META_RENAME"`
	Type          value.Type `path:"type" label:"Type" inject:"META_TYPE"`
	Length        int        `path:"length" label:"Length" default:"-2" inject:"META_LENGTH"`
	Precision     int        `path:"precision" label:"Precision" default:"-2" inject:"META_PRECISION"`
	Mask          string     `path:"conversion_mask" label:"Format" is:"mask" inject:"META_CONVERSION_MASK"`
	LenientDate   bool       `path:"date_format_lenient" label:"Date format lenient" spell:"true/false" inject:"META_DATE_FORMAT_LENIENT"`
	Locale        string     `path:"date_format_locale" label:"Date locale" is:"locale" inject:"META_DATE_FORMAT_LOCALE"`
	Zone          string     `path:"date_format_timezone" label:"Date time zone" is:"zone" inject:"META_DATE_FORMAT_TIMEZONE"`
	LenientNumber bool       `path:"lenient_string_to_number" label:"Lenient number conversion" spell:"true/false" inject:"META_LENIENT_STRING_TO_NUMBER" help:"Ignore what follows the number in a text."`
	Encoding      string     `path:"encoding" label:"Encoding" is:"encoding" inject:"META_ENCODING"`
	Decimal       string     `path:"decimal_symbol" label:"Decimal" is:"decimal" inject:"META_DECIMAL"`
	Group         string     `path:"grouping_symbol" label:"Grouping" is:"grouping" inject:"META_GROUPING"`
	Currency      string     `path:"currency_symbol" label:"Currency" is:"currency" inject:"META_CURRENCY"`
	Storage       string     `path:"storage_type" inject:"META_STORAGE_TYPE" inert:"Values are always converted as they are read."`
}

// selection is what the step does to one layout.
type selection struct {
	fields  []value.Meta
	sources []int        // each field's place in the input
	before  []value.Meta // each field as it is converted: its old type in its new format
	changed []int        // in the order of the changes
}

func (s *SelectValues) Needs() step.Need {
	if len(s.Selected) == 0 || s.Unspecified {
		return step.NeedsPassed
	}
	return step.NeedsNamed
}

func (s *SelectValues) Layout(d *step.Design) (*row.Layout, error) {
	plan, err := s.plan(d, d.In)
	if err != nil {
		return nil, err
	}
	return row.NewLayout(plan.fields...), nil
}

func (s *SelectValues) plan(d *step.Design, in *row.Layout) (*selection, error) {
	plan := &selection{}
	if err := s.pick(plan, in); err != nil {
		return nil, err
	}
	if err := s.remove(plan); err != nil {
		return nil, err
	}
	typeDefaults, _ := value.ParseBool(d.Vars.Get("KETTLE_COMPATIBILITY_SELECT_VALUES_TYPE_CHANGE_USES_TYPE_DEFAULTS"))
	plan.before = slices.Clone(plan.fields)
	unchanged := row.NewLayout(plan.fields...)
	for _, change := range s.Changes {
		at, err := unchanged.Find(change.Name)
		if err != nil {
			return nil, err
		} else if slices.Contains(plan.changed, at) {
			return nil, fmt.Errorf("the field %q is changed twice; a second change needs a second step", change.Name)
		} else if _, err := locale.Zone(change.Zone); err != nil {
			return nil, fmt.Errorf("field %q: %w", change.Name, err)
		}
		plan.changed = append(plan.changed, at)
		plan.before[at], plan.fields[at] = change.reformat(plan.fields[at]), change.apply(plan.fields[at], typeDefaults)
	}
	return plan, nil
}

func (s *SelectValues) pick(plan *selection, in *row.Layout) error {
	names := map[string]bool{}
	for _, selected := range s.Selected {
		at, err := in.Find(selected.Name)
		name := cmp.Or(selected.Rename, selected.Name)
		if err != nil {
			return err
		} else if names[name] {
			return fmt.Errorf("two selected fields are named %q; rename one", name)
		}
		names[name] = true
		plan.sources = append(plan.sources, at)
		plan.fields = append(plan.fields, altered(in.Fields[at], selected.Rename, selected.Length, selected.Precision))
	}
	var others []int
	for at := range in.Fields {
		if len(s.Selected) == 0 || s.Unspecified && !slices.Contains(plan.sources, at) {
			others = append(others, at)
		}
	}
	if len(s.Selected) > 0 {
		slices.SortFunc(others, func(a, b int) int { return value.CompareText(in.Fields[a].Name, in.Fields[b].Name) })
	}
	plan.sources = append(plan.sources, others...)
	plan.fields = row.NewLayout(plan.fields...).Add(in.Select(others).Fields...).Fields
	return nil
}

func (s *SelectValues) remove(plan *selection) error {
	for _, removed := range s.Removed {
		at, err := (&row.Layout{Fields: plan.fields}).Find(removed.Name)
		if err != nil {
			return err
		}
		plan.fields, plan.sources = slices.Delete(plan.fields, at, at+1), slices.Delete(plan.sources, at, at+1)
	}
	return nil
}

// altered gives a field the name and sizes that are set, and makes it this step's if there are any.
func altered(m value.Meta, name string, length, precision int) value.Meta {
	was := m
	m.Name = cmp.Or(name, m.Name)
	if length != asItIs {
		m.Length = length
	}
	if precision != asItIs {
		m.Precision = precision
	}
	if m != was {
		m.Origin = ""
	}
	return m
}

func (c *FieldChange) reformat(m value.Meta) value.Meta {
	m.Mask, m.Encoding = cmp.Or(c.Mask, m.Mask), cmp.Or(c.Encoding, m.Encoding)
	m.Decimal, m.Group, m.Currency = cmp.Or(c.Decimal, m.Decimal), cmp.Or(c.Group, m.Group), cmp.Or(c.Currency, m.Currency)
	m.LenientDate, m.LenientNumber, m.Locale, m.Zone = c.LenientDate, c.LenientNumber, c.Locale, c.Zone
	return m
}

func (c *FieldChange) apply(old value.Meta, typeDefaults bool) value.Meta {
	m := old
	if c.Type != value.None && c.Type != old.Type {
		m.Type, m.Currency, m.Padded, m.Order.Descending = c.Type, "", false, false
		if typeDefaults {
			m = value.TypeDefaults(m.Name, c.Type)
		}
	}
	m = altered(c.reformat(m), c.Rename, c.Length, c.Precision)
	if old.Type == value.Boolean && m.Type == value.String && old.Length >= 3 && m.Length == old.Length && m.Length < len("false") {
		m.Length = -1
	}
	if m != old {
		m.Origin = ""
	}
	return m
}

// GetFields fills the second and third tabs with the fields that the tabs before them leave.
func (s *SelectValues) GetFields(d *step.Design, list string) error {
	earlier := SelectValues{Selected: s.Selected, Unspecified: s.Unspecified}
	if list == "Changes" {
		earlier.Removed = s.Removed
	}
	fields, err := earlier.Layout(d)
	if err != nil {
		return err
	}
	named := make([]value.Meta, fields.Len())
	for i, field := range fields.Fields {
		named[i] = value.NewMeta(field.Name, value.None)
	}
	record := spec.Of(s)
	step.FillWith(record, record.Schema.Named(list), named)
	return nil
}

func (s *SelectValues) Open(c *step.Context) (step.Work, error) {
	if len(s.Selected)+len(s.Removed)+len(s.Changes) == 0 {
		return nil, errors.New("no field is selected, removed or changed")
	}
	bind := func(in, _ *row.Layout) (step.Mapper, error) {
		plan, err := s.plan(c.Design(in), in)
		if err != nil {
			return nil, err
		}
		return plan.mapper(c.Values)
	}
	if !slices.ContainsFunc(s.Changes, func(c FieldChange) bool { return c.Type != value.None }) {
		return step.Map(c, bind), nil
	}
	return step.MapParallel(c, bind), nil
}

func (p *selection) mapper(env *value.Env) (step.Mapper, error) {
	casts := make([]*value.Converter, len(p.fields))
	for _, at := range p.changed {
		if p.before[at].Type == p.fields[at].Type {
			continue
		}
		var err error
		if casts[at], err = env.Converter(p.before[at], p.fields[at]); err != nil {
			return nil, fmt.Errorf("field %q: %w", p.before[at].Name, err)
		}
	}
	return func(b *row.Batch) (out []*value.Column, faults []value.Fault) {
		out = make([]*value.Column, len(p.sources))
		for at, source := range p.sources {
			out[at] = b.Columns[source]
		}
		for _, at := range p.changed {
			if casts[at] == nil {
				continue
			}
			var more []value.Fault
			out[at], more = casts[at].ConvertColumn(out[at])
			for _, fault := range more {
				fault.Code, fault.Err = "SELECT001", fmt.Errorf("field %q: %w", fault.Field, fault.Err)
				faults = append(faults, fault)
			}
		}
		return out, firstOfEachRow(faults)
	}, nil
}

// firstOfEachRow keeps one fault a row, since Kettle leaves a row at its first.
func firstOfEachRow(faults []value.Fault) []value.Fault {
	slices.SortStableFunc(faults, func(a, b value.Fault) int { return cmp.Compare(a.Row, b.Row) })
	return slices.CompactFunc(faults, func(a, b value.Fault) bool { return a.Row == b.Row })
}
