package language

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"spoon/assets/translations"
)

// pattern recognises the messages that fmt makes from one format.
type pattern struct {
	source, translation translations.Format
	shownAs             []byte // for each verb of the source, the translation's verb for that value
	weight              int    // how much of a message it accounts for
	words               int
	start               start
}

// start is what a format starts with.
type start uint8

const (
	startsWithText start = iota
	startsWithMessage
	startsWithValue
)

// index lists each pattern under its rarest word, so that a message is tried against a few of them.
type index map[string][]*pattern

func newIndex(messages map[string]string) index {
	patterns, counts := make([]*pattern, 0, len(messages)), map[string]int{}
	for _, format := range slices.Sorted(maps.Keys(messages)) {
		p := newPattern(format, messages[format])
		for word := range p.wholeWords() {
			p.words++
			counts[word]++
		}
		patterns = append(patterns, p)
	}
	byWord := index{}
	for _, p := range patterns {
		rarest := ""
		for word := range p.wholeWords() {
			if rarest == "" || counts[word] < counts[rarest] {
				rarest = word
			}
		}
		byWord[rarest] = append(byWord[rarest], p)
	}
	return byWord
}

func newPattern(format, translation string) *pattern {
	p := &pattern{source: translations.Parse(format), translation: translations.Parse(translation)}
	for _, piece := range p.source.Pieces {
		p.weight += len(piece)
	}
	p.shownAs = make([]byte, len(p.source.Verbs))
	for i, verb := range p.source.Verbs {
		for _, shown := range p.translation.Verbs {
			if shown.Value == verb.Value {
				p.shownAs[i] = shown.Letter
			}
		}
	}
	switch {
	case p.source.Pieces[0] != "":
	case p.shownAs[0] == translations.Nested:
		p.start = startsWithMessage
	default:
		p.start = startsWithValue
	}
	return p
}

// wholeWords leaves out the words that touch a value, which may add letters to them.
func (p *pattern) wholeWords() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i, piece := range p.source.Pieces {
			for at, word := range words(piece) {
				touches := at == 0 && i > 0 || at+len(word) == len(piece) && i < len(p.source.Verbs)
				if !touches && !yield(word) {
					return
				}
			}
		}
	}
}

// candidates gives the patterns whose pieces are all in a text.
func (x index) candidates(text string) (found []*pattern) {
	var tried []string
	for _, word := range words(text) {
		patterns := x[word]
		if patterns == nil || slices.Contains(tried, word) {
			continue
		}
		tried = append(tried, word)
		for _, p := range patterns {
			if !slices.ContainsFunc(p.source.Pieces, func(piece string) bool { return !strings.Contains(text, piece) }) {
				found = append(found, p)
			}
		}
	}
	return found
}

// words gives the runs of English letters in a text, with their places.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			for at < len(text) && isLetter(text[at]) {
				at++
			}
			if at > start && !yield(start, text[start:at]) {
				return
			}
		}
	}
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// render writes the translation around the values, which are in the order of the source's verbs.
func (p *pattern) render(values []string) string {
	out := p.translation.Pieces[0]
	for i, verb := range p.translation.Verbs {
		at := slices.IndexFunc(p.source.Verbs, func(v translations.Verb) bool { return v.Value == verb.Value })
		if after := p.translation.Pieces[i+1]; verb.Letter == translations.Nested || verb.Letter == translations.Either {
			out = closeUp(closeUp(out, values[at]), after)
		} else {
			out += values[at] + after
		}
	}
	return out
}

// closeUp joins two texts without the space, if any, that would stand between two Han characters.
func closeUp(left, right string) string {
	closedLeft, closedRight := strings.TrimSuffix(left, " "), strings.TrimPrefix(right, " ")
	last, _ := utf8.DecodeLastRuneInString(closedLeft)
	first, _ := utf8.DecodeRuneInString(closedRight)
	if unicode.Is(unicode.Han, last) && unicode.Is(unicode.Han, first) {
		return closedLeft + closedRight
	}
	return left + right
}

// endsOpen reports whether the pattern would take any text at its end for a value.
func (p *pattern) endsOpen() bool {
	last := len(p.source.Verbs) - 1
	return last >= 0 && p.source.Pieces[last+1] == "" && !strings.ContainsRune("dq", rune(p.source.Verbs[last].Letter))
}
