package generate

import (
	"crypto/rand"
	"encoding/hex"
	mathrand "math/rand/v2"
	"strconv"

	"github.com/google/uuid"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[RandomValue](spec.About{
		ID: "RandomValue", Name: "Generate random value", Category: "Input", Icon: "input/random",
		Help:        "Adds fields with random values. With no hop to it, it makes one row.",
		Differences: []string{"The time-based UUID is version 7, which does not give away the machine's network address as Kettle's version 1 does."},
	}, step.Traits{Reads: step.ReadsNamed})
}

// RandomValue adds random fields.
type RandomValue struct {
	Fields []RandomField `path:"fields/field" label:"Fields"`
}

// RandomField is a field and its kind of value.
type RandomField struct {
	Name string `path:"name" label:"Name" is:"newfield,required"`
	Kind string `path:"type" label:"Type" is:"required" new:"random number" choices:"random number=Random number|random integer=Random integer|random string=Random string|random uuid=Universally Unique Identifier (UUID)|random uuid4=Universally Unique Identifier type 4 (UUID4)|random machmacmd5=Random Message Authentication Code (HmacMD5)|random machmacsha1=Random Message Authentication Code (HmacSHA1)"`
}

// drawer gives the field's description, and what draws its values.
func (f RandomField) drawer() (value.Meta, func() value.Value) {
	sized := func(t value.Type, length, precision int) value.Meta {
		m := value.TypeDefaults(f.Name, t)
		m.Length, m.Precision = length, precision
		return m
	}
	digest := func(size int) (value.Meta, func() value.Value) {
		return sized(value.String, 100, 0), func() value.Value {
			bytes := make([]byte, size)
			_, _ = rand.Read(bytes) // documented never to fail
			return value.OfString(hex.EncodeToString(bytes))
		}
	}
	switch f.Kind {
	case "random number":
		return sized(value.Number, 10, 5), func() value.Value { return value.OfFloat(mathrand.Float64()) }
	case "random integer":
		return sized(value.Integer, 10, 0), func() value.Value { return value.OfInt(int64(int32(mathrand.Uint32()))) }
	case "random string":
		return sized(value.String, 13, 0), func() value.Value { return value.OfString(strconv.FormatInt(mathrand.Int64(), 32)) }
	case "random uuid":
		return sized(value.String, 36, 0), func() value.Value { return value.OfString(uuid.Must(uuid.NewV7()).String()) }
	case "random machmacmd5":
		return digest(16)
	case "random machmacsha1":
		return digest(20)
	}
	return sized(value.String, 36, 0), func() value.Value { return value.OfString(uuid.NewString()) }
}

func (*RandomValue) Needs() step.Need { return step.NeedsPassed }

func (s *RandomValue) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In
	for _, f := range s.Fields {
		meta, _ := f.drawer()
		out = out.Add(meta)
	}
	return out, nil
}

func (s *RandomValue) Open(c *step.Context) (step.Work, error) {
	return addOrMake(c, func(_, _ *row.Layout) (step.Mapper, error) {
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			columns := b.Plus()
			for _, f := range s.Fields {
				meta, draw := f.drawer()
				column := value.NewColumn(meta.Type, b.Len)
				for i := range b.Len {
					column.Set(i, draw())
				}
				columns = append(columns, column)
			}
			return columns, nil
		}, nil
	}), nil
}
