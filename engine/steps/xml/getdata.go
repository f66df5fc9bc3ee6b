// Package xml holds the steps that read and write XML.
package xml

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spoon/engine/charset"
	"spoon/engine/documents"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/steps/xml/xpath"
	"spoon/engine/value"
)

func init() {
	step.Register[GetData](spec.About{
		ID: "getXMLData", Name: "Get data from XML", Category: "Input", Icon: "input/xml",
		Help: "Makes a row for each node that the loop XPath selects, in files, in a field or at a URL. Each field's XPath starts from that node. " +
			"A document is held in memory, unless a prune path is set.",
		Differences: []string{
			"A name with no prefix finds elements in a default namespace; Kettle finds none unless it is set to be namespace aware.",
			"The encoding is used for a file that declares none; Kettle ignores it.",
			"A token's value may hold quotes.",
			"An external entity is an error, and entities may not hold markup.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// GetData reads XML by XPath.
type GetData struct {
	InField bool   `path:"IsInFields" label:"XML source is defined in a field" tab:"File" inject:"IN_FIELD"`
	Field   string `path:"XmlField" label:"Get XML source from a field" is:"field,required" when:"InField" inject:"XML_FIELD"`
	IsFile  bool   `path:"IsAFile" label:"XML source is a filename" when:"InField" inject:"IN_FILE"`
	IsURL   bool   `path:"readurl" label:"Read source as URL" when:"InField" inject:"READ_URL" is:"beside"`
	files.List

	Loop         string `path:"loopxpath" label:"Loop XPath" is:"vars,required,suggested" tab:"Content" help:"Get fields proposes one when this is blank." inject:"LOOP_XPATH"`
	Encoding     string `path:"encoding" label:"Encoding" is:"encoding,vars" new:"UTF-8" help:"For a file that declares none." inject:"ENCODING"`
	SkipComments bool   `path:"ignorecomments" label:"Ignore comments" inject:"IGNORE_COMMENTS"`
	UseTokens    bool   `path:"usetoken" label:"Use token" help:"In a field's XPath, @_name- stands for the value of an earlier field." inject:"USE_TOKENS" is:"beside"`
	Prune        string `path:"prunePath" label:"Prune path to handle large files" is:"vars" when:"!InField" help:"Such as /orders/order: each of these elements is read, made into rows and forgotten." inject:"PRUNE_PATH"`
	Namespaces   bool   `path:"namespaceaware" inert:"names are found as the document spells them" inject:"NAMESPACE_AWARE"`
	Validating   bool   `path:"validating" label:"Validate XML" unsupported:"documents are not checked against a DTD or schema" inject:"VALIDATE"`
	documents.Content

	Fields []DataField `path:"fields/field" label:"Fields" tab:"Fields" fill:"own"`
	files.Details
}

// DataField is a field and the path to its value.
type DataField struct {
	Name    string `path:"name" label:"Name" is:"newfield,vars,required" inject:"INPUTFIELD_NAME"`
	Path    string `path:"xpath" label:"XPath" is:"vars,required" inject:"INPUTFIELD_XPATH"`
	Element string `path:"element_type" label:"Element" choices:"node=Node|attribute=Attribute" is:"open" default:"node" inject:"INPUTFIELD_ELEMENT_TYPE"`
	Result  string `path:"result_type" label:"Result type" choices:"valueof=Value of|singlenode=Single node" is:"loose" default:"valueof" inject:"INPUTFIELD_RESULT_TYPE"`
	files.FieldFormat
	Repeat bool `path:"repeat" label:"Repeat" default:"Y" new:"N" help:"An empty value takes that of the row before." inject:"INPUTFIELD_REPEAT"`
}

// path is the XPath with the @ that an attribute may be given without. Old files spell the kind "attribut".
func (f DataField) path() string {
	last := strings.LastIndexByte(f.Path, '/') + 1
	if !strings.HasPrefix(strings.ToLower(f.Element), "attribut") || strings.HasPrefix(f.Path[last:], "@") {
		return f.Path
	}
	return f.Path[:last] + "@" + f.Path[last:]
}

func (s *GetData) reader() *documents.Reader {
	r := &documents.Reader{
		List: s.List, InField: s.InField, Field: s.Field, IsFile: s.IsFile, IsURL: s.IsURL,
		Content: s.Content, Details: s.Details, RepeatEmpty: true, ErrorCode: "GetXMLData001",
	}
	for _, field := range s.Fields {
		r.Fields = append(r.Fields, documents.Field{Meta: field.Meta(field.Name), Repeat: field.Repeat})
	}
	return r
}

func (s *GetData) Layout(d *step.Design) (*row.Layout, error) { return s.reader().Layout(d) }

// picker finds the fields' values in a document.
type picker struct {
	*GetData
	env           *value.Env
	encoding      charset.Charset
	loop          *xpath.Expr
	paths         []*xpath.Expr
	group         *xpath.Group    // of the paths
	scanner       xmltree.Scanner // for the documents in a field
	missingIsNull bool
}

func fromRoot(path string) string {
	if path = strings.TrimSpace(path); strings.HasPrefix(path, "/") || strings.HasPrefix(path, "(") {
		return path
	}
	return "/" + path
}

func compileNodes(path string, variables int) (*xpath.Expr, error) {
	e, err := xpath.Compile(path, variables)
	if err != nil {
		return nil, err
	}
	return e, e.DemandNodes()
}

func (s *GetData) Open(c *step.Context) (step.Work, error) {
	p := &picker{GetData: s, env: c.Values}
	p.missingIsNull, _ = value.ParseBool(c.Vars.Get("KETTLE_XML_MISSING_TAG_YIELDS_NULL_VALUE"))
	var encodingErr, err error
	p.encoding, encodingErr = charset.For(c.Scope, cmp.Or(s.Encoding, "UTF-8"))
	p.loop, err = compileNodes(fromRoot(s.Loop), 0)
	if err := errors.Join(encodingErr, err); err != nil {
		return nil, err
	}
	for i, field := range s.Fields {
		compile := xpath.Compile
		if field.Result == "singlenode" {
			compile = compileNodes
		}
		path, err := compile(s.withVariables(field.path(), i), i)
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", field.Name, err)
		}
		p.paths = append(p.paths, path)
	}
	p.group = xpath.NewGroup(p.paths)
	return s.reader().Open(c, p.read)
}

// withVariables turns the tokens for the first n fields into XPath variables.
func (s *GetData) withVariables(path string, n int) string {
	for i := 0; i < n && s.UseTokens; i++ {
		token := "@_" + s.Fields[i].Name + "-"
		for at := len(path) - len(token); at >= 0; at-- {
			if at+len(token) <= len(path) && strings.EqualFold(path[at:at+len(token)], token) {
				path = path[:at] + "$" + strconv.Itoa(i) + " " + path[at+len(token):]
			}
		}
	}
	return path
}

func (p *picker) scannerFor(doc *documents.Document) (*xmltree.Scanner, error) {
	if doc.Data == nil {
		p.scanner.Restart(doc.Text)
		return &p.scanner, nil
	}
	text, err := xmltree.Decode(doc.Data, p.encoding)
	return xmltree.NewScanner(text), err
}

func (p *picker) read(doc *documents.Document, out *documents.Output) error {
	scanner, err := p.scannerFor(doc)
	if err != nil {
		return err
	}
	addRows := func(tree *xmltree.Tree, nodes []xmltree.Node) error {
		return out.Add(doc, len(nodes), func(t *documents.Table, from, to int) { p.fill(t, tree, nodes[from:to]) })
	}
	builder := xmltree.Builder{SkipComments: p.SkipComments}
	if strings.TrimSpace(p.Prune) == "" || p.InField {
		tree, err := builder.Build(scanner)
		if err != nil {
			return err
		}
		return addRows(tree, p.loop.Nodes(xpath.Context{Tree: tree}))
	}
	for name := range strings.SplitSeq(fromRoot(p.Prune)[1:], "/") {
		builder.Prune = append(builder.Prune, name[strings.IndexByte(name, ':')+1:])
	}
	isLoop := fromRoot(p.Prune) == fromRoot(p.Loop)
	builder.Pruned = func(tree *xmltree.Tree, element xmltree.Node) error {
		nodes := []xmltree.Node{element}
		if !isLoop {
			nodes = p.loop.Nodes(xpath.Context{Tree: tree})
		}
		if err := addRows(tree, nodes); err != nil {
			return err
		}
		return out.Wait() // the tree is about to change
	}
	_, err = builder.Build(scanner)
	return err
}

// picked is a field's last value, which rows that share an ancestor may share too.
type picked struct {
	anchor xmltree.Node
	text   string
	found  bool
}

func (p *picker) fill(t *documents.Table, tree *xmltree.Tree, nodes []xmltree.Node) {
	last := slices.Repeat([]picked{{anchor: xmltree.None}}, len(p.paths))
	c, grouped := xpath.Context{Tree: tree}, make([]xmltree.Node, len(p.paths))
	for _, c.Node = range nodes {
		c.Variables = c.Variables[:0]
		p.group.First(tree, c.Node, grouped)
		for i, path := range p.paths {
			v := &last[i]
			if p.group.Has(i) {
				v.text, v.found = p.textOf(i, tree, grouped[i])
			} else if anchor := path.Anchor(tree, c.Node); anchor != v.anchor || anchor == xmltree.None {
				v.anchor = anchor
				v.text, v.found = p.pick(i, c)
			}
			if v.found || !p.missingIsNull {
				t.Text(i, v.text)
			} else {
				t.Null(i)
			}
			if p.UseTokens {
				c.Variables = append(c.Variables, tokenText(p.env, t.Last(i)))
			}
		}
		t.EndRow()
	}
}

// tokenText is a value as it takes part in an XPath.
func tokenText(env *value.Env, v value.Value) string {
	if v.IsNull() {
		return ""
	}
	return string(env.AppendJavaString(nil, v))
}

func (p *picker) pick(field int, c xpath.Context) (text string, found bool) {
	if p.Fields[field].Result != "singlenode" {
		return p.paths[field].Text(c)
	}
	return p.textOf(field, c.Tree, p.paths[field].First(c))
}

func (p *picker) textOf(field int, tree *xmltree.Tree, n xmltree.Node) (text string, found bool) {
	switch {
	case n == xmltree.None:
		return "", false
	case p.Fields[field].Result != "singlenode":
		return tree.Text(n), true
	}
	return string(new(xmltree.Writer).Append(nil, tree, n)), true
}
