package xml

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/text/escape"
	"spoon/engine/text/window"
	"spoon/engine/value"
)

func init() {
	step.Register[EdiToXML](spec.About{
		ID: "TypeExitEdi2XmlStep", Name: "EDI to XML", Category: "Utility", Icon: "utility/xml",
		Help:        "Turns an EDIFACT message into XML, with an element for each segment, data element and value.",
		Differences: []string{"The separators that a UNA segment names are used; Kettle knows only the usual ones."},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// EdiToXML converts EDIFACT.
type EdiToXML struct {
	Field  string `path:"inputfield" label:"Input field" is:"field,vars,required"`
	Result string `path:"outputfield" label:"Output field" is:"newfield,vars" new:"edi_xml" help:"When blank, the XML replaces the message."`
}

func (s *EdiToXML) Layout(d *step.Design) (*row.Layout, error) {
	if s.Result == "" {
		return d.In, nil
	}
	return d.In.Add(value.NewMeta(s.Result, value.String)), nil
}

func (s *EdiToXML) Open(c *step.Context) (step.Work, error) {
	return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
		at, err := in.Find(s.Field)
		if err == nil && in.Fields[at].Type != value.String {
			err = fmt.Errorf("the field %q is not a String", s.Field)
		}
		return func(b *row.Batch) (columns []*value.Column, faults []value.Fault) {
			converted := value.NewColumn(value.String, b.Len)
			for i, message := range b.Columns[at].Strings {
				var err error
				if converted.Strings[i], err = edifactAsXML(message); err != nil {
					faults = append(faults, value.Fault{Row: i, Field: s.Field, Code: "MALFORMED_EDI", Err: err})
				}
			}
			if s.Result != "" {
				return b.Plus(converted), faults
			}
			columns = slices.Clone(b.Columns)
			columns[at] = converted
			return columns, faults
		}, err
	}), nil
}

// edifact is a message that is being read, and its separators.
type edifact struct {
	rest                             string
	component, element, release, end rune
}

func edifactAsXML(message string) (string, error) {
	const blanks = " \t\r\n\ufeff"
	e := edifact{strings.TrimLeft(message, blanks), ':', '+', '?', '\''}
	if advice, ok := strings.CutPrefix(e.rest, "UNA"); ok && len(advice) >= 6 && utf8.RuneCountInString(advice[:6]) == 6 {
		e = edifact{advice[6:], rune(advice[0]), rune(advice[1]), rune(advice[3]), rune(advice[5])}
		if e.release == ' ' { // it has none
			e.release = -1
		}
	}
	xml := []byte(`<?xml version="1.0" encoding="UTF-8"?>` + "\n<edifact>\n")
	for e.rest = strings.TrimLeft(e.rest, blanks); e.rest != ""; e.rest = strings.TrimLeft(e.rest, blanks) {
		start := len(message) - len(e.rest)
		var err error
		if xml, err = e.appendSegment(xml); err != nil {
			w := window.Of(message)
			return "", w.Errorf(start, "the segment %s: %w", window.Glimpse(message[start:]), err)
		}
	}
	return string(append(xml, "</edifact>"...)), nil
}

// values reads a data element, and tells whether another follows in the segment.
func (e *edifact) values() (values []string, more bool, err error) {
	var text strings.Builder
	released := false
	for i, r := range e.rest {
		switch {
		case !xmltree.IsChar(r) && r != e.component && r != e.element && r != e.end:
			return nil, false, fmt.Errorf("XML cannot hold the character %U", r)
		case released:
			if released = false; r != e.component && r != e.element && r != e.release && r != e.end {
				text.WriteRune(e.release)
			}
			text.WriteRune(r)
		case r == e.release:
			released = true
		case r == e.component:
			values = append(values, text.String())
			text.Reset()
		case r == e.element, r == e.end:
			_, size := utf8.DecodeRuneInString(e.rest[i:])
			e.rest = e.rest[i+size:]
			return append(values, text.String()), r != e.end, nil
		default:
			text.WriteRune(r)
		}
	}
	return nil, false, errors.New("it does not end with " + string(e.end))
}

func (e *edifact) appendSegment(xml []byte) ([]byte, error) {
	tag, more, err := e.values()
	if err != nil {
		return nil, err
	}
	name := strings.TrimSpace(tag[0])
	xml = appendAll(xml, "\t<", name, ">\n")
	for _, index := range tag[1:] {
		xml = appendAll(xml, "\t\t<index>", escape.XML(index), "</index>\n")
	}
	for more && err == nil {
		var values []string
		values, more, err = e.values()
		xml = append(xml, "\t\t<element>\n"...)
		for _, text := range values {
			xml = appendAll(xml, "\t\t\t<value>", escape.XML(text), "</value>\n")
		}
		xml = append(xml, "\t\t</element>\n"...)
	}
	return appendAll(xml, "\t</", name, ">\n"), cmp.Or(xmltree.CheckName(name), err)
}
