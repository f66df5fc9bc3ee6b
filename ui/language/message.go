package language

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"spoon/assets/translations"
	"spoon/engine/logs"
)

// Message translates an error's text or a log message. The engine speaks only English, so its formats are recognised
// in the finished text. Values stay as they are, and so does whatever no format accounts for.
func Message(message string) string {
	c := current.Load()
	if c == nil {
		return message
	}
	const mostLinesAtOnce = 20
	if strings.Count(message, "\n") < mostLinesAtOnce {
		return c.message(message)
	}
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		lines[i] = c.message(line)
	}
	return strings.Join(lines, "\n")
}

// Error is the text of an error in the language in use.
func Error(err error) string { return around(err.Error(), logs.VerbatimIn(err.Error(), err)) }

// Logged is the message of a log line in the language in use.
func Logged(line logs.Line) string { return around(line.Message, line.Verbatim) }

// around translates a message but for the user's own text in it.
func around(message string, verbatim logs.Span) string {
	const standIn = "\ufffc"
	before, own, after := verbatim.Cut(message)
	if own == "" || current.Load() == nil {
		return Message(message)
	}
	return strings.Replace(Message(before+standIn+after), standIn, own, 1)
}

func (c *catalogue) message(text string) string {
	m := matcher{catalogue: c, text: text, patterns: c.index().candidates(text), work: 2000}
	if m.patterns == nil {
		return text
	}
	m.quoted = quotedIn(text)
	return m.read(0, len(text)).text
}

// matcher finds, of all the ways to read one message as formats within formats, the one that accounts for most of it.
type matcher struct {
	*catalogue
	text     string
	patterns []*pattern
	quoted   []bool // the bytes between quotes, where no format starts or ends; nil when there are none
	known    map[logs.Span]reading
	work     int // how many more values may be tried, which bounds the time that an odd message takes
}

// reading is a part of the message as it is shown.
type reading struct {
	text    string
	score   int      // how much of it was recognised
	pattern *pattern // the outermost
}

func quotedIn(text string) (quoted []bool) {
	for at := 0; at < len(text); at++ {
		if text[at] != '"' || at > 0 && !strings.Contains(" \n([=", text[at-1:at]) {
			continue
		}
		value, err := strconv.QuotedPrefix(text[at:])
		if end := at + len(value); err == nil && (end == len(text) || !isLetter(text[end])) {
			if quoted == nil {
				quoted = make([]bool, len(text)+1)
			}
			for at++; at < end; at++ {
				quoted[at] = true
			}
			at--
		}
	}
	return quoted
}

// find gives the first place of a piece between two places, or -1. Only a piece that has a quote of its own is found within quotes.
func (m *matcher) find(piece string, from, to int) int {
	for from <= to {
		i := strings.Index(m.text[from:to], piece)
		if i < 0 {
			break
		}
		if from += i; m.quoted == nil || !m.quoted[from] || strings.Contains(piece, `"`) {
			return from
		}
		from++
	}
	return -1
}

// read reads a part. One that starts with a format's own words is claimed: its start is then no name, whatever follows.
func (m *matcher) read(from, to int) reading {
	span := logs.Span{From: from, To: to}
	if r, ok := m.known[span]; ok {
		return r
	}
	best := m.bestOf(from, to, startsWithText)
	claimed := best.pattern != nil
	others := [...]reading{m.readPlaceAndCause(from, to, claimed), m.readLines(from, to), m.bestOf(from, to, startsWithMessage), {}}
	if !claimed {
		others[3] = m.bestOf(from, to, startsWithValue)
	}
	for _, r := range others {
		if r.score > best.score {
			best = r
		}
	}
	if to-from < len(m.text) {
		if m.known == nil {
			m.known = map[logs.Span]reading{}
		}
		m.known[span] = best
	}
	return best
}

func (m *matcher) bestOf(from, to int, kind start) reading {
	best := reading{text: m.text[from:to]}
	for _, p := range m.patterns {
		if p.start == kind {
			if r := m.readAs(p, from, to); r.score > best.score {
				best = r
			}
		}
	}
	return best
}

// readLines takes the text for errors that were joined.
func (m *matcher) readLines(from, to int) reading {
	at := m.find("\n", from, to)
	if at < 0 {
		return reading{}
	}
	first, rest := m.read(from, at), m.read(at+1, to)
	if first.score == 0 && rest.score == 0 {
		return reading{}
	}
	return reading{text: first.text + "\n" + rest.text, score: first.score + rest.score + 1}
}

