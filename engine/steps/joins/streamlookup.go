package joins

import (
	"cmp"
	"errors"
	"fmt"

	"spoon/engine/keys"
	"spoon/engine/packed"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[StreamLookup](spec.About{
		ID: "StreamLookup", Name: "Stream lookup", Category: "Lookup", Icon: "lookup/search",
		Help: "Adds fields from the row of another step that has the same key. Neither input need be sorted, and case matters.\n\n" +
			"When several lookup rows have a key, the last counts. A null key matches a null key. " +
			"When the lookup rows outgrow the memory budget, both inputs go through temporary files.",
		Differences: []string{
			"The BigNumbers 1.0 and 1.00 are the same key.",
			"A default is read as the type of the field that it fills, and a date may be `yyyy/MM/dd HH:mm:ss.SSS`; Kettle gives null for it.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// StreamLookup looks rows up in another stream.
type StreamLookup struct {
	step.KeepsOrder
	From           string        `path:"from" label:"Lookup step" is:"info,required"`
	InputSorted    bool          `path:"input_sorted" inert:"Kettle saves it and does not use it."`
	PreserveMemory bool          `path:"preserve_memory" new:"Y" inject:"PRESERVE_MEMORY" inert:"Lookup rows are always packed."`
	SortedList     bool          `path:"sorted_list" label:"Use sorted list (i.s.o. hashtable)" inject:"SORTED_LIST" help:"Keys are then compared as a sort would compare them." after:"Values"`
	IntegerPair    bool          `path:"integer_pair" inject:"INTEGER_PAIR" inert:"Lookup rows are always packed."`
	Keys           []LookupKey   `path:"lookup/key" label:"The keys to look up the values" fill:"input"`
	Values         []LookupValue `path:"lookup/value" label:"Specify the fields to retrieve" fill:"info" button:"Get lookup fields"`
}

// LookupKey pairs a field of the main input with one of the lookup step.
type LookupKey struct {
	Field       string `path:"name" label:"Field" is:"field,required" inject:"KEY_STREAM"`
	LookupField string `path:"field" label:"Lookup field" is:"field,required" from:"From" inject:"KEY_LOOKUP"`
}

// LookupValue is a field to take from the lookup step.
type LookupValue struct {
	Field   string     `path:"name" label:"Field" is:"field,required" from:"From" inject:"RETRIEVE_VALUE"`
	Rename  string     `path:"rename" label:"New name" is:"newfield" inject:"RETRIEVE_VALUE_NAME"`
	Default string     `path:"default" label:"Default" inject:"RETRIEVE_VALUE_DEFAULT"`
	Type    value.Type `path:"type" label:"Type" inject:"RETRIEVE_DEFAULT_TYPE" help:"The field's type when the lookup step sends no rows."`
}

func (*StreamLookup) Needs() step.Need { return step.NeedsPassed }

func (s *StreamLookup) Layout(d *step.Design) (*row.Layout, error) {
	lookup, err := d.From(s.From)
	if errors.Is(err, step.ErrUnknownLayout) {
		return d.In.Add(s.assumedFields(row.NewLayout())...), nil
	} else if err != nil {
		return nil, err
	}
	_, added, err := s.retrieved(lookup)
	return d.In.Add(added...), err
}

func (s *StreamLookup) retrieved(lookup *row.Layout) (places []int, fields []value.Meta, err error) {
	if places, err = lookup.FindAll(step.NamesOf(s.Values, func(v LookupValue) string { return v.Field })); err != nil {
		return nil, nil, fmt.Errorf("the rows of %q: %w", s.From, err)
	}
	for i, v := range s.Values {
		fields = append(fields, lookup.Fields[places[i]].Renamed(cmp.Or(v.Rename, v.Field)))
	}
	return places, fields, nil
}

// assumedFields describes the added fields when no lookup row does.
func (s *StreamLookup) assumedFields(declared *row.Layout) (fields []value.Meta) {
	for _, v := range s.Values {
		field := value.TypeDefaults(v.Field, cmp.Or(v.Type, value.String))
		if at := declared.Index(v.Field); at >= 0 && (v.Type == value.None || v.Type == declared.Fields[at].Type) {
			field = declared.Fields[at]
		}
		fields = append(fields, field.Renamed(cmp.Or(v.Rename, v.Field)))
	}
	return fields
}

func (s *StreamLookup) Open(c *step.Context) (step.Work, error) {
	stream, err := c.From(s.From)
	l := &lookup{StreamLookup: s, c: c, index: newIndex(c)}
	return func() error {
		if err := step.Each(stream, l.learn); err != nil {
			return err
		}
		if l.reader == nil {
			declared, _ := stream.Layout() // without it, the settings give the types
			l.added = &row.Layout{Fields: s.assumedFields(cmp.Or(declared, row.NewLayout()))}
		}
		return l.answer()
	}, err
}

type lookup struct {
	*StreamLookup
	c      *step.Context
	index  *index
	reader *keyReader // nil while there is no lookup row
	places []int
	added  *row.Layout
	list   packed.List
}

func (l *lookup) learn(b *row.Batch) error {
	if l.reader == nil {
		if err := l.bindLookup(b.Layout); err != nil {
			return err
		}
	}
	l.reader.read(&l.list, b)
	return l.index.add(&l.list, b.Select(l.places))
}

func (l *lookup) bindLookup(layout *row.Layout) (err error) {
	l.added = new(row.Layout)
	if l.places, l.added.Fields, err = l.retrieved(layout); err != nil {
		return err
	}
	if !l.SortedList {
		layout = keys.Exact(layout)
	}
	names := step.NamesOf(l.Keys, func(k LookupKey) string { return k.LookupField })
	places, err := layout.FindAll(names)
	if err != nil {
		return fmt.Errorf("the rows of %q: %w", l.From, err)
	}
	l.reader, err = newKeyReader(l.c.Values, layout, names, layout.Select(places), nil)
	return err
}

// bindMain gives the output's layout and the reader of the main input's keys.
func (l *lookup) bindMain(in *row.Layout) (*row.Layout, *keyReader, error) {
	out := in.Add(l.added.Fields...)
	for i := in.Len(); i < out.Len(); i++ {
		out.Fields[i].Origin = l.c.Name
	}
	names := step.NamesOf(l.Keys, func(k LookupKey) string { return k.Field })
	places, err := in.FindAll(names)
	as := in.Select(places)
	switch {
	case err != nil:
		return nil, nil, err
	case l.reader != nil && len(names) == 0:
		return nil, nil, errors.New("there is no key to look up")
	case l.reader != nil:
		as = l.reader.as
	}
	reader, err := newKeyReader(l.c.Values, in, names, as, plainly)
	return out, reader, err
}

// plainly is a conversion that writes numbers and dates without their masks.
func plainly(env *value.Env, from, to value.Meta) (cast, error) {
	if to.Type != value.String {
		return converting(env, from, to)
	}
	text, err := env.PlainText(from)
	return func(c *value.Column) (*value.Column, []value.Fault) {
		out := value.NewColumn(value.String, c.Len())
		for i := range out.Strings {
			if out.Strings[i] = text(c, i); c.IsNull(i) {
				out.SetNull(i)
			}
		}
		return out, nil
	}, err
}

type lookedUp struct {
	in, out *row.Batch
	faults  []value.Fault
}

func (l *lookup) answer() error {
	var out *row.Layout
	var reader *keyReader
	joined := func(b, found *row.Batch) *row.Batch {
		return &row.Batch{Layout: out, Columns: b.Plus(found.Columns...), Len: b.Len}
	}
	l.index.setDefault(l.defaults())
	ordered := step.NewOrdered(l.c, func(r lookedUp) error { return l.c.Deliver(r.in, r.out, r.faults) })
	err := ordered.Finish(l.c.Each(func(b *row.Batch) (err error) {
		if reader == nil {
			if out, reader, err = l.bindMain(b.Layout); err != nil {
				return err
			}
		}
		if l.index.spilled {
			if _, faults := reader.read(&l.list, b); len(faults) > 0 {
				return faults[0].Err
			}
			return l.index.waiting.Add(b, &l.list)
		}
		return ordered.Go(func() (lookedUp, error) {
			list := l.index.lists.Get().(*packed.List)
			defer l.index.lists.Put(list)
			_, faults := reader.read(list, b)
			return lookedUp{b, joined(b, l.index.find(list, l.added)), faults}, nil
		})
	}))
	if err != nil || !l.index.spilled {
		return err
	}
	return l.index.release(func(b *row.Batch, answers *packed.List) error {
		return l.c.Send(joined(b, answers.Rows(l.added, 0, b.Len)))
	})
}
