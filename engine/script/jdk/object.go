package jdk

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/cockroachdb/apd/v3"

	"spoon/engine/value/numberformat"
)

// Scripted is an object whose methods a script wrote.
type Scripted interface {
	// Invoke calls a method, if the object has it.
	Invoke(name string, args ...any) (result any, ok bool)
}

// Enum is a constant of an enum class.
type Enum struct {
	Class   *Class
	Name    string
	Ordinal int
}

func (e *Enum) JavaClass() *Class { return e.Class }
func (e *Enum) String() string    { return e.Name }

// DeclareEnum declares an enum class. Its methods may be nil.
func DeclareEnum(name string, standIn any, methods func() Funcs, constants ...string) {
	Declare(Decl{Name: name, Extends: []string{"java.lang.Enum"}, Go: []any{standIn}, Members: func() Members {
		m := Members{Constants: map[string]any{}}
		if methods != nil {
			m.Methods = methods()
		}
		for i, constant := range constants {
			m.Constants[constant] = &Enum{Lookup(name), constant, i}
		}
		return m
	}})
}

// Ordinal is the place of an enum's constant.
func Ordinal(constant any) int { return as[*Enum](constant).Ordinal }

// valued is an object that is equal to others by its content.
type valued interface {
	equals(other any) bool
	hash() int
}

// ToString is String.valueOf.
func ToString(v any) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case string:
		return v
	case Char:
		return FromUnits([]Char{v})
	case int:
		return strconv.Itoa(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case bool, int8, int16:
		return fmt.Sprint(v)
	case float64:
		return numberformat.DoubleString(v)
	case float32:
		shortest, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v), 'g', -1, 32), 64)
		return numberformat.DoubleString(shortest)
	case *apd.Decimal:
		return numberformat.BigString(v)
	case error:
		return v.Error()
	case fmt.Stringer:
		return v.String()
	case Scripted:
		if text, ok := v.Invoke("toString"); ok {
			return ToString(text)
		}
	}
	return fmt.Sprintf("%s@%x", ClassOf(v).Name, HashCode(v))
}

// Same is Java's == on references, except that Strings and boxes of equal value are the same.
func Same(a, b any) bool {
	if x, ok := a.([]byte); ok {
		y, ok := b.([]byte)
		return ok && len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0])
	}
	return a == b
}

// Equals is Objects.equals.
func Equals(a, b any) bool {
	switch x := a.(type) {
	case float64:
		y, ok := b.(float64)
		return ok && CompareDoubles(x, y) == 0
	case *apd.Decimal:
		y, ok := b.(*apd.Decimal)
		return ok && x.Exponent == y.Exponent && x.Cmp(y) == 0
	case *big.Int:
		y, ok := b.(*big.Int)
		return ok && x.Cmp(y) == 0
	case valued:
		return x.equals(b)
	case Scripted:
		if equal, ok := x.Invoke("equals", b); ok {
			return equal == true
		}
	}
	return Same(a, b)
}

// HashCode is Objects.hashCode. It decides the order of a HashMap, so it is Java's for the usual keys.
func HashCode(v any) int {
	switch v := v.(type) {
	case nil:
		return 0
	case string:
		var h int32
		for _, unit := range Units(v) {
			h = 31*h + int32(unit)
		}
		return int(h)
	case bool:
		if v {
			return 1231
		}
		return 1237
	case int, int8, int16, Char:
		return int(LongOf(v))
	case int64:
		return int(int32(v ^ v>>32))
	case float32:
		return int(int32(math.Float32bits(v)))
	case float64:
		return HashCode(int64(math.Float64bits(v)))
	case *apd.Decimal:
		return int(31*int32(unscaled(v).Int64()) - v.Exponent)
	case *big.Int:
		return int(int32(v.Int64()))
	case valued:
		return v.hash()
	case Scripted:
		if h, ok := v.Invoke("hashCode"); ok {
			return as[int](h)
		}
	}
	return HashCode(fmt.Sprintf("%p", v))
}

// CompareDoubles is Double.compare: -0 is below 0, and NaN above everything.
func CompareDoubles(x, y float64) int {
	if math.IsNaN(x) || math.IsNaN(y) {
		return cmp.Compare(y, x)
	}
	return cmp.Or(cmp.Compare(x, y), cmp.Compare(math.Copysign(1, x), math.Copysign(1, y)))
}

// Compare is compareTo.
func Compare(a, b any) int {
	switch x := NotNull(a).(type) {
	case string:
		return CompareStrings(x, as[string](b))
	case bool:
		return bytes.Compare([]byte(ToString(x)), []byte(ToString(as[bool](b))))
	case Char:
		return int(x) - int(as[Char](b))
	case int, int8, int16, int64:
		return cmp.Compare(LongOf(x), LongOf(b))
	case float64, float32:
		return CompareDoubles(DoubleOf(x), DoubleOf(b))
	case *apd.Decimal:
		return x.Cmp(as[*apd.Decimal](b))
	case *big.Int:
		return x.Cmp(as[*big.Int](b))
	case *Date:
		y := as[*Date](b)
		return cmp.Or(cmp.Compare(x.Millis, y.Millis), cmp.Compare(x.Nanos, y.Nanos))
	case *Calendar:
		return cmp.Compare(x.time(), as[*Calendar](b).time())
	case *Enum:
		return x.Ordinal - Ordinal(b)
	case Scripted:
		if order, ok := x.Invoke("compareTo", b); ok {
			return int(LongOf(order))
		}
	}
	Throw("ClassCastException", "a %s cannot be ordered", ClassOf(a))
	return 0
}

func hashAll(items []any) int {
	h := int32(1)
	for _, item := range items {
		h = 31*h + int32(HashCode(item))
	}
	return int(h)
}

func init() {
	Declare(Decl{Name: Object.Name, Also: []string{"java.io.Serializable", "java.lang.Cloneable"}, Members: func() Members {
		return Members{
			New:     Overloads{func() any { return new(struct{ _ byte }) }},
			Methods: Funcs{"toString": ToString, "equals": Equals, "hashCode": HashCode, "getClass": ClassOf},
		}
	}})
	Declare(Decl{Name: "java.lang.Class", Go: []any{(*Class)(nil)}, Members: func() Members {
		return Members{Methods: Funcs{
			"getName getCanonicalName": func(c *Class) string { return c.Name },
			"getSimpleName":            (*Class).SimpleName,
		}}
	}})
	Declare(Decl{Name: "java.lang.Comparable", Members: func() Members { return Members{Methods: Funcs{"compareTo": Compare}} }})
	Declare(Decl{Name: "java.lang.Enum", Extends: comparableClass, Members: func() Members {
		return Members{Methods: Funcs{"name": ToString, "ordinal": Ordinal}}
	}})
	Declare(Decl{Name: "java.util.Objects", Members: func() Members {
		return Members{Static: Funcs{
			"equals": Equals, "hashCode": HashCode, "requireNonNull": NotNull,
			"hash":    func(items ...any) int { return hashAll(items) },
			"isNull":  func(v any) bool { return v == nil },
			"nonNull": func(v any) bool { return v != nil },
			"toString": Overloads{ToString, func(v any, otherwise Text) Text {
				if v == nil {
					return otherwise
				}
				return ToString(v)
			}},
		}}
	}})
}

var comparableClass = []string{"java.lang.Comparable"}