// readPlaceAndCause takes the text for "%s: %w", whose first part is mostly the name of a step or file.
func (m *matcher) readPlaceAndCause(from, to int, claimed bool) reading {
	at := m.find(": ", from, to)
	if m.work--; at < 0 || m.work < 0 || strings.Contains(m.text[from:at], "\n") {
		return reading{}
	}
	place := m.read(from, at)
	if place.pattern == nil || place.pattern.words < 2 || place.pattern.endsOpen() {
		if claimed {
			return reading{}
		}
		place = reading{text: m.text[from:at]}
	}
	cause := m.read(at+2, to)
	if place.score == 0 && cause.score == 0 {
		return reading{}
	}
	return reading{text: place.text + m.colon + cause.text, score: place.score + cause.score}
}

func (m *matcher) readAs(p *pattern, from, to int) reading {
	first, last := p.source.Pieces[0], p.source.Pieces[len(p.source.Verbs)]
	switch text := m.text[from:to]; {
	case len(text) < p.weight || !strings.HasPrefix(text, first) || !strings.HasSuffix(text, last):
	case len(p.source.Verbs) > 0:
		if values, score := m.readValues(p, 0, from+len(first), to-len(last)); values != nil {
			return reading{p.render(values), p.weight + score, p}
		}
	case text == first:
		return reading{p.render(nil), p.weight, p}
	}
	return reading{}
}

// readValues divides a stretch among a pattern's verbs from the i-th on. It gives nil when that cannot be done.
func (m *matcher) readValues(p *pattern, i, from, to int) (values []string, score int) {
	if i == len(p.source.Verbs)-1 {
		if m.fits(p, i, from, to) {
			values = make([]string, i+1)
			values[i], score = m.readValue(p.shownAs[i], from, to)
		}
		return values, score
	}
	piece := p.source.Pieces[i+1]
	for end := m.find(piece, from, to); end >= 0 && m.work > 0; end = m.find(piece, end+1, to) {
		if !m.fits(p, i, from, end) {
			continue
		}
		if rest, restScore := m.readValues(p, i+1, end+len(piece), to); rest != nil {
			shown, own := m.readValue(p.shownAs[i], from, end)
			// Where a later colon leaves as much recognised, the one that was passed over is part of the value.
			if total := own + restScore; values == nil || total > score || total == score && total > 0 && piece == ": " {
				values, score, rest[i] = rest, own+restScore, shown
			}
		}
	}
	return values, score
}

// fits reports whether a pattern's i-th verb can have written a value.
func (m *matcher) fits(p *pattern, i, from, to int) bool {
	m.work--
	value := m.text[from:to]
	switch p.source.Verbs[i].Letter {
	case 'd':
		return value != "" && strings.Trim(value, "-0123456789") == ""
	case 'c':
		return utf8.RuneCountInString(value) == 1
	case 'q':
		quoted, _ := strconv.QuotedPrefix(value)
		isList := strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]")
		return isList || quoted != "" && quoted == strings.TrimSuffix(value, "…")
	}
	// A format of few words, such as "%s does not exist", must not claim another program's sentence.
	switch before := p.source.Pieces[i]; {
	case p.shownAs[i] == translations.Nested || p.shownAs[i] == translations.Label:
		// A fragment at the start must leave alone the places that were put before it.
		return before != "" || value != "" && (p.source.Verbs[i].Letter != 's' || m.find(": ", from, to) < 0)
	case i == 0 && before == "":
		return value != "" && (p.words > 3 || p.source.Pieces[1][0] != ' ' || isName(value))
	case p.words < 2 && !strings.HasSuffix(before, ": "):
		return !strings.Contains(value, ": ") && !strings.Contains(value, "\n")
	}
	return true
}

// isName reports whether a value is one word, is quoted, or starts as a path does.
func isName(value string) bool {
	first, _, several := strings.Cut(value, " ")
	return !several || strings.ContainsAny(first, `/\"`)
}

func (m *matcher) readValue(shownAs byte, from, to int) (shown string, score int) {
	value := m.text[from:to]
	switch shownAs {
	case translations.Nested:
		r := m.read(from, to)
		return r.text, r.score
	case translations.Either:
		r := m.read(from, to)
		return strings.ReplaceAll(r.text, " or ", m.texts[" or "]), r.score
	case translations.Label:
		label := strings.Trim(value, `"`)
		if translation := m.texts[label]; translation != "" {
			return strings.Replace(value, label, translation, 1), 1
		}
	}
	return value, 0
}
