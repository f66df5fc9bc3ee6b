// Package delimited is Kettle's dialect of CSV: it cuts text into records, and records into fields.
package delimited

import (
	"math/bits"
	"strings"
)

// Dialect says how fields are written. With no Separator, a record is a plain line.
//
// A field is enclosed only when it starts with the Enclosure. Inside it, a doubled Enclosure stands for one.
// The Escape makes the Separator, the Enclosure or itself plain text, and is otherwise plain text too.
type Dialect struct {
	Separator string
	Enclosure string
	Escape    string
	OneLine   bool // a line end ends the record even inside an enclosure
}

// plain reports whether the fields of a text can be found by looking for single bytes.
func (d *Dialect) plain(text string) bool {
	return d.bytewise() && (d.Escape == "" || !strings.Contains(text, d.Escape))
}

func (d *Dialect) bytewise() bool {
	return len(d.Separator) == 1 && (d.Enclosure == "" || len(d.Enclosure) == 1 && d.Separator[0] != d.Enclosure[0])
}

// Normal drops what Kettle's users set without meaning anything by it.
func (d Dialect) Normal() Dialect {
	if d.Separator == "" {
		return Dialect{}
	}
	if d.Enclosure == d.Separator {
		d.Enclosure = ""
	}
	if d.Escape == d.Enclosure || d.Escape == d.Separator {
		d.Escape = ""
	}
	return d
}

func starts(text, prefix string) bool { return prefix != "" && strings.HasPrefix(text, prefix) }

// escaped is what an Escape at the start of text protects, or "".
func (d *Dialect) escaped(text string, enclosed bool) string {
	if !starts(text, d.Escape) {
		return ""
	}
	switch text = text[len(d.Escape):]; {
	case starts(text, d.Escape):
		return d.Escape
	case enclosed && starts(text, d.Enclosure):
		return d.Enclosure
	case !enclosed && starts(text, d.Separator):
		return d.Separator
	}
	return ""
}

// closing finds the enclosure that closes a field whose content starts text, or gives -1.
// literal reports that the content has no doubled enclosure or escape in it.
func (d *Dialect) closing(text string) (at int, literal bool) {
	if d.Escape == "" && len(d.Enclosure) == 1 {
		return closingByte(text, d.Enclosure[0])
	}
	literal = true
	for {
		next := strings.Index(text[at:], d.Enclosure)
		if next < 0 {
			return -1, false
		}
		if d.Escape != "" {
			if escape := strings.Index(text[at:at+next], d.Escape); escape >= 0 {
				at += escape
				at, literal = at+len(d.Escape)+len(d.escaped(text[at:], true)), false
				continue
			}
		}
		at += next
		if !strings.HasPrefix(text[at+len(d.Enclosure):], d.Enclosure) {
			return at, literal
		}
		at, literal = at+2*len(d.Enclosure), false
	}
}

func closingByte(text string, enclosure byte) (at int, literal bool) {
	for literal = true; ; at, literal = at+2, false {
		next := strings.IndexByte(text[at:], enclosure)
		if next < 0 {
			return -1, false
		}
		if at += next; at+1 == len(text) || text[at+1] != enclosure {
			return at, literal
		}
	}
}

// closesOnItsLine is a quick test, for a plain dialect, that a line's enclosures all come in pairs that begin a field or are doubled.
// The first of them is at first.
func (d *Dialect) closesOnItsLine(line string, first int) bool {
	text, enclosure, open := bytesOf(line), d.Enclosure[0], false
	if len(text) < 8 {
		return false
	}
	for window := first; window < len(text); window += 64 {
		for places := placesOf(text, window, enclosure); places != 0; places, open = places&(places-1), !open {
			if at := window + bits.TrailingZeros64(places); !open && at > 0 && text[at-1] != d.Separator[0] && text[at-1] != enclosure {
				return false
			}
		}
	}
	return !open
}

// separator finds the separator that ends a bare field, or gives the length of text.
func (d *Dialect) separator(text string) int {
	for at := 0; ; {
		next := strings.Index(text[at:], d.Separator)
		if next < 0 {
			return len(text)
		}
		escape := -1
		if d.Escape != "" {
			escape = strings.Index(text[at:at+next], d.Escape)
		}
		if escape < 0 {
			return at + next
		}
		at += escape
		at += len(d.Escape) + len(d.escaped(text[at:], false))
	}
}

// Splitter cuts records into fields. It is not safe for concurrent use.
type Splitter struct {
	Dialect
	rewritten strings.Builder // holds the fields that differ from their text in the record
}

// Fields is all the fields of a record.
func (d Dialect) Fields(record string) []string {
	s := Splitter{Dialect: d}
	var fields []string
	for more := true; more; {
		var field string
		field, record, more = s.Cut(record)
		fields = append(fields, field)
	}
	return fields
}

