package text

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"spoon/engine/charset"
	"spoon/engine/delimited"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[FixedInput](spec.About{
		ID: "FixedInput", Name: "Fixed file input", Category: "Input", Icon: "input/file-fixed",
		Help: "Reads a file whose fields have fixed widths, on all cores. Widths count bytes.",
		Differences: []string{
			"A line that has the fields' width in characters, though not in bytes, is cut by characters. " +
				"A line of any other length is an error, and does not slide into the next.",
			"When copies share the file, only its first line is taken for the header.",
		},
	}, step.Traits{NoInput: true})
}

// FixedInput reads a file whose fields have fixed widths.
type FixedInput struct {
	FileName    string       `path:"filename" label:"File name" is:"file,vars,required" inject:"FILENAME"`
	LineWidth   spec.Number  `path:"line_width" label:"Line width in bytes (excluding CR)" new:"80" help:"Matters where lines are wider than the fields together." inject:"LINE_WIDTH"`
	HasLineEnds bool         `path:"line_feed" label:"Line feeds present" new:"Y" inject:"LINE_FEED_PRESENT|LINE_FEED"`
	Header      bool         `path:"header" label:"Header row present" new:"Y" inject:"HEADER_PRESENT"`
	Encoding    string       `path:"encoding" label:"File encoding" is:"encoding,vars" inject:"ENCODING"`
	Parallel    bool         `path:"parallel" label:"Running in parallel" inject:"RUNNING_IN_PARALLEL|PARALLEL"`
	AddToResult bool         `path:"add_to_result_filenames" label:"Add filename to result" inject:"ADD_TO_RESULT"`
	LineEnds    string       `path:"file_type" new:"NONE" inert:"line ends of every kind are read" inject:"FILE_TYPE_CODE|FILE_TYPE"`
	BufferSize  string       `path:"buffer_size" new:"50000" inert:"the buffer sizes itself" inject:"BUFFER_SIZE|BUFFERSIZE"`
	Lazy        bool         `path:"lazy_conversion" label:"Lazy conversion" help:"Dates, and Numbers with no length, reach text files as they were written. It does not change the speed." inject:"LAZY_CONVERSION_ACTIVE|LAZY_CONVERSION"`
	Fields      []FixedField `path:"fields/field" label:"Fields" is:"required" fill:"own"`
}

// FixedField is a column of a fixed-width file.
type FixedField struct {
	Name  string `path:"name" label:"Name" is:"newfield" inject:"FIELD_NAME"`
	Width int    `path:"width" label:"Width" default:"-1" inject:"WIDTH|FIELD_WIDTH"`
	files.FieldFormat
}

// Validate demands a width.
func (f *FixedField) Validate() error {
	if f.Width < 0 || f.Width > delimited.LongestRecord {
		return fmt.Errorf("the field %q needs a width", f.Name)
	}
	return nil
}

func (s *FixedInput) Layout(*step.Design) (*row.Layout, error) {
	metas := make([]value.Meta, len(s.Fields))
	for i, field := range s.Fields {
		if metas[i] = field.Meta(field.Name); s.Lazy {
			metas[i] = metas[i].ReadLazily()
		}
	}
	return row.NewLayout(metas...), nil
}

func (s *FixedInput) spans() (spans []span, width int) {
	for _, field := range s.Fields {
		spans, width = append(spans, span{width, width + max(field.Width, 0)}), width+max(field.Width, 0)
	}
	return spans, width
}

// GetFields proposes types for the fields or, with none listed, finds them between the places that are blank in every line.
func (s *FixedInput) GetFields(d *step.Design, _ string) error {
	file, err := files.LookupFile(d.Scope, d.Vars.Expand(s.FileName))
	if err != nil {
		return err
	}
	sample, err := sampleOf(d.Scope, file.File, files.Uncompressed, d.Vars.Expand(s.Encoding))
	if err != nil {
		return err
	}
	if !s.HasLineEnds {
		return errors.New("the fields of a file without line ends must be entered by hand")
	}
	var known []fixedColumn
	spans, _ := s.spans()
	for i, field := range s.Fields {
		known = append(known, fixedColumn{field.Meta(field.Name), spans[i]})
	}
	headerLines := 0
	if s.Header {
		headerLines = 1
	}
	s.Fields = nil
	for _, column := range sniffFixed(d.Scope, sample, headerLines, known) {
		s.Fields = append(s.Fields, FixedField{column.meta.Name, column.to - column.from, files.FormatOf(column.meta)})
	}
	return nil
}

