package keys

import (
	"bytes"

	"spoon/engine/row"
)

// Runs finds where the key changes in a stream.
type Runs struct {
	encoder       *Encoder
	key, previous []byte
	begun         bool
	starts        []int32
}

// NewRuns starts on a stream.
func NewRuns(encoder *Encoder) *Runs { return &Runs{encoder: encoder} }

// Starts lists the rows of the next batch whose key is not that of the row before.
// The stream's first row is one. The list holds until the next call.
func (r *Runs) Starts(b *row.Batch) []int32 {
	r.starts = r.starts[:0]
	for i := range b.Len {
		r.key = r.encoder.Append(r.key[:0], b, i)
		if !r.begun || !bytes.Equal(r.key, r.previous) {
			r.key, r.previous, r.begun = r.previous, r.key, true
			r.starts = append(r.starts, int32(i))
		}
	}
	return r.starts
}

// Groups is rows with the number of the group that each belongs to.
type Groups struct {
	*row.Batch
	Numbers []int32
	Count   int // of the groups so far, including those with no row here
}

// Gatherer collects groups of rows.
type Gatherer interface {
	// Add takes more rows.
	Add(rows Groups) error
	// Flush ends the groups so far, of which there are count. The next group has the number 0.
	Flush(count int) error
}

// Adjacent cuts a stream into groups of neighbouring rows with equal keys. It hands on many groups at a time,
// and never flushes in the middle of one.
type Adjacent struct {
	runs    *Runs
	to      Gatherer
	numbers []int32
	open    bool
}

// NewAdjacent starts on a stream.
func NewAdjacent(encoder *Encoder, to Gatherer) *Adjacent {
	return &Adjacent{runs: NewRuns(encoder), to: to}
}

// Add takes the next batch, which is not empty.
func (a *Adjacent) Add(b *row.Batch) error {
	starts := a.runs.Starts(b)
	if !a.open {
		starts, a.open = starts[1:], true
	}
	a.numbers = a.numbers[:0]
	for number, end := range starts {
		for len(a.numbers) < int(end) {
			a.numbers = append(a.numbers, int32(number))
		}
	}
	ended := len(a.numbers)
	if len(starts) > 0 {
		if err := a.to.Add(Groups{b.Slice(0, ended), a.numbers, len(starts)}); err != nil {
			return err
		}
		if err := a.to.Flush(len(starts)); err != nil {
			return err
		}
	}
	a.numbers = append(a.numbers[:0], make([]int32, b.Len-ended)...)
	return a.to.Add(Groups{b.Slice(ended, b.Len), a.numbers, 1})
}

// End flushes the last group.
func (a *Adjacent) End() error {
	if !a.open {
		return nil
	}
	return a.to.Flush(1)
}
