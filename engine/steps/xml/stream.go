package xml

import (
	"errors"
	"fmt"
	"io"

	"spoon/engine/charset"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/value"
)

func init() {
	step.Register[InputStream](spec.About{
		ID: "XMLInputStream", Name: "XML input stream (StAX)", Category: "Input", Icon: "input/tree",
		Help: "Makes a row for each start tag, attribute, text and end tag of a document of any size. " +
			"When the file name is that of an input field, the files are those that the field names.",
		Differences: []string{
			"Every field takes the name that it is given; Kettle keeps the usual name for some, and then leaves them empty.",
			"A text is one row; Kettle splits long ones.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// InputStream reads XML as events.
type InputStream struct {
	InField     bool        `path:"sourceFromInput" label:"Source is from a previous step" tab:"Source"`
	Field       string      `path:"sourceFieldName" label:"Source field name" is:"field,required" when:"InField"`
	FileName    string      `path:"filename" label:"File name" is:"file,vars,required" when:"!InField"`
	Encoding    string      `path:"encoding" label:"Encoding" is:"encoding,vars" default:"UTF-8" when:"!InField" help:"With UTF-8, the encoding that a file declares is used."`
	AddToResult bool        `path:"addResultFile" label:"Add filename to result" when:"!InField"`
	Skip        spec.Number `path:"nrRowsToSkip" label:"Skip (elements/attributes)" is:"vars" default:"0"`
	Limit       spec.Number `path:"rowLimit" label:"Limit (elements/attributes)" is:"vars" default:"0" help:"The step ends at this row of a document, skipped ones included, or at the first text or complete start tag after it. 0 reads all."`
	TextLength  spec.Number `path:"defaultStringLen" label:"Default string length" is:"vars" default:"1024"`
	Namespaces  bool        `path:"enableNamespaces" label:"Add namespace information"`
	Trim        bool        `path:"enableTrim" label:"Trim strings" new:"Y"`

	HasFile        bool   `path:"includeFilenameField" label:"Include filename in output" tab:"Fields"`
	FileField      string `path:"filenameField" label:"File name field" is:"newfield,vars,beside" default:"xml_filename" when:"HasFile"`
	HasNumber      bool   `path:"includeRowNumberField" label:"Row number in output"`
	NumberField    string `path:"rowNumberField" label:"Rownum fieldname" is:"newfield,vars,beside" default:"xml_row_number" when:"HasNumber"`
	HasCode        bool   `path:"includeDataTypeNumericField" label:"XML data type (numeric) in output"`
	CodeField      string `path:"dataTypeNumericField" label:"Type number field" is:"newfield,vars,beside" default:"xml_data_type_numeric" when:"HasCode"`
	HasType        bool   `path:"includeDataTypeDescriptionField" label:"XML data type (description) in output" new:"Y"`
	TypeField      string `path:"dataTypeDescriptionField" label:"Type description field" is:"newfield,vars,beside" default:"xml_data_type_description" when:"HasType"`
	HasLine        bool   `path:"includeXmlLocationLineField" label:"XML location line in output"`
	LineField      string `path:"xmlLocationLineField" label:"Line field" is:"newfield,vars,beside" default:"xml_location_line" when:"HasLine"`
	HasColumn      bool   `path:"includeXmlLocationColumnField" label:"XML location column in output"`
	ColumnField    string `path:"xmlLocationColumnField" label:"Column field" is:"newfield,vars,beside" default:"xml_location_column" when:"HasColumn"`
	HasID          bool   `path:"includeXmlElementIDField" label:"XML element ID in output" new:"Y"`
	IDField        string `path:"xmlElementIDField" label:"Element id field" is:"newfield,vars,beside" default:"xml_element_id" when:"HasID"`
	HasParent      bool   `path:"includeXmlParentElementIDField" label:"XML parent element ID in output" new:"Y"`
	ParentField    string `path:"xmlParentElementIDField" label:"Parent id field" is:"newfield,vars,beside" default:"xml_parent_element_id" when:"HasParent"`
	HasLevel       bool   `path:"includeXmlElementLevelField" label:"XML element level in output" new:"Y"`
	LevelField     string `path:"xmlElementLevelField" label:"Level field" is:"newfield,vars,beside" default:"xml_element_level" when:"HasLevel"`
	HasPath        bool   `path:"includeXmlPathField" label:"XML path in output" new:"Y"`
	PathField      string `path:"xmlPathField" label:"Path field" is:"newfield,vars,beside" default:"xml_path" when:"HasPath"`
	HasOuterPath   bool   `path:"includeXmlParentPathField" label:"XML parent path in output" new:"Y"`
	OuterPathField string `path:"xmlParentPathField" label:"Parent path field" is:"newfield,vars,beside" default:"xml_parent_path" when:"HasOuterPath"`
	HasName        bool   `path:"includeXmlDataNameField" label:"XML data name in output" new:"Y"`
	NameField      string `path:"xmlDataNameField" label:"Name field" is:"newfield,vars,beside" default:"xml_data_name" when:"HasName"`
	HasValue       bool   `path:"includeXmlDataValueField" label:"XML data value in output" new:"Y"`
	ValueField     string `path:"xmlDataValueField" label:"Value field" is:"newfield,vars,beside" default:"xml_data_value" when:"HasValue"`
}

// eventType is Java's number and name for what a row stands for.
type eventType struct {
	code int64
	name string
}

var (
	startElement  = eventType{1, "START_ELEMENT"}
	endElement    = eventType{2, "END_ELEMENT"}
	characters    = eventType{4, "CHARACTERS"}
	startDocument = eventType{7, "START_DOCUMENT"}
	endDocument   = eventType{8, "END_DOCUMENT"}
	attribute     = eventType{10, "ATTRIBUTE"}
	cdata         = eventType{12, "CDATA"}
	namespace     = eventType{13, "NAMESPACE"}
)

// events is a document on its way to rows.
type events struct {
	*InputStream
	c           *step.Context
	fields      []eventField
	skip, limit int64

	scanner          *xmltree.Scanner
	out              *step.RowWriter
	file             value.Value
	rows, elements   int64
	open             []level // the document, then its open elements
	kind             eventType
	name, text       value.Value
	passed, assembly []value.Value
}

type level struct {
	id, parent, path, outerPath, name value.Value
}

func (e *events) level() *level { return &e.open[len(e.open)-1] }

type eventField struct {
	wanted bool
	meta   value.Meta
	of     func(*events) value.Value
}

func (s *InputStream) fields(textLength int) (wanted []eventField) {
	text := func(name string, length int) value.Meta { return files.Sized(name, value.String, length) }
	for _, f := range []eventField{
		{s.HasFile, text(s.FileField, 256), func(e *events) value.Value { return e.file }},
		{s.HasNumber, step.Counter(s.NumberField), func(e *events) value.Value { return value.OfInt(e.rows) }},
		{s.HasCode, step.Counter(s.CodeField), func(e *events) value.Value { return value.OfInt(e.kind.code) }},
		{s.HasType, text(s.TypeField, 25), func(e *events) value.Value { return value.OfString(e.kind.name) }},
		{s.HasLine, step.Counter(s.LineField), func(e *events) value.Value { n, _ := e.scanner.Place(); return value.OfInt(int64(n)) }},
		{s.HasColumn, step.Counter(s.ColumnField), func(e *events) value.Value { _, n := e.scanner.Place(); return value.OfInt(int64(n)) }},
		{s.HasID, step.Counter(s.IDField), func(e *events) value.Value { return e.level().id }},
		{s.HasParent, step.Counter(s.ParentField), func(e *events) value.Value { return e.level().parent }},
		{s.HasLevel, step.Counter(s.LevelField), func(e *events) value.Value { return value.OfInt(int64(len(e.open) - 1)) }},
		{s.HasPath, text(s.PathField, 1024), func(e *events) value.Value { return e.level().path }},
		{s.HasOuterPath, text(s.OuterPathField, 1024), func(e *events) value.Value { return e.level().outerPath }},
		{s.HasName, text(s.NameField, textLength), func(e *events) value.Value { return e.name }},
		{s.HasValue, text(s.ValueField, textLength), func(e *events) value.Value { return e.text }},
	} {
		if f.wanted {
			wanted = append(wanted, f)
		}
	}
	return wanted
}

func (s *InputStream) Layout(d *step.Design) (*row.Layout, error) {
	length, err := s.TextLength.Or(1024)
	out := d.In
	for _, f := range s.fields(int(length)) {
		out = out.Add(f.meta)
	}
	return out, err
}

var errEnough = errors.New("the limit is reached")

func (s *InputStream) Open(c *step.Context) (step.Work, error) {
	skip, skipErr := s.Skip.Or(0)
	limit, limitErr := s.Limit.Or(0)
	encoding, err := charset.For(c.Scope, s.Encoding)
	e := &events{InputStream: s, c: c, fields: s.fields(0), skip: skip, limit: limit}
	return func() error {
		if err := e.readAll(encoding); !errors.Is(err, errEnough) {
			return err
		}
		return nil
	}, errors.Join(skipErr, limitErr, err)
}

func (e *events) readAll(encoding charset.Charset) error {
	if !e.InField && !e.c.HasInput() {
		layout, err := e.c.Layout(nil)
		if err != nil {
			return err
		}
		e.out = step.NewRowWriter(e.c, layout)
		return e.out.Finish(e.readFile(e.FileName, encoding))
	}
	return step.EachRow(e.c, func(in, _ *row.Layout) (step.RowFunc, error) {
		field, done := e.Field, false
		if !e.InField {
			if field = e.FileName; in.Index(field) < 0 {
				field = ""
			}
		}
		source, err := files.OptionalTextOf(e.c, in, field)
		return func(values []value.Value, out *step.RowWriter) error {
			switch e.passed, e.out = values, out; {
			case e.InField:
				return e.read(fmt.Sprintf("the field %q", field), xmltree.ScannerOf(charset.TrimMark(source(values))))
			case field != "":
				return e.readFile(source(values), encoding)
			case !done: // the file is read once, however many rows come
				done = true
				return e.readFile(e.FileName, encoding)
			}
			return nil
		}, err
	})()
}

func (e *events) readFile(name string, encoding charset.Charset) error {
	file, err := files.LookupFile(e.c.Scope, name)
	if err != nil {
		return err
	}
	data, err := file.Until(e.c.Ctx).Open()
	if err != nil {
		return err
	}
	defer data.Close()
	files.NoteRead(e.c, e.AddToResult, file.File)
	var text io.Reader
	if !encoding.IsUTF8() {
		text = encoding.NewReader(data)
	} else if text, err = xmltree.Decode(data, encoding); err != nil {
		return fmt.Errorf("%s: %w", file.File, err)
	}
	e.file = value.OfString(name)
	return e.read(file.String(), xmltree.NewScanner(text))
}

func (e *events) read(source string, scanner *xmltree.Scanner) error {
	e.scanner, e.rows, e.elements = scanner, 0, 0
	e.open = append(e.open[:0], level{id: value.OfInt(0), path: value.OfString("")})
	failure := e.limited(e.send(startDocument, value.Null, value.Null))
	for failure == nil {
		token, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return e.limited(e.send(endDocument, value.Null, value.Null))
		} else if err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		failure = e.limited(e.take(token))
	}
	return failure
}

func (e *events) nameOf(name *xmltree.Name) value.Value {
	if e.Namespaces {
		return value.OfString(name.Full)
	}
	return value.OfString(name.Local)
}

func (e *events) take(token *xmltree.Token) error {
	switch token.Kind {
	case xmltree.Element:
		return e.start(token)
	case xmltree.End:
		defer func() { e.open = e.open[:len(e.open)-1] }()
		return e.send(endElement, e.level().name, value.Null)
	case xmltree.Text, xmltree.CDATA:
		kind, text := characters, token.Text
		if token.Kind == xmltree.CDATA {
			kind = cdata
		}
		if e.Trim {
			text = value.TrimBoth.Apply(text)
		}
		if text != "" && e.HasValue {
			return e.send(kind, e.level().name, value.OfString(text))
		}
	}
	return nil
}

func (e *events) start(token *xmltree.Token) error {
	outer, name := *e.level(), e.nameOf(token.Name)
	e.elements++
	e.open = append(e.open, level{value.OfInt(e.elements), outer.id, value.OfString(outer.path.Text() + "/" + name.Text()), outer.path, name})
	err := e.send(startElement, name, value.Null)
	for _, a := range token.Attrs {
		if a.Kind == xmltree.Namespace && e.Namespaces && err == nil {
			err = e.send(namespace, value.OfString(a.Local), value.OfString(a.Value))
		}
	}
	for _, a := range token.Attrs {
		if a.Kind == xmltree.Attribute && err == nil {
			err = e.send(attribute, e.nameOf(a.Name), value.OfString(a.Value))
		}
	}
	return err
}

func (e *events) send(kind eventType, name, text value.Value) error {
	e.kind, e.name, e.text = kind, name, text
	e.c.Counts.Input.Add(1)
	if e.rows++; e.rows > e.skip {
		e.assembly = append(e.assembly[:0], e.passed...)
		for i := range e.fields {
			e.assembly = append(e.assembly, e.fields[i].of(e))
		}
		if err := e.out.Add(e.assembly...); err != nil {
			return err
		}
	}
	return nil
}

// limited ends the step at its limit. As in Kettle, that is never within a start tag or at an end tag.
func (e *events) limited(err error) error {
	if err == nil && e.limit > 0 && e.rows >= e.limit && e.kind != endElement {
		return errEnough
	}
	return err
}
