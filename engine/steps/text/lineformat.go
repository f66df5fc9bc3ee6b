package text

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/charset"
	"spoon/engine/delimited"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

// unlimitedLength is the length from which Kettle means a text of any length.
const unlimitedLength = 9999999

// lineFormat turns rows into a file's bytes. It is safe for concurrent use.
type lineFormat struct {
	env                           *value.Env
	charset                       charset.Charset
	separator, enclosure, lineEnd string
	telltale                      [256]bool           // the bytes that may mean that a value needs its enclosure
	telltales                     delimited.Telltales // the same, for the cells that are plain
	cells                         []cellFormat
	header                        []byte // in UTF-8
}

type cellFormat struct {
	name     string
	at       int
	kind     value.Type
	format   func(*value.Column) appender // nil for a String, which needs none
	trim     value.Trim                   // blank for none
	length   int                          // to pad and cut a String to; 0 for none
	nullText string
	enclose  bool // always
	check    bool // where needed
	plain    bool // a String that is written as it is, and at most enclosed where needed
}

// appender adds the text of a column's value i, which is not null.
type appender = func(dst []byte, i int) []byte

// boundCell is a cell with the column of one batch.
type boundCell struct {
	*cellFormat
	column      *value.Column
	texts       []string // of a plain cell
	appendValue appender
	bare        bool // appendValue is all that the cell needs
}

func newLineFormat(c *step.Context, s *TextFileOutput, encoding charset.Charset, in *row.Layout) (*lineFormat, error) {
	f := &lineFormat{env: c.Values, charset: encoding, separator: s.Separator, enclosure: s.Enclosure, lineEnd: s.lineEnd()}
	for _, special := range []string{f.separator, f.enclosure} {
		if special != "" {
			f.telltale[special[0]] = true
		}
	}
	if f.separator != "" {
		f.telltale['\n'], f.telltale['\r'] = true, true
	}
	for at := 0; len(s.Fields) == 0 && at < in.Len(); at++ {
		if err := f.addCell(c, s, at, in.Fields[at], ""); err != nil {
			return nil, err
		}
	}
	for _, field := range s.Fields {
		at, err := in.Find(field.Name)
		if err != nil {
			return nil, err
		}
		m := in.Fields[at]
		m.Name, m.Mask, m.Length, m.Precision = field.Name, cmp.Or(field.Format, m.Mask), field.Length, field.Precision
		m.Decimal, m.Group, m.Currency, m.Trim, m.Padded = field.Decimal, field.Group, field.Currency, field.Trim, true
		if err := f.addCell(c, s, at, m, field.NullText); err != nil {
			return nil, err
		}
	}
	for i, cell := range f.cells {
		if i > 0 {
			f.header = append(f.header, f.separator...)
		}
		start := len(f.header)
		title := cellFormat{enclose: s.EncloseAll && cell.kind == value.String, check: !s.NeverFix}
		f.header = f.enclosed(append(f.header, cell.name...), start, &title)
	}
	f.header = append(f.header, f.lineEnd...)
	return f, nil
}

func (f *lineFormat) addCell(c *step.Context, s *TextFileOutput, at int, m value.Meta, nullText string) error {
	cell := cellFormat{name: m.Name, at: at, kind: m.Type, nullText: nullText, check: !s.NeverFix && f.enclosure != ""}
	sized := m.Length > 0 && m.Length < unlimitedLength && !s.Unformatted
	if sized && nullText == "" && (s.Pad || m.Padded && m.Type == value.String) {
		cell.nullText = strings.Repeat(" ", m.Length)
	}
	switch m.Padded = false; {
	case m.Type == value.String:
		cell.enclose = s.EncloseAll && !s.Pad
		if sized {
			cell.length = m.Length
		}
		if m.Trim != value.TrimNone && !s.Unformatted {
			cell.trim = m.Trim
		}
	case m.Type == value.Binary:
		cell.check = false
		cell.format = func(column *value.Column) appender {
			return func(dst []byte, i int) []byte { return append(dst, column.Strings[i]...) }
		}
	case s.Unformatted && !readLazily(c, m):
		cell.format = func(column *value.Column) appender {
			return func(dst []byte, i int) []byte { return c.Values.AppendJavaString(dst, column.Value(i)) }
		}
	default:
		formatter, err := c.Values.Formatter(m)
		if err != nil {
			return fmt.Errorf("field %q: %w", m.Name, err)
		}
		cell.format = formatter.Appender
		cell.check = cell.check && (f.mayNeedEnclosure(m, formatter) || nullText != "" || m.KeepsText())
		if m.KeepsText() {
			cell.format = asRead(formatter)
		}
	}
	cell.plain = m.Type == value.String && cell.trim == "" && cell.length == 0 && cell.nullText == "" &&
		!cell.enclose && f.separator != ""
	if cell.plain && cell.check {
		f.telltales = delimited.NewTelltales(f.separator, f.enclosure)
	}
	f.cells = append(f.cells, cell)
	return nil
}

