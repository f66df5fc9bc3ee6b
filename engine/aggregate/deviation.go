package aggregate

import (
	"math"

	"spoon/engine/value"
)

// deviation uses Welford's method, which loses no precision to large means.
type deviation struct {
	kind   Kind
	groups []moments
}

type moments struct {
	count, mean, squares float64
	sum, sumOfSquares    float64
}

// textbookSquares has the last digits that the textbook formula gives, unless that has lost more than those.
func (m moments) textbookSquares() float64 {
	if squares := m.sumOfSquares - m.sum*m.sum/m.count; math.Abs(squares-m.squares) <= 1e-9*m.squares {
		return squares
	}
	return m.squares
}

func (s *deviation) grow(groups int) { s.groups = extend(s.groups, groups) }
func (s *deviation) reset()          { s.groups = s.groups[:0] }
func (s *deviation) size() int       { return 40 * cap(s.groups) }

func (s *deviation) add(groups []int32, values *value.Column) error {
	for i, g := range groups {
		if values.IsNull(i) {
			continue
		}
		m, x := &s.groups[g], values.Floats[i]
		delta := x - m.mean
		m.count, m.sum, m.sumOfSquares = m.count+1, m.sum+x, m.sumOfSquares+float64(x*x)
		m.mean += delta / m.count
		m.squares += float64(delta * (x - m.mean)) // the conversion keeps processors from fusing it, and differing
	}
	return nil
}

func (s *deviation) take(from, to int) (*value.Column, error) {
	out := value.NewColumn(value.Number, to-from)
	for i, m := range s.groups[from:to] {
		if s.kind == TextbookDeviation {
			m.squares = m.textbookSquares()
		}
		if s.kind != Deviation {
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
