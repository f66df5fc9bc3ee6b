package joins

import (
	"math"
	"strconv"
	"strings"

	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/text/similarity"
	"spoon/engine/value"
)

// Algorithm is a way to tell how alike two texts are.
type Algorithm string

// method is an Algorithm, which has one of the three functions.
type method struct {
	code, label string
	edits       func(a, b string, most int) int
	likeness    func(a, b string) float64
	sound       func(text string) string

	likest func(a, b *similarity.Sketch) float64 // bounds the likeness
	pairs  bool                                  // its sketches are of pairs of letters
	folds  bool                                  // its edits always ignore case
}

func levenshtein(a, b string, most int) int { return similarity.Edits(a, b, false, most) }

var methods = []method{
	{code: "levenshtein", label: "Levenshtein", edits: levenshtein},
	{code: "dameraulevenshtein", label: "Damerau Levenshtein", edits: func(a, b string, most int) int { return similarity.Edits(a, b, true, most) }},
	{code: "needlemanwunsch", label: "Needleman Wunsch", edits: levenshtein, folds: true},
	{code: "jaro", label: "Jaro", likeness: similarity.CohenJaro, likest: (*similarity.Sketch).MostJaro},
	{code: "jarowinkler", label: "Jaro Winkler", likeness: similarity.CohenJaroWinkler, likest: (*similarity.Sketch).MostJaroWinkler},
	{code: "pairsimilarity", label: "Pair letters similarity", likeness: similarity.LetterPairs, likest: (*similarity.Sketch).MostPairs, pairs: true},
	{code: "metaphone", label: "Metaphone", sound: similarity.Metaphone},
	{code: "doublemataphone", label: "Double Metaphone", sound: similarity.DoubleMetaphone}, // as documents spell it
	{code: "soundex", label: "Soundex", sound: similarity.Soundex},
	{code: "refinedsoundex", label: "Refined Soundex", sound: similarity.RefinedSoundex},
}

// Choices lists the algorithms.
func (Algorithm) Choices() (choices []spec.Choice) {
	for _, m := range methods {
		choices = append(choices, spec.Choice{Code: m.code, Label: m.label})
	}
	return choices
}

func (a Algorithm) method() method {
	for _, m := range methods {
		if m.code == string(a) {
			return m
		}
	}
	return methods[0]
}

func (m method) measureField(name string) value.Meta {
	switch {
	case m.edits != nil:
		return step.Counter(name)
	case m.likeness != nil:
		return value.TypeDefaults(name, value.Number)
	}
	return value.NewMeta(name, value.String)
}

// matcher holds the lookup texts. Once it has learnt them, it is safe for concurrent use.
type matcher struct {
	method
	*FuzzyMatch
	least, most float64
	candidates  []candidate
	bySound     map[string]int
}

type candidate struct {
	text, compared string
	sketch         similarity.Sketch
}

type match struct {
	text, measure value.Value
	row           int
}

var noMatch = match{row: -1}

func (s *FuzzyMatch) newMatcher() *matcher {
	m := &matcher{method: s.Algorithm.method(), FuzzyMatch: s, most: 1, bySound: map[string]int{}}
	if m.edits != nil {
		m.most = 5
	}
	// As in Kettle, a limit that is no number of the measure's type is left at its default.
	for limit, text := range map[*float64]string{&m.least: s.Minimum, &m.most: s.Maximum} {
		if n, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && (m.edits == nil || !strings.Contains(text, ".")) {
			*limit = n
		}
	}
	return m
}

func (m *matcher) prepare(text string) candidate {
	c := candidate{text: text, compared: text}
	if m.edits == nil || m.folds || !m.CaseSensitive {
		c.compared = strings.ToLower(text)
	}
	if m.pairs {
		c.sketch = similarity.SketchOfPairs(c.compared)
	} else {
		c.sketch = similarity.SketchOf(c.compared)
	}
	return c
}

// learn gives about how many bytes it took beyond the text's own.
func (m *matcher) learn(text string) int {
	const overhead = 128 // a candidate, its share of a growing list, and its place in a map
	if m.sound != nil {
		m.bySound[m.sound(text)] = len(m.candidates)
	}
	m.candidates = append(m.candidates, m.prepare(text))
	return overhead + len(text)
}

func (m *matcher) find(text string) match {
	switch {
	case m.sound != nil:
		code := m.sound(text)
		if row, ok := m.bySound[code]; ok {
			return match{value.OfString(m.candidates[row].text), value.OfString(code), row}
		}
		return noMatch
	case m.Closest:
		return m.closest(m.prepare(text))
	}
	return m.all(m.prepare(text))
}

// next gives the first candidate from a row on whose measure is within the limits, or else the number of candidates.
// Most are ruled out by their sketch.
func (m *matcher) next(row int, wanted *candidate, least, most float64) (_ int, measure float64) {
	mostEdits := int(math.Floor(max(-1, min(most, math.MaxInt32))))
	for ; row < len(m.candidates); row++ {
		switch known := &m.candidates[row]; {
		case m.edits != nil && known.sketch.LeastEdits(&wanted.sketch) <= mostEdits:
			measure = float64(m.edits(known.compared, wanted.compared, mostEdits))
		case m.edits == nil && m.likest(&known.sketch, &wanted.sketch) >= least:
			measure = m.likeness(known.compared, wanted.compared)
		default:
			continue
		}
		if measure >= least && measure <= most {
			break
		}
	}
	return row, measure
}

func (m *matcher) closest(wanted candidate) match {
	best, least, most, likest := noMatch, m.least, m.most, 0.0
	for row, measure := 0, 0.0; max(least, 0) <= most; row++ {
		if row, measure = m.next(row, &wanted, least, most); row == len(m.candidates) {
			break
		}
		switch text := m.candidates[row].text; {
		case m.edits != nil:
			best, most = match{value.OfString(text), value.OfInt(int64(measure)), row}, measure-1
		case measure > likest || best.row < 0 && text == wanted.text:
			best, least, likest = match{value.OfString(text), value.OfFloat(measure), row}, measure, measure
		}
	}
	return best
}

func (m *matcher) all(wanted candidate) match {
	var texts []string
	for row := 0; ; row++ {
		if row, _ = m.next(row, &wanted, m.least, m.most); row == len(m.candidates) {
			break
		}
		texts = append(texts, m.candidates[row].text)
	}
	if texts == nil {
		return noMatch
	}
	return match{text: value.OfString(strings.Join(texts, m.Separator)), row: -1}
}