// Cut takes the first field from a record, or from what is left of one.
func (s *Splitter) Cut(record string) (field, rest string, more bool) {
	if s.Separator == "" {
		return record, "", false
	}
	var end int
	if starts(record, s.Enclosure) {
		var literal bool
		if field, end, literal = s.enclosed(record); !literal {
			field = s.unescape(field, true)
		}
	} else {
		end = s.separator(record)
		if field = record[:end]; s.Escape != "" && strings.Contains(field, s.Escape) {
			field = s.unescape(field, false)
		}
	}
	if end == len(record) {
		return field, "", false
	}
	return field, record[end+len(s.Separator):], true
}

// Count is the number of fields in a record.
func (s *Splitter) Count(record string) int {
	if s.plain(record) && !strings.Contains(record, s.Enclosure) {
		return strings.Count(record, s.Separator) + 1
	}
	n := 0
	for more := true; more; n++ {
		_, record, more = s.Cut(record)
	}
	return n
}

// Into stores the record's field i in columns[i][row], where that column is not nil, and tells how many columns it reached.
// Those beyond the record's fields are left as they are.
func (s *Splitter) Into(columns [][]string, row int, record string) int {
	if !s.plain(record) || len(record) < 8 {
		return s.cutEach(columns, row, record)
	}
	text, separator, enclosure := bytesOf(record), s.Separator[0], -1
	if s.Enclosure != "" {
		enclosure = int(s.Enclosure[0])
	}
	start, window := 0, 0
	places := placesOf(text, window, separator)
	for i, column := range columns {
		for places == 0 && window+64 < len(text) {
			window += 64
			places = placesOf(text, window, separator)
		}
		end := min(window+bits.TrailingZeros64(places), len(text))
		field := record[start:end]
		switch {
		case field == "" || int(field[0]) != enclosure:
		case len(field) > 1 && field[len(field)-1] == field[0] && strings.IndexByte(field[1:], field[0]) == len(field)-2:
			field = field[1 : len(field)-1]
		default:
			content, length, literal := s.enclosed(record[start:])
			if field = content; !literal && column != nil {
				field = s.unescape(field, true)
			}
			if start+length != end {
				end, window = start+length, start+length
				places = placesOf(text, window, separator)
			}
		}
		if column != nil {
			column[row] = field
		}
		if end == len(text) {
			return i + 1
		}
		start, places = end+1, places&(places-1)
	}
	return len(columns)
}

func (s *Splitter) cutEach(columns [][]string, row int, record string) (n int) {
	for more := true; more && n < len(columns); n++ {
		var field string
		if field, record, more = s.Cut(record); columns[n] != nil {
			columns[n][row] = field
		}
	}
	return n
}

// enclosed loses nothing of a field whose enclosures are amiss: "5" nail" is 5" nail, and "Big" Joe stays as it is.
// A field that is not literal has yet to be unescaped.
func (s *Splitter) enclosed(record string) (field string, end int, literal bool) {
	n := len(s.Enclosure)
	closed, literal := s.closing(record[n:])
	if closed < 0 {
		end = s.separator(record)
		return record[:end], end, true
	}
	field, end = record[n:n+closed], 2*n+closed
	if end < len(record) && !strings.HasPrefix(record[end:], s.Separator) {
		after := end
		end += s.separator(record[after:])
		switch tail := strings.TrimRight(record[after:end], " \t"); {
		case strings.HasSuffix(tail, s.Enclosure):
			field, literal = record[n:after+len(tail)-n], false
		case tail != "":
			return record[:end], end, true
		}
	}
	return field, end, literal
}

func (s *Splitter) unescape(text string, enclosed bool) string {
	const room = 4096
	if s.rewritten.Cap()-s.rewritten.Len() < len(text) {
		s.rewritten.Reset()
		s.rewritten.Grow(max(room, len(text)))
	}
	start, escapes := s.rewritten.Len(), s.Escape != "" && strings.Contains(text, s.Escape)
	for text != "" {
		if protected := s.escaped(text, enclosed); protected != "" {
			s.rewritten.WriteString(protected)
			text = text[len(s.Escape)+len(protected):]
			continue
		}
		if enclosed && starts(text, s.Enclosure) {
			s.rewritten.WriteString(s.Enclosure)
			text = strings.TrimPrefix(text[len(s.Enclosure):], s.Enclosure)
			continue
		}
		n := 1
		if !escapes {
			if n = strings.Index(text, s.Enclosure); n < 0 {
				n = len(text)
			}
		}
		s.rewritten.WriteString(text[:n])
		text = text[n:]
	}
	return s.rewritten.String()[start:]
}
