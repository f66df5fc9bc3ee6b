package mongodb

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"go.mongodb.org/mongo-driver/v2/bson"

	"spoon/engine/value"
)

const quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

// The pieces of the shell's JSON that strict JSON spells otherwise: strings, ObjectId("...") and its like, and bare keys.
var shellPiece = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(quoted + `|(?:new\s+)?(?:ObjectId|ISODate|Date)\(\s*(?:` + quoted + `)\s*\)|[\pL\pN_$.]+\s*:`)
})

func strictPiece(piece string) string {
	switch last := piece[len(piece)-1]; last {
	case '"', '\'':
		inside := strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(piece[1 : len(piece)-1])
		return `"` + inside + `"`
	case ')':
		function, argument, _ := strings.Cut(piece[:len(piece)-1], "(")
		key := "$date"
		if strings.HasSuffix(function, "ObjectId") {
			key = "$oid"
		}
		return `{"` + key + `":` + strictPiece(strings.TrimSpace(argument)) + "}"
	}
	return `"` + strings.TrimSpace(piece[:len(piece)-1]) + `":`
}

// parse reads one value of MongoDB's extended JSON, in which keys need no quotes and strings may have single ones.
func parse(text string) (any, error) {
	strict := text
	if !json.Valid([]byte(text)) {
		strict = shellPiece().ReplaceAllStringFunc(text, strictPiece)
	}
	var wrapper bson.D
	err := json.Unmarshal([]byte(strict), new(json.RawMessage)) // the driver would ignore what follows a value
	if err == nil {
		err = bson.UnmarshalExtJSON([]byte(`{"v":`+strict+"}"), false, &wrapper)
	}
	if err != nil {
		return nil, fmt.Errorf("%.200q is not JSON: %w", text, err)
	}
	return wrapper[0].Value, nil
}

// parseDocument is parse for an object. Blank text is an empty one.
func parseDocument(text string) (bson.D, error) {
	v, err := parse(text)
	document, ok := v.(bson.D)
	switch {
	case strings.TrimSpace(text) == "":
		return bson.D{}, nil
	case err == nil && !ok:
		err = fmt.Errorf("%.200q is not a JSON object", text)
	}
	return document, err
}

// parseList reads values with commas between them, in brackets or not.
func parseList(text string) (bson.A, error) {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "[") {
		text = "[" + text + "]"
	}
	v, err := parse(text)
	list, _ := v.(bson.A)
	return list, err
}

var fieldOrString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(quoted + `|\?\{[^}]*\}`) })
var fieldReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\?\{[^}]*\}`) })

// substitute replaces each ?{field}. Between quotes the value stays text; elsewhere it is JSON, which is what the user asks for.
func substitute(query string, textOf func(field string) (string, error)) (_ string, failure error) {
	replace := func(reference string) string {
		text, err := textOf(reference[2 : len(reference)-1])
		if err != nil {
			failure = err
		}
		return text
	}
	query = fieldOrString().ReplaceAllStringFunc(query, func(piece string) string {
		if piece[0] == '?' {
			return replace(piece)
		}
		return fieldReference().ReplaceAllStringFunc(strictPiece(piece), func(reference string) string {
			text := appendString(nil, replace(reference))
			return string(text[1 : len(text)-1])
		})
	})
	return query, failure
}

func appendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, c := range []byte(text) {
		switch at := strings.IndexByte("\"\\\b\n\r\t", c); {
		case at >= 0:
			dst = append(dst, '\\', `"\bnrt`[at])
		case c < ' ':
			dst = fmt.Appendf(dst, `\u%04x`, c)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

const isoMillis = "2006-01-02T15:04:05.000Z"

// appendJSON writes a value as the Java driver in Kettle does, so that the steps after it find the same paths.
func appendJSON(dst []byte, env *value.Env, v bson.RawValue) []byte {
	switch v.Type {
	case bson.TypeEmbeddedDocument, bson.TypeArray:
		brackets := "{}"
		if v.Type == bson.TypeArray {
			brackets = "[]"
		}
		dst = append(dst, brackets[0], ' ')
		elements, _ := bson.Raw(v.Value).Elements() // the server sends only valid documents
		for i, e := range elements {
			if i > 0 {
				dst = append(dst, " , "...)
			}
			if v.Type != bson.TypeArray {
				dst = append(appendString(dst, e.Key()), " : "...)
			}
			dst = appendJSON(dst, env, e.Value())
		}
		return append(dst, brackets[1])
	case bson.TypeString:
		return appendString(dst, v.StringValue())
	case bson.TypeInt32, bson.TypeInt64:
		return strconv.AppendInt(dst, v.AsInt64(), 10)
	case bson.TypeDouble:
		return env.AppendJavaString(dst, value.OfFloat(v.Double()))
	case bson.TypeNull:
		return append(dst, " null "...)
	case bson.TypeObjectID:
		return fmt.Appendf(dst, `{ "$oid" : %q}`, v.ObjectID().Hex())
	case bson.TypeDateTime:
		return fmt.Appendf(dst, `{ "$date" : %q}`, v.Time().UTC().Format(isoMillis))
	case bson.TypeBinary:
		subtype, data := v.Binary()
		return fmt.Appendf(dst, `{ "$binary" : %q , "$type" : "%02x"}`, base64.StdEncoding.EncodeToString(data), subtype)
	}
	return append(dst, v.String()...)
}
