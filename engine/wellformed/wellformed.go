// Package wellformed checks that a text is well-formed XML. It reads no external entity or DTD.
package wellformed

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"

	"spoon/engine/charset"
)

var entityDeclaration = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<!ENTITY\s+([^\s%]+)`) })

// Check reads an XML file to its end, or to its first fault.
func Check(r io.Reader) error {
	marked, r := charset.UTF8.SkipMark(r)
	if !marked.IsUTF8() {
		r = marked.NewPartReader(r)
	}
	d := xml.NewDecoder(r)
	d.Entity = map[string]string{}
	d.CharsetReader = func(name string, rest io.Reader) (io.Reader, error) {
		if !marked.IsUTF8() {
			return rest, nil
		}
		declared, err := charset.Named(name)
		return declared.NewPartReader(rest), err
	}
	for s := (shape{entities: d.Entity}); ; s.begun = true {
		token, err := d.Token()
		switch {
		case errors.Is(err, io.EOF) && !s.rooted:
			return errors.New("there is no root element")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		if problem := s.take(token); problem != "" {
			line, _ := d.InputPos()
			return fmt.Errorf("line %d: %s", line, problem)
		}
	}
}

// shape checks the rules that encoding/xml leaves to its caller.
type shape struct {
	begun, rooted bool
	depth         int
	entities      map[string]string
}

func (s *shape) take(token xml.Token) (problem string) {
	switch t := token.(type) {
	case xml.StartElement:
		if s.depth == 0 && s.rooted {
			return "there is a second root element"
		}
		s.depth, s.rooted = s.depth+1, true
		for i, a := range t.Attr {
			if slices.ContainsFunc(t.Attr[:i], func(b xml.Attr) bool { return a.Name == b.Name }) {
				return "the attribute " + a.Name.Local + " is given twice"
			}
		}
	case xml.EndElement:
		s.depth--
	case xml.CharData:
		if s.depth == 0 && len(bytes.TrimSpace(t)) > 0 {
			return "there is text outside the root element"
		}
	case xml.ProcInst:
		if t.Target == "xml" && s.begun {
			return "the XML declaration is not at the start"
		}
	case xml.Directive:
		for _, declared := range entityDeclaration().FindAllSubmatch(t, -1) {
			s.entities[string(declared[1])] = ""
		}
	}
	return ""
}
