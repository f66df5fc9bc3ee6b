package js

import (
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"spoon/engine/script/jdk"
)

// readOnly is the part of a goja.DynamicObject that Java's objects do not need.
type readOnly struct{}

func (readOnly) Set(string, goja.Value) bool { return false }
func (readOnly) Delete(string) bool          { return false }
func (readOnly) Keys() []string              { return nil }

// javaObject is a Java object in a script. goja compares two by their fields, so equal Strings are equal.
type javaObject struct {
	readOnly
	r *Runtime
	v any
}

type member struct {
	class *jdk.Class
	name  string
}

func (o javaObject) Has(name string) bool { return o.Get(name) != nil }

func (o javaObject) Get(name string) goja.Value {
	defer o.r.rethrow()
	r, class := o.r, jdk.ClassOf(o.v)
	if method := r.method(class, name); method != nil {
		return method
	}
	if field := class.Field(name); field != nil {
		return r.fromJava(field.Call(r.env, []any{o.v}))
	}
	if constant := class.Constant(name); constant != nil {
		return r.fromJava(constant)
	}
	for _, prefix := range []string{"get", "is"} {
		if getter := accessor(prefix, name); class.Methods(getter) != nil {
			return r.callMethod(class, getter, o.v, nil)
		}
	}
	if class == jdk.String {
		return r.prototypeOf("String").Get(name)
	}
	return nil
}

func (o javaObject) Set(name string, v goja.Value) bool {
	defer o.r.rethrow()
	o.r.callMethod(jdk.ClassOf(o.v), accessor("set", name), o.v, []goja.Value{v})
	return true
}

func accessor(prefix, property string) string {
	n := min(1, len(property))
	return prefix + strings.ToUpper(property[:n]) + property[n:]
}

// method gives the function for a class's methods of one name, or nil.
func (r *Runtime) method(class *jdk.Class, name string) goja.Value {
	key := member{class, name}
	if f, ok := r.methods[key]; ok {
		return f
	}
	var f goja.Value
	// On an object, valueOf must stay JavaScript's, which its conversions use.
	if methods := class.Methods(name); len(methods) > 0 && name != "valueOf" {
		f = r.native(func(call goja.FunctionCall) goja.Value {
			self := unwrap(call.This)
			if result, ok := r.tryCall(methods, self, call.Arguments); ok {
				return r.fromJava(result)
			}
			// Such as replace, with one of JavaScript's own patterns.
			if own, ok := goja.AssertFunction(r.prototypeOf("String").Get(name)); ok && class == jdk.String {
				return rethrown(own(r.vm.ToValue(self), call.Arguments...))
			}
			panic(r.misfit(class, name, call.Arguments))
		})
	}
	r.methods[key] = f
	return f
}

func (r *Runtime) callMethod(class *jdk.Class, name string, self any, args []goja.Value) goja.Value {
	result, ok := r.tryCall(class.Methods(name), self, args)
	if !ok {
		panic(r.misfit(class, name, args))
	}
	return r.fromJava(result)
}

func (r *Runtime) misfit(class *jdk.Class, name string, args []goja.Value) *goja.Object {
	kinds := make([]string, len(args))
	for i, arg := range args {
		kinds[i] = jdk.ClassOf(r.toJava(arg)).SimpleName()
	}
	return r.vm.NewTypeError("%s has no supported %s(%s)", class.Name, name, strings.Join(kinds, ", "))
}

// javaArray is a Java array in a script. It has the methods of JavaScript's arrays too.
type javaArray struct {
	r *Runtime
	v any
}

func (a *javaArray) Len() int        { return jdk.ArrayLen(a.v) }
func (a *javaArray) SetLen(int) bool { return false }

func (a *javaArray) Get(i int) goja.Value {
	if i < 0 || i >= a.Len() {
		return nil
	}
	return a.r.fromJava(jdk.ArrayGet(a.v, i))
}

func (a *javaArray) Set(i int, v goja.Value) bool {
	defer a.r.rethrow()
	jdk.ArraySet(a.v, i, a.r.coerce(argument{v, a.r.toJava(v)}, jdk.ClassOf(a.v).Elem))
	return true
}

// javaPackage is a name on the way to a class.
type javaPackage struct {
	readOnly
	r    *Runtime
	path string
}

func (p javaPackage) Has(name string) bool { return jdk.Lookup(p.path+name) != nil }

func (p javaPackage) Get(name string) goja.Value {
	switch class := jdk.Lookup(p.path + name); {
	case class != nil:
		return p.r.class(class)
	case name == "toString" || name == "valueOf":
		return nil
	case name != strings.ToLower(name):
		panic(p.r.vm.NewTypeError("the Java class %s%s is not supported", p.path, name))
	}
	return p.r.vm.NewDynamicObject(javaPackage{r: p.r, path: p.path + name + "."})
}