type fixedReader struct {
	*FixedInput
	fixedColumns
	c      *step.Context
	layout *row.Layout
	loader *loader
	width  int   // of the fields together
	widths []int // that a line may have
}

func (s *FixedInput) Open(c *step.Context) (work step.Work, err error) {
	r := &fixedReader{FixedInput: s, c: c}
	if r.fixedColumns.spans, r.width = s.spans(); r.width == 0 {
		return nil, errors.New("the fields have no width")
	}
	lineWidth, err := s.LineWidth.Or(0)
	if err != nil {
		return nil, fmt.Errorf("the line width: %w", err)
	}
	if r.layout, err = c.Layout(nil); err != nil {
		return nil, err
	}
	r.names, r.widths = r.layout.Names(), []int{r.width, max(int(lineWidth), r.width)}
	if r.charset, err = charset.For(c.Scope, s.Encoding); err != nil {
		return nil, err
	}
	if r.loader, err = newLoader(c, r.layout.Fields); err != nil {
		return nil, err
	}
	file, err := files.LookupFile(c.Scope, s.FileName)
	return func() error { return r.loader.finish(r.read(file)) }, err
}

func (r *fixedReader) read(file vfs.Entry) error {
	files.NoteRead(r.c, r.AddToResult, file.File)
	opened, err := file.Until(r.c.Ctx).Open()
	if err != nil {
		return err
	}
	defer opened.Close()
	var raw io.Reader
	r.charset, raw = r.charset.SkipMark(opened)
	s := &source{name: file.String(), charset: r.charset, scanner: delimited.NewScanner(raw, delimited.Dialect{}), undecoded: true}
	next := s.next
	if r.loader.watch(file, s); !r.HasLineEnds {
		next = r.blocks(s, raw)
	} else if opening := s.opening(); len(opening) > 0 {
		// Users often count the line end as part of the last field.
		if short := r.width - len(opening[0].Text); short == 1 || short == 2 {
			r.widths = append(r.widths, r.width-short)
		}
	}
	if err := r.loader.begin(s, r.cut, r.send); err != nil {
		return err
	}
	part := shareOf(r.c, r.Parallel).ofFile(file, false)
	for header := r.Header; ; {
		record, err := next()
		switch {
		case err != nil || record.Offset >= part.end:
			return unlessEOF(err)
		case len(record.Text) < slices.Min(r.widths) && strings.TrimLeft(record.Text, " ") == "":
		case header:
			header = false
		case part.holds(record):
			if err := r.loader.add(record); err != nil {
				return err
			}
		}
	}
}

// blocks reads records that follow each other with nothing between them.
func (r *fixedReader) blocks(s *source, raw io.Reader) func() (delimited.Record, error) {
	buffered, block, n := bufio.NewReaderSize(raw, 1<<16), make([]byte, r.width), int64(0)
	return func() (delimited.Record, error) {
		got, err := io.ReadFull(buffered, block)
		record := delimited.Record{Text: string(block[:got]), Line: n + 1, Offset: n * int64(r.width)}
		n++
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			record.Text, err = strings.TrimRight(record.Text, "\r\n\x1a"), nil
		case unlessEOF(err) != nil:
			err = s.fault(err)
		}
		return record, err
	}
}

func (r *fixedReader) cut(texts [][]string, records []delimited.Record) (faults []value.Fault) {
	plain := keepsASCII(r.charset)
	for i, record := range records {
		line := record.Text
		if plain && isASCII(line) && r.fits(line) {
			r.cutBy(span.bytes, texts, i, line)
			continue
		}
		if slices.Contains(r.widths, len(line)) {
			faults = r.cutRaw(faults, texts, i, line)
			continue
		}
		if text, err := r.charset.DecodePart([]byte(line)); err == nil && slices.Contains(r.widths, utf8.RuneCountInString(text)) {
			r.cutBy(span.characters, texts, i, text)
			continue
		}
		faults = append(faults, value.Fault{Row: i, Err: fmt.Errorf("%s is %d bytes wide, but the fields together are %d",
			delimited.Excerpt(line), len(line), r.width)})
	}
	return faults
}

// fits lets spaces follow the fields. That is safe only in ASCII, where bytes and characters count the same.
func (r *fixedReader) fits(line string) bool {
	return slices.Contains(r.widths, len(line)) || len(line) > r.width && strings.TrimLeft(line[r.width:], " \t") == ""
}

func (r *fixedReader) send(done *chunk) error {
	rows := &row.Batch{Layout: r.layout, Columns: done.columns, Len: len(done.records)}
	r.c.Counts.Input.Add(int64(rows.Len))
	return r.c.Deliver(rows, rows, done.faults)
}
