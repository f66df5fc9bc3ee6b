package xml

import (
	"errors"

	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/steps/xml/xsd"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[Validator](spec.About{
		ID: "XSDValidator", Name: "XSD validator", Category: "Validation", Icon: "validation/xml",
		Help:        "Adds a field that tells whether the XML in a field, or in the file which that names, fits a schema. " + xsd.Scope,
		Differences: []string{xsd.Difference},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Validator validates each row's document.
type Validator struct {
	IsFile bool   `path:"xmlsourcefile" label:"XML source is a file"`
	Field  string `path:"xmlstream" label:"XML field" is:"field,required"`

	Source      string `path:"xsdsource" label:"XSD source" default:"filename" choices:"filename=A file|fieldname=The file that a field names|noneed=Named in the XML" group:"XML schema"`
	SchemaFile  string `path:"xdsfilename" label:"XSD filename" is:"file,vars,required" when:"Source=filename"`
	SchemaField string `path:"xsddefinedfield" label:"XSD filename field" is:"field,required" when:"Source=fieldname"`
	Entities    bool   `path:"allowExternalEntities" inert:"external entities are never read"`

	Result       string `path:"resultfieldname" label:"Result fieldname" is:"newfield,vars,required" new:"result" group:"Output fields"`
	AsText       bool   `path:"outputstringfield" label:"Output string field" help:"Gives a text, not a Boolean."`
	IfValid      string `path:"ifxmlvalid" label:"Value when XML is valid" is:"vars" when:"AsText"`
	IfInvalid    string `path:"ifxmlunvalid" label:"Value when XML is invalid" is:"vars" when:"AsText"`
	AddMessage   bool   `path:"addvalidationmsg" label:"Add validation message in output"`
	MessageField string `path:"validationmsgfield" label:"Validation message field" is:"newfield,vars,required" new:"ValidationMsgField" when:"AddMessage"`
}

func (s *Validator) Validate() error {
	if s.Source == "noneed" {
		return errors.New("a schema that the document itself names is not supported; name its file")
	}
	return nil
}

func (s *Validator) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In.Add(value.NewMeta(s.Result, s.verdict(true).Type()))
	if s.AddMessage {
		out = out.Add(value.NewMeta(s.MessageField, value.String))
	}
	return out, nil
}

func (s *Validator) verdict(valid bool) value.Value {
	switch {
	case !s.AsText:
		return value.OfBool(valid)
	case valid:
		return value.OfString(s.IfValid)
	}
	return value.OfString(s.IfInvalid)
}

func (s *Validator) Open(c *step.Context) (step.Work, error) {
	return step.MapRows(c, func(in, _ *row.Layout) (step.RowMapper, error) {
		document, documentErr := files.TextOf(c, in, s.Field)
		schemaFor, schemaErr := compiledFor(c, in, s.Source == "fieldname", s.SchemaField, s.SchemaFile, func(name string) (*xsd.Schema, error) {
			file, err := vfs.Resolve(c.Vars, name)
			if err != nil {
				return nil, err
			}
			return xsd.Load(c.Ctx, c.Vars, file)
		})
		return func(values []value.Value) ([]value.Value, error) {
			var finding error
			schema, err := schemaFor(values)
			if err == nil {
				finding, err = s.check(c, schema, document(values))
			}
			if err != nil {
				return nil, step.BadRow("", "XSD001", err)
			}
			if values = append(values, s.verdict(finding == nil)); s.AddMessage && finding != nil {
				values = append(values, value.OfString(finding.Error()))
			}
			return values, nil
		}, errors.Join(documentErr, schemaErr)
	}), nil
}

// check gives what is wrong with the document, or else why it cannot be read.
func (s *Validator) check(c *step.Context, schema *xsd.Schema, document string) (finding, err error) {
	if !s.IsFile {
		return schema.Validate(c.Ctx, xmltree.ScannerOf(document)), nil
	}
	file, err := vfs.Resolve(c.Vars, document)
	if err != nil {
		return nil, err
	}
	content, err := file.Until(c.Ctx).Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return schema.ValidateFile(c.Ctx, content), nil
}
