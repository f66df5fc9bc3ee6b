package value

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"spoon/engine/value/dateformat"
	"spoon/engine/value/numberformat"
)

// Parser reads a reader's text as a field's type, strictly. It is safe for concurrent use.
type Parser struct {
	env  *Env
	meta Meta
	cast bool // the user asked for the conversion, so 1.9 is the Integer 1 and an unknown word is false

	number   *numberformat.Format
	plain    *numberformat.PlainReader
	encoding Encoding

	date, javaDate *dateformat.Format
	sqlDate        *dateformat.Format // a Timestamp's other spelling, whatever the mask
}

// Parser compiles m's mask, trim and symbols.
func (e *Env) Parser(m Meta) (*Parser, error) {
	p := &Parser{env: e, meta: m}
	var err error
	switch {
	case m.Type.IsNumeric():
		p.meta.LenientNumber = m.LenientNumber || e.lenientNumbers
		if p.number, err = e.NumberFormat(cmp.Or(m.Mask, numberformat.General), m); err == nil {
			p.plain = p.number.PlainReader()
		}
	case m.Type.IsTime():
		p.meta.Mask = cmp.Or(m.Mask, e.defaultMask(m.Type))
		err = p.compileDates()
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Parse reads one text. Empty text is null. An error names the value, type and mask.
func (p *Parser) Parse(text string) (Value, error) {
	// As in Kettle, a String that is trimmed to nothing is empty, which a text file pads and a null it does not.
	if p.meta.Type == String && (text != "" || p.env.EmptyIsNotNull) {
		return OfString(p.meta.Trim.Apply(text)), nil
	}
	if text = p.meta.Trim.Apply(text); text == "" {
		return Null, nil
	}
	v, err := p.read(text, false)
	if err == nil {
		return v, nil
	}
	if !p.cast && strings.TrimLeft(text, " ") == "" {
		return Null, nil
	}
	asKettle, kettleErr := p.read(text, true)
	if kettleErr == nil && p.env.ReadLikeKettle {
		p.env.Tolerate()
		return asKettle, nil
	}
	return Null, p.describe(text, err, asKettle, kettleErr == nil)
}

func (p *Parser) describe(text string, cause error, asKettle Value, kettleReads bool) error {
	var mask, hint string
	if p.meta.Mask != "" && (p.number != nil || p.date != nil) {
		mask = fmt.Sprintf(" with the mask %q", p.meta.Mask)
	}
	if kettleReads {
		hint = fmt.Sprintf(" (Kettle reads it as %s; set SPOON_READ_LIKE_KETTLE=Y to do the same)", Display(asKettle))
	}
	return fmt.Errorf("%s is not %s%s: %w%s", quoted(text), p.meta.Type.withArticle(), mask, cause, hint)
}

// read takes a text that is not empty. Like Kettle, it accepts some texts that it cannot hold.
func (p *Parser) read(text string, likeKettle bool) (Value, error) {
	switch p.meta.Type {
	case Integer, Number, BigNumber:
		return p.readNumber(text, likeKettle)
	case Date, Timestamp:
		return p.readTime(text, likeKettle)
	case Boolean:
		yes, known := ParseBool(text)
		if !known && !p.cast && !likeKettle {
			return Null, errors.New("it must be Y, N, yes, no, true, false, 1 or 0")
		}
		return OfBool(yes), nil
	case Inet:
		return parseInet(text)
	case Binary:
		if p.encoding != nil {
			data, err := p.encoding.Encode(text)
			return OfBytes(data), err
		}
		return Value{typ: Binary, text: text}, nil
	}
	return Null, nil
}

// ParseBool reads Y, yes, true and 1 as true, in either case, and tells whether the text is one of those or their opposites.
func ParseBool(text string) (yes, known bool) {
	is := func(word string) bool { return len(text) == len(word) && strings.EqualFold(text, word) }
	if len(text) == 1 {
		truth := letterTruths[text[0]]
		return truth == 'Y', truth != 0
	}
	yes = is("true") || is("yes")
	return yes, yes || is("false") || is("no")
}

var letterTruths = [256]byte{'Y': 'Y', 'y': 'Y', '1': 'Y', 'N': 'N', 'n': 'N', '0': 'N'}