// statics is the prototype of a class's constructor, and holds its static members.
type statics struct {
	readOnly
	r     *Runtime
	class *jdk.Class
}

func (s statics) Has(name string) bool { return s.Get(name) != nil }

func (s statics) Get(name string) goja.Value {
	if constant := s.class.Constant(name); constant != nil {
		return s.r.fromJava(constant)
	}
	if nested := jdk.Lookup(s.class.Name + "." + name); nested != nil {
		return s.r.class(nested)
	}
	methods := slices.DeleteFunc(s.class.Methods(name), func(m *jdk.Method) bool { return m.Instance })
	if len(methods) == 0 {
		return nil
	}
	f := s.r.native(func(call goja.FunctionCall) goja.Value {
		result, ok := s.r.tryCall(methods, nil, call.Arguments)
		if !ok {
			panic(s.r.misfit(s.class, name, call.Arguments))
		}
		if name == "valueOf" { // a script asks for a box in order to keep its type
			return s.r.wrap(result)
		}
		return s.r.fromJava(result)
	})
	s.r.hidden(s.r.class(s.class), name, f)
	return f
}

func (r *Runtime) class(class *jdk.Class) *goja.Object {
	if r.classes[class] != nil {
		return r.classes[class]
	}
	constructor := r.vm.ToValue(func(call goja.ConstructorCall) *goja.Object {
		defer r.rethrow()
		if made, ok := r.tryCall(class.Constructors(), nil, call.Arguments); ok {
			return r.wrap(made)
		}
		if body, ok := call.Argument(0).(*goja.Object); ok && jdk.IsInterface(class) {
			return r.wrap(&scripted{r, body, class})
		}
		panic(r.misfit(class, "constructor", call.Arguments))
	}).(*goja.Object)
	isInstance := r.native(func(call goja.FunctionCall) goja.Value {
		v := unwrap(call.Argument(0))
		return r.vm.ToValue(v != nil && jdk.ClassOf(v).Is(class))
	})
	_ = constructor.DefineDataPropertySymbol(goja.SymHasInstance, isInstance, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE) // it is new
	_ = constructor.SetPrototype(r.vm.NewDynamicObject(statics{r: r, class: class}))
	r.classes[class] = constructor
	return constructor
}

// importer is Rhino's JavaImporter, which shows the classes of some packages to a with statement.
type importer struct {
	readOnly
	r    *Runtime
	from []goja.Value
}

func (m *importer) Has(name string) bool { return m.Get(name) != nil }

func (m *importer) Get(name string) goja.Value {
	for _, source := range m.from {
		if p, ok := source.Export().(javaPackage); ok && p.Has(name) {
			return p.Get(name)
		}
		if class, ok := unwrap(source).(*jdk.Class); ok && class.SimpleName() == name {
			return source
		}
	}
	return nil
}

func (r *Runtime) addJava() {
	for _, root := range packageRoots {
		r.hidden(r.global, root, r.vm.NewDynamicObject(javaPackage{r: r, path: strings.TrimPrefix(root+".", "Packages.")}))
	}
	r.hidden(r.global, "JavaImporter", r.vm.ToValue(func(call goja.ConstructorCall) *goja.Object {
		return r.vm.NewDynamicObject(&importer{r: r, from: slices.Clone(call.Arguments)})
	}))
	r.javaProto = r.vm.NewObject()
	_ = r.javaProto.SetSymbol(goja.SymToPrimitive, r.native(func(call goja.FunctionCall) goja.Value { // it is new
		return r.vm.ToValue(primitive(unwrap(call.This), call.Argument(0).String()))
	}))
	r.hidden(r.javaProto, "toJSON", r.native(r.toJSON))
}

// toJSON keeps JSON.stringify from writing {} for a Java object.
func (r *Runtime) toJSON(call goja.FunctionCall) goja.Value {
	switch v := unwrap(call.This).(type) {
	case *jdk.Date:
		return r.vm.ToValue(time.UnixMilli(v.Millis).UTC().Format("2006-01-02T15:04:05.000Z"))
	case jdk.Collection:
		return r.values(goja.FunctionCall{Arguments: []goja.Value{call.This}})
	case *jdk.Map:
		object := r.vm.NewObject()
		for key, item := range v.All {
			_ = object.Set(jdk.ToString(key), r.fromJava(item)) // it is new
		}
		return object
	default:
		return r.vm.ToValue(primitive(v, "number"))
	}
}

// primitive is what a Java object stands for in arithmetic (the hint "number"), in + and == ("default"), or as text.
func primitive(v any, hint string) any {
	switch v := v.(type) {
	case *jdk.Date:
		if hint == "number" {
			return v.Millis
		}
	case bool, int, int64:
		if hint != "string" {
			return v
		}
	}
	if hint == "number" && jdk.IsNumber(v) {
		return jdk.DoubleOf(v)
	}
	return jdk.ToString(v)
}
