package mongodb

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cockroachdb/apd/v3"
	"go.mongodb.org/mongo-driver/v2/bson"

	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

var writingStage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(out|merge)["']?\s*:`) })

// reader turns documents into rows.
type reader struct {
	env     *value.Env
	columns []column
	array   path // the one whose elements each give a row, if any
	values  []value.Value
}

type column struct {
	InputField
	path      path
	inElement bool // the path starts at an element of the array
	casts     map[value.Type]func(value.Value) (value.Value, error)
}

func newReader(env *value.Env, fields []InputField) (*reader, error) {
	r := &reader{env: env, values: make([]value.Value, len(fields))}
	for _, f := range fields {
		p, err := parsePath(strings.TrimPrefix(f.Path, "$"))
		if err != nil {
			return nil, err
		}
		c := column{InputField: f, path: p, casts: map[value.Type]func(value.Value) (value.Value, error){}}
		if at := slices.Index(p, segment{"*", true}); at >= 0 {
			if r.array != nil && !slices.Equal(r.array, p[:at]) || slices.Contains(p[at+1:], p[at]) {
				return nil, fmt.Errorf("%s expands a second array, and only one can give rows", f.Path)
			}
			r.array, c.path, c.inElement = p[:at], p[at+1:], true
		}
		r.columns = append(r.columns, c)
	}
	return r, nil
}

// rows gives a document's rows. One whose array is missing or empty gives a row too.
func (r *reader) rows(document bson.Raw, add func(...value.Value) error) (err error) {
	whole := bson.RawValue{Type: bson.TypeEmbeddedDocument, Value: document}
	var elements []bson.RawValue
	if array, ok := r.array.find(whole).ArrayOK(); ok {
		if elements, err = array.Values(); err != nil {
			return err
		}
	}
	if len(elements) == 0 {
		elements = []bson.RawValue{{}}
	}
	for n, element := range elements {
		for i, c := range r.columns {
			if c.inElement {
				r.values[i], err = c.read(r.env, c.path.find(element))
			} else if n == 0 {
				r.values[i], err = c.read(r.env, c.path.find(whole))
			}
			if err != nil {
				return fmt.Errorf("the field %s of document %s: %w", c.Name, document.Lookup("_id"), err)
			}
		}
		if err := add(r.values...); err != nil {
			return err
		}
	}
	return nil
}

// natural is a value in the type that suits it best.
func natural(env *value.Env, v bson.RawValue) value.Value {
	switch v.Type {
	case 0, bson.TypeNull, bson.TypeUndefined:
		return value.Null
	case bson.TypeString:
		return value.OfString(v.StringValue())
	case bson.TypeInt32, bson.TypeInt64:
		return value.OfInt(v.AsInt64())
	case bson.TypeDouble:
		return value.OfFloat(v.Double())
	case bson.TypeBoolean:
		return value.OfBool(v.Boolean())
	case bson.TypeDateTime:
		return value.OfMillis(v.DateTime())
	case bson.TypeObjectID:
		return value.OfString(v.ObjectID().Hex())
	case bson.TypeBinary:
		_, data := v.Binary()
		return value.OfBytes(data)
	case bson.TypeDecimal128:
		if d, _, err := apd.NewFromString(v.Decimal128().String()); err == nil && d.Form == apd.Finite {
			return value.OfBig(d)
		}
	}
	return value.OfString(string(appendJSON(nil, env, v)))
}

func (c column) read(env *value.Env, raw bson.RawValue) (value.Value, error) {
	v := natural(env, raw)
	if v.IsNull() || v.Type() == c.Type {
		return v, nil
	}
	if c.casts[v.Type()] == nil {
		cast, err := newCast(env, v.Type(), value.NewMeta(c.Name, c.Type))
		if err != nil {
			return v, err
		}
		c.casts[v.Type()] = cast
	}
	return c.casts[v.Type()](v)
}

func newCast(env *value.Env, from value.Type, to value.Meta) (func(value.Value) (value.Value, error), error) {
	switch {
	case from == value.String:
		parser, err := env.Parser(to)
		return func(v value.Value) (value.Value, error) { return parser.Parse(v.Text()) }, err
	case to.Type == value.String && from != value.Binary:
		return func(v value.Value) (value.Value, error) {
			return value.OfString(string(env.AppendJavaString(nil, v))), nil
		}, nil
	}
	there, thereErr := env.Converter(value.NewMeta(to.Name, from), to)
	if to.Type != value.Integer || !from.IsNumeric() {
		return there.Convert, thereErr
	}
	same, err := env.Comparer(value.NewMeta("", from), to)
	return func(v value.Value) (value.Value, error) {
		whole, err := there.Convert(v)
		if err != nil {
			return whole, err
		}
		if order, err := same.Compare(v, whole); err != nil || order != 0 {
			return whole, fmt.Errorf("%s is not an Integer", value.Display(v))
		}
		return whole, nil
	}, errors.Join(thereErr, err)
}

// GetFields lists the values in the first hundred documents.
func (s *Input) GetFields(d *step.Design, _ string) error {
	expanded := spec.Expand(s, d.Vars.Expand)
	if expanded.HasSideEffects() {
		return errors.New("the pipeline writes a collection, so it is not run to find its fields")
	}
	own, err := expanded.readOptions()
	if err != nil {
		return err
	}
	collection, err := expanded.connect(d.Ctx, d.Scope, expanded.place(), own)
	if err != nil {
		return err
	}
	defer disconnect(collection)
	sample, enough, n := sample{env: d.Values}, errors.New("enough"), 0
	err = expanded.each(d.Ctx, collection, expanded.Query, expanded.Projection, func(document bson.Raw) error {
		sample.add("", "$", bson.RawValue{Type: bson.TypeEmbeddedDocument, Value: document})
		if n++; n == 100 {
			return enough
		}
		return nil
	})
	if err != nil && !errors.Is(err, enough) {
		return err
	}
	s.Fields = sample.fields
	return nil
}

type sample struct {
	env    *value.Env
	fields []InputField
}

// add notes the values inside v, and of an array the first.
func (s *sample) add(name, path string, v bson.RawValue) {
	switch v.Type {
	case bson.TypeEmbeddedDocument:
		elements, _ := v.Document().Elements()
		for _, e := range elements {
			s.add(strings.TrimPrefix(name+"."+e.Key(), "."), path+"."+e.Key(), e.Value())
		}
		return
	case bson.TypeArray:
		s.add(name, path+"[0]", bson.Raw(v.Value).Lookup("0"))
		return
	}
	t, at := natural(s.env, v).Type(), slices.IndexFunc(s.fields, func(f InputField) bool { return f.Path == path })
	switch {
	case t == value.None:
	case at < 0:
		s.fields = append(s.fields, InputField{name, path, t})
	case s.fields[at].Type != t:
		wider, ok := t.Wider(s.fields[at].Type)
		if s.fields[at].Type = wider; !ok {
			s.fields[at].Type = value.String
		}
	}
}
