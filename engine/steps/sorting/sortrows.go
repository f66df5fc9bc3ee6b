// Package sorting holds the steps that order rows and drop duplicates.
package sorting

import (
	"cmp"
	"strconv"

	"spoon/engine/keys"
	"spoon/engine/row"
	"spoon/engine/sorter"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[SortRows](spec.About{
		ID: "SortRows", Name: "Sort rows", Category: "Transform", Icon: "transform/sort",
		Help: "Sorts rows by some of their fields. Nulls are the smallest values, and rows with equal keys keep their order.\n\n" +
			"Rows stay in memory while the memory budget lasts, and go to temporary files after that. " +
			"Later steps that compare a sorted field, such as Group by and Merge join, compare it as the sort did.",
		Differences: []string{
			"Rows with equal keys keep their order also when the sort uses temporary files.",
			"Each sort uses its own collator strength; in Kettle, sorts of one stream disturb each other.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// SortRows sorts its input.
type SortRows struct {
	Directory        string      `path:"directory" label:"Sort directory" is:"folder,vars" new:"%%java.io.tmpdir%%" inject:"SORT_DIRECTORY" help:"Where temporary files go. If it does not exist, the system's folder is used."`
	Prefix           string      `path:"prefix" new:"out" inject:"SORT_FILE_PREFIX" inert:"Temporary files name and remove themselves."`
	SortSize         string      `path:"sort_size" new:"1000000" inject:"SORT_SIZE_ROWS" inert:"The memory budget decides when rows go to disk."`
	FreeMemory       string      `path:"free_memory" inject:"FREE_MEMORY_TRESHOLD" inert:"The memory budget decides when rows go to disk."`
	Compress         bool        `path:"compress" inject:"COMPRESS_TEMP_FILES" inert:"Temporary files are always packed."`
	CompressVariable string      `path:"compress_variable" inert:"Temporary files are always packed."`
	UniqueRows       bool        `path:"unique_rows" label:"Only pass unique rows (verifies keys only)" inject:"ONLY_PASS_UNIQUE_ROWS" help:"Keeps the first row with each key."`
	Fields           []SortField `path:"fields/field" label:"Fields" fill:"input"`
}

// SortField is one key of a sort.
type SortField struct {
	Name          string `path:"name" label:"Fieldname" is:"field,required" inject:"NAME"`
	Ascending     bool   `path:"ascending" label:"Ascending" new:"Y" inject:"SORT_ASCENDING"`
	CaseSensitive bool   `path:"case_sensitive" label:"Case sensitive compare" default:"Y" new:"N" inject:"IGNORE_CASE"`
	Collated      bool   `path:"collator_enabled" label:"Sort based on current locale" inject:"COLLATOR_ENABLED"`
	Strength      string `path:"collator_strength" label:"Collator strength" default:"2" is:"loose" choices:"0=Primary|1=Secondary|2=Tertiary|3=Identical" inject:"COLLATOR_STRENGTH" when:"Collated"`
	Presorted     bool   `path:"presorted" label:"Presorted" inject:"PRESORTED" help:"The input is already in this field's order, so each run of equal values is sorted and sent by itself."`
}

func (s *SortRows) names(keep func(SortField) bool) (names []string) {
	for _, field := range s.Fields {
		if keep(field) {
			names = append(names, field.Name)
		}
	}
	return names
}

func (s *SortRows) keys() []string { return s.names(func(SortField) bool { return true }) }

func (s *SortRows) presorted() []string {
	return s.names(func(f SortField) bool { return f.Presorted })
}

func (s *SortRows) SortedBy(func(string) []string) []string { return s.keys() }

func (s *SortRows) SortedInputs() []step.SortedInput {
	return []step.SortedInput{{Fields: s.presorted()}}
}

func (*SortRows) Needs() step.Need { return step.NeedsPassed }

func (s *SortRows) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, field := range s.Fields {
		if at := out.Index(field.Name); at >= 0 {
			m := out.Fields[at].Converted()
			m.Order = value.Order{Descending: !field.Ascending, IgnoreCase: !field.CaseSensitive, Collated: field.Collated}
			if field.Collated {
				m.Order.Strength, _ = strconv.Atoi(field.Strength) // one of the choices
			}
			out = out.With(at, m)
		}
	}
	return out, nil
}

func (s *SortRows) Open(c *step.Context) (step.Work, error) {
	rows := &sortedRows{c: c, keys: s.keys(), grouped: len(s.presorted()) > 0}
	rows.newSorter = func() *sorter.Sorter {
		fresh := sorter.New(c.Ctx, c.Room(s.Directory))
		fresh.Unique = s.UniqueRows
		c.Closing(fresh)
		return fresh
	}
	return step.Gather(c, func(in, out *row.Layout) (step.Gatherer, error) {
		rows.out = out
		if err := rows.hold(out); err != nil {
			return nil, err
		}
		presorted, err := keys.Named(c.Values, in, s.presorted())
		return keys.NewAdjacent(presorted, rows), err
	}), nil
}

// sortedRows sorts many presorted groups at a time, by their number and then their keys.
type sortedRows struct {
	c         *step.Context
	keys      []string
	out       *row.Layout
	grouped   bool
	newSorter func() *sorter.Sorter

	sorter *sorter.Sorter
	by     *keys.Encoder
	held   *row.Layout
	places []int // of the fields held; nil for all
}

func (r *sortedRows) hold(fields *row.Layout) (err error) {
	r.sorter, r.held = r.newSorter(), fields
	r.by, err = keys.Named(r.c.Values, fields, r.keys)
	return err
}

func (r *sortedRows) Add(rows keys.Groups) error {
	if r.grouped {
		return r.sorter.AddRows(rows.Batch, r.by, rows.Numbers)
	}
	if r.places == nil && rows.Omits() && len(r.keys) > 0 {
		if err := r.holdOnly(rows.Present()); err != nil {
			return err
		}
	}
	return r.add(rows.Batch)
}

func (r *sortedRows) add(b *row.Batch) error {
	if r.places != nil {
		b = &row.Batch{Layout: r.held, Columns: b.Select(r.places), Len: b.Len}
	}
	return r.sorter.AddRows(b, r.by, nil)
}

// holdOnly drops the fields that are omitted from now on, from the rows that are already held too.
func (r *sortedRows) holdOnly(places []int) error {
	whole := r.sorter
	r.places = places
	if err := r.hold(r.out.Select(places)); err != nil {
		return err
	}
	return cmp.Or(whole.Drain(r.out, r.c.BatchSize, r.add), whole.Close())
}

func (r *sortedRows) send(b *row.Batch) error {
	if r.places == nil {
		return r.c.Send(b)
	}
	columns := make([]*value.Column, r.out.Len())
	for at, field := range r.out.Fields {
		columns[at] = value.Omit(field.Type, b.Len)
	}
	for i, at := range r.places {
		columns[at] = b.Columns[i]
	}
	return r.c.Send(&row.Batch{Layout: r.out, Columns: columns, Len: b.Len})
}

func (r *sortedRows) Flush(int) error {
	if err := r.sorter.Drain(r.held, r.c.BatchSize, r.send); err != nil {
		return err
	}
	return r.sorter.Close()
}
