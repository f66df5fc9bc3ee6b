package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"spoon/engine/charset"
	"spoon/engine/delimited"
	"spoon/engine/files"
	"spoon/engine/host"
	"spoon/engine/value"
)

// span is a field's place in a line. A line that ends early holds what it holds of it.
type span struct{ from, to int }

func (s span) bytes(line string) string { return line[min(s.from, len(line)):min(s.to, len(line))] }

func (s span) characters(line string) string {
	start, n := len(line), 0
	for at := range line {
		if n == s.from {
			start = at
		}
		if n == s.to {
			return line[start:at]
		}
		n++
	}
	return line[start:]
}

func isASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// fixedColumns cuts lines at fixed places.
type fixedColumns struct {
	names   []string
	spans   []span
	charset charset.Charset
	inBytes bool
}

// keepsASCII reports whether ASCII bytes mean the same in the encoding.
func keepsASCII(encoding charset.Charset) bool {
	const sample = "aZ09 ~\x1b$B"
	text, err := encoding.DecodePart([]byte(sample))
	return err == nil && text == sample
}

func (f fixedColumns) cutDecoded(texts [][]string, records []delimited.Record) (faults []value.Fault) {
	asciiIsBytes := !f.inBytes || keepsASCII(f.charset)
	for r, record := range records {
		switch {
		case asciiIsBytes && isASCII(record.Text):
			f.cutBy(span.bytes, texts, r, record.Text)
		case !f.inBytes:
			f.cutBy(span.characters, texts, r, record.Text)
		default:
			raw, err := f.charset.Append(nil, []byte(record.Text))
			if err != nil {
				faults = append(faults, value.Fault{Row: r, Err: err})
			}
			faults = f.cutRaw(faults, texts, r, string(raw))
		}
	}
	return faults
}

func (f fixedColumns) cutBy(part func(span, string) string, texts [][]string, r int, line string) {
	for i, s := range f.spans {
		if texts[i] != nil {
			texts[i][r] = part(s, line)
		}
	}
}

// cutRaw cuts a line that is still in its encoding.
func (f fixedColumns) cutRaw(faults []value.Fault, texts [][]string, r int, raw string) []value.Fault {
	for i, s := range f.spans {
		text, err := f.charset.DecodePart([]byte(s.bytes(raw)))
		if err != nil {
			text, faults = "", append(faults, value.Fault{Row: r, Field: f.names[i], Err: fmt.Errorf(
				"%q is not %s; the encoding is another one, or the field's bytes end inside a character", s.bytes(raw), f.charset.Name())})
		}
		if texts[i] != nil {
			texts[i][r] = text
		}
	}
	return faults
}

type fixedColumn struct {
	meta value.Meta
	span
}

// sniffFixed proposes types for the known columns or, with none, finds columns between the places that are blank in every line.
func sniffFixed(scope *host.Scope, sample string, headerLines int, known []fixedColumn) []fixedColumn {
	lines := sampleRecords(sample, delimited.Dialect{})
	headerLines = min(headerLines, len(lines))
	if len(known) == 0 {
		for _, s := range spansBetweenBlanks(lines[max(headerLines-1, 0):]) {
			known = append(known, fixedColumn{span: s})
		}
	}
	header, columns := make([]string, len(known)), make([][]string, len(known))
	for i, column := range known {
		if header[i] = column.meta.Name; header[i] == "" && headerLines > 0 {
			header[i] = column.characters(lines[headerLines-1])
		}
		for _, line := range lines[headerLines:] {
			columns[i] = append(columns[i], column.characters(line))
		}
	}
	for i, m := range files.GuessFields(scope, files.FieldNames(header, len(known)), columns) {
		m.Trim = value.TrimBoth
		known[i].meta = m
	}
	return known
}

func spansBetweenBlanks(lines []string) (spans []span) {
	var used []bool
	for _, line := range lines {
		for at, char := range []rune(line) {
			if at == len(used) {
				used = append(used, false)
			}
			used[at] = used[at] || !strings.ContainsRune(" \t", char)
		}
	}
	from := 0
	for at := max(slices.Index(used, true), 0) + 1; at <= len(used); at++ {
		if at == len(used) || used[at] && !used[at-1] {
			spans, from = append(spans, span{from, at}), at
		}
	}
	return spans
}
