package text

import (
	"cmp"
	"slices"
	"strings"

	"spoon/engine/charset"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[ConcatFields](spec.About{
		ID: "ConcatFields", Name: "Concat fields", Category: "Transform", Icon: "transform/concat",
		Help: "Joins fields into one text, as Text file output would write them on a line. With no fields listed, it joins them all.",
	}, step.Traits{Reads: step.ReadsNamedOrAll})
}

// ConcatFields joins fields into a new one.
type ConcatFields struct {
	Target    string        `path:"ConcatFields/targetFieldName" label:"Target field name" is:"newfield,required" tab:"Fields" inject:"TARGET_FIELDNAME"`
	Length    int           `path:"ConcatFields/targetFieldLength" label:"Length of target field" inject:"TARGET_LENGTH"`
	Separator string        `path:"separator" label:"Separator" is:"vars" new:";" inject:"SEPARATOR"`
	Enclosure string        `path:"enclosure" label:"Enclosure" is:"vars" new:"\"" inject:"ENCLOSURE"`
	Fields    []OutputField `path:"fields/field" label:"Fields" fill:"input"`

	Remove      bool   `path:"ConcatFields/removeSelectedFields" label:"Remove selected fields" tab:"Advanced" inject:"REMOVE_FIELDS"`
	EncloseAll  bool   `path:"enclosure_forced" label:"Force the enclosure around fields" inject:"FORCE_ENCLOSURE"`
	NeverFix    bool   `path:"enclosure_fix_disabled" label:"Disable the enclosure fix" default:"Y" new:"N" inject:"DISABLE_ENCLOSURE_FIX"`
	Header      bool   `path:"header" label:"Header" inject:"HEADER" help:"Sends a row with the fields' names first."`
	Footer      bool   `path:"footer" label:"Footer" inject:"FOOTER" help:"Sends a row with the fields' names last." is:"beside"`
	Pad         bool   `path:"file/pad" label:"Right pad fields" inject:"RIGHT_PAD_FIELDS"`
	Unformatted bool   `path:"file/fast_dump" label:"Fast data dump (no formatting)" inject:"FAST_DATA_DUMP"`
	EndingLine  string `path:"endedLine" label:"Add ending line after last row" is:"vars" inject:"ADD_ENDING_LINE"`
	SplitEvery  int    `path:"file/splitevery" unsupported:"the names are sent only first and last"`
	Encoding    string `path:"encoding" inert:"the result is text, not bytes" inject:"ENCODING"`
}

// kept lists the places of the input fields that go on.
func (s *ConcatFields) kept(in *row.Layout) (places []int) {
	for at, field := range in.Fields {
		joined := len(s.Fields) == 0 || slices.ContainsFunc(s.Fields, func(f OutputField) bool { return strings.EqualFold(f.Name, field.Name) })
		if !s.Remove || !joined {
			places = append(places, at)
		}
	}
	return places
}

func (s *ConcatFields) Needs() step.Need { return step.NeedsListed(len(s.Fields) > 0) }

func (s *ConcatFields) Layout(d *step.Design) (*row.Layout, error) {
	target := value.NewMeta(s.Target, value.String)
	target.Length = s.Length
	return d.In.Select(s.kept(d.In)).Add(target), nil
}

func (s *ConcatFields) format(c *step.Context, in *row.Layout) (*lineFormat, error) {
	f, err := newLineFormat(c, &TextFileOutput{
		Separator: s.Separator, Enclosure: s.Enclosure, EncloseAll: s.EncloseAll, NeverFix: s.NeverFix || s.Unformatted,
		Pad: s.Pad, Unformatted: s.Unformatted, LineEnds: "None", Fields: s.Fields,
	}, charset.UTF8, in)
	if err != nil {
		return nil, err
	}
	// Nothing reads this text back as a file, so only what Kettle encloses and pads is.
	f.telltale['\n'], f.telltale['\r'] = false, false
	for i := range f.cells {
		cell := &f.cells[i]
		cell.check = cell.check && cell.kind == value.String
		if cell.kind != value.String && strings.TrimSpace(cell.nullText) == "" && s.Pad {
			cell.nullText = ""
		}
		cell.enclose = cell.enclose || s.Unformatted && s.EncloseAll
	}
	return f, nil
}

func (s *ConcatFields) Open(c *step.Context) (step.Work, error) {
	var names string
	var layout *row.Layout
	sendAlone := func(wanted bool, text string) error {
		if !wanted || layout == nil {
			return nil
		}
		b := row.Nulls(layout, 1)
		b.Columns[layout.Len()-1].Set(0, value.OfString(text))
		return c.Send(b)
	}
	join := step.MapParallel(c, func(in, out *row.Layout) (step.Mapper, error) {
		f, err := s.format(c, in)
		if err != nil {
			return nil, err
		}
		names, layout = string(f.header), out
		kept := s.kept(in)
		return func(b *row.Batch) (columns []*value.Column, _ []value.Fault) {
			for _, at := range kept {
				columns = append(columns, b.Columns[at])
			}
			return append(columns, f.column(b)), nil
		}, sendAlone(s.Header, names)
	})
	return func() error {
		if err := join(); err != nil {
			return err
		}
		return cmp.Or(sendAlone(s.Footer, names), sendAlone(s.EndingLine != "", s.EndingLine))
	}, nil
}

// column gives each row's line as a String. They share one buffer.
func (f *lineFormat) column(rows *row.Batch) *value.Column {
	var text []byte
	var binary [][2]int
	ends, cells := make([]int, rows.Len), f.bind(rows)
	for r := range ends {
		text = f.appendRow(text, cells, r, &binary)
		ends[r] = len(text)
	}
	lines, all, start := value.NewColumn(value.String, rows.Len), string(text), 0
	for r, end := range ends {
		lines.Strings[r], start = all[start:end], end
	}
	return lines
}
