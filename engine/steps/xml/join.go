package xml

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"spoon/engine/charset"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/steps/xml/xpath"
	"spoon/engine/value"
)

func init() {
	step.Register[Join](spec.About{
		ID: "XMLJoin", Name: "XML join", Category: "Joins", Icon: "joins/xml",
		Help: "Puts the XML fragments of one step's rows into the document in another step's first row, and sends that one row on with the result.",
		Differences: []string{
			"The comparison field's value is compared as a value, so it may hold quotes.",
			"The log tells when the target step sends more than one row.",
		},
	}, step.Traits{Reads: step.ReadsNamed, SeparateInputs: true})
}

// Join merges fragments into a document.
type Join struct {
	TargetStep  string `path:"targetXMLstep" label:"Target XML step" is:"info,required" group:"Target stream" inject:"TARGET_XML_STEP"`
	TargetField string `path:"targetXMLfield" label:"Target XML field" is:"field,required" from:"TargetStep" inject:"TARGET_XML_FIELD"`
	SourceStep  string `path:"sourceXMLstep" label:"Source XML step" is:"info,required" group:"Source stream" inject:"SOURCE_XML_STEP"`
	SourceField string `path:"sourceXMLfield" label:"Source XML field" is:"field,required" from:"SourceStep" inject:"SOURCE_XML_FIELD"`
	Path        string `path:"targetXPath" label:"XPath statement" is:"required" group:"Join condition" help:"Selects the element that gets the fragments." inject:"TARGET_XPATH"`
	Complex     bool   `path:"complexJoin" label:"Complex join" help:"A ? in the XPath stands for the comparison field's value, as in //order[@id='?']." inject:"COMPLEX_JOIN"`
	KeyField    string `path:"joinCompareField" label:"Join comparison field" is:"field,required" from:"SourceStep" when:"Complex" inject:"JOIN_COMPARE_FIELD"`
	Result      string `path:"valueXMLField|valueXMLfield" label:"Result XML field" is:"newfield,required" group:"Result" inject:"VALUE_XML_FIELD"`
	Encoding    string `path:"encoding" label:"Encoding" is:"encoding" new:"UTF-8" inject:"ENCODING"`
	OmitHeader  bool   `path:"omitXMLHeader" label:"Omit XML header" inject:"OMIT_XML_HEADER"`
	OmitEmpty   bool   `path:"omitNullValues" label:"Omit null values from XML result" inject:"OMIT_NULL_VALUES"`
}

func (s *Join) Layout(d *step.Design) (*row.Layout, error) {
	in, err := d.From(s.TargetStep)
	if err != nil {
		return nil, err
	}
	return in.Add(value.NewMeta(s.Result, value.String)), nil
}

// joiner is one copy of the step.
type joiner struct {
	*Join
	c      *step.Context
	header string
	path   *xpath.Expr // nil when a ? stands outside quotes
	writer xmltree.Writer
	tree   *xmltree.Tree
	places map[string]xmltree.Node // by key
}

func (s *Join) Open(c *step.Context) (step.Work, error) {
	header, escaper, err := fragmentStyle(c, s.Encoding, s.OmitHeader)
	targets, targetErr := c.From(s.TargetStep)
	sources, sourceErr := c.From(s.SourceStep)
	j := &joiner{Join: s, c: c, header: header, writer: xmltree.Writer{Escaper: escaper, SortAttributes: true}}
	var pathErr error
	if s.Complex {
		s.Path = keyInQuotes(s.Path)
	}
	if !s.Complex || !strings.Contains(s.Path, "?") {
		j.path, pathErr = compileNodes(s.Path, 1)
	}
	return func() error { return j.work(targets, sources) }, errors.Join(err, targetErr, sourceErr, pathErr)
}

// keyInQuotes makes each ? inside quotes the variable $0.
func keyInQuotes(path string) string {
	return regexp.MustCompile(`'[^']*'|"[^"]*"`).ReplaceAllStringFunc(path, func(literal string) string {
		if !strings.Contains(literal, "?") {
			return literal
		}
		return "concat(" + strings.ReplaceAll(literal, "?", literal[:1]+",$0,"+literal[:1]) + ")"
	})
}

