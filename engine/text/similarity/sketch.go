package similarity

import "math/bits"

// Sketch is what a text is made of, in a few words. Two sketches bound how alike their texts can be,
// at a fraction of the cost of measuring that.
type Sketch struct {
	once, twice uint64 // a bit for each class of items that the text has so often
	length      int32
	start       uint32 // the classes of the first four items, a byte each
}

func (s *Sketch) add(class uint32) {
	bit := uint64(1) << (class % 64)
	s.once, s.twice = s.once|bit, s.twice|s.once&bit
	if s.length < 4 {
		s.start |= class % 64 << (8 * s.length)
	}
	s.length++
}

// SketchOf is of a text's characters. For the Jaro measures, give it the text in lower case.
func SketchOf(text string) (s Sketch) {
	for _, r := range text {
		if r>>6 == 1 { // ASCII's letters are kept apart from its digits and punctuation
			r %= 32
		}
		s.add(uint32(r))
	}
	return s
}

// SketchOfPairs is of what LetterPairs compares.
func SketchOfPairs(text string) (s Sketch) {
	var room [shortText][2]rune
	for _, pair := range appendPairs(room[:0], text) {
		s.add(uint32(pair[0]<<11^pair[1]) * 0x9e3779b1 >> 26)
	}
	return s
}

// mostShared is how many items can be in both texts.
func (s *Sketch) mostShared(other *Sketch) int {
	return min(int(s.length)-s.lackedBy(other), int(other.length)-other.lackedBy(s))
}

func (s *Sketch) lackedBy(other *Sketch) int {
	return bits.OnesCount64(s.once&^other.once) + bits.OnesCount64(s.twice&^other.twice)
}

// LeastEdits is no more than Edits, with or without swaps.
func (s *Sketch) LeastEdits(other *Sketch) int {
	return int(max(s.length, other.length)) - s.mostShared(other)
}

// slack keeps a bound above its measure, however the two are rounded.
const slack = 1e-9

// MostJaro is no less than CohenJaro.
func (s *Sketch) MostJaro(other *Sketch) float64 {
	a, b := float64(max(s.length, 1)), float64(max(other.length, 1))
	return (float64(s.mostShared(other))*(a+b)/(a*b)+1)*(1.0/3) + slack
}

// MostJaroWinkler is no less than CohenJaroWinkler.
func (s *Sketch) MostJaroWinkler(other *Sketch) float64 {
	score, prefix := s.MostJaro(other), bits.TrailingZeros32(s.start^other.start)/8
	return score + float64(prefix)*0.1*(1-score)
}

// MostPairs is no less than LetterPairs.
func (s *Sketch) MostPairs(other *Sketch) float64 {
	if s.length+other.length == 0 {
		return 1
	}
	return 2*float64(s.mostShared(other))/float64(s.length+other.length) + slack
}