func asRead(formatter *value.Formatter) func(*value.Column) appender {
	return func(column *value.Column) appender {
		appendValue := formatter.Appender(column)
		return func(dst []byte, i int) []byte {
			if column.AsRead != nil && column.AsRead[i] != "" {
				return append(dst, column.AsRead[i]...)
			}
			return appendValue(dst, i)
		}
	}
}

// mayNeedEnclosure spares the numbers and dates of usual files a look at each value.
func (f *lineFormat) mayNeedEnclosure(m value.Meta, formatter *value.Formatter) bool {
	if !slices.Contains(usualSeparators, f.separator) || f.enclosure != `"` {
		return true
	}
	var probe value.Value
	switch m.Type {
	case value.Integer:
		probe = value.OfInt(-1234567890123456789)
	case value.Number:
		probe = value.OfFloat(-1234567890.25)
	case value.BigNumber:
		probe = value.OfBig(apd.New(-123456789025, -2))
	case value.Date, value.Timestamp:
		probe = value.OfMillis(0)
	case value.Boolean:
		return false
	default:
		return true
	}
	return f.needsEnclosure(m.Mask + m.Decimal + formatter.Format(probe))
}

// readLazily reports a field whose text Kettle would dump as it stood in the file, which its mask comes closest to.
func readLazily(c *step.Context, m value.Meta) bool {
	origin := c.Doc.Node(m.Origin)
	return origin != nil && spec.TextAt(origin.Element(), "lazy_conversion") == "Y"
}

func (f *lineFormat) bind(rows *row.Batch) []boundCell {
	cells := make([]boundCell, len(f.cells))
	for i := range cells {
		cell := boundCell{cellFormat: &f.cells[i], column: rows.Columns[f.cells[i].at]}
		if cell.plain {
			cell.texts = cell.column.Strings
		} else if cell.format != nil && cell.kind != value.None {
			cell.appendValue = cell.format(cell.column)
			cell.bare = cell.column.Nulls == nil && !cell.check && cell.kind != value.Binary
		}
		cells[i] = cell
	}
	return cells
}

func (f *lineFormat) appendRows(dst []byte, rows *row.Batch) ([]byte, error) {
	var binary [][2]int // the stretches of dst that are not text
	cells := f.bind(rows)
	for r := range rows.Len {
		dst = appendShort(f.appendRow(dst, cells, r, &binary), f.lineEnd)
	}
	if f.charset.IsUTF8() {
		return dst, nil
	}
	encoded, err := f.encode(dst, binary)
	return encoded, f.locate(err, rows)
}

func (f *lineFormat) appendRow(dst []byte, cells []boundCell, r int, binary *[][2]int) []byte {
	for i := range cells {
		if i > 0 {
			dst = appendShort(dst, f.separator)
		}
		switch cell := &cells[i]; {
		case cell.texts != nil && !cell.check: // a null holds the empty text
			dst = append(dst, cell.texts[r]...)
		case cell.texts != nil:
			var suspect bool
			if dst, suspect = f.telltales.Append(dst, cell.texts[r]); suspect {
				dst = f.enclosed(dst, len(dst)-len(cell.texts[r]), cell.cellFormat)
			}
		case cell.bare:
			dst = cell.appendValue(dst, r)
		default:
			dst = f.appendCell(dst, cell, r, binary)
		}
	}
	return dst
}

