package scene

import (
	"math"

	"spoon/graph"
)

// Vec is a place or a distance in Kettle's pixels.
type Vec struct{ X, Y float32 }

// VecOf converts a position in a document.
func VecOf(p graph.Point) Vec { return Vec{float32(p.X), float32(p.Y)} }

func (v Vec) Point() graph.Point {
	return graph.Point{X: int(math.Round(float64(v.X))), Y: int(math.Round(float64(v.Y)))}
}

func (v Vec) Add(w Vec) Vec       { return Vec{v.X + w.X, v.Y + w.Y} }
func (v Vec) Sub(w Vec) Vec       { return Vec{v.X - w.X, v.Y - w.Y} }
func (v Vec) Times(f float32) Vec { return Vec{v.X * f, v.Y * f} }
func (v Vec) Length() float32     { return float32(math.Sqrt(float64(v.dot(v)))) }
func (v Vec) dot(w Vec) float32   { return v.X*w.X + v.Y*w.Y }
func (v Vec) normal() Vec         { return Vec{-v.Y, v.X} }
func (v Vec) unit() Vec           { return v.Times(1 / max(v.Length(), 1e-6)) }

func between(a, b Vec, t float32) Vec { return a.Add(b.Sub(a).Times(t)) }

func distanceToSegment(p, a, b Vec) float32 {
	ab := b.Sub(a)
	t := p.Sub(a).dot(ab) / max(ab.dot(ab), 1e-6)
	return p.Sub(between(a, b, min(max(t, 0), 1))).Length()
}

// Rect is a box; the zero value is no box at all.
type Rect struct{ Min, Max Vec }

// Span is the box with two opposite corners.
func Span(a, b Vec) Rect {
	return Rect{Vec{min(a.X, b.X), min(a.Y, b.Y)}, Vec{max(a.X, b.X), max(a.Y, b.Y)}}
}

// Around is the box with a centre and a size.
func Around(center Vec, width, height float32) Rect {
	half := Vec{width / 2, height / 2}
	return Rect{center.Sub(half), center.Add(half)}
}

func (r Rect) Size() Vec   { return r.Max.Sub(r.Min) }
func (r Rect) Center() Vec { return between(r.Min, r.Max, 0.5) }

func (r Rect) Grow(by float32) Rect { return Rect{r.Min.Sub(Vec{by, by}), r.Max.Add(Vec{by, by})} }

func (r Rect) Contains(p Vec) bool {
	return p.X >= r.Min.X && p.X < r.Max.X && p.Y >= r.Min.Y && p.Y < r.Max.Y
}

func (r Rect) Overlaps(s Rect) bool {
	return r.Min.X <= s.Max.X && s.Min.X <= r.Max.X && r.Min.Y <= s.Max.Y && s.Min.Y <= r.Max.Y
}

func (r Rect) Union(s Rect) Rect {
	switch {
	case r == Rect{}:
		return s
	case s == Rect{}:
		return r
	}
	return Rect{Span(r.Min, s.Min).Min, Span(r.Max, s.Max).Max}
}

// crossing is the part of the way from a to b, from 0 to 1, that lies in r.
func (r Rect) crossing(a, b Vec) (enter, leave float32, crosses bool) {
	enter, leave = 0, 1
	for _, axis := range [2][4]float32{{a.X, b.X, r.Min.X, r.Max.X}, {a.Y, b.Y, r.Min.Y, r.Max.Y}} {
		from, way, low, high := axis[0], axis[1]-axis[0], axis[2], axis[3]
		if way == 0 {
			if from < low || from > high {
				return 0, 0, false
			}
			continue
		}
		t, u := (low-from)/way, (high-from)/way
		enter, leave = max(enter, min(t, u)), min(leave, max(t, u))
	}
	return enter, leave, enter < leave
}
