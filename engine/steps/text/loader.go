package text

import (
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"spoon/engine/delimited"
	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

// cutter stores the text of field i of record r in texts[i][r], and gives the records that do not fit.
// Where texts[i] is nil, nobody needs the field. It is called on several cores at once.
type cutter func(texts [][]string, records []delimited.Record) []value.Fault

// chunk is some records of one file, and then the columns that they hold.
type chunk struct {
	records []delimited.Record
	suspect bool   // they may not be the UTF-8 that they should be
	omitted []bool // nil for no field
	columns []*value.Column
	faults  []value.Fault
	send    func(*chunk) error
}

// loader turns records into typed columns on all cores, and hands them back in order.
type loader struct {
	c       *step.Context
	fields  []value.Meta
	parsers []*value.Parser
	ordered *step.Ordered[*chunk]
	polish  func(field int, column *value.Column) // where set, it is given each new column

	unneeded []bool

	// Of the file being read.
	source *source
	cut    cutter
	send   func(*chunk) error

	records []delimited.Record
	bytes   int
	spare   [][]delimited.Record
	scratch sync.Pool // of *[]string, for the texts that no column keeps
}

func newLoader(c *step.Context, fields []value.Meta) (*loader, error) {
	l := &loader{c: c, fields: fields}
	for _, field := range fields {
		parser, err := c.Values.Parser(field)
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", field.Name, err)
		}
		l.parsers = append(l.parsers, parser)
	}
	l.ordered = step.NewOrdered(c, func(done *chunk) error {
		err := done.send(done)
		l.spare = append(l.spare, done.records[:0])
		return err
	})
	return l, nil
}

// watch makes a pipe's rows go on without waiting for a full batch.
func (l *loader) watch(file vfs.Entry, s *source) {
	if !file.Info.Mode().IsRegular() {
		s.scanner.BeforeRead = func() error { return l.finish(nil) }
	}
}

// begin says how the records that follow are cut, and where their columns go.
func (l *loader) begin(s *source, cut cutter, send func(*chunk) error) error {
	err := l.dispatch()
	l.source, l.cut, l.send = s, cut, send
	return err
}

func (l *loader) add(record delimited.Record) error {
	const mostBytes = 1 << 20 // so that wide rows do not make large batches
	l.records, l.bytes = append(l.records, record), l.bytes+len(record.Text)
	if len(l.records) < l.c.BatchSize && l.bytes < mostBytes {
		return nil
	}
	return l.dispatch()
}

func (l *loader) dispatch() error {
	if l.c.Ctx.Err() != nil {
		return step.ErrStopped
	}
	if len(l.records) == 0 {
		return nil
	}
	work, s, cut := &chunk{records: l.records, send: l.send}, l.source, l.cut
	work.suspect = s.charset.IsUTF8() && !s.undecoded && !s.scanner.AllUTF8()
	if l.unneeded == nil {
		l.unneeded = l.c.Unneeded(&row.Layout{Fields: l.fields})
	}
	if !work.suspect {
		work.omitted = l.unneeded
	}
	l.records, l.bytes = nil, 0
	if last := len(l.spare) - 1; last >= 0 {
		l.records, l.spare = l.spare[last], l.spare[:last]
	}
	return l.ordered.Go(func() (*chunk, error) {
		l.convert(work, s, cut)
		return work, nil
	})
}

// finish sends on all that was added, also ahead of a failure, and gives the earliest error.
func (l *loader) finish(err error) error {
	if dispatchErr := l.dispatch(); dispatchErr != nil {
		return dispatchErr
	}
	return l.ordered.Finish(err)
}

func (l *loader) convert(work *chunk, s *source, cut cutter) {
	n := len(work.records)
	scratch, _ := l.scratch.Get().(*[]string)
	if scratch == nil {
		scratch = new([]string)
	}
	used := (*scratch)[:0]
	texts := make([][]string, len(l.fields))
	for i, field := range l.fields {
		// A field of another type is read even when it is not needed, since a value that does not convert is an error.
		if field.Type.Storage() != value.InStrings {
			used = slices.Grow(used, n)[:len(used)+n]
		} else if field.Type != value.String || work.omitted == nil || !work.omitted[i] {
			texts[i] = make([]string, n)
		}
	}
	for i, rest := 0, used; i < len(texts); i++ {
		if l.fields[i].Type.Storage() != value.InStrings {
			texts[i], rest = rest[:n:n], rest[n:]
		}
	}

	work.faults = cut(texts, work.records)
	if work.suspect {
		work.faults = append(work.faults, l.checkUTF8(s, texts, work.records)...)
	}
	work.columns = make([]*value.Column, len(texts))
	for i, parser := range l.parsers {
		if texts[i] == nil {
			work.columns[i] = value.Omit(value.String, n)
			continue
		}
		var faults []value.Fault
		work.columns[i], faults = parser.ParseColumn(texts[i])
		if l.fields[i].KeepsText() {
			work.columns[i].AsRead = slices.Clone(texts[i])
		}
		if work.faults = append(work.faults, faults...); l.polish != nil {
			l.polish(i, work.columns[i])
		}
	}
	slices.SortStableFunc(work.faults, func(a, b value.Fault) int { return a.Row - b.Row })
	for i := range work.faults {
		fault := &work.faults[i]
		place := fmt.Sprintf("%s, line %d", s.name, work.records[fault.Row].Line)
		if fault.Field != "" {
			place += fmt.Sprintf(", field %q", fault.Field)
		}
		fault.Err = fmt.Errorf("%s: %w", place, fault.Err)
	}
	clear(used)
	*scratch = used
	l.scratch.Put(scratch)
}

func (l *loader) checkUTF8(s *source, texts [][]string, records []delimited.Record) (faults []value.Fault) {
	for r, record := range records {
		if utf8.ValidString(record.Text) {
			continue
		}
		for i, field := range l.fields {
			if field.Type == value.Binary {
				continue
			}
			text, err := s.charset.Valid(texts[i][r])
			if err != nil {
				faults = append(faults, value.Fault{Row: r, Field: field.Name, Err: fmt.Errorf("%q: %w", texts[i][r], err)})
			}
			texts[i][r] = text
		}
	}
	return faults
}

// splitting cuts records at their separators. Column c of the file holds the field places[c], or none where that is -1.
func splitting(dialect delimited.Dialect, places []int) cutter {
	return func(texts [][]string, records []delimited.Record) []value.Fault {
		columns := make([][]string, len(places))
		for c, place := range places {
			if place >= 0 {
				columns[c] = texts[place]
			}
		}
		splitter := delimited.Splitter{Dialect: dialect}
		for r := range records {
			splitter.Into(columns, r, records[r].Text)
		}
		return nil
	}
}

func inOrder(n int) []int {
	places := make([]int, n)
	for i := range places {
		places[i] = i
	}
	return places
}