func (f *lineFormat) appendCell(dst []byte, cell *boundCell, r int, binary *[][2]int) []byte {
	start := len(dst)
	switch {
	case cell.column.IsNull(r) || cell.kind == value.None:
		dst = append(dst, cell.nullText...)
	case cell.appendValue != nil:
		dst = cell.appendValue(dst, r)
		if cell.kind == value.Binary && !f.charset.IsUTF8() {
			*binary = append(*binary, [2]int{start, len(dst)})
		}
	case cell.trim == "" && cell.length == 0 && cell.nullText == "":
		text := cell.column.Strings[r]
		if cell.enclose && text != "" && f.enclosure != "" {
			return f.appendEnclosed(dst, text)
		}
		dst = append(dst, text...)
	default:
		dst = f.appendFitted(dst, cell.cellFormat, cell.column.Strings[r])
	}
	if (cell.check || cell.enclose) && len(dst) > start {
		dst = f.enclosed(dst, start, cell.cellFormat)
	}
	return dst
}

// appendShort avoids a call to copy one byte.
func appendShort(dst []byte, text string) []byte {
	if len(text) == 1 {
		return append(dst, text[0])
	}
	return append(dst, text...)
}

func (f *lineFormat) appendFitted(dst []byte, cell *cellFormat, text string) []byte {
	if text == "" && cell.nullText != "" && !f.env.EmptyIsNotNull {
		return append(dst, cell.nullText...)
	}
	text = cell.trim.Apply(text)
	if cell.length == 0 {
		return append(dst, text...)
	}
	missing := cell.length - utf8.RuneCountInString(text)
	for ; missing < 0; missing++ {
		_, size := utf8.DecodeLastRuneInString(text)
		text = text[:len(text)-size]
	}
	const spaces = "                                                                "
	for dst = append(dst, text...); missing > 0; missing -= len(spaces) {
		dst = append(dst, spaces[:min(missing, len(spaces))]...)
	}
	return dst
}

func (f *lineFormat) needsEnclosure(text string) bool {
	for i := range len(text) {
		if c := text[i]; f.telltale[c] && (c == '\n' || c == '\r' || f.startsSeparator(text[i:]) || strings.HasPrefix(text[i:], f.enclosure)) {
			return true
		}
	}
	return false
}

// startsSeparator is also true of a value's last "|", which the separator "||" after it would complete.
func (f *lineFormat) startsSeparator(rest string) bool {
	if unmatched, cut := strings.CutPrefix(f.separator, rest); cut {
		return strings.HasPrefix(f.separator, unmatched)
	}
	return f.separator != "" && strings.HasPrefix(rest, f.separator)
}

// enclosed encloses the value that starts at dst[start], if the cell asks for that.
func (f *lineFormat) enclosed(dst []byte, start int, cell *cellFormat) []byte {
	text := unsafe.String(unsafe.SliceData(dst[start:]), len(dst)-start)
	if f.enclosure == "" || !cell.enclose && (!cell.check || !f.needsEnclosure(text)) {
		return dst
	}
	// The enclosed form is built behind the value, and then moved onto it.
	end := len(dst)
	dst = f.appendEnclosed(dst, text)
	return append(dst[:start], dst[end:]...)
}

func (f *lineFormat) appendEnclosed(dst []byte, text string) []byte {
	dst = appendShort(dst, f.enclosure)
	for more := true; more; {
		var piece string
		piece, text, more = strings.Cut(text, f.enclosure)
		if dst = appendShort(append(dst, piece...), f.enclosure); more {
			dst = appendShort(dst, f.enclosure)
		}
	}
	return dst
}

func (f *lineFormat) encode(text []byte, binary [][2]int) (encoded []byte, err error) {
	encoded = make([]byte, 0, len(text)+utf8.UTFMax)
	from := 0
	for _, raw := range binary {
		if encoded, err = f.charset.Append(encoded, text[from:raw[0]]); err != nil {
			return nil, err
		}
		encoded, from = append(encoded, text[raw[0]:raw[1]]...), raw[1]
	}
	return f.charset.Append(encoded, text[from:])
}

// locate names the value that holds a character which the encoding lacks.
func (f *lineFormat) locate(err error, rows *row.Batch) error {
	if lacking, ok := errors.AsType[*charset.UnwritableError](err); ok {
		for _, cell := range f.cells {
			for _, text := range rows.Columns[cell.at].Strings {
				if strings.ContainsRune(text, lacking.Char) {
					return fmt.Errorf("field %q, value %.60q: %w", cell.name, text, err)
				}
			}
		}
	}
	return err
}
