package widgets

import (
	"slices"
	"strings"
	"unicode"
)

// codeLine is a line's characters, and the ink of each.
type codeLine struct {
	text []rune
	inks []ink
}

// buffer is text that can be edited, undone and searched. A place in it is a line and a character's index.
type buffer struct {
	lines      []codeLine
	lineEnd    string
	undo, redo []change
	version    int
}

// change replaced old, which began at start, by new.
type change struct {
	start    place
	old, new string
}

func newBuffer(text string) buffer {
	b := buffer{lines: []codeLine{{}}, lineEnd: "\n"}
	if strings.Contains(text, "\r\n") {
		b.lineEnd = "\r\n"
	}
	b.splice(place{}, place{}, unixLines(text))
	return b
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func (p place) before(q place) bool { return p.row < q.row || p.row == q.row && p.column < q.column }

func (b *buffer) lineStop(row int) place { return place{row, len(b.lines[row].text)} }

func (b *buffer) end() place { return b.lineStop(len(b.lines) - 1) }

func (b *buffer) between(from, to place, lineEnd string) string {
	var out strings.Builder
	for row := from.row; row <= to.row; row++ {
		text := b.lines[row].text
		if row == to.row {
			text = text[:to.column]
		}
		if row == from.row {
			text = text[from.column:]
		} else {
			out.WriteString(lineEnd)
		}
		for _, r := range text {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// past is the place after text that starts at p.
func (p place) past(text string) place {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p, text = place{p.row + strings.Count(text, "\n"), 0}, text[last+1:]
	}
	return place{p.row, p.column + len([]rune(text))}
}

// splice replaces a range. New text takes the ink before it until it is coloured, so that typing does not flicker.
func (b *buffer) splice(from, to place, text string) place {
	head, tail := b.lines[from.row], b.lines[to.row]
	wet := plainInk
	if from.column > 0 {
		wet = head.inks[from.column-1]
	}
	var lines []codeLine
	for part := range strings.SplitSeq(text, "\n") {
		runes := []rune(part)
		lines = append(lines, codeLine{runes, slices.Repeat([]ink{wet}, len(runes))})
	}
	first, last := &lines[0], &lines[len(lines)-1]
	first.text, first.inks = slices.Concat(head.text[:from.column], first.text), slices.Concat(head.inks[:from.column], first.inks)
	last.text, last.inks = append(last.text, tail.text[to.column:]...), append(last.inks, tail.inks[to.column:]...)
	b.lines = slices.Replace(b.lines, from.row, to.row+1, lines...)
	b.version++
	return from.past(text)
}

// replace is splice that can be undone, a typed word at a time.
func (b *buffer) replace(from, to place, text string) place {
	made := change{from, b.between(from, to, "\n"), text}
	runes := []rune(text)
	if n := len(b.undo); n > 0 && b.redo == nil && from == to && len(runes) == 1 && isWord(runes[0]) &&
		b.undo[n-1].new != "" && b.undo[n-1].start.past(b.undo[n-1].new) == from && b.undo[n-1].start.row == from.row {
		b.undo[n-1].new += text
	} else {
		b.undo = append(b.undo, made)
	}
	b.redo = nil
	return b.splice(from, to, text)
}

// travel reverses the last change of one history and notes that in the other.
func (b *buffer) travel(from, to *[]change) (caret place, ok bool) {
	last := len(*from) - 1
	if last < 0 {
		return place{}, false
	}
	c := (*from)[last]
	*from, *to = (*from)[:last], append(*to, change{c.start, c.new, c.old})
	return b.splice(c.start, c.start.past(c.new), c.old), true
}

func isWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// step is the place one character on (1) or back (-1).
func (b *buffer) step(p place, by int) place {
	switch column := p.column + by; {
	case column < 0 && p.row > 0:
		return b.lineStop(p.row - 1)
	case column > len(b.lines[p.row].text) && p.row < len(b.lines)-1:
		return place{p.row + 1, 0}
	default:
		return place{p.row, clamp(column, 0, len(b.lines[p.row].text))}
	}
}

// skip moves over the characters of a line that pass a test.
func (b *buffer) skip(p place, by int, over func(rune) bool) place {
	text := b.lines[p.row].text
	for i := p.column + min(by, 0); i >= 0 && i < len(text) && over(text[i]); i += by {
		p.column += by
	}
	return p
}

func (b *buffer) stepWord(p place, by int) place {
	if to := b.skip(b.skip(p, by, unicode.IsSpace), by, isWord); to != p {
		return to
	}
	return b.step(p, by)
}

// occurrences lists where wanted starts in a line, without regard to case.
func occurrences(text, wanted []rune) []int {
	var found []int
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(text); i++ {
		if slices.EqualFunc(text[i:i+len(wanted)], wanted, func(a, b rune) bool { return unicode.ToLower(a) == unicode.ToLower(b) }) {
			found = append(found, i)
			i += len(wanted) - 1
		}
	}
	return found
}

func (b *buffer) findAll(wanted []rune) []place {
	var found []place
	for row, line := range b.lines {
		for _, column := range occurrences(line.text, wanted) {
			found = append(found, place{row, column})
		}
	}
	return found
}
