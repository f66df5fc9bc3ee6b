package web

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spoon/engine/charset"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/value"
	"spoon/engine/webclient"
)

func init() {
	step.Register[SOAPLookup](spec.About{
		ID: "WebServiceLookup", Name: "Web services lookup", Category: "Lookup", Icon: "lookup/globe", SideEffects: true,
		Help: "Calls an operation of a SOAP 1.1 service for each row or group of rows, or once when it has no input and no arguments. " +
			"The WSDL gives the address. The names of the operation, its arguments and its results are typed in as the WSDL has them.",
		Differences: []string{
			"Arguments are escaped. Only one whose WS type is not simple may hold XML.",
			"The last rows are sent also when they do not fill a group, and the SOAP action is the one in the WSDL.",
			"A fault is reported with its text, a time's zone is honoured, and white space in the answer gives no empty rows.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// SOAPLookup calls a web service.
type SOAPLookup struct {
	URL       string `path:"wsURL" label:"URL of the WSDL" is:"vars,required" tab:"General"`
	Operation string `path:"wsOperation" label:"Operation" is:"required"`
	Request   string `path:"wsOperationRequest" label:"Operation request name" help:"Blank means the operation's name."`
	Namespace string `path:"wsOperationNamespace" label:"Namespace of the operation" is:"required"`
	GroupSize int    `path:"callStep" label:"Number of rows per call" default:"1000" new:"1" help:"Rows share a call only when there is an element around them."`
	Passing   bool   `path:"passingInputData" label:"Pass input data to output" new:"Y"`
	Access

	InContainer string      `path:"wsInFieldContainer" label:"Element around all rows" tab:"Arguments"`
	InElement   string      `path:"wsInFieldArgument" label:"Element around each row"`
	Arguments   []SOAPInput `path:"fieldsIn/field" label:"Arguments" fill:"input"`

	Compatible   bool         `path:"compatible" label:"v2.x/3.0 compatibility mode" default:"Y" new:"N" tab:"Results"`
	OutContainer string       `path:"wsOutFieldContainer" inert:"results are found by their own names"`
	OutElement   string       `path:"wsOutFieldArgument" label:"Element of each result" when:"Compatible"`
	Repeating    string       `path:"repeating_element" label:"Repeating element name" when:"!Compatible"`
	WholeReply   bool         `path:"reply_as_string" label:"Return the complete reply as a String" when:"!Compatible"`
	Results      []SOAPOutput `path:"fieldsOut/field" label:"Results"`
}

// SOAPInput is a field that is sent.
type SOAPInput struct {
	Name string `path:"name" label:"Field" is:"field,required"`
	SOAPElement
}

// SOAPOutput is a field from the answer.
type SOAPOutput struct {
	Name string `path:"name" label:"Field" is:"newfield,required"`
	SOAPElement
}

func (s *SOAPLookup) Layout(d *step.Design) (*row.Layout, error) {
	out := row.NewLayout()
	if s.Passing {
		out = d.In
	}
	for _, f := range s.Results {
		out = out.Add(value.TypeDefaults(f.Name, f.valueType()))
	}
	return out, nil
}

// soapCaller is a SOAPLookup at work.
type soapCaller struct {
	*SOAPLookup
	operation
	c      *step.Context
	client *webclient.Client

	out          *step.RowWriter
	header, body []byte // of the rows that wait for their call
	waiting      int
	passed       []value.Value // the last of them
}

func (s *SOAPLookup) Open(c *step.Context) (step.Work, error) {
	client, err := webclient.New(c.Scope, s.options())
	if err != nil {
		return nil, err
	}
	c.Closing(client)
	k := &soapCaller{SOAPLookup: s, c: c, client: client}
	eachRow := step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
		return k.bind(in)
	})
	return func() error {
		if err := eachRow(); err != nil {
			return err
		}
		if k.out == nil && len(s.Arguments) == 0 {
			in, err := c.Main().Layout()
			if err != nil {
				return err
			}
			layout, err := c.Layout(in)
			if err != nil {
				return err
			}
			k.out, k.waiting, k.passed = step.NewRowWriter(c, layout), 1, make([]value.Value, layout.Len()-len(s.Results))
			if err := k.describe(); err != nil {
				return err
			}
		}
		if k.waiting == 0 {
			return nil
		}
		return k.out.Finish(k.call())
	}, nil
}

func (k *soapCaller) describe() (err error) {
	var d description
	if err = d.load(k.c, k.client, k.URL); err == nil {
		k.operation, err = d.operation(k.Operation, k.Namespace)
	}
	return err
}

func (k *soapCaller) bind(in *row.Layout) (step.RowFunc, error) {
	places, spellers := make([]int, len(k.Arguments)), make([]speller, len(k.Arguments))
	for i, f := range k.Arguments {
		var err error
		if places[i], err = in.Find(f.Name); err != nil {
			return nil, err
		} else if spellers[i], err = f.speller(k.c.Values, in.Fields[places[i]]); err != nil {
			return nil, fmt.Errorf("field %q: %w", f.Name, err)
		}
	}
	return func(values []value.Value, out *step.RowWriter) error {
		k.body = appendTag(k.body, "<ns:", k.InElement)
		for i, f := range k.Arguments {
			if err := k.addArgument(f, spellers[i], values[places[i]]); err != nil {
				return fmt.Errorf("field %q: %w", f.Name, err)
			}
		}
		if k.body, k.out = appendTag(k.body, "</ns:", k.InElement), out; k.Passing {
			k.passed = slices.Clone(values)
		}
		if k.waiting++; k.waiting < k.GroupSize && len(k.Arguments) > 0 && k.InElement+k.InContainer != "" {
			return nil
		}
		return k.call()
	}, k.describe()
}

func appendTag(xml []byte, start, name string) []byte {
	if name == "" {
		return xml
	}
	return append(xml, start+name+">"...)
}

func (k *soapCaller) addArgument(f SOAPInput, spell speller, v value.Value) (err error) {
	to, name := &k.body, f.Element
	inHeader := slices.Contains(k.headers, name)
	if inHeader {
		if to = &k.header; k.waiting > 0 {
			return nil
		}
	}
	if k.qualified || inHeader {
		name = "ns:" + name
	}
	if k.c.Values.IsNull(v) {
		*to = append(*to, "<"+name+` xsi:nil="true"/>`...)
		return nil
	}
	*to, err = spell(appendTag(*to, "<", name), v)
	*to = appendTag(*to, "</", name)
	return err
}

func (k *soapCaller) envelope() ([]byte, error) {
	xml := []byte(`<?xml version="1.0" encoding="UTF-8"?><soapenv:Envelope xmlns:soapenv="http://schemas.xmlsoap.org/soap/envelope/"` +
		` xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"`)
	xml, err := xmltree.Escaper{Encoding: charset.UTF8}.Attribute(xml, "xmlns:ns", k.Namespace)
	request := cmp.Or(k.Request, k.Operation)
	xml = fmt.Appendf(xml, "><soapenv:Header>%s</soapenv:Header><soapenv:Body><ns:%s>", k.header, request)
	xml = appendTag(append(appendTag(xml, "<ns:", k.InContainer), k.body...), "</ns:", k.InContainer)
	return fmt.Appendf(xml, "</ns:%s></soapenv:Body></soapenv:Envelope>", request), err
}

func (k *soapCaller) call() error {
	envelope, err := k.envelope()
	if k.header, k.body, k.waiting = nil, nil, 0; err != nil {
		return err
	}
	response, err := k.client.Do(k.c.Ctx, webclient.Request{
		Method: "POST", URL: k.endpoint, Body: webclient.Bytes(envelope), ContentType: "text/xml;charset=UTF-8",
		Headers: []webclient.Pair{{Name: "SOAPAction", Value: `"` + k.action + `"`}},
	})
	if err != nil {
		return err
	}
	defer response.Close()
	text, err := response.Text(charset.UTF8)
	if err != nil {
		return err
	}
	t, err := xmltree.Builder{}.Build(xmltree.ScannerOf(text))
	if err != nil {
		return cmp.Or(response.Err(), fmt.Errorf("the answer from %s: %w", response.URL, err))
	}
	body := t.Child(t.Child(0, "Envelope"), "Body")
	switch fault := t.Child(t.Child(body, "Fault"), "faultstring"); {
	case fault != xmltree.None:
		return fmt.Errorf("%s answered with the fault: %s", response.URL, strings.TrimSpace(t.Text(fault)))
	case response.Err() != nil:
		return response.Err()
	case body == xmltree.None:
		return errors.New("the answer from " + response.URL + " is no SOAP envelope")
	case len(k.Results) == 0:
		return k.out.Add(k.passed...)
	case k.WholeReply && !k.Compatible:
		return k.addWholeReply(text)
	}
	return k.addResults(t, body)
}

func (k *soapCaller) addWholeReply(text string) error {
	if first := k.Results[0]; first.valueType() != value.String {
		return fmt.Errorf("the whole answer needs a field of the type string, which %q is not", first.Name)
	}
	return k.out.Add(append(slices.Clip(k.passed), value.OfString(text))...)
}

func (k *soapCaller) resultAt(name *xmltree.Name) int {
	return slices.IndexFunc(k.Results, func(f SOAPOutput) bool { return unprefixed(f.Element) == name.Local })
}

// addResults makes one row of the elements that are results, or else a row of the results in each element.
func (k *soapCaller) addResults(t *xmltree.Tree, body xmltree.Node) error {
	named := func(name string) []xmltree.Node {
		return slices.DeleteFunc(slices.Collect(t.Elements(body)), func(n xmltree.Node) bool { return t.Name(n).Local != unprefixed(name) })
	}
	response := t.Child(body, "")
	nodes, repeats := slices.Collect(t.Children(response)), true
	switch {
	case k.Compatible:
		nodes = named(cmp.Or(k.OutElement, k.Results[0].Element))
	case k.Repeating != "":
		nodes = named(k.Repeating)
	case len(k.Results) == 1 && response != xmltree.None && k.Results[0].Element == t.Name(response).Full:
		nodes = []xmltree.Node{response}
	default:
		repeats = false
	}
	isResult := func(n xmltree.Node) bool { return k.resultAt(t.Name(n)) >= 0 }
	if !repeats && slices.ContainsFunc(nodes, isResult) {
		return k.addRow(t, nodes)
	}
	for _, n := range nodes {
		parts := []xmltree.Node{n}
		if !isResult(n) {
			parts = slices.Collect(t.Children(n))
		}
		if slices.ContainsFunc(parts, isResult) {
			if err := k.addRow(t, parts); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k *soapCaller) addRow(t *xmltree.Tree, parts []xmltree.Node) (err error) {
	results := make([]value.Value, len(k.Results))
	for _, n := range parts {
		if at := k.resultAt(t.Name(n)); at >= 0 {
			if results[at], err = k.Results[at].read(k.c.Values, t, n); err != nil {
				return fmt.Errorf("field %q: %w", k.Results[at].Name, err)
			}
		}
	}
	return k.out.Add(slices.Concat(k.passed, results)...)
}
