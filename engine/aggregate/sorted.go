package aggregate

import (
	"encoding/binary"
	"math"

	"spoon/engine/sorter"
	"spoon/engine/value"
)

// collected is the values of all groups in a sorter. Each record's key begins with its group's number.
type collected struct {
	sorter  *sorter.Sorter
	records *sorter.Cursor // once results are taken
	ahead   bool           // records stands on one that was not handed out
	key     []byte
}

func (*collected) grow(int)  {}
func (*collected) size() int { return 0 }

func (c *collected) reset() {
	c.records = nil
	_ = c.sorter.Close() // a temporary file that cannot be closed changes no result
}

// each visits the records of the groups before end that it has not yet visited.
func (c *collected) each(end int, visit func(group int, key, payload []byte)) (err error) {
	if c.records == nil {
		if c.records, err = c.sorter.Sorted(); err != nil {
			return err
		}
		c.ahead = c.records.Next()
	}
	for ; c.ahead; c.ahead = c.records.Next() {
		group := int(binary.BigEndian.Uint32(c.records.Key))
		if group >= end {
			break
		}
		visit(group, c.records.Key[4:], c.records.Payload)
	}
	return c.records.Err()
}

// unless gives the results, or none after an error.
func unless(err error, results *value.Column) (*value.Column, error) {
	if err != nil {
		return results.Slice(0, 0), err
	}
	return results, nil
}

type distinct struct {
	collected
	env     *value.Env
	encoder *value.KeyEncoder
}

func (s *distinct) add(groups []int32, values *value.Column) (err error) {
	for i := 0; i < len(groups) && err == nil; i++ {
		if !s.env.IsNullAt(values, i) {
			s.key = s.encoder.Append(sorter.AppendNumber(s.key[:0], groups[i]), values, i)
			err = s.sorter.Add(s.key, nil)
		}
	}
	return err
}

func (s *distinct) take(from, to int) (*value.Column, error) {
	out := value.NewColumn(value.Integer, to-from)
	return unless(s.each(to, func(group int, _, _ []byte) { out.Ints[group-from]++ }), out)
}

type concatenation struct {
	collected
	formatter *value.Formatter
	separator string
	text      []byte
}

func (s *concatenation) add(groups []int32, values *value.Column) (err error) {
	for i := 0; i < len(groups) && err == nil; i++ {
		if !values.IsNull(i) {
			s.key, s.text = sorter.AppendNumber(s.key[:0], groups[i]), s.formatter.Append(s.text[:0], values, i)
			err = s.sorter.Add(s.key, s.text)
		}
	}
	return err
}

func (s *concatenation) take(from, to int) (*value.Column, error) {
	sizes := make([]int, to-from)
	s.text = s.text[:0]
	err := s.each(to, func(group int, _, text []byte) {
		start := len(s.text)
		if sizes[group-from] > 0 {
			s.text = append(s.text, s.separator...)
		}
		s.text = append(s.text, text...)
		sizes[group-from] += len(s.text) - start
	})
	out, rest := value.NewColumn(value.String, to-from), string(s.text)
	for i, size := range sizes {
		out.Strings[i], rest = rest[:size], rest[size:]
	}
	return unless(err, out)
}

// ranked is a median or percentile.
type ranked struct {
	collected
	kind     Kind
	fraction float64
	counts   []int64
}

func (s *ranked) grow(groups int) { s.counts = extend(s.counts, groups) }
func (s *ranked) size() int       { return 8 * cap(s.counts) }

func (s *ranked) reset() {
	s.collected.reset()
	s.counts = s.counts[:0]
}

func (s *ranked) add(groups []int32, values *value.Column) (err error) {
	for i := 0; i < len(groups) && err == nil; i++ {
		if x := values.Floats[i]; !values.IsNull(i) && !math.IsNaN(x) {
			s.counts[groups[i]]++
			s.key = binary.BigEndian.AppendUint64(sorter.AppendNumber(s.key[:0], groups[i]), sortable(x))
			err = s.sorter.Add(s.key, nil)
		}
	}
	return err
}

// sortable is the bits of x, changed so that they order as the numbers do. numberOf undoes it.
func sortable(x float64) uint64 {
	bits := math.Float64bits(x)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

func numberOf(bits uint64) float64 {
	return math.Float64frombits(bits ^ (uint64(int64(^bits)>>63) | 1<<63))
}

// position is where the result stands among n values, counted from 1. A fraction lies between two.
func (s *ranked) position(n float64) float64 {
	at := s.fraction * n
	switch {
	case s.kind == Median || s.kind == Percentile:
		at = s.fraction * (n + 1)
	case s.kind == AveragedRank && at == math.Floor(at):
		at += 0.5
	default:
		at = math.Ceil(at)
	}
	return min(max(at, 1), n)
}

func (s *ranked) take(from, to int) (*value.Column, error) {
	out := value.Repeat(value.Number, value.Null, to-from)
	current, rank, lower, part := -1, 0.0, 0.0, 0.0
	return unless(s.each(to, func(group int, key, _ []byte) {
		if group != current {
			current, rank = group, 0
			lower, part = math.Modf(s.position(float64(s.counts[group])))
		}
		x, result := numberOf(binary.BigEndian.Uint64(key)), &out.Floats[group-from]
		if rank++; rank == lower {
			*result, out.Nulls[group-from] = x, false
		} else if rank == lower+1 && part > 0 {
			*result += float64(part * (x - *result))
		}
	}), out)
}
