package jdk

import (
	"reflect"
	"strings"
)

// These stand in a signature for a Java type whose values may be null, or are of several Go types.
type (
	// Text is a String.
	Text any
	// ObjectArray is an Object[].
	ObjectArray any
	// CharSequence is a String or a StringBuilder.
	CharSequence any
	// Number is a numeric box, a BigDecimal or a BigInteger.
	Number any
	// BoxedBoolean is a Boolean.
	BoxedBoolean any
	// BoxedInt is an Integer.
	BoxedInt any
	// BoxedLong is a Long.
	BoxedLong any
	// BoxedDouble is a Double.
	BoxedDouble any
)

// Method is a method or a constructor.
type Method struct {
	Name     string
	Class    *Class
	Params   []*Class // without the receiver
	Result   *Class
	Instance bool
	Variadic bool

	// Func is the Go function as it was declared, for a caller that knows its type.
	Func any
	// Call takes the receiver, if any, and then arguments of the Params' types. It keeps no hold on args.
	Call func(env *Env, args []any) any
}

// Quick is a function together with a way to call it without reflection.
type Quick struct {
	fn   any
	call func(*Env, []any) any
}

// Quick1 is for a method that scripts call for every row. Its types must be Java values as they are.
func Quick1[A, R any](f func(A) R) Quick {
	return Quick{f, func(_ *Env, args []any) any { return f(as[A](args[0])) }}
}

// Quick2 is Quick1 for two parameters.
func Quick2[A, B, R any](f func(A, B) R) Quick {
	return Quick{f, func(_ *Env, args []any) any { return f(as[A](args[0]), as[B](args[1])) }}
}

// Quick3 is Quick1 for three parameters.
func Quick3[A, B, C, R any](f func(A, B, C) R) Quick {
	return Quick{f, func(_ *Env, args []any) any { return f(as[A](args[0]), as[B](args[1]), as[C](args[2])) }}
}

// QuickVoid3 is Quick3 for a method with no result.
func QuickVoid3[A, B, C any](f func(A, B, C)) Quick {
	return Quick{f, func(_ *Env, args []any) any { f(as[A](args[0]), as[B](args[1]), as[C](args[2])); return nil }}
}

// QuickEnv is Quick1 for a function that takes the Env.
func QuickEnv[A, R any](f func(*Env, A) R) Quick {
	return Quick{f, func(env *Env, args []any) any { return f(env, as[A](args[0])) }}
}

func as[T any](v any) T {
	t, ok := v.(T)
	if !ok && any(t) != nil {
		NotNull(v)
		Throw("ClassCastException", "a %s cannot be used here", ClassOf(v))
	}
	return t
}

// quickly knows the commonest signatures.
func quickly(fn any) Quick {
	switch f := fn.(type) {
	case Quick:
		return f
	case func(string) string:
		return Quick1(f)
	case func(string) int:
		return Quick1(f)
	case func(string) bool:
		return Quick1(f)
	case func(any) string:
		return Quick1(f)
	case func(any, any) bool:
		return Quick2(f)
	case func(string, string) bool:
		return Quick2(f)
	case func(string, string) int:
		return Quick2(f)
	case func(string, int) Char:
		return Quick2(f)
	case func(string, int, int) string:
		return Quick3(f)
	case func(string, string, string) string:
		return Quick3(f)
	}
	return Quick{fn: fn}
}

func (c *Class) methodsOf(name string, fn any, instance bool) []*Method {
	if overloads, ok := fn.(Overloads); ok {
		var all []*Method
		for _, one := range overloads {
			all = append(all, c.methodsOf(name, one, instance)...)
		}
		return all
	}
	quick := quickly(fn)
	t := reflect.TypeOf(quick.fn)
	m := &Method{Name: name, Class: c, Result: Void, Instance: instance, Variadic: t.IsVariadic(), Func: quick.fn}
	for param := range t.Ins() {
		if param != reflect.TypeFor[*Env]() {
			m.Params = append(m.Params, classOfType(param))
		}
	}
	if instance {
		m.Params = m.Params[1:]
	}
	if t.NumOut() > 0 {
		m.Result = classOfType(t.Out(0))
	}
	if m.Call = quick.call; m.Call == nil {
		m.Call = reflected(reflect.ValueOf(quick.fn))
	}
	return []*Method{m}
}

func reflected(fn reflect.Value) func(*Env, []any) any {
	t, call := fn.Type(), fn.Call
	if t.IsVariadic() {
		call = fn.CallSlice
	}
	takesEnv := t.NumIn() > 0 && t.In(0) == reflect.TypeFor[*Env]()
	return func(env *Env, args []any) any {
		in := make([]reflect.Value, 0, 8)
		if takesEnv {
			in = append(in, reflect.ValueOf(env))
		}
		for _, arg := range args {
			in = append(in, toGo(arg, t.In(len(in))))
		}
		if out := call(in); len(out) > 0 {
			return fromGo(out[0])
		}
		return nil
	}
}

func toGo(v any, t reflect.Type) reflect.Value {
	if v == nil && t.Kind() == reflect.Interface && t.NumMethod() == 0 {
		return reflect.Zero(t)
	}
	given := reflect.ValueOf(NotNull(v))
	if given.Type().AssignableTo(t) {
		return given
	}
	array, ok := v.(*Array)
	if !ok || t.Kind() != reflect.Slice {
		Throw("ClassCastException", "a %s is not a %s", ClassOf(v), classOfType(t))
	}
	slice := reflect.MakeSlice(t, len(array.Items), len(array.Items))
	for i, item := range array.Items {
		slice.Index(i).Set(toGo(item, t.Elem()))
	}
	return slice
}

func fromGo(v reflect.Value) any {
	switch kind := v.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil():
		return nil
	case kind == reflect.Slice && v.Type() != reflect.TypeFor[[]byte]():
		array := &Array{Elem: classOfType(v.Type().Elem()), Items: make([]any, v.Len())}
		for i := range array.Items {
			array.Items[i] = fromGo(v.Index(i))
		}
		return array
	}
	return v.Interface()
}

func (m *Method) String() string {
	names := make([]string, len(m.Params))
	for i, param := range m.Params {
		names[i] = param.SimpleName()
	}
	return m.Name + "(" + strings.Join(names, ", ") + ")"
}

// Choose picks the method that n arguments fit best, or nil. The cost of argument i as a parameter is negative
// when it does not fit. With spread, the last arguments are the items of the last parameter.
func Choose(methods []*Method, n int, cost func(i int, param *Class) int) (best *Method, spread bool) {
	const spreadCost = 500
	least := 0
	try := func(m *Method, spreading bool, total int) {
		for i := range n {
			c := cost(i, m.ParamAt(i, spreading))
			if total += c; c < 0 {
				return
			}
		}
		if best == nil || total < least {
			best, spread, least = m, spreading, total
		}
	}
	for _, m := range methods {
		if len(m.Params) == n {
			try(m, false, 0)
		}
		if m.Variadic && n >= len(m.Params)-1 {
			try(m, true, spreadCost)
		}
	}
	return best, spread
}

// ParamAt is the type that argument i must have.
func (m *Method) ParamAt(i int, spread bool) *Class {
	if last := len(m.Params) - 1; spread && i >= last {
		return m.Params[last].Elem
	}
	return m.Params[i]
}
