package java

import (
	"math"
	"slices"
	"strconv"

	"spoon/engine/script/jdk"
	"spoon/engine/value"
)

// thread is what one goroutine's running code shares.
type thread struct {
	env      *jdk.Env
	stack    []any // arguments on their way to the library
	depth    int
	line     position // of the statement that is running
	returned slot

	columns []*value.Column // an expression's fields
	row     int
}

// frame is one call of a method.
type frame struct {
	*thread
	this   *instance
	slots  []slot
	result slot
}

// slot is a variable: a primitive in bits, or a reference.
type slot struct {
	bits   int64
	object any
}

// operand is a compiled expression. A primitive has the one closure of its kind. A reference has object, and may also
// have the closure that gives its content with no box, which raises an exception for null. A String that is never null needs only text.
type operand struct {
	class *jdk.Class

	whole  func(*frame) int64
	real   func(*frame) float64
	truth  func(*frame) bool
	text   func(*frame) string
	object func(*frame) any

	null   func(*frame) bool // where that can be told with no side effect
	effect func(*frame)      // where the value may be left out
}

// numerics is in the order of widening.
var numerics = []*jdk.Class{jdk.Byte, jdk.Short, jdk.Letter, jdk.Int, jdk.Long, jdk.Float, jdk.Double}

func rank(c *jdk.Class) int       { return slices.Index(numerics, c.Primitive()) }
func isNumeric(c *jdk.Class) bool { return rank(c) >= 0 }
func isReal(c *jdk.Class) bool    { return rank(c) >= rank(jdk.Float) }
func isWhole(c *jdk.Class) bool   { return isNumeric(c) && !isReal(c) }
func isBoolean(c *jdk.Class) bool { return c.Primitive() == jdk.Boolean }

// promoted is the type in which numbers of some types are combined.
func promoted(a, b *jdk.Class) *jdk.Class { return numerics[max(rank(a), rank(b), rank(jdk.Int))] }

func ofWhole(class *jdk.Class, do func(*frame) int64) operand {
	return operand{class: class, whole: do}
}
func ofTruth(do func(*frame) bool) operand  { return operand{class: jdk.Boolean, truth: do} }
func ofText(do func(*frame) string) operand { return operand{class: jdk.String, text: do} }

func ofReal(class *jdk.Class, do func(*frame) float64) operand {
	if class == jdk.Float {
		return operand{class: class, real: func(f *frame) float64 { return float64(float32(do(f))) }}
	}
	return operand{class: class, real: do}
}

// ofObject takes a closure that gives a primitive in its box.
func ofObject(class *jdk.Class, do func(*frame) any) operand {
	o := operand{class: class, object: do}
	if class.IsPrimitive() {
		return o.asPrimitive(class)
	}
	return o
}

func constant(v any) operand {
	class := jdk.ClassOf(v).Primitive()
	switch v := v.(type) {
	case bool:
		return ofTruth(func(*frame) bool { return v })
	case string:
		boxed := any(v)
		return operand{class: class, text: func(*frame) string { return v }, object: func(*frame) any { return boxed }, null: never}
	}
	switch {
	case isReal(class):
		x := jdk.DoubleOf(v)
		return operand{class: class, real: func(*frame) float64 { return x }}
	case isWhole(class):
		n := jdk.LongOf(v)
		return ofWhole(class, func(*frame) int64 { return n })
	}
	return operand{class: class, object: func(*frame) any { return v }}
}

func never(*frame) bool { return false }

func (o operand) asWhole() func(*frame) int64 {
	if o.whole != nil {
		return o.whole
	}
	return func(f *frame) int64 { return jdk.LongOf(o.object(f)) }
}

func (o operand) asReal() func(*frame) float64 {
	switch {
	case o.real != nil:
		return o.real
	case o.whole != nil:
		return func(f *frame) float64 { return float64(o.whole(f)) }
	}
	return func(f *frame) float64 { return jdk.DoubleOf(o.object(f)) }
}

func (o operand) asTruth() func(*frame) bool {
	if o.truth != nil {
		return o.truth
	}
	return func(f *frame) bool { return jdk.NotNull(o.object(f)) == true }
}

// asText is for a String, and raises an exception for null.
func (o operand) asText() func(*frame) string {
	if o.text != nil {
		return o.text
	}
	return func(f *frame) string { return jdk.ToString(jdk.NotNull(o.object(f))) }
}

func (o operand) asObject() func(*frame) any {
	switch class := o.class.Primitive(); {
	case o.object != nil:
		return o.object
	case o.text != nil:
		return func(f *frame) any { return o.text(f) }
	case o.truth != nil:
		return func(f *frame) any { return o.truth(f) }
	case o.whole != nil:
		return func(f *frame) any { return jdk.BoxWhole(o.whole(f), class) }
	case class == jdk.Float:
		return func(f *frame) any { return float32(o.real(f)) }
	case o.real != nil:
		return func(f *frame) any { return o.real(f) }
	}
	return func(f *frame) any { o.effect(f); return nil }
}

