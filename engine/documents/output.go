package documents

import (
	"cmp"
	"errors"
	"fmt"

	"spoon/engine/row"
	"spoon/engine/step"
	"spoon/engine/value"
)

// worthACore is the fewest rows that are handed to another core. Fewer are gathered with those of the next document.
const worthACore = 256

var errEnough = errors.New("the limit is reached")

// Output turns the texts that are picked from documents into rows, and sends them in order.
type Output struct {
	r       *Reader
	c       *step.Context
	parsers []parsers
	ordered *step.Ordered[converted]
	open    *Table // rows that wait for more
	failure error

	layout  *row.Layout
	passed  []int
	last    []value.Value // of each field, for Repeat
	counted int64
}

func newOutput(c *step.Context, r *Reader) (*Output, error) {
	o := &Output{r: r, c: c, last: make([]value.Value, len(r.Fields))}
	for _, field := range r.Fields {
		p, err := newParsers(c.Values, field.Meta)
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", field.Name, err)
		}
		o.parsers = append(o.parsers, p)
	}
	o.ordered = step.NewOrdered(c, o.deliver)
	return o, nil
}

// Add has fill add the rows for n items of a document, a stretch at a time.
// Stretches may be filled side by side, and until Wait is called.
func (o *Output) Add(doc *Document, n int, fill func(t *Table, from, to int)) error {
	if n < worthACore {
		if o.open == nil {
			o.open = newTable(o.parsers, doc, n)
		}
		o.open.doc = doc
		if fill(o.open, 0, n); len(o.open.docs) >= o.c.BatchSize {
			o.closeTable()
		}
		return o.failure
	}
	o.closeTable()
	size := max(o.c.BatchSize, worthACore)
	for from := 0; from < n && o.failure == nil; from += size {
		o.failure = o.ordered.Go(func() (converted, error) {
			to := min(from+size, n)
			t := newTable(o.parsers, doc, to-from)
			fill(t, from, to)
			return t.convert(), nil
		})
	}
	return o.failure
}

// Wait returns when every fill has.
func (o *Output) Wait() error {
	o.failure = cmp.Or(o.failure, o.ordered.Flush())
	return o.failure
}

func (o *Output) closeTable() {
	if t := o.open; t != nil && o.failure == nil {
		o.open, o.failure = nil, o.ordered.Go(func() (converted, error) { return t.convert(), nil })
	}
}

func (o *Output) flush() error {
	o.closeTable()
	return o.Wait()
}

func (o *Output) finish(err error) error {
	if err = cmp.Or(o.flush(), err); errors.Is(err, errEnough) {
		return nil
	}
	return err
}

func (o *Output) deliver(t converted) (err error) {
	if len(t.docs) == 0 {
		return nil
	}
	in := t.docs[0].in // a table never outlasts an input batch
	if o.layout == nil {
		if o.layout, err = o.c.Layout(in.Layout); err != nil {
			return err
		}
		o.passed = o.r.passed(in.Layout)
	}
	places := make([]int32, len(t.docs))
	for i, doc := range t.docs {
		places[i] = int32(doc.at)
	}
	in = in.Take(places)
	numbers, faults, n := o.count(t)
	for i, field := range o.r.Fields {
		if field.Repeat {
			o.repeat(t.columns[i], &o.last[i], numbers)
		}
	}
	out := &row.Batch{Layout: o.layout, Columns: append(in.Select(o.passed), t.columns...), Len: len(t.docs)}
	if out.Columns = o.appendAdded(out.Columns, t.docs, numbers); n < out.Len {
		in, out = in.Slice(0, n), out.Slice(0, n)
	}
	if !o.r.RejectInput {
		in = out
	}
	o.c.Counts.Input.Add(int64(n))
	if err := o.c.Deliver(in, out, faults); err != nil || o.r.Limit <= 0 || o.counted < o.r.Limit {
		return err
	}
	return errEnough
}

// count numbers the good rows, and describes the others. Only the first n are within the limit.
func (o *Output) count(t converted) (numbers *value.Column, faults []value.Fault, n int) {
	numbers = value.NewColumn(value.Integer, len(t.docs))
	for ; n < len(t.docs) && (o.r.Limit <= 0 || o.counted < o.r.Limit); n++ {
		doc := t.docs[n]
		if doc.rows++; len(t.faults) == 0 || t.faults[0].row != n {
			o.counted++
			numbers.Ints[n] = o.counted
			continue
		}
		f := t.faults[0]
		t.faults = t.faults[1:]
		name := o.r.Fields[f.field].Name
		err := fmt.Errorf("%s, row %d, field %q: %w", doc.Name, doc.rows, name, f.err)
		faults = append(faults, value.Fault{Row: n, Field: o.r.blamedField(), Code: o.r.ErrorCode, Err: err})
		numbers.SetNull(n)
		for _, later := range t.columns[f.field:] {
			later.Set(n, value.Null)
		}
	}
	return numbers, faults, n
}

// repeat fills the gaps of the rows that have a number.
func (o *Output) repeat(column *value.Column, last *value.Value, numbers *value.Column) {
	emptyIsGap, filled := o.r.RepeatEmpty && column.Type == value.String, -1
	for i := range column.Len() {
		switch gap := column.IsNull(i) || emptyIsGap && column.Strings[i] == ""; {
		case numbers.IsNull(i):
		case !gap:
			filled = i
		case filled >= 0:
			column.Set(i, column.Value(filled))
		case !last.IsNull():
			column.Set(i, *last)
		}
	}
	if filled >= 0 {
		*last = column.Value(filled)
	}
}

func (o *Output) appendAdded(columns []*value.Column, docs []*Document, numbers *value.Column) []*value.Column {
	add := func(of func(*Document) value.Value) {
		column := value.NewColumn(o.layout.Fields[len(columns)].Type, len(docs))
		for i, doc := range docs {
			column.Set(i, of(doc))
		}
		columns = append(columns, column)
	}
	if o.r.IncludeName {
		add(func(doc *Document) value.Value { return doc.fileName })
	}
	if o.r.IncludeNumber {
		columns = append(columns, numbers)
	}
	for i := range o.layout.Len() - len(columns) {
		add(func(doc *Document) value.Value {
			if doc.facts == nil {
				return value.Null
			}
			return doc.facts[i]
		})
	}
	return columns
}
