package textops

import (
	"slices"
	"strings"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[FieldSplitter](spec.About{
		ID: "FieldSplitter", Name: "Split fields", Category: "Transform", Icon: "transform/split-fields",
		Help: "Splits a text into several fields, which take its place. They take the parts in order or, when they have IDs, " +
			"the part that starts with their ID. Parts keep their enclosures unless KETTLE_SPLIT_FIELDS_REMOVE_ENCLOSURE is `true`.",
		Differences: []string{"A null gives nulls also when the fields have IDs; Kettle fails.", "Text after an enclosure that is never closed is one part; Kettle drops it."},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// FieldSplitter splits a field into several.
type FieldSplitter struct {
	Field     string      `path:"splitfield" label:"Field to split" is:"field,required" inject:"FIELD_TO_SPLIT"`
	Delimiter string      `path:"delimiter" label:"Delimiter" is:"vars" new:"," inject:"DELIMITER"`
	Enclosure string      `path:"enclosure" label:"Enclosure" is:"vars" inject:"ENCLOSURE"`
	Parts     []SplitPart `path:"fields/field" label:"Fields" is:"required"`
}

// SplitPart is one of the new fields.
type SplitPart struct {
	Name     string `path:"name" label:"New field" is:"newfield,required" inject:"NAME"`
	ID       string `path:"id" label:"ID" inject:"ID"`
	RemoveID bool   `path:"idrem" label:"Remove ID?" inject:"REMOVE_ID"`
	PartFormat
}

func (*FieldSplitter) Needs() step.Need { return step.NeedsPassed }

func (s *FieldSplitter) Layout(d *step.Design) (*row.Layout, error) {
	at, err := findString(d.In, s.Field)
	if err != nil {
		return nil, err
	}
	// The new fields give way to the names of all the others, also of those after them.
	named := (&row.Layout{Fields: slices.Delete(slices.Clone(d.In.Fields), at, at+1)})
	for _, part := range s.Parts {
		named = named.Add(part.meta(part.Name))
	}
	return &row.Layout{Fields: slices.Concat(d.In.Fields[:at], named.Fields[d.In.Len()-1:], d.In.Fields[at+1:])}, nil
}

// split appends the parts of text. A delimiter after an odd number of enclosures is part of the text.
func (s *FieldSplitter) split(parts []string, text string, unenclose bool) []string {
	for start, from := 0, 0; ; {
		end := len(text)
		if found := strings.Index(text[from:], s.Delimiter); found >= 0 && s.Delimiter != "" {
			end = from + found
		}
		part := text[start:end]
		if from = end + len(s.Delimiter); end < len(text) && s.Enclosure != "" && strings.Count(part, s.Enclosure)%2 == 1 {
			continue
		}
		if unenclose {
			part = withoutOuter(part, s.Enclosure)
		}
		if parts, start = append(parts, part), from; end == len(text) {
			return parts
		}
	}
}

func withoutOuter(text, enclosure string) string {
	before, rest, _ := strings.Cut(text, enclosure)
	last := strings.LastIndex(rest, enclosure)
	if enclosure == "" || last < 0 {
		return text
	}
	return before + rest[:last] + rest[last+len(enclosure):]
}

func (s *FieldSplitter) pick(parts []string, nr int) string {
	if s.Parts[0].ID == "" {
		if nr < len(parts) {
			return parts[nr]
		}
		return ""
	}
	for _, part := range parts {
		if rest, found := strings.CutPrefix(part, s.Parts[nr].ID); found && s.Parts[nr].RemoveID {
			return rest
		} else if found {
			return part
		}
	}
	return ""
}

func (s *FieldSplitter) Open(c *step.Context) (step.Work, error) {
	readers := make([]partReader, len(s.Parts))
	for nr, part := range s.Parts {
		var err error
		if readers[nr], err = part.reader(c.Values, part.Name, ""); err != nil {
			return nil, err
		}
	}
	unenclose := strings.EqualFold(c.Vars.Get("KETTLE_SPLIT_FIELDS_REMOVE_ENCLOSURE"), "true")
	return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
		at := in.Index(s.Field)
		return func(b *row.Batch) (_ []*value.Column, faults []value.Fault) {
			columns := make([]*value.Column, len(s.Parts))
			for nr := range columns {
				columns[nr] = value.NewColumn(value.String, b.Len)
			}
			var parts []string
			for i, text := range b.Columns[at].Strings {
				parts = s.split(parts[:0], in.Fields[at].Trim.Apply(text), unenclose)
				for nr, column := range columns {
					column.Strings[i] = s.pick(parts, nr)
				}
			}
			for nr, read := range readers {
				var bad []value.Fault
				columns[nr], bad = read(columns[nr])
				faults = append(faults, bad...)
			}
			return slices.Concat(b.Columns[:at], columns, b.Columns[at+1:]), faults
		}, nil
	}), nil
}
