package xml

import (
	"errors"

	"spoon/engine/files"
	"spoon/engine/logs"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/steps/xml/xpath"
	"spoon/engine/steps/xml/xslt"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[Transform](spec.About{
		ID: "XSLT", Name: "XSL transformation", Category: "Transform", Icon: "transform/xml",
		Help:        "Applies a stylesheet to the XML in a field, and adds the result. " + xslt.Scope,
		Differences: []string{xslt.Difference},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Transform applies a stylesheet to each row.
type Transform struct {
	Field       string `path:"fieldname" label:"XML field name" is:"field,required" tab:"General"`
	Result      string `path:"resultfieldname" label:"Result fieldname" is:"newfield,vars,required" new:"result"`
	InField     bool   `path:"xslfilefielduse" label:"XSL source defined in a field"`
	SheetField  string `path:"xslfilefield" label:"XSL filename field" is:"field,required" when:"InField"`
	FieldIsName bool   `path:"xslfieldisafile" label:"XSL field is a filename" default:"Y" when:"InField"`
	SheetFile   string `path:"xslfilename" label:"XSL filename" is:"file,vars,required" when:"!InField"`
	Factory     string `path:"xslfactory" new:"JAXP" inert:"there is one XSLT processor"`

	Output     []xslt.OutputProperty `path:"outputproperties/outputproperty" label:"Output properties" tab:"Advanced"`
	Parameters []SheetParameter      `path:"parameters/parameter" label:"Parameters" fill:"input"`
}

// SheetParameter hands a field to a stylesheet.
type SheetParameter struct {
	Field string `path:"field" label:"Stream field" is:"field,vars,required"`
	Name  string `path:"name" label:"Parameter name" is:"vars,required"`
}

func (s *Transform) Layout(d *step.Design) (*row.Layout, error) {
	return d.In.Add(value.NewMeta(s.Result, value.String)), nil
}

func (s *Transform) compile(c *step.Context, source string) (*xslt.Stylesheet, error) {
	if s.InField && !s.FieldIsName {
		return xslt.Parse(c.Ctx, c.Vars, source)
	}
	file, err := vfs.Resolve(c.Vars, source)
	if err != nil {
		return nil, err
	}
	return xslt.Load(c.Ctx, c.Vars, file)
}

func (s *Transform) parameters(c *step.Context, in *row.Layout) (func([]value.Value) map[string]xpath.Value, error) {
	texts, faults := make([]func([]value.Value) string, len(s.Parameters)), make([]error, len(s.Parameters))
	for i, p := range s.Parameters {
		texts[i], faults[i] = files.TextOf(c, in, p.Field)
	}
	return func(values []value.Value) map[string]xpath.Value {
		given := map[string]xpath.Value{}
		for i, p := range s.Parameters {
			switch v := values[in.Index(p.Field)]; {
			case v.IsNull():
			case v.Type() == value.Integer:
				given[p.Name] = xpath.Value{Kind: xpath.Number, Number: float64(v.Int())}
			case v.Type() == value.Number:
				given[p.Name] = xpath.Value{Kind: xpath.Number, Number: v.Float()}
			case v.Type() == value.Boolean:
				given[p.Name] = xpath.Value{Kind: xpath.Boolean, Truth: v.Bool()}
			default:
				given[p.Name] = xpath.Value{Kind: xpath.String, Text: texts[i](values)}
			}
		}
		return given
	}, errors.Join(faults...)
}

func (s *Transform) Open(c *step.Context) (step.Work, error) {
	return step.MapRows(c, func(in, _ *row.Layout) (step.RowMapper, error) {
		options := xslt.Options{Output: s.Output, Message: func(text string) { c.Log.Basicf("%s", logs.Verbatim(text)) }}
		document, documentErr := files.TextOf(c, in, s.Field)
		sheetFor, sheetErr := compiledFor(c, in, s.InField, s.SheetField, s.SheetFile, func(source string) (*xslt.Stylesheet, error) { return s.compile(c, source) })
		parameters, parametersErr := s.parameters(c, in)
		return func(values []value.Value) ([]value.Value, error) {
			var text string
			sheet, err := sheetFor(values)
			if options.Parameters = parameters(values); err == nil {
				text, _, err = sheet.Transform(c.Ctx, xmltree.ScannerOf(document(values)), options)
			}
			if err != nil {
				return nil, step.BadRow(s.Result, "XSLT01", err)
			}
			return append(values, value.OfString(text)), nil
		}, errors.Join(documentErr, sheetErr, parametersErr)
	}), nil
}
