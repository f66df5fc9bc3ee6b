package text

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"spoon/engine/charset"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[PropertyInput](spec.About{
		ID: "PropertyInput", Name: "Property input", Category: "Input", Icon: "input/file-properties",
		Help: "Makes a row for each key of Java properties files or INI files.",
		Differences: []string{
			"A properties file is read in the chosen encoding, not always as Latin-1.",
			"Keys come in the file's order.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
	files.RegisterProposer(proposeProperties("property"), "properties")
	files.RegisterProposer(proposeProperties("ini"), "ini")
}

// PropertyInput reads keys and their values.
type PropertyInput struct {
	FileType       string `path:"file_type" label:"File type" choices:"property=Properties|ini=INI" is:"loose" default:"property" tab:"File"`
	NameInField    bool   `path:"filefield" label:"Filename is defined in a field"`
	InputField     string `path:"filename_Field" label:"Get filename from field" is:"field,required" when:"NameInField"`
	files.List     `when:"!NameInField"`
	Encoding       string `path:"encoding" label:"Encoding" is:"encoding,vars" new:"UTF-8" tab:"Content"`
	Section        string `path:"section" label:"Section" is:"vars" when:"FileType=ini" help:"Blank reads every section."`
	IncludeSection bool   `path:"ini_section" label:"Include section name in output" when:"FileType=ini"`
	SectionField   string `path:"ini_section_field" label:"Section name field" is:"newfield,vars,required,beside" when:"IncludeSection"`
	ExpandValues   bool   `path:"resolvevaluevariable" label:"Substitute variable for value"`
	AddToResult    bool   `path:"isaddresult" label:"Add filenames to result" default:"Y"`
	Numbering
	NumberByFile bool            `path:"resetrownumber" label:"Reset rownum per file" when:"IncludeNumber"`
	Fields       []PropertyField `path:"fields/field" label:"Fields" tab:"Fields" fill:"own"`
	files.Details
}

// PropertyField takes a key or its value.
type PropertyField struct {
	Name   string `path:"name" label:"Name" is:"newfield,vars"`
	Column string `path:"column" label:"Column" choices:"key=Key|value=Value" is:"loose" default:"key"`
	files.FieldFormat
	Repeat bool `path:"repeat" label:"Repeat"`
}

func proposeProperties(fileType string) files.Proposer {
	return func(d *step.Design, name string) (step.Settings, error) {
		s := newSettings[*PropertyInput]("PropertyInput")
		s.FileType, s.Files = fileType, []files.Source{{Name: name, Required: true}}
		s.IncludeSection, s.SectionField = fileType == "ini", "Section"
		return s, s.GetFields(d, "Fields")
	}
}

// GetFields proposes the key and the value.
func (s *PropertyInput) GetFields(*step.Design, string) error {
	text := files.FormatOf(value.NewMeta("", value.String))
	s.Fields = []PropertyField{{Name: "Key", Column: "key", FieldFormat: text}, {Name: "Value", Column: "value", FieldFormat: text}}
	return nil
}

func (s *PropertyInput) includesSection() bool { return s.IncludeSection && s.FileType == "ini" }

func (s *PropertyInput) Layout(d *step.Design) (*row.Layout, error) {
	var metas []value.Meta
	for _, field := range s.Fields {
		metas = append(metas, field.Meta(field.Name))
	}
	if metas = append(metas, s.Added(500)...); s.includesSection() {
		metas = append(metas, files.Sized(s.SectionField, value.String, 500))
	}
	return files.Passed(d, s.NameInField).Add(metas...).Add(s.Facts().Fields...), nil
}

type propertyReader struct {
	*PropertyInput
	c         *step.Context
	charset   charset.Charset
	facts     files.Facts
	repeaters []files.Repeater
	read      bool
}

func (s *PropertyInput) Open(c *step.Context) (step.Work, error) {
	encoding, err := charset.For(c.Scope, s.Encoding)
	if err != nil {
		return nil, err
	}
	r := &propertyReader{PropertyInput: s, c: c, charset: encoding, facts: s.Facts(), repeaters: make([]files.Repeater, len(s.Fields))}
	work, err := readEachFile(c, s.List, s.NameInField, s.InputField, len(s.Fields), r.readFile)
	return func() error {
		if err := work(); err != nil || r.read || s.NameInField {
			return err
		}
		return errors.New("none of the selected files exists")
	}, err
}

func (r *propertyReader) readFile(f *wholeFile) error {
	if r.read = true; f.err != nil {
		return f.err
	}
	files.NoteRead(r.c, r.AddToResult, f.File)
	data, err := f.Until(r.c.Ctx).ReadAll()
	if err != nil {
		return err
	}
	var pairs []property
	if r.FileType == "ini" {
		pairs, err = parseINI(data, r.charset, r.Section)
	} else {
		pairs, err = parseProperties(data, r.charset)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.File, err)
	}
	for i, pair := range pairs {
		number := r.c.Counts.Input.Load() + 1
		if r.NumberByFile {
			number = int64(i)
		}
		if err := r.send(f, pair, number); err != nil {
			return err
		}
	}
	return nil
}

func (r *propertyReader) send(f *wholeFile, pair property, number int64) error {
	if r.ExpandValues {
		pair.value = r.c.Vars.Expand(pair.value)
	}
	values := slices.Clone(f.passed)
	var faults []value.Fault
	for i, field := range r.Fields {
		text := pair.key
		if field.Column == "value" {
			text = pair.value
		}
		v, err := f.parsers[i].Parse(text)
		if err != nil {
			v, faults = value.Null, append(faults, value.Fault{
				Field: field.Name, Code: "PropertyInput001", Err: fmt.Errorf("%s, key %q, field %q: %w", f.File, pair.key, field.Name, err),
			})
		} else if field.Repeat {
			v = r.repeaters[i].Next(r.c.Values, v)
		}
		values = append(values, v)
	}
	if values = r.append(values, f.Entry, number); r.includesSection() {
		values = append(values, value.OfString(r.c.Vars.Expand(pair.section)))
	}
	values = r.facts.Append(values, f.Entry)
	enough := r.counted(r.c)
	if len(faults) > 0 {
		rejected := row.NewBuilder(f.layout)
		rejected.Add(values...)
		return cmp.Or(r.c.Reject(rejected.Batch(), faults), enough)
	}
	return cmp.Or(f.out.Add(values...), enough)
}
