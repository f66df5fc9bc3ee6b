package files

import (
	"errors"
	"fmt"

	"spoon/engine/entry"
	"spoon/engine/spec"
	"spoon/engine/steps/xml/xsd"
)

func init() {
	entry.Register[Validator](spec.About{
		ID: "XSD_VALIDATOR", Name: "XSD validator", Category: "XML", Icon: "xml/validate",
		Help: "Succeeds when an XML file fits a schema. " + xsd.Scope,
	}, entry.Traits{})
}

// Validator validates a file.
type Validator struct {
	Document string `path:"xmlfilename" label:"XML file name" is:"file,vars,required"`
	Schema   string `path:"xsdfilename" label:"XSD file name" is:"file,vars,required"`
	Entities bool   `path:"allowExternalEntities" inert:"external entities are never read"`
}

func (s *Validator) Run(c *entry.Context) (bool, error) {
	document, documentErr := c.File(s.Document)
	schemaFile, err := c.File(s.Schema)
	if err = errors.Join(documentErr, err); err != nil {
		return false, err
	}
	schema, err := xsd.Load(c.Ctx, c.Vars, schemaFile)
	if err != nil {
		return false, err
	}
	content, err := document.Until(c.Ctx).Open()
	if err != nil {
		return false, err
	}
	defer content.Close()
	if err := schema.ValidateFile(c.Ctx, content); err != nil {
		return false, fmt.Errorf("%s is not valid: %w", document, err)
	}
	return true, nil
}