func parse(text string) (*xmltree.Tree, error) {
	return xmltree.Builder{}.Build(xmltree.ScannerOf(charset.TrimMark(text)))
}

func (j *joiner) work(targets, sources step.Stream) error {
	var target *row.Batch
	rows := 0
	err := step.Each(targets, func(b *row.Batch) error {
		if rows += b.Len; target == nil {
			target = b.Slice(0, 1)
		}
		return nil
	})
	if err != nil || target == nil {
		return err
	} else if rows > 1 {
		j.c.Log.Basicf("%s sent %d rows, and only the first is used", j.TargetStep, rows)
	}
	text, err := target.Text(j.c.Values, 0, j.TargetField)
	if err != nil {
		return err
	}
	if err := j.load(text); err != nil {
		return fmt.Errorf("field %q: %w", j.TargetField, err)
	}
	if !j.Complex {
		if _, err := j.place(""); err != nil {
			return err
		}
	}
	if err := step.Each(sources, j.addFragments); err != nil {
		return err
	}
	return j.send(target)
}

func (j *joiner) load(text string) (err error) {
	j.tree, err = parse(text)
	j.places, j.writer.Appended = map[string]xmltree.Node{}, map[xmltree.Node][]byte{}
	return err
}

// settle makes the fragments so far part of the tree.
func (j *joiner) settle() error { return j.load(string(j.writer.Append(nil, j.tree, 0))) }

func (j *joiner) addFragments(b *row.Batch) error {
	for i := range b.Len {
		text, err := b.Text(j.c.Values, i, j.SourceField)
		if err != nil {
			return err
		}
		fragment, err := parse(text)
		if err != nil {
			return fmt.Errorf("field %q of the row %s: %w", j.SourceField, b.Describe(i), err)
		}
		key, err := j.key(b, i)
		if err != nil {
			return err
		}
		place, err := j.place(key)
		if err != nil {
			return err
		}
		writer := xmltree.Writer{Escaper: j.writer.Escaper, SortAttributes: true}
		j.writer.Appended[place] = writer.Append(j.writer.Appended[place], fragment, elementsIn(fragment, 0)[0])
	}
	return nil
}

func (j *joiner) key(b *row.Batch, i int) (string, error) {
	if !j.Complex {
		return "", nil
	}
	at, err := b.Layout.Find(j.KeyField)
	if err != nil {
		return "", err
	}
	return tokenText(j.c.Values, b.Columns[at].Value(i)), nil
}

// place finds the element for a key, which may be in a fragment that was added before.
func (j *joiner) place(key string) (_ xmltree.Node, err error) {
	if n, known := j.places[key]; known {
		return n, nil
	}
	path := j.path
	if path == nil {
		if key == "" || strings.Trim(key, "0123456789.-") != "" && xmltree.CheckName(key) != nil {
			return 0, fmt.Errorf("%q is no number or name, so put the ? of the XPath in quotes", key)
		}
		if path, err = compileNodes(strings.ReplaceAll(j.Path, "?", key), 1); err != nil {
			return 0, err
		}
	}
	find := func() xmltree.Node { return path.First(xpath.Context{Tree: j.tree, Variables: []string{key}}) }
	n := find()
	if n == xmltree.None && len(j.writer.Appended) > 0 {
		if err := j.settle(); err != nil {
			return 0, err
		}
		n = find()
	}
	switch {
	case n != xmltree.None && j.tree.Name(n).Kind == xmltree.Element:
		j.places[key] = n
		return n, nil
	case j.Complex:
		return 0, fmt.Errorf("the XPath selects no element where %s is %q", j.KeyField, key)
	}
	return 0, fmt.Errorf("the XPath %s selects no element", j.Path)
}

func (j *joiner) send(target *row.Batch) error {
	if j.OmitEmpty {
		if err := j.settle(); err != nil {
			return err
		}
		j.writer.OmitEmpty = true
	}
	out, err := j.c.Layout(nil)
	if err != nil {
		return err
	}
	joined := value.OfString(string(j.writer.Append([]byte(j.header), j.tree, 0)))
	return j.c.Send(&row.Batch{Layout: out, Columns: target.Plus(value.Repeat(value.String, joined, 1)), Len: 1})
}
