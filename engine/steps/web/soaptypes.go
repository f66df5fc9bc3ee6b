package web

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/charset"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/value"
)

// SOAPElement is an element of a request or an answer.
type SOAPElement struct {
	Element string `path:"wsName" label:"WS name" is:"required"`
	Type    string `path:"xsdType" label:"WS type" is:"open" new:"string" choices:"string|int|integer|short|long|boolean|date|time|dateTime|double|float|decimal|base64Binary" help:"With any other type the field holds XML."`
}

func (e SOAPElement) kind() string { return strings.ToLower(e.Type) }

// valueType is as in Kettle, where a long or a float is a text.
func (e SOAPElement) valueType() value.Type {
	switch e.kind() {
	case "date", "time", "datetime":
		return value.Date
	case "int", "integer", "short":
		return value.Integer
	case "boolean":
		return value.Boolean
	case "double":
		return value.Number
	case "decimal":
		return value.BigNumber
	case "base64binary":
		return value.Binary
	}
	return value.String
}

func (e SOAPElement) isComplex() bool {
	return e.valueType() == value.String && e.kind() != "string" && e.kind() != "long" && e.kind() != "float"
}

func (e SOAPElement) timeLayout() string {
	return map[string]string{"date": time.DateOnly, "time": time.TimeOnly, "datetime": "2006-01-02T15:04:05"}[e.kind()]
}

// speller adds a value that is not null to a request.
type speller func(xml []byte, v value.Value) ([]byte, error)

func (e SOAPElement) speller(env *value.Env, field value.Meta) (speller, error) {
	to := field
	if to.Type = e.valueType(); to.Type != value.Date && to.Type != value.Boolean && (field.Type != value.Binary || to.Type != value.Binary) {
		to.Type = value.String
		if field.Type.IsNumeric() && e.kind() != "string" {
			to.Type = value.BigNumber
		}
	}
	converter, err := env.Converter(field, to)
	return func(xml []byte, v value.Value) ([]byte, error) {
		v, err := converter.Convert(v)
		switch {
		case err != nil || v.IsNull():
			return xml, err
		case to.Type == value.Date:
			return v.Time().In(env.Zone).AppendFormat(xml, e.timeLayout()), nil
		case to.Type == value.Boolean:
			return strconv.AppendBool(xml, v.Bool()), nil
		case to.Type == value.Binary:
			return base64.StdEncoding.AppendEncode(xml, []byte(v.Text())), nil
		case to.Type == value.BigNumber:
			reduced, _ := new(apd.Decimal).Reduce(v.Big())
			return reduced.Append(xml, 'f'), nil
		case e.isComplex() && isContent(v.Text()):
			return append(xml, v.Text()...), nil
		}
		return xmltree.Escaper{Encoding: charset.UTF8}.Text(xml, strings.TrimSpace(v.Text()))
	}, err
}

// isContent reports XML that stays inside its element.
func isContent(text string) bool { return xmltree.Check(strings.NewReader("<a>"+text+"</a>")) == nil }

func (e SOAPElement) read(env *value.Env, t *xmltree.Tree, n xmltree.Node) (value.Value, error) {
	text := strings.TrimSpace(t.Text(n))
	switch {
	case e.isComplex():
		return value.OfString(string(new(xmltree.Writer).Append(nil, t, n))), nil
	case t.Text(n) == "":
		return value.Null, nil
	case e.valueType() == value.String:
		return value.OfString(t.Text(n)), nil
	}
	v, err := e.parse(env.Zone, text)
	if err != nil {
		return v, fmt.Errorf("%q is no %s", text, e.Type)
	}
	return v, nil
}

func (e SOAPElement) parse(zone *time.Location, text string) (value.Value, error) {
	switch t := e.valueType(); {
	case t == value.Binary:
		return value.ParseCanonical(t, strings.Join(strings.Fields(text), ""))
	case t != value.Date:
		return value.ParseCanonical(t, text)
	}
	layout := e.timeLayout()
	if e.kind() == "time" {
		layout, text = "2006 "+layout, "1970 "+text
	}
	at, err := time.ParseInLocation(layout, text, zone)
	if err != nil {
		at, err = time.Parse(layout+"Z07:00", text)
	}
	if err == nil && e.kind() == "date" { // a day is the same in every zone
		at = time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, zone)
	}
	return value.OfDate(at), err
}
