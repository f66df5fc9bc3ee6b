package json

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"spoon/engine/charset"
	"spoon/engine/documents"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[YamlInput](spec.About{
		ID: "YamlInput", Name: "YAML input", Category: "Input", Icon: "input/tree",
		Help: "Makes a row of each YAML document, or of each item of one that is a list. A field takes the value of its key. " +
			"When an item has none of the keys, the first field takes all of it, for another YAML input to read.",
		Differences: []string{
			"The items of a list are read by their keys; Kettle does so only for a list of one.",
			"A String field keeps a whole number or a date as it is written, so 0123 is not 83.",
			"Quoted text is converted by the field's mask.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
	files.RegisterProposer(documents.Proposer("YamlInput", func(s *YamlInput) *files.List { return &s.List }), "yaml", "yml")
}

// YamlInput reads YAML.
type YamlInput struct {
	InField bool   `path:"IsInFields" label:"Source is defined in a field" tab:"File"`
	Field   string `path:"YamlField" label:"Get source from a field" is:"field,required" when:"InField"`
	IsFile  bool   `path:"IsAFile" label:"Source is a filename" when:"InField"`
	files.List
	documents.Content
	Encoding string      `path:"encoding" inert:"YAML is Unicode"`
	Validate bool        `path:"validating" inert:"YAML has no schema to check"`
	Fields   []YamlField `path:"fields/field" label:"Fields" tab:"Fields" fill:"own"`
}

// YamlField is a field and its key.
type YamlField struct {
	Name string `path:"name" label:"Name" is:"newfield,vars,required"`
	Key  string `path:"path" label:"Key" is:"vars" help:"Blank takes the whole item."`
	files.FieldFormat
}

func (s *YamlInput) reader() *documents.Reader {
	r := &documents.Reader{
		List: s.List, InField: s.InField, Field: s.Field, IsFile: s.IsFile, Content: s.Content, ErrorCode: "YamlInput001", RejectInput: true,
	}
	for _, field := range s.Fields {
		r.Fields = append(r.Fields, documents.Field{Meta: field.Meta(field.Name)})
	}
	return r
}

func (s *YamlInput) Layout(d *step.Design) (*row.Layout, error) { return s.reader().Layout(d) }

func (s *YamlInput) Open(c *step.Context) (step.Work, error) {
	return s.reader().Open(c, func(doc *documents.Document, out *documents.Output) error {
		data := doc.Data
		if data == nil {
			data = strings.NewReader(doc.Text)
		}
		items, err := yamlItems(data)
		if err != nil {
			return err
		}
		return out.Add(doc, len(items), func(t *documents.Table, from, to int) {
			for _, item := range items[from:to] {
				s.addRow(t, item)
			}
		})
	})
}

// yamlItem is what a row is made from.
type yamlItem struct {
	*yaml.Node
	listed bool
}

func yamlItems(data io.Reader) (items []yamlItem, err error) {
	aliases := aliasResolver{budget: mostAliased}
	for decoder := yaml.NewDecoder(charset.UTF8.NewReader(data)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return items, nil
		} else if err != nil {
			return nil, err
		}
		root, err := aliases.resolve(doc.Content[0], 0, false)
		switch {
		case err != nil:
			return nil, fmt.Errorf("the document at line %d: %w", doc.Line, err)
		case root.Kind == yaml.SequenceNode:
			for _, item := range root.Content {
				items = append(items, yamlItem{item, true})
			}
		case root.Tag != "!!null":
			items = append(items, yamlItem{root, root.Kind != yaml.MappingNode})
		}
	}
}

func (s *YamlInput) addRow(t *documents.Table, item yamlItem) {
	values, found := make([]*yaml.Node, len(s.Fields)), false
	for i, field := range s.Fields {
		if values[i] = item.Node; field.Key != "" {
			values[i] = valueOfKey(item.Node, field.Key)
		}
		found = found || values[i] != nil
	}
	if !found && item.listed && len(values) > 0 {
		values[0] = item.Node
	}
	for i, v := range values {
		if v == nil || v.Tag == "!!null" {
			t.Null(i)
		} else if text, ok := plainValue(v, s.Fields[i].Type); ok {
			t.Plain(i, text)
		} else {
			t.Text(i, yamlText(v))
		}
	}
	t.EndRow()
}

// GetFields proposes the keys of the first file.
func (s *YamlInput) GetFields(d *step.Design, _ string) error {
	var items []yamlItem
	if err := documents.Sample(d, s.List, func(data io.Reader) (err error) { items, err = yamlItems(data); return err }); err != nil {
		return err
	}
	var keys []string
	types := map[string]value.Type{}
	for _, item := range items[:min(len(items), documents.SampleRows)] {
		pairs := item.Content
		if item.Kind != yaml.MappingNode {
			pairs = []*yaml.Node{{Value: "Value"}, item.Node}
		}
		for i := 0; i < len(pairs); i += 2 {
			key := pairs[i].Value
			if _, known := types[key]; !known {
				keys = append(keys, key)
			}
			types[key] = widen(types[key], typeOf(pairs[i+1]))
		}
	}
	s.Fields = nil
	for _, key := range keys {
		m := value.NewMeta(key, cmp.Or(types[key], value.String))
		s.Fields = append(s.Fields, YamlField{key, key, files.FormatOf(m)})
	}
	return nil
}

func widen(a, b value.Type) value.Type {
	switch {
	case a == b || b == value.None:
		return a
	case a == value.None:
		return b
	case a.IsNumeric() && b.IsNumeric():
		return value.Number
	}
	return value.String
}
