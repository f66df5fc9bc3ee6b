package similarity

import (
	"slices"
	"strings"
)

// CohenJaro is Jaro as William Cohen's SecondString defines it, which Fuzzy match gives. It ignores case,
// matches within half the shorter text, and is 0 unless both texts find as many matches in the other.
func CohenJaro(a, b string) float64 {
	score, _ := cohenJaro(a, b)
	return score
}

// CohenJaroWinkler is CohenJaro with a bonus for a common start of up to four characters.
func CohenJaroWinkler(a, b string) float64 {
	score, prefix := cohenJaro(a, b)
	return score + float64(float64(min(prefix, 4))*0.1*(1-score))
}

func cohenJaro(a, b string) (score float64, prefix int) {
	var rooms [4][shortText]rune
	x, y := appendRunes(rooms[0][:0], strings.ToLower(a)), appendRunes(rooms[1][:0], strings.ToLower(b))
	shorter := min(len(x), len(y))
	for prefix < shorter && x[prefix] == y[prefix] {
		prefix++
	}
	there, back := appendMatched(rooms[2][:0], x, y, shorter/2+1), appendMatched(rooms[3][:0], y, x, shorter/2+1)
	if len(there) == 0 || len(there) != len(back) {
		return 0, prefix
	}
	m, misplaced := float64(len(there)), 0
	for i, r := range there {
		if r != back[i] {
			misplaced++
		}
	}
	return (m/float64(len(x)) + m/float64(len(y)) + (m-float64(misplaced/2))/m) / 3, prefix
}

// appendMatched adds each character of text that other has nearby, and uses each of other's once.
func appendMatched(dst, text, other []rune, reach int) []rune {
	var room [shortText]rune
	left := append(room[:0], other...)
	for i, r := range text {
		near := left[min(max(i-reach, 0), len(left)):min(i+reach, len(left))]
		if at := slices.Index(near, r); at >= 0 {
			near[at], dst = -1, append(dst, r)
		}
	}
	return dst
}
