package js

import (
	"math"
	"strconv"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ftoa"

	"spoon/engine/script/jdk"
	"spoon/engine/value"
	"spoon/engine/value/numberformat"
)

type kind uint8

const (
	undefinedKind kind = iota
	nullKind
	booleanKind
	numberKind
	textKind
	dateKind  // Java's, as a field is
	otherKind // only goja knows what to do with it
)

// plain is a JavaScript value that needs no memory of its own.
type plain struct {
	kind kind
	n    float64 // also a Boolean as 0 or 1, and a date's milliseconds
	s    string
}

var other = plain{kind: otherKind}

func ofNumber(x float64) plain { return plain{kind: numberKind, n: x} }
func ofString(s string) plain  { return plain{kind: textKind, s: s} }

func ofBool(b bool) plain {
	if b {
		return plain{kind: booleanKind, n: 1}
	}
	return plain{kind: booleanKind}
}

func exactly(k kind, n int64) plain {
	if n > largestExact || n < -largestExact {
		return other
	}
	return plain{kind: k, n: float64(n)}
}

func plainField(c *value.Column, i int) plain {
	switch {
	case c.IsNull(i):
		return plain{kind: nullKind}
	case c.Type == value.String:
		return ofString(c.Strings[i])
	case c.Type == value.Integer:
		return exactly(numberKind, c.Ints[i])
	case c.Type == value.Number:
		return ofNumber(c.Floats[i])
	case c.Type == value.Boolean:
		return ofBool(c.Ints[i] != 0)
	case c.Type == value.Date:
		return exactly(dateKind, c.Ints[i])
	case c.Type == value.BigNumber && fitsNumber(c.Decimals[i]):
		return ofNumber(jdk.DoubleOf(c.Decimals[i]))
	}
	return other
}

// plainResult is what one of Kettle's functions gave.
func plainResult(v any) plain {
	switch v := v.(type) {
	case nil:
		return plain{kind: nullKind}
	case string:
		if jdk.Whole(v) == v {
			return ofString(v)
		}
	case bool:
		return ofBool(v)
	case float64:
		return ofNumber(v)
	case int, int64:
		return exactly(numberKind, jdk.LongOf(v))
	case *jdk.Date:
		return exactly(dateKind, v.Millis)
	case goja.Value:
		if _, isObject := v.(*goja.Object); !isObject && !goja.IsUndefined(v) {
			return plainResult(v.Export())
		}
	}
	return other
}

func (r *Runtime) fromPlain(v plain) goja.Value {
	switch v.kind {
	case nullKind:
		return goja.Null()
	case booleanKind:
		return r.vm.ToValue(v.n != 0)
	case numberKind:
		return r.vm.ToValue(v.n)
	case textKind:
		return r.vm.ToValue(v.s)
	case dateKind:
		return r.wrap(r.env.Date(int64(v.n)))
	}
	return goja.Undefined()
}

func (v plain) absent() bool { return v.kind <= nullKind }

func (v plain) truthy() bool {
	return v.kind == dateKind || v.s != "" || v.n != 0 && !math.IsNaN(v.n)
}

func (r *Runtime) plainText(v plain) string {
	if v.kind == dateKind {
		return r.env.Date(int64(v.n)).String()
	}
	return v.text()
}

// text is for any value but a date, whose text depends on the run's zone.
func (v plain) text() string {
	switch v.kind {
	case undefinedKind:
		return "undefined"
	case nullKind:
		return "null"
	case booleanKind:
		return strconv.FormatBool(v.n != 0)
	case numberKind:
		if n := int64(v.n); math.Abs(v.n) < largestExact && float64(n) == v.n {
			return strconv.FormatInt(n, 10)
		}
		return string(ftoa.FToStr(v.n, ftoa.ModeStandard, 0, make([]byte, 0, 32)))
	}
	return v.s
}

// number reads only a text of bare digits, and leaves the others to goja.
func (v plain) number() (float64, bool) {
	switch v.kind {
	case undefinedKind:
		return math.NaN(), true
	case textKind:
		n, ok := numberformat.Bare.Read(v.s)
		return n.Float(), ok && !strings.HasPrefix(v.s, "-0")
	}
	return v.n, true
}
