package aggregate

import (
	"math"
	"slices"

	"spoon/engine/value"
)

type counter struct {
	env    *value.Env
	rows   bool // nulls count too
	counts []int64
}

func (s *counter) grow(groups int) { s.counts = extend(s.counts, groups) }
func (s *counter) reset()          { s.counts = s.counts[:0] }
func (s *counter) size() int       { return 8 * cap(s.counts) }

func (s *counter) add(groups []int32, values *value.Column) error {
	for i, g := range groups {
		if s.rows || !s.env.IsNullAt(values, i) {
			s.counts[g]++
		}
	}
	return nil
}

func (s *counter) take(from, to int) (*value.Column, error) {
	return &value.Column{Type: value.Integer, Ints: slices.Clone(s.counts[from:to])}, nil
}

// deviation uses Welford's method, which loses no precision to large means.
type deviation struct {
	sample bool
	groups []moments
}

type moments struct{ count, mean, squares float64 }

func (s *deviation) grow(groups int) { s.groups = extend(s.groups, groups) }
func (s *deviation) reset()          { s.groups = s.groups[:0] }
func (s *deviation) size() int       { return 24 * cap(s.groups) }

func (s *deviation) add(groups []int32, values *value.Column) error {
	for i, g := range groups {
		if values.IsNull(i) {
			continue
		}
		m, x := &s.groups[g], values.Floats[i]
		delta := x - m.mean
		m.count++
		m.mean += delta / m.count
		m.squares += float64(delta * (x - m.mean)) // the conversion keeps processors from fusing it, and differing
	}
	return nil
}

func (s *deviation) take(from, to int) (*value.Column, error) {
	out := value.NewColumn(value.Number, to-from)
	for i, m := range s.groups[from:to] {
		if s.sample {
			m.count--
		}
		if m.count <= 0 {
			out.SetNull(i)
		} else {
			out.Floats[i] = math.Sqrt(m.squares / m.count)
		}
	}
	return out, nil
}

// nothing gives null for every group.
type nothing struct{ result value.Type }

func (nothing) grow(int)                         {}
func (nothing) reset()                           {}
func (nothing) size() int                        { return 0 }
func (nothing) add([]int32, *value.Column) error { return nil }

func (s nothing) take(from, to int) (*value.Column, error) {
	return value.Repeat(s.result, value.Null, to-from), nil
}
