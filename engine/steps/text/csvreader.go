package text

import (
	"errors"
	"io"

	"spoon/engine/charset"
	"spoon/engine/delimited"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
)

type csvReader struct {
	*CsvFile
	compression  files.Compression
	byName       bool
	bareNewlines bool

	c       *step.Context
	layout  *row.Layout
	names   []string // of the fields that the file holds
	charset charset.Charset
	loader  *loader
	share   share
}

func (r *csvReader) open(c *step.Context, fields int) (work step.Work, err error) {
	r.c = c
	if r.layout, err = c.Layout(nil); err != nil {
		return nil, err
	}
	r.names = r.layout.Names()[:fields]
	if r.charset, err = charset.For(c.Scope, r.Encoding); err != nil {
		return nil, err
	}
	if r.loader, err = newLoader(c, r.layout.Fields[:fields]); err != nil {
		return nil, err
	}
	if !c.HasInput() && r.FileName == "" {
		return nil, errors.New("the file name is not set")
	}
	r.share = shareOf(c, r.Parallel)
	return func() error { return r.loader.finish(r.readAll()) }, nil
}

func (r *csvReader) readAll() error {
	if !r.c.HasInput() {
		return r.readFile(r.FileName)
	}
	names, err := files.ReadNames(r.c, r.c.Main(), r.NameField)
	if err != nil {
		return err
	}
	if dealtInTurn(r.c) { // no other copy knows of these files, so there is nobody to share them with
		r.share = share{of: 1}
	}
	for _, named := range names {
		if err := r.readFile(named.Name); err != nil {
			return err
		}
	}
	return nil
}

func (r *csvReader) readFile(name string) error {
	file, err := files.LookupFile(r.c.Scope, name)
	if err != nil {
		return err
	}
	files.NoteRead(r.c, r.AddToResult, file.File)
	return r.compression.EachPart(file.Until(r.c.Ctx), func(part string, content io.Reader) error {
		s := newSource(part, content, r.charset, r.dialect(), len(r.names))
		r.loader.watch(file, s)
		places, err := r.readHeader(s)
		if err != nil {
			return s.fault(err)
		}
		if err := r.loader.begin(s, splitting(r.dialect(), places), r.sender(name)); err != nil {
			return err
		}
		return r.readRecords(s, len(places), r.share.ofFile(file, r.compression == files.GZip))
	})
}

// readHeader gives the field that each of the file's columns holds.
func (r *csvReader) readHeader(s *source) ([]int, error) {
	opening, dialect, strict := s.opening(), r.dialect(), !r.c.Values.ReadLikeKettle
	if err := checkOpening(opening, dialect, len(r.names)); err != nil && strict {
		return nil, err
	}
	if !r.Header || len(opening) == 0 {
		return inOrder(len(r.names)), nil
	}
	header := opening[0]
	if at := headerBelow(opening, 0, dialect, r.names); at >= 0 && strict {
		header = opening[at]
		r.c.Log.Basicf("%s has its header on line %d; the lines above it are skipped", s.name, header.Line)
	}
	s.skipThrough(header.Line)
	if r.share.nr == 0 {
		r.c.Counts.Input.Add(1)
	}
	if r.byName {
		return placesByName(dialect.Fields(header.Text), r.names), nil
	}
	if err := checkPlaces(header, dialect, r.names); err != nil && strict {
		return nil, err
	}
	return inOrder(len(r.names)), nil
}

func (r *csvReader) readRecords(s *source, columns int, part filePart) error {
	splitter, nowhere := &delimited.Splitter{Dialect: r.dialect()}, make([][]string, columns)
	for {
		record, err := s.next()
		if err != nil || record.Offset >= part.end {
			return unlessEOF(err)
		}
		if s.isBlank(record.Text) {
			continue
		}
		if r.bareNewlines && splitter.Into(nowhere, 0, record.Text) < columns {
			record = joinShortLines(s, splitter, record, columns)
		}
		if part.holds(record) {
			if err := r.loader.add(record); err != nil {
				return err
			}
		}
	}
}

// joinShortLines adds to a line with too few fields the lines that follow, where they make up exactly the number.
func joinShortLines(s *source, splitter *delimited.Splitter, record delimited.Record, columns int) delimited.Record {
	const mostLines = 1000
	n := splitter.Count(record.Text)
	for more := 1; n < columns && more <= mostLines; more++ {
		ahead := s.peek(more)
		if len(ahead) < more {
			break
		}
		if n += splitter.Count(ahead[more-1].Text) - 1; n == columns {
			text := []byte(record.Text)
			for _, line := range ahead {
				lineEnd := "\n"
				if line.Offset-record.Offset-int64(len(text)) == 2 {
					lineEnd = "\r\n"
				}
				text = append(append(text, lineEnd...), line.Text...)
			}
			s.skipThrough(ahead[more-1].Line)
			record.Text = string(text)
		}
	}
	return record
}

func (r *csvReader) sender(name string) func(*chunk) error {
	nextNumber := int64(1)
	return func(done *chunk) error {
		n, columns := len(done.records), done.columns
		if r.includesName() {
			columns = append(columns, value.Repeat(value.String, value.OfString(name), n))
		}
		if r.RowNumberField != "" {
			columns = append(columns, files.Numbers(nextNumber, n))
			nextNumber += int64(n)
		}
		for i := range done.faults {
			done.faults[i].Code = "CSVINPUT001"
		}
		r.c.Counts.Input.Add(int64(n))
		rows := &row.Batch{Layout: r.layout, Columns: columns, Len: n}
		return r.c.Deliver(rows, rows, done.faults)
	}
}