// shown is the value as + makes a String of it.
func (o operand) shown() func(*frame) string {
	var direct func(*frame) string
	if o.text != nil {
		direct = o.text
	} else if o.whole != nil && o.class.Primitive() != jdk.Letter {
		direct = func(f *frame) string { return strconv.FormatInt(o.whole(f), 10) }
	}
	switch {
	case direct != nil && o.object == nil:
		return direct
	case direct != nil && o.null != nil:
		return func(f *frame) string {
			if o.null(f) {
				return "null"
			}
			return direct(f)
		}
	}
	object := o.asObject()
	return func(f *frame) string { return jdk.ToString(object(f)) }
}

func (o operand) asEffect() func(*frame) {
	if o.effect != nil {
		return o.effect
	}
	object := o.asObject()
	return func(f *frame) { object(f) }
}

// asPrimitive is Java's cast of a primitive or a box.
func (o operand) asPrimitive(to *jdk.Class) operand {
	switch {
	case to == jdk.Boolean:
		return ofTruth(o.asTruth())
	case isReal(to):
		return ofReal(to, o.asReal())
	case isReal(o.class):
		x, largest := o.asReal(), int64(math.MaxInt32)
		if to == jdk.Long {
			largest = math.MaxInt64
		}
		return ofWhole(to, func(f *frame) int64 { return jdk.Narrow(jdk.Truncate(x(f), largest), to) })
	case o.class.Primitive() == to || to == jdk.Long:
		return ofWhole(to, o.asWhole())
	}
	n := o.asWhole()
	return ofWhole(to, func(f *frame) int64 { return jdk.Narrow(n(f), to) })
}

// as gives the value another type that it is known to fit. A cast down to a class is checked when it runs.
func (o operand) as(to *jdk.Class) operand {
	switch {
	case o.class == to:
		return o
	case to.IsPrimitive() && o.class.Primitive().IsPrimitive():
		return o.asPrimitive(to)
	case to.IsPrimitive():
		return o.as(to.Box).asPrimitive(to)
	case o.class.IsPrimitive() && to.Unboxed != nil:
		boxed := o.asPrimitive(to.Unboxed)
		boxed.class = to
		return boxed
	}
	object := o.asObject()
	if o.class.Boxed().Is(to) {
		return operand{class: to, object: object, null: o.null}
	}
	return operand{class: to, object: func(f *frame) any {
		v := object(f)
		if !jdk.ClassOf(v).Is(to) {
			jdk.Throw("ClassCastException", "%s cannot be cast to %s", jdk.ClassOf(v).Name, to.Name)
		}
		return v
	}}
}

// distance says how well a value of one type fits another without a cast, or is -1.
func distance(from, to *jdk.Class) int {
	const boxing, unchecked = 100, 1000
	switch {
	case from == jdk.Void:
		return -1
	case from == to:
		return 0
	case from.IsPrimitive() && to.IsPrimitive():
		if to == jdk.Letter || !isNumeric(from) || rank(to) < rank(from) {
			return -1
		}
		return rank(to) - rank(from)
	case from == jdk.Object: // type arguments are not kept, so what a collection gives may go anywhere
		return unchecked
	case from.IsPrimitive():
		from = from.Box
	case to.IsPrimitive() && from.Unboxed != nil:
		from = from.Unboxed
	default:
		return from.Distance(to)
	}
	if d := distance(from, to); d >= 0 {
		return boxing + d
	}
	return -1
}

// load reads a variable.
func load(class *jdk.Class, at func(*frame) *slot) operand {
	switch {
	case !class.IsPrimitive():
		return operand{class: class, object: func(f *frame) any { return at(f).object }}
	case class == jdk.Boolean:
		return ofTruth(func(f *frame) bool { return at(f).bits != 0 })
	case isReal(class):
		return operand{class: class, real: func(f *frame) float64 { return math.Float64frombits(uint64(at(f).bits)) }}
	}
	return ofWhole(class, func(f *frame) int64 { return at(f).bits })
}

// asSlot gives the value as a variable holds it.
func (o operand) asSlot() func(*frame) slot {
	switch {
	case !o.class.IsPrimitive():
		object := o.asObject()
		return func(f *frame) slot { return slot{object: object(f)} }
	case o.truth != nil:
		return func(f *frame) slot { return truthSlot(o.truth(f)) }
	case o.real != nil:
		return func(f *frame) slot { return slot{bits: int64(math.Float64bits(o.real(f)))} }
	}
	return func(f *frame) slot { return slot{bits: o.whole(f)} }
}

func truthSlot(b bool) slot {
	if b {
		return slot{bits: 1}
	}
	return slot{}
}

// after is the value, once something else has been done.
func (o operand) after(first func(*frame)) operand {
	return operand{
		class: o.class, whole: following(first, o.whole), real: following(first, o.real), truth: following(first, o.truth),
		text: following(first, o.text), object: following(first, o.object), effect: first,
	}
}

func following[T any](first func(*frame), then func(*frame) T) func(*frame) T {
	if then == nil {
		return nil
	}
	return func(f *frame) T { first(f); return then(f) }
}
