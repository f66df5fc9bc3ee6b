package entry

import (
	"iter"

	"spoon/engine/row"
	"spoon/engine/value"
)

// Row is one of a result's rows.
type Row struct {
	*row.Batch // holds just this row
	values     *value.Env
}

// Rows yields the rows that the result holds now, numbered from 0.
func (c *Context) Rows() iter.Seq2[int, Row] {
	batches := c.Result.Rows
	return func(yield func(int, Row) bool) {
		n := 0
		for _, b := range batches {
			for i := range b.Len {
				if !yield(n, Row{b.Slice(i, i+1), c.Values}) {
					return
				}
				n++
			}
		}
	}
}

// Text is a field's value in the field's own format. Null gives "".
func (r Row) Text(field string) (string, error) { return r.Batch.Text(r.values, 0, field) }

// Texts is Text for all fields, and at least n: those that the row lacks are blank.
func (r Row) Texts(n int) (texts []string, err error) {
	texts = make([]string, max(n, r.Layout.Len()))
	for at := range r.Layout.Fields {
		if texts[at], err = r.TextAt(r.values, 0, at); err != nil {
			return nil, err
		}
	}
	return texts, nil
}
