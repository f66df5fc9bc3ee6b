// Package json holds the steps that read and write JSON, and read YAML.
package json

import (
	"spoon/engine/documents"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
)

func init() {
	step.Register[Input](spec.About{
		ID: "JsonInput", Name: "JSON input", Category: "Input", Icon: "input/json",
		Help: "Makes rows from JSON in files, in a field or at a URL. Each field has a JSONPath, such as `$.orders[*].id`; " +
			"the first values that the paths find make the first row, and so on.",
		Differences: []string{
			"An item whose values are all null is a row; Kettle drops it.",
			"An empty file that is ignored gives no row.",
			"Several values in one document, as in JSON Lines, are all read; Kettle reads only the first.",
			"Text that is not JSON is an error; Kettle takes most such text for a string, and gives a row of nulls.",
			"Variables in a URL from a field are not expanded, so that a row cannot send them to a server.",
			"Paths of the form `$.list[*].field` over one list never mix the values of different items.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// Input reads JSON.
type Input struct {
	InField   bool   `path:"IsInFields" label:"Source is from a previous step" tab:"File" inject:"SOURCE_IN_FIELD"`
	Field     string `path:"valueField" label:"Select field" is:"field,required" when:"InField" inject:"SOURCE_FIELD_NAME"`
	IsFile    bool   `path:"IsAFile" label:"Use field as file names" when:"InField" inject:"SOURCE_FIELD_IS_FILENAME"`
	IsURL     bool   `path:"readurl" label:"Read source as URL" when:"InField" inject:"READ_SOURCE_AS_URL" is:"beside"`
	DropField bool   `path:"removeSourceField" label:"Do not pass field downstream" when:"InField" inject:"REMOVE_SOURCE_FIELDS"`
	files.List

	documents.Content
	IgnoreMissing bool `path:"ignoreMissingPath" label:"Ignore missing path" new:"Y" inject:"IGNORE_MISSING_PATH"`
	LeafIsNull    bool `path:"defaultPathLeafToNull" label:"Default path leaf to null" default:"Y"`
	ParentIsNull  bool `path:"defaultPathParentToNull" label:"A missing parent gives null too" when:"LeafIsNull" new:"Y" help:"For paths such as $.orders[*].address.city, where some orders have no address. Kettle lacks this setting, and fails there." is:"beside"`

	Fields []InputField `path:"fields/field" label:"Fields" tab:"Fields" fill:"own"`
	files.Details
}

// InputField is a field and the path to its values.
type InputField struct {
	Name string `path:"name" label:"Name" is:"newfield,vars,required" inject:"FIELD_NAME"`
	Path string `path:"path" label:"Path" is:"vars,required" inject:"FIELD_PATH"`
	files.FieldFormat
	Repeat bool `path:"repeat" label:"Repeat" default:"Y" new:"N" inject:"FIELD_REPEAT" help:"A null takes the value of the row before."`
}

func (s *Input) reader() *documents.Reader {
	r := &documents.Reader{
		List: s.List, InField: s.InField, Field: s.Field, IsFile: s.IsFile, IsURL: s.IsURL, DropField: s.DropField,
		Content: s.Content, Details: s.Details, ErrorCode: "JsonInput001", RejectInput: true,
	}
	for _, field := range s.Fields {
		r.Fields = append(r.Fields, documents.Field{Meta: field.Meta(field.Name), Repeat: field.Repeat})
	}
	return r
}

func (s *Input) Layout(d *step.Design) (*row.Layout, error) { return s.reader().Layout(d) }

func (s *Input) Open(c *step.Context) (step.Work, error) {
	p, err := newPicker(c, s)
	if err != nil {
		return nil, err
	}
	return s.reader().Open(c, p.read)
}
