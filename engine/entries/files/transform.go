package files

import (
	"fmt"

	"spoon/engine/charset"
	"spoon/engine/entry"
	"spoon/engine/logs"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/steps/xml/xpath"
	"spoon/engine/steps/xml/xslt"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[Transform](spec.About{
		ID: "XSLT", Name: "XSL transformation", Category: "XML", Icon: "xml/convert", SideEffects: true,
		Help:        "Applies a stylesheet to an XML file, and writes the result to another. " + xslt.Scope,
		Differences: []string{xslt.Difference, "A file with a unique name is made when that is chosen; Kettle overwrites the old one."},
	}, entry.Traits{})
}

// Transform applies a stylesheet to files.
type Transform struct {
	FromRows    bool   `path:"filenamesfromprevious" label:"Get filenames from previous result" tab:"General"`
	Source      string `path:"xmlfilename" label:"XML file name" is:"file,vars,required" when:"!FromRows"`
	Sheet       string `path:"xslfilename" label:"XSL file name" is:"file,vars,required" when:"!FromRows"`
	Target      string `path:"outputfilename" label:"Output filename" is:"outfile,vars,required" when:"!FromRows"`
	IfExists    int    `path:"iffileexists" label:"If file exists" default:"-1" new:"1" is:"loose" choices:"0=Create a file with a unique name|1=Do nothing|2=Fail|-1=Overwrite"`
	AddToResult bool   `path:"addfiletoresult" label:"Add output filename to result"`
	Factory     string `path:"xsltfactory" new:"JAXP" inert:"there is one XSLT processor"`

	Output     []xslt.OutputProperty `path:"outputproperties/outputproperty" label:"Output properties" tab:"Advanced"`
	Parameters []SheetValue          `path:"parameters/parameter" label:"Parameters"`
}

// SheetValue is the value of a stylesheet's parameter.
type SheetValue struct {
	Name  string `path:"name" label:"Parameter name" is:"vars,required"`
	Value string `path:"field" label:"Value" is:"vars"`
}

func (s *Transform) Run(c *entry.Context) (bool, error) {
	items, err := entry.Listed(c, [][]string{{s.Source, s.Sheet, s.Target}}, s.FromRows, 3, func(names []string) []string { return names })
	if err != nil {
		return false, err
	}
	tally := c.NewTally(entry.IfNoErrors, "")
	for _, names := range items {
		tally.Count(s.transform(c, names))
	}
	return tally.Outcome()
}

func (s *Transform) transform(c *entry.Context, names []string) (err error) {
	var files [3]vfs.File
	for i := range files {
		if files[i], err = c.File(names[i]); err != nil {
			return err
		}
	}
	data, err := s.apply(c, files[0], files[1])
	if err != nil {
		return err
	}
	target := files[2]
	switch exists, err := target.Exists(); {
	case err != nil, exists && s.IfExists == 1:
		return err
	case exists && s.IfExists == 2:
		return fmt.Errorf("%s exists already", target)
	case exists && s.IfExists == 0:
		if target, err = (entry.Stamp{Date: true, Time: true, BeforeExtension: true}).Unused(c, target); err != nil {
			return err
		}
	}
	if err = target.WriteAll(data); err == nil && s.AddToResult {
		c.AddFiles(result.GeneralFile, target)
	}
	return err
}

func (s *Transform) apply(c *entry.Context, source, sheetFile vfs.File) ([]byte, error) {
	sheet, err := xslt.Load(c.Ctx, c.Vars, sheetFile)
	if err != nil {
		return nil, err
	}
	content, err := source.Until(c.Ctx).Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	document, err := xmltree.Decode(content, charset.UTF8)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	options := xslt.Options{Parameters: map[string]xpath.Value{}, Output: s.Output, Message: func(text string) { c.Log.Basicf("%s", logs.Verbatim(text)) }}
	for _, p := range s.Parameters {
		options.Parameters[p.Name] = xpath.Value{Kind: xpath.String, Text: p.Value}
	}
	text, encoding, err := sheet.Transform(c.Ctx, xmltree.NewScanner(document), options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return encoding.Encode(text)
}
